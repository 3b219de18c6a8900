//! A scripted model behind an OpenAI-compatible streaming server.

use std::collections::VecDeque;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;

use serde_json::{Value, json};

use crate::{Hit, Responder, Server, wait_until};

/// What Ploy sent to the model for one reply.
#[derive(Clone, Debug)]
pub struct Request(pub Value);

impl Request {
    pub fn messages(&self) -> &[Value] {
        self.0["messages"].as_array().unwrap()
    }

    /// The text of each message with this role: `system`, `user`, `assistant` or `tool`.
    pub fn texts(&self, role: &str) -> Vec<String> {
        self.messages().iter().filter(|message| message["role"] == role).map(text_of).collect()
    }

    /// The text of every message.
    pub fn text(&self) -> String {
        self.messages().iter().map(text_of).collect::<Vec<_>>().join("\n")
    }

    /// What the model was told of its last call.
    #[track_caller]
    pub fn last_result(&self) -> String {
        self.texts("tool").pop().expect("no call has a result yet")
    }

    pub fn tools(&self) -> Vec<&str> {
        let tools = self.0["tools"].as_array().into_iter().flatten();
        tools.map(|tool| tool["function"]["name"].as_str().unwrap()).collect()
    }

    /// The number of the first such element in the latest list.
    #[track_caller]
    pub fn element(&self, role: &str, label: &str) -> u32 {
        let list =
            self.texts("tool").into_iter().rfind(|text| text.lines().any(|line| listed(line).is_some()));
        let list = list.expect("the model has seen no list");
        element_in(&list, role, label).unwrap_or_else(|| panic!("no {role} {label:?} in:\n{list}"))
    }
}

/// The number of the first element with this role and label. `*` is any role or any label.
pub fn element_in(list: &str, role: &str, label: &str) -> Option<u32> {
    let matches = |wanted: &str, found: &str| wanted == "*" || wanted == found;
    let mut elements = list.lines().filter_map(listed);
    elements.find(|element| matches(role, element.1) && matches(label, &element.2)).map(|element| element.0)
}

fn listed(line: &str) -> Option<(u32, &str, String)> {
    let (number, rest) = line.trim_start().strip_prefix('[')?.split_once("] ")?;
    let (role, rest) = rest.split_once(' ').unwrap_or((rest, ""));
    let label = serde_json::Deserializer::from_str(rest).into_iter().next().and_then(Result::ok);
    Some((number.parse().ok()?, role, label.unwrap_or_default()))
}

fn text_of(message: &Value) -> String {
    match &message["content"] {
        Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
        content => content.as_str().unwrap_or_default().to_owned(),
    }
}

/// One reply of a script.
pub enum Step {
    /// Streamed in small fragments. A call is its name and the text of its arguments.
    Reply { text: String, calls: Vec<(String, String)>, finish_reason: &'static str },
    /// Decided once the request is there. It may also assert, or act on the desktop.
    Then(Box<dyn FnOnce(&Request) -> Step + Send>),
    /// An HTTP status and a body, sent as they are.
    Raw(u16, String),
    /// Starts a reply and never ends it.
    Hang,
}

/// A final answer.
pub fn say(text: &str) -> Step {
    Step::Reply { text: text.to_owned(), calls: Vec::new(), finish_reason: "stop" }
}

/// A call, whose arguments are `json!({…})` or, to be malformed, any string.
pub fn call(tool: &str, arguments: impl ToString) -> Step {
    calls([(tool, arguments)])
}

/// Several calls in one reply.
pub fn calls<'a>(list: impl IntoIterator<Item = (&'a str, impl ToString)>) -> Step {
    let calls = list.into_iter().map(|(tool, arguments)| (tool.to_owned(), arguments.to_string())).collect();
    Step::Reply { text: String::new(), calls, finish_reason: "tool_calls" }
}

pub fn then(decide: impl FnOnce(&Request) -> Step + Send + 'static) -> Step {
    Step::Then(Box::new(decide))
}

/// A call whose `element` is found by role and label in the latest list.
pub fn call_on(tool: &'static str, role: &str, label: &str, mut arguments: Value) -> Step {
    let (role, label) = (role.to_owned(), label.to_owned());
    then(move |request| {
        arguments["element"] = request.element(&role, &label).into();
        call(tool, arguments)
    })
}

pub fn click(role: &str, label: &str) -> Step {
    call_on("click", role, label, json!({}))
}

pub fn open_app(name: &str) -> Step {
    call("open_app", json!({ "name": name }))
}

