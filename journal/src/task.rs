//! A task as the journal gives it back.

use ploy_runtime::event::{Event, Input, Status, Step, Submission};
use ploy_runtime::ids::{TaskId, Timestamp};
use ploy_runtime::text::Fault;
use ploy_runtime::words::clip;
use serde::{Deserialize, Serialize};

use crate::codec::{Root, Stored};

/// The most of a request that the index keeps, which keeps its entries small.
const MAX_LISTED_CHARS: usize = 1_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RunState {
    /// A live process is writing it.
    Running,
    /// It has not ended, and nothing is running it.
    Interrupted,
    Ended(Status),
}

/// A task's entry in the index.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    /// Its place in this journal, from 1. Unlike the clock, it never goes back.
    pub(crate) number: u64,
    pub id: TaskId,
    pub conversation: TaskId,
    /// The request, or its start if it is very long.
    pub request: String,
    pub started: Timestamp,
    /// The time of its latest step, or of its import.
    pub updated: Timestamp,
    #[serde(rename = "standing")]
    pub state: RunState,
    pub imported: bool,
    pub steps: u32,
    /// How many of sled's values hold its steps.
    pub(crate) chunks: u32,
}

impl Stored for Summary {
    const FORMAT_1: Root = Root::Summary;
}

impl Summary {
    /// The entry of a task that has no step stored yet.
    pub(crate) fn new(number: u64, at: Timestamp, submission: &Submission) -> Self {
        Self {
            number,
            id: submission.task,
            conversation: submission.conversation,
            request: clip(&submission.request, MAX_LISTED_CHARS),
            started: at,
            updated: at,
            state: RunState::Interrupted,
            imported: false,
            steps: 0,
            chunks: 0,
        }
    }

    /// Counts one more step.
    pub(crate) fn count(&mut self, step: &Step) {
        self.updated = step.at;
        self.steps += 1;
        for event in &step.events {
            if let Event::TaskEnded { status, .. } = event {
                self.state = RunState::Ended(*status);
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TaskRecord {
    pub id: TaskId,
    pub steps: Vec<Step>,
    /// For each step, the version of the rules that decided it. A task may be resumed after an update.
    pub rules: Vec<u32>,
    pub state: RunState,
    /// It came from an export, so it never resumes and brings no grants.
    pub imported: bool,
    /// Why the steps after these can't be read.
    pub damage: Option<Fault>,
}

impl TaskRecord {
    pub fn steps_with_rules(&self) -> impl Iterator<Item = (&Step, u32)> {
        self.steps.iter().zip(self.rules.iter().copied())
    }

    pub fn submission(&self) -> Option<&Submission> {
        submission(self.steps.first()?)
    }
}

pub(crate) fn submission(step: &Step) -> Option<&Submission> {
    match step.input()? {
        Input::Submitted(submission) => Some(submission),
        _ => None,
    }
}
