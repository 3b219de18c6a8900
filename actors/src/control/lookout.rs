//! The app's side of the [relay](super::Relay): it hears every task of every process.

use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use ploy_runtime::text::Fault;

use super::line::Line;
use super::relay::{self, Command, Report};
use super::unusable;

/// A suspended process must not hold the app up.
const MAX_COMMAND_WAIT: Duration = Duration::from_secs(1);

/// The way to one task.
#[derive(Clone)]
pub struct Remote {
    pub number: u64,
    stream: Arc<UnixStream>,
}

impl Remote {
    /// A task that is over needs no telling.
    pub fn send(&self, command: &Command) {
        relay::write(&self.stream, command).ok();
    }
}

/// The right to be the app of this home, which one process has at a time.
pub struct Lookout(PathBuf);

impl Lookout {
    /// `hear` gets each task's reports in order, and `None` once it has gone. If an app is open already,
    /// this asks it to show itself and gives `None`.
    pub fn open(
        home: &Path,
        hear: impl Fn(&Remote, Option<Report>) + Clone + Send + 'static,
    ) -> Result<Option<Self>, Fault> {
        let open = || {
            let line = Line::open(home)?;
            if let Ok(other) = line.app() {
                return relay::write(&other, &Report::ShowYourself).map(|()| None);
            }
            let (listener, path) = line.become_app()?;
            thread::spawn(move || {
                for (number, stream) in (1..).zip(listener.incoming().flatten()) {
                    let Ok(reports) = stream.try_clone() else { continue };
                    stream.set_write_timeout(Some(MAX_COMMAND_WAIT)).ok();
                    let (remote, hear) = (Remote { number, stream: Arc::new(stream) }, hear.clone());
                    thread::spawn(move || {
                        relay::read(reports).map(Some).chain([None]).for_each(|report| hear(&remote, report));
                    });
                }
            });
            Ok(Some(Self(path)))
        };
        open().map_err(|error| unusable(home, &error))
    }
}

impl Drop for Lookout {
    fn drop(&mut self) {
        std::fs::remove_file(&self.0).ok();
    }
}
