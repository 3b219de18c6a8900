//! Sorting rows with the app's own command, which keeps a sheet's formulas and formats, or by a page's headings.

use ploy_runtime::phrases::Phrases;
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::words::{fold, words};
use serde_json::json;

use super::surface::Surface;
use super::{command, parts};
use crate::matching::{covers, same};
use crate::order::{BY_SIZE, BY_TIME, moment};
use crate::prompts::{ACTION, TABLE};
use crate::run::{Flow, Run, SURE, miss};
use crate::sheet::{Grid, Sheet};
use crate::step::{Done, Step, named, no_way};
use crate::table::Table;
use crate::window::Control;

/// The end that a wish names first comes first.
static LOW: Phrases = Phrases::new("lowest, smallest, least, fewest, cheapest, worst, earliest, ascending");
static HIGH: Phrases = Phrases::new("highest, largest, biggest, most, best, latest, newest, descending");

pub fn sort(run: &mut Run, step: &Step) -> Flow<Done> {
    let sheet = Sheet::read(run)?;
    let Some(Grid { table, data: range, .. }) = sheet.grid() else { return miss(no_way()) };
    let ways =
        table.headings.iter().flat_map(|heading| ["up", "down"].map(|way| format!(" {way} by {heading}")));
    let ways: Vec<_> = ways.chain([" by nothing here".to_owned()]).collect();
    let message = format!("{}\nQuestion: {}", table.sample(3), step.alone().words);
    let (index, belief) =
        run.choose(&TABLE, &message, "sort", &ways.iter().map(String::as_str).collect::<Vec<_>>())?;
    let said = words(step.wish);
    let first = [(true, &LOW), (false, &HIGH)]
        .into_iter()
        .filter_map(|(up, ends)| Some((ends.places(&said).next()?.start, up)))
        .min();
    let (column, is_rising) = (
        index / 2,
        first.filter(|_| belief < SURE || !BY_TIME.occurs_in(&said)).map_or(index % 2 == 0, |(_, up)| up),
    );
    let Some(heading) = table.headings.get(column) else { return miss(no_way()) };
    // Asked for a column that isn't there, a model takes the first.
    let by = step.wish.split_once(" by ").map(|(_, by)| by.split(',').next().unwrap_or(by));
    if let Some(by) = by {
        let (shown, number) = &table.rows[0][column];
        let (sample, said) = (format!("{heading}: {shown}"), words(by));
        let is_figured = number.is_some() || shown.contains(char::is_numeric) || moment(shown).is_some();
        let wants_figures = BY_TIME.occurs_in(&said) || BY_SIZE.occurs_in(&said);
        let is_meant = match wants_figures && !is_figured {
            true => covers(heading, by),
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
    run.act("select_cells", json!({ "range": range.to_string() }))?;
    // The command sorts by the column of the active cell, which Tab moves within a selection.
    for _ in 0..column {
        run.keys("tab")?;
    }
    if !command::by_label(run, if is_rising { "Sort Ascending" } else { "Sort Descending" }, None)? {
        return miss(no_way());
    }
    let now = Sheet::read(run)?.grid().map(|grid| grid.table);
    if !now.as_ref().is_some_and(|now| is_sorted(now, column, is_rising) && now.headings == table.headings) {
        if now.is_none_or(|now| now.rows != table.rows) {
            run.keys("cmd+z")?;
        }
        return miss(text!(
            "The rows didn't come out in that order, so I left them as they were.",
            "As linhas não ficaram nessa ordem, por isso deixei-as como estavam."
        ));
    }
    Ok(text!("I sorted {range} by {it}.", "Ordenei {range} por {it}.", it = named(heading)).into())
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
