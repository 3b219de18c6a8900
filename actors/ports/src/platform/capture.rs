//! The screen's pixels.

use ploy_runtime::screen::Rect;

use super::error::Answer;
use super::windows::TopLevel;
use crate::Pixels;

pub trait Capture: Send + Sync {
    /// As [`crate::Desktop::can_capture`].
    fn can_capture(&self) -> bool {
        true
    }

    fn request_capture(&self) -> Answer<()> {
        Ok(())
    }

    /// That part of the screen, without what other apps or Ploy's panel show over the window. Without the
    /// permission, `None`.
    fn capture(&self, area: Rect, window: Option<&TopLevel>) -> Answer<Option<Pixels>>;
}
