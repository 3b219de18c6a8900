//! The model's lines of action for a form, with what it left out.

use std::ops::ControlFlow;

use ploy_ports::{Message, Sampling};
use ploy_runtime::screen::{Flags, Role};
use ploy_runtime::text;
use ploy_runtime::words::words;

use super::by_clause;
use super::choices::second_try;
use super::entries::{MIN_UNACCOUNTED, left_out, unaccounted};
use super::evidence;
use super::filling::{Form, MAX_ROUNDS, TAB};
use super::patterns::implied;
use super::row_orders::{by_its_verb, entry_in_menu, on_a_heading, with_its_row};
use super::surface::Surface;
use super::view::{MAX_CONTROLS, said};
use crate::clauses::{bare, clauses};
use crate::matching::{copied, covers, mentions, same};
use crate::page::is_drawn_select;
use crate::prompts::PAGE;
use crate::run::{Flow, Run, SURE, miss};
use crate::step::Step;
use crate::window::Control;

const REPLY_TOKENS: usize = 400;
const MAX_STRAY_LINES: usize = 2;

/// The model's reply to a form, and the lines of action that come of it.
pub fn proposed(
    run: &mut Run,
    step: &Step,
    form: &mut Form,
    message: &str,
    done: &[String],
) -> Flow<(String, Vec<String>)> {
    let (surface, all, is_first) = (form.surface, form.controls(run), done.is_empty());
    if done.iter().all(|it| it.ends_with(TAB))
        && surface == Surface::Page
        && let Some(lines) = by_its_verb(step, form, &all)
        && !lines.iter().any(|line| done.contains(&format!("{line}{TAB}")))
    {
        form.seconded.clone_from(&lines);
        return Ok((String::new(), with_its_row(step, form, &all, lines)));
    }
    let first_clause = clauses(step.words)[0];
    let is_for_each = |it: &&Control| {
        it.row().is_some() && form.rows.is_meant(it) && evidence::opens_with(first_clause, &it.element.label)
    };
    let each: Vec<_> = all.iter().filter(is_for_each).map(|it| format!("press {}", it.name)).collect();
    let names_another = all
        .iter()
        .any(|it| !form.rows.is_one(it) && it.element.role == Role::Button && covers(step.words, &it.name));
    if is_first && form.rows.is_by_rule && each.len() == form.rows.meant_count() && !names_another {
        form.seconded.clone_from(&each);
        return Ok((String::new(), each));
    }
    let settled = match surface {
        Surface::Page if is_first => on_a_heading(run, step, &all)?,
        Surface::Page => entry_in_menu(step, form),
        _ => None,
    };
    if let Some(line) = settled {
        form.seconded.push(line.clone());
        return Ok((String::new(), vec![line]));
    }
    let reply = match surface {
        Surface::Page => while_it_keeps_to(run, step, message)?,
        _ => run.write(surface.prompt(), message, REPLY_TOKENS)?,
    };
    let mut lines = actions(&reply, &all);
    let mut fields = all.iter().filter(|it| it.takes_text());
    if let (Some(only), None) = (fields.next(), fields.next())
        && is_first
        && !["none", "answer", "app"].contains(&reply.as_str())
        && lines.iter().all(|it| it.starts_with("press "))
        && evidence::says_to_enter(step.words)
    {
        lines = actions(&format!("{} = {}", only.name, value_for(run, form, message, only)?), &all);
    }
    // A model takes a dialog's own suggestion for the name that was given.
    if let ([only], Some(name)) =
        (&all.iter().filter(|it| it.takes_text()).collect::<Vec<_>>()[..], evidence::name_given(step.words))
        && is_first
        && surface == Surface::OwnDialog
        && !lines.iter().any(|it| it.contains(name))
    {
        lines = vec![format!("{} = {name}", only.name)];
    }
    let is_for_now = reply != "none" || !evidence::is_conditional(step.words);
    if is_first
        && surface == Surface::Window
        && is_for_now
        && !["answer", "app"].contains(&reply.as_str())
        && !evidence::is_literal(first_clause)
        && form.rows.meant_count() == 0
        && unaccounted(step, &lines, &all).len() >= MIN_UNACCOUNTED
        && let Some(by_clause) = by_clause::read(run, step, &all)?
    {
        form.by_clause = Some(by_clause.clone());
        [lines, form.seconded] = by_clause::joined(step.words, lines, by_clause, &all);
    }
    if is_first && surface == Surface::Window {
        lines = with_the_named_button(step.words, lines, &all);
    }
    if reply == "none" && is_first && lines.is_empty() {
        // A closed drop-down shows no options, so the model may doubt that it has the one asked for.
        let is_named = |it: &&Control| is_drawn_select(&it.element) && covers(&said(step), &it.name);
        if let Some(select) = all.iter().find(is_named) {
            let value = value_for(run, form, message, select)?;
            lines.extend(
                value
                    .lines()
                    .take(1)
                    .filter(|it| mentions(&said(step), it))
                    .map(|it| format!("{} = {it}", select.name)),
            );
        } else {
            lines.extend(second_try(run, step, form, true)?);
        }
    }
    let is_garbled = surface == Surface::Page && !["none", "answer", "app"].contains(&reply.as_str());
    if is_first && (!lines.is_empty() || is_garbled) {
        lines = completed(run, step, form, message, lines, &all)?;
    }
    if is_first && surface == Surface::Page {
        lines = with_its_row(step, form, &all, lines);
    }
    if is_first && surface == Surface::Window && !lines.is_empty() && !form.rows.is_folded() {
        let has_turned_off = form.seconded.iter().any(|it| it.ends_with(" = off"));
        let mut more = if has_turned_off { Vec::new() } else { implied(step.words, &all) };
        if more.is_empty() {
            more = left_out(run, step, &lines, &all, form.by_clause.is_some())?;
        }
        let names: Vec<_> = all.iter().map(|it| it.name.as_str()).collect();
        lines.retain(|line| more.iter().all(|it| subject(it, &names) != subject(line, &names)));
        let first_press = lines.iter().position(|it| it.starts_with("press ")).unwrap_or(lines.len());
        lines.splice(first_press..first_press, more.iter().cloned());
        form.seconded.extend(more);
    }
    Ok((reply, lines))
}

