//! One action on a form: a value, a switch or a press, each made only if the request bears it out.

use super::form::{Surface, listed, menus, said};
use super::form_evidence::{self, Press, declines, gives, mentions, names_a_field};
use super::tabs::Tabs;
use crate::glossary::means;
use crate::matching::{copied, covers, quotations, same, shares_a_word, unquoted};
use crate::run::{self, Flow, Run, miss};
use crate::step::{Step, named, no_way};
use crate::window::Control;
use ploy_runtime::model::Data;
use ploy_runtime::screen::{Flags, Role};
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::web::terms;
use serde_json::json;

const MAX_OPTIONS: usize = 40;
/// The model's belief in an option that is enough when no word bears it out.
const CERTAIN: f32 = 0.9;

/// Carries out a line such as `Name = Ana`, if the request bears it out.
pub fn fill(run: &mut Run, step: &Step, surface: Surface, tabs: &Tabs, line: &str) -> Flow<Option<Text>> {
    let controls = tabs.with(listed(run, surface));
    let mut cuts = line.match_indices(" =").map(|(at, _)| (&line[..at], unquoted(&line[at + 2..])));
    let settable = |(name, value)| {
        Some((named_control(&controls, name, |it| it.takes_text() || it.is_switch())?, value))
    };
    let first = cuts.clone().next().unwrap_or_default();
    // "Delivery = Express", where Express is one of a group's buttons.
    let is_an_option =
        |it: &Control| matches!(it.element.role, Role::Radio | Role::Checkbox | Role::Item | Role::Cell);
    let offers_it = |it: &&Control| {
        run.page
            .constraint_of(&it.element)
            .is_some_and(|rule| rule.options.iter().any(|it| same(it, first.1)))
    };
    let option = || Some((named_control(&controls, first.1, is_an_option)?, "on"));
    let option = || option().or_else(|| Some((controls.iter().find(offers_it)?, first.1)));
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
    let above = controls
        .iter()
        .take_while(|it| !it.is_like(control))
        .filter(|it| it.element.role != Role::Radio)
        .last();
    let group = above.filter(|it| it.element.role == Role::Text && control.element.role == Role::Radio);
    let is_named = [control].into_iter().chain(group).any(|it| mentions(&said(step), &it.name));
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
pub fn press(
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
            Press::Possible if row.contains('(') => {
                let beside: Vec<_> =
                    controls.iter().filter(|it| it.name.ends_with(row)).map(|it| it.name.clone()).collect();
                run.among(step, &beside, &beside)?
                    .is_some_and(|(index, _)| control.is_some_and(|it| it.name == beside[index]))
            }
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

pub fn turn(run: &mut Run, surface: Surface, switch: &Control) -> Flow<Text> {
    click(run, surface, switch)?;
    Ok(match switch.element.is(Flags::CHECKED) {
        false => text!("I chose {it}.", "Escolhi {it}.", it = named(&switch.name)),
        true => text!("I turned {it} off.", "Desliguei {it}.", it = named(&switch.name)),
    })
}

/// The switch that the model is sure of when it is shown only what turning each would do.
pub fn likeliest_switch(run: &mut Run, step: &Step, all: &[Control]) -> Flow<Option<(Control, f32)>> {
    let is_on = |it: &Control| it.element.is(Flags::CHECKED);
    let switches = all.iter().filter(|it| it.is_switch() && !(is_on(it) && it.element.role == Role::Radio));
    let switches: Vec<_> = switches.take(MAX_OPTIONS).collect();
    let lines: Vec<_> = switches
        .iter()
        .map(|it| format!("{} {}", if is_on(it) { "Turn off" } else { "Choose" }, it.name))
        .collect();
    Ok(run.among(step, &lines, &lines)?.map(|(index, belief)| (switches[index].clone(), belief)))
}

fn named_control<'a>(
    controls: &'a [Control],
    name: &str,
    fits: impl Fn(&Control) -> bool,
) -> Option<&'a Control> {
    // As in `the link "Next"`.
    let is_known = controls.iter().any(|it| same(&it.name, name));
    let name = quotations(name).pop().filter(|_| !is_known).map_or(name, |quoted| &name[quoted]);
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
