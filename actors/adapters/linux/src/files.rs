//! Where an app may be saving.

use std::fs;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

const MAX_OPEN: usize = 512;
const MAX_RECENT: usize = 4;
const MAX_LIST_BYTES: u64 = 4 << 20;
/// What is open there is the app's own.
const SYSTEM: [&str; 7] = ["/dev", "/proc", "/sys", "/usr", "/etc", "/var", "/opt"];

/// The usual folders, those of the latest files that were chosen in a dialog, and those of a process's open files.
pub fn save_folders(pid: u32, data_folder: Option<&Path>) -> Vec<PathBuf> {
    let open = fs::read_dir(format!("/proc/{pid}/fd")).into_iter().flatten().flatten().take(MAX_OPEN);
    let open = open.filter_map(|entry| fs::read_link(entry.path()).ok());
    let is_document = |path: &PathBuf| path.is_absolute() && !SYSTEM.iter().any(|it| path.starts_with(it));
    let files = data_folder.and_then(recent).unwrap_or_default().into_iter().chain(open.filter(is_document));
    let usual = [dirs::home_dir(), dirs::document_dir(), dirs::desktop_dir(), dirs::download_dir()];
    usual.into_iter().flatten().chain(files.filter_map(|file| Some(file.parent()?.to_owned()))).collect()
}

fn recent(data_folder: &Path) -> Option<Vec<PathBuf>> {
    let path = data_folder.join("recently-used.xbel");
    fs::metadata(&path).ok().filter(|file| file.len() <= MAX_LIST_BYTES)?;
    let list = fs::read_to_string(path).ok()?;
    let mut all: Vec<_> = list.split("<bookmark href=\"file://").skip(1).filter_map(bookmark).collect();
    all.sort_unstable();
    let path = |(_, address): (&str, &str)| {
        let address = address.replace("&apos;", "'").replace("&amp;", "&");
        PathBuf::from(&*percent_decode_str(&address).decode_utf8_lossy())
    };
    Some(all.into_iter().rev().take(MAX_RECENT).map(path).collect())
}

/// When it was last used, and its address.
fn bookmark(entry: &str) -> Option<(&str, &str)> {
    let (address, rest) = entry.split_once('"')?;
    Some((rest.split_once("modified=\"")?.1.split_once('"')?.0, address))
}
