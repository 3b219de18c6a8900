//! Puts back what a call changed, wherever that is still as the call left it.

use std::ffi::OsString;
use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::{Duration, SystemTime};

use ploy_ports::FileJob;
use ploy_runtime::files::{ChangeKind, Changed, checks};
use ploy_runtime::text::{Fault, Text};
use ploy_runtime::tools::changed_since;
use ploy_runtime::{fault, text};

use super::keeper::{Keeper, Node, Step};
use super::snapshot::Started;
use crate::paths::{self, Draft};
use crate::{arranging, changes, faults};

const MAX_LEFT: usize = 20;

pub fn restore(keeper: &Keeper, job: &mut FileJob) -> Result<Changed, Fault> {
    let gone = || {
        fault!(
            "The copies that would undo it are no longer there.",
            "As cópias que o anulariam já não existem."
        )
    };
    let (steps, copies) = match Started::load(keeper) {
        Some(started) => {
            let pack = Started::pack(keeper).map_err(|_| gone())?;
            (started.compare(&pack).ok_or_else(gone)?, Some(pack))
        }
        None => (keeper.load().map_err(|_| gone())?, File::open(keeper.file("copies")).ok()),
    };
    Ok(put_back(&steps, copies.as_ref(), job))
}

fn node(path: &Path) -> io::Result<Option<Node>> {
    match paths::inspect(path) {
        // A file or a link has the place of its folder.
        Err(error) if error.kind() != ErrorKind::PermissionDenied => Ok(None),
        found => Ok(found?.map(|found| Node::of(path, &found))),
    }
}

fn is_a_folder(node: &Option<Node>) -> bool {
    matches!(node, Some(Node::Folder { .. }))
}

fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(mode))
}

struct Restorer<'a, 'b> {
    changed: Changed,
    copies: Option<&'a File>,
    job: &'a mut FileJob<'b>,
}

pub fn put_back(steps: &[Step], copies: Option<&File>, job: &mut FileJob) -> Changed {
    let mut restorer = Restorer { changed: Changed::default(), copies, job };
    let mut replaced = Vec::new();
    for step in steps.iter().rev() {
        match step {
            Step::Moved { from, to, note } => {
                restorer.move_back(Path::new(from), Path::new(to), note.as_ref())
            }
            Step::Replaced { path, before, after } => replaced.push((Path::new(path), before, after)),
        }
    }
    // From the outermost, as a folder may have to be opened before anything in it can be seen.
    replaced.reverse();
    replaced.retain(|(path, before, after)| match node(path) {
        Ok(now) if now == **after || is_a_folder(&now) && is_a_folder(after) => {
            if let Some(Node::Folder { mode }) = now {
                let _ = set_mode(path, mode | 0o700);
            }
            let is_kept = !matches!(before, Some(Node::File { copy: None, .. } | Node::Special));
            is_kept
                || restorer.leave(path, text!("No copy of it was kept.", "Não foi guardada nenhuma cópia."))
        }
        Ok(now) if now == before.as_ref().map(|it| it.with_copy(None)) => false,
        Ok(_) => restorer.leave(path, changed_since()),
        Err(error) => restorer.fail(path, &error),
    });
    // A file takes another's place in one step. Anything else must go first, from the innermost.
    replaced.reverse();
    replaced.retain(|(path, before, after)| match (before, after) {
        (_, None)
        | (Some(Node::File { .. }), Some(Node::File { .. }))
        | (Some(Node::Folder { .. }), Some(Node::Folder { .. })) => true,
        (_, Some(Node::Folder { .. })) => match fs::remove_dir(path) {
            Err(error) if error.kind() == ErrorKind::DirectoryNotEmpty => {
                before.is_some() && restorer.leave(path, changed_since())
            }
            removed => restorer.holds(path, removed),
        },
        _ => restorer.holds(path, fs::remove_file(path)),
    });
    replaced.reverse();
    replaced.retain(|(path, before, after)| {
        let made = before
            .as_ref()
            .map_or(Ok(()), |node| restorer.make(path, node, matches!(after, Some(Node::File { .. }))));
        restorer.holds(path, made)
    });
    for (path, before, _) in replaced.into_iter().rev() {
        if let Some(Node::Folder { mode }) = before {
            let _ = set_mode(path, *mode);
        }
        let kind = if before.is_some() || checks::is_cache(&restorer.job.scope.short(&paths::text(path))) {
            ChangeKind::Restored
        } else {
            ChangeKind::Removed
        };
        changes::note_whole(&mut restorer.changed, path, kind, restorer.job);
    }
    restorer.changed
}

impl Restorer<'_, '_> {
    /// Gives false, for a path that is then passed over.
    fn leave(&mut self, path: &Path, why: Text) -> bool {
        let path = paths::text(path);
        if self.changed.left.len() < MAX_LEFT && !checks::is_cache(&self.job.scope.short(&path))
            || path.contains("/.git/") && self.changed.left.is_empty()
        {
            self.changed.left.push((path, why));
        }
        false
    }

    fn fail(&mut self, path: &Path, error: &io::Error) -> bool {
        self.leave(path, faults::of(self.job.scope, path, error).0)
    }

    fn holds(&mut self, path: &Path, outcome: io::Result<()>) -> bool {
        outcome.map_or_else(|error| self.fail(path, &error), |()| true)
    }

    fn make(&self, path: &Path, node: &Node, replaces: bool) -> io::Result<()> {
        paths::make_folders(path.parent().unwrap_or(path))?;
        match node {
            Node::File { mode, stamp, .. } => {
                let mut draft = Draft::new(path, *mode)?;
                io::copy(&mut node.bytes(self.copies.ok_or(ErrorKind::NotFound)?)?, &mut draft.file)?;
                let _ = draft.file.set_permissions(Permissions::from_mode(*mode));
                // By its date, an earlier change knows it for the file that it left.
                let (epoch, span) =
                    (SystemTime::UNIX_EPOCH, Duration::from_nanos(stamp.modified.unsigned_abs()));
                draft.file.set_modified(if stamp.modified < 0 { epoch - span } else { epoch + span })?;
                draft.put_at(path, replaces)
            }
            Node::Folder { .. } => paths::make_folders(path),
            Node::Link(target) => std::os::unix::fs::symlink(target, path),
            Node::Special => Ok(()),
        }
    }

    fn move_back(&mut self, from: &Path, to: &Path, note: Option<&OsString>) {
        // The Trash may be reached through a link.
        let to = &paths::resolve_entry(to).ok().filter(|_| note.is_some()).unwrap_or_else(|| to.to_owned());
        let is_there = |path| matches!(node(path), Ok(Some(_)));
        match (is_there(from), is_there(to)) {
            (true, false) => {}
            (false, false) => {
                _ = self.leave(
                    from,
                    text!("It is no longer where Ploy put it.", "Já não está onde o Ploy o pôs."),
                )
            }
            _ => {
                let moved = paths::make_folders(from.parent().unwrap_or(from))
                    .and_then(|()| arranging::relocate(to, from, self.job.stop));
                if self.holds(from, moved) {
                    note.into_iter().for_each(|note| _ = fs::remove_file(note));
                    changes::note_whole(&mut self.changed, from, ChangeKind::Restored, self.job);
                }
            }
        }
    }
}
