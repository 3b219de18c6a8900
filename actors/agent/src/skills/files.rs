//! Work on the files that a file manager shows. The model names operations, and code carries each out.

use ploy_runtime::ids::Platform;
use ploy_runtime::screen::{Element, Flags, Observation, Role};
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::words::fold;
use serde_json::json;

use super::{answer, command, form};
use crate::matching::{copied, shares_a_word, unquoted};
use crate::prompts::FILES;
use crate::run::{Flow, Run, miss};
use crate::step::{Done, Step, named, no_way};
use crate::window::{has_dialog, reachable, title};

const SHOWN_NAMES: usize = 60;
const MAX_FILES: usize = 40;
/// A row that starts this near the window's side is in the side pane.
const SIDE_PANE: i32 = 80;

fn rows(screen: &Observation) -> impl Iterator<Item = (u32, &Element)> {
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
fn names(screen: &Observation) -> Vec<String> {
    let firsts =
        || rows(screen).filter(|(_, it)| it.cell.is_none_or(|(_, column)| column == 0)).map(|(_, it)| it);
    let left = |it: &Element| it.bounds.map(|area| area.x);
    let side = screen.window.as_ref().map_or(0, |window| window.bounds.x) + SIDE_PANE;
    firsts().filter(|it| left(it).is_none_or(|left| left > side)).map(|it| it.label.clone()).collect()
}

/// Nothing, if the step is for another app.
pub fn work(run: &mut Run, step: &Step) -> Flow<Option<Done>> {
    // A view of icons may describe none of them.
    if names(&run.screen).is_empty() {
        run.keys("cmd+2")?;
    }
    let words = [&[step.words], step.following].concat().join(", ");
    let step = &Step { words: &words, ..*step };
    let listed = names(&run.screen);
    let shown = listed[..listed.len().min(SHOWN_NAMES)].join(" | ");
    let reply = run.write(&FILES, &format!("Files: {shown}\n{}", step.asked()), 400)?;
    let mut done = match reply.as_str() {
        "app" => return Ok(None),
        "command" => command::find_and_run(run, step)?,
        "answer" => {
            let lines: Vec<_> = rows(&run.screen)
                .filter(|(_, it)| listed.contains(&it.label))
                .map(|(_, it)| format!("{} {}", it.label, it.group))
                .collect();
            let content = format!(
                "{} ({} items)\n{}",
                title(&run.screen),
                listed.len(),
                lines[..lines.len().min(SHOWN_NAMES)].join("\n")
            );
            Done::answer(answer::from_text(run, step.words, &content)?.map_or_else(|| miss(no_way()), Ok)?)
        }
        _ => {
            let reports = reply.lines().map(|line| operate(run, step, line)).collect::<Flow<Vec<_>>>()?;
            Text::join(reports, " ").into()
        }
    };
    done.more_steps = step.following.len();
    Ok(Some(done))
}

fn operate(run: &mut Run, step: &Step, line: &str) -> Flow<Text> {
    let (operation, rest) = line.split_once(' ').unwrap_or((line, ""));
    let (objects, to) =
        rest.split_once(" -> ").map_or((unquoted(rest), ""), |(objects, to)| (objects, unquoted(to)));
    let (it, there, is_mac) = (named(objects), named(to), run.prompt.platform == Platform::MacOs);
    // A name that is to be made must be the person's own.
    let given = |name: &str| {
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        copied(step.words, name)
            .map(str::to_owned)
            .or(copied(step.words, stem).map(|_| name.to_owned()))
            .map_or_else(|| miss(no_way()), Ok)
    };
    Ok(match operation {
        "folder" | "file" => {
            let name = given(objects)?;
            if row(&run.screen, &name).is_none_or(|_| !names(&run.screen).contains(&name)) {
                if operation == "folder" {
                    run.keys("cmd+shift+n")?;
                } else if !command::by_label(run, "Empty File", None)? {
                    return miss(no_way());
                }
                give_name(run, &name)?;
            }
            text!("I made {it}.", "Criei {it}.", it = it)
        }
        "rename" => {
            let name = given(to)?;
            select(run, &matching(run, objects)?[..1])?;
            run.keys(if is_mac { "return" } else { "f2" })?;
            give_name(run, &name)?;
            text!("I renamed {it} to {there}.", "Mudei o nome de {it} para {there}.", it = it, there = there)
        }
        "trash" => {
            let files = matching(run, objects)?;
            bear_out(run, step, &files, &format!("delete {}", files.join(", ")))?;
            select(run, &files)?;
            run.keys(if is_mac { "cmd+backspace" } else { "delete" })?;
            if has_dialog(&run.screen) {
                form::confirm(run)?;
            }
            run.call("wait", json!({ "seconds": 0.5 }))?;
            if has_dialog(&run.screen) || files.iter().any(|file| names(&run.screen).contains(file)) {
                return miss(text!("{it} is still there.", "{it} ainda lá está.", it = it));
            }
            text!("I moved {it} to the Trash.", "Movi {it} para o Lixo.", it = it)
        }
        "move" | "copy" => {
            let mut files = matching(run, objects)?;
            files.retain(|file| file != to);
            bear_out(run, step, &files, &format!("{operation} {} to {to}", files.join(", ")))?;
            if !to.starts_with(['~', '/']) && row(&run.screen, to).is_none() {
                return miss(unlisted(to));
            }
            select(run, &files)?;
            run.keys(if operation == "move" && !is_mac { "cmd+x" } else { "cmd+c" })?;
            open(run, to)?;
            run.keys(if operation == "move" && is_mac { "cmd+alt+v" } else { "cmd+v" })?;
            files.iter().try_for_each(|file| expect(run, file))?;
            run.keys(if is_mac { "cmd+[" } else { "alt+left" })?;
            match operation {
                "move" => {
                    text!("I moved {it} to {there}.", "Movi {it} para {there}.", it = it, there = there)
                }
                _ => text!("I copied {it} to {there}.", "Copiei {it} para {there}.", it = it, there = there),
            }
        }
        "open" => {
            open(run, objects)?;
            text!("I opened {it}.", "Abri {it}.", it = it)
        }
        "select" => {
            select(run, &matching(run, objects)?)?;
            text!("I selected {it}.", "Selecionei {it}.", it = it)
        }
        _ => return miss(no_way()),
    })
}

/// Files that the request doesn't name are touched only if the model, asked on its own, is sure of them.
fn bear_out(run: &mut Run, step: &Step, files: &[String], action: &str) -> Flow<()> {
    let is_meant =
        files.iter().all(|file| shares_a_word(step.words, file)) || run.agrees(step.words, action)?;
    if is_meant {
        Ok(())
    } else {
        miss(text!("I couldn't tell which files you mean.", "Não percebi a que ficheiros te referes."))
    }
}

/// The files that names such as `a.txt | *.pdf` mean. There is at least one for each.
fn matching(run: &Run, objects: &str) -> Flow<Vec<String>> {
    let (listed, mut files) = (names(&run.screen), Vec::new());
    for pattern in objects.split(" | ").map(unquoted) {
        let fits = |name: &&String| match fold(pattern).split_once('*') {
            Some((start, end)) => {
                fold(name).strip_prefix(start).is_some_and(|rest| match end.strip_suffix('*') {
                    Some(middle) => rest.contains(middle),
                    None => rest.ends_with(end),
                })
            }
            None => {
                *name == pattern || (fold(name) == fold(pattern) && !listed.iter().any(|it| it == pattern))
            }
        };
        let found: Vec<_> = listed.iter().filter(fits).cloned().collect();
        if found.is_empty() {
            return miss(unlisted(pattern));
        }
        files.extend(found.into_iter().filter(|it| !files.contains(it)).collect::<Vec<_>>());
    }
    if files.len() > MAX_FILES || run.screen.truncated && objects.contains('*') {
        return miss(text!(
            "I can work on {MAX_FILES} files at a time, in a folder whose files are all listed.",
            "Só trato {MAX_FILES} ficheiros de cada vez, numa pasta cujos ficheiros estejam todos listados."
        ));
    }
    Ok(files)
}

/// Leaves just these selected.
fn select(run: &mut Run, files: &[String]) -> Flow<()> {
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

fn open(run: &mut Run, name: &str) -> Flow<()> {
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

/// In a dialog, or in the row itself.
fn give_name(run: &mut Run, name: &str) -> Flow<()> {
    if has_dialog(&run.screen) {
        form::answer_dialog(run, name)?;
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
