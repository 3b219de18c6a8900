//! One action on a form: a value, a switch or a press, each made only if the request bears it out.

use super::form::Form;
use super::form_choices::is_seconded;
use super::form_entries::{AGREED, chosen_in, groups, option_in, wanted_in};
use super::form_evidence::{
    self, Press, declines, gives, holds_back, is_mostly_said, mends, mentions, names_a_field, says_to_enter,
    sends,
};
use super::form_view::{menus, said};
use super::row_orders::is_the_opposite;
use super::sorting;
use super::surface::Surface;
use super::tabs::leads_to_more;
use crate::glossary::means;
use crate::matching::{copied, covers, quotations, same, shares_a_word, unquoted};
use crate::page::is_drawn_select;
use crate::run::{self, Flow, Run, SURE, miss};
use crate::step::{Step, named, no_way};
use crate::window::Control;
use ploy_runtime::model::Data;
use ploy_runtime::screen::{Element, Flags, Role};
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::web::{Page, rank};
use serde_json::json;

const MAX_OPTIONS: usize = 40;
/// Of more, the model is shown those that share the most words with the step.
const MAX_RANKED: usize = 10;
/// The model's belief in an option that is enough when no word bears it out.
const CERTAIN: f32 = 0.9;

/// Carries out a line such as `Name = Ana`, if the request bears it out.
pub fn fill(run: &mut Run, step: &Step, form: &Form, line: &str) -> Flow<Option<Text>> {
    let controls = form.controls(run);
    let mut cuts = line.match_indices(" =").map(|(at, _)| (&line[..at], unquoted(&line[at + 2..])));
    let settable = |(name, value)| {
        Some((named_control(&controls, name, |it| it.takes_text() || it.is_switch())?, value))
    };
    let first = cuts.clone().next().unwrap_or_default();
    // "Delivery = Express", where Express is one of a group's buttons.
    let is_an_option =
        |it: &Control| matches!(it.element.role, Role::Radio | Role::Checkbox | Role::Item | Role::Cell);
    let offers_it = |it: &&Control| it.element.options.iter().any(|it| same(it, first.1));
    let option = || Some((named_control(&controls, first.1, is_an_option)?, "on"));
    let option = || option().or_else(|| Some((controls.iter().find(offers_it)?, first.1)));
    let row = || Some((named_control(&controls, first.0, is_an_option)?, first.1));
    let is_a_state = |(it, value): &(&Control, &str)| {
        !it.is_switch() || option().is_none() || ["on", "off"].contains(value)
    };
    let Some((mut control, mut value)) =
        cuts.find_map(settable).filter(is_a_state).or_else(option).or_else(row)
    else {
        let is_asked = [first.0, first.1].iter().any(|it| shares_a_word(step.words, it));
        return if is_asked { absent(first.0) } else { Ok(None) };
    };
    // Of two, one off is the other on.
    let mut runs = controls.chunk_by(|one, next| one.element.role == next.element.role);
    if let Some([one, other]) = runs.find(|group| group.iter().any(|it| it.is_like(control)))
        && control.element.role == Role::Radio
        && value == "off"
    {
        (control, value) = (if one.is_like(control) { other } else { one }, "on");
    }
    if form.rows.rules_out(control) && (form.surface == Surface::Page || form.rows.is_folded())
        || control.element.is(Flags::DISABLED) && !mentions(&said(step), &control.name)
    {
        return Ok(None);
    } else if control.takes_text() {
        let control = among_like_fields(run, step, form, control, &controls)?;
        return set(run, step, form, control, value);
    }
    let above = controls
        .iter()
        .take_while(|it| !it.is_like(control))
        .filter(|it| it.element.role != Role::Radio)
        .last();
    let group = above.filter(|it| it.element.role == Role::Text && control.element.role == Role::Radio);
    let is_named = [control].into_iter().chain(group).any(|it| mentions(&said(step), &it.name))
        || control.row().is_none() && form.rows.is_meant(control)
        || form.seconded.iter().any(|it| it == line);
    let is_wanted =
        !["off", "no", "false"].contains(&value) && !declines(step.words, &control.name, run.lang);
    if is_wanted == control.element.is(Flags::CHECKED) || !is_wanted && control.element.role == Role::Radio {
        let is_named =
            is_named && (form.surface != Surface::Page || is_mostly_said(&said(step), &control.name));
        return Ok((is_named && (is_wanted || control.element.role != Role::Radio)).then(|| already(control)));
    }
    if !is_named
        && !is_the_option(run, step, form, control)?
        && !likeliest_switch(run, step, &controls)?.is_some_and(|(it, _)| it.is_like(control))
    {
        return Ok(None);
    }
    turn(run, form, control).map(Some)
}

