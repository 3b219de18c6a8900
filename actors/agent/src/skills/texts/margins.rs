//! Putting words or a page's number in a header or a footer.

use ploy_runtime::screen::Flags;
use ploy_runtime::text;
use serde_json::json;

use crate::glossary::{is_said, means};
use crate::matching::{copied, covers, quotations, unquoted};
use crate::prompts::DICTATION;
use crate::run::{Flow, Run, SHORT, miss};
use crate::skills::command;
use crate::step::{Done, Step, named, no_way};

pub fn write(run: &mut Run, step: &Step) -> Flow<Done> {
    let is_above = ["header", "top"].iter().any(|word| covers(step.wish, word));
    let (margin, screen) = (if is_above { "Header" } else { "Footer" }, run.screen.clone());
    // Under it is a switch for each page style.
    let switch = screen
        .menus
        .iter()
        .rfind(|it| it.checkable && it.path.iter().rev().nth(1).is_some_and(|it| means(it, margin)));
    let Some(switch) = switch else { return miss(no_way()) };
    if switch.flags.contains(Flags::CHECKED) {
        return miss(text!(
            "The document has one already, and I can't read it.",
            "O documento já tem um, e não o consigo ler."
        ));
    }
    let words = match covers(step.wish, "page number") {
        true => None,
        false => {
            let placed = step
                .wish
                .split_once(' ')
                .and_then(|(_, rest)| rest.rsplit_once(" to the ").or(rest.rsplit_once(" in the ")));
            let said = placed.map(|(words, _)| words).filter(|it| it.starts_with(char::is_uppercase));
            let said = quotations(step.wish)
                .pop()
                .map(|it| &step.wish[it])
                .or(said)
                .filter(|it| copied(step.words, it).is_some());
            let reply =
                said.map_or_else(|| run.write(&DICTATION, step.words, SHORT), |it| Ok(it.to_owned()))?;
            let given = copied(step.words, unquoted(&reply))
                .filter(|it| !is_said(margin, it) && it.len() < step.words.len());
            Some(given.map_or_else(|| miss(no_way()), Ok)?)
        }
    };
    // The caret goes into the new one.
    run.act("choose_menu", json!({ "path": switch.path }))?;
    let there = named(&switch.path[switch.path.len() - 2]);
    match words {
        Some(words) => {
            run.act("type_text", json!({ "text": words }))?;
            Ok(text!(
                "I typed {it} in {there}.",
                "Escrevi {it} em {there}.",
                it = named(words),
                there = there
            )
            .into())
        }
        None if command::by_label(run, "Page Number", None)? => {
            command::accept_defaults(run)?;
            Ok(text!(
                "I put the page number in {there}.",
                "Pus o número da página em {there}.",
                there = there
            )
            .into())
        }
        None => miss(no_way()),
    }
}
