//! Asking the model about one control of a window at a time. Shown a whole form, it tends to repeat what is there.

use ploy_runtime::numbers::number;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Flags, Role};
use ploy_runtime::web::terms;
use ploy_runtime::words::words;

use super::actions::likeliest_switch;
use super::evidence::is_literal;
use crate::clauses::clauses;
use crate::matching::{EXCEPTING, copied, covers, mentions, same, shares_a_word, unquoted};
use crate::prompts::ENTRY;
use crate::run::{Flow, Run, SHORT};
use crate::step::Step;
use crate::window::Control;

const UNSAID: &str = "unsaid";
/// Each costs the model about a second.
const MAX_ASKED: usize = 6;
/// Asked about a control by itself, a model finds something to say, so it must be all but certain.
const BELIEF_IN_AN_OPTION: f32 = 0.95;
/// Less will do where the whole form's reply spoke of the control, and any where it said the same.
const BELIEF_IN_A_RIVAL: f32 = 0.75;
pub const AGREED: f32 = 0.0;
/// One word may be left over by chance.
pub const MIN_UNACCOUNTED: usize = 2;
const BELIEF_IN_A_STATE: f32 = 0.8;

/// What a drop-down shows before any choice.
static UNSET: Phrases = Phrases::new("(please|) (choose|select), escolh(a|er), selecion(e|ar)");
/// With these, a number may be by how much.
static BY: Phrases = Phrases::new(
    "more, fewer, less, extra, another, add, by, off, remove, drop, mais, menos, junta, acrescenta, tira",
);

fn message(step: &Step, name: &str) -> String {
    format!("Request: {}\nControl: {name}", step.words)
}

/// What the step wants in a control that takes text, if anything.
pub fn wanted_in(run: &mut Run, step: &Step, control: &Control) -> Flow<Option<String>> {
    let reply = run.write(&ENTRY, &message(step, &control.name), SHORT)?;
    Ok(reply.lines().next().filter(|it| *it != UNSAID).map(|it| unquoted(it).to_owned()))
}

/// The option of a control, or the value of a column, that the step wants, if the model is at least so sure.
pub fn among<'a>(
    run: &mut Run,
    step: &Step,
    name: &str,
    options: &[&'a str],
    least: f32,
) -> Flow<Option<&'a str>> {
    let asked = message(step, &format!("{name} ({})", options.join(", ")));
    let (index, belief) = run.choose(&ENTRY, &asked, "", &[options, &[UNSAID]].concat())?;
    Ok(options.get(index).copied().filter(|_| belief >= least))
}

/// The option of a select that the step wants, if the model is at least so sure.
pub fn chosen_in(run: &mut Run, step: &Step, select: &Control, least: f32) -> Flow<Option<String>> {
    let options: Vec<_> = select.element.options.iter().map(String::as_str).collect();
    Ok(among(run, step, &select.name, &options, least)?.map(str::to_owned))
}

/// Each control by itself, but radio buttons together, after their title.
pub fn groups(all: &[Control]) -> impl Iterator<Item = &[Control]> {
    all.chunk_by(|one, next| {
        next.element.role == Role::Radio && matches!(one.element.role, Role::Radio | Role::Text)
    })
}

/// The radio button of a group that the step wants, if any.
pub fn option_in<'a>(
    run: &mut Run,
    step: &Step,
    group: &'a [Control],
    least: f32,
) -> Flow<Option<&'a Control>> {
    let (titles, options): (Vec<_>, Vec<_>) = group.iter().partition(|it| !it.is_switch());
    let names: Vec<_> = options.iter().map(|it| it.name.as_str()).collect();
    let chosen = among(run, step, titles.first().map_or("Option", |it| &it.name), &names, least)?;
    Ok(options.into_iter().find(|it| Some(&*it.name) == chosen))
}

/// Whether a line of the model's changes this control, or gives it what the request says in so many words.
fn settles(step: &Step, line: &str, control: &Control) -> bool {
    let Some((name, value)) = line.split_once(" = ") else { return false };
    let is_its_own =
        same(name, &control.name) || same(name, &format!("{} {}", control.element.role.name(), control.name));
    match control.is_switch() {
        true if control.element.is(Flags::CHECKED) => is_its_own && value == "off",
        true => is_its_own && value != "off" || same(value, &control.name),
        false => is_its_own && (value != control.element.text() || copied(step.words, value).is_some()),
    }
}

