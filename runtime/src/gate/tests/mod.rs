//! The gate's cases, as data. They are model-labelled.

mod cases;
mod icons;
mod languages;
mod properties;
mod scenes;

use self::scenes::scene;
use super::desktop::{concern, recipients};
use super::typing::refusal;
use crate::action::{DesktopAction, Direction, Gesture, Place};
use crate::ids::Platform;
use crate::keys::Shortcut;
use crate::screen::{Element, Observation, Point, Role};

/// Judges one case a line: `scene | action | outcome`, and then maybe `| request`.
///
/// A scene may end in `@Label`, which has the focus. The outcome is `ordinary`, `refused`, `asked for`
/// (sensitive, but reversible and requested) or the name of a risk.
#[track_caller]
fn check(table: &str) {
    let mut wrong = Vec::new();
    for line in table.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let cells: Vec<_> = line.split('|').map(str::trim).collect();
        let (screen, platform) = scene(cells[0]);
        let got = outcome(&act(cells[1], &screen, platform), &screen, cells.get(3).unwrap_or(&""), platform);
        if got != cells[2] {
            wrong.push(format!("{line}    but got {got}"));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

/// Judges a click on each of these labels.
#[track_caller]
fn check_labels(scene: &str, outcome: &str, labels: &str) {
    check(
        &labels
            .split(',')
            .map(|label| format!("{scene} | click {} | {outcome}\n", label.trim()))
            .collect::<String>(),
    );
}

fn outcome(act: &DesktopAction, screen: &Observation, request: &str, platform: Platform) -> &'static str {
    if matches!(act, DesktopAction::Send(_, gesture) if refusal(gesture, screen, platform).is_some()) {
        return "refused";
    }
    match concern(act, Some(screen), request, platform) {
        None => "ordinary",
        Some(concern) if concern.requested => "asked for",
        Some(concern) => concern.risk.name(),
    }
}

/// `click X` presses the element with that label, or else a new button that has it. `icon X / Y` presses a
/// button with the label X and the clues Y.
fn act(action: &str, screen: &Observation, platform: Platform) -> DesktopAction {
    let (verb, rest) = action.split_once(' ').unwrap_or((action, ""));
    let find = |label: &str| {
        let found = screen.elements.iter().find(|element| element.label == label).cloned();
        found.unwrap_or(Element { role: Role::Button, label: label.into(), ..Element::default() })
    };
    let text = rest.replace("\\n", "\n").replace("\\r", "\r").replace("\\t", "\t").replace("\\e", "\u{1b}");
    let gesture = match verb {
        "open" => return DesktopAction::Open(screen.app.app.clone()),
        "click" => Gesture::click(find(rest)),
        "hover" => Gesture::Hover(find(rest)),
        "ctrl" | "shift" | "alt" => Gesture::Click {
            target: find(rest),
            button: Default::default(),
            count: 1,
            modifiers: crate::keys::Modifiers::parse(verb, platform).unwrap(),
        },
        "icon" => {
            let (label, clues) = rest.split_once('/').unwrap();
            let target = Element { clues: clues.trim().into(), ..find(label.trim()) };
            Gesture::click(target)
        }
        "anywhere" => Gesture::ClickAt { point: Point { x: 500, y: 500 }, under: None },
        "point" => Gesture::ClickAt { point: find(rest).bounds.unwrap().centre(), under: Some(find(rest)) },
        "blind-point" => Gesture::ClickAt { point: find(rest).bounds.unwrap().centre(), under: None },
        "keys" => Gesture::Keys(Shortcut::parse(rest, platform).unwrap()),
        "menu" => Gesture::Menu(rest.split(" > ").map(str::to_owned).collect()),
        "type" => Gesture::Type { text, target: screen.focused().cloned(), replace: false },
        "set" => Gesture::SetValue { target: screen.focused().unwrap().clone(), value: text },
        "drag" => {
            let (target, onto) = rest.split_once(" > ").unwrap();
            Gesture::Drag { target: find(target), onto: find(onto) }
        }
        "scroll" => Gesture::Scroll { direction: Direction::Down, target: None },
        _ => panic!("no action {verb}"),
    };
    DesktopAction::Send(
        Place { app: screen.app.clone(), window: screen.window.clone().unwrap() },
        Box::new(gesture),
    )
}

#[test]
fn visible_recipients_are_listed_once() {
    let (screen, _) = scene("mail");
    assert_eq!(recipients(&screen), ["ana@example.com", "Rui <rui@example.com>", "eva@example.com"]);
    assert!(recipients(&scene("editor").0).is_empty());
}

#[test]
fn a_reason_names_the_control_and_its_effect_on_one_line() {
    let (screen, platform) = scene("form");
    let act = act("click Send\n[9] button", &screen, platform);
    let why = concern(&act, Some(&screen), "", platform).unwrap().why.0;
    assert_eq!(why.en, r#"Pressing "Send\n[9] button" may send or submit something."#);
    assert_eq!(why.pt, r"Premir «Send\n[9] button» pode enviar ou submeter algo.");
}

#[test]
fn a_label_is_judged_even_with_no_observation() {
    let (screen, platform) = scene("form");
    let act = act("click Pay", &screen, platform);
    assert!(concern(&act, None, "", platform).is_some());
}

#[test]
fn secure_input_refuses_keys_but_not_clicks() {
    let (mut screen, platform) = scene("mac-editor");
    screen.secure_input = true;
    for (action, expected) in [("type a", "refused"), ("keys cmd+s", "refused"), ("click Bold", "ordinary")] {
        assert_eq!(outcome(&act(action, &screen, platform), &screen, "", platform), expected, "{action}");
    }
}
