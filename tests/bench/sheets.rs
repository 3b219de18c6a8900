//! Working on a spreadsheet in LibreOffice Calc through `ploy run`.

use std::time::Duration;

use ploy_testkit::bench::{Figure, Row, Target};
use ploy_testkit::sheet::{document, saved_cells};
use ploy_testkit::*;

use crate::desktop::{time_of, times_of};

const FILE: &str = "costs.fods";

fn open(rows: &[String]) -> Desktop {
    let desktop = Desktop::start();
    desktop.start_calc(&[desktop.write(FILE, &document(&[("table:name='Costs'", rows)])).to_str().unwrap()]);
    desktop
}

fn ready() -> Step {
    call("wait", json!({ "seconds": 60, "for_text": "Costs" }))
}

fn read(first_row: usize, rows: usize) -> Step {
    call("read_cells", json!({ "range": format!("A{first_row}:D{}", first_row + rows - 1) }))
}

/// Each row has a text, two numbers and a formula.
pub fn reading() -> Vec<Row> {
    let desktop =
        open(&Vec::from_iter((1..=2_500).map(|row| format!("Item {row}|{row}|€2.5|=[.B{row}]*[.C{row}]"))));
    let few = time_of(&desktop, vec![ready()], |run| read(run * 100 + 1, 250));
    let pages = times_of(&desktop, [ready()].into_iter().chain((0..5).map(|page| read(page * 500 + 1, 500))));
    vec![
        Row::new("read_cells of 1,000 cells", few).target(Target::AtMost(Figure::millis(1_000))),
        Row::new("read_cells of 10,000 cells, in five pages", pages[1..].iter().sum::<Duration>())
            .target(Target::AtMost(Figure::millis(10_000))),
    ]
}

pub fn writing() -> Vec<Row> {
    let mixed = |row: usize| json!([format!("Item {row}"), row, 2.5, format!("=B{row}*C{row}")]);
    let numbers = |row: usize| json!([row, 0.5, 2.5, -1]);
    type Case<'a> = (&'a str, usize, &'a dyn Fn(usize) -> Value);
    let cases: [Case; 3] = [
        ("200 numbers", 50, &numbers),
        ("200 cells, half of them texts and formulas", 50, &mixed),
        ("2,000 such cells", 500, &mixed),
    ];
    let row = |(name, rows, row): Case| {
        let desktop = open(&[String::new()]);
        let write = call("write_cells", json!({ "at": "A1", "rows": Vec::from_iter((1..=rows).map(row)) }));
        let times = times_of(&desktop, [ready(), write, press_keys("ctrl+s")]);
        assert_eq!(saved_cells(&desktop, FILE).len(), rows * 4);
        Row::new(format!("write_cells of {name}"), times[times.len() - 2])
            .target(Target::AtMost(Figure::millis(60 * rows as u64)))
    };
    cases.map(row).into()
}

pub fn job() -> Vec<Row> {
    let desktop = open(&["Item|Cost", "Rent|800", "Bus|42.5", "Food|310", "Books|27"].map(str::to_owned));
    times_of(&desktop, [ready()]);
    let select = |range: &str| call("select_cells", json!({ "range": range }));
    let steps = [
        call("read_cells", json!({})),
        call("write_cells", json!({ "at": "A6", "rows": [["Total", "=SUM(B2:B5)"]] })),
        select("B2:B6"),
        choose_menu(&["Format", "Number Format", "Currency"]),
        select("A1:B5"),
        choose_menu(&["Data", "Sort Ascending"]),
        choose_menu(&["Insert", "Chart"]),
        click("button", "Finish"),
        press_keys("ctrl+s"),
    ];
    let model = Model::script(steps.into_iter().chain([say("Done.")]));
    let options = ["--mode", "computer", "--approvals", "autonomous"];
    let ended = Ploy::on(&desktop).run(&model, "total, format, sort and chart it", &options).finish();
    assert!(ended.outcomes().iter().all(|outcome| *outcome == "done"), "{:#?}", ended.told());
    let saved = saved_cells(&desktop, FILE);
    assert_eq!(
        ["A2", "B2", "B6"].map(|cell| saved[cell].as_str()),
        ["text Books", "27", "of:=SUM([.B2:.B5])"]
    );
    assert!(["<chart:chart", "$1,179.50"].iter().all(|it| desktop.read(FILE).contains(it)));
    let chars: usize = ended.told().iter().map(|it| it.chars().count()).sum();
    [(ended.told().len(), 10.0, "calls"), (chars, 12_000.0, "characters")]
        .map(|(count, most, unit)| {
            Row::new("total, format, sort and chart a sheet in Calc", Figure::Amount(count as f64, unit))
                .target(Target::AtMost(Figure::Amount(most, unit)))
        })
        .into()
}
