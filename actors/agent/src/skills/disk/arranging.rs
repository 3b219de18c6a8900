//! Moving, copying, renaming, grouping and trashing.

use std::collections::BTreeMap;

use ploy_runtime::files::{Entry, EntryKind, ending_of, file_names, name_of};
use ploy_runtime::phrases::Phrases;
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::web::figures;
use ploy_runtime::words::{fold, words};
use serde_json::json;

use super::choosing::{self, Description, none_found};
use super::facts::some;
use super::folders::{self, Folder};
use super::operations::{HERE, spared};
use super::{Operation, documents, no_way, own_words};
use crate::clauses::clauses;
use crate::file_names::kind_of;
use crate::matching::{copied, covers, same, shares_a_word, unquoted};
use crate::run::{Flow, Run, miss};
use crate::skills::texts::editing::unchanged;
use crate::step::{Done, Step, named};

/// Each takes a call of its own.
const MAX_CALLS: usize = 100;
pub static EXCEPTING: Phrases = Phrases::new(
    "except, but (not|keep|leave), apart from, other than, (and|but) leave, excepto, exceto, menos (o|a|os|as), mas (nao|deixa|mantem|guarda), tirando",
);
static DELETING: Phrases = Phrases::including(
    &[&ploy_runtime::lexicon::requests::DELETING],
    "clear (out|away), clean (up|out), ditch, chuck, drop, can go, need, want, no longer, limp(a|e|ar), (deita|deite|deitar) * fora, \
     lixo, preciso, quero, livra, tira, throw",
);

/// Refuses a plan that would change more files than the request's words allow.
pub fn vet(step: &Step, operations: &[Operation]) -> Flow<()> {
    let changes: Vec<_> = operations
        .iter()
        .filter(|it| ["move", "copy", "trash", "group", "swap", "prefix"].contains(&it.verb))
        .collect();
    let (said, planned) = (
        words(step.words),
        operations.iter().map(|it| format!("{} {}", it.object, it.to)).collect::<Vec<_>>().join(" "),
    );
    let is_narrowed = planned.contains(" except ")
        || !spared(step.words).is_empty()
        || changes.iter().all(|it| it.object.split(" | ").all(|it| !file_names(it).is_empty()));
    let loses_a_limit =
        figures(step.words).iter().any(|it| !planned.contains(it.written) && !planned.contains(&it.value));
    let is_asked = |operation: &&Operation| {
        let names = Description::read(operation.object).names;
        let is_theirs = names == "all"
            || names == "?" && !step.before.is_empty()
            || names
                .split(" | ")
                .all(|it| shares_a_word(&format!("{} {}", step.words, step.before), &format!("{it} {it}s")));
        is_theirs && (operation.verb != "trash" || DELETING.occurs_in(&said))
    };
    let has_a_limit = EXCEPTING.occurs_in(&said) || loses_a_limit;
    let is_vetted = (is_narrowed || !has_a_limit) && changes.iter().all(is_asked);
    if !changes.is_empty() && !is_vetted {
        return miss(unsure());
    }
    Ok(())
}

fn unsure() -> Text {
    text!(
        "I wasn't sure which files you mean, so I changed none. Name them, or say it another way.",
        "Não tive a certeza de que ficheiros se trata, por isso não alterei nenhum. Indica-os, ou diz de outra forma."
    )
}

