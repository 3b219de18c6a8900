//! Listing a folder, or what matches a pattern below it.

use std::cmp::Reverse;
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use ignore::{DirEntry, WalkBuilder, WalkState};
use jiff::tz::TimeZone;
use ploy_ports::FileJob;
use ploy_runtime::fault;
use ploy_runtime::files::guarded::Guard;
use ploy_runtime::files::{Entry, EntryKind, Listing, MAX_PATHS, Order, Scope};
use ploy_runtime::text::Fault;

use crate::{checks, faults, locating, paths};

const MAX_WALK: Duration = Duration::from_secs(60);

/// Goes through what is below a folder on every core, following no link. It leaves out what is private, unless the
/// folder itself was allowed as that, and gives the number of folders that it could not read.
pub fn walk<'a, V: FnMut(&DirEntry) -> WalkState + Send + 'a>(
    builder: &WalkBuilder,
    root: &str,
    (scope, stop): (&'a Scope, &'a ploy_ports::Stop),
    mut visitor: impl FnMut() -> V,
) -> Result<u32, Fault> {
    let is_private = |path: &str| scope.guard(path) == Some(Guard::Private);
    let found = paths::inspect(Path::new(root)).and_then(|found| match found {
        // The usual folder is made when something is first put in it.
        None if root == scope.working => Ok(false),
        Some(found) if found.is_dir() => std::fs::read_dir(root).map(|_| true),
        Some(found) if found.is_file() => Ok(true),
        Some(_) => Err(ErrorKind::Unsupported.into()),
        None => Err(io::Error::from(ErrorKind::NotFound)),
    });
    if !found.map_err(|error| faults::of(scope, root, &error))? {
        return Ok(0);
    }
    let (is_allowed, deadline, unread) = (is_private(root), Instant::now() + MAX_WALK, AtomicU32::new(0));
    let (unread, is_private) = (&unread, &is_private);
    builder.build_parallel().run(|| {
        let mut visit = visitor();
        Box::new(move |entry| match entry {
            _ if stop.is_cancelled() || Instant::now() > deadline => WalkState::Quit,
            Ok(entry) => {
                let is_a_folder = entry.file_type().is_some_and(|it| it.is_dir());
                match visit(&entry) {
                    WalkState::Continue
                        if is_a_folder && !is_allowed && is_private(&entry.path().to_string_lossy()) =>
                    {
                        WalkState::Skip
                    }
                    next => next,
                }
            }
            Err(error) => {
                unread.fetch_add(error.is_io().into(), Ordering::Relaxed);
                WalkState::Continue
            }
        })
    });
    let seconds = MAX_WALK.as_secs();
    match () {
        _ if stop.is_cancelled() => Err(ploy_ports::faults::stopped()),
        _ if Instant::now() > deadline => Err(fault!(
            "Going through that folder took more than {seconds} s. Name a smaller one.",
            "Percorrer essa pasta demorou mais de {seconds} s. Indica uma mais pequena."
        )),
        _ => Ok(unread.load(Ordering::Relaxed)),
    }
}

struct Found {
    path: PathBuf,
    kind: EntryKind,
    /// Its bytes, and when it was modified. Most entries of a long listing by name are never asked.
    facts: Option<(u64, i64)>,
}

/// One thread's part of a listing, which joins the whole when the thread ends.
struct Part<'a> {
    found: Vec<Found>,
    counts: (u64, u64),
    order: Order,
    whole: &'a Mutex<(Vec<Found>, (u64, u64))>,
}

impl Drop for Part<'_> {
    fn drop(&mut self) {
        let (found, counts) = &mut *self.whole.lock().unwrap_or_else(PoisonError::into_inner);
        found.append(&mut self.found);
        *counts = (counts.0 + self.counts.0, counts.1 + self.counts.1);
    }
}

fn keep_first(found: &mut Vec<Found>, order: Order) {
    let key = |it: &Found| match (order, it.facts.unwrap_or_default()) {
        (Order::Name, _) => 0,
        (Order::Largest, (bytes, _)) => bytes as i64,
        (Order::Newest, (_, modified)) => modified,
    };
    let by_order = |a: &Found, b: &Found| {
        (Reverse(key(a)), a.path.as_os_str()).cmp(&(Reverse(key(b)), b.path.as_os_str()))
    };
    if found.len() > MAX_PATHS {
        found.select_nth_unstable_by(MAX_PATHS, by_order);
        found.truncate(MAX_PATHS);
    }
    found.sort_unstable_by(by_order);
}

fn facts(path: &Path) -> Option<(u64, i64)> {
    std::fs::symlink_metadata(path).ok().map(|it| (if it.is_file() { it.len() } else { 0 }, it.mtime()))
}

pub fn list(root: &str, pattern: Option<&str>, order: Order, job: &FileJob) -> Result<Listing, Fault> {
    let matcher = &pattern.map(|it| locating::pattern(it.trim_start_matches("./"))).transpose()?;
    let is_deep = pattern.is_some_and(|it| it.contains('/') || it.contains("**"));
    let wants_hidden =
        pattern.is_some_and(|it| it.split('/').any(|part| part.starts_with('.') && part != "."));
    let mut builder = WalkBuilder::new(root);
    // One folder is shown as a file manager would. Below it, a project's build output would drown the rest.
    builder
        .standard_filters(false)
        .hidden(!wants_hidden)
        .git_ignore(is_deep)
        .max_depth((!is_deep).then_some(1));
    builder.threads(if is_deep { 0 } else { 1 });
    let whole = Mutex::default();
    let unread = walk(&builder, root, (job.scope, job.stop), || {
        let mut part = Part { found: Vec::new(), counts: (0, 0), order, whole: &whole };
        move |entry: &DirEntry| {
            let (part, kind) = (&mut part, entry.file_type().map_or(EntryKind::Special, paths::kind));
            let name = below(entry.path(), root);
            if (entry.depth() > 0 || kind != EntryKind::Folder)
                && matcher.as_ref().is_none_or(|it| it.is_match(name))
            {
                *if kind == EntryKind::Folder { &mut part.counts.1 } else { &mut part.counts.0 } += 1;
                let facts = (part.order != Order::Name).then(|| facts(entry.path())).flatten();
                part.found.push(Found { path: entry.path().to_owned(), kind, facts });
                if part.found.len() > 16 * MAX_PATHS {
                    keep_first(&mut part.found, part.order);
                }
            }
            WalkState::Continue
        }
    })?;
    let (mut found, (files, folders)) = whole.into_inner().unwrap_or_else(PoisonError::into_inner);
    keep_first(&mut found, order);
    let zone = TimeZone::system();
    let entry = |Found { path, kind, facts: known }| {
        let (bytes, modified) = known.or_else(|| facts(&path)).unwrap_or_default();
        let modified = zone.to_datetime(jiff::Timestamp::from_second(modified).unwrap_or_default());
        Entry {
            path: paths::text(below(&path, root)),
            kind,
            bytes,
            modified: modified.strftime("%F %T").to_string(),
        }
    };
    let checks = if root == job.scope.working { checks::of(Path::new(root)) } else { Vec::new() };
    Ok(Listing { entries: found.into_iter().map(entry).collect(), files, folders, unread, checks })
}

/// A file that is listed by itself goes by its name.
fn below<'a>(path: &'a Path, root: &str) -> &'a Path {
    use std::os::unix::ffi::OsStrExt;
    let rest =
        path.as_os_str().as_bytes().get(root.trim_end_matches('/').len() + 1..).filter(|it| !it.is_empty());
    Path::new(rest.map(std::ffi::OsStr::from_bytes).or(path.file_name()).unwrap_or_default())
}
