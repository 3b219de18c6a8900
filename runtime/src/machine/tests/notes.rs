//! The notes come from the record, whatever the model answers.

use super::rig::{Rig, utterance};
use crate::action::Performed;
use crate::card::{Answer, Card, option};
use crate::event::{Input, Need, Outcome, Reply};
use crate::fault;
use crate::gate::{Approvals, Rules, Stance};
use crate::model::{Turn, Utterance};
use crate::screen::samples::{element, screen};
use crate::screen::{Element, Flags, Role};

const SEND: &str = r#"click {"element":3}"#;
const NOTHING: &str = "Nothing was changed";

fn notes_after_a_claim(mut rig: Rig) -> String {
    rig.reply(Reply::Said(Utterance { text: "I did it.".into(), ..Utterance::default() }));
    rig.notes()
}

#[track_caller]
fn check(rig: Rig, present: &[&str], absent: &[&str]) {
    let notes = notes_after_a_claim(rig);
    assert!(present.iter().all(|it| notes.contains(it)), "{notes}");
    assert!(!absent.iter().any(|it| notes.contains(it)), "{notes}");
}

#[test]
fn a_refusal_is_named_with_who_refused() {
    for (answer, cause) in
        [(Answer::Option(option::DENY.into()), "you refused it"), (Answer::Nobody, "nobody was there to ask")]
    {
        let mut rig = Rig::autonomous();
        rig.say(&[SEND, r#"press_keys {"keys":"ctrl+s"}"#]);
        rig.reply(Reply::Answered(answer));
        let refused = format!(r#"{cause}: Click the button "Send""#);
        check(rig, &[&refused, "the step before it wasn't: Press keys (ctrl+s)", NOTHING], &[]);
    }
    let mut rig = Rig::autonomous();
    let rules = Rules { approvals: Approvals::Custom, custom_apps: Stance::Deny, ..Rules::default() };
    rig.input(Input::RulesChanged(rules));
    rig.say(&[SEND]);
    check(rig, &[r#"the settings refused it: Click (the button "Send")"#], &[]);
}

#[test]
fn what_was_done_after_all_is_no_doubt() {
    let mut rig = Rig::autonomous();
    for option in [option::DENY, option::ALLOW] {
        rig.say(&[SEND]);
        rig.answer(option);
    }
    rig.say(&[r#"click {"element":9}"#]);
    rig.say(&[r#"click {"element":2}"#]);
    check(rig, &[], &["Not done", "Failed", NOTHING, "visible effect"]);
}

#[test]
fn another_rows_button_does_not_make_up_for_a_refused_one() {
    let mut rig = Rig::autonomous();
    rig.screen = screen(["Ana", "Rui"].map(|row| element(Role::Button, "Send").grouped(row)).into());
    rig.say(&["observe {}"]);
    for (call, option) in
        [(r#"click {"element":1}"#, option::DENY), (r#"click {"element":2}"#, option::ALLOW)]
    {
        rig.say(&[call]);
        rig.answer(option);
    }
    check(rig, &["you refused it", "Ana"], &["Rui", NOTHING]);
}

#[test]
fn a_failure_and_an_unknown_outcome_are_named() {
    let why = fault!("No.", "Não.");
    for (performed, note, changed_nothing) in [
        (Performed::NotSent(why.clone()), r#"Failed: Click the button "Next""#, true),
        (Performed::Unknown(why), r#"Unknown whether it happened: Click the button "Next""#, false),
    ] {
        let mut rig = Rig::autonomous();
        rig.halts_at = |need| *need == Need::Perform;
        rig.say(&[r#"click {"element":2}"#]);
        rig.reply(Reply::Performed(performed));
        let notes = notes_after_a_claim(rig);
        assert!(notes.contains(note) && notes.contains(NOTHING) == changed_nothing, "{notes}");
    }
    let mut rig = Rig::autonomous();
    rig.say(&[r#"send_email {"to":"Ana"}"#]);
    check(rig, &["Failed: An action that Ploy doesn't have"], &[]);
}

#[test]
fn only_looking_changes_nothing_and_a_press_may_change_what_does_not_show() {
    let mut rig = Rig::autonomous();
    rig.say(&[r#"click {"element":1}"#, r#"press_keys {"keys":"ctrl+a"}"#, r#"scroll {"direction":"down"}"#]);
    check(rig, &["Nothing was changed in this task."], &[]);

    let mut rig = Rig::autonomous();
    rig.say(&[r#"click {"element":2}"#]);
    check(rig, &["No action had a visible effect"], &[NOTHING]);
}

#[test]
fn a_cell_that_holds_something_else_fails_and_is_told_with_both_values() {
    let sheet = |values: [&str; 3]| {
        let cell = |(column, value)| Element {
            cell: Some((0, column)),
            ..element(Role::Cell, &format!("C{column}")).valued(value).flagged(Flags::IN_GRID)
        };
        screen((0..).zip(values).map(cell).collect())
    };
    let mut rig = Rig::confirming();
    rig.screen = sheet(["", "", ""]);
    rig.say(&["observe {}"]);
    rig.answer(option::ALLOW);
    rig.halts_at = |need| *need == Need::Perform;
    rig.say(&[r#"type_text {"element":1,"text":"00123\t007\tpão"}"#]);
    let Some(Card::Approval(card)) = rig.card() else { panic!("no card") };
    assert_eq!(card.text.as_deref(), Some("'00123\t'007\tpão"));
    rig.answer(option::ALLOW);
    rig.screen = sheet(["123", "007", "Pão"]);
    rig.reply(Reply::Performed(Performed::Sent));
    assert_eq!(rig.outcomes().last(), Some(&Outcome::Failed));
    assert!(rig.told().contains(r#""00123" → "123""#), "{}", rig.told());
    let present = [r#"was typed: "00123" → "123""#, r#"from the app: "007" The"#, r#""pão" → "Pão""#];
    check(rig, &present, &[NOTHING, "Failed"]);
}

#[test]
fn what_the_model_wrote_beside_its_calls_is_given_back_once() {
    let mut rig = Rig::autonomous();
    let calls = utterance(&["observe {}", r#"click {"element":2}"#]);
    rig.reply(Reply::Said(Utterance { text: " First look, then Next.\n".into(), ..calls }));
    let turns = rig.state.prompt().turns;
    let remarks =
        turns.iter().filter_map(|turn| if let Turn::Call(it) = &**turn { Some(&it.remark) } else { None });
    assert_eq!(remarks.collect::<Vec<_>>(), ["", "First look, then Next.", ""]);
}
