//! Keys and the pointer reach the task's app exactly, and no other.

use std::fs;
use std::time::Duration;

use super::*;

#[test]
fn text_and_select_all_are_the_same_under_every_layout() {
    const TEXT: &str = "a@b/c_yz\n~a ^e {o\nPão, café 🙂";
    let desktop = Desktop::start();
    let file = desktop.write("list.txt", "old words");
    desktop.spawn("mousepad", &["list.txt"]);
    desktop.await_window("list.txt");
    Keyboard::of(&desktop).tap(&[Keyboard::CAPS_LOCK]);
    for layout in ["pt", "fr", "de"] {
        desktop.output("setxkbmap", &[layout]);
        let text = format!("{layout} {TEXT}");
        let steps = [observe(), press_keys("cmd+a"), type_text(&text), press_keys("ctrl+s"), say("Done.")];
        let ended = Ploy::on(&desktop).run(&Model::script(steps), "write it", AUTONOMOUS).finish();
        assert_eq!(ended.outcomes(), ["done"; 4]);
        wait_until("the file to be saved", || fs::read_to_string(&file).unwrap().starts_with(layout));
        assert_eq!(fs::read_to_string(&file).unwrap(), text);
    }
    assert!(Keyboard::of(&desktop).caps_lock_is_on());
}

#[test]
fn plain_runs_need_no_keys_but_line_breaks_and_both_ends_do() {
    const TEXT: &str = "Pão e café 🙂 fresco\r\nand\tsome milk";
    let desktop = Desktop::start();
    let app = Witness::open(&desktop, "Ledger");
    assert_all_done(&task(&desktop, [observe(), type_text(TEXT)]));
    let keys: Vec<_> = app.all_keys(&desktop).into_iter().map(|(key, _)| key).collect();
    assert_eq!(keys, ["P", "Return", "a", "Tab", "s", "k"]);
    assert_eq!(app.seen("text").concat(), TEXT.replace('\r', ""));
}

/// What a text area of the "Areas" fixture holds after a text was typed in it, and what the model was told.
fn typed_in_area(label: &str, text: &str) -> (Vec<String>, Ended) {
    let desktop = Desktop::start();
    desktop.start_fixture("Areas", "areas.py", &[]);
    let ended = task(&desktop, [observe(), type_into("textarea", label, text)]);
    (desktop.fixture_log(), ended)
}

#[test]
fn a_text_area_gets_what_keys_would_give_it() {
    for (label, expected) in
        [("Commands", "lk and eggs"), ("Single", "milk and eggs"), ("Late", "milk and eggs")]
    {
        let (log, _) = typed_in_area(label, "milk and eggs");
        assert_eq!(log.last().unwrap(), &format!("{label}={expected}"));
    }
}

#[test]
fn a_dialog_that_opens_in_mid_word_gets_none_of_it() {
    for label in ["Asks", "Asks by key"] {
        let (log, ended) = typed_in_area(label, &"antidisestablishment".repeat(5));
        assert_eq!(ended.outcomes()[1], "failed", "{label}");
        let kept = log.last().unwrap().strip_prefix(&format!("{label}=")).expect("no key in the dialog");
        assert_holds(ended.told()[1], &format!(" {} ", kept.len()));
        assert!(log.iter().all(|line| line.starts_with(label)), "{log:?}");
    }
}

#[test]
fn a_space_or_a_return_presses_nothing_in_a_dialog_that_opens_under_it() {
    let desktop = Desktop::start();
    desktop.start_fixture("Notes", "interrupts.py", &[]);
    let count = |word: &str| desktop.fixture_log().iter().filter(|line| *line == word).count();
    let steps = [
        type_into("field", "Title", "old notes"),
        type_into("textarea", "Note", "a\nb"),
        press_keys("return"),
    ];
    for (step, dialogs) in steps.into_iter().zip(1..) {
        task(&desktop, [observe(), step]);
        wait_until("the dialog to close", || count("closed") == dialogs);
    }
    assert_eq!(count("deleted"), 0);
    // A plain key does press it.
    desktop.output("xdotool", &["key", "space"]);
    wait_until("the press", || count("deleted") == 1);
}

#[test]
fn an_emoji_is_no_key() {
    let desktop = Desktop::start();
    let app = Witness::open(&desktop, "Ledger");
    let model = Model::script([observe(), press_keys("ctrl+🙂"), say("I couldn't.")]);
    let ended = Ploy::on(&desktop).run(&model, "press it", AUTONOMOUS).finish();
    assert!(ended.outcomes()[1] != "done" && ended.told()[1].contains('🙂'), "{:?}", ended.told());
    assert_eq!(app.all_keys(&desktop), []);
}

