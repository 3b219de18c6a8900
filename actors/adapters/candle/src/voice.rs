//! The loaded model, spoken to in chat messages.

use std::ops::ControlFlow;
use std::path::PathBuf;

use ploy_decoder::{Choice, Decoder, Error, Token, Vocabulary, Writing};
use ploy_ports::Stop;

/// The standing start of a kind of prompt. It is computed once, and kept on disk under its name.
pub struct Lesson {
    pub name: &'static str,
    pub instructions: &'static str,
    /// Messages, each with its ideal reply.
    pub examples: &'static [(&'static str, &'static str)],
}

pub struct Question<'a> {
    pub lesson: &'a Lesson,
    /// Earlier messages with their replies.
    pub history: &'a [(String, String)],
    pub message: &'a str,
}

/// What the strategy asks of a language model.
pub trait Voice {
    /// The index of the reply that the model gives, when it can give no other. Each has its [`Choice::lean`].
    fn choose(&mut self, question: &Question, replies: &[(&str, f32)]) -> Result<usize, Error>;

    /// A free reply, and whether it ran out of tokens. `watch` sees it grow, and may end it.
    fn write(
        &mut self,
        question: &Question,
        writing: Writing,
        watch: &mut dyn FnMut(&str) -> ControlFlow<()>,
    ) -> Result<(String, bool), Error>;
}

/// A model that was trained on ChatML, the format of SmolLM2.
pub struct ChatModel {
    decoder: Decoder,
    vocabulary: Vocabulary,
    weights: PathBuf,
    start: Token,
    end: Token,
    /// The stop of the task that it now works for.
    pub stop: Stop,
}

/// The tokens that start and end a message. Ploy speaks only to models that have them.
pub fn turn_marks(vocabulary: &Vocabulary) -> Result<[Token; 2], Error> {
    let marks = vocabulary.control("<|im_start|>").zip(vocabulary.control("<|im_end|>"));
    marks.map(Into::into).ok_or(Error::Unsupported("chat_template ≠ ChatML".into()))
}

impl ChatModel {
    /// Lessons are kept beside `weights`.
    pub fn new(decoder: Decoder, vocabulary: Vocabulary, weights: PathBuf) -> Result<Self, Error> {
        let [start, end] = turn_marks(&vocabulary)?;
        Ok(Self { decoder, vocabulary, weights, start, end, stop: Stop::new() })
    }

    fn message(&self, role: &str, text: &str) -> Result<Vec<Token>, Error> {
        let body = self.vocabulary.encode(&format!("{role}\n{text}"))?;
        Ok([vec![self.start], body, vec![self.end], self.vocabulary.encode("\n")?].concat())
    }

    fn exchange(&self, message: &str, reply: &str) -> Result<Vec<Token>, Error> {
        Ok([self.message("user", message)?, self.message("assistant", reply)?].concat())
    }

    /// The prompt's tokens, with its lesson already in the decoder's cache. The oldest history is left
    /// out until there is `room` for the reply.
    fn prompt(&mut self, question: &Question, room: usize) -> Result<Vec<Token>, Error> {
        let lesson = question.lesson;
        let mut tokens = self.message("system", lesson.instructions)?;
        for (message, reply) in lesson.examples {
            tokens.extend(self.exchange(message, reply)?);
        }
        let last = [
            self.message("user", question.message)?,
            vec![self.start],
            self.vocabulary.encode("assistant\n")?,
        ]
        .concat();
        let mut spare =
            self.decoder.context().checked_sub(tokens.len() + last.len() + room).ok_or(Error::TooLong)?;
        let file = self.weights.with_file_name(format!("{}.prefix", lesson.name));
        self.decoder.recall(&tokens, &file, &|| self.stop.is_cancelled())?;
        let mut latest_first = vec![last];
        for (message, reply) in question.history.iter().rev() {
            let exchange = self.exchange(message, reply)?;
            let Some(left) = spare.checked_sub(exchange.len()) else { break };
            spare = left;
            latest_first.push(exchange);
        }
        tokens.extend(latest_first.into_iter().rev().flatten());
        Ok(tokens)
    }
}

impl Voice for ChatModel {
    fn choose(&mut self, question: &Question, replies: &[(&str, f32)]) -> Result<usize, Error> {
        let ended = |&(reply, lean): &(&str, f32)| {
            Ok(Choice { tokens: [self.vocabulary.encode(reply)?, vec![self.end]].concat(), lean })
        };
        let options = replies.iter().map(ended).collect::<Result<Vec<_>, Error>>()?;
        let prompt =
            self.prompt(question, options.iter().map(|option| option.tokens.len()).max().unwrap_or(0))?;
        let chosen = self.decoder.choose(&prompt, &options, &|| self.stop.is_cancelled())?;
        tracing::debug!(question.lesson.name, prompt = prompt.len(), chosen, "the model chose");
        Ok(chosen)
    }

    fn write(
        &mut self,
        question: &Question,
        writing: Writing,
        watch: &mut dyn FnMut(&str) -> ControlFlow<()>,
    ) -> Result<(String, bool), Error> {
        let prompt = self.prompt(question, writing.max_tokens)?;
        tracing::debug!(question.lesson.name, prompt = prompt.len(), "the model writes");
        let written =
            self.decoder.write(&self.vocabulary, &prompt, writing, watch, &|| self.stop.is_cancelled())?;
        Ok((written.text, written.cut_off))
    }
}
