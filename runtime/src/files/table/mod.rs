//! Questions over a table of any length. The model names columns and operations, and this does the rest.

mod dates;
mod layout;
mod numbers;
mod plan;
mod run;
#[cfg(test)]
mod tests;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text;
use crate::text::Text;
use crate::words::{clip, quoted};

pub use self::dates::{day, month_named};
pub use self::layout::{Row, Source, delimiter};
pub use self::numbers::is_number;
pub use self::plan::parted;
pub use self::run::{MAX_SAVED_ROWS, answer};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TableQuery {
    pub sheet: Option<String>,
    /// Such as `Amount > 20` or `month(Date) = 3`. All must hold.
    pub conditions: Vec<String>,
    pub group_by: Option<String>,
    pub operation: Option<Operation>,
    pub column: Option<String>,
    pub sort_by: Option<String>,
    pub descending: bool,
    /// Leaves out a row that repeats an earlier one.
    pub unique: bool,
    pub limit: u32,
    /// How to read what the file leaves in doubt.
    pub day_first: Option<bool>,
    pub decimal_comma: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Operation {
    Sum,
    Average,
    Min,
    Max,
    Count,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TableAnswer {
    /// The result's own. Figures that were worked out have a point, and no grouping.
    pub headings: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// The result has more rows than the limit.
    pub has_more: bool,
    /// How many rows of data the table has, and how many of them meet the conditions.
    pub total: u64,
    pub matched: u64,
    /// The first lines that hold the table's own totals, which are no data.
    pub total_lines: Vec<u64>,
    /// The file has headings and data, and no title, total or note.
    pub is_all_data: bool,
    pub columns: Vec<Column>,
    /// The workbook's sheets, the one that was read first.
    pub sheets: Vec<String>,
    /// There is no result, as this can be read in two ways.
    pub doubt: Option<Doubt>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    pub kind: ColumnKind,
    /// The first different values.
    pub values: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ColumnKind {
    #[default]
    Text,
    Number,
    Date,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Doubt {
    pub kind: ColumnKind,
    pub value: String,
    pub line: u64,
}

impl Doubt {
    pub fn describe(&self) -> Text {
        let (line, it) = (self.line, quoted(&clip(&self.value, 60)));
        match self.kind {
            ColumnKind::Date => text!(
                "Line {line} has the date {it}, and nothing in the file shows whether the day or the month comes first.",
                "A linha {line} tem a data {it}, e nada no ficheiro mostra se vem primeiro o dia ou o mês.",
                it = it
            ),
            _ => text!(
                "Line {line} has the number {it}, and nothing in the file shows whether that mark parts decimals or thousands.",
                "A linha {line} tem o número {it}, e nada no ficheiro mostra se esse sinal separa decimais ou milhares.",
                it = it
            ),
        }
    }
}
