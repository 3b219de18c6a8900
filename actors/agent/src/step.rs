//! What a skill is given, and what it gives back.

use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::words::{clip, one_line};

#[derive(Clone, Copy)]
pub struct Step<'a> {
    /// A stretch of the request.
    pub words: &'a str,
    /// The step or the request before it, which may say what "it" is.
    pub before: &'a str,
    /// The latest thing that was found out, worked out or written.
    pub result: &'a str,
    /// The next steps that are done in the same place.
    pub following: &'a [&'a str],
}

impl Step<'_> {
    /// The line that tells the model what came before, if anything did.
    pub fn earlier(&self) -> String {
        if self.before.is_empty() { String::new() } else { format!("Earlier: {}\n", clip(self.before, 200)) }
    }

    /// The lines that end a message to the model.
    pub fn asked(&self) -> String {
        format!("{}Request: {}", self.earlier(), self.words)
    }
}

pub struct Done {
    /// What happened, in words of Ploy's own, or the answer.
    pub report: Text,
    /// What a later step may carry elsewhere.
    pub text: Option<String>,
    /// How many of the following steps it did too.
    pub more_steps: usize,
}

impl From<Text> for Done {
    fn from(report: Text) -> Self {
        Self { report, text: None, more_steps: 0 }
    }
}

impl Done {
    pub fn answer(text: String) -> Self {
        Self { report: Text::verbatim(&text), text: Some(text), more_steps: 0 }
    }
}

pub fn no_way() -> Text {
    text!("I found no way to do that in this window.", "Não encontrei forma de o fazer nesta janela.")
}

/// A name or a short text, as a report quotes it.
pub fn named(words: &str) -> Text {
    let words = clip(&one_line(words), 80);
    text!("“{words}”", "«{words}»")
}
