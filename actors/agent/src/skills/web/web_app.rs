//! A step on a web page: it is restated as an order, and then met as on any form.

use ploy_runtime::screen::{Flags, Role};
use ploy_runtime::text;
use ploy_runtime::text::{Lang, Text};
use ploy_runtime::web::terms;
use ploy_runtime::words::{one_line, words};

use super::page_editor;
use crate::clauses::{bare, clauses};
use crate::glossary::means;
use crate::matching::{mentions, same};
use crate::prompts::ORDER;
use crate::run::{Flow, Run, miss};
use crate::skills::forms::evidence::{holds_back, is_literal};
use crate::skills::forms::filling::{self, Ending};
use crate::skills::forms::rows::Rows;
use crate::skills::forms::surface::Surface;
use crate::step::{Done, Step, named};
use crate::window::Control;

/// A longer request would take the model many seconds to restate.
const MAX_RESTATED_CHARS: usize = 240;
const MAX_PAGES: usize = 10;

/// Nothing, if the step is a question.
pub fn work(run: &mut Run, step: &Step) -> Flow<Option<Done>> {
    let english = as_an_order(run, step)?;
    let step = Step { wish: &english, ..*step };
    let left = page_editor::work(run, &step)?;
    let step = match left.as_deref() {
        Some("") => return Ok(Some(Text::default().into())),
        Some(words) => Step { words, wish: words, ..step },
        None => step,
    };
    let told = run.told.len();
    let mut ending = filling::work(run, &step, Surface::Page);
    if filling::came_to_nothing(run, &ending, told) && turn_to_its_row(run, &step)? {
        ending = filling::work(run, &step, Surface::Page);
    }
    match ending? {
        Ending::Did => finish(run, &step, told).map(|()| Some(Text::default().into())),
        Ending::Other(reply) if reply == "answer" => Ok(None),
        Ending::Other(_) => miss(text!(
            "I found nothing on this page for that.",
            "Não encontrei nada para isso nesta página."
        )),
    }
}

/// The step in the words that an app's controls have. Many apps are in English whatever their user speaks, and so are
/// the names of all their icons.
fn as_an_order(run: &mut Run, step: &Step) -> Flow<String> {
    if run.lang == Lang::En && (is_literal(step.words) || step.words.len() > MAX_RESTATED_CHARS) {
        return Ok(step.words.to_owned());
    }
    let order = run.write(&ORDER, &one_line(step.words), 40 + step.words.len())?;
    Ok(if same(&order, step.words) { step.words.to_owned() } else { order })
}

/// Meets the second half of an order of two, if one action was all that came of it. `told` reports were there before.
fn finish(run: &mut Run, step: &Step, told: usize) -> Flow<()> {
    let ([report], [_, later @ ..]) = (&run.told[told..], &clauses(step.wish)[..]) else { return Ok(()) };
    let is_an_order =
        |clause: &&&str| ["and", "then"].contains(&&*words(clause).into_iter().next().unwrap_or_default());
    let Some(rest) = later.iter().find(is_an_order).map(|it| bare(it)) else { return Ok(()) };
    if is_literal(step.words) || holds_back(rest) || terms(rest).len() < 2 || mentions(&report.en, rest) {
        return Ok(());
    }
    match filling::work(run, &Step { words: rest, wish: rest, ..*step }, Surface::Page)? {
        Ending::Did => Ok(()),
        Ending::Other(_) => {
            miss(text!("I found nothing for {it}.", "Não encontrei nada para {it}.", it = named(rest)))
        }
    }
}

/// Turns a list's pages until one has the row that the step names, and back again if none has.
fn turn_to_its_row(run: &mut Run, step: &Step) -> Flow<bool> {
    let button = |run: &Run, label: &str| {
        let is_it = |it: &Control| {
            means(it.name.trim_end_matches(" page").trim_end_matches(" Page"), label)
                && it.element.url.is_none()
                && !it.element.is(Flags::DISABLED)
        };
        Surface::Page
            .listed(run)
            .into_iter()
            .filter(|it| matches!(it.element.role, Role::Button | Role::Link))
            .find(is_it)
    };
    // A form's Next has no page numbers beside it.
    let is_paged = Surface::Page.listed(run).iter().any(|it| {
        words(&it.name).last().is_some_and(|last| last == "2") && it.name.len() < 14 && it.row().is_none()
    });
    let mut turned = 0;
    while is_paged
        && Rows::lack(run, step)
        && turned < MAX_PAGES
        && let Some(next) = button(run, "Next")
    {
        Surface::Page.click(run, &next)?;
        turned += 1;
    }
    let has_it = turned > 0 && !Rows::lack(run, step);
    for _ in (0..turned).filter(|_| !has_it) {
        let Some(previous) = button(run, "Previous") else { break };
        Surface::Page.click(run, &previous)?;
    }
    Ok(has_it)
}
