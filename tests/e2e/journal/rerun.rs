//! `ploy rerun`. Every model here is gone by the time of the rerun.

use ploy_testkit::web::{Engine, Site};

use super::*;

fn record(ploy: &Ploy, request: &str, options: &[&str], steps: impl IntoIterator<Item = Step>) -> Ended {
    let model = Model::script(steps.into_iter().chain([say("Done.")]));
    let ended = ploy.run(&model, request, &[AUTONOMOUS, options].concat()).finish_answering("allow");
    assert_eq!(ended.code, Some(0));
    ended
}

fn rerun(ploy: &Ploy, task: &str) -> Run {
    ploy.start(&[&["rerun", task], AUTONOMOUS].concat())
}

#[test]
fn a_file_is_written_and_saved_again_on_another_desktop_in_the_app_that_was_chosen() {
    let desktop = Desktop::start();
    let ploy = Ploy::on(&desktop);
    let file = ploy.folder().join("compras.txt");
    let model = Model::script([
        open_app("Notepad"),
        type_text("pão\nleite"),
        call("click", json!({ "element": 999 })),
        press_keys("ctrl+s"),
        call("type_text", json!({ "text": file, "replace": true })),
        click("button", "Save"),
        say("Saved."),
    ]);
    let mut run = ploy.run(&model, "write a list in Notepad and save it", AUTONOMOUS);
    run.answer("org.xfce.mousepad");
    let first = run.finish();
    let await_file =
        || wait_until("the file", || fs::read_to_string(&file).is_ok_and(|it| it == "pão\nleite"));
    await_file();
    drop((desktop, model));
    fs::remove_file(&file).unwrap();

    let desktop = Desktop::start();
    let ploy = Ploy::on(&desktop).env("PLOY_HOME", ploy.home());
    let again = rerun(&ploy, &first.task()[..6]).finish();
    assert_eq!((again.code, again.status(), again.cards().len()), (Some(0), "unverified", 0));
    assert!(again.task() != first.task() && again.notes().contains("Read back"));
    await_file();

    // The editor now holds the saved file, and not a new document.
    let other_document = rerun(&ploy, first.task()).finish();
    assert_eq!((other_document.status(), other_document.outcomes().contains(&"failed")), ("failed", false));
    assert!(other_document.notes().contains("compras.txt"), "{}", other_document.notes());
    assert!(!other_document.field("action_started", "tool").contains(&"type_text"));
}

