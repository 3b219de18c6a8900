//! Sharing the desk: acting from behind, waiting for the person, letting go, and giving back.

use std::time::Duration;

use super::*;

pub const PER_KEY: Duration = Duration::from_millis(25);

pub fn look_at(app: &str) -> Step {
    observe_with(json!({ "app": app }))
}

pub fn fill_in_the_form() -> [Step; 6] {
    [
        look_at("Form"),
        type_into("field", "Name", "Conceição"),
        replace_in("field", "Name", "João 🙂"),
        set_value("select", "Size", "Large"),
        set_value("slider", "Copies", "4"),
        click("button", "Count"),
    ]
}

#[track_caller]
pub fn assert_filled_in(desktop: &Desktop) {
    let log = desktop.fixture_log();
    assert_eq!(
        log[log.len().saturating_sub(4)..],
        ["Name=João 🙂", "Size=Large", "Copies=4", "count"],
        "{log:?}"
    );
}

/// The person types all the while in a window of their own, which never loses the focus.
pub fn work_behind_a_typist(desktop: &Desktop) {
    desktop.start_fixture("Form", "form.py", &[]);
    let notes = desktop.write("notes.txt", "one two");
    desktop.start_app("notes.txt", "mousepad", &[notes.to_str().unwrap()]);
    let theirs = Witness::open(desktop, "Diary");
    let text = "dear diary ".repeat(30);
    let mut typist = desktop.start_typing(&text, PER_KEY);
    theirs.await_count("key", 1);
    let focused = theirs.seen("focus").len();
    let editing = [
        look_at("mousepad"),
        call("replace_text", json!({ "old": "two", "new": "três" })),
        type_text("\nfour"),
        choose_menu(&["File", "Save"]),
    ];
    assert_all_done(&task(desktop, fill_in_the_form().into_iter().chain(editing)));
    typist.wait().unwrap();
    assert_filled_in(desktop);
    assert_eq!(desktop.read("notes.txt"), "one três\nfour");
    assert_eq!((theirs.await_text(&text), theirs.seen("focus").len()), (text, focused));
}

/// Ploy needs keys for its own window while the person types in theirs.
pub fn wait_for_a_typist(desktop: &Desktop) {
    let (ploys, theirs) = (Witness::open(desktop, "Ledger"), Witness::open(desktop, "Diary"));
    let text = "dear diary ".repeat(10);
    let mut typist = desktop.start_typing(&text, PER_KEY);
    theirs.await_count("key", 1);
    assert_all_done(&task(
        desktop,
        [look_at("Ledger"), type_into("textarea", "Page", "sum"), press_keys("x")],
    ));
    typist.wait().unwrap();
    assert_eq!((theirs.await_text(&text), ploys.await_text("sumx")), (text, "sumx".into()));
    assert!(theirs.timed("key").last().unwrap().1 < ploys.timed("key")[0].1);
    desktop.await_front("Diary");
}

#[test]
fn a_form_and_a_document_are_worked_from_behind_while_the_person_types() {
    work_behind_a_typist(&Desktop::start());
}

#[test]
fn keys_wait_for_the_person_who_gets_the_focus_back() {
    wait_for_a_typist(&Desktop::start());
}

