//! The calls, and what they take and give.

use std::hash::Hash;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use ploy_ports::Stop;
use ploy_ports::platform::Changes;
use ploy_runtime::action::MouseButton;
use ploy_runtime::keys::Modifiers;
use ploy_runtime::screen::{Point, Rect};
use ploy_runtime::text::Fault;

use super::layout::Layout;
use super::values::{AxError, TextRun, Value};

pub trait System: Trees + Workspace + Input + Screen + Send + Sync + 'static {}

impl<S: Trees + Workspace + Input + Screen + Send + Sync + 'static> System for S {}

/// The accessibility API. A call to an app that doesn't answer fails after [`super::PATIENCE`].
pub trait Trees {
    /// Two are equal when they stand for the same thing in an app.
    type Element: Clone + Eq + Hash + Send + 'static;

    /// What the system last told this process, which can be stale either way.
    fn is_trusted(&self) -> bool;

    /// Adds Ploy to the list in System Settings, switched off, and shows the system's own prompt.
    fn ask_for_trust(&self);

    fn application(&self, pid: u32) -> Result<Self::Element, AxError>;

    /// One value for each name, in one message.
    fn attributes(&self, of: &Self::Element, names: &[&str]) -> Result<Vec<Value<Self::Element>>, AxError>;

    /// The length of an attribute that is a list.
    fn count(&self, of: &Self::Element, name: &str) -> Result<usize, AxError>;

    /// A part of such a list.
    fn part(
        &self,
        of: &Self::Element,
        name: &str,
        places: Range<usize>,
    ) -> Result<Vec<Self::Element>, AxError>;

    /// A part of an element's text. Offsets count UTF-16 units.
    fn text_between(&self, of: &Self::Element, start: usize, end: usize) -> Result<String, AxError>;

    /// The same part's runs, in order.
    fn runs_between(&self, of: &Self::Element, start: usize, end: usize) -> Result<Vec<TextRun>, AxError>;

    fn is_settable(&self, of: &Self::Element, name: &str) -> Result<bool, AxError>;

    fn set_flag(&self, of: &Self::Element, name: &str, on: bool) -> Result<(), AxError>;

    fn set_number(&self, of: &Self::Element, name: &str, number: f64) -> Result<(), AxError>;

    fn set_text(&self, of: &Self::Element, name: &str, text: &str) -> Result<(), AxError>;

    /// Offsets count UTF-16 units.
    fn set_range(&self, of: &Self::Element, name: &str, start: usize, end: usize) -> Result<(), AxError>;

    fn set_list(&self, of: &Self::Element, name: &str, list: &[Self::Element]) -> Result<(), AxError>;

    fn actions(&self, of: &Self::Element) -> Result<Vec<String>, AxError>;

    fn perform(&self, on: &Self::Element, action: &str) -> Result<(), AxError>;

    /// The window server's number for a window.
    fn window_number(&self, of: &Self::Element) -> Result<u32, AxError>;

    /// The process that a click there would reach. It must not be asked about Ploy's own windows.
    fn process_at(&self, point: Point) -> Result<u32, AxError>;

    /// The process that gets the keys, which for a launcher such as Spotlight is not the one in front.
    fn keyboard_owner(&self) -> Result<u32, AxError>;

    /// Has these notifications of one app, and no other's, noted in [`Trees::changes`].
    fn watch(&self, pid: u32, notifications: &[&str]) -> Result<(), AxError>;

    fn changes(&self) -> &Changes;
}

/// A running app.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Process {
    pub pid: u32,
    pub bundle_id: Option<String>,
    pub bundle: Option<PathBuf>,
    pub program: Option<PathBuf>,
    pub name: String,
    /// It shows in the Dock.
    pub regular: bool,
}

/// A window as the window server knows it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Surface {
    pub number: u32,
    pub pid: u32,
    /// 0 for ordinary windows, and more for those that float over them.
    pub layer: i64,
    pub bounds: Rect,
}

/// This process.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Identity {
    pub pid: u32,
    /// The nearest first.
    pub ancestors: Vec<u32>,
    pub program: Option<PathBuf>,
    pub bundle_id: Option<String>,
    pub bundle: Option<PathBuf>,
    /// The bundle id of the app that LaunchServices started on the way here, which outlives `tmux`.
    pub launched_in: Option<String>,
}

/// The computer's state, in the system's own scales.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Gauges {
    pub memory_bytes: u64,
    pub low_power_mode: bool,
    /// From 0: nominal, fair, serious, critical.
    pub thermal_state: isize,
    /// 1 is normal, 2 a warning and 4 critical.
    pub memory_pressure: Option<i32>,
}

