//! Sorting rows with the app's own command, which keeps a sheet's formulas and formats, or by a page's headings.

use ploy_runtime::phrases::Phrases;
use ploy_runtime::text;
use ploy_runtime::text::{Lang, Text};
use ploy_runtime::words::{fold, words};
use serde_json::json;

use crate::matching::{covers, same};
use crate::order::{BY_SIZE, BY_TIME, moment};
use crate::prompts::{ACTION, TABLE};
use crate::run::{Flow, Run, SURE, miss};
use crate::sheet::{Grid, Sheet};
use crate::skills::command;
use crate::skills::forms::surface::Surface;
use crate::skills::texts::parts;
use crate::step::{Done, Step, named, no_way};
use crate::table::Table;
use crate::window::Control;

/// The end that a wish names first comes first.
static LOW: Phrases =
    Phrases::new("lowest, smallest, least, fewest, cheapest, worst, earliest, shortest, lightest, ascending");
static HIGH: Phrases =
    Phrases::new("highest, largest, biggest, most, best, latest, newest, longest, heaviest, descending");

pub fn sort(run: &mut Run, step: &Step) -> Flow<Done> {
    let Some(mut grid) = Sheet::read(run)?.grid() else { return miss(no_way()) };
    let ties = [", then by ", " then by ", " and by "].iter().find_map(|it| step.wish.split_once(it));
    let keys = match ties
        .map(|(first, next)| [first.trim_end_matches(" and").to_owned(), format!("sort by {next}")])
    {
        Some(wishes) => wishes
            .iter()
            .map(|wish| key(run, &Step { words: wish, wish, ..*step }, &grid.table))
            .collect::<Flow<_>>()?,
        None => {
            // The account may have left out which way.
            let wish = first_end(step.words).filter(|_| first_end(step.wish).is_none());
            let wish = format!(
                "{}{}",
                step.wish,
                wish.map_or("", |is_rising| if is_rising { ", ascending" } else { ", descending" })
            );
            vec![key(run, &Step { wish: &wish, ..*step }.alone(), &grid.table)?]
        }
    };
    // Rows that tie keep their order, so the first key goes last.
    for &key in keys.iter().rev() {
        grid = sorted(run, &grid, key)?;
    }
    let Grid { table, data: range, .. } = grid;
    let by = named(&keys.iter().map(|it| table.headings[it.0].as_str()).collect::<Vec<_>>().join(", "));
    Ok(text!("I sorted {range} by {by}.", "Ordenei {range} por {by}.", by = by).into())
}

fn sorted(run: &mut Run, grid: &Grid, (column, is_rising): (usize, bool)) -> Flow<Grid> {
    // The command sorts by the column of the active cell, which Tab moves within a selection. One cell takes no key.
    let (cells, tabs) = if grid.is_evident() { (grid.at(0, column).into(), 0) } else { (grid.data, column) };
    run.act("select_cells", json!({ "range": cells.to_string() }))?;
    (0..tabs).try_for_each(|_| run.keys("tab"))?;
    if !command::by_label(run, if is_rising { "Sort Ascending" } else { "Sort Descending" }, None)? {
        return miss(no_way());
    }
    match Sheet::read(run)?.grid() {
        Some(now)
            if is_sorted(&now.table, column, is_rising) && now.table.headings == grid.table.headings =>
        {
            return Ok(now);
        }
        Some(now) if now.table.rows == grid.table.rows => {}
        _ => run.keys("cmd+z")?,
    }
    miss(text!(
        "The rows didn't come out in that order, so I left them as they were.",
        "As linhas não ficaram nessa ordem, por isso deixei-as como estavam."
    ))
}

/// Whether the end that some words name first is the low one.
fn first_end(said: &str) -> Option<bool> {
    let said = words(said);
    let ends = [(true, &LOW), (false, &HIGH)]
        .into_iter()
        .filter_map(|(up, ends)| Some((ends.places(&said).next()?.start, up)));
    ends.min().map(|(_, up)| up)
}

