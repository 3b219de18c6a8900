//! Files that are kept beside a task's record: the copies that undo it, and what was attached to it.

use std::fs;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use ploy_runtime::ids::TaskId;

use crate::disk;

/// It has a folder for each task, named by its id.
pub(crate) const FOLDER: &str = "kept";
/// Most disks allow 255.
const MAX_NAME_BYTES: usize = 200;

pub(crate) fn attach(
    journal: &Path,
    task: TaskId,
    index: usize,
    name: &str,
    bytes: &[u8],
) -> io::Result<PathBuf> {
    let folder = journal.join(FOLDER).join(task.to_string()).join(format!("attached-{index}"));
    let name = name.replace(|it: char| it == '/' || it.is_control(), "_");
    // Its ending says how it is read.
    let name =
        name[name.ceil_char_boundary(name.len().saturating_sub(MAX_NAME_BYTES))..].trim_start_matches('.');
    let path = folder.join(if name.is_empty() { "attachment" } else { name });
    disk::make_folder(&folder)?;
    disk::replace(&path, &folder.join(".partial"), bytes).map(|()| path)
}

pub(crate) fn remove(journal: &Path, task: TaskId) -> io::Result<()> {
    let folder = journal.join(FOLDER).join(task.to_string());
    open_up(&folder);
    disk::if_present(fs::remove_dir_all(folder)).map(drop)
}

/// A command may have left a read-only folder among its temporary files.
fn open_up(folder: &Path) {
    let _ = fs::set_permissions(folder, fs::Permissions::from_mode(0o700));
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(|it| it.file_type().is_ok_and(|it| it.is_dir())).for_each(|it| open_up(&it.path()));
}
