//! The supervisor's children: starting them, sending each its jobs, and restarting one that fails.

use std::sync::Arc;

use ploy_ports::{Browser, Model};
use ploy_runtime::ids::Ticket;
use ractor::{Actor, ActorCell, ActorRef, SpawnErr};

use crate::browser::Tab;
use crate::environment::Environment;
use crate::executor::Executor;
use crate::gate::{self, GateActor};
use crate::model::ModelWorker;
use crate::observer::Observer;
use crate::protocol::{Job, ToGate, ToSupervisor, Unrecorded};
use crate::worker::WorkerRef;

pub struct Children {
    model: WorkerRef<ModelWorker>,
    observer: WorkerRef<Observer>,
    executor: WorkerRef<Executor>,
    browser: WorkerRef<Tab>,
    pub gate: ActorRef<ToGate>,
    gate_io: gate::Io,
}

impl Children {
    pub async fn start(
        env: &Arc<Environment>,
        model: Box<dyn Model>,
        browser: Box<dyn Browser>,
        supervisor: &ActorRef<ToSupervisor>,
    ) -> Result<Self, SpawnErr> {
        let gate_io = gate::Io { env: Arc::clone(env), supervisor: supervisor.clone() };
        Ok(Self {
            model: WorkerRef::start(ModelWorker(model), env, supervisor).await?,
            observer: WorkerRef::start(Observer::default(), env, supervisor).await?,
            executor: WorkerRef::start(Executor, env, supervisor).await?,
            browser: WorkerRef::start(Tab::new(browser), env, supervisor).await?,
            gate: start_gate(&gate_io).await?,
            gate_io,
        })
    }

    pub async fn restart(&mut self, failed: &ActorCell) -> Result<(), SpawnErr> {
        self.model.restart_if(failed).await?;
        self.observer.restart_if(failed).await?;
        self.executor.restart_if(failed).await?;
        self.browser.restart_if(failed).await?;
        if self.gate.get_id() == failed.get_id() {
            self.gate = start_gate(&self.gate_io).await?;
        }
        Ok(())
    }

    pub fn assign(&self, ticket: Ticket, job: Job, lent: Unrecorded) {
        match job {
            Job::Model(job) => self.model.send(ticket, job, lent),
            Job::Observer(job) => self.observer.send(ticket, job, lent),
            Job::Executor(job) => self.executor.send(ticket, job, lent),
            Job::Browser(job) => self.browser.send(ticket, job, lent),
        }
    }
}

async fn start_gate(io: &gate::Io) -> Result<ActorRef<ToGate>, SpawnErr> {
    Ok(Actor::spawn_linked(None, GateActor, io.clone(), io.supervisor.get_cell()).await?.0)
}
