//! The app's window on Linux: a Chromium `--app` window, with a process and a profile of its own.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use ploy_ports::{PAGE_RECEIVES, PAGE_SENDS, Stop, Window, WindowNews, Windows};
use ploy_runtime::fault;
use ploy_runtime::text::Fault;
use serde_json::{Value, json};

use crate::outbox::Outbox;
use crate::pipe::{Listener, Pipe};
use crate::process::{PAGE_FILE, Process, Purpose};
use crate::program::find;

pub struct AppWindows {
    /// The program that the person chose, if any.
    pub program: Option<PathBuf>,
}

impl Windows for AppWindows {
    fn open(
        &self,
        html: &str,
        size: [u32; 2],
        hear: Box<dyn Fn(WindowNews) + Send>,
    ) -> Result<Box<dyn Window>, Fault> {
        let (process, input, output) =
            Process::start(&find(self.program.as_deref())?, Purpose::Window(html, size))?;
        let session = Arc::<Mutex<Value>>::default();
        let page = Page { hear, target: Value::Null, session: Arc::clone(&session), url: Value::Null };
        let pipe = Pipe::heard_by(Some(Box::new(page)), input, output);
        if pipe.call("Target.setDiscoverTargets", json!({"discover": true}), &Stop::new()).is_err()
            && !pipe.is_open()
        {
            return Err(process.complaints.add_to(fault!(
                "Ploy's window closed as it opened. Start Ploy inside a desktop session, and check the browser with `ploy doctor`, or use `ploy run REQUEST` in a terminal.",
                "A janela do Ploy fechou-se ao abrir. Inicia o Ploy dentro de uma sessão gráfica e verifica o navegador com `ploy doctor`, ou usa `ploy run PEDIDO` num terminal."
            )));
        }
        Ok(Box::new(AppWindow { pipe, session, _process: process }))
    }
}

struct AppWindow {
    pipe: Pipe,
    session: Arc<Mutex<Value>>,
    _process: Process,
}

impl AppWindow {
    fn tell(&self, method: &str, params: Value) {
        let session = self.session.lock().unwrap_or_else(PoisonError::into_inner).clone();
        self.pipe.with_tab(|_, out| _ = out.send(&session, method, params));
    }
}

impl Window for AppWindow {
    fn post(&self, message: &Value) {
        // As a string, which an engine reads faster than a literal, and in which no key is special.
        let script = format!("{PAGE_RECEIVES}({})", Value::from(message.to_string()));
        self.tell("Runtime.evaluate", json!({"expression": script}));
    }

    fn bring_forward(&self) {
        self.tell("Page.bringToFront", json!({}));
    }
}

/// Gives the page its channel, and keeps every other page from having it.
struct Page {
    hear: Box<dyn Fn(WindowNews) + Send>,
    target: Value,
    session: Arc<Mutex<Value>>,
    url: Value,
}

impl Listener for Page {
    fn hear(&mut self, message: &Value, out: &mut Outbox) {
        let (params, about) = (&message["params"], &message["params"]["targetInfo"]);
        let is_the_page = about["type"] == "page"
            && about["url"].as_str().is_some_and(|url| url.starts_with("file:") && url.ends_with(PAGE_FILE));
        match message["method"].as_str().unwrap_or_default() {
            "Target.targetCreated" | "Target.targetInfoChanged" if self.target.is_null() && is_the_page => {
                (self.target, self.url) = (about["targetId"].clone(), about["url"].clone());
                out.tell("Target.attachToTarget", json!({"targetId": self.target, "flatten": true}));
            }
            "Target.attachedToTarget" if about["targetId"] == self.target => {
                let session = &params["sessionId"];
                *self.session.lock().unwrap_or_else(PoisonError::into_inner) = session.clone();
                let announce = format!("dispatchEvent(new Event('{PAGE_SENDS}'))");
                // For Paste in the page's own menu. This browser holds no other page.
                out.tell("Browser.grantPermissions", json!({"permissions": ["clipboardReadWrite"]}));
                out.send(session, "Page.enable", json!({}));
                out.send(session, "Runtime.enable", json!({}));
                out.send(session, "Runtime.addBinding", json!({"name": PAGE_SENDS}));
                out.send(session, "Runtime.evaluate", json!({"expression": announce}));
            }
            "Runtime.bindingCalled" if !self.url.is_null() => {
                (self.hear)(WindowNews::Message(params["payload"].as_str().unwrap_or_default().to_owned()));
            }
            "Page.frameNavigated" if params["frame"]["url"] != self.url => self.close(),
            "Target.targetDestroyed" | "Target.targetCrashed" if params["targetId"] == self.target => {
                self.close()
            }
            _ => {}
        }
    }
}

impl Page {
    fn close(&mut self) {
        self.url = Value::Null;
        (self.hear)(WindowNews::Closed);
    }
}

impl Drop for Page {
    /// The pipe has closed.
    fn drop(&mut self) {
        self.close();
    }
}
