//! Finds a table in rows as they were saved: its headings, what is no data, and how it writes figures and dates.

use std::ops::ControlFlow;

use super::dates::day;
use super::numbers::{figure, is_number};
use super::{Column, ColumnKind};
use crate::fault;
use crate::phrases::Phrases;
use crate::screen::sheet::Address;
use crate::text::Fault;
use crate::words::{clip, one_line, words};

/// The headings are looked for in this many rows, and the kinds of column in this many.
const HEAD_ROWS: usize = 60;
const SAMPLE_ROWS: usize = 2_000;
const MAX_COLUMNS: usize = 1_000;
const MAX_VALUES: usize = 24;

static TOTALS: Phrases = Phrases::new("(grand|sub|) (total|totals|totais), subtotal, sum, soma, total geral");

pub struct Row<'a> {
    /// From 1.
    pub line: u64,
    pub cells: &'a [&'a str],
}

/// A table's rows, which can be gone through more than once.
pub trait Source {
    /// What parts its cells, or `None` in a workbook.
    fn delimiter(&self) -> Option<u8>;

    fn each(&mut self, visit: &mut dyn FnMut(Row) -> ControlFlow<()>) -> Result<(), Fault>;
}

/// The delimiter that parts the most of a text's first lines alike. Decimal commas part lines too, so a comma is last.
pub fn delimiter(start: &str) -> u8 {
    let unquoted: String = start.split('"').step_by(2).collect();
    let score = |mark: &u8| {
        let counts =
            unquoted.lines().take(HEAD_ROWS).map(|line| line.bytes().filter(|it| it == mark).count());
        commonest(counts.filter(|&count| count > 0).collect()).1
    };
    let best = [b',', b'|', b'\t', b';'].into_iter().max_by_key(score).filter(|it| score(it) > 0);
    // A single column of decimal commas has none in its heading.
    let is_one_column = unquoted.lines().filter(|it| it.contains(',')).all(is_number)
        && unquoted.lines().next().is_some_and(|it| !it.contains(','));
    best.filter(|&it| it != b',' || !is_one_column).unwrap_or(b';')
}

/// The greatest of the values that occur most, and how often it does.
fn commonest(mut values: Vec<usize>) -> (usize, usize) {
    values.sort_unstable();
    values.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).max_by_key(|run| run.1).unwrap_or_default()
}

fn filled(cells: &[impl AsRef<str>]) -> usize {
    cells.iter().filter(|it| !it.as_ref().trim().is_empty()).count()
}

/// For each column, whether it has shown one way of writing, the other, or both.
#[derive(Clone, Copy, Default)]
pub struct Evidence([bool; 2]);

impl Evidence {
    fn note(&mut self, shown: Option<bool>) {
        shown.into_iter().for_each(|it| self.0[usize::from(it)] = true);
    }

    fn verdict(self) -> Option<bool> {
        (self.0[0] != self.0[1]).then_some(self.0[1])
    }
}

pub enum Part {
    Data,
    Total,
    /// A title, the headings, a note or nothing.
    Other,
}

pub struct Layout {
    pub columns: Vec<Column>,
    /// The line of the headings, and how many cells it has.
    head: Option<(u64, usize)>,
    width: usize,
    delimiter: Option<u8>,
    commas: Vec<Evidence>,
    days: Vec<Evidence>,
}

