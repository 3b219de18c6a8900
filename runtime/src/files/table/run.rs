//! Goes through a table's rows once, keeping only the result.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use super::layout::{Layout, Part, Row, Source};
use super::numbers::{Amount, whole, written};
use super::plan::{Condition, Field, Reader, Snag, Value};
use super::{Operation, TableAnswer, TableQuery};
use crate::fault;
use crate::text::Fault;
use crate::words::one_line;

/// The most rows or groups that are held at once.
pub const MAX_SAVED_ROWS: u32 = 250_000;
const MAX_TOTAL_LINES: usize = 8;

pub fn answer(query: &TableQuery, source: &mut dyn Source) -> Result<TableAnswer, Fault> {
    let mut layout = Layout::of(source)?;
    let mut outcome = work(Reader { layout: &layout, query }, source);
    // The first rows may all fall early in a month, or hold round figures.
    if matches!(outcome, Err(Snag::Doubt(_))) {
        source.each(&mut |row| {
            if matches!(layout.part(&row), Part::Data) {
                layout.learn(row.cells);
            }
            ControlFlow::Continue(())
        })?;
        outcome = work(Reader { layout: &layout, query }, source);
    }
    match outcome {
        Ok(answer) => Ok(TableAnswer { columns: layout.columns, ..answer }),
        Err(Snag::Doubt(doubt)) => {
            Ok(TableAnswer { doubt: Some(doubt), columns: layout.columns, ..TableAnswer::default() })
        }
        Err(Snag::Fault(fault)) => Err(fault),
    }
}

#[derive(Default)]
struct Group {
    name: String,
    rows: u64,
    numbers: u64,
    sum: Amount,
    ends: Option<(Amount, Amount)>,
}

struct Work<'a> {
    reader: Reader<'a>,
    conditions: Vec<Condition>,
    operation: Option<Operation>,
    column: Option<Field>,
    group_by: Option<Field>,
    sort_by: Option<Field>,
    answer: TableAnswer,
    groups: BTreeMap<Value, Group>,
    rows: Vec<(Value, Vec<String>)>,
    seen: BTreeSet<Vec<String>>,
    currency: Option<char>,
    has_cents: bool,
    /// The rows that hold anything.
    filled: u64,
}

