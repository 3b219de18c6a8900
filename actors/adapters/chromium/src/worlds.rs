//! Runs scripts and sends input in the page or in one of its frames, which may be in a process of its own.

use std::collections::{HashMap, HashSet};

use ploy_ports::{FramePath, Input};
use serde_json::{Value, json};

use crate::input;
use crate::outbox::Outbox;

/// The name of Ploy's isolated world.
pub const WORLD: &str = "ploy";

pub enum Work {
    Script(String),
    Input(Input),
}

/// An order's id, and its result.
pub type Ended = (u64, Result<String, String>);

/// What a call's latest command answers with.
enum Stage {
    World,
    /// The element of the next frame on its way, and then that frame's id.
    Owner,
    Frame {
        owner: Value,
    },
    Result,
}

/// An order on its way down to its frame.
struct Call {
    id: u64,
    work: Work,
    /// The way that is left, from the innermost frame out.
    way: FramePath,
    frame: Value,
    session: Value,
}

pub struct Worlds {
    /// The main frame's id and session.
    main: (Value, Value),
    /// The isolated world of the main document, once made.
    main_world: Value,
    /// The session of each frame that is in another process, by the frame's id.
    sessions: HashMap<String, Value>,
    /// The frames that have been read. An ad's requests are not waited for.
    entered: HashSet<Value>,
    calls: HashMap<u64, (Call, Stage)>,
}

impl Worlds {
    pub fn new(frame: Value, session: Value) -> Self {
        let (main_world, sessions, entered, calls) = Default::default();
        Self { main: (frame, session), main_world, sessions, entered, calls }
    }

    pub fn forget_document(&mut self) {
        self.main_world = Value::Null;
        self.entered.clear();
    }

    pub fn has_entered(&self, frame: &Value) -> bool {
        *frame == self.main.0 || self.entered.contains(frame)
    }

    pub fn attach(&mut self, frame: String, session: Value) {
        self.sessions.insert(frame, session);
    }

    /// Gives the calls that will now get no answer.
    pub fn detach(&mut self, session: &Value) -> Vec<Ended> {
        self.sessions.retain(|_, known| known != session);
        let lost = self.calls.extract_if(|_, (call, _)| call.session == *session);
        lost.map(|(_, (call, _))| (call.id, Err(String::new()))).collect()
    }

    pub fn has_session(&self, session: &Value) -> bool {
        self.sessions.values().any(|known| known == session)
    }

    pub fn start(&mut self, id: u64, way: &[u32], work: Work, out: &mut Outbox) -> Option<Ended> {
        let ((frame, session), way) = (self.main.clone(), way.iter().rev().copied().collect());
        self.enter(Call { id, work, way, frame, session }, self.main_world.clone(), out)
    }

    /// Goes on in the call's frame, whose world is null if it has yet to be asked for.
    fn enter(&mut self, mut call: Call, world: Value, out: &mut Outbox) -> Option<Ended> {
        let (stage, commands) = match (call.way.last(), &call.work) {
            (None, Work::Input(input)) => {
                // The main session's keys go to whichever frame has the focus, and another site's could take it.
                let is_keys = !matches!(input, Input::Move(_) | Input::Click(_));
                if is_keys && call.session == self.main.1 && !self.sessions.is_empty() {
                    return Some((call.id, Err("another site's frame could get the keys".into())));
                }
                (Stage::Result, input::commands(input))
            }
            // A frame has one world of a name, so asking again gives the same one.
            _ if world.is_null() => (
                Stage::World,
                vec![("Page.createIsolatedWorld", json!({"frameId": call.frame, "worldName": WORLD}))],
            ),
            (Some(_), _) => {
                let owner = format!("ploy.frameOf({})", call.way.pop()?);
                (Stage::Owner, vec![("Runtime.evaluate", json!({"expression": owner, "contextId": world}))])
            }
            (None, Work::Script(script)) => {
                let evaluation = json!({"expression": script, "contextId": world, "awaitPromise": true, "userGesture": true});
                (Stage::Result, vec![("Runtime.evaluate", evaluation)])
            }
        };
        let mut last = 0;
        for (method, params) in commands {
            last = out.send(&call.session, method, params);
        }
        self.calls.insert(last, (call, stage));
        None
    }

    /// `result` is null if the command failed.
    pub fn answered(&mut self, command: u64, mut result: Value, out: &mut Outbox) -> Option<Ended> {
        let (mut call, stage) = self.calls.remove(&command)?;
        match stage {
            Stage::World if !result.is_null() => {
                let world = result["executionContextId"].take();
                if call.frame == self.main.0 {
                    self.main_world = world.clone();
                }
                self.enter(call, world, out)
            }
            Stage::Owner if result["result"]["subtype"] == "node" => {
                let owner = json!({"objectId": result["result"]["objectId"]});
                let command = out.send(&call.session, "DOM.describeNode", owner.clone());
                self.calls.insert(command, (call, Stage::Frame { owner }));
                None
            }
            Stage::Frame { owner } if result["node"]["frameId"].is_string() => {
                out.send(&call.session, "Runtime.releaseObject", owner);
                call.frame = result["node"]["frameId"].take();
                self.entered.insert(call.frame.clone());
                if let Some(own) = call.frame.as_str().and_then(|frame| self.sessions.get(frame)) {
                    call.session = own.clone();
                }
                self.enter(call, Value::Null, out)
            }
            // Input that the page didn't live to confirm has still been sent.
            Stage::Result if matches!(call.work, Work::Input(_)) => Some((call.id, Ok(String::new()))),
            _ => Some(match result["result"]["value"].take() {
                Value::String(value) => (call.id, Ok(value)),
                _ => (call.id, Err(result["result"]["description"].as_str().unwrap_or_default().to_owned())),
            }),
        }
    }
}
