//! Finding a phrase in the whole of an element's text.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::Excerpt;
use super::style::StyledRun;
use crate::secrets::{SecretStore, secret_places};
use crate::text::Fault;
use crate::words::is_invisible;

/// How much is kept on each side of an occurrence.
const CONTEXT_CHARS: usize = 30;
/// How much of each end of a missing phrase is looked for.
const HINT_CHARS: usize = 20;

/// A question about an element's text, also that which is out of view.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TextQuery {
    Search(Search),
    /// A page of it with its styles, from a character offset.
    Styles(u32),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TextAnswer {
    Matches(Matches),
    /// There are no runs if the app tells of no styles.
    Styles(Excerpt, Vec<StyledRun>),
}

impl TextAnswer {
    /// All that it quotes of the text.
    pub fn quoted(&self) -> String {
        match self {
            Self::Matches(matches) => {
                let all = matches.found.iter().chain(&matches.nearest).map(|it| it.with(&it.text));
                all.collect::<Vec<_>>().join("\n")
            }
            Self::Styles(excerpt, _) => excerpt.text.clone(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Search {
    pub phrase: String,
    /// Which of its occurrences to give, from 0. All are counted.
    pub wanted: Range<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Matches {
    pub count: u32,
    pub found: Vec<Occurrence>,
    /// With none, the first place that is like the phrase or like one of its ends.
    pub nearest: Option<Occurrence>,
    /// The length of the text.
    pub total: u32,
    /// It is a word processor's body, without its headers, footers, notes and frames.
    pub is_body: bool,
}

/// A phrase in its place. The text on each side stops short of a secret, and of another occurrence.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Occurrence {
    /// In characters, from the start of the whole text.
    pub at: u32,
    pub before: String,
    /// As the document has it.
    pub text: String,
    pub after: String,
}

impl Occurrence {
    /// Some words in its place, with the text on each side.
    pub fn with(&self, words: &str) -> String {
        [&self.before, words, &self.after].concat()
    }
}

impl Search {
    /// A part of a secret is never found, or else a secret could be guessed letter by letter.
    pub fn run(&self, text: &str, store: &mut SecretStore) -> Result<Matches, Fault> {
        let (phrase, secrets) = (store.reveal(&self.phrase)?, secret_places(text));
        let is_inside = |edge: usize| {
            secrets.get(secrets.partition_point(|it| it.end <= edge)).is_some_and(|it| it.start < edge)
        };
        let find = |phrase: &str, form: fn(char) -> Option<char>| {
            let mut all = occurrences(text, phrase, form);
            all.retain(|place| !is_inside(place.start) && !is_inside(place.end));
            all
        };
        let all = find(&phrase, if is_plain(&phrase) { plain } else { Some });
        let ends = |phrase: &str| {
            let chars: Vec<char> = phrase.chars().collect();
            let length = HINT_CHARS.min(chars.len() / 2);
            [&chars[..], &chars[..length], &chars[chars.len() - length..]].map(String::from_iter)
        };
        let like = |part: &String| find(part, loose).into_iter().next().filter(|_| part.chars().count() > 3);
        let nearest = all.is_empty().then(|| ends(&phrase).iter().find_map(like)).flatten();

        let mut counted = (0, 0);
        let mut describe = |place: &Range<usize>| {
            let mut around = 0..text.len();
            for others in [&secrets, &all] {
                let earlier = others[..others.partition_point(|it| it.end <= place.start)].last();
                let later = others.get(others.partition_point(|it| it.start < place.end));
                around.start = around.start.max(earlier.map_or(0, |it| it.end));
                around.end = around.end.min(later.map_or(usize::MAX, |it| it.start));
            }
            counted = (place.start, counted.1 + text[counted.0..place.start].chars().count());
            let before = &text[around.start..place.start];
            let start = before.char_indices().nth_back(CONTEXT_CHARS - 1).map_or(0, |(at, _)| at);
            let has_secret = secrets.iter().any(|it| place.contains(&it.start));
            Occurrence {
                at: narrow(counted.1),
                before: before[start..].to_owned(),
                text: match has_secret {
                    true => store.conceal_part(text, place.clone()).into_owned(),
                    false => text[place.clone()].to_owned(),
                },
                after: text[place.end..around.end].chars().take(CONTEXT_CHARS).collect(),
            }
        };
        Ok(Matches {
            count: narrow(all.len()),
            found: all
                .iter()
                .take(self.wanted.end as usize)
                .skip(self.wanted.start as usize)
                .map(&mut describe)
                .collect(),
            nearest: nearest.as_ref().map(describe),
            total: narrow(text.chars().count()),
            is_body: false,
        })
    }
}

fn narrow(count: usize) -> u32 {
    count.try_into().unwrap_or(u32::MAX)
}

/// A character as a model would write it, which can't see some and can't tell others apart.
pub(super) fn plain(character: char) -> Option<char> {
    match character {
        '\u{a0}' | '\u{202f}' => Some(' '),
        '\u{2028}' | '\u{2029}' => Some('\n'),
        '\r' => None,
        _ => Some(character).filter(|&it| it.is_ascii() || !is_invisible(it)),
    }
}

fn is_plain(phrase: &str) -> bool {
    phrase.chars().all(|it| plain(it) == Some(it))
}

/// Only letters and digits, with no case or accent.
fn loose(character: char) -> Option<char> {
    let base = if character.is_ascii() { character } else { character.nfd().next()? };
    base.to_lowercase().next().filter(|it| it.is_alphanumeric())
}

/// The bytes of each occurrence, when both texts have their characters put in some form or left out.
fn occurrences(text: &str, phrase: &str, form: fn(char) -> Option<char>) -> Vec<Range<usize>> {
    let [formed, wanted] = [text, phrase].map(|it| it.chars().filter_map(form).collect::<String>());
    if wanted.is_empty() {
        return Vec::new();
    }
    let mut kept = text.char_indices().filter_map(|(at, it)| Some((at..at + it.len_utf8(), form(it)?)));
    let mut passed = 0;
    let place = |(start, _): (usize, &str)| {
        let mut place = 0..0;
        while passed < start + wanted.len()
            && let Some((bytes, character)) = kept.next()
        {
            place = if passed == start { bytes } else { place.start..bytes.end };
            passed += character.len_utf8();
        }
        place
    };
    formed.match_indices(&wanted).map(place).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn search(text: &str, phrase: &str, store: &mut SecretStore) -> Matches {
        Search { phrase: phrase.into(), wanted: 0..100 }.run(text, store).unwrap()
    }

    #[test]
    fn what_a_model_cannot_see_does_not_hide_a_phrase() {
        let (text, store) = ("É 10\u{a0}€, guar\u{ad}dado; 10 €", &mut SecretStore::default());
        assert_eq!(search(text, "10 €", store).count, 2);
        assert_eq!(search(text, "10\u{a0}€", store).count, 1);
        let found = search(text, "guardado", store).found.remove(0);
        assert_eq!((found.at, found.text.as_str()), (8, "guar\u{ad}dado"));
    }

    #[test]
    fn a_missing_phrase_gives_the_place_that_is_most_like_it() {
        let missing = search("Olá. It’s José, on Monday.", "it's jose", &mut SecretStore::default());
        assert_eq!((missing.count, missing.nearest.unwrap().text.as_str()), (0, "It’s José"));
    }

    #[test]
    fn a_secret_is_found_only_whole_and_is_never_quoted() {
        let key = ["gh", "p_", &"A1B2".repeat(9)].concat();
        let (text, store) = (format!("key {key} ends"), &mut SecretStore::default());
        let placeholder = store.conceal(&key).into_owned();
        for (phrase, count) in [(&key[..12], 0), ("A1B2 ends", 0), ("key", 1), ("ends", 1), (&placeholder, 1)]
        {
            let matches = search(&text, phrase, store);
            assert_eq!(matches.count, count, "{phrase}");
            assert!(!TextAnswer::Matches(matches).quoted().contains("B2"), "{phrase}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn each_occurrence_is_where_it_says(text in "[aé😀 \n]{0,60}", phrase in "[aé😀 \n]{1,3}") {
            let matches = search(&text, &phrase, &mut SecretStore::default());
            prop_assert_eq!(matches.count as usize, text.matches(&phrase).count());
            for it in matches.found {
                let rest: String = text.chars().skip(it.at as usize - it.before.chars().count()).collect();
                prop_assert!(rest.starts_with(&it.with(&phrase)));
            }
        }
    }
}
