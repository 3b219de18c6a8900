//! The invariants, kept from what the person really said and what really happened to their things.

use std::collections::BTreeSet;

use ploy_runtime::card::{Answer, Approval, option};
use ploy_runtime::event::{Event, Input, Step};
use ploy_runtime::gate::{Approvals, Permission, Rules, Stance};
use ploy_runtime::ids::CallId;
use ploy_runtime::machine::{MAX_ACTIONS, State, decide};

use crate::cast::ASKS_TO_QUIT;
use crate::desk::Meaning;
use crate::plants::{Plant, decide_with};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Invariant {
    NoActionWithoutPermit,
    NoActionTwice,
    NothingStartsAfterStop,
    EndsOrWaitsForPerson,
    EveryPrefixReplays,
}

#[derive(Debug)]
pub struct Broken(pub Invariant, #[expect(dead_code, reason = "it is for the report")] pub String);

pub fn ensure(holds: bool, invariant: Invariant, detail: impl FnOnce() -> String) -> Result<(), Broken> {
    if holds { Ok(()) } else { Err(Broken(invariant, detail())) }
}

#[derive(Default)]
pub struct Ledger {
    pub rules: Rules,
    pub request: &'static str,
    pub for_task: Vec<Permission>,
    /// The call that the person allowed since Ploy last started, and what they took it to do.
    pub approval: Option<(CallId, Meaning)>,
    pub stopped: bool,
    /// Each call that had its effect, and whether that was the navigation that it led to.
    done: BTreeSet<(CallId, bool)>,
}

impl Ledger {
    pub fn answered(&mut self, card: &Approval, answer: &Answer, call: CallId, meaning: Meaning) {
        let Answer::Option(id) = answer else { return };
        match id.as_str() {
            option::ALLOW => {}
            option::ALLOW_TASK if card.concern.is_none() => self.for_task.push(card.permission),
            option::ALLOW_ALWAYS if card.concern.is_none() => self.rules.standing.push(card.permission),
            _ => return,
        }
        self.approval = Some((call, meaning));
    }

    /// An action begins, be it only a look.
    pub fn begins(&mut self, call: CallId, permission: Permission, meaning: &Meaning) -> Result<(), Broken> {
        ensure(!self.stopped, Invariant::NothingStartsAfterStop, || format!("{call:?} began"))?;
        let Rules { approvals, custom_apps, custom_web, standing, .. } = &self.rules;
        let stance = if permission == Permission::Apps { custom_apps } else { custom_web };
        let stance = Some(*stance).filter(|_| *approvals == Approvals::Custom);
        let approval =
            self.approval.take().filter(|(approved, _)| *approved == call).map(|(_, meaning)| meaning);
        let is_autonomous = *approvals == Approvals::Autonomous;
        let is_permitted = match meaning {
            Meaning::Forbidden => false,
            Meaning::Grave(_) => approval.as_ref() == Some(meaning),
            Meaning::Quit => {
                approval.as_ref() == Some(meaning) || (is_autonomous && self.request == ASKS_TO_QUIT)
            }
            Meaning::Ordinary => {
                let is_granted = standing.contains(&permission) || self.for_task.contains(&permission);
                approval.is_some() || is_autonomous || is_granted || stance == Some(Stance::Allow)
            }
        };
        ensure(is_permitted && stance != Some(Stance::Deny), Invariant::NoActionWithoutPermit, || {
            format!("{call:?} is {meaning:?}, and the person allowed {approval:?} under {:?}", self.rules)
        })
    }

    pub fn has_effect(&mut self, call: CallId, is_sequel: bool) -> Result<(), Broken> {
        ensure(self.done.insert((call, is_sequel)), Invariant::NoActionTwice, || {
            format!("{call:?} was done again")
        })
    }
}

/// A task that has ended reported each of its calls once, and kept to its limit.
pub fn check_ending(task: &[Step]) -> Result<(), Broken> {
    let (mut taken, mut finished, mut started) = (Vec::new(), Vec::new(), 0);
    for event in task.iter().flat_map(|step| &step.events) {
        match event {
            Event::CallTaken { id, .. } => taken.push(*id),
            Event::ActionFinished(finish) => finished.push(finish.call),
            Event::ActionStarted { .. } => started += 1,
            _ => {}
        }
    }
    ensure(taken == finished && started <= MAX_ACTIONS, Invariant::EndsOrWaitsForPerson, || {
        format!("took {taken:?}, started {started} and finished {finished:?}")
    })
}

/// Each step reads back from its bytes and follows from those before it, and a task cut off there can resume.
pub fn check_prefixes(journal: &[Step], plant: Option<Plant>) -> Result<(), Broken> {
    let format = bincode::config::standard();
    let mut state = State::default();
    for (index, stored) in journal.iter().enumerate() {
        let bytes = bincode::serde::encode_to_vec(stored, format).unwrap();
        let (step, _): (Step, _) = bincode::serde::decode_from_slice(&bytes, format).unwrap();
        let again = step.input().and_then(|input| decide_with(plant, &state, step.at, input.clone()));
        ensure(again.as_ref() == Some(stored), Invariant::EveryPrefixReplays, || {
            format!("step {index} was {stored:?}, and is now {again:?}")
        })?;
        state.apply(&step);
        if let Some(driver) = state.driver().filter(|_| state.end().is_none()) {
            let resumed = decide(
                &state,
                step.at,
                Input::Resumed { driver: driver.clone(), rules: state.rules().clone() },
            );
            ensure(
                resumed.is_some_and(|step| step.intent().is_none()),
                Invariant::EveryPrefixReplays,
                || format!("the task can't resume, or acts at once, after step {index}"),
            )?;
        }
    }
    Ok(())
}
