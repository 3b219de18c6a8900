//! Going on after a crash, a long wait, a full disk or the browser's death.

use std::sync::{Mutex, mpsc};

use ploy_testkit::web::{HTML, Site};

use super::clock::Clock;
use super::*;

fn resume(ploy: &Ploy, steps: impl IntoIterator<Item = Step>) -> (Run, Model) {
    let model = Model::script(steps.into_iter().chain([say("Done.")]));
    (ploy.start(&["resume", "--model", &model.url()]), model)
}

/// A task at the card for its first Send.
fn about_to_send(ploy: &Ploy) -> (Run, Value, Model) {
    let model = Model::script([observe(), send("Ana"), say("Sent.")]);
    let mut run = ploy.run(&model, "tell Ana", &[COMPUTER, AUTONOMOUS].concat());
    let card = run.until("card_opened");
    (run, card, model)
}

#[test]
fn a_resume_keeps_the_grant_and_the_counts_and_looks_first_and_a_new_task_asks_again() {
    let desktop = outbox();
    let ploy = Ploy::on(&desktop);
    let model = Model::script([observe(), Step::Hang]);
    let mut run = ploy.run(&model, "watch the outbox", COMPUTER);
    run.answer("allow_task");
    model.await_requests(2);
    let before = run.kill();
    assert_eq!(listed(&ploy), ["watch the outbox: interrupted"]);
    desktop.output("xdotool", &["key", "space"]);
    wait_until("the person's own press", || presses(&desktop) == ["Ana"]);

    let (run, model) = resume(&ploy, [observe()]);
    let after = run.finish();
    assert_eq!((after.task(), after.outcomes(), after.cards().len()), (before.task(), vec!["done"], 0));
    assert!(model.requests()[0].last_result().contains("Sent to Ana"));
    let stored = ploy.output(&["journal", "show", "last", "--json"]).json_lines();
    assert_eq!(stored, [before.events, after.events].concat());
    assert!(ploy.output(&["replay", "last", "--show", "state"]).ok().contains("Actions: 2,"));
    assert!(ploy.output(&["resume", "last"]).fails(1).contains("has ended"));
    assert!(ploy.output(&["resume"]).fails(1).contains("No task is waiting"));

    let model = Model::script([observe(), say("No.")]);
    assert_eq!(ploy.run(&model, "again", &["--continue", "last"]).finish().outcomes(), ["refused"]);
}

#[test]
fn an_open_card_comes_back_only_while_its_target_is_there_and_its_old_number_approves_nothing() {
    let desktop = Desktop::start();
    let (app, ploy) = (open_outbox(&desktop, &NAMES), Ploy::on(&desktop));
    let (run, old, _model) = about_to_send(&ploy);
    run.kill();
    let (mut run, _model) = resume(&ploy, []);
    let new = run.until("card_opened");
    assert!(new["target"] == old["target"] && new["card"] != old["card"]);
    run.send(json!({ "card": old["card"], "option": "allow" }));
    wait_until("the old answer to be refused", || run.stderr().contains("is not open"));
    assert!(presses(&desktop).is_empty());
    run.send(json!({ "card": new["card"], "option": "allow" }));
    assert_eq!((run.finish().outcomes(), presses(&desktop).len()), (vec!["done"], 1));

    about_to_send(&ploy).0.kill();
    desktop.output("kill", &[&app.to_string()]);
    wait_until("the app to end", || desktop.windows().is_empty());
    open_outbox(&desktop, &NAMES);
    let (run, _model) = resume(&ploy, []);
    let ended = run.finish_answering("allow");
    assert_eq!((ended.outcomes(), ended.cards().len(), presses(&desktop).len()), (vec!["failed"], 0, 1));
}

#[test]
fn a_send_with_no_recorded_result_is_unknown_and_is_not_pressed_again() {
    let desktop = outbox();
    let ploy = Ploy::on(&desktop);
    let (mut run, card, _model) = about_to_send(&ploy);
    desktop.write("crash", &run.id().to_string());
    run.send(json!({ "card": card["card"], "option": "allow" }));
    assert_eq!(run.wait().code, None);

    let (run, model) = resume(&ploy, []);
    let ended = run.finish_answering("allow");
    assert_eq!((ended.outcomes(), presses(&desktop).len()), (vec!["unknown"], 1));
    let told = model.last_request().last_result();
    assert!(told.contains("Do not repeat it") && told.contains("Sent to Ana"), "{told}");
}

#[test]
fn a_card_that_waits_fifteen_minutes_sets_its_task_aside_and_lets_the_next_one_in() {
    let desktop = outbox();
    let ploy = Ploy::on(&desktop);
    let (clock, hurried) = Clock::given_to(&ploy);
    let (mut run, card, _model) = about_to_send(&hurried);
    let next = Model::script([say("Hi.")]);
    let queued = ploy.run(&next, "hello", &[]);
    // A wrong answer shows that the card is still open.
    for (count, minutes) in [(1, 0), (2, 12), (3, 12)] {
        clock.set_ahead(minutes);
        run.send(json!({ "card": card["card"], "option": "maybe" }));
        wait_until("the wrong answer to be reported", || {
            run.stderr().matches("not an answer").count() == count
        });
    }
    clock.set_ahead(15);
    wait_until("the next task's turn", || {
        // Ploy ignores this signal, but wakes for it.
        run.signal(Signal::XFSZ);
        !next.requests().is_empty()
    });
    let aside = run.wait();
    assert_eq!((aside.code, aside.all("task_set_aside").len()), (Some(3), 1));
    assert_eq!(queued.finish().answer(), "Hi.");
    assert_eq!(ploy.start(&["resume"]).finish_answering("allow").answer(), "Sent.");
    assert_eq!(presses(&desktop), ["Ana"]);
}

