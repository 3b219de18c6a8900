//! Every way to stop a task while it uses the keyboard.

use std::time::Duration;

use super::*;

const TWICE: &[u8] = &[Keyboard::ESCAPE, Keyboard::ESCAPE];

/// For a text with "ÇÀ". The first spare key has no name, and so is not listed.
fn has_lent_keys(desktop: &Desktop) -> bool {
    let layout = desktop.output("xkbcomp", &[&desktop.env()["DISPLAY"], "-"]);
    layout.contains("Ccedilla") || layout.contains("Agrave")
}

/// Stops a task in the middle of a text that needs Shift and keys that the layout lacks.
fn stop_typing(stop: impl FnOnce(&Run, &Ploy, &Keyboard)) -> Ended {
    let desktop = Desktop::start();
    let app = Witness::open_slow(&desktop, "Ledger", Duration::from_millis(10));
    let (ploy, keyboard) = (Ploy::on(&desktop), Keyboard::of(&desktop));
    let text = "LOUD ÇÀ ".repeat(1_000);
    let model = Model::script([observe(), type_text(&text), say("Done.")]);
    let run = ploy.run(&model, "write it", AUTONOMOUS);
    app.await_count("key", 10);
    stop(&run, &ploy, &keyboard);
    let ended = run.wait();
    assert_eq!((ended.code, ended.status(), ended.outcomes()), (Some(3), "stopped", vec!["done", "stopped"]));
    assert!(!keyboard.anything_is_held());
    app.all_keys(&desktop);
    let typed = app.seen("text").concat();
    assert!(typed != text && text.starts_with(&typed), "{typed}");
    let count = typed.chars().count();
    assert!(ended.told()[1].contains(&format!(" {count} ")), "{count} typed, but told: {}", ended.told()[1]);
    assert!(!has_lent_keys(&desktop));
    ended
}

#[test]
fn ctrl_c_ends_the_typing() {
    stop_typing(|run, _, _| run.signal(Signal::INT));
}

#[test]
fn ploy_stop_ends_the_typing() {
    stop_typing(|_, ploy, _| drop(ploy.output(&["stop"]).ok()));
}

#[test]
fn esc_twice_ends_the_typing_and_the_result_says_so() {
    let ended = stop_typing(|_, _, keyboard| keyboard.tap(TWICE));
    assert!(format!("{}{}", ended.answer(), ended.notes()).contains("Esc twice"));
}

#[test]
fn no_modifier_stays_down_after_a_stop_or_a_crash_among_shortcuts() {
    let desktop = Desktop::start();
    let app = Witness::open_slow(&desktop, "Ledger", Duration::from_millis(300));
    for signal in [Signal::TERM, Signal::KILL] {
        let before = app.all_keys(&desktop).len();
        let model = Model::script([observe(), press_keys("ctrl+shift+g"), Step::Hang]);
        let run = Ploy::on(&desktop).run(&model, "press it", AUTONOMOUS);
        // The app notes the key and then dwells on it, so the signal comes while it is being pressed.
        wait_until("the shortcut", || app.seen("key").last().is_some_and(|key| key == "ctrl+G"));
        run.signal(signal);
        run.wait();
        assert!(!Keyboard::of(&desktop).anything_is_held());
        assert_eq!(app.all_keys(&desktop).len(), before + 1);
    }
}

#[test]
fn ploys_own_esc_and_a_held_one_stop_nothing() {
    let desktop = Desktop::start();
    let app = Witness::open(&desktop, "Ledger");
    let (keyboard, held) = (Keyboard::of(&desktop), app.clone());
    let hold = then(move |_| {
        keyboard.press(Keyboard::ESCAPE);
        held.await_count("key", 6);
        keyboard.release(Keyboard::ESCAPE);
        type_text("on")
    });
    let twice =
        calls([("press_keys", json!({ "keys": "esc" })), ("press_keys", json!({ "keys": "escape" }))]);
    let model = Model::script([observe(), twice, hold, say("Done.")]);
    let ended = Ploy::on(&desktop).run(&model, "press Esc", AUTONOMOUS).finish();
    assert_eq!((ended.code, app.await_text("on").as_str()), (Some(0), "on"));
}

#[test]
fn esc_twice_spares_a_task_that_waits_on_a_card_but_not_one_that_works() {
    let desktop = Desktop::start();
    let app = Witness::open(&desktop, "Ledger");
    let keyboard = Keyboard::of(&desktop);
    let model = Model::script([observe(), type_text("on"), Step::Hang]);
    let mut run = Ploy::on(&desktop).run(&model, "write on", &["--mode", "computer"]);
    run.answer("allow");
    let card = run.until("card_opened");
    keyboard.tap(TWICE);
    app.all_keys(&desktop);
    run.send(json!({ "card": card["card"], "option": "allow" }));
    assert_eq!(run.until("action_finished")["outcome"], "done");
    model.await_requests(3);
    keyboard.tap(TWICE);
    assert_eq!(run.wait().status(), "stopped");
}

#[test]
fn the_next_task_lets_go_of_a_killed_drag_but_not_of_the_persons_button() {
    let desktop = Desktop::start();
    let app = Witness::open_slow(&desktop, "Ledger", Duration::from_secs(2));
    let keyboard = Keyboard::of(&desktop);
    let drag = then(|request| {
        let [card, tray] = ["Card", "Tray"].map(|label| request.element("button", label));
        call("drag", json!({ "element": card, "onto": tray }))
    });
    let (_model, run) = start(&Ploy::on(&desktop), [observe(), drag]);
    app.await_count("drag", 1);
    run.kill();
    assert!(keyboard.anything_is_held());

    Keyboard::hold_mouse(&desktop, true);
    let ended =
        task(&desktop, [await_text("Tray"), call_on("scroll", "*", "Lines", json!({ "direction": "down" }))]);
    assert_holds(ended.told()[1], "mouse button is being held");
    assert_eq!(app.seen("drag"), ["begin"]);
    Keyboard::hold_mouse(&desktop, false);

    assert_all_done(&task(&desktop, [await_text("Corner"), click("button", "Corner")]));
    assert_eq!((app.await_count("click", 1), app.seen("drop")), (vec!["Corner".to_owned()], vec![]));
    assert!(!keyboard.anything_is_held());
}

#[test]
fn the_next_task_takes_back_the_keys_that_a_killed_one_lent_and_held() {
    let desktop = Desktop::start();
    let app = Witness::open_slow(&desktop, "Ledger", Duration::from_millis(300));
    let keyboard = Keyboard::of(&desktop);
    let (_model, run) = start(&Ploy::on(&desktop), [observe(), type_text(&"ÇÀ\n".repeat(500))]);
    app.await_count("key", 1);
    run.kill();
    // As if the server had read only half of a key's events.
    desktop.output("xdotool", &["keydown", "Shift_L"]);
    assert!(has_lent_keys(&desktop) && keyboard.anything_is_held());
    task(&desktop, [observe()]);
    assert!(!has_lent_keys(&desktop) && !keyboard.anything_is_held());
}
