//! The port to the app's window: a web view with one page, and a channel to that page.

use ploy_runtime::text::Fault;

/// By this name the desktop knows Ploy's own windows, whichever process shows them.
pub const WINDOW_CLASS: &str = "Ploy";
/// The page sends a message by calling this global function with a string. If the function is added
/// after the page has loaded, the window gets an event of the same name.
pub const PAGE_SENDS: &str = "ployPost";
/// The page's global function that is called with each message for it.
pub const PAGE_RECEIVES: &str = "ployReceive";

pub enum WindowNews {
    Message(String),
    /// The person closed it, or its engine died.
    Closed,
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
}
