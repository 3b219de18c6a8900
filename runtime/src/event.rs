//! What the journal stores: the inputs of a task, and the decisions that followed from them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use crate::action::Outcome;
use crate::action::{Action, Performed};
use crate::apps::{App, Resolution};
use crate::card::{AccessHint, Answer, Card};
use crate::files::{Changed, FileAnswer, FileQuery, Scope};
use crate::gate::origin::Transfer;
use crate::gate::{Permission, Rules, Verdict};
use crate::ids::{CallId, Platform, TaskId, Ticket, Timestamp};
use crate::model::{ModelInfo, PlanStep, Utterance};
use crate::notes::Note;
use crate::route::{Mode, Route};
use crate::screen::diff::Change;
use crate::screen::readback::ReadBack;
use crate::screen::search::{TextAnswer, TextQuery};
use crate::screen::sheet::{CellQuery, Cells};
use crate::screen::{Excerpt, Handle, Look, Observation};
use crate::text::{Fault, Lang, Text, Wording};
use crate::tools::Call;
use crate::web::{Clearance, Visit};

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

    /// The action that this step lets begin. Any that it started before that one, it has also finished.
    pub fn intent(&self) -> Option<&Action> {
        self.events.iter().rev().find_map(|event| match event {
            Event::ActionStarted { action, .. } | Event::ActionContinued(action) => Some(action),
            _ => None,
        })
    }
}

/// Who makes a task's calls.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Driver {
    /// A model, named as `--model` names it.
    Model { choice: String, served_name: Option<String>, vision: bool },
    /// The record of a finished task.
    Rerun(Original),
    /// Another agent, over MCP. None of its words are the person's, who named only these sites.
    Agent { sites: Vec<String> },
    /// The inverses of an earlier task of the conversation.
    Undo(TaskId),
}

/// The task that a rerun repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Original {
    pub task: TaskId,
    /// It began with third-party content already read, which may have shaped any of its calls.
    pub third_party: bool,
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
    /// The date in the person's time zone, such as `2026-01-31`.
    #[serde(default)]
    pub today: String,
    #[serde(default, skip_serializing_if = "crate::stored::is_default")]
    pub scope: Scope,
}

/// What the person writes to a task while it works.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Steering {
    pub words: String,
    /// The installed apps that the words name.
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
    Resumed {
        driver: Driver,
        rules: Rules,
    },
    RulesChanged(Rules),
    Stop(StopCause),
    Replied(Ticket, Reply),
    Steered(Steering),
    /// The person takes over, or with `false` hands back.
    Paused(bool),
}

/// An actor's answer to what the task was waiting for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reply {
    Failed(Fault),
    DesktopReady,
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
    AccessHint(AccessHint),
    /// A card waited for as long as one may.
    TimedOut,
    Visited(Visit),
    Document(TextAnswer),
    Cells(Arc<Cells>),
    Files(Arc<FileAnswer>),
    Changed(Arc<Changed>),
    /// The desktop is asking the person whether Ploy may send keys.
    NoConsent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    Unverified,
    Answered,
    Failed,
    Stopped,
    /// The folder's own checks passed after the last change.
    Verified,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Unverified => "unverified",
            Self::Answered => "answered",
            Self::Failed => "failed",
            Self::Stopped => "stopped",
            Self::Verified => "verified",
        }
    }
}

/// The one thing that a task waits for. Each is a command for one actor, which answers with a [`Reply`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Need {
    /// That there is a desktop at all, before a model is fetched for it.
    Desktop,
    /// The model, loaded or connected.
    Model,
    /// The model's next reply.
    #[serde(rename = "Thought")]
    ModelReply,
    /// What this app name means.
    App(String),
    Look(Look),
    /// A look, once the started action has had its effect.
    Settle(Look),
    /// The started action, carried out under a permit.
    Perform,
    /// The text that the started action reads.
    Text {
        element: Handle,
        from: u32,
    },
    /// Something about the whole of an element's text.
    Document {
        element: Handle,
        query: TextQuery,
    },
    /// The person's answer. The card's id is the ticket.
    Answer(Card),
    /// The web page as it is now. If the browser has lost it, this address is loaded again.
    Page {
        url: String,
        clearance: Clearance,
    },
    Cells(Box<CellQuery>),
    Files(Box<FileQuery>),
}

/// How a call ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finish {
    pub call: CallId,
    pub tool: String,
    pub outcome: Outcome,
    pub changes: Vec<Change>,
    pub read_back: Option<ReadBack>,
    /// The person's progress line.
    pub summary: Wording<Text>,
    /// What the model is told of it.
    pub told: Wording<String>,
    /// The list or reading that the model gets after that.
    pub view: Wording<String>,
    /// What it changed in files.
    #[serde(default, skip_serializing_if = "Wording::is_empty")]
    pub diff: Wording<String>,
}

impl Finish {
    /// All that the model is told of the call.
    pub fn text(&self) -> String {
        format!("{}\n{}", self.told.0, self.view.0).trim_end().to_owned()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Event {
    Received(Input),
    TaskStarted(Route),
    /// The standing instructions that the model gets from here on.
    Instructed(Wording<String>),
    Awaiting(Ticket, Need),
    /// The next of the model's calls is taken up. It is `None` if it was malformed.
    CallTaken {
        id: CallId,
        call: Option<Call>,
    },
    Judged {
        #[serde(rename = "deed")]
        action: Action,
        verdict: Verdict,
    },
    /// The id of the option that was chosen, or `text` for the person's own words.
    CardAnswered {
        card: Ticket,
        option: String,
    },
    /// The open card says more, and keeps its id.
    CardRevised(Ticket, Card),
    /// The card went away unanswered.
    CardWithdrawn(Ticket),
    GrantedForTask(Permission),
    /// The app that the person chose for the current call.
    AppChosen(App),
    /// The intent, which is on disk before the action is done.
    ActionStarted {
        id: CallId,
        call: Call,
        #[serde(rename = "deed")]
        action: Action,
    },
    /// The latest observation becomes the list that numbers refer to, and its app the task's app. A
    /// window that was asked for by title stays `pinned` until the next gesture.
    Shown {
        pinned: bool,
    },
    ActionFinished(Box<Finish>),
    /// After a resume, this takes the place of the last list that the model got.
    Refreshed(Wording<String>),
    /// The task waited on a card for too long, and goes on only when it is resumed.
    TaskSetAside,
    TaskEnded {
        status: Status,
        answer: Wording<String>,
        /// Why it ended, unless the model ended it. A record of format 1 has all its notes here.
        notes: Wording<Vec<Text>>,
        /// What the record shows, whatever the answer says.
        #[serde(default)]
        findings: Wording<Vec<Note>>,
    },
    /// A further intent of the started action: the navigation that it led to, which was held, or itself once more
    /// after it was deferred.
    ActionContinued(Action),
    /// The results or the document with this address become the latest page again.
    Recalled(String),
    /// The latest page becomes the list that numbers on the web refer to.
    PageShown {
        back: bool,
    },
    /// The person has let text from a document or a site go to a destination, for the rest of the task.
    TransferAllowed(Transfer),
    /// The task has gained a set of tools.
    ModeChanged(Route),
    PlanUpdated(Vec<PlanStep>),
    /// The model gets these messages of the person's. A task that ends first never heeds them.
    Heeded(Vec<String>),
}
