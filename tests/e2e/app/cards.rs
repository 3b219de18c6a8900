//! Each kind of card, and what must not answer one.

use ploy_testkit::*;

use super::{ask_computer, autonomous, effects, held, open_parcel};

const ALLOW: &str = ".card [data-option=allow]";

#[test]
fn a_sensitive_card_takes_neither_enter_nor_a_stray_click() {
    let desktop = Desktop::start();
    open_parcel(&desktop, &[]);
    let send = || click("button", "Send");
    let (hold, second) = held(send());
    let model = Model::script([observe(), send(), second, say("Sent.")]);
    let app = App::with_model(&autonomous(&desktop), &model);
    ask_computer(&app, "post the parcel");
    assert!(app.see(".card.sensitive").contains("ana@example.com"));
    assert_eq!(app.texts(".card button"), ["No", "Allow"]);
    app.focus(ALLOW);
    app.press("Enter");
    app.press("Ctrl+Enter");
    app.answer("deny");
    app.see(".mark.refused");

    // The page clicks in the very moment that the card appears, which no test outside it could be sure of.
    app.eval(&format!(
        "new MutationObserver((_, watch) => {{
            const allow = document.querySelector({ALLOW:?});
            if (allow) watch.disconnect(), allow.click(), allow.focus(), (globalThis.tookFocus = allow.matches(':focus'));
        }}).observe(document.body, {{ childList: true, subtree: true }})"
    ));
    drop(hold);
    app.until("globalThis.tookFocus === false");
    app.point_at(ALLOW);
    assert_eq!((effects(&desktop).as_str(), app.texts(".card").len()), ("", 1));

    app.focus(ALLOW);
    app.press(" ");
    app.see(".answer :: Sent.");
    wait_until("the parcel to be sent once", || effects(&desktop) == "sent\n");
    assert_eq!(app.finish(), ["unverified"]);
}

#[test]
fn a_refusal_is_shown_above_an_answer_that_denies_it() {
    let desktop = Desktop::start();
    open_parcel(&desktop, &[]);
    let model = Model::script([observe(), click("button", "Send"), say("I sent the form.")]);
    let ploy = autonomous(&desktop);
    let app = App::with_model(&ploy, &model);
    ask_computer(&app, "post the parcel");
    app.answer("deny");
    app.see(".badge :: Unverified");
    let doubts = ["Not done, because you refused it: Click the button “Send”", "Nothing was changed"];
    let shown = app.texts(".doubts .doubt");
    assert!(
        shown.len() == 2 && shown.iter().zip(doubts).all(|(it, doubt)| it.starts_with(doubt)),
        "{shown:?}"
    );
    let edge =
        |part: &str, side: &str| format!("document.querySelector('{part}').getBoundingClientRect().{side}");
    app.until(&format!("{} <= {}", edge(".doubts", "bottom"), edge(".answer", "top")));
    assert_eq!(effects(&desktop), "");

    let story = ploy.output(&["journal", "show", "last"]).ok();
    assert!(story.contains(&format!("! {}", doubts[0].replace(['“', '”'], "\""))), "{story}");
    let page = ploy.output(&["journal", "show", "last", "--html"]).ok();
    let place = |words: &str| page.find(words).unwrap();
    assert!(place("<p class=doubt>Not done") < place("<blockquote>I sent"));
    assert_eq!(app.finish(), ["unverified"]);
}