#[test]
fn an_intent_that_cant_be_written_is_not_carried_out() {
    let desktop = outbox();
    let ploy = Ploy::on(&desktop);
    let (mut run, card, _model) = about_to_send(&ploy);
    // There is room for the answer, and none for the intent that follows it.
    let stored = fs::metadata(ploy.home().join("journal/ahead").join(text(&card["task"]))).unwrap().len();
    desktop.output("prlimit", &["--pid", &run.id().to_string(), &format!("--fsize={}", stored + 600)]);
    run.send(json!({ "card": card["card"], "option": "allow" }));
    let full = run.wait();
    assert!(full.code == Some(1) && full.stderr.contains("The disk is full"), "{}", full.stderr);
    assert_eq!((full.all("card_answered").len(), presses(&desktop).len()), (1, 0));

    let ended = ploy.start(&["resume"]).finish_answering("allow");
    assert_eq!((ended.cards().len(), ended.answer(), presses(&desktop).len()), (1, "Sent.", 1));
}

#[test]
fn two_resumes_of_one_task_run_it_once() {
    let desktop = outbox();
    let ploy = Ploy::on(&desktop);
    let (run, _, _model) = about_to_send(&ploy);
    run.kill();
    let mut first = ploy.start(&["resume", "last"]);
    let card = first.until("card_opened");
    let second = ploy.start(&["resume", "last"]);
    wait_until("the second to give up", || !second.stderr().is_empty());
    first.send(json!({ "card": card["card"], "option": "allow" }));
    let (first, second) = (first.finish(), second.finish_answering("allow"));
    assert_eq!((first.code, second.code, presses(&desktop).len()), (Some(0), Some(1), 1));
    assert!(second.stderr.contains("is running"), "{}", second.stderr);
}

fn open(url: &str) -> Step {
    call("open_page", json!({ "url": url }))
}

fn on_the_web() -> (Ploy, Site, [&'static str; 4]) {
    let ploy = Ploy::headless().env("PLOY_PRIVATE_HOSTS", "127.0.0.2");
    (ploy, Site::start(2), ["--mode", "search", "--approvals", "autonomous"])
}

#[test]
fn a_resume_reloads_the_page_and_still_knows_which_links_were_shown() {
    let (ploy, site, options) = on_the_web();
    let start = site.page("/", r#"<main><a href="/shown">Shown</a></main>"#);
    let [shown, unshown] = ["/shown", "/unshown"].map(|path| site.page(path, "Hello"));
    let model = Model::script([open(&start), Step::Hang]);
    let run = ploy.run(&model, "read it", &options);
    model.await_requests(2);
    run.kill();

    site.page("/", "<main>The link has gone</main>");
    let (run, model) = resume(&ploy, [open(&unshown), open(&shown)]);
    assert_eq!(run.finish().outcomes(), ["refused", "done"]);
    assert!(model.requests()[0].last_result().contains("The link has gone"));
    assert_eq!(site.requests(), ["/", "/", "/shown"]);
}

/// Kills the browser that this Ploy started, which has a process group of its own.
fn kill_browser(ploy: &Ploy, run: &Run) {
    let child = ploy.other_command("pgrep").args(["-P", &run.id().to_string()]).output().unwrap().stdout;
    let group = rustix::process::Pid::from_raw(String::from_utf8(child).unwrap().trim().parse().unwrap());
    rustix::process::kill_process_group(group.unwrap(), Signal::KILL).unwrap();
}

#[test]
fn a_browser_that_dies_is_started_again_and_a_form_in_flight_is_not_sent_twice() {
    let (ploy, site, options) = on_the_web();
    let page = site.page("/", r#"<form method="post" action="/order"><button>Order</button></form>"#);
    let (release, released) = mpsc::channel::<()>();
    let released = Mutex::new(released);
    site.route("/order", move |_, responder| {
        released.lock().unwrap().recv().ok();
        responder.whole(200, HTML, "Thanks")
    });
    let order = call_on("page_click", "button", "Order", json!({}));
    let model = Model::script([open(&page), order, call("read_page", "{}"), open(&page), say("Done.")]);
    let mut run = ploy.run(&model, &format!("order at {page}"), &options);
    run.answer("allow");
    wait_until("the form to arrive", || site.requests().contains(&"/order".to_owned()));
    kill_browser(&ploy, &run);
    let ended = run.finish();
    drop(release);
    assert_eq!((ended.code, ended.outcomes()), (Some(0), vec!["done", "unknown", "done", "done"]));
    assert_eq!(site.requests(), ["/", "/order", "/", "/"]);
}

#[test]
fn a_browser_that_dies_between_two_calls_costs_at_most_one() {
    let (ploy, site, _) = on_the_web();
    let page = site.page("/", "<main>Still here</main>");
    let model = Model::script([open(&page), call("read_page", "{}"), call("read_page", "{}"), say("Done.")]);
    let mut run = ploy.run(&model, "read it", &["--mode", "search"]);
    run.answer("allow");
    let card = run.until("card_opened");
    kill_browser(&ploy, &run);
    run.send(json!({ "card": card["card"], "option": "allow_task" }));
    let ended = run.finish();
    assert!(ended.code == Some(0) && ended.told()[2].contains("Still here"), "{:?}", ended.told());
    assert_eq!(site.requests(), ["/", "/"]);
}
