//! One step in the making.

use super::evolve::evolve;
use super::state::State;
use crate::event::{Event, Need};
use crate::ids::{Ticket, Timestamp};

/// Works on a copy of the state, which each event moves on.
pub(super) struct Decider {
    pub state: State,
    pub at: Timestamp,
    pub events: Vec<Event>,
}

impl Decider {
    pub fn emit(&mut self, event: Event) {
        evolve(&mut self.state, self.at, &event);
        self.events.push(event);
    }

    pub fn wait_for(&mut self, need: Need) {
        self.emit(Event::Awaiting(Ticket(self.state.task.ticket.0.saturating_add(1)), need));
    }
}
