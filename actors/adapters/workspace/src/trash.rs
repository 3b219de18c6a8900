//! The system's Trash. To undo a deletion, Ploy must learn where each thing went.

use std::path::Path;

use crate::undo::Step;

/// The moves that were made, and why the rest weren't.
#[cfg(target_os = "linux")]
pub fn put(paths: &[&Path]) -> (Vec<Step>, Option<String>) {
    let items = || trash::os_limited::list().unwrap_or_default();
    let earlier: std::collections::BTreeSet<_> = items().into_iter().map(|item| item.id).collect();
    let error = trash::delete_all(paths).err().map(|error| match error {
        trash::Error::FileSystem { source, .. } => source.to_string(),
        other => other.to_string(),
    });
    // An item's id is the path of its note, in `info`, and the thing itself is beside that in `files`.
    let moved = |item: trash::TrashItem| {
        let (from, note) = (item.original_path(), Path::new(&item.id));
        let to = note.parent()?.with_file_name("files").join(note.file_stem()?);
        paths.contains(&from.as_path()).then(|| Step::Moved {
            from: from.into(),
            to: to.into(),
            note: Some(item.id.clone()),
        })
    };
    (items().into_iter().filter(|item| !earlier.contains(&item.id)).filter_map(moved).collect(), error)
}

#[cfg(target_os = "macos")]
pub fn put(paths: &[&Path]) -> (Vec<Step>, Option<String>) {
    use objc2_foundation::{NSFileManager, NSString, NSURL};

    let (manager, mut moved) = (NSFileManager::defaultManager(), Vec::new());
    for path in paths {
        let (url, mut result) = (NSURL::fileURLWithPath(&NSString::from_str(&path.to_string_lossy())), None);
        if let Err(error) = manager.trashItemAtURL_resultingItemURL_error(&url, Some(&mut result)) {
            return (moved, Some(error.localizedDescription().to_string()));
        }
        let to = result.and_then(|url| url.path());
        moved.extend(to.map(|to| Step::Moved { from: path.into(), to: to.to_string().into(), note: None }));
    }
    (moved, None)
}
