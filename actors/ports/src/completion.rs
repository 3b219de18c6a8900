//! The port to a language model in this process. It completes chats, and knows nothing of tasks.

use std::ops::ControlFlow;

use ploy_runtime::text::{Fault, Text};
use ploy_runtime::tools::{RawCall, Spec};

use crate::Stop;
use crate::model::Progress;

/// What a model declares of itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Abilities {
    /// For a chat and its reply together.
    pub context_tokens: usize,
    /// It can be shown tools, and choose among them for itself.
    pub calls_tools: bool,
    /// It takes a picture, in which it points by thousandths of the sides.
    pub vision: bool,
    /// Without a GPU, a picture adds many seconds to a step.
    pub on_gpu: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Message<'a> {
    User(&'a str),
    Assistant(&'a str),
    /// The model's call, and what it wrote before it. The arguments are a JSON object.
    Call {
        text: &'a str,
        call: RawCall,
    },
    ToolResult(String),
}

/// A conversation up to where the model writes. No text in it can become a control token.
#[derive(Clone, Copy, Default)]
pub struct Chat<'a> {
    /// Names the standing prefix, which is the instructions, the tools and the examples. That is computed
    /// once, and cached on disk under this name.
    pub prefix_name: &'a str,
    pub instructions: &'a str,
    pub tools: &'a [Spec],
    pub examples: &'a [Message<'a>],
    pub messages: &'a [Message<'a>],
    /// A PNG that ends the last message.
    pub picture: Option<&'a [u8]>,
    /// What the reply already starts with, such as the model's own words before a choice.
    pub prefill: &'a str,
}

/// A chat always gets the same reply.
#[derive(Clone, Copy, Debug)]
pub struct Sampling {
    pub max_tokens: usize,
    /// Discourages repeating a phrase, more for each of its tokens. At zero, which suits copying, decoding is
    /// greedy. Otherwise a model is sampled as its makers advise, with a seed that follows from the chat.
    pub repeat_penalty: f32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completed {
    pub text: String,
    /// It names one of the chat's tools and fits its schema, unless it was cut off.
    pub call: Option<RawCall>,
    /// It ran out of tokens, or fell into a cycle.
    pub cut_off: bool,
}

/// The reply that a model chose among some.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chosen {
    pub index: usize,
    /// The product, over the places where the replies part, of the chosen token's share among those that
    /// are allowed there.
    pub probability: f32,
}

#[derive(Debug)]
pub enum CompletionError {
    Stopped,
    /// The chat leaves the context no room for the reply.
    TooLong,
    /// The weights or the disk failed, which only the adapter can explain.
    Failed(Fault),
}

/// A loaded model. Each call ends soon after the stop that it was opened with trips.
pub trait Completion {
    fn abilities(&self) -> Abilities;

    /// How much of the context the chat takes.
    fn count_tokens(&mut self, chat: &Chat) -> Result<usize, CompletionError>;

    /// A free reply. `watch` sees its whole text after each token, and may end it.
    fn complete(
        &mut self,
        chat: &Chat,
        sampling: Sampling,
        watch: &mut dyn FnMut(&str) -> ControlFlow<()>,
    ) -> Result<Completed, CompletionError>;

    /// The reply that the model writes when it can write no other. With no replies, it only caches the prefix.
    fn choose(&mut self, chat: &Chat, replies: &[&str]) -> Result<Chosen, CompletionError>;
}

/// A model that may still have to be chosen, downloaded and loaded.
pub trait LanguageModel: Send {
    fn name(&self) -> String;

    /// Settles which model the next task gets, and says why if there was a choice.
    fn select(&mut self, progress: &(dyn Fn(Progress) + Sync), stop: &Stop) -> Result<Option<Text>, Fault>;

    /// Downloads and loads it if need be. It may leave memory whenever it isn't open.
    fn open(&self, progress: &(dyn Fn(Progress) + Sync), stop: &Stop) -> Result<Box<dyn Completion>, Fault>;
}
