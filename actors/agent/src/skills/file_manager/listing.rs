//! Reading and working a file manager's list.

use ploy_runtime::ids::Platform;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Element, Flags, Observation, Role};
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::words::{fold, words};
use serde_json::json;

use crate::glossary::means;
use crate::run::{Flow, Run, miss};
use crate::skills::forms::dialogs;
use crate::step::named;
use crate::window::{has_dialog, reachable};

/// A row that starts this near the window's side is in the side pane.
const SIDE_PANE: i32 = 80;
static FOLDER: Phrases = Phrases::new("folder, pasta, directory");

pub fn rows(screen: &Observation) -> impl Iterator<Item = (u32, &Element)> {
    reachable(screen).filter(|(_, it)| matches!(it.role, Role::Cell | Role::Item) && !it.label.is_empty())
}

/// The row of a file, by its very name. A side pane, which comes first, may have one of the same name.
pub fn row(screen: &Observation, name: &str) -> Option<u32> {
    let named = rows(screen).filter(|(_, it)| fold(&it.label) == fold(name));
    named.max_by_key(|(_, it)| it.label == name).map(|(number, _)| number)
}

pub fn unlisted(name: &str) -> Text {
    text!("I don't see {it} in this window.", "Não vejo {it} nesta janela.", it = named(name))
}

/// The files' names, without the places of the side pane.
pub fn names(screen: &Observation) -> Vec<String> {
    let firsts =
        || rows(screen).filter(|(_, it)| it.cell.is_none_or(|(_, column)| column == 0)).map(|(_, it)| it);
    let left = |it: &Element| it.bounds.map(|area| area.x);
    let side = screen.window.as_ref().map_or(0, |window| window.bounds.x) + SIDE_PANE;
    firsts().filter(|it| left(it).is_none_or(|left| left > side)).map(|it| it.label.clone()).collect()
}

pub fn pick_up(run: &mut Run, operation: &str, files: &[String]) -> Flow<()> {
    select(run, files)?;
    run.keys(if operation == "move" && run.prompt.platform != Platform::MacOs { "cmd+x" } else { "cmd+c" })
}

pub fn put_down(run: &mut Run, operation: &str, files: &[String], folder: &str) -> Flow<Text> {
    run.keys(if operation == "move" && run.prompt.platform == Platform::MacOs {
        "cmd+alt+v"
    } else {
        "cmd+v"
    })?;
    files.iter().try_for_each(|file| expect(run, file))?;
    let (it, there) = (named(&files.join(", ")), named(folder));
    Ok(match operation {
        "move" => text!("I moved {it} to {there}.", "Movi {it} para {there}.", it = it, there = there),
        _ => text!("I copied {it} to {there}.", "Copiei {it} para {there}.", it = it, there = there),
    })
}

pub fn go_back(run: &mut Run) -> Flow<()> {
    let is_back =
        |it: &Element| it.role == Role::Button && it.is(Flags::IN_TOOLBAR) && means(&it.label, "Back");
    let button = reachable(&run.screen).find(|(_, it)| is_back(it) && !it.is(Flags::DISABLED)).map(|it| it.0);
    match button {
        Some(button) => run.click(button),
        None => run.keys(if run.prompt.platform == Platform::MacOs { "cmd+[" } else { "alt+left" }),
    }
}

/// The rows that the list calls folders. To open any other might run it.
pub fn folders(screen: &Observation) -> Vec<String> {
    let place = |name: &str| screen.numbered(row(screen, name)?)?.cell.map(|(row, _)| row);
    let is_one = |name: &String| {
        rows(screen).any(|(_, it)| {
            it.cell.is_some_and(|(row, column)| column > 0 && Some(row) == place(name))
                && FOLDER.is_all_of(&words(&it.label))
        })
    };
    names(screen).into_iter().filter(is_one).collect()
}

/// Leaves just these selected.
pub fn select(run: &mut Run, files: &[String]) -> Flow<()> {
    for (index, file) in files.iter().enumerate() {
        let Some(element) = row(&run.screen, file) else { return miss(unlisted(file)) };
        run.act(
            "click",
            json!({ "element": element, "modifiers": if index == 0 { &[][..] } else { &["cmd"] } }),
        )?;
    }
    let is_selected = |name: &String| {
        row(&run.screen, name)
            .and_then(|number| run.screen.numbered(number))
            .is_some_and(|it| it.is(Flags::SELECTED))
    };
    if names(&run.screen).iter().any(|name| is_selected(name) != files.contains(name)) {
        return miss(text!("I couldn't select the files.", "Não consegui selecionar os ficheiros."));
    }
    Ok(())
}

pub fn open(run: &mut Run, name: &str) -> Flow<()> {
    if name.starts_with(['~', '/']) {
        run.keys(if run.prompt.platform == Platform::MacOs { "cmd+shift+g" } else { "cmd+l" })?;
        run.act("type_text", json!({ "text": name, "replace": true }))?;
        run.keys("return")?;
    } else {
        let Some(element) = row(&run.screen, name) else { return miss(unlisted(name)) };
        run.act("click", json!({ "element": element, "count": 2 }))?;
    }
    if has_dialog(&run.screen) { miss(unlisted(name)) } else { Ok(()) }
}

pub fn rename(run: &mut Run, file: String, name: &str) -> Flow<()> {
    select(run, &[file])?;
    run.keys(if run.prompt.platform == Platform::MacOs { "return" } else { "f2" })?;
    give_name(run, name)
}

/// In a dialog, or in the row itself.
pub fn give_name(run: &mut Run, name: &str) -> Flow<()> {
    if has_dialog(&run.screen) {
        dialogs::answer_dialog(run, name)?;
    } else {
        run.act("type_text", json!({ "text": name, "replace": true }))?;
        run.keys("return")?;
    }
    expect(run, name)
}

fn expect(run: &mut Run, name: &str) -> Flow<()> {
    let is_there =
        run.await_window(name, |screen| !has_dialog(screen) && names(screen).iter().any(|it| it == name))?;
    if is_there { Ok(()) } else { miss(unlisted(name)) }
}
