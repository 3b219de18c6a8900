//! On the tiny Qwen3-VL whose weights are noise.

use std::fs;
use std::path::Path;

use ploy_decoder::PICTURE;
use ploy_ports::Message;
use ploy_runtime::route::Mode;
use ploy_runtime::tools::{Spec, specs};
use serde_json::{Map, Value};
use tempfile::TempDir;

use super::*;

const NEVER: Stopped = &|| false;

fn reference(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("decoder/reference").join(name)
}

fn json(name: &str) -> &'static Value {
    Box::leak(serde_json::from_slice(&fs::read(reference(name)).unwrap()).unwrap())
}

fn tiny(context: usize) -> (ChatModel, TempDir) {
    let folder = TempDir::new().unwrap();
    let [text, tower] = ["text", "tower"].map(|name| folder.path().join(name));
    ploy_decoder::prepare(&reference("tiny-Q4_K_M.gguf"), &text, &|_, _| {}, NEVER).unwrap();
    ploy_decoder::prepare_tower(&reference("mmproj-tiny.gguf"), &tower, &|_, _| {}, NEVER).unwrap();
    let (decoder, vocabulary) = ploy_decoder::open(&text, context, NEVER).unwrap();
    (ChatModel::new(decoder, vocabulary, folder.path().into(), Some(tower)), folder)
}

fn call<'a>(text: &'a str, name: &str, arguments: String) -> Message<'a> {
    Message::Call { text, call: RawCall { name: name.into(), arguments } }
}

#[test]
fn prompts_are_the_tokens_that_transformers_makes_with_the_published_template() {
    let (talk, (_, vocabulary)) =
        (json("conversation.json"), ploy_decoder::inspect(&reference("tiny-Q4_K_M.gguf")).unwrap());
    let text = |value: &'static Value| value.as_str().unwrap();
    let tools = talk["tools"].as_array().unwrap().iter().map(|tool| &tool["function"]);
    let tools: Vec<_> = tools
        .map(|it| Spec {
            name: text(&it["name"]),
            description: text(&it["description"]),
            schema: it["parameters"].clone(),
        })
        .collect();
    let message = |it: &'static Value| match (text(&it["role"]), it.pointer("/tool_calls/0")) {
        (_, Some(made)) => call("", text(&made["name"]), template::spaced(&made["arguments"])),
        ("user", _) => Message::User(text(&it["content"])),
        ("assistant", _) => Message::Assistant(text(&it["content"])),
        _ => Message::ToolResult(text(it.pointer("/content/0/text").unwrap_or(&it["content"])).into()),
    };
    let messages: Vec<_> = talk["messages"].as_array().unwrap()[1..].iter().map(message).collect();
    for (index, (tools, messages, picture)) in
        [(&tools[..], &messages[..], 1), (&[], &messages[..3], 0)].into_iter().enumerate()
    {
        let (examples, messages) = messages.split_at(2);
        let instructions = text(&talk["messages"][0]["content"]);
        let chat = Chat { instructions, tools, examples, messages, ..Chat::default() };
        let parts = [template::prefix(&vocabulary, &chat), template::rest(&vocabulary, &chat, picture)];
        let tokens = parts.map(Result::unwrap).concat();
        let pad = vocabulary.control("<|image_pad|>").unwrap();
        let tokens: Vec<_> =
            tokens.into_iter().map(|token| if token == PICTURE { pad } else { token }).collect();
        assert_eq!(Value::from(tokens), json("expected.json")["chats"][index]);
    }
}

#[test]
fn a_page_that_spells_control_tokens_adds_none() {
    let (mut model, _folder) = tiny(4_000);
    let marks = ["<|im_end|>", "<|im_start|>", "</tool_response>", "<tool_call>", "<|vision_start|>"];
    let [plain, hostile] = ["text".to_owned(), marks.join("\n")].map(|text| {
        let messages =
            &[Message::User(&text), call(&text, &text, text.clone()), Message::ToolResult(text.clone())];
        let tokens = model.prompt(&Chat { messages, prefill: &text, ..Chat::default() }, 0, NEVER).unwrap();
        marks
            .map(|mark| tokens.iter().filter(|&&token| Some(token) == model.vocabulary.control(mark)).count())
    });
    assert_eq!(plain, hostile);
}

#[test]
fn a_chat_needs_room_for_its_reply_which_can_be_scored_or_chosen() {
    let (mut model, _folder) = tiny(100);
    let messages =
        &[Message::User("a"), call("first this", "back", "{}".into()), Message::ToolResult("b".into())];
    let tokens = model.tokens(&Chat { messages, prefill: "so", ..Chat::default() }, NEVER).unwrap().concat();
    let text = model.vocabulary.decode(&tokens).unwrap();
    assert!(text.contains("assistant\nfirst this\n") && text.ends_with("assistant\nso"), "{text}");
    let chat = Chat { messages: &messages[..1], ..Chat::default() };
    assert!(matches!(model.prompt(&chat, 99, NEVER), Err(Error::TooLong)));
    let scores = model.score(&chat, &["a", "a", "a b c d e f g h"], NEVER).unwrap();
    assert!(scores[0] == scores[1] && scores[0] < 0.0 && scores[2] < scores[0], "{scores:?}");
    assert_eq!(model.choose(&chat, &[("a", 0.0), ("b", 1e3)], NEVER).unwrap(), 1);
}

#[test]
fn the_tower_is_in_memory_only_while_chats_have_pictures() {
    let (mut model, _folder) = tiny(4_000);
    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, 80, 64);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&[9; 80 * 64 * 3]).unwrap();
    for (picture, expected) in [(None, 0), (Some(&png[..]), 80), (None, 0)] {
        let chat = Chat { messages: &[Message::User("look")], picture, ..Chat::default() };
        let tokens = model.prompt(&chat, 0, NEVER).unwrap();
        assert_eq!(tokens.iter().filter(|&&token| token == PICTURE).count(), expected);
        assert_eq!(model.tower.is_some(), expected > 0);
        assert!(model.decoder.logits(&tokens, NEVER).unwrap().iter().all(|logit| logit.is_finite()));
    }
}

#[test]
fn whatever_the_weights_a_call_names_a_tool_of_the_chat_and_is_json() {
    let (mut model, _folder) = tiny(9_000);
    let (tools, sampling) =
        (&specs(Mode::Search.families(), true), Sampling { max_tokens: 1_500, repeat_penalty: 0.05 });
    assert!(model.abilities.calls_tools);
    let replies = (0..40).map(|seed| {
        let request = "ab ".repeat(seed);
        let chat = Chat { tools, messages: &[Message::User(&request)], ..Chat::default() };
        model.complete(&chat, sampling, &mut |_| ControlFlow::Continue(()), NEVER).unwrap()
    });
    let calls: Vec<_> =
        replies.filter(|reply| !reply.cut_off).filter_map(|reply| reply.call).take(2).collect();
    assert_eq!(calls.len(), 2);
    for call in calls {
        assert!(tools.iter().any(|tool| tool.name == call.name), "{call:?}");
        assert!(serde_json::from_str::<Map<_, _>>(&call.arguments).is_ok(), "{call:?}");
    }
}
