//! Finding the desktop entries, where the XDG specifications put them.

use std::collections::BTreeSet;
use std::env::split_paths;
use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::entry::Entry;

/// Wine nests its entries five folders deep. A link back to a parent folder would go on for ever.
const MAX_DEPTH: usize = 8;
const MAX_FILES: usize = 20_000;

/// What the environment says about where things are.
pub(super) struct Places {
    pub home: Option<PathBuf>,
    /// The folders of entries, from the one that wins.
    pub applications: Vec<PathBuf>,
    pub config: Vec<PathBuf>,
    /// The names of the running desktop, such as `GNOME`.
    pub desktops: Vec<String>,
    personal: Option<PathBuf>,
    programs: Vec<PathBuf>,
}

impl Places {
    pub fn from_variables(variable: impl Fn(&str) -> Option<OsString>) -> Self {
        let home = variable("HOME").map(PathBuf::from).filter(|home| home.is_absolute());
        let own = |name, usual| {
            let given = variable(name).map(PathBuf::from).filter(|path| path.is_absolute());
            given.or_else(|| Some(home.as_ref()?.join(usual)))
        };
        let shared = |name, usual: &str| -> Vec<PathBuf> {
            let list = variable(name).filter(|list| !list.is_empty()).unwrap_or_else(|| usual.into());
            split_paths(&list).filter(|path| path.is_absolute()).collect()
        };
        let personal = own("XDG_DATA_HOME", ".local/share");
        let data = personal.clone().into_iter().chain(shared("XDG_DATA_DIRS", "/usr/local/share:/usr/share"));
        let config =
            own("XDG_CONFIG_HOME", ".config").into_iter().chain(shared("XDG_CONFIG_DIRS", "/etc/xdg"));
        let desktops = variable("XDG_CURRENT_DESKTOP").unwrap_or_default();
        Self {
            applications: data.map(|folder| folder.join("applications")).collect(),
            config: config.collect(),
            desktops: desktops.to_string_lossy().split_terminator(':').map(Into::into).collect(),
            programs: shared("PATH", "/usr/local/bin:/usr/bin:/bin"),
            personal,
            home,
        }
    }

    /// Where a program is, if it is there and may be run.
    pub fn find_program(&self, program: &str) -> Option<PathBuf> {
        let runs = |path: &PathBuf| {
            fs::metadata(path).is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
        };
        if program.contains('/') {
            return Some(PathBuf::from(program)).filter(runs);
        }
        self.programs.iter().map(|folder| folder.join(program)).find(runs)
    }

    pub fn is_system(&self, entry: &Path) -> bool {
        let added = ["/var/lib", "/opt", "/usr/local"].map(Path::new).into_iter();
        !added.chain(self.personal.as_deref()).any(|folder| entry.starts_with(folder))
    }
}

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
