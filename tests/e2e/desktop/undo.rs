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
        choose_menu(&["View", "Ruler"]),
        choose_menu(&["View", "Dark"]),
        click("button", "Send"),
        replace_in("field", "City", "Faro"),
    ];
    let task = work(&ploy, steps);
    desktop.output("xdotool", &["type", "!"]);
    await_form(&desktop, "Rui Sá|none|Faro!|Large|4|Gift|Pinned|By air|Ruler|Dark");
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
    desktop.output("xdotool", &["windowactivate", "--sync", &desktop.await_window("Options").to_string()]);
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

#[test]
fn an_editors_text_goes_back_in_its_own_document_alone() {
    let key = ["ghp", "_", &"A1B2".repeat(9)].concat();
    let text = format!("key {key}\nPão 👩\u{200d}💻 e café\nlast line\n");
    let desktop = Desktop::start();
    desktop.write("list.txt", &text);
    desktop.start_app("list.txt", "mousepad", &["list.txt"]);
    let ploy = Ploy::on(&desktop);
    let steps = [
        observe(),
        replace_text("café", "chá verde"),
        press_keys("ctrl+end"),
        type_text("milk"),
        press_keys("return"),
        type_text("eggs!"),
        press_keys("backspace"),
        press_keys("ctrl+s"),
    ];
    work(&ploy, steps);
    let left = desktop.read("list.txt");
    assert!(left.ends_with("chá verde\nlast line\nmilk\neggs"), "{left}");

    // The same text in another tab is another document.
    desktop.write("copy.txt", &left);
    desktop.start_app("copy.txt", "mousepad", &["--opening-mode=tab", "copy.txt"]);
    let undone = undo(&ploy, &[]);
    assert_holds(&undone.notes(), "The file keeps what was saved");
    assert_eq!(undone.notes().matches("Not undone").count(), 1, "{}", undone.notes());
    desktop.output("xdotool", &["key", "ctrl+s"]);
    wait_until("the former text", || desktop.read("list.txt") == text);
    desktop.output("xdotool", &["key", "alt+2"]);
    let title = desktop.output("xdotool", &["getwindowname", &desktop.await_window("copy.txt").to_string()]);
    assert!(!title.contains('*'), "{title}");

    // Neither a placeholder nor a part is ever written back.
    work(&ploy, [observe(), replace_in("textarea", "", "short")]);
    let undone = undo(&ploy, &[]);
    assert_holds(&undone.notes(), "It involves a secret");
    assert!(undone.outcomes().is_empty());
}

#[test]
fn typing_that_was_stopped_is_taken_back() {
    let desktop = Desktop::start();
    let app = Witness::open_slow(&desktop, "Ledger", std::time::Duration::from_millis(5));
    let ploy = Ploy::on(&desktop);
    let (_model, run) = start(&ploy, [observe(), type_text(&"line\n".repeat(2_000))]);
    app.await_count("key", 10);
    run.signal(Signal::INT);
    assert_eq!(run.finish().status(), "stopped");
    assert_eq!(undo(&ploy, &[]).answer(), "Every change was undone.");
    assert_holds(work(&ploy, [observe()]).told()[0], r#""Page" = """#);
}

#[test]
fn a_letters_words_go_back_with_the_styles_around_them() {
    const FILE: &str = "letter.fodt";
    let desktop = Desktop::start();
    let body = format!("{LETTER}<text:p>{}</text:p>", numbered_paragraphs(30).join("</text:p><text:p>"));
    desktop.start_office("Writer", &[desktop.write(FILE, &flat_text(&body)).to_str().unwrap()]);
    let ploy = Ploy::on(&desktop);
    let steps = [
        observe(),
        replace_text("Monday", "Friday"),
        replace_text("This paragraph is out of date.\n", ""),
        call("replace_text", json!({ "old": "end2", "new": "stop2", "all": true })),
        press_keys("ctrl+end"),
        type_text(" And so on"),
    ];
    work(&ploy, steps);
    let undone = undo(&ploy, &[]);
    assert_eq!(undone.answer(), "Every change was undone.", "{}", undone.notes());
    desktop.output("xdotool", &["key", "ctrl+s"]);
    let is_saved = |it: &String| it.contains("<meta:generator>") && it.contains("</office:document>");
    let saved = wait_for("the saved letter", || Some(desktop.read(FILE)).filter(is_saved));
    for kept in [
        ">Monday</text:span> at ten.",
        ">This paragraph is out of date.</text:p>",
        "end2.<",
        "end29.<",
        "end30.<",
    ] {
        assert_holds(&saved, kept);
    }
    assert!(["Friday", "stop2", "so on"].iter().all(|it| !saved.contains(it)));
}

#[test]
fn cells_get_back_their_numbers_texts_and_formulas_each_by_itself() {
    const FILE: &str = "costs.fods";
    let desktop = Desktop::start();
    let key = ["ghp", "_", &"A1B2".repeat(9)].concat();
    let rows = ["Rent|€12.5|=[.B1]*2", "'007|0.123456789012|lower", &format!("{key}|=SUM([.B1:.B2])|4")]
        .map(String::from);
    let sheets = [("table:name='Costs'", &rows[..]), ("table:name='Other'", &rows[..1])];
    desktop.start_calc(&[desktop.write(FILE, &sheet::document(&sheets)).to_str().unwrap()]);
    let write = |at: &str, rows: Value| call("write_cells", json!({ "at": at, "rows": rows }));
    let select = |range: &str| call("select_cells", json!({ "range": range }));
    let ploy = Ploy::on(&desktop);
    let steps = [
        observe(),
        write("A1", json!([["Gas", 9, null], [1, "=1+1", "x"], ["none"]])),
        select("B3"),
        type_text("5\tfive\nnew\t=2*3"),
        select("E1"),
        type_text("fresh\t1/2/2020"),
    ];
    let task = work(&ploy, steps);
    work(&ploy, [observe(), write("B1", json!([[77]])), press_keys("ctrl+pagedown")]);
    let writes = |ended: &Ended| ended.field("action_started", "tool").contains(&"write_cells");

    let undone = undo(&ploy, &[task.task()]);
    assert_holds(&undone.notes(), "Not undone: the cell B1");
    assert_holds(&undone.notes(), "Not undone: the cell A3");
    assert!(!writes(&undo(&ploy, &[task.task()])));
    desktop.output("xdotool", &["key", "ctrl+s"]);
    let saved: Vec<_> =
        sheet::saved_cells(&desktop, FILE).iter().map(|(at, it)| format!("{at} {it}")).collect();
    let expected = "A1 text Rent, A2 text 007, A3 text none, B1 77, B2 0.123456789012, B3 of:=SUM([.B1:.B2]), \
                    C1 of:=[.B1]*2, C2 text lower, C3 4";
    assert_eq!(saved.join(", "), expected, "{}", undone.notes());
}
