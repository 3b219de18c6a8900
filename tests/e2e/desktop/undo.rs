//! `ploy undo`, judged from the apps' own logs and files.

use super::*;

/// Runs a task to its end on this Ploy, allowing whatever asks.
fn work(ploy: &Ploy, steps: impl IntoIterator<Item = Step>) -> Ended {
    let (_model, run) = start(ploy, steps);
    let ended = run.finish_answering("allow");
    assert_all_done(&ended);
    ended
}

/// With nobody there, so that any card would be a refusal.
fn undo(ploy: &Ploy, task: &[&str]) -> Ended {
    let mut run = ploy.start(&[&["undo", "--approvals", "autonomous"], task].concat());
    run.close_input();
    run.finish()
}

#[track_caller]
fn await_form(desktop: &Desktop, held: &str) {
    wait_until(held, || desktop.fixture_log().last().is_some_and(|line| line == held));
}

#[test]
fn a_forms_fields_and_switches_go_back_but_for_what_the_person_has_changed() {
    let desktop = Desktop::start();
    let form = desktop.start_fixture("Options", "options.py", &[]);
    let ploy = Ploy::on(&desktop);
    let steps = [
        observe(),
        replace_in("field", "Name", "Rui"),
        type_text(" Sá"),
        replace_in("field", "Key", "none"),
        set_value("select", "Size", "Large"),
        set_value("slider", "Copies", "4"),
        click("checkbox", "Gift"),
        click("button", "Pinned"),
        click("radio", "By air"),
        click("button", "Send"),
        replace_in("field", "City", "Faro"),
    ];
    let task = work(&ploy, steps);
    desktop.output("xdotool", &["type", "!"]);
    await_form(&desktop, "Rui Sá|none|Faro!|Large|4|Gift|Pinned|By air");
    Witness::open(&desktop, "Ledger");

    let undone = undo(&ploy, &[]);
    await_form(&desktop, "Zoë 007|none|Faro!|Small|1|By land");
    for note in [
        r#"Put back as it was: the checkbox "Gift""#,
        r#"Not undone: the field "City" in "Options". It has been changed since"#,
        r#"Not undone: Click the button "Send""#,
        r#"the field "Key". It involves a secret"#,
    ] {
        assert_holds(&undone.notes(), note);
    }

    // What is set again after an undo is no longer that task's to take back.
    work(&ploy, [observe_with(json!({ "app": "Options" })), click("checkbox", "Gift")]);
    let logged = desktop.fixture_log();
    for again in [task.task(), undone.task()] {
        assert_eq!(undo(&ploy, &[again]).answer(), "Nothing was undone.");
    }
    assert_eq!(desktop.fixture_log(), logged);

    let export = desktop.write("export.jsonl", &ploy.output(&["journal", "export", task.task()]).ok());
    let other = Ploy::on(&desktop);
    other.output(&["journal", "import", export.to_str().unwrap()]).ok();
    assert_holds(&other.output(&["undo", task.task()]).fails(1), "imported");
    ploy.output(&["journal", "forget", task.task()]).ok();
    ploy.output(&["journal", "show", undone.task()]).fails(1);

    // A card leaves time for the person to type.
    work(&ploy, [observe(), replace_in("field", "City", "Braga")]);
    let mut run = ploy.start(&["undo", "--approvals", "confirm"]);
    run.answer("allow");
    let card = run.until("card_opened");
    desktop.output("xdotool", &["type", "?"]);
    await_form(&desktop, "Zoë 007|none|Braga?|Small|1|Gift|By land");
    run.send(json!({ "card": card["card"], "option": "allow" }));
    assert_eq!(run.finish().outcomes(), ["done", "failed"]);

    // The same form in another process is another document.
    let task =
        work(&ploy, [observe(), replace_in("field", "Name", "Eva"), replace_in("field", "City", "Porto")]);
    signal_app(form, Signal::TERM);
    wait_until("the form to close", || desktop.windows().iter().all(|(_, title)| title != "Options"));
    desktop.start_fixture("Options", "options.py", &[]);
    let logged = desktop.fixture_log();
    assert_holds(&undo(&ploy, &[task.task()]).notes(), "Its window has closed");
    assert_eq!(desktop.fixture_log(), logged);
}
