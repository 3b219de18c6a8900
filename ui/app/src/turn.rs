//! One task as a conversation shows it: the request, a line for each action, and the result.

use ploy_runtime::event::{Driver, Event, Input, Outcome, Reply, Step};
use ploy_runtime::files::name_of;
use ploy_runtime::text::{Lang, Text};
use ploy_runtime::tools::{describe, title};
use ploy_runtime::web::{Kind, Page, Visit};
use ploy_runtime::{plan, text};
use serde_json::{Value, json};

use crate::changes::Changes;
use crate::plain::plain;
use crate::{markdown, notes};

const MAX_RESULTS: usize = 10;

/// `unended` is its state if the steps don't end it.
pub fn view(steps: &[Step], unended: &str, lang: Lang) -> Value {
    let mut turn = json!({ "state": unended, "request": "", "answer": [], "notes": [] });
    let mut items: Vec<Value> = Vec::new();
    // What the call in hand would do, and where its line is once it has one.
    let (mut action, mut line) = (None, None);
    // The latest look, and the one that the action in hand started from.
    let (mut seen, mut seen_before, mut changes) = (None, None, Changes::default());
    let (mut is_automatic, mut page) = (false, None);
    let note = |text: Text| json!({ "note": text.get(lang) });
    for event in steps.iter().flat_map(|step| &step.events) {
        match event {
            Event::Received(Input::Submitted(submission)) => {
                is_automatic = matches!(&submission.driver, Driver::Model { choice, .. } if choice.eq_ignore_ascii_case("auto"));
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
                // Automatic's reasons are there for whoever looks. That a server is elsewhere must be seen.
                let place = if is_automatic { "whyModel" } else { "notice" };
                turn[place] = model.notice.as_ref().map(|notice| plain(notice, lang)).into();
            }
            Event::Received(Input::Replied(_, Reply::Saw(observation))) => seen = Some(&**observation),
            Event::Received(Input::Replied(_, Reply::Visited(Visit::Shown(shown)))) => page = Some(&**shown),
            Event::PlanUpdated(plan) => {
                turn["plan"] =
                    plan.iter().map(|step| json!({ "text": step.text, "done": step.done })).collect();
            }
            Event::Received(Input::Replied(_, Reply::AccessGranted)) => {
                items.push(note(text!("Permission granted", "Permissão concedida")));
            }
            Event::Received(Input::Replied(_, Reply::Said(said))) if !said.calls.is_empty() => {
                let words = plan::without_steps(&said.text);
                items.extend((!words.is_empty()).then(|| json!({ "words": markdown::pieces(&words) })));
            }
            Event::Heeded(messages) => items.extend(messages.iter().map(|words| json!({ "added": words }))),
            Event::CallTaken { .. } => (action, line) = (None, None),
            Event::Judged { action: judged, .. } => action = Some(judged),
            Event::ActionStarted { id, action, .. } => {
                seen_before = seen.filter(|_| action.gesture().is_some_and(|it| !it.only_shows()));
                // After a resume, a call that has no effect may start a second time.
                let place = *line.get_or_insert(items.len());
                items.resize(items.len().max(place + 1), Value::Null);
                items[place] = json!({ "call": id.0, "title": describe(action).get(lang) });
            }
            Event::ActionFinished(finish) => {
                if let Some((before, after)) =
                    seen_before.take().zip(seen).filter(|_| !finish.changes.is_empty())
                {
                    changes.add(before, after);
                }
                let place = line.take().unwrap_or_else(|| {
                    let title = action.take().map_or_else(|| title(&finish.tool), describe);
                    items.push(json!({ "call": finish.call.0, "title": title.get(lang) }));
                    items.len() - 1
                });
                items[place]["outcome"] = finish.outcome.name().into();
                items[place]["summary"] = match finish.outcome {
                    Outcome::Done => finish.summary.0.get(lang).into(),
                    _ => plain(&finish.summary.0, lang).into(),
                };
                if !finish.diff.is_empty() {
                    items[place]["diff"] = finish.diff.0.as_str().into();
                }
            }
            Event::TaskSetAside => items.push(note(text!(
                "Nobody answered for 15 minutes, so the task was set aside.",
                "Ninguém respondeu durante 15 minutos, por isso a tarefa foi posta de lado."
            ))),
            Event::TaskEnded { status, answer, notes, findings } => {
                turn["state"] = status.name().into();
                turn["answer"] = markdown::pieces(&answer.0);
                turn["notes"] = notes::view(&notes.0, &findings.0, lang);
            }
            _ => {}
        }
    }
    turn["items"] = items.into();
    turn["changes"] = changes.view(lang);
    turn["page"] = page.map(page_view).into();
    turn
}

/// A search's results and a PDF are in no tab, so the live picture doesn't show them.
fn page_view(page: &Page) -> Value {
    let results = page.elements.iter().take(MAX_RESULTS);
    let results = results.map(|it| json!({ "title": it.label, "url": it.url, "snippet": it.group }));
    json!({
        "url": page.url,
        "title": page.title,
        "inTab": page.kind == Kind::Html,
        "results": (page.kind == Kind::Results).then(|| results.collect::<Value>()),
    })
}
