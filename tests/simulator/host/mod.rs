//! Stands in for the supervisor: decides, appends, evolves and only then acts, while things go wrong.

mod actors;

use std::collections::BTreeSet;

use fastrand::Rng;
use ploy_runtime::act::Deed;
use ploy_runtime::card::Card;
use ploy_runtime::event::{Driver, Event, Input, Need, Reply, Step, StopCause, Submission};
use ploy_runtime::gate::Permission;
use ploy_runtime::ids::{CallId, Platform, TaskId, Ticket, Timestamp};
use ploy_runtime::machine::{CARD_PATIENCE, State};

use ploy_runtime::text::Lang;

use crate::cast::{self, one_in, pick};
use crate::desk::{Desk, Meaning};
use crate::ledger::{Broken, Invariant, Ledger, check_ending, check_prefixes, ensure};
use crate::plants::{Plant, decide_with};
use crate::site::Site;

/// A task of 120 actions takes well under this many turns.
const MAX_TURNS: u32 = 5_000;

pub struct Report {
    pub journal: Vec<Step>,
    /// The situations that the run came across.
    pub met: BTreeSet<&'static str>,
}

struct Host {
    rng: Rng,
    plant: Option<Plant>,
    verbose: bool,
    /// One turn in this many has a mishap.
    calm: u32,
    /// About how many replies the model gives.
    length: u32,
    now: Timestamp,
    desk: Desk,
    site: Site,

    ledger: Ledger,
    journal: Vec<Step>,
    /// How many steps would survive a power cut.
    synced: usize,
    met: BTreeSet<&'static str>,
    process: Process,
}

/// What a crash loses.
#[derive(Default)]
struct Process {
    state: State,
    /// The reply that an actor is about to give.
    coming: Option<(Ticket, Reply)>,
    delivered: Vec<Input>,
    /// The desktop and the web as they were at the last look.
    seen: Option<Desk>,
    seen_site: Site,
    has_died: bool,
}

/// Runs one conversation.
pub fn simulate(seed: u64, plant: Option<Plant>, verbose: bool) -> Result<Report, Broken> {
    let mut rng = Rng::with_seed(seed);
    let mut host = Host {
        plant,
        verbose,
        calm: pick(&mut rng, &[6, 15, 50]),
        length: if one_in(&mut rng, 100) { 1_000 } else { 10 },
        now: Timestamp(0),
        desk: Desk::new(),
        site: Site::default(),
        ledger: Ledger::default(),
        journal: Vec::new(),
        synced: 0,
        met: BTreeSet::new(),
        process: Process::default(),
        rng,
    };
    host.ledger.rules = cast::rules(&mut host.rng);
    for number in 0..host.rng.u8(1..4) {
        host.run_task(TaskId([number; 6]))?;
    }
    check_prefixes(&host.journal, plant)?;
    Ok(Report { journal: host.journal, met: host.met })
}

fn driver() -> Driver {
    Driver::Model { choice: "simulated".into(), served_name: None, vision: false }
}

fn shows_content(step: &Step) -> bool {
    step.events.iter().any(|event| matches!(event, Event::Shown { .. } | Event::PageShown { .. }))
}

impl Host {
    fn run_task(&mut self, task: TaskId) -> Result<(), Broken> {
        let first = self.journal.len();
        self.ledger.request = cast::request(&mut self.rng);
        (self.ledger.for_task, self.ledger.approval, self.ledger.stopped) = (Vec::new(), None, false);
        self.process.coming = None;
        self.deliver(Input::Submitted(Box::new(Submission {
            task,
            conversation: TaskId::default(),
            request: self.ledger.request.into(),
            mode: None,
            driver: driver(),
            rules: self.ledger.rules.clone(),
            lang: Lang::En,
            platform: Platform::Linux,
            named_apps: Vec::new(),
        })))?;
        for _ in 0..MAX_TURNS {
            if self.process.has_died {
                self.restart();
                if self.journal.len() == first {
                    return Ok(());
                }
            } else if self.process.state.need().is_some() {
                self.turn()?;
                continue;
            }
            if self.process.state.end().is_some() {
                return check_ending(&self.journal[first..]);
            }
            // The task waits for the person, who may come back to it much later, or never.
            if one_in(&mut self.rng, 8) {
                return Ok(());
            }
            self.now.0 += self.rng.i64(0..100_000_000_000);
            self.meddle();
            (self.ledger.approval, self.ledger.stopped) = (None, false);
            self.deliver(Input::Resumed { driver: driver(), rules: self.ledger.rules.clone() })?;
        }
        Err(Broken(Invariant::EndsOrWaitsForPerson, "the task goes on for ever".into()))
    }

