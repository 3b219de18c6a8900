//! One task as a conversation shows it: the request, a line for each action, and the result.

use ploy_runtime::event::{Driver, Event, Input, Reply, Step};
use ploy_runtime::files::name_of;
use ploy_runtime::text;
use ploy_runtime::text::{Lang, Text};
use ploy_runtime::tools::{describe, title};
use ploy_runtime::view::result_notes;
use serde_json::{Value, json};

use crate::markdown;

/// `unended` is its state if the steps don't end it.
pub fn view(steps: &[Step], unended: &str, lang: Lang) -> Value {
    let mut turn = json!({ "state": unended, "request": "", "answer": [], "notes": [] });
    let mut items: Vec<Value> = Vec::new();
    // What the call in hand would do, and where its line is once it has one.
    let (mut action, mut line) = (None, None);
    let note = |text: Text| json!({ "note": text.get(lang) });
    for event in steps.iter().flat_map(|step| &step.events) {
        match event {
            Event::Received(Input::Submitted(submission)) => {
                turn["request"] = submission.request.as_str().into();
                turn["attached"] = submission.scope.attached.iter().map(|path| name_of(path)).collect();
                turn["driver"] = match submission.driver {
                    Driver::Model { .. } => "model",
                    Driver::Rerun(_) => "rerun",
                    Driver::Undo(_) => "undo",
                    Driver::Agent { .. } => "agent",
                }
                .into();
            }
            Event::TaskStarted(route) | Event::ModeChanged(route) => {
                turn["mode"] = route.mode.name().into();
                turn["why"] = route.describe().get(lang).into();
            }
            Event::Received(Input::Resumed { .. }) => items.push(note(text!("Resumed", "Retomada"))),
            Event::Received(Input::Replied(_, Reply::ModelReady(model))) => {
                turn["model"] = model.name.as_str().into();
                turn["notice"] = model.notice.as_ref().map(|notice| notice.get(lang)).into();
            }
            Event::Received(Input::Replied(_, Reply::AccessGranted)) => {
                items.push(note(text!("Permission granted", "Permissão concedida")));
            }
            Event::Received(Input::Replied(_, Reply::Said(said)))
                if !said.calls.is_empty() && !said.text.trim().is_empty() =>
            {
                items.push(json!({ "words": markdown::pieces(&said.text) }));
            }
            Event::CallTaken { .. } => (action, line) = (None, None),
            Event::Judged { action: judged, .. } => action = Some(judged),
            Event::ActionStarted { id, action, .. } => {
                // After a resume, a call that has no effect may start a second time.
                let place = *line.get_or_insert(items.len());
                items.resize(items.len().max(place + 1), Value::Null);
                items[place] = json!({ "call": id.0, "title": describe(action).get(lang) });
            }
            Event::ActionFinished(finish) => {
                let place = line.take().unwrap_or_else(|| {
                    let title = action.take().map_or_else(|| title(&finish.tool), describe);
                    items.push(json!({ "call": finish.call.0, "title": title.get(lang) }));
                    items.len() - 1
                });
                items[place]["outcome"] = finish.outcome.name().into();
                items[place]["summary"] = finish.summary.0.get(lang).into();
                if !finish.diff.is_empty() {
                    items[place]["diff"] = finish.diff.0.as_str().into();
                }
            }
            Event::TaskSetAside => items.push(note(text!(
                "Nobody answered for 15 minutes, so the task was set aside.",
                "Ninguém respondeu durante 15 minutos, por isso a tarefa foi posta de lado."
            ))),
            Event::TaskEnded { status, answer, .. } => {
                turn["state"] = status.name().into();
                turn["answer"] = markdown::pieces(&answer.0);
                let notes = result_notes(event).into_iter();
                turn["notes"] =
                    notes.map(|(kind, it)| json!({ "text": it.get(lang), "kind": kind.name() })).collect();
            }
            _ => {}
        }
    }
    turn["items"] = items.into();
    turn
}

/// In thousandths, so that the page hears only of steps that a bar can show.
pub fn share(done: u64, total: u64) -> f64 {
    (done as f64 / total.max(1) as f64 * 1000.0).floor() / 1000.0
}
