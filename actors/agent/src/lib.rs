//! Turns a request and what is in view into calls, with a model that only completes chats.
//!
//! A model that declares that it calls tools is shown them. Any other is led by the planner.

mod few_shot;
mod planner;
mod pointing;
#[cfg(test)]
mod tests;
mod tool_calling;

use ploy_ports::{Abilities, CompletionError, LanguageModel, Model, Progress, Stop, Surroundings, faults};
use ploy_runtime::fault;
use ploy_runtime::model::{ModelInfo, Prompt, Utterance};
use ploy_runtime::text::Fault;

pub struct Agent {
    model: Box<dyn LanguageModel>,
    answers: planner::AnswerCache,
}

impl Agent {
    pub fn new(model: impl LanguageModel + 'static) -> Self {
        Self { model: Box::new(model), answers: planner::AnswerCache::new() }
    }

    /// Gets the model ready and has it read the standing prompts, so that no task has to wait for that.
    pub fn preload(&mut self, progress: &(dyn Fn(Progress) + Sync), stop: &Stop) -> Result<ModelInfo, Fault> {
        let info = self.prepare(progress, stop)?;
        let mut model = self.model.open(progress, stop)?;
        if !model.abilities().calls_tools {
            planner::preload(&mut *model, progress).map_err(|error| self.explain(error))?;
        }
        Ok(info)
    }

    fn explain(&self, error: CompletionError) -> Fault {
        let name = self.model.name();
        match error {
            CompletionError::Stopped => faults::stopped(),
            CompletionError::TooLong => fault!(
                "That is more than {name} can read at once. Shorten the request, or use a model server.",
                "Isso é mais do que o {name} consegue ler de uma vez. Encurta o pedido, ou usa um servidor de modelos."
            ),
            CompletionError::Failed(fault) => fault,
        }
    }
}

impl Model for Agent {
    fn prepare(&mut self, progress: &(dyn Fn(Progress) + Sync), stop: &Stop) -> Result<ModelInfo, Fault> {
        self.answers.clear();
        let notice = self.model.select(progress, stop)?;
        let Abilities { calls_tools, vision, .. } = self.model.open(progress, stop)?.abilities();
        // The planner looks at no picture, and finds commands in the closed menus.
        Ok(ModelInfo { name: self.model.name(), notice, vision: vision && calls_tools, menus: !calls_tools })
    }

    fn reply(&mut self, prompt: &Prompt, around: &Surroundings) -> Result<Utterance, Fault> {
        let mut model = self.model.open(around.progress, around.stop)?;
        match model.abilities().calls_tools {
            true => tool_calling::reply(&mut *model, prompt, around),
            false => planner::reply(&mut *model, &mut self.answers, prompt, around),
        }
        .map_err(|error| self.explain(error))
    }
}
