//! The names that the person gave to conversations, as plain files beside the store.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use ploy_runtime::ids::TaskId;
use ploy_runtime::text::Fault;

use crate::{Shelf, disk};

const FOLDER: &str = "titles";

impl Shelf {
    /// By conversation.
    pub fn titles(&self) -> Result<BTreeMap<TaskId, String>, Fault> {
        let files = disk::entries(&self.folder.join(FOLDER)).map_err(|error| self.fault(&error))?;
        let read = |(name, path): (String, _)| TaskId::parse(&name).zip(fs::read_to_string(path).ok());
        Ok(files.into_iter().filter_map(read).filter(|(_, title)| !title.is_empty()).collect())
    }

    /// Names this task's conversation. An empty title takes the name away.
    pub fn rename(&self, task: TaskId, title: &str) -> Result<(), Fault> {
        let (conversation, folder) = (self.summary(task)?.conversation, self.folder.join(FOLDER));
        let write = || {
            disk::make_folder(&folder)?;
            let mut file = disk::open(&folder.join(conversation.to_string()))?;
            file.set_len(0)?;
            file.write_all(title.as_bytes())
        };
        write().map_err(|error| self.fault(&error))
    }
}

pub(crate) fn remove(journal: &Path, task: TaskId) -> io::Result<()> {
    disk::if_present(fs::remove_file(journal.join(FOLDER).join(task.to_string()))).map(drop)
}
