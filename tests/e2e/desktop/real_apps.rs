//! Whole jobs in real apps of each toolkit.

use super::*;

const LIST: &str = "Pão e café\nLeite, 2 €";

/// Opens an editor, writes in it, and saves through its own dialog.
fn writes_and_saves(desktop: &Desktop, app: &str, save_as: &[&str], [name, save]: [&str; 2]) {
    let path = desktop.home().join("lista.txt");
    let steps = [
        open_app(app),
        type_into("textarea", "*", LIST),
        choose_menu(save_as),
        await_text(name),
        replace_in("field", name, path.to_str().unwrap()),
        click("button", save),
    ];
    let ended = task(desktop, steps);
    assert_all_done(&ended);
    assert_holds(ended.told()[3], "Dialog: ");
    assert_eq!(desktop.await_file("lista.txt").trim_end(), LIST);
}

#[test]
fn a_file_is_written_and_saved_in_a_gtk_3_editor() {
    writes_and_saves(&Desktop::start(), "Mousepad", &["file", "Save as"], ["Name", "Save"]);
}

#[test]
fn a_file_is_written_and_saved_in_a_gtk_4_editor() {
    writes_and_saves(&Desktop::start(), "org.gnome.TextEditor", &["Menu", "Save As..."], ["Name", "Save"]);
}

#[test]
fn a_file_is_written_and_saved_in_a_qt_editor() {
    writes_and_saves(&Desktop::start(), "FeatherPad", &["File", "Save As"], ["File name", "Save"]);
}

#[test]
fn a_file_is_written_and_saved_in_an_app_in_portuguese() {
    let desktop = Desktop::start_with(&[("LANGUAGE", "pt")]);
    writes_and_saves(&desktop, "Mousepad", &["Ficheiro", "Guardar como"], ["Nome", "Guardar"]);
}

