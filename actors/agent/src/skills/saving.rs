//! Saving, exporting and opening a document, through the app's own dialogs.

use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Element, Flags, Observation, Role, Window, WindowKind};
use ploy_runtime::text;
use ploy_runtime::web::terms;
use ploy_runtime::words::words;
use serde_json::json;

use super::command;
use crate::file_names::ending;
use crate::glossary::means;
use crate::matching::{copied, offset, quotations, same, shares_a_word};
use crate::prompts::PATH;
use crate::run::{Flow, Run, miss};
use crate::skills::file_manager::listing;
use crate::skills::forms::dialogs;
use crate::step::{Done, Step, named, no_way};
use crate::window::{has_dialog, reachable, window_kind};

/// What may follow a Save window: a question about replacing, and one about the format or its options.
const MAX_QUESTIONS: usize = 3;
/// People name these formats by their apps.
const FORMATS: [(&str, &str); 3] = [("Word", "docx"), ("Excel", "xlsx"), ("PowerPoint", "pptx")];

/// A wish to save under the same name, which is believed of a request with so few words.
static PLAIN: Phrases =
    Phrases::new("save (it|), save (the|my) (file|changes|document|sheet|spreadsheet|note|work)");
const MAX_PLAIN_TERMS: usize = 1;
/// The usual folders whose English names a model knows them by.
static FOLDERS: Phrases = Phrases::new("transferencias, ambiente de trabalho, imagens, pasta, folder");

/// The path that the step gives. It may be only an ending, such as `.pdf`, and is empty if there is none.
fn path(run: &mut Run, step: &Step) -> Flow<String> {
    if let Some(path) = written_path(step.words) {
        return Ok(path.to_owned());
    }
    if PLAIN.is_all_of(&words(step.wish)) && terms(step.words).len() <= MAX_PLAIN_TERMS {
        return Ok(String::new());
    }
    let mut path = run.write(&PATH, step.words, 60)?;
    // A model also makes up a folder, and misspells a name that its account has right.
    if let Some((folder, name)) = path.rsplit_once('/').filter(|_| !FOLDERS.occurs_in(&words(step.words)))
        && !shares_a_word(step.words, folder)
    {
        path = name.to_owned();
    }
    let quoted = quotations(step.wish).pop().and_then(|it| copied(step.words, &step.wish[it]));
    if let Some((name, (stem, kind))) = quoted.zip(path.rsplit_once('.'))
        && !stem.contains('/')
        && copied(step.words, stem).is_none()
    {
        path = if ending(name).is_some() { name.to_owned() } else { format!("{name}.{kind}") };
    }
    // It garbles a rare name, which the request has with the same ending.
    let is_like = |word: &&str| ending(word).is_some() && ending(word) == ending(&path);
    let mut written =
        step.words.split(' ').map(|it| it.trim_matches(|it: char| !it.is_alphanumeric())).filter(is_like);
    if let Some(name) = written
        .next()
        .filter(|_| written.next().is_none() && !path.contains('/') && copied(step.words, &path).is_none())
    {
        path = name.to_owned();
    }
    let (stem, ending) =
        path.rsplit_once('.').filter(|(_, ending)| !ending.contains(['/', ' '])).unwrap_or((&path, ""));
    let is_given = |part: &str| {
        part.is_empty()
            || part == "~"
            || copied(step.words, part).is_some()
            || part.starts_with(char::is_uppercase) && path.contains(&format!("{part}/"))
    };
    let is_named = |ending: &str| {
        let by_app = FORMATS.iter().filter(|(_, its)| *its == ending).map(|(app, _)| *app);
        by_app.chain([ending]).any(|name| copied(step.words, name).is_some())
    };
    // A whole path must be the person's as a whole.
    let is_whole = !path.starts_with('/') || step.words.contains(stem);
    Ok(match is_whole && stem.split('/').all(is_given) {
        // A model may say the request over again.
        _ if path == "none" || same(&path, step.words) => String::new(),
        true => path.clone(),
        false if !is_named(ending) => String::new(),
        false => format!(".{ending}"),
    })
}

/// A whole path as the person wrote it, up to a name with an ending. A model would drop a folder in copying it.
fn written_path(words: &str) -> Option<&str> {
    let bare = |word| {
        str::trim_matches(word, ['"', '\'', '“', '”', '«', '»', ',', ';', '!', '?']).trim_end_matches('.')
    };
    let mut rest = words.split(' ').map(bare).skip_while(|it| !it.starts_with('/') && !it.starts_with("~/"));
    let first = rest.clone().next()?;
    let last = rest.find(|it| it.rsplit('/').next().and_then(ending).is_some())?;
    Some(&words[offset(words, first)..offset(words, last) + last.len()])
}

fn asks_for(kind: WindowKind) -> impl Fn(&Observation) -> bool {
    move |screen| window_kind(screen) == kind
}

