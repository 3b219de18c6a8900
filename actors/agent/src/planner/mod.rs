//! How a 1.7B model gets work done: code does whatever code can.
//!
//! Shown a screen and the tools, such a model presses the wrong things. So code cuts the request into
//! steps and finds each step's control by its label, and the model is asked only what code can't settle:
//! a choice among fixed replies, or a text to write. Calls are built as values, so none is malformed.

mod chat;
mod clauses;
mod commands;
mod conclusion;
mod conditions;
mod controls;
mod desktop;
mod editing;
mod evidence;
mod examples;
mod fields;
mod files;
mod filling;
mod gist;
mod keypad;
mod ordering;
mod pages;
mod paraphrases;
mod plan;
mod plan_step;
mod pressing;
mod progress;
mod prompts;
mod research;
mod rewording;
mod saving;
mod sentence;
mod shared_words;
mod sheet;
mod sums;
mod task;
mod terms;
#[cfg(test)]
mod tests;
mod tidying;
mod typing;
mod verbs;
mod writing;

use ploy_ports::{Completion, CompletionError, Progress, Surroundings};
use ploy_runtime::model::{Prompt, Utterance};
use ploy_runtime::phrases::Phrases;
use ploy_runtime::route::Mode;
use ploy_runtime::text;
use ploy_runtime::tools::MAX_TYPED_CHARS;
use ploy_runtime::words::words;

pub use self::research::AnswerCache;
use self::research::{Research, research};
use self::task::Task;
use self::verbs::Verb;
use crate::few_shot::Question;

static THANKS: Phrases = Phrases::new(
    "thanks (a lot|), thank you (very much|), (ok|great|perfect) thanks, (muito|ok|boa|) obrigad(o|a)",
);

pub fn reply(
    model: &mut dyn Completion,
    answers: &mut AnswerCache,
    prompt: &Prompt,
    around: &Surroundings,
) -> Result<Utterance, CompletionError> {
    let task = Task::new(prompt);
    if task.request.chars().count() > MAX_TYPED_CHARS {
        return Err(CompletionError::TooLong);
    }
    if THANKS.skip(&words(task.request)).is_empty()
        && !words(task.request).is_empty()
        && !prompt.families.is_empty()
    {
        return Ok(task.answer(&text!("You're welcome.", "De nada.")));
    }
    let planner = plan::Planner { catalogue: around.catalogue, lang: task.lang };
    let (question, steps) = match Mode::of(prompt.families) {
        Mode::Chat => return chat::reply(&task, model, around),
        Mode::Computer => return progress::reply(&task, &planner, planner.plan(task.request), None, model),
        Mode::Search => match pages::reply(&task, model)? {
            pages::Worked::Said(utterance) => return Ok(utterance),
            pages::Worked::Question(question) => (question, Vec::new()),
        },
        Mode::Both => question_and_steps(&planner, task.request),
    };
    Ok(match research(&task, &question, answers, model)? {
        Research::Next(call) => Utterance { calls: vec![call.to_raw()], ..Utterance::default() },
        Research::Empty(admission) => task.answer(&admission),
        Research::Found(finding) if steps.is_empty() => task.answer(&finding.told()),
        Research::Found(finding) => progress::reply(&task, &planner, steps, Some(&finding), model)?,
    })
}

/// What comes before the writing is the question. With nothing there, it is what is to be written.
fn question_and_steps(planner: &plan::Planner, request: &str) -> (String, Vec<plan_step::PlanStep>) {
    let mut steps = planner.plan(request);
    let writes = |step: &plan_step::PlanStep| {
        matches!(step.verb, Verb::Write | Verb::Compose | Verb::Fill | Verb::Save)
    };
    let first = steps.iter().position(writes).unwrap_or(steps.len());
    let asking = steps.extract_if(..first, |step| !desktop::names_an_app(planner, step));
    let question: Vec<String> =
        asking.map(|step| format!("{} {}", step.action.written(), step.object.written())).collect();
    // "Save it in Notepad" means writing it there.
    if let Some(step) = steps.iter_mut().find(|step| writes(step)).filter(|step| step.verb == Verb::Save) {
        step.verb = Verb::Write;
    }
    let written =
        || steps.iter().find(|step| writes(step)).map(|step| step.object.written()).unwrap_or_default();
    (if question.is_empty() { written() } else { question.join(" ") }, steps)
}

/// Has the model read the standing prompts.
pub fn preload(model: &mut dyn Completion, progress: &dyn Fn(Progress)) -> Result<(), CompletionError> {
    for (done, prompt) in (0..).zip(examples::ALL) {
        let what = text!("Reading the standing prompts", "A ler as instruções fixas");
        progress(Progress::Working { what, done, total: examples::ALL.len() as u64, bytes: false });
        Question { prompt, history: &[], message: "" }.choose(model, &[])?;
    }
    Ok(())
}
