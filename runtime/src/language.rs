//! Which language a request, an app or a page is in.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

use crate::lexicon::languages::*;
use crate::text::Lang;
use crate::words::{is_invisible, words};

/// The most words of labels, and of texts, that are read to tell a language.
const MAX_WORDS: usize = 600;
/// This many common words, with few of another language, settle it.
const ENOUGH_COMMON_WORDS: usize = 4;
/// Among this many different words, any of the six languages has several of its common ones.
const MANY_WORDS: usize = 25;

/// The language that a request is in, or `usual` if its words don't tell.
pub fn language(text: &str, usual: Lang) -> Lang {
    let words = words(text);
    match ENGLISH.places(&words).count().cmp(&PORTUGUESE.places(&words).count()) {
        std::cmp::Ordering::Greater => Lang::En,
        std::cmp::Ordering::Less => Lang::Pt,
        std::cmp::Ordering::Equal => usual,
    }
}

/// The language of an app's or a page's controls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detected {
    Known(Language),
    /// Nothing tells, as on a keypad.
    #[default]
    Unclear,
    /// One whose labels the gate can't read.
    Foreign,
}

/// The words decide before the declaration does: a page's is often its template's, and an app may not be
/// translated to its locale. `texts` count only where `labels` don't settle it, as they may be someone's content.
pub fn detect<'a>(
    declared: &str,
    labels: impl IntoIterator<Item = &'a str>,
    texts: impl IntoIterator<Item = &'a str>,
) -> Detected {
    let declared = of_tag(declared);
    let mut tally = Tally::default();
    tally.read(labels);
    if tally.commonest(declared).1 < ENOUGH_COMMON_WORDS + 2 * tally.foreign() {
        tally.read(texts);
    }
    let (language, common) = tally.commonest(declared);
    let all: usize = tally.counts.values().sum();
    // A list of names has few common words too, so a declaration counts for something here.
    let expected =
        if matches!(declared, Detected::Known(_)) { ENOUGH_COMMON_WORDS - 1 } else { all / 20 + 1 };
    let foreign = tally.foreign();
    if foreign > common || (tally.counts.len() >= MANY_WORDS && common < expected) {
        Detected::Foreign
    } else if declared == Detected::Foreign {
        // An app with no translation shows its English.
        let is_english = language == Language::English && common > 2 * foreign && common * 5 >= all;
        if is_english { Detected::Known(language) } else { Detected::Foreign }
    } else if common > 0 {
        Detected::Known(language)
    } else {
        declared
    }
}

/// Whether one label or question is, by its own words, in a language that the gate can't read.
pub fn is_foreign(text: &str) -> bool {
    let mut tally = Tally::default();
    tally.read([text]);
    tally.foreign() > tally.commonest(Detected::Unclear).1
}

/// Such as `pt-PT`, or a locale's `pt_PT.UTF-8`.
fn of_tag(tag: &str) -> Detected {
    let code =
        tag.trim().split(['-', '_', '.', '@', ':', ',']).next().unwrap_or_default().to_ascii_lowercase();
    match PROFILES.iter().find(|profile| profile.codes.contains(&code.as_str())) {
        Some(profile) => Detected::Known(profile.language),
        // These stand for undetermined, several and none.
        None if matches!(code.as_str(), "und" | "mul" | "zxx") => Detected::Unclear,
        None if matches!(code.len(), 2 | 3) => Detected::Foreign,
        None => Detected::Unclear,
    }
}

/// The words of some texts.
#[derive(Default)]
struct Tally {
    /// How often each was read, apart from the shortest, which every language has.
    counts: BTreeMap<String, usize>,
    /// How many belong to none of the six languages.
    foreign: usize,
    /// How many more look as if they do.
    doubtful: usize,
}

