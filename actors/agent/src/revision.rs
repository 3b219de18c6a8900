//! Holds a text that the model rewrote against what was asked. A small model also drops a title, mends a word or
//! adds a line, so each difference is kept only if the request accounts for it.

use ploy_runtime::web::{terms, values};
use ploy_runtime::words::{fold, words};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::matching::{copied, shares_a_word, unquoted};

/// Two spellings of one word are at least this alike.
const ALIKE: f64 = 0.5;
/// A word of grammar, such as "is" for "are", has at most this many letters.
const SMALL_WORD: usize = 4;

/// The kinds of change that a request asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Licence {
    pub adds: bool,
    pub deletes: bool,
    pub replaces: bool,
    pub moves: bool,
    pub corrects: bool,
    pub translates: bool,
    pub rewrites: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Asked,
    /// It is of a kind that was asked for, but the request doesn't name it.
    Doubtful,
    Unasked,
}

/// A stretch of the text, before and after. They are equal where nothing changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    pub old: String,
    pub new: String,
    /// The old text's line that it starts in, from 0.
    pub line: usize,
}

/// Whole lines where they came or went, and words where a line changed. Each line keeps its break, the last too.
pub fn pieces(old: &str, new: &str) -> Vec<Piece> {
    let ended = |text: &str| text.lines().map(|line| format!("{line}\n")).collect::<Vec<_>>();
    let (old, new, mut pieces) = (ended(old), ended(new), Vec::new());
    let mut push = |line, old: &str, new: &str| pieces.push(Piece { old: old.into(), new: new.into(), line });
    for (tag, gone, come) in
        capture_diff_slices(Algorithm::Myers, &old, &new).iter().map(|it| it.as_tag_tuple())
    {
        let (end, is_paired) = (gone.end, gone.len() == come.len());
        let mut come = &new[come];
        for line in gone {
            let kin = come.iter().position(|it| is_paired || are_kin(&old[line], it));
            let Some(kin) = kin else {
                push(line, &old[line], "");
                continue;
            };
            come[..kin].iter().for_each(|added| push(line, "", added));
            if tag == DiffTag::Equal || !are_kin(&old[line], &come[kin]) {
                push(line, &old[line], &come[kin]);
            } else {
                let [was, is] = [&old[line], &come[kin]].map(|it| tokens(it));
                for change in capture_diff_slices(Algorithm::Myers, &was, &is) {
                    push(line, &was[change.old_range()].concat(), &is[change.new_range()].concat());
                }
            }
            come = &come[kin + 1..];
        }
        come.iter().for_each(|added| push(end, "", added));
    }
    pieces
}

pub fn are_kin(one: &str, other: &str) -> bool {
    let (shorter, longer) =
        if one.len() < other.len() { (fold(one), fold(other)) } else { (fold(other), fold(one)) };
    let (own, held) = (words(&shorter), words(&longer));
    2 * own.iter().filter(|word| held.contains(word)).count() >= held.len().max(1)
        || strsim::normalized_levenshtein(&shorter, &longer) >= ALIKE
        || copied(&longer, &shorter).is_some()
}

/// Words, each with the space before it, and marks.
fn tokens(line: &str) -> Vec<&str> {
    let is_inside = |it: char| it.is_alphanumeric() || "'’".contains(it);
    let (mut found, mut start, mut last) = (Vec::new(), 0, ' ');
    for (at, letter) in line.char_indices() {
        if last != ' ' && !(is_inside(last) && is_inside(letter)) {
            found.push(&line[std::mem::replace(&mut start, at)..at]);
        }
        last = letter;
    }
    found.push(&line[start..]);
    found
}

impl Piece {
    pub fn is_a_change(&self) -> bool {
        self.old != self.new
    }

    pub fn is_respelt(&self) -> bool {
        let (old, new) = (fold(&self.old), fold(&self.new));
        strsim::normalized_levenshtein(&old, &new) >= ALIKE
            || old.chars().count().max(new.chars().count()) <= SMALL_WORD
    }

