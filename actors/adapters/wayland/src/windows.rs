//! The windows port.

use std::time::Duration;

use ploy_ports::faults::not_raised;
use ploy_ports::platform::{Answer, DesktopError, Frame, FrameKind, TopLevel, Windows, lock};
use ploy_ports::{OnPress, Panel, PanelWords, Stop};
use ploy_runtime::fault;
use ploy_runtime::screen::tree::WindowButton;
use ploy_runtime::screen::{Rect, WindowId};

use crate::display::Wayland;
use crate::shell::Layout;
use crate::survey::Seen;

const ACTIVATION_LIMIT: Duration = Duration::from_secs(2);

/// The desktop at one moment.
pub(crate) struct View {
    pub windows: Vec<Seen>,
    pub frames: Vec<Frame>,
    pub layout: Layout,
}

impl View {
    pub fn get(&self, window: WindowId) -> Answer<&Seen> {
        self.windows.iter().find(|it| it.window.id == window).ok_or(DesktopError::Gone)
    }

    pub fn active(&self) -> Option<WindowId> {
        self.windows.iter().find(|it| it.is_active).map(|it| it.window.id)
    }

    /// An app's open menus. Their places count from the window that they are open over.
    pub fn popups(&self, pid: u32) -> Vec<Rect> {
        let owner = self.windows.iter().find(|it| it.window.pid == pid).and_then(|it| it.window.anchor);
        let offset = owner.map(|anchor| anchor.offset).unwrap_or_default();
        let popups = self.frames.iter().rev().filter(|it| it.pid == pid && it.kind == FrameKind::Popup);
        popups
            .map(|it| Rect {
                x: it.area.x.saturating_add(offset.x),
                y: it.area.y.saturating_add(offset.y),
                ..it.area
            })
            .collect()
    }

    pub fn overlays_of_ploy(&self) -> impl Iterator<Item = Rect> {
        self.layout.overlays.iter().filter(|it| it.0 == std::process::id()).map(|it| it.1)
    }

    /// The places of what lies over a window, but for its app's menus and Ploy's panel.
    pub fn over(&self, window: &Seen) -> impl Iterator<Item = Rect> {
        let depth = self.windows.iter().position(|it| it.window.id == window.window.id);
        let covers = move |(index, it): &(usize, &Seen)| {
            it.is_floating && !it.window.out_of_reach && (Some(*index) < depth || !window.is_floating)
        };
        let others =
            self.layout.overlays.iter().filter(|it| ![window.window.pid, std::process::id()].contains(&it.0));
        self.windows
            .iter()
            .enumerate()
            .filter(covers)
            .map(|(_, it)| it.window.frame)
            .chain(others.map(|it| it.1))
    }
}

impl Wayland {
    /// With only one process asked afresh, or with none every one.
    pub(crate) fn view(&self, pid: Option<u32>, stop: &Stop) -> Answer<View> {
        let link = self.link()?;
        // An app describes a window before the compositor shows it, so in this order none that shows is missed.
        let layout = link.shell.as_ref().map(|shell| shell.layout(&link.compositor)).transpose()?;
        let frames = pid.map_or_else(|| self.frames.all(), |pid| self.frames.with_fresh(pid, stop))?;
        let mut windows = lock(&self.memory).merge(&frames, layout.as_ref().map(|it| &it.surfaces[..]));
        // What the others said of themselves is old, and the keys have only one window.
        if layout.is_none() {
            windows
                .iter_mut()
                .filter(|it| pid.is_some_and(|pid| pid != it.window.pid))
                .for_each(|it| it.is_active = false);
        }
        Ok(View { windows, frames, layout: layout.unwrap_or_default() })
    }

    fn tops(&self, view: View) -> Vec<TopLevel> {
        let mut windows: Vec<_> = view.windows.into_iter().map(|it| it.window).collect();
        self.host.mark_own(&mut windows, &[]);
        windows
    }

    /// Whether a window has come forward within a limit, and its app has noticed.
    pub(crate) fn await_front(&self, window: &TopLevel, limit: Duration, stop: &Stop) -> Answer<bool> {
        let is_there =
            || Answer::Ok((self.view(Some(window.pid), stop)?.active() == Some(window.id)).then_some(()));
        Ok(self.changes.wait_for(limit, stop, is_there)?.is_some())
    }
}

impl Windows for Wayland {
    fn connect(&self) -> Answer<()> {
        Ok(self.link().map(drop)?)
    }

    fn list(&self) -> Answer<Vec<TopLevel>> {
        Ok(self.tops(self.view(None, &Stop::new())?))
    }

    /// A list may have the app's windows as they were, if it was busy.
    fn of_app(&self, one: &TopLevel, _: &[TopLevel], stop: &Stop) -> Answer<Vec<TopLevel>> {
        let windows = self.tops(self.view(Some(one.pid), stop)?);
        Ok(windows.into_iter().filter(|window| window.has_app_of(one) && !window.own).collect())
    }

    fn front(&self, among: &[TopLevel], stop: &Stop) -> Answer<Option<WindowId>> {
        let link = self.link()?;
        let active = match &link.shell {
            Some(shell) => shell.layout(&link.compositor)?.active().map(WindowId),
            None => self.view(None, stop)?.active(),
        };
        Ok(active.filter(|active| among.iter().any(|window| window.id == *active)))
    }

    fn raise(&self, window: WindowId, stop: &Stop) -> Answer<()> {
        let _turn = lock(&self.turn);
        let (link, view) = (self.link()?, self.view(None, stop)?);
        let wanted = &view.get(window)?.window;
        if view.active() == Some(window) {
            return Ok(());
        }
        // The portal's keys share their modifiers with the person's, whose next would get Ploy's Alt or Shift.
        if link.keyboards.is_none() {
            self.await_pause(stop)?;
        }
        self.note_raising(window, false);
        match &link.shell {
            Some(shell) => {
                shell.activate(window.0, &link.compositor)?;
                self.await_front(wanted, ACTIVATION_LIMIT, stop)?.then_some(()).ok_or_else(not_raised)?;
            }
            None => self.switch_to(wanted, &view, stop)?,
        }
        self.note_raising(window, true);
        Ok(())
    }

    fn raises_by_keys(&self) -> bool {
        self.link().is_ok_and(|link| link.shell.is_none())
    }

    fn popups(&self, pid: u32) -> Answer<Vec<Rect>> {
        Ok(self.view(Some(pid), &Stop::new())?.popups(pid))
    }

    fn press_button(&self, window: WindowId, button: WindowButton) -> Answer<()> {
        let link = self.link()?;
        let shell = link.shell.as_ref().ok_or_else(|| {
            fault!(
                "This desktop lets no program work a window's own buttons. Use the app's menus or its shortcuts.",
                "Este ambiente de trabalho não deixa os programas usar os botões da janela. Usa os menus ou os atalhos da aplicação."
            )
        })?;
        Ok(shell.press_button(window.0, button, &link.compositor)?)
    }

    fn panel(&self, words: PanelWords, on_press: OnPress) -> Option<Box<dyn Panel>> {
        self.panel.open(&self.socket, self.bus().ok(), words, on_press)
    }
}
