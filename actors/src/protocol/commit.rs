//! Moving a task's state and its journal together.

use ploy_journal::Durability;
use ploy_runtime::action::Action;
use ploy_runtime::event::{Event, Input, Step};
use ploy_runtime::ids::Timestamp;
use ploy_runtime::machine::{self, State};
use ploy_runtime::text::Fault;

/// A task's journal, and the clock that dates its steps.
pub trait Log {
    fn now(&self) -> Timestamp;

    fn append(&mut self, step: &Step, durability: Durability) -> Result<(), Fault>;

    /// The simulator replaces this to plant faults in the rules.
    fn decide(&self, state: &State, input: Input) -> Option<Step> {
        machine::decide(state, self.now(), input)
    }
}

/// An allowed action whose intent is safely on disk. Only [`commit`] makes one.
pub struct Committed(Action);

impl Committed {
    pub(super) fn into_action(self) -> Action {
        self.0
    }
}

/// Decides, appends, and only then evolves. It gives `None` for an input that was dropped.
pub(super) fn commit(
    state: &mut State,
    input: Input,
    log: &mut impl Log,
) -> Result<Option<(Step, Option<Committed>)>, Fault> {
    let Some(step) = log.decide(state, input) else { return Ok(None) };
    let intent = step.intent().filter(|action| action.has_effect()).cloned();
    let ends = matches!(step.events.last(), Some(Event::TaskEnded { .. } | Event::TaskSetAside));
    log.append(&step, if intent.is_some() || ends { Durability::Synced } else { Durability::Buffered })?;
    state.apply(&step);
    Ok(Some((step, intent.map(Committed))))
}
