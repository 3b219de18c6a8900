//! A request as folded words that remember how they were written, so that any run can be typed exactly.

use std::ops::{Bound, RangeBounds};

use ploy_runtime::phrases::Phrases;
use ploy_runtime::words::{fold, is_invisible};

/// The word that stands for a whole quotation.
pub const QUOTE: &str = "\"";
const QUOTE_MARKS: [(char, char); 6] =
    [('"', '"'), ('“', '”'), ('«', '»'), ('‘', '’'), ('\'', '\''), ('`', '`')];

const SHORTHAND: [(&str, &str); 9] = [
    ("u", "you"),
    ("abt", "about"),
    ("smth", "something"),
    ("msg", "message"),
    ("q", "que"),
    ("pq", "porque"),
    ("pra", "para"),
    ("dps", "depois"),
    ("tb", "tambem"),
];

#[derive(Clone, Debug, Default)]
struct Piece {
    /// What stood between it and the word before.
    gap: String,
    written: String,
}

/// Punctuation marks and line breaks are words too. One inside a name or a number, as in `a.txt`, is
/// written twice (`..`), so that it ends nothing.
#[derive(Clone, Debug, Default)]
pub struct Sentence {
    pub words: Vec<String>,
    pieces: Vec<Piece>,
}

fn in_word(character: char) -> bool {
    character.is_alphanumeric() || ('\u{300}'..='\u{36f}').contains(&character)
}

fn spelt_out(word: String) -> String {
    SHORTHAND.iter().find(|(short, _)| *short == word).map_or(word, |(_, long)| (*long).to_owned())
}

pub fn is_punctuation(word: &str) -> bool {
    matches!(word, "," | "." | ";" | ":" | "!" | "?" | "\n")
}

/// The length of the quotation that `text` starts with. An apostrophe inside a word closes none.
fn quotation(text: &str) -> Option<usize> {
    let &(open, close) = QUOTE_MARKS.iter().find(|(open, _)| text.starts_with(*open))?;
    let ends = text.match_indices(close).map(|(at, mark)| at + mark.len());
    ends.filter(|&end| end > open.len_utf8()).find(|&end| !text[end..].starts_with(in_word))
}

/// The text as one quotation, in marks that it doesn't hold.
pub fn quoted(text: &str) -> Option<String> {
    let (open, close) = QUOTE_MARKS.iter().find(|(open, close)| !text.contains([*open, *close]))?;
    Some(format!("{open}{text}{close}"))
}

