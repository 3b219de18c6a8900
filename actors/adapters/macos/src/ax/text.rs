//! An element's text. The API counts UTF-16 units, and Ploy counts characters.

use ploy_ports::platform::Answer;
use ploy_runtime::screen::style::Caret;
use ploy_runtime::screen::{Excerpt, MAX_FOCUSED_VALUE_CHARS};

use super::reader::Reader;
use crate::system::{Trees, Value};

/// A longer text is fetched in parts. Its offsets are then the API's, which run ahead by one for each emoji.
const MAX_WHOLE_UNITS: usize = 200_000;

/// Where an excerpt starts.
#[derive(Clone, Copy)]
enum Start {
    Character(usize),
    /// So that this UTF-16 offset falls near its end.
    Before(usize),
}

/// Up to `limit` characters from an offset.
pub fn from<S: Trees>(
    reader: &Reader<S>,
    of: &S::Element,
    start: usize,
    limit: usize,
) -> Answer<Option<Excerpt>> {
    read(reader, of, Start::Character(start), limit)
}

/// The part of a text where typing has been going on.
pub fn around_caret<S: Trees>(reader: &Reader<S>, of: &S::Element) -> Answer<Option<Excerpt>> {
    let selection = reader.one(of, "AXSelectedTextRange")?.pair();
    let caret = selection.map_or(usize::MAX, |(start, length)| (start + length) as usize);
    read(reader, of, Start::Before(caret), MAX_FOCUSED_VALUE_CHARS)
}

/// The words at a selection, which is its start and its length.
pub fn caret<S: Trees>(reader: &Reader<S>, of: &S::Element, (start, length): (f64, f64)) -> Answer<Caret> {
    let (start, most) = (start as usize, Caret::CHARS as usize);
    let words = |from: usize, to: usize| match from < to {
        true => reader.ask(|system| system.text_between(of, from, to)).map(Option::unwrap_or_default),
        false => Ok(String::new()),
    };
    let selected = words(start, start.saturating_add(most.min(length as usize)))?;
    Ok(Caret { before: words(start.saturating_sub(most), start)?, selected, style: None })
}

fn read<S: Trees>(
    reader: &Reader<S>,
    of: &S::Element,
    start: Start,
    limit: usize,
) -> Answer<Option<Excerpt>> {
    let before =
        |caret: usize, total: usize| caret.saturating_add(limit / 8).min(total).saturating_sub(limit);
    let units = reader.one(of, "AXNumberOfCharacters")?.number().unwrap_or(0.0) as usize;
    let (text, start, total) = if units > MAX_WHOLE_UNITS {
        let start = match start {
            Start::Character(start) => start.min(units),
            Start::Before(caret) => before(caret, units),
        };
        let end = start.saturating_add(limit).min(units);
        let Some(text) = reader.ask(|system| system.text_between(of, start, end))? else { return Ok(None) };
        (text, start, units)
    } else {
        let whole = match reader.one(of, "AXValue")? {
            Value::Text(text) => text,
            Value::Number(number) => number.to_string(),
            _ => return Ok(None),
        };
        let total = whole.chars().count();
        let start = match start {
            Start::Character(start) => start.min(total),
            Start::Before(caret) => before(characters_in(&whole, caret), total),
        };
        (whole.chars().skip(start).take(limit).collect(), start, total)
    };
    let narrow = |count: usize| count.try_into().unwrap_or(u32::MAX);
    Ok(Some(Excerpt { text, start: narrow(start), total: narrow(total) }))
}

fn characters_in(text: &str, units: usize) -> usize {
    let mut passed = 0;
    let is_within = |character: &char| {
        passed += character.len_utf16();
        passed <= units
    };
    text.chars().take_while(is_within).count()
}
