//! A sheet's cells, as the skills read and show them.

use std::ops::RangeInclusive;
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

    pub fn cells(&self) -> &[Cell] {
        &self.0.cells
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
    fn body(&self) -> Option<(Option<u32>, CellRange)> {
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

    pub fn grid(&self) -> Option<Grid> {
        let (headings, data @ CellRange { first, last }) = self.body()?;
        let heading = |column| match headings.and_then(|row| self.get(Address { row, column })) {
            Some(cell) => one_line(&cell.shown),
            None => Address { row: 0, column }.to_string().replace('1', ""),
        };
        let entry = |at| {
            self.get(at)
                .map_or_else(Default::default, |cell| (one_line(&cell.shown), cell.number.map(|it| it.0)))
        };
        let rows: Vec<_> = self
            .rows()
            .into_iter()
            .map(|row| row[0].at.row)
            .filter(|row| (first.row..=last.row).contains(row))
            .collect();
        let columns = || first.column..=last.column;
        let table = Table {
            headings: columns().map(heading).collect(),
            rows: rows
                .iter()
                .map(|&row| columns().map(|column| entry(Address { row, column })).collect())
                .collect(),
        };
        let (start, end) = (self.0.cells.first()?.at, self.0.cells.last()?.at.row);
        Some(Grid { table, headings, data, rows, start, end })
    }
}

/// A sheet's table, and where its parts are.
pub struct Grid {
    pub table: Table,
    /// The row of headings.
    pub headings: Option<u32>,
    pub data: CellRange,
    /// The sheet's row for each of the table's.
    rows: Vec<u32>,
    /// The first filled cell, and the last filled row, which may be a title's and a total's.
    start: Address,
    pub end: u32,
}

impl Grid {
    /// The cell at a row and a column of the table.
    pub fn at(&self, row: usize, column: usize) -> Address {
        Address { row: self.rows[row], column: self.data.first.column + column as u32 }
    }

    pub fn column(&self, column: usize) -> CellRange {
        CellRange { first: self.at(0, column), last: self.at(self.rows.len() - 1, column) }
    }

    /// Whether the app, given one cell, would find just this table and tell its headings from its rows.
    pub fn is_evident(&self) -> bool {
        let above = Address { row: self.data.first.row.saturating_sub(1), ..self.data.first };
        (self.headings, self.start, self.end) == (Some(above.row), above, self.data.last.row)
            && self.rows.len() as u32 == self.end - above.row
            && self.table.rows.iter().flatten().all(|it| !it.0.is_empty())
            && self.table.rows[0].iter().any(|it| it.1.is_some())
    }

    /// Some rows, with neighbours joined.
    pub fn ranges(&self, rows: &[usize], columns: RangeInclusive<usize>) -> Vec<CellRange> {
        let runs = rows.chunk_by(|&above, &below| self.rows[above] + 1 == self.rows[below]);
        let range = |run: &[usize]| CellRange {
            first: self.at(run[0], *columns.start()),
            last: self.at(run[run.len() - 1], *columns.end()),
        };
        runs.map(range).collect()
    }

    /// The cells of a part such as `headings` or `column Rain where Rain > 70`. A chart takes the headings too.
    pub fn part(&self, part: &str, is_for_a_chart: bool) -> Option<Vec<CellRange>> {
        let by_name =
            part.strip_prefix("row ").filter(|it| it.starts_with(char::is_uppercase)).map(|it| ("row", it));
        let (what, condition) = part.split_once(" where ").or(by_name).unwrap_or((part, ""));
        let CellRange { first, last } = self.data;
        let across = |top, bottom| CellRange {
            first: Address { row: top, ..first },
            last: Address { row: bottom, ..last },
        };
        let top = self.headings.unwrap_or(first.row);
        let names = what.trim_start_matches("columns ").trim_start_matches("column ");
        let columns: Option<Vec<_>> =
            names.split(", ").flat_map(|it| it.split(" and ")).map(|name| self.table.column(name)).collect();
        Some(match what {
            _ if is_for_a_chart => {
                let right =
                    columns.and_then(|it| it.into_iter().max()).map_or(last, |it| self.column(it).last);
                vec![CellRange { first: Address { row: top, ..first }, last: right }]
            }
            "title" if self.start.row < top => vec![self.start.into()],
            "title" | "headings" | "first row" => vec![across(top, top)],
            "all" => vec![across(top, self.end)],
            "top row" => vec![across(first.row, first.row)],
            "last row" => vec![across(self.end, self.end)],
            "rows" | "row" => {
                let totals = (last.row + 1..=self.end)
                    .filter(|_| Table::is_total(condition.rsplit("= ").next().unwrap_or_default()));
                let totals = totals.map(|row| across(row, row));
                let rows = self.table.matching(condition)?;
                self.ranges(&rows, 0..=self.table.headings.len() - 1).into_iter().chain(totals).collect()
            }
            _ if condition.is_empty() => {
                let whole =
                    |it| CellRange { last: Address { row: self.end, ..self.at(0, it) }, ..self.column(it) };
                columns?.into_iter().map(whole).collect()
            }
            _ => {
                let rows = self.table.matching(condition)?;
                columns?.into_iter().flat_map(|it| self.ranges(&rows, it..=it)).collect()
            }
        })
    }

    pub fn columns_in(&self, formula: &str) -> Vec<usize> {
        formula.split('[').filter_map(|part| self.table.column(part.split_once(']')?.0)).collect()
    }

    /// A formula such as `[Cost] / SUM([Cost])`, for one row.
    pub fn formula(&self, formula: &str, row: usize) -> Option<String> {
        let written = Table::with_columns(formula, |name, function| {
            let column = self.table.column(name)?;
            Some(match ["SUM", "AVERAGE", "MAX", "MIN", "MEDIAN", "COUNT"].contains(&function) {
                true => self.column(column).to_string(),
                false => self.at(row, column).to_string(),
            })
        });
        Some(format!("={}", written?))
    }
}

fn spans_rows(formula: &str) -> bool {
    let mut parts = formula.split(|it: char| !it.is_ascii_alphanumeric() && !":$".contains(it));
    parts.any(|part| CellRange::parse(part).is_ok_and(|range| range.height() > 1))
}

#[cfg(test)]
pub mod tests {
    use ploy_runtime::screen::sheet::Number;

    use super::*;

    /// A title, an empty row, a table with a gap in it, and a total.
    pub fn sheet() -> Sheet {
        let lines = ["Rain", "", "Town|May|June", "Faro|3|1", "Braga|9|12", "", "Viseu|7|8", "Total|19|21"];
        let cell = |at: (u32, u32), shown: &str| Cell {
            at: at.into(),
            shown: shown.into(),
            formula: None,
            number: shown.parse().ok().map(Number),
            is_error: false,
            has_invisible_marks: false,
        };
        let rows = (0..).zip(lines).filter(|(_, line)| !line.is_empty());
        let cells = rows.flat_map(|(row, line)| {
            (0..).zip(line.split('|')).map(move |(column, it)| cell((row, column), it))
        });
        Sheet(Cells { cells: cells.collect(), ..Cells::default() })
    }

    fn grid() -> Grid {
        sheet().grid().unwrap()
    }

    #[test]
    fn parts_and_formulas_are_found_under_a_title_and_above_a_total() {
        let part = |name| {
            Some(grid().part(name, false)?.iter().map(CellRange::to_string).collect::<Vec<_>>().join(" "))
        };
        for (name, cells) in [
            ("title", "A1"),
            ("headings", "A3:C3"),
            ("last row", "A8:C8"),
            ("column june", "C4:C8"),
            ("rows where June > May", "A5:C5 A7:C7"),
            ("column Town where May = max(May)", "A5"),
            ("row Braga", "A5:C5"),
            ("rows where Town = Beja", ""),
        ] {
            assert_eq!(part(name).as_deref(), Some(cells), "{name}");
        }
        assert_eq!(part("column July"), None);
        assert_eq!(grid().formula("[May] / SUM([May])", 2).unwrap(), "=B7 / SUM(B4:B7)");
    }
}
