//! The names that the person gave to conversations, as plain files beside the store.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use ploy_runtime::ids::TaskId;
use ploy_runtime::text::Fault;

use crate::disk;
use crate::locked::LockedJournal;

pub(crate) const FOLDER: &str = "titles";

impl LockedJournal {
    /// By conversation.
    pub fn titles(&self) -> Result<BTreeMap<TaskId, String>, Fault> {
        let files = disk::entries(&self.folder.join(FOLDER)).map_err(|error| self.fault(&error))?;
        let read = |(name, path): (String, _)| TaskId::parse(&name).zip(fs::read_to_string(path).ok());
        Ok(files.into_iter().filter_map(read).filter(|(_, title)| !title.is_empty()).collect())
    }

    /// Names this task's conversation. An empty title takes the name away.
    pub fn rename(&self, task: TaskId, title: &str) -> Result<(), Fault> {
        let [path, partial] = paths(&self.folder, self.summary(task)?.conversation);
        let folder = disk::make_folder(&self.folder.join(FOLDER));
        folder
            .and_then(|()| disk::replace(&path, &partial, title.as_bytes()))
            .map_err(|error| self.fault(&error))
    }
}

/// A title's file, and the one in which a new title is written first.
fn paths(journal: &Path, conversation: TaskId) -> [PathBuf; 2] {
    ["", ".partial"].map(|suffix| journal.join(FOLDER).join(format!("{conversation}{suffix}")))
}

pub(crate) fn remove(journal: &Path, conversation: TaskId) -> io::Result<()> {
    paths(journal, conversation).iter().try_for_each(|path| disk::if_present(fs::remove_file(path)).map(drop))
}
