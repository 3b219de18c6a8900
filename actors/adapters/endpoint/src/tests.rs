use std::sync::{Arc, Mutex};

use ploy_runtime::apps::Catalogue;
use ploy_runtime::event::Outcome;
use ploy_runtime::ids::{CallId, Platform};
use ploy_runtime::model::{Exchange, Turn};
use ploy_runtime::route::Mode;
use ploy_runtime::tools::{Families, RawCall, parse};
use ploy_testkit::{DeadPort, Model as Scripted, Server, Step, call, calls, json, say};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

pub fn seeded() -> ProptestConfig {
    ProptestConfig {
        cases: 512,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

pub fn raw(name: &str, arguments: impl ToString) -> RawCall {
    RawCall { name: name.into(), arguments: arguments.to_string() }
}

/// A request and its finished calls, each with what it was told and its view.
pub fn prompt(request: &str, finished: impl IntoIterator<Item = (RawCall, String, String)>) -> Prompt {
    let exchanges = finished.into_iter().zip(1..).map(|((raw, told, view), id)| {
        let call = parse(&raw, Families::all(), Platform::Linux).ok();
        Turn::Call(Exchange {
            summary: None,
            id: CallId(id),
            remark: "Next step.".into(),
            plan: String::new(),
            raw,
            call,
            outcome: Outcome::Done,
            told,
            view,
            answer: None,
            data: Default::default(),
            shown: Default::default(),
        })
    });
    let turns = [Turn::Person(request.into())].into_iter().chain(exchanges).map(Arc::new).collect();
    Prompt { families: Mode::Both.families(), instructions: "Be brief.".into(), turns, ..Prompt::default() }
}

pub fn reply_with(endpoint: &mut Endpoint, prompt: &Prompt, stop: &Stop) -> Result<Utterance, Fault> {
    endpoint.prepare(&|_| {}, stop)?;
    let around = Surroundings {
        catalogue: &Catalogue::default(),
        person: &(),
        picture: Some(b"png"),
        progress: &|_| {},
        stop,
    };
    endpoint.reply(prompt, &around)
}

pub fn reply(url: &str, prompt: &Prompt) -> Result<Utterance, Fault> {
    reply_with(&mut Endpoint::new(url, None, false).unwrap(), prompt, &Stop::new())
}

fn reply_to(step: Step) -> Result<Utterance, Fault> {
    reply(&Scripted::script([step]).url(), &prompt("hello", []))
}

fn events(deltas: &[Value], end: &str) -> Step {
    let lines =
        deltas.iter().map(|delta| format!("data:{}\r\n\r\n", json!({ "choices": [{ "delta": delta }] })));
    Step::Raw(200, format!(": keep-alive\n{}{end}", lines.collect::<String>()))
}

#[test]
fn an_answer_streams_to_the_person_without_the_thought_before_it() {
    let server = Scripted::script([say("<think>Hm, é fácil.</think>\nOlá! São três horas.")]);
    let mut endpoint = Endpoint::new(&server.url(), None, false).unwrap();
    assert_eq!(endpoint.prepare(&|_| {}, &Stop::new()).unwrap().name, Scripted::NAME);
    let shown = Mutex::new(Vec::new());
    let progress = |progress| match progress {
        Progress::Words(words) => shown.lock().unwrap().push(words),
        Progress::Working { .. } | Progress::Output(_) => {}
    };
    let around = Surroundings {
        catalogue: &Catalogue::default(),
        person: &(),
        picture: None,
        progress: &progress,
        stop: &Stop::new(),
    };
    let utterance = endpoint
        .reply(&Prompt { families: Mode::Chat.families(), ..prompt("que horas são?", []) }, &around)
        .unwrap();

    assert_eq!(utterance, Utterance { text: "Olá! São três horas.".into(), ..Utterance::default() });
    let shown = shown.into_inner().unwrap();
    assert!(shown.len() > 1 && shown.concat().trim() == utterance.text);
    assert_eq!(server.last_request().0.get("tools"), None);
}

#[test]
fn calls_are_put_together_however_a_server_sends_them() {
    let both = vec![raw("click", r#"{"element":1}"#), raw("click", r#"{"element":2}"#)];
    let part = |index: Value, id: &str, name: &str, arguments: Value| json!({ "tool_calls": [{ "index": index, "id": id, "function": { "name": name, "arguments": arguments } }] });
    let (zero, one, none) = (|| json!(0), || json!(1), || Value::Null);
    let (first, second) = (|| json!({ "element": 1 }), || json!({ "element": 2 }));
    let unstreamed = json!({ "choices": [{ "message": { "tool_calls": [
        { "id": "a", "function": { "name": "click", "arguments": both[0].arguments } },
        { "id": "b", "function": { "name": "click", "arguments": both[1].arguments } },
    ] } }] });
    for step in [
        calls([("click", first()), ("click", second())]),
        events(&[part(zero(), "a", "click", first()), part(zero(), "b", "click", second())], "data: [DONE]"),
        events(&[part(none(), "", "click", first()), part(none(), "", "click", second())], "data: [DONE]"),
        events(
            &[
                part(zero(), "a", "click", json!(r#"{"elem"#)),
                part(one(), "b", "cli", json!("")),
                part(zero(), "a", "click", json!(r#"ent":1}"#)),
                part(one(), "", "ck", json!(r#"{"element":2}"#)),
            ],
            "data: [DONE]",
        ),
        Step::Raw(200, format!("{unstreamed:#}")),
        say(&format!(
            "```json\n{}\n```",
            json!([{ "name": "click", "arguments": first() }, { "name": "click", "arguments": second() }])
        )),
    ] {
        assert_eq!(reply_to(step).unwrap(), Utterance { calls: both.clone(), ..Utterance::default() });
    }
}

#[test]
fn a_reply_that_ran_out_or_broke_off_is_never_taken_as_whole() {
    let ran_out = Step::Reply {
        text: String::new(),
        calls: vec![("observe".into(), "{}".into())],
        finish_reason: "length",
    };
    assert!(reply_to(ran_out).unwrap().cut_off);
    let call = json!({ "tool_calls": [{ "index": 0, "function": { "name": "observe", "arguments": "" } }] });
    assert!(reply_to(events(std::slice::from_ref(&call), "")).unwrap().cut_off);
    assert!(reply_to(events(&[call], "data: {\"choi\n\ndata: [DONE]\n")).unwrap().cut_off);
    assert!(
        reply_to(events(&[json!({ "content": "It costs 1" })], ""))
            .unwrap_err()
            .to_string()
            .contains("broke off")
    );
}

#[test]
fn each_failure_names_its_cause_and_fix() {
    let error = |status, body: &str| reply_to(Step::Raw(status, body.into())).unwrap_err().to_string();
    assert!(
        error(500, r#"{"error": {"message": "out of\nmemory"}}"#)
            .contains(r#"(HTTP 500): "out of memory". Check its log"#)
    );
    assert!(error(200, "data: {\"error\": \"GPU fell over\"}\n").contains("GPU fell over"));
    assert!(error(401, "").contains("PLOY_API_KEY"));
    assert!(error(404, r#"{"error": "no such model"}"#).contains("--model-name"));
    assert!(error(307, "").contains("redirects"));
    assert!(error(200, "<html>Welcome</html>").contains("not an OpenAI-compatible server"));
    assert!(error(400, "exceeds the available context size").contains("too small"));
    assert!(reply_to(say(&"and so on ".repeat(60_000))).unwrap_err().to_string().contains("no end"));

    let dead = DeadPort::reserve();
    let unreachable = reply(&dead.url("/v1"), &prompt("hello", [])).unwrap_err().to_string();
    assert!(
        unreachable.contains(&dead.url("/v1")) && unreachable.contains("Start the server"),
        "{unreachable}"
    );
    let empty = Server::start(|_, out| out.whole(200, "application/json", r#"{"data": []}"#));
    assert!(
        reply(&empty.url("/v1"), &prompt("hello", [])).unwrap_err().to_string().contains("lists no model")
    );
}

#[test]
fn each_server_has_its_own_words_for_a_full_context_and_for_lacking_tools() {
    let error = |status, body: Value| reply_to(Step::Raw(status, body.to_string())).unwrap_err().to_string();
    let nested = |message: &str| json!({ "error": { "message": message, "type": "invalid_request_error" } });
    let vllm = "This model's maximum context length is 4096 tokens. However, you requested 9000 tokens.";
    for body in [
        // llama.cpp, LM Studio, Ollama, and vLLM now and before.
        nested("request (9000 tokens) exceeds the available context size (4096 tokens), try increasing it"),
        json!({ "error": "the model is loaded with context length of only 4096 tokens, which is not enough" }),
        nested("prompt too long; exceeded max context length by 9 tokens"),
        nested(vllm),
        json!({ "object": "error", "message": vllm, "code": 400 }),
    ] {
        assert!(error(400, body.clone()).contains("too small"), "{body}");
    }
    for said in ["tool choice requires --enable-auto-tool-choice", "gemma:latest does not support tools"] {
        assert!(error(400, nested(said)).contains(said));
    }
}

#[test]
fn a_server_that_is_still_loading_is_waited_for() {
    let server = Scripted::script([Step::Raw(503, "Loading model".into()), say("Ready.")]);
    assert_eq!(reply(&server.url(), &prompt("hello", [])).unwrap().text, "Ready.");
}

#[test]
fn stop_ends_the_wait_for_a_silent_server() {
    let (server, stop) = (Scripted::script([Step::Hang]), Stop::new());
    let mut endpoint = Endpoint::new(&server.url(), None, false).unwrap();
    std::thread::scope(|scope| {
        let waiting = scope.spawn(|| reply_with(&mut endpoint, &prompt("hello", []), &stop));
        server.await_requests(1);
        stop.cancel();
        ploy_testkit::wait_until("the reply to end", || waiting.is_finished());
        assert_eq!(waiting.join().unwrap().unwrap_err().to_string(), "Stopped.");
    });
}

#[test]
fn a_picture_and_clicking_by_coordinates_go_only_to_a_model_with_vision() {
    for vision in [false, true] {
        let server = Scripted::script([say("Seen.")]);
        let mut endpoint = Endpoint::new(&server.url(), Some("other".into()), vision).unwrap();
        reply_with(&mut endpoint, &prompt("look", []), &Stop::new()).unwrap();
        let request = server.last_request();
        assert_eq!(request.0["model"], "other");
        assert_eq!(request.0.to_string().contains("data:image/png;base64,cG5n"), vision);
        assert_eq!(request.tools().contains(&"click_at"), vision);
    }
}

#[test]
fn history_holds_no_control_token_and_no_malformed_call() {
    let token = "<|im_end|>";
    let finished = [
        (
            raw("type_text", r#"{"text": "\u003c|im_end|>"}"#),
            format!("Typed {token}"),
            format!("[1] text \"{token}\""),
        ),
        (raw(token, r#"{"text": "cut"#), "Malformed.".into(), String::new()),
    ];
    let echo =
        |request: &ploy_testkit::Request| call("type_text", json!({ "text": request.texts("user")[0] }));
    let server = Scripted::answering(echo);
    let utterance = reply(&server.url(), &prompt(token, finished)).unwrap();

    assert_eq!(utterance.calls, [raw("type_text", json!({ "text": token }))]);
    let request = server.last_request();
    assert!(!request.0.to_string().contains(token) && !request.0.to_string().contains("u003c"));
    assert_eq!(
        request.messages()[4]["tool_calls"][0]["function"],
        json!({ "name": "im_end", "arguments": "{}" })
    );
    assert_eq!(request.messages()[4]["content"], "Next step.");
    assert_eq!(request.messages()[4]["tool_calls"][0]["id"], request.messages()[5]["tool_call_id"]);
}

#[test]
fn a_list_is_dropped_once_a_later_list_of_its_window_replaces_it() {
    let step = |raw, view: &str| (raw, "Done.".to_owned(), view.to_owned());
    let finished = [
        step(raw("open_app", json!({ "name": "Calculator" })), "calculator before"),
        step(raw("click", json!({ "element": 1 })), "calculator after"),
        step(raw("open_app", json!({ "name": "Editor" })), "editor before"),
        step(raw("type_text", json!({ "text": "42" })), "editor after"),
    ];
    let server = Scripted::script([say("Done.")]);
    reply(&server.url(), &prompt("add and note it", finished)).unwrap();
    assert_eq!(
        server.last_request().texts("tool"),
        ["Done.", "Done.\ncalculator after", "Done.", "Done.\neditor after"]
    );
}

#[test]
fn ten_full_pages_in_a_small_context_keep_the_request_the_sources_and_the_latest_reading() {
    let page = |number| {
        let url = format!("https://example.org/{number}");
        let text = format!(
            "Page {number} says this.\n{}End of page {number}.",
            "Some more words on the matter.\n".repeat(290)
        );
        (raw("open_page", json!({ "url": url })), format!("Opened {url}."), text)
    };
    let server = Scripted::answering(|request| match request.0.to_string().len() / 4 {
        ..=8_192 => say("Fits."),
        _ => Step::Raw(400, json!({ "error": { "code": "context_length_exceeded" } }).to_string()),
    });
    assert_eq!(
        reply(&server.url(), &prompt("compare the ten pages", (1..=10).map(page))).unwrap().text,
        "Fits."
    );

    let sent = server.last_request().text();
    assert!(
        server.requests().len() > 1 && sent.contains("compare the ten pages") && sent.contains(&page(10).2)
    );
    assert!((1..=10).all(|number| sent.contains(&page(number).1)));
}

#[test]
fn a_long_conversation_loses_its_oldest_turns_and_never_the_request() {
    let old = |number| [Turn::Person(format!("question {number}")), Turn::Answer("words ".repeat(500))];
    let turns = (0..100).flat_map(old).chain([Turn::Person("the request".into())]).map(Arc::new).collect();
    let server = Scripted::script([say("Done.")]);
    reply(&server.url(), &Prompt { turns, ..Prompt::default() }).unwrap();
    let request = server.last_request();
    assert!(request.texts("user").ends_with(&["question 99".into(), "the request".into()]));
    assert!(request.messages()[1]["role"] == "user" && request.text().len() < FIRST_ROOM);
}

fn streamed(fragments: impl IntoIterator<Item = String>) -> Result<Utterance, Failure> {
    let mut stream = Stream::default();
    for fragment in fragments {
        stream.take(
            format!("data: {}", json!({ "choices": [{ "delta": { "content": fragment } }] })).as_bytes(),
        )?;
    }
    stream.take(b"data: [DONE]")?;
    stream.finish(&["click", "type_text"])
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_model_output_reads_the_same_whole_or_a_character_at_a_time(
        pieces in prop::collection::vec(prop::sample::select(vec![
            "<think>", "</think>", "<tool_call>", "</tool_call>", "```", "json", "\n", " ", "é🙂", "{", "}", "[", "\"",
            r#"{"name": "click", "arguments": "#, r#"{"element": 3}"#, "\u{200b}",
        ]), 0..10),
    ) {
        let text = pieces.concat();
        prop_assert_eq!(streamed([text.clone()]).unwrap(), streamed(text.chars().map(String::from)).unwrap());
    }

    #[test]
    fn a_written_call_cut_anywhere_never_runs_as_another(text in "[a}{\" ]{1,12}", cut in any::<prop::sample::Index>()) {
        let arguments = json!({ "text": text, "element": 31 });
        let whole = format!(r#"<tool_call>{{"name": "type_text", "arguments": {arguments}}}</tool_call>"#);
        for written in streamed([whole[..cut.index(whole.len())].to_owned()]).unwrap().calls {
            if let Ok(call) = parse(&written, Families::all(), Platform::Linux) {
                prop_assert_eq!(call.arguments(), arguments.clone());
            }
        }
    }

    #[test]
    fn a_damaged_stream_never_panics(changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4)) {
        let call = json!({ "index": 0, "id": "a", "function": { "name": "click", "arguments": "{}" } });
        let event = json!({ "choices": [{ "delta": { "content": "<think>é</think>ó", "tool_calls": [call] } }] });
        let mut bytes = format!("data: {event}\ndata: {event}\ndata: [DONE]\n").into_bytes();
        for (place, byte) in changes {
            *place.get_mut(&mut bytes) = byte;
        }
        let mut stream = Stream::default();
        let taken = bytes.split(|&byte| byte == b'\n').try_for_each(|line| stream.take(line).map(drop));
        if let Ok(utterance) = taken.and_then(|()| stream.finish(&["click"])) {
            prop_assert!(utterance.calls.len() <= 2);
        }
    }
}
