//! The whole journal, open for one process at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use ploy_runtime::fault;
use ploy_runtime::ids::TaskId;
use ploy_runtime::text::Fault;

use crate::ahead::Ahead;
use crate::frame::{self, Flaw};
use crate::store::Store;
use crate::task::{Summary, TaskRecord};
use crate::{disk, faults};

const STORE: &str = "store";
/// A store that is being built. It counts only once it has been renamed.
const NEXT_STORE: &str = "store.next";
const AHEAD: &str = "ahead";

/// Every task, in sled or still in a write-ahead file. Other processes wait while it is open, though a
/// running task goes on appending, so drop it before anything slow, such as writing to a pipe.
pub struct Shelf {
    pub(crate) folder: PathBuf,
    /// There is none until a task has been put away.
    store: Option<Store>,
    pub(crate) ahead: BTreeMap<TaskId, Ahead>,
    /// Write-ahead files whose first frame is damaged.
    unreadable: BTreeMap<TaskId, Flaw>,
    _lock: File,
}

impl Shelf {
    pub(crate) fn open(folder: &Path) -> io::Result<Self> {
        disk::make_folder(folder)?;
        let lock = disk::lock(&folder.join("lock"))?;
        disk::if_present(fs::remove_dir_all(folder.join(NEXT_STORE)))?;
        let store = folder.join(STORE);
        let mut shelf = Self {
            folder: folder.to_owned(),
            store: store.exists().then(|| Store::open(&store)).transpose()?,
            ahead: BTreeMap::new(),
            unreadable: BTreeMap::new(),
            _lock: lock,
        };
        for (name, path) in disk::entries(&folder.join(AHEAD))? {
            let Some(task) = TaskId::parse(&name) else { continue };
            match Ahead::read(&path)? {
                Err(Flaw::CutOff) => fs::remove_file(path)?,
                Err(flaw) => drop(shelf.unreadable.insert(task, flaw)),
                // A crash came between putting its steps in sled and removing the file.
                Ok(ahead) if shelf.stored(task)?.is_some_and(|stored| stored.steps > ahead.base.steps) => {
                    shelf.store = shelf.store.take().map(Store::commit).transpose()?;
                    fs::remove_file(path)?;
                }
                Ok(ahead) => drop(shelf.ahead.insert(task, ahead)),
            }
        }
        Ok(shelf)
    }

    /// Every task, oldest first.
    pub fn list(&self) -> Result<Vec<Summary>, Fault> {
        let stored = self.store.iter().flat_map(Store::summaries).collect::<io::Result<_>>();
        Ok(self.with_ahead(stored.map_err(|error| self.fault(&error))?, |_| true))
    }

    /// Finds a task by its id, a unique prefix of it, or `last`.
    pub fn resolve(&self, name: &str) -> Result<TaskId, Fault> {
        let wanted = name.trim().to_ascii_lowercase();
        if wanted == "last" {
            return self.newest()?.map(|summary| summary.id).ok_or_else(|| {
                fault!(
                    "The journal has no tasks yet. Start one with `ploy run`.",
                    "O diário ainda não tem tarefas. Começa uma com `ploy run`."
                )
            });
        }
        let lowest = TaskId::parse(&format!("{wanted:0<12}")).filter(|_| !wanted.is_empty());
        let lowest = lowest.ok_or_else(|| faults::unknown(name))?;
        let stored = self.ask(|store| store.ids_from(lowest, 2))?;
        let candidates = stored.iter().chain(self.ahead.keys()).chain(self.unreadable.keys());
        let matches: BTreeSet<_> = candidates.filter(|id| id.to_string().starts_with(&wanted)).collect();
        match Vec::from_iter(matches)[..] {
            [] => Err(faults::unknown(name)),
            [only] => Ok(*only),
            [one, other, ..] => Err(fault!(
                "More than one task starts with {wanted}, such as {one} and {other}. Give more of its id.",
                "Há mais de uma tarefa que começa por {wanted}, como {one} e {other}. Indica mais do identificador."
            )),
        }
    }

    pub fn summary(&self, task: TaskId) -> Result<Summary, Fault> {
        self.find(task)?.ok_or_else(|| faults::unknown(&task.to_string()))
    }

    /// Every task of this task's conversation, in order. A damaged one has the steps before its damage.
    pub fn conversation(&self, task: TaskId) -> Result<Vec<TaskRecord>, Fault> {
        let members = self.members(self.summary(task)?.conversation)?;
        Ok(members.iter().map(|summary| self.record(summary)).collect())
    }

