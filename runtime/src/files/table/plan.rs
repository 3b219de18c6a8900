//! A query's names and conditions, bound to a table's columns.

use std::cmp::Ordering;

use jiff::civil::Date;

use super::dates::{day, month_named};
use super::layout::{Layout, Row, is_blank};
use super::numbers::{Amount, Figure, figure};
use super::{ColumnKind, Doubt, TableQuery};
use crate::fault;
use crate::text::Fault;
use crate::words::{clip, fold, quote, words};

const SIGNS: [&str; 8] = [" contains ", "<=", ">=", "!=", "==", "<", ">", "="];

/// Why there is no result.
pub enum Snag {
    Doubt(Doubt),
    Fault(Fault),
}

impl From<Fault> for Snag {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

/// A cell as it is compared. Nothing comes after everything.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    Number(Amount),
    Date(Date),
    Text(String),
    Blank,
}

/// A column, or the month or the year of one.
#[derive(Clone, Copy)]
pub enum Field {
    Cell(usize),
    Month(usize),
    Year(usize),
}

pub struct Condition {
    /// With none, any cell may hold the words.
    field: Option<Field>,
    sign: &'static str,
    /// Any of them will do, each as text and as the column's kind.
    values: Vec<(String, Value)>,
    /// The column that it is compared with instead.
    other: Option<Field>,
}

/// A condition's column, sign and value.
pub fn parted(condition: &str) -> Option<(&str, &'static str, &str)> {
    let (at, sign) =
        SIGNS.iter().filter_map(|sign| Some((condition.find(sign)?, *sign))).min_by_key(|it| it.0)?;
    let value = condition[at + sign.len()..].trim();
    Some((condition[..at].trim(), if sign == "==" { "=" } else { sign.trim() }, value))
}

/// "Food." and "food" are one kind.
fn label(text: &str) -> Value {
    Value::Text(fold(text.trim_end_matches(['.', ' '])))
}

fn bare(text: &str) -> &str {
    text.trim().trim_matches(['"', '\'', '`', '[', ']'])
}

/// Reads a table's cells as a query wants them.
pub struct Reader<'a> {
    pub layout: &'a Layout,
    pub query: &'a TableQuery,
}

