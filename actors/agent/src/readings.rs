//! A second reading, for a reply that code has doubts about. The model is then first shown the worked examples that are most
//! like the request. Shown those every time, it is slower and no more often right, but it seldom makes the same slip.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::LazyLock;

use ploy_ports::{Message, Sampling};

use crate::examples::Bank;
use crate::prompts::FewShot;
use crate::run::{Flow, Run, miss, too_much};

const SHOWN_EXAMPLES: usize = 3;

pub struct Question<'a> {
    pub prompt: &'a FewShot,
    pub bank: &'a LazyLock<Bank>,
    pub message: &'a str,
    /// What the reply is made to start with.
    pub opening: &'a str,
    pub max_tokens: usize,
}

impl Question<'_> {
    /// The first reply if it has no doubts, or else whichever of two has fewer.
    pub fn ask(&self, run: &mut Run, doubts: impl Fn(&str) -> usize) -> Flow<String> {
        let first = self.reply(run, &[Message::User(self.message)])?;
        let mut second = None;
        if first.as_deref().is_none_or(|it| doubts(it) > 0) {
            let like = self.bank.most_like(self.message, SHOWN_EXAMPLES).into_iter();
            let turns = like.flat_map(|it| [Message::User(&it.message), Message::Assistant(it.reply)]);
            second = self.reply(run, &turns.chain([Message::User(self.message)]).collect::<Vec<_>>())?;
        }
        first.into_iter().chain(second).min_by_key(|it| doubts(it)).map_or_else(|| miss(too_much()), Ok)
    }

    /// Nothing, if it runs out of tokens or goes round in circles.
    fn reply(&self, run: &mut Run, messages: &[Message]) -> Flow<Option<String>> {
        let mut watch =
            |it: &str| if is_circling(it) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        let sampling = Sampling { max_tokens: self.max_tokens, repeat_penalty: 0.0 };
        let (text, cut_off) = run.draft(self.prompt, messages, self.opening, sampling, &mut watch)?;
        Ok((!cut_off && !is_circling(&text)).then(|| format!("{} {text}", self.opening).trim().to_owned()))
    }
}

/// Whether it has twice said a line again.
fn is_circling(reply: &str) -> bool {
    let lines: Vec<_> = reply.lines().filter(|it| !it.is_empty()).collect();
    lines.len() >= BTreeSet::from_iter(&lines).len() + 2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_repeated_line_is_no_circle() {
        assert_eq!(["a\nb\na", "a\n\n\n\nb", "a\nb\na\nb"].map(is_circling), [false, false, true]);
    }
}
