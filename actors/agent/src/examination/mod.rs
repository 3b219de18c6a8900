//! A short, timed examination of a model: one step in each of a dozen situations. Nothing is acted on.

mod situations;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Instant;

use ploy_ports::{
    Chat, Completion, CompletionError, Grade, Message, Model, Progress, STEP_LIMIT, Score, Stop, Surroundings,
};
use ploy_runtime::event::Outcome;
use ploy_runtime::ids::{CallId, Platform};
use ploy_runtime::model::{Exchange, Prompt, Turn, Utterance};
use ploy_runtime::route::Mode;
use ploy_runtime::text::Fault;
use ploy_runtime::tools::{FAMILIES, Families, RawCall, parse};
use ploy_runtime::{marking, text};
use serde_json::{Map, Value};

use self::situations::{CLUTTER, SITUATIONS, Situation};
use crate::tool_calling;

const OPENING: &str = "You are Ploy, an assistant that runs on this person's own computer. Answer in the language of their request.";
const QUESTIONING: &str = "You are given what a screen shows, a person's request, and a question about it. Reply with \
    one of the options, exactly as it is written.";
/// This many steps, all too slow, settle that.
const ENOUGH_SLOW_STEPS: usize = 4;

type Report<'a> = &'a (dyn Fn(Progress) + Sync);

/// Examines a model in this process: with the tools if it declares that it takes them, and failing that with
/// narrow questions.
pub fn examine(model: &mut dyn Completion, progress: Report, stop: &Stop) -> Result<Grade, CompletionError> {
    let mut grade = Grade::default();
    if model.abilities().calls_tools {
        let reply = |prompt: &Prompt, around: &Surroundings| match tool_calling::reply(model, prompt, around)
        {
            Err(CompletionError::TooLong) => Ok(Utterance::default()),
            reply => reply,
        };
        grade.with_tools = Some(with_tools(progress, stop, reply)?);
    }
    if !grade.calls_tools() {
        grade.with_questions =
            Some(sit(progress, |number, situation| match ask(model, number, situation) {
                Err(CompletionError::TooLong) => Ok(false),
                answer => answer,
            })?);
    }
    Ok(grade)
}

/// Examines a prepared model that can only be shown the tools, as a server's.
pub fn examine_served(model: &mut dyn Model, progress: Report, stop: &Stop) -> Result<Grade, Fault> {
    let score = with_tools(progress, stop, |prompt, around| model.reply(prompt, around))?;
    Ok(Grade { with_tools: Some(score), with_questions: None })
}

fn with_tools<E>(
    progress: Report,
    stop: &Stop,
    mut reply: impl FnMut(&Prompt, &Surroundings) -> Result<Utterance, E>,
) -> Result<Score, E> {
    let catalogue = Default::default();
    // Its words are not for the person.
    let around = Surroundings { catalogue: &catalogue, person: &(), picture: None, progress: &|_| {}, stop };
    sit(progress, |_, situation| Ok(is_right(situation, &reply(&prompt(situation), &around)?)))
}

fn sit<E>(
    progress: Report,
    mut answers: impl FnMut(usize, &Situation) -> Result<bool, E>,
) -> Result<Score, E> {
    let (mut missed, mut times) = (Vec::new(), Vec::new());
    for (number, situation) in SITUATIONS.iter().enumerate() {
        let what = text!("Examining the model", "A examinar o modelo");
        progress(Progress::Working {
            what,
            done: number as u64,
            total: SITUATIONS.len() as u64,
            bytes: false,
        });
        let started = Instant::now();
        if !answers(number, situation)? {
            missed.push(situation.name.to_owned());
        }
        times.push(started.elapsed());
        let is_slow = times.len() >= ENOUGH_SLOW_STEPS && times.iter().all(|&time| time > STEP_LIMIT);
        if is_slow || missed.len() * 4 > SITUATIONS.len() {
            break;
        }
    }
    // The median leaves out the first step's reading of the standing prompt, which a task finds cached.
    times.sort_unstable();
    Ok(Score { asked: times.len(), missed, step: times[(times.len() - 1) / 2] })
}

fn view(lines: &str) -> String {
    let clutter =
        (20..).zip(CLUTTER.split(", ")).map(|(number, label)| format!("\n[{number}] button \"{label}\""));
    marking::wrap(&clutter.fold(lines.to_owned(), |all, line| all + &line))
}

fn families() -> Families {
    Mode::Both.families()
}

fn prompt(situation: &Situation) -> Prompt {
    let exchange = situation.so_far.map(|(tool, arguments, lines)| {
        let raw = RawCall { name: tool.into(), arguments: arguments.into() };
        Turn::Call(Exchange {
            summary: Default::default(),
            id: CallId(1),
            remark: String::new(),
            plan: String::new(),
            call: parse(&raw, families(), Platform::Linux).ok(),
            raw,
            outcome: Outcome::Done,
            told: "Done.".into(),
            view: view(lines),
            answer: None,
            data: Default::default(),
            shown: Default::default(),
        })
    });
    let own = FAMILIES.iter().filter(|it| families().contains(it.id())).filter_map(|it| it.instructions());
    Prompt {
        families: families(),
        today: "Monday, 2 March 2026".into(),
        instructions: [OPENING]
            .into_iter()
            .chain(own)
            .chain([marking::INSTRUCTION])
            .collect::<Vec<_>>()
            .join("\n\n"),
        turns: [Turn::Person(situation.request.into())].into_iter().chain(exchange).map(Arc::new).collect(),
        ..Prompt::default()
    }
}

fn is_right(situation: &Situation, reply: &Utterance) -> bool {
    let holds = |text: &str, part: &str| !text.trim().is_empty() && text.to_lowercase().contains(part);
    let Some(raw) = reply.calls.first() else {
        return !reply.cut_off && situation.calls.is_empty() && holds(&reply.text, situation.answer);
    };
    let Ok(call) = parse(raw, families(), Platform::Linux) else { return false };
    let arguments = call.arguments();
    let fits = |(name, wanted): (&String, &Value)| match (arguments[name].as_str(), wanted.as_str()) {
        (Some(text), Some(part)) => holds(text, part),
        _ => arguments[name] == *wanted,
    };
    let mut of_its_tool = situation.calls.iter().filter(|(tool, _)| *tool == call.name());
    !reply.cut_off
        && of_its_tool
            .any(|(_, wanted)| serde_json::from_str::<Map<_, _>>(wanted).is_ok_and(|it| it.iter().all(fits)))
}

fn ask(model: &mut dyn Completion, number: usize, situation: &Situation) -> Result<bool, CompletionError> {
    let (Situation { request, question, .. }, mut options) = (situation, situation.options);
    // The right one stands in each place equally often.
    let place = number % options.len();
    options.rotate_right(place);
    let shown = situation.so_far.map(|(_, _, lines)| view(lines)).unwrap_or_default();
    let message = format!("{shown}\nRequest: {request}\n{question}\nOptions: {}", options.join(" | "));
    let chat = Chat {
        prefix_name: "examination",
        instructions: &format!("{QUESTIONING} {}", marking::INSTRUCTION),
        messages: &[Message::User(message.trim_start())],
        ..Chat::default()
    };
    Ok(model.choose(&chat, &options)?.index == place)
}
