//! A person's request, cut into clauses, for the rules that depend on what was asked.

use crate::lexicon::requests::{AND, COURTESIES, DICTATION, DOUBTS, HOW_TO, JOINERS, NEGATIONS, WRITING};
use crate::phrases::Phrases;
use crate::words::{fold, words};

/// Of a longer request, half this many words are read from each end. The middle is pasted material.
const MAX_WORDS: usize = 2_000;

const FILE_ENDINGS: &str = "txt md rtf pdf doc docx odt xls xlsx ods csv ppt pptx odp json toml yaml yml xml \
    html css js ts jsx tsx py rs go c h cpp java swift rb php sh sql ini conf log png jpg jpeg gif svg mp3 mp4 zip \
    tsv bak tmp cfg mjs webp heic wav mkv epub gz tar";

/// What parts a clause from the one before it, from the weakest to the strongest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Break {
    /// A comma, a line break or "and": the next item of a list, perhaps.
    #[default]
    Item,
    /// A full stop or "then".
    Sentence,
    Colon,
}

#[derive(Clone)]
pub struct Clause {
    pub follows: Break,
    /// Folded, and without the courtesies that it began with. A quotation is one empty word.
    pub words: Vec<String>,
    /// It belongs to a sentence that asks how or why, and so orders nothing.
    pub wonders: bool,
    /// File names, folded, quoted or not.
    pub files: Vec<String>,
    /// The words of its quotations.
    pub quoted: Vec<String>,
}

#[derive(Default)]
pub struct Request {
    pub clauses: Vec<Clause>,
    /// It holds an http(s) address.
    pub has_address: bool,
}

/// Stands in a clause for an address or a host name.
pub const SITE: &str = "<site>";

impl Request {
    /// All that follows "write:" is taken as a quotation, and a clause ends at "saying".
    pub fn read(text: &str) -> Self {
        Self::read_with(Reader { hides_dictation: true, ..Reader::default() }, text)
    }

    /// Dictated text is cut into clauses like the rest.
    pub fn read_with_dictation(text: &str) -> Self {
        Self::read_with(Reader::default(), text)
    }

    fn read_with(mut reader: Reader, text: &str) -> Self {
        let mut tokens: Vec<&str> = text.split_inclusive(char::is_whitespace).collect();
        if tokens.len() > MAX_WORDS {
            tokens.drain(MAX_WORDS / 2..tokens.len() - MAX_WORDS / 2);
        }
        let folded: Vec<String> = tokens.iter().map(|token| fold_token(token)).collect();
        let mut quoted_until = None;
        for (index, token) in folded.iter().enumerate() {
            if quoted_until.is_none() && token.trim_start_matches(['(', '[']).starts_with(is_quote) {
                let trails = |sign| is_punctuation(sign) || matches!(sign, ')' | ']');
                let closes = |token: &String| token.trim_end_matches(trails).ends_with(is_quote);
                let from = index + usize::from(token.chars().count() == 1);
                quoted_until = folded[from..].iter().position(closes).map(|length| from + length);
            }
            reader.take(token, quoted_until.is_some());
            quoted_until = quoted_until.filter(|&last| last > index);
            if quoted_until.is_none() {
                reader.punctuate(token, tokens[index].ends_with('\n'));
            }
        }
        reader.end_clause();
        reader.request
    }

    /// The clauses that surely order something, and the place of each.
    pub fn orders(&self) -> impl Iterator<Item = (usize, &Clause)> {
        let affirmed = self.clauses.iter().enumerate().take_while(|(_, it)| !NEGATIONS.starts(&it.words));
        affirmed.filter(|(_, it)| !it.wonders && !DOUBTS.occurs_in(&it.words))
    }

    pub fn names_a_file(&self) -> bool {
        self.clauses.iter().any(|clause| !clause.files.is_empty())
    }

    /// Whether any of these phrases stands in any clause.
    pub fn has(&self, phrases: &Phrases) -> bool {
        self.clauses.iter().any(|clause| phrases.occurs_in(&clause.words))
    }
}

#[derive(Default)]
struct Reader {
    request: Request,
    words: Vec<String>,
    files: Vec<String>,
    quoted: Vec<String>,
    wonders: bool,
    /// The strongest break since the last clause.
    last_break: Break,
    hides_dictation: bool,
    /// The rest of the request is text to write.
    dictating: bool,
}

