//! Filling in and pressing the controls of a form, a dialog or a web page.

use std::collections::VecDeque;

use ploy_ports::{Message, Sampling};
use ploy_runtime::screen::{Flags, Role};
use ploy_runtime::text;
use ploy_runtime::text::{Lang, Text};
use ploy_runtime::web::{best_passages, rank};
use ploy_runtime::words::one_line;
use serde_json::json;

use super::form_actions::{absent, fill, keep_changes, likeliest_switch, press, turn};
use super::form_choices::{second_try, with_a_state};
use super::form_entries::left_out;
use super::form_evidence::{self, mentions};
use super::form_rows::Rows;
use super::page_editor;
use super::surface::Surface;
use super::tabs::Tabs;
use crate::clauses::clauses;
use crate::glossary::{self, means};
use crate::matching::{covers, same};
use crate::page::is_drawn_select;
use crate::prompts::TRANSLATE;
use crate::run::{Flow, Halt, Run, SURE, miss};
use crate::step::{Done, Step, no_way};
use crate::table::Table;
use crate::window::{self, Control, reachable};

const MAX_CONTROLS: usize = 45;
/// More closed menus than this are searched, and not listed.
pub const MAX_MENU_COMMANDS: usize = 14;
/// How often the model is asked again after a press has brought up other controls.
const MAX_ROUNDS: usize = 4;
const SHOWN_OPTIONS: usize = 12;
const PAGE_CHARS: usize = 500;
const REPLY_TOKENS: usize = 400;
/// Follows a pressed tab in the list of what is done.
const TAB: &str = " (a tab)";

/// What a step knows of the form that it works on.
pub struct Form {
    pub surface: Surface,
    pub rows: Rows,
    tabs: Tabs,
    /// What its fields held when the step began.
    pub first_values: Vec<String>,
    /// The lines that came of asking about one control at a time.
    pub seconded: Vec<String>,
}

impl Form {
    /// Those of every tab, without the rows that aren't meant.
    pub fn controls(&self, run: &Run) -> Vec<Control> {
        let mut all = self.tabs.with(self.surface.listed(run));
        all.retain(|it| self.rows.is_shown(it));
        all
    }

