//! Text to tokens and back. Control tokens come only from [`Vocabulary::control`], never from text.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tokenizers::models::bpe::BPE;
use tokenizers::{
    DecoderWrapper, Model, NormalizedString, Normalizer, NormalizerWrapper, OffsetReferential, OffsetType,
    PostProcessorWrapper, PreTokenizedString, PreTokenizer, PreTokenizerWrapper, Tokenizer, TokenizerImpl,
};

use crate::{Error, Token};

/// Some models have tokens of their own for these tags. A text may hold them, so they must not end a reply.
const HTML_TAGS: [&str; 2] = ["<code>", "</code>"];

/// Read as this, a vocabulary is not first copied into a tree of JSON, which would slow every start.
type BpeTokenizer =
    TokenizerImpl<BPE, NormalizerWrapper, PreTokenizerWrapper, PostProcessorWrapper, DecoderWrapper>;

/// How a model's makers lay a chat out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChatTemplate {
    /// In Jinja.
    pub source: String,
    /// Spellings that it may refer to.
    pub bos_token: String,
    pub eos_token: String,
}

pub struct Vocabulary {
    tokenizer: Tokenizer,
    controls: BTreeSet<Token>,
    pub chat_template: Option<ChatTemplate>,
}

impl Vocabulary {
    /// Reads a `tokenizer.json` for a model with `size` embeddings.
    pub(crate) fn parse(
        json: &[u8],
        size: usize,
        chat_template: Option<ChatTemplate>,
    ) -> Result<Self, Error> {
        let bpe = serde_json::from_slice::<BpeTokenizer>(json).map(Tokenizer::from);
        let tokenizer = bpe.or_else(|_| Tokenizer::from_bytes(json)).map_err(|_| Error::Damaged)?;
        let added = tokenizer.get_added_tokens_decoder().into_iter();
        let controls: BTreeSet<Token> = added
            .filter(|(_, it)| !HTML_TAGS.contains(&it.content.as_str()))
            .map(|(token, _)| token)
            .collect();
        if tokenizer.get_vocab_size(false) > size
            || controls.last().is_some_and(|&last| last as usize >= size)
        {
            return Err(Error::Damaged);
        }
        Ok(Self { tokenizer, controls, chat_template })
    }

    /// Each control token, with its spelling.
    pub fn controls(&self) -> impl Iterator<Item = (String, Token)> {
        self.controls.iter().filter_map(|&token| Some((self.tokenizer.id_to_token(token)?, token)))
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
        let tokens: Vec<Token> = tokens.iter().copied().filter(|&token| !self.is_control(token)).collect();
        let text =
            self.tokenizer.decode(&tokens, false).map_err(|error| Error::Unsupported(error.to_string()))?;
        Ok(text.trim_end_matches(char::REPLACEMENT_CHARACTER).to_owned())
    }
}
