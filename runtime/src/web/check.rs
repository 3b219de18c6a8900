//! Checking a final answer against the pages that were read.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

use regex::Regex;
use url::Url;

use super::Page;
use super::address::{essence, written_in};
use super::figures::{Figure, figures, values};
use super::passages::{sentences, terms};
use crate::files::file_names;
use crate::notes::Note;
use crate::words::pattern;
use crate::words::{clip, words};

/// The most figures whose sentence is shown. Those with no support are always all marked.
const MAX_SHOWN_FIGURES: usize = 30;

static QUOTATION: LazyLock<Regex> = LazyLock::new(|| pattern(r#""([^"\n]+)"|“([^”\n]+)”|«([^»\n]+)»"#));
/// A list's own numbering, and reference marks such as `[2]`.
static NUMBERING: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^[ \t#*]*[0-9]{1,2}[.)]\**[ \t]|\[[0-9]{1,2}\]"));

/// A version of a page that was read, and the address that was asked for, which may have redirected.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub asked: Option<String>,
    pub page: Arc<Page>,
}

struct Sentence<'a> {
    words: &'a str,
    url: &'a str,
}

/// The notes under an answer: the pages read, what each figure rests on, and what nothing supports.
pub fn check_answer(answer: &str, sources: &[Source]) -> Vec<Note> {
    let sources: Vec<_> = sources.iter().filter(|source| source.page.is_source()).collect();
    let mut notes = Vec::new();
    let mut listed = BTreeSet::new();
    for page in
        sources.iter().map(|source| &source.page).filter(|page| listed.insert(page.url.split('#').next()))
    {
        notes.push(Note::PageRead { title: clip(&page.title, 80), url: page.url.clone() });
    }
    if sources.is_empty() {
        notes.push(Note::NoPageRead);
    }

    let addresses = sources.iter().flat_map(|source| {
        let frames = source.page.read_frames.iter().map(|frame| &frame.url);
        source.asked.iter().chain([&source.page.url]).chain(frames)
    });
    let read: BTreeSet<_> =
        addresses.filter_map(|url| Url::parse(url).ok()).map(|url| essence(&url)).collect();
    let mut prose = answer.to_owned();
    let mut cited = written_in(answer);
    // The longest go first, since one address may begin another.
    cited.sort_by_key(|(written, _)| std::cmp::Reverse(written.len()));
    for (written, url) in cited {
        prose = prose.replace(written, " ");
        let cited = essence(&url);
        let names_a_site = !written.contains('/')
            && read.iter().any(|page| page.split(['/', ':']).next() == cited.split(':').next());
        if !read.contains(&cited) && !names_a_site {
            notes.push(Note::CitedUnread(written.to_owned()));
        }
    }

    notes.extend(unsupported_quotations(&prose, &sources));
    notes.extend(figure_notes(&NUMBERING.replace_all(&prose, " "), answer, &sources));
    let mut said = BTreeSet::new();
    notes.retain(|note| said.insert(note.clone()));
    notes
}

fn texts(page: &Page) -> impl Iterator<Item = &str> {
    let labels = page.elements.iter().map(|element| element.label.as_str());
    page.lines().chain([page.title.as_str()]).chain(labels)
}

fn unsupported_quotations(prose: &str, sources: &[&Source]) -> Vec<Note> {
    let spaced = |text: &str| format!(" {} ", words(text).join(" "));
    // An answer that tells what was pressed quotes an icon's name and its row.
    let whole = |page: &Page| {
        let names = page.elements.iter().flat_map(|it| [it.clues.as_str(), &it.group]);
        spaced(&texts(page).chain(names).collect::<Vec<_>>().join(" "))
    };
    let pages =
        std::cell::LazyCell::new(|| sources.iter().map(|source| whole(&source.page)).collect::<Vec<_>>());
    let is_supported = |quotation: &str| {
        let pieces = quotation.split('…').flat_map(|piece| piece.split("...")).map(spaced);
        let pieces: Vec<_> = pieces.filter(|piece| !piece.trim().is_empty()).collect();
        pieces.is_empty() || pages.iter().any(|page| pieces.iter().all(|piece| page.contains(piece)))
    };
    let quotations = QUOTATION.captures_iter(prose).filter_map(|found| found.iter().skip(1).flatten().next());
    // An answer also quotes the name of the file that it was saved in.
    let unsupported =
        quotations.map(|found| found.as_str()).filter(|it| file_names(it) != [*it] && !is_supported(it));
    unsupported.map(|quotation| Note::QuotationNotFound(clip(quotation, 200))).collect()
}

fn figure_notes(prose: &str, answer: &str, sources: &[&Source]) -> Vec<Note> {
    if !prose.contains(|character: char| character.is_ascii_digit()) {
        return Vec::new();
    }
    let mut holders: BTreeMap<String, Vec<Sentence>> = BTreeMap::new();
    let mut indexed = BTreeSet::new();
    for page in sources.iter().map(|source| &source.page) {
        for words in texts(page).flat_map(sentences).filter(|words| indexed.insert((&page.url, *words))) {
            for value in values(words) {
                holders.entry(value).or_default().push(Sentence { words, url: &page.url });
            }
        }
    }
    let (mut supported, mut unsupported) = (Vec::new(), Vec::new());
    for claim in sentences(prose) {
        let claimed: BTreeSet<_> = terms(claim).into_iter().collect();
        let is_number = |term: &str| term.starts_with(|first: char| first.is_ascii_digit());
        let closeness = |sentence: &&Sentence| {
            let shared =
                terms(sentence.words).into_iter().filter(|term| claimed.contains(term) && !is_number(term));
            (shared.collect::<BTreeSet<_>>().len(), answer.contains(sentence.url))
        };
        for Figure { written, value, parts } in figures(claim) {
            let by_parts = || parts.last().filter(|_| parts.iter().all(|part| holders.contains_key(part)));
            let found = holders.get(&value).or_else(|| holders.get(by_parts()?));
            match found.and_then(|sentences| sentences.iter().rev().max_by_key(closeness)) {
                Some(Sentence { words, url }) => supported.push(Note::FigureFound {
                    figure: written.to_owned(),
                    url: (*url).to_owned(),
                    sentence: around(words, &value),
                }),
                None => unsupported.push(Note::FigureNotFound(written.to_owned())),
            }
        }
    }
    supported.truncate(MAX_SHOWN_FIGURES);
    unsupported.into_iter().chain(supported).collect()
}

/// A long sentence cut down to the part that holds the value.
fn around(sentence: &str, value: &str) -> String {
    const REACH: usize = 200;
    let figure = figures(sentence).into_iter().find(|figure| figure.value == value);
    match figure.and_then(|figure| sentence.find(figure.written)).filter(|at| *at > REACH) {
        Some(at) => format!("…{}", clip(&sentence[sentence.floor_char_boundary(at - REACH)..], 2 * REACH)),
        None => clip(sentence, 2 * REACH),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notes::word_note;

    fn notes(answer: &str) -> Vec<String> {
        let source = |url: &str, status, text: &str| Source {
            asked: Some(format!("{url}/old")),
            page: Arc::new(Page {
                url: url.into(),
                title: "T".into(),
                status,
                text: text.into(),
                ..Page::default()
            }),
        };
        let sources = [
            source("https://a.pt/t2", 200, "Há 3 lojas. A renda é de 1.250,50 € por mês. Tem três quartos."),
            source("https://a.pt/gone", 404, "Error 404"),
        ];
        let mut notes: Vec<_> =
            check_answer(answer, &sources).iter().map(|note| word_note(note).en).collect();
        assert_eq!(notes.remove(0), r#"Page read: "T" https://a.pt/t2"#);
        notes
    }

    #[test]
    fn a_figure_is_shown_with_the_sentence_closest_to_the_claim() {
        assert_eq!(
            notes("1. It is €1,250.5 [2] (https://www.a.pt/t2/).\n2. São 3 quartos, says a.pt."),
            [
                r#"1,250.5 comes from https://a.pt/t2: "A renda é de 1.250,50 € por mês.""#,
                r#"3 comes from https://a.pt/t2: "Tem três quartos.""#
            ]
        );
    }

    #[test]
    fn what_no_page_supports_is_marked() {
        assert_eq!(
            notes(
                "“A RENDA é … por mês”, \"bem barata\" em «notas.txt»: 250 or 404, see https://a.pt/gone, https://a.pt/t2/old"
            ),
            [
                "Cited but not read: https://a.pt/gone",
                r#"Quotation not found in the pages read: "bem barata""#,
                "Figure not found in the pages read: 250",
                "Figure not found in the pages read: 404"
            ]
        );
    }
}
