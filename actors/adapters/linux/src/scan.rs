//! Finding the desktop entries, where the XDG specifications put them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::entry::Entry;
use super::places::Places;

/// Wine nests its entries five folders deep. A link back to a parent folder would go on for ever.
const MAX_DEPTH: usize = 8;
const MAX_FILES: usize = 20_000;

pub(super) fn entries(places: &Places) -> Vec<Entry> {
    let mut files = Vec::new();
    for folder in &places.applications {
        walk(folder, "", &mut BTreeSet::new(), 0, &mut files);
    }
    // The first file with an id hides the others, even when all that it says is that the app is gone.
    let mut ids = BTreeSet::new();
    files.retain(|(id, _)| ids.insert(id.clone()));
    files.into_iter().filter_map(|(id, path)| Entry::read(id, path, places)).collect()
}

fn walk(
    folder: &Path,
    prefix: &str,
    visited: &mut BTreeSet<PathBuf>,
    depth: usize,
    files: &mut Vec<(String, PathBuf)>,
) {
    if depth > MAX_DEPTH || !fs::canonicalize(folder).is_ok_and(|real| visited.insert(real)) {
        return;
    }
    let items = fs::read_dir(folder).into_iter().flatten().flatten().take(MAX_FILES);
    let names: BTreeSet<_> = items.filter_map(|item| item.file_name().into_string().ok()).collect();
    for name in names {
        let path = folder.join(&name);
        match name.strip_suffix(".desktop") {
            _ if files.len() >= MAX_FILES => return,
            Some(stem) => files.push((format!("{prefix}{stem}"), path)),
            None if path.is_dir() => walk(&path, &format!("{prefix}{name}-"), visited, depth + 1, files),
            None => {}
        }
    }
}
