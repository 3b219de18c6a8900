use ploy_runtime::screen::sheet::{Address, CellQuery, CellRange, Entry, Writing, grid_of};
use ploy_runtime::screen::style::Alignment;
use serde_json::{Value as Json, json};

use super::*;
use crate::system::TextRun;

fn write(rig: &Rig, entries: &[(&str, Json)]) -> Performed {
    let entries: Vec<_> =
        entries.iter().map(|(at, it)| (Address::parse(at).unwrap(), Entry::from_json(it).unwrap())).collect();
    let (seen, range) = (rig.look(), CellRange::around(entries.iter().map(|it| it.0)).unwrap());
    let grid = grid_of(&seen).unwrap();
    let before = rig.desktop.read_cells(&CellQuery::new(&seen, grid.clone(), range), &rig.stop).unwrap();
    assert_eq!(before.obstacle, None);
    rig.send(Gesture::WriteCells(Box::new(Writing { grid, entries, before })))
}

#[test]
fn cells_are_selected_and_typed_in_with_the_apps_own_decimal_mark() {
    let (rig, (table, cells)) = Rig::with(|world, window| world.sheet(window, 2, 3));
    rig.mac.world().text(cells[2], "AXValue", "old");
    let entries = [
        ("A1", json!("007")),
        ("B1", json!(2.5)),
        ("C1", json!(null)),
        ("A2", json!("+351")),
        ("C2", json!("=MAX(B1, 0.5)")),
    ];
    assert_eq!(write(&rig, &entries), Performed::Sent);
    let held = || cells.iter().map(|&cell| rig.mac.world().value(cell)).collect::<Vec<_>>();
    let written = ["'007", "2,5", "", "'+351", "", "=MAX(B1; 0,5)"];
    assert_eq!(held(), written);
    assert_refused(write(&rig, &[("A1", json!(1)), ("B1", json!("a\nb"))]), "line break");
    assert_refused(write(&rig, &[("A1", json!(1)), ("B1", json!("=MAX(1,2)"))]), "decimal");
    assert_eq!((held(), rig.written()), (written.map(String::from).to_vec(), String::new()));

    let (grid, range) = (grid_of(&rig.look()).unwrap(), CellRange::parse("B:C").unwrap());
    assert_eq!(rig.send(Gesture::SelectCells { grid, range }), Performed::Sent);
    assert_eq!(*rig.mac.world().list(table, "AXSelectedCells"), [1, 2, 4, 5].map(|at| cells[at]));
}

#[test]
fn no_key_is_sent_unless_the_cell_is_selected_and_has_the_keys() {
    let (rig, (table, cells)) = Rig::with(|world, window| world.sheet(window, 1, 2));
    let (other, text) = (cells[1], rig.text);
    let reactions = [
        reaction(move |world| *world.list(table, "AXSelectedCells") = vec![other]),
        reaction(move |world| _ = world.focus(text)),
    ];
    for reaction in reactions {
        rig.mac.world().parts[table].on_set = Some(reaction);
        assert_refused(write(&rig, &[("A1", json!(1))]), "didn't select A1");
        assert_eq!(rig.mac.world().events, []);
    }
}

#[test]
fn styles_are_read_from_a_texts_runs_after_an_emoji() {
    let rig = Rig::new();
    let run = |length, face: &str, more: Option<(&'static str, f64)>| {
        let font = [("AXFontName", Value::Text(face.into())), ("AXFontSize", Value::Number(12.5))];
        TextRun {
            length,
            attributes: font.into_iter().chain(more.map(|it| (it.0, Value::Number(it.1)))).collect(),
        }
    };
    rig.mac.world().text(rig.text, "AXValue", "a🙂 red\nend");
    rig.mac.world().parts[rig.text].runs = vec![
        run(4, "Blackadder-Regular", None),
        run(4, "Helvetica-BoldOblique", Some(("AXForegroundColor", f64::from(0xff_00_01)))),
        run(3, "Helvetica", Some(("AXATextAlignmentValue", 3.0))),
    ];
    let runs = rig.desktop.read_styles(rig.look().focused().unwrap().handle, 1, 100, &rig.stop).unwrap();
    let told: Vec<_> =
        runs.iter().map(|it| (it.text.as_str(), it.style.bold, it.style.italic, it.style.colour)).collect();
    assert_eq!(
        told,
        [("🙂 ", false, false, [0; 3]), ("red\n", true, true, [255, 0, 1]), ("end", false, false, [0; 3])]
    );
    assert_eq!((runs[2].style.alignment, runs[2].style.decipoints), (Alignment::Justified, 125));
}
