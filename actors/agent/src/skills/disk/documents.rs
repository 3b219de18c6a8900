//! Finding the one file that a step means, and reading, writing or editing it.

use std::collections::BTreeMap;

use ploy_runtime::files::{Entry, EntryKind, FileAnswer, Format, ending_of, file_names, name_of};
use ploy_runtime::text;
use ploy_runtime::text::Lang;
use ploy_runtime::web::terms;
use ploy_runtime::words::{fold, words};
use serde_json::json;

use super::choosing::{self, Description, none_found};
use super::folders::{self, Folder};
use super::operations::is_a_place_in;
use super::{Operation, answer_of, no_way, tables};
use crate::document::{self, Document};
use crate::matching::shares_a_word;
use crate::run::{Flow, Halt, Run, miss};
use crate::skills::texts::writing as texts;
use crate::skills::{answer, wishes};
use crate::step::{Done, Step, named};

const MAX_OFFERED: usize = 6;
/// With no name to go by, so many of the request's words are searched for.
const MAX_SEARCHES: usize = 3;

pub fn is_a_table(path: &str) -> bool {
    Format::of(path) == Format::Workbook || ["csv", "tsv"].contains(&ending_of(path).as_str())
}

/// `is_of_rows` says that it is a table. The file that is to be `saved` is not it, unless the model says so.
fn find(run: &mut Run, step: &Step, object: &str, is_of_rows: bool, saved: Option<&str>) -> Flow<String> {
    let (prompt, mut description) = (run.prompt, Description::read(object));
    if folders::named(run, description.names).is_some_and(|it| ending_of(&it).is_empty()) {
        description.names = "?";
    }
    let in_request = file_names(step.words);
    let written = in_request
        .iter()
        .find(|it| fold(object).contains(&fold(name_of(it))))
        .or(in_request.iter().find(|it| Some(**it) != saved || object == "?"));
    let is_it = |path: &&String| written.is_none_or(|name| fold(path).ends_with(&fold(name_of(name))));
    let mut at_hand =
        prompt.attached.iter().chain(&prompt.named).filter(|it| !ending_of(it).is_empty()).filter(is_it);
    if let Some(path) = at_hand.clone().find(|it| is_a_table(it) == is_of_rows).or(at_hand.next()) {
        return Ok(path.clone());
    } else if let Some(name) = written.filter(|it| it.contains('/')) {
        return Ok((*name).to_owned());
    }
    let earlier = run.file_earlier.clone().filter(|it| written.is_none() && (!is_of_rows || is_a_table(it)));
    if let Some(path) = earlier.clone().filter(|it| {
        object == "?" || shares_a_word(name_of(it), object) || !shares_a_word(step.words, object)
    }) {
        return Ok(path);
    }
    let mut folder = match folders::source(run, step, description.get("in").filter(|_| written.is_none()), "")
    {
        // A model gives a condition on the rows as a place.
        Err(Halt::Miss(_))
            if is_of_rows && run.has_gone_well() && !shares_a_word(step.words, "folder pasta") =>
        {
            folders::source(run, step, None, "")?
        }
        folder => folder?,
    };
    let wanted = written.copied().unwrap_or(description.names);
    let is_readable = |it: &&Entry| {
        it.kind == EntryKind::File && (written.is_some() || !is_of_rows || is_a_table(&it.path))
    };
    let mut found = Vec::new();
    for is_deep in [false, true] {
        if is_deep && folder.entries.iter().any(|it| it.kind == EntryKind::Folder) {
            folder = Folder::list(run, &folder.path, Some("**/*"), None)?;
        }
        // A name with spaces stands whole in the request.
        found = folder
            .entries
            .iter()
            .filter(|it| {
                written.is_some()
                    && fold(name_of(&it.path)).ends_with(&fold(wanted))
                    && fold(step.words).contains(&fold(name_of(&it.path)))
            })
            .collect();
        if written.is_none() && wanted != "?" {
            found = choosing::fitting(run, step, &description, &folder)?;
        }
        // The model takes any document with figures for a table, and a folder for what is in it.
        if let [Entry { kind: EntryKind::Folder, path, .. }] = found[..] {
            folder = Folder::list(run, &folder.path_of(path), None, None)?;
            found = folder.entries.iter().collect();
        }
        let has_a_table = found.iter().any(is_readable);
        found.retain(|it| if has_a_table { is_readable(it) } else { it.kind == EntryKind::File });
        if !found.is_empty() {
            break;
        }
    }
    if found.is_empty() && written.is_none() {
        if let Some(path) = earlier {
            return Ok(path);
        }
        let has_a_table = folder.entries.iter().any(|it| is_readable(&it));
        let among =
            folder.entries.iter().filter(|it| is_readable(it) || !has_a_table && it.kind == EntryKind::File);
        found = likeliest(run, step, &folder, among.clone().collect())?;
        if found.is_empty() && among.clone().next().is_some() {
            let words = &choosing::translated(run, step.words)?;
            found = likeliest(run, &Step { words, ..*step }, &folder, among.collect())?;
        }
    } else if found.len() > 1 && written.is_none() {
        found =
            Some(likeliest(run, step, &folder, found.clone())?).filter(|it| !it.is_empty()).unwrap_or(found);
    }
    let names: Vec<_> = found.iter().take(MAX_OFFERED).map(|it| it.path.clone()).collect();
    match &names[..] {
        [] => miss(none_found(if wanted == "?" { step.words } else { wanted })),
        [only] => Ok(folder.path_of(only)),
        _ => {
            Ok(folder
                .path_of(run.ask(&text!("Which file do you mean?", "A que ficheiro te referes?"), &names)?))
        }
    }
}

