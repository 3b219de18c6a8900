//! `ploy journal list` and `search`.

use jiff::tz::TimeZone;
use ploy_journal::{Journal, RunState, Summary};
use ploy_runtime::card::Answer;
use ploy_runtime::event::{Event, Input, Reply, Status};
use ploy_runtime::ids::Timestamp;
use ploy_runtime::text;
use ploy_runtime::text::{Fault, Text};
use ploy_runtime::view::rfc3339;
use ploy_runtime::words::{clip, fold, one_line};
use serde_json::{Value, json};

use crate::context::Context;
use crate::output;

const MAX_SHOWN_CHARS: usize = 100;

pub fn list(journal: &Journal, json: bool, context: &Context) -> Result<(), Fault> {
    let tasks = journal.lock()?.list()?;
    if tasks.is_empty() && !json {
        context.say(&text!("The journal has no tasks yet.", "O diário ainda não tem tarefas."));
    }
    print(tasks.iter().map(|task| (task, None)), json, context);
    Ok(())
}

/// `words` are folded.
pub fn search(journal: &Journal, words: &str, json: bool, context: &Context) -> Result<(), Fault> {
    let locked = journal.lock()?;
    let tasks = locked.list()?;
    let (mut found, mut damage) = (Vec::new(), Vec::new());
    for task in &tasks {
        let record = locked.record(task)?;
        let mut texts = record.steps.iter().flat_map(|step| &step.events).flat_map(searchable);
        if let Some(text) = texts.find(|text| fold(text).contains(words)) {
            let line = text.lines().find(|line| fold(line).contains(words)).unwrap_or(&text);
            found.push((task, Some(clip(&one_line(line), 2 * MAX_SHOWN_CHARS))));
        }
        damage.extend(record.damage);
    }
    drop(locked);
    damage.iter().for_each(|fault| context.warn(&fault.0));
    if found.is_empty() && !json {
        context.say(&text!("No task has those words.", "Nenhuma tarefa tem essas palavras."));
    }
    print(found.into_iter(), json, context);
    Ok(())
}

/// What was asked, typed, seen or answered in an event.
fn searchable(event: &Event) -> Vec<String> {
    fn strings(value: Value) -> Vec<String> {
        match value {
            Value::String(text) => vec![text],
            Value::Array(items) => items.into_iter().flat_map(strings).collect(),
            Value::Object(fields) => fields.into_values().flat_map(strings).collect(),
            _ => Vec::new(),
        }
    }
    match event {
        Event::Received(Input::Submitted(submission)) => vec![submission.request.clone()],
        Event::Received(Input::Replied(_, Reply::Said(said))) => vec![said.text.clone()],
        Event::Received(Input::Replied(_, Reply::Answered(Answer::Words(words)))) => vec![words.clone()],
        Event::Heeded(messages) => messages.clone(),
        Event::CallTaken { call: Some(call), .. } => strings(call.arguments()),
        Event::ActionFinished(finish) => {
            vec![finish.summary.0.pt.clone(), finish.told.0.clone(), finish.view.0.clone()]
        }
        _ => Vec::new(),
    }
}

/// Each task, with the line that a search found in it.
fn print<'a>(tasks: impl Iterator<Item = (&'a Summary, Option<String>)>, json: bool, context: &Context) {
    if json {
        return output::print_json_lines(tasks.map(|(task, found)| {
            let mut fields = json!({
                "task": task.id.to_string(),
                "request": task.request,
                "status": state_name(task.state),
                "at": rfc3339(task.started),
                "conversation": task.conversation.to_string(),
                "imported": task.imported,
            });
            if let Some(found) = found {
                fields["match"] = found.into();
            }
            fields
        }));
    }
    let zone = TimeZone::system();
    let mut table = String::new();
    for (task, found) in tasks {
        let label = state_label(task.state, task.imported);
        let (label, request) = (label.get(context.lang), clip(&one_line(&task.request), MAX_SHOWN_CHARS));
        table += &format!("{}  {}  {label:13}  {request}\n", task.id, local_time(task.started, &zone));
        table.extend(found.filter(|found| *found != request).map(|found| format!("    │ {found}\n")));
    }
    output::write(&table).ok();
}

pub fn local_time(at: Timestamp, zone: &TimeZone) -> String {
    let at = jiff::Timestamp::from_microsecond(at.0).unwrap_or_default();
    zone.to_datetime(at).strftime("%Y-%m-%d %H:%M").to_string()
}

fn state_name(state: RunState) -> &'static str {
    match state {
        RunState::Running => "running",
        RunState::Interrupted => "interrupted",
        RunState::Ended(status) => status.name(),
    }
}

pub fn state_label(state: RunState, imported: bool) -> Text {
    let label = match state {
        RunState::Running => text!("Running", "Em curso"),
        RunState::Interrupted => text!("Interrupted", "Interrompida"),
        RunState::Ended(Status::Unverified) => text!("Unverified", "Por verificar"),
        RunState::Ended(Status::Verified) => text!("Verified", "Verificado"),
        RunState::Ended(Status::Answered) => text!("Answered", "Respondida"),
        RunState::Ended(Status::Failed) => text!("Failed", "Falhou"),
        RunState::Ended(Status::Stopped) => text!("Stopped", "Parada"),
    };
    if imported { label.then(text!("(imported)", "(importada)")) } else { label }
}
