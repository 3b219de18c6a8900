//! Decoding: free, or constrained to a set of continuations or to a grammar.
//!
//! Reading several tokens costs little more than reading one, since both wait for the same weights. So
//! each step also reads a draft of what comes next: what the grammar forces, or what followed the same
//! words earlier in the prompt. It is kept for as long as the model would have written the same.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use crate::grammar::CallGrammar;
use crate::sampling::{Sampler, is_cycling};
use crate::{Decoder, Error, PICTURE, Stopped, Token, Vocabulary};

/// With the token before it, the most that one pass over the weights serves.
const MAX_DRAFT: usize = 11;

/// How to write.
#[derive(Clone, Copy, Debug)]
pub struct Writing {
    pub max_tokens: usize,
    /// Taken off the logit of a token that would repeat a phrase already written, for each token of
    /// that phrase after its second. Greedy decoding otherwise falls into loops.
    pub repeat_penalty: f32,
    /// It is sampled, if the model's makers advise that.
    pub may_sample: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Written {
    pub text: String,
    /// With the control token that ended it, if one did.
    pub tokens: Vec<Token>,
    /// It ran out of tokens, or fell into a cycle.
    pub cut_off: bool,
}

/// Decides what is written.
trait Guide {
    /// The token to write after `written`, and whether it is the last.
    fn pick(&mut self, written: &[Token], logits: &mut [f32]) -> Result<(Token, bool), Error>;

    /// Tokens that must come next, in their usual spelling.
    fn forced(&self) -> Result<Vec<Token>, Error> {
        Ok(Vec::new())
    }
}

impl Decoder {
    /// Which of `options` follows `prompt`, and how likely it is among them. Only their tokens can be decoded,
    /// and the model is asked only where those that are left part, so tokens that are forced cost no step of
    /// their own. None may start with another.
    pub fn choose(
        &mut self,
        prompt: &[Token],
        options: &[Vec<Token>],
        stopped: Stopped,
    ) -> Result<(usize, f32), Error> {
        let (mut left, mut probability): (Vec<usize>, f32) = ((0..options.len()).collect(), 1.0);
        for depth in 0..options.iter().map(Vec::len).max().unwrap_or(0) {
            let next = |option: usize| options[option].get(depth).copied();
            if left.iter().all(|&option| next(option) == next(left[0])) {
                continue;
            }
            let logits = self.logits(&[prompt, &options[left[0]][..depth]].concat(), stopped)?;
            // A token that several options share counts once.
            let tokens = left.iter().filter_map(|&option| next(option));
            let allowed: BTreeMap<_, _> = tokens.map(|token| (token, logits[token as usize])).collect();
            let Some((&best, most)) = allowed.iter().max_by(|a, b| a.1.total_cmp(b.1)) else { break };
            probability /= allowed.values().map(|logit| (logit - most).exp()).sum::<f32>();
            left.retain(|&option| next(option) == Some(best));
        }
        Ok((left.first().copied().unwrap_or(0), probability))
    }

    /// Writes on from `prompt`, showing `watch` the whole text so far after each token. It ends at a
    /// control token, or when `watch` breaks.
    pub fn write(
        &mut self,
        vocabulary: &Vocabulary,
        prompt: &[Token],
        writing: Writing,
        watch: &mut dyn FnMut(&str) -> ControlFlow<()>,
        stopped: Stopped,
    ) -> Result<Written, Error> {
        let sampler = Sampler::new(self.family(), writing.may_sample, prompt);
        let mut guide =
            Free { vocabulary, sampler, penalty: writing.repeat_penalty, watch, text: String::new() };
        let (tokens, cut_off) = self.generate(prompt, writing.max_tokens, &mut guide, stopped)?;
        Ok(Written { text: guide.text, tokens, cut_off })
    }

    /// Writes a call that fits `grammar`, unless it is cut off.
    pub fn write_call(
        &mut self,
        vocabulary: &Vocabulary,
        prompt: &[Token],
        grammar: &CallGrammar,
        Writing { max_tokens, may_sample, .. }: Writing,
        stopped: Stopped,
    ) -> Result<Written, Error> {
        let sampler = Sampler::new(self.family(), may_sample, prompt);
        let mut guide = Constrained { vocabulary, sampler, grammar, text: Vec::new() };
        let (tokens, cut_off) = self.generate(prompt, max_tokens, &mut guide, stopped)?;
        Ok(Written { text: String::from_utf8_lossy(&guide.text).into_owned(), tokens, cut_off })
    }

