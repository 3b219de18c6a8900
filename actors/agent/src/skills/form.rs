//! Filling in and pressing the controls of a form, a dialog or a web page.

use ploy_runtime::model::Data;
use ploy_runtime::screen::{Flags, Role};
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::web::{best_passages, rank, terms};
use ploy_runtime::words::one_line;
use serde_json::json;

use super::form_evidence::{self, Press, declines, gives, mentions, names_a_field};
use super::tabs::Tabs;
use crate::glossary::{self, means};
use crate::matching::{copied, covers, same, shares_a_word, unquoted};
use crate::prompts::FORM;
use crate::run::{self, Flow, Halt, Run, SURE, miss};
use crate::step::{Done, Step, named, no_way};
use crate::window::{self, Control, controls, reachable};

const MAX_CONTROLS: usize = 45;
/// More closed menus than this are searched, and not listed.
pub const MAX_MENU_COMMANDS: usize = 14;
const MAX_OPTIONS: usize = 40;
/// How often the model is asked again after a press has brought up other controls.
const MAX_ROUNDS: usize = 4;
/// The model's belief in an option that is enough when no word bears it out.
const CERTAIN: f32 = 0.9;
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

/// The words that may name a control, in the app's language too.
fn said(step: &Step) -> String {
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
    let lines: Vec<_> = all.iter().map(Control::line).collect();
    let ranked = rank(&said(step), &lines.iter().map(String::as_str).collect::<Vec<_>>());
    let mut kept: Vec<_> = ranked.iter().map(|(index, _)| *index).take(most * 2 / 3).collect();
    kept.extend(
        (0..lines.len()).filter(|index| !kept.contains(index)).take(most - kept.len()).collect::<Vec<_>>(),
    );
    kept.sort();
    let text = (surface == Surface::Page).then(|| best_passages(step.words, &run.page.text, PAGE_CHARS));
    let text = text.iter().flat_map(|text| text.lines()).map(|line| format!("text {line}"));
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
        let mut buttons =
            all.iter().filter(|it| it.element.role == Role::Button && covers(step.words, &it.name));
        if let (true, Some(only), None) = (reply == "none" && done.is_empty(), buttons.next(), buttons.next())
            && run.leans_to(step.words, &format!("press {}", only.name))?
        {
            lines.push(format!("press {}", only.name));
        }
        if surface != Surface::Page && done.is_empty() && lines.iter().any(|it| !it.starts_with("press ")) {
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
            let is_new = |it: &Control| {
                it.element.role != Role::Text
                    && before.iter().all(|old| old.element.label != it.element.label)
            };
            let has_closed = surface != Surface::Page
                && before.iter().any(|it| it.element.is(Flags::IN_DIALOG))
                && !window::has_dialog(&run.screen);
            if has_closed || now.is_empty() {
                break 'rounds;
            } else if line.starts_with("press ") && now.iter().any(is_new) {
                continue 'rounds;
            }
        }
        break;
    }
    if done.is_empty() {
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
    let unsaid = left.iter().filter(|it| it.element.role == Role::Checkbox && mentions(step.words, &it.name));
    for switch in unsaid.take(MAX_ROUNDS) {
        let start = format!("{}\n{} =", lines.join("\n"), switch.name);
        let (index, _) = run.choose(&FORM, message, &start, &[" on", " off"])?;
        lines.push(format!("{} = {}", switch.name, if index == 0 { "on" } else { "off" }));
    }
    let known: Vec<_> = lines.iter().chain(&presses).cloned().chain(all.iter().map(Control::line)).collect();
    for figure in form_evidence::unplaced(step.words, &known).into_iter().take(MAX_ROUNDS) {
        let counters = left.iter().filter(|it| it.element.role == Role::Slider);
        let options: Vec<_> = counters.map(|it| format!("{} = {figure}", it.name)).collect();
        lines.extend(run.among(step, &options, &options)?.map(|(index, _)| options[index].clone()));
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

/// The switch that the model is sure of when it is shown only what turning each would do.
fn likeliest_switch(run: &mut Run, step: &Step, all: &[Control]) -> Flow<Option<(Control, f32)>> {
    let is_on = |it: &Control| it.element.is(Flags::CHECKED);
    let switches = all.iter().filter(|it| it.is_switch() && !(is_on(it) && it.element.role == Role::Radio));
    let switches: Vec<_> = switches.take(MAX_OPTIONS).collect();
    let lines: Vec<_> = switches
        .iter()
        .map(|it| format!("{} {}", if is_on(it) { "Turn off" } else { "Choose" }, it.name))
        .collect();
    Ok(run.among(step, &lines, &lines)?.map(|(index, belief)| (switches[index].clone(), belief)))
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

fn turn(run: &mut Run, surface: Surface, switch: &Control) -> Flow<Text> {
    click(run, surface, switch)?;
    Ok(match switch.element.is(Flags::CHECKED) {
        false => text!("I chose {it}.", "Escolhi {it}.", it = named(&switch.name)),
        true => text!("I turned {it} off.", "Desliguei {it}.", it = named(&switch.name)),
    })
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
    let by_name = fitting().find(|it| same(&it.name, name)).or_else(|| fitting().find(with_role));
    by_name.or(only_alike).or_else(|| fitting().find(|it| means(&it.name, name)))
}

fn absent<T>(name: &str) -> Flow<T> {
    miss(text!("I found no {it} here.", "Não encontrei {it} aqui.", it = named(name)))
}

/// Carries out a line such as `Name = Ana`, if the request bears it out.
fn fill(run: &mut Run, step: &Step, surface: Surface, tabs: &Tabs, line: &str) -> Flow<Option<Text>> {
    let controls = tabs.with(listed(run, surface));
    let mut cuts = line.match_indices(" =").map(|(at, _)| (&line[..at], unquoted(&line[at + 2..])));
    let settable = |(name, value)| {
        Some((named_control(&controls, name, |it| it.takes_text() || it.is_switch())?, value))
    };
    let first = cuts.clone().next().unwrap_or_default();
    // "Delivery = Express", where Express is one of a group's buttons.
    let is_an_option =
        |it: &Control| matches!(it.element.role, Role::Radio | Role::Checkbox | Role::Item | Role::Cell);
    let option = || Some((named_control(&controls, first.1, is_an_option)?, "on"));
    let row = || Some((named_control(&controls, first.0, is_an_option)?, first.1));
    let Some((mut control, mut value)) = cuts.find_map(settable).or_else(option).or_else(row) else {
        let is_asked = [first.0, first.1].iter().any(|it| shares_a_word(step.words, it));
        return if is_asked { absent(first.0) } else { Ok(None) };
    };
    // Of two, one off is the other on.
    let mut groups = controls.chunk_by(|one, next| one.element.role == next.element.role);
    if let Some([one, other]) = groups.find(|group| group.iter().any(|it| it.is_like(control)))
        && control.element.role == Role::Radio
        && value == "off"
    {
        (control, value) = (if one.is_like(control) { other } else { one }, "on");
    }
    if control.takes_text() {
        return set(run, step, surface, tabs, control, value);
    }
    let is_named = mentions(&said(step), &control.name);
    let is_wanted =
        !["off", "no", "false"].contains(&value) && !declines(step.words, &control.name, run.lang);
    if is_wanted == control.element.is(Flags::CHECKED) || !is_wanted && control.element.role == Role::Radio {
        return Ok(is_named.then(|| already(control)));
    }
    if !is_named && !likeliest_switch(run, step, &controls)?.is_some_and(|(it, _)| it.is_like(control)) {
        return Ok(None);
    }
    let control = tabs.show(run, control)?;
    turn(run, surface, &control).map(Some)
}

fn already(control: &Control) -> Text {
    text!("{it} was already as you asked.", "{it} já estava como pediste.", it = named(&control.name))
}

/// Presses a control or chooses a menu command, if the request bears that out.
fn press(
    run: &mut Run,
    step: &Step,
    surface: Surface,
    tabs: &Tabs,
    name: &str,
    has_filled: bool,
) -> Flow<Option<(Text, Role)>> {
    let controls = tabs.with(listed(run, surface));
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
        (None, None) if mentions(step.words, name) => return absent(name),
        (None, None) => return Ok(None),
    };
    let is_in_the_way = role == Role::Tab || (surface == Surface::OwnDialog && !means(label, "Cancel"));
    // By a word that the other rows lack.
    let twins = controls
        .iter()
        .filter(|it| it.element.label == label && Some(&it.name) != control.map(|it| &it.name));
    let (others, said) = (
        twins.flat_map(|it| terms(&it.name)).collect::<Vec<_>>(),
        terms(&format!("{} {}", step.words, step.earlier())),
    );
    let is_its_row =
        !row.contains('(') || terms(row).iter().any(|term| said.contains(term) && !others.contains(term));
    let is_asked =
        match form_evidence::press(step.words, if label.is_empty() { name } else { label }, has_filled) {
            _ if is_in_the_way => true,
            _ if !is_its_row => false,
            Press::Possible => run.leans_to(step.words, &format!("press {name}"))?,
            verdict => verdict == Press::Asked,
        };
    if !is_asked {
        return Ok(None);
    }
    match control {
        Some(control) => tabs.show(run, control).and_then(|control| click(run, surface, &control))?,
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
    tabs: &Tabs,
    control: &Control,
    value: &str,
) -> Flow<Option<Text>> {
    let (it, is_named) = (named(&control.name), mentions(&said(step), &control.name));
    if value == control.element.text().trim() {
        return Ok((is_named && copied(step.words, value).is_some()).then(|| already(control)));
    }
    let sources = [step.words, step.result, if surface == Surface::Page { &run.page.text } else { "" }];
    let given = sources.iter().find_map(|source| copied(source, value)).map(str::to_owned);
    let is_given = given.is_some()
        || gives(&step.evidence(), value)
        || match control.element.role {
            Role::Select => is_named || mentions(&said(step), value),
            _ => is_named && (value.is_empty() || mentions(step.words, value) && !value.contains('[')),
        };
    let is_alone = tabs.with(listed(run, surface)).iter().filter(|it| it.takes_text()).count() == 1;
    if !is_given {
        return Ok(None);
    } else if !is_named && names_a_field(step.words) && surface != Surface::Page && !is_alone {
        return miss(no_way());
    }
    let control = &tabs.show(run, control)?;
    let element = &control.element;
    let mut value = given.filter(|_| element.role != Role::Select).unwrap_or_else(|| value.to_owned());
    let option =
        |run: &mut Run, options: &[String], value: &str| match options.iter().find(|it| same(it, value)) {
            Some(option) => Ok(option.clone()),
            None => {
                let options = &options[..options.len().min(MAX_OPTIONS)];
                // Asked for an option that isn't there, a model takes its neighbour.
                let is_akin = |option: &str| mentions(&format!("{value} {}", said(step)), option);
                let chosen = run.among(step, options, options)?;
                chosen
                    .filter(|&(index, belief)| is_akin(&options[index]) || belief >= CERTAIN)
                    .map_or_else(|| absent(value), |(index, _)| Ok(options[index].clone()))
            }
        };
    let number = control.number;
    if surface == Surface::Page {
        let options = run.page.constraint_of(element).map(|it| it.options.clone()).unwrap_or_default();
        if !options.is_empty() {
            value = option(run, &options, &value)?;
        }
        let searches = element.is(Flags::SEARCH)
            && !listed(run, surface).iter().any(|it| it.element.role == Role::Button);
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
