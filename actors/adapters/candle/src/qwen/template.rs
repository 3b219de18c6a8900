//! Qwen3's chat template, written as tokens. Control tokens come from this file alone, so no text that
//! spells one can become one.

use std::io;

use ploy_decoder::{Error, PICTURE, Token, Vocabulary};
use ploy_runtime::tools::Spec;
use serde::Serialize;
use serde_json::Value;
use serde_json::ser::{Formatter, Serializer};

pub enum Message<'a> {
    Person(&'a str),
    Answer(&'a str),
    /// What the model wrote before it, a tool's name, and its arguments as JSON.
    Call(&'a str, &'a str, String),
    Result(String),
}

/// Text is held back until the next control token, so that it is split as one piece.
struct Script<'a> {
    vocabulary: &'a Vocabulary,
    tokens: Vec<Token>,
    text: String,
}

impl<'a> Script<'a> {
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

    fn finish(&mut self) -> Result<Vec<Token>, Error> {
        Ok([std::mem::take(&mut self.tokens), self.vocabulary.encode(&self.text)?].concat())
    }
}

/// The start of every prompt. The words about tools are the ones that the model was trained on.
pub fn system(vocabulary: &Vocabulary, instructions: &str, tools: &[Spec]) -> Result<Vec<Token>, Error> {
    let mut script = Script::new(vocabulary);
    script.start("system")?.text(instructions);
    if !tools.is_empty() {
        script.text("\n\n# Tools\n\nYou may call one or more functions to assist with the user query.\n\n");
        script.text("You are provided with function signatures within <tools></tools> XML tags:\n<tools>\n");
        for Spec { name, description, schema } in tools {
            let [name, description, schema] = [&(*name).into(), &(*description).into(), schema].map(spaced);
            let function =
                format!(r#"{{"name": {name}, "description": {description}, "parameters": {schema}}}"#);
            script.text(&format!(r#"{{"type": "function", "function": {function}}}"#)).text("\n");
        }
        script.text("</tools>\n\nFor each function call, return a json object with function name and arguments within ");
        script
            .control("<tool_call>")?
            .control("</tool_call>")?
            .text(" XML tags:\n")
            .control("<tool_call>")?;
        script
            .text("\n{\"name\": <function-name>, \"arguments\": <args-json-object>}\n")
            .control("</tool_call>")?;
    }
    script.end()?.finish()
}

/// The rest of a prompt, up to where the model writes. The last message ends with a picture of so many
/// tokens, if any.
pub fn conversation(
    vocabulary: &Vocabulary,
    messages: &[Message],
    picture: usize,
) -> Result<Vec<Token>, Error> {
    let mut script = Script::new(vocabulary);
    for (index, message) in messages.iter().enumerate() {
        let picture = if index + 1 == messages.len() { picture } else { 0 };
        match message {
            Message::Person(words) => script.start("user")?.text(words).picture(picture)?,
            Message::Answer(words) => script.start("assistant")?.text(words),
            Message::Call(remark, name, arguments) => {
                let call = format!("\n{{\"name\": {}, \"arguments\": {arguments}}}\n", Value::from(*name));
                script.start("assistant")?.text(remark).text(if remark.is_empty() { "" } else { "\n" });
                script.control("<tool_call>")?.text(&call).control("</tool_call>")?
            }
            Message::Result(told) => {
                script.start("user")?.control("<tool_response>")?.text("\n").text(told).picture(picture)?;
                script.text("\n").control("</tool_response>")?
            }
        }
        .end()?;
    }
    script.start("assistant")?.finish()
}

/// What follows `<think>` when thinking is switched off.
pub fn empty_thought(vocabulary: &Vocabulary) -> Result<Vec<Token>, Error> {
    Script::new(vocabulary).text("\n\n").control("</think>")?.text("\n\n").finish()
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
