//! The whole journal, open for one process at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use ploy_runtime::fault;
use ploy_runtime::ids::TaskId;
use ploy_runtime::text::Fault;

use crate::ahead::Ahead;
use crate::codec::{self, StoredStep};
use crate::flaw::Flaw;
use crate::pictures::{self, Picture};
use crate::store::Store;
use crate::task::{Standing, Summary, TaskRecord};
use crate::vault::Vault;
use crate::{disk, faults, pack};

const AHEAD: &str = "ahead";

/// Every task, in sled or still in a write-ahead file. Other processes wait while it is open, though a
/// running task goes on appending, so drop it before anything slow, such as writing to a pipe.
pub struct Shelf {
    pub(crate) folder: PathBuf,
    pub(crate) vault: Vault,
    pub(crate) ahead: BTreeMap<TaskId, Ahead>,
    /// Write-ahead files whose first frame is damaged.
    pub(crate) unreadable: BTreeMap<TaskId, Flaw>,
    _lock: File,
}

impl Shelf {
    pub(crate) fn open(folder: &Path) -> io::Result<Self> {
        disk::make_folder(folder)?;
        let lock = disk::lock(&folder.join("lock"))?;
        let vault = Vault::new(folder)?;
        let (mut whole, mut unreadable) = (BTreeMap::new(), BTreeMap::new());
        for (name, path) in disk::entries(&folder.join(AHEAD))? {
            let Some(task) = TaskId::parse(&name) else { continue };
            let stored_steps = || vault.ask(|store| Ok(store.find(task)?.map_or(0, |stored| stored.steps)));
            match Ahead::read(&path)? {
                Err(Flaw::CutOff) => fs::remove_file(path)?,
                Err(flaw) => _ = unreadable.insert(task, flaw),
                // A crash came between putting its steps in sled and removing the file.
                Ok(ahead) if stored_steps()? > ahead.base.steps => {
                    vault.write(|_| Ok(()))?;
                    fs::remove_file(path)?;
                }
                Ok(ahead) => _ = whole.insert(task, ahead),
            }
        }
        Ok(Self { folder: folder.to_owned(), vault, ahead: whole, unreadable, _lock: lock })
    }

    /// Every task, oldest first.
    pub fn list(&self) -> Result<Vec<Summary>, Fault> {
        Ok(self.with_ahead(self.ask(|store| store.summaries().collect())?, |_| true))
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
        let stored = self.ask(|store| store.ids_from(lowest).take(2).collect::<io::Result<Vec<_>>>())?;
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

    /// The newest task that waits to be resumed. It reads about as far back as that task lies.
    pub fn latest_interrupted(&self) -> Result<Option<TaskId>, Fault> {
        for count in [16, 1_024, usize::MAX] {
            let stored: Vec<_> = self.ask(|store| store.summaries().rev().take(count).collect())?;
            let oldest = stored.get(count - 1).map_or(0, |summary| summary.number);
            let mut moved_on = BTreeSet::new();
            let found = self.with_ahead(stored, |task| task.number >= oldest).into_iter().rfind(|task| {
                moved_on.insert(task.conversation) && task.standing == Standing::Interrupted && !task.imported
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
        let ahead = self.ahead.get(&summary.id);
        let stored = ahead.map_or(summary, |ahead| &ahead.base);
        let mut steps = Vec::new();
        let mut flaw = pack::unpack(&self.ask(|store| store.packs(stored))?, &mut steps).err();
        if steps.len() < stored.steps as usize && flaw.is_none_or(|flaw| flaw == Flaw::CutOff) {
            flaw = Some(Flaw::Missing);
        }
        if let (Some(ahead), None) = (ahead, flaw) {
            steps.extend(
                ahead.records().map_while(|record| codec::decode(record).map(StoredStep::into_parts).ok()),
            );
            flaw = ahead.flaw;
        }
        let flaw = flaw.or(self.unreadable.get(&summary.id).copied());
        let damage = flaw.map(|flaw| faults::damaged(summary.id, steps.len(), flaw));
        let (steps, rules) = steps.into_iter().unzip();
        Ok(TaskRecord {
            id: summary.id,
            steps,
            rules,
            standing: summary.standing,
            imported: summary.imported,
            damage,
        })
    }

    /// The screenshots that were kept of a task, in order.
    pub fn pictures(&self, task: TaskId) -> Result<Vec<Picture>, Fault> {
        pictures::read(&self.folder, task).map_err(|error| self.fault(&error))
    }

    pub(crate) fn find(&self, task: TaskId) -> Result<Option<Summary>, Fault> {
        if let Some(ahead) = self.ahead.get(&task) {
            return Ok(Some(ahead.summary.clone()));
        }
        match (self.ask(|store| store.find(task))?, self.unreadable.get(&task)) {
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
        summaries.extend(self.ahead.values().map(|ahead| ahead.summary.clone()).filter(wanted));
        summaries.sort_by_key(|summary| summary.number);
        summaries
    }

    fn ask<T: Default>(&self, question: impl Fn(&Store) -> io::Result<T>) -> Result<T, Fault> {
        self.vault.ask(question).map_err(|error| self.fault(&error))
    }

    pub(crate) fn fault(&self, error: &io::Error) -> Fault {
        faults::disk(&self.folder, error)
    }

    pub(crate) fn ahead_path(&self, task: TaskId) -> PathBuf {
        self.folder.join(AHEAD).join(task.to_string())
    }
}
