//! Simulated keys and the pointer.

use ploy_runtime::action::{Direction, MouseButton, Performed};
use ploy_runtime::keys::{Modifiers, Shortcut};
use ploy_runtime::screen::{Point, WindowId};
use ploy_runtime::text;
use ploy_runtime::text::Fault;

use super::error::{Answer, DesktopError};
use crate::Stop;

/// Each call brings its window forward first, sends only while that is in front, and leaves nothing held. It means
/// the same however the person has set up their mouse and keyboard.
pub trait Input: Send + Sync {
    /// Whether input may be sent. If the system must ask the person first, this has it ask, and gives false.
    fn get_consent(&self, _stop: &Stop) -> Answer<bool> {
        Ok(true)
    }

    /// Whether the system is still asking. After a refusal, an error.
    fn awaits_consent(&self) -> Answer<bool> {
        Ok(false)
    }

    /// Whether the pointer can be aimed at anything in a window.
    fn can_point(&self) -> bool {
        true
    }

    /// Types a text exactly, whatever the layout. Its only control characters are line breaks and tabs.
    fn type_text(&self, window: WindowId, text: &str, stop: &Stop, typist: &mut dyn Typist) -> Performed;

    /// Presses a shortcut by the symbol on its key, and not by where that key is on some other layout.
    fn press(&self, window: WindowId, shortcut: Shortcut, guard: Guard, stop: &Stop) -> Performed;

    fn click(
        &self,
        window: WindowId,
        point: Point,
        button: MouseButton,
        count: u8,
        stop: &Stop,
    ) -> Performed {
        self.click_holding(window, point, button, count, Modifiers::empty(), stop)
    }

    fn click_holding(
        &self,
        window: WindowId,
        point: Point,
        button: MouseButton,
        count: u8,
        held: Modifiers,
        stop: &Stop,
    ) -> Performed;

    /// Leaves the pointer there.
    fn hover(&self, window: WindowId, point: Point, stop: &Stop) -> Performed;

    /// Clicks a control that takes a double click as two, and so needs no pause after the last.
    fn click_button(&self, window: WindowId, point: Point, stop: &Stop) -> Performed {
        self.click(window, point, MouseButton::Left, 1, stop)
    }

    fn scroll(&self, window: WindowId, point: Point, direction: Direction, stop: &Stop) -> Performed;

    /// Drags within a window. If it ends early, nothing is dropped on the way.
    fn drag(&self, window: WindowId, from: Point, to: Point, stop: &Stop) -> Performed;

    /// Set where data can be pasted at a point, without the clipboard.
    fn pasting(&self) -> Option<&dyn Pasting> {
        None
    }

    /// Puts right what a Ploy that was killed in a gesture left, if it left anything.
    fn tidy_up(&self, stop: &Stop) -> Answer<()>;

    /// Whether some app keeps the keyboard for a password, other than the one that Ploy runs in.
    fn is_secured(&self) -> bool {
        false
    }

    /// Whether the system lets a program hear keys that go to another.
    fn hears_keys(&self) -> bool {
        true
    }

    /// As [`crate::Desktop::watch_escape`].
    fn watch_escape(&self, on_press: Box<dyn Fn() + Send>, until: Stop) -> Answer<()>;
}

pub trait Pasting {
    /// Only the window's own app gets the data, and only until `offer.until` trips.
    fn paste(&self, window: WindowId, point: Point, offer: Offer, stop: &Stop) -> Performed;
}

pub struct Offer {
    /// Its media type.
    pub format: &'static str,
    pub data: Vec<u8>,
    pub until: Stop,
}

/// How Space or Return is sent so that it writes, and yet presses no button. However closely the focus is checked, a
/// dialog that opens by itself can take it while the key is on its way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Guard {
    #[default]
    None,
    /// With modifiers on that mean nothing. GTK's texts take the key whatever is held, and its buttons only if
    /// nothing is.
    Shield,
    /// It goes down and never comes up, which is when the buttons of browsers and Qt act on Space.
    NoRelease,
}

/// Watches over a text on its way, and may spare some of it the keys.
pub trait Typist {
    /// Whether a character's key may go.
    fn admit(&mut self, next: char) -> Result<(), Fault>;

    fn guard(&self, _key: char) -> Guard {
        Guard::None
    }

    /// Whether one key may carry several characters, on a system whose keys can.
    fn takes_long_keys(&self) -> bool {
        false
    }

    /// The start of `rest` that might go in without keys.
    fn run_in<'t>(&self, _rest: &'t str) -> &'t str {
        ""
    }

    /// Whether it put that run in.
    fn insert(&mut self, _run: &str) -> Result<bool, Fault> {
        Ok(false)
    }
}

impl<F: FnMut(char) -> Result<(), Fault>> Typist for F {
    fn admit(&mut self, next: char) -> Result<(), Fault> {
        self(next)
    }
}

/// Why input ended early.
pub enum Halt {
    Stopped,
    FrontChanged,
    Failed(Fault),
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Self {
        Self::Failed(fault)
    }
}

impl From<DesktopError> for Halt {
    fn from(error: DesktopError) -> Self {
        Self::Failed(error.into())
    }
}

impl Halt {
    /// What became of a gesture, given whether any of its events went out and how many characters did.
    pub fn outcome(self, sent_any: bool, typed: u32) -> Performed {
        match self {
            Self::Stopped => Performed::Stopped { typed },
            Self::FrontChanged => Performed::FrontChanged { typed },
            Self::Failed(fault) if !sent_any => Performed::NotSent(fault),
            Self::Failed(fault) if typed == 0 => Performed::Unknown(fault),
            Self::Failed(Fault(why)) => Performed::Unknown(Fault(
                text!(
                    "Typing ended after {typed} characters.",
                    "A escrita terminou após {typed} caracteres."
                )
                .then(why),
            )),
        }
    }
}
