//! Selecting a part of a document or a sheet, and giving it a format.

use std::ops::Range;

use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::sheet::CellRange;
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::words::words;
use serde_json::json;

use super::formats::{self, Format};
use crate::accounts::target;
use crate::document::{read, select};
use crate::kinds::NEW_PAGE;
use crate::matching::{copied, covers, span};
use crate::order::Order;
use crate::prompts::{MORE_RANGES, PART, RANGE};
use crate::readings::Question;
use crate::run::{Flow, Run, SHORT, miss};
use crate::sheet::Sheet;
use crate::skills::command;
use crate::skills::sheets::doubts::{self, OF_ROWS};
use crate::skills::texts::editing;
use crate::skills::texts::parts::{self, MAX_PLACES, numbered, places, unclear};
use crate::step::{Done, Step, named};
use crate::table::Table;
use crate::window::is_plain_text;
use ploy_runtime::web::terms;

const TAKEN_OFF: [&str; 5] =
    ["Bold off", "Italic off", "Underline off", "Strikethrough off", "Highlight off"];
static HEADINGS: Phrases = Phrases::new("head(er|ing)(s|), (top|first) row, column (title|name|label)(s|)");
static WITH_HEADING: Phrases =
    Phrases::new("(including|with|and) (the|its|) (head(er|ing)|title), (whole|entire)");
static UNDER: Phrases = Phrases::new("under(neath|), below, beneath, (column|cells|values) with");
static WHOLE: Phrases = Phrases::new("all, every(thing|), whole, entire");
static THE_SHEET: Phrases =
    Phrases::new("everything, whole, entire, table, sheet, list, all (the|) (cells|columns|rows|text)");
static ARTICLES: Phrases = Phrases::new("the, any, all, every, as, os");
static THE_TOP: Phrases = Phrases::new("top, first, leading");
static THE_REST: Phrases =
    Phrases::new("last, bottom, total(s|), whole, entire, everything, including, except");

/// A reply's lines, such as `line 1 -> Bold, Centered`, with the formats that were asked for.
fn orders<'a>(run: &mut Run, step: &Step, reply: &'a str) -> Flow<Vec<(&'a str, Vec<Format<'a>>)>> {
    let mut orders = Vec::new();
    for (part, labels) in reply.lines().filter_map(|line| line.split_once(" -> ")) {
        let all = labels.split(", ").flat_map(|it| it.split(" -> ")).filter_map(Format::parse).collect();
        orders.push((part, formats::asked_for(run, step, all)?));
    }
    if orders.len() > 1 {
        orders.retain(|(_, formats)| !formats.is_empty());
    }
    if let [(_, formats)] = &mut orders[..] {
        formats.extend(formats::forgotten(step, formats));
    }
    orders.retain(|(_, formats)| !formats.is_empty());
    Ok(orders)
}