    /// The tokens written, and whether they were cut off.
    fn generate(
        &mut self,
        prompt: &[Token],
        max_tokens: usize,
        guide: &mut dyn Guide,
        stopped: Stopped,
    ) -> Result<(Vec<Token>, bool), Error> {
        let room = self.context().checked_sub(prompt.len()).ok_or(Error::TooLong)?;
        let (mut tokens, limit) = (prompt.to_vec(), prompt.len() + max_tokens.min(room));
        while tokens.len() < limit {
            let (known, mut ahead) = (tokens.len(), tokens.clone());
            if self.drafts {
                ahead.extend(guide.forced()?);
                ahead.extend(sequel(&ahead));
                ahead.truncate((known + MAX_DRAFT).min(limit - 1));
            }
            let count = ahead.len() - known + 1;
            let mut logits = self.last_logits(&ahead, count, stopped)?;
            let vocabulary = logits.len() / count;
            for logits in logits.chunks_mut(vocabulary) {
                let (token, is_last) = guide.pick(&tokens[prompt.len()..], logits)?;
                tokens.push(token);
                if is_last {
                    return Ok((tokens.split_off(prompt.len()), false));
                } else if is_cycling(prompt, &tokens[prompt.len()..]) {
                    return Ok((tokens.split_off(prompt.len()), true));
                } else if ahead.get(tokens.len() - 1) != Some(&token) {
                    break;
                }
            }
        }
        Ok((tokens.split_off(prompt.len()), true))
    }
}

/// How many tokens `a` and `b` end with alike.
fn shared_ending(a: &[Token], b: &[Token]) -> usize {
    a.iter().rev().zip(b.iter().rev()).take(64).take_while(|(a, b)| a == b).count()
}

/// What came after the longest earlier phrase like the one that `tokens` end with. The longer that
/// phrase, the more is worth trying.
fn sequel(tokens: &[Token]) -> Vec<Token> {
    match (1..tokens.len()).map(|end| (shared_ending(&tokens[..end], tokens), end)).max() {
        Some((length @ 2.., end)) => {
            tokens[end..].iter().copied().take(2 * length - 1).take_while(|&token| token != PICTURE).collect()
        }
        _ => Vec::new(),
    }
}

struct Free<'a> {
    vocabulary: &'a Vocabulary,
    sampler: Sampler,
    penalty: f32,
    watch: &'a mut dyn FnMut(&str) -> ControlFlow<()>,
    text: String,
}

impl Guide for Free<'_> {
    fn pick(&mut self, written: &[Token], logits: &mut [f32]) -> Result<(Token, bool), Error> {
        discourage_repeats(logits, written, self.penalty);
        self.sampler.discourage_presence(logits, written);
        let token = self.sampler.pick(logits);
        if self.vocabulary.is_control(token) {
            return Ok((token, true));
        }
        self.text = self.vocabulary.decode(&[written, &[token]].concat())?;
        Ok((token, (self.watch)(&self.text).is_break()))
    }
}

fn discourage_repeats(logits: &mut [f32], written: &[Token], penalty: f32) {
    let mut longest = BTreeMap::new();
    for (index, &token) in written.iter().enumerate() {
        let length: &mut usize = longest.entry(token).or_default();
        *length = shared_ending(&written[..index], written).max(*length);
    }
    for (token, length) in longest {
        logits[token as usize] -= penalty * length.saturating_sub(1) as f32;
    }
}

struct Constrained<'a> {
    vocabulary: &'a Vocabulary,
    sampler: Sampler,
    grammar: &'a CallGrammar,
    text: Vec<u8>,
}

impl Guide for Constrained<'_> {
    fn pick(&mut self, _: &[Token], logits: &mut [f32]) -> Result<(Token, bool), Error> {
        let first_choice = self.sampler.pick(logits);
        let fitting = |token: Token| {
            let bytes = self.vocabulary.bytes(token)?;
            self.grammar.allows(&self.text, &bytes).then_some((token, bytes))
        };
        // A model's own first choice nearly always fits, so the others are seldom looked at.
        let (token, bytes) = fitting(first_choice)
            .or_else(|| {
                let can_start: Vec<bool> =
                    (0..=255).map(|byte| self.grammar.allows(&self.text, &[byte])).collect();
                let mut tokens: Vec<Token> = (0..logits.len() as Token).collect();
                tokens.sort_unstable_by(|&a, &b| logits[b as usize].total_cmp(&logits[a as usize]));
                let starts_well = |&token: &Token| {
                    self.vocabulary.bytes(token).is_some_and(|it| can_start[usize::from(it[0])])
                };
                tokens.into_iter().filter(starts_well).find_map(fitting)
            })
            .ok_or_else(|| Error::Unsupported("tokenizer ≠ ByteLevel".into()))?;
        self.text.extend(bytes);
        Ok((token, self.grammar.check(&self.text).is_ok()))
    }

    fn forced(&self) -> Result<Vec<Token>, Error> {
        self.vocabulary.encode(&self.grammar.forced(&self.text))
    }
}
