//! The store as one folder that is opened when needed, replaced whole, and rebuilt when damaged.

use std::cell::RefCell;
use std::fs;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use crate::disk;
use crate::salvage::salvage;
use crate::store::Store;

pub(crate) struct Vault {
    folder: PathBuf,
    /// There is none until a task has been put away.
    current: PathBuf,
    /// A store that is being built. It counts only once it has been renamed.
    next: PathBuf,
    /// The store that is being replaced.
    old: PathBuf,
    open: RefCell<Option<Store>>,
    /// What sled said was wrong, if the store had to be rebuilt.
    pub mended: RefCell<Option<String>>,
}

impl Vault {
    /// Also clears up after a crash in the middle of a replacement.
    pub fn new(folder: &Path) -> io::Result<Self> {
        let [current, next, old] = ["store", "store.next", "store.old"].map(|name| folder.join(name));
        if old.exists() && !current.exists() {
            fs::rename(&old, &current)?;
        }
        disk::if_present(fs::remove_dir_all(&next))?;
        disk::if_present(fs::remove_dir_all(&old))?;
        Ok(Self { folder: folder.to_owned(), current, next, old, open: None.into(), mended: None.into() })
    }

    /// With no store, the answer is the default.
    pub fn ask<T: Default>(&self, question: impl Fn(&Store) -> io::Result<T>) -> io::Result<T> {
        self.mending(|| {
            let mut open = self.open.borrow_mut();
            if open.is_none() && self.current.exists() {
                *open = Some(Store::open(&self.current)?);
            }
            open.as_ref().map_or_else(|| Ok(T::default()), &question)
        })
    }

    /// Changes the store and commits it. The change must bear being made twice.
    pub fn write(&self, change: impl Fn(&Store) -> io::Result<()>) -> io::Result<()> {
        if !self.current.exists() {
            return self.replace(change);
        }
        self.mending(|| {
            let store = self.open.take().map_or_else(|| Store::open(&self.current), Ok)?;
            change(&store)?;
            store.commit()
        })
    }

    /// Builds a new store from the current one, and removes that from the disk.
    pub fn rewrite(&self, copy: impl Fn(&Store, &Store) -> io::Result<()>) -> io::Result<()> {
        self.mending(|| {
            let from = self.open.take().map_or_else(|| Store::open(&self.current), Ok)?;
            self.replace(|to| copy(&from, to))
        })
    }

    fn replace(&self, fill: impl FnOnce(&Store) -> io::Result<()>) -> io::Result<()> {
        disk::if_present(fs::remove_dir_all(&self.next))?;
        Store::need_room(&self.folder, 0)?;
        let built = Store::open(&self.next).and_then(|store| fill(&store).and_then(|()| store.commit()));
        if built.is_err() {
            fs::remove_dir_all(&self.next).ok();
            return built;
        }
        disk::if_present(fs::rename(&self.current, &self.old))?;
        fs::rename(&self.next, &self.current)?;
        disk::sync(&self.folder)?;
        disk::if_present(fs::remove_dir_all(&self.old)).map(drop)
    }

    /// Does the work, and if the store proves damaged, rebuilds it and does the work again.
    fn mending<T>(&self, work: impl Fn() -> io::Result<T>) -> io::Result<T> {
        match unpanicked(&work) {
            Err(error) if error.kind() == io::ErrorKind::InvalidData && self.mended.borrow().is_none() => {
                tracing::warn!("rebuilding the journal's store: {error}");
                unpanicked(|| {
                    drop(self.open.take());
                    self.replace(|new| salvage(&self.current, new))
                })?;
                self.mended.replace(Some(error.to_string()));
                unpanicked(&work)
            }
            done => done,
        }
    }
}

/// Sled answers some damage with a failed assertion.
fn unpanicked<T>(work: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(io::Error::new(io::ErrorKind::InvalidData, "sled failed an assertion")))
}
