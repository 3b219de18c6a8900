//! The public JSON form of events, kept apart from the stored form so that each can grow.

use serde_json::{Value, json};

use super::{result_notes, rfc3339};
use crate::card::Card;
use crate::event::{Event, Finish, Input, Need, Reply, Step};
use crate::gate::Verdict;
use crate::ids::{TaskId, Ticket};
use crate::notes::NoteKind;
use crate::text::Lang;
use crate::tools::describe;

/// Numbers a task's public events from 1. It must be given every step of the task, in order.
pub struct JsonView {
    task: TaskId,
    lang: Lang,
    seq: u64,
}

impl JsonView {
    pub fn new(task: TaskId, lang: Lang) -> Self {
        Self { task, lang, seq: 0 }
    }

    pub fn events(&mut self, step: &Step) -> Vec<Value> {
        let mut events = Vec::new();
        for event in &step.events {
            let Some((kind, mut fields)) = self.fields(event, step) else { continue };
            self.seq += 1;
            fields["task"] = self.task.to_string().into();
            fields["seq"] = self.seq.into();
            fields["at"] = rfc3339(step.at).into();
            fields["type"] = kind.into();
            events.push(fields);
        }
        events
    }

    fn fields(&self, event: &Event, step: &Step) -> Option<(&'static str, Value)> {
        let lang = self.lang;
        Some(match event {
            Event::TaskStarted(route) => {
                let Some(Input::Submitted(submission)) = step.input() else { return None };
                let fields = json!({
                    "request": submission.request,
                    "mode": route.mode.name(),
                    "reason": route.describe().get(lang),
                    "conversation": submission.conversation.to_string(),
                });
                ("task_started", fields)
            }
            Event::ModeChanged(route) => {
                ("mode_changed", json!({ "mode": route.mode.name(), "reason": route.describe().get(lang) }))
            }
            Event::PlanUpdated(steps) => {
                let steps: Vec<_> =
                    steps.iter().map(|it| json!({ "text": it.text, "done": it.done })).collect();
                ("plan_updated", json!({ "steps": steps }))
            }
            Event::Received(Input::Resumed { .. }) => ("task_resumed", json!({})),
            Event::Heeded(messages) => ("task_steered", json!({ "messages": messages })),
            Event::Received(Input::Paused(true)) => ("task_paused", json!({})),
            Event::Received(Input::Paused(false)) => ("task_unpaused", json!({})),
            Event::Received(Input::Stop(_)) => ("stop_requested", json!({})),
            Event::Received(Input::Replied(_, Reply::ModelReady(model))) => (
                "model_ready",
                json!({ "model": model.name, "notice": model.notice.as_ref().map(|it| it.get(lang)) }),
            ),
            Event::Received(Input::Replied(_, Reply::Said(said))) => {
                let calls: Vec<_> = said
                    .calls
                    .iter()
                    .map(|it| json!({ "tool": it.name, "arguments": it.arguments }))
                    .collect();
                ("model_replied", json!({ "text": said.text, "calls": calls }))
            }
            Event::Judged { verdict, .. } => {
                let verdict = match verdict {
                    Verdict::Allow(_) => "allow",
                    Verdict::Ask(_) => "ask",
                    Verdict::Deny => "deny",
                };
                ("action_judged", json!({ "verdict": verdict }))
            }
            Event::Awaiting(ticket, Need::Answer(card)) => ("card_opened", card_json(*ticket, card, lang)),
            Event::CardAnswered { card, option } => {
                ("card_answered", json!({ "card": card.0, "option": option }))
            }
            Event::CardRevised(ticket, card) => ("card_revised", card_json(*ticket, card, lang)),
            Event::CardWithdrawn(card) => ("card_withdrawn", json!({ "card": card.0 })),
            Event::ActionStarted { id, call, action } => {
                let title = describe(action);
                (
                    "action_started",
                    json!({ "call": id.0, "tool": call.name(), "args": call.arguments(), "title": title.get(lang) }),
                )
            }
            Event::ActionFinished(finish) => ("action_finished", finish_fields(finish, lang)),
            Event::TaskSetAside => ("task_set_aside", json!({})),
            Event::TaskEnded { status, answer, .. } => {
                let all = result_notes(event);
                let notes: Vec<_> = all.iter().map(|(_, note)| note.get(lang)).collect();
                let doubts = all.iter().filter(|(kind, _)| *kind == NoteKind::Doubt);
                let doubts: Vec<_> = doubts.map(|(_, note)| note.get(lang)).collect();
                let status = status.name();
                (
                    "task_ended",
                    json!({ "status": status, "answer": answer.0, "notes": notes, "doubts": doubts }),
                )
            }
            _ => return None,
        })
    }
}

fn finish_fields(finish: &Finish, lang: Lang) -> Value {
    let mut fields = json!({
        "call": finish.call.0,
        "tool": finish.tool,
        "outcome": finish.outcome.name(),
        "summary": finish.summary.0.get(lang),
        "text": finish.text(),
    });
    if !finish.diff.is_empty() {
        fields["diff"] = finish.diff.0.as_str().into();
    }
    fields
}

pub fn card_json(ticket: Ticket, card: &Card, lang: Lang) -> Value {
    let options: Vec<_> =
        card.options().iter().map(|it| json!({ "id": it.id, "label": it.label.get(lang) })).collect();
    let mut fields = json!({
        "card": ticket.0,
        "kind": card.kind(),
        "sensitive": card.is_sensitive(),
        "title": card.title().get(lang),
        "reason": card.reason().get(lang),
        "options": options,
    });
    match card {
        Card::Approval(approval) => {
            fields["tool"] = approval.call.name().into();
            fields["args"] = approval.call.arguments();
            fields["target"] = approval.target.0.as_str().into();
            fields["app"] = approval.app.as_ref().map(|app| app.name.as_str()).into();
            fields["text"] = approval.text.as_deref().into();
            fields["recipients"] = approval.recipients.clone().into();
        }
        Card::Choice { alternatives, .. } => {
            for (index, alternative) in (1..).zip(alternatives) {
                fields["options"][index]["reason"] = alternative.reason.get(lang).into();
            }
        }
        _ => {}
    }
    fields
}
