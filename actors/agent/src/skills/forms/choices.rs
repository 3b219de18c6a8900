//! The model's second opinion on a form. It chooses among actions that compete, which it does better than it says yes
//! or no to one.

use ploy_runtime::screen::{Flags, Role};
use ploy_runtime::web::terms;

use super::evidence::{
    Press, commits, holds_back, is_conditional, is_mostly_said, opens_with, press, sends, terms_shown,
};
use super::filling::Form;
use super::row_orders::opens_a_row;
use super::surface::Surface;
use crate::accounts::own_words;
use crate::clauses::clauses;
use crate::glossary::is_said;
use crate::matching::{covers, mentions, names_in};
use crate::prompts::ACTION;
use crate::run::{Flow, Run, SURE};
use crate::step::Step;
use crate::window::Control;

const MAX_RIVALS: usize = 16;
/// How many of the nearest controls a press is held against.
const NEIGHBOURS: usize = 5;

/// Whether a press that the request may mean is borne out.
pub fn is_seconded(run: &mut Run, step: &Step, form: &Form, control: &Control) -> Flow<bool> {
    let request = form.request(step);
    if control.row().is_some() && is_said(&control.element.label, &request) && !holds_back(&request) {
        return Ok(true);
    }
    let mut rivals = rivals(run, step, form);
    // Where several rows are meant, each has a press of its own.
    rivals.retain(|it| {
        it.row().is_none()
            || control.row().is_none()
            || it.row() == control.row()
            || !form.rows.is_meant(control)
    });
    let competes = control.row().is_some() || form.surface == Surface::Page;
    let said = terms(&request);
    let shared = |it: &Control| terms(&it.name).iter().filter(|term| said.contains(term)).count();
    // An entry of a list, such as a song, is asked for by its words and no verb of its own.
    let stands_out = control.row().is_none()
        && shared(control) > usize::from(commits(&control.name) || form.surface != Surface::Page)
        && rivals.iter().all(|it| it.is_like(control) || shared(it) < shared(control));
    if competes && stands_out && !holds_back(&request) {
        Ok(true)
    } else if form.surface == Surface::Page && control.row().is_none() && !commits(&control.name) {
        // The model has already passed over "none", so what is in doubt is only which control it is.
        let mut others = form.controls(run);
        others.retain(|it| {
            is_pressed(it) && it.row().is_none() && !rivals.iter().any(|rival| rival.is_like(it))
        });
        others.sort_by_key(|it| it.number.abs_diff(control.number));
        rivals.extend(others.into_iter().take(NEIGHBOURS));
        rivals.sort_by_key(|it| it.number);
        let may_be_none = rivals.len() < NEIGHBOURS || holds_back(&request);
        Ok(choose(run, step, &rivals, may_be_none)?
            .is_some_and(|(it, belief)| it.is_like(control) && belief >= 0.5))
    } else if competes && rivals.iter().any(|it| it.is_like(control)) {
        // What is said of another row is left out.
        let others = form.rows.meant_beside(control);
        let words = own_words(step.words, control.row().unwrap_or_default(), &others);
        let step = &if words == step.words { *step } else { Step { words: &words, wish: &words, ..*step } };
        Ok(choose(run, step, &rivals, true)?.is_some_and(|(it, _)| it.is_like(control)))
    } else if sends(&control.name) {
        run.agrees(step.words, &line(control))
    } else {
        run.leans_to(step.words, &line(control))
    }
}

