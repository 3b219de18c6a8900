//! Turns a request and what is in view into calls, with a model that only completes chats.
//!
//! A model that is able to call tools is shown them, and one that understands goals is led through skills. For a
//! smaller one the planner reads the request's words.

mod few_shot;
mod glossary;
mod matching;
mod plan;
mod planner;
mod pointing;
mod prompts;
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

use self::run::{Halt, Run};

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
        match model.abilities() {
            Abilities { calls_tools: true, .. } => Ok(()),
            Abilities { understands_goals: true, .. } => {
                read(&mut *model, prompts::ALL.iter().map(|it| it.chat()), progress)
            }
            _ => planner::preload(&mut *model, progress),
        }
        .map_err(|error| self.explain(error))?;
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
        // The skills and the planner look at no picture, and find commands in the closed menus.
        Ok(ModelInfo { name: self.model.name(), notice, vision: vision && calls_tools, menus: !calls_tools })
    }

    fn reply(&mut self, prompt: &Prompt, around: &Surroundings) -> Result<Utterance, Fault> {
        let mut model = self.model.open(around.progress, around.stop)?;
        match model.abilities() {
            Abilities { calls_tools: true, .. } => tool_calling::reply(&mut *model, prompt, around),
            Abilities { understands_goals: true, .. } => lead(Run::new(&mut *model, prompt, around)),
            _ => planner::reply(&mut *model, &mut self.answers, prompt, around),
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

/// Has the model read some standing prompts.
fn read<'a>(
    model: &mut dyn Completion,
    chats: impl ExactSizeIterator<Item = Chat<'a>>,
    progress: &dyn Fn(Progress),
) -> Result<(), CompletionError> {
    let total = chats.len() as u64;
    for (done, chat) in (0..).zip(chats) {
        let what = text!("Reading the standing prompts", "A ler as instruções fixas");
        progress(Progress::Working { what, done, total, bytes: false });
        model.choose(&Chat { messages: &[Message::User("")], ..chat }, &[])?;
    }
    Ok(())
}
