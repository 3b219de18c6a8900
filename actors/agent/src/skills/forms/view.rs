//! A form as the model is shown it.

use ploy_runtime::screen::{Flags, Role};
use ploy_runtime::web::{best_passages, rank};
use ploy_runtime::words::one_line;

use super::filling::Form;
use super::surface::Surface;
use crate::glossary::{self};
use crate::matching::covers;
use crate::page::is_a_heading;
use crate::run::Run;
use crate::step::Step;
use crate::window::Control;

pub const MAX_CONTROLS: usize = 45;
/// More closed menus than this are searched, and not listed.
pub const MAX_MENU_COMMANDS: usize = 14;
const PAGE_CHARS: usize = 500;

pub fn menus(run: &Run, surface: Surface) -> Vec<Vec<String>> {
    let is_listed = surface == Surface::Window && run.screen.menus.len() <= MAX_MENU_COMMANDS;
    run.screen.menus.iter().filter(|_| is_listed).map(|it| it.path.clone()).collect()
}

/// The words that may name a control, in the app's language too.
pub fn said(step: &Step) -> String {
    if step.wish == step.words { step.words.to_owned() } else { glossary::with_synonyms(&step.evidence()) }
}

/// The controls that bear most on the step, in their own order.
pub fn shown(run: &Run, step: &Step, form: &Form) -> String {
    let (surface, mut all) = (form.surface, form.controls(run));
    let labels: Vec<_> =
        all.iter().filter(|it| it.element.role != Role::Text).map(|it| it.name.clone()).collect();
    all.retain(|it| match it.element.role {
        Role::Text => !labels.contains(&it.name),
        Role::Tab => form.tabs.is_empty(),
        _ => surface != Surface::OwnDialog || !it.element.is(Flags::DISABLED),
    });
    let most = if surface == Surface::OwnDialog { MAX_CONTROLS / 3 } else { MAX_CONTROLS };
    let line =
        |it: &Control| if is_a_heading(&it.element) { format!("heading {}", it.name) } else { it.line() };
    let lines: Vec<_> = all.iter().map(line).collect();
    let ranked = rank(&said(step), &lines.iter().map(String::as_str).collect::<Vec<_>>());
    let mut kept: Vec<_> = ranked.iter().map(|(index, _)| *index).take(most * 2 / 3).collect();
    // A link to another site is no part of the app, and costs the model time.
    let site = run.page.site();
    let leaves = |it: &Control| it.element.url.as_ref().is_some_and(|url| !url.starts_with(&site));
    let others = (0..lines.len()).filter(|index| !kept.contains(index) && !leaves(&all[*index]));
    kept.extend(others.take(most - kept.len()).collect::<Vec<_>>());
    kept.sort();
    let text = (surface == Surface::Page).then(|| {
        let pop_up = best_passages(step.words, &run.page.pop_up, PAGE_CHARS / 2);
        format!(
            "{pop_up}\n{}",
            best_passages(step.words, &run.page.text, PAGE_CHARS - pop_up.len().min(PAGE_CHARS))
        )
        .trim()
        .to_owned()
    });
    let text = text
        .iter()
        .flat_map(|text| text.lines())
        .filter(|line| !labels.iter().any(|it| covers(it, line)) && !form.rows.has_line(line))
        .map(|line| format!("text {line}"));
    let menus = menus(run, surface).into_iter().map(|path| format!("menu {}", one_line(&path.join(" > "))));
    text.chain(kept.into_iter().map(|index| lines[index].clone())).chain(menus).collect::<Vec<_>>().join("\n")
}