    /// The words by which a press is borne out. On a page the wish is only their translation.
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

/// Nothing, if the step is a question.
pub fn on_page(run: &mut Run, step: &Step) -> Flow<Option<Done>> {
    // Many apps are in English whatever their user speaks, and so are the names of all their icons.
    let english = match run.lang {
        Lang::En => step.words.to_owned(),
        _ => {
            run.write(&TRANSLATE, &format!("To English: {}", one_line(step.words)), 40 + step.words.len())?
        }
    };
    let step = Step { wish: &english, ..*step };
    let left = page_editor::work(run, &step)?;
    let step = match left.as_deref() {
        Some("") => return Ok(Some(Text::default().into())),
        Some(words) => Step { words, wish: words, ..step },
        None => step,
    };
    match work(run, &step, Surface::Page)? {
        Ending::Did => Ok(Some(Text::default().into())),
        Ending::Other(reply) if reply == "answer" => Ok(None),
        Ending::Other(_) => miss(text!(
            "I found nothing on this page for that.",
            "Não encontrei nada para isso nesta página."
        )),
    }
}

/// A dialog that doesn't serve the step is cancelled, which leaves things as they were.
pub fn finish_dialog(run: &mut Run, step: &Step) -> Flow<()> {
    let opened = window::title(&run.screen).to_owned();
    let is_open = |run: &Run| window::has_dialog(&run.screen) && window::title(&run.screen) == opened;
    let told = run.told.len();
    let why = match work(run, step, Surface::OwnDialog) {
        Ok(Ending::Did) if is_open(run) => return confirm(run),
        Ok(Ending::Did) => return Ok(()),
        Ok(Ending::Other(_)) => no_way(),
        Err(Halt::Miss(why)) => why,
        Err(halt) => return Err(halt),
    };
    if is_open(run) {
        run.told.truncate(told);
        run.keys("escape")?;
    }
    miss(why)
}

/// Presses a dialog's default button.
pub fn confirm(run: &mut Run) -> Flow<()> {
    let buttons = reachable(&run.screen).filter(|(_, it)| it.role == Role::Button && !it.is(Flags::DISABLED));
    match buttons
        .filter(|(_, it)| it.is(Flags::DEFAULT) || means(&it.label, "OK"))
        .map(|(number, _)| number)
        .last()
    {
        Some(button) => run.click(button),
        None => run.keys("return"),
    }
}

/// Gives a dialog's one field a text, and confirms.
pub fn answer_dialog(run: &mut Run, text: &str) -> Flow<()> {
    let fields = reachable(&run.screen).filter(|(_, it)| it.role == Role::Field && !it.is(Flags::SEARCH));
    let field = fields.min_by_key(|(_, it)| !it.is(Flags::FOCUSED)).map(|(number, _)| number);
    let Some(element) = field else { return miss(no_way()) };
    run.act("type_text", json!({ "text": text, "element": element, "replace": true }))?;
    confirm(run)
}

pub fn menus(run: &Run, surface: Surface) -> Vec<Vec<String>> {
    let is_listed = surface == Surface::Window && run.screen.menus.len() <= MAX_MENU_COMMANDS;
    run.screen.menus.iter().filter(|_| is_listed).map(|it| it.path.clone()).collect()
}

/// The words that may name a control, in the app's language too.
pub fn said(step: &Step) -> String {
    if step.wish == step.words { step.words.to_owned() } else { glossary::with_synonyms(&step.evidence()) }
}

/// The controls that bear most on the step, in their own order.
fn shown(run: &Run, step: &Step, form: &Form) -> String {
    let (surface, mut all) = (form.surface, form.controls(run));
    let labels: Vec<_> =
        all.iter().filter(|it| it.element.role != Role::Text).map(|it| it.name.clone()).collect();
    all.retain(|it| match it.element.role {
        Role::Text => !labels.contains(&it.name),
        Role::Tab => form.tabs.is_empty(),
        _ => surface != Surface::OwnDialog || !it.element.is(Flags::DISABLED),
    });
    let most = if surface == Surface::OwnDialog { MAX_CONTROLS / 3 } else { MAX_CONTROLS };
    let table = Table::in_text(&run.page.text).filter(|_| surface == Surface::Page);
    let headings = table.map(|it| it.headings).unwrap_or_default();
    let line = |it: &Control| match run.page.constraint_of(&it.element).filter(|_| surface == Surface::Page) {
        Some(rule) if (1..=SHOWN_OPTIONS).contains(&rule.options.len()) => {
            format!("{} (of {})", it.line(), one_line(&rule.options.join(", ")))
        }
        _ if it.element.role == Role::Button && headings.iter().any(|heading| same(heading, &it.name)) => {
            format!("heading {}", it.name)
        }
        _ => it.line(),
    };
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

pub fn work(run: &mut Run, step: &Step, surface: Surface) -> Flow<Ending> {
    let fields = surface.listed(run).into_iter().filter(|it| it.element.role == Role::Field);
    let first_values = fields.map(|it| it.element.text().to_owned()).collect();
    let mut form =
        Form { surface, first_values, rows: Rows::default(), tabs: Tabs::default(), seconded: Vec::new() };
    form.rows.settle(run, step, surface)?;
    // A page's tab is a press like any other, so none is made while what is asked for may be in sight.
    let is_named = |it: &Control| form.rows.is_near(it) || covers(&said(step), &it.name);
    if surface == Surface::Page && surface.listed(run).iter().any(is_named) {
        let ending = fill_in(run, step, &mut form)?;
        if matches!(&ending, Ending::Other(reply) if reply != "answer") {
            form.tabs = Tabs::go_through(run, surface, &said(step))?;
        }
        if form.tabs.is_empty() {
            return Ok(ending);
        }
    } else {
        form.tabs = Tabs::go_through(run, surface, &said(step))?;
    }
    fill_in(run, step, &mut form)
}

/// Asks the model for actions, and makes those that the request bears out.
fn fill_in(run: &mut Run, step: &Step, form: &mut Form) -> Flow<Ending> {
    let surface = form.surface;
    let mut done = Vec::<String>::new();
    // What the latest press brought up, and whether a value has been given since.
    let (mut opened, mut is_edited) = (Vec::<Control>::new(), false);
    'rounds: for _ in 0..MAX_ROUNDS {
        form.rows.settle(run, step, surface)?;
        let so_far =
            if done.is_empty() { String::new() } else { format!("\nDone so far: {}", done.join("; ")) };
        let message = format!("{}\n{}{so_far}", shown(run, step, form), step.explained());
        let reply = run.write(form.surface.prompt(), &message, REPLY_TOKENS)?;
        let all = form.controls(run);
        let mut lines = actions(&reply, &all);
        let mut fields = all.iter().filter(|it| it.takes_text());
        if let (Some(only), None) = (fields.next(), fields.next())
            && done.is_empty()
            && !["none", "answer", "app"].contains(&reply.as_str())
            && lines.iter().all(|it| it.starts_with("press "))
            && form_evidence::says_to_enter(step.words)
        {
            lines = actions(&format!("{} = {}", only.name, value_for(run, form, &message, only)?), &all);
        }
        if reply == "none" && done.is_empty() {
            // A closed drop-down shows no options, so the model may doubt that it has the one asked for.
            let is_named = |it: &&Control| is_drawn_select(&it.element) && covers(&said(step), &it.name);
            if let Some(select) = all.iter().find(is_named) {
                let value = value_for(run, form, &message, select)?;
                lines.extend(
                    value
                        .lines()
                        .take(1)
                        .filter(|it| mentions(&said(step), it))
                        .map(|it| format!("{} = {it}", select.name)),
                );
            } else {
                lines.extend(second_try(run, step, form)?);
            }
        }
        let is_garbled = surface == Surface::Page && !["none", "answer", "app"].contains(&reply.as_str());
        if done.is_empty() && (!lines.is_empty() || is_garbled) {
            lines = completed(run, step, form, &message, lines, &all)?;
        }
        if done.is_empty() && surface == Surface::Window && !lines.is_empty() && !form.rows.is_folded() {
            form.seconded = left_out(run, step, &lines, &all)?;
            let is_replaced =
                |line: &str| form.seconded.iter().any(|it| it.split(" =").next() == line.split(" =").next());
            lines.retain(|line| !is_replaced(line));
            let first_press = lines.iter().position(|it| it.starts_with("press ")).unwrap_or(lines.len());
            lines.splice(first_press..first_press, form.seconded.iter().cloned());
        }
        let only_turned = done.last().is_some_and(|last| last.ends_with(TAB));
        if lines.is_empty() && reply != "done" && only_turned {
            return miss(no_way());
        } else if lines.is_empty() && done.is_empty() {
            return Ok(Ending::Other(reply));
        }
        let (mut lines, mut may_retry) = (VecDeque::from(lines), surface == Surface::Page && reply != "none");
        loop {
            if lines.is_empty() && done.is_empty() && std::mem::take(&mut may_retry) {
                lines.extend(second_try(run, step, form)?);
            }
            let Some(line) = lines.pop_front() else { break };
            if done.iter().any(|earlier| earlier.trim_end_matches(TAB) == line) {
                continue;
            }
            let line = with_a_state(run, step, form, &message, line)?;
            let before = form.tabs.with(surface.listed(run));
            let has_filled = done.iter().any(|it| !it.starts_with("press "));
            let acted = match line.strip_prefix("press ") {
                Some(name) => press(run, step, form, name, has_filled)?,
                None => fill(run, step, form, &line)?.map(|report| (report, Role::Field)),
            };
            let Some((report, role)) = acted else { continue };
            run.tell(report);
            done.push(if role == Role::Tab { format!("{line}{TAB}") } else { line.clone() });
            let now = surface.listed(run);
            let last_clause = clauses(step.words).pop().unwrap_or_default();
            let is_the_last = role == Role::Button && covers(last_clause, line.trim_start_matches("press "));
            let is_new = |it: &Control| {
                it.element.role != Role::Text
                    && before.iter().all(|old| old.element.label != it.element.label)
            };
            is_edited = !line.starts_with("press ");
            if !is_edited {
                opened = now.iter().filter(|it| role != Role::Tab && is_new(it)).cloned().collect();
            }
            let has_closed = surface != Surface::Page
                && before.iter().any(|it| it.element.is(Flags::IN_DIALOG))
                && !window::has_dialog(&run.screen);
            if has_closed || now.is_empty() {
                break 'rounds;
            } else if line.starts_with("press ") && !is_the_last && now.iter().any(is_new) {
                continue 'rounds;
            }
        }
        break;
    }
    if done.is_empty() && surface != Surface::Window {
        return Ok(Ending::Other(String::new()));
    } else if done.is_empty() {
        return by_one_switch(run, step, form);
    } else if is_edited && surface == Surface::Page {
        keep_changes(run, step, form, &opened)?;
    }
    Ok(Ending::Did)
}

/// The model's reply, once that is begun with a control's name.
fn value_for(run: &mut Run, form: &Form, message: &str, control: &Control) -> Flow<String> {
    let sampling = Sampling { max_tokens: REPLY_TOKENS, repeat_penalty: 0.0 };
    run.write_on(form.surface.prompt(), &[Message::User(message)], &format!("{} =", control.name), sampling)
}

/// The model's lines, with what it left out: a switch that the request names, a figure that it gives, or a button
/// that it says to press. The presses come last, since they would send the form.
fn completed(
    run: &mut Run,
    step: &Step,
    form: &Form,
    message: &str,
    mut lines: Vec<String>,
    all: &[Control],
) -> Flow<Vec<String>> {
    // To press a row would open it, and take away the button of its own that is pressed next.
    let is_pressed = |it: &&Control| lines.contains(&format!("press {}", it.name));
    let rows: Vec<_> = all.iter().filter(is_pressed).filter_map(Control::row).collect();
    lines.retain(|line| {
        !line.strip_prefix("press ").is_some_and(|name| rows.iter().any(|row| same(row, name)))
    });
    // A value that follows a press may be for a field which that brings up.
    let first_press = lines.iter().position(|it| it.starts_with("press ")).unwrap_or(lines.len());
    let is_for_now =
        |line: &str| all.iter().any(|it| (it.takes_text() || it.is_switch()) && covers(line, &it.name));
    let waits =
        |(at, line): &(usize, String)| line.starts_with("press ") || *at > first_press && !is_for_now(line);
    let (presses, lines): (Vec<_>, Vec<_>) = lines.into_iter().enumerate().partition(waits);
    let [presses, mut lines] =
        [presses, lines].map(|some| some.into_iter().map(|(_, line)| line).collect::<Vec<_>>());
    let left: Vec<_> = all.iter().filter(|it| !lines.iter().any(|line| covers(line, &it.name))).collect();
    let (is_filling, pressed) = (!lines.is_empty(), presses.join(" "));
    let is_named = |it: &Control| match it.element.role {
        Role::Checkbox if is_filling => mentions(step.words, &it.name),
        _ => it.is_switch() && covers(step.words, &it.name) && !covers(&pressed, &it.name),
    };
    let unsaid = left.iter().filter(|it| is_named(it) && !it.element.is(Flags::DISABLED));
    for switch in unsaid.take(MAX_CONTROLS) {
        let start = format!("{}\n{} =", lines.join("\n"), switch.name);
        let (index, belief) =
            run.choose(form.surface.prompt(), message, start.trim_start(), &[" on", " off"])?;
        if belief >= SURE && (index == 0 || covers(step.words, &switch.name)) {
            lines.push(format!("{} = {}", switch.name, if index == 0 { "on" } else { "off" }));
        }
    }
    let known: Vec<_> = lines.iter().chain(&presses).cloned().chain(all.iter().map(Control::line)).collect();
    for figure in
        form_evidence::unplaced(step.words, &known).into_iter().take(MAX_ROUNDS).filter(|_| is_filling)
    {
        let counters = left.iter().filter(|it| it.element.role == Role::Slider);
        let options: Vec<_> = counters.map(|it| format!("{} = {figure}", it.name)).collect();
        match run.among(step, &options, &options)? {
            Some((index, _)) => lines.push(options[index].clone()),
            None if options.is_empty() || presses.is_empty() => {}
            None => {
                return miss(text!(
                    "I couldn't tell where {figure} goes, so I left the form as it was.",
                    "Não percebi onde fica {figure}, por isso deixei o formulário como estava."
                ));
            }
        }
    }
    let is_ordered =
        |it: &&Control| it.element.role == Role::Button && form_evidence::points_at(step.words, &it.name);
    let forgotten = all.iter().filter(is_ordered).filter(|_| presses.is_empty() && !lines.is_empty());
    let mut forgotten: Vec<_> = forgotten.take(1).map(|it| format!("press {}", it.name)).collect();
    // As "Book a table for two" does, on a form that has a Book button.
    let opens_with = |it: &&Control| {
        it.element.role == Role::Button
            && it.row().is_none()
            && form_evidence::opens_with(step.words, &it.name)
    };
    if let Some(button) =
        all.iter().find(opens_with).filter(|_| presses.is_empty() && forgotten.is_empty() && lines.len() > 1)
        && form.surface == Surface::Window
    {
        forgotten.push(format!("press {}", button.name));
    }
    Ok([lines, presses, forgotten].concat())
}

/// The reply's lines that are actions. A bare name of a control is a press.
fn actions(reply: &str, controls: &[Control]) -> Vec<String> {
    let action = |line: &str| match ["click ", "button ", "heading "]
        .iter()
        .find_map(|start| line.strip_prefix(start))
    {
        Some(name) => Some(format!("press {name}")),
        None if line.contains(" = ") => Some(line.trim_start_matches("press ").to_owned()),
        None if line.starts_with("press ") || line.contains(" =") => Some(line.to_owned()),
        None => controls
            .iter()
            .any(|it| it.name == line && it.element.role != Role::Text)
            .then(|| format!("press {line}")),
    };
    reply.lines().map(str::trim).filter_map(action).collect()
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
