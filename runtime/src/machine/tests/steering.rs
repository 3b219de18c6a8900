//! What the person writes while a task works.

use super::rig::Rig;
use super::{ASK, NEXT, NOTE, SEND};
use crate::action::Performed;
use crate::card::option;
use crate::context::fit;
use crate::event::Outcome::{Done, Stopped};
use crate::event::{Input, Need, Reply, Status, Steering};
use crate::gate::Approvals;
use crate::machine::steering::MAX_STEERING;
use crate::model::{ModelInfo, Turn, Utterance};
use crate::route::Mode;
use crate::tools::Families;

fn steer(rig: &mut Rig, words: &str) {
    rig.input(Input::Steered(Steering { words: words.into(), ..Steering::default() }));
}

/// What the model would get from the person, in so much room.
fn heard(rig: &Rig, room: usize) -> Vec<String> {
    let words = |turn: &Turn| if let Turn::Person(words) = turn { Some(words.clone()) } else { None };
    fit(&rig.state.prompt(), room).iter().filter_map(|kept| words(kept.turn)).collect()
}

fn answer(rig: &mut Rig) {
    rig.reply(Reply::Said(Utterance { text: "Done.".into(), ..Utterance::default() }));
}

#[test]
fn calls_made_before_a_message_are_not_run_and_raise_no_doubt() {
    let mut rig = Rig::autonomous();
    steer(&mut rig, "wait");
    steer(&mut rig, "the other one");
    rig.say(&[NEXT, NOTE]);
    assert_eq!((rig.performed, rig.outcomes()), (0, vec![Stopped; 2]));
    assert_eq!(heard(&rig, 100_000), ["work", "wait\nthe other one"]);
    assert_eq!(heard(&rig, 10), ["work", "wait\nthe other one"]);
    rig.say(&[NEXT]);
    assert!(rig.performed == 1 && !rig.told().contains("already"), "{}", rig.told());
    answer(&mut rig);
    assert!(!rig.notes().contains("Not done"), "{}", rig.notes());
}

#[test]
fn an_action_under_way_is_seen_through_and_one_that_is_only_looked_for_is_not() {
    let mut rig = Rig::autonomous();
    rig.halts_at = |need| *need == Need::Perform;
    rig.say(&[NEXT, NOTE]);
    steer(&mut rig, "enough");
    assert_eq!(rig.need(), Some(Need::Perform));
    rig.reply(Reply::Performed(Performed::Sent));
    assert_eq!((rig.need(), rig.outcomes()), (Some(Need::ModelReply), vec![Done, Stopped]));

    let mut rig = Rig::autonomous();
    rig.halts_at = |need| matches!(need, Need::Look(_));
    rig.say(&[NEXT]);
    steer(&mut rig, "no");
    assert_eq!((rig.need(), rig.performed), (Some(Need::ModelReply), 0));
}

#[test]
fn a_message_takes_a_card_away_and_approves_nothing() {
    for call in [SEND, ASK] {
        let mut rig = Rig::autonomous();
        rig.say(&[call]);
        steer(&mut rig, option::ALLOW);
        assert_eq!((rig.need(), rig.performed, rig.outcomes()), (Some(Need::ModelReply), 0, vec![Stopped]));
        assert!(rig.tries(SEND).is_some());
    }
}

#[test]
fn only_the_latest_words_spare_a_card() {
    let quits = |request, message| {
        let mut rig = Rig::asked(request, Rig::autonomous().screen);
        steer(&mut rig, message);
        rig.say(&[NEXT]);
        rig.tries(r#"press_keys {"keys": "ctrl+q"}"#).is_none()
    };
    assert!(quits("write a note", "and then quit the app"));
    assert!(!quits("write a note and quit the app", "on second thoughts, leave it be"));
}

#[test]
fn a_message_that_comes_too_late_or_before_a_crash_never_reaches_the_model() {
    let mut rig = Rig::autonomous();
    steer(&mut rig, "lost in the crash");
    rig.resume();
    rig.say(&[NEXT]);
    steer(&mut rig, "too late");
    answer(&mut rig);
    assert_eq!((rig.state.end(), rig.performed), (Some(Status::Unverified), 1));
    rig.submit(Approvals::Autonomous);
    rig.say(&[NOTE]);
    assert_eq!((heard(&rig, 100_000), rig.performed), (vec!["work".to_owned(); 2], 2));
}

#[test]
fn a_led_model_takes_no_message_and_no_task_takes_more_than_its_limit() {
    let mut rig = Rig::autonomous();
    (0..MAX_STEERING).for_each(|_| steer(&mut rig, "more"));
    assert!(!rig.state.takes_steering());

    rig.halts_at = |need| *need == Need::Model;
    rig.submit(Approvals::Autonomous);
    assert!(!rig.state.takes_steering());
    rig.reply(Reply::ModelReady(ModelInfo { menus: true, ..ModelInfo::default() }));
    steer(&mut rig, "no");
    rig.say(&[NEXT]);
    assert_eq!(rig.performed, 1);
}

#[test]
fn a_message_brings_the_tools_that_it_needs_but_never_commands_and_not_against_a_chosen_mode() {
    let after = |mode, message| {
        let mut rig = Rig::autonomous();
        (rig.request, rig.mode) = ("click Next".into(), mode);
        rig.submit(Approvals::Autonomous);
        steer(&mut rig, message);
        rig.say(&[NEXT]);
        rig.state.families() - Mode::Computer.families()
    };
    assert_eq!(after(None, "the other one"), Families::empty());
    assert_eq!(after(None, "search the web for its price first"), Families::WEB);
    assert_eq!(after(None, "fix the tests in main.py"), Families::FILES);
    assert_eq!(after(Some(Mode::Computer), "search the web for its price first"), Families::empty());
}
