//! Replacing a phrase by changing as little of it as can be, so that the rest keeps its formatting.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::search::{Occurrence, plain};

/// One place in a text, and what it is to hold.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Replacement {
    pub old: Occurrence,
    pub new: String,
}

impl Replacement {
    /// For a place that was found as `old`. Where `new` leaves that as it was, so are the characters that the model
    /// couldn't see or tell apart.
    pub fn at(place: Occurrence, old: &str, new: &str) -> Self {
        let chars: Vec<char> = place.text.chars().collect();
        let kept: Vec<usize> = (0..chars.len()).filter(|&at| plain(chars[at]).is_some()).collect();
        if place.text == old || kept.len() != old.chars().count() {
            return Self { old: place, new: new.to_owned() };
        }
        let in_place = |Splice { range, text }| {
            let end = range.end.checked_sub(1).map_or(0, |last| kept[last] + 1);
            Splice { range: if range.is_empty() { end } else { kept[range.start] }..end, text }
        };
        let splices: Vec<_> = splices(old, new).into_iter().map(in_place).collect();
        Self { old: place, new: String::from_iter(apply(&chars, &splices)) }
    }

    /// The replacements that reverse these, which stand in the order of the text.
    pub fn inverse(all: &[Self]) -> Vec<Self> {
        let (mut added, mut removed) = (0, 0);
        let reverse = |Self { old, new }: &Self| {
            let at = (old.at as usize + added).saturating_sub(removed).try_into().unwrap_or(u32::MAX);
            (added, removed) = (added + new.chars().count(), removed + old.text.chars().count());
            Self { old: Occurrence { at, text: new.clone(), ..old.clone() }, new: old.text.clone() }
        };
        all.iter().map(reverse).collect()
    }

    /// The words of the new text that the old one lacks.
    pub fn added_words(&self) -> String {
        let (old, new) = (tokens(&self.old.text), tokens(&self.new));
        differences(&old, &new).map(|(_, added)| new[added].concat()).collect::<Vec<_>>().join(" ")
    }
}

/// Some characters of a text, and what takes their place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Splice {
    pub range: Range<usize>,
    pub text: String,
}

/// What turns one text into another, in order. It goes by words, or else a new word would be pieced together from the
/// letters of several old ones, each in its own style.
pub fn splices(old: &str, new: &str) -> Vec<Splice> {
    let (old, new) = (tokens(old), tokens(new));
    let mut starts = vec![0];
    for token in &old {
        starts.push(starts[starts.len() - 1] + token.chars().count());
    }
    let splice = |(removed, added): (Range<usize>, Range<usize>)| {
        let start = starts[removed.start];
        let [was, now] = [&old[removed], &new[added]].map(|it| it.concat().chars().collect::<Vec<_>>());
        let (lead, mut tail) = common_ends(&was, &now);
        // An insertion takes the style before it, which at the start of a word is another word's.
        if lead == 0 && tail == was.len() {
            tail = tail.saturating_sub(1);
        }
        Splice {
            range: start + lead..start + was.len() - tail,
            text: String::from_iter(&now[lead..now.len() - tail]),
        }
    };
    differences(&old, &new).map(splice).collect()
}

/// `splices` stand in order, and don't overlap.
pub fn apply(text: &[char], splices: &[Splice]) -> Vec<char> {
    let (mut result, mut copied) = (Vec::with_capacity(text.len()), 0);
    for Splice { range, text: new } in splices {
        result.extend_from_slice(&text[copied..range.start]);
        result.extend(new.chars());
        copied = range.end;
    }
    result.extend_from_slice(&text[copied..]);
    result
}

/// How many characters two texts share at their start, and how many more at their end.
pub(super) fn common_ends(one: &[char], other: &[char]) -> (usize, usize) {
    let lead = one.iter().zip(other).take_while(|(a, b)| a == b).count();
    let ends = one[lead..].iter().rev().zip(other[lead..].iter().rev());
    (lead, ends.take_while(|(a, b)| a == b).count())
}

/// Each word, and each other character by itself.
fn tokens(mut text: &str) -> Vec<&str> {
    let mut all = Vec::new();
    while let Some(first) = text.chars().next() {
        let word = text.find(|it: char| !it.is_alphanumeric()).unwrap_or(text.len());
        let (token, rest) = text.split_at(word.max(first.len_utf8()));
        all.push(token);
        text = rest;
    }
    all
}

/// The tokens that go, and those that take their place.
fn differences(old: &[&str], new: &[&str]) -> impl Iterator<Item = (Range<usize>, Range<usize>)> + use<> {
    let (mut in_old, mut in_new) = (0, 0);
    capture_diff_slices(Algorithm::Myers, old, new).into_iter().filter_map(move |step| {
        let (tag, removed, added) = step.as_tag_tuple();
        let places = (in_old..in_old + removed.len(), in_new..in_new + added.len());
        (in_old, in_new) = (places.0.end, places.1.end);
        (tag != DiffTag::Equal).then_some(places)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::screen::search::Search;
    use crate::secrets::SecretStore;

    fn made(text: &str, replacements: &[Replacement]) -> String {
        let shifted = |it: &Replacement| {
            let at = it.old.at as usize;
            let shift =
                move |Splice { range, text }| Splice { range: at + range.start..at + range.end, text };
            splices(&it.old.text, &it.new).into_iter().map(shift)
        };
        let all: Vec<_> = replacements.iter().flat_map(shifted).collect();
        String::from_iter(apply(&text.chars().collect::<Vec<_>>(), &all))
    }

    #[test]
    fn only_the_words_that_differ_are_touched() {
        let told = |old, new| splices(old, new).into_iter().map(|it| (it.range, it.text)).collect::<Vec<_>>();
        assert_eq!(
            told("Dear Ana, on Monday", "Hi Ana, on Friday"),
            [(0..4, "Hi".into()), (13..16, "Fri".into())]
        );
        assert_eq!(told("an ana", "an banana"), [(3..4, "bana".into())]);
    }

    #[test]
    fn what_the_model_could_not_see_is_kept() {
        let place = Occurrence { text: "10\u{a0}€ guar\u{ad}dados".into(), ..Occurrence::default() };
        assert_eq!(
            Replacement::at(place, "10 € guardados", "12 € guardados").new,
            "12\u{a0}€ guar\u{ad}dados"
        );
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn replacements_give_the_new_text_and_their_inverse_the_old(
            text in "[abé😀 \n]{0,60}", old in "[abé😀 \n]{1,3}", new in "[abé😀 \n]{0,12}"
        ) {
            let search = Search { phrase: old.clone(), wanted: 0..100 };
            let found = search.run(&text, &mut SecretStore::default()).unwrap().found;
            let all: Vec<_> = found.into_iter().map(|place| Replacement::at(place, &old, &new)).collect();
            let changed = made(&text, &all);
            prop_assert_eq!(&changed, &text.replace(&old, &new));
            prop_assert_eq!(made(&changed, &Replacement::inverse(&all)), text);
        }

        #[test]
        fn splices_turn_any_text_into_any_other(old in "[abc ,]{0,40}", new in "[abc ,]{0,40}") {
            let old = Occurrence { text: old, ..Occurrence::default() };
            prop_assert_eq!(made(&old.text.clone(), &[Replacement { old, new: new.clone() }]), new);
        }
    }
}
