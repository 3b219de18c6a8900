//! Tables of words and phrases, matched as whole words.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

/// How far back from the end of a text a phrase is looked for.
const MAX_PHRASE_WORDS: usize = 8;

/// Folded phrases with commas between them. Brackets hold alternatives, which may be empty or hold others:
/// `apag(ar|a|ue), move to (the|) trash`. They are matched against [`words`](crate::words::words).
pub struct Phrases {
    table: &'static str,
    by_first_word: OnceLock<BTreeMap<String, Vec<Vec<String>>>>,
}

impl Phrases {
    pub const fn new(table: &'static str) -> Self {
        Self { table, by_first_word: OnceLock::new() }
    }

    /// The words that follow the longest phrase at the start of `words`.
    pub fn strip<'a>(&self, words: &'a [String]) -> Option<&'a [String]> {
        let (first, rest) = words.split_first()?;
        let endings = self.by_first_word.get_or_init(|| index(self.table)).get(first)?;
        endings.iter().filter_map(|ending| rest.strip_prefix(&ending[..])).min_by_key(|after| after.len())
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

fn index(table: &str) -> BTreeMap<String, Vec<Vec<String>>> {
    let mut index = BTreeMap::<_, Vec<_>>::new();
    for phrase in table.split(',').flat_map(spell_out) {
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
    fn the_longest_phrase_wins() {
        assert_eq!(TABLE.strip(&words("move to the trash now")).unwrap(), ["now"]);
        assert_eq!(TABLE.blank(words("a move to trash b")), ["a", "", "", "", "b"]);
    }
}
