//! What a front end uses: start a task, follow its notifications, and answer its cards.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::Arc;

use ploy_journal::{Journal, RunState, TaskRecord};
use ploy_ports::{Browser, Desktop, Folder, Model, Workspace};
use ploy_runtime::apps::App;
use ploy_runtime::card::Answer;
use ploy_runtime::event::{Driver, Input, Step, Submission};
use ploy_runtime::fault;
use ploy_runtime::files::{Scope, mentions, nouns};
use ploy_runtime::gate::Approvals;
use ploy_runtime::ids::{Platform, TaskId, Ticket};
use ploy_runtime::machine::State;
use ploy_runtime::route::Mode;
use ploy_runtime::secrets::SecretStore;
use ploy_runtime::text::{Fault, Lang};
use ractor::{Actor, ActorRef};

use crate::environment::Environment;
pub use crate::environment::Notification;
use crate::protocol::{Supervisor, ToSupervisor, Unrecorded};
use crate::settings::Settings;
use crate::stopper::Stopper;
use crate::supervisor::{Config, SupervisorActor};

pub const PLATFORM: Platform = if cfg!(target_os = "macos") { Platform::MacOs } else { Platform::Linux };

pub enum Start {
    New {
        request: String,
        /// Overrides the routing.
        mode: Option<Mode>,
        /// Any task of the conversation that this one continues.
        after: Option<TaskId>,
        folder: Folder,
        attachments: Vec<Attachment>,
    },
    Resume(TaskId),
}

/// The most that one request brings.
pub const MAX_ATTACHMENTS: usize = 20;

#[derive(Clone)]
pub enum Attachment {
    File(PathBuf),
    /// Dropped or pasted, and so with no path. It is kept beside the task's record.
    Bytes {
        name: String,
        bytes: Arc<[u8]>,
    },
    /// The app that the person called Ploy from.
    App(App),
}

pub struct TaskSpec {
    pub start: Start,
    pub driver: Driver,
    /// Overrides the settings. A resumed task keeps the mode that it had.
    pub approvals: Option<Approvals>,
    pub lang: Lang,
}

/// What a task runs on.
pub struct Resources {
    pub home: PathBuf,
    /// From the [`RunLock`](crate::control::RunLock), which the caller keeps until the task is over.
    pub journal: Arc<Journal>,
    pub desktop: Arc<dyn Desktop>,
    pub workspace: Box<dyn Workspace>,
    pub model: Box<dyn Model>,
    pub browser: Box<dyn Browser>,
    pub stopper: Stopper,
}

pub struct TaskHandle {
    pub task: TaskId,
    /// What a resumed task had already recorded.
    pub earlier: Vec<Step>,
    supervisor: ActorRef<ToSupervisor>,
}

