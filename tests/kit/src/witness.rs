//! A real app that writes down the keys, clicks and drops that it gets.

use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use serde_json::Value;

use crate::{Desktop, PATIENCE, wait_until};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/witness.py");

/// Its window has three equal rows: the textarea "Page", the scrolling "Lines", and the buttons "Card"
/// (which can be dragged), "Tray" (which takes it) and "Corner".
#[derive(Clone)]
pub struct Witness {
    pub pid: u32,
    pub window: u64,
    log: PathBuf,
}

impl Witness {
    /// Returns once it is in front.
    pub fn open(desktop: &Desktop, title: &str) -> Self {
        Self::open_slow(desktop, title, Duration::ZERO)
    }

    /// One that takes this long over each key, and over the start of a drag.
    pub fn open_slow(desktop: &Desktop, title: &str, per_key: Duration) -> Self {
        let log = desktop.write(&format!("{title}.log"), "");
        let per_key = per_key.as_millis().to_string();
        let pid = desktop.spawn("/usr/bin/python3", &[SCRIPT, title, log.to_str().unwrap(), &per_key]);
        let witness = Self { pid, window: desktop.await_window(title), log };
        witness.await_count("focus", 1);
        witness
    }

    /// One that the test has started by itself.
    pub fn logging_to(log: PathBuf) -> Self {
        Self { pid: 0, window: 0, log }
    }

    fn records(&self, kind: &str) -> Vec<Value> {
        let log = String::from_utf8_lossy(&std::fs::read(&self.log).unwrap()).into_owned();
        // The last line may be half written.
        let records = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        records.filter(|record| record["kind"] == kind).collect()
    }

    /// What it has noted of one kind: `key`, `shortcut`, `text`, `press`, `click`, `double`,
    /// `scroll`, `drag`, `drop` or `focus`.
    pub fn seen(&self, kind: &str) -> Vec<String> {
        self.records(kind).iter().map(|record| record["what"].as_str().unwrap().to_owned()).collect()
    }

    #[track_caller]
    pub fn await_count(&self, kind: &str, count: usize) -> Vec<String> {
        wait_until(&format!("{count} of {kind}"), || self.records(kind).len() >= count);
        self.seen(kind)
    }

    /// All the text that it was given, once that is as long as `expected`.
    #[track_caller]
    pub fn await_text(&self, expected: &str) -> String {
        let text = || self.seen("text").concat();
        let started = Instant::now();
        wait_until("the whole text", || {
            assert!(2 * started.elapsed() < PATIENCE, "only {:?} came of {expected:?}", text());
            text().chars().count() >= expected.chars().count()
        });
        text()
    }

    /// The keys that it got, once it has read every one that was sent. It ends up in front.
    #[track_caller]
    pub fn all_keys(&self, desktop: &Desktop) -> Vec<(String, SystemTime)> {
        let marks = || self.seen("key").iter().filter(|key| *key == "Pause").count();
        let before = marks();
        self.bring_forward(desktop);
        desktop.output("xdotool", &["key", "Pause"]);
        wait_until("the app to read its keys", || marks() > before);
        self.timed("key").into_iter().filter(|(key, _)| key != "Pause").collect()
    }

    /// What it has noted of one kind, and when.
    pub fn timed(&self, kind: &str) -> Vec<(String, SystemTime)> {
        let timed = |record: &Value| {
            let at = SystemTime::UNIX_EPOCH + Duration::from_secs_f64(record["at"].as_f64().unwrap());
            (record["what"].as_str().unwrap().to_owned(), at)
        };
        self.records(kind).iter().map(timed).collect()
    }

    pub fn bring_forward(&self, desktop: &Desktop) {
        let window = self.window.to_string();
        desktop.output("xdotool", &["windowactivate", &window]);
        wait_until("the window to come forward", || {
            desktop.command("xdotool").arg("getwindowfocus").output().unwrap().stdout.trim_ascii()
                == window.as_bytes()
        });
    }
}
