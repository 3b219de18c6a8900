//! Calls in a model family's own notation, which reach the text when a server lacks that family's parser.

use std::sync::LazyLock;

use ploy_runtime::tools::RawCall;
use ploy_runtime::words::clip;
use regex::Regex;
use serde_json::{Map, Value};

fn pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// What starts a call for Qwen, Llama, Mistral, DeepSeek, Kimi, GLM, Granite, Gemma, Phi, gpt-oss, Command,
/// InternLM and their like.
static MARK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)<[|｜]?(\w+[:_｜])?(tool|function)[_▁]?calls?|<function[= ]|<(｜DSML｜)?invoke |<\|(start_action|action_start|tools_prefix)\|>|<\|python_tag\|>|\[TOOL_(CALLS|REQUEST)\]|(<\|channel\|>)?(\w+ )?to=functions\.|functools\[|```tool_(code|call)|(?m:^Action: \w+\s+Action Input:)",
    )
});
/// A control token, or a word that some families put around a call's name.
static WRAPPING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"<function=|<[|｜][^<>]*>|</?[\w:]+>|\[[A-Z_]+\]|\b(commentary|to=|functions\.|functools|function\b|json\b|Action( Input)?:)|:\d+|[`>;\s]",
    )
});
static TAGGED_CALL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?s)^\s*(?:<tool_call>\s*)?<function=(\w+)>(.*?)</function>\s*(?:</tool_call>\s*)?")
});
static TAGGED_ARGUMENT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?s)^\s*<parameter=(\w+)>\n?(.*?)\n?</parameter>\s*"));
/// A reply's last line that is a call as Python writes it, or JSON that ends the reply.
static UNMARKED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?:(?m:^)(?:```\w*\s*)?[\[`]?(?:print\()?(?:\w+\.)?(\w+)\(.*\)\]?|\{\s*"(?:name|tool|action)"\s*:\s*"(\w+)"(?s:.*)\})[\s`]*$"#,
    )
});

/// The words before the first such call, and the calls. One that can't be read with certainty comes as a malformed
/// call, so that the model is asked for it again.
pub fn split<'a>(reply: &'a str, tools: &[&str]) -> Option<(&'a str, Vec<RawCall>)> {
    let (start, name) = match MARK.find(reply) {
        Some(mark) => {
            let written = &reply[mark.start()..];
            if let Some(calls) = tagged(written).or_else(|| with_json(written)) {
                return Some((reply[..mark.start()].trim_end(), calls));
            }
            let mut words = written.split(|it: char| !it.is_alphanumeric() && it != '_');
            // A mark with no tool after it is being talked about, unless it is how the reply starts.
            (
                mark.start(),
                words.find(|word| tools.contains(word)).or((mark.start() == 0).then_some("unnamed"))?,
            )
        }
        None => {
            let found = UNMARKED.captures(reply)?;
            let name = found.get(1).or(found.get(2))?.as_str();
            (found.get(0)?.start(), Some(name).filter(|name| tools.contains(name))?)
        }
    };
    let arguments = format!("written as text: {}", clip(&reply[start..], 300));
    Some((reply[..start].trim_end(), vec![RawCall { name: name.to_owned(), arguments }]))
}

/// Qwen3-Coder's notation, with a tag for each argument. A tool's parser turns a text into a number or a flag.
fn tagged(mut rest: &str) -> Option<Vec<RawCall>> {
    let mut calls = Vec::new();
    while !rest.is_empty() {
        let call = TAGGED_CALL.captures(rest)?;
        let (mut inside, mut arguments) = (call[2].trim(), Map::new());
        while !inside.is_empty() {
            let argument = TAGGED_ARGUMENT.captures(inside)?;
            arguments.insert(argument[1].to_owned(), argument[2].into());
            inside = &inside[argument[0].len()..];
        }
        calls.push(RawCall::new(&call[1], arguments.into()));
        rest = &rest[call[0].len()..];
    }
    Some(calls)
}

/// Text that is nothing but JSON in some wrapping: whole calls, or arguments after a tool's name.
fn with_json(mut rest: &str) -> Option<Vec<RawCall>> {
    let mut calls = Vec::new();
    let is_start = |text: &str| {
        text.starts_with('{') || text.strip_prefix('[').is_some_and(|it| it.trim_start().starts_with('{'))
    };
    while let Some((start, _)) = rest.match_indices(['{', '[']).find(|(start, _)| is_start(&rest[*start..])) {
        let mut values = serde_json::Deserializer::from_str(&rest[start..]).into_iter::<Value>();
        let value = values.next()?.ok()?;
        match WRAPPING.replace_all(&rest[..start], " ").trim() {
            "" => calls.extend(crate::written_calls::calls_in(&value)?),
            name if name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_') => {
                calls.push(RawCall { name: name.to_owned(), arguments: value.to_string() })
            }
            _ => return None,
        }
        rest = &rest[start + values.byte_offset()..];
    }
    Some(calls).filter(|calls| !calls.is_empty() && WRAPPING.replace_all(rest, "").is_empty())
}

#[cfg(test)]
mod tests {
    use ploy_runtime::tools::{Families, parse};
    use serde_json::json;

    use crate::written_calls::split;

    const TOOLS: [&str; 2] = ["click", "observe"];

    fn made(reply: &str) -> Vec<Option<serde_json::Value>> {
        let calls = split(reply, &TOOLS).1.into_iter();
        calls
            .map(|raw| parse(&raw, Families::all(), Default::default()).ok().map(|it| it.arguments()))
            .collect()
    }

    #[test]
    fn a_call_whose_arguments_are_certain_is_made() {
        for reply in [
            r#"[TOOL_CALLS][{"name": "click", "arguments": {"element": 3}}]"#,
            r#"I will click.[TOOL_CALLS]click[ARGS]{"element": 3}"#,
            r#"<|python_tag|>{"name": "click", "parameters": {"element": 3}}<|eom_id|>"#,
            r#"<function=click>{"element": 3}</function>"#,
            "<tool_call>\n<function=click>\n<parameter=element>\n3\n</parameter>\n</function>\n</tool_call>",
            "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>click\n```json\n{\"element\": 3}\n```<｜tool▁call▁end｜>",
            r#"<|tool_call_begin|>functions.click:0<|tool_call_argument_begin|>{"element": 3}<|tool_call_end|>"#,
            r#"<|channel|>commentary to=functions.click <|constrain|>json<|message|>{"element": 3}<|call|>"#,
            r#"<|tool_call|>[{"name": "click", "arguments": {"element": 3}}]"#,
            r#"functools[{"name": "click", "arguments": {"element": 3}}]"#,
            r#"<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>click<｜tool▁sep｜>{"element": 3}<｜tool▁call▁end｜>"#,
            r#"<longcat_tool_call>{"name": "click", "arguments": {"element": 3}}</longcat_tool_call>"#,
            r#"<|action_start|><|plugin|>{"name": "click", "parameters": {"element": 3}}<|action_end|>"#,
            r#"<|START_ACTION|>[{"tool_call_id": "0", "tool_name": "click", "parameters": {"element": 3}}]<|END_ACTION|>"#,
            "Action: click\nAction Input: {\"element\": 3}",
        ] {
            assert_eq!(made(reply), [Some(json!({ "element": 3 }))], "{reply}");
        }
    }

    #[test]
    fn any_other_is_neither_made_nor_taken_for_the_answer() {
        for reply in [
            "[click(element=3)]",
            "Let me look.\nobserve()",
            "```tool_code\nprint(click(element=3))\n```",
            "```python\nclick(element=3)\n```",
            "<tool_call>click\n<arg_key>element</arg_key>\n<arg_value>3</arg_value>\n</tool_call>",
            "<start_function_call>call:click{element:3}<end_function_call>",
            "<｜DSML｜function_calls>\n<｜DSML｜invoke name=\"click\">\n</｜DSML｜invoke>\n</｜DSML｜function_calls>",
            r#"<|tools_prefix|>[{"click": {"element": 3}}]<|tools_suffix|>"#,
            r#"<invoke name="click"><parameter name="element">3</parameter></invoke>"#,
            r#"[TOOL_CALLS]click[ARGS]{"element": 3"#,
            r#"[TOOL_CALLS]click[ARGS]{"element": 3} is what the page wants."#,
            r#"The page said {"name": "click", "arguments": {"element": 3}}"#,
            "<tool_call>",
        ] {
            assert_eq!(made(reply), [None], "{reply}");
        }
    }

    #[test]
    fn words_about_calls_are_an_answer() {
        for reply in [
            "Qwen wraps a call in <tool_call> tags.",
            "Use this:\nsqrt(2)",
            "You can click (twice).",
            "Action: click Save.",
        ] {
            assert_eq!(split(reply, &TOOLS), (reply, vec![]));
        }
    }
}
