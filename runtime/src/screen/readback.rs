//! Reads typed text back from the app, line by line or cell by cell.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use super::cells::{text_in, writes_cells};
use super::target::find_again;
use super::tree::visible;
use super::{Element, Flags, Observation, Role};
use crate::apps::AppKind;
use crate::labels::{self, Effect};
use crate::lexicon::things::CHAT_BOX;
use crate::words::{one_line, words};

/// What a cell shows for a formula that doesn't work: `#NAME?`, `#DIV/0!`, `Err:509`.
static ERROR: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(#[\p{Lu}/0]+[?!]?|\p{L}+: ?5[0-9]{2})$").expect("a fixed pattern is valid")
});

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ReadBack {
    /// Each line or cell that was typed, and what became of it.
    Read(Vec<(String, Fate)>),
    /// A chat box emptied after a line break.
    Sent,
    /// The app doesn't show what it holds.
    Unseen,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fate {
    Exact,
    /// The app corrected, formatted or computed it, and shows this.
    Adjusted(String),
    Missing,
    /// A cell beyond the edge of the window.
    OutOfView,
    /// The cell shows this, which is not the same value.
    Changed(String),
}

impl Fate {
    pub fn is_wrong(&self) -> bool {
        matches!(self, Self::Missing | Self::Changed(_))
    }
}

impl ReadBack {
    pub fn lines(&self) -> &[(String, Fate)] {
        if let Self::Read(lines) = self { lines } else { &[] }
    }

    fn with_fate(&self, wanted: fn(&Fate) -> bool) -> impl Iterator<Item = &String> {
        self.lines().iter().filter(move |(_, fate)| wanted(fate)).map(|(line, _)| line)
    }

    /// Nothing is known to be missing or changed.
    pub fn is_whole(&self) -> bool {
        self.with_fate(Fate::is_wrong).next().is_none()
    }

    pub fn arrived(&self) -> impl Iterator<Item = &String> {
        self.with_fate(|fate| matches!(fate, Fate::Exact | Fate::Adjusted(_)))
    }
}

pub struct Typing<'a> {
    pub text: &'a str,
    pub target: Option<&'a Element>,
    pub replace: bool,
}

pub fn read_back(typing: &Typing, before: &Observation, after: &Observation) -> ReadBack {
    let Some(target) = typing.target else { return ReadBack::Unseen };
    // A value is shown without invisible marks, such as the joiners in an emoji.
    let text = visible(typing.text).replace("\r\n", "\n").replace('\r', "\n");
    let typing = Typing { text: &text, ..*typing };
    let cell = target.cell.filter(|_| target.is(Flags::IN_GRID));
    if let Some(corner) = cell.or_else(|| edited_cell(&typing, before, after)) {
        return ReadBack::Read(read_cells(typing.text, corner, after));
    }
    let same = after.elements.iter().find(|it| it.handle == target.handle && it.role == target.role);
    let field = same.or_else(|| find_again(target, &before.elements, &after.elements).ok());
    let Some(value) = field.and_then(|field| field.value.as_ref()) else { return ReadBack::Unseen };

    // What the field already held is no proof that it arrived again.
    let is_addition = !typing.replace
        && value.text.trim() != typing.text.trim()
        && value.start == 0
        && is_insertion(target.text(), &value.text);
    let held = if is_addition { target.text() } else { "" };
    let lines = read_lines(typing.text, held, &value.text);
    let unsent = typing.text.rsplit_once('\n').map(|(_, rest)| rest.trim());
    let first = lines.first().filter(|(_, fate)| *fate == Fate::Missing);
    let is_chat = |(line, _): &(String, Fate)| {
        let showing = |screen: &Observation| {
            screen.elements.iter().filter(|it| it.label.contains(line) || it.text().contains(line)).count()
        };
        let sends = |it: &Element| it.role == Role::Button && labels::effect(&it.label) == Some(Effect::Send);
        AppKind::of(&after.app.app) == AppKind::Messaging
            || CHAT_BOX.occurs_in(&words(&target.label))
            || after.elements.iter().any(sends)
            || showing(after) > showing(before)
    };
    if unsent == Some(value.text.trim()) && first.is_some_and(is_chat) {
        ReadBack::Sent
    } else {
        ReadBack::Read(lines)
    }
}

