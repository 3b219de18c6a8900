//! The meaningful words of a label or a request, in a form that is the same in both languages.
//!
//! An app's language need not be the person's, so the usual words of menus and forms map to English.

use std::sync::LazyLock;

use ploy_runtime::phrases::Phrases;
use ploy_runtime::words::{fold, words};

/// A line's phrases all mean its first.
const GLOSSARY: &str = include_str!("glossary.txt");

static ANY: Phrases = Phrases::new(GLOSSARY);
static MEANINGS: LazyLock<Vec<(&str, Phrases)>> = LazyLock::new(|| {
    GLOSSARY.lines().filter_map(|line| Some((line.split(',').next()?, Phrases::new(line)))).collect()
});
static FILLERS: Phrases = Phrases::new(
    "the, a, an, my, your, this, that, it, its, i, me, of, in, on, at, to, into, for, from, with, and, as, under, \
     s, called, named, marked, labelled, labeled, (that|which) says, again, current, o, os, um, uma, meu(s|), minha(s|), (d|n)es(t|s)(e|a), onde diz, teu, seu, \
     sua, est(e|a), ess(e|a), isso, isto, lo, la, de, do, da, dos, das, em, no, na, nos, nas, ao, aos, para, por, \
     com, como, e, que, which, is, are, estao, using, via, through, usando, pel(o|a), atraves, chamad(o|a), que diz, outra vez, de novo, novamente, a(t|ct)ual",
);

pub type Terms = Vec<String>;

/// A text made only of small words or signs, such as "No" or "+", is its own term.
pub fn terms(text: &str) -> Terms {
    let meaningful = meaningful_terms(text);
    match (words(text).pop(), fold(text)) {
        _ if !meaningful.is_empty() => meaningful,
        (Some(word), _) if word == "no" => vec!["not".to_owned()],
        (Some(word), _) => vec![word],
        (None, sign) => Vec::from_iter((!sign.is_empty()).then_some(sign)),
    }
}

pub fn meaningful_terms(text: &str) -> Terms {
    // No phrase reaches across a comma.
    let words: Vec<String> =
        text.split(',').flat_map(|part| words(part).into_iter().chain([String::new()])).collect();
    let mut terms = Terms::new();
    let mut rest = words.as_slice();
    while let Some((first, others)) = rest.split_first() {
        if let Some(after) = ANY.strip(rest) {
            let phrase = &rest[..rest.len() - after.len()];
            let meaning = MEANINGS.iter().find(|(_, phrases)| phrases.is_all_of(phrase));
            terms.extend(meaning.into_iter().flat_map(|(meaning, _)| meaning.split_whitespace()).map(stem));
            rest = after;
        } else if let Some(after) = FILLERS.strip(rest) {
            rest = after;
        } else {
            terms.extend(Some(stem(first)).filter(|term| !term.is_empty()));
            rest = others;
        }
    }
    terms.sort();
    terms.dedup();
    terms
}

/// Endings that are one in the two languages, less any plural `s`.
const COGNATES: [(&str, &[&str]); 7] = [
    ("tion", &["ccao", "cao", "coe"]),
    ("sion", &["sao", "soe"]),
    ("ity", &["idade", "itie"]),
    ("ry", &["rio", "ria", "rie"]),
    ("nce", &["ncia", "ncy"]),
    ("ble", &["vel"]),
    ("ize", &["izar", "iza", "ise"]),
];
/// In a shorter word, such an ending is chance.
const MIN_COGNATE_LETTERS: usize = 7;

/// Drops a plural and one ending, so that "cancelar", "cancela" and "cancel" meet, as do "notificações"
/// and "notification".
fn stem(word: &str) -> String {
    let singular =
        word.strip_suffix('s').filter(|stem| stem.len() >= 3 && !stem.ends_with('s')).unwrap_or(word);
    let cognate =
        COGNATES.iter().filter(|_| singular.len() >= MIN_COGNATE_LETTERS).find_map(|(english, others)| {
            Some([others.iter().find_map(|ending| singular.strip_suffix(ending))?, english].concat())
        });
    let word = cognate.as_deref().unwrap_or(singular);
    let mut stems =
        ["ing", "ed", "ar", "ir", "a", "e", "o"].iter().filter_map(|ending| word.strip_suffix(ending));
    let mut letters: Vec<char> = stems.find(|stem| stem.len() >= 4).unwrap_or(word).chars().collect();
    if letters.len() >= 5 && letters.iter().all(char::is_ascii_alphabetic) {
        letters.dedup();
    }
    letters.into_iter().collect()
}

/// Whether a word of one text is the other gender of a word of the other, as with Mario and Maria. They
/// share a stem, but may be two people.
pub fn differ_in_gender(these: &[String], those: &[String]) -> bool {
    let other_gender = |word: &String| match (word.strip_suffix('o'), word.strip_suffix('a')) {
        (Some(start), _) => Some(format!("{start}a")),
        (_, start) => start.map(|start| format!("{start}o")),
    };
    let unmatched = these.iter().filter(|word| word.len() > 4 && !those.contains(word));
    unmatched
        .filter(|word| !ANY.starts(std::slice::from_ref(word)))
        .filter_map(other_gender)
        .any(|other| those.contains(&other))
}

/// Whether a text has only words that menus usually have.
pub fn is_usual(text: &str) -> bool {
    static USUAL: LazyLock<Terms> = LazyLock::new(|| {
        MEANINGS.iter().flat_map(|(meaning, _)| meaning.split_whitespace()).map(stem).collect()
    });
    meaningful_terms(text).iter().all(|term| USUAL.contains(term))
}

/// How many of `these` are among `those`.
pub fn shared(these: &[String], those: &[String]) -> usize {
    these.iter().filter(|term| those.contains(term)).count()
}

/// Whether a text has no term but those of `allowed`.
pub fn only(text: &str, allowed: &str) -> bool {
    let terms = meaningful_terms(text);
    shared(&terms, &meaningful_terms(allowed)) == terms.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_meet_across_languages_and_endings() {
        for (one, other) in [
            ("Save As…", "guardar como"),
            ("Cancel", "cancelar"),
            ("Notifications", "notificações"),
            ("Priority", "prioridade"),
            ("Line Numbers", "os números de linha"),
        ] {
            assert_eq!(terms(one), terms(other));
        }
        for (one, other) in
            [("Save", "Save As"), ("Save", "Don't Save"), ("Ver", "Sair"), ("Install", "Uninstall")]
        {
            assert_ne!(terms(one), terms(other));
        }
        assert_eq!(terms("Save"), ["save"]);
    }
}