/// A line of action after all, when the model's own came to nothing. `found_none` says that it saw no way at all.
pub fn second_try(run: &mut Run, step: &Step, form: &Form, found_none: bool) -> Flow<Option<String>> {
    let is_for_now = !is_conditional(step.words) && !step.words.contains('?');
    if form.surface == Surface::Page {
        // An order whose verb is all of a button's label can mean nothing else.
        let mut buttons = form.controls(run);
        buttons.retain(|it| {
            it.element.role == Role::Button && terms(&it.name).len() == 1 && opens_with(step.words, &it.name)
        });
        if let ([only], true) = (&buttons[..], is_for_now && !sends(step.words)) {
            return Ok(Some(line(only)));
        }
        let rivals = rivals(run, step, form);
        let is_named = |it: &Control| is_said(&it.element.label, &form.request(step));
        let may_be_none =
            found_none || !is_for_now || rivals.len() < 2 || rivals.iter().any(|it| commits(&it.name));
        let chosen = choose(run, step, &rivals, may_be_none)?
            .filter(|(it, belief)| may_be_none && *belief >= SURE || is_named(it));
        return Ok(chosen.map(|(it, _)| line(it)));
    }
    let mut buttons = form.controls(run);
    buttons.retain(|it| it.element.role == Role::Button && covers(step.words, &it.name));
    let [only] = &buttons[..] else {
        // The model is then made to say which way the box goes.
        let mut boxes = form.controls(run);
        // With a name that the form lacks, the request is about something else.
        let shown = terms_shown(&boxes);
        let is_for_now = is_for_now && names_in(step.words).iter().all(|name| shown.contains(name));
        boxes.retain(|it| {
            it.element.role == Role::Checkbox
                && terms(&it.name).len() > 1
                && is_mostly_said(step.words, &it.name)
        });
        return Ok(boxes
            .pop()
            .filter(|_| boxes.is_empty() && is_for_now)
            .map(|it| format!("press {}", it.name)));
    };
    let is_asked = sends(&only.name)
        && press(step.words, &only.name, false) == Press::Asked
        && !step.words.contains('?');
    Ok((is_asked && clauses(step.words).len() > 1 || run.leans_to(step.words, &line(only))?)
        .then(|| line(only)))
}

/// A press on a box would turn it over whichever way is wanted, so the model says which. If the box stands for a
/// row, one of the row's buttons may be meant instead.
pub fn with_a_state(run: &mut Run, step: &Step, form: &Form, message: &str, said: String) -> Flow<String> {
    let (all, pressed) = (form.controls(run), said.strip_prefix("press "));
    let Some(it) = all.iter().find(|it| it.element.role == Role::Checkbox && Some(&*it.name) == pressed)
    else {
        return Ok(said);
    };
    if all.iter().any(|other| other.row() == Some(&it.name))
        && let Some(line) = second_try(run, step, form, false)?
    {
        return Ok(line);
    }
    let (start, states) = (format!("{} =", it.name), [" on", " off"]);
    let (index, _) = run.choose(form.surface.prompt(), message, &start, &states)?;
    Ok(format!("{start}{}", states[index.min(1)]))
}

fn is_pressed(control: &Control) -> bool {
    !control.takes_text()
        && !matches!(control.element.role, Role::Text | Role::Tab)
        && !control.element.is(Flags::DISABLED)
}

/// What can be pressed in the rows that are meant, and then what the request has a word of.
fn rivals(run: &Run, step: &Step, form: &Form) -> Vec<Control> {
    let (request, mut all) = (form.request(step), form.controls(run));
    all.retain(|it| {
        let is_near = form.rows.is_meant(it) || !form.rows.rules_out(it) && mentions(&request, &it.name);
        is_pressed(it) && is_near
    });
    // To press a row that has buttons of its own only opens or selects it.
    if form.surface == Surface::Page && !opens_a_row(step) && all.iter().any(|it| it.row().is_some()) {
        all.retain(|it| it.row().is_some() || it.is_switch() || !form.rows.is_meant(it));
    }
    all.sort_by_key(|it| !form.rows.is_meant(it));
    all.truncate(MAX_RIVALS);
    all
}

fn choose<'a>(
    run: &mut Run,
    step: &Step,
    rivals: &'a [Control],
    may_be_none: bool,
) -> Flow<Option<(&'a Control, f32)>> {
    if rivals.is_empty() {
        return Ok(None);
    }
    let shown = |it: &Control| match it.is_switch() {
        true => format!("turn {} {}", other_state(it), it.name),
        false => line(it),
    };
    let lines: Vec<_> = rivals.iter().map(shown).collect();
    let replies: Vec<_> = lines.iter().map(String::as_str).chain(may_be_none.then_some("none")).collect();
    let (index, belief) =
        run.choose(&ACTION, &format!("{}\n{}", lines.join("\n"), step.explained()), "", &replies)?;
    Ok(rivals.get(index).map(|it| (it, belief)))
}

fn other_state(switch: &Control) -> &'static str {
    if switch.element.is(Flags::CHECKED) { "off" } else { "on" }
}

/// As the model would write it on a form.
fn line(control: &Control) -> String {
    match control.is_switch() {
        true => format!("{} = {}", control.name, other_state(control)),
        false => format!("press {}", control.name),
    }
}
