//! Adding a row to a sheet's table.

use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::sheet::Address;
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::words::words;
use serde_json::json;

use super::cells::{self, Entries, shifted};
use super::doubts::ALTERING;
use super::rows::{Change, no_row};
use super::summaries::SUMMARIES;
use crate::matching::{covers, mentions, same, shares_a_word};
use crate::order::moment;
use crate::run::{Flow, Run, miss};
use crate::sheet::Sheet;
use crate::skills::command;
use crate::step::{named, no_way};
use crate::table::Table;

static IN_ITS_PLACE: Phrases = Phrases::new(
    "where it (belongs|goes), (right|proper|its) place, in order, between, (sitio|lugar) (certo|devido), seu (sitio|lugar), entre, por ordem",
);

static BETWEEN: Phrases = Phrases::new("between, entre");

/// A row's values under their columns. Where the model has left some out, its figures tell which.
fn aligned<'a>(table: &Table, row: &'a str) -> Vec<&'a str> {
    let values: Vec<_> = row.split('|').map(str::trim).collect();
    let missing = table.headings.len().saturating_sub(values.len());
    // Nobody says a row's number or code, which the first column often is.
    let is_a_code = table.rows.iter().all(|row| row[0].0.contains(char::is_numeric))
        && !values[0].contains(char::is_numeric);
    let with_gap = |at: usize| [&values[..at], &vec![""; missing], &values[at..]].concat();
    let fits = |row: &Vec<&str>| {
        let like = table.rows.iter().take(1).flatten();
        row.iter()
            .zip(like)
            .filter(|(value, (_, number))| {
                !value.is_empty() && value.starts_with(char::is_numeric) == number.is_some()
            })
            .count()
    };
    (0..=values.len())
        .map(with_gap)
        .max_by_key(|row| (fits(row), row.first() == Some(&"") && is_a_code))
        .unwrap_or(values)
}

/// The same, where the model gives one of them as a condition, and leaves a heading in its place.
fn with_its_condition<'a>(table: &Table, row: &'a str) -> Vec<&'a str> {
    let named = |(row, condition): (&'a str, &'a str)| {
        let (name, value) = condition.split_once(" = ")?;
        Some((row, table.column(name)?, value))
    };
    let Some((row, column, value)) = row.split_once(" where ").and_then(named) else {
        // It may also start with the first heading, as in "Week | 10".
        let own = row.split_once('|').filter(|(first, _)| same(first, &table.headings[0]));
        return aligned(table, own.map_or(row, |it| it.1));
    };
    let mut values = aligned(table, row);
    values.iter_mut().skip(column).take(1).for_each(|it| *it = value);
    values
}

