//! The tables and lists in a text, as entries whose like figures have one label.

use std::cmp::Reverse;

use ploy_runtime::phrases::Phrases;
use ploy_runtime::web::{rank, sentences};
use ploy_runtime::words::words;

use crate::amounts::{Amount, MONEY, amounts};
use crate::matching::covers;
use crate::table::CELL_BREAK;

/// Fewer like lines, or longer ones, are prose.
const MIN_LINES: usize = 3;
const MIN_ROWS: usize = 2;
const MAX_CARD_LINES: usize = 5;
/// A page's short items are read in one line, with this between them.
const ITEM_BREAK: &str = " · ";
const MAX_LINE_CHARS: usize = 250;
/// What parts an entry's name from the rest, within this many bytes.
const NAME_MARKS: [&str; 4] = [": ", " – ", " — ", " - "];
const MAX_NAME_BYTES: usize = 70;
const MAX_LEAD_BYTES: usize = 35;
static UP_TO: Phrases = Phrases::new("up to, under, less than, or less, ate, menos de");
static FROM: Phrases =
    Phrases::new("over, above, from, more than, or more, mais de, ou mais, a partir, acima");
static FREE: Phrases = Phrases::new("free, gratis, gratuit(o|a)");
static UNLIMITED: Phrases = Phrases::new("unlimited, ilimitad(o|a)(s|)");

#[derive(Debug)]
pub struct Entry {
    pub name: String,
    /// All that is said of it, with any headings.
    pub text: String,
    pub figures: Vec<Figure>,
    pub is_a_row: bool,
}

#[derive(Debug)]
pub struct Figure {
    /// Its column's heading. In a list, its unit and its place among those of that unit.
    pub label: String,
    /// With the words around it.
    pub shown: String,
    pub amount: Amount,
}

impl Entry {
    pub fn amount(&self, label: &str) -> Option<&Amount> {
        self.figures.iter().find(|it| it.label == label).map(|it| &it.amount)
    }

    /// Whether its name is a band, such as "5 to 10 kg", that holds an amount.
    fn is_the_band_of(&self, amount: &Amount) -> bool {
        let (ends, own) = (amounts(&self.name), words(&self.name));
        let Some(last) = ends.last().filter(|it| it.unit == amount.unit) else { return false };
        match &ends[..] {
            // The first figure may leave its unit to the second.
            [first, _] if first.unit == last.unit => (first.value()..=last.value()).contains(&amount.value()),
            [first, _] => (first.number * last.scale..=last.value()).contains(&amount.value()),
            [_] if UP_TO.occurs_in(&own) => amount.value() <= last.value(),
            [_] => FROM.occurs_in(&own) && amount.value() >= last.value(),
            _ => false,
        }
    }
}

/// A table or a list, and the line above it.
struct Listing {
    heading: String,
    entries: Vec<Entry>,
}

impl Listing {
    fn labels(&self) -> Vec<&str> {
        self.entries[0].figures.iter().map(|it| it.label.as_str()).collect()
    }
}

/// Those that bear most on a question first. Like ones in a row, as a menu's courses, are one, unless the question names
/// some by their headings.
pub fn listings(text: &str, question: &str) -> Vec<Vec<Entry>> {
    let lines = with_cards_joined(
        text.lines().flat_map(|it| it.split(ITEM_BREAK)).map(str::trim).filter(|it| !it.is_empty()).collect(),
    );
    let (mut found, mut above): (Vec<Vec<Listing>>, _) = (Vec::new(), "");
    let mut between = usize::MAX;
    for run in lines.chunk_by(|one, other| are_alike(one, other)) {
        if run.len() > 1 {
            let entries = if run[0].contains(CELL_BREAK) {
                table(run)
            } else {
                run.iter().map(|it| item(it)).collect()
            };
            let listing = Listing { heading: above.to_owned(), entries };
            match found.last_mut() {
                Some(like) if between == 1 && like[0].labels() == listing.labels() => like.push(listing),
                _ => found.push(vec![listing]),
            }
            between = 0;
        } else {
            between = between.saturating_add(1);
        }
        above = &run[run.len() - 1];
    }
    let found = found.into_iter().map(|like| joined(like, question));
    let found: Vec<_> = found
        .filter(|it| it.entries.len() >= if it.entries[0].is_a_row { MIN_ROWS } else { MIN_LINES })
        .collect();
    let words =
        |it: &Listing| it.entries.iter().fold(it.heading.clone(), |all, entry| all + " " + &entry.text);
    let words: Vec<_> = found.iter().map(words).collect();
    let ranked = rank(question, &words.iter().map(String::as_str).collect::<Vec<_>>());
    let place = |index| ranked.iter().position(|it| it.0 == index).unwrap_or(usize::MAX);
    let mut found: Vec<_> = found.into_iter().map(|it| it.entries).enumerate().collect();
    found.sort_by_key(|(index, entries)| (place(*index), Reverse(entries.len())));
    found.into_iter().map(|(_, entries)| entries).collect()
}

