//! Sorting rows with the app's own command, which keeps a sheet's formulas and formats, or by a page's headings.

use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::words::fold;
use serde_json::json;

use super::surface::Surface;
use super::{command, parts};
use crate::matching::same;
use crate::prompts::{ACTION, TABLE};
use crate::run::{Flow, Run, miss};
use crate::sheet::{Grid, Sheet};
use crate::step::{Done, Step, named, no_way};
use crate::table::Table;
use crate::window::Control;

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