pub fn observe() -> Step {
    call("observe", json!({}))
}

pub fn type_text(text: &str) -> Step {
    call("type_text", json!({ "text": text }))
}

pub fn press_keys(keys: &str) -> Step {
    call("press_keys", json!({ "keys": keys }))
}

pub fn choose_menu(path: &[&str]) -> Step {
    call("choose_menu", json!({ "path": path }))
}

pub struct Model(Server);

impl Model {
    /// The name that the server lists first.
    pub const NAME: &str = "scripted";

    /// Gives these replies in order. After the last it answers with an error, which fails the task.
    pub fn script(steps: impl IntoIterator<Item = Step>) -> Self {
        let mut steps: VecDeque<_> = steps.into_iter().collect();
        Self::answering(move |_| steps.pop_front().unwrap_or_else(|| refusal("the script has ended")))
    }

    /// Decides every reply from its request.
    pub fn answering(decide: impl FnMut(&Request) -> Step + Send + 'static) -> Self {
        let decide = Mutex::new(decide);
        Self(Server::start(move |hit, responder| match hit.path.as_str() {
            "/v1/models" => {
                let models = json!({ "data": [{ "id": Self::NAME }, { "id": "other" }] });
                responder.whole(200, "application/json", &models.to_string())
            }
            "/v1/chat/completions" => {
                let request = Request(serde_json::from_str(&hit.body)?);
                let next = || (decide.lock().unwrap())(&request);
                play(catch_unwind(AssertUnwindSafe(next)).unwrap_or_else(panicked), &request, responder)
            }
            _ => responder.whole(404, "text/plain", "Not Found"),
        }))
    }

    /// What `--model` takes.
    pub fn url(&self) -> String {
        self.0.url("/v1")
    }

    pub fn hits(&self) -> Vec<Hit> {
        self.0.hits()
    }

    pub fn requests(&self) -> Vec<Request> {
        self.hits().iter().filter_map(|hit| serde_json::from_str(&hit.body).ok()).map(Request).collect()
    }

    #[track_caller]
    pub fn last_request(&self) -> Request {
        self.requests().pop().expect("the model was never asked")
    }

    #[track_caller]
    pub fn await_requests(&self, count: usize) {
        wait_until(&format!("request {count} to the model"), || self.requests().len() >= count);
    }
}

/// `Run::finish` fails the test when it meets this, so that an assertion in a script can't be lost.
pub(crate) const SCRIPT_PANICKED: &str = "the script panicked";

fn panicked(_: Box<dyn std::any::Any + Send>) -> Step {
    refusal(SCRIPT_PANICKED)
}

fn refusal(message: &str) -> Step {
    Step::Raw(400, json!({ "error": { "message": message } }).to_string())
}

fn play(step: Step, request: &Request, responder: &mut Responder) -> io::Result<()> {
    let event = |delta: Value, finish_reason: Option<&str>| {
        format!(
            "data: {}\n\n",
            json!({ "choices": [{ "index": 0, "delta": delta, "finish_reason": finish_reason }] })
        )
    };
    let begin = |responder: &mut Responder| {
        responder.head(200, &[("Content-Type", "text/event-stream")])?;
        responder.send(event(json!({ "role": "assistant" }), None))
    };
    match step {
        Step::Then(decide) => play(
            catch_unwind(AssertUnwindSafe(|| decide(request))).unwrap_or_else(panicked),
            request,
            responder,
        ),
        Step::Raw(status, body) => responder.whole(status, "text/event-stream", &body),
        Step::Hang => begin(responder).and_then(|()| responder.hang()),
        Step::Reply { text, calls, finish_reason } => {
            begin(responder)?;
            for fragment in fragments(&text) {
                responder.send(event(json!({ "content": fragment }), None))?;
            }
            for (index, (name, arguments)) in calls.iter().enumerate() {
                let first =
                    json!({ "index": index, "id": format!("id{index}"), "function": { "name": name } });
                let rest = fragments(arguments)
                    .map(|part| json!({ "index": index, "function": { "arguments": part } }));
                for part in std::iter::once(first).chain(rest) {
                    responder.send(event(json!({ "tool_calls": [part] }), None))?;
                }
            }
            responder.send(event(json!({}), Some(finish_reason)) + "data: [DONE]\n\n")
        }
    }
}

fn fragments(text: &str) -> impl Iterator<Item = String> {
    let characters: Vec<_> = text.chars().collect();
    let size = (characters.len() / 8).max(5);
    characters.chunks(size).map(String::from_iter).collect::<Vec<_>>().into_iter()
}
