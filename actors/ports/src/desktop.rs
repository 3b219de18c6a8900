//! The ports to the person's desktop, which each platform implements.

use std::time::Duration;

use ploy_runtime::action::{DesktopAction, Performed};
use ploy_runtime::apps::{App, Catalogue};
use ploy_runtime::screen::sheet::{CellQuery, Cells, Obstacle};
use ploy_runtime::screen::style::StyledRun;
use ploy_runtime::screen::{Excerpt, Handle, Look, Observation, Rect};
use ploy_runtime::text::Fault;

use super::{Machine, Stop};

/// Pixels from the screen, as rows of RGB bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pixels {
    pub width: u32,
    pub height: u32,
    pub rgb: Vec<u8>,
}

impl Pixels {
    /// Paints over a part of the screen, where these are the pixels of `area`, one for each of its units.
    pub fn blank(&mut self, area: Rect, part: Rect) {
        let span = |start: i32, length: i32, limit: u32| {
            let within = |edge: i32| edge.max(0).unsigned_abs().min(limit) as usize;
            within(start)..within(start.saturating_add(length.max(0)))
        };
        let columns = span(part.x.saturating_sub(area.x), part.width, self.width);
        for row in span(part.y.saturating_sub(area.y), part.height, self.height) {
            self.rgb[3 * row * self.width as usize..][3 * columns.start..3 * columns.end].fill(128);
        }
    }
}

pub struct WholeText {
    pub text: String,
    /// It is a word processor's body, without its headers, footers, notes and frames.
    pub is_body: bool,
}

/// A permission that a differently signed copy of Ploy may own.
pub trait SignedAccess {
    /// Where such a copy is, if one can be found.
    fn other_copy(&self) -> Option<String>;

    /// Clears the permission for Ploy's own bundle id, and no other.
    fn reset(&self) -> Result<(), Fault>;

    /// Has Ploy opened again once this process has ended, which the caller then sees to.
    fn reopen(&self) -> Result<(), Fault>;
}

#[derive(Clone)]
pub struct PanelWords {
    pub heading: String,
    /// The buttons' labels.
    pub stop: String,
    /// That of Pause, and what it becomes during a pause. A panel with none has no such button.
    pub pause: Option<[String; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PanelButton {
    /// It also ends a pause.
    Pause,
    Stop,
}

pub type OnPress = Box<dyn Fn(PanelButton) + Send>;

/// The floating panel, which goes when it is dropped. It lies over every app and never takes the focus.
/// The desktop keeps it out of the way of its own clicks, and out of its captures.
pub trait Panel: Send {
    /// Sets the line that says what Ploy is doing. It doesn't wait.
    fn show(&self, action: &str);

    /// Sets which label the Pause button has.
    fn show_paused(&self, is_paused: bool);
}

/// One platform's desktop. Making one touches nothing: it connects on first use, and again after a
/// connection is lost, so that a chat needs no display.
pub trait Desktop: Send + Sync {
    /// Reads every installed app's declaration. It needs no display.
    fn catalogue(&self) -> Catalogue;

    /// The computer's state now. It needs no display, and is quick enough to ask every few seconds.
    fn machine(&self) -> Machine {
        Machine::default()
    }

    /// The app of the topmost window that isn't Ploy's own. It reads no content, so it needs no permission.
    fn front_app(&self) -> Option<App> {
        None
    }

    /// Whether the system lets Ploy use the accessibility tree. With no usable display, a fault.
    fn has_access(&self) -> Result<bool, Fault>;

    /// Turns the accessibility permission on, or opens the page where the person can.
    fn request_access(&self) -> Result<(), Fault>;

    /// Whether what is missing is the person's answer to the system's own question about keys and clicks.
    fn awaits_consent(&self) -> bool {
        false
    }

    /// Whether the system lets this process capture the screen. A new grant counts only after a relaunch.
    fn can_capture(&self) -> bool {
        true
    }

    /// Asks for that permission, or opens the page where the person can grant it.
    fn request_capture(&self) -> Result<(), Fault> {
        Ok(())
    }

    /// Set where the system ties the permission to a program's signature.
    fn signed_access(&self) -> Option<&dyn SignedAccess> {
        None
    }

    /// Describes an app as it is now, in bounded time. The caller fills in the picture.
    fn look(&self, look: &Look, stop: &Stop) -> Result<Observation, Fault>;

    /// Waits until the app last looked at, or the set of windows, may have changed since that look
    /// began and has then been quiet for a moment. It returns false if `limit` passed with no news.
    fn await_change(&self, limit: Duration, stop: &Stop) -> bool;

    /// Up to `limit` characters of an element's value, from a character offset.
    fn read_text(&self, element: Handle, from: u32, limit: u32, stop: &Stop) -> Result<Excerpt, Fault>;

    /// The same part in runs of one style, if the app tells.
    fn read_styles(
        &self,
        _element: Handle,
        _from: u32,
        _limit: u32,
        _stop: &Stop,
    ) -> Result<Vec<StyledRun>, Fault> {
        Ok(Vec::new())
    }

    /// All of an element's text, with the characters that draw nothing, or else a fault.
    fn read_whole(&self, element: Handle, stop: &Stop) -> Result<WholeText, Fault> {
        Ok(WholeText { text: self.read_text(element, 0, u32::MAX, stop)?.text, is_body: false })
    }

    /// A page of a spreadsheet's cells.
    fn read_cells(&self, _query: &CellQuery, _stop: &Stop) -> Result<Cells, Fault> {
        Err(Fault(Obstacle::Undescribed.describe()))
    }

    /// That part of the screen, or `None` without permission to capture it.
    fn capture(&self, area: Rect) -> Result<Option<Pixels>, Fault>;

    /// Sends an act once, and leaves no key held. It doesn't wait for the effect. One that needs the front waits for the
    /// person to be idle, and is then [deferred](Performed::Deferred).
    fn perform(&self, act: &DesktopAction, stop: &Stop) -> Performed;

    /// Gives the person back the focus and the pointer, once an act's effect has been seen. What the next act may
    /// need, such as an open menu, is left unless Ploy `is_leaving`.
    fn give_back(&self, _is_leaving: bool) {}

    /// During a pause, an act that is under way lets go, and none begins.
    fn set_paused(&self, _is_paused: bool) {}

    /// Starts showing the floating panel if it can, and doesn't wait for it to appear.
    fn panel(&self, _words: PanelWords, _on_press: OnPress) -> Option<Box<dyn Panel>> {
        None
    }

    /// Whether the pointer can be aimed at anything in a window.
    fn can_point(&self) -> bool {
        true
    }

    /// Whether the system lets a program hear keys that go to another.
    fn hears_keys(&self) -> bool {
        true
    }

    /// Calls `on_press` for each press of a physical Esc key, in any app, until `until` trips.
    /// Ploy's own keys and key repeat are left out. It returns once it is listening.
    fn watch_escape(&self, on_press: Box<dyn Fn() + Send>, until: Stop) -> Result<(), Fault>;
}
