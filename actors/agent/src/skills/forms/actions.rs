//! One action on a form: a value, a switch or a press, each made only if the request bears it out.

use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Flags, Role};
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::words::words;
use serde_json::json;

use super::choices::is_seconded;
use super::entries::{AGREED, groups, is_to_be_ticked, option_in};
use super::evidence::{self, Press, commits, declines, is_mostly_said, mentions_switch, sends, told_state};
use super::filling::Form;
use super::row_orders::is_the_opposite;
use super::surface::Surface;
use super::tabs::leads_to_more;
use super::values::{among_like_fields, set};
use super::view::{menus, said};
use crate::glossary::means;
use crate::matching::{EXCEPTING, covers, mentions, quotations, same, shares_a_word, unquoted};
use crate::run::{Flow, Run, miss};
use crate::skills::sheets::sorting;
use crate::step::{Step, named};
use crate::table::EMPTY;
use crate::window::Control;

pub const MAX_OPTIONS: usize = 40;
/// With less belief than this, the model's choice among switches is only the first of several guesses.
const LIKELIEST: f32 = 0.4;
static TURNING_OFF: Phrases = Phrases::new(
    "off, stop, without, disable, un(tick|check|select|star|mute|pin), remove, hide, clear, des(liga|ativa|marca)(r|), tira(r|), para de, oculta(r|)",
);

/// Carries out a line such as `Name = Ana`, if the request bears it out.
pub fn fill(run: &mut Run, step: &Step, form: &Form, line: &str) -> Flow<Option<Text>> {
    let controls = form.controls(run);
    let mut cuts = line
        .match_indices(" =")
        .map(|(at, _)| (&line[..at], unquoted(&line[at + 2..]).trim_start_matches(EMPTY)));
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
        let is_a_button = option().is_some_and(|(it, _)| it.element.role == Role::Radio);
        let is_astray = is_a_button && !it.is_switch() && !offers_it(it) && !mentions(&said(step), &it.name);
        !is_astray && (!it.is_switch() || option().is_none() || ["on", "off"].contains(value))
    };
    let Some((mut control, mut value)) =
        cuts.find_map(settable).filter(is_a_state).or_else(option).or_else(row)
    else {
        // A model makes up a field, such as Notes, for what another control is there for.
        let has_a_place = controls.iter().any(|it| it.is_switch() && shares_a_word(first.1, &it.name));
        let is_asked =
            shares_a_word(step.words, first.0) || shares_a_word(step.words, first.1) && !has_a_place;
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
    let is_named = [control].into_iter().chain(group).any(|it| mentions_switch(&said(step), &it.name))
        || control.row().is_none() && form.rows.is_meant(control)
        || form.seconded.iter().any(|it| it == line);
    let told = told_state(step.words, &control.name).filter(|_| control.element.role == Role::Checkbox);
    let is_wanted = told.unwrap_or_else(|| {
        !["off", "no", "false"].contains(&value) && !declines(step.words, &control.name, run.lang)
    });
    if is_wanted == control.element.is(Flags::CHECKED) || !is_wanted && control.element.role == Role::Radio {
        let is_named =
            is_named && (form.surface != Surface::Page || is_mostly_said(&said(step), &control.name));
        // A box that is off is as asked only if something was to be off.
        let may_be_off = control.element.role != Role::Radio
            && (EXCEPTING.occurs_in(&words(step.words)) || TURNING_OFF.occurs_in(&words(&step.evidence())));
        return Ok((is_named && (is_wanted || may_be_off)).then(|| already(control)));
    }
    // A model turns boxes off of its own accord, but seldom on.
    let is_a_tick = is_wanted
        && control.element.role == Role::Checkbox
        && control.row().is_none()
        && form.surface == Surface::Window;
    if !(is_named
        || is_the_option(run, step, form, control)?
        || likeliest_switch(run, step, &controls)?
            .is_some_and(|(it, belief)| it.is_like(control) && belief >= LIKELIEST)
        || is_a_tick && is_to_be_ticked(run, step, control)?)
    {
        return Ok(None);
    }
    turn(run, form, control).map(Some)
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

pub fn already(control: &Control) -> Text {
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
    let is_a_stranger =
        |it: &Control| it.element.is(Flags::SELECTED) && form.rows.is_one(it) && !form.rows.is_meant(it);
    if surface == Surface::Page
        && form.rows.is_bare(&controls)
        && form.rows.meant_count() > 0
        && commits(label)
        && surface.listed(run).iter().any(is_a_stranger)
    {
        return miss(text!(
            "Other rows are selected too, so I didn't press {it}.",
            "Há outras linhas selecionadas, por isso não carreguei em {it}.",
            it = named(label)
        ));
    }
    let verdict = evidence::press(&request, if label.is_empty() { name } else { label }, has_filled);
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
