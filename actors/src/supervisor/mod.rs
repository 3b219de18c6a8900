//! The supervisor actor: the [`Supervisor`] with the journal, the clock, the settings file and its children.

mod children;
mod escape;
mod panel;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use ploy_journal::{Durability, Journal};
use ploy_ports::{Browser, Model};
use ploy_runtime::event::{Event, Status, Step, StopCause};
use ploy_runtime::fault;
use ploy_runtime::gate::{Approvals, Rules};
use ploy_runtime::ids::{TaskId, Ticket, Timestamp};
use ploy_runtime::machine::{MAX_PAUSE, State};
use ploy_runtime::text::Fault;
use ractor::{Actor, ActorProcessingErr, ActorRef, SupervisionEvent};
use tokio::task::JoinSet;

use self::children::Children;
use self::escape::EscapeListener;
use self::panel::PanelState;
use crate::environment::{Environment, Notification};
use crate::protocol::{Job, Log, Supervisor, SupervisorIo, ToGate, ToSupervisor, Unrecorded};
use crate::settings::Settings;
use crate::stopper::Stopper;

pub(crate) struct SupervisorActor;

pub(crate) struct Config {
    pub env: Arc<Environment>,
    pub task: TaskId,
    pub journal: Arc<Journal>,
    pub stopper: Stopper,
    /// An approval mode that holds whatever the settings say.
    pub approvals: Option<Approvals>,
    pub keeps_pictures: bool,
}

pub(crate) struct Io {
    config: Config,
    children: Children,
    escape: EscapeListener,
    panel: PanelState,
    myself: ActorRef<ToSupervisor>,
    /// It holds the time limit of a pause, which ends when it is dropped.
    pause: Option<JoinSet<()>>,
    has_finished: bool,
}

impl Actor for SupervisorActor {
    type Msg = ToSupervisor;
    type State = (Supervisor, Io);
    type Arguments = (Supervisor, Config, Box<dyn Model>, Box<dyn Browser>);

    async fn pre_start(
        &self,
        myself: ActorRef<ToSupervisor>,
        (supervisor, config, model, browser): Self::Arguments,
    ) -> Result<Self::State, ActorProcessingErr> {
        let children = Children::start(&config.env, model, browser, &myself).await?;
        let (escape, panel) = Default::default();
        Ok((supervisor, Io { config, children, escape, panel, myself, pause: None, has_finished: false }))
    }

    async fn handle(
        &self,
        myself: ActorRef<ToSupervisor>,
        message: ToSupervisor,
        (supervisor, io): &mut Self::State,
    ) -> Result<(), ActorProcessingErr> {
        // Appending waits for the disk.
        tokio::task::block_in_place(|| {
            supervisor.handle(message, io);
            if supervisor.is_over() {
                myself.stop(None);
            } else if supervisor.state().families().uses_apps() {
                // macOS lets Ploy listen only with a permission, which may have come since the task began.
                io.escape.start(&io.config.env, &io.config.stopper);
            }
        });
        Ok(())
    }

    async fn handle_supervisor_evt(
        &self,
        myself: ActorRef<ToSupervisor>,
        event: SupervisionEvent,
        (supervisor, io): &mut Self::State,
    ) -> Result<(), ActorProcessingErr> {
        let SupervisionEvent::ActorFailed(failed, error) = event else { return Ok(()) };
        tracing::error!("an actor failed and is restarted: {error}");
        io.children.restart(&failed).await?;
        if let Some((ticket, _)) = supervisor.state().need() {
            let broke = fault!(
                "A part of Ploy broke and was restarted ({error}). Please report this.",
                "Uma parte do Ploy falhou e foi reiniciada ({error}). Por favor, comunica este erro."
            );
            myself.cast(ToSupervisor::ActorFailed(ticket, broke)).ok();
        }
        Ok(())
    }
}

fn limit_pause(stopper: Stopper) -> JoinSet<()> {
    JoinSet::from_iter([async move {
        tokio::time::sleep(MAX_PAUSE).await;
        stopper.stop(StopCause::Command);
    }])
}

pub fn now() -> Timestamp {
    let since_epoch = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    Timestamp(since_epoch.as_micros().try_into().unwrap_or(i64::MAX))
}

impl Log for Io {
    fn now(&self) -> Timestamp {
        now()
    }

    fn append(&mut self, step: &Step, durability: Durability) -> Result<(), Fault> {
        self.config.journal.append(self.config.task, step, durability)
    }
}

impl SupervisorIo for Io {
    fn stop_cause(&self) -> Option<StopCause> {
        self.config.stopper.cause()
    }

    fn rules(&mut self) -> Option<Rules> {
        Some(Settings::load(&self.config.env.home).ok()?.rules_under(self.config.approvals))
    }

    fn keep_picture(&mut self, ticket: Ticket, png: &[u8]) -> Result<(), Fault> {
        let Config { journal, task, keeps_pictures, .. } = &self.config;
        if *keeps_pictures { journal.keep_picture(*task, ticket, png) } else { Ok(()) }
    }

    fn publish(&mut self, step: Step, state: &State) {
        self.escape.arm(state.stops_on_escape());
        let Config { env, stopper, .. } = &self.config;
        if state.is_paused() != self.pause.is_some() {
            env.desktop.set_paused(state.is_paused());
            self.pause = state.is_paused().then(|| limit_pause(stopper.clone()));
        }
        if state.holds_replies() || step.events.iter().any(|event| matches!(event, Event::ActionFinished(_)))
        {
            env.desktop.give_back(state.is_paused());
        }
        self.panel.follow(&step, state.is_paused(), env, stopper, &self.myself);
        (self.config.env.tell)(Notification::Step(step));
    }

    fn assign(&mut self, ticket: Ticket, job: Job, lent: Unrecorded) {
        self.children.assign(ticket, job, lent);
    }

    fn tell_gate(&mut self, message: ToGate) {
        self.children.gate.cast(message).ok();
    }

    fn finish(&mut self, ending: Result<Option<Status>, Fault>) {
        (self.has_finished, self.panel) = (true, PanelState::Opened(None));
        self.config.env.stop.cancel();
        self.config.env.desktop.give_back(true);
        (self.config.env.tell)(Notification::Over(ending));
    }
}

impl Drop for Io {
    /// The front end must not wait for ever on a supervisor that has itself broken.
    fn drop(&mut self) {
        if !self.has_finished {
            self.finish(Err(fault!(
                "Ploy broke while it ran the task. `ploy resume` goes on with it. Please report this.",
                "O Ploy falhou durante a tarefa. `ploy resume` retoma-a. Por favor, comunica este erro."
            )));
        }
    }
}
