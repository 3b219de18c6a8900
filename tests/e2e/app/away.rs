//! Calling Ploy from another app, and hearing from it there.

use ploy_testkit::*;

use super::{ask_computer, autonomous, held};

#[test]
fn ask_opens_a_bar_whose_request_is_about_the_app_under_it() {
    let desktop = Desktop::start();
    let model = Model::script([say("Hello."), observe(), say("A text editor.")]);
    let ploy = autonomous(&desktop);
    let app = App::with_model(&ploy, &model);
    app.ask("hello");
    app.see(".edit");
    desktop.start_app("Mousepad", "mousepad", &[]);
    app.until("!document.hasFocus()");

    ploy.output(&["--ask"]).ok();
    assert!(app.await_bar().contains("Mousepad"));
    desktop.await_front("Ask Ploy");
    desktop.output("xdotool", &["type", "what is in this window?\n"]);
    app.see(".answer :: A text editor.");
    assert!(model.last_request().last_result().contains("Mousepad"));
    assert_eq!(
        (app.texts(".request"), app.eval("request.value")),
        (vec!["what is in this window?".into()], json!(""))
    );
    assert!(desktop.output("xdotool", &["getactivewindow", "getwindowname"]).contains("Mousepad"));
    assert_eq!(desktop.windows().len(), 2);
    app.finish();
}

/// Selects a word in an editor, and asks about it from the bar.
fn ask_about_a_word(desktop: &Desktop, app: &App) {
    let file = desktop.write("tea.txt", "tea, verde");
    desktop.spawn("mousepad", &[file.to_str().unwrap()]);
    let editor = desktop.await_window("tea.txt").to_string();
    desktop.output("xdotool", &["windowactivate", "--sync", &editor]);
    app.until("!document.hasFocus()");
    desktop.output("xdotool", &["key", "ctrl+End", "ctrl+shift+Left", "ctrl+alt+space"]);
    app.await_bar();
    desktop.await_front("Ask Ploy");
    desktop.output("xdotool", &["type", "translate this\n"]);
}

#[test]
fn this_is_what_is_selected_under_the_bar() {
    let desktop = Desktop::start();
    let model = Model::script([type_text("green"), press_keys("ctrl+s"), say("Translated.")]);
    let app = App::with_model(&autonomous(&desktop), &model);
    ask_about_a_word(&desktop, &app);
    app.see(".answer :: Translated.");
    let asked = &model.requests()[0];
    assert!(asked.last_result().contains(r#"Selected: "verde""#), "{}", asked.last_result());
    assert!(asked.texts("system")[0].contains(r#"asks from the app "Mousepad""#));
    wait_until("the selection to be replaced", || desktop.read("tea.txt") == "tea, green");
    assert_eq!(app.finish(), ["unverified"]);
}

#[test]
fn this_stays_that_app_when_the_person_has_moved_on() {
    let desktop = Desktop::start();
    let (hold, other) = held(say("Hello."));
    let model = Model::script([other, say("Green.")]);
    let app = App::with_model(&autonomous(&desktop), &model);
    // Behind another task, the request can't start before the person has left its app.
    app.ask("hello");
    model.await_requests(1);
    ask_about_a_word(&desktop, &app);
    app.see(".badge.queued");
    Witness::open(&desktop, "Ledger");
    drop(hold);
    app.see(".answer :: Green.");
    let seen = model.last_request().last_result();
    assert!(seen.contains("tea, verde") && seen.contains(r#"In front: "Ledger""#), "{seen}");
    assert_eq!(app.finish(), ["answered", "unverified"]);
}

#[test]
fn a_task_does_not_see_the_bar() {
    let desktop = Desktop::start();
    let (hold, look) = held(call("observe", json!({ "window": "Ask Ploy" })));
    let model = Model::script([look, observe(), say("Done.")]);
    let ploy = autonomous(&desktop);
    let app = App::with_model(&ploy, &model);
    ask_computer(&app, "look around");
    model.await_requests(1);
    Witness::open(&desktop, "Ledger");
    app.until("!document.hasFocus()");
    ploy.output(&["--ask"]).ok();
    app.await_bar();
    let bar = desktop.await_window("Ask Ploy").to_string();
    assert!(desktop.output("xprop", &["-id", &bar, "WM_CLASS"]).ends_with("\"Ploy\""));
    drop(hold);
    app.see(".answer :: Done.");
    let told = model.last_request().texts("tool").join("\n");
    assert!(told.contains("Tray") && !told.contains("Esc closes"), "{told}");
    app.finish();
}

#[test]
fn ask_starts_the_app_on_a_new_request() {
    let desktop = Desktop::start();
    desktop.start_app("Mousepad", "mousepad", &[]);
    let app = App::open_with(&Ploy::on(&desktop), &["--ask"]);
    app.until("request.placeholder.includes('Mousepad') && request.matches(':focus')");
    app.finish();
}

#[test]
fn a_notification_tells_of_a_card_and_an_ending_only_while_the_person_is_elsewhere() {
    let desktop = Desktop::start();
    let service = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/notifications.py");
    desktop.spawn("/usr/bin/python3", &[service]);
    wait_until("the service", || desktop.home().join("notifications").exists());
    let (hold_card, question) = held(call("ask_person", json!({ "question": "Which?", "options": ["Tea"] })));
    let (hold_end, answer) = held(say("Tea."));
    let model = Model::script([say("Hello."), question, answer]);
    let mut app = App::with_model(&autonomous(&desktop), &model);
    App::activate(&desktop);
    app.until("document.hasFocus()");
    app.ask("hello");
    app.see(".edit");

    ask_computer(&app, "tea & <cake>");
    model.await_requests(2);
    app.close_window(&desktop);
    drop(hold_card);
    app.await_new_window();
    app.answer("Tea");
    app.close_window(&desktop);
    drop(hold_end);
    assert_eq!(app.await_exit(), Some(0));
    let request = "tea &amp; &lt;cake&gt;";
    assert_eq!(
        desktop.read("notifications"),
        format!("Ploy needs you: {request}\nPloy has finished: {request}\n")
    );
}

#[test]
fn the_shortcut_calls_ploy_from_another_app_until_it_is_switched_off() {
    let desktop = Desktop::start();
    let app = App::open(&Ploy::on(&desktop));
    let witness = Witness::open(&desktop, "Ledger");
    let press_in_the_other_app = || {
        desktop.output("xdotool", &["windowactivate", "--sync", &witness.window.to_string()]);
        desktop.output("xdotool", &["key", "ctrl+alt+space"]);
    };
    let spaces = || witness.seen("key").iter().filter(|key| key.contains("space")).count();
    app.until("!document.hasFocus()");
    press_in_the_other_app();
    app.await_bar();
    desktop.output("xdotool", &["type", "hello"]);
    app.until("requestBar.innerHeight < 200");
    desktop.await_window("Ask Ploy");
    desktop.output("xdotool", &["key", "Escape"]);
    app.until("requestBar.closed");
    app.see_typed("hello");
    assert_eq!(spaces(), 0);

    app.press("Ctrl+/");
    app.click("#setting-shortcut");
    wait_until("the other app to get the key", || {
        press_in_the_other_app();
        spaces() > 0
    });
    app.finish();
}
