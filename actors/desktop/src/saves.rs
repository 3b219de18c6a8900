//! Finding the file that a gesture saved. No app says, so it is one that the window names, or that its dialog did, and
//! that was written after the gesture began.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use ploy_ports::platform::Apps;
use ploy_runtime::action::{Gesture, Place};
use ploy_runtime::screen::{Observation, Role, SavedFile, WindowKind};

/// A file's time comes from a coarser clock.
const CLOCK_SLACK: Duration = Duration::from_millis(20);
/// How long after a gesture a file may still be its work.
const LONGEST_SAVE: Duration = Duration::from_secs(60);
/// How many folders are searched, and how many entries of each.
const MAX_FOLDERS: usize = 24;
const MAX_ENTRIES: usize = 5_000;

#[derive(Default)]
pub struct Saves {
    /// What the fields of a Save dialog held at the last look.
    in_dialog: Vec<String>,
    watch: Option<Watch>,
}

struct Watch {
    pid: u32,
    since: SystemTime,
    /// The names or paths that a dialog was given, which may lack their extension.
    names: Vec<String>,
}

impl Saves {
    /// Notes a gesture that is about to be sent.
    pub fn expect(&mut self, place: &Place, gesture: &Gesture) {
        let (pid, since) = (place.app.pid, SystemTime::now() - CLOCK_SLACK);
        let mut names = self.in_dialog.clone();
        match (place.window.kind, gesture) {
            (WindowKind::SaveFile, Gesture::Type { text, .. }) => names.push(text.trim().to_owned()),
            (WindowKind::SaveFile, _) => {}
            // A question about replacing the file, or about its format, comes between the dialog and the writing.
            (WindowKind::Dialog, _) => names.extend(self.watch.take().into_iter().flat_map(|it| it.names)),
            (_, Gesture::Keys(_) | Gesture::Menu(_) | Gesture::Click { .. } | Gesture::ClickAt { .. }) => {}
            _ => return self.watch = None,
        }
        self.watch = Some(Watch { pid, since, names });
    }

    /// The file that was written since the last gesture, if one can be found.
    pub fn find(&mut self, seen: &Observation, apps: &dyn Apps) -> Option<SavedFile> {
        let is_dialog = seen.window.as_ref().is_some_and(|it| it.kind == WindowKind::SaveFile);
        let fields = seen.elements.iter().filter(|it| is_dialog && it.role == Role::Field);
        self.in_dialog = fields.map(|it| it.text().trim().to_owned()).filter(|it| !it.is_empty()).collect();

        let is_live =
            |it: &&Watch| it.pid == seen.app.pid && it.since.elapsed().is_ok_and(|age| age < LONGEST_SAVE);
        let Watch { pid, since, names } = self.watch.as_ref().filter(is_live)?;
        let titles: Vec<&String> =
            seen.window.iter().map(|it| &it.title).chain(&seen.other_windows).collect();
        let home = std::env::home_dir().unwrap_or_default();
        let named = names.iter().chain(titles.iter().copied()).filter_map(|it| folder_in(it, &home));
        let mut met = BTreeSet::new();
        let folders =
            named.chain(apps.save_folders(*pid)).filter(|it| met.insert(it.clone())).take(MAX_FOLDERS);

        let is_named = |entry: &fs::DirEntry| {
            let file = entry.file_name().to_string_lossy().into_owned();
            let stem = file.rsplit_once('.').map_or(&*file, |(stem, _)| stem);
            let given = names.iter().filter_map(|it| it.rsplit('/').next());
            titles.iter().any(|title| names_file(title, &file))
                || given.filter(|it| !it.is_empty()).any(|name| name == file || name == stem)
        };
        let written = |entry: fs::DirEntry| {
            let file = fs::metadata(entry.path()).ok().filter(fs::Metadata::is_file)?;
            let time = file.modified().ok().filter(|time| (*since..=SystemTime::now()).contains(time))?;
            let (path, millis) =
                (entry.path().display().to_string(), time.duration_since(UNIX_EPOCH).ok()?.as_millis());
            Some(SavedFile { path, bytes: file.len(), millis: millis as u64 })
        };
        let entries =
            folders.filter_map(|it| fs::read_dir(it).ok()).flat_map(|it| it.flatten().take(MAX_ENTRIES));
        entries.filter(is_named).filter_map(written).max_by_key(|file| file.millis)
    }
}

/// The deepest folder of a path that is in a text, with anything around it.
fn folder_in(text: &str, home: &Path) -> Option<PathBuf> {
    let (lead, rest) = text.split_once('/')?;
    let path = if lead.ends_with('~') { home.join(rest) } else { Path::new("/").join(rest) };
    // As in `notes.txt (~/Papers) - Editor`.
    let bracketed = path.to_str().and_then(|it| it.rsplit_once(')')).map(|(inside, _)| Path::new(inside));
    bracketed.into_iter().chain(path.ancestors()).find(|it| it.is_dir()).map(Path::to_owned)
}

/// Whether a title has a file's whole name, and not a part of a longer one.
fn names_file(title: &str, file: &str) -> bool {
    let is_part =
        |next: Option<char>| next.is_some_and(|it| it.is_alphanumeric() || matches!(it, '.' | '_' | '-'));
    title.match_indices(file).any(|(at, _)| {
        !is_part(title[..at].chars().next_back()) && !is_part(title[at + file.len()..].chars().next())
    })
}
