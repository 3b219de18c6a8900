//! Cards: what Ploy asks the person, and how they may answer.

use serde::{Deserialize, Serialize};

use crate::apps::{Alternative, App};
use crate::gate::{Concern, Permission};
use crate::text::{Text, Wording};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Card {
    Approval(Box<Approval>),
    /// Which app to use for a name that is missing or shared.
    Choice {
        name: String,
        missing: bool,
        alternatives: Vec<Alternative>,
    },
    /// The system's accessibility permission is missing.
    Permission,
    /// The model's own words. Answering approves nothing.
    Question {
        question: String,
        options: Vec<String>,
    },
}

/// One action on one target. Its words come from code, never from the model.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Approval {
    pub permission: Permission,
    pub concern: Option<Concern>,
    pub app: Option<App>,
    /// The action in a few words, such as `Click button "Send"`.
    pub action: Wording<Text>,
    /// The label, menu path, keys or address that it acts on.
    pub target: Wording<String>,
    /// The whole text that would be typed or sent.
    pub text: Option<String>,
    pub recipients: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Answer {
    /// The id of one of the card's options.
    Option(String),
    /// The person's own words, for a question.
    Words(String),
    /// Nobody is there to ask.
    Nobody,
}