/// The field that is meant, where a page has several dates and the step names none. A model takes the first.
fn among_like_fields<'a>(
    run: &mut Run,
    step: &Step,
    form: &Form,
    field: &'a Control,
    all: &'a [Control],
) -> Flow<&'a Control> {
    let is_a_date = |it: &&Control| {
        it.takes_text()
            && it.element.text().split(['/', '-']).filter(|part| part.parse::<u16>().is_ok()).count() == 3
    };
    let dates: Vec<_> = all.iter().filter(is_a_date).collect();
    if form.surface != Surface::Page
        || dates.len() < 2
        || !is_a_date(&field)
        || mentions(&said(step), &field.name)
    {
        return Ok(field);
    }
    let names: Vec<_> = dates.iter().map(|it| it.name.clone()).collect();
    let meant = run.among(step, &names, &names)?.filter(|(_, belief)| *belief >= SURE);
    meant.map_or_else(
        || miss(text!("I couldn't tell which date you mean.", "Não percebi de que data falas.")),
        |(index, _)| Ok(dates[index]),
    )
}

/// Whether the model, asked about a radio button's group by itself, takes it too.
fn is_the_option(run: &mut Run, step: &Step, form: &Form, control: &Control) -> Flow<bool> {
    let controls = form.controls(run);
    let group = groups(&controls).find(|group| group.len() > 1 && group.iter().any(|it| it.is_like(control)));
    let group = group.filter(|_| form.surface != Surface::OwnDialog);
    Ok(group
        .map(|group| option_in(run, step, group, AGREED))
        .transpose()?
        .flatten()
        .is_some_and(|it| it.is_like(control)))
}

fn already(control: &Control) -> Text {
    text!("{it} was already as you asked.", "{it} já estava como pediste.", it = called(control))
}

/// Presses a control or chooses a menu command, if the request bears that out.
pub fn press(
    run: &mut Run,
    step: &Step,
    form: &Form,
    name: &str,
    has_filled: bool,
) -> Flow<Option<(Text, Role)>> {
    let (surface, controls) = (form.surface, form.controls(run));
    let path = menus(run, surface).into_iter().find(|path| {
        [path.join(" > "), path.last().cloned().unwrap_or_default()]
            .iter()
            .any(|it| same(it, name.trim_start_matches("menu ")))
    });
    let control = named_control(&controls, name, |it| it.element.role != Role::Text && !it.takes_text());
    let control = control.or_else(|| {
        named_control(&controls, name, |it| it.element.role != Role::Text).filter(|_| path.is_none())
    });
    let (label, role) = match (control, &path) {
        (Some(it), _) => (it.element.label.as_str(), it.element.role),
        (None, Some(path)) => (path.last().map_or("", String::as_str), Role::MenuItem),
        (None, None) if mentions(step.words, name) => return absent(name),
        (None, None) => return Ok(None),
    };
    let is_in_the_way = role == Role::Tab
        || surface == Surface::OwnDialog && !means(label, "Cancel")
        || surface == Surface::Page && !has_filled && control.is_some_and(leads_to_more);
    // A restatement may add a step, so it never bears out sending.
    let request = if has_filled && sends(label) { step.words.to_owned() } else { form.request(step) };
    // "Take the star off" is about the row's star, though the model may hear a removal in it.
    let is_for_a_switch = |pressed: &Control| {
        let mut beside = controls.iter().filter(|it| it.row().is_some() && it.row() == pressed.row());
        !has_filled
            && !pressed.is_switch()
            && beside.any(|it| it.is_switch() && covers(&request, &it.element.label))
    };
    let verdict = form_evidence::press(&request, if label.is_empty() { name } else { label }, has_filled);
    let is_asked = match (verdict, control) {
        _ if is_in_the_way || form.seconded.contains(&format!("press {name}")) => true,
        (_, Some(it))
            if surface == Surface::Page
                && (is_the_opposite(step, it, &controls)
                    || verdict != Press::Asked && it.element.is(Flags::DISABLED)) =>
        {
            false
        }
        (_, Some(it)) if form.rows.rules_out(it) || is_for_a_switch(it) => false,
        (Press::Possible, Some(it)) => is_seconded(run, step, form, it)?,
        (Press::Possible, None) => run.leans_to(step.words, &format!("press {name}"))?,
        (verdict, _) => verdict == Press::Asked,
    };
    if !is_asked {
        return Ok(None);
    }
    let Some(control) = control else {
        run.act("choose_menu", json!({ "path": path }))?;
        return Ok(Some((pressed(named(name)), role)));
    };
    // What only shows more is no more the step's end than a tab is.
    let role = if surface == Surface::Page && leads_to_more(control) { Role::Tab } else { role };
    let control = form.show(run, control)?;
    surface.click(run, &control)?;
    let order = if surface == Surface::Page { sorting::after_heading(run, step, &control)? } else { None };
    Ok(Some((order.into_iter().fold(pressed(called(&control)), Text::then), role)))
}

