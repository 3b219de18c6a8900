//! The files that Ploy's browser uploads and downloads.

use std::io::{Read, Write};
use std::path::Path;

use ploy_ports::{FileJob, MAX_PAGE_BYTES};
use ploy_runtime::fault;
use ploy_runtime::files::{ChangeKind, Changed, Scope, Stamp};
use ploy_runtime::text::Fault;

use crate::paths::{self, Draft};
use crate::undo::{Keeper, Node, Step};
use crate::{changes, faults, writing};

pub fn bytes(path: &str, stamp: Stamp, scope: &Scope) -> Result<Vec<u8>, Fault> {
    let unread = |error| faults::of(scope, path, &error);
    let ((file, found), mut bytes) = (paths::open(Path::new(path)).map_err(unread)?, Vec::new());
    if paths::stamp(&found) != stamp {
        return Err(writing::changed_since(scope, path));
    } else if found.len() > MAX_PAGE_BYTES {
        return Err(faults::too_large(scope, path, MAX_PAGE_BYTES));
    }
    file.take(found.len()).read_to_end(&mut bytes).map_err(unread)?;
    Ok(bytes)
}

pub fn save(name: &str, bytes: &[u8], mut keeper: Keeper, job: &mut FileJob) -> Result<Changed, Fault> {
    let (scope, mut changed) = (job.scope, Changed::default());
    let made = keeper.make_folders(Path::new(&scope.working), scope)?;
    let is_free =
        |path: &String| scope.guard(path).is_none() && matches!(paths::inspect(Path::new(path)), Ok(None));
    let name = scope.paths_for(name).find(is_free).ok_or_else(|| {
        fault!(
            "The file can't be saved in the working folder. Choose another.",
            "Não é possível guardar o ficheiro na pasta de trabalho. Escolhe outra."
        )
    })?;
    let (path, unwritten) = (Path::new(&name), |error| faults::of(scope, &name, &error));
    let mut draft = Draft::new(path, 0o666).map_err(unwritten)?;
    draft.file.write_all(bytes).map_err(unwritten)?;
    let after = Some(Node::of(path, &draft.file.metadata().map_err(unwritten)?));
    keeper.steps.push(Step::Replaced { path: path.into(), before: None, after });
    keeper.save().map_err(|error| faults::unkept(&error))?;
    draft.put_at(path, false).map_err(unwritten)?;
    made.keep();
    changes::note(&mut changed, path, ChangeKind::Created, || None, job);
    // The model has not read it.
    changed.changes.iter_mut().for_each(|it| (it.diff, it.stamp) = Default::default());
    Ok(changed)
}
