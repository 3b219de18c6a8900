//! Reading, writing and selecting cells in LibreOffice Calc, judged by the saved file.

use ploy_testkit::sheet::{document, saved_cells};

use super::*;

const FILE: &str = "costs.fods";
const KEY: &str = "ghp_0123456789abcdefghijklmnopqrstuvwxyzAB";

fn open(desktop: &Desktop, rows: &[&str]) {
    let rows: Vec<_> = rows.iter().map(|row| (*row).to_owned()).collect();
    let sheets =
        [("table:name='Costs'", &rows[..]), ("table:name='Locked' table:protected='true'", &rows[..1])];
    desktop.start_calc(&[desktop.write(FILE, &document(&sheets)).to_str().unwrap()]);
}

fn read(range: &str) -> Step {
    call("read_cells", json!({ "range": range }))
}

fn write(at: &str, rows: Value) -> Step {
    call("write_cells", json!({ "at": at, "rows": rows }))
}

fn select(range: &str) -> Step {
    call("select_cells", json!({ "range": range }))
}

/// Takes the steps, and checks each one's outcome and some words of its result.
#[track_caller]
fn check(desktop: &Desktop, steps: Vec<(Step, &str, &[&str])>) -> Ended {
    let (steps, expected): (Vec<_>, Vec<_>) = steps.into_iter().map(|it| (it.0, (it.1, it.2))).unzip();
    let (_model, run) = start(&Ploy::on(desktop), steps);
    let ended = run.finish_answering("deny");
    let results = ended.told().into_iter().zip(ended.outcomes()).zip(&expected);
    let misses = results.filter_map(|((told, outcome), (wanted, words))| {
        let lacking: Vec<_> = words.iter().filter(|words| !told.contains(**words)).collect();
        (outcome != *wanted || !lacking.is_empty())
            .then(|| format!("{outcome}, without {lacking:?}:\n{told}\n"))
    });
    let misses: String = misses.collect();
    assert!(misses.is_empty(), "{misses}");
    assert_eq!(ended.outcomes().len(), expected.len());
    ended
}