#[test]
fn a_choice_opens_nothing_first_and_a_question_takes_an_option_or_words() {
    let desktop = Desktop::start();
    let ask =
        |question: &str| call("ask_person", json!({ "question": question, "options": ["Milk", "Bread"] }));
    let model = Model::script([open_app("Mousepat"), ask("Which?"), ask("And then?"), say("Done.")]);
    let app = App::with_model(&autonomous(&desktop), &model);
    ask_computer(&app, "write a list");
    assert_eq!(app.see(".card.choice h2"), "I need you to choose");
    assert_eq!(desktop.windows().len(), 1);
    app.see(".card fieldset:enabled");
    app.say("the blue one");
    app.see(".toast :: names none");
    app.see_typed("the blue one");
    app.say("MOUSEPAD");
    desktop.await_window("Mousepad");

    assert!(app.see(".card.question").contains("the model's words"));
    app.answer("Bread");
    app.see(".card h2 :: And then?");
    assert!(model.last_request().last_result().contains("Bread"));
    app.see(".card fieldset:enabled");
    app.say("só maçãs");
    app.see(".answer :: Done.");
    assert!(model.last_request().last_result().contains("só maçãs"));
    assert_eq!(app.finish(), ["unverified"]);
}

#[test]
fn a_permission_card_waits_and_can_be_stopped_or_granted() {
    let desktop = Desktop::start_with(&[("DESKTOP_A11Y", "false")]);
    let model = Model::script([open_app("Mousepad"), open_app("Mousepad"), say("Open.")]);
    let app = App::with_model(&autonomous(&desktop), &model);
    app.ask("open Mousepad");
    assert_eq!(app.see(".card.permission .kind"), "Waiting");
    assert_eq!(app.see(".heading p"), "Waiting for the accessibility permission");
    app.answer("stop");
    app.see(".action :: Stopped before it began");
    app.see(".notes :: never granted");

    app.ask("open Mousepad");
    app.answer("open_settings");
    app.see(".lines :: Permission granted");
    app.see(".answer :: Open.");
    desktop.await_window("Mousepad");
    assert_eq!(app.finish(), ["stopped", "unverified"]);
}

#[test]
fn a_card_brings_the_window_forward_and_ploy_cant_use_that_window() {
    let desktop = Desktop::start();
    let witness = Witness::open(&desktop, "Ledger");
    let look_at = |arguments| call("observe", arguments);
    let attempts = [json!({ "app": "Ploy" }), json!({ "app": "Chromium" }), json!({ "window": "Ploy" })];
    let steps = [observe()].into_iter().chain(attempts.map(look_at)).chain([
        look_at(json!({ "app": "witness.py" })),
        type_text("o"),
        type_text("n"),
        say("Done."),
    ]);
    let model = Model::script(steps);
    let app = App::with_model(&Ploy::on(&desktop), &model);
    ask_computer(&app, "write on");
    let window = App::window(&desktop).unwrap().to_string();
    while app.until("document.querySelector('.card, .badge')?.className") != "badge unverified" {
        wait_until("the window to be in front", || desktop.output("xdotool", &["getactivewindow"]) == window);
        app.answer("allow");
    }
    assert_eq!(witness.await_text("on"), "on");
    assert_eq!(app.eval("request.value"), "");
    let told = model.last_request().texts("tool").join("\n");
    assert!(told.contains("Tray") && !told.contains("Allow") && !told.contains("Settings"), "{told}");
    assert_eq!(app.finish(), ["unverified"]);
}

#[test]
fn esc_says_no_and_an_action_that_was_stopped_at_its_card_never_began() {
    let desktop = Desktop::start();
    let ask = call("ask_person", json!({ "question": "Which?" }));
    let model = Model::script([open_app("Mousepad"), open_app("Galculator"), ask]);
    let app = App::with_model(&Ploy::on(&desktop), &model);
    ask_computer(&app, "open something");
    assert!(app.see(".card .reason").contains("cover every app"));
    app.see(".card fieldset:enabled");
    app.press("Escape");
    app.see(".mark.refused");
    app.see(".card h2 :: alculator");
    app.click("#stop");
    app.see(".action :: Stopped before it began");

    app.click(".continue");
    app.see(".card.question fieldset:enabled");
    assert_eq!(model.last_request().texts("user").last().unwrap(), "Go on from where you stopped.");
    app.press("Escape");
    app.see(".action :: Left unanswered");
    app.see("#send");
    assert_eq!(desktop.windows().len(), 1);
    assert_eq!(app.finish(), ["stopped", "stopped"]);
}
