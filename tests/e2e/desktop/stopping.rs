//! Every way to stop a task while it uses the keyboard.

use std::time::Duration;

use super::*;

const TWICE: &[u8] = &[Keyboard::ESCAPE, Keyboard::ESCAPE];

/// Stops a task in the middle of a text that needs Shift and keys that the layout lacks.
fn stop_typing(stop: impl FnOnce(&Run, &Ploy, &Keyboard)) -> Ended {
    let desktop = Desktop::start();
    let app = Witness::open_slow(&desktop, "Ledger", Duration::from_millis(10));
    let (ploy, keyboard) = (Ploy::on(&desktop), Keyboard::of(&desktop));
    let text = "LOUD Ç ".repeat(1_000);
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
    assert!(!desktop.output("xkbcomp", &[&desktop.env()["DISPLAY"], "-"]).contains("Ccedilla"));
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
        let model = Model::script([observe(), press_keys("ctrl+shift+k"), Step::Hang]);
        let run = Ploy::on(&desktop).run(&model, "press it", AUTONOMOUS);
        // The app notes the key and then dwells on it, so the signal comes while it is being pressed.
        wait_until("the shortcut", || app.seen("key").last().is_some_and(|key| key == "ctrl+K"));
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
