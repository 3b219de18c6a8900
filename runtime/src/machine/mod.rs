//! The task machine. A task is a fold over its journal: [`decide`] makes every choice, and [`evolve`]
//! applies what was chosen.
//!
//! A task waits for one thing at a time, its [`Need`](crate::event::Need). A call goes from the model's
//! reply through a fresh look, the gate and perhaps a card, to its intent, its effect and its report.

mod aim;
mod answers;
mod attempts;
mod browsing;
mod calls;
mod describe;
mod desktop;
mod effects;
mod ending;
mod evolve;
mod flow;
mod instructions;
mod state;
#[cfg(test)]
mod tests;
mod typing_notes;
mod web;

pub use self::describe::{attempt, describe};
pub use self::ending::{CARD_PATIENCE, MAX_ACTIONS, MAX_WORK};
pub use self::evolve::evolve;
pub use self::state::State;
use crate::event::{Event, Input, Need, Step};
use crate::ids::{Ticket, Timestamp};

/// What follows from an input, or `None` if it is late, repeated or no answer to what was asked.
pub fn decide(state: &State, at: Timestamp, input: Input) -> Option<Step> {
    if !state.expects(&input) {
        return None;
    }
    let need = state.need().map(|(_, need)| need.clone());
    let mut decider = Decider { state: state.clone(), at, events: Vec::new() };
    decider.emit(Event::Received(input.clone()));
    decider.receive(input, need);
    Some(Step { at, events: decider.events })
}

/// One step in the making, on a copy of the state that each event moves on.
struct Decider {
    state: State,
    at: Timestamp,
    events: Vec<Event>,
}

impl Decider {
    fn emit(&mut self, event: Event) {
        evolve(&mut self.state, self.at, &event);
        self.events.push(event);
    }

    fn wait_for(&mut self, need: Need) {
        self.emit(Event::Awaiting(Ticket(self.state.task.ticket.0.saturating_add(1)), need));
    }
}
