//! The app's side of the relay: it hears every task of every process.

use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use ploy_runtime::text::Fault;

use super::messages::{self, Command, Report};
use crate::control::{Sockets, unusable};

/// A suspended process must not hold the app up.
const MAX_COMMAND_WAIT: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct TaskConnection {
    pub number: u64,
    stream: Arc<UnixStream>,
}

impl TaskConnection {
    /// A task that is over needs no telling.
    pub fn send(&self, command: &Command) {
        messages::write(&self.stream, command).ok();
    }
}

/// The right to be the app of this home, which one process has at a time.
pub struct AppListener(PathBuf);

impl AppListener {
    /// `hear` gets each task's reports in order, and `None` once it has gone. If an app is open already,
    /// this sends it the `greeting` and gives `None`.
    pub fn open(
        home: &Path,
        greeting: &Report,
        hear: impl Fn(&TaskConnection, Option<Report>) + Clone + Send + 'static,
    ) -> Result<Option<Self>, Fault> {
        let open = || {
            let sockets = Sockets::open(home)?;
            if let Ok(other) = sockets.app() {
                return messages::write(&other, greeting).map(|()| None);
            }
            let (listener, path) = sockets.listen_as_app()?;
            thread::spawn(move || {
                for (number, stream) in (1..).zip(listener.incoming().flatten()) {
                    let Ok(reports) = stream.try_clone() else { continue };
                    stream.set_write_timeout(Some(MAX_COMMAND_WAIT)).ok();
                    let (connection, hear) =
                        (TaskConnection { number, stream: Arc::new(stream) }, hear.clone());
                    thread::spawn(move || {
                        messages::read(reports)
                            .map(Some)
                            .chain([None])
                            .for_each(|report| hear(&connection, report));
                    });
                }
            });
            Ok(Some(Self(path)))
        };
        open().map_err(|error| unusable(home, &error))
    }
}

impl Drop for AppListener {
    fn drop(&mut self) {
        std::fs::remove_file(&self.0).ok();
    }
}
