//! Questions over a table. The model names the columns and the conditions, and code does the rest.

use ploy_runtime::calculate::rounded;
use ploy_runtime::web::{figures, rank};
use ploy_runtime::words::{clip, fold, words};

use crate::matching::{covers, same, shares_a_word, span, unquoted};
use crate::order::hours;

pub const CELL_BREAK: &str = " | ";
/// How the model writes an empty cell.
pub const EMPTY: &str = "(empty)";
/// A glimpse has this many rows from the top, and as many that the request names.
const GLIMPSED_ROWS: usize = 2;

/// A cell as it shows, and its number.
pub type Entry = (String, Option<f64>);

pub struct Table {
    pub headings: Vec<String>,
    pub rows: Vec<Vec<Entry>>,
}

pub enum Finding<'a> {
    /// An expression for `calculate`.
    Figure(String),
    Rows(Vec<&'a [Entry]>),
    /// Each text of one column, with a figure for its rows.
    Groups(Vec<(&'a str, f64)>),
}

/// The first figure in a text. A time of day counts in hours.
fn figure(text: &str) -> Option<f64> {
    let value = figures(text).into_iter().next()?.value;
    hours(&value).or_else(|| value.parse().ok())
}

impl Table {
    pub fn is_total(label: &str) -> bool {
        words(label)
            .first()
            .is_some_and(|word| ["total", "totals", "totais", "sum", "soma"].contains(&word.as_str()))
    }

    /// A text's longest table.
    pub fn in_text(text: &str) -> Option<Self> {
        let lines: Vec<Vec<_>> = text.lines().map(|line| line.split(CELL_BREAK).collect()).collect();
        let entries =
            |cells: &Vec<&str>| cells.iter().map(|cell| ((*cell).to_owned(), figure(cell))).collect();
        let tables = lines.chunk_by(|above, below| above.len() == below.len());
        let longest = tables.filter(|rows| rows.len() > 2 && rows[0].len() > 1).max_by_key(|rows| rows.len());
        let (headings, rows) = longest?.split_first()?;
        let headings = headings.iter().map(|it| (*it).to_owned()).collect();
        Some(Self { headings, rows: rows.iter().map(entries).collect() })
    }

    pub fn line(row: &[Entry]) -> String {
        row.iter().map(|(shown, _)| shown.as_str()).collect::<Vec<_>>().join(CELL_BREAK)
    }

    pub fn sample(&self, rows: usize) -> String {
        let line = |row: &Vec<Entry>| {
            row.iter().map(|(shown, _)| clip(shown, 50)).collect::<Vec<_>>().join(CELL_BREAK)
        };
        [self.headings.join(CELL_BREAK)]
            .into_iter()
            .chain(self.rows.iter().take(rows).map(line))
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// Enough for the model to name columns and values.
    pub fn glimpse(&self, request: &str) -> String {
        let lines: Vec<_> = self.rows.iter().map(|row| Self::line(row)).collect();
        let ranked = rank(request, &lines.iter().map(String::as_str).collect::<Vec<_>>());
        let mut shown: Vec<_> = ranked.iter().take(GLIMPSED_ROWS).map(|(index, _)| *index).collect();
        shown.extend(0..lines.len().min(GLIMPSED_ROWS + usize::from(shown.is_empty())));
        shown.sort();
        shown.dedup();
        let rows = shown.into_iter().map(|index| self.rows[index].clone()).collect();
        Self { headings: self.headings.clone(), rows }.sample(usize::MAX)
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        let mut alike = (0..self.headings.len()).filter(|&it| covers(&self.headings[it], name));
        let only_alike = alike.next().filter(|_| alike.next().is_none());
        self.headings.iter().position(|heading| same(heading, name)).or(only_alike)
    }

    /// A model may hold a number against a column that has none. With one column of figures, that is meant.
    fn column_for(&self, name: &str, value: &str) -> Option<usize> {
        let column = self.column(name)?;
        let is_of_words =
            self.rows.iter().all(|row| !row[column].0.is_empty() && figure(&row[column].0).is_none());
        match self.figured("")[..] {
            [only] if is_of_words && value.parse::<f64>().is_ok() => self.column(only),
            _ => Some(column),
        }
    }

    /// A query for a sum of words has its columns mixed up, so each is found by what it holds.
    pub fn straightened(&self, query: &str) -> Option<String> {
        let (first, conditions) = query.split_once("\nwhere ").unwrap_or((query, ""));
        let (operation, name) = first.split_once(' ').filter(|it| ["sum", "average"].contains(&it.0))?;
        let figures = Some(self.figures_of(name)).filter(|it| *it != name)?;
        let own = |condition: &str| match condition
            .split_once(" = ")
            .and_then(|it| Some((self.heading_over(it.1)?, it.1)))
        {
            Some((heading, value)) => format!("\nwhere {heading} = {value}"),
            None => format!("\nwhere {condition}"),
        };
        let conditions: String = conditions.split("\nwhere ").filter(|it| !it.is_empty()).map(own).collect();
        Some(format!("{operation} {figures}{conditions}"))
    }

    /// The heading of the only column that has a text, if that is no heading itself.
    pub fn heading_over(&self, text: &str) -> Option<&str> {
        let mut holding =
            (0..self.headings.len()).filter(|&it| self.rows.iter().any(|row| same(&row[it].0, text)));
        let only = holding.next().filter(|_| holding.next().is_none() && self.column(text).is_none())?;
        Some(&self.headings[only])
    }

    /// The headings of the columns of numbers that a request names, or else of them all.
    pub fn figured(&self, request: &str) -> Vec<&str> {
        let columns = (0..self.headings.len()).filter(|&it| self.rows.iter().any(|row| row[it].1.is_some()));
        let (named, others): (Vec<_>, _) =
            columns.map(|it| self.headings[it].as_str()).partition(|it| shares_a_word(request, it));
        if named.is_empty() { others } else { named }
    }

    /// The heading over the figures that go with a column of names, as "the expenses" may be. Any other stays as it is.
    pub fn figures_of<'a>(&'a self, heading: &'a str) -> &'a str {
        let holds_names =
            |column: usize| column == 0 || self.rows.iter().all(|row| figure(&row[column].0).is_none());
        match self.figured("")[..] {
            [only] if self.column(heading).is_some_and(holds_names) => only,
            _ => heading,
        }
    }

    /// A sum of columns such as `Fee - Paid`, with the brackets that a model may leave out. Any other value stays as it is.
    pub fn bracketed(&self, value: &str) -> String {
        let mut pieces: Vec<_> = vec![value];
        for sign in [" + ", " - ", " * ", " / "] {
            pieces = pieces.into_iter().flat_map(|it| it.split(sign)).collect();
        }
        let names: Vec<_> = pieces.iter().map(|it| it.trim_matches(['(', ')', '=', ' '])).collect();
        let is_a_heading = |name: &&str| self.headings.iter().any(|it| same(it, name)) && !name.contains('[');
        let is_a_term =
            |name: &&str| is_a_heading(name) || name.starts_with('[') || name.parse::<f64>().is_ok();
        if names.len() < 2 || !names.iter().all(is_a_term) {
            return value.to_owned();
        }
        names.into_iter().filter(is_a_heading).rev().fold(value.to_owned(), |mut formula, name| {
            formula.replace_range(span(value, name), &format!("[{name}]"));
            formula
        })
    }

    /// A formula with each `[Column]` written anew. `write` is also told the function whose only argument
    /// it is, if any.
    pub fn with_columns(
        formula: &str,
        mut write: impl FnMut(&str, &str) -> Option<String>,
    ) -> Option<String> {
        let mut parts = formula.trim_start_matches('=').split('[');
        let mut written = parts.next()?.to_owned();
        for part in parts {
            let (name, after) = part.split_once(']')?;
            let function = written.strip_suffix('(').filter(|_| after.starts_with(')')).unwrap_or_default();
            let function = function.rsplit(|it: char| !it.is_alphabetic()).next().unwrap_or_default();
            written = format!("{written}{}{after}", write(name, function)?);
        }
        Some(written)
    }

    /// The rows that meet conditions such as `Arrives < 11:00 and Lost > Won`. A bare value may be in any column.
    pub fn matching(&self, conditions: &str) -> Option<Vec<usize>> {
        let mut rows: Vec<_> = (0..self.rows.len()).collect();
        let parted = |condition| {
            let cut = |sign| {
                str::split_once(condition, &format!(" {sign} ")).map(|(name, value)| (name, sign, value))
            };
            ["<=", ">=", "!=", "<", ">", "="].into_iter().find_map(cut)
        };
        let mut all: Vec<_> = conditions.split(" and ").filter(|it| !it.is_empty()).collect();
        if !all.iter().all(|it| parted(it).is_some()) {
            all = vec![conditions];
        }
        for condition in all {
            if parted(condition).is_none() {
                rows.retain(|&row| self.rows[row].iter().any(|entry| holds(entry, "=", unquoted(condition))));
                continue;
            }
            // The value may be in any of several columns, for which a model makes up one name.
            if let Some((_, "=", value)) = parted(condition).filter(|(name, ..)| self.column(name).is_none())
            {
                rows.retain(|&row| {
                    self.rows[row].iter().any(|entry| entry.1.is_none() && same(&entry.0, unquoted(value)))
                });
                rows.first()?;
                continue;
            }
            let either: Vec<_> = condition.split(" or ").map(parted).collect::<Option<_>>()?;
            let tests = either
                .into_iter()
                .map(|(name, sign, value)| Some((self.column_for(name, value)?, sign, value)));
            let tests: Vec<_> = tests.collect::<Option<_>>()?;
            rows.retain(|&row| {
                let row = &self.rows[row];
                tests.iter().any(|&(column, sign, value)| {
                    let numbers = self.rows.iter().filter_map(|row| row[column].1);
                    match words(value).first().map(String::as_str) {
                        Some("max" | "highest") if row[column].1.is_some() => {
                            return row[column].1 == numbers.reduce(f64::max);
                        }
                        Some("min" | "lowest") if row[column].1.is_some() => {
                            return row[column].1 == numbers.reduce(f64::min);
                        }
                        _ => {}
                    }
                    let other =
                        self.headings.iter().position(|it| same(it, value)).filter(|&it| it != column);
                    holds(&row[column], sign, other.map_or(unquoted(value), |other| &row[other].0))
                })
            });
        }
        Some(rows)
    }

    /// The columns and the sign of a name such as `(Price * Nights)`.
    fn sum_of_columns(&self, name: &str) -> Option<(usize, char, usize)> {
        let column = |name: &str| self.headings.iter().position(|it| same(it, name));
        let parted = |sign| {
            name.split_once(&format!(" {sign} "))
                .and_then(|(one, other)| Some((column(one)?, sign, column(other)?)))
        };
        ['*', '/', '+', '-'].into_iter().find_map(parted)
    }

    /// A query is a line such as `lowest Price`, and lines such as `where Arrives < 11:00`.
    pub fn query(&self, query: &str) -> Option<Finding<'_>> {
        let first = query.lines().next()?.split(" where ").next()?;
        if let Some((_, name)) = first.split_once(" - lowest ").filter(|_| first.starts_with("highest ")) {
            let column = self.column(name).filter(|_| !query.contains(['=', '<', '>']))?;
            let numbers = || self.rows.iter().filter_map(|row| row[column].1);
            let (most, least) = (numbers().reduce(f64::max)?, numbers().reduce(f64::min)?);
            return Some(Finding::Figure(format!("({}) - ({})", rounded(most), rounded(least))));
        }
        let (operation, name) = first.split_once(' ').unwrap_or((first, ""));
        let (name, by) = name
            .rsplit_once(" by ")
            .filter(|_| self.column(name).is_none())
            .map_or((name, None), |(name, by)| (name, Some(by)));
        let sum = self.sum_of_columns(name);
        let column = self.column(name).filter(|_| !name.is_empty() && sum.is_none());
        let conditions: Vec<_> = query.split("where ").skip(1).map(str::trim).collect();
        let rows = self.matching(&conditions.join(" and "))?;
        let rows: Vec<_> = rows.into_iter().map(|row| self.rows[row].as_slice()).collect();
        if let Some(by) = by {
            return grouped(&rows, operation, column?, self.column(by)?).map(Finding::Groups);
        }
        let numbers = |column: usize| rows.iter().filter_map(move |row| row[column].1);
        Some(match (operation, column) {
            ("count", _) => Finding::Figure(rows.len().to_string()),
            ("list", _) => Finding::Rows(rows),
            ("sum" | "average", None) => {
                let (one, sign, other) = sum?;
                let each = rows.iter().filter_map(|row| {
                    Some(format!("{} {sign} {}", rounded(row[one].1?), rounded(row[other].1?)))
                });
                let listed = Some(each.collect::<Vec<_>>()).filter(|it| !it.is_empty())?;
                Finding::Figure(format!("{operation}({})", listed.join(", ")))
            }
            ("sum" | "average", Some(column)) => {
                let listed: Vec<_> = numbers(column).map(|number| rounded(number).to_string()).collect();
                if listed.is_empty() {
                    Finding::Rows(Vec::new())
                } else {
                    Finding::Figure(format!("{operation}({})", listed.join(", ")))
                }
            }
            ("lowest" | "highest", Some(column)) => {
                let best = numbers(column).reduce(if operation == "lowest" { f64::min } else { f64::max });
                Finding::Rows(
                    rows.iter().copied().filter(|row| best.is_some() && row[column].1 == best).collect(),
                )
            }
            _ => return None,
        })
    }
}

/// The sum or the average of a column for each text of another. Of the highest or the lowest sum, only that.
fn grouped<'a>(
    rows: &[&'a [Entry]],
    operation: &str,
    column: usize,
    by: usize,
) -> Option<Vec<(&'a str, f64)>> {
    let mut groups = Vec::<(&str, Vec<f64>)>::new();
    for (name, number) in rows.iter().filter_map(|row| Some((row[by].0.as_str(), row[column].1?))) {
        match groups.iter_mut().find(|it| same(it.0, name)) {
            Some(group) => group.1.push(number),
            None => groups.push((name, vec![number])),
        }
    }
    let figure =
        |all: &[f64]| all.iter().sum::<f64>() / if operation == "average" { all.len() as f64 } else { 1.0 };
    let all = groups.iter().map(|(name, numbers)| (*name, figure(numbers)));
    let best = match operation {
        "sum" | "average" => return Some(all.collect()),
        "highest" => all.clone().map(|it| it.1).reduce(f64::max),
        "lowest" => all.clone().map(|it| it.1).reduce(f64::min),
        _ => return None,
    };
    Some(all.filter(|it| Some(it.1) == best).collect())
}

fn holds((shown, number): &Entry, sign: &str, value: &str) -> bool {
    let is_equal = || {
        fold(shown) == fold(if value == EMPTY { "" } else { value })
            || if number.is_some() && value.starts_with(char::is_numeric) {
                *number == figure(value)
            } else {
                value != EMPTY && covers(shown, value)
            }
    };
    let figures = number.zip(figure(value));
    match sign {
        "=" => is_equal(),
        "!=" => !is_equal(),
        _ => figures.is_some_and(|(left, right)| {
            (sign.contains('<') && left < right)
                || (sign.contains('>') && left > right)
                || (sign.contains('=') && left == right)
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ask(text: &str, query: &str) -> Option<String> {
        Some(match Table::in_text(text)?.query(query)? {
            Finding::Figure(expression) => expression,
            Finding::Rows(rows) => rows.into_iter().map(Table::line).collect::<Vec<_>>().join("; "),
            Finding::Groups(all) => format!("{all:?}"),
        })
    }

    #[test]
    fn conditions_and_comparisons_are_by_value() {
        let trains =
            "Trains\nName | Arrives | Fare\nA | 9:45 | €1,200.00\nB | 10h59 | €95.50\nC | 11:00 | €9";
        assert_eq!(ask(trains, "lowest Fare\nwhere Arrives < 11").unwrap(), "B | 10h59 | €95.50");
        assert_eq!(ask(trains, "sum Fare\nwhere Name != b").unwrap(), "sum(1200, 9)");
        assert_eq!(ask(trains, "count\nwhere Fare >= 95,5").unwrap(), "2");
        assert_eq!(ask(trains, "lowest Fare\nwhere Class = first"), None);
        assert_eq!(ask(trains, "highest Fare - lowest Fare").unwrap(), "(1200) - (9)");
        let stays = "Guest | Nights | Price per night\nAnn | 3 | 65\nIvo | 6 | 82";
        assert_eq!(ask(stays, "sum (Price per night * Nights)\nwhere Guest = Ivo").unwrap(), "sum(82 * 6)");
    }

    #[test]
    fn figures_kept_as_text_are_never_taken_for_another_columns() {
        let mut table = Table::in_text("Item | Count | Price\nTea | 2 | 3 EUR\nJam | 1 | 4 EUR").unwrap();
        table.rows.iter_mut().for_each(|row| row[2].1 = None);
        assert_eq!(["Item", "Price"].map(|it| table.figures_of(it)), ["Count", "Price"]);
    }

    #[test]
    fn a_sum_of_headings_is_a_formula_with_or_without_brackets() {
        let table = Table::in_text("Name | Full fee | Paid\nAnn | 9 | 5\nIvo | 9 | 2").unwrap();
        assert_eq!(table.bracketed("(Full fee - [Paid]) * 2"), "([Full fee] - [Paid]) * 2");
        for text in ["Paid", "Paid - in cash", "3 - 1"] {
            assert_eq!(table.bracketed(text), text);
        }
    }

    #[test]
    fn columns_that_a_model_mixed_up_are_found_by_what_they_hold() {
        let table = Table::in_text("Tin | Size | Stock\nRed | Large | 0\nBlue | Small | 4").unwrap();
        assert_eq!(
            table.straightened("sum Size\nwhere Tin = Small").unwrap(),
            "sum Stock\nwhere Size = Small"
        );
        assert_eq!(table.straightened("sum Stock\nwhere Tin = Small"), None);
        assert_eq!(table.matching("Size = 0").unwrap(), [0]);
    }

    #[test]
    fn rows_with_one_text_are_added_up() {
        let table = Table::in_text("Van | Miles\nRed | 5\nBlue | 8\nred | 4").unwrap();
        let groups = |query| match table.query(query) {
            Some(Finding::Groups(all)) => all,
            _ => Vec::new(),
        };
        assert_eq!(groups("highest Miles by Van"), [("Red", 9.0)]);
        assert_eq!(groups("average Miles by Van"), [("Red", 4.5), ("Blue", 8.0)]);
        assert_eq!(groups("lowest Miles by Van\nwhere Miles < 8"), [("Red", 9.0)]);
        assert!(groups("sum Miles by Day").is_empty());
    }
}
