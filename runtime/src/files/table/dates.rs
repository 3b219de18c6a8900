//! Dates as people and spreadsheets write them.

use jiff::civil::Date;

use crate::words::fold;

const MONTHS: [[&str; 2]; 12] = [
    ["january", "janeiro"],
    ["february", "fevereiro"],
    ["march", "marco"],
    ["april", "abril"],
    ["may", "maio"],
    ["june", "junho"],
    ["july", "julho"],
    ["august", "agosto"],
    ["september", "setembro"],
    ["october", "outubro"],
    ["november", "novembro"],
    ["december", "dezembro"],
];
const MAX_CHARS: usize = 50;

/// What it is with the month first, and with the day first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Day([Option<Date>; 2]);

/// From 1, by its name or the start of that, in either language.
pub fn month_named(word: &str) -> Option<i8> {
    let word = fold(word);
    let is_it = |names: &[&str; 2]| word.len() >= 3 && names.iter().any(|name| name.starts_with(&word));
    MONTHS.iter().position(is_it).map(|index| index as i8 + 1)
}

/// A time of day after it is ignored.
pub fn day(cell: &str) -> Option<Day> {
    let cell = Some(cell.trim()).filter(|it| (6..=MAX_CHARS).contains(&it.len()))?;
    let date = cell.split_once(':').map_or(cell, |(before, _)| {
        before.trim_end_matches(|it: char| it.is_ascii_digit()).trim_end_matches(['T', ' ', ','])
    });
    let parts = date.split(['/', '-', '.', ' ', ',']).filter(|it| !["", "de", "of"].contains(it));
    let [first, second, third] = parts.collect::<Vec<_>>().try_into().ok()?;
    let number = |part: &str| {
        let digits =
            ["st", "nd", "rd", "th", "º"].iter().find_map(|it| part.strip_suffix(it)).unwrap_or(part);
        digits.parse::<i8>().ok().filter(|_| digits.len() <= 2)
    };
    let year = |part: &str| match (part.len(), part.parse::<i16>().ok()?) {
        (4, year) => Some(year),
        // As spreadsheets read two digits.
        (2, year) => Some(year + if year < 50 { 2000 } else { 1900 }),
        _ => None,
    };
    let date = |year: Option<i16>, month: Option<i8>, day: Option<i8>| Date::new(year?, month?, day?).ok();
    let readings = match (month_named(first), month_named(second)) {
        (_, month) if first.len() == 4 && year(first).is_some() => {
            [date(year(first), month.or(number(second)), number(third)); 2]
        }
        (None, None) => [
            date(year(third), number(first), number(second)),
            date(year(third), number(second), number(first)),
        ],
        (None, month) => [date(year(third), month, number(first)); 2],
        (month, _) => [date(year(third), month, number(second)); 2],
    };
    (readings != [None, None]).then_some(Day(readings))
}

impl Day {
    /// Whether it shows that the day comes first.
    pub fn evidence(self) -> Option<bool> {
        match self.0 {
            [None, _] => Some(true),
            [_, None] => Some(false),
            _ => None,
        }
    }

    /// `None` if it is two dates, and nothing says which.
    pub fn value(self, day_first: Option<bool>) -> Option<Date> {
        match self.0 {
            [Some(one), Some(other)] if one != other => day_first.map(|it| if it { other } else { one }),
            [one, other] => one.or(other),
        }
    }
}
