//! Stand-ins that behave as each kind of server does by its source or its manual.

use ploy_runtime::screen::{Observation, PictureFrame, Rect};
use ploy_testkit::{Model as Scripted, Server, Step, call, json, say};

use super::tests::{prompt, raw, reply, reply_with};
use super::*;

/// It answers with the first thing that the person said, of what fits in its context. Like an Ollama from before
/// `truncate`, it never refuses a prompt.
fn ollama(models: &'static [(&str, &[&str])], loaded: &'static [&str]) -> Server {
    Server::start(move |hit, out| {
        let asked: Value = serde_json::from_str(&hit.body).unwrap_or_default();
        let answer = match hit.path.as_str() {
            "/v1/models" => {
                json!({ "data": models.iter().map(|it| json!({ "id": it.0 })).collect::<Value>() })
            }
            "/api/ps" => {
                let running = loaded.iter().map(|name| json!({ "name": name, "context_length": 4096 }));
                json!({ "models": running.collect::<Value>() })
            }
            "/api/show" => json!({
                "capabilities": models.iter().find(|it| asked["model"] == it.0).map(|it| it.1),
                "model_info": { "general.architecture": "llama", "llama.context_length": 12_000 },
            }),
            "/api/chat" => {
                let context = asked["options"]["num_ctx"].as_u64().unwrap_or(4096) as usize;
                let mut messages = asked["messages"].as_array().unwrap().clone();
                while json!([messages, asked["tools"]]).to_string().len() / 3 > context {
                    messages.remove(1);
                }
                let click =
                    |element| json!({ "function": { "name": "click", "arguments": { "element": element } } });
                let lines = [
                    json!({ "message": { "content": messages[1]["content"] }, "done": false }),
                    json!({ "message": { "content": "", "tool_calls": [click(1), click(2)] }, "done": false }),
                    json!({ "message": { "content": "" }, "done": true, "done_reason": "stop" }),
                ];
                return out.whole(200, "application/x-ndjson", &lines.map(|it| format!("{it}\n")).concat());
            }
            _ => return out.whole(404, "text/plain", "404 page not found"),
        };
        out.whole(200, "application/json", &answer.to_string())
    })
}

const TOOLS: &[&str] = &["completion", "tools"];

fn chosen(server: &Server) -> Result<String, String> {
    let info = Endpoint::new(&server.url(""), None, false).unwrap().prepare(&|_| {}, &Stop::new());
    info.map(|info| info.name).map_err(|fault| fault.0.en)
}

#[test]
fn ollama_is_asked_for_a_context_and_never_has_to_drop_the_request() {
    let server = ollama(&[("llama3.1:8b", TOOLS)], &["llama3.1:8b"]);
    let page = |number| {
        let opened = raw("open_page", json!({ "url": format!("https://example.org/{number}") }));
        (opened, "Opened.".to_owned(), "Some more words on the matter.\n".repeat(290))
    };
    let mut endpoint = Endpoint::new(&server.url("/v1"), None, true).unwrap();
    let said = reply_with(&mut endpoint, &prompt("the request", (1..=10).map(page)), &Stop::new()).unwrap();
    let clicks = [1, 2].map(|element| raw("click", json!({ "element": element }))).into();
    assert_eq!(said, Utterance { text: "the request".into(), calls: clicks, ..Utterance::default() });

    let sent: Value = serde_json::from_str(&server.hits().pop().unwrap().body).unwrap();
    assert_eq!(sent["options"], json!({ "num_ctx": 12_000, "num_predict": 3_000, "temperature": 0.3 }));
    assert_eq!(sent["truncate"], false);
    let messages = sent["messages"].as_array().unwrap();
    assert!(messages[2]["tool_calls"][0]["function"]["arguments"].is_object());
    assert_eq!(messages[3]["tool_name"], "open_page");
    assert_eq!(messages.last().unwrap()["images"], json!(["cG5n"]));
}