impl Sentence {
    pub fn read(text: &str) -> Self {
        let text = text.trim_matches(|c: char| c.is_whitespace() || is_invisible(c)).replace("\r\n", "\n");
        let (mut sentence, mut gap, mut rest) = (Self::default(), String::new(), text.as_str());
        while let Some(first) = rest.chars().next() {
            let after = &rest[first.len_utf8()..];
            let follows_word =
                gap.is_empty() && sentence.words.last().is_some_and(|word| word.ends_with(in_word));
            let joins =
                follows_word && matches!(first, '-' | '\'' | '’') && after.starts_with(char::is_alphabetic);
            if joins || is_invisible(first) || (first.is_whitespace() && first != '\n') {
                gap.push(first);
                rest = after;
                continue;
            }
            let quoted = quotation(rest).filter(|_| !follows_word);
            let word_length = rest.find(|c| !in_word(c)).unwrap_or(rest.len());
            let (written, remainder) = rest.split_at(quoted.unwrap_or(word_length.max(first.len_utf8())));
            sentence.words.push(match written {
                _ if quoted.is_some() => QUOTE.to_owned(),
                "\n" => written.to_owned(),
                QUOTE => written.repeat(2),
                _ if is_punctuation(written) && after.starts_with(|c| in_word(c) || c == '/') => {
                    written.repeat(2)
                }
                // Folded, "é" (is) would be "e" (and).
                "é" | "É" | "e\u{301}" => "eh".to_owned(),
                // And "pôr" (put) would be "por" (by).
                "pôr" | "Pôr" | "PÔR" | "po\u{302}r" => "poe".to_owned(),
                _ => spelt_out(fold(written)),
            });
            sentence.pieces.push(Piece { gap: std::mem::take(&mut gap), written: written.to_owned() });
            rest = remainder;
        }
        sentence
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub fn part(&self, range: impl RangeBounds<usize>) -> Self {
        let range: (Bound<usize>, Bound<usize>) = (range.start_bound().cloned(), range.end_bound().cloned());
        Self { words: self.words[range].to_vec(), pieces: self.pieces[range].to_vec() }
    }

    pub fn without(&self, range: std::ops::Range<usize>) -> Self {
        let mut rest = self.clone();
        rest.words.drain(range.clone());
        rest.pieces.drain(range);
        rest
    }

    /// With another word, which must be folded already, in place of one.
    pub fn reworded(mut self, index: usize, word: &str) -> Self {
        (self.words[index], self.pieces[index].written) = (word.to_owned(), word.to_owned());
        self
    }

    /// Exactly as it was written.
    pub fn written(&self) -> String {
        let parts = self.pieces.iter().flat_map(|piece| [piece.gap.as_str(), &piece.written]);
        parts.skip(1).collect()
    }

    /// As it was written, less the marks around it if it is one quotation.
    pub fn text(&self) -> String {
        let mut text = self.written();
        if self.words == [QUOTE] {
            text.pop();
            text.remove(0);
        }
        text
    }

    pub fn is_capitalised(&self, index: usize) -> bool {
        self.pieces.get(index).is_some_and(|piece| piece.written.starts_with(char::is_uppercase))
    }

    /// Whether no space parts this word from the one before.
    pub fn is_attached(&self, index: usize) -> bool {
        self.pieces.get(index).is_some_and(|piece| !piece.gap.contains(char::is_whitespace))
    }

    pub fn position(&self, word: &str) -> Option<usize> {
        self.words.iter().position(|other| other == word)
    }

    /// Where the phrase that starts at `index` ends.
    pub fn end_of(&self, phrases: &Phrases, index: usize) -> Option<usize> {
        Some(self.len() - phrases.strip(self.words.get(index..)?)?.len())
    }

    /// Where any run of these phrases from `index` ends.
    pub fn skip(&self, phrases: &Phrases, index: usize) -> usize {
        self.len() - phrases.skip(&self.words[index..]).len()
    }

    pub fn after(&self, phrases: &Phrases) -> Self {
        self.part(self.skip(phrases, 0)..)
    }

    /// Where the phrase that ends at `end` starts.
    pub fn start_of(&self, phrases: &Phrases, end: usize) -> Option<usize> {
        (end.saturating_sub(8)..end).find(|&start| phrases.is_all_of(&self.words[start..end]))
    }

    /// What stands before a phrase at its end, or all of it.
    pub fn before(&self, phrases: &Phrases) -> Self {
        self.part(..self.start_of(phrases, self.len()).unwrap_or(self.len()))
    }

    pub fn trimmed_start(&self) -> Self {
        self.part(self.words.iter().take_while(|word| is_punctuation(word)).count()..)
    }

    /// Without punctuation at either end.
    pub fn trimmed(&self) -> Self {
        let end = self.words.iter().rposition(|word| !is_punctuation(word));
        self.part(..end.map_or(0, |last| last + 1)).trimmed_start()
    }

    /// The items of "a, b and c".
    pub fn items(&self) -> Vec<Self> {
        let parts = |word: &str| matches!(word, "," | ";" | "\n" | "and" | "e" | "then" | "depois");
        let ends = (0..self.len()).filter(|&index| parts(&self.words[index])).chain([self.len()]);
        let mut start = 0;
        let items = ends.map(|end| self.part(std::mem::replace(&mut start, end + 1)..end).trimmed());
        items.filter(|item| !item.is_empty()).collect()
    }
}
