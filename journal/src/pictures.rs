//! Screenshots, which are plain files beside the store.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use ploy_runtime::ids::{TaskId, Ticket};

use crate::disk;

pub(crate) const FOLDER: &str = "pictures";

/// The screenshot that came with the reply to a ticket.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub ticket: Ticket,
    pub png: Vec<u8>,
}

fn folder(journal: &Path, task: TaskId) -> PathBuf {
    journal.join(FOLDER).join(task.to_string())
}

pub(crate) fn keep(journal: &Path, task: TaskId, ticket: Ticket, png: &[u8]) -> io::Result<()> {
    let folder = folder(journal, task);
    disk::make_folder(&folder)?;
    disk::replace(&folder.join(format!("{}.png", ticket.0)), &folder.join("partial"), png)
}

pub(crate) fn read(journal: &Path, task: TaskId) -> io::Result<Vec<Picture>> {
    let mut pictures = Vec::new();
    for (name, path) in disk::entries(&folder(journal, task))? {
        if let Some(ticket) = name.strip_suffix(".png").and_then(|number| number.parse().ok()) {
            pictures.push(Picture { ticket: Ticket(ticket), png: fs::read(path)? });
        }
    }
    pictures.sort_by_key(|picture| picture.ticket);
    Ok(pictures)
}

pub(crate) fn remove(journal: &Path, task: TaskId) -> io::Result<()> {
    disk::if_present(fs::remove_dir_all(folder(journal, task))).map(drop)
}
