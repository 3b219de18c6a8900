//! A second reading of a request on a form, clause by clause. Asked about the whole, a model copies what the form
//! holds. Given each clause in turn as the start of its reply, it skips none, and finds a control by what it means.

use std::ops::ControlFlow;

use ploy_ports::{Message, Sampling};
use ploy_runtime::screen::{Flags, Role};
use ploy_runtime::web::figures;
use ploy_runtime::words::one_line;

use super::entries::{groups, is_by_how_much};
use super::evidence::{gives, holds_back};
use crate::clauses::{bare, clauses};
use crate::matching::{as_spelt_in, copied, covers, mentions, same, unquoted};
use crate::prompts::CLAUSES;
use crate::run::{Flow, Run, SHORT};
use crate::step::Step;
use crate::window::Control;

/// Each costs the model about a second. A form with more choices, or a request with more clauses, is read only whole.
const MAX_CLAUSES: usize = 10;
const MAX_CONTROLS: usize = 45;
const MAX_OPTIONS: usize = 12;

/// The lines of action that the clauses come to. Nothing, if the form has no choices to make.
pub fn read(run: &mut Run, step: &Step, all: &[Control]) -> Flow<Option<Vec<String>>> {
    let all: Vec<_> =
        all.iter().filter(|it| it.row().is_none() && !it.element.is(Flags::DISABLED)).cloned().collect();
    let pieces =
        clauses(step.words).into_iter().map(|it| one_line(bare(it).trim_end_matches(['.', '!', '?'])));
    let pieces: Vec<_> = pieces.filter(|it| !it.is_empty()).collect();
    let has_a_choice =
        all.iter().any(|it| it.is_switch() || matches!(it.element.role, Role::Select | Role::Slider));
    if !has_a_choice || all.len() > MAX_CONTROLS || pieces.len() > MAX_CLAUSES {
        return Ok(None);
    }
    let message = format!(
        "{}\n{}",
        settable(&all).into_iter().filter_map(shown).collect::<Vec<_>>().join("\n"),
        step.asked()
    );
    let (mut reply, mut lines) = (String::new(), Vec::new());
    let mut to_its_end =
        |text: &str| if text.contains('\n') { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    for piece in pieces {
        reply += &format!("\"{piece}\":");
        let sampling = Sampling { max_tokens: SHORT, repeat_penalty: 0.0 };
        let (more, _) = run.draft(&CLAUSES, &[Message::User(&message)], &reply, sampling, &mut to_its_end)?;
        let orders = more.lines().next().unwrap_or_default();
        lines.extend(orders.split("; ").filter_map(|order| line(order, &piece, &all)));
        reply += &format!(" {orders}\n");
    }
    Ok(Some(lines))
}

/// A choice is shown without what it now is, which a model would copy.
fn shown(group: &[Control]) -> Option<String> {
    let Control { name, element, .. } = &group[0];
    let options = options(group);
    Some(match element.role {
        _ if (1..=MAX_OPTIONS).contains(&options.len()) => {
            let title = if element.role == Role::Radio { "Option" } else { name };
            one_line(&format!("select {title} ({})", options.join(", ")))
        }
        Role::Checkbox => format!("checkbox {name}"),
        Role::Field | Role::Textarea | Role::Slider | Role::Select => group[0].line(),
        _ => return None,
    })
}

fn settable(all: &[Control]) -> Vec<&[Control]> {
    groups(all).filter(|group| group.iter().any(|it| it.takes_text() || it.is_switch())).collect()
}

/// Those of a drop-down, or a group's radio buttons.
fn options(group: &[Control]) -> Vec<&str> {
    let buttons = group.iter().filter(|it| it.element.role == Role::Radio).map(|it| &it.name);
    buttons.chain(&group[0].element.options).map(String::as_str).collect()
}

/// The one that has this very name, or else the only one that has all its words.
fn only<T: Copy>(
    all: impl Iterator<Item = T> + Clone,
    name_of: impl Fn(T) -> String,
    name: &str,
) -> Option<T> {
    let mut alike = all
        .clone()
        .filter(|it| covers(&name_of(*it), name) || as_spelt_in(&name_of(*it), name) == name_of(*it));
    all.into_iter().find(|it| same(&name_of(*it), name)).or(alike.next().filter(|_| alike.next().is_none()))
}

/// An order in the form's own names, if it changes something and its clause doesn't belie it.
fn line(order: &str, clause: &str, all: &[Control]) -> Option<String> {
    let (name, value) = order.split_once(" =").map(|(name, value)| (name, unquoted(value)))?;
    let groups = settable(all);
    let offers_it = |group: &&[Control]| options(group).iter().any(|it| same(it, value));
    let group = only(groups.iter().copied(), |it| it[0].name.clone(), name)
        .or(groups.iter().copied().find(offers_it))?;
    let (Control { name, element, .. }, options) = (&group[0], options(group));
    if !options.is_empty() {
        let option = only(options.iter().copied(), str::to_owned, value)?;
        let is_named = |it: &&str| it.len() > 2 && covers(clause, it);
        return match group.iter().find(|it| it.is_switch() && it.name == option) {
            _ if !is_named(&option) && options.iter().any(is_named) && !holds_back(clause) => None,
            Some(button) => (!button.element.is(Flags::CHECKED)).then(|| format!("{option} = on")),
            None => (option != element.text()).then(|| format!("{name} = {option}")),
        };
    }
    let is_new = match element.role {
        Role::Checkbox => value == if element.is(Flags::CHECKED) { "off" } else { "on" },
        // A model converts a figure that was given in the control's own unit.
        Role::Slider => {
            let is_borne_out = figures(clause).is_empty() || gives(clause, value) || is_by_how_much(clause);
            value.parse::<f64>().is_ok() && value != element.text() && is_borne_out
        }
        // To a model, a field that is to be emptied is off.
        _ if value == "off" => return Some(format!("{name} =")).filter(|_| covers(clause, name)),
        _ => {
            copied(clause, value).is_some() && !same(clause, value) && copied(element.text(), value).is_none()
        }
    };
    is_new.then(|| format!("{name} = {value}"))
}

/// The lines of both readings, and those of them that need no other evidence. The whole has the last word on a text, and
/// the clauses on a choice. If each makes another choice, and the request names neither, that one is still in doubt.
pub fn joined(
    request: &str,
    whole: Vec<String>,
    mut by_clause: Vec<String>,
    all: &[Control],
) -> [Vec<String>; 2] {
    let groups = settable(all);
    let group_of = |line: &str| {
        let (name, value) = line.split_once(" =")?;
        let is_its_own =
            |it: &Control| same(&it.name, name) || it.element.role == Role::Radio && same(&it.name, value);
        groups.iter().position(|group| group.iter().any(is_its_own))
    };
    let is_a_text = |line: &str| {
        group_of(line).is_some_and(|at| matches!(groups[at][0].element.role, Role::Field | Role::Textarea))
    };
    let value = |line: &str| line.split_once(" =").map_or("", |it| it.1.trim()).to_owned();
    let has_a_rival = |line: &str| {
        let mut own = whole.iter().filter(|it| group_of(it) == group_of(line) && !same(it, line));
        let held = group_of(line).map(|at| &groups[at][0]).filter(|it| it.takes_text());
        held.is_some_and(|held| own.any(|it| value(it) != held.element.text()))
    };
    by_clause.retain(|line| !(is_a_text(line) && has_a_rival(line)));
    let is_a_choice =
        |line: &str| group_of(line).is_some_and(|at| groups[at][0].element.role == Role::Select);
    let is_in_doubt = |line: &str| is_a_choice(line) && has_a_rival(line) && !covers(request, &value(line));
    let seconded = by_clause.iter().filter(|it| !is_a_text(it) && !is_in_doubt(it)).cloned().collect();
    // Asked about the whole, a model gives one figure to several steppers.
    let is_an_unnamed_stepper =
        |at: usize| groups[at][0].element.role == Role::Slider && !mentions(request, &groups[at][0].name);
    let takes_its_place = |own: &str, line: &str| {
        group_of(own) == group_of(line)
            || value(own) == value(line) && group_of(line).is_some_and(is_an_unnamed_stepper)
    };
    let stays = |line: &&String| !by_clause.iter().any(|own| takes_its_place(own, line));
    [by_clause.iter().chain(whole.iter().filter(stays)).cloned().collect(), seconded]
}

#[cfg(test)]
mod tests {
    use ploy_runtime::screen::{Element, Excerpt};

    use super::*;
    use crate::window::controls;

    fn form() -> Vec<Control> {
        let element = |role, label: &str, value, flags| Element {
            role,
            label: label.into(),
            value: Some(Excerpt::whole(value)),
            flags,
            ..Element::default()
        };
        let (on, off) = (Flags::CHECKED, Flags::empty());
        let elements = [
            element(Role::Text, "Name", "", off),
            element(Role::Field, "Name", "", off),
            Element {
                options: ["Monday", "Tuesday", "Friday"].map(String::from).into(),
                ..element(Role::Select, "Day", "Monday", off)
            },
            element(Role::Slider, "Length (minutes)", "5", off),
            element(Role::Slider, "Adults", "1", off),
            element(Role::Text, "Size", "", off),
            element(Role::Radio, "Small", "", on),
            element(Role::Radio, "Large (£9)", "", off),
            element(Role::Checkbox, "Travelling light", "", on),
            element(Role::Button, "Book", "", off),
        ];
        controls((1..).zip(&elements))
    }

    #[test]
    fn an_order_gets_the_forms_own_names() {
        for (clause, order, wanted) in [
            ("the big one", "Size = Large", "Large (£9) = on"),
            ("take my name off", "Name = off", "Name ="),
            ("the end of the week", "Day = friday", "Day = Friday"),
            ("a quarter of an hour", "Length = 15", "Length (minutes) = 15"),
            ("I have three cases", "Traveling light = off", "Travelling light = off"),
        ] {
            assert_eq!(line(order, clause, &form()).unwrap(), wanted);
        }
    }

    #[test]
    fn an_order_that_changes_nothing_or_that_its_clause_belies_is_none() {
        for (clause, order) in [
            ("a small one", "Size = Small"),
            ("on Monday", "Day = Friday"),
            ("on Sunday", "Day = Sunday"),
            ("for 25 minutes", "Length = 1500"),
            ("in my name", "Name = Your name"),
            ("tell them so", "Name = tell them so"),
        ] {
            assert_eq!(line(order, clause, &form()), None, "{order}");
        }
    }

    #[test]
    fn the_whole_settles_a_text_and_the_clauses_a_choice_unless_each_makes_another() {
        let join = |request, whole: &str, by_clause: &str| {
            let [whole, by_clause] = [whole, by_clause].map(|it| it.split("; ").map(String::from).collect());
            joined(request, whole, by_clause, &form()).map(|it| it.join("; "))
        };
        assert_eq!(
            join(
                "big, for Eva Lund",
                "Name = Eva Lund; Size = Small; press Book",
                "Large (£9) = on; Name = Eva"
            ),
            ["Large (£9) = on; Name = Eva Lund; press Book", "Large (£9) = on"]
        );
        let adults = |request| join(request, "Adults = 9", "Length (minutes) = 9")[0].contains("Adults");
        assert_eq!(["nine minutes", "nine minutes, nine adults"].map(adults), [false, true]);
        let day = |request, whole| join(request, whole, "Day = Friday");
        assert_eq!(day("late in the week", "Day = Monday"), ["Day = Friday"; 2]);
        assert_eq!(day("late in the week", "Day = Tuesday"), ["Day = Friday", ""]);
        assert_eq!(day("on Friday", "Day = Tuesday"), ["Day = Friday"; 2]);
    }

    #[test]
    fn a_time_that_is_one_figure_off_is_another() {
        assert_eq!(only(["19:00", "21:30"].into_iter(), str::to_owned, "13:00"), None);
    }
}