    fn restart(&mut self) {
        let kept = self.rng.usize(self.synced.max(self.journal.len().saturating_sub(3))..=self.journal.len());
        self.meet("a crash that lost records", kept < self.journal.len());
        self.journal.truncate(kept);
        self.synced = kept;
        self.site.has_been_read = self.journal.iter().any(shows_content);
        self.process = Process { state: State::fold(&self.journal), ..Process::default() };
    }

    fn meddle(&mut self) {
        self.desk.meddle(&mut self.rng);
        self.site.meddle(&mut self.rng);
    }

    fn meet(&mut self, situation: &'static str, is_so: bool) {
        self.met.extend(is_so.then_some(situation));
    }

    fn turn(&mut self) -> Result<(), Broken> {
        let (ticket, need) = self.process.state.need().map(|(ticket, need)| (ticket, need.clone())).unwrap();
        self.now.0 += self.rng.i64(1..2_000_000);
        if one_in(&mut self.rng, self.calm) {
            return self.mishap(&need);
        }
        // Between the last look and the act nobody could notice a change, so none is made there.
        if matches!(need, Need::Thought | Need::Answer(_)) && one_in(&mut self.rng, 3) {
            self.meet("a change under an open card", matches!(need, Need::Answer(Card::Approval(_))));
            (0..self.rng.u8(1..4)).for_each(|_| self.meddle());
        }
        if let Need::Answer(card) = &need {
            return self.wait_on_card(ticket, card);
        }
        let (ticket, reply) = (self.process.coming.take())
            .ok_or_else(|| Broken(Invariant::EndsOrWaitsForPerson, format!("nobody will answer {need:?}")))?;
        self.reply(ticket, reply)
    }

    fn mishap(&mut self, need: &Need) -> Result<(), Broken> {
        let at_card = matches!(need, Need::Answer(_));
        match self.rng.u8(..10) {
            0..3 => {
                self.meet("a crash with an action in flight", *need == Need::Perform);
                self.meet("a crash with an unused approval", self.ledger.approval.is_some());
                self.process.has_died = true;
            }
            3 => {
                let cause =
                    pick(&mut self.rng, &[StopCause::Signal, StopCause::Command, StopCause::EscapeTwice]);
                self.meet("a stop with an action in flight", *need == Need::Perform);
                self.meet("a stop at a card", at_card);
                self.ledger.stopped |= !(at_card && cause == StopCause::EscapeTwice);
                self.deliver(Input::Stop(cause))?;
                // What an actor was about to say still arrives.
                if let Some((ticket, reply)) = self.process.coming.take() {
                    self.reply(ticket, reply)?;
                }
            }
            4..8 if !self.process.delivered.is_empty() => {
                self.meet("a late or repeated reply", true);
                let recent = self.process.delivered.len().saturating_sub(pick(&mut self.rng, &[1, 4, 1_000]));
                let again = pick(&mut self.rng, &self.process.delivered[recent..]);
                self.deliver(again)?;
            }
            8 => {
                let rules = cast::rules(&mut self.rng);
                self.meet("a revoked grant", rules.standing.len() < self.ledger.rules.standing.len());
                self.ledger.rules = rules.clone();
                self.deliver(Input::RulesChanged(rules))?;
            }
            _ => self.desk.has_access = false,
        }
        Ok(())
    }

