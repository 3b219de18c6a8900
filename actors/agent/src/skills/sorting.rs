//! Sorting a sheet's rows with the app's own command, which keeps their formulas and formats.

use ploy_runtime::text;
use ploy_runtime::words::fold;
use serde_json::json;

use super::{command, parts};
use crate::prompts::TABLE;
use crate::run::{Flow, Run, miss};
use crate::sheet::{Grid, Sheet};
use crate::step::{Done, Step, named, no_way};
use crate::table::Table;

pub fn sort(run: &mut Run, step: &Step) -> Flow<Done> {
    let sheet = Sheet::read(run)?;
    let Some(Grid { table, data: range, .. }) = sheet.grid() else { return miss(no_way()) };
    let ways =
        table.headings.iter().flat_map(|heading| ["up", "down"].map(|way| format!(" {way} by {heading}")));
    let ways: Vec<_> = ways.chain([" by nothing here".to_owned()]).collect();
    let message = format!("{}\nQuestion: {}", table.sample(3), step.words);
    let (index, _) =
        run.choose(&TABLE, &message, "sort", &ways.iter().map(String::as_str).collect::<Vec<_>>())?;
    let (column, is_rising) = (index / 2, index % 2 == 0);
    let Some(heading) = table.headings.get(column) else { return miss(no_way()) };
    // Asked for a column that isn't there, a model takes the first.
    let by = step.wish.split_once(" by ").map(|(_, by)| by.split(',').next().unwrap_or(by));
    if let Some(by) = by {
        let sample = format!("{heading}: {}", table.rows[0][column].0);
        if !parts::is_meant(run, &Step { wish: &format!("sort the column of {by}"), ..*step }, &sample)? {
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

fn is_sorted(table: &Table, column: usize, is_rising: bool) -> bool {
    let filled = table.rows.iter().filter_map(|row| row.get(column)).filter(|(shown, _)| !shown.is_empty());
    let mut keys: Vec<_> =
        filled.map(|(shown, number)| (number.is_none(), *number, fold(shown).chars().next())).collect();
    if !is_rising {
        keys.reverse();
    }
    keys.is_sorted()
}
