//! Choosing a token from the logits, and noticing a text that goes round in a circle.

use std::collections::BTreeSet;

use candle_core::{Device, Tensor};
use candle_transformers::generation::{LogitsProcessor, Sampling};

use crate::{Family, Token};

/// What Qwen's makers advise for its instruction models, which loop when they are decoded greedily.
const QWEN: Sampling = Sampling::TopKThenTopP { k: 20, p: 0.8, temperature: 0.7 };
const QWEN_PRESENCE_PENALTY: f32 = 1.5;
/// A cycle is this many tokens that repeat with a period of at most a quarter of that.
const CYCLE_TOKENS: usize = 256;

/// With no generator, it is greedy.
pub struct Sampler(Option<LogitsProcessor>);

impl Sampler {
    /// The seed comes from the prompt, so a chat always gets the same reply.
    pub fn new(family: Family, may_sample: bool, prompt: &[Token]) -> Self {
        let seed = || crc32fast::hash(&prompt.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>());
        let is_advised = may_sample && matches!(family, Family::Qwen3 | Family::Qwen3Vl);
        Self(is_advised.then(|| LogitsProcessor::from_sampling(seed().into(), QWEN)))
    }

    /// For prose only: a call must be free to copy a text.
    pub fn discourage_presence(&self, logits: &mut [f32], written: &[Token]) {
        if self.0.is_some() {
            for &token in BTreeSet::from_iter(written) {
                logits[token as usize] -= QWEN_PRESENCE_PENALTY;
            }
        }
    }

    pub fn pick(&mut self, logits: &[f32]) -> Token {
        let sampled = self.0.as_mut().and_then(|it| it.sample(&Tensor::new(logits, &Device::Cpu).ok()?).ok());
        let best = || (0..).zip(logits).max_by(|a, b| a.1.total_cmp(b.1)).map_or(0, |(token, _)| token);
        sampled.unwrap_or_else(best)
    }
}

/// Whether what was written ends in a cycle that is not a copy of one in the prompt.
pub fn is_cycling(prompt: &[Token], written: &[Token]) -> bool {
    written.last_chunk::<CYCLE_TOKENS>().is_some_and(|end| {
        (1..=CYCLE_TOKENS / 4).any(|period| end[period..] == end[..CYCLE_TOKENS - period])
            && !prompt.windows(CYCLE_TOKENS).any(|part| part == end)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn qwen_alone_is_sampled_among_its_likely_tokens_and_the_same_for_one_prompt() {
        let mut logits = [0.0; 40];
        (logits[7], logits[9]) = (8.0, 7.9);
        let picks = |family, may_sample, prompt: Token| {
            let mut sampler = Sampler::new(family, may_sample, &[prompt]);
            [(); 64].map(|()| sampler.pick(&logits))
        };
        assert_eq!(BTreeSet::from(picks(Family::Qwen3Vl, true, 1)), [7, 9].into());
        assert_eq!(picks(Family::Qwen3, true, 1), picks(Family::Qwen3, true, 1));
        assert_ne!(picks(Family::Qwen3, true, 1), picks(Family::Qwen3, true, 2));
        assert_eq!([picks(Family::Qwen3, false, 1), picks(Family::SmolLm3, true, 1)], [[7; 64]; 2]);
    }

    #[test]
    fn a_cycle_of_any_short_period_is_noticed_unless_it_is_copied() {
        for period in 1..=64 {
            let cycle: Vec<Token> = (0..300).map(|place| place % period).collect();
            assert!(
                is_cycling(&[], &cycle) && !is_cycling(&[], &cycle[..255]) && !is_cycling(&cycle, &cycle)
            );
            assert!(!is_cycling(&[], &[&cycle[..], &[99]].concat()));
        }
    }
}
