//! Tables of words and phrases, matched as whole words.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

/// How far back from the end of a text a phrase is looked for.
const MAX_PHRASE_WORDS: usize = 8;
/// The most words that a `*` stands for.
const MAX_GAP: usize = 12;

/// Folded phrases with commas between them. Brackets hold alternatives, which may be empty or hold others:
/// `apag(ar|a|ue), move to (the|) trash`. A `*` after a word stands for a few others or none, as between the
/// halves of a German verb: `melden * ab`. They are matched against [`words`](crate::words::words).
pub struct Phrases {
    included: &'static [&'static Phrases],
    table: &'static str,
    by_first_word: OnceLock<BTreeMap<String, Vec<Vec<String>>>>,
}

impl Phrases {
    pub const fn new(table: &'static str) -> Self {
        Self::including(&[], table)
    }

    /// The phrases of other tables, and these.
    pub const fn including(included: &'static [&'static Phrases], table: &'static str) -> Self {
        Self { included, table, by_first_word: OnceLock::new() }
    }

    /// Every phrase, with its alternatives spelt out.
    fn spelt_out(&self) -> Vec<String> {
        let included = self.included.iter().flat_map(|other| other.spelt_out());
        self.table.split(',').flat_map(spell_out).chain(included).collect()
    }

    /// The words that follow the longest phrase at the start of `words`.
    pub fn strip<'a>(&self, words: &'a [String]) -> Option<&'a [String]> {
        let (first, rest) = words.split_first()?;
        let endings = self.by_first_word.get_or_init(|| index(self.spelt_out())).get(first)?;
        endings.iter().filter_map(|ending| strip_phrase(rest, ending)).min_by_key(|after| after.len())
    }

    /// `words` without any run of these phrases at its start.
    pub fn skip<'a>(&self, mut words: &'a [String]) -> &'a [String] {
        while let Some(rest) = self.strip(words) {
            words = rest;
        }
        words
    }

    pub fn starts(&self, words: &[String]) -> bool {
        self.strip(words).is_some()
    }

    /// The words before the longest phrase at the end of `words`.
    pub fn strip_end<'a>(&self, words: &'a [String]) -> Option<&'a [String]> {
        let mut starts = words.len().saturating_sub(MAX_PHRASE_WORDS)..words.len();
        starts.find(|&start| self.is_all_of(&words[start..])).map(|start| &words[..start])
    }

    /// `words` without any run of these phrases at its end.
    pub fn skip_end<'a>(&self, mut words: &'a [String]) -> &'a [String] {
        while let Some(rest) = self.strip_end(words) {
            words = rest;
        }
        words
    }

    pub fn ends(&self, words: &[String]) -> bool {
        self.strip_end(words).is_some()
    }

    pub fn is_all_of(&self, words: &[String]) -> bool {
        self.strip(words).is_some_and(<[String]>::is_empty)
    }

    pub fn occurs_in(&self, words: &[String]) -> bool {
        self.places(words).next().is_some()
    }

    /// Where each phrase stands, from the left.
    pub fn places(&self, words: &[String]) -> impl Iterator<Item = Range<usize>> {
        (0..words.len()).filter_map(|start| Some(start..words.len() - self.strip(&words[start..])?.len()))
    }

    /// The words with these phrases blanked, so that nothing matches in or across them.
    pub fn blank(&self, mut words: Vec<String>) -> Vec<String> {
        for place in self.places(&words).collect::<Vec<_>>() {
            words[place].fill(String::new());
        }
        words
    }
}

fn strip_phrase<'a>(words: &'a [String], phrase: &[String]) -> Option<&'a [String]> {
    match phrase {
        [] => Some(words),
        [gap, rest @ ..] if gap == "*" => {
            (0..=MAX_GAP.min(words.len())).find_map(|skipped| strip_phrase(&words[skipped..], rest))
        }
        [first, rest @ ..] => strip_phrase(words.strip_prefix(std::slice::from_ref(first))?, rest),
    }
}

fn index(phrases: Vec<String>) -> BTreeMap<String, Vec<Vec<String>>> {
    let mut index = BTreeMap::<_, Vec<_>>::new();
    for phrase in phrases {
        let mut words = phrase.split_whitespace().map(str::to_owned);
        if let Some(first) = words.next() {
            index.entry(first).or_default().push(words.collect());
        }
    }
    index
}

fn spell_out(pattern: &str) -> Vec<String> {
    // The first bracket to close has none inside it.
    let group = pattern.split_once(')').and_then(|(start, after)| Some((start.rsplit_once('(')?, after)));
    let Some(((before, choices), after)) = group else { return vec![pattern.to_owned()] };
    choices.split('|').flat_map(|choice| spell_out(&[before, choice, after].concat())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::words::words;

    static TABLE: Phrases = Phrases::new("order, apag(ar|ue), move to (the|) trash, move");

    #[test]
    fn brackets_may_hold_others() {
        let mut spelt = spell_out("if (so|you (can|may))");
        spelt.sort();
        spelt.dedup();
        assert_eq!(spelt, ["if so", "if you can", "if you may"]);
    }

    #[test]
    fn phrases_match_as_whole_words() {
        for text in ["Order now", "APAGUE!", "then move to trash"] {
            assert!(TABLE.occurs_in(&words(text)), "{text}");
        }
        for text in ["Border", "orders", "apag", ""] {
            assert!(!TABLE.occurs_in(&words(text)), "{text}");
        }
    }

    #[test]
    fn a_table_takes_in_others_and_a_gap_is_short() {
        static WIDER: Phrases = Phrases::including(&[&TABLE], "melden * ab");
        for text in ["order", "melden ab", "Melden Sie sich jetzt ab"] {
            assert!(WIDER.is_all_of(&words(text)), "{text}");
        }
        assert!(!WIDER.occurs_in(&words(&format!("melden {} ab", "so ".repeat(MAX_GAP + 1)))));
    }

    #[test]
    fn the_longest_phrase_wins() {
        assert_eq!(TABLE.strip(&words("move to the trash now")).unwrap(), ["now"]);
        assert_eq!(TABLE.blank(words("a move to trash b")), ["a", "", "", "", "b"]);
    }
}
