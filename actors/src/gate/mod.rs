//! The gate actor: the [`Gate`] with a card's time limit, the system's permission and the settings file.

mod access;

use std::sync::Arc;

use ploy_runtime::card::{Card, option};
use ploy_runtime::event::Reply;
use ploy_runtime::ids::Ticket;
use ploy_runtime::machine::CARD_PATIENCE;
use ploy_runtime::text::Fault;
use ractor::{Actor, ActorProcessingErr, ActorRef};
use tokio::task::JoinSet;

use crate::environment::{Environment, Notification};
use crate::protocol::{FromGate, Gate, GateIo, ToGate, ToSupervisor};
use crate::settings::Settings;

pub(crate) struct GateActor;

#[derive(Clone)]
pub(crate) struct Io {
    pub env: Arc<Environment>,
    pub supervisor: ActorRef<ToSupervisor>,
}

impl Actor for GateActor {
    type Msg = ToGate;
    /// The set holds the open card's timers, which end when it is dropped.
    type State = (Gate, Io, JoinSet<()>);
    type Arguments = Io;

    async fn pre_start(&self, _: ActorRef<ToGate>, io: Io) -> Result<Self::State, ActorProcessingErr> {
        Ok((Gate::default(), io, JoinSet::new()))
    }

    async fn handle(
        &self,
        myself: ActorRef<ToGate>,
        message: ToGate,
        (gate, io, timers): &mut Self::State,
    ) -> Result<(), ActorProcessingErr> {
        let opens = matches!(message, ToGate::Open { .. });
        gate.handle(message, io);
        match gate.open_card() {
            Some((ticket, card)) if opens => *timers = io.start_timers(*ticket, card, myself),
            Some(_) => {}
            None => *timers = JoinSet::new(),
        }
        Ok(())
    }
}

impl Io {
    /// The card's time limit, and for a permission card the checks and the hint.
    fn start_timers(&self, ticket: Ticket, card: &Card, gate: ActorRef<ToGate>) -> JoinSet<()> {
        let (mut timers, mut io, awaits_access) = (JoinSet::new(), self.clone(), card.awaits_access());
        if awaits_access {
            let hint = access::hint(Arc::clone(&self.env.desktop));
            timers.spawn(async move {
                if let Some(hint) = hint.await {
                    gate.cast(ToGate::Hint(ticket, hint)).ok();
                }
            });
        }
        timers.spawn(async move {
            let reply = tokio::select! {
                () = tokio::time::sleep(CARD_PATIENCE) => Reply::TimedOut,
                reply = access::granted(Arc::clone(&io.env.desktop)), if awaits_access => reply,
            };
            io.tell_supervisor(FromGate::Replied(ticket, reply));
        });
        timers
    }
}

impl GateIo for Io {
    fn tell_supervisor(&mut self, message: FromGate) {
        self.supervisor.cast(ToSupervisor::Gate(message)).ok();
    }

    fn warn(&mut self, Fault(text): Fault) {
        (self.env.tell)(Notification::Warning(text));
    }

    fn carry_out(&mut self, card: &Card, id: &str) -> Result<(), Fault> {
        let Environment { home, desktop, .. } = &*self.env;
        tokio::task::block_in_place(|| match card {
            Card::Approval(approval) if id == option::ALLOW_ALWAYS => {
                Settings::grant(home, approval.permission)
            }
            Card::Choice { name, alternatives, .. } if alternatives.iter().any(|it| it.app.id == id) => {
                Settings::remember(home, name, id)
            }
            Card::Permission(_) if id == option::OPEN_SETTINGS => desktop.request_access(),
            Card::Permission(_) if id == option::RESET => access::reset(&**desktop),
            _ => Ok(()),
        })
    }
}
