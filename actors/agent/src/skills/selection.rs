//! Selecting a part of a document or a sheet, and giving it a format or a command.

use ploy_runtime::screen::sheet::{Address, CellRange};
use ploy_runtime::screen::{Flags, Role};
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::web::best_passages;
use ploy_runtime::words::clip;
use serde_json::json;

use super::command;
use super::text::{read, replace};
use crate::glossary::{self, means};
use crate::matching::{copied, fields, shares_a_word, unquoted};
use crate::prompts::{PART, RANGE};
use crate::run::{Flow, Run, SHORT, miss};
use crate::sheet::Sheet;
use crate::step::{Done, Step, named, no_way};
use crate::window::{document, reachable};

const SHOWN_LINES: usize = 30;
const LINE_CHARS: usize = 70;
const MAX_PLACES: usize = 20;

pub fn in_text(run: &mut Run, step: &Step) -> Flow<Done> {
    let whole = read(run)?;
    let lines: Vec<_> = whole.lines().filter(|line| !line.trim().is_empty()).collect();
    let telling = best_passages(step.words, &whole, 600);
    let is_shown = |index: usize| {
        index < SHOWN_LINES - 5 || index + 5 >= lines.len() || telling.contains(lines[index].trim())
    };
    let shown: Vec<_> = (0..lines.len())
        .filter(|&it| is_shown(it))
        .map(|it| format!("{}. {}", it + 1, clip(lines[it], LINE_CHARS)))
        .collect();
    let reply = run.write(&PART, &format!("{}\n{}", shown.join("\n"), step.asked()), SHORT)?;
    if !is_known(&reply) {
        return command::find_and_run(run, step);
    }
    let start_of = |line: &str| line.as_ptr().addr() - whole.as_ptr().addr();
    let mut places = Vec::new();
    for span in fields(&reply, "Lines").flat_map(|spans| spans.split(',')) {
        let line = |number: &str| lines.get(number.trim().parse::<usize>().ok()?.checked_sub(1)?);
        let (first, last) = span.split_once('-').unwrap_or((span, span));
        let span =
            line(first).zip(line(last)).map(|(first, last)| start_of(first)..start_of(last) + last.len());
        places.extend(span.filter(|span| !span.is_empty()));
    }
    for phrase in fields(&reply, "Words") {
        let Some(phrase) = copied(&whole, unquoted(phrase)) else {
            return miss(text!(
                "The document has no {it}.",
                "O documento não tem {it}.",
                it = named(unquoted(phrase))
            ));
        };
        places.extend(whole.match_indices(phrase).map(|(at, _)| at..at + phrase.len()));
    }
    if places.is_empty() || places.len() > MAX_PLACES {
        return miss(text!("I couldn't tell which part you mean.", "Não percebi a que parte te referes."));
    }
    // Plain text has a case too, and not every editor a command for it.
    let recase = [("Uppercase", str::to_uppercase as fn(&str) -> String), ("Lowercase", str::to_lowercase)];
    if let Some((_, recase)) =
        recase.iter().find(|(label, _)| fields(&reply, "Command").any(|it| means(it, label)))
    {
        let span = places.iter().map(|it| it.start).min().unwrap_or(0)
            ..places.iter().map(|it| it.end).max().unwrap_or(0);
        let cased =
            |(at, letter): (usize, char)| match places.iter().any(|it| it.contains(&(span.start + at))) {
                true => recase(&letter.to_string()),
                false => letter.to_string(),
            };
        replace(
            run,
            &whole,
            span.clone(),
            &whole[span.clone()].char_indices().map(cased).collect::<String>(),
        )?;
        return Ok(text!("I changed the text.", "Alterei o texto.").into());
    }
    let mut reports = Vec::new();
    for place in places {
        let (text, element) = (&whole[place.clone()], document(&run.screen).map(|(number, _)| number));
        let nth = whole.match_indices(text).take_while(|(at, _)| *at <= place.start).count();
        run.act("select_text", json!({ "text": text, "nth": nth, "element": element }))?;
        reports.push(apply(run, step, &reply, text)?);
    }
    reports.dedup();
    Ok(Text::join(reports, " ").into())
}