/// `others` are the step's other operations, as the model wrote them.
pub fn work(run: &mut Run, step: &Step, operation: Operation, others: &str) -> Flow<Done> {
    let Operation { verb, object, to } = operation;
    let earlier = run.file_earlier.clone();
    let object = if object == "?" { earlier.as_deref().map_or_else(|| miss(unsure()), Ok)? } else { object };
    if verb == "folder" {
        return make_folders(run, step, object);
    }
    let old = object;
    let (object, rest) = match verb {
        "group" => object.rsplit_once(" by ").unwrap_or((object, "kind")),
        "swap" => {
            let new = || Description::read(to).names;
            to.split_once(" in the names of ").map_or(("all", new()), |(new, files)| (files, unquoted(new)))
        }
        _ => (object, to),
    };
    let (folder, mut files) = choosing::files(run, step, object, rest)?;
    if let Some(list) = files.iter().find(|it| verb == "trash" && documents::is_a_list_in(step.words, it)) {
        return documents::edit(run, step, &folder.path_of(&list.path));
    }
    let spared = spared(step.words);
    if let Some(absent) =
        spared.iter().find(|name| !folder.entries.iter().any(|it| same(&it.path, name_of(name))))
    {
        return miss(none_found(absent));
    }
    files.retain(|it| !spared.iter().any(|name| same(&it.path, name_of(name))));
    let description = Description::read(object);
    if files.is_empty() && verb != "trash" && file_names(object).is_empty() {
        files = own_words::found(step, &description, to, &folder);
        if !files.is_empty() {
            run.confirm(text!("Do you mean {it}?", "Referes-te a {it}?", it = some(&files)))?;
        }
    } else if earlier.as_ref().is_some_and(|path| {
        object == path && files.iter().any(|it| !folder.path_of(&it.path).ends_with(path))
    }) {
        return miss(unsure());
    } else if files.len() > usize::from(description.names != "all") && description.get("end").is_none() {
        files = own_words::narrowed(step, operation, others, files).map_or_else(|| miss(unsure()), Ok)?;
    }
    // Each part of a list must be there, or the rest would pass for all of it.
    for part in description.names.split(" | ").filter(|it| {
        !it.contains('/') && (!file_names(it).is_empty() || verb == "trash" && object.contains(" | "))
    }) {
        if choosing::by_name(run, part, folder.entries)?.is_empty() {
            return miss(none_found(part));
        }
    }
    if files.is_empty() {
        return miss(none_found(object));
    }
    let (paths, it) = (files.iter().map(|it| folder.path_of(&it.path)).collect::<Vec<_>>(), some(&files));
    Ok(match verb {
        "trash" => {
            run.act("trash_files", json!({ "paths": paths }))?;
            text!("I moved {it} to the Trash.", "Movi {it} para o Lixo.", it = it).into()
        }
        "group" => group(run, &folder, &files, rest)?,
        "swap" | "prefix" => {
            let (old, new) = (if verb == "swap" { own_text(step, old)? } else { "" }, own_text(step, rest)?);
            rename_each(run, &folder, &files, |name| {
                if verb == "prefix" { format!("{new}{name}") } else { name.replace(old, new) }
            })?
        }
        _ => transfer(run, step, verb, (&folder, &files), rest)?,
    })
}

/// A piece of a name, as the person gave it.
fn own_text<'a>(step: &Step<'a>, text: &str) -> Flow<&'a str> {
    let marks =
        [("space", " "), ("espac", " "), ("underscore", "_"), ("dash", "-"), ("hyphen", "-"), ("hifen", "-")];
    let mark = marks.into_iter().find(|(name, mark)| {
        fold(step.words).contains(name) && (fold(text).starts_with(name) || text == *mark)
    });
    mark.map(|it| it.1)
        .or(copied(step.words, text))
        .filter(|it| !it.contains('/'))
        .map_or_else(|| miss(no_way()), Ok)
}

fn make_folders(run: &mut Run, step: &Step, object: &str) -> Flow<Done> {
    let description = Description::read(object);
    let is_for_here = |it: &&str| covers(it, description.names) && HERE.occurs_in(&words(it));
    let above = match clauses(step.words).iter().any(is_for_here) && description.get("in").is_none() {
        true => Folder::list(run, &run.prompt.scope.working, None, None)?,
        false => folders::source(run, step, description.get("in"), description.names)?,
    };
    let mut reports = Vec::new();
    for name in description.names.split(" | ").flat_map(|it| it.split(", ")) {
        if folders::existing(run, &above, name)?.is_some() && folders::named(run, name).is_none() {
            reports.push(text!("{it} was already there.", "{it} já existia.", it = named(name)));
            continue;
        }
        let path = folders::new_path(run, step, &above.path, name)?;
        run.act("make_folder", json!({ "path": path }))?;
        reports.push(text!("I made {it}.", "Criei {it}.", it = named(&run.prompt.scope.short(&path))));
    }
    Ok(Text::join(reports, " ").into())
}

