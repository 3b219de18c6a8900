//! Puts a reply together from the lines of a streamed response.

use ploy_runtime::model::Utterance;
use ploy_runtime::tools::RawCall;
use serde_json::Value;

use crate::escape::unescape;
use crate::failure::Failure;
use crate::written_calls;

const MAX_REPLY_BYTES: usize = 512 << 10;
const MAX_CALLS: usize = 128;
const THOUGHT: (&str, &str) = ("<think>", "</think>");

#[derive(Default)]
struct PartialCall {
    index: Option<u64>,
    id: String,
    raw: RawCall,
}

#[derive(Default)]
pub struct Stream {
    text: String,
    /// How much of the text the person has been shown.
    shown: usize,
    calls: Vec<PartialCall>,
    finish_reason: Option<String>,
    /// Bytes of text and arguments so far.
    size: usize,
    has_events: bool,
    done: bool,
    /// The body of a server that ignored `stream`.
    unstreamed: Vec<u8>,
}

impl Stream {
    /// Takes a line, and gives the words that it adds to the answer.
    pub fn take(&mut self, line: &[u8]) -> Result<String, Failure> {
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
        if let Some(data) = line.strip_prefix(b"data:").map(<[u8]>::trim_ascii) {
            match data {
                b"" => {}
                b"[DONE]" => self.done = true,
                // Skipping it could take a word out of the middle of a text to type.
                _ => self.event(
                    &serde_json::from_str(&String::from_utf8_lossy(data)).map_err(|_| Failure::Broken)?,
                )?,
            }
        } else if let Some(error) = line.strip_prefix(b"error:") {
            return Err(Failure::Refused { status: 200, body: String::from_utf8_lossy(error).into_owned() });
        } else if !self.has_events {
            self.unstreamed.extend_from_slice(line);
        }
        if self.size.max(self.unstreamed.len()) > MAX_REPLY_BYTES || self.calls.len() > MAX_CALLS {
            return Err(Failure::Endless);
        }
        // A reply that starts like this may be a thought or a call.
        if self.text.trim_start().starts_with(['<', '{', '`', '[']) || self.text.trim_start().is_empty() {
            return Ok(String::new());
        }
        Ok(self.text[std::mem::replace(&mut self.shown, self.text.len())..].to_owned())
    }

    pub fn is_done(&self) -> bool {
        self.done
    }

    fn event(&mut self, event: &Value) -> Result<(), Failure> {
        self.has_events = true;
        if !event["error"].is_null() || event["object"] == "error" {
            return Err(Failure::Refused { status: 200, body: event.to_string() });
        }
        let choice = &event["choices"][0];
        let delta = choice.get("delta").unwrap_or(&choice["message"]);
        self.add_text(delta["content"].as_str().unwrap_or_default());
        delta["tool_calls"].as_array().into_iter().flatten().for_each(|fragment| self.add_call(fragment));
        if let Some(reason) = choice["finish_reason"].as_str().filter(|reason| !reason.is_empty()) {
            self.finish_reason = Some(reason.to_owned());
        }
        Ok(())
    }

    fn add_text(&mut self, fragment: &str) {
        let unsearched = self.text.floor_char_boundary(self.text.len().saturating_sub(THOUGHT.1.len()));
        self.size += fragment.len();
        self.text.push_str(fragment);
        if self.text.trim_start().starts_with(THOUGHT.0)
            && let Some(end) = self.text[unsearched..].find(THOUGHT.1)
        {
            self.text.drain(..unsearched + end + THOUGHT.1.len());
        }
    }

    fn add_call(&mut self, fragment: &Value) {
        let (index, id) = (fragment["index"].as_u64(), fragment["id"].as_str().unwrap_or_default());
        let name = fragment["function"]["name"].as_str().unwrap_or_default();
        let arguments = match &fragment["function"]["arguments"] {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            object => object.to_string(),
        };
        self.size += id.len() + name.len() + arguments.len();

        // Some servers number every call 0, or none, and send each one whole.
        let is_another = |call: &PartialCall| {
            let is_named_again = !name.is_empty() && !call.raw.arguments.is_empty();
            is_named_again && if id.is_empty() { is_json(&call.raw.arguments) } else { id != call.id }
        };
        let known = self.calls.iter().rposition(|call| call.index == index);
        let position = known.filter(|&position| !is_another(&self.calls[position])).unwrap_or_else(|| {
            self.calls.push(PartialCall { index, id: id.to_owned(), raw: RawCall::default() });
            self.calls.len() - 1
        });
        let raw = &mut self.calls[position].raw;
        if raw.name != name {
            raw.name.push_str(name);
        }
        raw.arguments.push_str(&arguments);
    }

    pub fn finish(mut self, tools: &[&str]) -> Result<Utterance, Failure> {
        if !self.has_events && !self.done {
            let whole: Value = serde_json::from_slice(&self.unstreamed).unwrap_or_default();
            self.event(&whole)?;
            if !whole["choices"].is_array() {
                return Err(if self.unstreamed.is_empty() {
                    Failure::Broken
                } else {
                    Failure::NotAModelServer
                });
            }
            self.done = true;
        }
        let is_whole = self.done || self.finish_reason.is_some();
        if !is_whole && self.calls.is_empty() {
            return Err(Failure::Broken);
        }
        let is_thought = self.text.trim_start().starts_with(THOUGHT.0);
        let mut text = if is_thought { "" } else { self.text.trim() };
        let mut calls: Vec<_> = self.calls.into_iter().map(|call| call.raw).collect();
        if calls.is_empty() && !tools.is_empty() {
            (text, calls) = written_calls::split(text, tools);
        }
        for call in &mut calls {
            call.arguments = unescape(&call.arguments).replace(r"<\u200b", "<").replace(r"[\u200b", "[");
        }
        let cut_off =
            !is_whole || matches!(self.finish_reason.as_deref(), Some("length" | "content_filter" | "abort"));
        Ok(Utterance { text: unescape(text), calls, cut_off, ..Utterance::default() })
    }
}

fn is_json(text: &str) -> bool {
    text.trim_end().ends_with('}') && serde_json::from_str::<Value>(text).is_ok()
}
