//! All that lies outside the supervisor and the gate: the clock, the disk, the settings and the mailboxes.

use std::collections::{BTreeSet, VecDeque};

use fastrand::Rng;
use ploy_actors::protocol::{FromGate, GateIo, Job, Log, SupervisorIo, ToGate, ToSupervisor, Unrecorded};
use ploy_journal::Durability;
use ploy_runtime::action::Action;
use ploy_runtime::card::{Answer, Card, option};
use ploy_runtime::event::{Event, Input, Reply, Status, Step, StopCause};
use ploy_runtime::fault;
use ploy_runtime::gate::{Permission, Rules};
use ploy_runtime::ids::{CallId, Ticket, Timestamp};
use ploy_runtime::machine::State;
use ploy_runtime::text::Fault;

use crate::desktop::{Desktop, Effect};
use crate::disk::{self, Disk};
use crate::generate::SECRET;
use crate::mutants::{Mutant, decide_with};
use crate::oracle::{Invariant, Oracle};
use crate::random::one_in;
use crate::site::Site;

#[derive(Default)]
pub struct World {
    pub rng: Rng,
    pub mutant: Option<Mutant>,
    pub verbose: bool,
    /// One turn in this many has a mishap.
    pub calm: u32,
    /// About how many replies the model gives.
    pub length: u32,
    pub now: Timestamp,
    pub desktop: Desktop,
    pub site: Site,
    pub disk: Disk,
    /// What the settings file says.
    pub settings: Rules,
    /// The settings when Ploy was last bound to read them.
    pub settings_due: Rules,
    pub journal: Vec<Step>,
    /// How many steps would survive a power cut.
    pub synced: usize,
    pub oracle: Oracle,
    /// The situations that the run came across.
    pub met: BTreeSet<&'static str>,
    pub process: Process,
}

/// What a crash loses.
#[derive(Default)]
pub struct Process {
    pub to_supervisor: VecDeque<ToSupervisor>,
    pub to_gate: VecDeque<ToGate>,
    pub jobs: VecDeque<(Ticket, Job, Unrecorded)>,
    pub stop: Option<StopCause>,
    /// What was said before, and may come again.
    pub replies: Vec<(Ticket, Reply)>,
    pub answers: Vec<(Ticket, Answer)>,
    /// The desktop and the web as they were at the last look.
    pub seen: Option<Desktop>,
    pub seen_site: Site,
    pub has_died: bool,
}

pub fn broke() -> Fault {
    fault!("It broke.", "Avariou.")
}

pub fn shows_content(step: &Step) -> bool {
    step.events.iter().any(|event| matches!(event, Event::Shown { .. } | Event::PageShown { .. }))
}

impl World {
    pub fn meet(&mut self, situation: &'static str, is_so: bool) {
        self.met.extend(is_so.then_some(situation));
    }

    /// The latest event of some kind.
    pub fn latest<T>(&self, find: impl Fn(&Event) -> Option<T>) -> T {
        self.journal.iter().rev().flat_map(|step| step.events.iter().rev()).find_map(find).unwrap()
    }

    pub fn effect_on_disk(&self, action: &Action) -> Effect {
        disk::effect(
            action,
            self.journal.iter().any(shows_content) || disk::has_shown_a_document(&self.journal),
        )
    }

    pub fn call_in_hand(&self) -> CallId {
        self.latest(|event| if let Event::CallTaken { id, .. } = event { Some(*id) } else { None })
    }
}

impl Log for World {
    fn now(&self) -> Timestamp {
        self.now
    }

    fn append(&mut self, step: &Step, durability: Durability) -> Result<(), Fault> {
        for event in step.events.iter().filter(|_| self.verbose) {
            println!("{:.300}", format!("{} {event:?}", self.journal.len()));
        }
        if let Some(Input::Replied(_, Reply::Answered(Answer::Words(words)))) = step.input() {
            self.meet("a secret in an answer", words.contains("[secret:"));
            self.oracle.ensure(!words.contains(SECRET), Invariant::NoSecretIsRecorded, || words.clone());
        }
        self.oracle.follow_messages(step);
        self.meet(
            "a message that the model got",
            step.events.iter().any(|it| matches!(it, Event::Heeded(_))),
        );
        let fails = one_in(&mut self.rng, self.calm * 4);
        self.meet("a failed write", fails);
        // A write that reports an error may still have reached the disk.
        if !fails || self.rng.bool() {
            self.journal.push(step.clone());
        }
        if fails {
            return if self.mutant == Some(Mutant::HidesAFailedWrite) { Ok(()) } else { Err(broke()) };
        }
        if durability == Durability::Synced && self.mutant != Some(Mutant::NeverSyncs) {
            self.synced = self.journal.len();
        }
        Ok(())
    }

    fn decide(&self, state: &State, input: Input) -> Option<Step> {
        decide_with(self.mutant, &self.journal, state, self.now, input)
    }
}

impl SupervisorIo for World {
    fn stop_cause(&self) -> Option<StopCause> {
        self.process.stop
    }

    fn rules(&mut self) -> Option<Rules> {
        Some(self.settings.clone())
    }

    fn keep_picture(&mut self, _: Ticket, _: &[u8]) -> Result<(), Fault> {
        Ok(())
    }

    fn publish(&mut self, step: Step, _: &State) {
        self.site.has_been_read |= shows_content(&step);
        // An action is judged by the rules of its intent's time, whenever the executor gets to it.
        if step.intent().is_some() {
            self.oracle.rules.clone_from(&self.settings_due);
        }
        for event in &step.events {
            match event {
                Event::ActionStarted { id, action: action @ Action::ReadFiles(_), .. } => {
                    self.oracle.begins(*id, Permission::Files, &self.effect_on_disk(action));
                }
                Event::ActionStarted { id, action, .. } if !action.has_effect() && *action != Action::Ask => {
                    let permission =
                        if *action == Action::Recall { Permission::Web } else { Permission::Apps };
                    self.oracle.begins(*id, permission, &Effect::Ordinary);
                }
                Event::Awaiting(_, need) => {
                    let detail = || format!("{need:?} was asked for");
                    self.oracle.ensure(
                        self.process.stop.is_none(),
                        Invariant::NothingStartsAfterStop,
                        detail,
                    );
                }
                _ => {}
            }
        }
    }

    fn assign(&mut self, ticket: Ticket, job: Job, lent: Unrecorded) {
        self.process.jobs.push_back((ticket, job, lent));
    }

    fn tell_gate(&mut self, message: ToGate) {
        self.process.to_gate.push_back(message);
    }

    fn finish(&mut self, ending: Result<Option<Status>, Fault>) {
        self.process.has_died = ending.is_err();
        let is_safe = ending.is_err() || self.synced == self.journal.len();
        self.oracle
            .ensure(is_safe, Invariant::OnDiskFirst, || format!("{ending:?} was told before its sync"));
    }
}

impl GateIo for World {
    fn tell_supervisor(&mut self, message: FromGate) {
        self.process.to_supervisor.push_back(ToSupervisor::Gate(message));
    }

    fn warn(&mut self, _: Fault) {
        self.meet("an answer that the gate refused", true);
    }

    fn carry_out(&mut self, card: &Card, id: &str) -> Result<(), Fault> {
        if let (Card::Approval(approval), option::ALLOW_ALWAYS) = (card, id) {
            let detail = || format!("{approval:?} was granted for ever");
            self.oracle.ensure(approval.concern.is_none(), Invariant::NoActionWithoutPermit, detail);
            self.settings.standing.push(approval.permission);
        }
        Ok(())
    }
}
