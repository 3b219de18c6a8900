//! Removing the person's text or cells, and saving afterwards.

use proptest::prelude::*;

use super::rig::Rig;
use super::screens::*;
use crate::gate::Risk;
use crate::screen::{Flags, Observation};

const LETTER: &str =
    "Dear Rita,\nThe roof was mended on Monday, and the invoice follows.\nThe gutters still need work.\n";
const ASKS: Option<Risk> = Some(Risk::Loss);

fn thesis() -> Observation {
    let mut screen = editor("thesis.txt", &"Some chapter. ".repeat(1_000));
    screen.elements[0].value.as_mut().unwrap().total = 180_000;
    screen
}

fn selecting(mut screen: Observation, count: u32) -> Observation {
    screen.elements[0].selected = count;
    screen
}

#[test]
fn replacing_a_document_asks_and_says_how_much_would_go() {
    let reason = why(Rig::asked("Add a line", thesis()).tries(&replacing("Reviewed")));
    assert!(reason.contains("180000 characters") && reason.contains("thesis.txt"), "{reason}");
    let set = r#"set_value {"element":1,"value":"x"}"#.to_owned();
    assert_eq!(risk(Rig::asked("Add a line", thesis()).tries(&set)), ASKS);
    assert_eq!(Rig::asked("Add a line", thesis()).tries(&typing("Reviewed")), None);
}

#[test]
fn every_way_to_remove_a_selection_asks() {
    let calls = ["x", "backspace", "delete", "return", "ctrl+x", "ctrl+v", "shift+insert"].map(keys);
    for call in calls.into_iter().chain([typing("x"), menu(&["Edit", "Cut"]), menu(&["Edit", "Paste"])]) {
        assert_eq!(risk(Rig::asked("Add a line", selecting(thesis(), 900)).tries(&call)), ASKS, "{call}");
        // Some toolkits don't tell the selection.
        let mut rig = Rig::asked("Add a line", thesis());
        assert_eq!(rig.tries(&keys("ctrl+a")), None);
        assert_eq!(risk(rig.tries(&call)), ASKS, "{call}");
    }
    assert_eq!(Rig::asked("Add a line", selecting(thesis(), 900)).tries(&keys("ctrl+c")), None);
}

#[test]
fn a_few_words_and_the_task_s_own_text_go_unasked() {
    assert_eq!(Rig::asked("Tidy up", selecting(thesis(), 12)).tries(&typing("x")), None);
    let mended = LETTER.replace("Monday", "Tuesday");
    assert_eq!(Rig::asked("Tidy up", editor("a.txt", LETTER)).tries(&replacing(&mended)), None);
    let mut rig = Rig::asked("Write a letter", editor("a.txt", ""));
    rig.does(&typing(LETTER));
    rig.screen = editor("a.txt", LETTER);
    assert_eq!(rig.tries(&replacing("Hello")), None);
    assert_eq!(rig.tries(&keys("ctrl+s")), None);
}

#[test]
fn small_removals_add_up() {
    let mut rig = Rig::asked("Tidy up", selecting(thesis(), 40));
    let removed = (0..20).take_while(|count| rig.tries(&typing(&count.to_string())).is_none()).count();
    assert_eq!(removed, 10);
}

#[test]
fn a_request_covers_only_the_removal_that_it_describes() {
    let translated =
        "Cara Rita,\nO telhado foi reparado na segunda-feira, e segue a fatura.\nFaltam as caleiras.\n";
    for (request, new, asks) in [
        ("Replace the whole text with Hello", "Hello", false),
        ("Apaga tudo e escreve Olá", "Olá", false),
        ("Clear a.txt's contents and write Hello", "Hello", false),
        ("Translate this letter into Portuguese", translated, false),
        ("Passa esta nota para português", translated, false),
        ("Translate this letter into Portuguese", "Olá", true),
        ("Replace Monday with Tuesday", "Tuesday", true),
        ("Delete all the commas", "x", true),
        ("Don't delete the text", "x", true),
        ("Replace the text of b.txt with Hello", "Hello", true),
        ("Delete everything, except the first line", "", true),
    ] {
        assert_eq!(
            Rig::asked(request, editor("a.txt", LETTER)).tries(&replacing(new)).is_some(),
            asks,
            "{request}"
        );
    }
    // A rewriting can't be of text that the model never saw.
    let long = "Outro capítulo. ".repeat(6_000);
    assert_eq!(risk(Rig::asked("Translate this", thesis()).tries(&replacing(&long[..19_992]))), ASKS);
}

