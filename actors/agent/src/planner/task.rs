//! The task in hand, read from the prompt, and the plan that is recorded beside its calls.

use std::sync::Arc;

use ploy_runtime::language::language;
use ploy_runtime::model::{Exchange, Prompt, Turn, Utterance};
use ploy_runtime::phrases::Phrases;
use ploy_runtime::text::{Lang, Text};
use ploy_runtime::tools::{Call, TypeText};
use ploy_runtime::words::words;
use serde::de::DeserializeOwned;
use serde_json::Value;

static AGAIN: Phrases =
    Phrases::new("(do it|do that|try|) again, once more, (faz|tenta|) (outra vez|de novo)");
/// Earlier messages that the model is reminded of.
const MAX_HISTORY: usize = 6;

/// The current task, as the prompt tells it.
pub struct Task<'a> {
    pub prompt: &'a Prompt,
    pub request: &'a str,
    /// The request's language.
    pub lang: Lang,
    /// This task's calls so far.
    pub calls: Vec<&'a Exchange>,
    pub earlier: &'a [Arc<Turn>],
}

impl<'a> Task<'a> {
    pub fn new(prompt: &'a Prompt) -> Self {
        let mut task = Self { prompt, request: "", lang: prompt.lang, calls: Vec::new(), earlier: &[] };
        for (index, turn) in prompt.turns.iter().enumerate() {
            match &**turn {
                Turn::Person(request) => {
                    task.earlier = &prompt.turns[..index];
                    if !AGAIN.is_all_of(&words(request)) || task.request.is_empty() {
                        task.request = request;
                    }
                    task.lang = language(request, task.lang);
                    task.calls.clear();
                }
                Turn::Call(exchange) => task.calls.push(exchange),
                Turn::Answer(_) => {}
            }
        }
        task
    }

    /// Earlier requests, each with the text that was typed for it, or else with its answer.
    pub fn history(&self) -> Vec<(String, String)> {
        let (mut history, mut acted) = (Vec::<(String, String)>::new(), false);
        for turn in self.earlier {
            match (&**turn, history.last_mut()) {
                (Turn::Person(request), _) => {
                    history.push((request.clone(), String::new()));
                    acted = false;
                }
                (
                    Turn::Call(Exchange { call: Some(Call::TypeText(TypeText { text, .. })), .. }),
                    Some((_, reply)),
                ) => {
                    reply.push_str(text);
                }
                (Turn::Call(Exchange { call: Some(Call::WebSearch(_) | Call::OpenPage(_)), .. }), _) => {}
                // The answer of a task on the desktop is only a report.
                (Turn::Call(_), _) => acted = true,
                (Turn::Answer(answer), Some((_, reply))) if reply.is_empty() && !acted => {
                    reply.push_str(answer)
                }
                _ => {}
            }
        }
        history.retain(|(_, reply)| !reply.is_empty());
        history.split_off(history.len().saturating_sub(MAX_HISTORY))
    }

    pub fn answer(&self, text: &Text) -> Utterance {
        Utterance { text: text.get(self.lang).to_owned(), ..Utterance::default() }
    }
}

/// A call, with the planner's own record beside it.
pub fn planned(call: &Call, plan: &Value) -> Utterance {
    Utterance { calls: vec![call.to_raw()], plan: plan.to_string(), ..Utterance::default() }
}

/// One entry of that record. Tasks of journal format 1 have it among the call's arguments.
pub fn plan_entry<T: DeserializeOwned>(exchange: &Exchange, name: &str) -> Option<T> {
    let plan = if exchange.plan.is_empty() { &exchange.raw.arguments } else { &exchange.plan };
    T::deserialize(serde_json::from_str::<Value>(plan).ok()?.get(name)?).ok()
}
