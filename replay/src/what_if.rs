//! The same task under other settings.

use std::mem::discriminant;

use ploy_runtime::event::{Event, Input};
use ploy_runtime::gate::Rules;
use ploy_runtime::machine::decide;

use crate::difference::Difference;
use crate::task::Replay;

impl Replay {
    /// The first decision that would be another if `change` had been made to the settings. The replies
    /// after that point answer other questions, so nothing later can be known.
    pub fn first_change(&self, change: impl Fn(&mut Rules)) -> Option<Difference> {
        let mut state = self.start.clone();
        self.comparable_steps().find_map(|(number, (step, version))| {
            let mut step = step.clone();
            let Some(Event::Received(input)) = step.events.first_mut() else { return None };
            match input {
                Input::Submitted(submission) => change(&mut submission.rules),
                Input::Resumed { rules, .. } | Input::RulesChanged(rules) => change(rules),
                _ => {}
            }
            // The machine drops a change of rules that now changes nothing, and that is no difference.
            let again = decide(&state, step.at, input.clone());
            state.apply(&step);
            Difference::between(number, (&step, version), Some(&again?), has_same_effect)
        })
    }
}

/// An action that is allowed on another ground is allowed all the same.
fn has_same_effect(recorded: &Event, again: &Event) -> bool {
    match (recorded, again) {
        (Event::Judged { action, verdict }, Event::Judged { action: other_action, verdict: other }) => {
            action == other_action && discriminant(verdict) == discriminant(other)
        }
        _ => recorded == again,
    }
}
