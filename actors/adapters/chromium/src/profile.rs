//! A browser's temporary profile, and the sweep of those that a crash of the whole computer left.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use tempfile::TempDir;

const PREFIX: &str = "ploy-browser-";

/// A folder that is locked while it is in use, and removed when this is dropped.
pub struct Profile {
    folder: TempDir,
    _lock: File,
}

impl Profile {
    pub fn create(parent: &Path) -> io::Result<Self> {
        sweep(parent);
        // Another Ploy's sweep may take a new folder before it is locked.
        for _ in 0..5 {
            let mut builder = tempfile::Builder::new();
            let folder =
                builder.prefix(PREFIX).permissions(Permissions::from_mode(0o700)).tempdir_in(parent)?;
            let Ok(lock) = File::open(folder.path()) else { continue };
            // Where the file system has no locks, nothing is swept either.
            let _ = lock.lock();
            if folder.path().exists() {
                return Ok(Self { folder, _lock: lock });
            }
        }
        Err(io::ErrorKind::NotFound.into())
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// Removes this person's profiles that no Ploy holds and no browser runs on.
fn sweep(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let is_own_folder =
            |file: fs::Metadata| file.is_dir() && file.uid() == rustix::process::geteuid().as_raw();
        if entry.file_name().as_bytes().starts_with(PREFIX.as_bytes())
            && entry.metadata().is_ok_and(is_own_folder)
            && let Ok(lock) = File::open(entry.path())
            && lock.try_lock().is_ok()
            && !is_in_a_command_line(&entry.file_name().to_string_lossy())
        {
            // What can't be removed now is tried again at the next start.
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

fn is_in_a_command_line(name: &str) -> bool {
    let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
    let mut lines = processes.filter_map(|process| fs::read(process.path().join("cmdline")).ok());
    lines.any(|line| String::from_utf8_lossy(&line).contains(name))
}

#[cfg(test)]
mod tests {
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn a_new_profile_sweeps_away_only_those_that_nothing_uses() {
        let parent = tempfile::tempdir().unwrap();
        let make = |prefix| tempfile::Builder::new().prefix(prefix).tempdir_in(&parent).unwrap();
        let held = Profile::create(parent.path()).unwrap();
        let (left, running, other) = (make(PREFIX), make(PREFIX), make("notes-"));
        fs::write(left.path().join("Cookies"), "").unwrap();
        fs::write(other.path().join("note"), "").unwrap();
        std::os::unix::fs::symlink(&other, parent.path().join(format!("{PREFIX}link"))).unwrap();
        let mut browser = Command::new("sh");
        browser.args(["-c", "echo; read _"]).arg(running.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut browser = browser.spawn().unwrap();
        io::Read::read_exact(browser.stdout.as_mut().unwrap(), &mut [0]).unwrap();

        drop(Profile::create(parent.path()).unwrap());
        browser.wait().unwrap();
        assert!(!left.path().exists());
        assert!(held.path().exists() && running.path().exists() && other.path().join("note").exists());
    }
}
