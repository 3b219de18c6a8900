//! Comparing app names as people write them.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use crate::words::{fold, is_invisible};

/// Words that say nothing about which app is meant.
const FILLERS: &[&str] = &[
    "a",
    "an",
    "and",
    "aplicacao",
    "aplicativo",
    "app",
    "application",
    "as",
    "da",
    "das",
    "de",
    "do",
    "dos",
    "e",
    "em",
    "for",
    "meu",
    "minha",
    "my",
    "o",
    "of",
    "os",
    "para",
    "program",
    "programa",
    "the",
    "um",
    "uma",
];

pub(super) fn is_filler(word: &str) -> bool {
    FILLERS.contains(&word)
}

/// The folded words of a text, each with its bytes. "Notepad++" is another word than "Notepad".
pub(super) fn spanned_words(text: &str) -> impl Iterator<Item = (String, Range<usize>)> {
    let separates = |c: char| !(c.is_alphanumeric() || c == '+' || is_combining_mark(c) || is_invisible(c));
    let mut next = 0;
    text.split_inclusive(separates).filter_map(move |piece| {
        let start = next;
        next += piece.len();
        let word = piece.trim_end_matches(separates);
        let folded = if word.is_ascii() { word.to_ascii_lowercase() } else { fold(word) };
        (!folded.is_empty()).then(|| (folded, start..start + word.len()))
    })
}

/// The form in which two spellings of one name are equal, and under which a choice is remembered.
/// GateContext, accents, punctuation and a trailing `.app` or `.desktop` are gone.
pub fn name_key(name: &str) -> String {
    let mut key = String::with_capacity(name.len());
    for (word, span) in spanned_words(name) {
        let is_suffix = matches!(word.as_str(), "app" | "desktop")
            && name[..span.start].ends_with('.')
            && !name[span.end..].contains(char::is_alphanumeric);
        if !is_suffix {
            key.push_str(if key.is_empty() { "" } else { " " });
            key.push_str(&word);
        }
    }
    key
}

/// A key without the articles and the word "app" around it, as in "the Calculator app".
pub(super) fn bare(key: &str) -> String {
    let words: Vec<_> = key.split(' ').skip_while(|word| is_filler(word)).collect();
    let end = words.iter().rposition(|word| !is_filler(word)).map_or(0, |last| last + 1);
    words[..end].join(" ")
}

/// The number of slips between two keys, if they are few enough for one to be a typo of the other.
pub(super) fn typos(written: &str, name: &str) -> Option<usize> {
    let (written_length, name_length) = (written.chars().count(), name.chars().count());
    let allowed = match written_length.max(name_length) {
        0..=3 => 0,
        4..=7 => 1,
        _ => 2,
    };
    (written_length.abs_diff(name_length) <= allowed)
        .then(|| strsim::osa_distance(written, name))
        .filter(|&slips| slips <= allowed)
}
