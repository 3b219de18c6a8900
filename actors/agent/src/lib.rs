//! Turns a request and what is in view into calls, with a model that only completes chats.
//!
//! A model that is able to call tools is shown them, and any other is led through skills.

mod accounts;
mod amounts;
mod clauses;
mod criteria;
mod document;
mod examination;
mod examples;
mod file_names;
mod glossary;
mod kinds;
mod listings;
mod matching;
mod order;
mod page;
mod places;
mod plan;
mod prompts;
mod readings;
mod revision;
mod run;
mod sheet;
mod skills;
mod step;
mod table;
#[cfg(test)]
mod tests;
mod tool_calling;
mod window;

use ploy_ports::{
    Abilities, Chat, Completion, CompletionError, LanguageModel, Message, Model, Progress, Stop,
    Surroundings, faults,
};
use ploy_runtime::model::{ModelInfo, Prompt, Utterance};
use ploy_runtime::text::Fault;
use ploy_runtime::{fault, text};

pub use self::examination::{examine, examine_served};
use self::run::{Halt, Run};

pub struct Agent {
    model: Box<dyn LanguageModel>,
}

impl Agent {
    pub fn new(model: impl LanguageModel + 'static) -> Self {
        Self { model: Box::new(model) }
    }

    /// Gets the model ready and has it read the standing prompts, so that no task has to wait for that.
    pub fn preload(&mut self, progress: &(dyn Fn(Progress) + Sync), stop: &Stop) -> Result<ModelInfo, Fault> {
        let info = self.prepare(progress, stop)?;
        let mut model = self.model.open(progress, stop)?;
        if !model.abilities().calls_tools {
            read_prompts(&mut *model, progress).map_err(|error| self.explain(error))?;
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
        let notice = self.model.select(progress, stop)?;
        let Abilities { calls_tools, vision, .. } = self.model.open(progress, stop)?.abilities();
        // The skills look at no picture, and find commands in the closed menus.
        Ok(ModelInfo { name: self.model.name(), notice, vision: vision && calls_tools, menus: !calls_tools })
    }

    fn reply(&mut self, prompt: &Prompt, around: &Surroundings) -> Result<Utterance, Fault> {
        let mut model = self.model.open(around.progress, around.stop)?;
        match model.abilities().calls_tools {
            true => tool_calling::reply(&mut *model, prompt, around),
            false => lead(Run::new(&mut *model, prompt, around)),
        }
        .map_err(|error| self.explain(error))
    }
}

fn lead(mut run: Run) -> Result<Utterance, CompletionError> {
    match plan::work(&mut run) {
        Ok(answer) => Ok(run.utterance(answer, None)),
        Err(Halt::Call(call)) => Ok(run.utterance(String::new(), Some(call))),
        Err(Halt::Miss(why)) => Err(CompletionError::Failed(Fault(why))),
        Err(Halt::Model(error)) => Err(error),
    }
}

fn read_prompts(model: &mut dyn Completion, progress: &dyn Fn(Progress)) -> Result<(), CompletionError> {
    let total = prompts::ALL.len() as u64;
    for (done, prompt) in (0..).zip(prompts::ALL) {
        let what = text!("Reading the standing prompts", "A ler as instruções fixas");
        progress(Progress::Working { what, done, total, bytes: false });
        model.choose(&Chat { messages: &[Message::User("")], ..prompt.chat() }, &[])?;
    }
    Ok(())
}
