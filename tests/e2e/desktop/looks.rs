//! Small looks, the commands that they leave out, and dialogs' controls.

use super::*;

const CSV: &str = "--infilter=Text - txt - csv (StarCalc):44,34,76";

fn find_command(query: &str) -> Step {
    call("find_command", json!({ "query": query }))
}

/// The list that ends a result.
fn list_in(told: &str) -> &str {
    &told[told.find("App: ").unwrap()..]
}

#[track_caller]
fn assert_lacks(told: &str, words: &str) {
    assert!(!told.contains(words), "{words:?} is in:\n{told}");
}

/// Finds the command for sorting, and sorts a sheet by another column than the one that its dialog offers.
fn sorts_a_sheet(
    language: &str,
    [query, data, sort, key, descending, ok]: [&str; 6],
    more: Vec<Step>,
) -> Ended {
    let desktop = Desktop::start_with(&[("LANGUAGE", language)]);
    let sheet = desktop.write("costs.csv", "Item,Cost\nBus,2\nHotel,90\nTaxi,21\n");
    desktop.start_calc(&[CSV, &format!("--language={language}"), sheet.to_str().unwrap()]);
    let steps = [
        await_text("Hotel"),
        find_command(query),
        choose_menu(&[data, sort]),
        set_value("select", key, "Price"),
        set_value("select", key, "Cost"),
        click("radio", descending),
        click("button", ok),
        press_keys("ctrl+s"),
    ];
    let ended = task(&desktop, steps.into_iter().chain(more));
    let told = ended.told();
    assert!(list_in(told[0]).len() < 1_500, "{}", told[0]);
    assert_holds(told[0].lines().find(|line| line.starts_with('[')).unwrap(), r#"cell "A1" = "Item""#);
    assert_holds(told[1], &format!(r#"menu ["{data}", "{sort}"#));
    assert_lacks(told[1], "\n[");
    assert_holds(told[2], "Dialog: ");
    assert_lacks(list_in(told[2]), "Hotel");
    assert_holds(told[3], r#""Item", "Cost""#);
    assert_holds(told[4], &format!(r#"select "{key}" = "Cost""#));
    assert_eq!(element_in(told[0], "menu", data), element_in(told[6], "menu", data));
    wait_until("the sorted sheet", || desktop.read("costs.csv") == "Item,Cost\nHotel,90\nTaxi,21\nBus,2\n");
    ended
}

#[test]
fn a_sheet_is_sorted_through_its_dialog_and_other_dialogs_show_all_their_controls() {
    let press_bold = then(|request| {
        let told = request.last_result();
        let (before, _) = told.split_once(r#", button "Bold" (ctrl+b)"#).expect(&told);
        call("click", json!({ "element": before.rsplit(' ').next() }))
    });
    let more = vec![
        press_keys("ctrl+home"),
        find_command("make it bold"),
        press_bold,
        await_text("Font Name"),
        press_keys("ctrl+h"),
        click("button", "Other options"),
        click("button", "Other options"),
        click("checkbox", "Regular expressions"),
        click("button", "Close"),
        choose_menu(&["Insert", "Chart"]),
    ];
    let ended = sorts_a_sheet("en-US", ["sorting", "Data", "Sort", "Column", "Descending", "OK"], more);
    let told = &ended.told()[8..];
    assert_lacks(ended.told()[0], r#""Bold""#);
    assert_holds(told[3], r#"button "Bold" (checked)"#);
    assert_holds(told[3], r#"cell "A1" = "Item" (focused)"#);
    assert_holds(told[3], r#"field "Font Name" = "#);
    assert_holds(told[4], r#"checkbox "Wildcards""#);
    assert_holds(told[5], r#""Other options" is now collapsed"#);
    assert_holds(told[7], r#"checkbox "Regular expressions" is now checked"#);
    assert_holds(told[9], r#"Dialog: "Chart Type""#);
}

#[test]
fn a_sheet_is_sorted_through_its_dialog_in_portuguese() {
    sorts_a_sheet("pt", ["ordenacao", "Dados", "Ordenar", "Coluna", "Descendente", "Aceitar"], Vec::new());
}

#[test]
fn a_file_is_one_line_and_a_view_that_lists_nothing_says_so() {
    let desktop = Desktop::start();
    let file = desktop.write("papers/a.txt", "x");
    desktop.start_app("papers", "thunar", &[file.parent().unwrap().to_str().unwrap()]);
    let steps = [
        await_text("1 file"),
        find_command("parent folder"),
        choose_menu(&["View", "List View"]),
        await_text("a.txt"),
    ];
    let ended = task(&desktop, steps);
    assert_all_done(&ended);
    let told = ended.told();
    assert_holds(told[0], "doesn't describe what it shows");
    assert_holds(told[1], r#"button "Open Parent": "Open the parent folder""#);
    assert_holds(told[1], r#"Not searched: "File", "Edit""#);
    assert_holds(told[3], r#"cell "a.txt" = "1 byte | plain text document | Today""#);
    assert_lacks(list_in(told[3]), r#"cell "Today""#);
    assert_lacks(told[3], "doesn't describe what it shows");
}

#[test]
fn commands_are_found_in_each_toolkit_before_any_list() {
    let apps = [
        (
            "Mousepad",
            "mousepad",
            "saving another file",
            r#"menu ["File", "Save As..."] (ctrl+shift+s): "Save current"#,
        ),
        ("Untitled", "featherpad", "search bar", r#"button "Find" (ctrl+f): "Focus/hide search bar""#),
        ("Text Editor", "gnome-text-editor", "save", "describes no closed menus"),
    ];
    for (title, program, query, found) in apps {
        let desktop = Desktop::start();
        let pid = desktop.start_app(title, program, &[]);
        wait_until("the app's tree", || !desktop.walk(pid, &["time", "1"]).is_empty());
        let ended = task(&desktop, [find_command(query), find_command("…")]);
        assert_eq!(ended.outcomes(), ["done", "failed"]);
        assert_holds(ended.told()[0], found);
    }
}

#[test]
fn controls_in_a_row_a_cell_and_an_expander_are_listed_and_keep_their_numbers() {
    let desktop = Desktop::start();
    desktop.start_fixture("Nested", "nested.py", &[]);
    let steps = [
        await_text("Dishes"),
        click("button", "More"),
        click("button", "Reset"),
        click("button", "Unpair"),
        click("checkbox", "Dishes"),
    ];
    let ended = task(&desktop, steps);
    assert_all_done(&ended);
    assert_eq!(desktop.fixture_log(), ["reset", "unpaired", "ticked Dishes"]);
    let told = ended.told();
    assert_holds(told[0], r#"cell "Dishes" = "Friday""#);
    assert_holds(told[4], r#"checkbox "Dishes" (checked)"#);
    assert_eq!(element_in(told[0], "button", "Unpair"), element_in(told[1], "button", "Unpair"));
}
