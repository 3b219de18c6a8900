//! Steps on a spreadsheet: formulas said in words, and several values along a row or a column.

use ploy_ports::{Completion, CompletionError};
use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Element, Flags, Observation};
use ploy_runtime::tools::{Call, TypeText};

use super::controls::{click, reachable};
use super::desktop::{Move, StepOnScreen};
use super::fields::{Fields, usual_target};
use super::sentence::{QUOTE, Sentence};
use super::sums::arithmetic;
use super::verbs::{ARTICLES, INSIDE, Verb, number, ordinal};
use super::writing::names_a_kind;

/// Functions have other names in other languages, so a sum is spelt out, up to this many cells.
const MAX_SUMMED_CELLS: usize = 200;

static SUM: Phrases = Phrases::new("sum (up|), total, add (up|), som(a|e|ar), somatorio");
static MEAN: Phrases = Phrases::new("average, mean, media");
static PRODUCT: Phrases = Phrases::new("product, multiply, produto, multipli(ca|que|car)");
static UP_TO: Phrases = Phrases::new("::, :, to, through, a, ate");
static OPERAND_WORDS: Phrases = Phrases::new(
    "calculate, compute, calcul(a|e|ar), a formula (for|with|that|), uma formula (para|com|), the, their, its, of, from, and, \
     by, them, both, those, these, two, cell(s|), number(s|), value(s|), above, o, a, os, as, sua, de, do, da, dos, das, e, \
     por, com, del(es|as), dois, celula(s|), numero(s|), valores, acima",
);
static COLUMN: Phrases = Phrases::new("column, coluna");
static ROW: Phrases = Phrases::new("row, linha");
static ALONG: Phrases = Phrases::new("down, across, along, ao longo da");
static HEADINGS: Phrases =
    Phrases::new("(the|) (columns|headers|headings), (as|) colunas, (os|) (cabecalhos|titulos)");
static CELL: Phrases = Phrases::new("(the|) cell(s|), (a|as|) celula(s|)");

/// Row and column from 0.
type Position = (u32, u32);

/// The cell that a word such as `b12` names.
pub fn position(word: &str) -> Option<Position> {
    let (column, row) = word.split_at_checked(1)?;
    Some((row.parse::<u32>().ok()?.checked_sub(1)?, column_of(column)?))
}

fn column_of(letter: &str) -> Option<u32> {
    matches!(letter.as_bytes(), [b'a'..=b'z']).then(|| u32::from(letter.as_bytes()[0] - b'a'))
}

fn name((row, column): Position) -> String {
    format!("{}{}", char::from(b'A' + column.min(25) as u8), row + 1)
}

fn cells(screen: &Observation) -> impl Iterator<Item = (u32, Position, &Element)> {
    let in_grid = reachable(screen).filter(|(_, element)| element.is(Flags::IN_GRID));
    in_grid.filter_map(|(number, element)| Some((number, element.cell?, element)))
}

/// Text for cells: a line is a row, and a list's bullet would start a formula.
pub fn rows(text: &str) -> String {
    text.lines()
        .filter(|line| !line.is_empty())
        .flat_map(|line| [line.strip_prefix("- ").unwrap_or(line), "\n"])
        .collect()
}

