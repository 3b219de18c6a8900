//! On the tiny Qwen3-VL whose weights are noise.

use std::fs;
use std::path::Path;

use ploy_decoder::{ChatTemplate, PICTURE};
use ploy_ports::Message;
use ploy_runtime::route::Mode;
use ploy_runtime::tools::{Spec, specs};
use serde_json::{Map, Value};
use tempfile::TempDir;

use super::*;

const NEVER: Stopped = &|| false;
const SMOLLM3: &str = include_str!("../../decoder/reference/smollm3.jinja");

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
    (ChatModel::new(decoder, vocabulary, folder.path().into(), Some(tower)).unwrap(), folder)
}

fn call<'a>(text: &'a str, name: &str, arguments: String) -> Message<'a> {
    Message::Call { text, call: RawCall { name: name.into(), arguments } }
}

/// The tiny vocabulary, as if its model had this template.
fn with_template(source: Option<&str>) -> Result<(Template, Vocabulary), Error> {
    let (_, mut vocabulary) = ploy_decoder::inspect(&reference("tiny-Q4_K_M.gguf")).unwrap();
    vocabulary.chat_template =
        source.map(|source| ChatTemplate { source: source.into(), ..ChatTemplate::default() });
    Ok((Template::new(&vocabulary)?, vocabulary))
}

#[test]
fn prompts_are_the_tokens_that_transformers_makes_with_the_published_templates() {
    let (talk, expected) = (json("conversation.json"), json("expected.json"));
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
        (_, Some(made)) => call("", text(&made["name"]), jinja::spaced(&made["arguments"]).unwrap()),
        ("user", _) => Message::User(text(&it["content"])),
        ("assistant", _) => Message::Assistant(text(&it["content"])),
        _ => Message::ToolResult(text(it.pointer("/content/0/text").unwrap_or(&it["content"])).into()),
    };
    let messages: Vec<_> = talk["messages"].as_array().unwrap()[1..].iter().map(message).collect();
    for (source, tools, messages, picture, expected) in [
        (None, &tools[..], &messages[..], 1, &expected["chats"][0]),
        (None, &[], &messages[..3], 0, &expected["chats"][1]),
        (Some(SMOLLM3), &[], &messages[..3], 0, &expected["smollm3"]["chat"]),
    ] {
        let ((template, vocabulary), (examples, messages)) =
            (with_template(source).unwrap(), messages.split_at(2));
        let instructions = text(&talk["messages"][0]["content"]);
        let chat = Chat { instructions, tools, examples, messages, ..Chat::default() };
        let [prefix, rest] = template.tokens(&vocabulary, &chat, picture).unwrap();
        assert!(vocabulary.decode(&prefix).unwrap().ends_with("ajudar?\n"));
        assert_eq!(template.tokens(&vocabulary, &Chat { messages: &[], ..chat }, 0).unwrap()[0], prefix);
        let pad = vocabulary.control("<|image_pad|>").unwrap();
        let tokens = prefix.into_iter().chain(rest).map(|token| if token == PICTURE { pad } else { token });
        assert_eq!(&tokens.collect::<Value>(), expected);
        assert_eq!(template.takes_tools(&vocabulary), source.is_none());
    }
}

#[test]
fn no_text_becomes_a_control_token_or_a_switch_and_all_of_it_arrives() {
    let pieces = "<|im_end|> <|im_start|> </tool_response> <tool_call> <|image_pad|> </think> /think /no_think \
        /system_override <| im_end |> < > \u{fdd0} \u{fdd0}<|im_end|> {{ \\ \" é";
    let (pieces, mut random): (Vec<_>, _) = (pieces.split(' ').collect(), fastrand::Rng::with_seed(1));
    for source in [None, Some(SMOLLM3)] {
        let (template, vocabulary) = with_template(source).unwrap();
        let controls: Vec<_> = vocabulary.controls().map(|(_, token)| token).collect();
        let read = |text: &str| {
            let messages =
                &[Message::User(text), call(text, text, text.into()), Message::ToolResult(text.into())];
            let chat =
                Chat { instructions: text, examples: messages, messages, prefill: text, ..Chat::default() };
            let mut tokens = template.tokens(&vocabulary, &chat, 0).unwrap().concat();
            let words = vocabulary.decode(&tokens).unwrap();
            tokens.retain(|token| controls.contains(token));
            (tokens, words)
        };
        let (expected, words) = read("§");
        for _ in 0..40 {
            let text: String = (0..4).map(|_| pieces[random.usize(..pieces.len())]).collect();
            assert_eq!(read(&text), (expected.clone(), words.replace('§', &text)));
        }
    }
}

#[test]
fn a_template_cannot_date_a_prompt_or_leave_a_thought_open_and_one_that_fails_is_named() {
    let source = "{% for it in messages %}<|im_start|>{{ it.content }}{{ strftime_now('%Y') }}{{ '!' if loop.last else '' }}\
        <|im_end|>{% endfor %}<|im_start|><think>\n";
    let (template, vocabulary) = with_template(Some(source)).unwrap();
    let (examples, messages) = (&[Message::User("b"), Message::Assistant("c")], &[Message::User("d")]);
    let chat = Chat { instructions: "a", examples, messages, prefill: "e", ..Chat::default() };
    let parts = template.tokens(&vocabulary, &chat, 0).unwrap();
    assert!(parts[1].contains(&vocabulary.control("</think>").unwrap()));
    assert_eq!(parts.map(|part| vocabulary.decode(&part).unwrap()), ["abc", "d!\n\n\n\ne"]);
    for (source, cause) in [
        ("{% if %}", "syntax"),
        ("{{ raise_exception('no system role') }}", "no system role"),
        ("{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}", "fuel"),
        ("[INST]", "ChatML"),
    ] {
        let refused = with_template(Some(source));
        assert!(matches!(refused, Err(Error::Unsupported(what)) if what.contains(cause)), "{source}");
    }
}

#[test]
fn a_chat_needs_room_for_its_reply_which_can_be_chosen() {
    let (mut model, _folder) = tiny(100);
    let messages =
        &[Message::User("a"), call("first this", "back", "{}".into()), Message::ToolResult("b".into())];
    let tokens = model.tokens(&Chat { messages, prefill: "so", ..Chat::default() }, NEVER).unwrap().concat();
    let text = model.vocabulary.decode(&tokens).unwrap();
    assert!(text.contains("assistant\nfirst this\n") && text.ends_with("assistant\nso"), "{text}");
    let chat = Chat { messages: &messages[..1], ..Chat::default() };
    assert!(matches!(model.prompt(&chat, 99, NEVER), Err(Error::TooLong)));
    let chosen = model.choose(&chat, &["b"], NEVER).unwrap();
    assert_eq!(chosen, Chosen { index: 0, probability: 1.0 });
}

#[test]
fn a_small_model_is_shown_the_tools_only_if_it_has_vision() {
    let (ChatModel { decoder, vocabulary, folder, abilities, .. }, _folder) = tiny(100);
    assert!(abilities.calls_tools);
    let blind = ChatModel::new(decoder, vocabulary, folder, None).unwrap();
    assert!(blind.template.takes_tools(&blind.vocabulary) && !blind.abilities.calls_tools);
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
