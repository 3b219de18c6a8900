//! One decision takes one card.

use super::rig::Rig;
use super::screens::*;
use crate::apps::{Alternative, App, Resolution};
use crate::card::Card;
use crate::event::Reply;
use crate::screen::samples::element;
use crate::screen::{Flags, Observation, Role};

fn folder() -> Observation {
    let files = vec![element(Role::Item, "old.txt").flagged(Flags::SELECTED), element(Role::Item, "new.txt")];
    window("thunar", "Thunar", "Home", files)
}

fn asks_again(command: &str, question: &str) -> bool {
    let mut rig = Rig::asked("Tidy up", folder());
    assert!(rig.does(&menu(&["Edit", command])).is_some());
    rig.turn_to(dialog(&folder(), question, &["Delete", "Cancel"]));
    rig.tries(&click(2)).is_some()
}

#[test]
fn the_confirmation_of_an_approved_deletion_has_no_card() {
    assert!(!asks_again("Delete", "Are you sure that you want to permanently delete \"old.txt\"?"));
    assert!(!asks_again("Delete", "Delete this file?"));
    assert!(!asks_again("Empty Trash", "Remove all 14 files from the Trash?"));
}

#[test]
fn a_question_about_anything_more_has_one() {
    assert!(asks_again("Delete", "Delete “new.txt”?"));
    assert!(asks_again("Delete", "Delete all old notes?"));
    assert!(asks_again("Delete", "Delete 12 files?"));
    assert!(asks_again("Move to Trash", "\"old.txt\" can't be moved to the Trash. Delete it permanently?"));
    assert!(asks_again("Send", "Delete this file?"));

    let mut rig = Rig::asked("Tidy up", folder());
    rig.does(&menu(&["Edit", "Delete"]));
    rig.does(&click(2));
    rig.turn_to(dialog(&folder(), "Delete this file?", &["Delete"]));
    assert!(rig.tries(&click(2)).is_some());
}

#[test]
fn an_app_that_was_chosen_on_a_card_opens_with_no_other_unless_it_is_a_terminal() {
    for (id, asks) in [("org.xfce.mousepad", false), ("xfce4-terminal", true)] {
        let (mut rig, app) = (Rig::confirming(), App { id: id.into(), ..App::default() });
        rig.say(&[r#"open_app {"name":"Notepad"}"#]);
        let offered = Alternative { app: app.clone(), reason: Default::default() };
        rig.reply(Reply::AppFound(Resolution::Missing(vec![offered])));
        rig.answer(id);
        rig.reply(Reply::AppFound(Resolution::Found(app)));
        assert_eq!((matches!(rig.card(), Some(Card::Approval(_))), rig.performed), (asks, u32::from(!asks)));
    }
}

#[test]
fn a_choice_of_app_that_was_not_used_is_void_after_a_resume() {
    let (mut rig, app) = (Rig::confirming(), App { id: "org.xfce.mousepad".into(), ..App::default() });
    rig.say(&[r#"open_app {"name":"Notepad"}"#]);
    let offered = Alternative { app: app.clone(), reason: Default::default() };
    rig.reply(Reply::AppFound(Resolution::Missing(vec![offered])));
    rig.answer(&app.id);
    rig.resume();
    rig.reply(Reply::AppFound(Resolution::Found(app)));
    assert_eq!((matches!(rig.card(), Some(Card::Approval(_))), rig.performed), (true, 0));
}
