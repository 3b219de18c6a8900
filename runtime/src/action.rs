//! Actions. A call is what a model wrote, and its action is what Ploy does, with the targets found.

use serde::{Deserialize, Serialize};

use crate::apps::App;
use crate::files::{FileOperation, FileQuery};
use crate::screen::sheet::CellQuery;
pub use crate::screen::{Direction, Gesture, MouseButton};
use crate::screen::{Element, Look, RunningApp, Window};
use crate::text::Fault;
use crate::web::PageOperation;

/// The window that a gesture is meant for. Input goes nowhere else.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub app: RunningApp,
    pub window: Window,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DesktopAction {
    /// Bring the app forward, starting it if it isn't running.
    Open(App),
    Send(Place, Box<Gesture>),
}

/// What the gate judges: everything that a call would do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    Desktop(DesktopAction),
    Look(Look),
    Read {
        target: Box<Element>,
        from: u32,
    },
    Wait {
        millis: u32,
        for_text: Option<String>,
    },
    /// A question for the person, which needs no permission.
    Ask,
    Web(Box<PageOperation>),
    /// Showing search results or a document that Ploy already holds.
    Recall,
    ReadCells(Box<CellQuery>),
    Calculate(String),
    ReadFiles(Box<FileQuery>),
    ChangeFiles(Box<FileOperation>),
}

impl From<FileQuery> for Action {
    fn from(query: FileQuery) -> Self {
        Self::ReadFiles(Box::new(query))
    }
}

impl From<FileOperation> for Action {
    fn from(operation: FileOperation) -> Self {
        Self::ChangeFiles(Box::new(operation))
    }
}

impl Action {
    /// Whether it may change something outside Ploy, and so must never be done twice.
    pub fn has_effect(&self) -> bool {
        matches!(self, Self::Desktop(_) | Self::Web(_) | Self::ChangeFiles(_))
    }

    /// The elements of a window that it names.
    pub fn targets(&self) -> Vec<&Element> {
        match self {
            Self::Read { target, .. } => vec![target],
            other => other.gesture().map(Gesture::targets).unwrap_or_default(),
        }
    }

    /// The window or the site that it sends input to.
    pub fn place(&self) -> Option<String> {
        match self {
            Self::Desktop(DesktopAction::Send(place, _)) => Some(place.window.id.0.to_string()),
            Self::Web(operation) => Some(operation.site.clone()),
            _ => None,
        }
    }

    pub fn gesture(&self) -> Option<&Gesture> {
        match self {
            Self::Desktop(DesktopAction::Send(_, gesture)) => Some(gesture),
            _ => None,
        }
    }
}

/// What the executor knows of an action, before anyone has looked for its effect.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Performed {
    Sent,
    /// Nothing reached the app.
    NotSent(Fault),
    /// The system gave an error or no answer, which doesn't prove that nothing happened.
    Unknown(Fault),
    /// Another app came forward after this many characters were typed.
    FrontChanged {
        typed: u32,
    },
    /// The task was stopped after this many characters were typed.
    Stopped {
        typed: u32,
    },
    /// Nothing was chosen, because the select lacks the option.
    NoOption {
        wanted: String,
        options: Vec<String>,
    },
    /// Nothing was done, because Ploy had to wait for the person. What it saw may be out of date, so the call starts
    /// over from a fresh look.
    Deferred,
}

impl Performed {
    /// Every text that may quote the app.
    pub fn texts_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::NotSent(Fault(why)) | Self::Unknown(Fault(why)) => vec![&mut why.en, &mut why.pt],
            Self::NoOption { wanted, options } => options.iter_mut().chain([wanted]).collect(),
            Self::Sent | Self::FrontChanged { .. } | Self::Stopped { .. } | Self::Deferred => Vec::new(),
        }
    }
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

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::Refused => "refused",
            Self::Failed => "failed",
            Self::Unknown => "unknown",
            Self::Stopped => "stopped",
        }
    }
}
