//! Appending, storing, replaying, listing and resuming.

mod tasks;

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::time::{Duration, Instant};

use ploy_journal::{Durability, Export, Import, Journal};
use ploy_runtime::event::Step;
use ploy_runtime::ids::Timestamp;
use ploy_runtime::machine::State;
use ploy_runtime::route::Mode;
use ploy_testkit::bench::{Figure, Row, Target, median};
use ploy_testkit::{Model, Ploy, say};

use self::tasks::{id, submit, task};

const RUNS: usize = 11;

pub fn long() -> Vec<Row> {
    let mut rows = Vec::new();
    rows.extend(long_tasks("a 120-action task, 220 elements a look", 1, 220, true));
    rows.extend(long_tasks("a 120-action task, 2,000 elements a look", 1, 2_000, false));
    rows.extend(long_tasks("ten such tasks in one conversation, 220 elements", 10, 220, false));
    rows
}

fn middle(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

/// Each append is followed by the bare one, so that both meet the same disk.
pub fn appends() -> Vec<Row> {
    let steps = task(&mut State::default(), id(0), id(0), 3, 220);
    let intent = steps.iter().rfind(|step| step.intent().is_some()).unwrap();
    let small = Step { at: intent.at, events: intent.events[1..].to_vec() };
    let row = |(what, step): (&str, &Step)| {
        let ploy = Ploy::headless();
        let journal = Journal::new(ploy.home());
        journal.append(id(0), &steps[0], Durability::Synced).unwrap();
        let size = || bytes_in(ploy.home()) as usize;
        let before = size();
        journal.append(id(0), step, Durability::Synced).unwrap();
        let bytes = vec![7; size() - before];
        let mut file = File::create(ploy.folder().join("bare")).unwrap();
        let pair = |_| {
            let ours = median(1, || journal.append(id(0), step, Durability::Synced).unwrap());
            (ours, median(1, || file.write_all(&bytes).and_then(|()| file.sync_all()).unwrap()))
        };
        let (ours, bare) = (0..301).map(pair).unzip();
        Row::new(format!("Durable append of {what} ({})", Figure::Bytes(bytes.len() as u64)), middle(ours))
            .peer("write and fsync", middle(bare))
            .target(Target::AtMostTimesPeer(2.0))
    };
    [("an intent", &small), ("an intent with 220 elements", intent)].map(row).into()
}

fn long_tasks(what: &str, count: u64, elements: u64, has_targets: bool) -> [Row; 2] {
    let ploy = Ploy::headless();
    let (journal, mut state) = (Journal::new(ploy.home()), State::default());
    let mut plain = 0;
    for number in 0..count {
        for step in task(&mut state, id(number), id(0), 120, elements) {
            journal.append(id(number), &step, Durability::Buffered).unwrap();
        }
        plain += bytes_in(&ploy.home().join("journal/ahead"));
        journal.checkpoint().unwrap();
    }
    let stored = Row::new(format!("Disk for {what}"), Figure::Bytes(bytes_in(ploy.home())));
    let stored = stored.peer("its records, unpacked", Figure::Bytes(plain));
    let which = if count > 1 { "the last of " } else { "" };
    let replayed =
        Row::new(format!("ploy replay of {which}{what}"), median(RUNS, || ploy.assert_replays("last")));
    match has_targets {
        true => [
            stored.target(Target::AtMost(Figure::Bytes(1_000_000))),
            replayed.target(Target::AtMost(Figure::millis(100))),
        ],
        false => [stored, replayed],
    }
}

pub fn many_tasks() -> Vec<Row> {
    let (ploy, nearly_empty) = (Ploy::headless(), Ploy::headless());
    let (mut rows, mut count) = (Vec::new(), 0);
    for (label, total) in [("10,000", 10_000), ("100,000", 100_000)] {
        while count < total {
            add_short_tasks(&ploy, count..count + 5_000);
            count += 5_000;
        }
        let list = |ploy: &Ploy| ploy.output(&["journal", "list", "--json"]).ok();
        assert!(list(&ploy).lines().count() as u64 >= total);
        let listed = Row::new(format!("ploy journal list of {label} tasks"), median(RUNS, || list(&ploy)));
        rows.push(if total == 10_000 { listed.target(Target::AtMost(Figure::millis(100))) } else { listed });

        let pair = |run| (resume(&ploy, 10 * total + run), resume(&nearly_empty, 10 * total + run));
        let (among_many, alone) = (0..RUNS as u64).map(pair).unzip();
        let resumed =
            Row::new(format!("ploy resume to its first event, among {label} tasks"), middle(among_many));
        rows.push(resumed.peer("among a few", middle(alone)).target(Target::AtMostTimesPeer(1.5)));
    }
    rows
}

fn add_short_tasks(ploy: &Ploy, numbers: std::ops::Range<u64>) {
    let mut bytes = Vec::new();
    let mut export = Export::start(&mut bytes).unwrap();
    for number in numbers {
        let steps = task(&mut State::default(), id(number), id(number), 0, 0);
        export.add(steps.iter().map(|step| (step, ploy_runtime::stored::RULES_VERSION)), &[]).unwrap();
    }
    export.finish().unwrap();
    Journal::new(ploy.home())
        .lock()
        .unwrap()
        .import(Import::read(&bytes[..]).unwrap(), Timestamp(0))
        .unwrap();
}

/// Leaves a task as a crash would, and times its resume.
fn resume(ploy: &Ploy, number: u64) -> Duration {
    let (task, model) = (id(number), Model::script([say("Done.")]));
    let first = submit(&mut State::default(), task, task, Mode::Chat);
    Journal::new(ploy.home()).append(task, &first, Durability::Synced).unwrap();
    let started = Instant::now();
    let mut run = ploy.start(&["resume", "--model", &model.url()]);
    run.until("task_resumed");
    let time = started.elapsed();
    assert_eq!(run.wait_without_replay().status(), "answered");
    time
}

fn bytes_in(path: &Path) -> u64 {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| bytes_in(&entry.unwrap().path())).sum(),
        Err(_) => path.metadata().unwrap().len(),
    }
}
