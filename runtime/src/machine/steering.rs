//! What the person writes while a task works. No action starts until the model has read it.

use super::decider::Decider;
use super::instructions;
use super::state::State;
use crate::event::{Driver, Event, Need, Outcome, Steering};
use crate::route::{Mode, Route, route};
use crate::text;
use crate::text::{Text, Wording};
use crate::tools::{Families, Report};

/// The most messages that one task takes.
pub(super) const MAX_STEERING: usize = 20;

fn overtaken() -> Text {
    text!(
        "Not done, because a new message came first.",
        "Não foi feito, porque entretanto chegou uma mensagem."
    )
}

impl State {
    /// The task has a next step that a message could change, and a model that chooses its own steps.
    pub fn takes_steering(&self) -> bool {
        let task = &self.task;
        matches!(task.driver, Some(Driver::Model { .. }))
            && !matches!(task.need, None | Some(Need::Desktop | Need::Model))
            && task.stopping.is_none()
            && !task.families.is_empty()
            && !self.is_led()
            && task.steered < MAX_STEERING
    }

    /// The agent leads the model through a plan that is made once, and alone asks for the closed menus.
    pub fn is_led(&self) -> bool {
        self.task.model.menus
    }
}

impl Decider {
    /// An action that has begun is seen through. Anything short of that is given up at once, with its card.
    pub(super) fn steered(&mut self, need: &Need) {
        let (task, has_card) = (&self.state.task, matches!(need, Need::Answer(_)));
        let goes_on = task.progress.started.as_ref().is_some_and(|action| action.has_effect() || !has_card);
        if task.current.is_none() || goes_on {
            return;
        }
        if has_card {
            self.emit(Event::CardWithdrawn(task.ticket));
        }
        self.conclude(Report::new(Outcome::Stopped, overtaken()));
    }

    /// Gives the model the messages, in place of the calls that it made before it knew of them.
    pub(super) fn heed(&mut self) {
        self.drop_queue(Outcome::Stopped, &overtaken());
        let unheard = self.state.task.unheard.clone();
        self.emit(Event::Heeded(unheard.iter().map(|it| it.words.clone()).collect()));
        unheard.iter().for_each(|steering| self.gain_tools_for(steering));
    }

    /// As a request would, except that commands and other tools are never put together.
    fn gain_tools_for(&mut self, Steering { words, named_apps }: &Steering) {
        let (held, asked) = (self.state.families(), route(words, named_apps, self.state.last_mode, false));
        let wanted = held | (asked.families() - Families::COMMANDS);
        if wanted != held && !held.contains(Families::COMMANDS) && self.state.may_gain_tools() {
            let mode = Mode::of(wanted - Families::FILES);
            self.emit(Event::ModeChanged(Route { mode, and_files: wanted.uses_files(), ..asked }));
            self.emit(Event::Instructed(Wording(instructions::write(&self.state))));
        }
    }
}