impl StepOnScreen<'_> {
    /// The formula for words such as "the sum of A1 to A3", in the cell `at`.
    pub fn formula(&self, words: &Sentence, at: Option<Position>) -> Option<String> {
        let (mut kind, mut operands, mut index) = (None, Vec::<Position>::new(), 0);
        while let Some(word) = words.words.get(index) {
            let last =
                words.end_of(&UP_TO, index).and_then(|end| Some((end, position(words.words.get(end)?)?)));
            let named = [&SUM, &MEAN, &PRODUCT]
                .into_iter()
                .find_map(|names| Some((names, words.end_of(names, index)?)));
            index = match (position(word), operands.last().copied().zip(last), named) {
                (Some(cell), ..) => {
                    operands.push(cell);
                    index + 1
                }
                (_, Some((first, (end, last))), _) => {
                    let range = (first.0..=last.0)
                        .flat_map(|row| (first.1..=last.1).map(move |column| (row, column)));
                    operands.extend(range.skip(1).take(MAX_SUMMED_CELLS));
                    end + 1
                }
                (.., Some((names, end))) => {
                    kind = Some(names);
                    end
                }
                _ if word == "," => index + 1,
                _ => words.end_of(&OPERAND_WORDS, index)?,
            };
        }
        // "Total" alone is a heading.
        let kind = kind.filter(|_| words.len() > 1)?;
        if operands.is_empty() {
            operands = self.numbers_before(at?);
        }
        let names: Vec<String> = operands.iter().copied().map(name).collect();
        (2..=MAX_SUMMED_CELLS).contains(&names.len()).then(|| match kind {
            _ if std::ptr::eq(kind, &MEAN) => format!("=({})/{}", names.join("+"), names.len()),
            _ if std::ptr::eq(kind, &PRODUCT) => format!("={}", names.join("*")),
            _ => format!("={}", names.join("+")),
        })
    }

    /// The numbers above a cell, or else those to its left.
    fn numbers_before(&self, (row, column): Position) -> Vec<Position> {
        let is_number =
            |cell: &Element| cell.text().trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
        let numbers: Vec<Position> =
            cells(self.screen).filter(|(.., cell)| is_number(cell)).map(|(_, at, _)| at).collect();
        let above: Vec<Position> =
            numbers.iter().copied().filter(|at| at.1 == column && at.0 < row).collect();
        if above.len() > 1 {
            above
        } else {
            numbers.into_iter().filter(|at| at.0 == row && at.1 < column).collect()
        }
    }

    pub fn on_sheet(&self, model: &mut dyn Completion) -> Result<Option<Move>, CompletionError> {
        let (step, object) = (self.step, self.step.object.trimmed());
        if cells(self.screen).next().is_none() {
            return Ok(None);
        }
        let number_at =
            |wanted| cells(self.screen).find(|(_, at, _)| *at == wanted).map(|(number, ..)| number);
        let typed = |text: String, at| {
            Some(Move::Last(Call::TypeText(TypeText { text, element: Some(number_at(at)?), replace: false })))
        };
        let mut links = INSIDE.places(&object.words).chain(ALONG.places(&object.words));
        let placed =
            links.find_map(|link| Some((object.part(..link.start), stretch(&object.part(link.end..))?)));
        let (what, place) = placed
            .map_or((object.clone(), stretch(&step.place.after(&INSIDE))), |(what, place)| {
                (what.trimmed(), Some(place))
            });
        let focus = usual_target(self.screen).and_then(|(_, cell)| cell.cell);
        Ok(match (step.verb, place) {
            (Verb::Calculate | Verb::Write, Some((at, Spread::One)))
                if step.verb == Verb::Calculate || SUM.starts(&step.action.words) =>
            {
                let said = Sentence::read(&format!("{} {}", step.action.written(), what.written()));
                let sum = || {
                    Some(format!("={}", arithmetic(&what, &step.action, self.task.lang)?))
                        .filter(|_| step.verb == Verb::Calculate)
                };
                self.formula(&said, Some(at)).or_else(sum).and_then(|formula| typed(formula + "\n", at))
            }
            (Verb::Calculate, None) => focus.and_then(|at| {
                let sum = || Some(format!("={}", arithmetic(&what, &step.action, self.task.lang)?));
                let is_free =
                    cells(self.screen).any(|(_, other, cell)| other == at && cell.text().is_empty());
                typed(
                    self.formula(&step.whole.trimmed(), Some(at)).or_else(sum).filter(|_| is_free)? + "\n",
                    at,
                )
            }),
            (
                Verb::Write | Verb::Compose | Verb::Fill,
                Some((at, spread @ (Spread::Down | Spread::Across))),
            ) => {
                let items = what.after(&HEADINGS).items();
                let text = if items.len() > 1 && !names_a_kind(&what) {
                    items.iter().map(Sentence::text).collect::<Vec<_>>().join("\n")
                } else {
                    self.text(&what, model)?
                };
                let text = rows(&text);
                typed(
                    if spread == Spread::Across { text.trim_end().replace('\n', "\t") + "\n" } else { text },
                    at,
                )
            }
            // "A table with the columns Name and Age."
            (Verb::Write | Verb::Compose, None) => {
                HEADINGS.places(&object.words).next().zip(focus).and_then(|(headings, at)| {
                    let items: Vec<String> =
                        object.part(headings.end..).items().iter().map(Sentence::text).collect();
                    typed(items.join("\t") + "\n", at).filter(|_| items.len() > 1)
                })
            }
            (Verb::Clear, _) => match (
                Fields::on(self.screen).named(&object).filter(|(_, cell)| cell.is(Flags::IN_GRID)),
                self.part,
            ) {
                (Some((number, _)), 0) => Some(Move::More(click(number))),
                (Some(_), _) => self.keys("delete").map(Move::Last),
                (None, _) => None,
            },
            _ => None,
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Spread {
    One,
    Down,
    Across,
}

/// Where "cell B2", "column A", "the first row" or "A1 to A3" starts, and which way it goes.
fn stretch(words: &Sentence) -> Option<(Position, Spread)> {
    let words = words.trimmed().after(&CELL);
    // "A" is a column as well as an article.
    let words = if words.len() > 2 { words.after(&ARTICLES) } else { words };
    let counted =
        |word: &str| u32::try_from(ordinal(word, 26).or_else(|| number(word)?.checked_sub(1))?).ok();
    let beside = |kind: &Phrases| {
        [words.after(kind), words.before(kind)].into_iter().find(|rest| rest.len() == 1 && words.len() == 2)
    };
    match (&words.words[..], beside(&COLUMN), beside(&ROW)) {
        (_, Some(rest), _) => {
            Some(((0, column_of(&rest.words[0]).or_else(|| counted(&rest.words[0]))?), Spread::Down))
        }
        (_, _, Some(rest)) => Some(((counted(&rest.words[0])?, 0), Spread::Across)),
        ([cell], ..) if cell != QUOTE => Some((position(cell)?, Spread::One)),
        ([first, _, last], ..) if words.end_of(&UP_TO, 1).is_some() => {
            let (first, last) = (position(first)?, position(last)?);
            Some((first, if first.0 == last.0 { Spread::Across } else { Spread::Down }))
        }
        _ => {
            let listed = words
                .items()
                .iter()
                .map(|item| position(&item.text().to_lowercase()))
                .collect::<Option<Vec<_>>>()?;
            let follows = |(down, across)| {
                listed.len() > 1
                    && listed
                        .windows(2)
                        .all(|pair| pair[1] == (pair[0].0.saturating_add(down), pair[0].1 + across))
            };
            [((1, 0), Spread::Down), ((0, 1), Spread::Across)]
                .into_iter()
                .find(|(step, _)| follows(*step))
                .map(|(_, spread)| (listed[0], spread))
        }
    }
}
