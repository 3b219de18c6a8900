//! Runs one task in this process, for any front end: its turn, its stops and its actors.

use std::time::Duration;

use ploy_actors::Stopper;
use ploy_actors::control::RunLock;
use ploy_actors::history::expire;
use ploy_actors::home::Home;
use ploy_actors::relay::{PreviewSources, Relay};
use ploy_actors::settings::{Settings, server_key};
use ploy_actors::task::{Notification, Resources, TaskHandle, TaskSpec};
use ploy_agent::Agent;
use ploy_candle::Embedded;
use ploy_endpoint::Endpoint;
use ploy_ports::{Model, Progress, Stop};
use ploy_runtime::event::StopCause;
use ploy_runtime::text::Fault;
use ploy_runtime::{fault, text};
use rustix::process::Signal;
use tokio::runtime::Runtime;
use tokio::signal::unix::{SignalKind, signal};

use crate::context::Context;

/// How long work that was told to stop may take to notice, before the process goes on without it.
const WIND_DOWN: Duration = Duration::from_millis(50);

pub fn is_server(choice: &str) -> bool {
    choice.contains("://")
}

/// A model to run in this process, which watches this computer's state.
pub fn embedded(choice: &str) -> Result<Embedded, Fault> {
    let desktop = Context::new().desktop();
    Embedded::new(choice, std::sync::Arc::new(move || desktop.machine()), ploy_agent::examine)
}

/// Gets a model ready for its first task, mending damaged weights, and gives its name.
pub fn pull(model: Embedded, progress: &(dyn Fn(Progress) + Sync), stop: &Stop) -> Result<String, Fault> {
    model.discard_if_damaged(stop)?;
    Ok(Agent::new(model).preload(progress, stop)?.name)
}

/// A server, with the key that the person saved for it.
pub fn endpoint(address: &str, served_name: Option<String>, vision: bool) -> Result<Endpoint, Fault> {
    let saved = Home::wanted().and_then(|home| server_key::load(&home, address));
    Endpoint::with_saved_key(address, served_name, vision, saved)
}

/// The model that `--model` names.
pub fn model(choice: &str, served_name: Option<String>, vision: bool) -> Result<Box<dyn Model>, Fault> {
    Ok(match is_server(choice) {
        true => Box::new(endpoint(choice, served_name, vision)?),
        false => Box::new(Agent::new(embedded(choice)?)),
    })
}

/// A runtime on which SIGINT, SIGTERM and SIGHUP trip the stopper.
pub fn runtime(stopper: &Stopper) -> Result<Runtime, Fault> {
    let start = || {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
        let _inside = runtime.enter();
        // With a handler, a limit on file sizes is a write error and doesn't kill the process.
        drop(signal(SignalKind::from_raw(Signal::XFSZ.as_raw()))?);
        for kind in [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()] {
            let (mut signals, stopper) = (signal(kind)?, stopper.clone());
            runtime.spawn(async move { signals.recv().await.map(|()| stopper.stop(StopCause::Signal)) });
        }
        Ok(runtime)
    };
    start().map_err(|error: std::io::Error| {
        fault!("Ploy could not start: {error}", "O Ploy não conseguiu arrancar: {error}")
    })
}

pub struct Session {
    runtime: Option<Runtime>,
    pub stopper: Stopper,
    lock: Option<RunLock>,
    /// After the lock, so that the journal is in order by the time the app hears that the task has gone.
    relay: Option<Relay>,
    /// The app's name for the task, if the app started it.
    tag: Option<String>,
}

impl Session {
    /// From here on SIGINT, SIGTERM and SIGHUP stop the task.
    pub fn new() -> Result<Self, Fault> {
        let stopper = Stopper::default();
        Ok(Self { runtime: Some(runtime(&stopper)?), stopper, lock: None, relay: None, tag: None })
    }

    /// A signal quits the app and doesn't stop its task, which then waits to be resumed.
    pub fn in_app(tag: String) -> Result<Self, Fault> {
        let (runtime, stopper) = (Some(runtime(&Stopper::default())?), Stopper::default());
        Ok(Self { runtime, stopper, lock: None, relay: None, tag: Some(tag) })
    }

    /// Waits for its turn and starts the task, or gives `None` if it is stopped while it waits.
    pub fn start(
        &mut self,
        context: &Context,
        spec: TaskSpec,
        model: Box<dyn Model>,
        tell: impl Fn(Notification) + Send + Sync + 'static,
    ) -> Result<Option<TaskHandle>, Fault> {
        let home = Home::locate()?.path().to_owned();
        // Bad settings are reported before any wait.
        Settings::load(&home)?;
        let on_wait = || {
            context.warn(&text!(
                "Another task is running, so this one waits its turn. `ploy stop` stops them all.",
                "Há outra tarefa em curso, por isso esta espera pela sua vez. `ploy stop` para todas."
            ));
        };
        let (desktop, browser) = (context.desktop(), context.browser());
        let sources = PreviewSources { desktop: desktop.clone(), camera: browser.camera() };
        let relay = Relay::open(&home, &spec.start, self.tag.clone(), self.stopper.clone(), sources);
        let relay = &*self.relay.insert(relay);
        let stopper = self.stopper.clone();
        let on_stop = move || stopper.stop(StopCause::Command);
        self.lock = RunLock::acquire(&home, on_wait, on_stop, self.stopper.token())?;
        let (Some(lock), Some(runtime)) = (&self.lock, &self.runtime) else { return Ok(None) };
        expire(&home).unwrap_or_else(|fault| context.warn(&fault.0));
        let resources = Resources {
            home,
            journal: lock.journal(),
            desktop,
            workspace: Box::new(context.workspace()),
            model,
            browser,
            stopper: self.stopper.clone(),
        };
        let app = relay.clone();
        let tell = move |news| {
            app.tell(&news);
            tell(news);
        };
        runtime
            .block_on(TaskHandle::start(spec, resources, tell))
            .inspect(|task| relay.attach(task))
            .map(Some)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_timeout(WIND_DOWN);
        }
    }
}
