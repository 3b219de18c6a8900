//! A pause, in which the person takes over. The task takes no reply meanwhile, and afterwards goes on from a fresh look.

use std::time::Duration;

use super::decider::Decider;
use super::state::State;
use crate::action::Action;
use crate::event::{Driver, Need};

/// After a pause this long the task is stopped, since it keeps every other waiting.
pub const MAX_PAUSE: Duration = Duration::from_secs(60 * 60);

impl State {
    pub fn is_paused(&self) -> bool {
        self.task.is_paused && self.task.stopping.is_none() && self.task.need.is_some()
    }

    /// Whether a reply must wait for the pause to end. What an action did is looked at without delay, so that the
    /// person's own changes are not taken for it.
    pub fn holds_replies(&self) -> bool {
        self.is_paused() && !self.is_acting()
    }

    fn is_acting(&self) -> bool {
        self.running().is_some_and(Action::has_effect)
    }
}

impl Decider {
    /// Whatever was seen before or during the pause is out of date, and so is a reply that a model based on it.
    pub(super) fn unpaused(&mut self, need: &Need) {
        let is_outdated = match need {
            _ if self.state.is_acting() => false,
            Need::ModelReply => {
                self.state.desktop.shown.is_some()
                    && matches!(self.state.driver(), Some(Driver::Model { .. }))
            }
            Need::Desktop | Need::Model | Need::Answer(_) | Need::Perform => false,
            _ => true,
        };
        if is_outdated {
            self.go_on();
        }
    }
}
