//! The shape of the actors that call a blocking port: one job at a time, on a thread of its own.

use std::marker::PhantomData;
use std::sync::Arc;

use ploy_runtime::event::Reply;
use ploy_runtime::ids::Ticket;
use ploy_runtime::text::Fault;
use ractor::{Actor, ActorCell, ActorProcessingErr, ActorRef, SpawnErr};

use crate::supervisor::Message;

pub(crate) trait Work: Send + Sync + 'static {
    type Job: Send + 'static;

    fn work(&self, job: Self::Job) -> Result<Reply, Fault>;
}

struct Worker<W>(PhantomData<W>);

impl<W: Work> Actor for Worker<W> {
    type Msg = (Ticket, W::Job);
    type State = (Arc<W>, ActorRef<Message>);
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
        (ticket, job): Self::Msg,
        (work, supervisor): &mut Self::State,
    ) -> Result<(), ActorProcessingErr> {
        let work = Arc::clone(work);
        // A panic on the thread fails this actor, and the supervisor hears of it.
        let reply = tokio::task::spawn_blocking(move || work.work(job)).await?;
        supervisor.cast(Message::Replied(ticket, reply.unwrap_or_else(Reply::Failed))).ok();
        Ok(())
    }
}

/// The supervisor's hold on a worker.
pub(crate) struct Hired<W: Work> {
    work: Arc<W>,
    actor: ActorRef<(Ticket, W::Job)>,
}

impl<W: Work> Hired<W> {
    pub async fn start(work: Arc<W>, supervisor: &ActorRef<Message>) -> Result<Self, SpawnErr> {
        let state = (Arc::clone(&work), supervisor.clone());
        let (actor, _) =
            Actor::spawn_linked(None, Worker::<W>(PhantomData), state, supervisor.get_cell()).await?;
        Ok(Self { work, actor })
    }

    pub fn work(&self) -> &W {
        &self.work
    }

    pub fn send(&self, ticket: Ticket, job: W::Job) {
        // A worker that is gone is reported by its supervision event.
        self.actor.cast((ticket, job)).ok();
    }

    pub async fn restart_if(
        &mut self,
        failed: &ActorCell,
        supervisor: &ActorRef<Message>,
    ) -> Result<(), SpawnErr> {
        if self.actor.get_id() == failed.get_id() {
            *self = Self::start(Arc::clone(&self.work), supervisor).await?;
        }
        Ok(())
    }
}
