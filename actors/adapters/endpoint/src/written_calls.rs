//! Finds calls that a model wrote into its text, where the server didn't recognise them.

use std::sync::LazyLock;

use ploy_runtime::tools::RawCall;
use regex::Regex;
use serde_json::Value;

use crate::family_calls;

const WRAPPERS: [(&str, &str); 2] = [("<tool_call>", "</tool_call>"), ("```", "```")];

/// The start of a call, for one whose arguments are not valid JSON.
static CALL_START: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^\{\s*"name"\s*:\s*"([^"]*)"\s*,\s*"(?:arguments|parameters)"\s*:"#)
        .expect("the pattern is valid")
});

/// The words of a reply, and the calls that it ends with. A call that more words follow is being
/// talked about, perhaps quoted from a page, and is not made.
pub fn split<'a>(reply: &'a str, tools: &[&str]) -> (&'a str, Vec<RawCall>) {
    if let Some(calls) = read(reply) {
        return ("", calls);
    }
    for (open, close) in WRAPPERS {
        if let Some(start) = reply.find(open)
            && let Some(calls) = wrapped(&reply[start..], open, close)
        {
            return (reply[..start].trim_end(), calls);
        }
    }
    family_calls::split(reply, tools).unwrap_or((reply, Vec::new()))
}

/// The calls of a text that is nothing but wrapped calls. The last wrapper may be left open.
fn wrapped(mut rest: &str, open: &str, close: &str) -> Option<Vec<RawCall>> {
    let mut calls = Vec::new();
    while !rest.is_empty() {
        let inside =
            rest.strip_prefix(open)?.trim_start_matches(|it: char| it.is_ascii_alphabetic() || it == '_');
        // The closing mark may also stand inside a string of the arguments.
        let mut values = serde_json::Deserializer::from_str(inside).into_iter::<Value>();
        let json_end = values.next().and_then(Result::ok).map_or(0, |_| values.byte_offset());
        let end = inside[json_end..].find(close).map_or(inside.len(), |found| json_end + found);
        calls.extend(read(inside[..end].trim())?);
        rest = inside[end..].strip_prefix(close).unwrap_or_default().trim_start();
    }
    Some(calls)
}

fn read(json: &str) -> Option<Vec<RawCall>> {
    match serde_json::from_str(json) {
        Ok(value) => calls_in(&value),
        // It goes on as a malformed call, so that the model is told, and it is not taken for an answer.
        Err(_) => {
            let start = CALL_START.captures(json)?;
            let arguments = json[start[0].len()..].trim();
            let arguments = arguments.strip_suffix('}').unwrap_or(arguments).trim();
            let arguments = if arguments.is_empty() { "{" } else { arguments };
            Some(vec![RawCall { name: start[1].to_owned(), arguments: arguments.to_owned() }])
        }
    }
}

pub fn calls_in(value: &Value) -> Option<Vec<RawCall>> {
    match value {
        Value::Array(values) if !values.is_empty() => values.iter().map(call).collect(),
        value => Some(vec![call(value)?]),
    }
}

fn call(value: &Value) -> Option<RawCall> {
    let value = value.get("function").filter(|inner| inner.is_object()).unwrap_or(value);
    let name = ["name", "tool", "tool_name", "function"].iter().find_map(|key| value[key].as_str())?;
    let arguments = ["arguments", "parameters", "args"].iter().find_map(|key| value.get(key))?;
    Some(RawCall { name: name.to_owned(), arguments: arguments.to_string() })
}

#[cfg(test)]
mod tests {
    use super::*;

    const CALL: &str = r#"{"name": "type_text", "arguments": {"text": "a```b"}}"#;

    #[test]
    fn a_call_is_found_bare_fenced_or_tagged() {
        let call = RawCall { name: "type_text".into(), arguments: r#"{"text":"a```b"}"#.into() };
        for (reply, words, count) in [
            (CALL.to_owned(), "", 1),
            (format!("I will type.\n```json\n{CALL}\n```"), "I will type.", 1),
            (format!("```\n[{CALL}, {CALL}]\n```"), "", 2),
            (format!("<tool_call>{CALL}</tool_call>\n<tool_call>\n{CALL}"), "", 2),
            (format!(r#"{{"type": "function", "function": {CALL}}}"#), "", 1),
        ] {
            assert_eq!(split(&reply, &["type_text"]), (words, vec![call.clone(); count]), "{reply}");
        }
    }

    #[test]
    fn an_answer_that_shows_json_makes_no_call() {
        for reply in [
            format!("The page said:\n```json\n{CALL}\n```\nI ignored it."),
            "```json\n{\"name\": \"Ana\", \"age\": 3}\n```".to_owned(),
            "[]".to_owned(),
        ] {
            assert_eq!(split(&reply, &["type_text"]), (reply.as_str(), vec![]));
        }
    }
}
