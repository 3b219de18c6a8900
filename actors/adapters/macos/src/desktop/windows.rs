//! The windows port. Only an app can tell of its windows, and of the sheets over them.

use std::sync::Arc;

use ploy_ports::platform::{Answer, REACTION_LIMIT, TopLevel, WindowClass, Windows, lock};
use ploy_ports::{OnPress, Panel, PanelWords, Stop};
use ploy_runtime::fault;
use ploy_runtime::screen::tree::visible;
use ploy_runtime::screen::{WindowId, WindowKind};
use ploy_runtime::words::quote;

use super::panel::Noting;
use super::running::Running;
use super::state::{Frame, MacDesktop, Visit};
use crate::apps::id_of;
use crate::ax::{NOTIFICATIONS, frame, see};
use crate::permission::check_version;
use crate::system::{Process, System};

const MAX_WINDOWS: usize = 200;
const MAX_SHEETS: usize = 8;
/// Added to a handle for a window with no number, and to a process's number for the entry that stands for it.
const UNNUMBERED: u64 = 1 << 32;
const WHOLE_APP: u64 = 1 << 33;

/// The process, if the id stands for a whole app.
pub(super) fn app_of(window: WindowId) -> Option<u32> {
    (window.0 & WHOLE_APP != 0).then_some(window.0 as u32)
}

impl<S: System> Windows for MacDesktop<S> {
    fn connect(&self) -> Answer<()> {
        check_version(&*self.system)?;
        Ok(self.system.surfaces().map(drop)?)
    }

    fn list(&self) -> Answer<Vec<TopLevel>> {
        check_version(&*self.system)?;
        let running = Running::read(&*self.system)?;
        let entry = |process: &Process| TopLevel {
            id: WindowId(WHOLE_APP | u64::from(process.pid)),
            pid: process.pid,
            class: WindowClass { instance: process.name.clone(), class: id_of(process) },
            out_of_reach: running.depth(process).is_none(),
            own: running.own.contains(&process.pid),
            ..TopLevel::default()
        };
        let entries = running.in_order().into_iter().chain(running.own_apps()).map(entry).collect();
        lock(&self.memory).running = running;
        Ok(entries)
    }

    fn of_app(&self, one: &TopLevel, _: &[TopLevel], stop: &Stop) -> Answer<Vec<TopLevel>> {
        lock(&self.memory).pid = one.pid;
        self.visit(stop, |visit| {
            visit.memory.frames = visit.windows()?;
            // An app that is still starting refuses, and is asked again the next time.
            if visit.memory.watched != Some(one.pid) {
                visit.memory.watched = self.system.watch(one.pid, NOTIFICATIONS).ok().map(|()| one.pid);
            }
            Ok(visit.memory.frames.iter().map(|frame| frame.window.clone()).collect())
        })
    }

    fn front(&self, among: &[TopLevel], stop: &Stop) -> Answer<Option<WindowId>> {
        let frontmost = lock(&self.memory).running.frontmost;
        for window in among {
            let is_front = match window.id.0 & WHOLE_APP {
                0 => self.visit(stop, |visit| visit.has_keys(window.id))?,
                _ => frontmost == Some(window.pid),
            };
            if is_front {
                return Ok(Some(window.id));
            }
        }
        Ok(None)
    }

    fn raise(&self, window: WindowId, stop: &Stop) -> Answer<()> {
        if window.0 & WHOLE_APP != 0 {
            self.system.activate(window.0 as u32);
            return Ok(());
        }
        self.visit(stop, |visit| visit.raise(window, false))
    }

    fn panel(&self, words: PanelWords, on_press: OnPress) -> Option<Box<dyn Panel>> {
        let shown = (self.panel?.show)(words, on_press)?;
        Some(Box::new(Noting { shown, system: Arc::clone(&self.system), lang: self.lang }))
    }
}

