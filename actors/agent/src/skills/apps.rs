//! Opening the app that a step names.

use std::ops::Range;

use ploy_runtime::phrases::Phrases;
use ploy_runtime::text;
use ploy_runtime::words::{clip, one_line, words};
use serde_json::json;

use super::literal;
use crate::clauses::{bare, clauses};
use crate::matching::{copied, quotations, same};
use crate::prompts::APP;
use crate::run::{Flow, Run};
use crate::step::{Done, Step};
use crate::window::{self, Kind};

/// How the model names the app for a folder, which people don't name.
const FILE_MANAGER: &str = "file manager";

/// What people call any app of a kind.
static KINDS: [(Kind, Phrases); 3] = [
    (Kind::Calculator, Phrases::new("calculator, calculadora")),
    (Kind::Text, Phrases::new("(text|) editor, editor de texto")),
    (Kind::Files, Phrases::new("file manager, gestor de ficheiros")),
];

pub enum Opened<'a> {
    Nothing,
    /// With the words that are left to do.
    ForMore(&'a str),
    AndDone(Done),
}

/// All of a request that names one is its sum.
pub fn is_a_calculator(name: &str) -> bool {
    KINDS.iter().any(|(kind, nouns)| *kind == Kind::Calculator && nouns.is_all_of(&words(name)))
}

/// The bytes that name an installed app, outside quotations.
pub fn mentions(run: &mut Run, words: &str) -> Flow<Vec<Range<usize>>> {
    run.remember(|run| {
        let (quoted, found) = (quotations(words), run.around.catalogue.mentions(words, run.lang));
        let spans = found.into_iter().map(|it| it.span);
        // As "office" is in "out-of-office".
        let is_in_a_word =
            |it: &Range<usize>| words[..it.start].ends_with('-') || words[it.end..].starts_with('-');
        Ok(spans
            .filter(|it| !quoted.iter().any(|span| span.contains(&it.start)) && !is_in_a_word(it))
            .collect())
    })
}

/// Whether the step names an app other than the one in front, whose kind "the calculator" or "o editor" means.
pub fn is_another_named(run: &mut Run, step: &Step) -> Flow<bool> {
    let named = mentions(run, step.words)?;
    if named.is_empty() || clauses(step.words).iter().any(|it| literal::opened(bare(it)).is_some()) {
        return Ok(!named.is_empty());
    }
    let name = &step.words[named[0].clone()];
    let kind =
        KINDS.iter().find(|(_, nouns)| name.starts_with(char::is_lowercase) && nouns.is_all_of(&words(name)));
    let Some((kind, _)) = kind.filter(|_| named.len() == 1) else { return Ok(true) };
    super::look(run)?;
    Ok(run.screen.window.is_none() || window::kind(&run.screen) != *kind)
}

pub fn open<'a>(run: &mut Run, step: &Step<'a>) -> Flow<Opened<'a>> {
    let spans = mentions(run, step.words)?;
    let known: Vec<_> = spans.iter().map(|span| step.words[span.clone()].to_owned()).collect();
    let parts = clauses(step.words);
    let first = literal::opened(bare(parts[0])).or(literal::inside(bare(parts[0])));
    let led_to = spans.iter().find(|span| literal::leads_to_an_app(&step.words[..span.start]));
    let mut rest = step.words;
    let (name, is_all) = match (first.filter(|name| known.iter().any(|it| same(it, name))), led_to) {
        (Some(name), _) => {
            rest = bare(&step.words[parts[0].len()..]);
            (name.to_owned(), rest.is_empty())
        }
        (_, Some(span)) => (step.words[span.clone()].to_owned(), false),
        _ => {
            let reply = run.write(&APP, &clip(&one_line(step.words), 600), 30)?;
            // A model misses a rare name, and a verb in an unusual form.
            let is_to_open = words(step.words)
                .iter()
                .any(|it| it.starts_with("abri") || ["abre", "open", "opening"].contains(&it.as_str()));
            let only = known
                .first()
                .map(String::as_str)
                .filter(|_| known.len() == 1 && (is_to_open || reply.contains(" | ")));
            let Some((name, more)) = reply.split_once(" | ").or(only.zip(Some("more"))) else {
                return Ok(Opened::Nothing);
            };
            let own = known
                .iter()
                .map(String::as_str)
                .find(|it| copied(name, it).is_some() || copied(it, name).is_some());
            let Some(name) =
                own.or(copied(step.words, name)).or((name == FILE_MANAGER).then_some(name)).or(only)
            else {
                return Ok(Opened::Nothing);
            };
            let dictates = parts.iter().any(|it| literal::dictated(bare(it)).is_some())
                || quotations(step.words).into_iter().any(|it| !same(&step.words[it], name));
            (name.to_owned(), more == "only" && !dictates)
        }
    };
    run.act("open_app", json!({ "name": name }))?;
    if let Some((button, _)) = run.screen.new_document_button() {
        run.click(button)?;
    }
    let name = one_line(&run.screen.app.app.name);
    Ok(if is_all {
        Opened::AndDone(text!("I opened {name}.", "Abri {name}.").into())
    } else {
        Opened::ForMore(rest)
    })
}
