//! Orders on a page whose verb settles the control, so that the model isn't asked for it.

use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Flags, Role};
use ploy_runtime::web::terms;
use ploy_runtime::words::words;

use super::evidence::{commits, denies, holds_back, is_conditional, is_literal, makes};
use super::filling::Form;
use super::tabs::leads_to_more;
use crate::clauses::clauses;
use crate::glossary::{is_said, means};
use crate::matching::{covers, mentions, same, verb_of};
use crate::page::is_a_heading;
use crate::prompts::ACTION;
use crate::run::{Flow, Run, SURE};
use crate::step::Step;
use crate::window::Control;

// These are the verbs of a restated order, which is in English.
static TICKING: Phrases = Phrases::new("tick, check off, select");
static UNTICKING: Phrases = Phrases::new("untick, uncheck, deselect");
static FINISHED: Phrases = Phrases::new("as (done|complete|completed|finished|paid|bought)");
static CHANGING: Phrases = Phrases::new("edit, update, change, set, rename");
static SHOWING: Phrases = Phrases::new("open, show, view, play, go to");
static OPENING: Phrases = Phrases::including(&[&SHOWING], "read, select, choose, expand, click");
static SEQUELS: Phrases = Phrases::new("then, but, except, only");
static TAKING_AWAY: Phrases =
    Phrases::new("remove, delete, stop, turn off, disable, cancel, deixar de, parar, remover");
static EVERYTHING: Phrases = Phrases::new("all, everything, account, tudo, tod(o|a)s, conta");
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
    if goes_on || SEQUELS.occurs_in(&order) || is_literal(step.words) || !is_for_now(step) {
        return None;
    }
    let verb = order.first()?;
    if let Some(object) = SHOWING.strip(&order).filter(|_| clauses(step.wish).len() == 1) {
        return opened(&object.join(" "), form, all).map(|it| vec![format!("press {}", it.name)]);
    }
    let is_ticked = TICKING.starts(&order) || verb == "mark" && FINISHED.ends(&order);
    let has_a_field =
        all.iter().any(|it| it.takes_text() && (it.row().is_some() || mentions(&request, &it.name)));
    let has_the_verb = |label: &str| has_its_verb(step, label) && !(changes(step) && has_a_field);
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
    let is_its_tool =
        |it: &&&Control| it.element.role == Role::Button && has_the_verb(&it.name) && !form.rows.is_one(it);
    if let (true, [_], [tool]) =
        (form.rows.is_bare(all), &own[..], &others.iter().filter(is_its_tool).collect::<Vec<_>>()[..])
    {
        return Some(vec![format!("press {}", tool.name)]);
    }
    let mut lines: Vec<_> = own.iter().filter_map(line).collect();
    // What a row has no button for may be in its menu.
    if lines.is_empty()
        && !has_a_field
        && !own.iter().any(|it| it.row().is_some() && is_said(&it.element.label, &request))
    {
        lines.extend(
            own.iter()
                .filter(|it| it.row().is_some() && leads_to_more(it))
                .map(|it| format!("press {}", it.name)),
        );
    }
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
            && !it.element.is(Flags::DISABLED)
            && (is_named || form.rows.is_meant(it))
    };
    let mut found = all.iter().filter(is_it);
    found.next().filter(|_| found.next().is_none())
}

