//! The port to whatever makes a task's calls: the agent, a model's server, a record or another program.

use ploy_runtime::apps::{App, Catalogue};
use ploy_runtime::model::{ModelInfo, Prompt, Utterance};
use ploy_runtime::text::{Fault, Text};

use super::Stop;

/// News for the person while a model or a command works. It is shown, and not recorded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Progress {
    /// A long job, such as a download. `bytes` says whether the counts are bytes.
    Working { what: Text, done: u64, total: u64, bytes: bool },
    /// More of the reply's text.
    Words(String),
    /// More of a command's output.
    Output(String),
}

/// What a model may use beside the prompt.
pub struct Surroundings<'a> {
    pub catalogue: &'a Catalogue,
    pub person: &'a dyn Person,
    /// The marked screenshot of the prompt's observation, as PNG, for a model with vision.
    pub picture: Option<&'a [u8]>,
    pub progress: &'a (dyn Fn(Progress) + Sync),
    pub stop: &'a Stop,
}

/// What may be known of the person before any permission. `()` knows nothing.
pub trait Person {
    /// The app whose window is in front, leaving out Ploy's own.
    fn front_app(&self) -> Option<App> {
        None
    }

    /// What they last chose when asked about this, while learning is on.
    fn last_choice(&self, _about: &str) -> Option<String> {
        None
    }

    fn keep_choice(&self, _about: &str, _choice: &str) {}
}

impl Person for () {}

pub trait Model: Send {
    /// Downloads, loads or connects. It is called before each task, and after a failure or a panic.
    fn prepare(&mut self, progress: &(dyn Fn(Progress) + Sync), stop: &Stop) -> Result<ModelInfo, Fault>;

    /// The next reply. It must follow from the prompt alone, since a resumed task has a new model.
    fn reply(&mut self, prompt: &Prompt, around: &Surroundings) -> Result<Utterance, Fault>;
}
