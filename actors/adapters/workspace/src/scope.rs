//! Settles a task's working folder, and finds what its request names.

use std::path::{Path, PathBuf};

use ploy_ports::Folder;
use ploy_runtime::fault;
use ploy_runtime::files::{FolderSource, Format, KnownFolder, MAX_PATHS, Mention, Scope, ending_of};
use ploy_runtime::text::Fault;
use ploy_runtime::web::terms;

use crate::{faults, paths};

pub fn settle(
    folder: &Folder,
    own: &Path,
    mentions: &[Mention],
    attached: &[PathBuf],
) -> Result<Scope, Fault> {
    let real = |path: &Path| std::path::absolute(path).and_then(|it| paths::resolve(&it));
    let home = dirs::home_dir().and_then(|it| real(&it).ok()).unwrap_or_else(|| own.to_owned());
    let is_narrow = |path: &PathBuf| !home.starts_with(path);
    let mut scope = Scope {
        home: paths::text(&home),
        own: paths::text(&real(own).unwrap_or_default()),
        ..Scope::default()
    };
    let expanded =
        |path: &Path| path.strip_prefix("~").map_or_else(|_| path.to_owned(), |rest| home.join(rest));
    let usual = || (known(KnownFolder::Documents, &home).join("Ploy"), FolderSource::Usual);
    let (working, source) = match folder {
        Folder::Given(path) => (expanded(path), FolderSource::Given),
        Folder::Chosen(path) => (expanded(path), FolderSource::Usual),
        Folder::Current => std::env::current_dir()
            .ok()
            .filter(is_narrow)
            .map_or_else(usual, |it| (it, FolderSource::Current)),
        Folder::Usual => usual(),
    };
    let working = real(&working).map_err(|error| faults::of(&scope, &working, &error))?;
    if source == FolderSource::Given && !working.is_dir() {
        return Err(fault!(
            "{it} is not a folder. Give --folder one that exists.",
            "{it} não é uma pasta. Indica em --folder uma que exista.",
            it = faults::named(&scope, &working)
        ));
    }
    for path in attached {
        let opened = real(&expanded(path)).and_then(|real| paths::open(&real).map(|_| real));
        scope.attached.push(paths::text(&opened.map_err(|error| faults::of(&scope, path, &error))?));
    }
    let find = |mention: &Mention| match mention {
        Mention::Path(readings) => {
            let all: Vec<_> =
                readings.iter().filter_map(|it| real(&working.join(expanded(Path::new(it)))).ok()).collect();
            // One that is yet to be made ends at its first space. At the top of the disk, it is more likely a slash in a sentence.
            all.iter()
                .rfind(|it| it.exists())
                .or(all.first().filter(|it| it.components().count() > 2))
                .cloned()
        }
        Mention::Nouns(_) => None,
        Mention::Known { name, is_theirs: false, .. } if working.join(name).is_dir() => None,
        Mention::Known { folder, name, .. } => [home.join(name), known(*folder, &home)]
            .iter()
            .find(|it| it.is_dir())
            .and_then(|it| real(it).ok()),
    };
    for path in mentions.iter().filter_map(find).filter(is_narrow).map(|it| paths::text(&it)) {
        scope.named.extend(Some(path).filter(|it| !scope.named.contains(it)));
    }
    let is_spoken_of =
        mentions.iter().any(|it| matches!(it, Mention::Nouns(nouns) if has_a_document(&working, nouns)));
    Ok(Scope { working: paths::text(&working), source, is_spoken_of, ..scope })
}

/// Whether a document at the top of a folder has a name that starts with one of some words.
fn has_a_document(folder: &Path, nouns: &[String]) -> bool {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten().take(MAX_PATHS);
    entries.map(|it| it.file_name().to_string_lossy().into_owned()).any(|name| {
        let is_a_document = !matches!(Format::of(&name), Format::Plain | Format::Picture)
            || ["txt", "md", "csv", "tsv"].contains(&ending_of(&name).as_str());
        is_a_document
            && terms(&name.replace(char::is_numeric, " ")).first().is_some_and(|it| nouns.contains(it))
    })
}

/// A system with no names of its own for them has the English ones, or gives the home folder for each.
fn known(folder: KnownFolder, home: &Path) -> PathBuf {
    let (found, usual) = match folder {
        KnownFolder::Downloads => (dirs::download_dir(), "Downloads"),
        KnownFolder::Desktop => (dirs::desktop_dir(), "Desktop"),
        KnownFolder::Documents => (dirs::document_dir(), "Documents"),
        KnownFolder::Pictures => (dirs::picture_dir(), "Pictures"),
        KnownFolder::Music => (dirs::audio_dir(), "Music"),
        KnownFolder::Videos => (dirs::video_dir(), "Videos"),
    };
    found.filter(|it| it != home).unwrap_or_else(|| home.join(usual))
}
