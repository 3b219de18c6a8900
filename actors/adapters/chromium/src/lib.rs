//! Ploy's browser and the app's window on Linux: each a Chromium, driven over its debugging pipe.

mod camera;
mod complaints;
mod display;
mod input;
mod outbox;
mod pipe;
mod process;
mod profile;
mod program;
mod proxy;
mod session;
mod system_proxy;
mod tab;
mod window;
mod worlds;

use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

use ploy_ports::{Browser, Camera, LoadFilter, News, Order, Stop};
use ploy_runtime::fault;
use ploy_runtime::text::Fault;
use serde_json::json;

use camera::Screencast;
use pipe::Pipe;
use process::{Process, Purpose};
use program::find;
use proxy::Proxy;
use tab::Tab;
pub use window::AppWindows;

/// Starts the browser and ends it again, and gives its path and version.
pub fn try_starting(chosen: Option<&Path>) -> Result<String, Fault> {
    let program = find(chosen)?;
    let (process, input, output) = Process::start(&program, Purpose::Browser(&[]))?;
    let pipe = Pipe::new(input, output);
    let ask =
        |method, params| pipe.call(method, params, &Stop::new()).map_err(|it| explain(it, &pipe, &process));
    ask("Target.createTarget", json!({"url": "about:blank"}))?;
    let version = ask("Browser.getVersion", json!({}))?;
    Ok(format!("{}, {}", program.path.display(), version["product"].as_str().unwrap_or_default()))
}

fn explain(fault: Fault, pipe: &Pipe, process: &Process) -> Fault {
    if pipe.is_open() { fault } else { process.complaints.add_to(fault) }
}

pub struct Chromium {
    /// The program that the person chose, if any.
    program: Option<PathBuf>,
    running: Option<(Pipe, Process)>,
    /// The flags that it was started with for the person's own proxy, which takes the place of Ploy's.
    proxy_flags: Vec<String>,
    screencast: Screencast,
}

impl Chromium {
    pub fn new(program: Option<PathBuf>) -> Self {
        Self { program, running: None, proxy_flags: Vec::new(), screencast: Screencast::default() }
    }

    fn open_tab(
        &self,
        pipe: &Pipe,
        news: Sender<News>,
        filter: LoadFilter,
        stop: &Stop,
    ) -> Result<(), Fault> {
        let proxy = self.proxy_flags.is_empty().then(|| Proxy::start(filter.clone())).transpose().map_err(
            |error| {
                fault!(
                    "The browser needs a port on 127.0.0.1, and could not open one: {error}",
                    "O navegador precisa de uma porta em 127.0.0.1, e não a conseguiu abrir: {error}"
                )
            },
        )?;
        // Unless it is told so, Chromium reaches loopback directly.
        let route = proxy
            .as_ref()
            .map_or(json!({}), |proxy| json!({"proxyServer": proxy.url(), "proxyBypassList": "<-loopback>"}));
        // Its own context keeps cookies in memory, and drops them when it is disposed of.
        let context = pipe.call("Target.createBrowserContext", route, stop)?["browserContextId"].take();
        let downloads = json!({"behavior": "deny", "browserContextId": context, "eventsEnabled": true});
        pipe.tell("Browser.setDownloadBehavior", downloads);
        let blank = json!({"url": "about:blank", "browserContextId": context});
        let target = pipe.call("Target.createTarget", blank, stop)?["targetId"].take();
        let attach = json!({"targetId": target, "flatten": true});
        let session = pipe.call("Target.attachToTarget", attach, stop)?["sessionId"].take();
        let agent = pipe.call("Browser.getVersion", json!({}), stop)?["userAgent"].take();
        let agent = agent.as_str().unwrap_or_default().to_owned();
        pipe.with_tab(|tab, out| {
            session::prepare(&session, &agent, out);
            *tab = Some(Tab::new(context, target, session, agent, news, filter, proxy));
        });
        Ok(())
    }
}

impl Browser for Chromium {
    fn open(&mut self, news: Sender<News>, filter: LoadFilter, stop: &Stop) -> Result<(), Fault> {
        self.close();
        let running = match self.running.take().filter(|(pipe, _)| pipe.is_open()) {
            Some(running) => running,
            None => {
                self.proxy_flags = system_proxy::flags();
                let (process, input, output) =
                    Process::start(&find(self.program.as_deref())?, Purpose::Browser(&self.proxy_flags))?;
                let pipe = Pipe::new(input, output);
                // On the browser as a whole, this also sees the requests of frames, workers and pop-ups.
                let patterns = json!([{}, {"resourceType": "Document", "requestStage": "Response"}]);
                pipe.tell("Fetch.enable", json!({"patterns": patterns, "handleAuthRequests": true}));
                pipe.tell("Target.setDiscoverTargets", json!({"discover": true}));
                (pipe, process)
            }
        };
        self.open_tab(&running.0, news, filter, stop)
            .map_err(|fault| explain(fault, &running.0, &running.1))?;
        self.screencast.follow(&running.0);
        self.running = Some(running);
        Ok(())
    }

    fn order(&mut self, order: Order) {
        if let Some((pipe, _)) = &self.running {
            pipe.with_tab(|tab, out| tab.iter_mut().for_each(|tab| tab.obey(&order, out)));
        }
    }

    fn can_hold_loads(&self) -> bool {
        true
    }

    fn camera(&self) -> Option<Box<dyn Camera>> {
        Some(Box::new(self.screencast.clone()))
    }

    fn close(&mut self) {
        if let Some((pipe, _)) = &self.running {
            pipe.with_tab(|tab, out| tab.take().into_iter().for_each(|tab| tab.close(out)));
        }
    }
}
