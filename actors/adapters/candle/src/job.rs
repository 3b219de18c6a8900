//! What the long jobs share: progress, the stop, locks and the words for a disk's faults.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use ploy_ports::{Progress, Stop};
use ploy_runtime::text::{Fault, Text};
use ploy_runtime::{fault, text};

/// How often a wait that the stop can't wake looks at it.
pub const STOP_CHECK: Duration = Duration::from_millis(50);

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub progress: &'a (dyn Fn(Progress) + Sync),
    pub stop: &'a Stop,
}

impl Job<'_> {
    pub fn report(self, what: Text, done: u64, total: u64) {
        (self.progress)(Progress::Working { what, done, total, bytes: true });
    }

    pub fn check(self) -> Result<(), Fault> {
        if self.stop.is_cancelled() { Err(stopped()) } else { Ok(()) }
    }

    /// Takes a lock file, waiting for whichever program holds it. Dropping the file releases it.
    pub fn lock(self, path: &Path) -> Result<File, Fault> {
        path.parent().map_or(Ok(()), fs::create_dir_all).map_err(disk_fault(path))?;
        let file = File::create(path).map_err(disk_fault(path))?;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(file),
                Err(TryLockError::Error(error)) => return Err(disk_fault(path)(error)),
                Err(TryLockError::WouldBlock) => self.check()?,
            }
            let what = text!(
                "Waiting for another program that is getting this model",
                "À espera de outro programa que está a obter este modelo"
            );
            (self.progress)(Progress::Working { what, done: 0, total: 0, bytes: false });
            std::thread::sleep(STOP_CHECK);
        }
    }
}

pub fn stopped() -> Fault {
    fault!("Stopped.", "Parado.")
}

pub fn disk_fault(path: &Path) -> impl Fn(io::Error) -> Fault {
    let path = path.display();
    move |error| match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => fault!(
            "The disk is full, so {path} could not be written. Free some space, and try again. HF_HOME and PLOY_CACHE can name folders on another disk.",
            "O disco está cheio, por isso não foi possível escrever {path}. Liberta espaço, e tenta de novo. HF_HOME e PLOY_CACHE podem indicar pastas noutro disco."
        ),
        _ => fault!(
            "Ploy could not use {path} ({error}). Check that place and its permissions. HF_HOME and PLOY_CACHE can name other folders.",
            "O Ploy não conseguiu usar {path} ({error}). Verifica esse local e as suas permissões. HF_HOME e PLOY_CACHE podem indicar outras pastas."
        ),
    }
}

/// An environment variable, unless it is unset or empty.
pub fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}