#[test]
fn typing_ends_when_another_app_comes_forward() {
    let desktop = Desktop::start();
    let other = Witness::open(&desktop, "Other");
    let app = Witness::open_slow(&desktop, "Ledger", Duration::from_millis(5));
    let text = "lines and lines\n".repeat(1_000);
    let model = Model::script([observe(), type_text(&text), say("Done.")]);
    let run = Ploy::on(&desktop).run(&model, "write it", AUTONOMOUS);
    app.await_count("key", 10);
    other.bring_forward(&desktop);
    let ended = run.finish();
    assert_eq!(other.all_keys(&desktop), []);
    app.all_keys(&desktop);
    let arrived = app.seen("text").concat();
    let typed = arrived.len();
    assert!(typed < text.len() && text.starts_with(&arrived));
    assert_eq!(ended.outcomes(), ["done", "failed"]);
    assert!(ended.told()[1].contains(&format!(" {typed} ")), "{typed} typed, but told: {}", ended.told()[1]);
}

#[test]
fn the_tasks_app_is_brought_back_before_keys_are_sent() {
    let desktop = Desktop::start();
    let other = Witness::open(&desktop, "Other");
    let app = Witness::open(&desktop, "Ledger");
    let model = Model::script([observe(), type_text("hello"), say("Done.")]);
    let mut run = Ploy::on(&desktop).run(&model, "write hello", &["--mode", "computer"]);
    run.answer("allow");
    let card = run.until("card_opened");
    other.bring_forward(&desktop);
    run.send(json!({ "card": card["card"], "option": "allow" }));
    assert_eq!(run.finish().outcomes(), ["done", "done"]);
    assert_eq!(app.await_text("hello"), "hello");
    assert_eq!(other.all_keys(&desktop), []);
}

#[test]
fn scrolling_and_dragging_land() {
    let desktop = Desktop::start();
    let app = Witness::open(&desktop, "Ledger");
    let scroll = |direction| call_on("scroll", "*", "Lines", json!({ "direction": direction }));
    let drag = then(|request| {
        let [card, tray] = ["Card", "Tray"].map(|label| request.element("button", label));
        call("drag", json!({ "element": card, "onto": tray }))
    });
    let model = Model::script([observe(), scroll("down"), scroll("up"), drag, say("Done.")]);
    let ended = Ploy::on(&desktop).run(&model, "move the card", AUTONOMOUS).finish();
    assert_eq!(ended.outcomes(), ["done"; 4]);
    assert_eq!(app.await_count("drop", 1), ["Card"]);
    let offsets: Vec<u32> = app.seen("scroll").iter().map(|offset| offset.parse().unwrap()).collect();
    assert!(offsets.iter().max() > Some(&40) && offsets.last() < Some(&20), "{offsets:?}");
}

/// Looks, and then asks for the hosting window by name. It gives all that the model was told.
fn pry(host: &str) -> Model {
    Model::script([observe(), call("observe", json!({ "app": host })), type_text("x"), say("Done.")])
}

#[test]
fn the_window_named_as_ploys_host_is_never_observed() {
    let desktop = Desktop::start();
    let app = Witness::open(&desktop, "Ledger");
    let host = Witness::open(&desktop, "Console");
    let model = pry("Console");
    let ploy = Ploy::on(&desktop).env("WINDOWID", host.window.to_string());
    let ended = ploy.run(&model, "write x", AUTONOMOUS).finish();
    assert_eq!(ended.outcomes(), ["done", "failed", "done"]);
    assert!(ended.told()[0].contains("Ledger") && !ended.told()[0].contains("Console"), "{:?}", ended.told());
    assert_eq!(app.await_text("x"), "x");
    assert_eq!(host.all_keys(&desktop), []);
}

#[test]
fn the_terminal_that_ploy_runs_in_is_never_observed() {
    let desktop = Desktop::start();
    let app = Witness::open(&desktop, "Ledger");
    let model = pry("Xfce Terminal");
    let ploy = Ploy::on(&desktop);
    let script =
        r#"unset WINDOWID; echo private-words; until [ -e go ]; do sleep 0.05; done; "$@"; touch ended"#;
    let mut terminal = ploy.other_command("xfce4-terminal");
    terminal
        .args(["--disable-server", "--title", "Console", "-x", "sh", "-c", script, "sh"])
        .arg(Ploy::program());
    let mut terminal =
        terminal.args(["run", "write x", "--model", &model.url()]).args(AUTONOMOUS).spawn().unwrap();
    desktop.await_window("Console");
    fs::write(ploy.folder().join("go"), "").unwrap();
    wait_until("the task to end", || ploy.folder().join("ended").exists());
    terminal.wait().unwrap();
    let told = model.last_request().text();
    assert!(
        told.contains("Ledger") && !told.contains("private-words") && !told.contains("Console"),
        "{told}"
    );
    assert_eq!(app.await_text("x"), "x");
    ploy.assert_replays("last");
}
