//! Private desktops, scripted models and local servers for tests and benchmarks.
//!
//! ```ignore
//! let desktop = Desktop::start();
//! let model = Model::script([open_app("Mousepad"), type_text("milk"), say("Done.")]);
//! let ended = Ploy::on(&desktop).run(&model, "write milk in Mousepad", &[]).finish_answering("allow");
//! assert_eq!(ended.outcomes(), ["done", "done"]);
//! ```

// In a test, a panic is the report.
#![allow(clippy::unwrap_used)]

mod app_window;
mod apps;
pub mod bench;
mod desktop;
mod documents;
mod files;
mod http;
mod keyboard;
mod model;
mod person;
mod ploy;
mod processes;
mod run;
pub mod sheet;
pub mod web;
mod witness;

use std::time::{Duration, Instant};

pub use rustix::process::Signal;
pub use serde_json::{Value, json};

pub use self::app_window::*;
pub use self::apps::*;
pub use self::desktop::*;
pub use self::documents::*;
pub use self::files::*;
pub use self::http::*;
pub use self::keyboard::*;
pub use self::model::*;
pub use self::ploy::*;
pub use self::processes::{kill_all, processes_with};
pub use self::run::*;
pub use self::witness::*;

/// How long any one thing may take. It is generous, since the machine may be busy.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// Asks until there is an answer, and panics, naming `what`, if none comes.
#[track_caller]
pub fn wait_for<T>(what: &str, mut ask: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(answer) = ask() {
            return answer;
        }
        assert!(started.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(
            (started.elapsed() / 10).clamp(Duration::from_millis(2), Duration::from_millis(100)),
        );
    }
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    wait_for(what, || holds().then_some(()));
}
