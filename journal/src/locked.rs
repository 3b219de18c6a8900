//! The whole journal, open for one process at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use ploy_runtime::fault;
use ploy_runtime::ids::TaskId;
use ploy_runtime::text::Fault;

use crate::codec::{self, StoredStep};
use crate::database::StoredTasks;
use crate::flaw::Flaw;
use crate::pictures::{self, Picture};
use crate::store::Store;
use crate::task::{RunState, Summary, TaskRecord};
use crate::wal::Wal;
use crate::{disk, faults, pack};

pub(crate) const WAL_FOLDER: &str = "ahead";

/// Every task, in the store or still in a write-ahead log. Other processes wait while it is open, though a
/// running task goes on appending, so drop it before anything slow, such as writing to a pipe.
pub struct LockedJournal {
    pub(crate) folder: PathBuf,
    pub(crate) store: Store,
    pub(crate) wals: BTreeMap<TaskId, Wal>,
    /// Write-ahead logs whose first frame is damaged.
    pub(crate) unreadable: BTreeMap<TaskId, Flaw>,
    _lock: File,
}

impl LockedJournal {
    pub(crate) fn open(folder: &Path) -> io::Result<Self> {
        disk::make_folder(folder)?;
        let lock = disk::lock(&folder.join("lock"))?;
        let store = Store::new(folder)?;
        let (mut whole, mut unreadable) = (BTreeMap::new(), BTreeMap::new());
        for (name, path) in disk::entries(&folder.join(WAL_FOLDER))? {
            let Some(task) = TaskId::parse(&name) else { continue };
            let stored_steps = || store.read(|store| Ok(store.find(task)?.map_or(0, |stored| stored.steps)));
            match Wal::read(&path)? {
                Err(Flaw::CutOff) => fs::remove_file(path)?,
                Err(flaw) => _ = unreadable.insert(task, flaw),
                // A crash came between putting its steps in sled and removing the file.
                Ok(wal) if stored_steps()? > wal.base.steps => match store.write(|_| Ok(())) {
                    // Until they are committed there, the log counts.
                    Err(error) if disk::is_full(&error) => _ = whole.insert(task, wal),
                    committed => committed.and_then(|()| fs::remove_file(path))?,
                },
                Ok(wal) => _ = whole.insert(task, wal),
            }
        }
        Ok(Self { folder: folder.to_owned(), store, wals: whole, unreadable, _lock: lock })
    }

