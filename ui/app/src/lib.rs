//! Ploy's desktop app. It submits requests and answers, and follows events.
//!
//! One thread owns the [`App`](app::App). It takes in the page's asks and every task's reports, and sends
//! the page whichever parts of its view have changed. The page keeps no state that matters.

mod app;
mod asks;
mod export;
mod library;
mod live;
mod markdown;
mod moment;
mod page;
mod setup;
mod turn;

use std::path::Path;
use std::sync::Arc;

use ploy_actors::task::Order;
use ploy_ports::{Desktop, Progress, Stop, Windows};
use ploy_runtime::text::{Fault, Lang, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leaving {
    ForGood,
    /// The person asked for a relaunch, which a new system permission needs.
    ToReopen,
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
    fn run(&self, order: Order, tag: String) -> Result<bool, Fault>;

    /// It loads none of them.
    fn models(&self) -> Vec<ModelEntry>;

    fn download(&self, model: &str, progress: &(dyn Fn(Progress) + Sync), stop: &Stop) -> Result<(), Fault>;

    /// Opens an http(s) address in the person's own browser.
    fn open_link(&self, url: &str) -> Result<(), Fault>;

    /// Blocks until the program is told to end.
    fn await_quit(&self);
}

/// Shows the app until its window is closed and its own tasks are over, or it is told to quit. If it is open
/// already in another process, that one comes forward instead.
pub fn run(home: &Path, host: Arc<dyn Host>, windows: &dyn Windows) -> Result<Leaving, Fault> {
    app::run(home, host, windows)
}
