//! Moving, copying and trashing. A batch is checked whole before any of it is done.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::Path;

use ploy_ports::{FileJob, Stop};
use ploy_runtime::fault;
use ploy_runtime::files::{ChangeKind, Changed, Scope};
use ploy_runtime::text::Fault;

use crate::undo::{Keeper, Node, Step, Tree};
use crate::{changes, faults, paths, trash};

/// A stop is noticed after this much of a copy.
const CHUNK_BYTES: u64 = 64 << 20;

fn existing(path: &str, scope: &Scope) -> Result<fs::Metadata, Fault> {
    let found = paths::inspect(Path::new(path)).and_then(|it| it.ok_or(ErrorKind::NotFound.into()));
    found.map_err(|error| faults::of(scope, path, &error))
}

pub fn make_folder(path: &str, mut keeper: Keeper, job: &mut FileJob) -> Result<Changed, Fault> {
    let (mut changed, made) = (Changed::default(), keeper.make_folders(Path::new(path), job.scope)?);
    if !keeper.steps.is_empty() {
        keeper.save().map_err(|error| faults::unkept(&error))?;
        changes::note_whole(&mut changed, Path::new(path), ChangeKind::Created, job);
    }
    made.keep();
    Ok(changed)
}

pub fn transfer(
    pairs: &[(String, String)],
    moves: bool,
    mut keeper: Keeper,
    job: &mut FileJob,
) -> Result<Changed, Fault> {
    let (scope, mut taken) = (job.scope, BTreeSet::new());
    let pairs: Vec<_> = pairs.iter().filter(|(from, to)| !moves || from != to).collect();
    for (from, to) in &pairs {
        let (source, there) = (
            existing(from, scope)?,
            paths::inspect(Path::new(to)).map_err(|error| faults::of(scope, to, &error))?,
        );
        // A disk that ignores case takes a new spelling for the file itself.
        let is_itself =
            |it: &fs::Metadata| moves && it.ino() == source.ino() && from.to_lowercase() == to.to_lowercase();
        if there.is_some_and(|it| !is_itself(&it)) || !taken.insert(to) {
            return Err(faults::of(scope, to, &ErrorKind::AlreadyExists.into()));
        } else if Path::new(to).starts_with(from) {
            return Err(fault!(
                "{it} can't go inside itself.",
                "{it} não pode ir para dentro de si própria.",
                it = faults::named(scope, from)
            ));
        }
    }
    let Some(folder) = pairs.first().and_then(|(_, to)| Path::new(to).parent()) else {
        return Ok(Changed::default());
    };
    let made = keeper.make_folders(folder, scope)?;
    if moves {
        keeper.steps.extend(pairs.iter().map(|(from, to)| Step::Moved {
            from: from.into(),
            to: to.into(),
            note: None,
        }));
    }
    keeper.save().map_err(|error| faults::unkept(&error))?;
    let mut changed = Changed::default();
    for (from, to) in pairs {
        let (source, target) = (Path::new(from), Path::new(to));
        let done = if moves {
            relocate(source, target, job.stop)
        } else {
            duplicate(source, target, &mut keeper, job.stop)
        };
        match done.map_err(|error| {
            faults::of(scope, if error.kind() == ErrorKind::NotFound { from } else { to }, &error)
        }) {
            Ok(()) => changes::note_whole(
                &mut changed,
                target,
                if moves { ChangeKind::MovedFrom(from.clone()) } else { ChangeKind::Created },
                job,
            ),
            Err(fault) if changed.total == 0 && !target.exists() => return Err(fault),
            Err(Fault(why)) => {
                (changed.problem, changed.total) = (Some(why), changed.total + 1);
                break;
            }
        }
    }
    made.keep();
    Ok(changed)
}