impl Tally {
    fn read<'a>(&mut self, texts: impl IntoIterator<Item = &'a str>) {
        let mut left = MAX_WORDS;
        for text in texts {
            let plain = text.nfkc().filter(|&letter| !is_invisible(letter) && !matches!(letter, '_' | '&'));
            let plain: String = plain.flat_map(char::to_lowercase).collect();
            let written = plain.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty());
            let (foreign, others): (Vec<_>, Vec<_>) =
                written.take(left).partition(|it| has_foreign_letters(it));
            left -= foreign.len() + others.len();
            let is_odd = |word: &&&str| OTHER_SPELLINGS.iter().any(|run| word.contains(run));
            self.doubtful += others.iter().filter(is_odd).count();
            let others = words(&others.join(" "));
            self.doubtful += OTHER_LANGUAGES_PERHAPS.places(&others).count();
            self.foreign += foreign.len() + OTHER_LANGUAGES.places(&others).count();
            for word in others.into_iter().filter(|word| word.len() > 2) {
                *self.counts.entry(word).or_default() += 1;
            }
            if left == 0 {
                break;
            }
        }
    }

    /// One doubtful word may be a name.
    fn foreign(&self) -> usize {
        self.foreign + if self.doubtful > 1 { self.doubtful } else { 0 }
    }

    /// The language with most of its common words here, and how many. The declared one wins a tie.
    fn commonest(&self, declared: Detected) -> (Language, usize) {
        let counts = PROFILES.iter().rev().map(|profile| {
            let common =
                self.counts.iter().filter(|(word, _)| profile.common.starts(std::slice::from_ref(word)));
            (profile.language, common.map(|(_, count)| count).sum())
        });
        let best = counts.max_by_key(|&(language, count)| (count, declared == Detected::Known(language)));
        best.unwrap_or((Language::English, 0))
    }
}

/// One Greek letter, as in `π` or `Σx`, is a symbol. One character of Chinese, Japanese or Korean is a word.
fn has_foreign_letters(word: &str) -> bool {
    let is_greek = |letter: &char| ('\u{370}'..='\u{3ff}').contains(letter);
    let others = || word.chars().filter(|&letter| !letter.is_ascii() && !LETTERS.contains(letter));
    others().filter(is_greek).count() > 1 || others().any(|letter| !is_greek(&letter))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use Detected::*;
    use Language::*;

    fn of(declared: &str, labels: &str) -> Detected {
        detect(declared, labels.split(", "), [])
    }

    #[test]
    fn the_words_decide_before_the_declaration() {
        for declared in ["", "en", "nl_NL.UTF-8", "C"] {
            assert_eq!(
                of(declared, "File, Edit, Search, View, Document, Help"),
                Known(English),
                "{declared}"
            );
            for labels in
                ["Bestand, Bewerken, Zoeken, Beeld, Document, Help", "ファイル, 編集, OK", "Файл", "Usuń"]
            {
                assert_eq!(of(declared, labels), Foreign, "{declared} {labels}");
            }
        }
        assert_eq!(of("en", "Opnieuw, Omlaag, Page Up"), Foreign);
        assert_eq!(of("en", "Datei, Bearbeiten, Ansicht"), Known(German));
        assert_eq!(of("", "Archivo, Editar, Ayuda"), Known(Spanish));
    }

    #[test]
    fn the_declaration_decides_where_the_words_dont() {
        assert_eq!(of("fr-CA", "Installer"), Known(French));
        assert_eq!(of("es", "Abrir, Editar"), Known(Spanish));
        assert_eq!(of("mt", "Agħlaq, Ibghat"), Foreign);
        assert_eq!(of("ca", "Edita, Cerca, Envia"), Foreign);
        assert_eq!(of("", "7, 8, π, x², Σx, cos"), Unclear);
    }

    #[test]
    fn content_in_another_language_leaves_an_app_as_it_is() {
        let labels = ["File", "Edit", "View", "New Message", "Reply"];
        assert_eq!(
            detect("", labels, ["Привет, как дела? Давно не виделись, расскажи что нового"]),
            Known(English)
        );
        assert_eq!(detect("en", ["OK"], ["Wilt u het bestand verwijderen?"]), Foreign);
    }

    #[test]
    fn a_name_is_no_other_language() {
        for label in
            ["Ludwig van Beethoven", "AT&T", "Jest", "Aaron", "Show Łódź", "Neste dia", "Auszuwählen"]
        {
            assert!(!is_foreign(label), "{label}");
        }
    }

    #[test]
    fn many_words_with_no_common_one_are_foreign() {
        let zulu = "ifayela hlela buka usizo vula londoloza vala phuma khansela susa thumela thenga khokha qinisekisa \
            yamukela sesha izilungiselelo emuva phambili okulandelayo kopisha namathisela sika phrinta ikhasi igama";
        assert_eq!(of("en", zulu), Foreign);
        assert_eq!(of("en", &format!("{zulu}, Name, Size, Next page")), Known(English));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_word_in_another_script_is_foreign(word in "[а-я]{2,8}|[ぁ-ん]{1,4}|[一-龥]{1,3}|[א-ת]{2,6}|[α-ω]{2,6}") {
            prop_assert!(is_foreign(&word));
            prop_assert_eq!(of("en", &word), Foreign);
        }
    }
}
