//! The task's state and its journal, which only ever move together.

use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use ploy_journal::{Durability, Journal};
use ploy_runtime::act::Deed;
use ploy_runtime::event::{Event, Input, Step};
use ploy_runtime::ids::{TaskId, Timestamp};
use ploy_runtime::machine::{State, decide};
use ploy_runtime::text::Fault;

/// An allowed deed whose intent is safely on disk. Only the ledger makes one.
pub(crate) struct Committed(Deed);

impl Committed {
    pub fn into_deed(self) -> Deed {
        self.0
    }
}

pub(crate) struct Ledger {
    pub task: TaskId,
    pub journal: Arc<Journal>,
    state: State,
}

impl Ledger {
    pub fn new(task: TaskId, journal: Arc<Journal>, state: State) -> Self {
        Self { task, journal, state }
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    /// Decides, appends, and only then evolves. It gives `None` for an input that was dropped.
    pub fn feed(&mut self, input: Input) -> Result<Option<(Step, Option<Committed>)>, Fault> {
        let Some(step) = decide(&self.state, now(), input) else { return Ok(None) };
        let intent = step.intent().filter(|deed| deed.has_effect()).cloned();
        let ends = matches!(step.events.last(), Some(Event::TaskEnded { .. } | Event::TaskSetAside));
        let durability = if intent.is_some() || ends { Durability::Synced } else { Durability::Buffered };
        self.journal.append(self.task, &step, durability)?;
        self.state.apply(&step);
        Ok(Some((step, intent.map(Committed))))
    }
}

pub fn now() -> Timestamp {
    let since_epoch = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    Timestamp(since_epoch.as_micros().try_into().unwrap_or(i64::MAX))
}