#[test]
fn other_toolkits_are_worked_from_behind_too() {
    let desktop = Desktop::start();
    let [qt, gtk4, writer] = ["qt.txt", "gtk4.txt", "letter.txt"].map(|name| desktop.write(name, "one two"));
    desktop.start_app("qt.txt", "featherpad", &[qt.to_str().unwrap()]);
    desktop.start_app("gtk4.txt", "gnome-text-editor", &[gtk4.to_str().unwrap()]);
    desktop.start_office("Writer", &[writer.to_str().unwrap()]);
    desktop.start_app("Calculator", "gnome-calculator", &[]);
    let theirs = Witness::open(&desktop, "Diary");
    let edit =
        |app| [look_at(app), call("replace_text", json!({ "old": "two", "new": "três" })), type_text(" 🙂!")];
    let save = || [choose_menu(&["File", "Save"])];
    let steps = edit("featherpad").into_iter().chain(save()).chain(edit("LibreOffice Writer")).chain(save());
    let sum = [look_at("gnome-calculator"), click("button", "7"), click("button", "3")];
    let ended = task(&desktop, steps.chain(edit("gnome-text-editor")).chain(sum));
    assert_all_done(&ended);
    for file in ["qt.txt", "letter.txt"] {
        wait_until(file, || desktop.read(file).contains("one três 🙂!"));
    }
    assert_holds(ended.told()[10], "one três 🙂!");
    assert_holds(ended.told()[13], r#""73""#);
    assert_eq!(theirs.seen("focus").len(), 1);
}

#[test]
fn the_persons_key_reaches_their_own_window_and_the_typing_goes_on_afterwards() {
    let desktop = Desktop::start();
    let ploys = Witness::open_slow(&desktop, "Ledger", Duration::from_millis(20));
    let theirs = Witness::open(&desktop, "Diary");
    // Tabs go only as keys.
    let text = "a\tB\t".repeat(40);
    let (_model, run) = start(&Ploy::on(&desktop), [look_at("Ledger"), type_into("textarea", "Page", &text)]);
    const Q_W: [u8; 2] = [24, 25];
    ploys.await_count("key", 5);
    Keyboard::of(&desktop).tap(&Q_W);
    assert_eq!(theirs.await_text("qw"), "qw");
    // The second time it is a remote session's, which comes from the same device as Ploy's.
    ploys.await_count("key", ploys.seen("key").len() + 10);
    desktop.start_typing("er", PER_KEY).wait().unwrap();
    assert_all_done(&run.finish_answering("allow"));
    assert_eq!((theirs.await_text("qwer"), ploys.await_text(&text)), ("qwer".into(), text));
    desktop.await_front("Diary");
}

#[test]
fn a_text_does_not_go_on_in_a_field_that_the_person_has_changed() {
    let desktop = Desktop::start();
    let app = Witness::open_slow(&desktop, "Ledger", Duration::from_millis(20));
    let (_model, run) = start(&Ploy::on(&desktop), [observe(), type_text(&"a\t".repeat(200))]);
    app.await_count("key", 5);
    desktop.start_typing("0123456789", PER_KEY * 4).wait().unwrap();
    let ended = run.finish_answering("allow");
    assert_holds(ended.told()[1], "took over");
    assert!(app.seen("text").concat().ends_with("123456789"));
}

#[test]
fn cells_are_written_whole_around_the_persons_keys() {
    let desktop = Desktop::start();
    let sheet = desktop.write("sheet.csv", "start\n");
    desktop.start_calc(&["--infilter=CSV:44,34,76", sheet.to_str().unwrap()]);
    let theirs = Witness::open(&desktop, "Diary");
    let rows: Vec<_> = (0..30).map(|row| [format!("row {row}")]).collect();
    let steps = [
        look_at("LibreOffice Calc"),
        call("write_cells", json!({ "at": "A2", "rows": rows })),
        choose_menu(&["File", "Save"]),
    ];
    let (_model, run) = start(&Ploy::on(&desktop), steps);
    desktop.await_front("Calc");
    desktop.start_typing("hello", PER_KEY).wait().unwrap();
    assert_all_done(&run.finish_answering("allow"));
    let expected = format!("start\n{}\n", rows.concat().join("\n"));
    wait_until("the saved sheet", || desktop.read("sheet.csv") == expected);
    assert_eq!(theirs.await_text("hello"), "hello");
}

#[test]
fn reading_a_sheet_waits_for_the_person_too() {
    let desktop = Desktop::start();
    let sheet = desktop.write("sheet.csv", "1,2\n");
    desktop.start_calc(&["--infilter=CSV:44,34,76", sheet.to_str().unwrap()]);
    let (theirs, text) = (Witness::open(&desktop, "Diary"), "dear diary ".repeat(25));
    let mut typist = desktop.start_typing(&text, PER_KEY * 2);
    assert_holds(
        task(&desktop, [look_at("LibreOffice Calc"), call("read_cells", json!({}))]).told()[1],
        "B1 2",
    );
    typist.wait().unwrap();
    assert_eq!(theirs.await_text(&text), text);
    assert!(
        theirs.timed("focus").iter().skip(1).all(|focus| focus.1 > theirs.timed("key").last().unwrap().1)
    );
}

/// Its content ends further down than the window shows.
pub fn work_on_a_sheet_from_behind(desktop: &Desktop) {
    let rows = format!("item,cost\ntea,2\njam,3\n{}total,=SUM(B2:B3)\n", ",\n".repeat(70));
    desktop.start_calc(&[
        "--infilter=CSV:44,34,76,1,,1033,false,true,false,false,false,,true",
        desktop.write("sheet.csv", &rows).to_str().unwrap(),
    ]);
    let theirs = Witness::open(desktop, "Diary");
    let steps = [
        look_at("LibreOffice Calc"),
        call("write_cells", json!({ "at": "B3", "rows": [[7]] })),
        call("select_cells", json!({ "range": "A2:B3" })),
        call("read_cells", json!({})),
        observe(),
        choose_menu(&["File", "Save"]),
    ];
    let ended = task(desktop, steps);
    assert_all_done(&ended);
    assert_holds(ended.told()[3], r#"A74 "total"; B74 9 from "=SUM(B2:B3)""#);
    assert_holds(ended.told()[4], r#""B3" = "7" (selected)"#);
    wait_until("the sheet", || desktop.read("sheet.csv").contains("jam,7"));
    assert_eq!(theirs.seen("focus").len(), 1);
}

#[test]
fn a_sheet_is_read_selected_in_and_given_numbers_from_behind() {
    work_on_a_sheet_from_behind(&Desktop::start());
}

#[test]
fn an_app_that_opens_does_not_take_the_rest_of_a_sentence() {
    let desktop = Arc::new(Desktop::start());
    let theirs = Witness::open(&desktop, "Diary");
    let go_on = |desktop: &Desktop| drop(desktop.start_typing("and so on", PER_KEY).wait());
    let steps = [open_app("Mousepad"), after(&desktop, go_on, type_text("milk"))];
    let ended = task(&desktop, steps);
    assert_all_done(&ended);
    assert_holds(ended.told()[1], r#"= "milk""#);
    assert_eq!(theirs.await_text("and so on"), "and so on");
}

#[test]
fn the_pointer_and_the_focus_go_back_after_a_click_that_needed_them() {
    let desktop = Desktop::start();
    let (ploys, _theirs) = (Witness::open(&desktop, "Ledger"), Witness::open(&desktop, "Diary"));
    desktop.output("xdotool", &["mousemove", "7", "9"]);
    let right_click = call_on("click", "button", "Corner", json!({ "button": "right" }));
    assert_all_done(&task(&desktop, [look_at("Ledger"), right_click]));
    assert_eq!(ploys.seen("press"), ["3"]);
    assert!(desktop.output("xdotool", &["getmouselocation"]).starts_with("x:7 y:9 "));
    desktop.await_front("Diary");
}

#[test]
fn a_call_that_waited_is_judged_again_on_what_the_window_then_holds() {
    let desktop = Arc::new(Desktop::start());
    let app = Witness::open(&desktop, "Ledger");
    let (theirs, text) = (app.clone(), "my own words, and many of them ".repeat(4));
    let typed = text.clone();
    let begin = move |desktop: &Desktop| {
        let mut typist = desktop.start_typing(&format!(" {typed}"), PER_KEY);
        std::thread::spawn(move || typist.wait());
        theirs.await_count("key", 1);
    };
    let steps = [observe(), after(&desktop, begin, replace_in("textarea", "Page", "Ploy's"))];
    let ended = start(&Ploy::on(&desktop), steps).1.finish_answering("deny");
    assert_eq!((ended.outcomes(), ended.all("action_started").len() <= 2), (vec!["done", "refused"], true));
    assert_eq!(app.await_text(&text).trim(), text.trim());
}

#[test]
fn a_gtk_3_dialog_that_was_opened_from_behind_outlives_ploy() {
    let desktop = Desktop::start();
    desktop.start_app("Mousepad", "mousepad", &[]);
    Witness::open(&desktop, "Diary");
    assert_all_done(&task(
        &desktop,
        [look_at("mousepad"), type_text("kept"), choose_menu(&["File", "Save As"])],
    ));
    desktop.await_front("Diary");
    let dialog = desktop.await_window("Save As").to_string();
    desktop.output("xdotool", &["windowactivate", "--sync", &dialog, "key", "a", "BackSpace"]);
    wait_until("the dialog to close", || {
        desktop.output("xdotool", &["key", "Escape"]);
        desktop.windows().iter().all(|(_, title)| title != "Save As")
    });
}

#[test]
fn a_toolbars_field_keeps_the_focus_until_its_text_is_entered() {
    let desktop = Desktop::start();
    desktop.start_office("Writer", &[desktop.write("letter.txt", "Dear all").to_str().unwrap()]);
    Witness::open(&desktop, "Diary");
    let size = [
        replace_in("field", "Font Size", "16"),
        press_keys("return"),
        call("read_text", json!({ "styles": true })),
    ];
    let steps = [look_at("LibreOffice Writer"), call("select_text", json!({ "text": "all" }))];
    assert_holds(task(&desktop, steps.into_iter().chain(size)).told()[4], "16 pt");
    desktop.await_front("Diary");
}

#[test]
fn a_key_goes_to_the_field_that_was_filled_in_from_behind() {
    let desktop = Desktop::start();
    desktop.start_fixture("Form", "form.py", &[]);
    Witness::open(&desktop, "Diary");
    assert_all_done(&task(
        &desktop,
        [look_at("Form"), type_into("field", "Code", "123"), press_keys("backspace")],
    ));
    assert_eq!(desktop.fixture_log(), ["Code=123", "Code=12"]);
}

#[test]
fn a_row_is_selected_and_opened_from_behind_and_keys_then_go_on_from_it() {
    let desktop = Arc::new(Desktop::start());
    for name in ["a.txt", "b.txt", "c.txt"] {
        desktop.write(&format!("papers/old/{name}"), name);
    }
    desktop.start_app("papers", "thunar", &[desktop.home().join("papers").to_str().unwrap()]);
    assert_all_done(&task(&desktop, [observe(), choose_menu(&["View", "List View"]), await_text("old")]));
    let theirs = Witness::open(&desktop, "Diary");
    let open = call_on("click", "cell", "old", json!({ "count": 2 }));
    let ended = task(&desktop, [look_at("thunar"), open, await_text("b.txt"), click("cell", "b.txt")]);
    assert_all_done(&ended);
    assert!(desktop.windows().iter().any(|(_, title)| title.starts_with("old")));
    assert_eq!(theirs.seen("focus").len(), 1);

    // A new selection alone would leave the list's cursor where it was.
    let steps =
        [look_at("thunar"), press_keys("end"), click("cell", "a.txt"), press_keys("down"), press_keys("f2")];
    let ended = task(&desktop, steps.into_iter().chain([press_keys("escape")]));
    assert_all_done(&ended);
    assert!(ended.told()[2].lines().any(|it| it.contains(r#""a.txt""#) && it.contains("focused")));
    assert_holds(ended.told()[4], r#"Rename \"b.txt\""#);

    let also = call_on("click", "cell", "c.txt", json!({ "modifiers": ["ctrl"] }));
    let focused = theirs.seen("focus").len();
    let is_behind = move |_: &Desktop| assert_eq!(theirs.seen("focus").len(), focused);
    let moving = [press_keys("alt+up"), await_text("old"), press_keys("ctrl+v")];
    let cutting =
        [look_at("thunar"), click("cell", "a.txt"), also, after(&desktop, is_behind, press_keys("ctrl+x"))];
    assert_all_done(&task(&desktop, cutting.into_iter().chain(moving)));
    let is_moved = |name: &str| desktop.home().join("papers").join(name).exists();
    wait_until("both files to move", || is_moved("a.txt") && is_moved("c.txt"));
    assert!(!is_moved("b.txt"));
}
