//! Gestures reach the element that was meant, once.

use super::*;

fn form(variables: &[(&str, &str)]) -> Desktop {
    let desktop = Desktop::start_with(variables);
    desktop.start_fixture("Form", "form.py", &[]);
    desktop
}

fn last_logged(desktop: &Desktop, field: &str) -> Option<String> {
    desktop
        .fixture_log()
        .iter()
        .rev()
        .find_map(|line| Some(line.strip_prefix(field)?.strip_prefix('=')?.to_owned()))
}

#[test]
fn a_field_that_shows_its_value_late_is_waited_for_and_typed_in_once() {
    let desktop = form(&[]);
    let ended = task(&desktop, [observe(), type_into("field", "Late", "slow")]);
    assert_all_done(&ended);
    assert_holds(ended.told()[1], r#"field "Late" = "slow""#);
    assert_eq!(last_logged(&desktop, "Late").unwrap(), "slow");
}

#[test]
fn typing_adds_to_a_field_unless_it_is_to_replace() {
    let desktop = form(&[]);
    let steps = [
        observe(),
        type_into("field", "Name", "Ana"),
        type_into("field", "Code", "1"),
        type_into("field", "Name", " Sá"),
        replace_in("field", "Code", "7"),
    ];
    assert_all_done(&task(&desktop, steps));
    assert_eq!(["Name", "Code"].map(|field| last_logged(&desktop, field).unwrap()), ["Ana Sá", "7"]);
}

#[test]
fn typing_ends_when_the_focus_moves_to_a_password() {
    let desktop = form(&[]);
    let ended = task(&desktop, [observe(), type_into("field", "Code", "12345678")]);
    assert_ne!(ended.outcomes()[1], "done");
    assert_holds(ended.told()[1], "after 4 characters");
    assert_eq!(["Code", "Secret"].map(|field| last_logged(&desktop, field)), [Some("1234".to_owned()), None]);
}

#[test]
fn an_option_or_a_number_is_set_and_a_wrong_one_names_what_would_do() {
    let desktop = Arc::new(form(&[]));
    let cover = |desktop: &Desktop| _ = desktop.start_fixture("Traps", "traps.py", &[]);
    let steps = [
        observe(),
        set_value("select", "Size", "Huge"),
        set_value("slider", "Copies", "40"),
        set_value("select", "Size", "media"),
        after(&desktop, cover, set_value("slider", "Copies", "4")),
    ];
    let ended = task(&desktop, steps);
    assert_eq!(ended.outcomes(), ["done", "failed", "failed", "done", "done"]);
    assert_holds(ended.told()[1], r#""Small", "Média", "Large""#);
    assert_holds(ended.told()[2], "from 1 to 9");
    assert_eq!(desktop.fixture_log(), ["Size=Média", "Copies=4"]);
    assert_eq!(desktop.output("xdotool", &["getactivewindow", "getwindowname"]), "Traps");
}

#[test]
fn the_pointer_finds_a_corner_button_on_a_dense_screen() {
    let desktop = form(&[("GDK_SCALE", "2")]);
    task(&desktop, [observe(), call_on("click", "button", "Corner", json!({ "button": "right" }))]);
    assert_eq!(desktop.fixture_log(), ["corner button 3"]);
}

#[test]
fn the_pointer_finds_a_button_in_a_gtk_4_window_that_was_moved() {
    for (scale, screen) in [("1", "1280x1024x24"), ("2", "1600x1400x24")] {
        let desktop = Desktop::start_with(&[("GDK_SCALE", scale), ("DESKTOP_SCREEN", screen)]);
        let pid = desktop.start_app("Calculator", "gnome-calculator", &[]);
        desktop.output("xdotool", &["getactivewindow", "windowmove", "--sync", "500", "300"]);
        task(&desktop, [observe(), call_on("click", "button", "3", json!({ "count": 2 }))]);
        wait_until("both presses", || desktop.walk(pid, &["texts"]).lines().any(|text| text == "33"));
    }
}

/// Asks to press Rui's button, by the number that it had before the app got a signal.
fn delete_rui_after(signal: Signal) -> (Vec<String>, Ended) {
    let desktop = Arc::new(Desktop::start());
    let pid = desktop.start_fixture("Contacts", "contacts.py", &[]);
    let change = move |desktop: &Desktop| {
        signal_app(pid, signal);
        desktop.await_file("fixture.log");
    };
    let press = then(|request| call("click", json!({ "element": request.element("text", "Rui") + 1 })));
    let ended = task(&desktop, [observe(), after(&desktop, change, press)]);
    (desktop.fixture_log(), ended)
}

#[test]
fn a_number_still_means_its_row_after_another_is_inserted() {
    assert_eq!(delete_rui_after(Signal::USR1).0, ["changed", "deleted Rui"]);
}

#[test]
fn nothing_is_pressed_when_the_row_that_was_meant_has_gone() {
    let (log, ended) = delete_rui_after(Signal::USR2);
    assert_eq!(log, ["changed"]);
    assert_holds(ended.told()[1], "Rui");
}

#[test]
fn scrolling_brings_other_rows_to_the_top() {
    let desktop = Desktop::start();
    desktop.start_fixture("300 rows", "rows.py", &["300"]);
    let ended = task(
        &desktop,
        [observe(), call("scroll", json!({ "direction": "down" })), call("wait", json!({ "seconds": 1 }))],
    );
    assert_all_done(&ended);
    let place = |told: usize| {
        let mut lines = ended.told()[told].lines().filter(|line| line.starts_with('['));
        lines.position(|line| line.contains(r#"cell "Row 2""#)).unwrap()
    };
    assert!(place(0) < 5 && place(2) > 20);
}

#[test]
fn a_file_is_dragged_into_a_folder() {
    let desktop = Desktop::start();
    desktop.write("papers/archive/old.txt", "old");
    let file = desktop.write("papers/new.txt", "new");
    desktop.start_app("papers", "thunar", &[file.parent().unwrap().to_str().unwrap()]);
    let drag = then(|request| {
        call(
            "drag",
            json!({ "element": request.element("cell", "new.txt"), "onto": request.element("cell", "archive") }),
        )
    });
    assert_all_done(&task(
        &desktop,
        [observe(), choose_menu(&["View", "List View"]), await_text("new.txt"), drag],
    ));
    assert_eq!(desktop.await_file("papers/archive/new.txt"), "new");
}

#[test]
fn the_window_under_a_modal_dialog_is_not_pressed() {
    let desktop = Desktop::start();
    desktop.start_app("Mousepad", "mousepad", &[]);
    let steps = [
        observe(),
        choose_menu(&["Search", "Go to"]),
        await_text("Column"),
        observe_with(json!({ "find": "File" })),
        click("menu", "File"),
    ];
    let ended = task(&desktop, steps);
    assert_eq!(element_in(ended.told()[2], "menu", "File"), None);
    assert_ne!(ended.outcomes()[4], "done");
    assert_holds(ended.told()[4], "behind a dialog");
}
