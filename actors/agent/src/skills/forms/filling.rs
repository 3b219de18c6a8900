//! Filling in and pressing the controls of a form, a dialog or a web page.

use std::collections::VecDeque;

use ploy_runtime::screen::{Flags, Role};
use ploy_runtime::text;
use ploy_runtime::web::{figures, terms, values};

use super::actions::{absent, fill, likeliest_switch, press, turn};
use super::choices::{second_try, with_a_state};
use super::endings::{confirm, keep_changes, tell_unsent};
use super::evidence::{self, terms_shown};
use super::lines::proposed;
use super::row_orders::changes;
use super::rows::Rows;
use super::surface::Surface;
use super::tabs::Tabs;
use super::view::{said, shown};
use crate::clauses::clauses;
use crate::matching::{covers, mentions};
use crate::run::{Flow, Halt, Run, SURE, miss};
use crate::step::{Step, no_way, unsure_of};
use crate::window::{self, Control};

/// How often the model is asked again after a press has brought up other controls.
pub const MAX_ROUNDS: usize = 4;
/// A request may have this many words that its form lacks, and still ask for nothing but a press.
const MAX_IDLE_WORDS: usize = 4;
/// Follows a pressed tab in the list of what is done.
pub const TAB: &str = " (a tab)";

/// What a step knows of the form that it works on.
pub struct Form {
    pub surface: Surface,
    pub rows: Rows,
    pub tabs: Tabs,
    /// What its fields held when the step began.
    pub first_values: Vec<String>,
    /// The lines that need no second opinion, since they came of the order's verb or of asking about one control at a time.
    pub seconded: Vec<String>,
    /// What the request came to clause by clause, if it was also read so.
    pub by_clause: Option<Vec<String>>,
    /// What the latest press brought up.
    pub opened: Vec<Control>,
}

impl Form {
    /// Those of every tab, without the rows that aren't meant.
    pub fn controls(&self, run: &Run) -> Vec<Control> {
        let mut all = self.tabs.with(self.surface.listed(run));
        // A dialog that the step opened to fill in covers the page.
        let is_on_top = |it: &Control| it.element.is(Flags::IN_DIALOG);
        let asks =
            |it: &Control| is_on_top(it) && it.takes_text() && self.opened.iter().any(|new| new.is_like(it));
        let is_covered = self.surface == Surface::Page && all.iter().any(asks);
        all.retain(|it| self.rows.is_shown(it) && (!is_covered || is_on_top(it)));
        all
    }

    /// The words by which a press is borne out. On a page the wish only restates them.
    pub fn request(&self, step: &Step) -> String {
        if self.surface == Surface::Page { step.evidence() } else { step.words.to_owned() }
    }

    /// The control as it now is, brought into view.
    pub fn show(&self, run: &mut Run, control: &Control) -> Flow<Control> {
        self.tabs.show(run, self.surface, control)?.map_or_else(|| absent(&control.name), Ok)
    }
}

pub enum Ending {
    Did,
    /// Nothing was done, and the model's reply says what the step is instead.
    Other(String),
}

pub fn work(run: &mut Run, step: &Step, surface: Surface) -> Flow<Ending> {
    let fields = surface.listed(run).into_iter().filter(|it| it.element.role == Role::Field);
    let first_values = fields.map(|it| it.element.text().to_owned()).collect();
    let mut form = Form {
        surface,
        first_values,
        rows: Rows::default(),
        tabs: Tabs::default(),
        seconded: Vec::new(),
        by_clause: None,
        opened: Vec::new(),
    };
    form.rows.settle(run, step, surface)?;
    // A page's tab is a press like any other, so none is made while what is asked for may be in sight.
    let is_named = |it: &Control| form.rows.is_near(it) || covers(&said(step), &it.name);
    if surface == Surface::Page && surface.listed(run).iter().any(is_named) {
        let told = run.told.len();
        let ending = fill_in(run, step, &mut form);
        if came_to_nothing(run, &ending, told) {
            form.tabs = Tabs::go_through(run, surface, &said(step))?;
        }
        if form.tabs.is_empty() {
            return ending;
        }
    } else {
        form.tabs = Tabs::go_through(run, surface, &said(step))?;
    }
    fill_in(run, step, &mut form)
}

