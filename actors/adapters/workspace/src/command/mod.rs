//! Runs a command between a snapshot of the folders and a comparison with it.

#[cfg(target_os = "linux")]
mod bubblewrap;
mod confines;
mod output;
mod process;
#[cfg(any(target_os = "macos", test))]
mod seatbelt;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use ploy_ports::FileJob;
use ploy_runtime::fault;
use ploy_runtime::files::guarded::{self, Guard};
use ploy_runtime::files::{ChangeKind, Changed, Command, MAX_KEPT_BYTES, MAX_KEPT_FILES, Scope, Survey};
use ploy_runtime::text::{Fault, Text};
use tempfile::TempDir;

#[cfg(target_os = "linux")]
use self::bubblewrap as sandbox;
use self::confines::Confines;
#[cfg(target_os = "macos")]
use self::seatbelt as sandbox;
use crate::undo::{Keeper, Node, Snapshot, Started, Step, Tree, put_back};
use crate::{changes, checks, faults, paths};

/// After its time is up, a command's processes may take this long to go.
const WIND_DOWN: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Runner {
    /// The sandbox's program, or why there is none that works.
    sandbox: OnceLock<Result<PathBuf, Text>>,
    /// With the commands' temporary folder.
    snapshot: Mutex<(Snapshot, Option<TempDir>)>,
}

fn tree(scope: &Scope) -> Tree {
    Tree::of(scope.roots().map(Path::new), Path::new(&scope.own), MAX_KEPT_FILES)
}

fn is_too_large(tree: &Tree) -> bool {
    tree.is_cut || tree.bytes() > MAX_KEPT_BYTES
}

impl Runner {
    pub fn unconfined(&self, scope: &Scope) -> Option<Text> {
        self.sandbox.get_or_init(|| sandbox::find(scope)).clone().err()
    }

    pub fn survey(&self, job: &FileJob) -> Result<Survey, Fault> {
        let scope = job.scope;
        // Trying the sandbox is mostly waiting.
        std::thread::scope(|threads| {
            threads.spawn(|| self.unconfined(scope));
            let (is_too_large, checks) = (is_too_large(&tree(scope)), checks::of(Path::new(&scope.working)));
            Ok(Survey { unconfined: self.unconfined(scope), is_too_large, checks })
        })
    }

    pub fn run(&self, command: &Command, mut keeper: Keeper, job: &mut FileJob) -> Result<Changed, Fault> {
        let (scope, line) = (job.scope, job.secrets.reveal(&command.line)?);
        let sandbox = self.sandbox.get_or_init(|| sandbox::find(scope)).as_ref();
        let sandbox =
            if command.is_confined { Some(sandbox.map_err(|why| Fault(why.clone()))?) } else { sandbox.ok() };
        paths::make_folders(Path::new(&scope.working))
            .map_err(|error| faults::of(scope, &scope.working, &error))?;
        let tree = tree(scope);
        if command.is_undoable && is_too_large(&tree) {
            return Err(fault!(
                "The folder has just grown past what Ploy can undo, so nothing was run. Ask again.",
                "A pasta acabou de crescer para lá do que o Ploy consegue anular, por isso nada foi executado. Pede de novo."
            ));
        }
        let (snapshot, temporary) = &mut *self.snapshot.lock().unwrap_or_else(PoisonError::into_inner);
        let limit = Duration::from_secs(command.seconds.into());
        let unkept = |error: std::io::Error| {
            if job.stop.is_cancelled() { ploy_ports::faults::stopped() } else { faults::unkept(&error) }
        };
        let started = snapshot
            .take(&tree, command.is_undoable, limit + WIND_DOWN, &keeper, scope, job.stop)
            .map_err(unkept)?;
        let pack = Started::pack(&keeper).map_err(unkept)?;
        let temporary = match temporary {
            Some(temporary) => temporary,
            None => temporary.insert(
                tempfile::Builder::new().prefix("temporary").tempdir_in(&keeper.folder).map_err(unkept)?,
            ),
        };
        let ran = Confines::of(scope, &tree, temporary.path(), command.network).and_then(|confines| {
            let wrapper =
                sandbox.map(|program| sandbox::wrap(program, &confines, &keeper.folder)).transpose();
            wrapper.and_then(|wrapper| process::run(&line, wrapper, &confines, limit, job)).map_err(|error| {
                fault!(
                    "The command could not be started: {error}.",
                    "Não foi possível iniciar o comando: {error}."
                )
            })
        });
        let ran = ran.inspect_err(|_| _ = Started::finish(&[], &pack, &mut keeper))?;

        let mut changed = Changed { ran: Some(ran), ..Changed::default() };
        let steps = Some(&started).filter(|_| !tree.is_cut).and_then(|it| it.compare(&pack));
        changed.is_unknown = steps.is_none();
        let (planted, steps): (Vec<_>, Vec<_>) =
            steps.into_iter().flatten().partition(|it| sandbox.is_some() && runs_later(it, scope));
        changed.taken_back =
            put_back(&planted, Some(&pack), job).changes.into_iter().map(|it| it.path).collect();
        if let Some(Step::Replaced { path, .. }) = planted.first().filter(|_| changed.taken_back.is_empty()) {
            changed.taken_back.push(paths::text(Path::new(path)));
        }
        for step in &steps {
            let Step::Replaced { path, before, after } = step else { continue };
            snapshot.forget(path);
            let kind = match (before, after) {
                (None, _) => ChangeKind::Created,
                (_, None) => ChangeKind::Removed,
                _ => ChangeKind::Modified,
            };
            changes::note(&mut changed, Path::new(path), kind, || former(before.as_ref()?, &pack), job);
        }
        // If this fails, the snapshot stays, and undoes it as it would after a crash.
        let _ = Started::finish(&steps, &pack, &mut keeper);
        Ok(changed)
    }
}

fn former(node: &Node, pack: &File) -> Option<String> {
    let (mut copy, mut bytes) =
        (node.bytes(pack).ok().filter(|it| it.limit() <= changes::MAX_COMPARED_BYTES)?, Vec::new());
    copy.read_to_end(&mut bytes).ok().and_then(|_| changes::as_text(bytes))
}

/// Those that were there are read-only in the sandbox, which can't keep a command from making a new one.
fn runs_later(step: &Step, scope: &Scope) -> bool {
    let Step::Replaced { path, before, after: Some(after) } = step else { return false };
    let (name, path) = (paths::text(Path::new(path)), Path::new(path));
    let is_guarded = guarded::of_command(&name, &scope.home) == Some(Guard::RunsLater);
    match after {
        Node::Folder { .. } => false,
        Node::File { .. } if is_guarded => {
            !guarded::is_harmless(&name, &changes::small_text(path).unwrap_or_default())
        }
        // A file or a link of this name points git at a folder that nothing guards.
        _ => is_guarded || before.is_none() && name.to_lowercase().ends_with("/.git"),
    }
}