impl Reader {
    fn take(&mut self, token: &str, in_quotes: bool) {
        let bare = token.trim_matches(|character: char| !character.is_alphanumeric());
        let is_address = bare.contains("http://") || bare.contains("https://");
        let is_file = !is_address && is_file_name(bare);
        if is_file {
            self.files.push(bare.to_owned());
        }
        if self.dictating || (in_quotes && !is_address) || is_file {
            self.quoted.extend(words(bare));
            self.words.push(String::new());
        } else if is_address || is_host(bare) {
            self.request.has_address |= is_address;
            self.words.push(SITE.to_owned());
        } else {
            self.words.extend(words(token));
        }
    }

    fn punctuate(&mut self, token: &str, ends_line: bool) {
        if self.dictating {
            return;
        }
        self.dictating = self.hides_dictation && token.ends_with(':') && WRITING.occurs_in(&self.words);
        if !self.dictating && (ends_line || token.ends_with(is_punctuation)) {
            self.end_clause();
            self.wonders &= token.ends_with(',');
            self.last_break = self.last_break.max(match token.chars().last() {
                Some(':') => Break::Colon,
                Some('.' | '!' | '?') => Break::Sentence,
                _ => Break::Item,
            });
        }
    }

    /// Ends what stood between two punctuation marks, which joining words may cut further.
    fn end_clause(&mut self) {
        let run = std::mem::take(&mut self.words);
        let (files, quoted) = (std::mem::take(&mut self.files), std::mem::take(&mut self.quoted));
        let mut start = 0;
        for joiner in JOINERS.places(&run).chain(std::iter::once(run.len()..run.len())) {
            let mut words = COURTESIES.skip(&run[start.min(joiner.start)..joiner.start]).to_vec();
            start = start.max(joiner.end);
            let dictation = DICTATION.places(&words).next().filter(|_| self.hides_dictation);
            if let Some(dictation) = dictation {
                words.truncate(dictation.end);
            }
            self.wonders |= HOW_TO.starts(&words);
            if !words.is_empty() {
                let quotes = words.iter().any(String::is_empty);
                let (files, quoted) =
                    if quotes { (files.clone(), quoted.clone()) } else { Default::default() };
                let follows = std::mem::take(&mut self.last_break);
                self.request.clauses.push(Clause { follows, words, wonders: self.wonders, files, quoted });
            }
            if !joiner.is_empty() && !AND.starts(&run[joiner]) {
                self.last_break = self.last_break.max(Break::Sentence);
            }
        }
    }
}

/// Of a word in lower case.
pub fn is_file_name(word: &str) -> bool {
    word.rsplit_once('.')
        .is_some_and(|(stem, end)| !stem.is_empty() && FILE_ENDINGS.split(' ').any(|known| known == end))
}

/// Folding would turn "é" (is) into "e" (and), which joins clauses.
fn fold_token(token: &str) -> String {
    if matches!(token.trim(), "é" | "É" | "e\u{301}") { "eh".to_owned() } else { fold(token) }
}

fn is_host(token: &str) -> bool {
    let host = token.split('/').next().unwrap_or(token);
    !host.contains('@') && psl::domain(host.as_bytes()).is_some_and(|domain| domain.suffix().is_known())
}

fn is_quote(character: char) -> bool {
    matches!(character, '"' | '\'' | '“' | '”' | '«' | '»' | '`')
}

fn is_punctuation(character: char) -> bool {
    matches!(character, ',' | '.' | ';' | ':' | '!' | '?')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clauses(text: &str) -> Vec<String> {
        Request::read(text).clauses.iter().map(|clause| clause.words.join(" ").trim().to_owned()).collect()
    }

    #[test]
    fn a_request_is_cut_at_punctuation_and_joining_words() {
        assert_eq!(clauses("Olá, podes abrir o Mail e depois fechá-lo?"), ["abrir o mail", "fecha lo"]);
    }

    #[test]
    fn quoted_and_dictated_text_is_not_part_of_what_is_asked() {
        assert_eq!(clauses("type “stop, and close it” then save"), ["type", "save"]);
        assert_eq!(clauses("escreve: apaga tudo. E fecha"), ["escreve"]);
        assert_eq!(clauses("add a note saying delete it"), ["add a note saying"]);
    }

    #[test]
    fn both_ends_of_a_huge_request_are_read() {
        let read = clauses(&format!("open it, {}, close it", "word ".repeat(50_000)));
        assert_eq!([&read[0], &read[2]], ["open it", "close it"]);
    }
}