#[test]
fn a_loaded_model_that_takes_tools_is_preferred_and_a_tie_is_the_persons_to_settle() {
    const MODELS: &[(&str, &[&str])] =
        &[("e5", &["embedding"]), ("gemma", &["completion"]), ("large", TOOLS), ("small", TOOLS)];
    assert_eq!(chosen(&ollama(MODELS, &["e5", "gemma", "small"])).unwrap(), "small");
    assert_eq!(chosen(&ollama(&MODELS[..3], &["gemma"])).unwrap(), "large");
    assert_eq!(chosen(&ollama(&MODELS[..2], &[])).unwrap(), "gemma");
    assert!(
        chosen(&ollama(MODELS, &[])).unwrap_err().contains(r#""large", "small". Choose one in Settings"#)
    );
    assert!(chosen(&ollama(&MODELS[..1], &[])).unwrap_err().contains("no model that can chat"));

    let listing = |fuller: Value| {
        Server::start(move |hit, out| {
            let names = json!({ "data": [{ "id": "text-embedding-nomic" }, { "id": "a" }, { "id": "b" }] });
            let answer = if hit.path == "/v1/models" { &names } else { &fuller };
            out.whole(200, "application/json", &answer.to_string())
        })
    };
    // LM Studio answers an unknown route with status 200.
    assert_eq!(chosen(&listing(json!({ "error": "Unexpected endpoint" }))).unwrap(), "a");
    let studio = json!({ "data": [
        { "id": "e5", "type": "embeddings", "state": "loaded" },
        { "id": "a", "type": "llm", "state": "not-loaded", "capabilities": ["tool_use"] },
        { "id": "b", "type": "llm", "state": "loaded", "capabilities": ["tool_use"] },
    ] });
    assert_eq!(chosen(&listing(studio)).unwrap(), "b");
}

#[test]
fn a_temperature_and_a_length_are_sent_unless_the_server_refuses_them() {
    let refusal = json!({ "error": { "message": "Unsupported parameter: 'max_tokens'" } });
    let server = Scripted::script([Step::Raw(400, refusal.to_string()), say("Hello.")]);
    assert_eq!(reply(&server.url(), &prompt("hello", [])).unwrap().text, "Hello.");
    let sent = server.requests().into_iter().map(|it| json!([it.0["temperature"], it.0["max_tokens"]]));
    assert_eq!(sent.collect::<Value>(), json!([[0.3, 8192], [null, null]]));
}

#[test]
fn with_a_picture_the_two_sides_still_take_turns() {
    let looked = (raw("observe", "{}"), "Done.".to_owned(), "[1] button".to_owned());
    for (finished, roles) in
        [(vec![], "system user"), (vec![looked], "system user assistant tool assistant user")]
    {
        let server = Scripted::script([say("Seen.")]);
        let mut endpoint = Endpoint::new(&server.url(), None, true).unwrap();
        reply_with(&mut endpoint, &prompt("look", finished), &Stop::new()).unwrap();
        let request = server.last_request();
        assert!(request.messages().iter().map(|it| it["role"].as_str().unwrap()).eq(roles.split(' ')));
        assert!(request.text().contains("look") && request.0.to_string().contains("cG5n"));
    }
}

#[test]
fn a_model_points_in_the_units_that_it_was_trained_on() {
    let frame = PictureFrame { area: Rect::default(), width: 1440, height: 500 };
    let earlier = (raw("click_at", r#"{"x": 144, "y": 50}"#), "Done.".to_owned(), String::new());
    let screen = Some(Observation { picture: Some(frame), ..Observation::default() }.into());
    let prompt = Prompt { screen, ..prompt("draw", [earlier]) };
    for (name, is_scaled) in [("Qwen/Qwen3-VL-8B", true), ("qwen2.5vl:7b", false), ("gemma3", false)] {
        let server = Scripted::script([call("click_at", json!({ "x": 500, "y": 100 }))]);
        let mut endpoint = Endpoint::new(&server.url(), Some(name.into()), true).unwrap();
        let said = reply_with(&mut endpoint, &prompt, &Stop::new()).unwrap();
        let sent = server.last_request().0.to_string();
        assert_eq!(said.calls[0].arguments.contains("720"), is_scaled, "{name}");
        assert_eq!([sent.contains("from 0 to 1000"), !sent.contains("144,")], [is_scaled; 2], "{name}");
    }
}
