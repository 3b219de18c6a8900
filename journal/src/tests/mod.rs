//! The journal on a real disk and real sled.

mod damage;
mod exports;
mod forgetting;
mod generate;
mod keeping;
mod layout;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ploy_runtime::event::{Driver, Event, Input, Reply, Status, Step, Submission};
use ploy_runtime::ids::{TaskId, Ticket, Timestamp};
use ploy_runtime::screen::{Element, Handle, Observation, Rect, Role};
use ploy_runtime::stored::RULES_VERSION;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;
use tempfile::TempDir;

use crate::codec::{self, StoredStep};
use crate::flaw::Flaw;
use crate::frame::Body;
use crate::{Durability, Journal, RunState};

/// How many times the usual number of cases to try.
fn effort() -> usize {
    std::env::var("PLOY_FUZZ").map_or(1, |times| times.parse().unwrap())
}

pub(crate) fn seeded() -> Config {
    let cases = 256 * effort() as u32;
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn encode(step: &Step) -> Vec<u8> {
    codec::encode(&StoredStep::new(step, RULES_VERSION)).unwrap()
}

fn decode(bytes: &[u8]) -> Result<Step, Flaw> {
    codec::decode(Body::current(bytes)).map(|step: StoredStep| step.into_parts().0)
}

/// The path of something that `old` has and `new` doesn't. Texts may differ, as flags gain names.
pub(crate) fn lost_field(old: &Value, new: &Value) -> Option<String> {
    let within = |key: String, old, new: Option<&Value>| {
        new.map_or(Some(String::new()), |new| lost_field(old, new)).map(|path| format!("/{key}{path}"))
    };
    match old {
        Value::Object(fields) => fields.iter().find_map(|(key, old)| within(key.clone(), old, new.get(key))),
        Value::Array(items) => {
            items.iter().enumerate().find_map(|(at, old)| within(at.to_string(), old, new.get(at)))
        }
        Value::String(_) if new.is_string() => None,
        _ => (old != new).then(String::new),
    }
}

fn fresh() -> (TempDir, Journal) {
    let home = tempfile::tempdir().unwrap();
    let journal = Journal::new(home.path());
    (home, journal)
}

fn id(number: u8) -> TaskId {
    TaskId([0xab, number, 0, 0, 0, number])
}

fn submitted(task: TaskId, conversation: TaskId, request: &str) -> Step {
    let submission = Submission {
        task,
        conversation,
        request: request.into(),
        mode: None,
        driver: Driver::Agent { sites: Vec::new() },
        rules: Default::default(),
        lang: Default::default(),
        platform: Default::default(),
        named_apps: Vec::new(),
        today: "2026-01-31".into(),
        scope: Default::default(),
    };
    Step { at: Timestamp(1), events: vec![Event::Received(Input::Submitted(Box::new(submission)))] }
}

/// A window of `count` elements that don't resemble each other, of which `turn` changes one.
fn saw(turn: u32, count: u32) -> Step {
    let element = |number: u32| {
        let noise =
            crc32fast::hash(&(number + if number == turn % count { turn << 16 } else { 0 }).to_le_bytes());
        let bounds = Rect { x: (noise % 1900) as i32, y: (noise % 1013) as i32, width: 80, height: 24 };
        let label = format!("Item {noise:x} {noise}");
        Element {
            handle: Handle(number),
            role: Role::Button,
            label,
            bounds: Some(bounds),
            ..Default::default()
        }
    };
    let screen = Arc::new(Observation { elements: (0..count).map(element).collect(), ..Default::default() });
    Step { at: Timestamp(2), events: vec![Event::Received(Input::Replied(Ticket(turn), Reply::Saw(screen)))] }
}

fn ended(at: i64) -> Step {
    let end = Event::TaskEnded {
        status: Status::Answered,
        answer: Default::default(),
        notes: Default::default(),
        findings: Default::default(),
    };
    Step { at: Timestamp(at), events: vec![Event::Received(Input::Replied(Ticket(0), Reply::TimedOut)), end] }
}

fn write(journal: &Journal, task: TaskId, steps: &[Step]) {
    steps.iter().for_each(|step| journal.append(task, step, Durability::Buffered).unwrap());
}

/// Records a whole short task, and moves it to the store.
fn record(journal: &Journal, task: TaskId, conversation: TaskId, request: &str) -> Vec<Step> {
    let steps = vec![submitted(task, conversation, request), saw(task.0[1].into(), 12), ended(3)];
    write(journal, task, &steps);
    journal.checkpoint().unwrap();
    steps
}

fn steps_of(journal: &Journal, task: TaskId) -> Vec<Step> {
    journal.conversation(task).unwrap().into_iter().find(|record| record.id == task).unwrap().steps
}

fn listed(journal: &Journal) -> Vec<(TaskId, RunState)> {
    journal.lock().unwrap().list().unwrap().iter().map(|task| (task.id, task.state)).collect()
}

/// Every file and folder under this one.
fn tree(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| [if path.is_dir() { tree(&path) } else { Vec::new() }, vec![path]].concat())
        .collect()
}

fn contents(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let files = tree(folder).into_iter().filter(|path| path.is_file());
    files.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

fn put_back(home: &Path, files: &[(PathBuf, Vec<u8>)]) {
    fs::remove_dir_all(home.join("journal")).unwrap();
    for (path, bytes) in files {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
}

fn holds(haystack: &[u8], needle: &[u8]) -> bool {
    haystack.windows(needle.len()).any(|window| window == needle)
}
