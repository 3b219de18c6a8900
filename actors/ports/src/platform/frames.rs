//! Windows as their own apps describe them, for a display that tells little or nothing of other apps' windows.

use ploy_runtime::screen::{Point, Rect};

use super::error::Answer;
use crate::Stop;

/// A top-level node of an app's tree.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    pub id: u64,
    pub pid: u32,
    pub app_name: String,
    pub title: String,
    pub kind: FrameKind,
    /// In the app's own coordinates.
    pub area: Rect,
    /// Where in those its first part starts, which is inside any shadow that it draws.
    pub content: Point,
    pub is_modal: bool,
    pub is_active: bool,
    pub is_minimised: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FrameKind {
    #[default]
    Main,
    Dialog,
    Popup,
}

/// A key that an app has got, and not yet acted on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Keystroke {
    /// XKB's.
    pub symbol: u32,
    pub is_down: bool,
    pub has_shift: bool,
    /// By the app's own clock.
    pub time: i32,
}

/// A character that has just come or gone in the active window of an app that asks about no key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Typed {
    pub pid: u32,
    /// There is none if text was erased.
    pub character: Option<char>,
}

pub trait Frames: Send + Sync {
    /// Every app's, the oldest app first. One that doesn't answer at once keeps those that it last had.
    fn all(&self) -> Answer<Vec<Frame>>;

    /// The same, with only this process asked afresh. It must answer.
    fn with_fresh(&self, pid: u32, stop: &Stop) -> Answer<Vec<Frame>>;

    /// The frame that last said that it was active. It asks no app.
    fn active(&self) -> Option<u64>;

    /// Has apps ask before they act on a key with no Ctrl, Alt or Super, and drop those that `withholds` claims. They
    /// wait for it. Not every toolkit asks.
    fn screen_keys(&self, withholds: Box<dyn Fn(Keystroke) -> bool + Send>, until: Stop) -> Answer<()>;

    /// In the apps that don't ask, undoes each edit that may be a key's and that `withholds` claims.
    fn screen_typing(&self, withholds: Box<dyn Fn(Typed) -> bool + Send>, until: Stop) -> Answer<()>;
}
