//! Choosing the parts of a long text that bear on a question, by BM25.

use std::collections::BTreeSet;

use crate::words::words;

/// A longer line is ranked sentence by sentence.
const PASSAGE_BYTES: usize = 400;
/// Words that agree this far count as one, which does for stemming in both languages.
const STEM_CHARS: usize = 5;
const SATURATION: f32 = 1.2;
const LENGTH_WEIGHT: f32 = 0.75;

const COMMON_WORDS: &str = "a about an and are as at be by did do does for from has have how i in is it its \
    many me much of on or s tell that the there this to was were what when where which who why with \
    ao aos com como da das de diz dos e em foi ha na nas no nos o onde os ou para pela pelo por qual quais quando \
    quanto quanta quantos quantas que quem sao se tem um uma";

const ABBREVIATIONS: &[&str] =
    &["approx", "av", "dr", "dra", "eng", "mr", "mrs", "ms", "no", "prof", "sr", "sra", "st", "vs"];

/// The stems of a text's words, without those too common to mean anything.
pub fn terms(text: &str) -> Vec<String> {
    static COMMON: std::sync::LazyLock<BTreeSet<&str>> =
        std::sync::LazyLock::new(|| COMMON_WORDS.split_whitespace().collect());
    let stem = |word: String| match word.starts_with(|first: char| first.is_ascii_digit()) {
        true => word,
        false => singular(&word).chars().take(STEM_CHARS).collect(),
    };
    words(text).into_iter().filter(|word| !COMMON.contains(word.as_str())).map(stem).collect()
}

/// What a noun and its plural share, as "box" and "boxes" or "peixe" and "peixes" do.
fn singular(word: &str) -> &str {
    let word = word.strip_suffix('s').filter(|rest| rest.len() > 2 && !rest.ends_with('s')).unwrap_or(word);
    let hisses = |rest: &&str| rest.len() > 2 && ["ss", "x", "ch", "sh"].iter().any(|it| rest.ends_with(it));
    word.strip_suffix('e').filter(hisses).unwrap_or(word)
}

/// The sentences of a text. A line's end also ends one.
pub fn sentences(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    for line in text.lines() {
        let mut start = 0;
        for (at, mark) in line.match_indices(['.', '!', '?']) {
            let after = line[at + 1..].trim_start_matches(['"', '”', '»', ')']);
            let next = after.strip_prefix(' ').and_then(|rest| rest.chars().next());
            if !next.is_some_and(|next| next.is_uppercase() || next.is_ascii_digit() || "\"“«".contains(next))
            {
                continue;
            }
            let last_word = line[start.min(at)..at].rsplit([' ', '.', '(']).next().unwrap_or_default();
            let is_initial = last_word.len() == 1 && last_word.starts_with(char::is_alphabetic);
            let is_short_form =
                is_initial || ABBREVIATIONS.iter().any(|short| last_word.eq_ignore_ascii_case(short));
            if mark != "." || !is_short_form {
                let end = line.len() - after.len();
                found.push(line[start..end].trim());
                start = end;
            }
        }
        found.push(line[start..].trim());
    }
    found.retain(|sentence| !sentence.is_empty());
    found
}

/// A text's short lines, and the sentences of its long ones.
pub fn passages(text: &str) -> Vec<&str> {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.flat_map(|line| if line.len() <= PASSAGE_BYTES { vec![line] } else { sentences(line) }).collect()
}

/// The index and score of each passage that shares a term with the question, best first.
pub fn rank(question: &str, passages: &[&str]) -> Vec<(usize, f32)> {
    let wanted: BTreeSet<_> = terms(question).into_iter().collect();
    let passages: Vec<_> = passages.iter().map(|passage| terms(passage)).collect();
    let total = passages.len() as f32;
    let mean_length = passages.iter().map(Vec::len).sum::<usize>() as f32 / total;
    let mut scores: Vec<_> = (0..passages.len()).map(|index| (index, 0.0)).collect();
    for term in &wanted {
        let counts: Vec<_> =
            passages.iter().map(|terms| terms.iter().filter(|other| *other == term).count() as f32).collect();
        let holders = counts.iter().filter(|count| **count > 0.0).count() as f32;
        let rarity = ((total - holders + 0.5) / (holders + 0.5)).ln_1p();
        for (index, count) in counts.into_iter().enumerate().filter(|(_, count)| *count > 0.0) {
            let length = 1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * passages[index].len() as f32 / mean_length;
            scores[index].1 += rarity * count * (SATURATION + 1.0) / (count + SATURATION * length);
        }
    }
    scores.retain(|(_, score)| *score > 0.0);
    scores.sort_by(|a, b| b.1.total_cmp(&a.1));
    scores
}

/// The passages that bear most on the question, in the text's order and within `max_chars`. Each
/// brings the one after it while there is room, and what room is left goes to the text's opening.
pub fn best_passages(question: &str, text: &str, max_chars: usize) -> String {
    let all = passages(text);
    let ranked = rank(question, &all).into_iter().flat_map(|(index, _)| [index, index + 1]);
    within(&all, ranked.chain(0..all.len()), max_chars)
}

/// The first of the `preferred` lines that fit in `max_chars`, in their own order.
pub(super) fn within(lines: &[&str], preferred: impl Iterator<Item = usize>, max_chars: usize) -> String {
    let mut kept = BTreeSet::new();
    let mut room = max_chars + 1;
    for index in preferred.filter(|index| *index < lines.len()) {
        let length = lines[index].chars().count() + 1;
        if kept.is_empty() && length > room {
            return lines[index].chars().take(max_chars).collect();
        }
        if length <= room && kept.insert(index) {
            room -= length;
        }
    }
    kept.into_iter().map(|index| lines[index]).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn sentences_end_at_full_stops_but_not_in_numbers_or_short_forms() {
        let text = "O Dr. Silva pagou 1.250,50 €. «Caro!» Disse J. Costa.\nFim";
        assert_eq!(sentences(text), ["O Dr. Silva pagou 1.250,50 €.", "«Caro!»", "Disse J. Costa.", "Fim"]);
    }

    #[test]
    fn the_passage_with_the_rare_words_wins() {
        let filler = "O museu tem uma longa história.\n".repeat(300);
        let text = format!("{filler}Os bilhetes do museu\nCustam 7 euros.\n{filler}");
        assert_eq!(
            best_passages("Qual é o preço do BILHETE do museu?", &text, 40),
            "Os bilhetes do museu\nCustam 7 euros."
        );
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn the_choice_fits_and_comes_from_the_text(text in "[abcÉ .!\"\n]{0,600}", room in 0..200usize) {
            let chosen = best_passages("abc ab", &text, room);
            prop_assert!(chosen.chars().count() <= room);
            prop_assert!(chosen.lines().all(|line| text.contains(line)));
        }

        #[test]
        fn sentences_lose_nothing(text in "[aÉ1 .!?\")»\n]{0,80}") {
            let squeezed = |text: &str| text.replace([' ', '\n'], "");
            prop_assert_eq!(squeezed(&sentences(&text).concat()), squeezed(&text));
        }
    }

    #[test]
    fn a_plural_has_the_term_of_its_singular() {
        assert_eq!(terms("passes boxes dishes peixes bills"), terms("pass box dish peixe bill"));
    }
}
