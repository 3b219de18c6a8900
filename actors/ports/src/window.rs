//! The port to the app's window: a web view with one page, and a channel to that page.

use ploy_runtime::text::Fault;
use serde::Deserialize;

/// By this name the desktop knows Ploy's own windows, whichever process shows them.
pub const WINDOW_CLASS: &str = "Ploy";
/// The page sends a message by calling this global function with a string. If the function is added
/// after the page has loaded, the window gets an event of the same name.
pub const PAGE_SENDS: &str = "ployPost";
/// The page's global function that is called with each message for it.
pub const PAGE_RECEIVES: &str = "ployReceive";

pub enum WindowNews {
    Message(String),
    /// All that the request bar now holds.
    BarTyped(String),
    /// The person pressed Enter in it, and it has closed.
    BarSent,
    /// The person closed it, or its engine died.
    Closed,
}

/// What the request bar shows.
#[derive(Clone, Debug, Deserialize)]
pub struct BarWords {
    pub title: String,
    pub invitation: String,
    pub hint: String,
    pub draft: String,
}

/// Makes windows. They share no profile and no channel with Ploy's browser.
pub trait Windows {
    /// Shows a whole HTML document, which can load nothing and go nowhere, at this width and height in points.
    /// `hear` is called from any thread.
    fn open(
        &self,
        html: &str,
        size: [u32; 2],
        hear: Box<dyn Fn(WindowNews) + Send>,
    ) -> Result<Box<dyn Window>, Fault>;
}

/// It closes when it is dropped. No call waits.
pub trait Window {
    fn post(&self, message: &serde_json::Value);

    fn bring_forward(&self);

    /// Opens the request bar over the app in front, where the page can't open it itself. It says whether it will.
    fn open_bar(&self, _words: BarWords) -> bool {
        false
    }
}
