//! An app's windows, and the sheets and dialogs over them.

use ploy_desktop::find_window;
use ploy_runtime::screen::tree::visible;
use ploy_runtime::screen::{WhichWindow, Window, WindowId, WindowKind};
use ploy_runtime::text::Fault;

use super::Visit;
use crate::ax::{Silence, frame};
use crate::system::System;

const MAX_WINDOWS: usize = 200;
const MAX_SHEETS: usize = 8;

/// A window or a sheet.
#[derive(Clone)]
pub(super) struct Frame<E> {
    pub element: E,
    pub window: Window,
    /// It blocks the whole app.
    modal: bool,
    /// A palette, such as the one for fonts. It takes clicks, and leaves the keys to a document.
    pub floating: bool,
    /// Minimised, hidden, or on a Space that isn't showing, as a full-screen window has.
    pub out_of_reach: bool,
}

pub(super) fn titles<E>(frames: &[Frame<E>]) -> Vec<&str> {
    frames.iter().map(|frame| frame.window.title.as_str()).collect()
}

impl<S: System> Visit<'_, S> {
    /// The one that was last in front comes first.
    pub(super) fn windows(&mut self) -> Result<Vec<Frame<S::Element>>, Silence> {
        // The list leaves out the windows on other Spaces, but these two may name one.
        let named = self.reader.get(&self.reader.app, ["AXFocusedWindow", "AXMainWindow"])?;
        let listed = self.reader.list(&self.reader.app, "AXWindows", MAX_WINDOWS)?;
        let mut windows: Vec<Frame<S::Element>> = Vec::new();
        for element in named.into_iter().filter_map(|named| named.element()).chain(listed) {
            if windows.iter().all(|window| window.element != element) {
                windows.extend(self.frame(element, "AXWindow")?);
            }
        }
        windows.sort_by_key(|window| (window.out_of_reach, window.floating));
        Ok(windows)
    }

    /// Nothing unless it has this role: the Finder lists the desktop among its windows.
    fn frame(&mut self, element: S::Element, wanted: &str) -> Result<Option<Frame<S::Element>>, Silence> {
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
        if role.text() != wanted {
            return Ok(None);
        }
        let is_sheet = wanted == "AXSheet";
        let kind = match (identifier.text(), subrole.text()) {
            ("open-panel", _) => WindowKind::OpenFile,
            ("save-panel", _) => WindowKind::SaveFile,
            (_, "AXDialog" | "AXSystemDialog") if !minimised.is_on() => WindowKind::Dialog,
            _ if is_sheet || modal.is_on() => WindowKind::Dialog,
            _ => WindowKind::Main,
        };
        // A sheet may report its window's number.
        let number =
            if is_sheet { None } else { self.reader.ask(|system| system.window_number(&element))? };
        let id = number
            .map_or_else(|| 1 << 32 | u64::from(self.memory.handles.see(&element, self.pid).0), u64::from);
        let shows = match number {
            Some(number) => self.apps.surfaces.iter().any(|surface| surface.number == number),
            None => self.apps.surfaces.iter().any(|surface| surface.pid == self.pid),
        };
        let bounds = frame(&position, &size).unwrap_or_default();
        Ok(Some(Frame {
            element,
            window: Window { id: WindowId(id), title: visible(title.text()), kind, bounds },
            modal: modal.is_on(),
            floating: subrole.text().contains("Floating"),
            out_of_reach: minimised.is_on() || !shows,
        }))
    }

    /// The wanted window and what is over it, the topmost first. It is empty if the app has no window.
    pub(super) fn stack(
        &mut self,
        windows: &[Frame<S::Element>],
        which: &WhichWindow,
    ) -> Result<Vec<Frame<S::Element>>, Fault> {
        let chosen = match which {
            WhichWindow::Titled(title) if !windows.is_empty() => {
                windows.get(find_window(&titles(windows), title)?)
            }
            WhichWindow::Same(id) => self.holder_of(windows, *id)?.or(windows.first()),
            _ => windows.first(),
        };
        let Some(chosen) = chosen else { return Ok(Vec::new()) };
        let blocker = windows.iter().find(|window| window.modal && !window.out_of_reach);
        let blocker = blocker.filter(|blocker| blocker.element != chosen.element);
        let mut stack = Vec::new();
        for window in blocker.into_iter().chain([chosen]) {
            stack.extend(self.with_sheets(window)?);
        }
        Ok(stack)
    }

    /// The window that has this id, or a sheet with it.
    pub(super) fn holder_of<'w>(
        &mut self,
        windows: &'w [Frame<S::Element>],
        id: WindowId,
    ) -> Result<Option<&'w Frame<S::Element>>, Silence> {
        if let Some(window) = windows.iter().find(|window| window.window.id == id) {
            return Ok(Some(window));
        }
        for window in windows {
            if self.with_sheets(window)?.iter().any(|sheet| sheet.window.id == id) {
                return Ok(Some(window));
            }
        }
        Ok(None)
    }

    fn with_sheets(&mut self, window: &Frame<S::Element>) -> Result<Vec<Frame<S::Element>>, Silence> {
        let mut stack = vec![window.clone()];
        while stack.len() <= MAX_SHEETS
            && let Some(sheet) = self.reader.children_as(&stack[0].element, "AXSheet")?.pop()
            && let Some(mut sheet) = self.frame(sheet, "AXSheet")?
        {
            sheet.out_of_reach = window.out_of_reach;
            if sheet.window.title.is_empty() {
                sheet.window.title = window.window.title.clone();
            }
            stack.insert(0, sheet);
        }
        Ok(stack)
    }
}
