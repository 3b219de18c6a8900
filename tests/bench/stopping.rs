//! From a stop to the last key or text that an app receives, as the app itself times it.

use std::time::{Duration, SystemTime};

use ploy_testkit::bench::{Figure, Row, Target};
use ploy_testkit::*;

const RUNS: usize = 9;
/// An app slower than a typing tool's pace, so that any keys sent ahead of it pile up.
const APP_TIME_PER_KEY: Duration = Duration::from_millis(15);
const KEYS_BEFORE_STOP: usize = 40;

/// `start` begins the typing, and gives back what stops it. The result is the slowest of the runs.
fn slowest<Stop: FnOnce()>(desktop: &Desktop, title: &str, start: impl Fn(&str) -> Stop) -> Duration {
    // An app slows as its text grows, so each way of stopping gets a new one.
    let app = Witness::open_slow(desktop, title, APP_TIME_PER_KEY);
    let text = "words and words ".repeat(500);
    let measure = |_| {
        let before = app.seen("key").len();
        let stop = start(&text);
        app.await_count("key", before + KEYS_BEFORE_STOP);
        let stopped = SystemTime::now();
        stop();
        let keys = app.all_keys(desktop).into_iter().filter(|(key, _)| key != "Escape");
        let last = keys.chain(app.timed("text")).map(|(_, at)| at).max().unwrap();
        last.duration_since(stopped).unwrap_or_default()
    };
    (0..RUNS).map(measure).max().unwrap()
}

pub fn run() -> Vec<Row> {
    let desktop = Desktop::start();
    let (ploy, keyboard) = (Ploy::on(&desktop), Keyboard::of(&desktop));
    let peer = slowest(&desktop, "Ledger", |text| {
        let mut typist = desktop.command("xdotool").args(["type", text]).spawn().unwrap();
        let desktop = &desktop;
        move || {
            typist.kill().unwrap();
            typist.wait().unwrap();
            // It may have been killed with a key down, which would repeat for ever.
            desktop.output("xdotool", &["keyup", "--delay", "0", "w", "o", "r", "d", "s", "a", "n", "space"]);
        }
    });
    let row = |way: &str, stop: &dyn Fn(&Run)| {
        let time = slowest(&desktop, way, |text| {
            let model = Model::script([observe(), type_text(text), say("Done.")]);
            let run = ploy.run(&model, "write it", &["--mode", "computer", "--approvals", "autonomous"]);
            move || {
                stop(&run);
                assert_eq!(run.wait_without_replay().status(), "stopped");
                drop(model);
            }
        });
        Row::new(format!("From {way} to the last key, slowest of {RUNS}"), time)
            .peer("xdotool type, killed", peer)
            .target(Target::AtMost(Figure::millis(50)))
    };
    vec![
        row("Ctrl-C", &|run| run.signal(Signal::INT)),
        row("starting ploy stop", &|_| drop(ploy.output(&["stop"]).ok())),
        row("Esc twice", &|_| keyboard.tap(&[Keyboard::ESCAPE, Keyboard::ESCAPE])),
    ]
}
