//! Filling in and pressing the controls of a form, a dialog or a web page.

use ploy_ports::{Message, Sampling};
use ploy_runtime::screen::{Flags, Role};
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::web::{best_passages, rank};
use ploy_runtime::words::one_line;
use serde_json::json;

use super::form_actions::{fill, likeliest_switch, press, turn};
use super::form_evidence::{self, mentions};
use super::tabs::Tabs;
use crate::clauses::clauses;
use crate::glossary::{self, means};
use crate::matching::{covers, same};
use crate::prompts::FORM;
use crate::run::{Flow, Halt, Run, SURE, miss};
use crate::step::{Done, Step, no_way};
use crate::window::{self, Control, controls, reachable};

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

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Surface {
    Window,
    /// A dialog that the step's own command opened, and that it must see through.
    OwnDialog,
    Page,
}

pub enum Ending {
    Did,
    /// Nothing was done, and the model's reply says what the step is instead.
    Other(String),
}

/// Nothing, if the step is a question.
pub fn on_page(run: &mut Run, step: &Step) -> Flow<Option<Done>> {
    match work(run, step, Surface::Page)? {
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

pub fn listed(run: &Run, surface: Surface) -> Vec<Control> {
    match surface {
        Surface::Page => controls((1..).zip(&run.page.elements)),
        _ => controls(
            reachable(&run.screen).filter(|(_, it)| it.role != Role::Menu || run.screen.menus.is_empty()),
        ),
    }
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
fn shown(run: &Run, step: &Step, surface: Surface, tabs: &Tabs) -> String {
    let mut all = tabs.with(listed(run, surface));
    let labels: Vec<_> =
        all.iter().filter(|it| it.element.role != Role::Text).map(|it| it.name.clone()).collect();
    all.retain(|it| match it.element.role {
        Role::Text => !labels.contains(&it.name),
        Role::Tab => tabs.is_empty(),
        _ => surface != Surface::OwnDialog || !it.element.is(Flags::DISABLED),
    });
    let most = if surface == Surface::OwnDialog { MAX_CONTROLS / 3 } else { MAX_CONTROLS };
    let line = |it: &Control| match run.page.constraint_of(&it.element).filter(|_| surface == Surface::Page) {
        Some(rule) if (1..=SHOWN_OPTIONS).contains(&rule.options.len()) => {
            format!("{} (of {})", it.line(), one_line(&rule.options.join(", ")))
        }
        _ => it.line(),
    };
    let lines: Vec<_> = all.iter().map(line).collect();
    let ranked = rank(&said(step), &lines.iter().map(String::as_str).collect::<Vec<_>>());
    let mut kept: Vec<_> = ranked.iter().map(|(index, _)| *index).take(most * 2 / 3).collect();
    kept.extend(
        (0..lines.len()).filter(|index| !kept.contains(index)).take(most - kept.len()).collect::<Vec<_>>(),
    );
    kept.sort();
    let text = (surface == Surface::Page).then(|| best_passages(step.words, &run.page.text, PAGE_CHARS));
    let text = text
        .iter()
        .flat_map(|text| text.lines())
        .filter(|line| !labels.iter().any(|it| same(it, line)))
        .map(|line| format!("text {line}"));
    let menus = menus(run, surface).into_iter().map(|path| format!("menu {}", one_line(&path.join(" > "))));
    text.chain(kept.into_iter().map(|index| lines[index].clone())).chain(menus).collect::<Vec<_>>().join("\n")
}

pub fn work(run: &mut Run, step: &Step, surface: Surface) -> Flow<Ending> {
    let tabs = match surface {
        Surface::Page => Tabs::default(),
        _ => Tabs::go_through(run, &said(step), surface == Surface::OwnDialog)?,
    };
    let mut done = Vec::<String>::new();
    'rounds: for _ in 0..MAX_ROUNDS {
        let so_far =
            if done.is_empty() { String::new() } else { format!("\nDone so far: {}", done.join("; ")) };
        let message = format!("{}\n{}{so_far}", shown(run, step, surface, &tabs), step.explained());
        let reply = run.write(&FORM, &message, REPLY_TOKENS)?;
        let all = tabs.with(listed(run, surface));
        let mut lines = actions(&reply, &all);
        let mut fields = all.iter().filter(|it| it.takes_text());
        if let (Some(only), None) = (fields.next(), fields.next())
            && done.is_empty()
            && !["none", "answer", "app"].contains(&reply.as_str())
            && lines.iter().all(|it| it.starts_with("press "))
            && form_evidence::says_to_enter(step.words)
        {
            let (start, sampling) =
                (format!("{} =", only.name), Sampling { max_tokens: REPLY_TOKENS, repeat_penalty: 0.0 });
            lines = actions(
                &format!("{start} {}", run.write_on(&FORM, &[Message::User(&message)], &start, sampling)?),
                &all,
            );
        }
        let mut buttons =
            all.iter().filter(|it| it.element.role == Role::Button && covers(step.words, &it.name));
        if let (true, Some(only), None) = (reply == "none" && done.is_empty(), buttons.next(), buttons.next())
            && run.leans_to(step.words, &format!("press {}", only.name))?
        {
            lines.push(format!("press {}", only.name));
        }
        if done.is_empty() && !lines.is_empty() {
            lines = completed(run, step, &message, lines, &all)?;
        }
        let only_turned = done.last().is_some_and(|last| last.ends_with(TAB));
        if lines.is_empty() && reply != "done" && only_turned {
            return miss(no_way());
        } else if lines.is_empty() && done.is_empty() {
            return Ok(Ending::Other(reply));
        }
        for line in lines {
            if done.iter().any(|earlier| earlier.trim_end_matches(TAB) == line) {
                continue;
            }
            let before = tabs.with(listed(run, surface));
            let has_filled = done.iter().any(|it| !it.starts_with("press "));
            let acted = match line.strip_prefix("press ") {
                Some(name) => press(run, step, surface, &tabs, name, has_filled)?,
                None => fill(run, step, surface, &tabs, &line)?.map(|report| (report, Role::Field)),
            };
            let Some((report, role)) = acted else { continue };
            run.tell(report);
            done.push(if role == Role::Tab { format!("{line}{TAB}") } else { line.clone() });
            let now = listed(run, surface);
            let last_clause = clauses(step.words).pop().unwrap_or_default();
            let is_the_last = role == Role::Button && covers(last_clause, line.trim_start_matches("press "));
            let is_new = |it: &Control| {
                it.element.role != Role::Text
                    && before.iter().all(|old| old.element.label != it.element.label)
            };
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
    if done.is_empty() && surface == Surface::OwnDialog {
        return Ok(Ending::Other(String::new()));
    } else if done.is_empty() {
        return by_one_switch(run, step, surface, &tabs);
    }
    Ok(Ending::Did)
}

/// The model's lines, with what it left out: a switch that the request names, or a figure that it gives. Then
/// come the presses, which would send the form.
fn completed(
    run: &mut Run,
    step: &Step,
    message: &str,
    lines: Vec<String>,
    all: &[Control],
) -> Flow<Vec<String>> {
    let (presses, mut lines): (Vec<_>, Vec<_>) = lines.into_iter().partition(|it| it.starts_with("press "));
    let left: Vec<_> = all.iter().filter(|it| !lines.iter().any(|line| covers(line, &it.name))).collect();
    let (is_filling, pressed) = (!lines.is_empty(), presses.join(" "));
    let is_named = |it: &Control| match it.element.role {
        Role::Checkbox if is_filling => mentions(step.words, &it.name),
        _ => it.is_switch() && covers(step.words, &it.name) && !covers(&pressed, &it.name),
    };
    let unsaid = left.iter().filter(|it| is_named(it) && !it.element.is(Flags::DISABLED));
    for switch in unsaid.take(MAX_CONTROLS) {
        let start = format!("{}\n{} =", lines.join("\n"), switch.name);
        let (index, belief) = run.choose(&FORM, message, start.trim_start(), &[" on", " off"])?;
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
    Ok([lines, presses].concat())
}

/// The reply's lines that are actions. A bare name of a control is a press.
fn actions(reply: &str, controls: &[Control]) -> Vec<String> {
    let action = |line: &str| match line.strip_prefix("click ").or(line.strip_prefix("button ")) {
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
fn by_one_switch(run: &mut Run, step: &Step, surface: Surface, tabs: &Tabs) -> Flow<Ending> {
    let found = likeliest_switch(run, step, &tabs.with(listed(run, surface)))?;
    let Some((control, _)) = found.filter(|(_, belief)| *belief >= SURE) else {
        return Ok(Ending::Other(String::new()));
    };
    let control = tabs.show(run, &control)?;
    let report = turn(run, surface, &control)?;
    run.tell(report);
    Ok(Ending::Did)
}