impl Layout {
    pub fn of(source: &mut dyn Source) -> Result<Self, Fault> {
        let mut sample: Vec<(u64, Vec<String>)> = Vec::new();
        source.each(&mut |Row { line, cells }| {
            sample.extend((filled(cells) > 0).then(|| (line, cells.iter().map(|it| one_line(it)).collect())));
            if sample.len() < SAMPLE_ROWS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        let first = &sample[..sample.len().min(HEAD_ROWS)];
        let head = headings(first);
        let extent = |cells: &Vec<String>| cells.iter().rposition(|it| !it.is_empty()).map_or(0, |at| at + 1);
        let count = sample.iter().map(|(_, cells)| extent(cells)).max().unwrap_or_default();
        if count == 0 || count > MAX_COLUMNS {
            return Err(fault!(
                "It holds no table: it is empty, or has more than {MAX_COLUMNS} columns.",
                "Não contém uma tabela: está vazio, ou tem mais de {MAX_COLUMNS} colunas."
            ));
        }
        let column = |index: usize| {
            let heading = head.and_then(|(_, cells)| cells.get(index)).filter(|it| !it.is_empty());
            let letters = || Address { row: 0, column: index as u32 }.to_string().replace('1', "");
            Column { name: heading.map_or_else(letters, |it| clip(it, 200)), ..Column::default() }
        };
        let mut layout = Self {
            columns: (0..count).map(column).collect(),
            head: head.map(|(line, cells)| (*line, cells.len())),
            width: head.map_or(count, |(_, cells)| filled(cells)),
            delimiter: source.delimiter(),
            commas: vec![Evidence::default(); count],
            days: vec![Evidence::default(); count],
        };
        let mut kinds = vec![[0; 3]; count];
        for (line, cells) in &sample {
            let cells: Vec<_> = cells.iter().map(String::as_str).collect();
            if matches!(layout.part(&Row { line: *line, cells: &cells }), Part::Data) {
                layout.learn(&cells);
                layout.tally(&cells, &mut kinds);
            }
        }
        for (column, [texts, numbers, dates]) in layout.columns.iter_mut().zip(kinds) {
            column.kind = match () {
                _ if dates > texts + numbers => ColumnKind::Date,
                _ if numbers > texts + dates => ColumnKind::Number,
                _ => ColumnKind::Text,
            };
        }
        Ok(layout)
    }

    fn tally(&mut self, cells: &[&str], kinds: &mut [[u32; 3]]) {
        for ((cell, column), counts) in
            cells.iter().zip(&mut self.columns).zip(kinds).filter(|it| !is_blank(it.0.0))
        {
            counts[if is_number(cell) { 1 } else { 2 * usize::from(day(cell).is_some()) }] += 1;
            let value = clip(cell, 60);
            if column.values.len() < MAX_VALUES && !column.values.contains(&value) {
                column.values.push(value);
            }
        }
    }

    pub fn learn(&mut self, cells: &[&str]) {
        for ((cell, commas), days) in cells.iter().zip(&mut self.commas).zip(&mut self.days) {
            commas.note(figure(cell).and_then(|it| it.evidence()));
            days.note(day(cell).and_then(|it| it.evidence()));
        }
    }

    pub fn part(&self, Row { line, cells }: &Row) -> Part {
        let Some(at) = cells.iter().position(|it| !it.trim().is_empty()) else { return Part::Other };
        let label = cells[at].trim();
        let repeats_head = || cells.iter().zip(&self.columns).all(|(cell, it)| cell.trim() == it.name);
        let is_a_note = cells.len() == 1 && self.width > 1 && !is_number(label);
        if is_a_note || self.head.is_some_and(|(head, _)| *line <= head || repeats_head()) {
            return Part::Other;
        }
        // "Total" is also a shop, whose row is as full as the others.
        let is_a_total = label.starts_with(['t', 'T', 's', 'S', 'g', 'G']) && {
            let (said, rest) = (words(label), &cells[at + 1..]);
            rest.iter().all(|it| it.trim().is_empty() || is_number(it))
                && (TOTALS.is_all_of(&said) || TOTALS.starts(&said) && filled(cells) < self.width)
        };
        if is_a_total { Part::Total } else { Part::Data }
    }

    /// Whether a delimiter inside a cell has pushed the row's last cells past the headings.
    pub fn overflows(&self, cells: &[&str]) -> bool {
        self.delimiter
            .and(self.head)
            .is_some_and(|(_, length)| filled(cells.get(length..).unwrap_or_default()) > 0)
    }

    /// By the column, or else by the whole table, or else by what the file's kind allows.
    pub fn decimal_comma(&self, column: usize, cell: &str) -> Option<bool> {
        let by_kind = match self.delimiter {
            None => Some(false),
            Some(b',') => Some(false).filter(|_| cell.contains('.')),
            Some(b';') => Some(true).filter(|_| cell.contains(',')),
            Some(_) => None,
        };
        let others = self.commas.iter().zip(&self.columns).filter(|(_, it)| it.kind == ColumnKind::Number);
        self.commas[column].verdict().or_else(|| combined(others.map(|it| it.0))).or(by_kind)
    }

    pub fn day_first(&self, column: usize) -> Option<bool> {
        self.days[column].verdict().or_else(|| combined(self.days.iter()))
    }
}

fn combined<'a>(all: impl Iterator<Item = &'a Evidence>) -> Option<bool> {
    all.fold(Evidence::default(), |Evidence([a, b]), Evidence([c, d])| Evidence([a | c, b | d])).verdict()
}

/// What people write for no value.
pub fn is_blank(cell: &str) -> bool {
    ["", "-", "–", "—", "n/a", "na", "n/d", "null"].iter().any(|it| cell.trim().eq_ignore_ascii_case(it))
}

/// The first of the fullest rows of words above the data. A title is narrower, and so are the lines around it.
fn headings(rows: &[(u64, Vec<String>)]) -> Option<&(u64, Vec<String>)> {
    let wide = rows.iter().map(|(_, cells)| filled(cells)).filter(|&count| count > 1);
    let width = commonest(wide.collect()).0.max(1);
    let is_words = |cells: &[String]| {
        let values: Vec<_> = cells.iter().filter(|it| is_number(it) || day(it).is_some()).collect();
        let is_a_year = |cell: &&String| cell.parse().is_ok_and(|year: u16| (1900..2200).contains(&year));
        values.is_empty() || values.len() > 1 && values.iter().all(is_a_year)
    };
    let is_data = |cells: &[String]| filled(cells) >= width && !is_words(cells);
    let start = rows.iter().position(|(_, cells)| filled(cells) >= width && is_words(cells));
    let data = rows.iter().position(|(_, cells)| is_data(cells)).unwrap_or(rows.len());
    // Two columns are as wide as a line such as "Account;12" above them.
    let end = start.filter(|&start| {
        width == 2
            && data < start
            && rows[start..].iter().any(|it| is_data(&it.1))
            && rows[start].0 > rows[start - 1].0 + 1
    });
    let mut above = rows[..end.map_or(data, |start| start + 1)].iter().filter(|(_, cells)| is_words(cells));
    match width {
        1 if data < rows.len() => above.next_back(),
        _ => above
            .rev()
            .max_by_key(|(_, cells)| filled(cells))
            .filter(|(_, it)| filled(it) >= width.min(2).max(width - 1)),
    }
}
