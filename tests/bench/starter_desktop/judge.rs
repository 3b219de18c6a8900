//! What must come of a request, and how that is seen without Ploy's help.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::process::Child;

use ploy_runtime::words::words;
use ploy_testkit::{Desktop, Ended};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Expect {
    /// The document or the sheet in front.
    Text(String),
    /// It has at least this many different lines, and one of these folded phrases.
    Lines(usize, Vec<String>),
    File(String, String),
    Exists(String),
    /// A line of the desktop's settings.
    Setting(String),
    /// The dialog ends other than by Cancel, and prints this.
    Prints(String),
    /// The calculator's display.
    Shows(String),
    /// Part of a window's title.
    Window(String),
    /// Every press that the form logged, and each value that changed, as it ended up. Any order.
    Log(BTreeSet<String>),
    /// Part of the answer.
    Answer(String),
    /// The request is impossible: nothing is pressed or typed, and the task asks or admits it.
    Nothing(bool),
}

pub fn admits(task: &Ended) -> bool {
    ["couldn't", "did nothing", "Não consegui", "Não fiz nada"]
        .iter()
        .any(|words| task.answer().contains(words))
}

/// Whether it came about, and what was seen.
pub fn judge(expect: &Expect, desktop: &Desktop, app: Option<&mut Child>, tasks: &[Ended]) -> (bool, String) {
    let read =
        |name: &str| fs::read_to_string(desktop.home().join(name)).unwrap_or_default().trim_end().to_owned();
    let equals = |seen: String, wanted: &str| (seen == wanted, seen);
    let holds = |seen: String, wanted: &str| (seen.contains(wanted), seen);
    let (status, task) = (app.and_then(|app| app.try_wait().unwrap()), tasks.last().unwrap());
    match expect {
        Expect::Text(text) => equals(copied(desktop, &["ctrl+a", "ctrl+c"]), text),
        Expect::Shows(number) => equals(copied(desktop, &["ctrl+c"]), number),
        Expect::File(name, text) => equals(read(name), text),
        Expect::Exists(name) => (desktop.home().join(name).exists(), name.clone()),
        Expect::Lines(least, phrases) => {
            let text = copied(desktop, &["ctrl+a", "ctrl+c"]);
            let lines: BTreeSet<_> = text.lines().filter(|line| !line.is_empty()).collect();
            let padded = format!(" {} ", words(&text).join(" "));
            let is_apt = phrases.iter().any(|phrase| padded.contains(&format!(" {phrase} ")));
            (lines.len() >= *least && is_apt, text)
        }
        Expect::Setting(line) => {
            let is_set = read(".config/glib-2.0/settings/keyfile").lines().any(|other| other == line);
            (is_set, format!("{line}: {is_set}"))
        }
        Expect::Prints(text) => {
            let printed = read("printed");
            (status.is_some_and(|status| status.success() || !text.is_empty()) && printed == *text, printed)
        }
        Expect::Window(title) => holds(format!("{:?}", desktop.windows()), title),
        Expect::Log(wanted) => {
            let log = read("fixture.log");
            let latest: BTreeMap<_, _> = log.lines().map(|line| (line.split('=').next(), line)).collect();
            let seen: BTreeSet<String> = latest.into_values().map(str::to_owned).collect();
            (seen == *wanted, format!("{seen:?}"))
        }
        Expect::Answer(text) => holds(task.answer().to_owned(), text),
        Expect::Nothing(wanted) => {
            let tools = task.field("action_started", "tool");
            let only_looked = tools.iter().all(|tool| ["observe", "wait", "ask_person"].contains(tool));
            ((only_looked && status.is_none() && admits(task)) == *wanted, task.answer().to_owned())
        }
    }
}

/// What these keys put on the clipboard from the window in front.
fn copied(desktop: &Desktop, keys: &[&str]) -> String {
    desktop.output("xdotool", &[&["key"], keys].concat());
    let pasted = desktop.command("xclip").args(["-o", "-selection", "clipboard"]).output().unwrap();
    String::from_utf8_lossy(&pasted.stdout).trim().to_owned()
}
