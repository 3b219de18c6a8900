//! Orders on a page whose verb settles the control, so that the model isn't asked for it.

use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::Role;
use ploy_runtime::words::words;

use super::form::Form;
use super::form_evidence::{commits, holds_back, is_conditional, is_literal, mentions};
use crate::clauses::clauses;
use crate::glossary::means;
use crate::matching::covers;
use crate::step::Step;
use crate::window::Control;
use ploy_runtime::web::terms;

// These are the verbs of a restated order, which is in English.
static TICKING: Phrases = Phrases::new("tick, check off, select");
static UNTICKING: Phrases = Phrases::new("untick, uncheck, deselect");
static FINISHED: Phrases = Phrases::new("as (done|complete|completed|finished)");
static CHANGING: Phrases = Phrases::new("edit, update, change, set, rename");
static SHOWING: Phrases = Phrases::new("open, show, view, play, go to");
static OPENING: Phrases = Phrases::including(&[&SHOWING], "read, select, choose, expand, click");
static SEQUELS: Phrases = Phrases::new("then, but, except, only");
static EDIT: Phrases = Phrases::new("edit(ar|), pencil, pen");
static BIN: Phrases = Phrases::new("trash, bin, lixo");

pub fn opens_a_row(step: &Step) -> bool {
    OPENING.occurs_in(&words(step.wish))
}

/// A line for each row that is meant, if each has just one control for the order's verb and that is all of the order.
pub fn by_its_verb(step: &Step, form: &Form, all: &[Control]) -> Option<Vec<String>> {
    let (order, request) = (words(step.wish), step.evidence());
    let (own, others): (Vec<_>, Vec<_>) = all.iter().partition(|it| form.rows.is_meant(it));
    let goes_on =
        clauses(step.wish).iter().skip(1).any(|clause| others.iter().any(|it| mentions(clause, &it.name)));
    if goes_on
        || SEQUELS.occurs_in(&order)
        || is_literal(step.words)
        || holds_back(&request)
        || is_conditional(&request)
    {
        return None;
    }
    let verb = order.first()?;
    if let Some(object) = SHOWING.strip(&order).filter(|_| clauses(step.wish).len() == 1) {
        return opened(&object.join(" "), form, all).map(|it| vec![format!("press {}", it.name)]);
    }
    let is_ticked = TICKING.starts(&order) || verb == "mark" && FINISHED.ends(&order);
    let has_a_field =
        all.iter().any(|it| it.takes_text() && (it.row().is_some() || mentions(&request, &it.name)));
    let has_the_verb = |label: &str| {
        means(label, verb)
            || means(verb, "Delete") && BIN.occurs_in(&words(label))
            || CHANGING.starts(&order) && !has_a_field && EDIT.starts(&words(label))
    };
    let line = |it: &&Control| match it.element.role {
        // One that is drawn as an icon is a star or a flag.
        Role::Checkbox if it.element.clues.is_empty() && (is_ticked || UNTICKING.starts(&order)) => {
            Some(format!("{} = {}", it.name, if is_ticked { "on" } else { "off" }))
        }
        Role::Button if it.row().is_some() && has_the_verb(&it.element.label) => {
            Some(format!("press {}", it.name))
        }
        _ => None,
    };
    let lines: Vec<_> = own.iter().filter_map(line).collect();
    // A word of one row's name may be in another by chance, so several need a clause each.
    let count = form.rows.meant_count();
    (lines.len() == count && count == clauses(step.wish).len()).then_some(lines)
}

/// The one thing to press that is named whole, or that is the row which is meant.
fn opened<'a>(object: &str, form: &Form, all: &'a [Control]) -> Option<&'a Control> {
    let is_it = |it: &&Control| {
        let is_named = !terms(&it.name).is_empty() && covers(object, &it.name) && !commits(&it.name);
        matches!(it.element.role, Role::Button | Role::Link | Role::Item)
            && it.row().is_none()
            && (is_named || form.rows.is_meant(it))
    };
    let mut found = all.iter().filter(is_it);
    found.next().filter(|_| found.next().is_none())
}
