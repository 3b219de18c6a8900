//! The folder of the tasks that no write-ahead log holds. It is opened when needed, replaced whole, and
//! rebuilt when damaged.
//!
//! It is a sled database, except after it was [compacted](crate::compaction) on a full disk. It is then read
//! by [salvage](crate::salvage), until a write finds room to make it a database again.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use ploy_runtime::ids::TaskId;

use crate::compaction::{self, Compaction};
use crate::database::{Database, StoredTasks};
use crate::disk;
use crate::salvage::Salvaged;

pub(crate) struct Store {
    folder: PathBuf,
    /// There is none until the first checkpoint.
    current: PathBuf,
    /// A store that is being built. It counts only once it has been renamed.
    next: PathBuf,
    /// The store that is being replaced.
    old: PathBuf,
    database: RefCell<Option<Database>>,
    salvaged: RefCell<Option<Salvaged>>,
    /// Conversations that no longer count, even if there was no room to erase them yet.
    forgotten: BTreeSet<TaskId>,
    /// What sled said was wrong, if the store had to be rebuilt.
    pub repaired: RefCell<Option<String>>,
}

impl Store {
    /// Also clears up after a crash in the middle of a replacement.
    pub fn new(folder: &Path) -> io::Result<Self> {
        let [current, next, old] = ["store", "store.next", "store.old"].map(|name| folder.join(name));
        if old.exists() && !current.exists() {
            fs::rename(&old, &current)?;
        }
        disk::if_present(fs::remove_dir_all(&next))?;
        disk::if_present(fs::remove_dir_all(&old))?;
        let (database, salvaged, forgotten, repaired) = Default::default();
        Ok(Self { folder: folder.to_owned(), current, next, old, database, salvaged, forgotten, repaired })
    }

    /// With no store, the answer is the default.
    pub fn read<T: Default>(&self, query: impl Fn(&dyn StoredTasks) -> io::Result<T>) -> io::Result<T> {
        let is_open = self.database.borrow().is_some();
        if !is_open && !self.current.exists() {
            return Ok(T::default());
        }
        if is_open || (self.salvaged.borrow().is_none() && !compaction::has_begun(&self.current)?) {
            let read = || {
                let database = self.take_database()?;
                query(self.database.borrow_mut().insert(database))
            };
            match self.repairing(read) {
                // Sled may have to write in order to open, and a repair does.
                Err(error) if disk::is_full(&error) => drop(self.database.take()),
                done => return done,
            }
        }
        let salvaged = self.take_salvaged()?;
        query(self.salvaged.borrow_mut().insert(salvaged))
    }

    /// Changes the store and commits it. The change must bear being made twice.
    pub fn write(&self, change: impl Fn(&Database) -> io::Result<()>) -> io::Result<()> {
        Database::need_room(&self.folder, 0)?;
        if !self.current.exists() {
            return self.replace(change);
        }
        if compaction::has_begun(&self.current)? {
            self.rebuild()?;
        }
        self.salvaged.take();
        self.repairing(|| {
            let database = self.take_database()?;
            change(&database)?;
            database.commit()
        })
    }

    /// Takes these conversations off the disk.
    ///
    /// Deleting a key leaves its bytes in sled's log, so the other tasks are copied to a new database. Where
    /// there is no room for both, they are moved.
    pub fn erase(&mut self, conversations: BTreeSet<TaskId>) -> io::Result<()> {
        self.forgotten = conversations;
        self.salvaged.take();
        // A crash may have left a task's chunks in sled with no summary, so none is taken to be absent.
        if !self.current.exists() {
            return Ok(());
        }
        if !compaction::has_begun(&self.current)? {
            let copy = || {
                let from = self.take_database()?;
                self.replace(|to| to.copy(&from, &self.forgotten))
            };
            match self.repairing(copy) {
                Err(error) if disk::is_full(&error) => drop(self.database.take()),
                done => return done,
            }
        }
        let mut compaction = Compaction::start(&self.current, self.take_salvaged()?)?;
        while compaction.move_more()? {}
        compaction.finish()
    }

    fn take_database(&self) -> io::Result<Database> {
        self.database.take().map_or_else(|| Database::open(&self.current), Ok)
    }

    fn take_salvaged(&self) -> io::Result<Salvaged> {
        self.salvaged.take().map_or_else(|| Salvaged::scan(&self.current, &self.forgotten), Ok)
    }

    fn rebuild(&self) -> io::Result<()> {
        self.database.take();
        let salvaged = self.take_salvaged()?;
        self.replace(|to| to.copy(&salvaged, &self.forgotten))
    }

    fn replace(&self, fill: impl FnOnce(&Database) -> io::Result<()>) -> io::Result<()> {
        disk::if_present(fs::remove_dir_all(&self.next))?;
        Database::need_room(&self.folder, 0)?;
        let built = Database::open(&self.next).and_then(|new| fill(&new).and_then(|()| new.commit()));
        if built.is_err() {
            fs::remove_dir_all(&self.next).ok();
            return built;
        }
        disk::if_present(fs::rename(&self.current, &self.old))?;
        fs::rename(&self.next, &self.current)?;
        disk::sync(&self.folder)?;
        disk::if_present(fs::remove_dir_all(&self.old)).map(drop)
    }

    /// Does the work, and if the database proves damaged, rebuilds it and does the work again.
    fn repairing<T>(&self, work: impl Fn() -> io::Result<T>) -> io::Result<T> {
        match catch_panic(&work) {
            Err(error) if error.kind() == io::ErrorKind::InvalidData && self.repaired.borrow().is_none() => {
                tracing::warn!("rebuilding the journal's store: {error}");
                catch_panic(|| self.rebuild())?;
                self.repaired.replace(Some(error.to_string()));
                catch_panic(&work)
            }
            done => done,
        }
    }
}

/// Sled answers some damage with a failed assertion.
fn catch_panic<T>(work: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(io::Error::new(io::ErrorKind::InvalidData, "sled failed an assertion")))
}