fn work(reader: Reader, source: &mut dyn Source) -> Result<TableAnswer, Snag> {
    let query = reader.query;
    let field = |name: &Option<String>| name.as_deref().map(|it| reader.field(it)).transpose();
    let operation = query.operation.or(query.group_by.as_ref().map(|_| Operation::Count));
    let column = field(&query.column)?.filter(|_| operation.is_some_and(|it| it != Operation::Count));
    if column.is_none() && operation.is_some_and(|it| it != Operation::Count) {
        return Err(fault!("Say which column to work on.", "Indica a coluna a calcular.").into());
    }
    let mut work = Work {
        conditions: query.conditions.iter().map(|it| reader.condition(it)).collect::<Result<_, _>>()?,
        operation,
        column,
        group_by: field(&query.group_by)?,
        sort_by: if operation.is_none() { field(&query.sort_by)? } else { None },
        answer: TableAnswer::default(),
        groups: BTreeMap::new(),
        rows: Vec::new(),
        seen: BTreeSet::new(),
        currency: None,
        has_cents: false,
        filled: 0,
        reader,
    };
    let mut outcome = Ok(());
    source.each(&mut |row| {
        outcome = work.take(&row);
        if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    outcome.map(|()| work.finish())
}

impl Work<'_> {
    fn take(&mut self, row: &Row) -> Result<(), Snag> {
        let (Reader { layout, query }, line) = (&self.reader, row.line);
        self.filled += u64::from(row.cells.iter().any(|it| !it.trim().is_empty()));
        match layout.part(row) {
            Part::Data if layout.overflows(row.cells) => {
                return Err(Snag::Fault(fault!(
                    "Line {line} has more cells than there are headings. A cell that holds the separator needs quotation marks.",
                    "A linha {line} tem mais células do que há cabeçalhos. Uma célula que contenha o separador precisa de aspas."
                )));
            }
            Part::Data => self.answer.total += 1,
            Part::Total if self.answer.total_lines.len() < MAX_TOTAL_LINES => {
                self.answer.total_lines.push(line);
                return Ok(());
            }
            _ => return Ok(()),
        }
        for condition in &self.conditions {
            if !self.reader.holds(row, condition)? {
                return Ok(());
            }
        }
        let cells = || (0..layout.columns.len()).map(|at| row.cells.get(at).copied().unwrap_or_default());
        if query.unique && !self.seen.insert(cells().map(one_line).collect()) {
            return Ok(());
        }
        self.answer.matched += 1;
        let limit = query.limit as usize;
        if self.operation.is_some() {
            self.add_up(row)?;
        } else if self.sort_by.is_some() || self.rows.len() <= limit {
            let key = self.sort_by.map_or(Ok(Value::Blank), |field| self.reader.value(row, field))?;
            self.rows.push((key, cells().map(str::to_owned).collect()));
            if self.rows.len() > limit + limit.max(1_000) {
                self.sort();
            }
        }
        if self.groups.len().max(self.seen.len()) > MAX_SAVED_ROWS as usize {
            return Err(Snag::Fault(fault!(
                "There are more than {MAX_SAVED_ROWS} different rows or groups. Narrow it with a condition.",
                "Há mais de {MAX_SAVED_ROWS} linhas ou grupos diferentes. Restringe com uma condição."
            )));
        }
        Ok(())
    }

    fn add_up(&mut self, row: &Row) -> Result<(), Snag> {
        let key = self.group_by.map_or(Ok(Value::Blank), |field| self.reader.value(row, field))?;
        let number = self.column.map(|field| self.reader.number(row, field)).transpose()?.flatten();
        let name = |key: &Value| match (self.group_by, key) {
            (Some(Field::Month(_)), Value::Date(date)) => date.strftime("%Y-%m").to_string(),
            (Some(Field::Year(_)), Value::Number(year)) => year.to_string(),
            (field, _) => field.map(|it| one_line(self.reader.cell(row, it))).unwrap_or_default(),
        };
        let group =
            self.groups.entry(key).or_insert_with_key(|key| Group { name: name(key), ..Group::default() });
        group.rows += 1;
        let Some((amount, figure)) = number else { return Ok(()) };
        if figure.currency.is_some_and(|it| *self.currency.get_or_insert(it) != it) {
            let line = row.line;
            return Err(Snag::Fault(fault!(
                "Line {line} is in another currency than those above it. Take one currency at a time.",
                "A linha {line} está noutra moeda que não a das anteriores. Trata uma moeda de cada vez."
            )));
        }
        self.has_cents |= figure.has_cents;
        (group.numbers, group.sum) = (group.numbers + 1, group.sum.saturating_add(amount));
        group.ends =
            Some(group.ends.map_or((amount, amount), |(min, max)| (min.min(amount), max.max(amount))));
        Ok(())
    }

    /// Keeps one row past the limit, to know that there are more.
    fn sort(&mut self) {
        let TableQuery { descending, limit, .. } = *self.reader.query;
        self.rows.sort_by(|(one, _), (other, _)| -> Ordering {
            let is_blank = *one == Value::Blank || *other == Value::Blank;
            if descending && !is_blank { other.cmp(one) } else { one.cmp(other) }
        });
        self.rows.truncate(limit as usize + 1);
    }

    fn finish(mut self) -> TableAnswer {
        let Reader { layout, query } = self.reader;
        let mut headings: Vec<_> = layout.columns.iter().map(|it| it.name.clone()).collect();
        if let Some(operation) = self.operation {
            let named = |field| match field {
                Field::Cell(column) | Field::Month(column) | Field::Year(column) => headings[column].clone(),
            };
            let result = self.column.map_or_else(|| "Count".to_owned(), named);
            headings = self.group_by.map(named).into_iter().chain([result]).collect();
            if self.groups.is_empty() && self.group_by.is_none() && operation == Operation::Count {
                self.groups.insert(Value::Blank, Group::default());
            }
            let is_by_result =
                query.sort_by.as_ref().map_or(query.descending, |it| Some(it) != query.group_by.as_ref());
            for (key, group) in std::mem::take(&mut self.groups) {
                let (amount, places) = match operation {
                    Operation::Count => (Some(whole(group.rows)), 0),
                    Operation::Sum => (group.ends.map(|_| group.sum), 6),
                    Operation::Average => {
                        (group.sum.checked_div(group.numbers.into()), if self.has_cents { 2 } else { 4 })
                    }
                    Operation::Min => (group.ends.map(|it| it.0), 6),
                    Operation::Max => (group.ends.map(|it| it.1), 6),
                };
                let shown = amount.map(|it| written(it, places, self.has_cents)).unwrap_or_default();
                let key = if is_by_result { amount.map_or(Value::Blank, Value::Number) } else { key };
                self.rows.push((key, self.group_by.map(|_| group.name).into_iter().chain([shown]).collect()));
            }
        }
        self.sort();
        let has_more = self.rows.len() > query.limit as usize;
        let rows = self.rows.into_iter().take(query.limit as usize).map(|(_, cells)| cells).collect();
        TableAnswer {
            headings,
            rows,
            has_more,
            is_all_data: self.filled == self.answer.total + 1,
            ..self.answer
        }
    }
}
