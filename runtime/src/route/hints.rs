//! Orders that name no app and no part of a window, but that talk can't carry out: "set the seats to 3".
//!
//! They decide only a conversation's first message. Later, the same words may be about a page or an answer.

use crate::lexicon::hints::*;
use crate::lexicon::requests::DICTATION;
use crate::lexicon::routing::{CODE, MADE_UP, MAKING};
use crate::phrases::Phrases;
use crate::request::{Clause, Request};
use crate::words::words;

/// A longer request, like one with a colon or several lines, tends to bring the text that it is about.
const MAX_WORDS: usize = 30;
const MAX_LABEL_WORDS: usize = 4;
const MAX_PATH_WORDS: usize = 8;

pub fn hints_at_the_screen(text: &str, request: &Request) -> bool {
    let text = text.trim();
    let length = words(text).len();
    let brings_text = length > MAX_WORDS || brings_its_text(text);
    let is_talk = [&MADE_UP, &CODE, &TONGUES].iter().any(|table| request.has(table));
    let mut orders = request.clauses.iter().filter(|clause| !clause.wonders);
    !is_talk
        && orders.any(|clause| {
            gives_a_text(clause)
                || (!brings_text
                    && (works_a_control(clause) || (length <= MAX_PATH_WORDS && is_a_path(text))))
        })
}

fn brings_its_text(text: &str) -> bool {
    text.contains('\n') || text.contains(": ")
}

/// "Translate this", with no text of its own for "this" to be.
pub fn points_outside(text: &str) -> bool {
    let said = words(&text.to_lowercase().replace("está", "é"));
    let points_at = |at: usize| {
        let points = POINTING.starts(&said[at..]) || ["esta", "estas"].contains(&said[at].as_str());
        points && !PERIODS.starts(&said[at + 1..])
    };
    !brings_its_text(text.trim()) && (0..said.len()).any(points_at)
}

/// Nobody asks for their own words back: "write “back at five”".
pub fn gives_a_text(Clause { words, quoted, .. }: &Clause) -> bool {
    let is_given = |object: &[String]| {
        DICTATION.starts(object) || (!quoted.is_empty() && object.first().is_some_and(String::is_empty))
    };
    NOTING.starts(words) || WRITING.strip(words).is_some_and(is_given)
}

fn works_a_control(Clause { words, .. }: &Clause) -> bool {
    let object =
        |verbs: &Phrases| verbs.strip(words).filter(|object| !object.is_empty() && !VAGUE.starts(object));
    let is_linked = |object: &[String], links: &Phrases| {
        links
            .places(object)
            .any(|link| (1..=MAX_LABEL_WORDS).contains(&link.start) && link.end < object.len())
    };
    COMMANDS.strip(words).is_some_and(|object| object.first().is_none_or(|word| word != "me"))
        || object(&CHOOSING).is_some_and(|object| object.len() <= MAX_LABEL_WORDS)
        || object(&CHANGING).is_some_and(|object| is_linked(object, &TO))
        || object(&ENTERING).is_some_and(|object| is_linked(object, &IN))
        || object(&HEADING).is_some()
        || (A_CONTROL.occurs_in(words) && !MAKING.starts(words) && !ASKING.starts(words))
}

/// "View > Line Numbers", unlike "is 5 > 3".
fn is_a_path(text: &str) -> bool {
    let is_title = |title: &str| title.chars().filter(|letter| letter.is_alphabetic()).count() > 2;
    text.contains('>') && !text.contains(['<', '=', '?']) && text.split('>').all(is_title)
}
