//! What is done with a reply that the request doesn't bear out, as in [`super::skills`].

use ploy_runtime::screen::{Element, Excerpt, Flags, MenuCommand, Role, Window};

use super::skills::{Scene, Someone, editor, events_with, outcome};
use super::*;

fn sheet() -> Scene {
    let grid = Element {
        role: Role::Cell,
        cell: Some(Default::default()),
        flags: Flags::IN_GRID | Flags::FOCUSED,
        ..Element::default()
    };
    let command = |path: &str| MenuCommand {
        path: path.split('>').map(String::from).collect(),
        ..MenuCommand::default()
    };
    let screen = Observation {
        window: Some(Window::default()),
        elements: vec![grid],
        menus: ["Sheet>Delete Rows", "Sheet>Delete Columns", "Format>Bold", "Format>Italic"]
            .map(command)
            .into(),
        ..Observation::default()
    };
    Scene { screen, cells: crate::sheet::tests::sheet().cells().to_vec() }
}

fn note(text: &str) -> Scene {
    let mut screen = editor();
    screen.elements[0].value = Some(Excerpt::whole(text));
    screen.into()
}

/// The calls that do more than read, and the answer.
fn done(takes: Option<usize>, request: &str, scene: Scene, script: &[Scripted]) -> (Vec<String>, String) {
    let events = events_with(
        &Someone { takes, allows: true, ..Someone::default() },
        request,
        Some(Mode::Computer),
        scene,
        script,
    );
    let (calls, answer) = outcome(&events);
    (calls.into_iter().filter(|it| !it.starts_with("read_")).collect(), answer.to_owned())
}

const DELETE_FARO: Scripted = ("rows", "delete rows where Town = Faro");

#[test]
fn a_doubtful_reply_gives_way_to_a_sound_second_one() {
    let script =
        [("sheet", "remove Faro => delete"), DELETE_FARO, ("rows", "set June = 0 where Town = Faro")];
    let (calls, _) = done(None, "Faro was dry in June, 0", sheet(), &script);
    assert_eq!(calls, [r#"write_cells {"at":"C4","rows":[[0]]}"#]);
}

#[test]
fn a_row_that_no_word_removes_goes_only_on_the_persons_yes() {
    let script = [("sheet", "remove Faro => delete"), DELETE_FARO, DELETE_FARO];
    let deletes = |takes| {
        done(takes, "Faro is finished", sheet(), &script).0.iter().any(|it| it.contains("Delete Rows"))
    };
    assert_eq!([Some(0), Some(1), None].map(deletes), [true, false, false]);
    let (calls, _) = done(None, "scrap Faro", sheet(), &script[..2]);
    assert!(calls.len() == 2 && calls[1].contains("Delete Rows"), "{calls:?}");
}

#[test]
fn a_line_that_no_word_removes_is_asked_about() {
    let script = [("document", "delete the tent => delete"), ("removal", "line 1")];
    let (calls, _) = done(None, "the tent is in the car", note("tent\nstove"), &script);
    assert!(calls.len() == 1 && calls[0].contains("Delete “tent”?"), "{calls:?}");
}

#[test]
fn several_guesses_at_one_part_get_no_format() {
    let parts = ("part", "line 1 -> Bold\nline 2 -> Bold");
    let script = [("document", "make the gate code bold => format"), parts, ("fits", "no"), ("fits", "no")];
    let (calls, answer) = done(None, "bold the gate code", note("tent\nstove"), &script);
    assert!(calls.is_empty() && answer.ends_with("which part you mean."), "{answer}");
}

#[test]
fn a_reason_is_not_typed_beside_a_change() {
    let wishes = "type \"The van is full\" => type\ndelete the tent => delete";
    let (calls, _) = done(
        None,
        "The van is full. No tent.",
        note("tent\nstove"),
        &[("document", wishes), ("removal", "line 1")],
    );
    assert!(calls.len() == 1 && calls[0].starts_with("ask_person"), "{calls:?}");
}

#[test]
fn a_second_column_is_not_deleted_on_the_models_word() {
    let script =
        [("sheet", "delete the May column => delete"), ("rows", "delete column May\ndelete column June")];
    let (calls, _) = done(None, "delete May", sheet(), &script);
    assert_eq!(calls.iter().filter(|it| it.contains("Delete Columns")).count(), 1);
    assert!(calls.last().unwrap().contains("Do you mean the column “June”?"), "{calls:?}");
}

#[test]
fn a_figure_that_went_nowhere_is_admitted() {
    let set = ("rows", "set May = 40 where Town = Faro");
    let script = [("sheet", "change Faro to 40 and Braga to 50 => write"), set, set];
    let (_, answer) = done(None, "in May Faro had 40 and Braga 50", sheet(), &script);
    assert!(answer.ends_with("I couldn't tell what to do with “50”."), "{answer}");
}

#[test]
fn a_row_that_was_to_change_is_not_added() {
    let add = ("rows", "new row Beja | 4 | 4");
    let (calls, answer) =
        done(None, "change Beja to 4", sheet(), &[("sheet", "change Beja to 4 => write"), add, add]);
    assert!(calls.is_empty() && answer.ends_with("No row has “Beja”."), "{answer}");
}

#[test]
fn what_describes_a_new_column_is_no_wish_of_its_own() {
    let wishes = "add a column with the rise => write\nrename the column to \"Rise\" => command";
    let script = [("sheet", wishes), ("rows", "D = [June] - [May]")];
    let (calls, _) = done(None, "put June less May in a new column, and call it Rise", sheet(), &script);
    assert!(calls[0].starts_with(r#"write_cells {"at":"D3","rows":[["Rise"],["=C4 - B4"]"#), "{calls:?}");
}

#[test]
fn a_format_goes_to_the_one_column_that_is_named() {
    let selected = |request, wish, reply| {
        let (calls, _) = done(None, request, sheet(), &[("sheet", wish), ("range", reply)]);
        calls
            .iter()
            .filter_map(|it| Some(it.strip_prefix("select_cells")?.split('"').nth(3)?.to_owned()))
            .collect::<Vec<_>>()
    };
    assert_eq!(selected("towns in bold", "make the towns bold => format", "all -> Bold"), ["A4:A8"]);
    let both = "headings -> Bold\ncolumn May -> Italic";
    assert_eq!(
        selected("headings bold, May italic", "make the headings bold and May italic => format", both),
        ["A3:C3", "B4:B8"]
    );
}