/// The cell that an entry begun in a cell's editor, or in the formula bar, has gone to. Formulas may change with it.
fn edited_cell(typing: &Typing, before: &Observation, after: &Observation) -> Option<(u32, u32)> {
    typing.target.filter(|it| writes_cells(it, before) && (typing.replace || it.text().is_empty()))?;
    let entry = typing.text.split(['\t', '\n']).next().map(str::trim).filter(|entry| !entry.is_empty())?;
    let cells = |screen: &Observation| -> BTreeMap<(u32, u32), String> {
        let cells = screen.elements.iter().filter(|it| it.is(Flags::IN_GRID) && !it.text().is_empty());
        cells.filter_map(|it| Some((it.cell?, it.text().trim().to_owned()))).collect()
    };
    let (old, mut changed) = (cells(before), cells(after));
    changed.retain(|place, shown| old.get(place) != Some(shown));
    let is_only = changed.len() == 1 && typing.text.trim() == entry;
    changed
        .into_iter()
        .find(|(_, shown)| is_only || cell_fate(entry, shown) == Fate::Exact)
        .map(|(place, _)| place)
}

/// Whether `after` is `before` with something added in one place.
fn is_insertion(before: &str, after: &str) -> bool {
    let shared = before.bytes().zip(after.bytes()).take_while(|(old, new)| old == new).count();
    after.len() >= before.len() && after.as_bytes().ends_with(&before.as_bytes()[shared..])
}

pub(crate) fn read_lines(typed: &str, held: &str, shown: &str) -> Vec<(String, Fate)> {
    let (plain_held, plain_shown, plain_typed) = (uncorrected(held), uncorrected(shown), uncorrected(typed));
    let lines = typed.lines().map(str::trim).filter(|line| !line.is_empty());
    let new_lines = || shown.lines().filter(|it| held.lines().all(|old| old != *it));
    let fate = |line: &str| {
        let plain = uncorrected(line);
        // A line that is also part of another, or typed twice, must show as often as it was typed.
        if shown.matches(line).count() >= held.matches(line).count() + typed.matches(line).count() {
            Fate::Exact
        } else if plain_shown.matches(&plain).count()
            >= plain_held.matches(&plain).count() + plain_typed.matches(&plain).count()
        {
            let corrected = shown.lines().rev().find(|it| uncorrected(it).contains(&plain));
            Fate::Adjusted(corrected.unwrap_or(shown).trim().to_owned())
        } else if same_number(line, shown) {
            Fate::Adjusted(shown.trim().to_owned())
        } else if let Some(reworked) = new_lines().find(|it| is_reworked(&plain, &uncorrected(it))) {
            Fate::Adjusted(reworked.trim().to_owned())
        } else {
            Fate::Missing
        }
    };
    lines.map(|line| (line.to_owned(), fate(line))).collect()
}

fn read_cells(typed: &str, (top, left): (u32, u32), after: &Observation) -> Vec<(String, Fate)> {
    let mut cells = Vec::new();
    for (row, line) in (top..).zip(typed.lines()) {
        for (column, entry) in (left..).zip(line.split('\t').map(str::trim)).filter(|(_, it)| !it.is_empty())
        {
            let cell =
                after.elements.iter().find(|it| it.is(Flags::IN_GRID) && it.cell == Some((row, column)));
            let fate = cell.map_or(Fate::OutOfView, |cell| cell_fate(entry, cell.text().trim()));
            cells.push((text_in(entry).unwrap_or(entry).trim().to_owned(), fate));
        }
    }
    cells
}

fn cell_fate(entry: &str, shown: &str) -> Fate {
    let text = text_in(entry).map(str::trim);
    let is_reworded = |typed| is_reworked(&uncorrected(typed), &uncorrected(shown));
    let is_same_value = match text {
        Some(text) => is_reworded(text),
        None if entry.starts_with('=') => !ERROR.is_match(shown),
        None => {
            same_number(entry, shown)
                || is_rounded(entry, shown)
                || same_date(entry, shown)
                || is_reworded(entry)
        }
    };
    match shown {
        _ if shown == text.unwrap_or(entry) => Fate::Exact,
        "" => Fate::Missing,
        _ if is_same_value => Fate::Adjusted(shown.to_owned()),
        _ => Fate::Changed(shown.to_owned()),
    }
}

