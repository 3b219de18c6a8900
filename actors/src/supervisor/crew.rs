//! The supervisor's children: starting them, giving each its jobs, and restarting one that fails.

use std::sync::{Arc, Mutex};

use ploy_ports::{Browser, Model};
use ploy_runtime::event::Need;
use ploy_runtime::ids::Ticket;
use ploy_runtime::machine::State;
use ractor::{Actor, ActorCell, ActorRef, SpawnErr};

use super::Message;
use crate::browser::{self, Navigator, Tab};
use crate::executor::{self, Executor};
use crate::gate::{self, Gate, Permit};
use crate::model::{self, Thinker};
use crate::observer::{self, Observer};
use crate::shared::{Shared, lock};
use crate::worker::Hired;

pub struct Crew {
    shared: Arc<Shared>,
    supervisor: ActorRef<Message>,
    model: Hired<Thinker>,
    observer: Hired<Observer>,
    executor: Hired<Executor>,
    browser: Hired<Navigator>,
    gate: ActorRef<gate::Message>,
}

impl Crew {
    pub async fn start(
        shared: &Arc<Shared>,
        model: Box<dyn Model>,
        engine: Box<dyn Browser>,
        supervisor: ActorRef<Message>,
    ) -> Result<Self, SpawnErr> {
        let share = || Arc::clone(shared);
        Ok(Self {
            model: Hired::start(Arc::new(Thinker { shared: share(), model: Mutex::new(model) }), &supervisor)
                .await?,
            observer: Hired::start(
                Arc::new(Observer { shared: share(), picture: Mutex::default() }),
                &supervisor,
            )
            .await?,
            executor: Hired::start(Arc::new(Executor { shared: share() }), &supervisor).await?,
            browser: Hired::start(
                Arc::new(Navigator { shared: share(), tab: Mutex::new(Tab::new(engine)) }),
                &supervisor,
            )
            .await?,
            gate: start_gate(shared, &supervisor).await?,
            shared: share(),
            supervisor,
        })
    }

    pub async fn restart(&mut self, failed: &ActorCell) -> Result<(), SpawnErr> {
        self.model.restart_if(failed, &self.supervisor).await?;
        self.observer.restart_if(failed, &self.supervisor).await?;
        self.executor.restart_if(failed, &self.supervisor).await?;
        self.browser.restart_if(failed, &self.supervisor).await?;
        if self.gate.get_id() == failed.get_id() {
            self.gate = start_gate(&self.shared, &self.supervisor).await?;
        }
        Ok(())
    }

    pub fn tell_gate(&self, message: gate::Message) {
        self.gate.cast(message).ok();
    }

    /// Sends a need to the actor that meets it. To perform, the gate's permit must come first.
    pub fn dispatch(&self, ticket: Ticket, need: &Need, state: &State, attended: bool) {
        match need.clone() {
            Need::Desktop => self.observer.send(ticket, observer::Job::CheckDesktop),
            Need::Model => self.model.send(ticket, model::Job::Prepare),
            Need::Thought => {
                let prompt = Box::new(state.prompt());
                let picture = prompt.screen.as_ref().and_then(|screen| screen.picture).and(self.picture());
                self.model.send(ticket, model::Job::Reply { prompt, picture });
            }
            Need::App(name) => self.executor.send(ticket, executor::Job::FindApp(name)),
            Need::Look(look) => self.observer.send(ticket, observer::Job::Look(look, None)),
            Need::Settle(look) => self.observer.send(ticket, observer::Job::Look(look, state.expectation())),
            Need::Text { element, from } => self.observer.send(ticket, observer::Job::Read { element, from }),
            Need::Answer(card) => self.tell_gate(gate::Message::Open { ticket, card, attended }),
            Need::Page { url, clearance } => self.browser.send(ticket, browser::Job::Look { url, clearance }),
            Need::Perform => {}
        }
    }

    pub fn perform(&self, ticket: Ticket, permit: Permit) {
        match permit.is_for_browser() {
            true => self.browser.send(ticket, browser::Job::Perform(permit)),
            false => self.executor.send(ticket, executor::Job::Perform(permit)),
        }
    }

    /// The latest marked screenshot.
    pub fn picture(&self) -> Option<Arc<[u8]>> {
        lock(&self.observer.work().picture).clone()
    }
}

async fn start_gate(
    shared: &Arc<Shared>,
    supervisor: &ActorRef<Message>,
) -> Result<ActorRef<gate::Message>, SpawnErr> {
    let arguments = (Arc::clone(shared), supervisor.clone());
    Ok(Actor::spawn_linked(None, Gate, arguments, supervisor.get_cell()).await?.0)
}