/// Whether nothing was found to do. `told` reports were there before.
pub fn came_to_nothing(run: &Run, ending: &Flow<Ending>, told: usize) -> bool {
    match ending {
        Ok(ending) => matches!(ending, Ending::Other(reply) if reply != "answer"),
        Err(halt) => matches!(halt, Halt::Miss(_)) && run.told.len() == told && run.has_gone_well(),
    }
}

/// Asks the model for actions, and makes those that the request bears out.
fn fill_in(run: &mut Run, step: &Step, form: &mut Form) -> Flow<Ending> {
    let surface = form.surface;
    let mut done = Vec::<String>::new();
    form.opened = form.tabs.brought_up.clone();
    // Whether a value has been given since the latest press.
    let mut is_edited = false;
    // Why a value couldn't be given. The others still are, and then nothing is pressed.
    let (mut doubt, mut has_changed) = (None, false);
    // The rows that the request names, in which a press wasn't borne out.
    let mut passed_over = Vec::new();
    'rounds: for _ in 0..MAX_ROUNDS {
        form.rows.settle(run, step, surface)?;
        let so_far =
            if done.is_empty() { String::new() } else { format!("\nDone so far: {}", done.join("; ")) };
        let message = format!("{}\n{}{so_far}", shown(run, step, form), step.explained());
        let (reply, lines) = proposed(run, step, form, &message, &done)?;
        let only_turned = done.last().is_some_and(|last| last.ends_with(TAB));
        if lines.is_empty() && reply != "done" && only_turned {
            return miss(no_way());
        } else if lines.is_empty() && done.is_empty() {
            return Ok(Ending::Other(reply));
        }
        let had_values = lines.iter().any(|it| !it.starts_with("press "));
        let (mut lines, mut may_retry) = (VecDeque::from(lines), surface == Surface::Page && reply != "none");
        loop {
            if lines.is_empty() && done.is_empty() && std::mem::take(&mut may_retry) {
                lines.extend(second_try(run, step, form, false)?);
            }
            let Some(line) = lines.pop_front() else { break };
            if done.iter().any(|earlier| earlier.trim_end_matches(TAB) == line.trim_end_matches(TAB)) {
                continue;
            }
            let line = with_a_state(run, step, form, &message, line)?;
            let (before, page) = (form.tabs.with(surface.listed(run)), run.page.clone());
            let calls_before = run.last_call.map(std::ptr::from_ref);
            let has_filled = done.iter().any(|it| !it.starts_with("press "));
            let acted = match line.strip_prefix("press ") {
                Some(_) if doubt.is_some() => break 'rounds,
                Some(name)
                    if surface == Surface::Window
                        && !has_changed
                        && is_sent_too_soon(run, step, form, name, had_values) =>
                {
                    return miss(text!("I couldn't tell what to change.", "Não percebi o que mudar."));
                }
                Some(name) => press(run, step, form, name, has_filled)?,
                None => match fill(run, step, form, &line) {
                    Err(Halt::Miss(why)) if run.has_gone_well() => {
                        doubt.get_or_insert(why);
                        None
                    }
                    filled => filled?.map(|report| (report, Role::Field)),
                },
            };
            let Some((report, role)) = acted else {
                let pressed = before
                    .iter()
                    .find(|it| line.strip_prefix("press ") == Some(&it.name) && form.rows.is_meant(it));
                passed_over.extend(pressed.and_then(Control::row).map(str::to_owned));
                continue;
            };
            run.tell(report);
            done.push(if role == Role::Tab { format!("{line}{TAB}") } else { line.clone() });
            let now = surface.listed(run);
            has_changed |= calls_before != run.last_call.map(std::ptr::from_ref);
            let last_clause = clauses(step.words).pop().unwrap_or_default();
            let is_the_last = role == Role::Button && covers(last_clause, line.trim_start_matches("press "));
            // A row's button that only changes its words, as from Close to Reopen, has brought up nothing.
            let was_in_a_row = before.iter().any(|old| old.row().is_some() && line.ends_with(&old.name));
            let is_reworded = surface == Surface::Page && was_in_a_row && has_the_same_roles(&before, &now);
            let is_new = |it: &Control| {
                it.element.role != Role::Text
                    && !is_reworded
                    && before.iter().all(|old| old.element.label != it.element.label)
            };
            let is_a_tab = before
                .iter()
                .any(|old| old.element.role == Role::Tab && role == Role::Tab && line.ends_with(&old.name));
            is_edited = !line.starts_with("press ");
            if !is_edited {
                form.opened = now.iter().filter(|it| !is_a_tab && is_new(it)).cloned().collect();
            }
            if surface == Surface::Page && !is_edited && confirm(run, &line, &page)? {
                break 'rounds;
            }
            let has_closed = surface != Surface::Page
                && before.iter().any(|it| it.element.is(Flags::IN_DIALOG))
                && !window::has_dialog(&run.screen);
            let asks_for_more =
                surface == Surface::Page && !evidence::is_literal(step.words) && now.len() > before.len();
            if has_closed || now.is_empty() {
                break 'rounds;
            } else if line.starts_with("press ") && (!is_the_last || asks_for_more) && now.iter().any(is_new)
            {
                continue 'rounds;
            }
        }
        break;
    }
    passed_over.retain(|row| !done.is_empty() && done.iter().all(|line| !line.contains(row)));
    if let Some(why) = doubt {
        return miss(why);
    } else if let Some(row) =
        passed_over.first().filter(|_| surface == Surface::Window && !evidence::holds_back(step.words))
    {
        return miss(unsure_of(row));
    } else if done.is_empty() && surface != Surface::Window {
        return Ok(Ending::Other(String::new()));
    } else if done.is_empty() {
        return by_one_switch(run, step, form);
    } else if surface == Surface::Page
        && done.iter().all(|it| {
            it.strip_suffix(TAB).is_some_and(|it| !mentions(&said(step), it.split(" (").next().unwrap_or(it)))
        })
    {
        return miss(no_way());
    } else if surface == Surface::Page
        && changes(step)
        && form.opened.iter().any(Control::takes_text)
        && done.iter().all(|it| it.starts_with("press "))
    {
        return miss(text!(
            "I opened it, but couldn't tell what to change.",
            "Abri-o, mas não percebi o que mudar."
        ));
    } else if is_edited && surface == Surface::Page {
        keep_changes(run, step, form)?;
    } else if is_edited && surface == Surface::Window {
        tell_unsent(run, form);
    }
    Ok(Ending::Did)
}