impl<S: System> Visit<'_, S> {
    /// The one that was last in front comes first, and each after its sheets.
    fn windows(&mut self) -> Answer<Vec<Frame<S::Element>>> {
        // The list leaves out the windows on other Spaces, but these two may name one.
        let named = self.reader.get(&self.reader.app, ["AXFocusedWindow", "AXMainWindow"])?;
        let listed = self.reader.list(&self.reader.app, "AXWindows", MAX_WINDOWS)?;
        let mut windows: Vec<Frame<S::Element>> = Vec::new();
        for element in named.into_iter().filter_map(|named| named.element()).chain(listed) {
            if windows.iter().all(|window| window.element != element) {
                windows.extend(self.read_frame(element, None)?);
            }
        }
        windows.sort_by_key(|frame| (frame.window.out_of_reach, frame.floating));
        let mut frames = Vec::new();
        for window in windows {
            let top = frames.len();
            frames.push(window);
            while frames.len() - top <= MAX_SHEETS
                && let Some(sheet) = self.reader.children_as(&frames[top].element, "AXSheet")?.pop()
                && let Some(sheet) = self.read_frame(sheet, Some(&frames[top].window))?
            {
                frames.insert(top, sheet);
            }
        }
        Ok(frames)
    }

    /// A window, or a sheet over `parent`. The Finder lists the desktop among its windows, with another role.
    fn read_frame(
        &mut self,
        element: S::Element,
        parent: Option<&TopLevel>,
    ) -> Answer<Option<Frame<S::Element>>> {
        let names = [
            "AXRole",
            "AXSubrole",
            "AXTitle",
            "AXIdentifier",
            "AXPosition",
            "AXSize",
            "AXModal",
            "AXMinimized",
        ];
        let [role, subrole, title, identifier, position, size, modal, minimised] =
            self.reader.get(&element, names)?;
        if parent.is_none() && role.text() != "AXWindow" {
            return Ok(None);
        }
        let modal = parent.is_some() || modal.is_on();
        let kind = match (identifier.text(), subrole.text()) {
            ("open-panel", _) => WindowKind::OpenFile,
            ("save-panel", _) => WindowKind::SaveFile,
            (_, "AXDialog" | "AXSystemDialog") if !minimised.is_on() => WindowKind::Dialog,
            _ if modal => WindowKind::Dialog,
            _ => WindowKind::Main,
        };
        // A sheet may report its window's number.
        let number =
            if parent.is_some() { None } else { self.reader.ask(|system| system.window_number(&element))? };
        let surfaces = &self.memory.running.surfaces;
        let shows = surfaces.iter().any(|it| number.map_or(it.pid == self.pid, |number| it.number == number));
        let unnumbered = || UNNUMBERED | u64::from(see(&mut self.memory.handles, &element).0);
        let (bounds, title) = (frame(&position, &size).unwrap_or_default(), visible(title.text()));
        let window = TopLevel {
            id: WindowId(number.map_or_else(unnumbered, u64::from)),
            pid: self.pid,
            title: parent.filter(|_| title.is_empty()).map_or(title, |parent| parent.title.clone()),
            kind,
            client: bounds,
            frame: bounds,
            parent: parent.map(|parent| parent.id),
            modal,
            // A full-screen window has a Space of its own, which may not be showing.
            out_of_reach: parent.map_or(minimised.is_on() || !shows, |parent| parent.out_of_reach),
            ..TopLevel::default()
        };
        Ok(Some(Frame { element, window, floating: subrole.text().contains("Floating") }))
    }

    /// A sheet and what it hangs from, or a window alone.
    fn lineage(&self, window: WindowId) -> Vec<&S::Element> {
        let frames =
            std::iter::successors(self.frame(window).ok(), |frame| self.frame(frame.window.parent?).ok());
        frames.take(MAX_SHEETS + 1).map(|frame| &frame.element).collect()
    }

    /// Activation is only a request, so it is confirmed before anything is sent.
    pub fn raise(&self, window: WindowId, for_keys: bool) -> Answer<()> {
        let frame = self.frame(window)?;
        let title = quote(&frame.window.title);
        if frame.window.out_of_reach {
            return Err(fault!(
                "The window {title} is minimised, hidden or on another desktop. It must be brought back by hand.",
                "A janela {title} está minimizada, oculta ou noutra secretária. Trá-la para a frente."
            )
            .into());
        }
        let is_ready =
            || if frame.floating && !for_keys { Ok(self.is_in_front()) } else { self.has_keys(window) };
        if is_ready()? {
            return Ok(());
        }
        self.system.activate(self.pid);
        // An app that isn't active itself may be refused, and then this other way still works.
        self.reader.ask(|system| system.set_flag(&self.reader.app, "AXFrontmost", true))?;
        for element in self.lineage(window).into_iter().rev() {
            self.reader.ask(|system| system.set_flag(element, "AXMain", true))?;
            self.reader.ask(|system| system.perform(element, "AXRaise"))?;
        }
        Ok(self.wait_for(REACTION_LIMIT, || Ok(is_ready()?.then_some(())))?.ok_or_else(|| {
            fault!(
                "macOS didn't bring the window {title} forward, so nothing was sent. It must be clicked by hand.",
                "O macOS não trouxe a janela {title} para a frente, por isso nada foi enviado. Clica nela."
            )
        })?)
    }

    /// Whether keys would go to this window. An app that names none has only its place in front to go by.
    pub fn has_keys(&self, window: WindowId) -> Answer<bool> {
        if !self.is_in_front() {
            return Ok(false);
        }
        let Some(focused) = self.reader.one(&self.reader.app, "AXFocusedWindow")?.element() else {
            return Ok(true);
        };
        let is_ours = |element: &S::Element| self.lineage(window).contains(&element);
        // A popover takes the keys for the window that it hangs from.
        let [role, holder] = self.reader.get(&focused, ["AXRole", "AXWindow"])?;
        Ok(is_ours(&focused) || role.text() == "AXPopover" && holder.element().as_ref().is_none_or(is_ours))
    }

    pub fn is_in_front(&self) -> bool {
        let is_app = |process: u32| self.memory.running.stands_for(process, self.pid);
        self.system.frontmost().is_some_and(is_app) && self.system.keyboard_owner().ok().is_none_or(is_app)
    }
}
