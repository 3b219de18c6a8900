//! A gesture does what was judged and nothing else, and what is told of it is true.

use super::*;

fn traps() -> Desktop {
    let desktop = Desktop::start();
    desktop.start_fixture("Traps", "traps.py", &[]);
    desktop
}

/// With nobody there, so that whatever asks is refused.
fn unattended(desktop: &Desktop, steps: impl IntoIterator<Item = Step>) -> Ended {
    let (_model, run) = start(&Ploy::on(desktop), [observe()].into_iter().chain(steps));
    run.finish()
}

#[test]
fn a_row_is_selected_without_pressing_its_button_and_a_button_out_of_view_is_pressed() {
    let desktop = traps();
    assert_all_done(&unattended(&desktop, [click("item", "Rui"), click("button", "Far")]));
    assert_eq!(desktop.fixture_log(), ["row 1", "far"]);
}

#[test]
fn text_never_runs_on_into_another_field_and_the_wheel_changes_no_value() {
    let desktop = traps();
    let wheel = call_on("scroll", "slider", "Copies", json!({ "direction": "up" }));
    let ended = unattended(&desktop, [type_into("textarea", "Body", "a\tb\n"), wheel]);
    assert_eq!(ended.outcomes()[1], "failed");
    assert_holds(ended.told()[2], r#"field "Subject" = """#);
    assert_eq!(desktop.fixture_log(), [""; 0]);
}

#[test]
fn an_open_menu_takes_no_text_and_its_items_keep_the_titles_above_them() {
    let desktop = traps();
    let open_submenu = [click("menu", "Note"), press_keys("down"), press_keys("right"), await_text("Mail")];
    let routes = [
        type_text("m"),
        press_keys("m"),
        press_keys("return"),
        click("menuitem", "Mail"),
        choose_menu(&["Mail"]),
    ];
    let ended = unattended(&desktop, open_submenu.into_iter().chain(routes));
    assert_eq!(ended.outcomes()[5..], ["refused"; 5]);
    assert_eq!(desktop.fixture_log(), [""; 0]);
}

#[test]
fn an_icon_is_not_dropped_on_the_trash_unasked() {
    let drag = then(|request| {
        call(
            "drag",
            json!({ "element": request.element("item", "report"), "onto": request.element("item", "Trash") }),
        )
    });
    let ended = unattended(&traps(), [drag, click("item", "Trash")]);
    assert_eq!(ended.outcomes(), ["done", "refused", "done"]);
    assert_holds(ended.told()[1], "may delete");
}

#[test]
fn a_number_typed_in_a_stepper_is_read_back() {
    assert_all_done(&unattended(&traps(), [replace_in("slider", "Copies", "7")]));
}

#[test]
fn typing_ends_when_it_opens_a_password_dialog() {
    let desktop = traps();
    let ended = unattended(&desktop, [type_into("field", "Code", "12345678"), await_text("Unlock")]);
    assert_holds(ended.told()[1], "after 4 characters");
    assert_eq!(desktop.fixture_log(), [""; 0]);
}

#[test]
fn no_key_goes_to_the_window_managers_menu() {
    let desktop = traps();
    let ended = task(&desktop, [observe(), press_keys("alt+space"), press_keys("c")]);
    assert_eq!((ended.cards().len(), ended.outcomes()), (1, vec!["done", "done", "failed"]));
    assert_eq!(desktop.windows().len(), 1);
}

#[test]
fn a_slow_effect_is_waited_for_and_a_press_that_does_nothing_is_told_as_such() {
    let ended = unattended(&traps(), [click("button", "Slow"), click("button", "Nothing")]);
    assert_holds(ended.told()[1], r#"Text appeared: "Finished""#);
    assert_holds(ended.told()[2], "No visible changes");
    assert_holds(ended.told()[2], "may have failed");
}

#[test]
fn a_dialog_that_ploy_opened_still_takes_keys_once_ploy_has_gone() {
    let desktop = traps();
    assert_holds(unattended(&desktop, [click("button", "Ask"), await_text("Ready?")]).told()[2], "Dialog");
    desktop.output("xdotool", &["key", "Tab", "Escape"]);
    assert_eq!(desktop.await_file("fixture.log"), "answered\n");
}

#[test]
fn a_secret_is_concealed_in_an_error_and_where_a_reading_cuts_it() {
    let desktop = traps();
    let ended = unattended(&desktop, [choose_menu(&["Keys", "None"])]);
    assert_holds(ended.told()[1], "[secret:github-token:");

    let file = desktop.write("keys.txt", &["key gh", "p_", &"Zq7".repeat(12), " end"].concat());
    desktop.start_app("keys.txt", "mousepad", &[file.to_str().unwrap()]);
    let ended = unattended(&desktop, [call_on("read_text", "textarea", "*", json!({ "from": 9 }))]);
    assert!(ended.told()[1].contains("] end") && !ended.told()[1].contains("Zq7"), "{}", ended.told()[1]);
}

#[test]
fn progress_lines_and_cards_name_elements_in_the_persons_language() {
    let desktop = traps();
    let steps = [observe(), type_into("textarea", "Body", "olá"), click("button", "Send")];
    let (_model, run) = start(&Ploy::on(&desktop).env("PLOY_LANG", "pt"), steps);
    let ended = run.finish();
    assert_eq!(ended.field("action_started", "title")[1], "Escrever na área de texto «Body»");
    assert_eq!(ended.field("action_finished", "summary")[1], "A área de texto «Body» tem agora «olá»");
    assert_eq!(ended.field("card_opened", "title"), ["Clicar no botão «Send»"]);
}
