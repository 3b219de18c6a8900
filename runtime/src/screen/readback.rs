//! Reads typed text back from the app, line by line or cell by cell.

use serde::{Deserialize, Serialize};

use super::target::find_again;
use super::tree::visible;
use super::{Element, Flags, Observation, Role};
use crate::gate::kinds::AppKind;
use crate::gate::labels::{self, Effect};
use crate::lexicon::things::CHAT_BOX;
use crate::words::{one_line, words};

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
}

impl ReadBack {
    pub fn with_fate(&self, wanted: fn(&Fate) -> bool) -> impl Iterator<Item = &String> {
        let lines = if let Self::Read(lines) = self { &lines[..] } else { &[] };
        lines.iter().filter(move |(_, fate)| wanted(fate)).map(|(line, _)| line)
    }

    pub fn missing(&self) -> impl Iterator<Item = &String> {
        self.with_fate(|fate| *fate == Fate::Missing)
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
    if let Some(corner) = target.cell.filter(|_| target.is(Flags::IN_GRID)) {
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

/// Whether `after` is `before` with something added in one place.
fn is_insertion(before: &str, after: &str) -> bool {
    let shared = before.bytes().zip(after.bytes()).take_while(|(old, new)| old == new).count();
    after.len() >= before.len() && after.as_bytes().ends_with(&before.as_bytes()[shared..])
}

fn read_lines(typed: &str, held: &str, shown: &str) -> Vec<(String, Fate)> {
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
            cells.push((
                entry.to_owned(),
                cell.map_or(Fate::OutOfView, |cell| cell_fate(entry, cell.text().trim())),
            ));
        }
    }
    // With no tab or line break after it, the last entry is still in the cell's editor.
    if let Some((entry, fate @ Fate::Missing)) = cells.last_mut().filter(|_| !typed.ends_with(['\t', '\n'])) {
        let editors = after.elements.iter().filter(|it| it.cell.is_none() && it.value.is_some());
        let mut fates = editors.filter(|it| uncorrected(it.text()) == uncorrected(entry));
        *fate = fates.next().map_or(Fate::Missing, |editor| cell_fate(entry, editor.text().trim()));
    }
    cells
}

fn cell_fate(entry: &str, shown: &str) -> Fate {
    let has_digit = |text: &str| text.contains(|it: char| it.is_ascii_digit());
    let is_date_or_time = has_digit(entry)
        && !entry.contains(char::is_alphabetic)
        && entry.trim_start_matches('-').contains(['/', '-', ':']);
    let is_computed = (entry.starts_with('=') && !shown.is_empty()) || (is_date_or_time && has_digit(shown));
    if shown == entry {
        Fate::Exact
    } else if is_computed
        || is_reworked(&uncorrected(entry), &uncorrected(shown))
        || same_number(entry, shown)
    {
        Fate::Adjusted(shown.to_owned())
    } else {
        Fate::Missing
    }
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
        '–' | '—' | '−' | '•' => '-',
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
    let readings = |text: &str| {
        let bare = uncorrected(text).replace([' ', '€', '$', '£', '%'], "");
        [bare.replace(',', ""), bare.replace('.', "").replace(',', ".")].map(|it| it.parse::<f64>().ok())
    };
    readings(typed).iter().zip(readings(shown)).any(|(typed, shown)| typed.is_some() && *typed == shown)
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
        check(held, text, shown).missing().cloned().collect()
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

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn text_added_on_its_own_lines_is_never_missing(held in "([abé ]{0,4}\n){0,4}", text in "[abé \n]{0,12}") {
            prop_assert_eq!(missing(&held, &text, &format!("{held}{text}")), [""; 0]);
        }
    }
}
