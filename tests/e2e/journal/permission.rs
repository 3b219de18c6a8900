//! The pause for the accessibility permission, with the desktop's own switch.

use super::clock::Clock;
use super::*;

fn switch(desktop: &Desktop, method: &str, value: &[&str]) -> String {
    let method = format!("org.freedesktop.DBus.Properties.{method}");
    let call = ["--session", "--print-reply", "--dest=org.a11y.Bus", "/org/a11y/bus", &method];
    desktop.output("dbus-send", &[&call[..], &["string:org.a11y.Status", "string:IsEnabled"], value].concat())
}

fn set_switch(desktop: &Desktop, on: bool) {
    switch(desktop, "Set", &[&format!("variant:boolean:{on}")]);
}

fn switched_off() -> Desktop {
    Desktop::start_with(&[("DESKTOP_A11Y", "false")])
}

/// A task that is waiting to open an editor, and its card.
fn waiting(ploy: &Ploy, model: &Model) -> (Run, Value) {
    let mut run = ploy.run(model, "write olá in Mousepad", AUTONOMOUS);
    let card = run.until("card_opened");
    assert_eq!((&card["kind"], &card["sensitive"]), (&json!("permission"), &json!(false)));
    (run, card)
}

fn writer() -> Model {
    Model::script([open_app("Mousepad"), type_text("olá"), say("Written.")])
}

#[test]
fn the_cards_button_turns_the_switch_on_and_the_task_goes_on() {
    let (desktop, model) = (switched_off(), writer());
    let (mut run, card) = waiting(&Ploy::on(&desktop), &model);
    let options = json!([
        { "id": "open_settings", "label": "Open System Settings" },
        { "id": "stop", "label": "Stop the task" },
    ]);
    assert_eq!(card["options"], options);
    assert!(desktop.windows().is_empty() && switch(&desktop, "Get", &[]).ends_with("false"));
    run.send(json!({ "card": card["card"], "option": "open_settings" }));
    let ended = run.finish();
    assert_eq!((ended.code, ended.outcomes()), (Some(0), vec!["done"; 2]));
    assert!(ended.notes().contains(r#"Read back from the app: "olá""#));
    assert!(switch(&desktop, "Get", &[]).ends_with("true"));
}

#[test]
fn with_nobody_there_the_card_waits_through_a_crash_until_the_switch_is_turned_on() {
    let (desktop, model) = (switched_off(), writer());
    let ploy = Ploy::on(&desktop);
    waiting(&ploy, &model).0.kill();
    let mut run = ploy.start(&["resume"]);
    run.close_input();
    assert_eq!(run.until("card_opened")["kind"], "permission");
    set_switch(&desktop, true);
    let ended = run.finish();
    assert_eq!((ended.code, ended.outcomes()), (Some(0), vec!["done"; 2]));
    assert!(ploy.output(&["journal", "show", "last"]).ok().contains("Permission granted"));
}

#[test]
fn a_permission_that_is_revoked_midway_pauses_the_next_action() {
    let desktop = outbox();
    let model = Model::script([observe(), send("Ana"), say("Sent.")]);
    let mut run = Ploy::on(&desktop).run(&model, "tell Ana", &[COMPUTER, AUTONOMOUS].concat());
    let approval = run.until("card_opened");
    set_switch(&desktop, false);
    run.send(json!({ "card": approval["card"], "option": "allow" }));
    assert_eq!(run.until("card_opened")["kind"], "permission");
    assert!(presses(&desktop).is_empty());
    set_switch(&desktop, true);
    assert_eq!(run.finish().outcomes(), ["done"; 2]);
    assert_eq!(presses(&desktop), ["Ana"]);
}

#[test]
fn every_kind_of_stop_ends_the_wait_and_says_that_nothing_was_granted() {
    let desktop = switched_off();
    let ploy = Ploy::on(&desktop);
    for way in ["button", "signal", "command"] {
        let model = writer();
        let (mut run, card) = waiting(&ploy, &model);
        match way {
            "button" => run.send(json!({ "card": card["card"], "option": "stop" })),
            "signal" => run.signal(Signal::INT),
            _ => drop(ploy.output(&["stop"]).ok()),
        }
        let ended = run.wait();
        assert_eq!((ended.code, ended.status(), ended.outcomes()), (Some(3), "stopped", vec!["stopped"]));
        assert!(
            ended.told()[0].contains("Stopped before it began") && ended.notes().contains("never granted"),
            "{way}"
        );
        assert_eq!(ended.all("card_answered").len() + ended.all("card_withdrawn").len(), 1);
    }
    assert!(desktop.windows().is_empty() && switch(&desktop, "Get", &[]).ends_with("false"));
}

#[test]
fn after_fifteen_minutes_the_action_fails_and_the_model_explains() {
    let desktop = switched_off();
    let (clock, ploy) = Clock::given_to(&Ploy::on(&desktop));
    let model = Model::script([open_app("Mousepad"), say("I lack the permission.")]);
    let (mut run, card) = waiting(&ploy, &model);
    // The gate refuses a wrong answer only once it holds the card, and has begun to count.
    run.send(json!({ "card": card["card"], "option": "allow" }));
    wait_until("the wrong answer to be reported", || run.stderr().contains("not an answer"));
    clock.set_ahead(15);
    let ended = run.finish();
    assert_eq!((ended.outcomes(), ended.answer()), (vec!["failed"], "I lack the permission."));
    assert!(model.last_request().last_result().contains("not granted in 15 minutes"));
    assert!(desktop.windows().is_empty());
}