/// Where a request gives values and orders a button by its whole label, a model's other buttons are not meant.
fn with_the_named_button(request: &str, mut lines: Vec<String>, all: &[Control]) -> Vec<String> {
    let buttons = all.iter().filter(|it| it.element.role == Role::Button && it.row().is_none());
    let (named, others): (Vec<_>, Vec<_>) = buttons.partition(|it| copied(request, &it.name).is_some());
    let line = |it: &Control| format!("press {}", it.name);
    if let [only] = named[..]
        && evidence::sends(&only.name)
        && lines.iter().any(|it| !it.starts_with("press "))
        && others.iter().any(|it| lines.contains(&line(it)))
    {
        lines.retain(|it| *it != line(only) && others.iter().all(|other| *it != line(other)));
        lines.push(line(only));
    }
    lines
}

/// The name of the control that a line is about, without the role that a model may put before it.
fn subject<'a>(line: &'a str, names: &[&'a str]) -> &'a str {
    let said = line.split_once(" =").map_or(line, |it| it.0);
    names.iter().copied().filter(|it| said.ends_with(it)).max_by_key(|it| it.len()).unwrap_or(said)
}

/// The model's reply to a page. At a loss, or past what was asked, it goes on through whatever it sees. It is then
/// stopped, and only a first value and the lines that the step speaks of count.
fn while_it_keeps_to(run: &mut Run, step: &Step, message: &str) -> Flow<String> {
    let said = said(step);
    let keeps_to_it = |line: &&str| {
        mentions(&said, line.trim_start_matches("press "))
            || line.split_once(" = ").is_some_and(|(_, value)| evidence::gives(&said, value))
    };
    let has_strayed = |reply: &str| reply.lines().filter(|line| !keeps_to_it(line)).count() > MAX_STRAY_LINES;
    let mut watch = |reply: &str| match has_strayed(reply.rsplit_once('\n').unwrap_or_default().0) {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    };
    let sampling = Sampling { max_tokens: REPLY_TOKENS, repeat_penalty: 0.0 };
    let (reply, is_cut_off) = run.draft(&PAGE, &[Message::User(message)], "", sampling, &mut watch)?;
    if !has_strayed(&reply) && !is_cut_off {
        return Ok(reply);
    }
    let whole = reply.rsplit_once('\n').unwrap_or_default().0;
    let counts =
        |(index, line): &(usize, &str)| keeps_to_it(line) || *index == 0 && !line.starts_with("press ");
    let kept: Vec<_> = whole.lines().enumerate().filter(counts).map(|(_, line)| line).collect();
    Ok(if kept.is_empty() || is_cut_off && !has_strayed(&reply) { "none".into() } else { kept.join("\n") })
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
        Role::Checkbox if is_filling || clauses(step.words).len() > 1 && it.row().is_none() => {
            evidence::mentions_switch(step.words, &it.name)
        }
        _ => it.is_switch() && covers(step.words, &it.name) && !covers(&pressed, &it.name),
    };
    let unsaid = left.iter().filter(|it| is_named(it) && !it.element.is(Flags::DISABLED));
    for switch in unsaid.take(MAX_CONTROLS) {
        let start = format!("{}\n{} =", lines.join("\n"), switch.name);
        let (index, belief) =
            run.choose(form.surface.prompt(), message, start.trim_start(), &[" on", " off"])?;
        if belief >= SURE
            && (index == 0
                || covers(step.words, &switch.name)
                || evidence::declines(step.words, &switch.name, run.lang)
                || evidence::denies(step.words, &switch.name))
        {
            lines.push(format!("{} = {}", switch.name, if index == 0 { "on" } else { "off" }));
        }
    }
    let known: Vec<_> = lines.iter().chain(&presses).cloned().chain(all.iter().map(Control::line)).collect();
    for figure in evidence::unplaced(step.words, &known).into_iter().take(MAX_ROUNDS).filter(|_| is_filling) {
        let counters = left.iter().filter(|it| it.element.role == Role::Slider);
        let options: Vec<_> = counters.clone().map(|it| format!("{} = {figure}", it.name)).collect();
        // As in "3 columns".
        if let Some(at) =
            counters.clone().position(|it| copied(step.words, &format!("{figure} {}", it.name)).is_some())
        {
            lines.push(options[at].clone());
            continue;
        }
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
    // As "… and save the changes" does.
    let last = bare(clauses(step.words).into_iter().skip(1).last().unwrap_or_default());
    let senders = all.iter().filter(|it| it.element.role == Role::Button && evidence::sends(&it.name));
    let has_one_sender = senders.count() == 1 && form.surface == Surface::Window;
    let ends_with = |it: &Control| {
        let is_the_sender = has_one_sender && evidence::sends(&it.name) && evidence::only_confirms(last);
        (evidence::sends(&it.name) || words(last).len() == 1 && it.row().is_none())
            && (evidence::opens_with(last, &it.name) || is_the_sender)
            && !evidence::holds_back(step.words)
            && !evidence::is_conditional(step.words)
    };
    let is_ordered = |it: &&Control| {
        it.element.role == Role::Button && (evidence::points_at(step.words, &it.name) || ends_with(it))
    };
    let forgotten = all.iter().filter(is_ordered).filter(|_| presses.is_empty() && !lines.is_empty());
    let mut forgotten: Vec<_> = forgotten.take(1).map(|it| format!("press {}", it.name)).collect();
    // As "Book a table for two" does, on a form that has a Book button.
    let opens_with = |it: &&Control| {
        it.element.role == Role::Button && it.row().is_none() && evidence::opens_with(step.words, &it.name)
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
    let action = |line: &str| match ["click ", "button ", "heading ", "tab ", "link ", "menuitem "]
        .iter()
        .find_map(|start| line.strip_prefix(start))
    {
        Some(name) => Some(format!("press {name}")),
        None if line.contains(" = ") => Some(line.trim_start_matches("press ").to_owned()),
        None if line.starts_with("press ") || line.contains(" =") => Some(line.to_owned()),
        None => controls
            .iter()
            .find(|it| {
                (it.name == line || it.row().is_some() && same(&it.name, line))
                    && it.element.role != Role::Text
            })
            .map(|it| format!("press {}", it.name)),
    };
    reply.lines().map(str::trim).filter_map(action).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_about_the_longest_name_that_it_ends_in() {
        let subjects =
            ["field Name = Silva", "First Name = Eva"].map(|it| subject(it, &["Name", "First Name"]));
        assert_eq!(subjects, ["Name", "First Name"]);
    }

    #[test]
    fn the_button_that_is_named_takes_the_place_of_the_models_others() {
        let elements = ["Apply", "Wash now"].map(|label| ploy_runtime::screen::Element {
            role: Role::Button,
            label: label.into(),
            ..Default::default()
        });
        let lines = |request| {
            let proposed = vec!["Heat = 40".to_owned(), "press Wash now".to_owned()];
            with_the_named_button(request, proposed, &crate::window::controls((1..).zip(&elements)))
                .join("; ")
        };
        assert_eq!(lines("wash at 40 from now on, and apply"), "Heat = 40; press Apply");
        assert_eq!(lines("apply 40, and wash now"), "Heat = 40; press Wash now");
    }
}
