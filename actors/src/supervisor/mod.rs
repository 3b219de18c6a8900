//! The supervisor actor. It takes an input, decides, appends, evolves, and only then sends a command,
//! whose reply is the next input.

mod crew;
mod escape;
mod ledger;
mod panel;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use ploy_ports::{Browser, Model};
use ploy_runtime::card::Answer;
use ploy_runtime::event::{Input, Need, Reply, StopCause};
use ploy_runtime::fault;
use ploy_runtime::gate::{Approvals, Rules};
use ploy_runtime::ids::Ticket;
use ploy_runtime::text::Fault;
use ploy_runtime::web::Visit;
use ractor::{Actor, ActorProcessingErr, ActorRef, SupervisionEvent};

use self::crew::Crew;
pub use self::ledger::now;
pub(crate) use self::ledger::{Committed, Ledger};
use self::panel::Floating;
use crate::Stopper;
use crate::gate::{self, Permit};
use crate::settings::Settings;
use crate::shared::{Shared, lock};
use crate::task::News;

pub(crate) enum Message {
    /// The submission or the resume that opens the run.
    Begin(Input),
    /// The stopper has tripped.
    Stopped,
    Replied(Ticket, Reply),
    Permitted(Ticket, Permit),
    Answer(Ticket, Answer),
    Unattended,
}

pub(crate) struct Supervisor;

pub(crate) struct Setup {
    pub shared: Arc<Shared>,
    pub ledger: Ledger,
    pub model: Box<dyn Model>,
    pub browser: Box<dyn Browser>,
    pub stopper: Stopper,
    /// An approval mode that holds whatever the settings say.
    pub approvals: Option<Approvals>,
    pub keeps_pictures: bool,
}

pub(crate) struct Watch {
    shared: Arc<Shared>,
    ledger: Ledger,
    crew: Crew,
    stopper: Stopper,
    approvals: Option<Approvals>,
    keeps_pictures: bool,
    attended: bool,
    escape_armed: Arc<AtomicBool>,
    hears_escape: bool,
    panel: Floating,
    is_over: bool,
}

impl Actor for Supervisor {
    type Msg = Message;
    type State = Watch;
    type Arguments = Setup;

    async fn pre_start(&self, myself: ActorRef<Message>, setup: Setup) -> Result<Watch, ActorProcessingErr> {
        let Setup { shared, ledger, model, browser, stopper, approvals, keeps_pictures } = setup;
        let crew = Crew::start(&shared, model, browser, myself).await?;
        let escape_armed = Arc::default();
        Ok(Watch {
            shared,
            ledger,
            crew,
            stopper,
            approvals,
            keeps_pictures,
            attended: true,
            escape_armed,
            hears_escape: false,
            panel: Floating::default(),
            is_over: false,
        })
    }

    async fn handle(
        &self,
        myself: ActorRef<Message>,
        message: Message,
        watch: &mut Watch,
    ) -> Result<(), ActorProcessingErr> {
        // Appending waits for the disk.
        let outcome = tokio::task::block_in_place(|| watch.take(message));
        watch.end_if_over(outcome, &myself);
        Ok(())
    }

    async fn handle_supervisor_evt(
        &self,
        myself: ActorRef<Message>,
        event: SupervisionEvent,
        watch: &mut Watch,
    ) -> Result<(), ActorProcessingErr> {
        let SupervisionEvent::ActorFailed(failed, error) = event else { return Ok(()) };
        tracing::error!("an actor failed and is restarted: {error}");
        watch.crew.restart(&failed).await?;
        if let Some((ticket, _)) = watch.ledger.state().need() {
            let broke = fault!(
                "A part of Ploy broke and was restarted ({error}). Please report this.",
                "Uma parte do Ploy falhou e foi reiniciada ({error}). Por favor, comunica este erro."
            );
            myself.cast(Message::Replied(ticket, Reply::Failed(broke))).ok();
        }
        Ok(())
    }
}

impl Watch {
    fn take(&mut self, message: Message) -> Result<(), Fault> {
        match message {
            _ if self.is_over => {}
            Message::Begin(input) => {
                self.feed(input)?;
                self.listen_for_escape();
            }
            Message::Stopped => self.heed_stop()?,
            Message::Replied(ticket, reply) => {
                // A reply that a stop cut short may get here ahead of the stop's own message.
                self.heed_stop()?;
                if matches!(reply, Reply::Said(_) | Reply::Answered(_)) {
                    self.follow_settings()?;
                }
                // macOS lets Ploy listen only with a permission, which may have come since the task began.
                self.listen_for_escape();
                let reply = self.shrink(ticket, reply)?;
                self.feed(Input::Replied(ticket, reply))?;
            }
            Message::Permitted(ticket, permit) => self.crew.perform(ticket, permit),
            Message::Answer(ticket, mut answer) => {
                if let Answer::Words(words) = &mut answer {
                    lock(&self.shared.vault).conceal_all([words]);
                }
                self.crew.tell_gate(gate::Message::Answer(ticket, answer));
            }
            Message::Unattended => {
                self.attended = false;
                self.crew.tell_gate(gate::Message::Unattended);
            }
        }
        Ok(())
    }

