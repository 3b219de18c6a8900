//! Seeing a form's work through: the button that keeps it, and the question whether it was meant.

use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Flags, Role};
use ploy_runtime::text;
use ploy_runtime::web::Page;
use ploy_runtime::words::words;

use super::actions::{called, pressed};
use super::evidence::{self, holds_back, opens_with};
use super::filling::Form;
use super::surface::Surface;
use crate::glossary::{is_said, means};
use crate::matching::verb_of;
use crate::page::brought_up;
use crate::run::{Flow, Run};
use crate::step::Step;
use crate::window::Control;

static KEEPING_A_CHOICE: Phrases = Phrases::new(
    "(accept|allow) (my|current|) (selected|selection|choices), (aceitar|permitir) (selecionados|selecao|escolhas)",
);

/// Whether it is a button for OK, or has one of these verbs. "Aceitar todos" is not OK.
fn is_button_for(control: &Control, verbs: &[&str]) -> bool {
    let fits = means(&control.name, "OK") || verbs.iter().any(|verb| means(verb_of(&control.name), verb));
    control.element.role == Role::Button && fits
}

fn press_only(run: &mut Run, surface: Surface, buttons: &[&Control]) -> Flow<bool> {
    let [button] = buttons else { return Ok(false) };
    surface.click(run, button)?;
    run.tell(pressed(called(button)));
    Ok(true)
}

/// Saves what was changed in an editor or a dialog that the step itself opened.
pub fn keep_changes(run: &mut Run, step: &Step, form: &Form) -> Flow<()> {
    let (all, opened) = (form.surface.listed(run), &form.opened);
    let saves = |&(index, it): &(usize, &Control)| {
        // As a coupon's Apply is.
        let is_empty = |field: &Control| field.element.role == Role::Field && field.element.text().is_empty();
        let is_for_an_empty_field = all[..index].last().is_some_and(is_empty) && means(&it.name, "Apply");
        let is_ordered =
            it.element.role == Role::Button && !it.name.contains(' ') && opens_with(step.wish, &it.name);
        (is_button_for(it, &["Save", "Apply", "Update", "Confirm"])
            || is_ordered
            || KEEPING_A_CHOICE.starts(&words(&it.name)))
            && !is_for_an_empty_field
            && opened.iter().any(|new| new.is_like(it))
    };
    let buttons: Vec<_> = all.iter().enumerate().filter(saves).map(|(_, it)| it).collect();
    if (holds_back(step.words) || !press_only(run, form.surface, &buttons)?) && !opened.is_empty() {
        tell_unsent(run, form);
    }
    Ok(())
}

/// Answers a page that only asks whether a press was meant, and tells whether it did. `before` is the page before that.
pub fn confirm(run: &mut Run, line: &str, before: &Page) -> Flow<bool> {
    let verb = verb_of(line.trim_start_matches("press "));
    let opened = brought_up(&run.page, before);
    let mut lines = run.page.text.lines().chain(run.page.pop_up.lines());
    let asks = lines.any(|line| line.contains('?') && is_said(verb, line) && !before.text.contains(line));
    if !asks || opened.iter().any(|it| it.takes_text() || it.is_switch()) {
        return Ok(false);
    }
    let agreeing = opened.iter().filter(|it| {
        is_button_for(it, &["Yes", "Confirm", verb]) && !it.name.contains('?') && it.row().is_none()
    });
    press_only(run, Surface::Page, &agreeing.collect::<Vec<_>>())
}

/// What is filled in may count for nothing until the person sends it.
pub fn tell_unsent(run: &mut Run, form: &Form) {
    let sends = |it: &Control| {
        it.element.role == Role::Button && (it.element.is(Flags::DEFAULT) || evidence::sends(&it.name))
    };
    if let Some(button) = form.controls(run).into_iter().find(sends) {
        run.tell(text!(
            "I left {it} for you to press.",
            "Deixei {it} para carregares tu.",
            it = called(&button)
        ));
    }
}
