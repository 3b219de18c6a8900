//! Keeps text apart from a template's own words. Each character of a text goes through the template behind a
//! mark, so the text spells no control token there, nor any switch that the template looks for.

use ploy_decoder::{Error, Token, Vocabulary};

/// Unicode keeps it for a program's inner use.
const MARK: char = '\u{fdd0}';

/// White space stays as it is, for the template to trim.
pub fn escape(text: &str) -> String {
    text.chars().flat_map(|it| (!it.is_whitespace()).then_some(MARK).into_iter().chain([it])).collect()
}

/// The control tokens that a template can spell, longest first.
pub struct Controls(Vec<(String, Token)>);

impl Controls {
    pub fn of(vocabulary: &Vocabulary) -> Self {
        let mut controls: Vec<_> = vocabulary.controls().filter(|(it, _)| !it.trim().is_empty()).collect();
        controls.sort_by_key(|(spelling, _)| std::cmp::Reverse(spelling.len()));
        Self(controls)
    }

    /// The tokens of what a template wrote. All between two control tokens is split as one piece.
    pub fn tokenize(&self, vocabulary: &Vocabulary, rendered: &str) -> Result<Vec<Token>, Error> {
        let (mut tokens, mut text, mut rest) = (Vec::new(), String::new(), rendered.chars());
        loop {
            let ahead = rest.as_str();
            match rest.next() {
                None => return Ok([tokens, vocabulary.encode(&text)?].concat()),
                Some(MARK) => text.extend(rest.next()),
                Some(letter) => {
                    match self.0.iter().find(|(spelling, _)| ahead.starts_with(spelling.as_str())) {
                        None => text.push(letter),
                        Some((spelling, token)) => {
                            tokens.extend(vocabulary.encode(&std::mem::take(&mut text))?);
                            tokens.push(*token);
                            rest = ahead[spelling.len()..].chars();
                        }
                    }
                }
            }
        }
    }
}
