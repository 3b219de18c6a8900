//! The Completion port, on a model that is borrowed from the cache.

use std::ops::ControlFlow;
use std::time::Duration;

use ploy_decoder::{Error, Stopped};
use ploy_ports::{Abilities, Chat, Chosen, Completed, Completion, CompletionError, Grade, Sampling, Stop};
use ploy_runtime::text::Fault;

use crate::cache::{Cache, Probe, Timeouts};
use crate::chat::ChatModel;
use crate::grades::{self, Examiner};
use crate::job::{Job, stopped};
use crate::originals;
use crate::source::Source;

static CACHE: Cache<ChatModel> =
    Cache::new(Timeouts { idle: Duration::from_secs(5 * 60), under_pressure: Duration::from_secs(10) });

pub struct Loaded {
    /// Taken out while it works, so that one that panics never goes back to the cache.
    model: Option<ChatModel>,
    abilities: Abilities,
    source: Source,
    probe: Probe,
    stop: Stop,
}

impl Loaded {
    /// From the cache, or else from the disk or the hub.
    pub fn new(source: Source, probe: &Probe, job: Job) -> Result<Self, Fault> {
        let model = match CACHE.take(&source.folder()) {
            Some(model) => model,
            None => {
                originals::ensure_prepared(&source, job)?;
                ChatModel::load(&source, &|| job.stop.is_cancelled())
                    .map_err(|error| source.explain(error))?
            }
        };
        let mut abilities = Abilities { on_gpu: model.is_on_gpu(), ..model.abilities };
        abilities.calls_tools &= !grades::read(&source).is_some_and(|grade| grade.needs_questions());
        Ok(Self { model: Some(model), abilities, source, probe: probe.clone(), stop: job.stop.clone() })
    }

    /// Examines it with all that it declares, whatever its last grade, and keeps the new one.
    pub fn examine(mut self, examiner: Examiner, job: Job) -> Result<Grade, Fault> {
        self.abilities.calls_tools = self.model.as_ref().is_some_and(|model| model.abilities.calls_tools);
        let grade = examiner(&mut self, job.progress, job.stop).map_err(|error| match error {
            CompletionError::Stopped => stopped(),
            CompletionError::TooLong => self.source.explain(Error::TooLong),
            CompletionError::Failed(fault) => fault,
        })?;
        grades::write(&self.source, &grade).map(|()| grade)
    }

    fn run<T>(
        &mut self,
        work: impl FnOnce(&mut ChatModel, Stopped) -> Result<T, Error>,
    ) -> Result<T, CompletionError> {
        let mut model = self.model.take().ok_or(CompletionError::Stopped)?;
        let result = work(&mut model, &|| self.stop.is_cancelled());
        self.model = Some(model);
        result.map_err(|error| match error {
            Error::Stopped => CompletionError::Stopped,
            Error::TooLong => CompletionError::TooLong,
            other => CompletionError::Failed(self.source.explain(other)),
        })
    }
}

impl Drop for Loaded {
    fn drop(&mut self) {
        if let Some(model) = self.model.take() {
            CACHE.put(self.source.folder(), model, self.probe.clone());
        }
    }
}

impl Completion for Loaded {
    fn abilities(&self) -> Abilities {
        self.abilities
    }

    fn count_tokens(&mut self, chat: &Chat) -> Result<usize, CompletionError> {
        self.run(|model, stopped| Ok(model.tokens(chat, stopped)?.iter().map(Vec::len).sum()))
    }

    fn complete(
        &mut self,
        chat: &Chat,
        sampling: Sampling,
        watch: &mut dyn FnMut(&str) -> ControlFlow<()>,
    ) -> Result<Completed, CompletionError> {
        self.run(|model, stopped| model.complete(chat, sampling, watch, stopped))
    }

    fn choose(&mut self, chat: &Chat, replies: &[&str]) -> Result<Chosen, CompletionError> {
        self.run(|model, stopped| model.choose(chat, replies, stopped))
    }
}
