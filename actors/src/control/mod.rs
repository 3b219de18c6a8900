//! Taking turns, and stopping, across processes.
//!
//! Every process with a task listens on a numbered, owner-only Unix socket, and has its turn once all
//! those with lower numbers have closed theirs. The system closes a killed process's socket, so it
//! blocks nobody, and waiting is a blocking read.

mod entry;
mod sockets;
#[cfg(test)]
mod tests;

use std::io;
use std::path::Path;
use std::sync::Arc;

use ploy_journal::Journal;
use ploy_ports::Stop;
use ploy_runtime::fault;
use ploy_runtime::text::Fault;

use self::entry::QueueEntry;
pub use self::entry::Stopped;
pub(crate) use self::sockets::Sockets;

/// The right to run a task, which one process has at a time. Dropping it lets the next one in.
pub struct RunLock {
    journal: Arc<Journal>,
    _entry: QueueEntry,
}

impl RunLock {
    /// Waits for this process's turn, first come first served, or gives `None` if it is stopped meanwhile.
    ///
    /// `on_wait` is called if another process is ahead. `on_stop` is called for `ploy stop`, from another
    /// thread, whether this process still waits or has the lock.
    pub fn acquire(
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
            let (listener, path, ahead) = Sockets::open(home)?.join()?;
            let entry = QueueEntry::hold(listener, path, on_stop)?;
            if ahead.is_empty() {
                return Ok(Some(entry));
            }
            on_wait();
            ahead.into_iter().try_for_each(|other| entry::wait_for(other, &leave))?;
            Ok(Some(entry).filter(|_| !leave.is_cancelled()))
        };
        let entry = queue().map_err(|error| unusable(home, &error))?;
        Ok(entry.map(|entry| Self { journal: Arc::new(Journal::new(home)), _entry: entry }))
    }

    pub fn journal(&self) -> Arc<Journal> {
        Arc::clone(&self.journal)
    }
}

impl Drop for RunLock {
    fn drop(&mut self) {
        if let Err(fault) = self.journal.checkpoint() {
            tracing::warn!("the task stays in its write-ahead log: {fault}");
        }
    }
}

/// Stops every task, queued ones too.
pub fn stop_all(home: &Path) -> Result<Stopped, Fault> {
    let everyone = Sockets::open(home).and_then(|line| line.everyone());
    Ok(entry::stop(everyone.map_err(|error| unusable(home, &error))?))
}

/// Whether the desktop app is open, and so shows every task's cards.
pub fn app_is_open(home: &Path) -> bool {
    Sockets::connect_to_app(home).is_ok()
}

pub(crate) fn unusable(home: &Path, error: &io::Error) -> Fault {
    let home = home.display();
    match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => fault!(
            "The disk is full, so Ploy can't write in {home}. Free some space and try again.",
            "O disco está cheio, por isso o Ploy não consegue escrever em {home}. Liberta espaço e tenta de novo."
        ),
        _ => fault!(
            "Ploy can't use its control socket in {home}: {error}. Check that the folder is yours and can be written. PLOY_HOME can name another.",
            "O Ploy não consegue usar o socket de controlo em {home}: {error}. Confirma que a pasta é tua e permite escrita. PLOY_HOME pode indicar outra."
        ),
    }
}
