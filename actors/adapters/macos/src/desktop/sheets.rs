//! The sheets port. A cell tells only what it shows, and is written by selecting it and typing.

use std::collections::HashSet;

use ploy_ports::Stop;
use ploy_ports::platform::{Answer, CellFacts, DesktopError, SheetFacts, Sheets};
use ploy_runtime::fault;
use ploy_runtime::screen::Handle;
use ploy_runtime::screen::sheet::{Address, CellRange};

use super::state::MacDesktop;
use crate::ax::Reader;
use crate::system::System;

/// A selection names each of its cells.
const MAX_SELECTED: u32 = 20_000;

/// The table is its cell's grandparent, with a row in between.
fn table_of<S: System>(reader: &Reader<S>, cell: &S::Element) -> Answer<S::Element> {
    let parent = |of: &S::Element| reader.one(of, "AXParent")?.element().ok_or(DesktopError::Gone);
    parent(&parent(cell)?)
}

/// Some of the cells of a row.
fn cells_of<S: System>(
    reader: &Reader<S>,
    table: &S::Element,
    row: u32,
    count: usize,
) -> Answer<Vec<S::Element>> {
    let row =
        reader.part(table, "AXRows", row as usize..row as usize + 1)?.pop().ok_or(DesktopError::Gone)?;
    reader.list(&row, "AXChildren", count)
}

/// Its value, or else the text that it holds.
fn shown<S: System>(reader: &Reader<S>, cell: &S::Element) -> Answer<String> {
    let own = reader.one(cell, "AXValue")?;
    if let Some(number) = own.number() {
        return Ok(number.to_string());
    }
    let drawn = if own.text().is_empty() { reader.list(cell, "AXChildren", 1)?.pop() } else { None };
    Ok(drawn.map_or(Ok(own), |text| reader.one(&text, "AXValue"))?.text().to_owned())
}

impl<S: System> Sheets for MacDesktop<S> {
    fn sheet(&self, grid: Handle, stop: &Stop) -> Answer<SheetFacts> {
        self.ask(grid, stop, |reader, cell| {
            let table = table_of(reader, cell)?;
            let [title, description] = reader.get(&table, ["AXTitle", "AXDescription"])?;
            let name = if title.text().is_empty() { description } else { title }.text().to_owned();
            let last = |count: usize| u32::try_from(count.saturating_sub(1)).unwrap_or_default();
            let row = reader.one(cell, "AXParent")?.element().ok_or(DesktopError::Gone)?;
            let (rows, columns) = (reader.count(&table, "AXRows")?, reader.count(&row, "AXChildren")?);
            let takes_selection = reader.is_settable(&table, "AXSelectedCells")?;
            Ok(SheetFacts {
                name,
                end: (last(rows), last(columns)).into(),
                takes_selection,
                ..SheetFacts::default()
            })
        })
    }

    fn select(&self, grid: Handle, range: CellRange, stop: &Stop) -> Answer<bool> {
        if range.count() > MAX_SELECTED {
            return Err(DesktopError::System(fault!(
                "Ploy selects up to {MAX_SELECTED} cells in this app. Give a smaller range.",
                "O Ploy seleciona até {MAX_SELECTED} células nesta aplicação. Indica um intervalo menor."
            )));
        }
        self.ask(grid, stop, |reader, cell| {
            let (table, mut cells) = (table_of(reader, cell)?, Vec::new());
            for row in range.first.row..=range.last.row {
                let up_to_last = cells_of(reader, &table, row, range.last.column as usize + 1)?;
                cells.extend(up_to_last.into_iter().skip(range.first.column as usize));
            }
            reader.ask(|system| system.set_flag(&table, "AXFocused", true))?;
            reader.ask(|system| system.set_list(&table, "AXSelectedCells", &cells))?;
            let selected: HashSet<_> =
                reader.list(&table, "AXSelectedCells", cells.len() + 1)?.into_iter().collect();
            let has_keys = reader.focus()?.is_some_and(|it| it == table || selected.contains(&it));
            Ok(has_keys && cells.len() == range.count() as usize && selected == cells.into_iter().collect())
        })
    }

    fn cells(&self, grid: Handle, places: &[Address], stop: &Stop) -> Answer<Vec<CellFacts>> {
        self.ask(grid, stop, |reader, cell| {
            let (table, mut facts) = (table_of(reader, cell)?, Vec::new());
            for row in places.chunk_by(|one, next| one.row == next.row) {
                let count = row.iter().map(|at| at.column as usize + 1).max().unwrap_or_default();
                let cells = cells_of(reader, &table, row[0].row, count)?;
                for at in row {
                    let text = cells.get(at.column as usize).map(|cell| shown(reader, cell)).transpose()?;
                    facts.push(CellFacts { text: text.unwrap_or_default(), ..CellFacts::default() });
                }
            }
            Ok(facts)
        })
    }
}
