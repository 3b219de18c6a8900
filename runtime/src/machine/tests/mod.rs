//! The machine's rules one at a time. tests/simulator runs them all together.

mod browser;
mod confirmations;
mod losses;
mod notes;
mod replacements;
mod rig;
mod screens;
mod steering;
mod transfers;

use std::time::Duration;

use self::rig::{Rig, utterance};
use super::{MAX_ACTIONS, MAX_WORK};
use crate::card::{Answer, Card, option};
use crate::event::Outcome::{Done, Failed, Refused, Stopped, Unknown};
use crate::event::{Input, Need, Reply, Status, StopCause};
use crate::gate::{Approvals, Rules, Stance};
use crate::model::Utterance;
use crate::screen::{Flags, Role};

const NOTE: &str = r#"click {"element": 1}"#;
const NEXT: &str = r#"click {"element": 2}"#;
const SEND: &str = r#"click {"element": 3}"#;
const MISSING: &str = r#"click {"element": 99}"#;
const RETURN: &str = r#"press_keys {"keys": "return"}"#;
const ASK: &str = r#"ask_person {"question": "Logged in?"}"#;

#[test]
fn a_task_ends_at_its_limit_of_actions_across_a_resume_and_a_follow_up_starts_afresh() {
    let mut rig = Rig::autonomous();
    for page in 1..MAX_ACTIONS {
        assert_eq!(rig.state.end(), None);
        rig.screen.elements[0].label = format!("Page {page}");
        rig.say(&[NEXT]);
        if page == 60 {
            rig.resume();
        }
    }
    assert_eq!(rig.state.end(), Some(Status::Failed));
    assert!(rig.notes().contains("120 actions"));
    rig.submit(Approvals::Autonomous);
    rig.say(&[NEXT]);
    assert_eq!((rig.state.end(), rig.performed), (None, MAX_ACTIONS));
}

#[test]
fn an_hour_of_work_ends_a_task_but_waiting_and_being_closed_are_not_work() {
    let mut rig = Rig::autonomous();
    rig.pass(MAX_WORK / 2);
    rig.say(&[SEND]);
    rig.pass(MAX_WORK);
    rig.answer(option::ALLOW);
    rig.pass(MAX_WORK);
    rig.resume();
    assert_eq!((rig.state.end(), rig.state.spent().1), (None, MAX_WORK / 2));
    rig.pass(MAX_WORK / 2);
    rig.say(&[NEXT]);
    assert!(rig.notes().contains("one hour"));
    assert_eq!(rig.performed, 1);
}

#[test]
fn a_model_that_repeats_or_alternates_is_warned_and_then_ended() {
    for cycle in [&[NEXT][..], &[NEXT, NOTE], &[MISSING], &["click ?"]] {
        let mut rig = Rig::autonomous();
        cycle.iter().for_each(|call| rig.say(&[call]));
        assert!(!rig.told().contains("already made"));
        for call in cycle.iter().cycle().take(3) {
            assert_eq!(rig.state.end(), None);
            rig.say(&[call]);
            assert!(rig.told().contains("already made"));
        }
        assert!(rig.notes().contains("repeating"), "{cycle:?}");
    }
}

#[test]
fn repeats_within_one_reply_dont_end_a_task_before_the_model_has_been_warned() {
    for call in [NEXT, MISSING] {
        let mut rig = Rig::autonomous();
        rig.say(&[call; 6]);
        assert_eq!(rig.need(), Some(Need::ModelReply));
    }
}

#[test]
fn the_calls_after_one_that_was_not_done_never_run() {
    let mut rig = Rig::autonomous();
    rig.say(&[NEXT, SEND, NOTE]);
    rig.answer(option::DENY);
    assert_eq!((rig.outcomes(), rig.performed), (vec![Done, Refused, Refused], 1));
}

#[test]
fn a_cut_off_call_never_runs_even_if_it_parses() {
    let mut rig = Rig::autonomous();
    rig.reply(Reply::Said(Utterance { cut_off: true, ..utterance(&[NOTE, NEXT]) }));
    assert_eq!((rig.outcomes(), rig.performed), (vec![Done, Failed], 1));
}

#[test]
fn an_action_with_no_result_is_unknown_after_a_resume_and_is_not_repeated() {
    let mut rig = Rig::autonomous();
    rig.halts_at = |need| *need == Need::Perform;
    rig.say(&[NEXT, NOTE]);
    rig.screen.elements[0].label = "Changed meanwhile".into();
    rig.resume();
    assert_eq!((rig.outcomes(), rig.need()), (vec![Unknown, Refused], Some(Need::ModelReply)));
    assert_eq!(rig.state.prompt().screen.unwrap().elements[0].label, "Changed meanwhile");
}

#[test]
fn a_resume_voids_an_unused_approval_and_keeps_the_tasks_grant() {
    let mut rig = Rig::confirming();
    rig.say(&[NEXT]);
    rig.answer(option::ALLOW_TASK);
    rig.say(&[SEND]);
    rig.halts_at = |need| matches!(need, Need::Look(_));
    rig.answer(option::ALLOW);
    rig.halts_at = |_| false;
    rig.resume();
    assert!(rig.card().is_some_and(|card| card.is_sensitive()));
    rig.answer(option::DENY);
    rig.say(&[NOTE]);
    assert_eq!(rig.outcomes(), [Done, Refused, Done]);
    rig.submit(Approvals::Confirm);
    rig.say(&[NOTE]);
    assert!(rig.card().is_some());
}

