//! What passes between the app and the program that runs it.

use std::ffi::OsStr;
use std::sync::Arc;

use ploy_actors::task::TaskSpec;
use ploy_ports::{Desktop, Progress, Stop};
use ploy_runtime::text::{Fault, Lang, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Quit,
    /// The person asked for a relaunch, which a new system permission needs.
    Relaunch,
}

/// What the window opens on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opening {
    Usual,
    /// A new request, about the app that the person was in.
    Request,
}

/// One of the models that Ploy runs by itself.
pub struct ModelEntry {
    pub name: &'static str,
    pub is_ready: bool,
    pub download_bytes: u64,
    pub memory_bytes: u64,
    /// Why Automatic takes this one, if it does.
    pub automatic: Option<Text>,
}

/// What the app needs of the program around it, which alone knows the adapters.
pub trait Host: Send + Sync + 'static {
    /// The language that the person chose, in their settings or their system.
    fn lang(&self) -> Option<Lang>;

    fn desktop(&self) -> Arc<dyn Desktop>;

    /// Runs a task to its end, and says whether its turn came. The app follows it like any other, by `tag`.
    fn run(&self, spec: TaskSpec, tag: String) -> Result<bool, Fault>;

    /// It loads none of them.
    fn models(&self) -> Vec<ModelEntry>;

    fn download(&self, model: &str, progress: &(dyn Fn(Progress) + Sync), stop: &Stop) -> Result<(), Fault>;

    /// Deletes what was downloaded for it.
    fn remove_model(&self, model: &str) -> Result<(), Fault>;

    /// The models that the server at this address lists.
    fn served_models(&self, address: &str) -> Result<Vec<String>, Fault>;

    /// The model servers on this computer's usual ports: each address, and its models.
    fn local_servers(&self) -> Vec<(String, Vec<String>)>;

    /// Opens an http(s) address or a folder in the person's own program for it.
    fn open(&self, place: &OsStr) -> Result<(), Fault>;

    /// Shows a notification on the desktop, which may take a few seconds.
    fn notify(&self, title: &str, body: &str);

    /// Calls back for each press of the key that calls Ploy from any app, until `until` trips. It says whether
    /// this desktop lets it.
    fn watch_shortcut(&self, on_press: Box<dyn Fn() + Send>, until: Stop) -> bool;

    /// Blocks until the program is told to end.
    fn await_quit(&self);
}