/// The column that a step sorts by, and whether upwards.
fn key(run: &mut Run, step: &Step, table: &Table) -> Flow<(usize, bool)> {
    let ways =
        table.headings.iter().flat_map(|heading| ["up", "down"].map(|way| format!(" {way} by {heading}")));
    let ways: Vec<_> = ways.chain([" by nothing here".to_owned()]).collect();
    let message = format!("{}\nQuestion: {}", table.sample(3), step.words);
    let (index, belief) =
        run.choose(&TABLE, &message, "sort", &ways.iter().map(String::as_str).collect::<Vec<_>>())?;
    let said = words(step.wish);
    let first = first_end(step.wish);
    let (column, is_rising) =
        (index / 2, first.filter(|_| belief < SURE || !BY_TIME.occurs_in(&said)).unwrap_or(index % 2 == 0));
    let Some(heading) = table.headings.get(column) else { return miss(no_way()) };
    // Asked for a column that isn't there, a model takes the first.
    let by = step.wish.split_once(" by ").map(|(_, by)| by.split(',').next().unwrap_or(by));
    if let Some(by) = by {
        let (shown, number) = &table.rows[0][column];
        let (sample, said) = (format!("{heading}: {shown}"), words(by));
        let is_figured = number.is_some() || shown.contains(char::is_numeric) || moment(shown).is_some();
        let wants_figures = BY_TIME.occurs_in(&said) || BY_SIZE.occurs_in(&said);
        // An English request has its own word for the order, and the account may add a measure to that.
        let own = words(step.words);
        let is_added = run.lang == Lang::En && !BY_TIME.occurs_in(&own) && !own.iter().any(|it| it == "by");
        let is_meant = match wants_figures && !is_figured {
            true => covers(heading, by),
            false if is_added && is_figured && [&LOW, &HIGH].iter().any(|it| it.occurs_in(&own)) => true,
            // The account's word is often the model's own, as "price" is for "cheapest".
            false
                if wants_figures
                    && column > 0
                    && !BY_TIME.occurs_in(&said)
                    && !covers(step.words, by)
                    && first.is_some() =>
            {
                true
            }
            false => {
                let step = &Step { wish: &format!("sort the column of {by}"), ..*step };
                BY_TIME.occurs_in(&said) && moment(shown).is_some() || parts::is_meant(run, step, &sample)?
            }
        };
        if !is_meant {
            return miss(text!(
                "The table has no column for that.",
                "A tabela não tem uma coluna para isso."
            ));
        }
    }
    Ok((column, is_rising))
}

/// After a press on a page, says how the rows now go if that was on their heading. A heading sorts one way first,
/// so it is pressed again if the other is wanted.
pub fn after_heading(run: &mut Run, step: &Step, heading: &Control) -> Flow<Option<Text>> {
    let rises = |run: &Run| {
        let table = Table::in_text(&run.page.text)?;
        let column = table.headings.iter().position(|it| same(it, &heading.name))?;
        let [rises, falls] = [true, false].map(|is_rising| is_sorted(&table, column, is_rising));
        (rises != falls).then_some(rises)
    };
    let Some(is_rising) = rises(run) else { return Ok(None) };
    let ways = ["", ", ascending: lowest first", ", descending: highest first"];
    let lines = ways.map(|way| format!("sort by {}{way}", heading.name));
    let message = format!("{}\n{}", lines.join("\n"), step.explained());
    let (wanted, _) = run.choose(&ACTION, &message, "", &lines.each_ref().map(String::as_str))?;
    let again = Surface::Page.listed(run).into_iter().find(|it| it.is_like(heading));
    if let Some(again) = again.filter(|_| wanted == if is_rising { 2 } else { 1 }) {
        Surface::Page.click(run, &again)?;
    }
    Ok(rises(run).map(|is_rising| match is_rising {
        true => text!("The rows are in ascending order.", "As linhas estão por ordem crescente."),
        false => text!("The rows are in descending order.", "As linhas estão por ordem decrescente."),
    }))
}

fn is_sorted(table: &Table, column: usize, is_rising: bool) -> bool {
    let filled = table.rows.iter().filter_map(|row| row.get(column)).filter(|(shown, _)| !shown.is_empty());
    let mut keys: Vec<_> =
        filled.map(|(shown, number)| (number.is_none(), *number, fold(shown).chars().next())).collect();
    if !is_rising {
        keys.reverse();
    }
    keys.is_sorted()
}
