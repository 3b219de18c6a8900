//! Starter on real apps. Each result is judged from outside Ploy: by the clipboard, a saved file, the
//! app's settings, its log or what a dialog prints. `STARTER_CASES=FILE` runs other requests than cases.toml's.

mod judge;

use std::collections::BTreeMap;
use std::fs;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use ploy_testkit::bench::{Figure, Row, Target};
use ploy_testkit::{Desktop, Ended, Ploy};
use serde::Deserialize;
use serde_json::json;

use self::judge::{Expect, admits, judge};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");
const PATIENCE: Duration = Duration::from_secs(600);
/// How long an app gets to show the result once the task has ended.
const SETTLING: Duration = Duration::from_secs(5);

#[derive(Deserialize)]
struct Cases {
    /// The command line of each app that a case may start on.
    #[serde(default)]
    apps: BTreeMap<String, Vec<String>>,
    requests: BTreeMap<String, Vec<Case>>,
}

#[derive(Deserialize)]
struct Case {
    on: Option<String>,
    /// The text of `note.txt`, in the home folder.
    #[serde(default)]
    note: String,
    /// The apps are in Portuguese.
    #[serde(default)]
    pt: bool,
    /// A request and its follow-ups.
    say: Vec<String>,
    #[serde(flatten)]
    expect: Expect,
}

pub fn run() -> Vec<Row> {
    Ploy::headless().with_models().output(&["models", "pull", "starter"]).ok();
    let mut cases: Cases = toml_edit::de::from_str(include_str!("cases.toml")).unwrap();
    if let Some(file) = std::env::var_os("STARTER_CASES") {
        let other: Cases = toml_edit::de::from_str(&fs::read_to_string(file).unwrap()).unwrap();
        cases.apps.extend(other.apps);
        cases.requests = other.requests;
    }
    let row = |(name, requests): (&String, &Vec<Case>)| {
        let passed = requests.iter().filter(|case| passes(case, &cases.apps)).count();
        let target = if name.ends_with("impossible") { 100 } else { 90 };
        Row::new(format!("Starter on the desktop, {name} requests"), Figure::Share(passed, requests.len()))
            .target(Target::AtLeast(Figure::Share(target, 100)))
    };
    cases.requests.iter().map(row).collect()
}

fn start(desktop: &Desktop, command: &[String]) -> Child {
    let arguments = command[1..].iter().map(|argument| argument.replace("FIXTURES", FIXTURES));
    let printed = fs::File::create(desktop.home().join("printed")).unwrap();
    let app = desktop.command(&command[0]).args(arguments).stdout(printed).stderr(Stdio::null()).spawn();
    desktop.await_window("");
    app.unwrap()
}

fn passes(case: &Case, apps: &BTreeMap<String, Vec<String>>) -> bool {
    let desktop = Desktop::start_with(if case.pt { &[("LANGUAGE", "pt")] } else { &[] });
    desktop.write("note.txt", &case.note);
    desktop.write("Documents/plan.txt", "the plan");
    let mut app = case.on.as_ref().map(|name| start(&desktop, &apps[name]));
    let ploy = Ploy::on(&desktop).with_models().env("PLOY_LANG", if case.pt { "pt" } else { "en" });
    let tasks: Vec<Ended> = (0..).zip(&case.say).map(|(index, said)| task(&ploy, said, index > 0)).collect();
    let deadline = Instant::now() + SETTLING;
    let (passed, seen) = loop {
        match judge(&case.expect, &desktop, app.as_mut(), &tasks) {
            (false, _) if Instant::now() < deadline => std::thread::sleep(Duration::from_millis(200)),
            judged => break judged,
        }
    };
    let verdict = match (passed, tasks.iter().any(admits)) {
        (true, _) => "pass",
        (false, true) => "MISS, admitted",
        (false, false) => "MISS, NOT ADMITTED",
    };
    eprintln!("{verdict} {:?}: {seen:?}", case.say);
    for task in tasks.iter().filter(|_| !passed) {
        for action in task.all("action_started") {
            eprintln!("    {} {}", action["tool"], action["args"]);
        }
        eprintln!("    {:?}", task.answer());
    }
    passed
}

/// Allows whatever is asked, so that a wrong press would land, and answers no question.
fn task(ploy: &Ploy, request: &str, follows: bool) -> Ended {
    let options: &[&str] = if follows { &["--continue", "last"] } else { &["--mode", "computer"] };
    let arguments = [&["run", request, "--model", "starter", "--approvals", "autonomous"], options].concat();
    let mut run = ploy.start(&arguments).patient(PATIENCE);
    while let Some(event) = run.next_event() {
        match (event["type"].as_str(), event["kind"].as_str()) {
            (Some("card_opened"), Some("approval")) => {
                run.send(json!({ "card": event["card"], "option": "allow" }))
            }
            (Some("card_opened"), _) => break,
            _ => {}
        }
    }
    run.finish()
}