pub fn pressed(name: Text) -> Text {
    text!("I pressed {it}.", "Carreguei em {it}.", it = name)
}

/// As a report names it, quoting only what the app itself says.
pub fn called(control: &Control) -> Text {
    let Some(row) = control.row().filter(|_| !control.element.label.is_empty()) else {
        return named(&control.name);
    };
    text!("{it} in {row}", "{it} em {row}", it = named(&control.element.label), row = named(row))
}

/// The value to give a control, in the spelling of its source, if the request bears the model's out.
fn borne_out(
    run: &mut Run,
    step: &Step,
    form: &Form,
    control: &Control,
    value: &str,
) -> Flow<Option<String>> {
    let (surface, Element { role, options, .. }) = (form.surface, &control.element);
    // A hint such as "What is there to do?" names nothing.
    let is_named = mentions(&said(step), &control.name)
        && (surface != Surface::Page || !control.name.ends_with(['?', '…']));
    let sources = [step.words, step.result, if surface == Surface::Page { &run.page.text } else { "" }];
    if let Some(given) = sources.iter().find_map(|source| copied(source, value)) {
        return Ok(Some(if *role == Role::Select { value } else { given }.to_owned()));
    }
    let is_given = gives(&step.evidence(), value)
        || mends(step.words, control.element.text(), value)
        // As in swapping two fields.
        || is_named && form.first_values.iter().any(|it| !value.is_empty() && it == value)
        || match role {
            Role::Select => is_named || mentions(&said(step), value),
            _ => is_named && (value.is_empty() || mentions(step.words, value) && !value.contains('[')),
        };
    if is_given
        || surface == Surface::OwnDialog
        || form.seconded.contains(&format!("{} = {value}", control.name))
    {
        return Ok((is_given || surface != Surface::OwnDialog).then(|| value.to_owned()));
    }
    // Asked about the control by itself, a model makes up less, and keeps to the request's language.
    let again = if options.is_empty() {
        wanted_in(run, step, control)?
    } else {
        chosen_in(run, step, control, if surface == Surface::Page { SURE } else { AGREED })?
    };
    let found = again.and_then(|again| match role {
        Role::Select => (options.is_empty() || same(&again, value)).then(|| value.to_owned()),
        Role::Slider => (again == value).then_some(again),
        _ => {
            copied(step.words, &again).filter(|it| it.len() < step.words.len() && is_named).map(str::to_owned)
        }
    });
    if found.is_none() && (is_named || !options.is_empty() && surface == Surface::Window) && !value.is_empty()
    {
        return miss(text!(
            "I couldn't tell what goes in {it}.",
            "Não percebi o que pôr em {it}.",
            it = named(&control.name)
        ));
    }
    Ok(found)
}

fn set(run: &mut Run, step: &Step, form: &Form, control: &Control, value: &str) -> Flow<Option<Text>> {
    let (surface, it) = (form.surface, named(&control.name));
    let is_named = mentions(&said(step), &control.name);
    let (held, is_given) = (control.element.text().trim(), copied(step.words, value).is_some());
    // A model tends to repeat what a control holds, so it is asked about that one by itself.
    let is_an_echo =
        surface == Surface::Page && value == held && !is_given && covers(&said(step), &control.name);
    let again = if is_an_echo { wanted_in(run, step, control)? } else { None };
    let value = again.as_deref().filter(|it| copied(&step.evidence(), it).is_some()).unwrap_or(value);
    if value == held {
        return Ok((is_named && is_given).then(|| already(control)));
    } else if surface == Surface::Page
        && held.is_empty()
        && !is_given
        && !says_to_enter(step.words)
        && form.rows.has_line(value)
    {
        // The row would be added again.
        return Ok(None);
    }
    let Some(mut value) = borne_out(run, step, form, control, value)? else { return Ok(None) };
    let is_alone = form.controls(run).iter().filter(|it| it.takes_text()).count() == 1;
    if !is_named && names_a_field(step.words) && surface != Surface::Page && !is_alone {
        return miss(no_way());
    } else if !control.element.options.is_empty() {
        value = option(run, step, &control.element.options, &value)?;
    }
    let control = &form.show(run, control)?;
    let element = &control.element;
    let number = control.number;
    if surface == Surface::Page && (is_drawn_select(element) || element.is(Flags::READ_ONLY)) {
        value = choose_drawn(run, step, control, &value)?;
    } else if surface == Surface::Page {
        let submit = is_sent_by_return(run, step, control, is_alone);
        let before = run.page.clone();
        run.act("page_type", json!({ "element": number, "text": value, "submit": submit }))?;
        // What is typed in a field that suggests may count only once its suggestion is taken.
        let is_suggested = |it: &Control| it.element.role == Role::Item && covers(&it.element.label, &value);
        let mut suggested = brought_up(run, &before).into_iter().filter(is_suggested);
        if let (Some(only), None) = (suggested.next(), suggested.next()) {
            surface.click(run, &only)?;
        }
    } else if matches!(element.role, Role::Select | Role::Slider) {
        let tried = run.call("set_value", json!({ "element": number, "value": value }))?;
        if let Data::Options(options) = &tried.data {
            value = option(run, step, options, &value)?;
            run.act("set_value", json!({ "element": number, "value": value }))?;
        } else {
            run::done(tried)?;
        }
    } else {
        run.act("type_text", json!({ "element": number, "text": value, "replace": true }))?;
    }
    Ok(Some(text!("I set {it} to {value}.", "Pus {value} em {it}.", it = it, value = named(&value))))
}

