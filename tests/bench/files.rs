//! The file tools and commands, each timed from the model's call to its result.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use ploy_testkit::bench::{Figure, Row, Target, median};
use ploy_testkit::*;

const RUNS: usize = 7;

/// Each call's time, and the process's peak memory.
fn timed(ploy: &Ploy, folder: &Path, calls: Vec<(&str, Value)>) -> (Vec<Duration>, Figure) {
    let count = calls.len();
    let model =
        Model::script(calls.into_iter().map(|(tool, arguments)| call(tool, arguments)).chain([Step::Hang]));
    let mut run = ploy.run(
        &model,
        "go",
        &["--mode", "code", "--approvals", "autonomous", "--folder", folder.to_str().unwrap()],
    );
    let at = |event: &Value| event["at"].as_str().unwrap().parse::<jiff::Timestamp>().unwrap();
    let time = |_| {
        let (asked, finished) = (run.until("model_replied"), run.until("action_finished"));
        assert_eq!(finished["outcome"], "done", "{finished}");
        at(&finished).duration_since(at(&asked)).unsigned_abs()
    };
    let times = (0..count).map(time).collect();
    (times, crate::memory::peak(&std::fs::read_to_string(format!("/proc/{}/status", run.id())).unwrap()))
}

fn middle(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

/// Files of about 1 kB, a hundred to a folder. One in 2,000 holds a rare word.
fn fill(folder: &Path, count: usize) {
    for number in 0..count {
        let text = format!(
            "{}{}\n",
            "some words to fill a line of text\n".repeat(30),
            if number % 2_000 == 7 { "quince" } else { "" }
        );
        put(folder.join(format!("{}/{number}.txt", number / 100)), text);
    }
}

pub fn walk() -> Vec<Row> {
    let ploy = Ploy::headless();
    let folder = ploy.folder().join("work");
    fill(&folder, 100_000);
    let row = |work: &str, tool, arguments: fn(usize) -> Value, peer: &[&str]| {
        let ripgrep = median(RUNS, || {
            assert!(Command::new("rg").args(peer).arg(&folder).output().unwrap().status.success())
        });
        let (times, _) = timed(&ploy, &folder, (0..RUNS).map(|run| (tool, arguments(run))).collect());
        Row::new(format!("{work} 100,000 files"), middle(times))
            .peer("ripgrep", ripgrep)
            .target(Target::AtMostTimesPeer(1.5))
    };
    // Each call is spelt anew, as a repeated one would end the task.
    vec![
        row(
            "Listing",
            "list_files",
            |run| json!({ "pattern": "**/*.txt", "path": "./".repeat(run + 1) }),
            &["--files", "-g", "*.txt"],
        ),
        row(
            "Searching",
            "search_files",
            |run| json!({ "text": "quince", "path": "./".repeat(run + 1) }),
            &["-in", "quince"],
        ),
    ]
}

pub fn command() -> Vec<Row> {
    let ploy = Ploy::headless();
    let folder = ploy.folder().join("work");
    fill(&folder, 1_000);
    let bare = median(RUNS, || {
        Command::new("bash").args(["-c", "date > out"]).current_dir(&folder).status().unwrap()
    });
    let task = |_| {
        timed(
            &ploy,
            &folder,
            (0..4).map(|run| ("run_command", json!({ "command": format!("date > out{run}") }))).collect(),
        )
        .0
    };
    let tasks: Vec<_> = (0..RUNS).map(task).collect();
    let row = |which: &str, times: Vec<Duration>| {
        Row::new(format!("Time added to {which} command, in 1,000 files"), middle(times).saturating_sub(bare))
            .peer("the bare command", bare)
            .target(Target::AtMost(Figure::millis(30)))
    };
    vec![
        row("a task's first", tasks.iter().map(|it| it[0]).collect()),
        row("a later", tasks.iter().flat_map(|it| it[1..].to_vec()).collect()),
    ]
}

pub fn table() -> Vec<Row> {
    let ploy = Ploy::headless();
    let folder = ploy.folder().join("work");
    let line = |row: usize| {
        format!("{:02}/03/2026;Item {row};Kind {};{},{:02}\n", row % 28 + 1, row % 9, row % 500, row % 100)
    };
    put(
        folder.join("big.csv"),
        "Date;Name;Kind;Amount\n".to_owned() + &(0..1_000_000).map(line).collect::<String>(),
    );
    let (times, memory) = timed(
        &ploy,
        &folder,
        vec![("query_table", json!({ "path": "big.csv", "operation": "sum", "column": "Amount" }))],
    );
    let script = "import csv; print(sum(float(row[3].replace(',', '.')) for row in csv.reader(open('big.csv'), delimiter=';') if row[0] != 'Date'))";
    let python = median(1, || {
        assert!(
            Command::new("/usr/bin/python3")
                .args(["-c", script])
                .current_dir(&folder)
                .output()
                .unwrap()
                .status
                .success()
        )
    });
    vec![
        Row::new("Summing a CSV file of a million rows", times[0]).peer("Python's csv", python),
        Row::new("Peak memory for that", memory).target(Target::AtMost(Figure::Bytes(200_000_000))),
    ]
}
