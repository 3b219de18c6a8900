//! Revising and formatting the text in a page's editor, by the skills that do it in a document.

use ploy_runtime::screen::{Flags, Role};

use crate::document::{self, Document};
use crate::glossary::{in_english, means};
use crate::kinds::Kind;
use crate::matching::{covers, mentions, shares_a_word};
use crate::run::{Flow, Run};
use crate::skills::forms::surface::Surface;
use crate::skills::forms::view;
use crate::skills::wishes::{self, Wish};
use crate::step::Step;
use crate::window::Control;

/// Meets the wishes that are about an editor's text, and gives the others in plain English. Nothing, if none is.
pub fn work(run: &mut Run, step: &Step) -> Flow<Option<String>> {
    let (all, said) = (Surface::Page.listed(run), view::said(step));
    let is_open = |it: &&Control| {
        it.takes_text() && !it.element.flags.intersects(Flags::DISABLED | Flags::READ_ONLY | Flags::SEARCH)
    };
    let fields: Vec<_> = all.iter().filter(is_open).collect();
    let is_named = |it: &Control| mentions(&said, &it.name);
    let filled =
        fields.iter().filter(|it| it.element.role == Role::Textarea && !it.element.text().trim().is_empty());
    let best = filled
        .max_by_key(|it| (is_named(it), shares_a_word(&said, it.element.text()), it.element.text().len()));
    let Some(&editor) = best.filter(|it| is_named(it) || !fields.iter().any(|it| is_named(it))) else {
        return Ok(None);
    };
    let is_for_it = |Wish { said: wish, kind }: &Wish| match kind {
        Kind::Format
        | Kind::Correct
        | Kind::Translate
        | Kind::Rewrite
        | Kind::Duplicates
        | Kind::EmptyLines => true,
        Kind::Add | Kind::Type | Kind::Compose if fields.len() == 1 => true,
        Kind::Add | Kind::Type | Kind::Compose | Kind::Delete | Kind::Replace | Kind::Move => {
            is_named(editor) || !all.iter().filter_map(Control::row).any(|row| shares_a_word(wish, row))
        }
        _ => false,
    };
    let (own, others): (Vec<_>, Vec<_>) = wishes::read(run, step, false)?.into_iter().partition(is_for_it);
    if own.is_empty() {
        return Ok(None);
    }
    let done = document::with(run, Document::Page(editor.clone().into()), |run| {
        wishes::grant(run, step, own, false)
    })?;
    run.tell(done.report);
    Ok(Some(others.into_iter().map(|it| it.said).collect::<Vec<_>>().join(", ")))
}

/// The toolbar's button for a command, by its label or else by its icon's name.
pub fn button(run: &Run, label: &str) -> Option<Control> {
    let mut all = Surface::Page.listed(run);
    all.retain(|it| !it.takes_text() && it.element.url.is_none() && !it.element.is(Flags::DISABLED));
    let is_marked =
        |it: &&Control| !it.element.clues.is_empty() && covers(&it.element.clues, in_english(label));
    all.iter().find(|it| means(&it.element.label, label)).or_else(|| all.iter().find(is_marked)).cloned()
}

/// False if there is no such button. One that is lit as wanted is left alone.
pub fn press(run: &mut Run, label: &str, wanted: Option<bool>) -> Flow<bool> {
    let Some(button) = button(run, label) else { return Ok(false) };
    if wanted != Some(true) || !button.element.flags.intersects(Flags::CHECKED | Flags::SELECTED) {
        Surface::Page.click(run, &button)?;
    }
    Ok(true)
}
