//! Filling in and pressing the controls of a form, a dialog or a web page.

use ploy_runtime::model::Data;
use ploy_runtime::screen::{Flags, Role};
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::web::{best_passages, rank};
use ploy_runtime::words::{clip, one_line};
use serde_json::json;

use crate::glossary::means;
use crate::matching::{copied, covers, same, shares_a_word, unquoted};
use crate::prompts::FORM;
use crate::run::{self, Flow, Halt, Run, miss};
use crate::step::{Done, Step, named, no_way};
use crate::window::{self, Control, controls, reachable};

const MAX_CONTROLS: usize = 45;
/// More closed menus than this are searched, and not listed.
pub const MAX_MENU_COMMANDS: usize = 14;
const MAX_OPTIONS: usize = 40;
/// How often the model is asked again after a press has brought up other controls.
const MAX_ROUNDS: usize = 4;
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
    Did(Vec<Text>),
    /// Nothing was done, and the model's reply says what the step is instead.
    Other(String),
}

/// Nothing, if the step is a question.
pub fn on_page(run: &mut Run, step: &Step) -> Flow<Option<Done>> {
    match work(run, step, Surface::Page)? {
        Ending::Did(reports) => Ok(Some(Text::join(reports, " ").into())),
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
    let why = match work(run, step, Surface::OwnDialog) {
        Ok(Ending::Did(_)) if is_open(run) => return confirm(run),
        Ok(Ending::Did(_)) => return Ok(()),
        Ok(Ending::Other(_)) => no_way(),
        Err(Halt::Miss(why)) => why,
        Err(halt) => return Err(halt),
    };
    if is_open(run) {
        run.keys("escape")?;
    }
    miss(why)
}

/// Presses a dialog's default button.
pub fn confirm(run: &mut Run) -> Flow<()> {
    let buttons = reachable(&run.screen).filter(|(_, it)| it.role == Role::Button && !it.is(Flags::DISABLED));
    match buttons
        .filter(|(_, it)| it.is(Flags::DEFAULT) || same(&it.label, "OK"))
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

fn listed(run: &Run, surface: Surface) -> Vec<Control> {
    match surface {
        Surface::Page => controls((1..).zip(&run.page.elements)),
        _ => controls(
            reachable(&run.screen).filter(|(_, it)| it.role != Role::Menu || run.screen.menus.is_empty()),
        ),
    }
}

fn menus(run: &Run, surface: Surface) -> Vec<Vec<String>> {
    let is_listed = surface == Surface::Window && run.screen.menus.len() <= MAX_MENU_COMMANDS;
    run.screen.menus.iter().filter(|_| is_listed).map(|it| it.path.clone()).collect()
}

/// The controls that bear most on the step, in their own order.
fn shown(run: &Run, step: &Step, surface: Surface) -> String {
    let lines: Vec<_> = listed(run, surface).iter().map(Control::line).collect();
    let ranked = rank(step.words, &lines.iter().map(String::as_str).collect::<Vec<_>>());
    let mut kept: Vec<_> = ranked.iter().map(|(index, _)| *index).take(MAX_CONTROLS / 2).collect();
    kept.extend(
        (0..lines.len())
            .filter(|index| !kept.contains(index))
            .take(MAX_CONTROLS - kept.len())
            .collect::<Vec<_>>(),
    );
    kept.sort();
    let text = (surface == Surface::Page).then(|| best_passages(step.words, &run.page.text, PAGE_CHARS));
    let text = text.iter().flat_map(|text| text.lines()).map(|line| format!("text {line}"));
    let menus = menus(run, surface).into_iter().map(|path| format!("menu {}", one_line(&path.join(" > "))));
    text.chain(kept.into_iter().map(|index| lines[index].clone())).chain(menus).collect::<Vec<_>>().join("\n")
}

pub fn work(run: &mut Run, step: &Step, surface: Surface) -> Flow<Ending> {
    let (mut done, mut reports) = (Vec::<String>::new(), Vec::new());
    'rounds: for _ in 0..MAX_ROUNDS {
        let so_far =
            if done.is_empty() { String::new() } else { format!("\nDone so far: {}", done.join("; ")) };
        let reply = run.write(
            &FORM,
            &format!("{}\n{}{so_far}", shown(run, step, surface), step.asked()),
            REPLY_TOKENS,
        )?;
        let lines: Vec<_> = reply
            .lines()
            .map(str::trim)
            .filter(|line| line.starts_with("press ") || line.contains(" ="))
            .collect();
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
            let before = listed(run, surface);
            let Some((report, role)) = act(run, step, surface, line, !reports.is_empty())? else { continue };
            reports.push(report);
            done.push(if role == Role::Tab { format!("{line}{TAB}") } else { line.to_owned() });
            let now = listed(run, surface);
            let is_new = |it: &&Control| {
                it.element.role != Role::Text
                    && before.iter().all(|old| old.element.label != it.element.label)
            };
            let has_closed = surface != Surface::Page
                && before.iter().any(|it| it.element.is(Flags::IN_DIALOG))
                && !window::has_dialog(&run.screen);
            if has_closed || now.is_empty() {
                break 'rounds;
            } else if line.starts_with("press ") && now.iter().any(|it| is_new(&it)) {
                continue 'rounds;
            }
        }
        break;
    }
    Ok(if reports.is_empty() { Ending::Other(String::new()) } else { Ending::Did(reports) })
}