pub fn save(run: &mut Run, step: &Step) -> Flow<Done> {
    let mut path = path(run, step)?;
    let (labels, keys): (&[_], _) = match &path {
        path if path.is_empty() => (&["Save"], Some("cmd+s")),
        path if path.to_lowercase().ends_with(".pdf") => (&["Export Directly as PDF", "Export as PDF"], None),
        _ => (&["Save As"], Some("cmd+shift+s")),
    };
    let mut has_started = false;
    for label in labels {
        has_started = has_started || command::by_label(run, label, None)?;
    }
    if !has_started {
        run.keys(keys.map_or_else(|| miss(no_way()), Ok)?)?;
    }
    let is_naming = asks_for(WindowKind::SaveFile);
    if !path.is_empty() && has_dialog(&run.screen) && !is_naming(&run.screen) {
        dialogs::confirm(run)?;
    }
    if !path.is_empty() && !run.await_window("Cancel", &is_naming)? {
        return miss(text!("The app showed no Save window.", "A aplicação não mostrou a janela de guardar."));
    }
    if is_naming(&run.screen) {
        let offered = reachable(&run.screen)
            .find(|(_, it)| it.role == Role::Field && !it.is(Flags::SEARCH))
            .map_or("", |(_, it)| it.text());
        let stem = offered.rsplit_once('.').map_or(offered, |(stem, _)| stem);
        if path.is_empty() {
            run.ask(&text!("What name should I save it under?", "Com que nome devo guardar?"), &[])?
                .trim()
                .clone_into(&mut path);
        } else if let Some(dot) = path.rfind('.').filter(|&dot| dot == 0 || path[..dot].ends_with('/')) {
            path.insert_str(dot, stem);
        }
        dialogs::answer_dialog(run, &path)?;
    }
    // The gate asks before a button that replaces a file.
    for _ in 0..MAX_QUESTIONS {
        if has_dialog(&run.screen)
            && !(is_naming(&run.screen) && reachable(&run.screen).any(|(_, it)| it.role == Role::Field))
        {
            dialogs::confirm(run)?;
        }
    }
    if has_dialog(&run.screen) {
        return miss(text!(
            "The app still shows a dialog, which is yours to answer.",
            "A aplicação ainda mostra um diálogo, e a resposta é tua."
        ));
    }
    if path.is_empty() {
        see_it_saved(run)?;
    }
    Ok(match path.is_empty() {
        true => text!("I saved it.", "Guardei."),
        false => text!("I saved it as {it}.", "Guardei como {it}.", it = named(&path)),
    }
    .into())
}

/// An editor ignores the command while it is busy, as GNOME's is with a draft soon after each change.
fn see_it_saved(run: &mut Run) -> Flow<()> {
    let is_unsaved =
        |it: &Observation| it.saved.is_none() && it.window.as_ref().is_some_and(Window::is_marked_unsaved);
    for is_the_first in [true, false] {
        if is_unsaved(&run.screen) {
            run.call("wait", json!({ "seconds": 2 }))?;
        }
        if !is_unsaved(&run.screen) {
            return Ok(());
        } else if is_the_first {
            run.keys("cmd+s")?;
        }
    }
    miss(text!("The window still shows unsaved changes.", "A janela ainda mostra alterações por guardar."))
}

/// Nothing may be typed in an Open window, so this goes from folder to folder by clicking.
pub fn load(run: &mut Run, step: &Step) -> Flow<Done> {
    let path = path(run, step)?;
    // What has no name may be a part of the app, as a panel is.
    if path.is_empty() && !shares_a_word(step.wish, "file document") {
        return command::find_and_run(run, step);
    } else if path.is_empty() || path.starts_with(['/', '.']) {
        return miss(text!(
            "I can open a file by its name, or by a path that starts with ~/.",
            "Só consigo abrir um ficheiro pelo nome, ou por um caminho que comece por ~/."
        ));
    }
    run.keys("cmd+o")?;
    if !run.await_window("Cancel", asks_for(WindowKind::OpenFile))? {
        return miss(no_way());
    }
    let names: Vec<_> = path.trim_start_matches("~/").split('/').collect();
    let is_home = |(_, it): &(u32, &Element)| {
        it.role == Role::Item && means(&it.label, "Home") && !it.is(Flags::SELECTED)
    };
    let home = reachable(&run.screen).find(is_home).map(|(number, _)| number);
    if let Some(home) =
        home.filter(|_| path.starts_with('~') || listing::row(&run.screen, names[0]).is_none())
    {
        run.click(home)?;
    }
    for name in &names {
        run.await_window(name, |screen| listing::row(screen, name).is_some())?;
        let Some(element) = listing::row(&run.screen, name) else {
            run.keys("escape")?;
            return miss(listing::unlisted(name));
        };
        run.act("click", json!({ "element": element, "count": 2 }))?;
    }
    Ok(text!("I opened {it}.", "Abri {it}.", it = named(&path)).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_written_path_is_taken_as_it_stands() {
        assert_eq!(written_path("guarda como /tmp/a.b/casa/lista.txt."), Some("/tmp/a.b/casa/lista.txt"));
        assert_eq!(written_path("open \"~/My notes/plan b.odt\" in Writer"), Some("~/My notes/plan b.odt"));
        assert_eq!(written_path("save it as plan.txt"), None);
    }
}
