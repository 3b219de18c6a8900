//! The embedded model: getting its weights, and turning its tokens into tool calls.

mod hub;
mod job;
mod source;
mod starter;
mod table;
mod voice;

use ploy_actors::ports::{Model, Progress, Stop, Surroundings};
use ploy_decoder::Error;
use ploy_runtime::model::{ModelInfo, Prompt, Utterance};
use ploy_runtime::text::{Fault, Text};

use crate::job::{Job, disk_fault};
use crate::source::Source;
pub use crate::table::{Entry, MODELS};
use crate::voice::ChatModel;

/// A model that runs in this process.
pub struct Embedded {
    source: Source,
    automatic: bool,
    loaded: Option<ChatModel>,
    memo: starter::Memo,
}

impl Embedded {
    /// `choice` is `auto`, a name from [`MODELS`] or a folder. Nothing is downloaded or loaded yet.
    pub fn new(choice: &str) -> Result<Self, Fault> {
        let choice = choice.trim();
        Ok(Self {
            source: Source::parse(choice)?,
            automatic: choice.eq_ignore_ascii_case("auto"),
            loaded: None,
            memo: starter::Memo::new(),
        })
    }

    pub fn name(&self) -> String {
        self.source.name()
    }

    /// Why Automatic chose this model, if it did.
    pub fn reason(&self) -> Option<Text> {
        match self.source {
            Source::Table(entry, _) if self.automatic => Some(table::automatic_reason(entry)),
            _ => None,
        }
    }

    /// Whether its weights are prepared, so that it starts with no network.
    pub fn is_ready(&self) -> bool {
        self.source.weights().exists()
    }

    /// Gets the weights, or makes them again if they are damaged, and reads the standing prompts ahead
    /// of the first task.
    pub fn pull(&mut self, progress: &(dyn Fn(Progress) + Sync), stop: &Stop) -> Result<(), Fault> {
        let (job, weights) = (Job { progress, stop }, self.source.weights());
        if matches!(self.open(stop), Err(Error::Damaged)) {
            std::fs::remove_file(&weights).map_err(disk_fault(&weights))?;
        }
        starter::rehearse(self.load(job)?, progress).map_err(|error| self.source.explain(error))
    }

    fn open(&self, stop: &Stop) -> Result<ChatModel, Error> {
        ChatModel::open(self.source.weights(), self.source.context_tokens(), stop)
    }

    fn load(&mut self, job: Job) -> Result<&mut ChatModel, Fault> {
        let mut model = match self.loaded.take() {
            Some(model) => model,
            None => {
                self.source.ensure_prepared(job)?;
                self.open(job.stop).map_err(|error| self.source.explain(error))?
            }
        };
        model.stop = job.stop.clone();
        Ok(self.loaded.insert(model))
    }
}

impl Model for Embedded {
    fn prepare(&mut self, progress: &(dyn Fn(Progress) + Sync), stop: &Stop) -> Result<ModelInfo, Fault> {
        self.load(Job { progress, stop })?;
        self.memo.clear();
        Ok(ModelInfo { name: self.name(), notice: self.reason(), vision: false, menus: true })
    }

    fn reply(&mut self, prompt: &Prompt, around: &Surroundings) -> Result<Utterance, Fault> {
        let mut memo = std::mem::take(&mut self.memo);
        let model = self.load(Job { progress: around.progress, stop: around.stop })?;
        let reply = starter::reply(model, &mut memo, prompt, around);
        self.memo = memo;
        reply.map_err(|error| self.source.explain(error))
    }
}
