//! One call's record of what it changes, which is on the disk before the change is.

use std::ffi::OsString;
use std::fs::{self, DirBuilder, File, Metadata};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use ploy_runtime::files::{KeptId, Scope, Stamp};
use ploy_runtime::text::Fault;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{faults, paths};

/// The first byte of a record.
const FORMAT: u8 = 1;

/// What is at a path.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Node {
    /// `copy` is where its bytes start among those that were kept.
    File {
        mode: u32,
        stamp: Stamp,
        copy: Option<u64>,
    },
    Folder {
        mode: u32,
    },
    Link(OsString),
    Special,
}

impl Node {
    pub fn of(path: &Path, found: &Metadata) -> Self {
        let mode = found.mode() & 0o7777;
        match () {
            _ if found.is_file() => Self::File { mode, stamp: paths::stamp(found), copy: None },
            _ if found.is_dir() => Self::Folder { mode },
            _ => fs::read_link(path).map_or(Self::Special, |target| Self::Link(target.into())),
        }
    }

    pub fn with_copy(&self, copy: Option<u64>) -> Self {
        match *self {
            Self::File { mode, stamp, .. } => Self::File { mode, stamp, copy },
            _ => self.clone(),
        }
    }

    /// Its bytes in a file of copies.
    pub fn bytes<'a>(&self, mut copies: &'a File) -> io::Result<io::Take<&'a File>> {
        let Self::File { stamp, copy: Some(start), .. } = self else {
            return Err(io::ErrorKind::NotFound.into());
        };
        if copies.metadata()?.len() < start.saturating_add(stamp.bytes) {
            return Err(io::ErrorKind::NotFound.into());
        }
        copies.seek(SeekFrom::Start(*start)).map(|_| copies.take(stamp.bytes))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Step {
    Replaced {
        path: OsString,
        before: Option<Node>,
        after: Option<Node>,
    },
    /// `note` is the Trash's own record of it.
    Moved {
        from: OsString,
        to: OsString,
        note: Option<OsString>,
    },
}

pub struct Keeper {
    /// The task's.
    pub folder: PathBuf,
    call: u32,
    /// In the order in which they are taken.
    pub steps: Vec<Step>,
    saved: usize,
    copies: Option<File>,
}

/// Folders that were made for a change, and go again unless it is made.
pub struct Made(Vec<PathBuf>);

impl Made {
    pub fn keep(mut self) {
        self.0.clear();
    }
}

impl Drop for Made {
    fn drop(&mut self) {
        self.0.iter().rev().for_each(|folder| _ = fs::remove_dir(folder));
    }
}

impl Keeper {
    pub fn new(kept: &Path, id: KeptId) -> Self {
        Self {
            folder: kept.join(id.task.to_string()),
            call: id.call.0,
            steps: Vec::new(),
            saved: 0,
            copies: None,
        }
    }

    /// One of the call's files: `steps`, `copies` or `started`.
    pub fn file(&self, kind: &str) -> PathBuf {
        self.folder.join(format!("{}.{kind}", self.call))
    }

    /// For reading and appending, by its owner alone.
    pub fn open(&self, path: &Path) -> io::Result<File> {
        DirBuilder::new().recursive(true).mode(0o700).create(&self.folder)?;
        File::options().read(true).append(true).create(true).mode(0o600).open(path)
    }

    pub fn keep(&mut self, node: Node, bytes: &mut impl Read) -> io::Result<Node> {
        let copies = match &mut self.copies {
            Some(copies) => copies,
            None => self.copies.insert(self.open(&self.file("copies"))?),
        };
        let start = copies.metadata()?.len();
        io::copy(bytes, copies).map(|_| node.with_copy(Some(start)))
    }

    pub fn make_folders(&mut self, path: &Path, scope: &Scope) -> Result<Made, Fault> {
        let made = Made(paths::missing(path).into_iter().map(Path::to_owned).collect());
        paths::make_folders(path).map_err(|error| faults::of(scope, path, &error))?;
        for folder in &made.0 {
            let after = fs::symlink_metadata(folder).ok().map(|found| Node::of(folder, &found));
            self.steps.push(Step::Replaced { path: folder.into(), before: None, after });
        }
        Ok(made)
    }

    /// Adds the new steps to the record, and makes it and the copies outlast a power cut.
    pub fn save(&mut self) -> io::Result<()> {
        self.copies.iter().try_for_each(File::sync_data)?;
        let mut file = self.open(&self.file("steps"))?;
        append(&mut file, &self.steps[self.saved..])?;
        self.saved = self.steps.len();
        file.sync_all()
    }

    pub fn load(&self) -> io::Result<Vec<Step>> {
        Ok(read::<Vec<Step>>(&self.file("steps"))?.concat())
    }
}

pub fn append(file: &mut File, value: &(impl Serialize + ?Sized)) -> io::Result<()> {
    let mut bytes = vec![FORMAT];
    rmp_serde::encode::write_named(&mut bytes, value).map_err(io::Error::other)?;
    file.write_all(&bytes)
}

/// A last record that was cut short is left out: what it announced had not begun.
pub fn read<T: DeserializeOwned>(path: &Path) -> io::Result<Vec<T>> {
    let (bytes, mut values) = (fs::read(path)?, Vec::new());
    let mut rest = &bytes[..];
    while let [format, after @ ..] = rest {
        if *format != FORMAT {
            return Err(io::ErrorKind::InvalidData.into());
        }
        rest = after;
        let Ok(value) = rmp_serde::from_read(&mut rest) else { break };
        values.push(value);
    }
    Ok(values)
}
