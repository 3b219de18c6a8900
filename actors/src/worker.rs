//! The shape of the actors that call a blocking port: one job at a time, on a thread of its own.

use std::marker::PhantomData;
use std::sync::{Arc, Mutex, PoisonError};

use ploy_runtime::event::Reply;
use ploy_runtime::ids::Ticket;
use ploy_runtime::text::Fault;
use ractor::{Actor, ActorCell, ActorProcessingErr, ActorRef, SpawnErr};

use crate::environment::Environment;
use crate::protocol::{ToSupervisor, Unrecorded};

pub(crate) trait Worker: Send + 'static {
    type Job: Send + 'static;

    /// The reply must hold no secret. A fault's are concealed by the caller.
    fn work(&mut self, job: Self::Job, env: &Environment, lent: &mut Unrecorded) -> Result<Reply, Fault>;
}

/// An actor's own state. It outlives a panic, so that a restart keeps a loaded model or an open tab.
struct State<W> {
    /// Only its own actor locks it, to take it to a thread.
    worker: Mutex<W>,
    env: Arc<Environment>,
    supervisor: ActorRef<ToSupervisor>,
}

struct WorkerActor<W>(PhantomData<fn() -> W>);

impl<W: Worker> Actor for WorkerActor<W> {
    type Msg = (Ticket, W::Job, Unrecorded);
    type State = Arc<State<W>>;
    type Arguments = Self::State;

    async fn pre_start(
        &self,
        _: ActorRef<Self::Msg>,
        state: Self::State,
    ) -> Result<Self::State, ActorProcessingErr> {
        Ok(state)
    }

    async fn handle(
        &self,
        _: ActorRef<Self::Msg>,
        (ticket, job, mut lent): Self::Msg,
        state: &mut Self::State,
    ) -> Result<(), ActorProcessingErr> {
        let own = Arc::clone(state);
        let work = move || {
            let mut worker = own.worker.lock().unwrap_or_else(PoisonError::into_inner);
            let reply = worker.work(job, &own.env, &mut lent).unwrap_or_else(|mut fault| {
                lent.conceal(&mut fault);
                Reply::Failed(fault)
            });
            ToSupervisor::Done(ticket, reply, lent)
        };
        // A panic on the thread fails this actor, and the supervisor hears of it.
        let done = tokio::task::spawn_blocking(work).await?;
        state.supervisor.cast(done).ok();
        Ok(())
    }
}

/// A worker's address, and what it takes to restart it.
pub(crate) struct WorkerRef<W: Worker> {
    actor: ActorRef<(Ticket, W::Job, Unrecorded)>,
    state: Arc<State<W>>,
}

impl<W: Worker> WorkerRef<W> {
    pub async fn start(
        worker: W,
        env: &Arc<Environment>,
        supervisor: &ActorRef<ToSupervisor>,
    ) -> Result<Self, SpawnErr> {
        let (worker, env, supervisor) = (Mutex::new(worker), Arc::clone(env), supervisor.clone());
        Self::spawn(Arc::new(State { worker, env, supervisor })).await
    }

    async fn spawn(state: Arc<State<W>>) -> Result<Self, SpawnErr> {
        let (actor, supervisor) = (WorkerActor::<W>(PhantomData), state.supervisor.get_cell());
        Ok(Self { actor: Actor::spawn_linked(None, actor, Arc::clone(&state), supervisor).await?.0, state })
    }

    pub fn send(&self, ticket: Ticket, job: W::Job, lent: Unrecorded) {
        // A worker that is gone is reported by its supervision event.
        self.actor.cast((ticket, job, lent)).ok();
    }

    pub async fn restart_if(&mut self, failed: &ActorCell) -> Result<(), SpawnErr> {
        if self.actor.get_id() == failed.get_id() {
            *self = Self::spawn(Arc::clone(&self.state)).await?;
        }
        Ok(())
    }
}