/// The stems of the lines that do something.
fn placed(step: &Step, lines: &[String], all: &[Control]) -> Vec<String> {
    let acts = |line: &&String| line.starts_with("press ") || all.iter().any(|it| settles(step, line, it));
    lines.iter().filter(acts).flat_map(|line| terms(line)).collect()
}

/// The request's stems that none of those lines has.
pub fn unaccounted(step: &Step, lines: &[String], all: &[Control]) -> Vec<String> {
    let placed = placed(step, lines, all);
    terms(step.words).into_iter().filter(|term| !placed.contains(term)).collect()
}

/// Lines for the controls that the model's own leave alone, where the request has words that those don't account for.
/// A choice that two readings have left alone is made only for a word of the request.
pub fn left_out(
    run: &mut Run,
    step: &Step,
    lines: &[String],
    all: &[Control],
    is_read_twice: bool,
) -> Flow<Vec<String>> {
    let is_settled = |it: &Control| lines.iter().any(|line| settles(step, line, it));
    let (placed, mut left) = (placed(step, lines, all), unaccounted(step, lines, all));
    let (mut found, mut asked) = (Vec::new(), 0);
    for group in
        groups(all).filter(|group| !group.iter().any(|it| is_settled(it) || it.element.is(Flags::DISABLED)))
    {
        let (first, is_open) =
            (&group[0], |it: &Control| it.element.role == Role::Select || it.element.text().is_empty());
        let is_as_it_is = |it: &&Control| !it.is_switch() || it.element.is(Flags::CHECKED);
        let is_spoken_of = group
            .iter()
            .filter(is_as_it_is)
            .any(|it| lines.iter().any(|line| line.starts_with(&format!("{} =", it.name))));
        let is_named = |it: &Control| {
            it.element
                .options
                .iter()
                .chain([&it.name])
                .any(|name| terms(name).iter().any(|it| left.contains(it)))
        };
        let is_unset = first.element.role == Role::Select
            && (first.element.text().is_empty() || UNSET.starts(&words(first.element.text())));
        let may_ask = !is_read_twice || is_unset || group.iter().any(is_named);
        let least = if is_spoken_of { BELIEF_IN_A_RIVAL } else { BELIEF_IN_AN_OPTION };
        if let Some(count) = counted(step.words, first) {
            found.push(format!("{} = {count}", first.name));
            continue;
        } else if left.len() < MIN_UNACCOUNTED || asked == MAX_ASKED {
            break;
        } else if !first.element.options.is_empty() {
            let chosen = match only_named(step.words, &left, first) {
                Some(option) => Some(option.to_owned()),
                None if may_ask => {
                    chosen_in(run, step, first, least)?.filter(|it| it != first.element.text())
                }
                None => None,
            };
            found.extend(chosen.map(|it| format!("{} = {it}", first.name)));
        } else if group.len() > 1 && may_ask {
            let chosen = option_in(run, step, group, least)?.filter(|it| !it.element.is(Flags::CHECKED));
            found.extend(chosen.map(|it| format!("{} = on", it.name)));
        } else if matches!(first.element.role, Role::Select | Role::Field | Role::Textarea) && is_open(first)
        {
            let Some(value) = wanted_in(run, step, first)? else {
                asked += 1;
                continue;
            };
            let own = terms(&value);
            let (fresh, is_a_select) =
                (own.iter().filter(|term| left.contains(term)).count(), first.element.role == Role::Select);
            if let Some(shorter) = without_its_end(lines, first, &value, all) {
                found.extend([shorter, format!("{} = {value}", first.name)]);
            } else if !own.iter().any(|term| placed.contains(term))
                && fresh > 0
                && (is_a_select || fresh == own.len())
            {
                left.retain(|term| !own.contains(term));
                found.push(format!("{} = {value}", first.name));
            }
        } else {
            continue;
        }
        asked += 1;
    }
    // A request that speaks of clicks names what it wants.
    if is_literal(step.words) {
        found.retain(|line| mentions(step.words, line.trim_end_matches(" = on")));
    }
    if found.is_empty() && left.len() > 2 && !all.iter().any(is_settled) {
        found = like_boxes(run, step, all)?;
    }
    Ok(found)
}

pub fn is_by_how_much(request: &str) -> bool {
    BY.occurs_in(&words(request))
}

