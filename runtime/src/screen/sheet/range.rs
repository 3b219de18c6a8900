//! Places in a sheet, in A1 notation.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::fault;
use crate::text::Fault;
use crate::words::{clip, quote};

/// The most cells that one call reads or writes.
pub const MAX_CELLS: u32 = 2_000;
/// The last row of `A:C`, and the last column of `2:5`.
const OPEN_END: u32 = u32::MAX - 1;

/// A row and a column, from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Address {
    pub row: u32,
    pub column: u32,
}

impl From<(u32, u32)> for Address {
    fn from((row, column): (u32, u32)) -> Self {
        Self { row, column }
    }
}

impl Address {
    pub fn parse(name: &str) -> Option<Self> {
        let (row, column) = parts(name)?;
        row.zip(column).map(Self::from)
    }
}

/// The row and the column that a name has.
fn parts(name: &str) -> Option<(Option<u32>, Option<u32>)> {
    let name = name.trim().replace('$', "").to_ascii_uppercase();
    let digits = name.trim_start_matches(|it: char| it.is_ascii_uppercase());
    let letters = name.strip_suffix(digits)?;
    if letters.len() > 3 || digits.len() > 8 || !digits.bytes().all(|it| it.is_ascii_digit()) {
        return None;
    }
    let column = letters.bytes().fold(0, |column, letter| column * 26 + u32::from(letter - b'A') + 1);
    let row = if digits.is_empty() { None } else { Some(digits.parse::<u32>().ok()?.checked_sub(1)?) };
    Some((row, column.checked_sub(1)))
}

fn letters(column: u32) -> String {
    let columns = std::iter::successors(Some(column), |column| (column / 26).checked_sub(1));
    let letters: Vec<char> = columns.map(|column| char::from(b'A' + (column % 26) as u8)).collect();
    letters.iter().rev().collect()
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", letters(self.column), u64::from(self.row) + 1)
    }
}

/// A rectangle of cells, with both of its corners.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CellRange {
    pub first: Address,
    pub last: Address,
}

impl From<Address> for CellRange {
    fn from(cell: Address) -> Self {
        Self { first: cell, last: cell }
    }
}

impl CellRange {
    /// Every cell of any sheet.
    pub const ALL: Self =
        Self { first: Address { row: 0, column: 0 }, last: Address { row: OPEN_END, column: OPEN_END } };

    /// A cell, two corners, whole columns or whole rows.
    pub fn parse(written: &str) -> Result<Self, Fault> {
        let range = || {
            let Some((one, other)) = written.split_once(':') else {
                return Address::parse(written).map(Self::from);
            };
            let (one, other) = match (parts(one)?, parts(other)?) {
                ((Some(top), Some(left)), (Some(bottom), Some(right))) => ((top, left), (bottom, right)),
                ((None, Some(left)), (None, Some(right))) => ((0, left), (OPEN_END, right)),
                ((Some(top), None), (Some(bottom), None)) => ((top, 0), (bottom, OPEN_END)),
                _ => return None,
            };
            Self::around([Address::from(one), Address::from(other)])
        };
        range().ok_or_else(|| {
            let written = quote(&clip(written, 60));
            fault!(
                "{written} is not a range. Write a cell (B2), two corners (A1:C9), columns (A:C) or rows (2:5), \
                 with no sheet's name. For another sheet, click its tab first.",
                "{written} não é um intervalo. Escreve uma célula (B2), dois cantos (A1:C9), colunas (A:C) ou \
                 linhas (2:5), sem o nome da folha. Para outra folha, clica primeiro no seu separador."
            )
        })
    }

    /// The smallest range that holds these cells.
    pub fn around(cells: impl IntoIterator<Item = Address>) -> Option<Self> {
        cells.into_iter().map(Self::from).reduce(|Self { first, last }, Self { first: next, .. }| Self {
            first: (first.row.min(next.row), first.column.min(next.column)).into(),
            last: (last.row.max(next.row), last.column.max(next.column)).into(),
        })
    }

    pub fn height(self) -> u32 {
        self.last.row.saturating_sub(self.first.row).saturating_add(1)
    }

    pub fn width(self) -> u32 {
        self.last.column.saturating_sub(self.first.column).saturating_add(1)
    }

    pub fn count(self) -> u32 {
        self.height().saturating_mul(self.width())
    }

