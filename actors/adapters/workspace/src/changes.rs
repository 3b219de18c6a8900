//! Gathers what an operation changed, for its result.

use std::io::Read;
use std::path::Path;

use ploy_ports::FileJob;
use ploy_runtime::files::guarded::Guard;
use ploy_runtime::files::{ChangeKind, Changed, FileChange, checks, diff};

use crate::paths;

/// A result has this many changes, and a diff for this many of them.
const MAX_LISTED: usize = 200;
const MAX_DIFFS: usize = 20;
pub const MAX_COMPARED_BYTES: u64 = 1_000_000;

pub fn as_text(bytes: Vec<u8>) -> Option<String> {
    String::from_utf8(bytes).ok().filter(|it| !it.contains('\0'))
}

pub fn small_text(path: &Path) -> Option<String> {
    let (mut file, _) = paths::open(path).ok().filter(|(_, found)| found.len() <= MAX_COMPARED_BYTES)?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).ok().and_then(|_| as_text(bytes))
}

/// Notes a change that has been made. `former` gives what a file held, if that was a small text.
pub fn note(
    changed: &mut Changed,
    path: &Path,
    kind: ChangeKind,
    former: impl FnOnce() -> Option<String>,
    job: &mut FileJob,
) {
    let (scope, name) = (job.scope, paths::text(path));
    let short = scope.short(&name);
    let bears = |path: &str, is_new| checks::bears_on_tests(&scope.short(path), is_new);
    changed.total += 1;
    changed.touches_tests |= match &kind {
        ChangeKind::MovedFrom(from) => bears(from, false) || bears(&name, true),
        kind => bears(&name, *kind == ChangeKind::Created),
    };
    if checks::is_cache(&short) && (changed.ran.is_some() || kind == ChangeKind::Restored) {
        return;
    }
    changed.count += 1;
    if changed.changes.len() >= MAX_LISTED {
        // Nobody has looked at what it did to any tests inside.
        changed.touches_tests |= kind != ChangeKind::Created;
        return;
    }
    let is_shown = changed.changes.len() < MAX_DIFFS && scope.guard(&name) != Some(Guard::Private);
    let texts = match kind {
        ChangeKind::Created if is_shown => Some(String::new()).zip(small_text(path)),
        ChangeKind::Modified => former().zip(small_text(path)),
        ChangeKind::Removed => former().zip(Some(String::new())),
        _ => None,
    };
    changed.touches_tests |=
        texts.as_ref().is_some_and(|(old, new)| !old.is_empty() && checks::weakens(old, new));
    let mut concealed = |text: &str| job.secrets.conceal(text.trim_start_matches('\u{feff}')).into_owned();
    let diff = texts
        .filter(|_| is_shown)
        .map(|(old, new)| diff(&concealed(&old), &concealed(&new)))
        .unwrap_or_default();
    let stamp = std::fs::symlink_metadata(path).ok().as_ref().map(paths::stamp);
    changed.changes.push(FileChange { path: name, kind, diff, stamp });
}

/// The same for what is only moved or copied, whose text is nobody's news.
pub fn note_whole(changed: &mut Changed, path: &Path, kind: ChangeKind, job: &mut FileJob) {
    note(changed, path, kind, || None, job);
    changed.changes.last_mut().into_iter().for_each(|change| change.diff.clear());
}
