//! Text to tokens and back. Control tokens come only from [`Vocabulary::control`], never from text.

use std::collections::BTreeSet;

use tokenizers::{
    Model, NormalizedString, Normalizer, OffsetReferential, OffsetType, PreTokenizedString, PreTokenizer,
    Tokenizer,
};

use crate::{Error, Token};

pub struct Vocabulary {
    tokenizer: Tokenizer,
    controls: BTreeSet<Token>,
}

impl Vocabulary {
    /// Reads a `tokenizer.json` for a model with `size` embeddings.
    pub(crate) fn parse(json: &[u8], size: usize) -> Result<Self, Error> {
        let tokenizer = Tokenizer::from_bytes(json).map_err(|_| Error::Damaged)?;
        let controls: BTreeSet<Token> = tokenizer.get_added_tokens_decoder().into_keys().collect();
        if tokenizer.get_vocab_size(false) > size
            || controls.last().is_some_and(|&last| last as usize >= size)
        {
            return Err(Error::Damaged);
        }
        Ok(Self { tokenizer, controls })
    }

    /// The control token with this spelling, such as `<|im_end|>`.
    pub fn control(&self, spelling: &str) -> Option<Token> {
        self.tokenizer.token_to_id(spelling).filter(|token| self.controls.contains(token))
    }

    pub(crate) fn is_control(&self, token: Token) -> bool {
        self.controls.contains(&token)
    }

    /// Tokenizes without the step that looks for control tokens, so their spellings stay plain text.
    pub fn encode(&self, text: &str) -> Result<Vec<Token>, Error> {
        let split = || -> tokenizers::Result<PreTokenizedString> {
            let mut text = NormalizedString::from(text);
            self.tokenizer.get_normalizer().map(|normalizer| normalizer.normalize(&mut text)).transpose()?;
            let mut pieces = PreTokenizedString::from(text);
            self.tokenizer
                .get_pre_tokenizer()
                .map(|splitter| splitter.pre_tokenize(&mut pieces))
                .transpose()?;
            pieces.tokenize(|piece| self.tokenizer.get_model().tokenize(piece.get()))?;
            Ok(pieces)
        };
        let pieces = split().map_err(|error| Error::Unsupported(error.to_string()))?;
        let splits = pieces.get_splits(OffsetReferential::Normalized, OffsetType::None);
        let tokens =
            splits.into_iter().flat_map(|(_, _, tokens)| tokens.iter().flatten().map(|token| token.id));
        Ok(tokens.filter(|&token| !self.is_control(token)).collect())
    }

    /// The bytes, at least one, that a token of text stands for in a byte-level vocabulary. That spells
    /// a visible byte as itself, and the others as the characters from U+0100 on.
    pub(crate) fn bytes(&self, token: Token) -> Option<Vec<u8>> {
        let spelling =
            self.tokenizer.id_to_token(token).filter(|it| !it.is_empty() && !self.is_control(token))?;
        let invisible = || (0..=32).chain(127..=160).chain([173]);
        let byte =
            |letter: char| u8::try_from(letter).ok().or_else(|| invisible().nth(letter as usize - 256));
        spelling.chars().map(byte).collect()
    }

    /// The text of `tokens`, less a last character that they only begin.
    pub fn decode(&self, tokens: &[Token]) -> Result<String, Error> {
        let text =
            self.tokenizer.decode(tokens, true).map_err(|error| Error::Unsupported(error.to_string()))?;
        Ok(text.trim_end_matches(char::REPLACEMENT_CHARACTER).to_owned())
    }
}
