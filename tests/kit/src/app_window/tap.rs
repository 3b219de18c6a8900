//! A second voice on the debugging pipe between Ploy and its window's Chromium.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

use crate::{PATIENCE, wait_for};

/// Ploy's own messages have lower ids.
const FIRST_ID: u64 = 1_000_000_000;
const FIFOS: [&str; 4] = ["from-ploy", "to-chromium", "from-chromium", "to-ploy"];

/// Starts the real Chromium, with a window's pipe led through the test. Each window has its own FIFOs,
/// since the next may open before the last one's are closed.
const WRAPPER: &str = r#"#!/bin/sh
case "$*" in *--app=*) ;; *) exec chromium "$@" ;; esac
here=$(mktemp -d "${0%/*}/XXXXXX")
mkfifo "$here/from-ploy" "$here/to-chromium" "$here/from-chromium" "$here/to-ploy"
ln -s "$here" "${0%/*}/next"
cat <&3 >"$here/from-ploy" 4>&- &
cat <"$here/to-ploy" >&4 3<&- &
exec chromium "$@" 3<"$here/to-chromium" 4>"$here/from-chromium"
"#;

/// Makes the program that `PLOY_BROWSER` must name.
pub fn prepare(folder: &Path) -> PathBuf {
    let wrapper = folder.join("chromium");
    fs::write(folder.join("text"), WRAPPER).unwrap();
    // A copy by another process, since a file that this one had open for writing may be "busy" to run.
    assert!(Command::new("cp").arg(folder.join("text")).arg(&wrapper).status().unwrap().success());
    fs::set_permissions(&wrapper, fs::Permissions::from_mode(0o700)).unwrap();
    wrapper
}

#[derive(Default)]
struct Wire {
    to_chromium: Option<File>,
    /// Ploy's own, with the page.
    session: Option<Value>,
    complaints: Vec<String>,
}

pub struct Tap {
    wire: Arc<Mutex<Wire>>,
    replies: Receiver<Value>,
    last_id: std::cell::Cell<u64>,
}

impl Tap {
    /// Joins the next window that opens, and returns once Ploy has reached its page.
    pub fn join(folder: &Path) -> Self {
        let fifos = wait_for("Ploy to start a window", || fs::read_link(folder.join("next")).ok());
        fs::remove_file(folder.join("next")).unwrap();
        let [from_ploy, to_chromium, from_chromium, to_ploy] = FIFOS.map(|name| fifos.join(name));
        let messages = |fifo| BufReader::new(File::open(fifo).unwrap()).split(0).map_while(Result::ok);
        let (wire, (reply, replies)) = (Arc::<Mutex<Wire>>::default(), mpsc::channel());
        let (inward, outward) = (Arc::clone(&wire), Arc::clone(&wire));
        thread::spawn(move || {
            let (messages, pipe) = (messages(from_ploy), File::create(to_chromium).unwrap());
            inward.lock().unwrap().to_chromium = Some(pipe);
            messages.for_each(|message| write(&inward, message));
            inward.lock().unwrap().to_chromium = None;
        });
        thread::spawn(move || {
            let mut to_ploy = File::create(to_ploy).unwrap();
            for bytes in messages(from_chromium) {
                let message: Value = serde_json::from_slice(&bytes).unwrap_or_default();
                if message["id"].as_u64() >= Some(FIRST_ID) {
                    reply.send(message).ok();
                } else {
                    to_ploy.write_all(&[&bytes[..], &[0]].concat()).ok();
                    overhear(&message, &outward);
                }
            }
        });
        wait_for("Ploy's window", || wire.lock().unwrap().session.clone());
        Self { wire, replies, last_id: FIRST_ID.into() }
    }

    /// A command of the DevTools protocol, for the page.
    #[track_caller]
    pub fn call(&self, method: &str, params: Value) -> Result<Value, Value> {
        let (id, session) =
            (self.last_id.replace(self.last_id.get() + 1), self.wire.lock().unwrap().session.clone());
        let message = json!({ "id": id, "sessionId": session, "method": method, "params": params });
        write(&self.wire, message.to_string().into_bytes());
        let mut reply = self.replies.recv_timeout(PATIENCE).unwrap_or_else(|why| panic!("{method}: {why}"));
        if reply["error"].is_null() { Ok(reply["result"].take()) } else { Err(reply) }
    }

    /// Whether both ends have let go of the pipe.
    pub fn is_over(&self) -> bool {
        Arc::strong_count(&self.wire) == 1
    }

    /// The page's exceptions, its dialogs, what its policy had to block, and what it tried to fetch.
    pub fn complaints(&self) -> Vec<String> {
        self.wire.lock().unwrap().complaints.clone()
    }
}

fn write(wire: &Mutex<Wire>, mut message: Vec<u8>) {
    message.push(0);
    wire.lock().unwrap().to_chromium.as_mut().and_then(|pipe| pipe.write_all(&message).ok());
}

fn overhear(message: &Value, wire: &Mutex<Wire>) {
    let params = &message["params"];
    let is_local = |url: &str| url.starts_with("data:") || url.ends_with("/ploy.html");
    match message["method"].as_str().unwrap_or_default() {
        "Target.attachedToTarget" => wire.lock().unwrap().session = Some(params["sessionId"].clone()),
        "Log.entryAdded" if params["entry"]["level"] != "error" => {}
        "Network.requestWillBeSent" if params["request"]["url"].as_str().is_some_and(is_local) => {}
        "Runtime.exceptionThrown"
        | "Page.javascriptDialogOpening"
        | "Log.entryAdded"
        | "Network.requestWillBeSent" => {
            wire.lock().unwrap().complaints.push(message.to_string());
        }
        _ => {}
    }
}