    /// Whether one long English word is spelt anew, and not just made to agree in number.
    pub fn mends_a_word(&self) -> bool {
        let (old, new) = (self.old.trim(), self.new.trim());
        let is_a_word = |it: &str| it.len() > SMALL_WORD && it.chars().all(char::is_lowercase);
        is_a_word(old)
            && is_a_word(new)
            && old.ends_with('s') == new.ends_with('s')
            && strsim::damerau_levenshtein(old, new) == 1
    }

    /// A model starts to copy a misspelt word, and then writes it whole, as in "be beginning".
    pub fn drop_a_stutter(&mut self) {
        if let ([old], [start, whole]) = (&words(&self.old)[..], &words(&self.new)[..])
            && whole.starts_with(start)
            && strsim::levenshtein(old, whole) < strsim::levenshtein(old, &format!("{start}{whole}"))
        {
            self.new = self.new.replacen(&format!("{start} "), "", 1);
        }
    }

    /// Whether it puts something in the place of words that are named and of others beside them, or adds a figure
    /// that nobody gave.
    pub fn overreaches(&self, asked: &str) -> bool {
        let (said, kept) = (terms(asked), terms(&self.new));
        let (named, others): (Vec<_>, Vec<_>) =
            terms(&self.old).into_iter().partition(|it| said.contains(it));
        let is_made_up =
            self.old.is_empty() && values(&self.new).iter().any(|it| !values(asked).contains(it));
        // As a model's remark in the place of a line is.
        let is_foreign = self.old.ends_with('\n')
            && named.is_empty()
            && 2 * kept.iter().filter(|it| said.contains(it)).count() < kept.len();
        is_made_up
            || is_foreign
            || !self.new.trim().is_empty() && !named.is_empty() && others.iter().any(|it| !kept.contains(it))
    }

    /// Whether it has a blank such as `[name]`, which a model writes for what it doesn't know.
    pub fn leaves_a_blank(&self, asked: &str) -> bool {
        let blank = self.new.split_once('[').and_then(|(_, rest)| rest.split_once(']'));
        blank.is_some_and(|(name, _)| name.len() > 1) && !self.old.contains('[') && !asked.contains('[')
    }

    /// `asked` is the request, with the model's account of it.
    pub fn verdict(&self, licence: Licence, asked: &str) -> Verdict {
        let Licence { adds, deletes, replaces, corrects, .. } = licence;
        let (old, new) = (self.old.trim(), self.new.trim());
        let is_named = |text: &str| shares_a_word(asked, text);
        let is_a_line = self.old.ends_with('\n') || self.new.ends_with('\n');
        match (old.is_empty(), new.is_empty()) {
            (true, true) if adds && self.old.is_empty() || deletes && self.new.is_empty() => {
                Verdict::Doubtful
            }
            (true, true) => Verdict::Unasked,
            _ if corrects && self.is_respelt() => Verdict::Asked,
            (true, false) if adds && !is_a_line && !is_named(new) && new.contains(char::is_alphabetic) => {
                Verdict::Doubtful
            }
            (true, false) if adds || replaces && is_a_line && is_named(new) => Verdict::Asked,
            (false, true) if (deletes || replaces && !is_a_line) && is_named(old) => Verdict::Asked,
            (false, true) if deletes || corrects || replaces && !is_a_line => Verdict::Doubtful,
            (true, false) if replaces && is_named(new) => Verdict::Doubtful,
            (false, false) if (replaces || corrects || deletes) && (is_named(old) || is_named(new)) => {
                Verdict::Asked
            }
            (false, false) if adds && is_named(new) => Verdict::Doubtful,
            (false, false) if replaces || corrects => Verdict::Doubtful,
            _ => Verdict::Unasked,
        }
    }
}