impl TaskHandle {
    /// Starts the actors on the current multi-threaded Tokio runtime. `tell` is called from any thread.
    pub async fn start(
        spec: TaskSpec,
        resources: Resources,
        tell: impl Fn(Notification) + Send + Sync + 'static,
    ) -> Result<Self, Fault> {
        let TaskSpec { start, driver, mut approvals, lang } = spec;
        let Resources { home, journal, desktop, workspace, model, browser, stopper } = resources;
        let settings = Settings::load(&home)?;
        let stop = stopper.token().child_token();
        let env = Arc::new(Environment {
            home,
            lang,
            desktop,
            workspace,
            kept: journal.kept_folder(),
            stop,
            tell: Box::new(tell),
        });
        let mut unrecorded = Unrecorded::default();
        unrecorded.secrets = SecretStore::new(random());

        let mut conversation = match start {
            Start::New { after: None, .. } => Vec::new(),
            Start::New { after: Some(task), .. } => journal.conversation(task)?,
            Start::Resume(task) => journal.reopen(task, |records| check_resumable(task, records))?,
        };
        let state = State::fold(conversation.iter().flat_map(|record| &record.steps));
        let (task, earlier, input) = match start {
            Start::Resume(task) => {
                approvals = Some(state.rules().approvals);
                let earlier = conversation.pop().map(|record| record.steps).unwrap_or_default();
                (task, earlier, Input::Resumed { driver, rules: settings.rules_under(approvals) })
            }
            Start::New { mut request, mode, folder, attachments, .. } => {
                let [_, _, id @ ..] = random().to_be_bytes();
                let task = TaskId(id);
                unrecorded.secrets.conceal_all([&mut request]);
                let (mut attached, mut called_from) = (Vec::new(), None);
                for (index, attachment) in attachments.into_iter().enumerate() {
                    match attachment {
                        Attachment::File(path) => attached.push(path),
                        Attachment::Bytes { name, bytes } => {
                            attached.push(journal.keep_attachment(task, index, &name, &bytes)?);
                        }
                        Attachment::App(app) => called_from = Some(app),
                    }
                }
                // Only the person can add to the working folder.
                let named = if matches!(driver, Driver::Agent { .. }) {
                    Vec::new()
                } else {
                    [mentions(&request), vec![nouns(&request)]].concat()
                };
                let scope =
                    Scope { called_from, ..env.workspace.scope(&folder, &env.home, &named, &attached)? };
                let named_apps = if mode.is_none() {
                    env.catalogue(&mut unrecorded).named_in(&request, lang)
                } else {
                    Vec::new()
                };
                let conversation = conversation.first().map_or(task, |first| first.id);
                let rules = settings.rules_under(approvals);
                let submission = Submission {
                    task,
                    conversation,
                    request,
                    mode,
                    driver,
                    rules,
                    lang,
                    platform: PLATFORM,
                    named_apps,
                    today: jiff::ZonedDateTime::now().date().to_string(),
                    scope,
                };
                (task, Vec::new(), Input::Submitted(Box::new(submission)))
            }
        };

        let keeps_pictures = settings.keep_screenshots;
        let stopped = env.stop.clone().cancelled_owned();
        let config = Config { env, task, journal, stopper, approvals, keeps_pictures };
        let arguments = (Supervisor::new(state, unrecorded), config, model, browser);
        let (supervisor, _) = Actor::spawn(None, SupervisorActor, arguments).await.map_err(|error| {
            fault!("Ploy could not start: {error}", "O Ploy não conseguiu arrancar: {error}")
        })?;
        let running = Self { task, earlier, supervisor: supervisor.clone() };
        running.send(ToSupervisor::Begin(input));
        tokio::spawn(async move {
            stopped.await;
            supervisor.cast(ToSupervisor::Stopped).ok();
        });
        Ok(running)
    }

    /// A bad answer comes back as a warning, and changes nothing.
    pub fn answer(&self, card: Ticket, answer: Answer) {
        self.send(ToSupervisor::Answer(card, answer));
    }

    /// Reaches the supervisor, for a second front end.
    pub(crate) fn messenger(&self) -> impl Fn(ToSupervisor) + Send + Sync + use<> {
        let supervisor = self.supervisor.clone();
        move |message| drop(supervisor.cast(message))
    }

    /// Nobody is there from now on, so asking is refusing.
    pub fn leave(&self) {
        self.send(ToSupervisor::Unattended);
    }

    fn send(&self, message: ToSupervisor) {
        // A task that is over needs no telling.
        self.supervisor.cast(message).ok();
    }
}

/// Only a conversation's last task can go on, since each later task was decided from the earlier ones.
pub fn check_resumable(task: TaskId, conversation: &[TaskRecord]) -> Result<(), Fault> {
    let record = conversation.iter().find(|record| record.id == task);
    if record.is_some_and(|record| record.imported) {
        Err(fault!(
            "Task {task} was imported. It can be read and replayed, but never resumed.",
            "A tarefa {task} foi importada. Pode ser lida e reproduzida, mas nunca retomada."
        ))
    } else if record.is_some_and(|record| matches!(record.state, RunState::Ended(_))) {
        Err(fault!(
            "Task {task} has ended. To go on from it, use `ploy run --continue {task} REQUEST`.",
            "A tarefa {task} já terminou. Para continuar a partir dela, usa `ploy run --continue {task} PEDIDO`."
        ))
    } else if record.is_some_and(|record| record.state == RunState::Running) {
        Err(fault!(
            "Task {task} is running, so there is nothing to resume. `ploy stop` stops it.",
            "A tarefa {task} está em curso, por isso não há nada para retomar. `ploy stop` para-a."
        ))
    } else if conversation.last().is_none_or(|last| last.id != task) {
        Err(fault!(
            "The conversation of task {task} has moved on. To add to it, use `ploy run --continue {task} REQUEST`.",
            "A conversa da tarefa {task} já avançou. Para a continuar, usa `ploy run --continue {task} PEDIDO`."
        ))
    } else {
        Ok(())
    }
}

/// The standard library seeds each of these from the system's randomness.
fn random() -> u64 {
    RandomState::new().hash_one(())
}

/// The folder of an earlier task, for one that undoes or repeats it. An older release recorded none.
pub(crate) fn folder_of(scope: &Scope) -> Folder {
    if scope.working.is_empty() { Folder::Usual } else { Folder::Chosen(scope.working.clone().into()) }
}
