//! Taking turns, and stopping, across processes.
//!
//! Every process with a task listens on a numbered, owner-only Unix socket, and has its turn once all
//! those with lower numbers have closed theirs. The system closes a killed process's socket, so it
//! blocks nobody, and waiting is a blocking read.

mod line;
mod lookout;
mod place;
mod relay;
mod retention;
mod shots;
#[cfg(test)]
mod tests;

use std::io;
use std::path::Path;
use std::sync::Arc;

use ploy_journal::{Journal, TaskRecord};
use ploy_ports::Stop;
use ploy_runtime::fault;
use ploy_runtime::ids::TaskId;
use ploy_runtime::text::Fault;

use self::line::Line;
pub use self::lookout::{Lookout, Remote};
use self::place::Place;
pub use self::relay::{Arrival, Command, Relay, Report};
pub use self::retention::expire;
pub use self::shots::{Eye, Sources, data_url};

/// The right to run a task, which one process has at a time. Dropping it lets the next one in.
pub struct Seat {
    journal: Arc<Journal>,
    _place: Place,
}

impl Seat {
    /// Waits for this process's turn, first come first served, or gives `None` if it is stopped meanwhile.
    ///
    /// `on_wait` is called if another process is ahead. `on_stop` is called for `ploy stop`, from another
    /// thread, while queued or seated.
    pub fn take(
        home: &Path,
        on_wait: impl FnOnce(),
        on_stop: impl Fn() + Send + Sync + 'static,
        stop: &Stop,
    ) -> Result<Option<Self>, Fault> {
        let leave = stop.child_token();
        let leave_on_stop = leave.clone();
        let on_stop = move || {
            on_stop();
            leave_on_stop.cancel();
        };
        let queue = || {
            let (listener, path, ahead) = Line::open(home)?.join()?;
            let place = Place::keep(listener, path, on_stop)?;
            if ahead.is_empty() {
                return Ok(Some(place));
            }
            on_wait();
            ahead.into_iter().try_for_each(|other| place::wait_for(other, &leave))?;
            Ok(Some(place).filter(|_| !leave.is_cancelled()))
        };
        let place = queue().map_err(|error| unusable(home, &error))?;
        Ok(place.map(|place| Self { journal: Arc::new(Journal::new(home)), _place: place }))
    }

    pub fn journal(&self) -> Arc<Journal> {
        Arc::clone(&self.journal)
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        if let Err(fault) = self.journal.checkpoint() {
            tracing::warn!("the task stays in its write-ahead log: {fault}");
        }
    }
}

/// What came of [`stop_all`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stopped {
    pub confirmed: usize,
    /// Processes that didn't answer, being suspended perhaps. They stop as soon as they go on.
    pub silent: usize,
}

/// Stops every task, queued ones too.
pub fn stop_all(home: &Path) -> Result<Stopped, Fault> {
    let everyone = Line::open(home).and_then(|line| line.everyone());
    Ok(place::stop(everyone.map_err(|error| unusable(home, &error))?))
}

/// Whether the desktop app is open, and so shows every task's cards.
pub fn app_is_open(home: &Path) -> bool {
    Line::call_app(home).is_ok()
}

/// The task with this id, unique prefix or `last`, and every task of its conversation in order.
pub fn conversation(home: &Path, task: &str) -> Result<(TaskId, Vec<TaskRecord>), Fault> {
    let locked = Journal::new(home).lock()?;
    let task = locked.resolve(task)?;
    Ok((task, locked.whole_conversation(task)?))
}

fn unusable(home: &Path, error: &io::Error) -> Fault {
    let home = home.display();
    match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => fault!(
            "The disk is full, so Ploy can't write in {home}. Free some space and try again.",
            "O disco está cheio, por isso o Ploy não consegue escrever em {home}. Liberta espaço e tenta de novo."
        ),
        _ => fault!(
            "Ploy can't use its control socket in {home}: {error}. Check that the folder is yours and can be written, or set PLOY_HOME to another.",
            "O Ploy não consegue usar o socket de controlo em {home}: {error}. Confirma que a pasta é tua e permite escrita, ou aponta PLOY_HOME para outra."
        ),
    }
}
