//! Changing what the journal holds: putting tasks away, importing, forgetting and expiry. And checking it.

use std::collections::BTreeSet;
use std::fs;
use std::io;

use ploy_runtime::fault;
use ploy_runtime::ids::{TaskId, Timestamp};
use ploy_runtime::text::Fault;

use crate::export::Import;
use crate::pack::Packer;
use crate::shelf::Shelf;
use crate::task::Summary;
use crate::{disk, faults, pictures};

/// What reading every record found.
#[derive(Debug, Default)]
pub struct Verification {
    pub tasks: usize,
    pub records: usize,
    /// Each names its place. Damage to the store as a whole has no task.
    pub damage: Vec<(Option<TaskId>, Fault)>,
}

impl Shelf {
    /// Moves into sled every write-ahead file that is whole and that nobody is writing.
    pub(crate) fn put_away(self) -> io::Result<()> {
        let mut packed = Vec::new();
        for ahead in self.ahead.values().filter(|ahead| !ahead.running && ahead.flaw.is_none()) {
            let mut packer = Packer::default();
            ahead.records().try_for_each(|record| packer.add(record))?;
            packed.push((ahead.summary.clone(), packer.finish()?));
        }
        if !packed.is_empty() {
            self.vault
                .write(|store| packed.iter().try_for_each(|(task, packs)| store.put(task.clone(), packs)))?;
        }
        packed.iter().try_for_each(|(task, _)| fs::remove_file(self.ahead_path(task.id)))
    }

    /// Adds an export's tasks, and gives those that were new. One that is already here must be the same.
    pub fn import(self, import: Import, now: Timestamp) -> Result<Vec<TaskId>, Fault> {
        let mut new = Vec::new();
        let mut number = self.next_number()?;
        for mut task in import.tasks {
            let (id, conversation) = (task.summary.id, task.summary.conversation);
            // Nothing from outside may join a conversation that can still go on.
            let clashes = match self.find(id)? {
                Some(known) => known.conversation != conversation || !task.is(&self.record(&known)?),
                None => {
                    task.summary = Summary { number, imported: true, updated: now, ..task.summary };
                    number += 1;
                    new.push(task);
                    self.find(conversation)?.is_some_and(|first| !first.imported)
                }
            };
            if clashes {
                return Err(fault!(
                    "The journal holds another version of the conversation of task {id}. Nothing was imported. To replace it, first run `ploy journal forget {conversation}`.",
                    "O diário tem outra versão da conversa da tarefa {id}. Nada foi importado. Para a substituir, corre primeiro `ploy journal forget {conversation}`."
                ));
            }
        }
        let add = || {
            self.vault.write(|store| {
                new.iter().try_for_each(|task| store.put(task.summary.clone(), &task.packs))
            })?;
            let mut kept = new.iter().flat_map(|task| task.pictures.iter().map(|one| (task.summary.id, one)));
            kept.try_for_each(|(task, picture)| {
                pictures::keep(&self.folder, task, picture.ticket, &picture.png)
            })
        };
        add().map_err(|error| self.fault(&error))?;
        Ok(new.iter().map(|task| task.summary.id).collect())
    }

    /// Removes this task's whole conversation from the disk, and gives its tasks.
    pub fn forget(self, task: TaskId) -> Result<Vec<TaskId>, Fault> {
        let tasks = match self.summary(task) {
            Ok(summary) => self.members(summary.conversation)?.iter().map(|member| member.id).collect(),
            Err(_) if self.unreadable.contains_key(&task) => vec![task],
            Err(fault) => return Err(fault),
        };
        if let Some(&running) = tasks.iter().find(|&&task| self.is_running(task)) {
            return Err(faults::running(running));
        }
        self.remove(tasks)
    }

    /// Forgets every conversation in which nothing has happened since `since`, and gives their tasks.
    pub fn expire(self, since: Timestamp) -> Result<Vec<TaskId>, Fault> {
        let tasks = self.list()?;
        let is_fresh = |task: &&Summary| task.updated >= since || self.is_running(task.id);
        let fresh: BTreeSet<_> = tasks.iter().filter(is_fresh).map(|task| task.conversation).collect();
        self.remove(
            tasks.iter().filter(|task| !fresh.contains(&task.conversation)).map(|task| task.id).collect(),
        )
    }

    fn is_running(&self, task: TaskId) -> bool {
        self.ahead.get(&task).is_some_and(|ahead| ahead.running)
    }

    /// Deleting a key leaves its bytes in sled's log, so the other tasks are copied to a new store.
    fn remove(self, tasks: Vec<TaskId>) -> Result<Vec<TaskId>, Fault> {
        let doomed: BTreeSet<_> = tasks.iter().copied().collect();
        let remove = || {
            tasks.iter().try_for_each(|&task| pictures::remove(&self.folder, task))?;
            tasks.iter().try_for_each(|&task| crate::titles::remove(&self.folder, task))?;
            // A crash may have left a task's chunks in sled with no summary, so none is taken to be absent.
            if !tasks.is_empty() && self.vault.ask(|_| Ok(true))? {
                self.vault.rewrite(|from, to| {
                    from.summaries().try_for_each(|summary| match summary? {
                        summary if doomed.contains(&summary.id) => Ok(()),
                        summary => to.put(Summary { chunks: 0, ..summary.clone() }, &from.packs(&summary)?),
                    })
                })?;
            }
            tasks
                .iter()
                .try_for_each(|&task| disk::if_present(fs::remove_file(self.ahead_path(task))).map(drop))
        };
        remove().map_err(|error| self.fault(&error))?;
        Ok(tasks)
    }

    /// Reads every record of every task, and every entry of the index.
    pub fn verify(&self) -> Result<Verification, Fault> {
        let mut found = Verification::default();
        let tasks = self.list()?;
        for task in &tasks {
            self.members(task.conversation)?;
            let record = self.record(task)?;
            found.tasks += 1;
            found.records += record.steps.len();
            found.damage.extend(record.damage.map(|fault| (Some(task.id), fault)));
        }
        for (&task, &flaw) in
            self.unreadable.iter().filter(|(id, _)| tasks.iter().all(|task| task.id != **id))
        {
            found.tasks += 1;
            found.damage.push((Some(task), faults::damaged(task, 0, flaw)));
        }
        if let Some(cause) = self.vault.mended.borrow().as_ref() {
            let store = self.folder.join("store");
            let store = store.display();
            let fault = fault!(
                "The database in {store} was damaged ({cause}). It has been rebuilt from the records that were whole. Check your disk.",
                "A base de dados em {store} estava danificada ({cause}). Foi reconstruída com os registos que estavam inteiros. Verifica o teu disco."
            );
            found.damage.insert(0, (None, fault));
        }
        Ok(found)
    }
}