fn named_control<'a>(
    controls: &'a [Control],
    name: &str,
    fits: impl Fn(&Control) -> bool,
) -> Option<&'a Control> {
    let fitting = || controls.iter().filter(|it| fits(it));
    let with_role = |it: &&Control| same(&format!("{} {}", it.element.role.name(), it.name), name);
    let mut alike = fitting().filter(|it| covers(&it.name, name));
    let only_alike = alike.next().filter(|_| alike.next().is_none());
    fitting().find(|it| same(&it.name, name)).or_else(|| fitting().find(with_role)).or(only_alike)
}

fn absent<T>(name: &str) -> Flow<T> {
    miss(text!("I found no {it} here.", "Não encontrei {it} aqui.", it = named(name)))
}

/// Carries out a line of the model's, if the request bears it out. One that it doesn't is left out when it only
/// adds a press to what was asked.
fn act(
    run: &mut Run,
    step: &Step,
    surface: Surface,
    line: &str,
    has_acted: bool,
) -> Flow<Option<(Text, Role)>> {
    let controls = listed(run, surface);
    let Some(name) = line.strip_prefix("press ") else {
        let mut cuts = line.match_indices(" =").map(|(at, _)| (&line[..at], unquoted(&line[at + 2..])));
        let settable = |(name, value)| {
            Some((named_control(&controls, name, |it| it.takes_text() || it.is_switch())?, value))
        };
        let first = cuts.clone().next().unwrap_or_default();
        // "Delivery = Express", where Express is one of a group's buttons.
        let option = || {
            named_control(&controls, first.1, |it| {
                matches!(it.element.role, Role::Radio | Role::Item | Role::Cell)
            })
        };
        let Some((control, value)) = cuts.find_map(settable).or_else(|| Some((option()?, "on"))) else {
            return absent(first.0);
        };
        return set(run, step, surface, control, value, &controls)
            .map(|report| report.map(|it| (it, control.element.role)));
    };
    let path = menus(run, surface).into_iter().find(|path| {
        [path.join(" > "), path.last().cloned().unwrap_or_default()]
            .iter()
            .any(|it| same(it, name.trim_start_matches("menu ")))
    });
    let control = named_control(&controls, name, |it| it.element.role != Role::Text && !it.takes_text());
    let control = control.or_else(|| {
        named_control(&controls, name, |it| it.element.role != Role::Text).filter(|_| path.is_none())
    });
    let (label, row, role) = match (control, &path) {
        (Some(it), _) => (
            it.element.label.as_str(),
            it.name.strip_prefix(it.element.label.as_str()).unwrap_or_default(),
            it.element.role,
        ),
        (None, Some(path)) => (path.last().map_or("", String::as_str), "", Role::MenuItem),
        (None, None) => return absent(name),
    };
    let is_in_the_way = role == Role::Tab || (surface == Surface::OwnDialog && !means(label, "Cancel"));
    let is_its_row = !row.contains('(') || shares_a_word(&format!("{} {}", step.words, step.before), row);
    if !(is_in_the_way
        || is_its_row && (covers(step.words, label) || run.agrees(step.words, &format!("press {name}"))?))
    {
        return if has_acted { Ok(None) } else { miss(no_way()) };
    }
    match control {
        Some(control) => click(run, surface, control)?,
        None => drop(run.act("choose_menu", json!({ "path": path }))?),
    }
    Ok(Some((text!("I pressed {it}.", "Carreguei em {it}.", it = named(name)), role)))
}