/// The lines, after a press on the row that they are about if that has no controls of its own: a toolbar works on what
/// is selected. There are none if a press names a row that the step doesn't single out.
pub fn with_its_row(step: &Step, form: &mut Form, all: &[Control], lines: Vec<String>) -> Vec<String> {
    let tool = |line: &str| {
        let name = line.strip_prefix("press ")?;
        let is_it = |it: &&Control| same(&it.name, name.split(" (").next().unwrap_or(name));
        all.iter()
            .filter(|it| it.element.role == Role::Button && it.row().is_none() && !form.rows.is_one(it))
            .find(is_it)
    };
    let mut rows: Vec<_> = all.iter().filter(|it| form.rows.is_meant(it)).collect();
    // A word for where it is to go may be in another row's later cells.
    if rows.len() > 1 {
        rows.retain(|row| words(&row.name).first().is_some_and(|name| mentions(&step.evidence(), name)));
    }
    let Some(first_tool) =
        lines.iter().position(|line| tool(line).is_some()).filter(|_| form.rows.is_bare(all))
    else {
        return lines;
    };
    let named: Vec<_> =
        lines.iter().map(|line| tool(line).map_or(line.clone(), |it| format!("press {}", it.name))).collect();
    let [row] = rows[..] else {
        return if named == lines && !commits(&lines[first_tool]["press ".len()..]) {
            lines
        } else {
            Vec::new()
        };
    };
    let selecting = Some(format!("press {}", row.name)).filter(|_| !row.element.is(Flags::SELECTED));
    form.seconded.extend(selecting.clone());
    selecting.into_iter().chain(named.into_iter().skip(first_tool)).collect()
}

/// The one entry of a menu that has just opened which the order names.
pub fn entry_in_menu(step: &Step, form: &Form) -> Option<String> {
    let is_a_menu = form.opened.len() > 1
        && form.opened.iter().all(|it| !it.takes_text() && !it.is_switch() && it.row().is_none());
    let is_named = |it: &&Control| {
        !terms(&it.name).is_empty() && covers(step.wish, &it.name) || has_its_verb(step, &it.name)
    };
    let mut named = form.opened.iter().filter(|it| is_named(it) && !form.rows.is_one(it));
    named
        .next()
        .filter(|_| is_a_menu && named.next().is_none() && !holds_back(step.wish))
        .map(|it| format!("press {}", it.name))
}

/// Whether an order that takes away would be met by a button that gives, as Add or Share do beside Stop sharing.
pub fn is_the_opposite(step: &Step, button: &Control, all: &[Control]) -> bool {
    let takes_away = |text: &str| TAKING_AWAY.starts(&words(text));
    let undoes_it = |it: &Control| {
        takes_away(&it.name) && mentions(&it.name, &button.element.label)
            || same(&it.name, &format!("un{}", button.element.label))
    };
    clauses(step.wish).len() == 1
        && takes_away(step.wish)
        && !takes_away(&button.name)
        && (makes(&button.name) || all.iter().any(undoes_it))
}

/// The press on a heading that an order to sort asks for.
pub fn on_a_heading(run: &mut Run, step: &Step, all: &[Control]) -> Flow<Option<String>> {
    let lines: Vec<_> =
        all.iter().filter(|it| is_a_heading(&it.element)).map(|it| format!("press {}", it.name)).collect();
    if !means(verb_of(step.wish), "Sort") || lines.len() < 2 || is_literal(step.words) || !is_for_now(step) {
        return Ok(None);
    }
    let message = format!("{}\n{}", lines.join("\n"), step.explained());
    let (index, belief) =
        run.choose(&ACTION, &message, "", &lines.iter().map(String::as_str).collect::<Vec<_>>())?;
    Ok(lines.get(index).filter(|_| belief >= SURE).cloned())
}

fn is_for_now(step: &Step) -> bool {
    !holds_back(step.wish) && !denies(step.words, verb_of(step.wish)) && !is_conditional(&step.evidence())
}

/// Whether a label has an order's verb. Any change begins with Edit.
fn has_its_verb(step: &Step, label: &str) -> bool {
    let verb = verb_of(step.wish);
    means(label, verb)
        || means(verb_of(label), verb) && !EVERYTHING.occurs_in(&words(label))
        || means(verb, "Delete") && (BIN.occurs_in(&words(label)) || ["×", "✕", "x"].contains(&label))
        || changes(step) && EDIT.starts(&words(label))
}

pub fn changes(step: &Step) -> bool {
    CHANGING.starts(&words(step.wish))
}
