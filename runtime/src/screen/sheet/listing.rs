//! Cells as lines for a model.

use super::content::Cell;
use crate::words::{clip, quote};

/// A listing ends with the row that takes it past this.
const MAX_CHARS: usize = 16_000;
/// What is listed of a text or a formula, unless it is the only cell.
const MAX_CELL_CHARS: usize = 500;

/// A line for each row, and the first row that there was no room for.
pub fn rows(cells: &[Cell]) -> (String, Option<u32>) {
    let limit = if cells.len() == 1 { MAX_CHARS } else { MAX_CELL_CHARS };
    let (mut lines, mut length) = (Vec::new(), 0);
    for row in cells.chunk_by(|one, next| one.at.row == next.at.row) {
        if length > MAX_CHARS {
            return (lines.join("\n"), row.first().map(|cell| cell.at.row));
        }
        let line = row.iter().map(|it| cell(it, limit)).collect::<Vec<_>>().join("; ");
        length += line.chars().count();
        lines.push(line);
    }
    (lines.join("\n"), None)
}

/// Such as `A1 "Rent"`, `B1 12.5 as "€12.50"` or `C1 error "#DIV/0!" from "=1/0"`.
fn cell(cell: &Cell, limit: usize) -> String {
    let shown = quote(&clip(&cell.shown, limit));
    let value = match cell.number.map(|number| number.to_string()) {
        _ if cell.is_error => format!("error {shown}"),
        Some(number) if number == cell.shown.replace(',', ".") => number,
        Some(number) => format!("{number} as {shown}"),
        None => shown,
    };
    let formula = cell.formula.as_ref().map(|formula| format!(" from {}", quote(&clip(formula, limit))));
    format!("{} {value}{}", cell.at, formula.unwrap_or_default())
}
