//! Requests, their results, the sidebar and the side panel.

use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use ploy_testkit::web::{Engine, Site};
use ploy_testkit::*;

use super::{autonomous, held, saved_file, set, with_opener};

#[test]
fn a_task_goes_from_the_request_box_to_a_saved_file_and_can_be_gone_over() {
    let desktop = Desktop::start();
    let file = desktop.write("list.txt", "");
    desktop.add_app(
        "list",
        &format!("Name=Shopping\nStartupWMClass=mousepad\nExec=mousepad {}", file.display()),
    );
    let (hold, save) = held(press_keys("ctrl+s"));
    let model = Model::script([open_app("Shopping"), type_text("pão\nleite"), save, say("It is **saved**.")]);
    let app = App::with_model(&Ploy::on(&desktop), &model);

    // With the desktop's own keys, which shows that the box has the focus from the start.
    App::activate(&desktop);
    desktop.output("xdotool", &["type", "open Shopping and write a list"]);
    app.see("#mode :: Computer (auto)");
    app.until("request.value.endsWith('a list')");
    app.click("#toggle-side");
    app.click("#side-sees");
    app.click("#send");
    assert!(app.see(".card h2").contains("Shopping"));
    assert_eq!(app.see(".heading p"), "Waiting for your answer");
    app.answer("allow_task");

    app.see(".elements li :: leite");
    app.until("document.querySelector('.shot').naturalWidth > 100");
    drop(hold);
    app.see(".badge :: Unverified");
    assert_eq!(fs::read_to_string(&file).unwrap(), "pão\nleite");
    assert_eq!(app.see(".answer strong"), "saved");
    assert!(app.see(".notes .confirmed").contains("leite"));
    assert_eq!(app.texts(".changes td"), ["empty", "pão\nleite"]);
    assert_eq!(app.texts(".doubt"), [""; 0]);
    assert_eq!(app.texts(".action .mark.done").len(), 3);
    app.click(".action summary :: Type in");
    app.click(".technical summary");
    assert!(app.see(".detail dd").contains("text: pão"));

    app.click(".detail button");
    app.see(".timeline output :: Action 2 of 3");
    app.focus("#scrubber");
    app.press("ArrowLeft");
    app.see(".moment :: Open");
    app.see_no(".elements li :: leite");

    app.click("#export");
    let export = saved_file(&app, &desktop);
    let other = Ploy::headless();
    other.output(&["journal", "import", export.to_str().unwrap()]).ok();
    other.assert_replays("last");
    assert_eq!(app.finish(), ["unverified"]);
}

#[test]
fn undo_puts_back_what_a_task_changed() {
    let desktop = Desktop::start();
    desktop.start_fixture("Options", "options.py", &[]);
    let model = Model::script([
        observe(),
        click("checkbox", "Gift"),
        click("button", "Pinned"),
        say("It is a gift."),
    ]);
    let app = App::with_model(&autonomous(&desktop), &model);
    super::ask_computer(&app, "make it a gift");
    app.see(".undo");
    assert_eq!(app.texts(".changes tr + tr > *")[..3], ["The checkbox “Gift”", "Off", "On"]);
    app.click(".undo");
    app.see(".notes li :: Put back as it was");
    assert!(desktop.fixture_log().last().unwrap().ends_with("|1|By land"));
    assert_eq!((app.texts(".undo").len(), app.accessibility_faults("window")), (1, Vec::new()));
    assert_eq!(app.finish(), ["unverified", "unverified"]);
}

#[test]
fn run_again_does_the_same_with_no_model() {
    let desktop = Desktop::start();
    let witness = Witness::open(&desktop, "Ledger");
    let model = Model::script([observe(), type_text("ab"), say("Done.")]);
    let app = App::with_model(&autonomous(&desktop), &model);
    super::ask_computer(&app, "write ab");
    app.see(".badge :: Unverified");
    app.click("#toggle-side");
    app.click("#side-timeline");
    app.click("#rerun");
    app.see(".meta :: Run again");
    assert_eq!(witness.await_text("abab"), "abab");
    app.see("#send");
    assert_eq!(model.requests().len(), 3);
    assert_eq!(app.finish(), ["unverified", "unverified"]);
}

