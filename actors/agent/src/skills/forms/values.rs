//! Giving a form's field or drop-down its value, if the request bears that out.

use ploy_runtime::model::Data;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Element, Flags, Role};
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::web::rank;
use ploy_runtime::words::words;
use serde_json::json;

use super::actions::{MAX_OPTIONS, absent, already};
use super::entries::{AGREED, chosen_in, wanted_in};
use super::evidence::{gives, gives_the_hour, holds_back, mends, names_a_field, says_to_enter, terms_shown};
use super::filling::Form;
use super::surface::Surface;
use super::view::said;
use crate::clauses::clauses;
use crate::matching::{copied, covers, mentions, names_in, same, whole_name};
use crate::page::{brought_up, is_drawn_select};
use crate::run::{self, Flow, Run, SURE, miss};
use crate::step::{Step, named, no_way};
use crate::window::Control;

/// Of more, the model is shown those that share the most words with the step.
const MAX_RANKED: usize = 10;
/// The model's belief in an option that is enough when no word bears it out.
const CERTAIN: f32 = 0.9;

static NAME: Phrases = Phrases::new("(sur|)name, nome, apelido");
static FIRST: Phrases =
    Phrases::new("first, earliest, lowest, smallest, primeir(o|a), mais cedo, minim(o|a)");
static LAST: Phrases = Phrases::new("last, latest, highest, largest, ultim(o|a), mais tarde, maxim(o|a)");

/// The field that is meant, where a page has several dates and the step names none. A model takes the first.
pub fn among_like_fields<'a>(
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
        let mut for_names =
            form.controls(run).into_iter().filter(|it| it.takes_text() && NAME.occurs_in(&words(&it.name)));
        let takes_it_whole = for_names.next().is_some_and(|it| it.is_like(control))
            && for_names.next().is_none()
            && !FIRST.occurs_in(&words(&control.name));
        let given = if takes_it_whole { whole_name(step.words, given) } else { given };
        return Ok(Some(if *role == Role::Select { value } else { given }.to_owned()));
    }
    // Asked for a name that no option has, a model takes another.
    let shown = terms_shown(&form.controls(run));
    let is_for_a_stranger = clauses(step.words)
        .iter()
        .any(|it| mentions(it, &control.name) && names_in(it).iter().any(|name| !shown.contains(name)));
    if options.len() > 1 && surface == Surface::Window && is_for_a_stranger && !mentions(step.words, value) {
        return miss(unclear(control));
    }
    // Asked for a time or a size that isn't offered, a model takes the nearest.
    if options.len() > 1
        && options.iter().all(|it| !it.contains(char::is_alphabetic))
        && surface == Surface::Window
    {
        let ends = [(&FIRST, options.first()), (&LAST, options.last())];
        let is_an_end = ends
            .iter()
            .any(|(said, end)| said.occurs_in(&words(step.words)) && *end == Some(&value.to_owned()));
        let is_given = is_an_end || gives(&step.evidence(), value) || gives_the_hour(step.words, value);
        return if is_given { Ok(Some(value.to_owned())) } else { miss(unclear(control)) };
    }
    let is_given = gives(&step.evidence(), value)
        || mends(step.words, control.element.text(), value)
        // As in swapping two fields.
        || is_named && form.first_values.iter().any(|it| !value.is_empty() && it == value)
        || match role {
            Role::Select => is_named && form.by_clause.is_none() || mentions(&said(step), value),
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
    // Of two readings, one alone may make a choice up.
    let is_outvoted =
        form.by_clause.as_ref().is_some_and(|it| !it.contains(&format!("{} = {value}", control.name)));
    let may_be_meant = !options.is_empty() && surface == Surface::Window && !is_outvoted;
    if found.is_none() && (is_named || may_be_meant) && !value.is_empty() {
        return miss(unclear(control));
    }
    Ok(found)
}

fn unclear(control: &Control) -> Text {
    text!("I couldn't tell what goes in {it}.", "Não percebi o que pôr em {it}.", it = named(&control.name))
}

pub fn set(run: &mut Run, step: &Step, form: &Form, control: &Control, value: &str) -> Flow<Option<Text>> {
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
    } else if !is_named && control.element.role == Role::Field && copied(held, value).is_some() {
        // The request calls what is there by a part of its name.
        return Ok(None);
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
    let all = form.controls(run);
    let is_alone = all.iter().filter(|it| it.takes_text()).count() == 1;
    let names_none = !all.iter().any(|it| it.element.role != Role::Button && mentions(&said(step), &it.name));
    if names_none && names_a_field(step.words) && surface != Surface::Page && !is_alone {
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
        let mut suggested = brought_up(&run.page, &before).into_iter().filter(is_suggested);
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
    let is_akin = |option: &str| {
        let said = format!("{value} {}", said(step));
        mentions(&said, option) && (option.contains(char::is_alphabetic) || copied(&said, option).is_some())
    };
    run.among(step, options, options)?
        .filter(|&(index, belief)| is_akin(&options[index]) || belief >= CERTAIN)
        .map_or_else(|| absent(value), |(index, _)| Ok(options[index].clone()))
}

/// Opens a page's own drop-down or calendar, and presses one of the options that this shows.
fn choose_drawn(run: &mut Run, step: &Step, select: &Control, value: &str) -> Flow<String> {
    let before = run.page.clone();
    Surface::Page.click(run, select)?;
    let mut offered = brought_up(&run.page, &before);
    offered.retain(|it| !it.takes_text());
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