/// Those whose names or texts have the most of the request's words.
fn likeliest<'a>(run: &mut Run, step: &Step, folder: &Folder, among: Vec<&'a Entry>) -> Flow<Vec<&'a Entry>> {
    if among.len() < 2 {
        return Ok(among);
    }
    let asked = terms(step.words);
    let stem = |it: &Entry| terms(it.path.rsplit_once('.').map_or(&it.path, |it| it.0));
    let mut scores: BTreeMap<_, _> = among
        .iter()
        .map(|it| (folder.path_of(&it.path), 2 * stem(it).iter().filter(|it| asked.contains(it)).count()))
        .collect();
    let best = scores.values().copied().max().unwrap_or_default();
    if best == 0 || scores.values().filter(|it| **it == best).count() > 1 {
        let mut telling: Vec<_> =
            words(step.words).into_iter().filter(|it| it.len() > 3 && !terms(it).is_empty()).collect();
        telling.sort_by_key(|it| std::cmp::Reverse(it.len()));
        for word in telling.iter().take(MAX_SEARCHES) {
            let searched =
                run.act("search_files", json!({ "text": terms(word).concat(), "path": folder.path }))?;
            let Some(FileAnswer::Found(found)) = answer_of(searched) else { continue };
            scores
                .iter_mut()
                .filter(|(path, _)| found.hits.iter().any(|it| it.path == **path))
                .for_each(|(_, score)| *score += 1);
        }
    }
    let best = scores.values().copied().max().unwrap_or_default();
    Ok(among
        .into_iter()
        .filter(|it| {
            scores.get(&folder.path_of(&it.path)) == Some(&best) && (best > 0 || is_a_table(&it.path))
        })
        .collect())
}

/// The request as if it were about an open text. A file's name would pass for words to find, or to write.
fn without_name(run: &Run, step: &Step, path: &str) -> String {
    let name = file_names(step.words).into_iter().find(|it| fold(path).ends_with(&fold(name_of(it))));
    let name = Some(name_of(path)).filter(|it| it.contains(' ') && step.words.contains(it)).or(name);
    name.map_or_else(
        || step.words.to_owned(),
        |name| {
            let before = words(step.words.split(name).next().unwrap_or_default());
            let instead = match before.last().map(String::as_str) {
                Some("file" | "ficheiro" | "arquivo") => "",
                _ if run.lang == Lang::Pt => "documento",
                Some("the" | "my") => "document",
                _ => "the document",
            };
            step.words.replace(name, instead)
        },
    )
}

pub fn consult(run: &mut Run, step: &Step, operation: Operation, saved: Option<&str>) -> Flow<Done> {
    let path = find(run, step, operation.object, operation.verb == "table", saved)?;
    let question = without_name(run, step, &path);
    if is_a_table(&path)
        && let Some(done) = tables::work(run, step, &question, &path, saved)?
    {
        return Ok(done);
    } else if operation.verb == "edit" || saved.is_none() && tables::asks_for_a_change(&question) {
        return edit(run, step, &path);
    } else if Format::of(&path) == Format::Picture {
        return miss(text!(
            "This model can't see pictures. Choose one that has vision.",
            "Este modelo não vê imagens. Escolhe um com visão."
        ));
    }
    let whole = document::read_file(run, &path)?;
    let text = answer::counted(&question, whole);
    let file = named(name_of(&path));
    let Some(found) = answer::from_text(run, &question, &text)? else {
        return miss(text!("{it} doesn't say.", "{it} não o diz.", it = file));
    };
    let report = text!("{found}\n(From {it}.)", "{found}\n(De {it}.)", it = file);
    match saved {
        Some(name) => {
            run.tell(report);
            save(run, step, name, &found)
        }
        None => Ok(Done { report, text: Some(found) }),
    }
}