/// The number that stands just before a stepper's name, as in "three parcels", if it doesn't hold that.
fn counted(request: &str, control: &Control) -> Option<usize> {
    let own = words(request);
    let mut counts =
        own.windows(2).filter(|it| covers(&it[1], &control.name)).filter_map(|it| number(&it[0]));
    let count = counts
        .next()
        .filter(|&it| it > 1 && counts.next().is_none() && control.element.role == Role::Slider)?;
    (!is_by_how_much(request) && count.to_string() != control.element.text()).then_some(count)
}

/// The one option whose words the request has, and no other value accounts for.
fn only_named<'a>(request: &str, unplaced: &[String], select: &'a Control) -> Option<&'a str> {
    let mut named = select.element.options.iter().filter(|it| shares_a_word(request, it));
    let only = named.next().filter(|it| named.next().is_none() && *it != select.element.text())?;
    let is_refused =
        clauses(request).iter().any(|it| shares_a_word(it, only) && EXCEPTING.occurs_in(&words(it)));
    (!is_refused && terms(only).iter().all(|term| unplaced.contains(term) && term.len() > 3)).then_some(only)
}

/// Whether the model, asked about a box by itself, also wants it ticked.
pub fn is_to_be_ticked(run: &mut Run, step: &Step, control: &Control) -> Flow<bool> {
    Ok(among(run, step, &control.name, &["on", "off"], BELIEF_IN_A_STATE)? == Some("on"))
}

/// The line of the field above without a value that it ends in, as a whole name ends in the surname.
fn without_its_end(lines: &[String], field: &Control, value: &str, all: &[Control]) -> Option<String> {
    let above = all.iter().take_while(|it| !it.is_like(field)).filter(|it| it.takes_text()).last()?;
    let line = lines.iter().find(|it| it.starts_with(&format!("{} = ", above.name)))?;
    line.strip_suffix(&format!(" {value}"))
        .filter(|it| !it.ends_with('='))
        .map(|it| it.trim_end_matches(',').to_owned())
}

/// The box that the model takes for the one meant, with those named like it, if it says the same of each by itself.
fn like_boxes(run: &mut Run, step: &Step, all: &[Control]) -> Flow<Vec<String>> {
    let start =
        |it: &Control| (it.element.role, terms(&it.name).into_iter().next(), it.element.is(Flags::CHECKED));
    let like =
        |one: &Control| all.iter().filter(|it| start(it) == start(one)).take(MAX_ASKED).collect::<Vec<_>>();
    let is_of_a_set =
        |it: &Control| it.element.role == Role::Checkbox && it.row().is_none() && like(it).len() > 1;
    let mut found = Vec::new();
    if all.iter().any(is_of_a_set)
        && let Some((meant, _)) = likeliest_switch(run, step, all)?.filter(|(it, _)| is_of_a_set(it))
    {
        let other = if meant.element.is(Flags::CHECKED) { "off" } else { "on" };
        for it in like(&meant) {
            if among(run, step, &it.name, &["on", "off"], BELIEF_IN_A_STATE)? == Some(other) {
                found.push(format!("{} = {other}", it.name));
            }
        }
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_option_that_the_request_names_is_taken_unless_it_is_refused_or_has_a_rival() {
        let options = ["Heating", "Lift", "Water"].map(String::from).to_vec();
        let select = [ploy_runtime::screen::Element { role: Role::Select, options, ..Default::default() }];
        let all = crate::window::controls((1..).zip(&select));
        let named = |request| only_named(request, &terms(request), &all[0]);
        assert_eq!(named("the lift is stuck again"), Some("Lift"));
        assert_eq!(["it is not the lift", "water in the lift"].map(named), [None; 2]);
        assert_eq!(only_named("I live in Water Lane", &terms("live"), &all[0]), None);
    }

    #[test]
    fn a_count_before_a_steppers_name_is_its_value_unless_it_is_by_how_much() {
        let stepper = [ploy_runtime::screen::Element {
            role: Role::Slider,
            label: "Nights".into(),
            ..Default::default()
        }];
        let all = crate::window::controls((1..).zip(&stepper));
        let counts = ["three nights for two", "add two nights", "two guests"].map(|it| counted(it, &all[0]));
        assert_eq!(counts, [Some(3), None, None]);
    }
}