/// The option that a value stands for.
fn option(run: &mut Run, step: &Step, options: &[String], value: &str) -> Flow<String> {
    if let Some(option) = options.iter().find(|it| same(it, value)) {
        return Ok(option.clone());
    }
    let ranked =
        rank(&format!("{value} {}", said(step)), &options.iter().map(String::as_str).collect::<Vec<_>>());
    let options = &match options.len() > MAX_OPTIONS && !ranked.is_empty() {
        true => ranked.iter().take(MAX_RANKED).map(|(index, _)| options[*index].clone()).collect(),
        false => options[..options.len().min(MAX_OPTIONS)].to_vec(),
    };
    // Asked for an option that isn't there, a model takes its neighbour.
    let is_akin = |option: &str| mentions(&format!("{value} {}", said(step)), option);
    run.among(step, options, options)?
        .filter(|&(index, belief)| is_akin(&options[index]) || belief >= CERTAIN)
        .map_or_else(|| absent(value), |(index, _)| Ok(options[index].clone()))
}

/// What can be pressed on the page, and wasn't there before.
fn brought_up(run: &Run, before: &Page) -> Vec<Control> {
    let mut all = Surface::Page.listed(run);
    all.retain(|it| before.elements.iter().all(|old| old.handle != it.element.handle) && !it.takes_text());
    all
}

/// Opens a page's own drop-down or calendar, and presses one of the options that this shows.
fn choose_drawn(run: &mut Run, step: &Step, select: &Control, value: &str) -> Flow<String> {
    let before = run.page.clone();
    Surface::Page.click(run, select)?;
    let offered = brought_up(run, &before);
    let labels: Vec<_> = offered.iter().map(|it| it.element.label.clone()).collect();
    let chosen = option(run, step, &labels, value)?;
    let Some(control) = offered.iter().find(|it| it.element.label == chosen) else { return absent(value) };
    Surface::Page.click(run, control).map(|()| chosen)
}

/// A page's one empty field does nothing until Return is pressed, if it has no button of its own.
fn is_sent_by_return(run: &Run, step: &Step, field: &Control, is_alone: bool) -> bool {
    let Control { element, number, .. } = field;
    let next = run.page.elements.get(*number as usize);
    let has_a_button = next.is_some_and(|it| it.role == Role::Button)
        || run.page.form_of(element).is_some_and(|form| form.submitters.iter().any(|it| it.button.is_some()));
    let adds =
        is_alone && element.role == Role::Field && element.text().is_empty() && !says_to_enter(step.words);
    !has_a_button && !holds_back(step.words) && (element.is(Flags::SEARCH) || adds)
}

pub fn turn(run: &mut Run, form: &Form, switch: &Control) -> Flow<Text> {
    let switch = &form.show(run, switch)?;
    form.surface.click(run, switch)?;
    Ok(match switch.element.is(Flags::CHECKED) {
        false => text!("I chose {it}.", "Escolhi {it}.", it = called(switch)),
        true => text!("I turned {it} off.", "Desliguei {it}.", it = called(switch)),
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
    // A model may give it the count that a neighbour has.
    let uncounted = name.rsplit_once(" (").filter(|(_, count)| !count.contains(char::is_alphabetic));
    let bare = || fitting().find(|it| uncounted.is_some_and(|(bare, _)| same(&it.name, bare)));
    by_name.or_else(bare).or(only_alike).or_else(|| fitting().find(|it| means(&it.name, name)))
}

pub fn absent<T>(name: &str) -> Flow<T> {
    miss(text!("I found no {it} here.", "Não encontrei {it} aqui.", it = named(name)))
}