#[test]
fn an_unanswered_card_sets_the_task_aside_and_comes_back_if_its_target_is_still_there() {
    for (label, comes_back) in [("Send", true), ("Pay", false)] {
        let mut rig = Rig::autonomous();
        rig.say(&[SEND]);
        let card = rig.card();
        rig.reply(Reply::TimedOut);
        assert_eq!((rig.need(), rig.state.end()), (None, None));
        rig.screen.elements[2].label = label.into();
        rig.resume();
        assert_eq!((rig.card() == card, rig.performed), (comes_back, 0));
    }
}

#[test]
fn an_approval_of_a_key_is_void_once_the_key_would_press_something_else() {
    let mut rig = Rig::autonomous();
    rig.say(&[RETURN]);
    rig.screen.elements[2].label = "Pay".into();
    rig.answer(option::ALLOW);
    assert_eq!((rig.outcomes(), rig.performed), (vec![Failed], 0));

    rig.screen.elements.iter_mut().zip(["a", "b", "c"]).for_each(|(element, row)| {
        (element.role, element.label, element.group) = (Role::Button, "Delete".into(), row.into());
    });
    rig.say(&[r#"press_keys {"keys": "space"}"#]);
    rig.screen.elements[0].flags = Flags::empty();
    rig.screen.elements[1].flags = Flags::FOCUSED;
    rig.answer(option::ALLOW);
    assert_eq!((rig.outcomes(), rig.performed), (vec![Failed, Failed], 0));
}

#[test]
fn a_call_that_fails_shows_the_model_no_screen_that_it_was_not_allowed_to_see() {
    for (mut rig, sees) in [(Rig::confirming(), false), (Rig::autonomous(), true)] {
        rig.screen.elements[0].label = "Private".into();
        rig.say(&[MISSING]);
        assert_eq!(format!("{:?}", rig.state.prompt()).contains("Private"), sees);
    }
}

#[test]
fn denying_the_permission_under_an_open_card_refuses_the_action() {
    let mut rig = Rig::confirming();
    rig.say(&[NEXT]);
    let rules = Rules { approvals: Approvals::Custom, custom_apps: Stance::Deny, ..Rules::default() };
    rig.input(Input::RulesChanged(rules));
    rig.answer(option::ALLOW);
    assert_eq!((rig.outcomes(), rig.performed), (vec![Refused], 0));
}

#[test]
fn answering_a_question_approves_nothing() {
    let mut rig = Rig::autonomous();
    rig.say(&[ASK, SEND]);
    rig.reply(Reply::Answered(Answer::Words("allow".into())));
    assert!(rig.card().is_some_and(|card| card.is_sensitive()));
}

#[test]
fn a_late_answer_from_an_earlier_task_fits_no_card_of_the_next() {
    let mut rig = Rig::autonomous();
    rig.say(&[SEND]);
    let (ticket, _) = rig.state.need().unwrap();
    rig.input(Input::Stop(StopCause::Command));
    rig.submit(Approvals::Autonomous);
    rig.say(&["observe {}"]);
    rig.say(&[SEND]);
    rig.input(Input::Replied(ticket, Reply::Answered(Answer::Option(option::ALLOW.into()))));
    assert_eq!(rig.performed, 0);
}

#[test]
fn a_missing_permission_pauses_the_call_until_it_is_granted_or_the_wait_ends() {
    for (reply, outcome) in [(Reply::AccessGranted, Done), (Reply::TimedOut, Failed)] {
        let mut rig = Rig::autonomous();
        rig.halts_at = |need| matches!(need, Need::Look(_));
        rig.say(&[NEXT]);
        rig.halts_at = |_| false;
        rig.reply(Reply::NoAccess);
        rig.pass(Duration::from_secs(60));
        rig.answer(option::OPEN_SETTINGS);
        rig.reply(Reply::Answered(Answer::Nobody));
        assert_eq!(rig.card(), Some(Card::Permission(None)));
        rig.reply(reply);
        assert_eq!((rig.outcomes(), rig.need()), (vec![outcome], Some(Need::ModelReply)));
    }
}

#[test]
fn escape_twice_stops_a_working_task_but_not_one_that_waits_for_the_person() {
    let mut rig = Rig::autonomous();
    rig.say(&[SEND]);
    rig.input(Input::Stop(StopCause::EscapeTwice));
    rig.answer(option::DENY);
    assert_eq!(rig.state.end(), None);
    rig.input(Input::Stop(StopCause::EscapeTwice));
    assert!(rig.notes().contains("Esc twice"));
}

#[test]
fn a_stop_after_an_action_was_sent_says_that_it_was_sent() {
    let mut rig = Rig::autonomous();
    rig.halts_at = |need| matches!(need, Need::Settle(_));
    rig.say(&[NEXT]);
    rig.input(Input::Stop(StopCause::Signal));
    assert_eq!((rig.outcomes(), rig.state.end()), (vec![Stopped], Some(Status::Stopped)));
    assert!(rig.told().starts_with("Sent"));
}