/// Has the skills for documents work on a file.
fn in_file(
    run: &mut Run,
    step: &Step,
    path: &str,
    is_new: bool,
    work: impl FnOnce(&mut Run, &Step) -> Flow<Done>,
) -> Flow<Done> {
    if Format::of(path) != Format::Plain {
        return miss(text!(
            "I can only write plain text files. Open {it} in its app, and ask again there.",
            "Só escrevo ficheiros de texto simples. Abre {it} na sua aplicação, e volta a pedir lá.",
            it = named(name_of(path))
        ));
    }
    let words = without_name(run, step, path);
    let (file, step) =
        (Document::File { path: path.to_owned(), is_new }, Step { words: &words, wish: &words, ..*step });
    document::with(run, file, |run| work(run, &step))
}

pub fn edit(run: &mut Run, step: &Step, path: &str) -> Flow<Done> {
    in_file(run, step, path, false, |run, step| {
        wishes::meet(run, step, false, false)?.map_or_else(|| miss(no_way()), Ok)
    })
}

/// Edits the list that a step speaks of as a place, as in "take it off my packing list". Nothing, if there is none.
pub fn edit_the_list(run: &mut Run, step: &Step) -> Flow<Option<Done>> {
    if !run.prompt.scope.is_spoken_of || !tables::asks_for_a_change(step.words) {
        return Ok(None);
    }
    let folder = folders::source(run, step, None, "")?;
    let list = folder.entries.iter().find(|it| is_a_list_in(step.words, it));
    list.map(|it| edit(run, step, &folder.path_of(&it.path))).transpose()
}

pub fn is_a_list_in(request: &str, entry: &Entry) -> bool {
    entry.kind == EntryKind::File
        && Format::of(&entry.path) == Format::Plain
        && is_a_place_in(request, &entry.path)
}

/// Where a file of the person's naming goes, and whether it has yet to be made.
pub fn place(run: &mut Run, step: &Step, name: &str) -> Flow<(String, bool)> {
    let description = Description::read(name);
    let folder = match description.get("in") {
        Some(inside) if shares_a_word(step.words, inside) => {
            folders::source(run, step, Some(inside), "")?.path
        }
        _ => run.prompt.scope.working.clone(),
    };
    let name = file_names(step.words)
        .into_iter()
        .rfind(|it| description.names == "?" || fold(it) == fold(description.names))
        .unwrap_or(description.names);
    let mut path = folders::new_path(run, step, &folder, name)?;
    if ending_of(&path).is_empty() {
        path += if ending_of(name) == "csv" { ".csv" } else { ".txt" };
    }
    // A failed look would stand in the task's notes, and the folder may be as new as the file.
    let scope = &run.prompt.scope;
    let root = scope
        .roots()
        .filter(|root| ploy_runtime::files::is_within(&path, root) && *root != path)
        .max_by_key(|it| it.len());
    let is_there = match root.map(str::to_owned) {
        Some(root) => Folder::list(
            run,
            &root,
            Some(&path[root.len() + 1..].replace(['[', ']', '{', '}', '\\'], "?")),
            None,
        )?
        .entries
        .first()
        .map(|it| format!("{root}/{}", it.path)),
        None => (run.call("list_files", json!({ "path": path }))?.outcome
            == ploy_runtime::event::Outcome::Done)
            .then(|| path.clone()),
    };
    Ok((is_there.clone().unwrap_or(path), is_there.is_none()))
}

pub fn create(run: &mut Run, step: &Step, name: &str) -> Flow<Done> {
    if !shares_a_word(step.words, "empty blank vazio branco") && step.words.split_whitespace().count() > 8 {
        return write(run, step, name);
    }
    let (path, is_new) = place(run, step, name)?;
    let it = named(&run.prompt.scope.short(&path));
    if !is_new {
        return Ok(text!("{it} was already there.", "{it} já existia.", it = it).into());
    }
    run.act("write_file", json!({ "path": path, "text": "" }))?;
    Ok(text!("I made {it}.", "Criei {it}.", it = it).into())
}

/// What is in the file already stays.
pub fn write(run: &mut Run, step: &Step, name: &str) -> Flow<Done> {
    let (path, is_new) = place(run, step, name)?;
    in_file(run, step, &path, is_new, texts::dictate)
}

pub fn save(run: &mut Run, step: &Step, name: &str, result: &str) -> Flow<Done> {
    let (path, is_new) = place(run, step, name)?;
    in_file(run, &Step { result, ..*step }, &path, is_new, texts::carry)?;
    Ok(text!("I saved it in {it}.", "Guardei-o em {it}.", it = named(&run.prompt.scope.short(&path))).into())
}
