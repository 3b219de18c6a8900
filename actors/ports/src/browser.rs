//! The port to a web engine. It has one tab, takes orders and sends news; all the waiting, vetting
//! and reading is shared code above it.

use std::sync::Arc;
use std::sync::mpsc::Sender;

use ploy_runtime::text::Fault;
use ploy_runtime::web::{FieldValues, address};
use serde::{Deserialize, Serialize};

use super::Stop;

/// The largest page or document that is loaded.
pub const MAX_PAGE_BYTES: u64 = 16 << 20;
/// What WebKit presents itself as. Chromium has its own.
pub const USER_AGENT: &str = "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 \
    (KHTML, like Gecko) Version/18.6 Safari/605.1.15";

/// The engine's token for a request or a response that waits for a [`Ruling`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hold(pub String);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ruling {
    Proceed,
    /// End the navigation. The page stays.
    Cancel,
    /// Hand a response over as [`News::Body`], and then cancel it.
    TakeBody,
}

/// The way from the page to one of its frames: the page script's handle for each frame's element in turn,
/// which `ploy.frameOf` takes. It is empty for the page itself.
pub type FramePath = Vec<u32>;

/// In CSS pixels, from the corner of the view.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// What the engine's own pointer and keyboard do.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Move(Point),
    Click(Point),
    Key(char),
    Backspace,
    SelectAll,
    /// Entered in one piece, as by an input method.
    Text(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Order {
    Load(String),
    /// Stop loading.
    Halt,
    /// End the script that the page is running, for good.
    Silence,
    /// Run a script in an isolated world of the page or of a frame. It gives a string, or a promise of one.
    /// It fails for a frame that the engine can't reach.
    Evaluate {
        id: u64,
        frame: FramePath,
        script: String,
    },
    /// It is answered as a script is, once the page has had it. It fails if the engine has no input of its own,
    /// or can't keep keys from another site's frame.
    Input {
        id: u64,
        frame: FramePath,
        input: Input,
    },
    Rule(Hold, Ruling),
    /// Whether each load that the filter lets through also waits for a ruling, as [`News::Loading`].
    HoldLoads(bool),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Response {
    pub url: String,
    pub status: u16,
    /// The media type in lower case, without its parameters.
    pub media_type: String,
    /// The encoding that it names, or nothing.
    pub charset: String,
    pub attachment: bool,
    /// The name that it gives its file, or nothing.
    pub file_name: String,
    pub length: Option<u64>,
    /// Its `Content-Language`, or nothing.
    pub language: String,
}

/// The encoding that a `Content-Type` header names, or nothing.
pub fn charset_in(content_type: &str) -> String {
    parameter(content_type, "charset").unwrap_or_default().to_owned()
}

/// The name in a `Content-Disposition` header, or nothing.
pub fn file_name_in(disposition: &str) -> String {
    let encoded = parameter(disposition, "filename*").and_then(|it| it.splitn(3, '\'').nth(2));
    address::decoded(encoded.or(parameter(disposition, "filename")).unwrap_or_default())
}

fn parameter<'a>(header: &'a str, wanted: &str) -> Option<&'a str> {
    let mut parameters = header.split(';').filter_map(|parameter| parameter.split_once('='));
    parameters
        .find(|(name, _)| name.trim().eq_ignore_ascii_case(wanted))
        .map(|it| it.1.trim_matches([' ', '"']))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LoadFailure {
    Refused,
    NoSuchHost,
    Certificate,
    /// It ended with nothing to show, and the page stays.
    Abandoned,
    /// The engine's own name for it.
    Other(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum News {
    /// The page means to go to this address. A request may follow.
    Leaving(String),
    /// It got there with no request, inside the same document.
    Moved,
    /// The page wanted a new tab, and got none.
    NewTab(String),
    /// The tab's navigation, or a redirect of it. Nothing is sent until it is let.
    Requesting {
        hold: Hold,
        url: String,
        submits: bool,
        post: bool,
    },
    /// Any other request of the page's, while loads are held.
    Loading {
        hold: Hold,
        url: String,
        post: bool,
    },
    /// The page opened a connection on which it can send with no request.
    Connected,
    Responding(Hold, Response),
    /// `None` if it was larger than [`MAX_PAGE_BYTES`].
    Body(Option<Vec<u8>>),
    /// The tab now holds a document from this address.
    Committed(String),
    /// This many more bytes of that document came.
    Received(u64),
    Parsed,
    LoadFailed(LoadFailure),
    /// How many requests for scripts or data are under way.
    Fetching(usize),
    /// The page tried to save a file, which was refused.
    Download,
    /// An alert or a question, which was dismissed or answered no.
    Dialog(String),
    /// What the page's password and card fields hold, from [`SECRETS_SCRIPT`](crate::SECRETS_SCRIPT).
    Secrets(FieldValues),
    Evaluated {
        id: u64,
        result: Result<String, String>,
    },
    /// The page's process or the whole engine died.
    Crashed,
}

/// What is known of a page's request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Load {
    Plain,
    /// It submits a form.
    Form,
    /// Its host has turned out to have a private address.
    Private,
}

/// Says whether the page may load something from an address.
/// An engine that can ask only about frames blocks any other load from another site's private address.
pub type LoadFilter = Arc<dyn Fn(&str, Load) -> bool + Send + Sync>;

/// Takes each new picture of the tab, as JPEG.
pub type Viewer = Arc<dyn Fn(Vec<u8>) + Send + Sync>;

/// A live view of whichever tab is open, for another thread.
pub trait Camera: Send + Sync {
    /// `None` ends it.
    fn film(&self, viewer: Option<Viewer>);
}

/// Making one starts nothing. It saves no file and opens no file chooser, refuses devices and other programs' schemes,
/// and leaves no process behind.
pub trait Browser: Send {
    /// Opens an empty tab with no cookies in place of any other, starting the engine if it isn't running.
    fn open(&mut self, news: Sender<News>, filter: LoadFilter, stop: &Stop) -> Result<(), Fault>;

    /// Returns at once.
    fn order(&mut self, order: Order);

    /// Whether it obeys [`Order::HoldLoads`].
    fn can_hold_loads(&self) -> bool {
        false
    }

    fn camera(&self) -> Option<Box<dyn Camera>> {
        None
    }

    /// Closes the tab, and forgets all that its pages stored.
    fn close(&mut self);
}
