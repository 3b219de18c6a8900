//! Selecting a part of a document or a sheet, and giving it a format.

use std::ops::Range;

use ploy_ports::{Message, Sampling};
use ploy_runtime::screen::Flags;
use ploy_runtime::screen::sheet::CellRange;
use ploy_runtime::text;
use ploy_runtime::text::Text;
use serde_json::json;

use super::formats::{self, Format};
use super::parts::{self, MAX_PLACES, numbered, places, unclear};
use super::text::read;
use super::{command, editing};
use crate::matching::{copied, covers};
use crate::prompts::{PART, RANGE};
use crate::run::{Flow, Run, SHORT, miss};
use crate::sheet::Sheet;
use crate::step::{Done, Step, named};
use crate::window::document;

const TAKEN_OFF: [&str; 5] =
    ["Bold off", "Italic off", "Underline off", "Strikethrough off", "Highlight off"];

/// A reply's lines, such as `line 1 -> Bold, Centered`, with the formats that were asked for.
fn orders<'a>(run: &mut Run, step: &Step, reply: &'a str) -> Flow<Vec<(&'a str, Vec<Format<'a>>)>> {
    let mut orders = Vec::new();
    for (part, labels) in reply.lines().filter_map(|line| line.split_once(" -> ")) {
        let all = labels.split(", ").flat_map(|it| it.split(" -> ")).filter_map(Format::parse).collect();
        orders.push((part, formats::asked_for(run, step, all)?));
    }
    orders.retain(|(_, formats)| !formats.is_empty());
    Ok(orders)
}

pub fn in_text(run: &mut Run, step: &Step) -> Flow<Done> {
    let mut whole = read(run)?;
    let message = format!("{}\n{}", numbered(&whole, step.words), step.asked());
    // Left to itself, a model takes the whole line.
    let start = if parts::is_of_words(step) { "words \"" } else { "" };
    let sampling = Sampling { max_tokens: SHORT, repeat_penalty: 0.0 };
    let reply = format!("{start}{}", run.write_on(&PART, &[Message::User(&message)], start, sampling)?);
    if reply == "none" && parts::is_by_content(step) {
        return unclear();
    }
    let mut orders = orders(run, step, &reply)?;
    // The model can't see where a format is, so one that is to go goes from all the text.
    if orders.is_empty() && step.wish.starts_with("remove") && !parts::is_by_content(step) {
        let named = TAKEN_OFF.into_iter().filter(|it| covers(step.wish, it.trim_end_matches(" off")));
        orders.extend(named.filter_map(Format::parse).map(|format| ("all", vec![format])));
    }
    if orders.is_empty() {
        return command::find_and_run(run, step);
    } else if parts::is_of_the_selection(step, &run.screen) {
        return to_the_selection(run, &orders[0].1);
    }
    let mut is_found = !parts::is_by_content(step);
    for (part, _) in &orders {
        let first = places(&whole, part)?.swap_remove(0);
        is_found = is_found || parts::is_meant(run, step, &whole[first])?;
    }
    if !is_found {
        return unclear();
    }
    for (_, formats) in &orders {
        formats.iter().filter(|it| it.in_plain_text(run).is_none()).try_for_each(|it| it.check(run))?;
    }
    for (part, formats) in orders {
        let (by_code, by_app): (Vec<_>, Vec<_>) =
            formats.into_iter().partition(|it| it.in_plain_text(run).is_some());
        for place in places(&whole, part)?.into_iter().filter(|_| !by_app.is_empty()) {
            let report = select(run, &whole, place).and_then(|part| formats::apply(run, &by_app, part))?;
            let now = read(run)?;
            if whole
                .lines()
                .any(|line| !now.contains(line.trim_start_matches(|it: char| !it.is_alphabetic())))
            {
                run.keys("cmd+z")?;
                return miss(text!(
                    "The command changed the text, so I took it back.",
                    "O comando alterou o texto, por isso anulei-o."
                ));
            }
            run.tell(report);
        }
        let is_of_a_list = by_code.iter().any(|it| !it.label.to_lowercase().ends_with("case"));
        for change in by_code.iter().filter_map(|it| it.in_plain_text(run)).collect::<Vec<_>>() {
            // From the last, so that the others stay where they are.
            for mut place in places(&whole, part)?.into_iter().rev() {
                if is_of_a_list && parts::lacks_its_first_item(run, step, &whole[..place.start])? {
                    place.start = 0;
                }
                let done = editing::by_lines(run, &whole, place, change)?;
                run.tell(done.report);
                whole = read(run)?;
            }
        }
    }
    Ok(Text::default().into())
}

fn to_the_selection(run: &mut Run, formats: &[Format]) -> Flow<Done> {
    formats.iter().try_for_each(|it| it.check(run))?;
    formats::apply(run, formats, text!("the selection", "a seleção")).map(Done::from)
}

/// Selects a part, and names it.
fn select(run: &mut Run, whole: &str, place: Range<usize>) -> Flow<Text> {
    let (text, element) = (&whole[place.clone()], document(&run.screen).map(|(number, _)| number));
    if text.trim() == whole.trim() && document(&run.screen).is_some_and(|(_, it)| it.is(Flags::FOCUSED)) {
        run.keys("cmd+a")?;
        return Ok(text!("the whole text", "todo o texto"));
    }
    let nth = whole.match_indices(text).take_while(|(at, _)| *at <= place.start).count();
    run.act("select_text", json!({ "text": text, "nth": nth, "element": element }))?;
    Ok(named(text))
}

pub fn in_sheet(run: &mut Run, step: &Step) -> Flow<Done> {
    let sheet = Sheet::read(run)?;
    let grid = sheet.grid();
    let shown = grid.as_ref().map_or_else(|| sheet.shown(step.words), |grid| grid.table.glimpse(step.words));
    let reply = run.write(&RANGE, &format!("{shown}\n{}", step.asked()), SHORT)?;
    let orders = orders(run, step, &reply)?;
    if orders.is_empty() {
        return command::find_and_run(run, step);
    } else if parts::is_of_the_selection(step, &run.screen) {
        return to_the_selection(run, &orders[0].1);
    }
    let mut work = Vec::new();
    for (part, formats) in orders {
        formats.iter().try_for_each(|it| it.check(run))?;
        // An address that the person didn't give is the model's guess at a sheet that it has barely seen.
        let given = CellRange::parse(part).ok().filter(|range| {
            [range.first, range.last].iter().all(|at| copied(step.words, &at.to_string()).is_some())
        });
        let is_a_chart = formats.iter().any(|it| it.label == "Chart");
        let ranges = given.map(|range| vec![range]).or_else(|| grid.as_ref()?.part(part, is_a_chart));
        match ranges.filter(|ranges| (1..=MAX_PLACES).contains(&ranges.len())) {
            Some(ranges) => work.extend(ranges.into_iter().map(|range| (range, formats.clone()))),
            None => return unclear(),
        }
    }
    for (range, mut formats) in work {
        formats.iter_mut().for_each(|it| it.shown = sheet.get(range.first).map_or("", |cell| &cell.shown));
        run.act("select_cells", json!({ "range": range.to_string() }))?;
        let report = formats::apply(run, &formats, Text::verbatim(range.to_string()))?;
        run.tell(report);
    }
    Ok(Text::default().into())
}