#[test]
fn a_sum_is_run_again_in_a_calculator_that_shows_the_first_one() {
    let desktop = Desktop::start();
    desktop.start_app("Calculator", "gnome-calculator", &[]);
    let sum = call_on("type_text", "textarea", "*", json!({ "text": "128*46", "replace": true }));
    let model = Model::script([observe(), sum, click("button", "="), say("The calculator shows 5888.")]);
    let app = App::with_model(&autonomous(&desktop), &model);
    app.click("#toggle-side");
    app.click("#side-sees");
    super::ask_computer(&app, "Work out 128 times 46 in the calculator");
    app.see(".edit");
    // The picture in docs/app.md.
    if let Ok(folder) = std::env::var("PLOY_SCREENSHOTS") {
        app.see(".shot");
        let size = json!({ "width": 1220, "height": 720, "deviceScaleFactor": 1.5, "mobile": false });
        app.call("Emulation.setDeviceMetricsOverride", size);
        fs::write(format!("{folder}/app.png"), BASE64_STANDARD.decode(app.screenshot()).unwrap()).unwrap();
    }
    let left = model.last_request().last_result();
    let areas: Vec<_> = left.lines().filter(|line| line.contains("] textarea \"\"")).collect();
    assert!(areas.len() > 1 && areas.iter().any(|line| line.contains("read-only")), "{left}");
    app.click("#side-timeline");
    app.click("#rerun");
    app.see(".meta :: Run again");
    app.see(".answer :: Every action was done again.");
    assert_eq!(app.texts(".lines .mark.done").len(), 3);
    assert_eq!(app.finish(), ["unverified", "unverified"]);
}

#[test]
fn a_search_is_watched_live_and_its_answer_comes_with_sources_and_checks() {
    let desktop = Desktop::start();
    let (engine, site) = (Engine::start(), Site::start(2));
    let page = site.page(
        "/tram",
        "<title>Trams</title><body bgcolor=lime><p>A tram ticket costs 3.10 euros, or 2.80 ahead.",
    );
    engine.index("Tram tickets", &page, "Prices of tram tickets");
    let (hold, answer) =
        held(say(&format!("A ticket costs 3.10 euros or 2.80 ({page}), and a pass 47 euros.")));
    let search = call("web_search", json!({ "query": "tram tickets" }));
    let (hold_page, open) = held(call("open_page", json!({ "url": page })));
    let model = Model::script([search, open, answer]);
    let (ploy, opened) = with_opener(autonomous(&desktop), &desktop);
    let ploy =
        ploy.env("PLOY_SEARCH_URL", engine.template()).env("PLOY_PRIVATE_HOSTS", "127.0.0.1,127.0.0.2");
    let app = App::with_model(&ploy, &model);

    app.press("Ctrl+Alt+i");
    app.see("[aria-selected=true] :: Browser");
    app.ask("search the web for tram tickets");
    app.see(".action :: Search for “tram tickets”");
    app.see(".address :: tram tickets");
    app.see(".results li :: Prices of tram tickets");
    drop(hold_page);
    app.see(&format!(".address :: {page}"));
    app.until(
        "((shot, pen) => shot.naturalWidth > 0 && (pen.drawImage(shot, -300, -300), pen.getImageData(0, 0, 1, 1).data)
            .every((part, index) => part > 200 === (index % 2 === 1)))
        (document.querySelector('.shot'), new OffscreenCanvas(1, 1).getContext('2d'))",
    );
    app.until("document.querySelector('.shot').width === document.querySelector('#side').clientWidth");
    app.click("#enlarge");
    app.until("document.querySelector('.shot').width > innerWidth - 20");
    app.press("Escape");
    drop(hold);
    app.see(".badge :: Unverified");
    assert_eq!(app.texts(".notes .source a"), ["Trams"]);
    assert_eq!(app.texts(".notes .confirmed strong"), ["3.10, 2.80"]);
    assert!(app.see(".notes .confirmed").contains("A tram ticket costs 3.10 euros"));
    assert!(app.see(".notes .doubt").contains("47"));

    app.click(".answer a");
    wait_until("the link to open", || fs::read_to_string(&opened).unwrap().trim() == page);
    assert_eq!(app.finish(), ["unverified"]);
}

