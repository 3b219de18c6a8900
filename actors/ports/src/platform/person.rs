//! The person at the desk, whose keyboard and pointer Ploy borrows.

use std::time::Instant;

use ploy_runtime::screen::{Point, WindowId};

pub trait Person: Send + Sync {
    /// When they last pressed a key, clicked or moved the pointer, if that is known. It is any input that Ploy didn't
    /// send. The first call may be what starts the listening.
    fn last_input(&self) -> Option<Instant>;

    /// When they last did what may choose a window, where that can be told from their other input.
    fn last_choice(&self) -> Option<Instant> {
        None
    }

    /// Where the pointer is, if the system tells.
    fn pointer(&self) -> Option<Point> {
        None
    }

    fn put_pointer(&self, _at: Point) {}

    /// Where the system doesn't tell the pointer's place, takes it back to where Ploy found it, unless they have moved it.
    fn return_pointer(&self) {}

    /// Has the keys that they press go to this window, whichever Ploy has brought forward, until they choose another.
    /// Few systems can.
    fn keep_keys_for(&self, _window: Option<WindowId>) {}
}
