//! Adding to the store, by a checkpoint or an import, and checking it.

use std::fs;
use std::io;

use ploy_runtime::fault;
use ploy_runtime::ids::{TaskId, Timestamp};
use ploy_runtime::text::Fault;

use crate::database::Database;
use crate::export::{Import, Incoming};
use crate::locked::LockedJournal;
use crate::pack::Packer;
use crate::task::Summary;
use crate::{faults, pictures};

/// What reading every record found.
#[derive(Debug, Default)]
pub struct Verification {
    pub tasks: usize,
    pub records: usize,
    /// Each names its place. Damage to the store as a whole has no task.
    pub damage: Vec<(Option<TaskId>, Fault)>,
}

impl LockedJournal {
    /// Moves into sled every write-ahead log that is whole and that nobody is writing.
    pub(crate) fn checkpoint(self) -> io::Result<()> {
        let mut packed = Vec::new();
        for wal in self.wals.values().filter(|wal| !wal.running && wal.flaw.is_none()) {
            let mut packer = Packer::default();
            wal.records().try_for_each(|record| packer.add(record))?;
            packed.push((wal.summary.clone(), packer.finish()?));
        }
        if !packed.is_empty() {
            self.store
                .write(|store| packed.iter().try_for_each(|(task, packs)| store.put(task.clone(), packs)))?;
        }
        packed.iter().try_for_each(|(task, _)| fs::remove_file(self.wal_path(task.id)))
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
        let size = |task: &Incoming| {
            let pictures = task.pictures.iter().map(|picture| picture.png.len());
            task.packs.len() + 2 * task.summary.request.len() + pictures.sum::<usize>()
        };
        let add = || {
            // So that a disk that is nearly full takes all of it or none.
            Database::need_room(&self.folder, new.iter().map(size).sum())?;
            self.store.write(|store| {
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
        if let Some(cause) = self.store.repaired.borrow().as_ref() {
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
