//! A response's body on its way through a file, which is gone once it has been read or given up.

use std::path::PathBuf;
use std::{fs, io};

use ploy_ports::MAX_PAGE_BYTES;
use tempfile::TempDir;

pub struct Body(TempDir);

impl Body {
    pub fn new() -> io::Result<Self> {
        tempfile::Builder::new().prefix("ploy-body.").tempdir().map(Self)
    }

    pub fn path(&self) -> PathBuf {
        self.0.path().join("body")
    }

    /// An unfinished download may have another name.
    pub fn is_too_large(&self) -> bool {
        let mut files = fs::read_dir(self.0.path()).into_iter().flatten().flatten();
        files.any(|file| file.metadata().is_ok_and(|file| file.len() > MAX_PAGE_BYTES))
    }

    /// `None` if it is too large.
    pub fn read(self) -> io::Result<Option<Vec<u8>>> {
        (!self.is_too_large()).then(|| fs::read(self.path())).transpose()
    }
}