fn transfer(
    run: &mut Run,
    step: &Step,
    verb: &str,
    (from, files): (&Folder, &[&Entry]),
    to: &str,
) -> Flow<Done> {
    let target = Description::read(to);
    let inside = target.get("in").filter(|it| copied(step.words, it).is_some());
    let inside = inside.map(|name| folders::existing(run, from, name)).transpose()?.flatten();
    // Of files that are elsewhere, "here" can only say where they go.
    let here = Some(run.prompt.scope.working.clone())
        .filter(|_| HERE.occurs_in(&words(step.words)) && verb != "rename");
    let (to, within) = (target.names, inside.as_ref().or(here.as_ref()).unwrap_or(&from.path));
    let existing = if inside.is_some() || to.is_empty() { None } else { folders::existing(run, from, to)? };
    // With no ending, a new name is told from a new folder only by the request's words.
    let says_folder = shares_a_word(step.words, "folder pasta directory")
        && files.iter().all(|it| it.kind != EntryKind::Folder);
    let is_a_name = existing.is_none()
        && files.len() == 1
        && (!ending_of(to).is_empty() || verb != "move" && !says_folder || verb == "rename");
    let (tool, it) = (if verb == "copy" { "copy_files" } else { "move_files" }, some(files));
    let mut path = existing.map_or_else(|| folders::new_path(run, step, within, to), Ok)?;
    if let Some(ending) = files[0]
        .path
        .rsplit_once('.')
        .map(|it| it.1)
        .filter(|_| is_a_name && files[0].kind == EntryKind::File && ending_of(&path).is_empty())
    {
        path = format!("{path}.{ending}");
    } else if !is_a_name && (!ending_of(&path).is_empty() || verb == "rename" && from.subfolder(to).is_none())
    {
        return miss(text!(
            "Several files fit, and they can't all have that name: {it}.",
            "Há vários ficheiros possíveis, e não podem ter todos esse nome: {it}.",
            it = it
        ));
    }
    let paths: Vec<_> = files.iter().map(|it| from.path_of(&it.path)).filter(|it| *it != path).collect();
    run.act(
        tool,
        json!({ "paths": paths, "to": if is_a_name { path.clone() } else { format!("{path}/") } }),
    )?;
    let there = named(&if path == run.prompt.scope.working {
        name_of(&path).to_owned()
    } else {
        run.prompt.scope.short(&path)
    });
    Ok(match verb {
        "copy" => text!("I copied {it} to {there}.", "Copiei {it} para {there}.", it = it, there = there),
        "rename" if is_a_name => {
            text!("I renamed {it} to {there}.", "Mudei o nome de {it} para {there}.", it = it, there = there)
        }
        _ => text!("I moved {it} to {there}.", "Movi {it} para {there}.", it = it, there = there),
    }
    .into())
}

fn too_many() -> Text {
    text!(
        "I can do that for {MAX_CALLS} at a time. Ask for fewer.",
        "Só o faço para {MAX_CALLS} de cada vez. Pede menos."
    )
}

fn rename_each(run: &mut Run, folder: &Folder, files: &[&Entry], new: impl Fn(&str) -> String) -> Flow<Done> {
    let pairs: Vec<_> =
        files.iter().map(|it| (*it, new(&it.path))).filter(|(old, new)| old.path != *new).collect();
    if pairs.len() > MAX_CALLS {
        return miss(too_many());
    } else if let Some((_, taken)) =
        pairs.iter().find(|(_, new)| folder.entries.iter().any(|it| it.path == *new))
    {
        return miss(text!("{it} already exists.", "{it} já existe.", it = named(taken)));
    }
    let Some((first, example)) = pairs.first() else { return unchanged() };
    for (old, new) in &pairs {
        run.act("move_files", json!({ "paths": [folder.path_of(&old.path)], "to": folder.path_of(new) }))?;
    }
    let count = pairs.len();
    Ok(text!(
        "I renamed {count}, as in {old} to {new}.",
        "Mudei o nome de {count}, como {old} para {new}.",
        old = named(&first.path),
        new = named(example)
    )
    .into())
}

fn group(run: &mut Run, folder: &Folder, files: &[&Entry], by: &str) -> Flow<Done> {
    let mut groups = BTreeMap::<String, Vec<String>>::new();
    for file in files.iter().filter(|it| it.kind == EntryKind::File) {
        let name = match by {
            "year" => file.modified.get(..4).map(str::to_owned),
            "month" | "date" => file.modified.get(..7).map(str::to_owned),
            "extension" => Some(ending_of(&file.path)).filter(|it| !it.is_empty()),
            "kind" | "type" => Some(kind_of(&file.path).get(run.lang).to_owned()),
            _ => return miss(no_way()),
        };
        name.into_iter().for_each(|name| groups.entry(name).or_default().push(folder.path_of(&file.path)));
    }
    if groups.len() > MAX_CALLS {
        return miss(too_many());
    } else if groups.is_empty() {
        return unchanged();
    }
    for (name, paths) in &groups {
        run.act("move_files", json!({ "paths": paths, "to": folder.subfolder(name).unwrap_or_else(|| folder.path_of(name)) + "/" }))?;
    }
    let told =
        groups.iter().map(|(name, paths)| format!("{name} ({})", paths.len())).collect::<Vec<_>>().join(", ");
    Ok(text!("I sorted the files into folders: {told}.", "Arrumei os ficheiros em pastas: {told}.").into())
}
