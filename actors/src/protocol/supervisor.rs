//! The supervisor's logic. It takes an input, commits the step, and only then sends the next need, whose
//! reply is the next input.

use ploy_runtime::action::Action;
use ploy_runtime::card::Answer;
use ploy_runtime::event::{Input, Need, Reply, Status, Steering, Step, StopCause};
use ploy_runtime::gate::Rules;
use ploy_runtime::ids::Ticket;
use ploy_runtime::machine::State;
use ploy_runtime::text::Fault;
use ploy_runtime::web::Visit;

use super::commit::{Log, commit};
use super::gate::{FromGate, ToGate};
use super::job::{BrowserJob, ExecutorJob, Job, ModelJob, ObserverJob};
use super::unrecorded::Unrecorded;

pub enum ToSupervisor {
    /// The submission or the resume that opens the run.
    Begin(Input),
    /// The stop token has tripped.
    Stopped,
    /// A job is done, and brings back what it was lent.
    Done(Ticket, Reply, Unrecorded),
    Gate(FromGate),
    /// An actor panicked and was restarted, so no reply may come.
    ActorFailed(Ticket, Fault),
    Answer(Ticket, Answer),
    /// A task that takes no steering drops it.
    Steer(Steering),
    /// With nothing, a pause begins or ends, whichever it doesn't now.
    Pause(Option<bool>),
    /// The person has left.
    Unattended,
}

/// All that the supervisor does outside itself.
pub trait SupervisorIo: Log {
    /// Why the stop token has tripped, if it has.
    fn stop_cause(&self) -> Option<StopCause>;

    /// The rules that the settings give now, if they can be read.
    fn rules(&mut self) -> Option<Rules>;

    fn keep_picture(&mut self, ticket: Ticket, png: &[u8]) -> Result<(), Fault>;

    /// Shows a step that is now in the journal. `state` follows from it.
    fn publish(&mut self, step: Step, state: &State);

    fn assign(&mut self, ticket: Ticket, job: Job, lent: Unrecorded);

    fn tell_gate(&mut self, message: ToGate);

    /// The last call: how the task ended, `None` if it was set aside, or why it could not go on.
    fn finish(&mut self, ending: Result<Option<Status>, Fault>);
}

pub struct Supervisor {
    state: State,
    unrecorded: Unrecorded,
    /// What came during a pause.
    held: Vec<ToSupervisor>,
    attended: bool,
    is_over: bool,
}

