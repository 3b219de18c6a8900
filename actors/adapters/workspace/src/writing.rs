//! Writing a text file whole, or not at all.

use std::fs::Metadata;
use std::io::{self, Read, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use ploy_ports::FileJob;
use ploy_runtime::fault;
use ploy_runtime::files::{ChangeKind, Changed, Scope, Stamp};
use ploy_runtime::text::Fault;

use crate::paths::{self, Draft};
use crate::undo::{Keeper, Node, Step};
use crate::{changes, faults};

const MAX_REPLACED_BYTES: u64 = 200_000_000;
const BOM: &str = "\u{feff}";

/// The text that is there, if it is still the version that may be replaced.
fn former(path: &str, stamp: Option<Stamp>, scope: &Scope) -> Result<Option<(String, Metadata)>, Fault> {
    let unread = |error| faults::of(scope, path, &error);
    let (mut file, found) = match paths::open(Path::new(path)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound && stamp.is_none() => return Ok(None),
        opened => opened.map_err(unread)?,
    };
    if stamp != Some(paths::stamp(&found)) {
        return Err(changed_since(scope, path));
    } else if found.len() > MAX_REPLACED_BYTES {
        return Err(faults::too_large(scope, path, MAX_REPLACED_BYTES));
    } else if found.permissions().readonly() {
        return Err(fault!(
            "{it} is read-only, so it was left as it is.",
            "{it} é só de leitura, por isso ficou como está.",
            it = faults::named(scope, path)
        ));
    }
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).map_err(unread)?;
    match String::from_utf8(bytes) {
        Ok(text) if !text.contains('\0') => Ok(Some((text, found))),
        Err(error) if error.utf8_error().valid_up_to() == 0 || !error.as_bytes().contains(&0) => {
            Err(faults::not_utf8(scope, path))
        }
        _ => Err(faults::binary(scope, path)),
    }
}

pub fn changed_since(scope: &Scope, path: &str) -> Fault {
    fault!(
        "{it} has changed since it was read, so it was left as it is. Read it again.",
        "{it} mudou desde que foi lido, por isso ficou como está. Volta a lê-lo.",
        it = faults::named(scope, path)
    )
}

/// With the line ends that most of `like` has.
fn ended(text: &str, like: &str) -> String {
    let is_windows = 2 * like.matches("\r\n").count() > like.matches('\n').count();
    if is_windows { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text.to_owned() }
}

pub fn write(
    path: &str,
    text: &str,
    stamp: Option<Stamp>,
    keeper: Keeper,
    job: &mut FileJob,
) -> Result<Changed, Fault> {
    let former = former(path, stamp, job.scope)?;
    let like = former.as_ref().map_or("", |(text, _)| text);
    let mark = if like.starts_with(BOM) && !text.starts_with(BOM) { BOM } else { "" };
    replace(path, &format!("{mark}{}", ended(text, like)), former, keeper, job)
}

pub fn edit(
    path: &str,
    (old, new): (&str, &str),
    all: bool,
    stamp: Option<Stamp>,
    keeper: Keeper,
    job: &mut FileJob,
) -> Result<Changed, Fault> {
    let missing = || faults::of(job.scope, path, &io::ErrorKind::NotFound.into());
    let (text, found) = former(path, stamp, job.scope)?.ok_or_else(missing)?;
    let edited = edited(&text, old, new, all).map_err(|count| {
        let it = faults::named(job.scope, path);
        match count {
            0 => fault!(
                "That text is not in {it}. Read the file, and copy the text exactly.",
                "Esse texto não está em {it}. Lê o ficheiro, e copia o texto tal como está.",
                it = it
            ),
            _ => fault!(
                "That text stands {count} times in {it}. Give more of what is around it, or use \"all\".",
                "Esse texto aparece {count} vezes em {it}. Indica mais do que o rodeia, ou usa \"all\".",
                it = it
            ),
        }
    })?;
    replace(path, &edited, Some((text, found)), keeper, job)
}

/// A line break in `old` stands for either kind, since a reading shows no difference. The error is how often it stands.
pub fn edited(text: &str, old: &str, new: &str, all: bool) -> Result<String, usize> {
    let plain = text.replace("\r\n", "\n");
    let starts: Vec<_> = plain.match_indices(old).map(|(at, _)| at).collect();
    if starts.is_empty() || !all && plain.rfind(old) != starts.first().copied() {
        return Err(if starts.len() == 1 { 2 } else { starts.len() });
    }
    // Where each Windows line break is in the plain text.
    let breaks: Vec<_> =
        text.match_indices("\r\n").enumerate().map(|(earlier, (at, _))| at - earlier).collect();
    let in_text = |at: usize| at + breaks.partition_point(|&it| it < at);
    let (mut edited, mut copied, new) = (String::new(), 0, ended(new, text));
    for start in starts {
        edited.extend([&text[copied..in_text(start)], &new]);
        copied = in_text(start + old.len());
    }
    Ok(edited + &text[copied..])
}

fn replace(
    name: &str,
    text: &str,
    former: Option<(String, Metadata)>,
    mut keeper: Keeper,
    job: &mut FileJob,
) -> Result<Changed, Fault> {
    let (path, scope, mut changed) = (Path::new(name), job.scope, Changed::default());
    if former.as_ref().is_some_and(|(old, _)| old == text) {
        return Ok(changed);
    }
    let unwritten = |error| faults::of(scope, name, &error);
    let made = keeper.make_folders(path.parent().unwrap_or(path), scope)?;
    let mut draft =
        Draft::new(path, former.as_ref().map_or(0o666, |(_, found)| found.mode())).map_err(unwritten)?;
    draft.file.write_all(text.as_bytes()).map_err(unwritten)?;
    if let Some((_, found)) = &former {
        // Only root may give a file away, and some disks have no modes.
        let _ = std::os::unix::fs::fchown(&draft.file, Some(found.uid()), Some(found.gid()));
        let _ = draft.file.set_permissions(found.permissions());
    }
    let before = former
        .as_ref()
        .map(|(old, found)| keeper.keep(Node::of(path, found), &mut old.as_bytes()))
        .transpose();
    let after = Node::of(path, &draft.file.metadata().map_err(unwritten)?);
    keeper.steps.push(Step::Replaced {
        path: path.into(),
        before: before.map_err(|it| faults::unkept(&it))?,
        after: Some(after),
    });
    keeper.save().map_err(|error| faults::unkept(&error))?;
    // Keeping the copy took a moment.
    if paths::inspect(path).map_err(unwritten)?.as_ref().map(paths::stamp)
        != former.as_ref().map(|(_, it)| paths::stamp(it))
    {
        return Err(changed_since(scope, name));
    }
    draft.put_at(path, former.is_some()).map_err(unwritten)?;
    made.keep();
    let kind = if former.is_some() { ChangeKind::Modified } else { ChangeKind::Created };
    changes::note(
        &mut changed,
        path,
        kind,
        || former.map(|it| it.0).filter(|it| it.len() as u64 <= changes::MAX_COMPARED_BYTES),
        job,
    );
    Ok(changed)
}
