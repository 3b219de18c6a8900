//! Forgetting conversations, by request or by age.
//!
//! First each gets a tombstone: an empty file, which fits on a full disk. Whoever locks the journal and finds
//! one erases that conversation before anything else, so a crash never leaves half of it to be read or resumed.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::PathBuf;

use ploy_runtime::ids::{TaskId, Timestamp};
use ploy_runtime::text::Fault;

use crate::locked::{LockedJournal, WAL_FOLDER};
use crate::task::Summary;
use crate::{disk, faults, kept, pictures, titles};

/// With a conversation's id, the name of its tombstone.
const PREFIX: &str = "forget.";

impl LockedJournal {
    /// Removes this task's whole conversation from the disk, and gives its tasks.
    pub fn forget(self, task: TaskId) -> Result<Vec<TaskId>, Fault> {
        let (conversation, tasks) = match self.summary(task) {
            Ok(Summary { conversation, .. }) => {
                (conversation, self.members(conversation)?.iter().map(|member| member.id).collect())
            }
            Err(_) if self.unreadable.contains_key(&task) => (task, vec![task]),
            Err(fault) => return Err(fault),
        };
        if let Some(&running) = tasks.iter().find(|&&task| self.is_running(task)) {
            return Err(faults::running(running));
        }
        self.forget_all([conversation].into()).map(|()| tasks)
    }

    /// Forgets every conversation in which nothing has happened since `since`, and gives their tasks.
    pub fn expire(self, since: Timestamp) -> Result<Vec<TaskId>, Fault> {
        let mut tasks = self.list()?;
        let is_fresh = |task: &&Summary| task.updated >= since || self.is_running(task.id);
        let fresh: BTreeSet<_> = tasks.iter().filter(is_fresh).map(|task| task.conversation).collect();
        tasks.retain(|task| !fresh.contains(&task.conversation));
        self.forget_all(tasks.iter().map(|task| task.conversation).collect())?;
        Ok(tasks.iter().map(|task| task.id).collect())
    }

    fn is_running(&self, task: TaskId) -> bool {
        self.wals.get(&task).is_some_and(|wal| wal.running)
    }

    fn forget_all(mut self, mut conversations: BTreeSet<TaskId>) -> Result<(), Fault> {
        while let Some(first) = conversations.pop_first() {
            disk::open(&self.tombstone(first)).map_err(|error| self.fault(&error))?;
            // A full disk may have room for only so many names. The rest then wait for the next round.
            while conversations.first().is_some_and(|&next| disk::open(&self.tombstone(next)).is_ok()) {
                conversations.pop_first();
            }
            self.erase_forgotten().map_err(|error| match disk::is_full(&error) {
                true => faults::not_erased(&self.folder),
                false => self.fault(&error),
            })?;
        }
        Ok(())
    }

    /// Erases every conversation that has a tombstone, and then the tombstones.
    pub(crate) fn erase_forgotten(&mut self) -> io::Result<()> {
        let names = disk::entries(&self.folder)?;
        let forgotten: BTreeSet<_> =
            names.iter().filter_map(|(name, _)| TaskId::parse(name.strip_prefix(PREFIX)?)).collect();
        if forgotten.is_empty() {
            return Ok(());
        }
        disk::sync(&self.folder)?;
        let stored = self.store.read(|store| store.summaries().collect())?;
        let tasks =
            self.with_wals(stored, |_| true).into_iter().filter(|it| forgotten.contains(&it.conversation));
        // These go first, which makes room.
        for task in tasks.map(|task| task.id).chain(forgotten.iter().copied()) {
            pictures::remove(&self.folder, task)?;
            kept::remove(&self.folder, task)?;
            titles::remove(&self.folder, task)?;
            disk::if_present(fs::remove_file(self.wal_path(task)))?;
            self.wals.remove(&task);
            self.unreadable.remove(&task);
        }
        for name in [pictures::FOLDER, kept::FOLDER, titles::FOLDER, WAL_FOLDER] {
            disk::if_present(disk::sync(&self.folder.join(name)))?;
        }
        self.store.erase(forgotten.clone())?;
        forgotten.iter().try_for_each(|&conversation| fs::remove_file(self.tombstone(conversation)))?;
        // One that came back after a power cut would take a later import of its conversation.
        disk::sync(&self.folder)
    }

    fn tombstone(&self, conversation: TaskId) -> PathBuf {
        self.folder.join(format!("{PREFIX}{conversation}"))
    }
}
