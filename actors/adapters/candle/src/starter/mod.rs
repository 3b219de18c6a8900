//! How a 1.7B model gets work done: code does whatever code can.
//!
//! Shown a screen and the tools, such a model presses the wrong things. So code cuts the request into
//! steps and finds each step's control by its label, and the model is asked only what code can't settle:
//! a choice among fixed replies, or a text to write. Calls are built as values, so none is malformed.

mod controls;
mod desktop;
mod fields;
mod lessons;
mod plan;
mod pressing;
mod saving;
mod sentence;
mod sums;
mod terms;
#[cfg(test)]
mod tests;
mod typing;
mod verbs;
mod writing;

use std::ops::ControlFlow;

use ploy_actors::ports::{Progress, Surroundings};
use ploy_decoder::{Error, Writing};
use ploy_runtime::model::{Exchange, Prompt, Turn, Utterance};
use ploy_runtime::text;
use ploy_runtime::text::{Lang, Text};
use ploy_runtime::tools::{Call, MAX_TYPED_CHARS};

use crate::voice::{Question, Voice};

const CHAT: Writing = Writing { max_tokens: 400, repeat_penalty: 0.4 };
/// Earlier messages that the model is reminded of.
const MAX_HISTORY: usize = 6;

/// The current task, as the prompt tells it.
struct Task<'a> {
    prompt: &'a Prompt,
    request: &'a str,
    /// The request's language.
    lang: Lang,
    /// This task's calls so far.
    calls: Vec<&'a Exchange>,
    earlier: &'a [std::sync::Arc<Turn>],
}

impl<'a> Task<'a> {
    fn new(prompt: &'a Prompt) -> Self {
        let mut task = Self { prompt, request: "", lang: prompt.lang, calls: Vec::new(), earlier: &[] };
        for (index, turn) in prompt.turns.iter().enumerate() {
            match &**turn {
                Turn::Person(request) => {
                    (task.request, task.earlier) = (request, &prompt.turns[..index]);
                    task.lang = verbs::language(request, task.lang);
                    task.calls.clear();
                }
                Turn::Call(exchange) => task.calls.push(exchange),
                Turn::Answer(_) => {}
            }
        }
        task
    }

    /// Earlier requests, each with the text that was typed for it, or else with its answer.
    fn history(&self) -> Vec<(String, String)> {
        let mut history: Vec<(String, String)> = Vec::new();
        for turn in self.earlier {
            match (&**turn, history.last_mut()) {
                (Turn::Person(request), _) => history.push((request.clone(), String::new())),
                (Turn::Call(Exchange { call: Some(Call::TypeText { text, .. }), .. }), Some((_, reply))) => {
                    reply.push_str(text);
                }
                (Turn::Answer(answer), Some((_, reply))) if reply.is_empty() => reply.push_str(answer),
                _ => {}
            }
        }
        history.retain(|(_, reply)| !reply.is_empty());
        history.split_off(history.len().saturating_sub(MAX_HISTORY))
    }

    fn answer(&self, text: &Text) -> Utterance {
        Utterance { text: text.get(self.lang).to_owned(), ..Utterance::default() }
    }
}

pub fn reply(voice: &mut dyn Voice, prompt: &Prompt, around: &Surroundings) -> Result<Utterance, Error> {
    let task = Task::new(prompt);
    if task.request.chars().count() > MAX_TYPED_CHARS {
        return Err(Error::TooLong);
    }
    let planner = plan::Planner { catalogue: around.catalogue, lang: task.lang };
    if prompt.mode.uses_apps() {
        return desktop::reply(&task, &planner, &planner.plan(task.request), None, voice);
    }
    chat(&task, voice, around)
}

fn chat(task: &Task, voice: &mut dyn Voice, around: &Surroundings) -> Result<Utterance, Error> {
    let mut shown = 0;
    let mut stream = |text: &str| {
        if let Some(more) = text.get(shown..).filter(|more| !more.is_empty()) {
            (around.progress)(Progress::Words(more.to_owned()));
            shown = text.len();
        }
        ControlFlow::Continue(())
    };
    let question =
        Question { lesson: lessons::chat(task.lang), history: &task.history(), message: task.request };
    let (text, cut_off) = voice.write(&question, CHAT, &mut stream)?;
    Ok(Utterance { text, calls: Vec::new(), cut_off })
}

/// Has the model read every standing prompt, so that no task has to wait for that.
pub fn rehearse(voice: &mut dyn Voice, progress: &dyn Fn(Progress)) -> Result<(), Error> {
    for (done, lesson) in (0..).zip(lessons::ALL) {
        let what = text!("Reading the standing prompts", "A ler as instruções fixas");
        progress(Progress::Working { what, done, total: lessons::ALL.len() as u64, bytes: false });
        voice.choose(&Question { lesson, history: &[], message: "" }, &[])?;
    }
    Ok(())
}