    fn listen_for_escape(&mut self) {
        if !self.hears_escape && self.ledger.state().mode().uses_apps() {
            self.hears_escape =
                escape::listen(&self.shared, self.stopper.clone(), Arc::clone(&self.escape_armed));
        }
    }

    fn feed(&mut self, input: Input) -> Result<(), Fault> {
        let awaited =
            self.ledger.state().need().map(|(ticket, need)| (ticket, matches!(need, Need::Answer(_))));
        let Some((step, committed)) = self.ledger.feed(input)? else { return Ok(()) };
        let state = self.ledger.state();
        self.escape_armed.store(state.stops_on_escape(), Ordering::SeqCst);
        self.panel.follow(&step, &self.shared, &self.stopper);
        // The step is told first, so that a reply's streamed words follow it. An answer to its card
        // comes through this actor, and so can't overtake the card on its way to the gate.
        (self.shared.tell)(News::Step(step));
        let Some((ticket, need)) = state.need().filter(|(ticket, _)| Some(*ticket) != awaited.map(|it| it.0))
        else {
            return Ok(());
        };
        if awaited.is_some_and(|(_, was_card)| was_card) {
            self.crew.tell_gate(gate::Message::Close);
        }
        match committed {
            Some(committed) => self.crew.tell_gate(gate::Message::Issue(ticket, committed)),
            None => self.crew.dispatch(ticket, need, state, self.attended),
        }
        Ok(())
    }

    fn heed_stop(&mut self) -> Result<(), Fault> {
        match self.stopper.cause() {
            // A card opened between the key and this moment, and the token can't be untripped.
            Some(StopCause::EscapeTwice) if !self.ledger.state().stops_on_escape() => {
                self.feed(Input::Stop(StopCause::Command))
            }
            Some(cause) => self.feed(Input::Stop(cause)),
            None => Ok(()),
        }
    }

    /// A grant that is given or revoked while the task runs holds from its next action.
    fn follow_settings(&mut self) -> Result<(), Fault> {
        let Ok(settings) = Settings::load(&self.shared.home) else { return Ok(()) };
        self.feed(Input::RulesChanged(Rules {
            approvals: self.approvals.unwrap_or(settings.approvals),
            ..settings.rules()
        }))
    }

    /// Keeps a picture apart from the record, and an unchanged observation out of it.
    fn shrink(&self, ticket: Ticket, reply: Reply) -> Result<Reply, Fault> {
        if matches!(&reply, Reply::Visited(Visit::Shown(page)) if self.ledger.state().latest_page() == Some(page))
        {
            return Ok(Reply::Visited(Visit::Same));
        }
        let Reply::Saw(seen) = &reply else { return Ok(reply) };
        if let Some(png) = self.crew.picture().filter(|_| self.keeps_pictures && seen.picture.is_some()) {
            self.ledger.journal.keep_picture(self.ledger.task, ticket, &png)?;
        }
        Ok(if self.ledger.state().latest_observation() == Some(seen) { Reply::SawSame } else { reply })
    }

    /// If the journal can't be written, nothing more is done.
    fn end_if_over(&mut self, outcome: Result<(), Fault>, myself: &ActorRef<Message>) {
        let state = self.ledger.state();
        if !self.is_over && (outcome.is_err() || state.need().is_none()) {
            (self.is_over, self.panel) = (true, Floating::Opened(None));
            self.shared.stop.cancel();
            (self.shared.tell)(News::Over(outcome.map(|()| state.end())));
            myself.stop(None);
        }
    }
}

impl Drop for Watch {
    /// The front end must not wait for ever on a supervisor that has itself broken.
    fn drop(&mut self) {
        if !self.is_over {
            self.shared.stop.cancel();
            (self.shared.tell)(News::Over(Err(fault!(
                "Ploy broke while it ran the task. `ploy resume` goes on with it. Please report this.",
                "O Ploy falhou durante a tarefa. `ploy resume` retoma-a. Por favor, comunica este erro."
            ))));
        }
    }
}