fn click(run: &mut Run, surface: Surface, control: &Control) -> Flow<()> {
    let tool = if surface == Surface::Page { "page_click" } else { "click" };
    run.act(tool, json!({ "element": control.number })).map(drop)
}

fn set(
    run: &mut Run,
    step: &Step,
    surface: Surface,
    control: &Control,
    value: &str,
    all: &[Control],
) -> Flow<Option<Text>> {
    let (it, element, is_named) =
        (named(&control.name), &control.element, shares_a_word(step.words, &control.name));
    let already = || text!("{it} was already as you asked.", "{it} já estava como pediste.", it = it);
    if !control.takes_text() {
        let is_wanted = !["off", "no", "false"].contains(&value);
        if is_wanted == element.flags.intersects(Flags::CHECKED)
            || (!is_wanted && element.role == Role::Radio)
        {
            return Ok(is_named.then(already));
        }
        if !is_named
            && !run.agrees(
                step.words,
                &format!("turn {} {}", if is_wanted { "on" } else { "off" }, control.name),
            )?
        {
            return miss(no_way());
        }
        click(run, surface, control)?;
        return Ok(Some(match is_wanted {
            true => text!("I chose {it}.", "Escolhi {it}.", it = it),
            false => text!("I turned {it} off.", "Desliguei {it}.", it = it),
        }));
    }
    if value == element.text().trim() {
        return Ok((is_named && copied(step.words, value).is_some()).then(already));
    }
    let sources = [step.words, step.result, if surface == Surface::Page { &run.page.text } else { "" }];
    let given = sources.iter().find_map(|source| copied(source, value)).map(str::to_owned);
    let is_alone = all.iter().filter(|it| it.takes_text()).count() == 1;
    let is_evident = given.is_some() && (is_named || is_alone || element.role == Role::Select);
    if !is_evident && !run.agrees(step.words, &format!("set {} to \"{}\"", control.name, clip(value, 200)))? {
        return miss(no_way());
    }
    let mut value = given.filter(|_| element.role != Role::Select).unwrap_or_else(|| value.to_owned());
    let option =
        |run: &mut Run, options: &[String], value: &str| match options.iter().find(|it| same(it, value)) {
            Some(option) => Ok(option.clone()),
            None => {
                let options = &options[..options.len().min(MAX_OPTIONS)];
                run.among(step, options, options)?
                    .map_or_else(|| absent(value), |(index, _)| Ok(options[index].clone()))
            }
        };
    let number = control.number;
    if surface == Surface::Page {
        let options = run.page.constraint_of(element).map(|it| it.options.clone()).unwrap_or_default();
        if !options.is_empty() {
            value = option(run, &options, &value)?;
        }
        let searches = element.is(Flags::SEARCH) && !all.iter().any(|it| it.element.role == Role::Button);
        run.act("page_type", json!({ "element": number, "text": value, "submit": searches }))?;
    } else if matches!(element.role, Role::Select | Role::Slider) {
        let tried = run.call("set_value", json!({ "element": number, "value": value }))?;
        if let Data::Options(options) = &tried.data {
            value = option(run, options, &value)?;
            run.act("set_value", json!({ "element": number, "value": value }))?;
        } else {
            run::done(tried)?;
        }
    } else {
        run.act("type_text", json!({ "element": number, "text": value, "replace": true }))?;
    }
    Ok(Some(text!("I set {it} to {value}.", "Pus {value} em {it}.", it = it, value = named(&value))))
}
