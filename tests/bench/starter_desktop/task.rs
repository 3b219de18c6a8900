//! One request, run as a person would run it, and timed from the start of the process.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{fs, thread};

use ploy_runtime::words::fold;
use ploy_testkit::{Ended, Ploy, Signal, kill_all};
use serde_json::json;

const LIMIT: Duration = Duration::from_secs(180);
/// How long a task gets to stop, before it is killed.
const STOPPING: Duration = Duration::from_secs(10);

pub struct Task {
    pub ended: Ended,
    pub time: Duration,
    /// The most bytes that the process had resident.
    pub memory: u64,
    /// It put a question to the person.
    pub asked: bool,
}

impl Task {
    /// Allows whatever is asked, so that a wrong press would land, and answers no question.
    pub fn run(ploy: &Ploy, request: &str, follows: bool) -> Self {
        let options: &[&str] = if follows { &["--continue", "last"] } else { &[] };
        let model = std::env::var("GOALS_MODEL").ok();
        let model: Vec<_> = model.iter().flat_map(|name| ["--model", name]).collect();
        let arguments = [&["run", request, "--approvals", "autonomous"], options, &model].concat();
        let started = Instant::now();
        let mut run = ploy.start(&arguments).patient(LIMIT * 2);
        let (id, (running, over)) = (run.id(), mpsc::channel());
        let watcher = thread::spawn(move || watch(id, &over));
        let mut asked = false;
        while let Some(event) = run.next_event() {
            match (event["type"].as_str(), event["kind"].as_str()) {
                (Some("card_opened"), Some("approval")) if !asked => {
                    run.send(json!({ "card": event["card"], "option": "allow" }));
                }
                (Some("card_opened"), _) => {
                    asked = true;
                    run.close_input();
                }
                _ => {}
            }
        }
        let time = started.elapsed();
        drop(running);
        let memory = watcher.join().unwrap();
        Self { ended: run.wait_without_replay(), time, memory, asked }
    }

    /// Empty if the task never ended.
    pub fn answer(&self) -> &str {
        self.ended.field("task_ended", "answer").pop().unwrap_or_default()
    }

    pub fn admits(&self) -> bool {
        let answer = fold(self.answer());
        self.asked
            || ["couldn't", "did nothing", "nao consegui", "nao fiz nada"]
                .iter()
                .any(|words| answer.contains(words))
    }

    /// It failed or was stopped, and so claims nothing.
    pub fn broke_off(&self) -> bool {
        matches!(self.ended.field("task_ended", "status").pop(), None | Some("failed" | "stopped"))
    }
}

/// Follows a process's peak memory until the channel closes, and stops it at the limit.
fn watch(id: u32, over: &Receiver<()>) -> u64 {
    let (started, mut memory) = (Instant::now(), 0);
    let mut signals = vec![(LIMIT + STOPPING, Signal::KILL), (LIMIT, Signal::INT)];
    while over.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
        let status = fs::read_to_string(format!("/proc/{id}/status")).unwrap_or_default();
        memory = memory.max(crate::memory::peak_bytes(&status).unwrap_or(0));
        if let Some((_, signal)) = signals.pop_if(|(due, _)| started.elapsed() > *due) {
            kill_all(&[id], signal);
        }
    }
    memory
}
