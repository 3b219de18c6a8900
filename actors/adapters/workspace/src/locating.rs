//! Where the paths that a call names lead.

use std::fs;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use ploy_ports::FileJob;
use ploy_runtime::fault;
use ploy_runtime::files::{Access, Located, Location, MAX_PATHS, Scope, diff};
use ploy_runtime::text::Fault;
use ploy_runtime::words::{clip, quote};

use crate::{changes, checks, faults, paths};

pub fn pattern(written: &str) -> Result<GlobMatcher, Fault> {
    let glob = GlobBuilder::new(written).case_insensitive(true).literal_separator(true).build();
    glob.map(|it| it.compile_matcher()).map_err(|_| {
        let written = quote(&clip(written, 100));
        fault!(
            "{written} is not a pattern. Write one such as *.pdf.",
            "{written} não é um padrão. Escreve um como *.pdf."
        )
    })
}

/// The last `fixed` paths are never patterns.
pub fn locate(
    written: &[String],
    fixed: usize,
    draft: Option<&str>,
    job: &mut FileJob,
) -> Result<Located, Fault> {
    let (scope, mut places) = (job.scope, Vec::<Location>::new());
    for (index, name) in written.iter().enumerate() {
        let path = match Path::new(name).strip_prefix("~") {
            Ok(rest) => Path::new(&scope.home).join(rest),
            Err(_) => Path::new(&scope.working).join(name),
        };
        let is_fixed = index + fixed >= written.len();
        let matched = if is_fixed { Vec::new() } else { matching(&path) };
        let is_matched = !matched.is_empty();
        for path in if is_matched { matched } else { vec![path] } {
            let place = location(scope, &path, is_matched)?;
            places
                .extend(Some(place).filter(|new| is_fixed || places.iter().all(|it| it.entry != new.entry)));
            if places.len() > MAX_PATHS + fixed {
                return Err(fault!(
                    "That is more than {MAX_PATHS} files. Take fewer at a time.",
                    "São mais de {MAX_PATHS} ficheiros. Trata menos de cada vez."
                ));
            }
        }
    }
    let open = places.first().filter(|it| scope.concern(&it.real, Access::Read).is_none());
    let old = open.filter(|_| draft.is_some()).and_then(|it| changes::small_text(Path::new(&it.real)));
    let diff = old.zip(draft).map(|(old, new)| diff(&job.secrets.conceal(&old), new));
    Ok(Located { places, diff, checks: checks::of(Path::new(&scope.working)) })
}

/// As in a shell, but a name that exists is never a pattern.
fn matching(path: &Path) -> Vec<PathBuf> {
    let name = path.file_name().and_then(|it| it.to_str()).unwrap_or_default();
    let is_a_pattern = name.contains(['*', '?', '{']) && fs::symlink_metadata(path).is_err();
    let Some((folder, pattern)) =
        path.parent().filter(|_| is_a_pattern).and_then(|it| Some((it, pattern(name).ok()?)))
    else {
        return Vec::new();
    };
    let fits = |it: &fs::DirEntry| {
        let is_hidden = it.file_name().as_encoded_bytes().starts_with(b".");
        pattern.is_match(it.file_name()) && (!is_hidden || name.starts_with('.'))
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().filter(fits);
    let mut found: Vec<_> = entries.map(|it| it.path()).take(MAX_PATHS + 2).collect();
    found.sort();
    found
}

fn location(scope: &Scope, path: &Path, is_matched: bool) -> Result<Location, Fault> {
    let resolved = paths::resolve_entry(path).and_then(|entry| Ok((paths::resolve(&entry)?, entry)));
    let (real, entry) = resolved.map_err(|error| faults::of(scope, path, &error))?;
    let found = fs::symlink_metadata(&real).ok();
    Ok(Location {
        entry: paths::text(&entry),
        real: paths::text(&real),
        kind: found.as_ref().map(|it| paths::kind(it.file_type())),
        stamp: found.as_ref().map(paths::stamp),
        is_matched,
    })
}
