//! The DevTools protocol over a pipe: JSON messages, each ended by a zero byte.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdin, ChildStdout};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use ploy_ports::Stop;
use ploy_runtime::fault;
use ploy_runtime::text::Fault;
use serde_json::Value;

use crate::outbox::Outbox;
use crate::tab::Tab;

/// The longest wait for Chromium to start or to open a tab.
const CALL_LIMIT: Duration = Duration::from_secs(30);
const STOP_CHECK: Duration = Duration::from_millis(20);

/// Hears what is for no caller and no tab. It is dropped when the pipe closes.
pub trait Listener: Send {
    fn hear(&mut self, message: &Value, out: &mut Outbox);
}

struct Shared {
    out: Outbox,
    tab: Option<Tab>,
    callers: HashMap<u64, Sender<Value>>,
    is_open: bool,
}

#[derive(Clone)]
pub struct Pipe(Arc<Mutex<Shared>>);

impl Pipe {
    pub fn new(input: ChildStdin, output: ChildStdout) -> Self {
        Self::heard_by(None, input, output)
    }

    pub fn heard_by(listener: Option<Box<dyn Listener>>, mut input: ChildStdin, output: ChildStdout) -> Self {
        let (messages, to_write) = mpsc::channel::<String>();
        thread::spawn(move || to_write.iter().try_for_each(|message| input.write_all(message.as_bytes())));
        let out = Outbox::new(messages);
        let pipe =
            Self(Arc::new(Mutex::new(Shared { out, tab: None, callers: HashMap::new(), is_open: true })));
        let reader = pipe.clone();
        thread::spawn(move || reader.read(output, listener));
        pipe
    }

    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn read(&self, output: ChildStdout, mut listener: Option<Box<dyn Listener>>) {
        for bytes in BufReader::with_capacity(1 << 16, output).split(0).map_while(Result::ok) {
            let Some(message) = parse(&bytes) else { continue };
            let Shared { out, tab, callers, .. } = &mut *self.lock();
            match (message["id"].as_u64().and_then(|id| callers.remove(&id)), tab) {
                (Some(caller), _) => drop(caller.send(message)),
                (None, Some(tab)) => tab.hear(message, out),
                (None, None) => listener.iter_mut().for_each(|listener| listener.hear(&message, out)),
            }
        }
        let mut shared = self.lock();
        shared.is_open = false;
        shared.callers.clear();
        // Dropping the tab ends its news, which is how a dead engine shows.
        shared.tab = None;
    }

    pub fn is_open(&self) -> bool {
        self.lock().is_open
    }

    pub fn with_tab(&self, work: impl FnOnce(&mut Option<Tab>, &mut Outbox)) {
        if let Shared { out, tab, is_open: true, .. } = &mut *self.lock() {
            work(tab, out);
        }
    }

    pub fn tell(&self, method: &str, params: Value) {
        self.lock().out.tell(method, params);
    }

    /// Sends a command to the browser itself, and waits for its result.
    pub fn call(&self, method: &str, params: Value, stop: &Stop) -> Result<Value, Fault> {
        let (caller, answers) = mpsc::channel();
        {
            let mut shared = self.lock();
            let id = shared.out.tell(method, params);
            let caller = shared.is_open.then_some((id, caller));
            shared.callers.extend(caller);
        }
        let deadline = Instant::now() + CALL_LIMIT;
        while Instant::now() < deadline && !stop.is_cancelled() {
            match answers.recv_timeout(STOP_CHECK) {
                Ok(mut answer) if answer["result"].is_object() => return Ok(answer["result"].take()),
                Err(RecvTimeoutError::Timeout) => {}
                Ok(_) | Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        Err(fault!(
            "The browser quit or didn't answer as it started. Check that Chromium runs. PLOY_BROWSER can name another of its family.",
            "O navegador terminou ou não respondeu ao arrancar. Confirma que o Chromium funciona. PLOY_BROWSER pode indicar outro da mesma família."
        ))
    }
}

/// A page can put half of a surrogate pair in a message, which JSON allows and Rust's strings don't.
/// Such a message must still be answered, so it is read with its surrogates replaced.
fn parse(bytes: &[u8]) -> Option<Value> {
    let mended = || serde_json::from_str(&String::from_utf8_lossy(bytes).replace("\\ud", "\\uf")).ok();
    serde_json::from_slice(bytes).ok().or_else(mended)
}