/// Whether both are one date or time, with a year added, a month named or a clock of twelve hours.
fn same_date(typed: &str, shown: &str) -> bool {
    let numbers = |text: &str| -> Vec<u32> {
        text.split(|it: char| !it.is_ascii_digit()).filter_map(|part| part.parse().ok()).collect()
    };
    let is_date = |text: &str| {
        text.starts_with(char::is_alphanumeric)
            && (text.contains(['/', '-', ':'])
                || text.contains(char::is_alphabetic)
                || numbers(text).len() > 2)
    };
    let (given, held) = (numbers(typed), numbers(shown));
    let is_time = typed.contains(':');
    let is_kept =
        |part: &&u32| held.iter().any(|it| it % 100 == *part % 100 || (is_time && it % 12 == *part % 12));
    let lost = given.len() - given.iter().filter(is_kept).count();
    let names_month = |text: &str| !is_time && text.contains(char::is_alphabetic);
    // With words on both sides, the words would have to be compared.
    let is_comparable =
        if names_month(typed) { !names_month(shown) && held.len() > given.len() } else { given.len() > 1 };
    is_date(typed)
        && is_date(shown)
        && is_comparable
        && lost < given.len()
        && lost <= usize::from(names_month(shown))
}

/// A cell may show fewer decimals than it holds.
fn is_rounded(typed: &str, shown: &str) -> bool {
    let digits = shown.trim_end_matches(|it: char| !it.is_ascii_digit());
    let decimals = digits.rsplit_once(['.', ',']).map_or(0, |(_, decimals)| decimals.len());
    let reach = 0.5 / 10_f64.powi(decimals.min(20) as i32);
    let mut pairs = readings(typed).into_iter().zip(readings(shown));
    pairs.any(|(typed, shown)| typed.zip(shown).is_some_and(|(typed, shown)| (typed - shown).abs() <= reach))
}

/// What apps put in place of some typed signs.
const SYMBOLS: [(&str, &str); 11] = [
    ("…", "..."),
    ("©", "(c)"),
    ("®", "(r)"),
    ("™", "(tm)"),
    ("½", "1/2"),
    ("¼", "1/4"),
    ("¾", "3/4"),
    ("→", "->"),
    ("←", "<-"),
    ("---", "-"),
    ("--", "-"),
];

/// Undoes what apps do to text as it is typed: capitals, curly quotes, dashes, spacing and maths signs.
fn uncorrected(text: &str) -> String {
    let plain = |character| match character {
        '‘' | '’' => '\'',
        '“' | '”' | '«' | '»' | '„' => '"',
        '–' | '—' | '−' | '•' | '⁃' => '-',
        '×' => '*',
        '÷' => '/',
        other => other,
    };
    let text: String = one_line(text).to_lowercase().chars().map(plain).collect();
    SYMBOLS.iter().fold(text, |text, (symbol, typed)| text.replace(symbol, typed))
}

/// Whether a line shows with nothing lost: only signs added, as in a phone number, or a word's letters put in order.
fn is_reworked(typed: &str, shown: &str) -> bool {
    let mut rest = shown.chars();
    let is_next = |wanted: char| rest.find(|&it| it == wanted || it.is_alphanumeric()) == Some(wanted);
    let is_masked = typed.chars().all(is_next) && !rest.any(char::is_alphanumeric);
    let letters = |line: &str| -> Vec<Vec<char>> {
        let mut words: Vec<Vec<char>> = line.split(' ').map(|word| word.chars().collect()).collect();
        words
            .iter_mut()
            .filter(|word| !word.iter().any(char::is_ascii_digit))
            .for_each(|word| word.sort_unstable());
        words
    };
    is_masked || letters(typed) == letters(shown)
}

/// Whether both are the same number, however its digits are grouped, padded or given a unit.
fn same_number(typed: &str, shown: &str) -> bool {
    readings(typed).iter().zip(readings(shown)).any(|(typed, shown)| typed.is_some() && *typed == shown)
}

