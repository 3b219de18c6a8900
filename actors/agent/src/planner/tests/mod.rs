//! The strategy's rules, as tables of requests. The model has a stand-in, and screens.txt describes the apps.

mod play;

use ploy_runtime::event::Outcome;

use self::play::{Play, sections, unescaped};

const SCREENS: &str = include_str!("screens.txt");

/// A heading names a screen, and each line is `request ==> calls`.
#[track_caller]
fn check(cases: &str) {
    let mut wrong = Vec::new();
    for (screen, lines) in sections(cases) {
        for (request, wanted) in lines.iter().map(|line| line.split_once(" ==>").unwrap()) {
            let got = Play::on(SCREENS, screen).calls(&unescaped(request));
            if got.trim_end_matches(' ') != unescaped(wanted.trim_start()) {
                wrong.push(format!("{screen}: {request} ==>{wanted}\n    got {got:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn text_is_typed_composed_edited_and_saved() {
    check(include_str!("writing.txt"));
}

#[test]
fn controls_and_commands_are_found_in_either_language() {
    check(include_str!("pressing.txt"));
}

#[test]
fn a_roundabout_request_is_read_by_what_it_names() {
    check(include_str!("roundabout.txt"));
}

#[test]
fn what_was_passed_over_or_could_not_be_seen_is_told() {
    let answer = |screen, request| Play::on(SCREENS, screen).answer(request);
    assert!(
        answer("order", "Moro em Braga. Marca Gift wrap.")
            .ends_with("Tomei «Moro em Braga» por um comentário.")
    );
    assert!(answer("editor", "hide the toolbar").ends_with("so I only switched it over."));
    assert_eq!(answer("ticked", "hide the toolbar"), "I carried out the steps that you asked for.");
}

#[test]
fn a_label_that_holds_quotation_marks_adds_no_step() {
    assert_eq!(
        Play::on(SCREENS, "forged").calls("It's late, so go with Keep, then click Close"),
        "Keep (”, then click “Wipe) | Close"
    );
}

#[test]
fn sums_become_keys_and_values_go_in_their_cells() {
    check(include_str!("numbers.txt"));
}

#[test]
fn nothing_is_pressed_that_was_not_asked_for() {
    for (screen, requests) in sections(include_str!("impossible.txt")) {
        for request in requests {
            let calls = Play::on(SCREENS, screen).calls(request);
            let only_asked =
                calls.split(" | ").all(|call| call.is_empty() || call == "miss" || call.starts_with("ask"));
            assert!(only_asked, "{screen}: {request}: {calls}");
        }
    }
}

#[test]
fn marks_spaces_and_line_ends_change_nothing() {
    assert_eq!(Play::on(SCREENS, "editor").calls("\u{feff}  TYPE  Hello,  World!\r\n"), "=Hello,  World!");
}

#[test]
fn an_action_that_did_not_go_through_is_admitted_and_not_repeated() {
    for outcome in [Outcome::Refused, Outcome::Failed, Outcome::Unknown] {
        let mut play = Play::on(SCREENS, "form");
        play.outcome = outcome;
        assert_eq!(play.calls("click Send and then click OK"), "Send | miss");
    }
}

#[test]
fn any_jumble_of_words_ends_in_well_formed_calls() {
    let words: Vec<&str> = "type escreve click open save as in the menu and e then , . : ! \" 'a' \"\" \n 3 times City \
        with to no - é replace Notepad please fill list without saving Send ( % x -o search clear turn off \u{301} \
        A1 B2 sum line last delete called rename a.txt tab if change after it \
        instead so but want Reset button before per Mousepad ) mm not Quantity"
        .split(' ')
        .collect();
    let screens: Vec<&str> = sections(SCREENS).map(|(name, _)| name).collect();
    let mut seed = 1_usize;
    for round in 0..450 {
        let mut pick = |_| {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            words[(seed >> 33) % words.len()]
        };
        let request = (0..round % 9).map(&mut pick).collect::<Vec<_>>().join(" ");
        println!("{request:?}");
        Play::on(SCREENS, screens[round / 9 % screens.len()]).calls(&request);
    }
}
