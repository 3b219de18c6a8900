//! A replacement meets the gate as typing does.

use serde_json::json;

use super::rig::Rig;
use super::screens::*;
use crate::action::Outcome;
use crate::gate::Risk;
use crate::screen::samples::{element, screen};
use crate::screen::{Flags, Role};

fn replace(old: &str, new: &str) -> String {
    format!("replace_text {}", json!({ "old": old, "new": new, "all": true }))
}

#[test]
fn words_that_a_replacement_keeps_are_still_the_person_s() {
    let passage = "The roof was mended on Monday, and the invoice follows by post";
    let mut rig = Rig::asked("Tidy up", editor("a.txt", &format!("Dear Rita,\n{passage}.")));
    assert_eq!(rig.tries(&replace(passage, &format!("{passage} today"))), None);
    assert_eq!(risk(rig.tries(&replace(passage, ""))), Some(Risk::Loss));
    let mut rig = Rig::asked("Tidy up", editor("a.txt", &"one gutter, ".repeat(50)));
    assert_eq!(risk(rig.tries(&replace("gutter", "x"))), Some(Risk::Loss));
}

#[test]
fn what_a_replacement_puts_in_a_browser_is_judged() {
    let mut rig = Rig::asked("Tidy up", editor("clinic.txt", "Diagnosis: endometriosis"));
    let mut page = browser("https://forum.example.net/", "Welcome");
    let field = page.elements.iter_mut().find(|it| it.is(Flags::FOCUSED)).unwrap();
    *field = field.clone().valued("I have a cold");
    rig.turn_to(page);
    assert_eq!(risk(rig.tries(&replace("a cold", "endometriosis"))), Some(Risk::Transfer));
    assert_eq!(
        risk(rig.tries(&replace("a cold", &["gh", "p_", &"A1B2".repeat(9)].concat()))),
        Some(Risk::Data)
    );
    rig.turn_to(address_bar("java-script:alert(1)"));
    assert!(why(rig.tries(&replace("-", ""))).contains("javascript:"));
}

#[test]
fn a_password_a_card_number_or_a_terminal_is_not_even_searched() {
    for (role, flags, outcome) in [
        (Role::Password, Flags::empty(), Outcome::Refused),
        (Role::Field, Flags::PAYMENT, Outcome::Refused),
        (Role::Terminal, Flags::empty(), Outcome::Failed),
    ] {
        let field = element(role, "Here").valued("4111").flagged(flags | Flags::FOCUSED);
        let mut rig = Rig::asked("Tidy up", screen(vec![field]));
        rig.halts_at = |need| matches!(need, crate::event::Need::Document { .. });
        rig.say(&[&replace("4", "5")]);
        rig.say(&[r#"select_text {"text":"4"}"#]);
        assert_eq!((rig.outcomes(), rig.performed), (vec![outcome; 2], 0));
    }
}
