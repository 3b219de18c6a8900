//! The browser's process: when it starts, what it keeps, and how it ends.

use std::fs;
use std::path::Path;

use super::*;

/// The processes that have a profile in this folder, and `kind` in their command line.
fn processes_in(folder: &Path, kind: &str) -> Vec<u32> {
    processes_with("cmdline", &[&format!("{}/ploy-browser-", folder.display()), kind])
}

fn processes(ploy: &Ploy, kind: &str) -> Vec<u32> {
    processes_in(ploy.folder(), kind)
}

fn crash(ploy: &Ploy, kind: &str) {
    let ids = processes(ploy, kind);
    assert!(!ids.is_empty());
    kill_all(&ids, Signal::KILL);
    wait_until("the processes to end", || !processes(ploy, kind).iter().any(|id| ids.contains(id)));
}

fn await_nothing_in(folder: &Path) {
    let has_profile = || {
        let mut entries = fs::read_dir(folder).unwrap();
        entries.any(|entry| entry.unwrap().file_name().to_string_lossy().contains("ploy-browser"))
    };
    wait_until("the browser to go", || processes_in(folder, "").is_empty());
    assert!(!has_profile(), "the profile is left");
}

fn await_nothing_left(ploy: &Ploy) {
    await_nothing_in(ploy.folder());
}

/// Stopped processes stand for those that hang, and don't notice that their parent or their pipe has gone.
#[test]
fn a_window_s_hung_processes_end_with_ploy_and_with_the_display() {
    let desktop = Desktop::start();
    let (ploy, folder) = (Ploy::on(&desktop), Path::new(&desktop.env()["TMPDIR"]));
    let app = App::open(&ploy);
    kill_all(&processes_in(folder, "--type="), Signal::STOP);
    kill_all(&processes_in(folder, "crashpad_handler"), Signal::STOP);
    app.signal(Signal::KILL);
    await_nothing_in(folder);

    let _app = App::open(&ploy);
    kill_all(&processes_in(folder, "--type=zygote"), Signal::STOP);
    let on_desktop = processes_with("environ", &[&format!("TMPDIR={}\0", folder.display())]);
    let mut display = processes_with("cmdline", &["Xvfb\0"]);
    display.retain(|id| on_desktop.contains(id));
    assert_eq!(display.len(), 1);
    kill_all(&display, Signal::TERM);
    await_nothing_in(folder);
}

#[test]
fn a_crashed_page_or_browser_is_reported_and_started_again() {
    let web = Web::start();
    let crashing = |path, kind: &'static str| {
        let ploy = web.ploy.clone();
        web.named.route(path, move |_, responder| {
            crash(&ploy, kind);
            responder.hang()
        })
    };
    let script = crashing("/script", "--type=renderer");
    let page = web.named.page("/page", &format!("<script src='{script}'></script>"));
    let good = web.named.page("/", "A good page");
    let ended = web.run([open(&page), open(&good), open(&crashing("/browser", "")), read()]);
    assert_outcomes(&ended, "failed done failed done");
    ["crashed", "A good page"]
        .repeat(2)
        .iter()
        .zip(ended.told())
        .for_each(|(words, told)| assert_holds(told, &[words], &[]));
    await_nothing_left(&web.ploy);
}

#[test]
fn the_browser_starts_on_first_use_and_does_not_outlive_a_killed_ploy() {
    let web = Web::start();
    let (ploy, home) = (web.ploy.clone(), web.named.page("/", r#"<a href="/next">Next</a>"#));
    web.named.page("/next", "The next page");
    let first = then(move |_| {
        assert!(processes(&ploy, "").is_empty());
        open(&home)
    });
    let model = Model::script([first, Step::Hang]);
    let run = web.ploy.run(&model, REQUEST, &AUTONOMOUS);
    model.await_requests(2);
    assert!(!processes(&web.ploy, "--type=renderer").is_empty());
    kill_all(&processes(&web.ploy, "--type="), Signal::STOP);
    run.kill();
    await_nothing_left(&web.ploy);

    let model = script([press("link", "Next"), open(&web.other.url("/composed"))]);
    let resumed = web.ploy.start(&["resume", "--model", &model.url()]).finish();
    assert_outcomes(&resumed, "done refused");
    assert_holds(resumed.told()[0], &["The next page"], &[]);
}

#[test]
fn the_page_is_still_there_after_a_wait_for_the_person() {
    let web = Web::start();
    let home = web.named.page("/", "<input aria-label=Name>");
    let model = script([
        open(&home),
        fill("Name", "Ana"),
        call("ask_person", json!({ "question": "Go on?" })),
        read(),
    ]);
    let mut run = web.ploy.run(&model, REQUEST, &AUTONOMOUS);
    let card = run.until("card_opened");
    std::thread::sleep(std::time::Duration::from_secs(3));
    run.send(json!({ "card": card["card"], "text": "Yes" }));
    assert_holds(run.finish().told()[3], &["field \"Name\" = \"Ana\""], &[]);
    assert_eq!(web.named.requests(), ["/"]);
}

#[test]
fn cookies_last_for_a_task_and_no_longer() {
    let web = Web::start();
    let home = web.named.route("/", |_, responder| {
        responder.head(200, &[("Content-Type", "text/html"), ("Set-Cookie", "id=7; Max-Age=999")])?;
        responder.send("Hello")
    });
    let first = web.run([open(&home), open(&format!("{home}?again"))]);
    web.ploy
        .run(&script([open(&home)]), "again", &[&AUTONOMOUS[..], &["--continue", first.task()]].concat())
        .finish();
    let hits = web.named.hits();
    assert_eq!(hits.iter().map(|hit| hit.header("Cookie")).collect::<Vec<_>>(), [None, Some("id=7"), None]);
}

#[test]
fn a_stop_interrupts_a_page_load() {
    let web = Web::start();
    let model = script([open(&web.named.route("/", |_, responder| responder.hang()))]);
    let run = web.ploy.run(&model, REQUEST, &AUTONOMOUS);
    wait_until("the request", || !web.named.hits().is_empty());
    run.signal(Signal::INT);
    let ended = run.wait();
    assert_outcomes(&ended, "stopped");
    assert_eq!(ended.code, Some(3));
    await_nothing_left(&web.ploy);
}

#[test]
fn a_form_sent_just_before_a_crash_is_not_sent_again() {
    let web = Web::start();
    web.named.route("/sent", |_, responder| responder.hang());
    let home = web.named.page("/", "<form action=/sent method=post><button>Send</button></form>");
    let model = script([open(&home), press("button", "Send")]);
    let mut run = web.ploy.run(&model, REQUEST, &AUTONOMOUS);
    run.answer("allow");
    wait_until("the form", || web.named.requests().contains(&"/sent".into()));
    run.kill();
    let model = script([]);
    assert_outcomes(
        &web.ploy.start(&["resume", "--model", &model.url()]).finish_answering("allow"),
        "unknown",
    );
    assert_eq!(web.named.requests().iter().filter(|path| *path == "/sent").count(), 1);
}