pub fn in_text(run: &mut Run, step: &Step) -> Flow<Done> {
    let mut whole = read(run)?;
    if NEW_PAGE.occurs_in(&words(step.wish)) {
        return break_page(run, step, &whole);
    }
    let reply = parts::named_with_formats(run, &step.alone(), &whole)?;
    if reply == "none" && parts::is_by_content(step) {
        return unclear();
    }
    let mut orders = orders(run, step, &reply)?;
    if orders.len() > 1 {
        orders.retain(|(part, _)| !part.starts_with("words") || !step.is_repeated_by(part));
    }
    // The model can't see where a format is, so one that is to go goes from all the text.
    if orders.is_empty() && step.wish.starts_with("remove") && !parts::is_by_content(step) {
        let named = TAKEN_OFF.into_iter().filter(|it| covers(step.wish, it.trim_end_matches(" off")));
        orders.extend(named.filter_map(Format::parse).map(|format| ("all", vec![format])));
    }
    if orders.is_empty() {
        return editing::by_command_or_words(run, step);
    } else if parts::is_of_the_selection(run, step) {
        return to_the_selection(run, &orders[0].1);
    }
    // A model names the line first, and then the words in it.
    let spans: Vec<_> = orders
        .iter()
        .map(|(part, formats)| (places(&whole, part).unwrap_or_default(), formats[0].label))
        .collect();
    let holds_another = |(own, label): &(Vec<Range<usize>>, &str)| {
        let is_inside =
            |it: &Range<usize>| own.iter().any(|own| own != it && own.start <= it.start && it.end <= own.end);
        spans.iter().any(|(other, same)| same == label && other.iter().any(is_inside))
    };
    let mut are_wider = spans.iter().map(holds_another);
    orders.retain(|_| are_wider.next() != Some(true));
    if parts::is_of_one(step.wish) {
        let first = orders.first().map(|it| it.0);
        orders.retain(|(part, _)| Some(*part) == first);
    }
    // Told of a part that isn't there, a model names several.
    let is_a_guess =
        orders.len() > 1 && orders.iter().all(|it| it.0.starts_with("line ")) && parts::is_singular(step);
    let mut is_found = !parts::is_by_content(step) && !is_a_guess;
    for (part, _) in &orders {
        let first = places(&whole, part)?.swap_remove(0);
        is_found = is_found || parts::is_meant(run, step, &whole[first])?;
    }
    let by_words;
    if !is_found {
        let ([(part, _)], Some(sentence)) = (&mut orders[..], parts::by_words(run, step, &whole)?) else {
            return unclear();
        };
        by_words = format!("sentence {}", &whole[sentence]);
        *part = &by_words;
    }
    // A plain editor has one font, which is a setting.
    if is_plain_text(&run.screen)
        && orders.iter().all(|(part, formats)| *part == "all" && formats.iter().all(Format::is_of_the_font))
    {
        return command::find_and_run(run, step);
    }
    for (_, formats) in &orders {
        formats.iter().filter(|it| !is_by_code(run, it)).try_for_each(|it| it.check(run))?;
    }
    for (part, formats) in orders {
        let (by_code, by_app): (Vec<_>, Vec<_>) = formats.into_iter().partition(|it| is_by_code(run, it));
        for place in
            parts::meant(run, &step.alone(), &whole, part)?.into_iter().filter(|_| !by_app.is_empty())
        {
            let place =
                if by_app.iter().any(Format::is_a_list) { parts::only_items(&whole, place) } else { place };
            let report = select(run, &whole, place).and_then(|part| formats::apply(run, &by_app, part))?;
            let now = read(run)?;
            if whole
                .lines()
                .any(|line| !now.contains(line.trim_start_matches(|it: char| !it.is_alphabetic())))
            {
                command::undo(run)?;
                return miss(text!(
                    "The command changed the text, so I took it back.",
                    "O comando alterou o texto, por isso anulei-o."
                ));
            }
            run.tell(report);
        }
        let is_of_a_list = by_code.iter().any(|it| !it.label.to_lowercase().ends_with("case"));
        for format in by_code {
            // From the last, so that the others stay where they are.
            for mut place in parts::meant(run, &step.alone(), &whole, part)?.into_iter().rev() {
                if is_of_a_list
                    && parts::lacks_its_first_item(run, step, &whole[..place.start], &whole[place.clone()])?
                {
                    place.start = 0;
                }
                let lines: Vec<_> = whole[place.clone()].lines().collect();
                let new = match format.in_plain_text(run) {
                    Some(change) => change(lines),
                    None => sorted(step, &lines, format.sorts() == Some(true))?,
                };
                let done = editing::by_lines(run, &whole, place, |_| new)?;
                run.tell(done.report);
                whole = read(run)?;
            }
        }
    }
    Ok(Text::default().into())
}

fn is_by_code(run: &Run, format: &Format) -> bool {
    format.in_plain_text(run).is_some() || format.sorts().is_some()
}

