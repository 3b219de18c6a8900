//! Opens Ploy's own window for a card that the client can't show.

use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// The longest wait for the app to start listening.
const START_LIMIT: Duration = Duration::from_secs(30);

/// The app is the person's from here on, and stays open until they close it.
#[derive(Default)]
pub struct Opening(Option<(JoinHandle<()>, Instant)>);

impl Opening {
    pub fn start() -> Self {
        let app = std::env::current_exe().and_then(|program| {
            // The standard streams are the client's, which also ends its server's process group.
            Command::new(program)
                .stdin(Stdio::null())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .process_group(0)
                .spawn()
        });
        Self(app.ok().map(|mut app| (thread::spawn(move || drop(app.wait())), Instant::now())))
    }

    /// With no display, the app ends at once.
    pub fn may_yet_open(&self) -> bool {
        self.0.as_ref().is_some_and(|(exit, since)| !exit.is_finished() && since.elapsed() < START_LIMIT)
    }
}