/// A number as English writes it, and as Portuguese does.
fn readings(text: &str) -> [Option<f64>; 2] {
    let bare = uncorrected(text).replace([' ', '€', '$', '£', '%'], "");
    [bare.replace(',', ""), bare.replace('.', "").replace(',', ".")].map(|it| it.parse().ok())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::screen::samples::{element, screen};

    fn check(held: &str, text: &str, shown: &str) -> ReadBack {
        let field = |value| screen(vec![element(Role::Textarea, "").valued(value)]);
        let before = field(held);
        read_back(&Typing { text, target: before.elements.first(), replace: false }, &before, &field(shown))
    }

    fn missing(held: &str, text: &str, shown: &str) -> Vec<String> {
        check(held, text, shown).with_fate(Fate::is_wrong).cloned().collect()
    }

    #[test]
    fn missing_lines_are_named() {
        assert_eq!(missing("", "pão\nleite\novos", "pão\nlei"), ["leite", "ovos"]);
        assert_eq!(missing("", "pão\n", ""), ["pão"]);
        for (text, shown) in [("pão", "pao"), ("a@b", "ab"), ("1243", "1234")] {
            assert_eq!(missing("", text, shown), [text]);
        }
    }

    #[test]
    fn invisible_marks_and_either_line_ending_are_no_loss() {
        assert_eq!(missing("", "\u{feff}👩\u{200d}💻\rb\r\nc", "👩💻\nb\nc"), [""; 0]);
    }

    #[test]
    fn text_that_was_already_there_proves_nothing() {
        assert_eq!(missing("pão\nsal\n", "pão", "pão\nsal\n"), ["pão"]);
        assert_eq!(missing("pão\nsal\n", "pão", "pão\nsal\npão"), [""; 0]);
    }

    #[test]
    fn corrections_are_told_as_such() {
        for (text, shown) in [
            ("it's here", "It’s here"),
            ("12*3", "12×3"),
            ("1234.5", "1,234.50"),
            ("teh end (c)", "The end ©"),
            ("912345678", "(912) 345-678"),
        ] {
            assert_eq!(
                check("", text, shown),
                ReadBack::Read(vec![(text.into(), Fate::Adjusted(shown.into()))])
            );
        }
    }

    #[test]
    fn a_chat_box_that_emptied_has_sent_its_message() {
        let field = element(Role::Textarea, "").valued("");
        let (before, after) =
            (screen(vec![field.clone()]), screen(vec![field, element(Role::Text, "You: olá")]));
        let typing = Typing { text: "olá\n", target: before.elements.first(), replace: false };
        assert_eq!(read_back(&typing, &before, &after), ReadBack::Sent);

        let bare = screen(vec![element(Role::Textarea, "Mensagem").valued("")]);
        assert_eq!(
            read_back(&Typing { target: bare.elements.first(), ..typing }, &bare, &bare),
            ReadBack::Sent
        );
    }

    #[test]
    fn a_grid_is_read_cell_by_cell() {
        let cell = |at, value| Element {
            cell: Some(at),
            ..element(Role::Cell, "").valued(value).flagged(Flags::IN_GRID)
        };
        let after =
            screen(vec![cell((1, 1), "Pão"), cell((1, 2), "1.5"), cell((2, 1), ""), cell((2, 2), "3")]);
        let typing =
            Typing { text: "pão\t1.50\nsal\t=C2*2\tfar\n", target: after.elements.first(), replace: false };
        let ReadBack::Read(cells) = read_back(&typing, &after, &after) else { panic!() };
        let fates: Vec<_> = cells.into_iter().map(|(_, fate)| fate).collect();
        let adjusted = |shown: &str| Fate::Adjusted(shown.into());
        assert_eq!(fates, [adjusted("Pão"), adjusted("1.5"), Fate::Missing, adjusted("3"), Fate::OutOfView]);
    }

    #[test]
    fn a_cell_that_shows_another_value_is_never_taken_for_the_same() {
        for (entry, shown) in [("'00123", "00123"), ("=\"+351-21\"", "+351-21"), ("'x", "x")] {
            assert_eq!(cell_fate(entry, shown), Fate::Exact);
        }
        for (entry, shown) in [
            ("2024-12-25", "12/25/24"),
            ("25/12/2024", "25 Dec 2024"),
            ("3 May", "03/05/26"),
            ("14:30", "02:30:00 PM"),
            ("3.14159", "3.14 €"),
            ("'=A1", "'=A1"),
        ] {
            assert_eq!(cell_fate(entry, shown), Fate::Adjusted(shown.into()));
        }
        for (entry, shown) in [
            ("+351-21-3456", "-3126"),
            ("'00123", "123"),
            ("10-2", "8"),
            ("2024-12-25", "2023-01-02"),
            ("Room 12", "Suite 12"),
            ("Ho", "Hotel"),
            ("12", "13"),
            ("=SOMA(A1)", "#NAME?"),
            ("=1+", "Err:520"),
        ] {
            assert_eq!(cell_fate(entry, shown), Fate::Changed(shown.into()));
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn text_added_on_its_own_lines_is_never_missing(held in "([abé ]{0,4}\n){0,4}", text in "[abé \n]{0,12}") {
            prop_assert_eq!(missing(&held, &text, &format!("{held}{text}")), [""; 0]);
        }
    }
}
