//! A bare `ploy`: the desktop app, on this platform's adapters.

use std::ffi::OsStr;
use std::process::{Command, ExitCode, Stdio};
use std::sync::{Arc, mpsc};

use ploy_actors::Stopper;
use ploy_actors::home::Home;
use ploy_actors::rerun::Rerun;
use ploy_actors::task::{Notification, TaskSpec};
use ploy_actors::undo::Undo;
use ploy_app::{Exit, Host, ModelEntry, Opening};
use ploy_candle::{Embedded, Entry};
use ploy_ports::{Desktop, LanguageModel, Progress, Stop};
use ploy_runtime::event::Driver;
use ploy_runtime::fault;
use ploy_runtime::text::{Fault, Lang};
#[cfg(target_os = "macos")]
use ploy_webkit::watch_shortcut;
#[cfg(target_os = "linux")]
use ploy_x11::watch_shortcut;
use tokio::runtime::Runtime;

use crate::context::{Context, chosen_lang};
use crate::session::{self, Session};
use crate::{notification, servers};

const OPENER: &str = if cfg!(target_os = "macos") { "open" } else { "xdg-open" };

pub fn open(ask: bool) -> Result<ExitCode, Fault> {
    let windows = Context::new().windows();
    let quit = Stopper::default();
    let host = CliHost { signals: session::runtime(&quit)?, quit };
    let opening = if ask { Opening::Request } else { Opening::Usual };
    if ploy_app::run(Home::locate()?.path(), Arc::new(host), &windows, opening)? == Exit::Relaunch {
        start_again()?;
    }
    Ok(ExitCode::SUCCESS)
}

fn start_again() -> Result<(), Fault> {
    // macOS gives a new permission only to a process that it has launched afresh from the bundle.
    if let Some(bundle) = Context::new().desktop().signed_access() {
        return bundle.reopen();
    }
    std::env::current_exe().and_then(|program| Command::new(program).spawn()).map(drop).map_err(|error| {
        fault!(
            "Ploy could not reopen itself ({error}). Open it again.",
            "O Ploy não conseguiu reabrir-se ({error}). Abre-o de novo."
        )
    })
}

struct CliHost {
    signals: Runtime,
    quit: Stopper,
}

impl Host for CliHost {
    fn lang(&self) -> Option<Lang> {
        chosen_lang()
    }

    fn desktop(&self) -> Arc<dyn Desktop> {
        Context { lang: chosen_lang().unwrap_or_default() }.desktop()
    }

    fn run(&self, spec: TaskSpec, tag: String) -> Result<bool, Fault> {
        let model = match &spec.driver {
            Driver::Model { choice, served_name, vision } => {
                session::model(choice, served_name.clone(), *vision)?
            }
            Driver::Rerun(original) => Box::new(Rerun::load(Home::locate()?.path(), original.task)?),
            Driver::Undo(task) => Box::new(Undo::load(Home::locate()?.path(), *task)?),
            Driver::Agent { .. } => {
                return Err(fault!(
                    "That task was an agent's, so only the agent can go on with it.",
                    "Essa tarefa era de um agente, por isso só ele a pode retomar."
                ));
            }
        };
        let mut session = Session::in_app(tag)?;
        let (over, is_over) = mpsc::channel();
        let tell = move |news| {
            if let Notification::Over(_) = news {
                over.send(()).ok();
            }
        };
        let task = session.start(&Context { lang: spec.lang }, spec, model, tell)?;
        Ok(task.is_some() && is_over.recv().is_ok())
    }

    fn models(&self) -> Vec<ModelEntry> {
        let automatic = session::embedded("auto").ok();
        let describe = |entry: &Entry| ModelEntry {
            name: entry.name,
            is_ready: session::embedded(entry.name).is_ok_and(|model| model.is_ready()),
            download_bytes: entry.download_bytes,
            memory_bytes: entry.memory_bytes,
            automatic: automatic
                .as_ref()
                .filter(|model| model.name() == entry.name)
                .and_then(Embedded::reason),
        };
        ploy_candle::models(&Context::new().desktop().machine()).into_iter().map(describe).collect()
    }

    fn download(&self, model: &str, progress: &(dyn Fn(Progress) + Sync), stop: &Stop) -> Result<(), Fault> {
        session::pull(session::embedded(model)?, progress, stop).map(drop)
    }

    fn remove_model(&self, model: &str) -> Result<(), Fault> {
        session::embedded(model)?.remove(&|_| {}, &Stop::new()).map(drop)
    }

    fn served_models(&self, address: &str) -> Result<Vec<String>, Fault> {
        servers::models_at(address)
    }

    fn local_servers(&self) -> Vec<(String, Vec<String>)> {
        servers::on_this_computer()
    }

    fn open(&self, place: &OsStr) -> Result<(), Fault> {
        let opener = Command::new(OPENER).arg(place).stdin(Stdio::null()).stdout(Stdio::null()).spawn();
        let mut opener = opener.map_err(|error| {
            tracing::warn!("{OPENER} did not start: {error}");
            let place = place.display();
            fault!(
                "Ploy found no program to open this with. Copy it, and open it yourself: {place}",
                "O Ploy não encontrou um programa para abrir isto. Copia-o, e abre-o tu: {place}"
            )
        })?;
        std::thread::spawn(move || opener.wait());
        Ok(())
    }

    fn notify(&self, title: &str, body: &str) {
        self.signals.block_on(notification::show(title, body));
    }

    fn watch_shortcut(&self, on_press: Box<dyn Fn() + Send>, until: Stop) -> bool {
        watch_shortcut(on_press, until).inspect_err(|fault| tracing::debug!("no shortcut: {fault}")).is_ok()
    }

    fn await_quit(&self) {
        self.signals.block_on(self.quit.token().cancelled());
    }
}