impl Change<'_> {
    /// Above any totals, which are made to count it.
    pub fn add_row(&self, run: &mut Run, row: &str) -> Flow<Text> {
        if let Some(entries) = self.in_its_own_row(row) {
            return cells::put(run, self.sheet, entries);
        }
        let (table, values) = (&self.grid.table, with_its_condition(&self.grid.table, row));
        // Told to change a row that isn't there, a model adds it.
        if ALTERING.starts(&words(self.step.wish)) && !self.step.wish.contains(", ") {
            return miss(no_row(values[0]));
        }
        let (end, next) = (self.grid.at(table.rows.len() - 1, 0), self.next_row(values[0]));
        let at = next.map_or(end.row + 1, |row| self.grid.at(row, 0).row);
        let (mut entries, mut unsaid) = (Entries::new(), Vec::new());
        for (column, heading) in table.headings.iter().enumerate() {
            let (model, value) = (self.grid.at(0, column), values.get(column).copied().unwrap_or_default());
            let like =
                self.sheet.get(Address { row: end.row, ..model }).and_then(|cell| cell.formula.as_deref());
            let first = self.sheet.get(model).and_then(|cell| cell.formula.as_deref());
            let formula = if next.is_some() {
                first.map(|it| shifted(it, at - model.row, 0))
            } else {
                like.map(|it| shifted(it, 1, 0))
            };
            match self.summary(values[0], value).or(formula).or_else(|| self.entry(column, value)) {
                Some(entry) if entry.is_empty() && column == 0 => unsaid.push(heading.as_str()),
                Some(entry) => drop(entries.insert(Address { row: at, ..model }, entry)),
                None => unsaid.push(heading.as_str()),
            }
        }
        let is_free = at > self.grid.end || entries.values().all(String::is_empty);
        let written = if is_free {
            cells::put(run, self.sheet, entries)?
        } else {
            self.insert(run, Address { row: at, ..end }, entries)?
        };
        let blank = text!(
            "I couldn't tell what goes under {it}.",
            "Não consegui saber o que pôr em {it}.",
            it = named(&unsaid.join(", "))
        );
        Ok(if unsaid.is_empty() { written } else { written.then(blank) })
    }

    /// The row that the new one is to stand above, unless it goes at the end.
    fn next_row(&self, label: &str) -> Option<usize> {
        let (wish, rows) = (self.step.wish, &self.grid.table.rows);
        let named_after = |words: [&str; 2]| {
            let (_, rest) = words.iter().find_map(|word| wish.split_once(word))?;
            Some((0..rows.len()).filter(move |&row| covers(rest, &rows[row][0].0)))
        };
        let above = named_after([" before ", " above "]).and_then(|mut rows| rows.next());
        let below = || named_after([" after ", " below "])?.next_back().map(|row| row + 1);
        let in_order = || {
            let key = |label: &str| label.parse().ok().or_else(|| moment(label));
            let keys: Vec<_> = rows.iter().map(|row| key(&row[0].0)).collect::<Option<_>>()?;
            let (own, is_wanted) = (key(label)?, IN_ITS_PLACE.occurs_in(&words(&self.step.evidence())));
            (is_wanted && keys.is_sorted()).then(|| keys.partition_point(|key| *key <= own))
        };
        let between = || {
            let is_named = |row: usize| covers(self.step.words, &rows[row][0].0);
            let mut gaps = (1..rows.len()).filter(|&row| is_named(row - 1) && is_named(row));
            gaps.next().filter(|_| gaps.next().is_none() && BETWEEN.occurs_in(&words(self.step.words)))
        };
        above
            .or_else(below)
            .or_else(between)
            .or_else(in_order)
            .or(wish.contains(" at the top").then_some(0))
            .filter(|&row| row < rows.len())
    }

    /// The formula for a value such as `AVERAGE(Cost)` or `average Cost`, or for `[Cost]` in a row whose label says which.
    fn summary(&self, label: &str, value: &str) -> Option<String> {
        let (verb, name) = match value.starts_with('[') {
            true => (label, value),
            false => value.trim_start_matches('=').trim_end_matches(')').split_once(['(', ' '])?,
        };
        let column = self.grid.table.column(name.trim_matches(['[', ']']))?;
        let (_, function, ..) = SUMMARIES.iter().find(|(word, function, labels, _)| {
            [word, function].into_iter().chain(labels).any(|it| same(it, verb))
        })?;
        Some(format!("={function}({})", self.grid.column(column)))
    }

    /// A model makes up words to fill a row. One that the column already has may be inflected in the request.
    fn entry(&self, column: usize, value: &str) -> Option<String> {
        let (said, is_usual) =
            (self.step.evidence(), self.grid.table.rows.iter().any(|row| same(&row[column].0, value)));
        self.given(value).ok().filter(|value| {
            !value.contains(char::is_alphabetic)
                || shares_a_word(&said, value)
                || is_usual && mentions(&said, value)
        })
    }

    fn insert(&self, run: &mut Run, at: Address, mut entries: Entries) -> Flow<Text> {
        run.act("select_cells", json!({ "range": at.to_string() }))?;
        if !command::by_label(run, "Rows Above", None)? {
            return miss(no_way());
        }
        // The app widens a total's range only for a row inside it.
        let (sheet, data) = (Sheet::read(run)?, self.grid.data);
        for cell in sheet.rows().into_iter().flatten().filter(|cell| cell.at.row > data.last.row + 1) {
            let of = |row| Address { row, ..cell.at };
            let (old, new) = match at.row {
                row if row > data.last.row => (format!(":{})", of(row - 1)), format!(":{})", of(row))),
                row if row == data.first.row => (format!("({}:", of(row + 1)), format!("({}:", of(row))),
                _ => continue,
            };
            let counted = cell.formula.as_ref().filter(|it| it.contains(&old));
            entries.extend(counted.map(|it| (cell.at, it.replace(&old, &new))));
        }
        cells::put(run, &sheet, entries)
    }

    /// A row that would repeat a name is a change to that name's row, unless one more is what is wanted.
    fn in_its_own_row(&self, row: &str) -> Option<Entries> {
        let (mut values, rows) = (row.split('|').map(str::trim), &self.grid.table.rows);
        // Told of the request before, a model writes its row again with the correction.
        let adds = ["add", "insert"].iter().any(|it| self.step.wish.starts_with(it));
        let name = values.next().filter(|name| !adds || self.step.is_repeated_by(name))?;
        let own = rows.iter().position(|row| row[0].1.is_none() && same(&row[0].0, name))?;
        let given = (1..self.grid.table.headings.len())
            .zip(values)
            .filter(|(_, it)| shares_a_word(&self.step.evidence(), it) && self.given(it).is_ok());
        Some(given.map(|(column, value)| (self.grid.at(own, column), value.to_owned())).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_row_has_its_gap_where_its_figures_say() {
        let table =
            Table::in_text("Code | Name | Age | Town\nx | Ivo | 31 | Faro\ny | Eva | 27 | Beja").unwrap();
        assert_eq!(aligned(&table, "Gil | 40 | Braga")[2..], ["40", "Braga"]);
        assert_eq!(with_its_condition(&table, "Code | z | Gil | 40"), ["z", "Gil", "40", ""]);
        assert_eq!(aligned(&table, "z | Gil | 40"), ["z", "Gil", "40", ""]);
        assert_eq!(
            with_its_condition(&table, "Code | Gil | 40 | Beja where Code = z"),
            ["z", "Gil", "40", "Beja"]
        );
    }
}
