//! Greedy decoding: free, or constrained to a set of continuations.

use std::ops::ControlFlow;

use crate::{Decoder, Error, Stopped, Token, Vocabulary};

/// How to write free text.
#[derive(Clone, Copy, Debug)]
pub struct Writing {
    pub max_tokens: usize,
    /// Taken off the logit of a token that would repeat a phrase already written, for each token of
    /// that phrase after its second. Greedy decoding otherwise falls into loops.
    pub repeat_penalty: f32,
}

/// A continuation that the model may choose.
pub struct Choice {
    pub tokens: Vec<Token>,
    /// Added to its logit wherever it parts from the others, to offset a known bias.
    pub lean: f32,
}

impl Decoder {
    /// Which of `options` follows `prompt`. Only their tokens can be decoded, and the model is asked only
    /// where they part, so tokens that are forced cost no step of their own. None may start with another.
    pub fn choose(&mut self, prompt: &[Token], options: &[Choice], stopped: Stopped) -> Result<usize, Error> {
        let mut left: Vec<usize> = (0..options.len()).collect();
        for depth in 0..options.iter().map(|option| option.tokens.len()).max().unwrap_or(0) {
            let next = |option: usize| options[option].tokens.get(depth).copied();
            if left.iter().all(|&option| next(option) == next(left[0])) {
                continue;
            }
            let logits = self.logits(&[prompt, &options[left[0]].tokens[..depth]].concat(), stopped)?;
            let allowed = left.iter().filter_map(|&option| {
                next(option).map(|token| (token, logits[token as usize] + options[option].lean))
            });
            let best = allowed.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(token, _)| token);
            left.retain(|&option| next(option) == best);
        }
        Ok(left.first().copied().unwrap_or(0))
    }

    /// Writes on from `prompt`, showing `watch` the whole text so far after each token. It ends at a
    /// control token, or when `watch` breaks. Returns the text, and whether it ran out of tokens instead.
    pub fn write(
        &mut self,
        vocabulary: &Vocabulary,
        prompt: &[Token],
        writing: Writing,
        watch: &mut dyn FnMut(&str) -> ControlFlow<()>,
        stopped: Stopped,
    ) -> Result<(String, bool), Error> {
        let room = self.context().checked_sub(prompt.len()).ok_or(Error::TooLong)?;
        let (mut tokens, mut text) = (prompt.to_vec(), String::new());
        for _ in 0..writing.max_tokens.min(room) {
            let mut logits = self.logits(&tokens, stopped)?;
            discourage_repeats(&mut logits, &tokens[prompt.len()..], writing.repeat_penalty);
            let best = (0..).zip(&logits).max_by(|a, b| a.1.total_cmp(b.1)).map(|(token, _)| token);
            let Some(token) = best.filter(|&token| !vocabulary.is_control(token)) else {
                return Ok((text, false));
            };
            tokens.push(token);
            text = vocabulary.decode(&tokens[prompt.len()..])?;
            if watch(&text).is_break() {
                return Ok((text, false));
            }
        }
        Ok((text, true))
    }
}

fn discourage_repeats(logits: &mut [f32], written: &[Token], penalty: f32) {
    let mut longest = std::collections::BTreeMap::new();
    for (index, &token) in written.iter().enumerate() {
        let phrase =
            written[..index].iter().rev().zip(written.iter().rev()).take_while(|(a, b)| a == b).count();
        let length: &mut usize = longest.entry(token).or_default();
        *length = phrase.max(*length);
    }
    for (token, length) in longest {
        logits[token as usize] -= penalty * length.saturating_sub(1) as f32;
    }
}