fn sorted(step: &Step, lines: &[&str], is_rising: bool) -> Flow<Vec<String>> {
    match Order::of(step.wish).and_then(|order| order.sorted(lines, is_rising)) {
        Some(lines) => Ok(lines.into_iter().map(str::to_owned).collect()),
        None => miss(text!(
            "I couldn't tell what to sort these lines by.",
            "Não percebi por que ordem pôr estas linhas."
        )),
    }
}

/// Before the line that the step names, or after it. With none named, where the caret is.
fn break_page(run: &mut Run, step: &Step, whole: &str) -> Flow<Done> {
    let mut quoted = whole.lines().filter(|line| words(line).len() > 1 && copied(step.words, line).is_some());
    let place = match (quoted.next(), quoted.next()) {
        (Some(line), None) => Some(span(whole, line)),
        _ => {
            let reply =
                run.write(&PART, &format!("{}\n{}", numbered(whole, step.words), step.explained()), SHORT)?;
            let is_a_break = |(part, labels): &(&str, &str)| {
                *part != "all" && labels.split(", ").filter_map(Format::parse).any(|it| it.is_a_page_break())
            };
            let part = reply.lines().filter_map(|line| line.split_once(" -> ")).find(is_a_break);
            part.map(|(part, _)| places(whole, part)).transpose()?.map(|mut all| all.swap_remove(0))
        }
    };
    let Some(mut place) = place.filter(|_| command::has(run, "Page Break")) else {
        return command::find_and_run(run, step);
    };
    place.start = whole[..place.start].rfind('\n').map_or(0, |at| at + 1);
    // The break goes with the line that follows it.
    if step.wish.contains(" after ") {
        place.start = whole[place.end..].find('\n').map_or(place.start, |at| place.end + at + 1);
    }
    let line = whole[place.start..].lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    // From one selected character Left goes to its start, whether an app ends the selection there or moves the caret.
    select(run, whole, span(whole, &line[..line.chars().next().map_or(0, char::len_utf8)]))?;
    run.keys("left")?;
    command::by_label(run, "Page Break", None)?;
    Ok(text!("I started a new page at {line}.", "Comecei uma página nova em {line}.", line = named(line))
        .into())
}

fn to_the_selection(run: &mut Run, formats: &[Format]) -> Flow<Done> {
    formats.iter().try_for_each(|it| it.check(run))?;
    formats::apply(run, formats, text!("the selection", "a seleção")).map(Done::from)
}

/// The part that the wish's own words name, where the model's is a near one.
fn mended(step: &Step, part: &str) -> Option<String> {
    let own = words(step.wish);
    if part == "last row" && !THE_REST.occurs_in(&own) && THE_TOP.occurs_in(&own) {
        return Some("top row".into());
    }
    let condition = part
        .strip_prefix("rows where ")
        .filter(|_| covers(step.wish, "cell") && !covers(step.wish, "row"))?;
    Some(format!("column {} where {condition}", condition.split(['=', '<', '>', '!']).next()?.trim()))
}

/// The one column that a wish names, unless it is for the whole sheet.
fn only_column_named(wish: &str, table: &Table) -> Option<String> {
    let mut named = table.headings.iter().filter(|it| covers(wish, it));
    let only = named.next().filter(|_| named.next().is_none() && !THE_SHEET.occurs_in(&words(wish)))?;
    Some(format!("column {only}"))
}

/// Whether a format names no cells, and so is for those of the wish before it.
fn is_of_what_was_written(wish: &str) -> bool {
    let general = terms("them those these both two new cell result");
    target(wish).iter().all(|term| general.contains(term)) && !WHOLE.occurs_in(&words(wish))
}

/// "The marks under 10" are cells of that column, where "those with marks under 10" are rows.
fn only_its_column(request: &str, part: &str) -> Option<String> {
    let condition = part.strip_prefix("rows where ")?;
    let (column, _) = condition.split_once(['<', '>'])?;
    let own = words(request);
    let at = own.iter().position(|word| covers(word, column))?;
    (ARTICLES.ends(&own[..at]) && !OF_ROWS.occurs_in(&own))
        .then(|| format!("column {} where {condition}", column.trim()))
}

