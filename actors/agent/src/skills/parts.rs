//! Finding the part of a document that a step means. The model names it among numbered lines, and code holds
//! that against the request.

use std::ops::Range;

use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Flags, Observation};
use ploy_runtime::text;
use ploy_runtime::web::{best_passages, sentences};
use ploy_runtime::words::{clip, words};

use crate::matching::{copied, shares_a_word, span, stands_alone, unquoted};
use crate::prompts::FITS;
use crate::run::{Flow, Run, miss};
use crate::step::{Step, named};

const SHOWN_LINES: usize = 30;
const LINE_CHARS: usize = 70;
pub const MAX_PLACES: usize = 20;
/// A wish with these words tells a part by what it says.
static BY_CONTENT: Phrases = Phrases::new(
    "about, mention(s|ing), contain(s|ing), regarding, concerning, that says, saying, sobre, que (fala|diz|menciona|refere)",
);
/// A wish with these tells it by where it is.
static BY_PLACE: Phrases = Phrases::new(
    "first, second, third, fourth, fifth, last, final, top, bottom, title, heading, signature, greeting, all, \
     everything, whole, (line|paragraph)(s|) (1|2|3|4|5|6|7|8|9)",
);

static THE_SELECTION: Phrases = Phrases::new(
    "select(ed|ion), selecionad(o|a)(s|), selecao, (make|put|turn) (this|these), (poe|mete) isto",
);

static FEW_WORDS: Phrases =
    Phrases::new("the (date|word|words|phrase|price|amount|time|figure|value|phone number|deadline)");
static WHOLE_LINES: Phrases =
    Phrases::new("line(s|), paragraph(s|), sentence(s|), title, heading, cent(re|er), align");

pub fn unclear<T>() -> Flow<T> {
    miss(text!("I couldn't tell which part you mean.", "Não percebi a que parte te referes."))
}

pub fn is_by_content(step: &Step) -> bool {
    BY_CONTENT.occurs_in(&words(&step.evidence()))
}

/// Whether the step is about what the person has selected.
pub fn is_of_the_selection(step: &Step, screen: &Observation) -> bool {
    screen.elements.iter().any(|it| it.is(Flags::FOCUSED) && it.selected > 0)
        && THE_SELECTION.occurs_in(&words(&step.evidence()))
}

pub fn is_of_words(step: &Step) -> bool {
    let wish = words(step.wish);
    FEW_WORDS.occurs_in(&wish) && !WHOLE_LINES.occurs_in(&wish) && !step.wish.contains(", ")
}

pub fn is_by_place(step: &Step) -> bool {
    BY_PLACE.occurs_in(&words(step.wish)) && !is_by_content(step)
}

fn filled_lines(whole: &str) -> Vec<&str> {
    whole.lines().filter(|line| !line.trim().is_empty()).collect()
}

/// The start of each line. Of a long document, the first and the last, and those that bear on the request.
pub fn numbered(whole: &str, request: &str) -> String {
    let (lines, telling) = (filled_lines(whole), best_passages(request, whole, 600));
    let is_shown = |&index: &usize| {
        index < SHOWN_LINES - 5
            || index + 5 >= lines.len()
            || sentences(lines[index]).iter().any(|it| telling.contains(it))
    };
    let glimpse = |line: &str| {
        let rest = line.char_indices().nth(LINE_CHARS).map_or("", |(at, _)| &line[at..]);
        clip(line, if shares_a_word(request, rest) { 6 * LINE_CHARS } else { LINE_CHARS })
    };
    let shown = (0..lines.len()).filter(is_shown).map(|it| format!("{}. {}", it + 1, glimpse(lines[it])));
    shown.collect::<Vec<_>>().join("\n")
}

/// The bytes that `all`, `line 2`, `lines 2-4`, `sentence "…"` or `words "…"` means.
pub fn places(whole: &str, part: &str) -> Flow<Vec<Range<usize>>> {
    let (kind, rest) = part.split_once(' ').unwrap_or((part, ""));
    let (lines, span) = (filled_lines(whole), |it: &str| span(whole, it));
    let of_lines = |numbers: &str| {
        let line = |number: &str| lines.get(number.trim().parse::<usize>().ok()?.checked_sub(1)?);
        let (first, last) = numbers.split_once('-').unwrap_or((numbers, numbers));
        Some(span(line(first)?).start..span(line(last)?).end).filter(|span| !span.is_empty())
    };
    let places: Vec<_> = match kind {
        "all" => Vec::from_iter(of_lines(&format!("1-{}", lines.len()))),
        "line" | "paragraph" if unquoted(rest) != rest => {
            Vec::from_iter(lines.iter().copied().find(|it| copied(it, unquoted(rest)).is_some()).map(span))
        }
        "line" | "lines" | "paragraph" => rest.split(',').filter_map(of_lines).collect(),
        "sentence" => {
            let found = sentences(whole).into_iter().find(|it| copied(it, unquoted(rest)).is_some());
            Vec::from_iter(found.map(span))
        }
        _ => {
            let phrase = unquoted(if kind.starts_with("word") { rest } else { part });
            let Some(phrase) = copied(whole, phrase) else {
                return miss(text!(
                    "The document has no {it}.",
                    "O documento não tem {it}.",
                    it = named(phrase)
                ));
            };
            whole.matches(phrase).map(span).filter(|it| stands_alone(whole, it)).collect()
        }
    };
    if (1..=MAX_PLACES).contains(&places.len()) { Ok(places) } else { unclear() }
}

/// Whether the step means a text: by its words, or else by the model's judgement of that text alone.
pub fn is_meant(run: &mut Run, step: &Step, text: &str) -> Flow<bool> {
    Ok(shares_a_word(&step.evidence(), text) || fits(run, step, text)?)
}

/// Whether the one line above a list is an item of it. A model takes any list's first line for a title.
pub fn lacks_its_first_item(run: &mut Run, step: &Step, above: &str) -> Flow<bool> {
    let Some(line) =
        above.strip_suffix('\n').filter(|it| !it.is_empty() && !it.contains('\n') && !it.ends_with(':'))
    else {
        return Ok(false);
    };
    Ok(line.starts_with(char::is_lowercase)
        || !shares_a_word(&step.evidence(), line) && fits(run, step, line)?)
}

fn fits(run: &mut Run, step: &Step, text: &str) -> Flow<bool> {
    let description = step.wish.split_once(' ').map_or(step.wish, |(_, rest)| rest);
    let message = format!("Description: {description}\nText: {}", clip(text, 300));
    run.pick(&FITS, &message, &[("yes", true), ("no", false)])
}