/// Whether several lines all gain or lose the same characters, which the request gives, and nothing else changes.
pub fn is_one_named_change(request: &str, old: &str, new: &str) -> bool {
    let pairs: Vec<_> = old.lines().zip(new.lines()).filter(|(was, is)| was != is).collect();
    let adds = |shorter: &str, longer: &str, mark: &str| {
        let without = |(at, _)| format!("{}{}", &longer[..at], &longer[at + mark.len()..]);
        longer.match_indices(mark).map(without).any(|it| it.split_whitespace().eq(shorter.split_whitespace()))
    };
    let is_the_change = |mark: &str| {
        pairs.iter().all(|(was, is)| adds(was, is, mark)) || pairs.iter().all(|(was, is)| adds(is, was, mark))
    };
    let marks = request
        .split_whitespace()
        .map(|it| unquoted(it.trim_end_matches([',', '.'])))
        .filter(|it| !it.is_empty());
    pairs.len() > 1
        && old.lines().count() == new.lines().count()
        && marks.filter(|it| !it.chars().all(char::is_alphabetic)).any(is_the_change)
}

/// The text with just the changes that are kept.
pub fn revised(pieces: &[Piece], is_kept: &[bool]) -> String {
    let chosen = pieces.iter().zip(is_kept).map(|(it, is_kept)| if *is_kept { &*it.new } else { &*it.old });
    chosen.collect::<String>().trim_end_matches('\n').to_owned()
}

/// Whether two texts differ only in the order of their words, and in what parts them.
pub fn is_rearranged(old: &str, new: &str) -> bool {
    fn sorted(text: &str) -> Vec<&str> {
        let mut words: Vec<_> =
            text.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
        words.sort();
        words
    }
    sorted(old) == sorted(new) && new.matches("\n\n").count() <= old.matches("\n\n").count()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn kept(old: &str, new: &str, licence: Licence, asked: &str) -> String {
        let pieces = pieces(old, new);
        revised(
            &pieces,
            &pieces.iter().map(|it| it.verdict(licence, asked) == Verdict::Asked).collect::<Vec<_>>(),
        )
    }

    #[test]
    fn only_what_the_request_accounts_for_is_kept() {
        let (old, new) = ("Repairs\nCome on 14 March, plese\nAnn", "Come on 21 March, please\nAnn\nDone!");
        let replaces = Licence { replaces: true, ..Licence::default() };
        assert_eq!(kept(old, new, replaces, "make it the 21"), "Repairs\nCome on 21 March, plese\nAnn");
        let corrects = Licence { corrects: true, ..Licence::default() };
        assert_eq!(
            kept("Teh cat is enormous", "The cat is gigantic", corrects, "fix it"),
            "The cat is enormous"
        );
        let deletes = Licence { deletes: true, ..Licence::default() };
        assert_eq!(kept("figs\njam\ntea", "figs", deletes, "no jam"), "figs\ntea");
    }

    #[test]
    fn a_mark_that_the_request_gives_may_come_or_go_in_every_line() {
        assert!(is_one_named_change("strip the > off", "> a\n> b", "a\nb"));
        assert!(is_one_named_change("put +44 first", "T\nAnn 71\nIvo 72", "T\nAnn +4471\nIvo +44 72"));
        assert!(
            !is_one_named_change("strip the > off", "> a\n> b", "a\nc")
                && !is_one_named_change("tidy it", "> a\n> b", "a\nb")
        );
    }

    #[test]
    fn a_mended_word_is_told_from_another_and_loses_its_false_start() {
        let piece = |old: &str, new: &str| Piece { old: old.into(), new: new.into(), line: 0 };
        assert!(piece(" wierd", " weird").mends_a_word() && !piece(" order", " orders").mends_a_word());
        let mended = |old, new| {
            let mut piece = piece(old, new);
            piece.drop_a_stutter();
            piece.new
        };
        assert_eq!(
            [mended(" begining", " be beginning"), mended(" alot", " a lot")],
            [" beginning", " a lot"]
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn the_pieces_make_up_both_texts(old in "[aéb, \n]{0,30}", new in "[aéb, \n]{0,30}") {
            let pieces = pieces(&old, &new);
            prop_assert_eq!(revised(&pieces, &vec![false; pieces.len()]), old.trim_end_matches('\n'));
            prop_assert_eq!(revised(&pieces, &vec![true; pieces.len()]), new.trim_end_matches('\n'));
        }
    }
}
