//! Questions over a table. The model names the columns and the conditions, and code does the rest.

use ploy_runtime::calculate::rounded;
use ploy_runtime::web::figures;
use ploy_runtime::words::{clip, fold, words};

use crate::matching::{covers, same, unquoted};

const CELL_BREAK: &str = " | ";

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
}

/// The first figure in a text. A time of day counts in hours.
fn figure(text: &str) -> Option<f64> {
    let value = figures(text).into_iter().next()?.value;
    let (whole, minutes) = value.split_once(':').unwrap_or((&value, "0"));
    Some(whole.parse::<f64>().ok()? + minutes.parse::<f64>().ok()? / 60.0)
}

impl Table {
    pub fn is_total(label: &str) -> bool {
        words(label)
            .first()
            .is_some_and(|word| ["total", "totals", "totais", "sum", "soma"].contains(&word.as_str()))
    }

    /// A page's longest table, or else its lines with a price, as items.
    pub fn in_text(text: &str) -> Option<Self> {
        let lines: Vec<Vec<_>> = text.lines().map(|line| line.split(CELL_BREAK).collect()).collect();
        let entries =
            |cells: &Vec<&str>| cells.iter().map(|cell| ((*cell).to_owned(), figure(cell))).collect();
        let tables = lines.chunk_by(|above, below| above.len() == below.len());
        if let Some([headings, rows @ ..]) =
            tables.filter(|rows| rows.len() > 2 && rows[0].len() > 1).max_by_key(|rows| rows.len())
        {
            return Some(Self {
                headings: headings.iter().map(|it| (*it).to_owned()).collect(),
                rows: rows.iter().map(entries).collect(),
            });
        }
        let item = |line: &str| {
            let is_money = |at: usize, end: usize| {
                line[..at].trim_end().ends_with(['€', '£', '$'])
                    || line[end..].trim_start().starts_with(['€', 'e', 'E'])
                        && words(&line[end..])
                            .first()
                            .is_none_or(|it| !it.starts_with('e') || it.starts_with("eur"))
            };
            let mut found = figures(line)
                .into_iter()
                .map(|it| (it.written.as_ptr().addr() - line.as_ptr().addr(), it.written));
            let (_, price) = found.find(|(at, written)| is_money(*at, at + written.len()))?;
            Some(vec![(line.to_owned(), None), (price.to_owned(), figure(price))])
        };
        let rows: Vec<_> = text.lines().filter(|line| line.chars().count() <= 120).filter_map(item).collect();
        (rows.len() > 1).then(|| Self { headings: vec!["Item".into(), "Price".into()], rows })
    }

    pub fn line(row: &[Entry]) -> String {
        let cells = row.iter().map(|(shown, _)| shown.as_str());
        if row.len() == 2 && row[0].0.contains(&row[1].0) {
            row[0].0.clone()
        } else {
            cells.collect::<Vec<_>>().join(CELL_BREAK)
        }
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

    fn column(&self, name: &str) -> Option<usize> {
        self.headings.iter().position(|heading| same(heading, name))
    }

    /// A query is a line such as `lowest Price`, and lines such as `where Arrives < 11:00`.
    pub fn query(&self, query: &str) -> Option<Finding<'_>> {
        let mut lines = query.lines();
        let first = lines.next()?;
        let (operation, column) =
            first.split_once(' ').map_or((first, None), |(operation, name)| (operation, self.column(name)));
        let mut rows: Vec<_> = self.rows.iter().map(Vec::as_slice).collect();
        for condition in lines.filter_map(|line| line.strip_prefix("where ")) {
            let parted = |sign| {
                condition.split_once(&format!(" {sign} ")).map(|(name, value)| (name, sign, unquoted(value)))
            };
            let (name, sign, value) = ["<=", ">=", "!=", "<", ">", "="].into_iter().find_map(parted)?;
            let column = self.column(name)?;
            rows.retain(|row| holds(&row[column], sign, value));
        }
        let numbers = |column: usize| rows.iter().filter_map(move |row| row[column].1);
        Some(match (operation, column) {
            ("count", _) => Finding::Figure(rows.len().to_string()),
            ("list", _) => Finding::Rows(rows),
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

fn holds((shown, number): &Entry, sign: &str, value: &str) -> bool {
    let is_equal = || {
        fold(shown) == fold(value)
            || if number.is_some() && value.starts_with(char::is_numeric) {
                *number == figure(value)
            } else {
                covers(shown, value)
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
        assert_eq!(
            ask("Oak, sleeps 4: 179 €\nFir 2 em lona: 64,50 euros", "lowest Price").unwrap(),
            "Fir 2 em lona: 64,50 euros"
        );
    }
}
