//! The folders that the page offers when the person chooses where to work.

use std::fs;
use std::path::{Path, PathBuf};

use ploy_runtime::words::fold;
use serde_json::{Value, json};

const MAX_FOLDERS: usize = 2_000;

/// Those in a folder, or in the home folder if that is no folder.
pub fn within(path: &str) -> Value {
    let home = std::env::home_dir().unwrap_or_else(|| "/".into());
    let path = Path::new(path).strip_prefix("~").map_or_else(|_| PathBuf::from(path), |rest| home.join(rest));
    let path = Some(path).filter(|it| it.is_absolute() && it.is_dir()).unwrap_or(home);
    let entries = fs::read_dir(&path).into_iter().flatten().flatten().filter(|it| it.path().is_dir());
    let named =
        entries.filter_map(|it| Some((it.file_name().into_string().ok()?, it.path().to_str()?.to_owned())));
    let mut folders: Vec<_> = named.filter(|(name, _)| !name.starts_with('.')).take(MAX_FOLDERS).collect();
    folders.sort_by_cached_key(|(name, _)| fold(name));
    json!({ "path": path.to_string_lossy(), "above": path.parent().map(Path::to_string_lossy), "folders": folders })
}
