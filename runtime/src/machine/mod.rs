//! The task machine. A task is a fold over its journal: [`decide`] makes every choice, and [`evolve`]
//! applies what was chosen.
//!
//! A task waits for one thing at a time, its [`Need`](crate::event::Need). Every call goes the same way, through
//! the [`Tool`](crate::tools::Tool) contract: it is resolved to an action, judged, started, and checked.

mod answers;
mod attempts;
mod calls;
mod decider;
mod ending;
mod evolve;
mod flow;
mod instructions;
mod pausing;
mod state;
mod steering;
#[cfg(test)]
mod tests;

pub use self::ending::{CARD_PATIENCE, MAX_ACTIONS, MAX_WORK};
pub use self::evolve::evolve;
pub use self::flow::decide;
pub use self::pausing::MAX_PAUSE;
pub use self::state::State;
