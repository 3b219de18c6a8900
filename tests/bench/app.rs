//! The desktop app: opening its window, leaving it idle, opening a long conversation, and calling its bar.

use std::time::{Duration, Instant};
use std::{fs, thread};

use ploy_testkit::bench::{Figure, Row, Target};
use ploy_testkit::*;

const RUNS: usize = 5;
const TASKS: usize = 10;
const ACTIONS: usize = 120;
const SETTLING: Duration = Duration::from_secs(3);
const IDLE: Duration = Duration::from_secs(30);
/// Two frames after now, what the page holds is on the screen.
const DRAWN: &str = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))";

pub fn start() -> Vec<Row> {
    let desktop = Desktop::start();
    let ploy = Ploy::on(&desktop).with_models();
    let row = Row::new("App: from start to a usable window", middle(|| open(&desktop, &ploy)))
        .peer("a blank Chromium window", middle(|| open_bare_chromium(&desktop)));
    vec![row.target(Target::AtMost(Figure::millis(1000)))]
}

pub fn idle() -> Vec<Row> {
    let desktop = Desktop::start();
    let app = App::open(&Ploy::on(&desktop));
    let share = |share| Figure::Amount(share, "% of a core");
    let row = Row::new("App: idle, with Chromium's processes", share(idle_share(&app)));
    vec![row.target(Target::AtMost(share(1.0)))]
}

pub fn conversation() -> Vec<Row> {
    let desktop = Desktop::start();
    let ploy = Ploy::on(&desktop);
    record_a_long_conversation(&desktop, &ploy);
    let app = App::open(&ploy);
    let row = Row::new("App: open a conversation of 1,200 actions", middle(|| open_conversation(&app)));
    vec![row.target(Target::AtMost(Figure::millis(300)))]
}

pub fn bar() -> Vec<Row> {
    let desktop = Desktop::start();
    let app = App::open(&Ploy::on(&desktop));
    let under = Witness::open(&desktop, "Ledger").window.to_string();
    let row = Row::new(
        "App: from the shortcut to a bar that takes keys",
        middle(|| call_bar(&desktop, &app, &under)),
    );
    vec![row.target(Target::AtMost(Figure::millis(150)))]
}

fn call_bar(desktop: &Desktop, app: &App, under: &str) -> Duration {
    thread::sleep(SETTLING);
    let started = Instant::now();
    desktop.output("xdotool", &["key", "--delay", "0", "ctrl+alt+space"]);
    app.await_bar();
    // Chromium counts a new window as focused before the desktop has given it the keys.
    wait_until("the bar to have the keys", || desktop.output("xdotool", &["getwindowfocus"]) != under);
    let time = started.elapsed();
    desktop.output("xdotool", &["key", "Escape"]);
    app.until("requestBar.closed");
    time
}

fn middle(mut measure: impl FnMut() -> Duration) -> Duration {
    let mut times: Vec<_> = (0..RUNS).map(|_| measure()).collect();
    times.sort();
    times[RUNS / 2]
}

/// On a real calculator. Most actions only look, which is quick and records a whole list all the same.
fn record_a_long_conversation(desktop: &Desktop, ploy: &Ploy) {
    desktop.spawn("galculator", &[]);
    let window = desktop.await_window("galculator");
    for task in 0..TASKS {
        let act = |action: usize| match action % 20 {
            10 => click("button", ["1", "2", "3", "4", "5", "AC"][action / 20]),
            // No two are the same call on the same screen, which would end the task as a loop.
            millis => call("wait", json!({ "seconds": millis as f64 / 1000.0 })),
        };
        let model = Model::script([observe()].into_iter().chain((1..ACTIONS).map(act)).chain([say("Done.")]));
        let options = ["--mode", "computer", "--approvals", "autonomous", "--continue", "last"];
        let ended =
            ploy.run(&model, "add it up", &options[..if task == 0 { 4 } else { 6 }]).wait_without_replay();
        assert_eq!(ended.outcomes(), ["done"; ACTIONS]);
    }
    desktop.output("wmctrl", &["-ic", &window.to_string()]);
}

fn open(desktop: &Desktop, ploy: &Ploy) -> Duration {
    let started = Instant::now();
    let mut app = App::open(ploy);
    app.eval(DRAWN);
    let time = started.elapsed();
    assert_eq!(app.eval("document.activeElement.id"), "request");
    let mapped = fs::read_to_string(format!("/proc/{}/maps", app.processes()[0])).unwrap();
    assert!(!mapped.contains("/.cache/ploy/"), "a model was loaded");
    app.close_window(desktop);
    app.await_exit();
    time
}

/// The same engine with its usual flags and a fresh profile, until a page's script has named the window.
fn open_bare_chromium(desktop: &Desktop) -> Duration {
    let profile = tempfile::tempdir_in(desktop.home()).unwrap();
    let page =
        "--app=data:text/html,<script>requestAnimationFrame(() => (document.title = 'dr' + 'awn'))</script>";
    let folder = format!("--user-data-dir={}", profile.path().display());
    let started = Instant::now();
    let pid = desktop.spawn(
        "chromium",
        &[
            "--no-sandbox",
            "--no-first-run",
            "--disable-background-networking",
            "--host-resolver-rules=MAP * ~NOTFOUND",
            &folder,
            page,
        ],
    );
    let window = desktop.await_window("drawn");
    let time = started.elapsed();
    desktop.output("wmctrl", &["-ic", &window.to_string()]);
    wait_until("Chromium to exit", || !fs::exists(format!("/proc/{pid}")).unwrap());
    time
}

/// In per cent, with the caret in the request box.
fn idle_share(app: &App) -> f64 {
    let on_processor = |pid: &u32| -> u64 {
        let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
        let stats = threads.filter_map(|thread| fs::read_to_string(thread.path().join("schedstat")).ok());
        stats.filter_map(|stat| stat.split(' ').next()?.parse::<u64>().ok()).sum()
    };
    thread::sleep(SETTLING);
    let processes = app.processes();
    let before: Vec<_> = processes.iter().map(on_processor).collect();
    thread::sleep(IDLE);
    let used: u64 =
        processes.iter().zip(before).map(|(pid, before)| on_processor(pid).saturating_sub(before)).sum();
    assert!(used > 0, "this kernel doesn't count");
    100.0 * Duration::from_nanos(used).div_duration_f64(IDLE)
}

fn open_conversation(app: &App) -> Duration {
    app.click("#new");
    app.see(".welcome");
    let row = app.point_at(".opener");
    let started = Instant::now();
    app.click_at(&row);
    app.until(&format!("document.querySelectorAll('.turn').length === {TASKS}"));
    app.eval(DRAWN);
    started.elapsed()
}
