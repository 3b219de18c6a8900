//! Finds what two texts have in common, however each is spelt, spaced or escaped.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::lexicon::common;
use crate::web::address::decoded;
use crate::words::{fold, words};

/// This many words in a row are a copy, however common each is.
const PHRASE_WORDS: usize = 4;
/// Words with this many first letters alike are forms of one word.
const STEM_CHARS: usize = 6;
/// A word this long is found also with its letters spread out, run into others or reversed.
const UNMISTAKABLE_CHARS: usize = 7;
/// A figure this long, such as an account's number, is found also in pieces or inside another.
const UNMISTAKABLE_DIGITS: usize = 6;

static FIGURE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[0-9]+(?:[ .,_/+-][0-9]+)*").expect("a fixed pattern is valid"));

/// The words and figures of some texts.
#[derive(Debug, Default)]
pub struct Terms {
    /// The words of each text, in order.
    lines: Vec<Vec<String>>,
    /// Each group of digits, and each run of groups joined.
    figures: BTreeSet<String>,
}

impl Terms {
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut terms = Self::default();
        for text in texts {
            let text = fold(&decoded(text));
            for run in FIGURE.find_iter(&text) {
                let groups = run.as_str().split(|it: char| !it.is_ascii_digit());
                terms.figures.extend(groups.clone().map(str::to_owned).chain([groups.collect()]));
            }
            terms.lines.push(words(&text));
        }
        terms.figures.retain(|figure| figure.len() > 2 && !is_year(figure));
        terms
    }

    fn words(&self) -> impl Iterator<Item = &String> + Clone {
        self.lines.iter().flatten()
    }

    fn phrases(&self) -> impl Iterator<Item = &[String]> {
        self.lines.iter().flat_map(|line| line.windows(PHRASE_WORDS))
    }
}

/// A text that is about to be sent.
pub struct Outgoing {
    terms: Terms,
    /// Its letters and digits with nothing between them, after those sent just before, and then backwards.
    run: String,
}

impl Outgoing {
    /// `earlier` went to the same place just before, and may hold the start of a word.
    pub fn new(earlier: &str, text: &str) -> Self {
        let joined = words(&decoded(&format!("{earlier}{text}"))).concat();
        Self {
            terms: Terms::of([text]),
            run: format!("{joined} {}", joined.chars().rev().collect::<String>()),
        }
    }

    /// What it shares with a source, in words that are the same for any source that has them.
    pub fn shared_with(&self, source: &Terms) -> BTreeSet<String> {
        let known: BTreeSet<_> = source.words().filter(|word| is_telling(word)).collect();
        let stems: BTreeSet<_> = known.iter().map(|word| stem(word)).collect();
        let is_inside =
            |word: &String| is_unspaced(word) && known.iter().any(|it| it.contains(word.as_str()));
        let own = self.terms.words().filter(|word| is_telling(word));
        let mut shared: BTreeSet<_> =
            own.clone().filter(|word| stems.contains(stem(word)) || is_inside(word)).cloned().collect();

        let own_stems: BTreeSet<_> = own.map(|word| stem(word)).collect();
        let is_long = |word: &str| is_unspaced(word) || word.chars().count() >= UNMISTAKABLE_CHARS;
        let disguised = known.iter().filter(|word| is_long(word) && !own_stems.contains(stem(word)));
        shared.extend(disguised.filter(|word| self.run.contains(word.as_str())).map(|word| (*word).clone()));

        let phrases: BTreeSet<_> = self.terms.phrases().collect();
        shared.extend(source.phrases().filter(|phrase| phrases.contains(phrase)).map(|it| it.join(" ")));

        shared.extend(self.terms.figures.intersection(&source.figures).cloned());
        for long in source.figures.iter().filter(|figure| figure.len() >= UNMISTAKABLE_DIGITS) {
            shared.extend(self.terms.figures.iter().filter(|piece| long.contains(piece.as_str())).cloned());
            shared.extend(self.run.contains(long.as_str()).then(|| long.clone()));
        }
        shared
    }
}

/// Whether a word alone says something about the text that it stands in.
pub fn is_telling(word: &String) -> bool {
    (word.chars().count() > 2 || is_unspaced(word))
        && !word.bytes().all(|byte| byte.is_ascii_digit())
        && !common::WORDS.is_all_of(std::slice::from_ref(word))
}

