//! What the journal stores: the inputs of a task, and the decisions that followed from them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::act::Performed;
use crate::apps::{App, Resolution};
use crate::card::Answer;
use crate::gate::Rules;
use crate::ids::{Platform, TaskId, Ticket, Timestamp};
use crate::model::{ModelInfo, Utterance};
use crate::route::Mode;
use crate::screen::{Excerpt, Observation};
use crate::text::{Fault, Lang, Text, Wording};

/// One input and all that was decided from it. It is one record, stored whole or not at all.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    pub at: Timestamp,
    /// The first is always `Event::Received`.
    pub events: Vec<Event>,
}

impl Step {
    pub fn input(&self) -> Option<&Input> {
        match self.events.first()? {
            Event::Received(input) => Some(input),
            _ => None,
        }
    }
}

/// Who makes a task's calls.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Driver {
    /// A model, named as `--model` names it.
    Model { choice: String, served_name: Option<String>, vision: bool },
    /// The record of a finished task.
    Rerun(TaskId),
    /// Another agent, over MCP. None of its words are the person's, who named only these sites.
    Agent { sites: Vec<String> },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Submission {
    pub task: TaskId,
    /// The id of the conversation's first task.
    pub conversation: TaskId,
    pub request: String,
    /// Set when the person overrode the routing.
    pub mode: Option<Mode>,
    pub driver: Driver,
    pub rules: Rules,
    pub lang: Lang,
    pub platform: Platform,
    /// The installed apps that the request names.
    pub named_apps: Vec<App>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StopCause {
    /// Ctrl-C, another signal, or an output that nobody reads any more.
    Signal,
    /// `ploy stop`, or a Stop button.
    Command,
    EscapeTwice,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Input {
    Submitted(Box<Submission>),
    Resumed { driver: Driver, rules: Rules },
    RulesChanged(Rules),
    Stop(StopCause),
    Replied(Ticket, Reply),
}

/// An actor's answer to what the task was waiting for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reply {
    Failed(Fault),
    ModelReady(ModelInfo),
    Said(Utterance),
    AppFound(Resolution),
    Saw(Arc<Observation>),
    /// The same observation as the last one, which is not stored twice.
    SawSame,
    Read(Excerpt),
    Performed(Performed),
    Answered(Answer),
    /// The system's accessibility permission is missing.
    NoAccess,
    AccessGranted,
    /// A card waited for as long as one may.
    TimedOut,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    Done,
    Refused,
    Failed,
    /// It may or may not have happened, so it is never repeated.
    Unknown,
    Stopped,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    Unverified,
    Answered,
    Failed,
    Stopped,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Event {
    Received(Input),
    TaskEnded { status: Status, answer: Wording<String>, notes: Wording<Vec<Text>> },
}