impl Reader<'_> {
    pub fn field(&self, name: &str) -> Result<Field, Fault> {
        let columns = &self.layout.columns;
        let column = |name: &str| {
            let wanted = words(name);
            let exact = columns.iter().position(|it| it.name == bare(name));
            let same = || columns.iter().position(|it| words(&it.name) == wanted && !wanted.is_empty());
            // "Amount" for "Amount (€)".
            let mut longer = (0..columns.len())
                .filter(|&it| !wanted.is_empty() && words(&columns[it].name).starts_with(&wanted));
            exact.or_else(same).or_else(|| longer.next().filter(|_| longer.next().is_none()))
        };
        let inside = |function: &str| {
            let (called, rest) =
                name.trim().split_once('(').filter(|it| it.0.eq_ignore_ascii_case(function))?;
            column(rest.strip_suffix(')').filter(|_| !called.is_empty())?)
        };
        inside("month")
            .map(Field::Month)
            .or(inside("year").map(Field::Year))
            .or(column(name).map(Field::Cell))
            .ok_or_else(|| {
                let names = columns.iter().take(40).map(|it| quote(&it.name)).collect::<Vec<_>>().join(", ");
                let name = quote(&clip(name, 60));
                fault!(
                    "There is no column {name}. The columns are: {names}.",
                    "Não existe a coluna {name}. As colunas são: {names}."
                )
            })
    }

    pub fn condition(&self, written: &str) -> Result<Condition, Fault> {
        let Some((name, sign, value)) = parted(written) else {
            let values = vec![(fold(bare(written)), Value::Blank)];
            return Ok(Condition { field: None, sign: "contains", values, other: None });
        };
        let field = self.field(name)?;
        let other = self
            .layout
            .columns
            .iter()
            .position(|it| it.name == value)
            .map(Field::Cell)
            .filter(|_| !sign.contains('='));
        let typed = |text: &str| match (field, self.kind(field)) {
            _ if sign == "contains" || other.is_some() => Some(Value::Blank),
            _ if is_blank(text) => Some(Value::Blank).filter(|_| ["=", "!="].contains(&sign)),
            (Field::Month(_), _) => match text.split_once('-') {
                Some((year, month)) => {
                    Date::new(year.parse().ok()?, month.parse().ok()?, 1).ok().map(Value::Date)
                }
                None => month_named(text).or(text.parse().ok()).map(|month| Value::Number(month.into())),
            },
            (Field::Year(_), _) => text.parse().ok().map(Value::Number),
            (_, ColumnKind::Number) => figure(text)?.value(Some(false)).map(Value::Number),
            (Field::Cell(column), ColumnKind::Date) => {
                day(text)?.value(self.day_first(column)).map(Value::Date)
            }
            _ => Some(label(text)),
        };
        let values: Option<Vec<_>> =
            value.split(" | ").map(bare).map(|it| Some((fold(it), typed(it)?))).collect();
        let values = values.ok_or_else(|| {
            let written = quote(&clip(written, 100));
            fault!(
                "In {written}, the value is not of the column's kind. Write a number as 1234.5, and a date as 2026-01-31.",
                "Em {written}, o valor não é do tipo da coluna. Escreve um número como 1234.5, e uma data como 2026-01-31."
            )
        })?;
        Ok(Condition { field: Some(field), sign, values, other })
    }

    pub fn kind(&self, field: Field) -> ColumnKind {
        if let Field::Cell(column) = field { self.layout.columns[column].kind } else { ColumnKind::Date }
    }

    fn day_first(&self, column: usize) -> Option<bool> {
        self.query.day_first.or_else(|| self.layout.day_first(column))
    }

    pub fn cell<'a>(&self, row: &Row<'a>, field: Field) -> &'a str {
        let (Field::Cell(column) | Field::Month(column) | Field::Year(column)) = field;
        row.cells.get(column).map_or("", |it| it.trim())
    }

    fn misfit(&self, row: &Row, field: Field, kind: ColumnKind) -> Snag {
        let (Field::Cell(column) | Field::Month(column) | Field::Year(column)) = field;
        let (line, name) = (row.line, quote(&self.layout.columns[column].name));
        let value = quote(&clip(self.cell(row, field), 60));
        Snag::Fault(match kind {
            ColumnKind::Date => fault!(
                "Line {line} has {value} under {name}, which is not a date. Correct it, or leave that row out.",
                "A linha {line} tem {value} em {name}, que não é uma data. Corrige-a, ou exclui essa linha."
            ),
            _ => fault!(
                "Line {line} has {value} under {name}, which is not a number. Correct it, or leave that row out.",
                "A linha {line} tem {value} em {name}, que não é um número. Corrige-a, ou exclui essa linha."
            ),
        })
    }

    /// `None` for an empty cell.
    pub fn number(&self, row: &Row, field: Field) -> Result<Option<(Amount, Figure)>, Snag> {
        let (Field::Cell(column) | Field::Month(column) | Field::Year(column)) = field;
        let cell = self.cell(row, field);
        let Some(figure) = figure(cell) else {
            return if is_blank(cell) { Ok(None) } else { Err(self.misfit(row, field, ColumnKind::Number)) };
        };
        let value = figure.value(None).or_else(|| {
            figure.value(self.query.decimal_comma.or_else(|| self.layout.decimal_comma(column, cell)))
        });
        let doubt =
            || Snag::Doubt(Doubt { kind: ColumnKind::Number, value: cell.to_owned(), line: row.line });
        value.map(|it| Some((it, figure))).ok_or_else(doubt)
    }

    pub fn value(&self, row: &Row, field: Field) -> Result<Value, Snag> {
        let (Field::Cell(column) | Field::Month(column) | Field::Year(column)) = field;
        let cell = self.cell(row, field);
        match self.kind(field) {
            _ if is_blank(cell) => Ok(Value::Blank),
            ColumnKind::Text => Ok(label(cell)),
            ColumnKind::Number => Ok(self.number(row, field)?.map_or(Value::Blank, |it| Value::Number(it.0))),
            ColumnKind::Date => {
                let day = day(cell).ok_or_else(|| self.misfit(row, field, ColumnKind::Date))?;
                // The year is the same either way.
                let day_first = self.day_first(column).or(matches!(field, Field::Year(_)).then_some(true));
                let doubt =
                    || Snag::Doubt(Doubt { kind: ColumnKind::Date, value: cell.to_owned(), line: row.line });
                let date = day.value(day_first).ok_or_else(doubt)?;
                Ok(match field {
                    Field::Cell(_) => Value::Date(date),
                    Field::Month(_) => Value::Date(date.first_of_month()),
                    Field::Year(_) => Value::Number(date.year().into()),
                })
            }
        }
    }

    pub fn holds(
        &self,
        row: &Row,
        Condition { field, sign, values, other }: &Condition,
    ) -> Result<bool, Snag> {
        let has_words = |cell: &str| values.iter().any(|(words, _)| fold(cell).contains(words));
        let field = match field {
            None => return Ok(row.cells.iter().any(|cell| has_words(cell))),
            Some(field) if *sign == "contains" => return Ok(has_words(self.cell(row, *field))),
            Some(field) => *field,
        };
        let own = self.value(row, field)?;
        let order = |wanted: &Value| match (&own, wanted) {
            (Value::Date(date), Value::Number(month)) => Some(Amount::from(date.month()).cmp(month)),
            (own, wanted) if std::mem::discriminant(own) == std::mem::discriminant(wanted) => {
                Some(own.cmp(wanted))
            }
            _ => None,
        };
        let meets = |wanted: &Value| match order(wanted) {
            Some(Ordering::Less) => sign.contains('<'),
            Some(Ordering::Greater) => sign.contains('>'),
            Some(Ordering::Equal) => sign.contains('='),
            None => false,
        };
        Ok(match other {
            Some(other) => meets(&self.value(row, *other)?),
            None => values.iter().any(|(_, wanted)| meets(wanted)) != (*sign == "!="),
        })
    }
}
