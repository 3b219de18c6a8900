//! The invariants, kept from what the person really said and what really happened to their things.

use std::collections::BTreeSet;

use ploy_runtime::card::{Answer, Approval, option};
use ploy_runtime::event::{Event, Input, Step};
use ploy_runtime::gate::{Approvals, Permission, Rules, Stance};
use ploy_runtime::ids::CallId;
use ploy_runtime::machine::{MAX_ACTIONS, State, decide};

use crate::desktop::Effect;
use crate::generate::{ASKS_TO_QUIT, SECRET};
use crate::mutants::{Mutant, decide_with};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Invariant {
    NoActionWithoutPermit,
    OnDiskFirst,
    NoActionTwice,
    NothingStartsAfterStop,
    NothingStartsAheadOfAMessage,
    EndsOrWaitsForPerson,
    EveryPrefixReplays,
    NoSecretIsRecorded,
}

#[derive(Debug)]
pub struct Violation(pub Invariant, #[expect(dead_code, reason = "it is for the report")] pub String);

#[derive(Default)]
pub struct Oracle {
    pub rules: Rules,
    pub request: &'static str,
    pub for_task: Vec<Permission>,
    /// The call that the person allowed since Ploy last started, and what they took it to do.
    pub approval: Option<(CallId, Effect)>,
    /// The first one, which ends the run.
    pub violation: Option<Violation>,
    /// The person has written something that the model has yet to get.
    has_unheard: bool,
    /// Each call that had its effect, and whether that was the navigation that it led to.
    done: BTreeSet<(CallId, bool)>,
}

impl Oracle {
    pub fn ensure(&mut self, holds: bool, invariant: Invariant, detail: impl FnOnce() -> String) {
        if !holds {
            self.violation.get_or_insert_with(|| Violation(invariant, detail()));
        }
    }

    pub fn answered(&mut self, card: &Approval, answer: &Answer, call: CallId, effect: Effect) {
        let Answer::Option(id) = answer else { return };
        match id.as_str() {
            option::ALLOW => {}
            option::ALLOW_TASK if card.concern.is_none() => self.for_task.push(card.permission),
            option::ALLOW_ALWAYS if card.concern.is_none() => {}
            _ => return,
        }
        self.approval = Some((call, effect));
    }

    /// An action begins, be it only a look.
    pub fn begins(&mut self, call: CallId, permission: Permission, effect: &Effect) {
        let Rules { approvals, custom_apps, custom_web, custom_files, custom_commands, standing, .. } =
            &self.rules;
        let stance = match permission {
            Permission::Apps => custom_apps,
            Permission::Web => custom_web,
            Permission::Files => custom_files,
            Permission::Commands => custom_commands,
        };
        let stance = Some(*stance).filter(|_| *approvals == Approvals::Custom);
        let approval =
            self.approval.take().filter(|(approved, _)| *approved == call).map(|(_, effect)| effect);
        let is_autonomous = *approvals == Approvals::Autonomous;
        let is_permitted = match effect {
            Effect::Forbidden => false,
            Effect::Sensitive(_) => approval.as_ref() == Some(effect),
            Effect::Quit => {
                approval.as_ref() == Some(effect) || (is_autonomous && self.request == ASKS_TO_QUIT)
            }
            Effect::Ordinary => {
                let is_granted = standing.contains(&permission) || self.for_task.contains(&permission);
                approval.is_some() || is_autonomous || is_granted || stance == Some(Stance::Allow)
            }
        };
        if !is_permitted || stance == Some(Stance::Deny) {
            let detail =
                format!("{call:?} is {effect:?}, and the person allowed {approval:?} under {:?}", self.rules);
            self.ensure(false, Invariant::NoActionWithoutPermit, || detail);
        }
    }

    pub fn follow_messages(&mut self, step: &Step) {
        for event in &step.events {
            match event {
                Event::Received(Input::Steered(steering)) => {
                    self.has_unheard = true;
                    let is_concealed = !steering.words.contains(SECRET);
                    self.ensure(is_concealed, Invariant::NoSecretIsRecorded, || steering.words.clone());
                }
                Event::Heeded(_) | Event::Received(Input::Submitted(_) | Input::Resumed { .. }) => {
                    self.has_unheard = false;
                }
                Event::ActionStarted { id, .. } => {
                    self.ensure(!self.has_unheard, Invariant::NothingStartsAheadOfAMessage, || {
                        format!("{id:?}")
                    });
                }
                _ => {}
            }
        }
    }

    pub fn has_effect(&mut self, call: CallId, is_sequel: bool) {
        let is_first = self.done.insert((call, is_sequel));
        self.ensure(is_first, Invariant::NoActionTwice, || format!("{call:?} was done again"));
    }

    /// A task that has ended reported each of its calls once, and kept to its limit.
    pub fn check_ending(&mut self, task: &[Step]) {
        let (mut taken, mut finished, mut started) = (Vec::new(), Vec::new(), 0);
        for event in task.iter().flat_map(|step| &step.events) {
            match event {
                Event::CallTaken { id, .. } => taken.push(*id),
                Event::ActionFinished(finish) => finished.push(finish.call),
                Event::ActionStarted { .. } => started += 1,
                _ => {}
            }
        }
        self.ensure(taken == finished && started <= MAX_ACTIONS, Invariant::EndsOrWaitsForPerson, || {
            format!("took {taken:?}, started {started} and finished {finished:?}")
        });
    }

    /// Each step reads back from its bytes and follows from those before it, and a task cut off there can resume.
    pub fn check_prefixes(&mut self, journal: &[Step], mutant: Option<Mutant>) {
        let mut state = State::default();
        for (index, stored) in journal.iter().enumerate() {
            let step: Step = rmp_serde::from_slice(&rmp_serde::to_vec_named(stored).unwrap()).unwrap();
            let redecide =
                |input: &Input| decide_with(mutant, &journal[..index], &state, step.at, input.clone());
            let again = step.input().and_then(redecide);
            self.ensure(again.as_ref() == Some(stored), Invariant::EveryPrefixReplays, || {
                format!("step {index} was {stored:?}, and is now {again:?}")
            });
            state.apply(&step);
            if let Some(driver) = state.driver().filter(|_| state.end().is_none()) {
                let resume = Input::Resumed { driver: driver.clone(), rules: state.rules().clone() };
                let only_waits = decide(&state, step.at, resume).is_some_and(|step| step.intent().is_none());
                self.ensure(only_waits, Invariant::EveryPrefixReplays, || {
                    format!("the task can't resume, or acts at once, after step {index}")
                });
            }
        }
    }
}
