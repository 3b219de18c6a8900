//! The system's preferred apps for each type.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::keyfile;
use super::places::Places;

/// For each type, the ids in the order that `xdg-open` would try them: the chosen defaults, then the
/// associations that were added, then the apps that merely declare the type.
pub(super) fn read(places: &Places) -> BTreeMap<String, Vec<String>> {
    let own = places.desktops.iter().map(|desktop| format!("{}-mimeapps.list", desktop.to_lowercase()));
    let names: Vec<_> = own.chain(["mimeapps.list".to_owned()]).collect();
    let folders = places.config.iter().chain(&places.applications);
    let lists = folders.flat_map(|folder| names.iter().map(|name| folder.join(name)));
    let beside_entries = |name| places.applications.iter().map(move |folder| folder.join(name));
    let lists = texts(lists.chain(beside_entries("defaults.list")));

    let mut preferred: BTreeMap<String, Vec<String>> = BTreeMap::new();
    let mut prefer =
        |(kind, id): (&str, &str)| preferred.entry(kind.to_ascii_lowercase()).or_default().push(id.into());
    lists.iter().flat_map(|list| pairs(list, "Default Applications")).for_each(&mut prefer);
    let mut removed = BTreeSet::new();
    for list in &lists {
        pairs(list, "Added Associations").filter(|pair| !removed.contains(pair)).for_each(&mut prefer);
        removed.extend(pairs(list, "Removed Associations"));
    }
    for cache in texts(beside_entries("mimeinfo.cache")) {
        pairs(&cache, "MIME Cache").filter(|pair| !removed.contains(pair)).for_each(&mut prefer);
    }
    preferred
}

fn texts(files: impl Iterator<Item = PathBuf>) -> Vec<String> {
    files.filter_map(|file| keyfile::read(&file)).collect()
}

/// Each type of a group with each of its apps' ids.
fn pairs<'a>(text: &'a str, group: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    keyfile::group(text, group).flat_map(|(kind, files)| {
        keyfile::list(files).map(move |file| (kind, file.strip_suffix(".desktop").unwrap_or(file)))
    })
}