    /// Every task, oldest first.
    pub fn list(&self) -> Result<Vec<Summary>, Fault> {
        Ok(self.with_wals(self.read(|store| store.summaries().collect())?, |_| true))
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
        let stored = self.read(|store| store.ids_from(lowest, 2))?;
        let candidates = stored.iter().chain(self.wals.keys()).chain(self.unreadable.keys());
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

    /// The newest task that waits to be resumed. It reads about as far back as that task lies.
    pub fn latest_interrupted(&self) -> Result<Option<TaskId>, Fault> {
        for count in [16, 1_024, usize::MAX] {
            let stored: Vec<_> = self.read(|store| store.summaries().rev().take(count).collect())?;
            let oldest = stored.get(count - 1).map_or(0, |summary| summary.number);
            let mut moved_on = BTreeSet::new();
            let found = self.with_wals(stored, |task| task.number >= oldest).into_iter().rfind(|task| {
                moved_on.insert(task.conversation) && task.state == RunState::Interrupted && !task.imported
            });
            if found.is_some() || oldest == 0 {
                return Ok(found.map(|task| task.id));
            }
        }
        Ok(None)
    }

    pub fn summary(&self, task: TaskId) -> Result<Summary, Fault> {
        self.find(task)?.ok_or_else(|| faults::unknown(&task.to_string()))
    }

    /// Every task of this task's conversation, in order. A damaged one has the steps before its damage.
    pub fn conversation(&self, task: TaskId) -> Result<Vec<TaskRecord>, Fault> {
        self.members(self.summary(task)?.conversation)?.iter().map(|summary| self.record(summary)).collect()
    }

    /// The same, but damage is an error, because going on from part of a record could repeat an action.
    pub fn whole_conversation(&self, task: TaskId) -> Result<Vec<TaskRecord>, Fault> {
        let records = self.conversation(task)?;
        records.iter().find_map(|record| record.damage.clone()).map_or(Ok(records), Err)
    }

    pub fn record(&self, summary: &Summary) -> Result<TaskRecord, Fault> {
        let wal = self.wals.get(&summary.id);
        let stored = wal.map_or(summary, |wal| &wal.base);
        let mut steps = Vec::new();
        let mut flaw = pack::unpack(&self.read(|store| store.chunks(stored))?.concat(), &mut steps).err();
        if steps.len() < stored.steps as usize && flaw.is_none_or(|flaw| flaw == Flaw::CutOff) {
            flaw = Some(Flaw::Missing);
        }
        if let (Some(wal), None) = (wal, flaw) {
            steps.extend(
                wal.records().map_while(|record| codec::decode(record).map(StoredStep::into_parts).ok()),
            );
            flaw = wal.flaw;
        }
        let flaw = flaw.or(self.unreadable.get(&summary.id).copied());
        let damage = flaw.map(|flaw| faults::damaged(summary.id, steps.len(), flaw));
        let (steps, rules) = steps.into_iter().unzip();
        Ok(TaskRecord {
            id: summary.id,
            steps,
            rules,
            state: summary.state,
            imported: summary.imported,
            damage,
        })
    }

    /// The screenshots that were kept of a task, in order.
    pub fn pictures(&self, task: TaskId) -> Result<Vec<Picture>, Fault> {
        pictures::read(&self.folder, task).map_err(|error| self.fault(&error))
    }

    pub(crate) fn find(&self, task: TaskId) -> Result<Option<Summary>, Fault> {
        if let Some(wal) = self.wals.get(&task) {
            return Ok(Some(wal.summary.clone()));
        }
        match (self.read(|store| store.find(task))?, self.unreadable.get(&task)) {
            (None, Some(&flaw)) => Err(faults::damaged(task, 0, flaw)),
            (stored, _) => Ok(stored),
        }
    }

    pub(crate) fn members(&self, conversation: TaskId) -> Result<Vec<Summary>, Fault> {
        let stored = self.read(|store| store.members(conversation))?;
        Ok(self.with_wals(stored, |summary| summary.conversation == conversation))
    }

    pub(crate) fn next_number(&self) -> Result<u64, Fault> {
        Ok(self.newest()?.map_or(1, |summary| summary.number + 1))
    }

    fn newest(&self) -> Result<Option<Summary>, Fault> {
        let stored = self.read(|store| store.summaries().next_back().transpose())?;
        Ok(self.with_wals(Vec::from_iter(stored), |_| true).pop())
    }

    /// Brings stored summaries up to date with the write-ahead logs that `wanted` picks.
    pub(crate) fn with_wals(
        &self,
        mut summaries: Vec<Summary>,
        wanted: impl Fn(&Summary) -> bool,
    ) -> Vec<Summary> {
        summaries.retain(|summary| !self.wals.contains_key(&summary.id));
        summaries.extend(self.wals.values().map(|wal| wal.summary.clone()).filter(wanted));
        summaries.sort_by_key(|summary| summary.number);
        summaries
    }

    fn read<T: Default>(&self, query: impl Fn(&dyn StoredTasks) -> io::Result<T>) -> Result<T, Fault> {
        self.store.read(query).map_err(|error| self.fault(&error))
    }

    pub(crate) fn fault(&self, error: &io::Error) -> Fault {
        faults::disk(&self.folder, error)
    }

    pub(crate) fn wal_path(&self, task: TaskId) -> PathBuf {
        self.folder.join(WAL_FOLDER).join(task.to_string())
    }
}
