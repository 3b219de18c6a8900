//! Finding bundles: in the usual folders, and then wherever Spotlight knows of one.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::bundle::Bundle;
use crate::system::Workspace;

const SPOTLIGHT_LIMIT: Duration = Duration::from_secs(4);
const SPOTLIGHT_QUERY: &str = "kMDItemContentType == 'com.apple.application-bundle'";
/// A developer's disk has thousands of bundles, and nobody has this many apps.
const MAX_FROM_SPOTLIGHT: usize = 3_000;
/// Makers put their apps in a folder, or in a folder of folders.
const MAX_FOLDER_DEPTH: usize = 2;
const FOLDERS: [&str; 3] =
    ["Applications", "System/Applications", "System/Library/CoreServices/Applications"];
/// The Finder is here, among the system's helpers.
const SERVICES: &str = "System/Library/CoreServices";
/// What is in these was thrown away, backed up or left by a build.
const NOT_INSTALLED: [&str; 7] =
    [".Trash", ".Trashes", "Backups.backupdb", ".timemachine", "DerivedData", "CoreSimulator", "Caches"];

pub struct Places {
    pub root: PathBuf,
    pub home: Option<PathBuf>,
}

impl Places {
    pub fn of_this_mac() -> Self {
        Self { root: "/".into(), home: std::env::home_dir() }
    }
}

/// Of several with one id, the first is the one to open.
pub fn bundles(places: &Places, system: &impl Workspace) -> Vec<Bundle> {
    let mut paths = Vec::new();
    let own = places.home.iter().map(|home| home.join("Applications"));
    for folder in FOLDERS.iter().map(|folder| places.root.join(folder)).chain(own) {
        collect(&folder, MAX_FOLDER_DEPTH, &mut paths);
    }
    let in_folders = paths.len();
    collect(&places.root.join(SERVICES), 0, &mut paths);
    let in_services = paths.len();
    paths.extend(from_spotlight(places, system));

    let mut seen = HashSet::new();
    let read = |(index, path): (usize, PathBuf)| {
        let mut bundle = seen.insert(path.clone()).then(|| Bundle::read(&path))??;
        let Bundle { declaration, agent, .. } = &mut bundle;
        let in_library = index >= in_services && path.iter().any(|part| part == "Library");
        declaration.unlisted |= index >= in_folders && *agent || in_library;
        // Safari is in /Applications, as a link into the system's volume.
        let real = fs::canonicalize(&path).unwrap_or(path);
        declaration.system = real.starts_with(places.root.join("System"));
        Some(bundle)
    };
    paths.into_iter().enumerate().filter_map(read).collect()
}

fn is_bundle(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("app"))
}

fn collect(folder: &Path, depth: usize, found: &mut Vec<PathBuf>) {
    let mut entries: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    entries.retain(|path| !path.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b"."));
    entries.sort();
    let (bundles, others): (Vec<_>, Vec<_>) = entries.into_iter().partition(|path| is_bundle(path));
    found.extend(bundles);
    if let Some(depth) = depth.checked_sub(1) {
        others.iter().for_each(|folder| collect(folder, depth, found));
    }
}

fn from_spotlight(places: &Places, system: &impl Workspace) -> Vec<PathBuf> {
    let listed = system.run("/usr/bin/mdfind", &["-0", SPOTLIGHT_QUERY], SPOTLIGHT_LIMIT);
    let listed =
        listed.inspect_err(|why| tracing::warn!("Spotlight listed no apps: {why}")).unwrap_or_default();
    let data_volume = places.root.join("System/Volumes/Data");
    let usual =
        |path: &Path| path.strip_prefix(&data_volume).map_or(path.to_owned(), |rest| places.root.join(rest));
    let is_installed = |path: &PathBuf| {
        let is_inside_another = path.ancestors().skip(1).any(is_bundle);
        is_bundle(path)
            && !is_inside_another
            && !path.iter().any(|part| NOT_INSTALLED.iter().any(|name| part == *name))
    };
    let mut paths: Vec<_> = listed.split('\0').map(Path::new).map(usual).filter(is_installed).collect();
    // A copy on a disk image or another disk may be gone tomorrow.
    paths.sort_by_key(|path| {
        (path.starts_with(places.root.join("Volumes")), path.iter().count(), path.clone())
    });
    paths.truncate(MAX_FROM_SPOTLIGHT);
    paths
}
