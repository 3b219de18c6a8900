//! Narrow questions to a model, each after a few examples of its kind.

use std::ops::ControlFlow;

use ploy_ports::{Chat, Completion, CompletionError, Message, Sampling};

/// The standing prefix of a kind of question.
pub struct FewShotPrompt {
    pub name: &'static str,
    pub instructions: &'static str,
    /// Messages, each with its ideal reply.
    pub examples: &'static [(&'static str, &'static str)],
}

pub struct Question<'a> {
    pub prompt: &'a FewShotPrompt,
    /// Earlier messages with their replies.
    pub history: &'a [(String, String)],
    pub message: &'a str,
}

impl Question<'_> {
    /// The index of the model's reply. Each comes with its bias.
    pub fn choose(
        &self,
        model: &mut dyn Completion,
        replies: &[(&str, f32)],
    ) -> Result<usize, CompletionError> {
        self.ask(|chat| model.choose(chat, replies)).map(|chosen| chosen.index)
    }

    /// A free reply, and whether it ran out of tokens. `watch` sees it grow, and may end it.
    pub fn write(
        &self,
        model: &mut dyn Completion,
        sampling: Sampling,
        watch: &mut dyn FnMut(&str) -> ControlFlow<()>,
    ) -> Result<(String, bool), CompletionError> {
        self.ask(|chat| model.complete(chat, sampling, watch)).map(|reply| (reply.text, reply.cut_off))
    }

    /// The oldest history is left out until there is room for the reply.
    fn ask<T>(&self, mut ask: impl FnMut(&Chat) -> Result<T, CompletionError>) -> Result<T, CompletionError> {
        let FewShotPrompt { name, instructions, examples } = *self.prompt;
        let exchange = |(message, reply)| [Message::User(message), Message::Assistant(reply)];
        let examples: Vec<_> = examples.iter().copied().flat_map(exchange).collect();
        let history = self.history.iter().map(|(message, reply)| (message.as_str(), reply.as_str()));
        let messages: Vec<_> = history.flat_map(exchange).chain([Message::User(self.message)]).collect();
        let mut chat = Chat {
            prefix_name: name,
            instructions,
            examples: &examples,
            messages: &messages,
            ..Chat::default()
        };
        loop {
            match ask(&chat) {
                Err(CompletionError::TooLong) if chat.messages.len() > 1 => {
                    chat.messages = &chat.messages[2..]
                }
                reply => return reply,
            }
        }
    }
}