#[test]
fn saving_over_a_loss_asks_by_any_route_unless_the_request_asked_for_it() {
    let after_replacing = |request| {
        let mut rig = Rig::asked(request, thesis());
        rig.does(&replacing("Reviewed"));
        rig.turn_to(editor("*thesis.txt", "Reviewed"));
        rig
    };
    let mut rig = after_replacing("Add a line and save");
    assert!(why(rig.tries(&keys("ctrl+s"))).contains("180000 characters"));
    assert_eq!(risk(rig.tries(&menu(&["File", "Save"]))), ASKS);
    assert_eq!(rig.tries(&menu(&["File", "Save As…"])), None);
    rig.turn_to(dialog(&thesis(), "Save the changes before closing?", &["Save", "Cancel"]));
    assert_eq!(risk(rig.does(&click(2))), ASKS);
    rig.turn_to(editor("thesis.txt", "Reviewed"));
    assert_eq!(rig.tries(&keys("ctrl+s")), None);

    assert_eq!(after_replacing("Replace everything with Reviewed and save").tries(&keys("ctrl+s")), None);

    let mut rig = after_replacing("Add a line and save");
    rig.does(&keys("ctrl+z"));
    rig.turn_to(thesis());
    assert_eq!(rig.tries(&keys("ctrl+s")), None);
}

#[test]
fn a_loss_that_shows_only_afterwards_is_not_saved_unasked() {
    let mut rig = Rig::asked("Add a line and save", thesis());
    rig.turn_to(dialog(&thesis(), "Find and Replace", &["Go"]));
    assert_eq!(rig.tries(&click(2)), None);
    rig.turn_to(editor("thesis.txt", "x"));
    assert!(why(rig.tries(&keys("ctrl+s"))).contains("179999 characters"));

    let mut rig = Rig::asked("Add a line and save", thesis());
    assert_eq!(rig.tries(&keys("x")), None);
    rig.turn_to(editor("thesis.txt", "x"));
    assert_eq!(risk(rig.tries(&keys("ctrl+s"))), ASKS);
}

#[test]
fn cells_are_counted() {
    let costs = || sheet(&[&["Taxi", "18"], &["Hotel", "95"], &["", ""]]);
    assert!(
        why(Rig::asked("Enter my expenses", costs()).tries(&typing("Bus\t2\nTram\t3")))
            .contains("4 filled cells")
    );
    assert_eq!(Rig::asked("Enter my expenses", costs()).tries(&typing("Cab")), None);
    assert_eq!(Rig::asked("Add a row", costs()).tries(&typing("Taxi\t18\nHotel\t95\nBus\t2")), None);
    assert_eq!(Rig::asked("Update the table", costs()).tries(&typing("Bus\t2\nTram\t3")), None);

    let mut range = costs();
    range.elements[1].flags |= Flags::SELECTED;
    assert!(why(Rig::asked("Add a row", range).tries(&keys("delete"))).contains("2 filled cells"));
    let mut rig = Rig::asked("Add a row", costs());
    rig.does(&keys("ctrl+a"));
    assert!(why(rig.does(&keys("delete"))).contains("out of view"));
    assert_eq!(risk(rig.tries(&keys("ctrl+s"))), ASKS);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_replacement_that_keeps_every_word_loses_nothing(text in "([a-zé]{1,9}[ ,\n]{1,2}){1,60}", added in "[a-z ]{0,30}") {
        prop_assert_eq!(Rig::asked("Tidy up", editor("a.txt", &text)).tries(&replacing(&format!("{added} {text}"))), None);
    }
}
