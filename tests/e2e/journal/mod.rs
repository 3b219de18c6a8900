//! The journal and all that rests on it, through the real binary.

mod clock;
mod commands;
mod crashes;
mod full_disk;
mod permission;
mod replay;
mod rerun;
mod resume;
mod samples;
mod turns;

use std::fs;
use std::path::{Path, PathBuf};

use ploy_testkit::*;

const AUTONOMOUS: &[&str] = &["--approvals", "autonomous"];
const COMPUTER: &[&str] = &["--mode", "computer"];
const NAMES: [&str; 3] = ["Ana", "Rui", "Eva"];

/// A chat task that gets this answer.
fn chat(ploy: &Ploy, request: &str, answer: &str, options: &[&str]) -> Ended {
    ploy.run(&Model::script([say(answer)]), request, options).finish()
}

/// A chat task that is waiting for a model that never answers.
fn hanging(ploy: &Ploy, request: &str) -> (Run, Model) {
    let model = Model::script([Step::Hang]);
    let run = ploy.run(&model, request, &[]);
    model.await_requests(1);
    (run, model)
}

/// Each task's request and status, oldest first.
fn listed(ploy: &Ploy) -> Vec<String> {
    let tasks = ploy.output(&["journal", "list", "--json"]).json_lines();
    tasks.iter().map(|task| format!("{}: {}", text(&task["request"]), text(&task["status"]))).collect()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// Starts an app with a Send button for each name, and gives its process id.
fn open_outbox(desktop: &Desktop, names: &[&str]) -> u32 {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/outbox.py");
    let app = desktop.spawn("/usr/bin/python3", &[&[script], names].concat());
    desktop.await_window("Outbox");
    app
}

fn outbox() -> Desktop {
    let desktop = Desktop::start();
    open_outbox(&desktop, &NAMES);
    desktop
}

fn send(name: &str) -> Step {
    click("button", &format!("Send to {name}"))
}

/// Each name that the app has sent to, by its own log.
fn presses(desktop: &Desktop) -> Vec<String> {
    let log = fs::read_to_string(desktop.home().join("fixture.log")).unwrap_or_default();
    log.lines().map(str::to_owned).collect()
}

/// The same numbers on every run.
fn draw(seed: &mut u64, limit: u64) -> u64 {
    *seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
    (*seed >> 33) % limit
}

/// Every file under a folder.
fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] })
        .filter(|path| path.is_file())
        .collect()
}

/// Imports a task's export into a new home, with its steps changed and its checksums right.
fn altered(ploy: &Ploy, task: &str, change: impl Fn(String) -> String) -> Ploy {
    let journal = ploy_journal::Journal::new(ploy.home());
    let mut bytes = Vec::new();
    let mut export = ploy_journal::Export::start(&mut bytes).unwrap();
    for record in journal.conversation(journal.resolve(task).unwrap()).unwrap() {
        let steps: Vec<_> = serde_json::from_str(&change(json!(record.steps).to_string())).unwrap();
        export.add(steps.iter().zip(record.rules), &[]).unwrap();
    }
    export.finish().unwrap();
    let other = Ploy::headless();
    fs::write(other.folder().join("altered"), bytes).unwrap();
    other.output(&["journal", "import", "altered"]).ok();
    other
}