/// The bands that hold a figure of the question's, which a model can't tell. On an edge, that is the lower band.
pub fn bands(text: &str, question: &str) -> Vec<Entry> {
    let (asked, mut found) = (amounts(question), Vec::new());
    if asked.is_empty() {
        return found;
    }
    for entries in listings(text, question) {
        let mut follows_one = false;
        found.extend(entries.into_iter().filter(|entry| {
            let holds = asked.iter().any(|it| entry.is_the_band_of(it));
            !std::mem::replace(&mut follows_one, holds) && holds
        }));
    }
    found
}

fn joined(mut like: Vec<Listing>, question: &str) -> Listing {
    if like.len() > 1 {
        for Listing { heading, entries } in like.iter_mut().filter(|it| is_a_heading(&it.heading)) {
            entries.iter_mut().for_each(|it| it.text = format!("{} ({heading})", it.text));
        }
    }
    let is_named = |it: &Listing| is_a_heading(&it.heading) && covers(question, &it.heading);
    if like.iter().any(is_named) {
        like.retain(is_named);
    }
    let heading = like.iter().map(|it| it.heading.as_str()).collect::<Vec<_>>().join(" ");
    Listing { heading, entries: like.into_iter().flat_map(|it| it.entries).collect() }
}

fn is_a_heading(line: &str) -> bool {
    (1..=MAX_NAME_BYTES).contains(&line.len())
        && !line.ends_with(['.', '!', '?'])
        && !line.contains(CELL_BREAK)
        && name_of(line).is_none()
        && amounts(line).iter().all(|it| it.unit.is_empty())
}

/// The lines, with each of a row of cards made one line. A card is a name over a few lines, as many as its neighbours have.
fn with_cards_joined(lines: Vec<&str>) -> Vec<String> {
    let parts: Vec<_> = lines.chunk_by(|_, next| !is_a_heading(next)).collect();
    let is_a_card = |part: &[&str]| {
        is_a_heading(part[0])
            && (2..=MAX_CARD_LINES).contains(&part.len())
            && !part[1..].windows(2).any(|pair| are_alike(pair[0], pair[1]))
    };
    let rows = parts.chunk_by(|one, other| is_a_card(one) && is_a_card(other) && one.len() == other.len());
    let lines_of = |row: &[&[&str]]| -> Vec<String> {
        match row.len() >= MIN_LINES {
            true => row.iter().map(|card| format!("{}: {}", card[0], card[1..].join("; "))).collect(),
            false => row.concat().into_iter().map(str::to_owned).collect(),
        }
    };
    rows.flat_map(lines_of).collect()
}

fn name_of(line: &str) -> Option<&str> {
    NAME_MARKS
        .iter()
        .filter_map(|mark| line.find(mark))
        .min()
        .filter(|&at| at <= MAX_NAME_BYTES)
        .map(|at| &line[..at])
}

fn are_alike(one: &str, other: &str) -> bool {
    let cells = |line: &str| line.matches(CELL_BREAK).count();
    if cells(one) > 0 || cells(other) > 0 {
        return cells(one) == cells(other);
    }
    let shape =
        |line: &str| (name_of(line).is_some(), line.ends_with('.'), line.chars().count() <= MAX_LINE_CHARS);
    let units = |line: &str| amounts(line).into_iter().map(|it| it.unit).collect::<Vec<_>>();
    match shape(one) {
        own if own != shape(other) => false,
        (true, _, true) => true,
        (false, false, true) => units(one).iter().any(|it| !it.is_empty() && units(other).contains(it)),
        // As a directory's entries are: a name, and then as many sentences as the next has.
        (false, true, true) => {
            let is_named = |line: &str| lead_of(line).len() <= MAX_LEAD_BYTES;
            is_named(one)
                && is_named(other)
                && sentences(one).len() > 1
                && sentences(one).len() == sentences(other).len()
        }
        _ => false,
    }
}

fn lead_of(line: &str) -> &str {
    line.split([',', '.']).next().unwrap_or(line)
}

fn item(line: &str) -> Entry {
    let mut figures: Vec<Figure> = Vec::new();
    let ends: Vec<_> =
        [", ", ": ", ". ", "; ", " – ", " - "].iter().flat_map(|it| line.match_indices(it)).collect();
    for amount in amounts(line) {
        let after_marks = ends.iter().map(|(at, mark)| at + mark.len());
        let start = after_marks.filter(|&at| at <= amount.span.start).max().unwrap_or(0);
        let end = ends.iter().map(|it| it.0).filter(|&at| at >= amount.span.end).min().unwrap_or(line.len());
        let place = figures.iter().filter(|it| it.amount.unit == amount.unit).count();
        let (label, words) = (format!("{} {place}", amount.unit), &line[start..end]);
        // Two figures of one phrase are told apart.
        let shown = if amounts(words).len() > 1 {
            format!("{} ({words})", &line[amount.span.clone()])
        } else {
            words.to_owned()
        };
        figures.push(Figure { label, shown, amount });
    }
    let name = name_of(line).unwrap_or(lead_of(line));
    Entry { name: name.to_owned(), text: line.to_owned(), figures, is_a_row: false }
}

