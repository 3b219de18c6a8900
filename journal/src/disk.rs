//! Files and folders that only their owner can read.

use std::fs::{self, DirBuilder, File, OpenOptions, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

/// The longest wait for another process to finish with the journal.
const MAX_LOCK_WAIT: Duration = Duration::from_secs(60);

/// Makes the folder and its parents, so that they outlast a power cut.
pub(crate) fn make_folder(path: &Path) -> io::Result<()> {
    let Some(parent) = path.parent().filter(|_| !path.is_dir()) else { return Ok(()) };
    make_folder(parent)?;
    DirBuilder::new().mode(0o700).recursive(true).create(path)?;
    sync(parent)
}

pub(crate) fn open(path: &Path) -> io::Result<File> {
    OpenOptions::new().read(true).write(true).create(true).truncate(false).mode(0o600).open(path)
}

/// Gives a file these bytes, or leaves it as it was. A reader never sees half of them.
pub(crate) fn replace(path: &Path, partial: &Path, bytes: &[u8]) -> io::Result<()> {
    let written = open(partial).and_then(|mut file| file.set_len(0).and_then(|()| file.write_all(bytes)));
    written.and_then(|()| fs::rename(partial, path)).inspect_err(|_| _ = fs::remove_file(partial))
}

/// Syncs a file, or a folder's list of names.
pub(crate) fn sync(path: &Path) -> io::Result<()> {
    File::open(path)?.sync_all()
}

/// Waits for the file's exclusive lock, which lasts until the result is dropped or the process dies.
pub(crate) fn lock(path: &Path) -> io::Result<File> {
    let file = open(path)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::Error(error)) => Err(error),
        Err(TryLockError::WouldBlock) => {
            let (sender, locked) = mpsc::channel();
            std::thread::Builder::new().spawn(move || sender.send(file.lock().map(|()| file)))?;
            locked.recv_timeout(MAX_LOCK_WAIT).map_err(|_| io::ErrorKind::TimedOut)?
        }
    }
}

/// What a folder holds, by name. A folder that doesn't exist holds nothing.
pub(crate) fn entries(folder: &Path) -> io::Result<Vec<(String, PathBuf)>> {
    let named = |entry: fs::DirEntry| (entry.file_name().to_string_lossy().into_owned(), entry.path());
    if_present(fs::read_dir(folder))?.into_iter().flatten().map(|entry| entry.map(named)).collect()
}

pub(crate) fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

pub(crate) fn is_full(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge
    )
}

/// Fails unless `bytes` more would fit beside `path`.
pub(crate) fn need_room(path: &Path, bytes: u64) -> io::Result<()> {
    let volume = rustix::fs::statvfs(path)?;
    let free = volume.f_bavail.saturating_mul(volume.f_frsize);
    if free < bytes { Err(io::ErrorKind::StorageFull.into()) } else { Ok(()) }
}