    pub fn record(&self, summary: &Summary) -> TaskRecord {
        let ahead = self.ahead.get(&summary.id);
        let stored = ahead.map_or(summary, |ahead| &ahead.base);
        let (mut steps, mut flaw) = match &self.store {
            Some(store) => store.steps(stored),
            None => (Vec::new(), (stored.steps > 0).then_some(Flaw::CutOff)),
        };
        if let (Some(ahead), None) = (ahead, flaw) {
            steps.extend_from_slice(&ahead.steps);
            flaw = ahead.flaw;
        }
        let flaw = flaw.or(self.unreadable.get(&summary.id).copied());
        let damage = flaw.map(|flaw| faults::damaged(summary.id, steps.len(), flaw));
        TaskRecord { id: summary.id, steps, standing: summary.standing, imported: summary.imported, damage }
    }

    pub(crate) fn find(&self, task: TaskId) -> Result<Option<Summary>, Fault> {
        if let Some(ahead) = self.ahead.get(&task) {
            return Ok(Some(ahead.summary()));
        }
        match (self.stored(task).map_err(|error| self.fault(&error))?, self.unreadable.get(&task)) {
            (None, Some(&flaw)) => Err(faults::damaged(task, 0, flaw)),
            (stored, _) => Ok(stored),
        }
    }

    pub(crate) fn members(&self, conversation: TaskId) -> Result<Vec<Summary>, Fault> {
        let stored = self.ask(|store| store.members(conversation))?;
        Ok(self.with_ahead(stored, |summary| summary.conversation == conversation))
    }

    pub(crate) fn next_number(&self) -> Result<u64, Fault> {
        Ok(self.newest()?.map_or(1, |summary| summary.number + 1))
    }

    fn newest(&self) -> Result<Option<Summary>, Fault> {
        let stored = self.ask(|store| store.summaries().next_back().transpose())?;
        Ok(self.with_ahead(Vec::from_iter(stored), |_| true).pop())
    }

    /// Brings stored summaries up to date with the write-ahead files that `wanted` picks.
    fn with_ahead(&self, mut summaries: Vec<Summary>, wanted: impl Fn(&Summary) -> bool) -> Vec<Summary> {
        summaries.retain(|summary| !self.ahead.contains_key(&summary.id));
        summaries.extend(self.ahead.values().map(Ahead::summary).filter(wanted));
        summaries.sort_by_key(|summary| summary.number);
        summaries
    }

    fn stored(&self, task: TaskId) -> io::Result<Option<Summary>> {
        self.store.as_ref().map_or(Ok(None), |store| store.find(task))
    }

    fn ask<T: Default>(&self, question: impl FnOnce(&Store) -> io::Result<T>) -> Result<T, Fault> {
        self.store.as_ref().map_or_else(|| Ok(T::default()), question).map_err(|error| self.fault(&error))
    }

    pub(crate) fn fault(&self, error: &io::Error) -> Fault {
        faults::disk(&self.folder, error)
    }

    pub(crate) fn ahead_path(&self, task: TaskId) -> PathBuf {
        self.folder.join(AHEAD).join(task.to_string())
    }

    /// Moves into sled every write-ahead file that is whole and that nobody is writing.
    pub(crate) fn put_away(mut self) -> io::Result<()> {
        let mut idle = std::mem::take(&mut self.ahead);
        idle.retain(|_, ahead| !ahead.running && ahead.flaw.is_none());
        if idle.is_empty() {
            return Ok(());
        }
        self.write(|store| {
            idle.values().try_for_each(|ahead| {
                let packs = frame::pack(&ahead.steps).map_err(|_| io::ErrorKind::InvalidInput)?;
                store.put(ahead.summary(), &packs.concat())
            })
        })?;
        idle.keys().try_for_each(|&task| fs::remove_file(self.ahead_path(task)))
    }

    /// Changes the store and commits it. After an error the shelf must be dropped.
    fn write(&mut self, change: impl FnOnce(&Store) -> io::Result<()>) -> io::Result<()> {
        let Some(store) = self.store.take() else {
            Store::need_room(&self.folder, 0)?;
            let store = Store::open(&self.folder.join(NEXT_STORE))?;
            change(&store)?;
            drop(store.commit()?);
            fs::rename(self.folder.join(NEXT_STORE), self.folder.join(STORE))?;
            return disk::sync(&self.folder);
        };
        change(&store)?;
        store.commit().map(drop)
    }
}