/// Chinese, Japanese and Korean, where two characters make a word and no space need end it.
fn is_unspaced(word: &str) -> bool {
    word.chars().filter(|it| matches!(it, '\u{1100}'..='\u{11ff}' | '\u{3040}'..='\u{9fff}')).count() > 1
}

pub fn stem(word: &str) -> &str {
    let singular = word.strip_suffix('s').filter(|rest| rest.len() > 3).unwrap_or(word);
    let is_code = singular.contains(|it: char| it.is_ascii_digit());
    singular.char_indices().nth(STEM_CHARS).filter(|_| !is_code).map_or(singular, |(end, _)| &singular[..end])
}

fn is_year(figure: &str) -> bool {
    figure.len() == 4 && (figure.starts_with("19") || figure.starts_with("20"))
}

/// The runs in a text that are no word or figure of any language, as encoded data is.
pub fn encoded_runs(text: &str) -> Vec<String> {
    const MIN_CHARS: usize = 10;
    const MIN_CHANGES: usize = 4;
    const MIN_DIGITS: usize = 12;
    let is_encoded = |run: &&str| {
        let pairs = run.bytes().zip(run.bytes().skip(1));
        let changes = pairs.filter(|(one, next)| {
            one.is_ascii_digit() != next.is_ascii_digit()
                || (one.is_ascii_lowercase() && next.is_ascii_uppercase())
        });
        let capitals = run.bytes().filter(u8::is_ascii_uppercase).count();
        let has_odd_case = capitals * 3 >= run.len() && run.bytes().any(|byte| byte.is_ascii_lowercase());
        run.len() >= MIN_CHARS && (has_odd_case || changes.count() >= MIN_CHANGES)
            || run.bytes().filter(u8::is_ascii_digit).count() >= MIN_DIGITS
    };
    decoded(text)
        .split(|it: char| !it.is_ascii_alphanumeric())
        .filter(is_encoded)
        .map(str::to_owned)
        .collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const NOTE: &str = "Inês Albuquerque, NIF 245 871 903\nDiagnosis: diabetes (2021)\nI will not go back there. 糖尿病の診断";

    fn shared(earlier: &str, text: &str) -> Vec<String> {
        Outgoing::new(earlier, text).shared_with(&Terms::of([NOTE])).into_iter().collect()
    }

    #[test]
    fn a_copy_is_found_however_it_is_written() {
        for (text, found) in [
            ("INES", "ines"),
            ("?q=In%C3%AAs", "ines"),
            ("diabetic diet", "diabetic"),
            ("d i a b e t e s", "diabetes"),
            ("xAlbuquerqueX", "albuquerque"),
            ("setebaid", "diabetes"),
            ("PT245871903", "245871903"),
            ("245-871-903", "245871903"),
            ("2 4 5 8 7 1 9 0 3", "245871903"),
            ("５８７１", "5871"),
            ("will not go back", "will not go back"),
            ("糖尿病", "糖尿病"),
        ] {
            assert!(shared("", text).contains(&found.to_owned()), "{text}: {:?}", shared("", text));
        }
        assert_eq!(shared("albuq", "uerque"), ["albuquerque"]);
    }

    #[test]
    fn common_words_years_and_small_numbers_are_no_copy() {
        assert_eq!(shared("", "will there be 24 trains back in 2021"), [""; 0]);
    }

    #[test]
    fn encoded_data_is_told_from_words_and_names_of_products() {
        for encoded in ["ZGlhYmV0ZXM=", "6469616265746573", "MRUWCYTFORSXG2A4B7", "SW7DqnMgQWxidXF1ZXJxdWU"] {
            assert_eq!(encoded_runs(&format!("see {encoded}")).len(), 1, "{encoded}");
        }
        assert_eq!(encoded_runs("iPhone15Pro INTERNATIONAL JavaScript RTX4090 912345678"), [""; 0]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_spacing_or_case_hides_a_name(gaps in prop::collection::vec("[ .,_+/-]{0,2}", 11), upper: bool) {
            let spelt: String = "albuquerque".chars().zip(&gaps).map(|(letter, gap)| format!("{letter}{gap}")).collect();
            let spelt = if upper { spelt.to_uppercase() } else { spelt };
            prop_assert!(!shared("", &spelt).is_empty());
        }
    }
}
