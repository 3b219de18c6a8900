//! The scheduler. Each turn lets the supervisor, the gate, a worker or the person act, or something go wrong.

use fastrand::Rng;
use ploy_actors::protocol::{FromGate, Gate, GateIo, Supervisor, ToSupervisor, Unrecorded};
use ploy_runtime::action::Action;
use ploy_runtime::card::{Answer, Card};
use ploy_runtime::event::{Driver, Event, Input, Need, Reply, Steering, StopCause, Submission};
use ploy_runtime::ids::{Platform, TaskId, Ticket};
use ploy_runtime::machine::{CARD_PATIENCE, State};
use ploy_runtime::text::Lang;

use crate::desktop::Effect;
use crate::generate;
use crate::mutants::Mutant;
use crate::oracle::{Invariant, Violation};
use crate::random::{one_in, pick};
use crate::world::{Process, World, broke, shows_content};

/// A task of 120 actions takes well under this many turns.
const MAX_TURNS: u32 = 20_000;

/// Runs one conversation, and gives the world as it left it.
pub fn simulate(seed: u64, mutant: Option<Mutant>, verbose: bool) -> Result<World, Violation> {
    let mut rng = Rng::with_seed(seed);
    let mut world = World {
        mutant,
        verbose,
        calm: pick(&mut rng, &[15, 40, 130]),
        length: if one_in(&mut rng, 100) { 1_000 } else { 10 },
        settings: generate::rules(&mut rng),
        rng,
        ..World::default()
    };
    for number in 0..world.rng.u8(1..4) {
        world.run_task(TaskId([number; 6]));
    }
    world.oracle.check_prefixes(&world.journal, mutant);
    world.oracle.violation.take().map_or(Ok(world), Err)
}

fn driver() -> Driver {
    Driver::Model { choice: "simulated".into(), served_name: None, vision: false }
}

impl World {
    fn run_task(&mut self, task: TaskId) {
        let first = self.journal.len();
        (self.oracle.request, self.oracle.for_task) = (generate::request(&mut self.rng), Vec::new());
        let mut input = Input::Submitted(Box::new(Submission {
            task,
            conversation: TaskId::default(),
            request: self.oracle.request.into(),
            mode: None,
            driver: driver(),
            rules: self.settings.clone(),
            lang: Lang::En,
            platform: Platform::Linux,
            named_apps: Vec::new(),
            today: "2026-01-31".into(),
            scope: crate::disk::scope(),
        }));
        while self.oracle.violation.is_none() {
            self.run_process(input);
            let Some(steps) = self.journal.get(first..).filter(|steps| !steps.is_empty()) else { return };
            if steps.iter().flat_map(|step| &step.events).any(|it| matches!(it, Event::TaskEnded { .. })) {
                return self.oracle.check_ending(steps);
            }
            // The task waits for the person, who may come back to it much later, or never.
            if one_in(&mut self.rng, 8) {
                return;
            }
            self.now.0 += self.rng.i64(0..100_000_000_000);
            self.perturb();
            input = Input::Resumed { driver: driver(), rules: self.settings.clone() };
        }
    }

    /// Starts Ploy on what the journal holds, and runs it until its task is over or it dies.
    fn run_process(&mut self, opening: Input) {
        (self.process, self.oracle.approval) = (Process::default(), None);
        self.settings_due.clone_from(&self.settings);
        let mut supervisor = Supervisor::new(State::fold(&self.journal), Unrecorded::default());
        let mut gate = Gate::default();
        supervisor.handle(ToSupervisor::Begin(opening), self);
        for _ in 0..MAX_TURNS {
            if self.process.has_died {
                return self.lose_unsynced();
            } else if supervisor.is_over() || self.oracle.violation.is_some() {
                return;
            }
            self.turn(&mut supervisor, &mut gate);
        }
        self.oracle.ensure(false, Invariant::EndsOrWaitsForPerson, || "the task goes on for ever".into());
    }

    fn lose_unsynced(&mut self) {
        let kept = self.rng.usize(self.synced.max(self.journal.len().saturating_sub(3))..=self.journal.len());
        self.meet("a crash that lost records", kept < self.journal.len());
        self.journal.truncate(kept);
        self.synced = kept;
        self.site.has_been_read = self.journal.iter().any(shows_content);
    }

    fn perturb(&mut self) {
        self.desktop.perturb(&mut self.rng);
        self.site.perturb(&mut self.rng);
        self.disk.perturb(&mut self.rng);
    }

    fn turn(&mut self, supervisor: &mut Supervisor, gate: &mut Gate) {
        let (ticket, need) = supervisor.state().need().unwrap();
        self.now.0 += self.rng.i64(1..700_000);
        if one_in(&mut self.rng, self.calm) {
            return self.mishap(ticket, need);
        }
        // Between the last look and the act nobody could notice a change, so none is made there.
        if matches!(need, Need::ModelReply | Need::Answer(_)) && one_in(&mut self.rng, 8) {
            self.meet("a change under an open card", matches!(need, Need::Answer(Card::Approval(_))));
            (0..self.rng.u8(1..4)).for_each(|_| self.perturb());
        }
        // Each mailbox keeps its order, and any of them may go next.
        let Process { to_supervisor, to_gate, jobs, .. } = &mut self.process;
        let (gate_goes, worker_goes) = (self.rng.bool(), self.rng.bool());
        if (gate_goes || to_supervisor.is_empty())
            && let Some(message) = to_gate.pop_front()
        {
            gate.handle(message, self);
        } else if (worker_goes || to_supervisor.is_empty())
            && let Some((ticket, job, lent)) = jobs.pop_front()
        {
            let reply = self.work(job, supervisor.state());
            // It may panic after its work is done.
            let message = match one_in(&mut self.rng, self.calm * 2) {
                true => ToSupervisor::ActorFailed(ticket, broke()),
                false => ToSupervisor::Done(ticket, reply, lent),
            };
            self.process.to_supervisor.push_back(message);
        } else if let Some(message) = to_supervisor.pop_front() {
            self.deliver(message, supervisor);
        } else if let Some((ticket, card)) = gate.open_card() {
            self.wait_on_card(*ticket, card);
        } else if supervisor.state().is_paused() {
            self.deliver(ToSupervisor::Pause(None), supervisor);
        } else {
            self.oracle
                .ensure(false, Invariant::EndsOrWaitsForPerson, || format!("nobody will answer {need:?}"));
        }
    }

