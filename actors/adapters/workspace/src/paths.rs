//! Resolving a path, and then using it without following any link, so that it is still the one that was judged.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};

use ploy_runtime::files::{EntryKind, Stamp};
use rustix::fs::{AtFlags, CWD, Mode, OFlags, RenameFlags};
use rustix::io::Errno;

/// As many as Linux follows.
const MAX_LINKS: u32 = 40;
/// A folder that may be entered need not be one that may be listed.
#[cfg(target_os = "linux")]
const ENTERING: OFlags = OFlags::PATH;
#[cfg(not(target_os = "linux"))]
const ENTERING: OFlags = OFlags::RDONLY;

/// Where an absolute path leads. What doesn't exist yet is taken as written, also behind a link.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    fn follow(real: &mut PathBuf, path: &Path, links: &mut u32) -> io::Result<()> {
        for part in path.components() {
            match part {
                Component::ParentDir => _ = real.pop(),
                Component::CurDir => {}
                part => real.push(part),
            }
            if let (Component::Normal(_), Ok(target)) = (part, fs::read_link(&real)) {
                *links = links.checked_sub(1).ok_or(Errno::LOOP)?;
                real.pop();
                follow(real, &target, links)?;
            }
        }
        Ok(())
    }
    let mut real = PathBuf::new();
    follow(&mut real, path, &mut { MAX_LINKS }).map(|()| real)
}

/// The same, but a link at its end stays.
pub fn resolve_entry(path: &Path) -> io::Result<PathBuf> {
    match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => Ok(resolve(parent)?.join(name)),
        _ => resolve(path),
    }
}

pub fn folder(path: &Path) -> io::Result<OwnedFd> {
    let flags = ENTERING | OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    let root = rustix::fs::openat(CWD, "/", flags, Mode::empty())?;
    Ok(path
        .iter()
        .skip(1)
        .try_fold(root, |above, name| rustix::fs::openat(above, name, flags, Mode::empty()))?)
}

pub fn parent(path: &Path) -> io::Result<(OwnedFd, &OsStr)> {
    let (above, name) = path.parent().zip(path.file_name()).ok_or(ErrorKind::IsADirectory)?;
    Ok((folder(above)?, name))
}

/// What is at a path, which may be a link itself.
pub fn inspect(path: &Path) -> io::Result<Option<Metadata>> {
    match path.parent().map(folder).transpose().and_then(|_| fs::symlink_metadata(path)) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        found => found.map(Some),
    }
}

/// A plain file, for reading. A pipe would block for ever.
pub fn open(path: &Path) -> io::Result<(File, Metadata)> {
    let (above, name) = parent(path)?;
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::openat(above, name, flags, Mode::empty())?);
    match file.metadata()? {
        found if found.is_file() => Ok((file, found)),
        found => Err(if found.is_dir() { ErrorKind::IsADirectory } else { ErrorKind::Unsupported }.into()),
    }
}

/// The folders that a path lacks, the outermost first.
pub fn missing(path: &Path) -> Vec<&Path> {
    let mut missing: Vec<_> = path.ancestors().take_while(|it| matches!(inspect(it), Ok(None))).collect();
    missing.reverse();
    missing
}

pub fn make_folders(path: &Path) -> io::Result<()> {
    for folder in missing(path) {
        let (above, name) = parent(folder)?;
        rustix::fs::mkdirat(above, name, Mode::from_raw_mode(0o777))?;
    }
    folder(path).map(drop)
}

/// Never over anything.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let ((old_folder, old), (new_folder, new)) = (parent(from)?, parent(to)?);
    match rustix::fs::renameat_with(&old_folder, old, &new_folder, new, RenameFlags::NOREPLACE) {
        // Network disks don't know the flag.
        Err(Errno::INVAL | Errno::NOTSUP) if inspect(to)?.is_none() => {
            rustix::fs::renameat(old_folder, old, new_folder, new)
        }
        renamed => renamed,
    }?;
    Ok(())
}

/// A hidden name beside a path, where what will take its place is made.
pub fn beside(path: &Path) -> PathBuf {
    path.with_file_name(format!(".ploy-{}.part", std::process::id()))
}

/// A file in the making. It takes its path whole, or is removed.
pub struct Draft {
    pub file: File,
    folder: OwnedFd,
    name: OsString,
}

impl Draft {
    pub fn new(path: &Path, mode: u32) -> io::Result<Self> {
        let hidden = beside(path);
        let (folder, name) = parent(&hidden)?;
        let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
        let file = rustix::fs::openat(&folder, name, flags, Mode::from_raw_mode((mode & 0o777) as _))?.into();
        Ok(Self { file, folder, name: name.to_owned() })
    }

    pub fn put_at(self, path: &Path, replaces: bool) -> io::Result<()> {
        self.file.sync_all()?;
        match path.file_name().filter(|_| replaces) {
            Some(name) => Ok(rustix::fs::renameat(&self.folder, &self.name, &self.folder, name)?),
            None => rename(&beside(path), path),
        }
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = rustix::fs::unlinkat(&self.folder, &self.name, AtFlags::empty());
    }
}

pub fn kind(kind: fs::FileType) -> EntryKind {
    match () {
        _ if kind.is_file() => EntryKind::File,
        _ if kind.is_dir() => EntryKind::Folder,
        _ if kind.is_symlink() => EntryKind::Link,
        _ => EntryKind::Special,
    }
}

pub fn nanoseconds(seconds: i64, nanoseconds: i64) -> i64 {
    seconds.saturating_mul(1_000_000_000).saturating_add(nanoseconds)
}

pub fn stamp(found: &Metadata) -> Stamp {
    Stamp { bytes: found.len(), modified: nanoseconds(found.mtime(), found.mtime_nsec()) }
}

pub fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}
