//! `ploy journal show`, for the terminal and for programs.

use jiff::tz::TimeZone;
use ploy_journal::TaskRecord;
use ploy_replay::{Replay, describe_event, seconds};
use ploy_runtime::event::{Event, Input, Need, Reply};
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::view::{JsonView, card_lines, progress_lines};

use super::list::{local_time, state_label};
use crate::context::Context;
use crate::output;

/// The same lines that the task printed as it ran.
pub fn events(record: &TaskRecord, context: &Context) {
    let mut view = JsonView::new(record.id, context.lang);
    output::print_json_lines(record.steps.iter().flat_map(|step| view.events(step)));
}

pub fn story(replay: &Replay, context: &Context) {
    let record = &replay.record;
    let started =
        record.steps.first().map(|step| local_time(step.at, &TimeZone::system())).unwrap_or_default();
    let (task, state) = (record.id, state_label(record.state, record.imported));
    context.say(&text!("Task {task}, {started}: {it}", "Tarefa {task}, {started}: {it}", it = state));
    for entry in replay.timeline() {
        let mut time = seconds(entry.since_start);
        for line in entry.step.events.iter().flat_map(lines) {
            context.say(&Text::verbatim(format!("{:>10} ", std::mem::take(&mut time))).then(line));
        }
    }
}

fn lines(event: &Event) -> Vec<Text> {
    let barred =
        |words: &str| words.lines().map(|line| Text::verbatim(format!("│ {line}"))).collect::<Vec<_>>();
    match event {
        Event::Received(Input::Submitted(submission)) => barred(&submission.request),
        Event::Awaiting(_, Need::Answer(card)) => card_lines(card),
        Event::Received(Input::Stop(_) | Input::Replied(_, Reply::Answered(_))) => {
            vec![describe_event(event)]
        }
        Event::Received(Input::Replied(_, Reply::Said(said))) if !said.calls.is_empty() => {
            barred(said.text.trim())
        }
        Event::TaskEnded { answer, .. } => [barred(&answer.0), progress_lines(event)].concat(),
        _ => progress_lines(event),
    }
}