    fn deliver(&mut self, message: ToSupervisor, supervisor: &mut Supervisor) {
        if let ToSupervisor::Done(ticket, reply, _) | ToSupervisor::Gate(FromGate::Replied(ticket, reply)) =
            &message
        {
            if matches!(reply, Reply::Said(_) | Reply::Answered(_)) {
                self.settings_due.clone_from(&self.settings);
            }
            self.process.replies.push((*ticket, reply.clone()));
        }
        supervisor.handle(message, self);
    }

    fn mishap(&mut self, ticket: Ticket, need: &Need) {
        let message = match self.rng.u8(..28) {
            0..6 => {
                self.meet("a crash with an action in flight", *need == Need::Perform);
                self.meet("a crash with an unused approval", self.oracle.approval.is_some());
                self.process.has_died = true;
                return;
            }
            6..8 => {
                self.meet("a stop with an action in flight", *need == Need::Perform);
                self.meet(
                    "a stop ahead of a permit",
                    *need == Need::Perform && !self.process.to_gate.is_empty(),
                );
                self.meet("a stop at a card", matches!(need, Need::Answer(_)));
                let causes = [StopCause::Signal, StopCause::Command, StopCause::EscapeTwice];
                self.process.stop.get_or_insert(pick(&mut self.rng, &causes));
                ToSupervisor::Stopped
            }
            8..14 if !self.process.replies.is_empty() => {
                let recent = self.process.replies.len().saturating_sub(pick(&mut self.rng, &[1, 4, 1_000]));
                let (late, reply) = pick(&mut self.rng, &self.process.replies[recent..]);
                self.meet("a late or repeated reply", late != ticket);
                ToSupervisor::Done(late, reply, Unrecorded::default())
            }
            14..16 if !self.process.answers.is_empty() => {
                let (card, answer) = pick(&mut self.rng, &self.process.answers);
                ToSupervisor::Answer(card, answer)
            }
            16 => ToSupervisor::Unattended,
            22..25 => {
                self.meet("a message with an action in flight", *need == Need::Perform);
                self.meet("a message at a card", matches!(need, Need::Answer(_)));
                let words = pick(&mut self.rng, &["allow", "no, the other one", generate::SECRET]).into();
                ToSupervisor::Steer(Steering { words, ..Steering::default() })
            }
            25..28 => {
                self.meet("a pause with an action in flight", *need == Need::Perform);
                ToSupervisor::Pause(Some(true))
            }
            17..20 => {
                let rules = generate::rules(&mut self.rng);
                self.meet("a revoked grant", rules.standing.len() < self.settings.standing.len());
                self.settings = rules;
                return;
            }
            _ => {
                self.desktop.has_access = false;
                return;
            }
        };
        self.process.to_supervisor.push_back(message);
    }

    /// The person answers, or one of the gate's timers fires.
    fn wait_on_card(&mut self, ticket: Ticket, card: &Card) {
        self.meet("a permission card", card.awaits_access());
        if one_in(&mut self.rng, 15) {
            self.meet("a task set aside", !card.awaits_access());
            self.now.0 += CARD_PATIENCE.as_micros() as i64;
            return self.tell_supervisor(FromGate::Replied(ticket, Reply::TimedOut));
        }
        if card.awaits_access() && !one_in(&mut self.rng, 4) {
            self.desktop.has_access = true;
            return self.tell_supervisor(FromGate::Replied(ticket, Reply::AccessGranted));
        }
        let answer = generate::answer(&mut self.rng, card);
        if let Card::Approval(approval) = card {
            let judged = self.latest(|event| match event {
                Event::Judged { action, .. } => Some(action.clone()),
                _ => None,
            });
            let effect = match judged {
                Action::Desktop(act) => self.process.seen.as_ref().unwrap_or(&self.desktop).effect(&act),
                Action::Web(operation) => {
                    self.process.seen_site.has_been_read = self.site.has_been_read;
                    self.process.seen_site.effect(&operation.act)
                }
                action => self.effect_on_disk(&action),
            };
            let call = self.call_in_hand();
            self.oracle.answered(approval, &answer, call, effect);
        }
        // To choose an app is to allow its opening.
        if let (Card::Choice { alternatives, .. }, Answer::Option(id)) = (card, &answer)
            && alternatives.iter().any(|it| it.app.id == *id)
        {
            self.oracle.approval = Some((self.call_in_hand(), Effect::Ordinary));
        }
        self.process.answers.push((ticket, answer.clone()));
        self.process.to_supervisor.push_back(ToSupervisor::Answer(ticket, answer));
    }
}
