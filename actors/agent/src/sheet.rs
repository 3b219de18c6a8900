//! A sheet's cells, as the skills read and show them.

use std::sync::Arc;

use ploy_runtime::model::Data;
use ploy_runtime::screen::sheet::{Address, Cell, CellRange, Cells};
use ploy_runtime::text;
use ploy_runtime::web::rank;
use ploy_runtime::words::{clip, one_line};
use serde_json::json;

use crate::run::{Flow, Run, miss};
use crate::table::Table;

/// A longer sheet is shown by its first and last rows, and those that the request names.
const SHOWN_ROWS: usize = 16;
const MAX_PAGES: usize = 10;

/// The filled cells, row by row.
pub struct Sheet(Cells);

impl Sheet {
    /// The whole sheet, or a refusal: a part of it is never taken for the whole.
    pub fn read(run: &mut Run) -> Flow<Self> {
        let mut whole = Cells::default();
        for _ in 0..MAX_PAGES {
            let range = whole.rest.map(|rest| rest.to_string());
            let Data::Cells(page) = &run.act("read_cells", json!({ "range": range }))?.data else { break };
            let Cells { cells, rest, .. } = Arc::unwrap_or_clone(page.clone());
            whole.cells.extend(cells);
            whole.rest = rest;
            if rest.is_none() {
                return Ok(Self(whole));
            }
        }
        miss(text!(
            "The sheet is too large for this model. Use a larger one.",
            "A folha é grande demais para este modelo. Usa um maior."
        ))
    }

    pub fn get(&self, at: Address) -> Option<&Cell> {
        self.0.get(at)
    }

    pub fn rows(&self) -> Vec<&[Cell]> {
        self.0.cells.chunk_by(|left, right| left.at.row == right.at.row).collect()
    }

    pub fn shown(&self, request: &str) -> String {
        let cell = |cell: &Cell| format!("{}={}", cell.at, clip(&one_line(&cell.shown), 40));
        let lines: Vec<_> =
            self.rows().iter().map(|row| row.iter().map(cell).collect::<Vec<_>>().join(" | ")).collect();
        let named = rank(request, &lines.iter().map(String::as_str).collect::<Vec<_>>());
        let is_named = |index| named.iter().take(4).any(|(it, _)| *it == index);
        let is_shown = |index: usize| {
            lines.len() <= SHOWN_ROWS || index < 6 || index + 3 >= lines.len() || is_named(index)
        };
        let mut shown: Vec<_> =
            (0..lines.len()).map(|index| if is_shown(index) { &lines[index] } else { "…" }).collect();
        shown.dedup();
        if shown.is_empty() { "(empty sheet)".into() } else { shown.join("\n") }
    }

    /// The row of headings, and where the data is. Titles above and totals below are neither.
    pub fn body(&self) -> Option<(Option<u32>, CellRange)> {
        let mut rows = self.rows();
        let width = rows.iter().map(|row| row.len()).max()?;
        rows.drain(..rows.iter().position(|row| row.len() >= width.min(2))?);
        let headings = rows[0].iter().all(|cell| cell.number.is_none()).then(|| rows.remove(0));
        let is_total =
            |cell: &Cell| cell.formula.as_deref().is_some_and(spans_rows) || Table::is_total(&cell.shown);
        while rows.pop_if(|row| row.iter().any(is_total)).is_some() {}
        let mut data = CellRange::around(rows.into_iter().flatten().map(|cell| cell.at))?;
        for heading in headings.into_iter().flatten() {
            (data.first.column, data.last.column) =
                (data.first.column.min(heading.at.column), data.last.column.max(heading.at.column));
        }
        Some((headings.map(|row| row[0].at.row), data))
    }

    pub fn table(&self) -> Option<Table> {
        let (headings, CellRange { first, last }) = self.body()?;
        let heading = |column| match headings.and_then(|row| self.get(Address { row, column })) {
            Some(cell) => one_line(&cell.shown),
            None => Address { row: 0, column }.to_string().replace('1', ""),
        };
        let entry = |at| {
            self.get(at)
                .map_or_else(Default::default, |cell| (one_line(&cell.shown), cell.number.map(|it| it.0)))
        };
        let rows = self
            .rows()
            .into_iter()
            .map(|row| row[0].at.row)
            .filter(|row| (first.row..=last.row).contains(row));
        let columns = || first.column..=last.column;
        Some(Table {
            headings: columns().map(heading).collect(),
            rows: rows.map(|row| columns().map(|column| entry(Address { row, column })).collect()).collect(),
        })
    }
}

fn spans_rows(formula: &str) -> bool {
    let mut parts = formula.split(|it: char| !it.is_ascii_alphanumeric() && !":$".contains(it));
    parts.any(|part| CellRange::parse(part).is_ok_and(|range| range.height() > 1))
}