pub fn in_sheet(run: &mut Run, step: &Step) -> Flow<Done> {
    let sheet = Sheet::read(run)?;
    let reply = run.write(&RANGE, &format!("{}\n{}", sheet.shown(step.words), step.asked()), SHORT)?;
    let mut reports = Vec::new();
    let is_a_format = labels(&reply).iter().all(|it| !it.contains("Rows") && *it != "Chart");
    let ranges = fields(&reply, "Cells")
        .flat_map(|ranges| ranges.split(','))
        .filter_map(|it| CellRange::parse(it).ok());
    for range in ranges.filter(|_| is_known(&reply)) {
        let cells = if is_a_format { narrowed(range, &sheet, step.words) } else { range }.to_string();
        run.act("select_cells", json!({ "range": cells }))?;
        reports.push(apply(run, step, &reply, &cells)?);
    }
    if reports.is_empty() { command::find_and_run(run, step) } else { Ok(Text::join(reports, " ").into()) }
}

fn labels(reply: &str) -> Vec<&str> {
    fields(reply, "Command").flat_map(|labels| labels.split(", ")).collect()
}

/// A command that the model made up, or that the glossary lacks, is never run on its word.
fn is_known(reply: &str) -> bool {
    let title = |label| str::split(label, " = ").next().unwrap_or_default().trim_end_matches(" off");
    labels(reply).into_iter().all(|label| label == "Select" || glossary::entry(title(label)).is_some())
}

/// A range without the columns at its sides whose headings the request doesn't name, if it names some.
fn narrowed(mut range: CellRange, sheet: &Sheet, request: &str) -> CellRange {
    let Some((Some(row), _)) = sheet.body().filter(|_| range.height() > 1 && !range.is_open()) else {
        return range;
    };
    let is_named = |column: &u32| {
        sheet.get(Address { row, column: *column }).is_some_and(|it| shares_a_word(request, &it.shown))
    };
    let named: Vec<_> = (range.first.column..=range.last.column).filter(is_named).collect();
    if let Some((first, last)) = named.first().zip(named.last()) {
        (range.first.column, range.last.column) = (*first, *last);
    }
    range
}

/// Runs the commands that the reply names on what is selected.
fn apply(run: &mut Run, step: &Step, reply: &str, selected: &str) -> Flow<Text> {
    let labels = labels(reply);
    let part = named(selected);
    if labels == ["Select"] {
        return Ok(text!("I selected {part}.", "Selecionei {part}.", part = part));
    }
    for label in &labels {
        if let Some((setting, value)) = label.split_once(" = ") {
            set_in_toolbar(run, setting, value)?;
            continue;
        }
        let (label, wanted) = label.strip_suffix(" off").map_or((*label, true), |label| (label, false));
        if !command::by_label(run, label, Some(wanted))? {
            return miss(text!(
                "This app has no command {it}.",
                "Esta aplicação não tem o comando {it}.",
                it = named(label)
            ));
        }
        command::finish(run, step, "")?;
    }
    Ok(text!(
        "I applied {it} to {part}.",
        "Apliquei {it} a {part}.",
        it = named(&labels.join(", ")),
        part = part
    ))
}

/// A font's name or size.
fn set_in_toolbar(run: &mut Run, setting: &str, value: &str) -> Flow<()> {
    let is_it = |label: &str, group: &str| means(label, setting) || means(group, setting);
    let boxes = reachable(&run.screen)
        .filter(|(_, it)| matches!(it.role, Role::Field | Role::Select) && !it.is(Flags::DISABLED));
    let found = boxes.filter(|(_, it)| is_it(&it.label, &it.group)).min_by_key(|(_, it)| it.role);
    let Some(element) = found.map(|(number, _)| number) else { return miss(no_way()) };
    run.act("type_text", json!({ "element": element, "text": value, "replace": true }))?;
    run.keys("return")
}