#[test]
fn targets_are_found_by_label_and_asked_about_afresh_and_a_missing_one_ends_the_rerun() {
    let desktop = Desktop::start();
    let ploy = Ploy::on(&desktop);
    let mut app = open_outbox(&desktop, &["Ana", "Rui"]);
    let mut reopen = |names: &[&str]| {
        desktop.output("kill", &[&app.to_string()]);
        wait_until("the app to end", || desktop.windows().is_empty());
        app = open_outbox(&desktop, names);
    };
    let first = record(&ploy, "tell them", COMPUTER, [observe(), send("Ana"), send("Rui")]);

    reopen(&["Eva", "Rui", "Ana"]);
    let again = rerun(&ploy, "last").finish_answering("allow");
    assert_eq!(again.field("action_started", "tool"), first.field("action_started", "tool"));
    assert_eq!((again.code, again.cards().len()), (Some(0), 2));
    assert_eq!(presses(&desktop), ["Ana", "Rui", "Ana", "Rui"]);

    let unattended = rerun(&ploy, first.task()).finish();
    assert_eq!((unattended.code, unattended.outcomes()), (Some(1), vec!["done", "refused"]));
    assert_eq!(ploy.start(&["rerun", first.task()]).finish().outcomes(), ["refused"]);

    reopen(&["Eva", "Ana"]);
    let cut = rerun(&ploy, again.task()).finish_answering("allow");
    assert_eq!((cut.code, cut.status()), (Some(1), "failed"));
    assert!(cut.notes().contains("action 3 of 3") && cut.notes().contains(r#""Send to Rui" is gone"#));
    assert_eq!(presses(&desktop)[4..], ["Ana"]);
}

#[test]
fn a_follow_up_looks_at_its_app_first_and_a_killed_rerun_resumes() {
    let desktop = outbox();
    let ploy = Ploy::on(&desktop);
    record(&ploy, "have a look", COMPUTER, [observe()]);
    record(&ploy, "now tell them", &["--continue", "last"], [send("Eva"), send("Ana")]);
    desktop.spawn("mousepad", &[]);
    desktop.await_window("Mousepad");

    let mut run = rerun(&ploy, "last");
    run.answer("allow");
    run.until("card_opened");
    run.kill();
    assert_eq!(ploy.start(&["resume"]).finish_answering("allow").code, Some(0));
    assert_eq!(presses(&desktop), ["Eva", "Ana", "Eva", "Ana"]);
}

#[test]
fn a_search_and_a_form_are_done_again_on_pages_that_have_changed() {
    let (engine, site) = (Engine::start(), Site::start(2));
    let form = |extra: &str| {
        let fields = r#"<label>Message <input name="message"></label><button>Send</button>"#;
        site.page(
            "/contact",
            &format!(r#"<main>{extra}<form method="post" action="/sent">{fields}</form></main>"#),
        )
    };
    site.page("/sent", "Thank you");
    engine.index("Bakery contact", &form(""), "Write to the bakery");
    let ploy =
        Ploy::headless().env("PLOY_SEARCH_URL", engine.template()).env("PLOY_PRIVATE_HOSTS", "127.0.0.2");
    let steps = [
        call("web_search", json!({ "query": "bakery contact today" })),
        call_on("page_click", "link", "Bakery contact", json!({})),
        call_on("page_type", "field", "Message", json!({ "text": "six buns" })),
        call_on("page_click", "button", "Send", json!({})),
    ];
    record(&ploy, "search the web for the bakery and order buns", &["--mode", "search"], steps);

    engine.index("Bakery contact today", &site.url("/other"), "Another bakery");
    form(r#"<a href="/other">Offers</a> <label>Coupon <input></label>"#);
    let again = rerun(&ploy, "last").finish_answering("allow");
    assert_eq!((again.outcomes(), again.cards().len()), (vec!["done"; 4], 1));
    let sent = || site.hits().into_iter().filter(|hit| hit.path == "/sent").map(|hit| hit.body);
    assert_eq!(Vec::from_iter(sent()), ["message=six+buns"; 2]);

    site.page("/contact", "<main>Closed <button>Send</button></main>");
    assert!(rerun(&ploy, "last").finish_answering("allow").notes().contains(r#""Message" is gone"#));
    assert_eq!(sent().count(), 2);
}

#[test]
fn an_address_that_third_party_content_may_have_suggested_is_asked_about_again() {
    let site = Site::start(2);
    let ploy = Ploy::headless().env("PLOY_PRIVATE_HOSTS", "127.0.0.2");
    let open = |path| [call("open_page", json!({ "url": site.page(path, "Hello") }))];
    record(&ploy, "read it", &["--mode", "search"], open("/first"));
    assert!(rerun(&ploy, "last").finish().cards().is_empty());
    assert_eq!(record(&ploy, "go on", &["--continue", "last"], open("/second")).cards().len(), 1);
    assert_eq!(rerun(&ploy, "last").finish().outcomes(), ["refused"]);
}

#[test]
fn only_a_task_that_finished_here_is_run_again() {
    let ploy = Ploy::headless();
    let refusal = |ploy: &Ploy| ploy.output(&["rerun", "last", "--json"]).fails(1);
    assert!(refusal(&ploy).contains("no tasks yet"));
    chat(&ploy, "hello", "Hi.", &[]);
    assert!(ploy.output(&["rerun", "last"]).ok().contains("no action"));
    assert!(refusal(&altered(&ploy, "last", |steps| steps)).contains("imported"));
    hanging(&ploy, "think hard").0.kill();
    assert!(refusal(&ploy).contains("ploy resume"));
    ploy.run(&Model::script([]), "fail", &[]).finish();
    assert!(refusal(&ploy).contains("failed or was stopped"));
    ploy.output(&["rerun"]).fails(2);
    assert_eq!(listed(&ploy).len(), 4);
}
