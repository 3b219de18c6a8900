//! The floating panel, and stopping from outside the window.

use ploy_testkit::*;

use super::{ask_computer, autonomous, held};

const AUTONOMOUS: &[&str] = &["--mode", "computer", "--approvals", "autonomous"];

/// The id of the panel once it says this.
pub fn saying(desktop: &Desktop, words: &str) -> Option<String> {
    let name = format!("^Ploy is using the computer: .*{words}");
    let found =
        desktop.command("xdotool").args(["search", "--onlyvisible", "--name", &name]).output().unwrap();
    String::from_utf8(found.stdout).unwrap().lines().next().map(str::to_owned)
}

/// Left, top, width and height.
fn place(desktop: &Desktop, window: &str) -> [i32; 4] {
    let about = desktop.output("xwininfo", &["-id", window]);
    ["upper-left X:", "upper-left Y:", "Width:", "Height:"]
        .map(|name| about.split_once(name).unwrap().1.split_whitespace().next().unwrap().parse().unwrap())
}

fn press_stop(desktop: &Desktop, panel: &str) {
    press(desktop, panel, 45);
}

fn press_pause(desktop: &Desktop, words: &str) {
    press(desktop, &wait_for("the panel", || saying(desktop, words)), 120);
}

fn press(desktop: &Desktop, panel: &str, from_right: i32) {
    let [left, top, width, height] = place(desktop, panel);
    let (x, y) = (left + width - from_right, top + height / 2);
    desktop.output("xdotool", &["mousemove", &x.to_string(), &y.to_string(), "click", "1"]);
}

#[test]
fn the_panel_and_esc_twice_stop_the_apps_tasks_and_the_queue() {
    let desktop = Desktop::start();
    let witness = Witness::open(&desktop, "Ledger");
    let model = Model::script([observe(), type_text("a"), Step::Hang, type_text("b"), Step::Hang]);
    let ploy = autonomous(&desktop);
    let app = App::with_model(&ploy, &model);
    ask_computer(&app, "write");
    let panel = wait_for("the panel", || saying(&desktop, "Type in"));
    model.await_requests(3);
    let queued = ploy.run(&model, "hello", &[]);
    app.see(".opener :: Queued");
    let focus = desktop.output("xdotool", &["getwindowfocus"]);
    press_stop(&desktop, &panel);
    app.see(".badge :: Stopped");
    assert_eq!(queued.wait_without_replay().code, Some(3));
    assert_eq!(
        (desktop.output("xdotool", &["getwindowfocus"]), witness.await_text("a")),
        (focus, "a".into())
    );
    wait_until("the panel to go", || saying(&desktop, "").is_none());

    app.ask("go on");
    model.await_requests(5);
    Keyboard::of(&desktop).tap(&[Keyboard::ESCAPE, Keyboard::ESCAPE]);
    app.see(".notes :: Esc twice");
    assert_eq!(app.finish(), ["stopped", "stopped"]);
}

#[test]
fn a_terminals_task_has_the_panel_which_takes_no_focus_and_gives_way_to_a_click() {
    let desktop = Desktop::start();
    let witness = Witness::open(&desktop, "Ledger");
    let window = witness.window.to_string();
    desktop.output("xdotool", &["windowmove", "--sync", &window, "440", "0"]);
    let (hold, right_click) = held(call_on("scroll", "textarea", "Page", json!({ "direction": "down" })));
    let model = Model::script([observe(), right_click, Step::Hang]);
    let run = Ploy::on(&desktop).run(&model, "scroll", AUTONOMOUS);
    let panel = wait_for("the panel", || saying(&desktop, "Look at"));
    let [left, top, width, height] = place(&desktop, &panel);
    assert!(top < 50 && left + width / 2 == 640);

    // The middle of the top third of the window goes right under the panel.
    let [_, was, _, tall] = place(&desktop, &window);
    let to = top + height / 2 - tall / 6 - was;
    desktop.output("xdotool", &["windowmove", "--sync", &window, "440", &to.to_string()]);
    drop(hold);
    model.await_requests(3);
    assert!(place(&desktop, &panel)[1] > 700);
    desktop.output("wmctrl", &["-s", "1"]);
    wait_until("the next desktop", || desktop.output("xdotool", &["get_desktop"]) == "1");
    assert_eq!(witness.seen("focus").len(), 1);
    press_stop(&desktop, &saying(&desktop, "Scroll down").unwrap());
    let ended = run.wait();
    assert_eq!((ended.code, ended.outcomes()), (Some(3), vec!["done", "done"]));
}

#[test]
fn after_a_pause_in_the_app_the_model_goes_on_from_what_the_person_left() {
    let desktop = Desktop::start();
    let witness = Witness::open(&desktop, "Ledger");
    let (hold, outdated) = held(type_text("outdated"));
    let fresh = then(|request| {
        type_text(if request.last_result().contains("mine") { " and fresh" } else { "blind" })
    });
    let model = Model::script([observe(), outdated, fresh, say("Done.")]);
    let app = App::with_model(&autonomous(&desktop), &model);
    ask_computer(&app, "write");
    model.await_requests(2);
    app.click("#pause");
    app.see(".aside :: Paused");
    drop(hold);
    witness.bring_forward(&desktop);
    desktop.output("xdotool", &["type", "mine"]);
    witness.await_text("mine");
    press_pause(&desktop, "Paused");
    app.see(".badge :: Unverified");
    assert_eq!(witness.seen("text").concat(), "mine and fresh");
    assert_eq!(app.finish(), ["unverified"]);
}

#[test]
fn the_panel_says_that_ploy_waits_and_its_pause_holds_the_typing_until_it_is_resumed() {
    let desktop = Desktop::start();
    let witness = Witness::open_slow(&desktop, "Ledger", std::time::Duration::from_millis(20));
    let text = "a\t".repeat(80);
    let model = Model::script([observe(), type_text(&text), say("Done.")]);
    let mut run = Ploy::on(&desktop).run(&model, "write", AUTONOMOUS);
    witness.await_count("key", 5);
    desktop.output("xdotool", &["mousemove_relative", "5", "5"]);
    press_pause(&desktop, "Waiting for you");
    run.until("task_paused");
    // Twice as long as Ploy waits for an idle person.
    let typed = witness.seen("key").len();
    std::thread::sleep(std::time::Duration::from_secs(3));
    assert!(witness.seen("key").len() == typed && typed < text.len());
    press_pause(&desktop, "Paused");
    assert_eq!((run.finish().outcomes(), witness.await_text(&text)), (vec!["done"; 2], text));
}
