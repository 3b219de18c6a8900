//! Dates and times as people write them, for the fields that take one format and for calendars.

use ploy_runtime::screen::Role;
use ploy_runtime::text::Lang;
use ploy_runtime::tools::{Call, PageClick};
use ploy_runtime::words::words;

use super::{StepOnPage, absent};
use crate::planner::desktop::Move;
use crate::planner::terms::{shared, terms};

/// The most clicks on a calendar, which is two years of months.
const MAX_CLICKS: usize = 25;
const MONTHS: [&str; 12] = [
    "january janeiro jan",
    "february fevereiro feb fev",
    "march marco mar",
    "april abril apr abr",
    "may maio mai",
    "june junho jun",
    "july julho jul",
    "august agosto aug ago",
    "september setembro sep sept set",
    "october outubro oct out",
    "november novembro nov",
    "december dezembro dec dez",
];

/// Year, month and day.
pub type Date = (u32, u32, u32);

fn month(word: &str) -> Option<u32> {
    (1..).zip(MONTHS).find(|(_, names)| names.split(' ').any(|name| name == word)).map(|(number, _)| number)
}

fn numbers(words: &[String]) -> Vec<u32> {
    words.iter().filter_map(|word| word.trim_end_matches(char::is_alphabetic).parse().ok()).collect()
}

/// Where figures could be either, English has the month first and Portuguese the day.
pub fn date(text: &str, lang: Lang) -> Option<Date> {
    let words = words(text);
    let (year, month, day) = match (words.iter().find_map(|word| month(word)), &numbers(&words)[..]) {
        (Some(month), &[day, year]) | (None, &[year @ 1000..=9999, month, day]) => (year, month, day),
        (None, &[month @ 1..=12, day, year]) if lang == Lang::En || day > 12 => (year, month, day),
        (None, &[day, month, year]) => (year, month, day),
        _ => return None,
    };
    ((1000..=9999).contains(&year) && (1..=12).contains(&month) && (1..=31).contains(&day))
        .then_some((year, month, day))
}

fn time(text: &str) -> Option<(u32, u32)> {
    let text = text.to_lowercase().replace('.', "");
    let (hour, minute) = match numbers(&words(&text.replace('h', " ")))[..] {
        [hour] => (hour, 0),
        [hour, minute] => (hour, minute),
        _ => return None,
    };
    let half = [("am", 0), ("pm", 12)].into_iter().find(|(name, _)| text.trim_end().ends_with(name));
    Some((half.map_or(hour, |(_, start)| start + hour % 12), minute))
}

pub fn in_format(text: &str, format: &str, lang: Lang) -> Option<String> {
    match format {
        "YYYY-MM-DD" => date(text, lang).map(|(year, month, day)| format!("{year}-{month:02}-{day:02}")),
        "HH:MM" => time(text).map(|(hour, minute)| format!("{hour:02}:{minute:02}")),
        _ => None,
    }
}

impl StepOnPage<'_> {
    /// Opens a field's calendar, turns it to the month, and clicks the day.
    pub fn pick_date(&self, field: u32, (year, wanted, day): Date) -> Move {
        let heading = |line: &str| {
            let words = words(line);
            let at = words.iter().position(|word| month(word).is_some()).filter(|_| words.len() <= 6)?;
            Some((*numbers(&words[at..]).first().filter(|year| **year >= 1000)?, month(&words[at])?))
        };
        let button = |fits: &dyn Fn(&str) -> bool| {
            let mut numbered = (1..).zip(&self.page.elements);
            numbered
                .find(|(_, it)| {
                    !matches!(it.role, Role::Field | Role::Tab) && fits(super::targets::name_of(it))
                })
                .map(|(number, _)| number)
        };
        let turn = |names: &str, signs: [&str; 3]| {
            button(&|label| signs.contains(&label) || shared(&terms(names), &terms(label)) > 0)
                .map_or_else(absent, |element| Move::First(Call::PageClick(PageClick { element })))
        };
        match self.page.lines().find_map(heading) {
            _ if self.tried.is_empty() => Move::First(Call::PageClick(PageClick { element: field })),
            _ if self.tried.len() > MAX_CLICKS => absent(),
            Some(shown) if shown > (year, wanted) => turn("previous, prev", ["<", "‹", "«"]),
            Some(shown) if shown < (year, wanted) => turn("next", [">", "›", "»"]),
            Some(_) => {
                button(&|label| label == day.to_string()).map_or_else(absent, |number| self.click(number))
            }
            None => absent(),
        }
    }
}