/// Whether a press would send an unchanged form as if it had been put right: one that lacks a figure of the request's,
/// or whose values the model only repeated though the request says more than to send it.
fn is_sent_too_soon(run: &Run, step: &Step, form: &Form, button: &str, had_values: bool) -> bool {
    let all = form.controls(run);
    let held: Vec<_> = all.iter().flat_map(|it| values(&it.line())).collect();
    let shown = terms_shown(&all);
    let says_more = terms(step.words).iter().filter(|it| !shown.contains(it)).count() > MAX_IDLE_WORDS;
    all.iter().any(Control::takes_text)
        && !all.iter().any(|it| it.name == button && it.row().is_some())
        && (evidence::sends(button) && figures(step.words).iter().any(|it| !held.contains(&it.value))
            || had_values && says_more)
}

fn has_the_same_roles(one: &[Control], other: &[Control]) -> bool {
    one.iter().map(|it| it.element.role).eq(other.iter().map(|it| it.element.role))
}

/// The next try, when the request bore out none of the model's actions.
fn by_one_switch(run: &mut Run, step: &Step, form: &Form) -> Flow<Ending> {
    let found = likeliest_switch(run, step, &form.controls(run))?;
    let Some((control, _)) = found.filter(|(it, belief)| *belief >= SURE && !form.rows.rules_out(it)) else {
        return Ok(Ending::Other(String::new()));
    };
    let report = turn(run, form, &control)?;
    run.tell(report);
    Ok(Ending::Did)
}
