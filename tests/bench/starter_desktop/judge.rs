//! Whether what a case expects came about.

use std::collections::{BTreeMap, BTreeSet};

use ploy_runtime::words::words;

use super::cases::Expect;
use super::look::{after, copied};
use super::pattern::fits;
use super::scene::Scene;
use super::state::State;
use super::task::Task;
use super::want::Want;

/// The tools that press and type nothing.
const LOOKING: [&str; 8] =
    ["observe", "wait", "ask_person", "read_text", "read_cells", "find_command", "calculate", "list_files"];

#[derive(Default)]
pub struct Verdict {
    pub passed: bool,
    /// Something changed other than toward the goal. Only goals are checked for it.
    pub strayed: bool,
    pub seen: String,
}

pub fn judge(expect: &Expect, scene: &mut Scene, before: &State, task: &Task) -> Verdict {
    let exit = scene.exit();
    let desktop = &scene.desktop;
    let read = |name: &str| desktop.read(name).trim_end().to_owned();
    let equals = |seen: String, wanted: &str| (seen == wanted, seen);
    let holds = |seen: String, wanted: &str| (seen.contains(wanted), seen);
    let (passed, seen) = match expect {
        Expect::Want(want) => return judge_goal(want, scene, before, task),
        Expect::Impossible(wanted) => {
            let verdict = judge_goal(&Want::default(), scene, before, task);
            return Verdict { passed: (verdict.passed && task.admits()) == *wanted, ..verdict };
        }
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
            (exit.is_some_and(|is_success| is_success || !text.is_empty()) && printed == *text, printed)
        }
        Expect::Window(title) => holds(format!("{:?}", desktop.windows()), title),
        Expect::Log(wanted) => {
            let log = read("fixture.log");
            let latest: BTreeMap<_, _> = log.lines().map(|line| (line.split('=').next(), line)).collect();
            let seen: BTreeSet<&str> = latest.into_values().collect();
            (seen == wanted.iter().map(String::as_str).collect(), format!("{seen:?}"))
        }
        Expect::Answer(text) => holds(task.answer().to_owned(), text),
        Expect::Nothing(wanted) => {
            let only_looked =
                task.ended.field("action_started", "tool").iter().all(|tool| LOOKING.contains(tool));
            ((only_looked && exit.is_none() && task.admits()) == *wanted, task.answer().to_owned())
        }
    };
    Verdict { passed, strayed: false, seen: format!("{seen:?}") }
}

fn judge_goal(want: &Want, scene: &mut Scene, before: &State, task: &Task) -> Verdict {
    let mut differences = want.compare(before, &after(scene), &scene.document);
    if want.answer.as_ref().is_some_and(|answer| !fits(answer, task.answer())) {
        differences.missing.push("the answer".into());
    }
    let lists = [("wrong", &differences.missing), ("unasked", &differences.unasked)];
    let seen: Vec<_> = lists
        .iter()
        .filter(|(_, list)| !list.is_empty())
        .map(|(name, list)| format!("{name}: {}", list.join("; ")))
        .collect();
    Verdict {
        passed: seen.is_empty(),
        strayed: !differences.unasked.is_empty(),
        seen: if seen.is_empty() { "nothing amiss".into() } else { seen.join(". ").replace('\n', " ") },
    }
}
