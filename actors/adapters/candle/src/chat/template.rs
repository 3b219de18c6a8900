//! The ChatML template with Qwen3's tool calls, as tokens. Control tokens come from this file alone, so no text
//! that spells one can become one.

use std::io;

use ploy_decoder::{Error, PICTURE, Token, Vocabulary};
use ploy_ports::{Chat, Message};
use ploy_runtime::tools::Spec;
use serde::Serialize;
use serde_json::Value;
use serde_json::ser::{Formatter, Serializer};

/// The token that ends a message. Ploy speaks only to models that have it, and the one that starts a message.
pub fn end_of_turn(vocabulary: &Vocabulary) -> Result<Token, Error> {
    let end = vocabulary.control("<|im_start|>").and(vocabulary.control("<|im_end|>"));
    end.ok_or(Error::Unsupported("chat_template ≠ ChatML".into()))
}

pub fn has_tool_tokens(vocabulary: &Vocabulary) -> bool {
    let tokens = ["<tool_call>", "</tool_call>", "<tool_response>", "</tool_response>"];
    tokens.iter().all(|token| vocabulary.control(token).is_some())
}

/// Text is held back until the next control token, so that it is split as one piece.
struct TokenWriter<'a> {
    vocabulary: &'a Vocabulary,
    tokens: Vec<Token>,
    text: String,
}

impl<'a> TokenWriter<'a> {
    fn new(vocabulary: &'a Vocabulary) -> Self {
        Self { vocabulary, tokens: Vec::new(), text: String::new() }
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.text.push_str(text);
        self
    }

    fn control(&mut self, spelling: &str) -> Result<&mut Self, Error> {
        let token = self.vocabulary.control(spelling);
        self.tokens.extend(self.vocabulary.encode(&std::mem::take(&mut self.text))?);
        self.tokens.push(token.ok_or_else(|| Error::Unsupported(format!("tokenizer ∌ {spelling}")))?);
        Ok(self)
    }

    fn start(&mut self, role: &str) -> Result<&mut Self, Error> {
        Ok(self.control("<|im_start|>")?.text(role).text("\n"))
    }

    fn end(&mut self) -> Result<&mut Self, Error> {
        Ok(self.control("<|im_end|>")?.text("\n"))
    }

    fn picture(&mut self, tokens: usize) -> Result<&mut Self, Error> {
        if tokens > 0 {
            self.control("<|vision_start|>")?.tokens.extend(std::iter::repeat_n(PICTURE, tokens));
            self.control("<|vision_end|>")?;
        }
        Ok(self)
    }

    /// The last message ends with a picture of so many tokens, if any.
    fn messages(&mut self, messages: &[Message], picture: usize) -> Result<&mut Self, Error> {
        for (index, message) in messages.iter().enumerate() {
            let picture = if index + 1 == messages.len() { picture } else { 0 };
            match message {
                Message::User(words) => self.start("user")?.text(words).picture(picture)?,
                Message::Assistant(words) => self.start("assistant")?.text(words),
                Message::Call { text, call } => {
                    let name = Value::from(call.name.as_str());
                    let call = format!("\n{{\"name\": {name}, \"arguments\": {}}}\n", call.arguments);
                    self.start("assistant")?.text(text).text(if text.is_empty() { "" } else { "\n" });
                    self.control("<tool_call>")?.text(&call).control("</tool_call>")?
                }
                Message::ToolResult(told) => {
                    self.start("user")?.control("<tool_response>")?.text("\n").text(told).picture(picture)?;
                    self.text("\n").control("</tool_response>")?
                }
            }
            .end()?;
        }
        Ok(self)
    }

    fn finish(&mut self) -> Result<Vec<Token>, Error> {
        Ok([std::mem::take(&mut self.tokens), self.vocabulary.encode(&self.text)?].concat())
    }
}

/// The standing prefix. The words about tools are the ones that the model was trained on.
pub fn prefix(vocabulary: &Vocabulary, chat: &Chat) -> Result<Vec<Token>, Error> {
    let mut writer = TokenWriter::new(vocabulary);
    writer.start("system")?.text(chat.instructions);
    if !chat.tools.is_empty() {
        writer.text("\n\n# Tools\n\nYou may call one or more functions to assist with the user query.\n\n");
        writer.text("You are provided with function signatures within <tools></tools> XML tags:\n<tools>\n");
        for Spec { name, description, schema } in chat.tools {
            let [name, description, schema] = [&(*name).into(), &(*description).into(), schema].map(spaced);
            let function =
                format!(r#"{{"name": {name}, "description": {description}, "parameters": {schema}}}"#);
            writer.text(&format!(r#"{{"type": "function", "function": {function}}}"#)).text("\n");
        }
        writer.text("</tools>\n\nFor each function call, return a json object with function name and arguments within ");
        writer
            .control("<tool_call>")?
            .control("</tool_call>")?
            .text(" XML tags:\n")
            .control("<tool_call>")?;
        writer
            .text("\n{\"name\": <function-name>, \"arguments\": <args-json-object>}\n")
            .control("</tool_call>")?;
    }
    writer.end()?.messages(chat.examples, 0)?.finish()
}

/// The rest of a chat, up to where the model writes. Its picture takes so many tokens.
pub fn rest(vocabulary: &Vocabulary, chat: &Chat, picture: usize) -> Result<Vec<Token>, Error> {
    TokenWriter::new(vocabulary)
        .messages(chat.messages, picture)?
        .start("assistant")?
        .text(chat.prefill)
        .finish()
}

/// What follows `<think>` when thinking is switched off.
pub fn empty_thought(vocabulary: &Vocabulary) -> Result<Vec<Token>, Error> {
    TokenWriter::new(vocabulary).text("\n\n").control("</think>")?.text("\n\n").finish()
}

/// JSON with a space after each comma and colon, as Python writes it.
pub fn spaced(value: &Value) -> String {
    struct Spaced;
    impl Formatter for Spaced {
        fn begin_array_value<W: ?Sized + io::Write>(
            &mut self,
            writer: &mut W,
            first: bool,
        ) -> io::Result<()> {
            writer.write_all(if first { b"" } else { b", " })
        }

        fn begin_object_key<W: ?Sized + io::Write>(&mut self, writer: &mut W, first: bool) -> io::Result<()> {
            self.begin_array_value(writer, first)
        }

        fn begin_object_value<W: ?Sized + io::Write>(&mut self, writer: &mut W) -> io::Result<()> {
            writer.write_all(b": ")
        }
    }
    let mut json = Vec::new();
    value.serialize(&mut Serializer::with_formatter(&mut json, Spaced)).expect("a value fits in memory");
    String::from_utf8_lossy(&json).into_owned()
}