#[test]
fn a_sum_is_worked_in_a_calculator() {
    let desktop = Desktop::start();
    let pid = desktop.start_app("Calculator", "gnome-calculator", &[]);
    let keys = ["1", "7", "+", "2", "5", "="].map(|key| click("button", key));
    let ended = task(&desktop, [observe()].into_iter().chain(keys));
    assert_all_done(&ended);
    assert_holds(ended.told()[6], r#"= "42""#);
    assert!(desktop.walk(pid, &["texts"]).lines().any(|text| text == "42"));
}

#[test]
fn a_key_that_is_pressed_several_times_in_a_row_counts_each_time() {
    for (title, program) in [("galculator", "galculator"), ("Calculator", "gnome-calculator")] {
        let desktop = Desktop::start();
        let pid = desktop.start_app(title, program, &[]);
        // From behind, a press goes through the button's own action.
        let own = ploy_testkit::Witness::open(&desktop, ploy_ports::WINDOW_CLASS);
        desktop
            .output("xdotool", &["set_window", "--class", ploy_ports::WINDOW_CLASS, &own.window.to_string()]);
        let ended = task(
            &desktop,
            [observe()]
                .into_iter()
                .chain(["7"; 5].map(|key| click("button", key)))
                .chain([await_text("77777")]),
        );
        assert_all_done(&ended);
        let shown = desktop.walk(pid, &["texts"]);
        assert!(shown.lines().any(|text| text.trim() == "77777"), "{program}: {shown}");
    }
}

#[test]
fn a_file_is_renamed_in_a_file_manager() {
    let desktop = Desktop::start();
    desktop.write("papers/other.txt", "other");
    let draft = desktop.write("papers/rascunho.txt", "words");
    desktop.start_app("papers", "thunar", &[draft.parent().unwrap().to_str().unwrap()]);
    let steps = [
        observe(),
        choose_menu(&["View", "List View"]),
        await_text("rascunho.txt"),
        click("cell", "rascunho.txt"),
        choose_menu(&["Edit", "Rename"]),
        await_text("new name"),
        replace_in("field", "Enter the new name", "relatório.txt"),
        click("button", "Rename"),
    ];
    assert_all_done(&task(&desktop, steps));
    assert_eq!(desktop.await_file("papers/relatório.txt"), "words");
    assert!(!draft.exists());
}

#[test]
fn a_table_is_filled_in_a_spreadsheet_and_read_back() {
    let desktop = Desktop::start();
    let sheet = desktop.write("sheet.fods", EMPTY_SHEET);
    desktop.start_calc(&[sheet.to_str().unwrap()]);
    let steps = [
        await_text("A1"),
        observe_with(json!({ "find": "B2" })),
        type_into("cell", "B2", "Artigo\tPreço\nPão\t1.5\nTotal\t=C3*4"),
        press_keys("ctrl+s"),
        press_keys("shift+up"),
        observe(),
        press_keys("ctrl+a"),
        observe(),
    ];
    let ended = task(&desktop, steps);
    assert_all_done(&ended);
    assert_holds(ended.told()[5], "selected, 2 cells selected");
    assert_holds(ended.told()[7], "more cells selected than show");
    for line in [r#"cell "B3" = "Pão""#, r#"cell "C3" = "1.5""#, r#"cell "C4" = "6""#, "toolbar controls"] {
        assert_holds(ended.told()[2], line);
    }
    wait_until("the saved sheet", || {
        desktop.read("sheet.fods").contains("</office:document>")
            && desktop.read("sheet.fods").contains("Preço")
    });
    assert_holds(
        &desktop.read("sheet.fods"),
        r#"table:formula="of:=[.C3]*4" office:value-type="float" office:value="6""#,
    );
}

#[test]
fn codes_stay_text_in_a_spreadsheet_and_the_notes_tell_what_it_holds() {
    let desktop = Desktop::start();
    let sheet = desktop.write("sheet.fods", EMPTY_SHEET);
    desktop.start_calc(&[sheet.to_str().unwrap()]);
    let codes = ["+351-21-3456", "00123", "+351 912 345 678", "+351912345678", "12345678901234567890"];
    let steps = [
        await_text("A1"),
        type_text(&format!("{}\n-5\t2024-12-25\t=A6*2\n", codes.join("\n"))),
        press_keys("F2"),
        type_text("0045\n"),
        press_keys("ctrl+shift+F2"),
        type_text("+44-20-7946\n"),
        // Calc completes the second from the first.
        type_text("Hotel\nHo"),
        press_keys("ctrl+s"),
    ];
    let ended = task(&desktop, steps);
    assert_eq!(ended.outcomes(), ["done", "done", "done", "done", "done", "done", "failed", "done"]);
    for note in [r#"Read back from the app: "+351-21-3456", "00123""#, r#"was typed: "Ho" → "Hotel""#] {
        assert_holds(&ended.notes(), note);
    }
    assert!(!ended.notes().contains("could not be read back"));
    wait_until("the saved sheet", || {
        desktop.read("sheet.fods").contains("Hotel")
            && desktop.read("sheet.fods").contains("</office:document>")
    });
    let saved = desktop.read("sheet.fods");
    for code in codes.into_iter().chain(["0045", "+44-20-7946"]) {
        let cell = saved.split("<table:table-cell").find(|cell| cell.contains(&format!("<text:p>{code}<")));
        assert_holds(cell.unwrap_or(code), r#"office:value-type="string""#);
    }
    for value in [r#"office:value="-5""#, r#"office:date-value="2024-12-25""#, r#"office:value="-10""#] {
        assert_holds(&saved, value);
    }
}

const EMPTY_SHEET: &str = r#"<?xml version="1.0"?>
<office:document xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0" office:version="1.2"
 office:mimetype="application/vnd.oasis.opendocument.spreadsheet">
<office:body><office:spreadsheet/></office:body></office:document>"#;

#[test]
fn a_terminal_gets_nothing_when_nobody_is_there_to_ask() {
    let desktop = Desktop::start();
    let pid = desktop.start_app("Terminal", "xfce4-terminal", &["--disable-server"]);
    let steps = [observe(), type_text("touch typed\n"), press_keys("Return"), click("terminal", "*")];
    let (_model, run) = start(&Ploy::on(&desktop), steps);
    assert_eq!(run.finish().outcomes(), ["done", "refused", "refused", "refused"]);
    assert!(!desktop.walk(pid, &["texts"]).contains("touch"));
    assert!(!desktop.home().join("typed").exists());
}

#[test]
fn an_unknown_menu_title_names_the_real_ones_and_leaves_no_menu_open() {
    for (title, editor) in [("Mousepad", "mousepad"), ("Untitled", "featherpad")] {
        let desktop = Desktop::start();
        desktop.start_app(title, editor, &[]);
        let steps = [
            await_text("Help"),
            choose_menu(&["Files"]),
            choose_menu(&["File", "Sav"]),
            observe(),
            type_text("n"),
        ];
        let ended = task(&desktop, steps);
        assert_eq!(ended.outcomes(), ["done", "failed", "failed", "done", "done"]);
        assert_holds(ended.told()[1], r#""File", "Edit""#);
        assert_holds(ended.told()[2], r#""Save", "Save As"#);
        assert!(!ended.told()[3].contains("menuitem"));
        assert_holds(ended.told()[4], r#"= "n""#);
    }
}
