//! Which windows there are, and which is in front.

use ploy_runtime::screen::tree::WindowButton;
use ploy_runtime::screen::{Point, Rect, WindowId, WindowKind};

use super::error::{Answer, DesktopError};
use crate::{OnPress, Panel, PanelWords, Stop};

/// The two names that a window gives for its program, as in X11's `WM_CLASS`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct WindowClass {
    pub instance: String,
    pub class: String,
}

/// A window, a dialog or a sheet.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TopLevel {
    pub id: WindowId,
    /// Zero if it can't be known.
    pub pid: u32,
    pub title: String,
    pub class: WindowClass,
    pub kind: WindowKind,
    /// What the app draws.
    pub client: Rect,
    /// That, and the window manager's decorations.
    pub frame: Rect,
    /// How far inside `client` a window that draws its own shadow really starts.
    pub shadow: Point,
    pub parent: Option<WindowId>,
    /// It blocks its parent, or if it has none the whole app.
    pub modal: bool,
    /// Minimised, hidden, or on another desktop.
    pub out_of_reach: bool,
    /// Ploy's own, or the one that hosts it.
    pub own: bool,
    /// Set where apps don't know where their windows are, and the window's node was found among their frames.
    pub anchor: Option<Anchor>,
}

/// What ties a window to its app's tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Anchor {
    /// The id of its [frame](super::Frame).
    pub frame: u64,
    /// What to add to the app's positions.
    pub offset: Point,
}

impl TopLevel {
    pub fn is_dialog(&self) -> bool {
        self.kind != WindowKind::Main
    }

    pub fn has_app_of(&self, other: &Self) -> bool {
        self.pid == other.pid && (self.pid != 0 || self.class == other.class)
    }
}

pub trait Windows: Send + Sync {
    /// Fails unless there is a display that Ploy can use.
    fn connect(&self) -> Answer<()>;

    /// Every app's windows, the topmost first. No app is asked, so a frozen one holds nothing up. Where only an app
    /// can tell of its windows, one entry stands for each app.
    fn list(&self) -> Answer<Vec<TopLevel>>;

    /// The windows of the app that `one` of that `list` belongs to, the topmost first.
    fn of_app(&self, one: &TopLevel, list: &[TopLevel], _stop: &Stop) -> Answer<Vec<TopLevel>> {
        Ok(list.iter().filter(|window| window.has_app_of(one)).cloned().collect())
    }

    /// Whether a window is known to have closed, without asking its app.
    fn has_closed(&self, _window: WindowId) -> Answer<bool> {
        Ok(false)
    }

    /// Which of these would get the keys.
    fn front(&self, among: &[TopLevel], stop: &Stop) -> Answer<Option<WindowId>>;

    /// Brings a window forward, and returns once it is there.
    fn raise(&self, window: WindowId, stop: &Stop) -> Answer<()>;

    /// Whether that is done with the desktop's own shortcut, and so needs [consent](super::Input::get_consent).
    fn raises_by_keys(&self) -> bool {
        false
    }

    /// Where a process's open menus and drop-down lists are, the topmost first, if its tree doesn't tell.
    fn popups(&self, _pid: u32) -> Answer<Vec<Rect>> {
        Ok(Vec::new())
    }

    /// Whether apps offer what is selected in them, without the clipboard.
    fn tells_selection(&self) -> bool {
        false
    }

    /// The text of what has just been selected in a window.
    fn selected_text(&self, _window: WindowId, _stop: &Stop) -> Answer<Option<String>> {
        Ok(None)
    }

    /// Does what one of the window manager's buttons does.
    fn press_button(&self, _window: WindowId, _button: WindowButton) -> Answer<()> {
        Err(DesktopError::Gone)
    }

    /// As [`crate::Desktop::panel`].
    fn panel(&self, words: PanelWords, on_press: OnPress) -> Option<Box<dyn Panel>>;
}