/// Across disks it is a copy, and the source goes only once that is whole.
pub fn relocate(from: &Path, to: &Path, stop: &Stop) -> io::Result<()> {
    match paths::rename(from, to) {
        Err(error) if error.kind() == ErrorKind::CrossesDevices => {
            copy_whole(from, to, stop, |_| Ok(()))?;
            File::open(to.parent().unwrap_or(to))?.sync_all()?;
            remove(from)
        }
        renamed => renamed,
    }
}

fn duplicate(from: &Path, to: &Path, keeper: &mut Keeper, stop: &Stop) -> io::Result<()> {
    copy_whole(from, to, stop, |draft| {
        for (path, found) in Tree::of([draft], Path::new(""), usize::MAX).found {
            let after = Some(Node::of(&path, &found));
            let path =
                to.iter().chain(path.iter().skip(draft.iter().count())).collect::<std::path::PathBuf>();
            keeper.steps.push(Step::Replaced { path: path.into(), before: None, after });
        }
        keeper.save()
    })
}

/// The copy is made under a hidden name, and takes its own when `is_ready` has seen it.
fn copy_whole(
    from: &Path,
    to: &Path,
    stop: &Stop,
    is_ready: impl FnOnce(&Path) -> io::Result<()>,
) -> io::Result<()> {
    let draft = paths::beside(to);
    paths::parent(from).and(paths::parent(to))?;
    let copied =
        copy(from, &draft, stop).and_then(|()| is_ready(&draft)).and_then(|()| paths::rename(&draft, to));
    copied.inspect_err(|_| _ = remove(&draft))
}

/// A link inside stays a link, so nothing outside comes along.
fn copy(from: &Path, to: &Path, stop: &Stop) -> io::Result<()> {
    let found = fs::symlink_metadata(from)?;
    if found.is_symlink() {
        return std::os::unix::fs::symlink(fs::read_link(from)?, to);
    } else if found.is_dir() {
        fs::create_dir(to)?;
        for entry in fs::read_dir(from)? {
            let entry = entry?;
            copy(&entry.path(), &to.join(entry.file_name()), stop)?;
        }
    } else {
        let (source, _) = paths::open(from)?;
        let mut copy = File::options().write(true).create_new(true).mode(found.mode()).open(to)?;
        while !stop.is_cancelled() && io::copy(&mut (&source).take(CHUNK_BYTES), &mut copy)? > 0 {}
        copy.set_modified(found.modified()?)?;
        copy.sync_all()?;
    }
    // Some disks have no modes.
    let _ = fs::set_permissions(to, found.permissions());
    if stop.is_cancelled() { Err(ErrorKind::Interrupted.into()) } else { Ok(()) }
}

fn remove(path: &Path) -> io::Result<()> {
    if fs::symlink_metadata(path)?.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }
}

pub fn trash(paths: &[String], mut keeper: Keeper, job: &mut FileJob) -> Result<Changed, Fault> {
    paths.iter().try_for_each(|path| existing(path, job.scope).map(drop))?;
    // What is in a folder goes with it.
    let is_inside = |path: &Path| {
        path.ancestors().skip(1).any(|above| paths.iter().any(|it| above.as_os_str() == it.as_str()))
    };
    let outermost: Vec<_> = paths.iter().map(Path::new).filter(|it| !is_inside(it)).collect();
    keeper.save().map_err(|error| faults::unkept(&error))?;
    let (moved, error) = trash::put(&outermost);
    let problem = error.map(|error| {
        fault!(
            "Not everything could be moved to the Trash ({error}). Ploy deletes in no other way.",
            "Nem tudo pôde ser movido para o Lixo ({error}). O Ploy não apaga de outra forma."
        )
    });
    keeper.steps = moved;
    let mut changed = Changed {
        problem: problem.or(keeper.save().err().as_ref().map(faults::unkept)).map(|it| it.0),
        ..Changed::default()
    };
    for path in outermost.into_iter().filter(|it| fs::symlink_metadata(it).is_err()) {
        changes::note_whole(&mut changed, path, ChangeKind::Trashed, job);
    }
    Ok(changed)
}
