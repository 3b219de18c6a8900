//! Observing and acting on real apps through `ploy run`, from a model's call to the result that it gets.

use std::time::Duration;

use ploy_testkit::bench::{Figure, Row, Target};
use ploy_testkit::*;

const RUNS: usize = 15;
const WALKS: &str = "5";
const PEER: &str = "pyatspi walk";

/// The median time from a call's arrival to its result, after some first steps, by the events' own times.
///
/// That holds the gate and the journal as well as the desktop's part, and leaves out the model server.
pub fn time_of(desktop: &Desktop, first: Vec<Step>, step: impl FnMut(usize) -> Step) -> Duration {
    let skipped = first.len();
    let mut times = times_of(desktop, first.into_iter().chain((0..RUNS).map(step))).split_off(skipped);
    times.sort();
    times[RUNS / 2]
}

/// A click on the form's counter, once Ploy no longer waits for the button to come up from the last.
pub fn count() -> Step {
    ploy_testkit::then(|_| {
        std::thread::sleep(Duration::from_millis(350));
        click("button", "Count")
    })
}

/// That time for each step.
pub fn times_of(desktop: &Desktop, steps: impl IntoIterator<Item = Step>) -> Vec<Duration> {
    let model = Model::script(steps.into_iter().chain([say("Done.")]));
    let options = ["--mode", "computer", "--approvals", "autonomous"];
    let mut run = Ploy::on(desktop).run(&model, "do the job", &options).patient(Duration::from_secs(600));
    run.close_input();
    let ended = run.wait_without_replay();
    assert!(ended.outcomes().iter().all(|outcome| *outcome == "done") && ended.status() == "unverified");
    let calls = ended.field("model_replied", "at").into_iter().zip(ended.field("action_finished", "at"));
    let length = |(from, to): (&str, &str)| (second_of_day(to) - second_of_day(from)).rem_euclid(86_400.0);
    calls.map(length).map(Duration::from_secs_f64).collect()
}

/// Of a time such as `2026-01-31T08:15:02.123456Z`.
fn second_of_day(time: &str) -> f64 {
    let clock = time.split_once('T').unwrap().1.trim_end_matches('Z');
    clock.split(':').fold(0.0, |sum, part| sum * 60.0 + part.parse::<f64>().unwrap())
}

/// A whole list each time. The offsets differ only so that the calls aren't taken for a model in a loop.
fn time_to_observe(desktop: &Desktop, once_showing: &str) -> Duration {
    let ready = call("wait", json!({ "seconds": 30, "for_text": once_showing }));
    time_of(desktop, vec![ready], |run| call("observe", json!({ "from": run + 1 })))
}

fn time_to_walk(desktop: &Desktop, pid: u32) -> Duration {
    Duration::from_secs_f64(desktop.walk(pid, &["time", WALKS]).parse().unwrap())
}

pub fn observe() -> Vec<Row> {
    let rows: String = (1..=40)
        .map(|row| format!("<tr><td><a href=/{row}>Item {row}</a><td>{row} €<td><button>Add</button>"))
        .collect();
    let page = format!(
        "<!doctype html><meta charset=utf-8><title>Shop</title><input aria-label=Find><table>{rows}</table>"
    );
    let site = Server::start(move |_, out| out.whole(200, "text/html", &page));
    let url = site.url("/");
    let chromium = [&CHROMIUM_OPTIONS[..], &["--force-renderer-accessibility", &url]].concat();
    let thunar = |desktop: &Desktop| {
        let files: Vec<_> = (1..=10).map(|file| desktop.write(&format!("papers/{file}.txt"), "")).collect();
        desktop.start_app("papers", "thunar", &[files[0].parent().unwrap().to_str().unwrap()])
    };
    type Start<'a> = &'a dyn Fn(&Desktop) -> u32;
    let apps: [(&str, &str, Start); 6] = [
        ("mousepad", "Help", &|desktop| desktop.start_app("Mousepad", "mousepad", &[])),
        ("gnome-calculator", "mod", &|desktop| desktop.start_app("Calculator", "gnome-calculator", &[])),
        ("featherpad", "Options", &|desktop| desktop.start_app("Untitled", "featherpad", &[])),
        ("thunar", "10 files", &thunar),
        ("Chromium", "Item 40", &|desktop| desktop.start_app("Shop", "chromium", &chromium)),
        ("LibreOffice Calc", "A1", &|desktop| desktop.start_calc(&[])),
    ];

    let (mut rows, mut speed_ups) = (Vec::new(), Vec::new());
    for (name, once_showing, start) in apps {
        let desktop = Desktop::start();
        let pid = start(&desktop);
        let (ploy, peer) = (time_to_observe(&desktop, once_showing), time_to_walk(&desktop, pid));
        speed_ups.push(peer.div_duration_f64(ploy));
        rows.push(
            Row::new(format!("observe {name}"), ploy).peer(PEER, peer).target(Target::AtMostTimesPeer(1.0)),
        );
    }
    let mean = speed_ups.iter().product::<f64>().powf(1.0 / speed_ups.len() as f64);
    let times = |times| Figure::Amount(times, "times");
    rows.push(
        Row::new("observe, faster than the walk (geometric mean)", times(mean))
            .target(Target::AtLeast(times(10.0))),
    );
    rows
}

