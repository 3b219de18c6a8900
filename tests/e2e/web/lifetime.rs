//! The browser's process: when it starts, what it keeps, and how it ends.

use std::fs;

use super::*;

/// The browser processes that this Ploy started, known by their profile in its folder.
fn processes(ploy: &Ploy, kind: &str) -> Vec<String> {
    let profile = format!("--user-data-dir={}/ploy-browser-", ploy.folder().display());
    let ids = fs::read_dir("/proc").unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let is_ours = |id: &String| {
        fs::read_to_string(format!("/proc/{id}/cmdline"))
            .is_ok_and(|line| line.contains(&profile) && line.contains(kind))
    };
    ids.filter(is_ours).collect()
}

fn crash(ploy: &Ploy, kind: &str) {
    let ids = processes(ploy, kind);
    assert!(!ids.is_empty());
    std::process::Command::new("/bin/sh")
        .args(["-c", r#"kill -KILL "$@" 2>/dev/null"#, "kill"])
        .args(&ids)
        .status()
        .unwrap();
    wait_until("the processes to end", || !processes(ploy, kind).iter().any(|id| ids.contains(id)));
}

fn await_nothing_left(ploy: &Ploy) {
    let has_profile = || {
        fs::read_dir(ploy.folder())
            .unwrap()
            .any(|entry| entry.unwrap().file_name().to_string_lossy().contains("ploy-browser"))
    };
    wait_until("the browser and its profile to go", || processes(ploy, "").is_empty() && !has_profile());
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
        assert_eq!(processes(&ploy, ""), NOTHING);
        open(&home)
    });
    let model = Model::script([first, Step::Hang]);
    let run = web.ploy.run(&model, REQUEST, &AUTONOMOUS);
    model.await_requests(2);
    assert_ne!(processes(&web.ploy, "--type=renderer"), NOTHING);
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
