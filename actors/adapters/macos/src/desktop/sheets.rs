//! The sheets port. A cell tells only what it shows, so a sheet can be read and not written.

use ploy_ports::Stop;
use ploy_ports::platform::{Answer, CellFacts, DesktopError, SheetFacts, Sheets};
use ploy_runtime::screen::Handle;
use ploy_runtime::screen::sheet::Address;

use super::state::MacDesktop;
use crate::ax::Reader;
use crate::system::System;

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
            Ok(SheetFacts { name, end: (last(rows), last(columns)).into(), ..SheetFacts::default() })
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