/// What a model is told of a small document, with the marking and the hints.
pub fn look_size() -> Vec<Row> {
    let documents = [
        (
            "Calc",
            "costs.csv",
            "Item,Day,Cost\nBus,Monday,2\nHotel,Monday,90\nTaxi,Friday,21\nLunch,Friday,14\n",
        ),
        (
            "Writer",
            "letter.txt",
            "Dear Ana,\nThe Hotel is booked for Monday. Please bring the signed contract.\nRui\n",
        ),
    ];
    let characters = |count: usize| Figure::Amount(count as f64, "characters");
    let row = |(part, name, text): (&str, &str, &str)| {
        let desktop = Desktop::start();
        let file = desktop.write(name, text);
        let filter = if part == "Calc" { "Text - txt - csv (StarCalc):44,34,76" } else { "Text" };
        desktop.start_office(part, &[&format!("--infilter={filter}"), file.to_str().unwrap()]);
        let ready = call("wait", json!({ "seconds": 30, "for_text": "Hotel" }));
        let model = Model::script([ready, ploy_testkit::observe(), say("Done.")]);
        let options = ["--mode", "computer", "--approvals", "autonomous"];
        let ended = Ploy::on(&desktop).run(&model, "do the job", &options).finish();
        let look = ended.told()[1];
        assert!(look.contains("Hotel"), "{look}");
        Row::new(format!("a look at {part} with a small document"), characters(look.chars().count()))
            .target(Target::AtMost(characters(1_500)))
    };
    documents.map(row).into()
}

pub fn act() -> Vec<Row> {
    const LINE: &str = "Milk, bread and a dozen eggs";
    let target = Target::AtMost(Figure::millis(150));
    let desktop = Desktop::start();
    desktop.start_fixture("Form", "form.py", &[]);
    let clicking = time_of(&desktop, vec![ploy_testkit::observe()], |_| count());
    assert_eq!(desktop.fixture_log().len(), RUNS);
    let filling = time_of(&desktop, vec![ploy_testkit::observe()], |run| {
        call_on("type_text", "field", "Name", json!({ "text": format!("{LINE}{run:x}"), "replace": true }))
    });

    desktop.start_app("Mousepad", "mousepad", &[]);
    let typing = time_of(&desktop, vec![ploy_testkit::observe()], |_| type_text(&format!("{LINE}\n")));
    let accented =
        time_of(&desktop, vec![ploy_testkit::observe()], |_| type_text("Pão, leite e uma dúzia de ovos\n"));
    let unverified = bench::median(5, || desktop.output("xdotool", &["type", &format!("{LINE}\n")]));
    vec![
        Row::new("a click on GTK 3, verified", clicking).target(target),
        Row::new("a line of text on GTK 3, read back", typing)
            .peer("xdotool type, unverified", unverified)
            .target(target),
        Row::new("the same with letters that the layout lacks", accented),
        Row::new("as many in a one-line field, which gets a key for each", filling).target(target),
    ]
}

pub fn rows() -> Vec<Row> {
    let [few, many] = ["1000", "10000"].map(|count| {
        let desktop = Desktop::start();
        desktop.start_fixture(&format!("{count} rows"), "rows.py", &[count]);
        time_to_observe(&desktop, "Row 1")
    });
    vec![
        Row::new("observe a list of 10,000 rows", many)
            .peer("1,000 rows", few)
            .target(Target::AtMostTimesPeer(2.0)),
    ]
}
