//! Lets the desktop app follow a task of any process, answer its cards, steer it and stop it.
//!
//! The app listens on a socket beside the queue. A task connects to it from a thread of its own, so it
//! never waits for the app, and says everything from its beginning. Each message is a line of JSON.

mod app_side;
mod messages;
mod previews;
mod task_side;

pub use self::app_side::{AppListener, TaskConnection};
pub use self::messages::{Command, Preview, QueuedTask, Report};
pub use self::previews::{PreviewSources, data_url};
pub use self::task_side::Relay;
