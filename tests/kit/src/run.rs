//! A running task: its events as they come, and its standard input.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use rustix::process::{Pid, Signal};
use serde_json::{Value, json};

use crate::model::SCRIPT_PANICKED;
use crate::{PATIENCE, Ploy, wait_for, wait_until};

pub struct Run {
    ploy: Ploy,
    child: Child,
    lines: Receiver<String>,
    events: Vec<Value>,
    stderr: Arc<Mutex<String>>,
    stderr_reader: JoinHandle<()>,
    patience: Duration,
}

fn each_line(pipe: impl Read + Send + 'static, take: impl FnMut(String) + Send + 'static) -> JoinHandle<()> {
    thread::spawn(move || BufReader::new(pipe).lines().map_while(Result::ok).for_each(take))
}

impl Run {
    /// Starts a command that prints the events of a task in this Ploy's home.
    pub fn start(ploy: Ploy, mut command: Command) -> Self {
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        each_line(child.stdout.take().unwrap(), move |line| drop(sender.send(line)));
        let stderr = Arc::new(Mutex::new(String::new()));
        let sink = stderr.clone();
        let stderr_reader = each_line(child.stderr.take().unwrap(), move |line| {
            sink.lock().unwrap().push_str(&(line + "\n"))
        });
        Self { ploy, child, lines, events: Vec::new(), stderr, stderr_reader, patience: PATIENCE }
    }

    /// Allows longer between two events, for a real model.
    pub fn patient(mut self, patience: Duration) -> Self {
        self.patience = patience;
        self
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// The next event, or `None` once Ploy has closed its output.
    #[track_caller]
    pub fn next_event(&mut self) -> Option<Value> {
        let line = match self.lines.recv_timeout(self.patience) {
            Err(RecvTimeoutError::Timeout) => panic!("ploy went quiet"),
            line => line.ok()?,
        };
        let event: Value = serde_json::from_str(&line).unwrap_or_else(|_| panic!("not an event: {line}"));
        // The test runner shows this only for a test that fails.
        if !crate::bench::is_running() {
            println!("{line:.1500}");
        }
        self.events.push(event.clone());
        Some(event)
    }

    /// Reads on to the next event of this type.
    #[track_caller]
    pub fn until(&mut self, kind: &str) -> Value {
        let event = std::iter::from_fn(|| self.next_event()).find(|event| event["type"] == kind);
        event.unwrap_or_else(|| panic!("ploy ended with no {kind}: {}", self.stderr()))
    }

    /// Waits for the next card and answers it with an option. It gives the card.
    #[track_caller]
    pub fn answer(&mut self, option: &str) -> Value {
        let card = self.until("card_opened");
        self.send(json!({ "card": card["card"], "option": option }));
        card
    }

    /// Writes a line to its standard input.
    pub fn send(&mut self, line: impl ToString) {
        let input = self.child.stdin.as_mut().expect("its input is open");
        input.write_all((line.to_string() + "\n").as_bytes()).unwrap();
    }

    pub fn close_input(&mut self) {
        self.child.stdin = None;
    }

    pub fn signal(&self, signal: Signal) {
        rustix::process::kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    /// What it has written to standard error so far.
    pub fn stderr(&self) -> String {
        self.stderr.lock().unwrap().clone()
    }

    /// Ends its input, so that further cards are refused, waits for it to exit, and replays its task.
    #[track_caller]
    pub fn finish(mut self) -> Ended {
        self.close_input();
        self.wait()
    }

    /// Like `finish`, answering every further card with this option.
    #[track_caller]
    pub fn finish_answering(mut self, option: &str) -> Ended {
        while let Some(event) = self.next_event() {
            if event["type"] == "card_opened" {
                self.send(json!({ "card": event["card"], "option": option }));
            }
        }
        self.wait()
    }

    /// A crash. What was recorded until then must still replay.
    #[track_caller]
    pub fn kill(self) -> Ended {
        self.signal(Signal::KILL);
        self.wait()
    }

    /// Like `finish`, with its input left open.
    #[track_caller]
    pub fn wait(self) -> Ended {
        let ploy = self.ploy.clone();
        let ended = self.wait_without_replay();
        if !ended.events.is_empty() {
            ploy.assert_replays(ended.task());
        }
        ended
    }

    /// For timing a run, or for a journal that the test has broken.
    #[track_caller]
    pub fn wait_without_replay(mut self) -> Ended {
        while self.next_event().is_some() {}
        let code = wait_for("ploy to exit", || self.child.try_wait().unwrap()).code();
        wait_until("everything that ploy started to let go of its standard error", || {
            self.stderr_reader.is_finished()
        });
        let ended = Ended { code, events: std::mem::take(&mut self.events), stderr: self.stderr() };
        assert_ne!(code, Some(101), "ploy panicked");
        assert!(
            !ended.events.iter().any(|event| event.to_string().contains(SCRIPT_PANICKED)),
            "{SCRIPT_PANICKED}"
        );
        ended
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        print!("{}", self.stderr());
    }
}

#[derive(Clone, Debug)]
pub struct Ended {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub events: Vec<Value>,
    pub stderr: String,
}

impl Ended {
    #[track_caller]
    pub fn task(&self) -> &str {
        self.events.first().and_then(|event| event["task"].as_str()).expect("no task was started")
    }

    /// The events of one type.
    pub fn all(&self, kind: &str) -> Vec<&Value> {
        self.events.iter().filter(|event| event["type"] == kind).collect()
    }

    /// One text field of each event of a type.
    pub fn field(&self, kind: &str, name: &str) -> Vec<&str> {
        self.all(kind).iter().map(|event| event[name].as_str().unwrap_or_default()).collect()
    }

    pub fn cards(&self) -> Vec<&Value> {
        self.all("card_opened")
    }

    /// Each call's outcome.
    pub fn outcomes(&self) -> Vec<&str> {
        self.field("action_finished", "outcome")
    }

    /// What the model was told of each call.
    pub fn told(&self) -> Vec<&str> {
        self.field("action_finished", "text")
    }

    #[track_caller]
    fn end(&self) -> &Value {
        self.all("task_ended").pop().unwrap_or_else(|| panic!("the task did not end: {}", self.stderr))
    }

    #[track_caller]
    pub fn status(&self) -> &str {
        self.end()["status"].as_str().unwrap()
    }

    #[track_caller]
    pub fn answer(&self) -> &str {
        self.end()["answer"].as_str().unwrap()
    }

    /// The result's notes, one a line.
    #[track_caller]
    pub fn notes(&self) -> String {
        self.end()["notes"]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(Value::as_str)
            .collect::<Vec<_>>()
            .join("\n")
    }
}
