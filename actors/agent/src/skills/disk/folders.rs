//! Which folder a step works in, and which one it means by a name.

use ploy_runtime::files::{
    Entry, EntryKind, FileAnswer, MAX_PATHS, Mention, ending_of, file_names, mentions, name_of, parent_of,
};
use ploy_runtime::text;
use ploy_runtime::words::fold;
use serde_json::json;

use super::documents::is_a_table;
use super::{answer_of, no_way, own_name};
use crate::matching::{covers, mentions as mentions_label, same, unquoted};
use crate::run::{Flow, Run, miss};
use crate::step::Step;

pub struct Folder<'a> {
    pub path: String,
    pub entries: &'a [Entry],
    pub checks: &'a [String],
    /// It has no more than those.
    pub is_whole: bool,
}

impl<'a> Folder<'a> {
    pub fn list(run: &mut Run<'a>, path: &str, pattern: Option<&str>, order: Option<&str>) -> Flow<Self> {
        let listed = run.act("list_files", json!({ "path": path, "pattern": pattern, "order": order }))?;
        let Some(FileAnswer::Listed(listing)) = answer_of(listed) else { return miss(no_way()) };
        let is_whole = listing.entries.len() as u64 == listing.files + listing.folders;
        Ok(Self { path: path.to_owned(), entries: &listing.entries, checks: &listing.checks, is_whole })
    }

    /// A part of it is never taken for the whole.
    pub fn whole(self) -> Flow<Self> {
        if self.is_whole {
            return Ok(self);
        }
        miss(text!(
            "The folder has more than {MAX_PATHS} files. Name a smaller one, or use a larger model.",
            "A pasta tem mais de {MAX_PATHS} ficheiros. Indica uma mais pequena, ou usa um modelo maior."
        ))
    }

    pub fn path_of(&self, name: &str) -> String {
        format!("{}/{name}", self.path.trim_end_matches('/'))
    }

    /// By its very name, or else by the only one with those words.
    pub fn subfolder(&self, name: &str) -> Option<String> {
        let folders = || self.entries.iter().filter(|it| it.kind == EntryKind::Folder).map(|it| &it.path);
        let mut alike = folders().filter(|it| covers(it, name) && covers(name, it));
        let found = folders().find(|it| *it == name).or(folders().find(|it| same(it, name)));
        found.or(alike.next().filter(|_| alike.next().is_none())).map(|it| self.path_of(it))
    }
}

fn bare(name: &str) -> &str {
    let name = unquoted(name).trim_end_matches('/');
    let name = ["the ", "my ", "folder ", "pasta "]
        .iter()
        .fold(name, |name, word| name.strip_prefix(word).unwrap_or(name));
    name.strip_suffix(" folder").unwrap_or(name)
}

fn is_here(name: &str) -> bool {
    ["", ".", "here", "this", "aqui", "esta", "desta", "current", "folder", "pasta"]
        .contains(&fold(name).as_str())
}

/// One that the person has named in the conversation, by path or as one of their usual folders.
pub fn named(run: &Run, name: &str) -> Option<String> {
    let (scope, name) = (&run.prompt.scope, bare(name));
    let usual = |name: &str| match mentions(&format!("pasta {name}")).pop() {
        Some(Mention::Known { folder, name: said, .. }) if said == name => Some(folder),
        _ => None,
    };
    let is_it = |path: &&String| {
        let from_home = path.strip_prefix(&scope.home).map(|rest| format!("~{rest}"));
        [Some((*path).clone()), from_home, Some(name_of(path).to_owned())]
            .iter()
            .flatten()
            .any(|it| fold(it) == fold(name))
            || usual(name.trim_start_matches("~/")).is_some_and(|it| usual(name_of(path)) == Some(it))
    };
    scope.named.iter().rfind(is_it).cloned()
}

/// A request with a path for each usual folder that it calls by another name, which a model would translate.
pub fn with_paths(run: &Run, request: &str) -> String {
    mentions(request).iter().fold(request.to_owned(), |request, mention| {
        let Mention::Known { name, .. } = mention else { return request };
        match named(run, name).filter(|path| !same(name_of(path), name)) {
            Some(path) => request.replace(name, &run.prompt.scope.short(&path)),
            None => request,
        }
    })
}

/// The folder that a step's files are in: the one that the model gives, or else the first that the request names
/// and that they don't go to.
pub fn source<'a>(run: &mut Run<'a>, step: &Step, given: Option<&str>, to: &str) -> Flow<Folder<'a>> {
    let (prompt, to) = (run.prompt, named(run, to));
    let said = format!("{} {}", step.words, step.before);
    let given = given.map(bare).filter(|it| !is_here(it));
    if let Some(path) = given.and_then(|it| named(run, it)).filter(|it| Some(it) != to.as_ref()) {
        return Folder::list(run, &path, None, None);
    }
    let as_folder =
        |path: &String| if ending_of(path).is_empty() { path.clone() } else { parent_of(path).to_owned() };
    let in_request = prompt.named.iter().find(|it| Some(*it) != to.as_ref() && ending_of(it).is_empty());
    // A follow-up goes on where the conversation was.
    let earlier =
        run.folder_earlier.as_ref().filter(|_| prompt.named.iter().all(|it| Some(it) == to.as_ref()));
    let path = in_request.or(earlier).map_or_else(|| prompt.scope.working.clone(), as_folder);
    let path = if prompt.scope.holds(&path) { path } else { prompt.scope.working.clone() };
    let folder = Folder::list(run, &path, None, None)?;
    let Some(name) =
        given.filter(|it| covers(&said, it) && !same(it, name_of(&path)) && named(run, it).is_none())
    else {
        return Ok(folder);
    };
    let path = match folder.subfolder(name) {
        Some(path) => path,
        None if name.contains('/') || folder.path != prompt.scope.working => name.to_owned(),
        // The model gives a table as the place of its rows.
        None if folder.entries.iter().any(|it| is_a_table(&it.path) && mentions_label(name, &it.path)) => {
            return Ok(folder);
        }
        None => {
            return miss(text!(
                "I don't see a folder {it} here. Give its path.",
                "Não vejo aqui uma pasta {it}. Indica o caminho dela.",
                it = crate::step::named(name)
            ));
        }
    };
    let path = if path.starts_with(['/', '~']) { path } else { format!("{}/{path}", prompt.scope.working) };
    Folder::list(run, &path, None, None)
}

/// The folder with this name, if there is one near the files or in the working folder.
pub fn existing(run: &mut Run, from: &Folder, name: &str) -> Flow<Option<String>> {
    let (name, working) = (bare(name), run.prompt.scope.working.clone());
    if let Some(path) = named(run, name).filter(|it| ending_of(it).is_empty()).or(from.subfolder(name)) {
        return Ok(Some(path));
    } else if from.path == working {
        return Ok(None);
    } else if is_here(name) || same(name, name_of(&working)) {
        return Ok(Some(working));
    }
    Ok(Folder::list(run, &working, None, None)?.subfolder(name))
}

/// The path for a name of the person's own: as they wrote it if it is a path, and else in this folder.
pub fn new_path(run: &Run, step: &Step, folder: &str, name: &str) -> Flow<String> {
    let whole =
        file_names(step.words).into_iter().find(|it| it.contains('/') && name_of(it) == name_of(name));
    let name = whole.map_or_else(|| own_name(step, bare(name)), |it| Ok(it.to_owned()))?;
    Ok(named(run, &name).unwrap_or_else(|| {
        if name.starts_with(['/', '~']) { name } else { format!("{}/{name}", folder.trim_end_matches('/')) }
    }))
}
