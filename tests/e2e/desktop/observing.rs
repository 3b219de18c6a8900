//! What the model is shown of windows, long lists and secrets.

use super::*;

#[test]
fn each_of_an_apps_windows_can_be_chosen_by_its_title() {
    let desktop = Desktop::start();
    let [first, second] = ["first", "second"].map(|name| desktop.write(&format!("{name}.txt"), name));
    desktop.start_app("first.txt", "mousepad", &[first.to_str().unwrap()]);
    desktop.start_app("second.txt", "mousepad", &["--opening-mode=window", second.to_str().unwrap()]);
    let steps = [
        observe(),
        observe_with(json!({ "window": "third" })),
        observe_with(json!({ "window": "FIRST" })),
        replace_in("textarea", "*", "changed"),
        press_keys("ctrl+s"),
    ];
    let ended = task(&desktop, steps);
    assert_eq!(ended.outcomes(), ["done", "failed", "done", "done", "done"]);
    assert_holds(ended.told()[0], r#"= "second""#);
    assert_holds(
        ended.told()[0].lines().find(|line| line.starts_with("Other windows")).unwrap(),
        "first.txt",
    );
    assert_holds(ended.told()[1], "first.txt");
    wait_until("the saved file", || desktop.read("first.txt").trim_end() == "changed");
    assert_eq!(desktop.read("second.txt"), "second");
}

#[test]
fn a_window_that_is_minimised_or_on_another_desktop_is_out_of_reach() {
    let desktop = Arc::new(Desktop::start());
    desktop.start_fixture("Form", "form.py", &[]);
    let send_away = |desktop: &Desktop| {
        let window = desktop.await_window("Form").to_string();
        desktop.output(
            "xdotool",
            &["windowactivate", "--sync", &window, "set_desktop_for_window", &window, "1"],
        );
        wait_until("the window to leave", || {
            desktop.output("xdotool", &["get_desktop_for_window", &window]) == "1"
        });
    };
    let steps = [observe(), click("button", "Minimise the window"), after(&desktop, send_away, observe())];
    let ended = task(&desktop, steps);
    assert_holds(ended.told()[1], "out of reach");
    assert_holds(ended.told()[2], "out of reach");
    assert!(!ended.told()[2].contains("Count"));
}

#[test]
fn an_app_with_no_window_is_reported_as_that() {
    let desktop = Desktop::start();
    desktop.start_fixture("Form", "form.py", &[]);
    let ended = task(&desktop, [observe(), click("button", "Hide"), observe()]);
    assert_holds(ended.told()[2], "There is no window");
}

#[test]
fn an_app_that_does_not_describe_itself_is_said_to_be_so_and_still_takes_keys() {
    let desktop = Desktop::start();
    let file = desktop.write("note.txt", "");
    desktop.start_app("note.txt", "env", &["NO_AT_BRIDGE=1", "mousepad", file.to_str().unwrap()]);
    let ended = task(&desktop, [observe(), type_text("blind"), press_keys("ctrl+s")]);
    assert_holds(ended.told()[0], "doesn't describe itself");
    assert_eq!(desktop.await_file("note.txt").trim_end(), "blind");
}

#[test]
fn a_long_list_is_paged_searched_and_read_from_where_it_is_scrolled_to() {
    let desktop = Desktop::start();
    desktop.start_fixture("1500 rows", "rows.py", &["1500"]);
    let steps = [
        observe(),
        observe_with(json!({ "find": "Row 1400" })),
        call_on("click", "cell", "Row 1400", json!({ "count": 2 })),
        click("button", "Last"),
        await_text("Row 1500"),
    ];
    let ended = task(&desktop, steps);
    assert_all_done(&ended);
    assert_eq!(ended.told()[0].lines().filter(|line| line.starts_with('[')).count(), 220);
    assert_holds(ended.told()[0], "scroll to reach the rest");
    assert_holds(ended.told()[4], r#"cell "Row 1500""#);
    assert_eq!(desktop.fixture_log(), ["opened Row 1400"]);
}

#[test]
fn a_long_value_is_cut_and_can_be_read_to_its_end() {
    let desktop = Desktop::start();
    let file = desktop.write("long.txt", &format!("{}é o fim", "uma linha de texto\n".repeat(2_000)));
    desktop.start_app("long.txt", "mousepad", &[file.to_str().unwrap()]);
    let ended = task(
        &desktop,
        [await_text("uma linha"), call_on("read_text", "textarea", "*", json!({ "from": 37_990 }))],
    );
    assert_holds(ended.told()[0], "38007 characters");
    assert!(!ended.told()[0].contains("o fim"));
    assert_holds(ended.told()[1], "é o fim");
}

#[test]
fn a_prefilled_password_is_in_no_prompt_journal_or_log_and_takes_nothing() {
    let desktop = Desktop::start();
    desktop.start_fixture("Form", "form.py", &[]);
    let ploy = Ploy::on(&desktop).env("PLOY_LOG", "trace");
    let steps = [
        observe(),
        call_on("read_text", "password", "Secret", json!({})),
        type_into("password", "Secret", "x"),
        click("password", "Secret"),
        type_text("x"),
        press_keys("x"),
        press_keys("ctrl+v"),
    ];
    let (model, run) = start(&ploy, steps);
    let ended = run.finish_answering("allow");
    assert_eq!(
        ended.outcomes().iter().filter(|outcome| **outcome == "done").count(),
        2,
        "{:?}",
        ended.outcomes()
    );
    assert!(ended.told()[0].lines().any(|line| line.ends_with(r#"] password "Secret""#)));
    let prompts: String = model.hits().into_iter().map(|hit| hit.body).collect();
    for record in [prompts, ploy.output(&["journal", "export", "last"]).ok(), ended.stderr] {
        assert!(!record.contains("hunter2") && !record.contains(['●', '•']));
    }
    assert_eq!(desktop.fixture_log(), [""; 0]);
}

#[test]
fn a_gtk_4_entry_that_hides_its_text_is_a_password_whatever_its_label() {
    let desktop = Desktop::start();
    desktop.start_fixture("Wireless", "network.py", &[]);
    let ploy = Ploy::on(&desktop);
    let steps = [
        await_text("Reveal"),
        replace_in("password", "Wi-Fi key", "x"),
        click("button", "Reveal"),
        observe(),
        call_on("read_text", "password", "Wi-Fi key", json!({})),
        type_into("field", "Guest key", "guessed"),
        type_into("field", "Network", " and away"),
    ];
    let (model, run) = start(&ploy, steps);
    let ended = run.finish_answering("allow");
    assert_holds(ended.told()[0], r#"field "Network" = "(home)""#);
    assert_eq!(ended.outcomes()[1], "refused");
    let prompts: String = model.hits().into_iter().map(|hit| hit.body).collect();
    for record in [prompts, ploy.output(&["journal", "export", "last"]).ok()] {
        assert!(!record.contains("hunter2") && !record.contains('●'));
    }
    assert!(!desktop.home().join("Wi-Fi key").exists());
    // An empty one gives no sign until it has a character.
    assert_holds(ended.told()[5], "password or payment field");
    assert_eq!([desktop.read("Guest key"), desktop.read("Network")], ["", "(home) and away"]);
}

#[test]
fn a_look_has_the_apps_language_and_the_size_of_its_selection() {
    let desktop = Desktop::start_with(&[("LANGUAGE", "de_AT:de")]);
    desktop.write("long.txt", &"uma linha\n".repeat(18_000));
    desktop.start_app("long.txt", "mousepad", &["long.txt"]);
    let ploy = Ploy::on(&desktop);
    let (_model, run) = start(&ploy, [await_text("uma linha"), press_keys("ctrl+a"), observe()]);
    assert_holds(run.finish_answering("allow").told()[2], "180000 characters selected");
    assert_holds(&ploy.output(&["journal", "export", "last"]).ok(), r#""language":"de-AT""#);
}
