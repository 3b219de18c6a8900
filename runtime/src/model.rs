//! What a model is given, and what it gives back.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::action::Outcome;
use crate::files::{Changed, FileAnswer, Scope};
use crate::ids::{CallId, Platform};
use crate::notes::Note;
use crate::route::Mode;
use crate::screen::search::Matches;
use crate::screen::sheet::Cells;
use crate::screen::style::StyledRun;
use crate::screen::{Excerpt, Observation};
use crate::text::{Lang, Text};
use crate::tools::{Call, Families, RawCall};
use crate::web::Page;

/// Which model a task got, and what it can take.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModelInfo {
    pub name: String,
    /// Why Automatic chose it, or that its server is on another machine.
    pub notice: Option<Text>,
    /// It takes pictures.
    pub vision: bool,
    /// It wants the closed menus with each observation.
    pub menus: bool,
}

/// One reply. With no call, its text is the final answer.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Utterance {
    pub text: String,
    pub calls: Vec<RawCall>,
    /// It ran out of tokens, so its last call may be incomplete even if it parses.
    pub cut_off: bool,
    /// The agent's own record of where it stands, as JSON. It is given back with the first call.
    #[serde(default)]
    pub plan: String,
    /// What an undo has and has not put back, with its last reply.
    #[serde(default)]
    pub notes: Vec<Note>,
    /// The plan for the person to see, if it has changed.
    #[serde(default)]
    pub steps: Vec<PlanStep>,
    /// The tools that its calls need and the task lacks. It gains them unless the person set its mode.
    #[serde(default)]
    pub needs: Option<Mode>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlanStep {
    pub text: String,
    pub done: bool,
}

/// A call that has finished, and what the model was told of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Exchange {
    pub id: CallId,
    /// What the model wrote beside it, such as its plan. Only a reply's first call has any.
    pub remark: String,
    /// The [`Utterance::plan`] that came with it.
    pub plan: String,
    pub raw: RawCall,
    /// `None` if it was malformed.
    pub call: Option<Call>,
    pub outcome: Outcome,
    /// What the person was told of work on files, where that alone names the cause of a failure.
    #[serde(skip)]
    pub summary: Option<Text>,
    /// What happened and what changed.
    pub told: String,
    /// The fresh list or reading that followed. Older ones may be left out of a context.
    pub view: String,
    /// The person's own words, when the call was a question.
    pub answer: Option<String>,
    pub data: Data,
    #[serde(skip)]
    pub shown: Shown,
}

/// The window and the page after a call. They are kept only for the agent, which goes over its steps again.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Shown {
    pub screen: Option<Arc<Observation>>,
    pub page: Option<Arc<Page>>,
}

/// What a call brought back, for an agent's code, which reads no message.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub enum Data {
    #[default]
    None,
    /// A select's options, when it lacks the one that was asked for.
    Options(Vec<String>),
    Text(Excerpt),
    /// The same when styles were asked for. There are no runs if the app tells of none.
    Styles(Excerpt, Vec<StyledRun>),
    /// Where a phrase is that was to be selected or replaced, before that was done.
    Matches(Matches),
    /// The cells that were read, or read back.
    Cells(Arc<Cells>),
    Files(Arc<FileAnswer>),
    Changed(Arc<Changed>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[allow(clippy::large_enum_variant, reason = "a turn is always behind an `Arc`")]
pub enum Turn {
    Person(String),
    Call(Exchange),
    /// A task's final answer.
    Answer(String),
}

/// Everything that a model may use for its next reply.
#[derive(Clone, Debug, Default)]
pub struct Prompt {
    pub lang: Lang,
    pub platform: Platform,
    pub families: Families,
    /// The mode is only a guess, so the task may gain other tools.
    pub may_gain_tools: bool,
    pub today: String,
    /// Ploy's standing instructions for those tools.
    pub instructions: String,
    /// The whole conversation.
    pub turns: Vec<Arc<Turn>>,
    /// How many `Person` turns follow this task's request. There are none for a model that the agent leads.
    pub steered: usize,
    /// The observation that element numbers refer to.
    pub screen: Option<Arc<Observation>>,
    /// The page or the results that element numbers on the web refer to.
    pub page: Option<Arc<Page>>,
    /// Where the conversation may work on files, and where this task's own request pointed.
    pub scope: Arc<Scope>,
    pub named: Vec<String>,
    pub attached: Vec<String>,
    /// The latest picture is a file's, and no window's.
    pub shows_a_file: bool,
}
