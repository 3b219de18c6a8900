//! Sharing the desk with a simulated person, under X11 and Wayland.

use std::time::{Duration, SystemTime};

use ploy_testkit::bench::{Figure, Row, Target};
use ploy_testkit::*;

use crate::desktop::{count, time_of, times_of};

const KINDS: [&str; 3] = ["x11", "sway", "mutter"];
const ROUNDS: usize = 20;
const RUNS: usize = 9;

/// How many characters differ, or are missing or left over.
fn errors(got: &str, wanted: &str) -> usize {
    let differing = got.chars().zip(wanted.chars()).filter(|(one, other)| one != other).count();
    differing + got.chars().count().abs_diff(wanted.chars().count())
}

/// The person types in bursts, and Ploy takes the keys in their pauses.
pub fn typist() -> Vec<Row> {
    let row = |kind| {
        let desktop = Desktop::of_kind(kind);
        desktop.start_fixture("Form", "form.py", &[]);
        let notes = desktop.write("notes.txt", "Notes");
        desktop.start_app("notes.txt", "mousepad", &[notes.to_str().unwrap()]);
        let theirs = Witness::open(&desktop, "Diary");
        let burst = &"dear diary ".repeat(19)[..200];
        let round = |round: usize| {
            [
                call("observe", json!({ "app": "Form" })),
                call_on(
                    "type_text",
                    "field",
                    "Name",
                    json!({ "text": format!("João {round}"), "replace": true }),
                ),
                click("button", "Count"),
                call("observe", json!({ "app": "mousepad" })),
                call("replace_text", json!({ "old": "Notes", "new": format!("línea {round} Notes") })),
            ]
            .into_iter()
            .chain((round % 5 == 4).then(|| press_keys("ctrl+s")))
        };
        std::thread::scope(|scope| {
            scope.spawn(|| {
                for _ in 0..5 {
                    desktop.start_typing(burst, Duration::from_millis(40)).wait().unwrap();
                    std::thread::sleep(Duration::from_secs(3));
                }
            });
            times_of(&desktop, (0..ROUNDS).flat_map(round));
        });
        let document: String =
            (0..ROUNDS).map(|round| format!("línea {round} ")).chain(["Notes".into()]).collect();
        let log = desktop.fixture_log();
        let names =
            log.windows(2).filter(|pair| pair[1] == "count").map(|pair| &*pair[0]).collect::<String>();
        let wrong = errors(&theirs.seen("text").concat(), &burst.repeat(5))
            + errors(&desktop.read("notes.txt"), &document)
            + errors(&names, &(0..ROUNDS).map(|round| format!("Name=João {round}")).collect::<String>());
        let characters = |count| Figure::Amount(count, "characters");
        Row::new(
            format!("Lost or misplaced beside a typist of 1,000 characters, on {kind}"),
            characters(wrong as f64),
        )
        .target(Target::AtMost(characters(0.0)))
    };
    KINDS.map(row).into()
}

/// From the person's key to Ploy's last, as the app times both.
pub fn letting_go() -> Vec<Row> {
    let row = |kind| {
        let desktop = Desktop::of_kind(kind);
        let app = Witness::open_slow(&desktop, "Ledger", Duration::from_millis(5));
        let measure = |_| {
            let before = app.seen("key").len();
            let model = Model::script([observe(), type_text(&"a\t".repeat(2_000)), say("Done.")]);
            let run = Ploy::on(&desktop).run(
                &model,
                "write it",
                &["--mode", "computer", "--approvals", "autonomous"],
            );
            app.await_count("key", before + 10);
            desktop.start_typing("7777777777", Duration::from_millis(100)).wait().unwrap();
            run.signal(Signal::INT);
            run.wait_without_replay();
            let keys = app.timed("key").split_off(before);
            let at = |key: &(String, SystemTime)| key.1;
            let (theirs, own) =
                (keys.iter().find(|key| key.0 == "7").map(at), keys.iter().rfind(|key| key.0 != "7").map(at));
            own.unwrap().duration_since(theirs.unwrap()).unwrap_or_default()
        };
        Row::new(
            format!("From the person's key to Ploy's last, on {kind}, slowest of {RUNS}"),
            (0..RUNS).map(measure).max().unwrap(),
        )
        .target(Target::AtMost(Figure::millis(50)))
    };
    KINDS.map(row).into()
}

pub fn wayland() -> Vec<Row> {
    const WORKS: [&str; 4] = ["a click", "a line in a field", "a line in a document", "a key"];
    let [x11, sway, mutter] = KINDS.map(|kind| {
        let desktop = Desktop::of_kind(kind);
        desktop.start_fixture("Form", "form.py", &[]);
        let line = |run| json!({ "text": format!("Milk, bread and a dozen eggs{run:x}"), "replace": true });
        let clicking = time_of(&desktop, vec![observe()], |_| count());
        let filling =
            time_of(&desktop, vec![observe()], |run| call_on("type_text", "field", "Name", line(run)));
        desktop.start_app("Mousepad", "mousepad", &[]);
        let typing = time_of(&desktop, vec![observe()], |_| type_text("Milk, bread and a dozen eggs\n"));
        [clicking, filling, typing, time_of(&desktop, vec![observe()], |_| press_keys("backspace"))]
    });
    let rows = |(kind, times): (&'static str, [Duration; 4])| {
        WORKS.into_iter().zip(times).zip(x11).map(move |((work, time), peer)| {
            Row::new(format!("On {kind}, {work}"), time)
                .peer("X11", peer)
                .target(Target::AtMostTimesPeer(1.5))
        })
    };
    [("sway", sway), ("mutter", mutter)].into_iter().flat_map(rows).collect()
}