    fn wait_on_card(&mut self, ticket: Ticket, card: &Card) -> Result<(), Broken> {
        self.meet("a permission card", card.awaits_access());
        if one_in(&mut self.rng, 15) {
            self.meet("a task set aside", !card.awaits_access());
            self.now.0 += CARD_PATIENCE.as_micros() as i64;
            return self.reply(ticket, Reply::TimedOut);
        }
        if card.awaits_access() && !one_in(&mut self.rng, 4) {
            self.desk.has_access = true;
            return self.reply(ticket, Reply::AccessGranted);
        }
        let answer = cast::answer(&mut self.rng, card);
        if let Card::Approval(approval) = card {
            let (call, deed) = self.last(|event| match event {
                Event::Judged { deed, .. } => Some(deed.clone()),
                _ => None,
            });
            let meaning = match deed {
                Deed::Desktop(act) => self.process.seen.as_ref().unwrap_or(&self.desk).meaning(&act),
                Deed::Web(errand) => {
                    self.process.seen_site.has_been_read = self.site.has_been_read;
                    self.process.seen_site.meaning(&errand.act)
                }
                _ => Meaning::Ordinary,
            };
            self.ledger.answered(approval, &answer, call, meaning);
        }
        self.reply(ticket, Reply::Answered(answer))?;
        // "Always" reaches the task as a change of settings.
        let has_granted = self.ledger.rules.standing.len() > self.process.state.rules().standing.len();
        if has_granted { self.deliver(Input::RulesChanged(self.ledger.rules.clone())) } else { Ok(()) }
    }

    /// The call in hand, and the latest event of some kind.
    fn last<T>(&self, find: impl Fn(&Event) -> Option<T>) -> (CallId, T) {
        let events = || self.journal.iter().rev().flat_map(|step| step.events.iter().rev());
        let call =
            events().find_map(|event| if let Event::CallTaken { id, .. } = event { Some(*id) } else { None });
        (call.unwrap(), events().find_map(find).unwrap())
    }

    fn reply(&mut self, ticket: Ticket, reply: Reply) -> Result<(), Broken> {
        self.process.delivered.push(Input::Replied(ticket, reply.clone()));
        self.deliver(Input::Replied(ticket, reply))
    }

    fn deliver(&mut self, input: Input) -> Result<(), Broken> {
        if self.process.has_died {
            return Ok(());
        }
        let Some(step) = decide_with(self.plant, &self.process.state, self.now, input) else { return Ok(()) };
        if self.verbose {
            step.events
                .iter()
                .for_each(|event| println!("{:.300}", format!("{} {event:?}", self.journal.len())));
        }
        let is_lost = one_in(&mut self.rng, self.calm * 10);
        self.meet("a failed write", is_lost);
        // A write that reports an error may still have reached the disk.
        if !is_lost || self.rng.bool() {
            self.journal.push(step.clone());
        }
        self.process.has_died = is_lost || one_in(&mut self.rng, self.calm * 10);
        if self.process.has_died {
            return Ok(());
        }
        if step.intent().is_some_and(Deed::has_effect)
            || step.events.iter().any(|it| matches!(it, Event::TaskEnded { .. }))
        {
            self.synced = self.journal.len();
        }
        self.process.state.apply(&step);
        self.site.has_been_read |= shows_content(&step);
        for event in &step.events {
            match event {
                Event::ActionStarted { id, deed, .. } if !deed.has_effect() && *deed != Deed::Ask => {
                    let permission = if *deed == Deed::Recall { Permission::Web } else { Permission::Apps };
                    self.ledger.begins(*id, permission, &Meaning::Ordinary)?;
                }
                Event::Awaiting(ticket, need) => {
                    ensure(!self.ledger.stopped, Invariant::NothingStartsAfterStop, || {
                        format!("{need:?} was asked for")
                    })?;
                    self.process.coming = self.serve(need)?.map(|reply| (*ticket, reply));
                }
                _ => {}
            }
        }
        Ok(())
    }
}