pub fn in_sheet(run: &mut Run, step: &Step) -> Flow<Done> {
    let sheet = Sheet::read(run)?;
    let grid = sheet.grid();
    let shown = grid.as_ref().map_or_else(|| sheet.shown(step.words), |grid| grid.table.glimpse(step.words));
    let message = &format!("{shown}\n{}", step.alone().explained());
    let question = Question { prompt: &RANGE, bank: &MORE_RANGES, message, opening: "", max_tokens: SHORT };
    let reply = question.ask(run, |it| grid.as_ref().map_or(0, |grid| doubts::of_formats(step, grid, it)))?;
    let orders = orders(run, step, &reply)?;
    if orders.is_empty() {
        return command::find_and_run(run, step);
    } else if parts::is_of_the_selection(run, step) {
        return to_the_selection(run, &orders[0].1);
    }
    let mut work = Vec::new();
    let is_of_headings = HEADINGS.occurs_in(&words(step.wish))
        && !THE_REST.occurs_in(&words(step.wish))
        && orders.iter().all(|it| it.0 != "headings");
    for (part, formats) in orders {
        formats.iter().try_for_each(|it| it.check(run))?;
        let part = if is_of_headings && ["last row", "all"].contains(&part) { "headings" } else { part };
        let is_a_chart = formats.iter().any(|it| it.label == "Chart");
        let one_column =
            || only_column_named(step.wish, &grid.as_ref()?.table).filter(|_| part == "all" && !is_a_chart);
        let mended = mended(step, part).or_else(|| only_its_column(step.words, part)).or_else(one_column);
        let part = mended.as_deref().unwrap_or(part);
        // An address that the person didn't give is the model's guess at a sheet that it has barely seen.
        let given = CellRange::parse(part).ok().filter(|range| {
            [range.first, range.last].iter().all(|at| copied(step.words, &at.to_string()).is_some())
        });
        // A later request may as well be about the whole sheet, unless it points back.
        let points_back = !step.earlier().is_empty() || covers(step.wish, "cell");
        let written = run
            .written
            .or(run.written_earlier.filter(|_| points_back))
            .filter(|_| is_of_what_was_written(step.wish));
        let ranges = given.or(written).map(|range| vec![range]).or_else(|| {
            let grid = grid.as_ref()?;
            if part == "all" && formats.iter().all(Format::is_for_numbers) {
                return grid
                    .part(&format!("columns {}", grid.table.figured(&step.evidence()).join(", ")), false);
            }
            let mut ranges = grid.part(part, is_a_chart)?;
            let (wish, is_whole_columns) =
                (words(step.wish), part.starts_with("column") && !part.contains(" where "));
            match grid.headings.filter(|_| is_whole_columns) {
                Some(row) if WITH_HEADING.occurs_in(&wish) => {
                    ranges.iter_mut().for_each(|it| it.first.row = row)
                }
                Some(row) if is_of_headings && !UNDER.occurs_in(&wish) => {
                    ranges.iter_mut().for_each(|it| (it.first.row, it.last.row) = (row, row));
                }
                _ => {}
            }
            Some(ranges)
        });
        match ranges.filter(|ranges| (1..=MAX_PLACES).contains(&ranges.len())) {
            Some(ranges) => work.extend(ranges.into_iter().map(|range| (range, formats.clone()))),
            None => return unclear(),
        }
    }
    work.dedup_by_key(|(range, formats)| (*range, formats.iter().map(|it| it.label).collect::<Vec<_>>()));
    for (range, mut formats) in work {
        formats.iter_mut().for_each(|it| it.shown = sheet.get(range.first).map_or("", |cell| &cell.shown));
        run.act("select_cells", json!({ "range": range.to_string() }))?;
        let report = formats::apply(run, &formats, Text::verbatim(range.to_string()))?;
        run.tell(report);
    }
    Ok(Text::default().into())
}
