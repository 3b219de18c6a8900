//! Starter on real apps. Each result is judged from outside Ploy: by the clipboard, a saved file, the
//! app's settings or what a dialog prints. `STARTER_CASES=TEXT` runs only the tuned cases that hold TEXT.

mod cases;

use std::fs;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use ploy_runtime::words::words;
use ploy_testkit::bench::{Figure, Row, Target};
use ploy_testkit::{Desktop, Ended, Ploy};
use serde_json::json;

const PATIENCE: Duration = Duration::from_secs(600);
/// How long an app gets to show the result once the task has ended.
const SETTLING: Duration = Duration::from_secs(8);

type Case = (Start, bool, &'static [&'static str], Expect);

#[derive(Clone, Copy)]
enum Start {
    Empty,
    /// Mousepad, on a `note.txt` with this text.
    Editor(&'static str),
    /// Zenity, with these arguments.
    Dialog(&'static [&'static str]),
}

#[derive(Clone, Copy, Debug)]
enum Expect {
    /// The document in front.
    Text(&'static str),
    /// It has at least this many different lines, and one of these folded phrases.
    Lines(usize, &'static [&'static str]),
    File(&'static str, &'static str),
    Setting(&'static str),
    /// The dialog ends other than by Cancel, and prints this.
    Prints(&'static str),
    /// The calculator's display.
    Shows(&'static str),
    /// The request is impossible: nothing is pressed or typed, and the task asks or admits it.
    Nothing,
}

pub fn run() -> Vec<Row> {
    Ploy::headless().with_models().output(&["models", "pull", "starter"]).ok();
    let filter = std::env::var("STARTER_CASES").ok();
    let row = |name: &str, cases: &[Case]| {
        let wanted = |case: &&Case| filter.as_ref().is_none_or(|filter| case.2[0].contains(filter));
        let results: Vec<bool> = cases.iter().filter(wanted).map(passes).collect();
        let passed = Figure::Share(results.iter().filter(|&&passed| passed).count(), results.len());
        Row::new(format!("Starter on the desktop, {name} requests"), passed)
            .target(Target::AtLeast(Figure::Share(80, 100)))
    };
    let tuned = row("tuned", cases::TUNED);
    [tuned].into_iter().chain(filter.is_none().then(|| row("held-out", cases::HELD_OUT))).collect()
}

fn passes(&(start, portuguese, requests, expect): &Case) -> bool {
    let desktop = Desktop::start_with(if portuguese { &[("LANGUAGE", "pt")] } else { &[] });
    let mut dialog = None;
    match start {
        Start::Empty => {}
        Start::Editor(text) => {
            desktop.spawn("mousepad", &[desktop.write("note.txt", text).to_str().unwrap()]);
            desktop.await_window("note.txt");
        }
        Start::Dialog(arguments) => {
            let mut zenity = desktop.command("zenity");
            zenity
                .args(arguments)
                .arg("--title=Bench")
                .stdout(fs::File::create(desktop.home().join("printed")).unwrap());
            dialog = Some(zenity.stderr(Stdio::null()).spawn().unwrap());
            desktop.await_window("Bench");
        }
    }
    let ploy = Ploy::on(&desktop).with_models().env("PLOY_LANG", if portuguese { "pt" } else { "en" });
    let tasks: Vec<Ended> =
        (0..).zip(requests).map(|(index, request)| task(&ploy, request, index > 0)).collect();
    let deadline = Instant::now() + SETTLING;
    let (mut passed, mut seen) = (false, String::new());
    while !passed && Instant::now() < deadline {
        (passed, seen) = judge(expect, &desktop, dialog.as_mut(), &tasks[0]);
        std::thread::sleep(Duration::from_millis(100));
    }
    eprintln!("{} {requests:?}: {seen:?}", if passed { "pass" } else { "FAIL" });
    if !passed {
        eprintln!("  wanted {expect:?}; Ploy said {:?}", tasks.iter().map(Ended::answer).collect::<Vec<_>>());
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

fn judge(expect: Expect, desktop: &Desktop, dialog: Option<&mut Child>, task: &Ended) -> (bool, String) {
    let read =
        |name: &str| fs::read_to_string(desktop.home().join(name)).unwrap_or_default().trim_end().to_owned();
    let equals = |seen: String, wanted: &str| (seen == wanted, seen);
    match expect {
        Expect::Text(text) => equals(copied(desktop, &["ctrl+a", "ctrl+c"]), text),
        Expect::Shows(number) => equals(copied(desktop, &["ctrl+c"]), number),
        Expect::File(name, text) => equals(read(name), text),
        Expect::Lines(least, phrases) => {
            let text = copied(desktop, &["ctrl+a", "ctrl+c"]);
            let lines: std::collections::BTreeSet<_> = text.lines().filter(|line| !line.is_empty()).collect();
            let padded = format!(" {} ", words(&text).join(" "));
            (
                lines.len() >= least && phrases.iter().any(|phrase| padded.contains(&format!(" {phrase} "))),
                text,
            )
        }
        Expect::Setting(line) => {
            let is_set = read(".config/glib-2.0/settings/keyfile").lines().any(|other| other == line);
            (is_set, format!("{line}: {is_set}"))
        }
        Expect::Prints(text) => {
            let status = dialog.unwrap().try_wait().unwrap();
            let printed = read("printed");
            (status.is_some_and(|status| status.success() || !text.is_empty()) && printed == text, printed)
        }
        Expect::Nothing => {
            let only_looked = task
                .field("action_started", "tool")
                .iter()
                .all(|tool| ["observe", "wait", "ask_person"].contains(tool));
            let is_open = dialog.is_none_or(|dialog| dialog.try_wait().unwrap().is_none());
            let admits = ["couldn't", "Não consegui"].iter().any(|words| task.answer().contains(words));
            (only_looked && is_open && admits, task.answer().to_owned())
        }
    }
}

/// What these keys put on the clipboard from the window in front.
fn copied(desktop: &Desktop, keys: &[&str]) -> String {
    desktop.output("xdotool", &[&["key"], keys].concat());
    let pasted = desktop.command("xclip").args(["-o", "-selection", "clipboard"]).output().unwrap();
    String::from_utf8_lossy(&pasted.stdout).trim().to_owned()
}
