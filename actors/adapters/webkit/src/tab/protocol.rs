//! What a WebKit view reports and what it can be told, in the terms of its delegates.

use std::path::PathBuf;
use std::sync::LazyLock;

use ploy_ports::{PROBE_SCRIPT, SECRETS_SCRIPT};
use serde::{Deserialize, Serialize};

/// The name of Ploy's isolated world, and of the message handler in it.
pub const WORLD: &str = "ploy";
/// These run as each document starts, in every frame.
pub static OWN_WORLD_SCRIPT: LazyLock<String> = LazyLock::new(|| {
    let tell = r#"(values) => webkit.messageHandlers.ploy.postMessage(`{"Secrets":${values}}`)"#;
    format!("{}{SECRETS_SCRIPT}({tell});", include_str!("../scripts/own_world.js"))
});
pub const PAGE_WORLD_SCRIPTS: &[&str] = &[include_str!("../scripts/page_world.js"), PROBE_SCRIPT];
/// WebKit awaits only a function's result, and the port's scripts are programs. This is that
/// function's body, and `script` its argument. A page's policy against `eval` binds its own world alone.
pub const EVALUATOR: &str = "return (0, eval)(script)";
/// In points.
pub const VIEW_SIZE: (f64, f64) = (1280.0, 900.0);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Destination {
    Tab,
    Frame,
    NewWindow,
}

/// A navigation, or a redirect of one, that waits for a [`Policy`].
#[derive(Clone, Debug, Deserialize)]
pub struct Request {
    pub destination: Destination,
    pub url: String,
    pub method: String,
    /// It stays set through a form's redirects.
    pub is_form: bool,
    pub is_reload: bool,
    /// Its link has the `download` attribute.
    pub is_download: bool,
    /// The address of the tab's current history entry.
    pub current: Option<String>,
}

/// A final response that waits for a [`Policy`].
#[derive(Clone, Debug, Deserialize)]
pub struct Head {
    pub is_main: bool,
    pub can_show: bool,
    pub url: String,
    pub status: u16,
    pub content_type: Option<String>,
    pub content_disposition: Option<String>,
    pub content_length: Option<String>,
    pub content_language: Option<String>,
}

/// An `NSError`.
#[derive(Clone, Debug, Deserialize)]
pub struct Error {
    pub domain: String,
    pub code: isize,
    pub description: String,
}

#[derive(Clone, Debug, Deserialize)]
pub enum Signal {
    /// Foundation can't parse the address that was to be loaded.
    BadAddress,
    Request(u64, Request),
    Head(u64, Head),
    /// The tab's request, or its redirect, has been sent.
    Started,
    Committed(String),
    Finished,
    FailedBeforeCommit(Error),
    FailedAfterCommit(Error),
    /// A script asked for a window, and got none.
    PopUp(String),
    Dialog(String),
    /// From [`OWN_WORLD_SCRIPT`].
    Message(String),
    Evaluated(u64, Result<String, String>),
    Saved(Result<(), Error>),
    /// Some time has passed.
    Tick,
    Crashed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Policy {
    Allow,
    Cancel,
    /// Download a response to this new file. It is the only way that WebKit gives a body to an app.
    Save(PathBuf),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Command {
    Load(String),
    StopLoading,
    Evaluate(u64, String),
    Decide(u64, Policy),
    /// End the download under way, and signal no more about it.
    StopSaving,
}
