//! On the tiny Qwen3-VL whose weights are noise.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use ploy_decoder::PICTURE;
use ploy_ports::Stop;
use ploy_runtime::event::Outcome;
use ploy_runtime::ids::CallId;
use ploy_runtime::model::Exchange;
use ploy_runtime::route::Mode;
use ploy_runtime::screen::Rect;
use ploy_runtime::tools::parse;
use tempfile::TempDir;

use super::*;

const NEVER: Stopped = &|| false;

fn reference(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("decoder/reference").join(name)
}

fn json(name: &str) -> &'static Value {
    Box::leak(serde_json::from_slice(&fs::read(reference(name)).unwrap()).unwrap())
}

fn tiny(context: usize) -> (Qwen, TempDir) {
    let folder = TempDir::new().unwrap();
    let [text, tower] = ["text", "tower"].map(|name| folder.path().join(name));
    ploy_decoder::prepare(&reference("tiny-Q4_K_M.gguf"), &text, &|_, _| {}, NEVER).unwrap();
    ploy_decoder::prepare_tower(&reference("mmproj-tiny.gguf"), &tower, &|_, _| {}, NEVER).unwrap();
    let (decoder, vocabulary) = ploy_decoder::open(&text, context, NEVER).unwrap();
    (Qwen::new(decoder, vocabulary, folder.path().into(), Some(tower)), folder)
}

fn prompt(mode: Mode, request: &str, views: &[&str]) -> Prompt {
    let call = |view: &&str| {
        let raw = RawCall { name: "open_page".into(), arguments: r#"{"url": "https://a.example/"}"#.into() };
        let (call, told, view) =
            (parse(&raw, Mode::Both, Default::default()).ok(), "Done.".into(), view.to_string());
        Turn::Call(Exchange {
            id: CallId(1),
            remark: String::new(),
            raw,
            call,
            outcome: Outcome::Done,
            told,
            view,
            answer: None,
        })
    };
    let turns =
        [Turn::Person(request.into())].into_iter().chain(views.iter().map(call)).map(Arc::new).collect();
    Prompt { mode, turns, ..Prompt::default() }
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
        (_, Some(call)) => Message::Call("", text(&call["name"]), template::spaced(&call["arguments"])),
        ("user", _) => Message::Person(text(&it["content"])),
        ("assistant", _) => Message::Answer(text(&it["content"])),
        _ => Message::Result(text(it.pointer("/content/0/text").unwrap_or(&it["content"])).into()),
    };
    let messages: Vec<_> = talk["messages"].as_array().unwrap()[1..].iter().map(message).collect();
    for (index, (tools, messages, picture)) in
        [(&tools[..], &messages[..], 1), (&[], &messages[..3], 0)].into_iter().enumerate()
    {
        let system = template::system(&vocabulary, text(&talk["messages"][0]["content"]), tools).unwrap();
        let tokens = [system, template::conversation(&vocabulary, messages, picture).unwrap()].concat();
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
        let tokens = model.prompt(&prompt(Mode::Search, &text, &[&text]), &[], None, None, NEVER).unwrap();
        marks
            .map(|mark| tokens.iter().filter(|&&token| Some(token) == model.vocabulary.control(mark)).count())
    });
    assert_eq!(plain, hostile);
}

#[test]
fn long_pages_are_shortened_until_they_fit_and_a_request_that_cannot_is_refused() {
    let (mut model, _folder) = tiny(4_000);
    let page = "Uma frase qualquer da página. ".repeat(300);
    let tokens =
        model.prompt(&prompt(Mode::Search, "the request", &[&*page; 10]), &[], None, None, NEVER).unwrap();
    let text = model.vocabulary.decode(&tokens).unwrap();
    assert!(tokens.len() <= 2_500 && text.contains("the request") && text.contains("Uma frase"));
    assert!(matches!(
        model.prompt(&prompt(Mode::Chat, &page, &[]), &[], None, None, NEVER),
        Err(Error::TooLong)
    ));
}

#[test]
fn the_tower_is_in_memory_only_while_a_task_uses_apps() {
    let (mut model, _folder) = tiny(4_000);
    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, 80, 64);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&[9; 80 * 64 * 3]).unwrap();
    for (mode, expected) in [(Mode::Search, 0), (Mode::Computer, 80), (Mode::Chat, 0)] {
        let tokens = model.prompt(&prompt(mode, "look", &["a list"]), &[], Some(&png), None, NEVER).unwrap();
        assert_eq!(tokens.iter().filter(|&&token| token == PICTURE).count(), expected);
        assert_eq!(model.tower.is_some(), expected > 0);
        assert!(model.decoder.logits(&tokens, NEVER).unwrap().iter().all(|logit| logit.is_finite()));
    }
}

#[test]
fn whatever_the_weights_a_call_names_a_tool_of_the_mode_and_is_json() {
    let (mut model, _folder) = tiny(9_000);
    let (stop, catalogue) = (Stop::new(), Default::default());
    let around = Surroundings { catalogue: &catalogue, picture: None, progress: &|_| {}, stop: &stop };
    let replies =
        (0..40).map(|seed| model.reply(&prompt(Mode::Search, &"ab ".repeat(seed), &[]), &around).unwrap());
    let calls: Vec<_> =
        replies.filter(|reply| !reply.cut_off).flat_map(|reply| reply.calls).take(2).collect();
    assert_eq!(calls.len(), 2);
    for call in calls {
        assert!(specs(Mode::Search, true).iter().any(|tool| tool.name == call.name), "{call:?}");
        assert!(serde_json::from_str::<Map<_, _>>(&call.arguments).is_ok(), "{call:?}");
    }
}

#[test]
fn a_point_goes_from_thousandths_to_pixels_and_back() {
    let frame =
        Some(PictureFrame { area: Rect { x: 0, y: 0, width: 1, height: 1 }, width: 1440, height: 500 });
    let written = raw_call("\n{\"name\": \"click_at\", \"arguments\": {\"x\": 500, \"y\": 100}}\n");
    let sent = pointing::in_pixels(written.clone(), frame);
    assert_eq!(sent.arguments, r#"{"x": 720, "y": 50}"#);
    assert_eq!(pointing::in_thousandths(sent, frame), written);
}
