//! The things that can be shown of a replay, as lines.

use clap::ValueEnum;
use ploy_replay::{Entry, Replay, seconds};
use ploy_runtime::text;
use ploy_runtime::text::Text;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum View {
    Timeline,
    Step,
    State,
    Observation,
    Diff,
    Prompt,
    Record,
}

impl View {
    pub fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    pub fn lines(self, replay: &Replay, step: usize) -> Vec<Text> {
        let Some(snapshot) = replay.snapshot(step) else { return Vec::new() };
        match self {
            Self::Timeline => replay.timeline().iter().flat_map(entry_lines).collect(),
            Self::Step => entry_lines(&replay.timeline()[step - 1]),
            Self::State => snapshot.state(),
            Self::Observation => snapshot.observation(),
            Self::Diff => snapshot.diff(),
            Self::Prompt => snapshot.prompt(),
            Self::Record => snapshot.record(),
        }
    }
}

fn entry_lines(entry: &Entry) -> Vec<Text> {
    let lead = format!("{:>4} {:>10} ", entry.number, seconds(entry.since_start));
    let leads = [lead.clone()].into_iter().chain(std::iter::repeat(" ".repeat(lead.len() + 2)));
    leads.zip(entry.lines()).map(|(lead, line)| Text::verbatim(lead).then(line)).collect()
}

/// The step that was named by its number or by one of its events. `events` has each event's step.
pub fn locate(
    step: Option<usize>,
    event: Option<usize>,
    events: &[usize],
    steps: usize,
) -> Result<Option<usize>, Text> {
    let count = events.len();
    match (step, event) {
        (Some(step), _) if !(1..=steps).contains(&step) => Err(text!(
            "There is no step {step}. Choose one from 1 to {steps}.",
            "Não existe o passo {step}. Escolhe um de 1 a {steps}."
        )),
        (_, Some(event)) if !(1..=count).contains(&event) => Err(text!(
            "There is no event {event}. Choose one from 1 to {count}.",
            "Não existe o evento {event}. Escolhe um de 1 a {count}."
        )),
        _ => Ok(step.or(event.map(|event| events[event - 1]))),
    }
}