impl Supervisor {
    /// `state` is the fold of the conversation so far.
    pub fn new(state: State, unrecorded: Unrecorded) -> Self {
        Self { state, unrecorded, held: Vec::new(), attended: true, is_over: false }
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    pub fn handle(&mut self, message: ToSupervisor, io: &mut impl SupervisorIo) {
        if self.is_over {
            return;
        }
        let mut outcome = self.take(message, io);
        while outcome.is_ok() && !self.state.is_paused() && !self.held.is_empty() {
            let message = self.held.remove(0);
            outcome = self.take(message, io);
        }
        // If the journal can't be written, nothing more is done.
        self.is_over = outcome.is_err() || self.state.need().is_none();
        if self.is_over {
            io.finish(outcome.map(|()| self.state.end()));
        }
    }

    fn take(&mut self, message: ToSupervisor, io: &mut impl SupervisorIo) -> Result<(), Fault> {
        if self.must_hold(&message) {
            self.held.push(message);
            return Ok(());
        }
        match message {
            ToSupervisor::Pause(wanted) => {
                self.feed(Input::Paused(wanted.unwrap_or(!self.state.is_paused())), io)?
            }
            ToSupervisor::Begin(input) => self.feed(input, io)?,
            ToSupervisor::Stopped => self.heed_stop(io)?,
            ToSupervisor::Done(ticket, reply, returned) => {
                // A late reply's copy is out of date.
                if self.state.need().is_some_and(|(awaited, _)| awaited == ticket) {
                    self.unrecorded.take_back(returned);
                }
                self.replied(ticket, reply, io)?;
            }
            ToSupervisor::Gate(FromGate::Replied(ticket, reply)) => {
                // Whoever answers a card wants the task to go on.
                if matches!(reply, Reply::Answered(_)) {
                    self.feed(Input::Paused(false), io)?;
                }
                self.replied(ticket, reply, io)?;
            }
            ToSupervisor::Gate(FromGate::Permitted(ticket, permit)) => {
                let job = match permit.action() {
                    Action::Web(_) => Job::Browser(BrowserJob::Perform(
                        permit,
                        self.state.kept_id(),
                        self.state.scope().clone(),
                    )),
                    Action::ChangeFiles(_) => Job::Executor(ExecutorJob::ChangeFiles(
                        permit,
                        self.state.kept_id(),
                        self.state.scope().clone(),
                    )),
                    _ => Job::Executor(ExecutorJob::Perform(permit)),
                };
                io.assign(ticket, job, self.unrecorded.clone());
            }
            ToSupervisor::ActorFailed(ticket, mut fault) => {
                self.unrecorded.conceal(&mut fault);
                self.replied(ticket, Reply::Failed(fault), io)?;
            }
            ToSupervisor::Answer(ticket, mut answer) => {
                if let Answer::Words(words) = &mut answer {
                    self.unrecorded.secrets.conceal_all([words]);
                }
                io.tell_gate(ToGate::Answer(ticket, answer));
            }
            ToSupervisor::Steer(mut steering) => {
                self.heed_stop(io)?;
                self.unrecorded.secrets.conceal_all([&mut steering.words]);
                self.feed(Input::Steered(steering), io)?;
            }
            ToSupervisor::Unattended => {
                self.attended = false;
                io.tell_gate(ToGate::Unattended);
            }
        }
        Ok(())
    }

    fn must_hold(&self, message: &ToSupervisor) -> bool {
        match message {
            ToSupervisor::Done(..) => self.state.holds_replies(),
            // The desktop waits by itself, and then has the call start over.
            ToSupervisor::Gate(FromGate::Permitted(_, permit)) => {
                self.state.is_paused() && !matches!(permit.action(), Action::Desktop(_))
            }
            _ => false,
        }
    }

    fn replied(&mut self, ticket: Ticket, reply: Reply, io: &mut impl SupervisorIo) -> Result<(), Fault> {
        // A reply that a stop cut short may get here ahead of the stop's own message.
        self.heed_stop(io)?;
        // A grant that is given or revoked while the task runs holds from its next action.
        if matches!(reply, Reply::Said(_) | Reply::Answered(_))
            && let Some(rules) = io.rules()
        {
            self.feed(Input::RulesChanged(rules), io)?;
        }
        if let (Reply::Saw(seen), Some(png)) = (&reply, &self.unrecorded.picture)
            && seen.picture.is_some()
        {
            io.keep_picture(ticket, png)?;
        }
        // What is unchanged is not stored twice.
        let reply = match reply {
            Reply::Saw(seen) if self.state.latest_observation() == Some(&seen) => Reply::SawSame,
            Reply::Visited(Visit::Shown(page)) if self.state.latest_page() == Some(&page) => {
                Reply::Visited(Visit::Same)
            }
            new => new,
        };
        self.feed(Input::Replied(ticket, reply), io)
    }

    fn heed_stop(&mut self, io: &mut impl SupervisorIo) -> Result<(), Fault> {
        match io.stop_cause() {
            // A card opened between the key and this moment, and the token can't be untripped.
            Some(StopCause::EscapeTwice) if !self.state.stops_on_escape() => {
                self.feed(Input::Stop(StopCause::Command), io)
            }
            Some(cause) => self.feed(Input::Stop(cause), io),
            None => Ok(()),
        }
    }

    fn feed(&mut self, input: Input, io: &mut impl SupervisorIo) -> Result<(), Fault> {
        let (awaited, was_card) =
            self.state.need().map(|(ticket, need)| (ticket, matches!(need, Need::Answer(_)))).unzip();
        let Some((step, committed)) = commit(&mut self.state, input, io)? else { return Ok(()) };
        // The step is shown first, so that a reply's streamed words follow it. An answer to its card
        // comes through the supervisor, and so can't overtake the card on its way to the gate.
        io.publish(step, &self.state);
        let Some((ticket, need)) = self.state.need().filter(|(ticket, _)| Some(*ticket) != awaited) else {
            return Ok(());
        };
        if was_card == Some(true) {
            io.tell_gate(ToGate::Close);
        }
        match committed {
            Some(committed) => io.tell_gate(ToGate::Issue(ticket, committed)),
            None => self.dispatch(ticket, need.clone(), io),
        }
        Ok(())
    }

    /// Sends a need to the actor that meets it.
    fn dispatch(&self, ticket: Ticket, need: Need, io: &mut impl SupervisorIo) {
        let job = match need {
            Need::Desktop => Job::Observer(ObserverJob::CheckDesktop),
            Need::Model => Job::Model(ModelJob::Prepare),
            Need::ModelReply => Job::Model(ModelJob::Reply(Box::new(self.state.prompt()))),
            Need::App(name) => Job::Executor(ExecutorJob::FindApp(name)),
            Need::Look(look) => Job::Observer(ObserverJob::Look(look, None)),
            Need::Settle(look) => {
                Job::Observer(ObserverJob::Look(look, self.state.expectation().map(Box::new)))
            }
            Need::Text { element, from } => Job::Observer(ObserverJob::Read { element, from }),
            Need::Document { element, query } => Job::Observer(ObserverJob::Document(element, query)),
            Need::Cells(query) => Job::Observer(ObserverJob::Cells(query)),
            Need::Files(query) => Job::Observer(ObserverJob::Files(query, self.state.scope().clone())),
            Need::Page { url, clearance } => Job::Browser(BrowserJob::Look { url, clearance }),
            Need::Answer(card) => {
                return io.tell_gate(ToGate::Open { ticket, card, attended: self.attended });
            }
            // That job is made from the gate's permit.
            Need::Perform => return,
        };
        io.assign(ticket, job, self.unrecorded.clone());
    }
}