#[test]
fn cells_are_read_in_pages_with_their_formats_formulas_and_errors() {
    let desktop = Desktop::start();
    let mut rows = vec![
        "Rent|€12.5|=1/0|=SUM([.B1:.B2])",
        r#"'0|0|=""|=IF(1;"a;b:c";2)"#,
        KEY,
        "Bus|3|=[.B4]*2",
        "Tea|4|=[.B5]*2",
    ];
    rows.extend([""; 600]);
    rows.push("||||far");
    open(&desktop, &rows);
    let first_page = [
        r##"A1 "Rent"; B1 12.5 as "€12.50"; C1 error "#DIV/0!" from "=1/0"; D1 12.5 from "=SUM(B1:B2)""##,
        r#"A2 "0"; B2 0; C2 "" from "=\"\""; D2 "a;b:c" from "=IF(1,\"a;b:c\",2)""#,
        r#"A3 "[secret:"#,
        "range=A401:E606",
    ];
    let ended = check(
        &desktop,
        vec![
            (await_text("Rent"), "done", &[r##""C1" = "#ERROR?""##]),
            (select("b4:c5"), "done", &["B4:C5 is selected", "4 cells selected"]),
            (call("read_cells", json!({})), "done", &first_page),
            (read("A401:E606"), "done", &[r#"E606 "far""#]),
            (read("B1"), "done", &[r#"B1 12.5 as "€12.50""#]),
            (observe(), "done", &[r#""B4" = "3" (focused, selected, 4 cells selected"#]),
            (read("A0:B2"), "failed", &["not a range"]),
            (read("A1:A2000000"), "failed", &[r#""Costs", whose cells are A1:"#]),
            (select("B4"), "done", &[]),
            (type_text("none"), "done", &[r##"an error in C4 "#VALUE!""##]),
            (write("B5", json!([["some"]])), "done", &[r##"an error in C5 "#VALUE!""##]),
            (press_keys("F2"), "done", &[]),
            (write("F1", json!([[1]])), "failed", &["being edited"]),
            (press_keys("escape"), "done", &[]),
            (press_keys("ctrl+pagedown"), "done", &[]),
            (write("A1", json!([[1, "b"]])), "failed", &[r#""Locked" is protected"#, "A1, B1"]),
            (read("A:A"), "done", &[r#"Sheet: "Locked""#, r#"A1 "Rent""#]),
        ],
    );
    assert!(!ended.told().concat().contains(KEY));
}

#[test]
fn a_whole_sheet_is_read_to_its_end_wherever_its_content_starts() {
    let desktop = Desktop::start();
    open(&desktop, &["", "|Rent|500", "|Bus|30"]);
    let whole = || call("read_cells", json!({}));
    check(
        &desktop,
        vec![
            (await_text("Rent"), "done", &[]),
            (whole(), "done", &[r#"B3 "Bus"; C3 30"#]),
            (write("B1", json!([[1]])), "done", &[]),
            (whole(), "done", &[r#"B3 "Bus"; C3 30"#]),
            (write("A1", json!([[2]])), "done", &[]),
            (whole(), "done", &["A1 2; B1 1", r#"B3 "Bus"; C3 30"#]),
        ],
    );
}

#[test]
fn each_cell_is_written_exactly_and_only_through_the_gate() {
    let desktop = Desktop::start();
    let mut rows = vec!["Hotel|€1"];
    rows.extend([""; 98]);
    rows.push("mine|also mine");
    open(&desktop, &rows);
    let texts =
        ["hotel", "Ho", "007", "1/2", "+351 912", "'x", "'5", "teh", "- milk", "TRUE", "two\nlines é"];
    let table = json!([[2.5, null, "=SUM(B1:B2,0.5)"], [-1e-3, "", "=B1/C1"]]);
    let ended = check(
        &desktop,
        vec![
            (await_text("Hotel"), "done", &[]),
            (write("A2", texts.map(|text| json!([text])).into()), "done", &["Wrote A2:A12"]),
            (write("A100", json!([[1, 2]])), "refused", &[]),
            (write("E1", json!([["=1+\nWEBSERVICE(A1)"]])), "refused", &[]),
            (write("C1", json!([["gone"], [5]])), "done", &[]),
            (
                write("B1", table),
                "done",
                &[r#"D1 2.999 from "=SUM(B1:B2,0.5)""#, r##"an error in D2 "#DIV/0!""##],
            ),
            (read("B1"), "done", &[r#"B1 2.5 as "€2.50""#]),
            (write("C200", json!([["far", 7]])), "done", &[]),
            (write("E2", json!([["=NOSUCH(1)"]])), "failed", &[r#"no function "NOSUCH""#]),
            (write("E3", json!([[true]])), "failed", &["a number, a string or null"]),
            (press_keys("ctrl+s"), "done", &[]),
            (press_keys("ctrl+shift+m"), "done", &[]),
            (await_text("read-only mode"), "done", &[]),
            (write("F1", json!([[1]])), "failed", &["read-only", "Nothing was written"]),
        ],
    );
    let reasons = ended.field("card_opened", "reason");
    assert_holds(reasons[0], "2 filled cells");
    assert_holds(reasons[1], "reaches outside");
    let saved = saved_cells(&desktop, FILE);
    for (row, text) in (2..).zip(texts) {
        assert_eq!(saved[&format!("A{row}")], format!("text {text}"));
    }
    let held = ["B1", "B2", "D1", "A100", "C200", "D200"].map(|cell| saved[cell].as_str());
    assert_eq!(held, ["2.5", "-0.001", "of:=SUM([.B1:.B2];0.5)", "text mine", "text far", "7"]);
    assert!(!saved.contains_key("C1") && !saved.contains_key("E1"));
}

#[test]
fn numbers_and_english_formulas_are_written_in_an_app_in_portuguese() {
    let desktop = Desktop::start_with(&[("LANG", "pt_PT.UTF-8"), ("LANGUAGE", "pt")]);
    open(&desktop, &["Renda|€12.5|=1/0|antes"]);
    let table = json!([[1.5, "1,5", "=ROUND(SUM(B1,A2)*1.25, 1)", "=SOMA(A2;0,5)"]]);
    check(
        &desktop,
        vec![
            (await_text("Renda"), "done", &[]),
            (write("A2", table), "done", &[r#"from "=ARRED(SOMA(B1;A2)*1,25; 1)""#]),
            (write("D1", json!([["=MAX(1,2)"]])), "failed", &["decimal comma", "Nothing was written"]),
            (write("E2", json!([["=GEOMEAN(A2)"]])), "failed", &[r#"no function "GEOMEAN""#]),
            (write("A3", json!([["ação", "1,5", "=SUM(A2, 0.25)", "=A2*1,5", "=SOMA(A2;1)"]])), "done", &[]),
            (read("A1:B2"), "done", &[r#"B1 12.5 as "€12,50""#, r#"A2 1.5; B2 "1,5""#]),
            (press_keys("ctrl+s"), "done", &[]),
        ],
    );
    let saved = saved_cells(&desktop, FILE);
    assert_eq!(
        ["D1", "A2", "B2", "C2", "D2"].map(|cell| saved[cell].as_str()),
        ["text antes", "1.5", "text 1,5", "of:=ROUND(SUM([.B1];[.A2])*1.25; 1)", "of:=SUM([.A2];0.5)"]
    );
    assert_eq!(
        ["A3", "B3", "C3", "D3", "E3"].map(|cell| saved[cell].as_str()),
        ["text ação", "text 1,5", "of:=SUM([.A2]; 0.25)", "of:=[.A2]*1.5", "of:=SUM([.A2];1)"]
    );
}

#[test]
fn many_cells_go_in_as_one_change_and_leave_the_clipboard_and_other_cells_alone() {
    let desktop = Desktop::start();
    let mut rows = vec![""; 299];
    rows.extend(["left|€1|same|right", "|€2"]);
    open(&desktop, &rows);
    let texts = ["teh", "007", "+351 912", "a;E1+1", "say \"hi\"", "a\";b", "'x", "é 日本 🙂", "two\nlines"];
    let table =
        (300..).zip(texts).map(|(row, text)| json!([format!("=IF(LEN(C{row})=3, 1.5, SUM(E1:E2))"), text]));
    let same = json!([["one", "same"], ["two", "three"], ["four", "five"]]);
    let (_model, run) = start(
        &Ploy::on(&desktop),
        vec![
            await_text("Costs"),
            select("A300"),
            press_keys("ctrl+c"),
            read("A300:D301"),
            write("B300", same),
            press_keys("ctrl+z"),
            read("A300:D302"),
            write("B300", table.collect()),
            read("B300"),
            press_keys("ctrl+s"),
        ],
    );
    let ended = run.finish_answering("allow");
    assert!(ended.outcomes().iter().all(|outcome| *outcome == "done"), "{:#?}", ended.told());
    assert_holds(ended.told()[6], "Filled cells in A300:D302: 5");
    assert_holds(ended.told()[8], r#"1.5 as "€1.50""#);
    let saved = saved_cells(&desktop, FILE);
    for (row, text) in (300..).zip(texts) {
        assert_eq!(saved[&format!("C{row}")], format!("text {text}"));
        assert_eq!(saved[&format!("B{row}")], format!("of:=IF(LEN([.C{row}])=3; 1.5; SUM([.E1:.E2]))"));
    }
    assert_eq!(
        (saved.len(), saved["A300"].as_str(), saved["D300"].as_str()),
        (20, "text left", "text right")
    );
    assert_eq!(desktop.output("xclip", &["-o", "-selection", "clipboard"]).trim(), "left");
}