    pub fn contains(self, cell: Address) -> bool {
        (self.first.row..=self.last.row).contains(&cell.row)
            && (self.first.column..=self.last.column).contains(&cell.column)
    }

    /// Row by row.
    pub fn cells(self) -> impl Iterator<Item = Address> {
        let Self { first, last } = self;
        (first.row..=last.row)
            .flat_map(move |row| (first.column..=last.column).map(move |column| Address { row, column }))
    }

    pub fn is_open(self) -> bool {
        self.last.row == OPEN_END || self.last.column == OPEN_END
    }

    /// The same cells of a sheet that ends at `end`, if it has them.
    pub fn within(self, end: Address) -> Option<Self> {
        let close = |own: u32, end: u32| if own == OPEN_END { end } else { own };
        let last = (close(self.last.row, end.row), close(self.last.column, end.column)).into();
        let sheet = Self { first: Address::default(), last: end };
        (sheet.contains(self.first) && sheet.contains(last)).then_some(Self { last, ..self })
    }

    /// Its first rows, and the rest.
    pub fn split(self, rows: u32) -> (Self, Option<Self>) {
        let next = self.first.row.saturating_add(rows.max(1));
        let start = Self { last: Address { row: self.last.row.min(next - 1), ..self.last }, ..self };
        (
            start,
            (next <= self.last.row).then_some(Self { first: Address { row: next, ..self.first }, ..self }),
        )
    }
}

impl fmt::Display for CellRange {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { first, last } = *self;
        match (last.row, last.column) {
            (OPEN_END, _) => write!(formatter, "{}:{}", letters(first.column), letters(last.column)),
            (_, OPEN_END) => write!(formatter, "{}:{}", first.row + 1, last.row + 1),
            _ if first == last => write!(formatter, "{first}"),
            _ => write!(formatter, "{first}:{last}"),
        }
    }
}

/// How many of `size` rows, or columns, it takes to reach the last one with content, given that it takes `least`.
/// `span_from` tells how many lie from the first to the last with content, among those from a place on.
pub fn extent<E>(size: u32, least: u32, mut span_from: impl FnMut(u32) -> Result<u32, E>) -> Result<u32, E> {
    let (mut low, mut high, mut stride) = (least.min(size), size, 0_u32);
    while low < high {
        let at = low + stride.min((high - low) / 2);
        match span_from(at)? {
            0 => high = at,
            span => (low, stride) = (at.saturating_add(span).min(high), stride.saturating_mul(2).max(1)),
        }
    }
    Ok(low)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_range_is_read_as_people_write_it() {
        for (written, meant) in
            [("b2", "B2"), ("$C$9:a1", "A1:C9"), (" AA1 : AB10", "AA1:AB10"), ("c:a", "A:C"), ("2:5", "2:5")]
        {
            assert_eq!(CellRange::parse(written).unwrap().to_string(), meant);
        }
        for bad in ["", ":", "A0", "A", "7", "A1:", "A1:C", "Sheet1.A1", "A1:B2:C3", "É1", "A+1", "ABCD1"] {
            assert!(CellRange::parse(bad).is_err(), "{bad}");
        }
        let within = |range| CellRange::parse(range).unwrap().within((9, 2).into()).map(|it| it.to_string());
        assert_eq!(["B:B", "A1:D2", "11:12"].map(within), [Some("B1:B10".to_owned()), None, None]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn pages_cover_a_range_once(row in 0..2_000_000_u32, column in 0..18_000_u32, size in (0..9_u32, 0..4_u32), rows in 0..5_u32) {
            let range = CellRange { first: (row, column).into(), last: (row + size.0, column + size.1).into() };
            prop_assert_eq!(CellRange::parse(&range.to_string()), Ok(range));
            let pages = std::iter::successors(Some(range.split(rows)), |page| Some(page.1?.split(rows)));
            prop_assert!(pages.flat_map(|page| page.0.cells()).eq(range.cells()));
        }

        #[test]
        fn the_last_row_is_found_in_few_questions(filled in prop::collection::btree_set(0..1_000_000_u32, 0..5)) {
            let mut asked = 0;
            let found = extent(1_000_000, 0, |at| {
                asked += 1;
                Ok::<_, ()>(filled.range(at..).next().zip(filled.last()).map_or(0, |(first, last)| last - first + 1))
            });
            prop_assert_eq!(found, Ok(filled.last().map_or(0, |last| last + 1)));
            prop_assert!(asked < 45);
        }
    }
}
