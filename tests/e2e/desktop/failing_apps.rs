//! Apps that hang, vanish or answer with errors.

use super::*;

#[test]
fn a_suspended_app_is_not_responding_and_gets_nothing_to_act_on_later() {
    let desktop = Arc::new(Desktop::start());
    let pid = desktop.start_fixture("Form", "form.py", &[]);
    let steps = [
        observe(),
        after(&desktop, move |_| signal_app(pid, Signal::STOP), click("button", "Count")),
        observe(),
        after(&desktop, move |_| signal_app(pid, Signal::CONT), await_text("Count")),
    ];
    let ended = task(&desktop, steps);
    assert_ne!(ended.outcomes()[1], "done");
    assert_holds(ended.told()[1], "not responding");
    assert_holds(ended.told()[2], "not responding");
    assert_holds(ended.told()[3], r#"button "Count""#);
    assert_eq!(desktop.fixture_log(), [""; 0]);
}

#[test]
fn a_stop_ends_the_wait_for_a_suspended_app() {
    let desktop = Desktop::start();
    let pid = desktop.start_fixture("Form", "form.py", &[]);
    signal_app(pid, Signal::STOP);
    let (_model, mut run) = start(&Ploy::on(&desktop), [await_text("Count")]);
    run.until("action_started");
    run.signal(Signal::INT);
    let ended = run.finish();
    signal_app(pid, Signal::CONT);
    assert_eq!((ended.code, ended.outcomes()), (Some(3), vec!["stopped"]));
}

#[test]
fn an_app_that_exits_in_the_middle_of_a_press_is_reported_gone() {
    let desktop = Desktop::start();
    desktop.start_fixture("Form", "form.py", &[]);
    let ended = task(&desktop, [observe(), click("button", "Vanish"), type_text("lost")]);
    assert_holds(ended.told()[1], "closed");
    assert_holds(&ended.told()[1].to_lowercase(), "repeat");
    assert_ne!(ended.outcomes()[2], "done");
    assert_eq!(desktop.fixture_log(), ["vanish"]);
}

#[test]
fn a_press_that_answers_with_an_error_is_unknown_and_happens_once() {
    let desktop = Desktop::start();
    desktop.start_fixture("Faulty", "faulty.py", &[]);
    assert_eq!(task(&desktop, [observe(), click("button", "Ring")]).outcomes(), ["done", "unknown"]);
    assert_eq!(desktop.fixture_log(), ["rang"]);
}

#[test]
fn no_display_and_wayland_are_named_as_the_cause() {
    let wayland = Ploy::headless().env("XDG_SESSION_TYPE", "wayland").env("WAYLAND_DISPLAY", "wayland-none");
    for (ploy, cause) in [(Ploy::headless(), "DISPLAY"), (wayland, "Wayland")] {
        let (_model, run) = start(&ploy, [type_text("nowhere")]);
        let ended = run.finish();
        assert!(!ended.outcomes().contains(&"done"));
        assert_holds(&Value::from(ended.events).to_string(), cause);
    }
}