#[test]
fn conversations_go_on_and_are_found_renamed_and_forgotten() {
    let desktop = Desktop::start();
    let (hold, fine) = held(say("Fine."));
    let model = Model::script([say("Olá."), say("| a | b |\n|-|-|\n| 1 | 2 |"), fine]);
    let app = App::with_model(&Ploy::on(&desktop), &model);
    app.ask("fala-me de pão");
    app.see(".answer :: Olá.");
    app.ask("as a table");
    app.see(".answer td :: 2");
    assert_eq!(model.last_request().texts("user").len(), 2);
    app.press("Ctrl+n");
    app.see(".welcome");
    app.ask("zebra crossing");
    model.await_requests(3);
    assert_eq!(model.last_request().texts("user").len(), 1);

    // The search is typed before the answer that it finds has come.
    app.press("Ctrl+f");
    app.fill(":focus", "FINE");
    app.see(".none :: No results");
    drop(hold);
    app.see("#send");
    app.see(".opener :: zebra");
    app.see_no(".opener :: pão");
    app.fill(":focus", "PAO table");
    app.see_no(".opener :: zebra");
    app.focus(".opener :: pão");
    app.press("F2");
    app.fill("#rename", "Bread");
    app.press("Enter");
    app.click(".opener :: Bread");
    app.see("h1 :: Bread");
    assert_eq!(app.texts(".request"), ["fala-me de pão", "as a table"]);

    app.fill("#request", "a Bread draft");
    app.focus(".opener :: Bread");
    app.press("Delete");
    app.click("dialog .danger");
    app.see(".welcome");
    wait_until("the draft to go", || {
        !fs::read_to_string(app.ploy.home().join("app.json")).unwrap().contains("Bread")
    });
    let found =
        app.ploy.other_command("grep").args(["-rlE", "Bread|as a table"]).arg(app.ploy.home()).output();
    assert_eq!(String::from_utf8(found.unwrap().stdout).unwrap(), "");
    assert_eq!(app.finish(), ["answered"]);
}

#[test]
fn an_answer_streams_a_second_task_queues_and_stop_is_for_one_conversation() {
    let desktop = Desktop::start();
    let server = Server::start(|hit, responder| {
        if hit.path.ends_with("/models") {
            return responder.whole(200, "application/json", r#"{"data":[{"id":"slow"}]}"#);
        }
        responder.head(200, &[("Content-Type", "text/event-stream")])?;
        responder
            .send("data: {\"choices\":[{\"delta\":{\"content\":\"So *far* so good, and then\"}}]}\n\n")?;
        responder.hang()
    });
    let ploy = Ploy::on(&desktop);
    set(&ploy, "model", &server.url("/v1"));
    let app = App::open(&ploy);
    app.ask("first");
    app.see(".answer em :: far");
    for request in ["second", "third"] {
        app.click("#new");
        app.ask(request);
        app.see(".badge :: Queued");
    }
    app.click("#stop");
    app.until("request.value === 'third'");

    app.click(".opener :: first");
    app.see("#stop");
    app.press("Ctrl+.");
    app.see(".badge :: Stopped");
    app.click(".opener :: second");
    app.see(".answer em :: far");
    app.click("#stop");
    app.see(".badge :: Stopped");
    assert_eq!(app.finish(), ["stopped", "stopped"]);
}

#[test]
fn a_task_outlives_its_window_and_after_a_quit_waits_to_be_resumed() {
    let desktop = Desktop::start();
    let witness = Witness::open(&desktop, "Ledger");
    let (hold, write) = held(type_text("one"));
    let model = Model::script([observe(), write, Step::Hang, type_text(" two"), say("Done.")]);
    let ploy = autonomous(&desktop);
    let mut app = App::with_model(&ploy, &model);
    super::ask_computer(&app, "write one two");
    app.see(".mark.done");
    app.close_window(&desktop);
    drop(hold);
    witness.await_text("one");

    ploy.output(&[]).ok();
    app.await_new_window();
    app.see(".action :: Type in");
    app.see("#stop");
    model.await_requests(3);
    app.signal(Signal::TERM);
    assert_eq!(app.await_exit(), Some(0));

    let mut app = App::open(&ploy);
    app.click(".opener :: Interrupted");
    app.click("button :: Resume");
    app.see(".badge :: Unverified");
    assert_eq!((witness.await_text("one two").as_str(), app.texts(".action").len()), ("one two", 3));
    app.close_window(&desktop);
    assert_eq!(app.await_exit(), Some(0));
    assert_eq!(app.finish(), ["unverified"]);
}

#[test]
fn a_request_that_cant_start_comes_back_with_the_reason() {
    let desktop = Desktop::start();
    let ploy = Ploy::on(&desktop);
    set(&ploy, "model", "no such model");
    let app = App::open(&ploy);
    app.ask("hello");
    app.see(".toast :: no such model");
    app.until("request.value === 'hello'");
    app.ask(&"x".repeat(100_001));
    app.see(".toast :: 100000 characters");
    app.until("request.value.length === 100001");
    app.see_no(".toast :: no such model");
    assert!(app.finish().is_empty());
}

#[test]
fn with_no_display_it_says_what_to_do() {
    assert!(Ploy::headless().output(&[]).fails(1).contains("ploy run"));
}