pub trait Workspace {
    /// Major and minor.
    fn version(&self) -> (u32, u32);

    fn gauges(&self) -> Gauges;

    fn identity(&self) -> Identity;

    fn processes(&self) -> Vec<Process>;

    fn frontmost(&self) -> Option<u32>;

    /// The windows that show on the current Spaces, the topmost first.
    fn surfaces(&self) -> Result<Vec<Surface>, Fault>;

    /// Asks for an app to come forward. The system may decline.
    fn activate(&self, pid: u32);

    /// Does what a click in the Dock does. `on_failure` gets the system's words, from any thread.
    fn open_app(&self, bundle: &Path, arguments: &[&str], on_failure: Box<dyn Fn(String) + Send + Sync>);

    /// Whether some app took it.
    fn open_url(&self, url: &str) -> bool;

    fn app_for_url(&self, url: &str) -> Option<PathBuf>;

    fn app_for_type(&self, type_identifier: &str) -> Option<PathBuf>;

    /// Every bundle with this id that LaunchServices knows.
    fn copies_of(&self, bundle_id: &str) -> Vec<PathBuf>;

    /// What one of the system's programs prints, if it succeeds in time.
    fn run(&self, program: &str, arguments: &[&str], limit: Duration) -> Result<String, String> {
        crate::program::run(program, arguments, limit)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// A key by its position, with the modifiers that are then down. `text` replaces what the layout would give.
    Key {
        code: u16,
        down: bool,
        held: Modifiers,
        text: Option<String>,
    },
    Move(Point),
    /// `count` is 2 for the second click of a double one.
    Button {
        button: MouseButton,
        down: bool,
        at: Point,
        count: u8,
        held: Modifiers,
    },
    DragTo(Point),
    /// In lines, 10 at most. Positive is up, or left.
    Wheel {
        at: Point,
        vertical: i32,
        horizontal: i32,
    },
    Pause(Duration),
}

/// A key going down, in any app.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeyPress {
    pub code: u16,
    pub repeated: bool,
    /// A Ploy process sent it.
    pub ours: bool,
}

pub trait Input {
    /// The layout in use, and then the Latin one that the system falls back on.
    fn layouts(&self) -> Result<Vec<Layout>, Fault>;

    /// Sends all of them to whatever is in front, or none.
    fn post(&self, events: &[Event]) -> Result<(), Fault>;

    /// Those that the person is holding.
    fn held_modifiers(&self) -> Modifiers;

    /// Where the pointer is, if its left button is down for apps though not on any mouse.
    fn stuck_button(&self) -> Option<Point>;

    /// Whether any process holds secure keyboard input.
    fn secure_input(&self) -> bool;

    /// A watch that starts without the Accessibility permission hears nothing, even once it is granted.
    fn watch_keys(&self, on_press: Box<dyn Fn(KeyPress) + Send>, until: Stop) -> Result<(), Fault>;

    /// The same for every key, click, move and turn of the wheel that no Ploy sent. It tells whether it was a click.
    fn watch_person(&self, on_input: Box<dyn Fn(bool) + Send>, until: Stop) -> Result<(), Fault>;

    /// Asks about each key that no Ploy sent, before its app gets it. The answer is another process to give it to.
    fn divert_keys(
        &self,
        route: Box<dyn Fn(TheirKey) -> Option<u32> + Send>,
        until: Stop,
    ) -> Result<(), Fault>;

    fn pointer(&self) -> Option<Point>;
}

/// A key of the person's, going down or coming up.
#[derive(Clone, Copy, Debug)]
pub struct TheirKey {
    /// The process that is about to get it.
    pub bound_for: u32,
    /// It is Esc, or Command or Control is held.
    pub is_a_command: bool,
}

/// One of the displays. Its frame is in points from the main display's top left corner, so it may be negative.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Display {
    pub id: u32,
    pub frame: Rect,
    pub pixels_per_point: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PixelSize {
    pub width: usize,
    pub height: usize,
}

/// What to ask of one display.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shot {
    pub display: u32,
    /// In points from that display's own top left corner.
    pub source: Rect,
    pub size: PixelSize,
    /// The column and the row of the whole picture where it starts.
    pub(crate) corner: (usize, usize),
}

pub trait Screen {
    fn can_capture(&self) -> bool;

    /// Adds Ploy to the list in System Settings. The system prompts only the first time.
    fn ask_to_capture(&self);

    fn displays(&self) -> Result<Vec<Display>, Fault>;

    /// Rows of RGBA bytes, at the shot's size, with only the windows of the `shown` processes.
    fn capture(&self, shot: &Shot, shown: &[u32]) -> Result<Vec<u8>, Fault>;
}
