//! A chat as tokens, laid out by the model's own template. Control tokens come from the template alone.

use minijinja::context;
use ploy_decoder::{ChatTemplate, Error, PICTURE, Token, Vocabulary};
use ploy_ports::{Chat, Message};
use ploy_runtime::tools::Spec;
use serde::Serialize;
use serde_json::{Value, json};

use super::escape::{Controls, escape};
use super::jinja::Jinja;

const START: &str = "<|im_start|>";
/// A template that knows this switch leaves out a header of its own, which has the date.
const NO_HEADER: &str = "/system_override";
/// What follows `<think>` when thinking is switched off.
const EMPTY_THOUGHT: &str = "\n\n</think>\n\n";

pub struct Template {
    jinja: Jinja,
    controls: Controls,
    /// It ends the instructions.
    switch: &'static str,
    pub end_of_turn: Token,
}

/// A template writes these as JSON, in the order of their fields.
#[derive(Serialize)]
struct Tool {
    r#type: &'static str,
    function: Function,
}

#[derive(Serialize)]
struct Function {
    name: String,
    description: String,
    parameters: Value,
}

impl Template {
    /// Ploy speaks only to models that mark their turns as ChatML does.
    pub fn new(vocabulary: &Vocabulary) -> Result<Self, Error> {
        let end = vocabulary.control(START).and(vocabulary.control("<|im_end|>"));
        let chatml = ChatTemplate { source: include_str!("chatml.jinja").into(), ..ChatTemplate::default() };
        let own = vocabulary.chat_template.as_ref().unwrap_or(&chatml);
        let not_chatml = || Error::Unsupported("chat_template ≠ ChatML".into());
        let template = Self {
            end_of_turn: end.ok_or_else(not_chatml)?,
            jinja: Jinja::new(own)?,
            controls: Controls::of(vocabulary),
            switch: if own.source.contains(NO_HEADER) { NO_HEADER } else { "" },
        };
        let trial = template.render(&Chat::default(), &[Message::User("?")], false)?;
        if trial.contains(START) { Ok(template) } else { Err(not_chatml()) }
    }

    /// Whether the model has tokens for calls and their results, and the template shows it the tools.
    pub fn takes_tools(&self, vocabulary: &Vocabulary) -> bool {
        let tokens = ["<tool_call>", "</tool_call>", "<tool_response>", "</tool_response>"];
        let tools =
            &[Spec { name: "trial", description: "", schema: json!({"type": "object", "properties": {}}) }];
        let trial = self.render(&Chat { tools, ..Chat::default() }, &[Message::User("?")], false);
        tokens.iter().all(|token| vocabulary.control(token).is_some())
            && trial.is_ok_and(|trial| trial.contains(&escape("trial")))
    }

    /// The standing prefix, and the rest up to where the model writes. The picture takes so many tokens.
    pub fn tokens(
        &self,
        vocabulary: &Vocabulary,
        chat: &Chat,
        picture: usize,
    ) -> Result<[Vec<Token>; 2], Error> {
        let mut whole = self.render(chat, chat.messages, picture > 0)?;
        // Some templates start a thought even when told not to.
        if whole.trim_end().ends_with("<think>") {
            whole = format!("{}{EMPTY_THOUGHT}", whole.trim_end());
        }
        whole.push_str(&escape(chat.prefill));
        // A template may write a turn differently when it is the last, so the prefix is cut from the whole:
        // at the start of the last turn up to which a chat with no words of its own is the same.
        let blank = self.render(chat, &[Message::User("")], false)?;
        let mut turns = blank.rmatch_indices(START).skip(1).map(|(at, _)| at);
        let cut = turns.find(|&at| whole.starts_with(&blank[..at + START.len()])).unwrap_or(0);
        let pad = vocabulary.control("<|image_pad|>");
        let spread = |token| if Some(token) == pad { vec![PICTURE; picture] } else { vec![token] };
        let rest = self.controls.tokenize(vocabulary, &whole[cut..])?;
        Ok([self.controls.tokenize(vocabulary, &whole[..cut])?, rest.into_iter().flat_map(spread).collect()])
    }

    pub fn empty_thought(&self, vocabulary: &Vocabulary) -> Result<Vec<Token>, Error> {
        self.controls.tokenize(vocabulary, EMPTY_THOUGHT)
    }

    /// The chat's instructions, tools and examples, then `messages`, and the start of the model's turn.
    fn render(&self, chat: &Chat, messages: &[Message], has_picture: bool) -> Result<String, Error> {
        let system = json!({"role": "system", "content": escape(chat.instructions) + self.switch});
        let mut turns: Vec<Value> =
            [system].into_iter().chain(chat.examples.iter().chain(messages).map(turn)).collect();
        if let (true, [_, .., last]) = (has_picture, &mut turns[..]) {
            last["content"] = json!([{"type": "text", "text": last["content"]}, {"type": "image"}]);
        }
        let tools = Some(chat.tools.iter().map(tool).collect::<Vec<_>>()).filter(|tools| !tools.is_empty());
        self.jinja.render(context! { messages => turns, tools => tools, add_generation_prompt => true })
    }
}

fn turn(message: &Message) -> Value {
    match message {
        Message::User(words) => json!({"role": "user", "content": escape(words)}),
        Message::Assistant(words) => json!({"role": "assistant", "content": escape(words)}),
        Message::ToolResult(told) => json!({"role": "tool", "content": escape(told)}),
        Message::Call { text, call } => {
            // The arguments stay as the model wrote them, so that the decoder's cache still has them.
            let function = json!({"name": escape(&call.name), "arguments": escape(&call.arguments)});
            let calls = json!([{"type": "function", "function": function}]);
            json!({"role": "assistant", "content": escape(text), "tool_calls": calls})
        }
    }
}

fn tool(Spec { name, description, schema }: &Spec) -> Tool {
    let function =
        Function { name: escape(name), description: escape(description), parameters: escape_schema(schema) };
    Tool { r#type: "function", function }
}

/// A template may look at the types, so those stay.
fn escape_schema(schema: &Value) -> Value {
    let field = |(key, value): (&String, &Value)| {
        (key.clone(), if key == "type" && value.is_string() { value.clone() } else { escape_schema(value) })
    };
    match schema {
        Value::String(text) => escape(text).into(),
        Value::Array(items) => items.iter().map(escape_schema).collect(),
        Value::Object(fields) => Value::Object(fields.iter().map(field).collect()),
        other => other.clone(),
    }
}
