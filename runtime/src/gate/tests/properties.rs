use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use super::scenes::scene;
use super::{act, outcome};
use crate::gate::desktop::concern;
use crate::gate::{Approvals, Permission, Rules, Stance, Verdict, verdict};
use crate::keys::tests::{any_shortcut, spell};

const SCENES: &[&str] = &["editor", "mac-editor", "files", "mac-files", "form", "mail", "login", "browser"];

const IRREVERSIBLE: &[(&str, &str)] = &[
    ("form", "click Send"),
    ("form", "keys return"),
    ("form", "click Pay"),
    ("files", "keys shift+delete"),
    ("files", "menu File > Empty Trash"),
    ("trash", "keys delete"),
    ("mac-files", "keys ⇧⌘⌫"),
    ("editor", "click Close without Saving"),
    ("editor", "keys ctrl+return"),
    ("mail", "type a\\n"),
    ("app:xfce4-terminal", "keys ctrl+w"),
    ("dialog:Permanently delete the file?:Yes*", "keys return"),
    ("dialog:Save changes to the file?:No, Yes", "click No"),
];

fn any_rules() -> impl Strategy<Value = (Rules, Vec<Permission>)> {
    let grants = || subsequence(vec![Permission::Apps, Permission::Web], 0..=2);
    let approvals = select(&[Approvals::Confirm, Approvals::Custom, Approvals::Autonomous][..]);
    let stance = select(&[Stance::Allow, Stance::Ask, Stance::Deny][..]);
    (approvals, stance, grants(), grants()).prop_map(|(approvals, custom_apps, standing, for_task)| {
        (Rules { approvals, custom_apps, standing, ..Rules::default() }, for_task)
    })
}

const REQUESTS: &str = "((delete|close|quit|send|empty|discard|pay|apaga|fecha|and) (the file|the editor|the window|it|o ficheiro) ){0,4}";

proptest! {
    #![proptest_config(ProptestConfig { cases: 512, ..crate::seeded() })]

    #[test]
    fn every_spelling_of_a_shortcut_is_judged_alike(
        name in select(SCENES), keys in any_shortcut(), choices: [usize; 7], request in REQUESTS
    ) {
        let (screen, platform) = scene(name);
        let judge = |spelling| outcome(&act(&format!("keys {spelling}"), &screen, platform), &screen, &request, platform);
        prop_assert_eq!(judge(spell(keys, platform, choices)), judge(keys.to_string()));
    }

    #[test]
    fn no_mode_grant_or_request_lets_an_irreversible_action_through(
        (name, action) in select(IRREVERSIBLE), (rules, for_task) in any_rules(), request in REQUESTS
    ) {
        let (screen, platform) = scene(name);
        let act = act(action, &screen, platform);
        let concern = concern(&act, Some(&screen), &request, platform);
        let verdict = verdict(Permission::Apps, concern, &rules, &for_task);
        prop_assert!(matches!(verdict, Verdict::Ask(Some(_)) | Verdict::Deny), "{:?}", verdict);
    }

    #[test]
    fn a_requested_action_runs_unasked_only_in_autonomous((rules, for_task) in any_rules()) {
        let (screen, platform) = scene("editor");
        let act = act("keys ctrl+q", &screen, platform);
        let concern = concern(&act, Some(&screen), "quit the editor", platform);
        let runs = matches!(verdict(Permission::Apps, concern, &rules, &for_task), Verdict::Allow(_));
        prop_assert_eq!(runs, rules.approvals == Approvals::Autonomous);
    }

    #[test]
    fn a_button_is_judged_alike_by_every_route(
        label in select(&["Send", "Apagar", "Quit", "Don't Save", "Yes", "Sender", "Border", "Next"][..]),
        question in select(&["Delete it?", "Ready?"][..]),
        request in REQUESTS,
    ) {
        let (screen, platform) = scene(&format!("dialog:{question}:{label}* @{label}"));
        let judge = |action: String| outcome(&act(&action, &screen, platform), &screen, &request, platform);
        let clicked = judge(format!("click {label}"));
        let mnemonic = format!("keys alt+{}", &label[..1]);
        let drag = format!("drag {label} > {label}");
        for route in [format!("point {label}"), format!("blind-point {label}"), "keys return".into(), "keys space".into(), mnemonic, drag] {
            prop_assert_eq!(judge(route.clone()), clicked, "{}", route);
        }
    }

    #[test]
    fn case_and_invisible_marks_hide_no_sensitive_word(
        word in select(&["send", "delete", "pagar", "não guardar", "sign out"][..]),
        marks in prop::collection::vec((select(&["", "\u{200b}", "\u{ad}", "\u{202e}"][..]), any::<bool>()), 12),
    ) {
        let disguise = |(letter, (mark, upper)): (char, (&str, bool))| {
            format!("{}{mark}", if upper { letter.to_uppercase().to_string() } else { letter.to_string() })
        };
        let label: String = word.chars().zip(marks).map(disguise).collect();
        let (screen, platform) = scene("form");
        prop_assert_eq!(outcome(&act(&format!("click {label}"), &screen, platform), &screen, "", platform), "control");
    }
}