fn table(lines: &[String]) -> Vec<Entry> {
    let mut rows: Vec<Vec<_>> = lines.iter().map(|line| line.split(CELL_BREAK).collect()).collect();
    let columns: Vec<Vec<_>> =
        (0..rows[0].len()).map(|at| rows.iter().map(|row| row[at]).collect()).collect();
    // Where each row has one unit and no column does, the things are the columns.
    if mixed(&rows) < mixed(&columns) {
        rows = columns;
    }
    let entry = |row: &Vec<&str>| {
        let labelled =
            || rows[0].iter().zip(row).map(|(heading, cell)| (*heading, *cell, format!("{heading}: {cell}")));
        let figure = |(heading, cell, shown): (&str, &str, String)| {
            Some(Figure { label: heading.to_owned(), shown, amount: in_cell(cell)? })
        };
        let rest: Vec<_> = labelled().skip(1).map(|(.., shown)| shown).collect();
        let text = format!("{} ({})", row[0], rest.join("; "));
        Entry {
            name: row[0].to_owned(),
            text,
            figures: labelled().filter_map(figure).collect(),
            is_a_row: true,
        }
    };
    rows[1..].iter().map(entry).collect()
}

/// How many lines have figures of more than one unit, without the headings.
fn mixed(lines: &[Vec<&str>]) -> usize {
    let is_mixed = |line: &&Vec<&str>| {
        let units: Vec<_> = line[1..].iter().filter_map(|cell| in_cell(cell)).map(|it| it.unit).collect();
        units.iter().any(|unit| *unit != units[0])
    };
    lines[1..].iter().filter(is_mixed).count()
}

fn in_cell(cell: &str) -> Option<Amount> {
    let in_words = [(&FREE, MONEY, 0.0), (&UNLIMITED, "", f64::INFINITY)];
    let named = in_words.into_iter().find(|(said, ..)| said.is_all_of(&words(cell)));
    let named =
        named.map(|(_, unit, number)| Amount { span: 0..cell.len(), unit: unit.into(), number, scale: 1.0 });
    named.or_else(|| amounts(cell).into_iter().next())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, question: &str, label: &str) -> Vec<(String, f64)> {
        let first = listings(text, question).swap_remove(0);
        first.iter().map(|it| (it.name.clone(), it.amount(label).unwrap().value())).collect()
    }

    #[test]
    fn a_list_ends_where_its_lines_stop_being_alike() {
        let text =
            "Prices are for 2 people.\nOak: 1,2 kg, £30\nFir: £45, 900 g\nAsh: 2 kg, £8\nA deposit is £5.";
        assert_eq!(
            read(text, "", "money 0"),
            [("Oak".into(), 30.0), ("Fir".into(), 45.0), ("Ash".into(), 8.0)]
        );
        assert_eq!(read(text, "", "weight 0")[1].1, 900.0);
        assert!(listings("It is 3 m tall.\nIt is 4 m wide.\nThe door is 2 m.", "").is_empty());
    }

    #[test]
    fn like_sections_are_one_list_unless_one_is_named() {
        let menu = "Soups\nLeek — £4 · Pea — £5 · Oxtail — £6\nPuddings\nTart — £7 · Fool — £3";
        assert_eq!(read(menu, "the dearest dish", "money 0").len(), 5);
        assert_eq!(read(menu, "the dearest soup", "money 0").len(), 3);
    }

    #[test]
    fn a_figure_is_in_one_band() {
        let fees =
            "Stay | Fee\nUp to 30 min | £1\n30 min to 4 hours | £5\n4 to 12 hours | £9\nOver 12 hours | £20";
        let fee = |stay| bands(fees, stay).iter().map(|it| it.amount("Fee").unwrap().value()).sum::<f64>();
        assert_eq!(
            ["20 minutes", "4 hours", "6 hours", "2 days", "6 people"].map(fee),
            [1.0, 5.0, 9.0, 20.0, 0.0]
        );
    }

    #[test]
    fn a_name_over_its_lines_is_an_entry() {
        let cards = "Our huts.\nOak\nSleeps 2.\n£30\nFir\nSleeps 4.\n£45\nAsh\nSleeps 1.\n£8";
        assert_eq!(
            read(cards, "", "money 0"),
            [("Oak".into(), 30.0), ("Fir".into(), 45.0), ("Ash".into(), 8.0)]
        );
    }

    #[test]
    fn a_tables_things_are_its_rows_or_its_columns() {
        let wanted = [("Lite".into(), 0.0), ("Plus".into(), 9.0)];
        assert_eq!(read("Plan | Space | Price\nLite | 5 GB | Free\nPlus | 1 TB | $9", "", "Price"), wanted);
        assert_eq!(read("Plan | Lite | Plus\nSpace | 5 GB | 1 TB\nPrice | Free | $9", "", "Price"), wanted);
    }

    #[test]
    fn of_two_tables_the_one_that_is_asked_about_comes_first() {
        let text =
            "Day | Opens\nMon | 9:00\nTue | 8:00\nWed | 7:00\nTickets\nFor | Cost\nAdult | £5\nChild | £2";
        assert_eq!(read(text, "the cheapest ticket", "Cost").len(), 2);
        assert_eq!(read(text, "anything else", "Opens").len(), 3);
    }
}
