use std::sync::Arc;

use ploy_runtime::action::{Action, DesktopAction, Gesture, Place};
use ploy_runtime::apps::App;
use ploy_runtime::ids::{CallId, Platform};
use ploy_runtime::keys::Shortcut;
use ploy_runtime::model::Exchange;
use ploy_runtime::screen::{
    Element, Flags, Handle, Observation, Point, Rect, Role, RunningApp, Window, WindowKind,
};
use ploy_runtime::tools::{Call, Click, ClickAt, PressKeys, TypeText, parse};

use super::*;

/// Each element is `label`, `label/row`, or with `*` before it for the focus.
fn screen(elements: &[&str]) -> Observation {
    let element = |(number, words): (i32, &&str)| {
        let (label, group) = words.split_once('/').unwrap_or((words, ""));
        Element {
            handle: Handle(number as u32),
            role: if label.contains("Note") { Role::Field } else { Role::Button },
            flags: if label.starts_with('*') { Flags::FOCUSED } else { Flags::empty() },
            label: label.trim_start_matches('*').into(),
            group: group.into(),
            bounds: Some(Rect { x: 0, y: 10 * number, width: 10, height: 10 }),
            ..Element::default()
        }
    };
    Observation {
        app: RunningApp { app: App { id: "notes".into(), ..App::default() }, pid: 1 },
        window: Some(Window::default()),
        elements: (1..).zip(elements).map(element).collect(),
        ..Observation::default()
    }
}

fn click(element: u32) -> Call {
    Call::Click(Click::on(element))
}

fn typing(element: Option<u32>) -> Call {
    Call::TypeText(TypeText { text: "hi".into(), element, replace: false })
}

fn keys(spelling: &str) -> Call {
    Call::PressKeys(PressKeys { keys: Shortcut::parse(spelling, Platform::Linux).unwrap() })
}

/// A record of one call on this list.
fn recorded(call: Call, then: &[&str]) -> Rerun {
    let then = screen(then);
    let gesture = match call.clone() {
        Call::Click(Click { element, button, count, modifiers }) => {
            Gesture::Click { target: then.numbered(element).unwrap().clone(), button, count, modifiers }
        }
        Call::TypeText(TypeText { text, replace, .. }) => {
            Gesture::Type { text, target: then.focused().cloned(), replace }
        }
        Call::PressKeys(PressKeys { keys }) => Gesture::Keys(keys),
        _ => Gesture::ClickAt { point: Point { x: 5, y: 15 }, under: then.numbered(1).cloned() },
    };
    let place = Place { app: then.app.clone(), window: Window::default() };
    let only = Move {
        call,
        action: Action::Desktop(DesktopAction::Send(place, Box::new(gesture))),
        title: Text::default(),
        screen: Arc::new(then),
        page: Arc::default(),
        outcome: Outcome::Done,
        was_cut_short: false,
    };
    let original = Original { task: TaskId::default(), third_party: false };
    Rerun {
        folder: Default::default(),
        original,
        request: String::new(),
        mode: Mode::Computer,
        moves: vec![only],
    }
}

/// The call that it comes to on a screen that stays as it is, or why it stops.
fn fitted(rerun: &Rerun, now: Observation) -> Result<Call, String> {
    let mut prompt = Prompt { screen: Some(Arc::new(now)), ..Prompt::default() };
    loop {
        let call = rerun.next_call(&prompt, &Catalogue::default()).map_err(|fault| fault.0.en)?.unwrap();
        let call = parse(&call, Families::all(), Platform::Linux).unwrap();
        if call.name() == rerun.moves[0].call.name() {
            return Ok(call);
        }
        let (told, view, answer) = Default::default();
        let (id, raw, outcome) = (CallId(1), call.to_raw(), Outcome::Done);
        let exchange = Exchange {
            summary: None,
            data: Default::default(),
            shown: Default::default(),
            id,
            remark: String::new(),
            plan: String::new(),
            raw,
            call: Some(call),
            outcome,
            told,
            view,
            answer,
        };
        prompt.turns.push(Arc::new(Turn::Call(exchange)));
    }
}

#[test]
fn a_target_is_found_by_its_label_and_row_or_the_rerun_stops() {
    let point = || Call::ClickAt(ClickAt { x: 5, y: 15 });
    type List = &'static [&'static str];
    let cases: [(Call, List, List, Result<Call, &str>); 14] = [
        (click(1), &["Save"], &["New", "Save"], Ok(click(2))),
        (click(1), &["Save"], &["Send"], Err("is gone")),
        (click(2), &["Delete/a", "Delete/b"], &["Delete/b", "Delete/a"], Ok(click(1))),
        (click(2), &["Delete/a", "Delete/b"], &["Delete/a", "Delete/c"], Err("is gone")),
        (click(1), &["Delete"], &["Delete/a", "Delete/b"], Err("can't tell")),
        (click(2), &["Go", "Go"], &["Go", "Go"], Ok(click(2))),
        (click(2), &["Go", "Go"], &["Go", "Go", "Go"], Err("can't tell")),
        (typing(None), &["*Note", "Save"], &["Save", "*Note"], Ok(typing(None))),
        (typing(None), &["*Note", "Note 2"], &["Note", "*Note 2"], Ok(typing(Some(1)))),
        (keys("Return"), &["*Keep", "Drop"], &["Drop", "*Keep"], Ok(keys("Return"))),
        (keys("Return"), &["*Keep", "Drop"], &["Keep", "*Drop"], Err("focus is not on")),
        (keys("ctrl+s"), &["*Keep", "Drop"], &["Keep", "*Drop"], Ok(keys("ctrl+s"))),
        (point(), &["Keep", "Drop"], &["Keep"], Ok(point())),
        (point(), &["Keep", "Drop"], &["Drop", "Keep"], Err("something else")),
    ];
    for (call, then, now, expected) in cases {
        match (fitted(&recorded(call, then), screen(now)), expected) {
            (Err(why), Err(words)) => assert!(why.contains(words) && why.contains("no longer fits"), "{why}"),
            (found, expected) => assert_eq!(found, expected.map_err(str::to_owned), "{then:?} → {now:?}"),
        }
    }
}

#[test]
fn nothing_goes_to_another_app_or_to_a_dialog_that_was_not_there() {
    let rerun = recorded(keys("ctrl+s"), &["Save"]);
    let (mut dialog, mut other_app) = (screen(&["Save"]), screen(&["Save"]));
    dialog.window = Some(Window { kind: WindowKind::Dialog, ..Window::default() });
    other_app.app.app.id = "mail".into();
    for (now, why) in [(dialog, "was not the first time"), (other_app, "is not on top")] {
        assert!(fitted(&rerun, now).unwrap_err().contains(why));
    }
}

#[test]
fn nothing_goes_to_another_document() {
    let fits = |call: Call, app: &str, was: &str, is: &str| {
        let [then, now] = [was, is].map(|title| {
            let mut screen = screen(&["*Note"]);
            (screen.app.app.id, screen.app.app.name) = (app.into(), app.into());
            Observation { window: Some(Window { title: title.into(), ..Window::default() }), ..screen }
        });
        let mut rerun = recorded(call, &["*Note"]);
        rerun.moves[0].screen = Arc::new(then);
        fitted(&rerun, now).inspect_err(|why| assert!(why.contains(was) && why.contains(is), "{why}")).is_ok()
    };
    for (was, is, is_same) in [
        ("list.txt - Notes", "*list.txt - Notes", true),
        ("Untitled 1 - Notes", "• Untitled 3 - Notes", true),
        ("Sem título 1", "Sem título 2", true),
        ("Inbox (3) - Mail", "Inbox - Mail", true),
        ("Untitled 1 - Notes", "thesis.txt - Notes", false),
        ("Untitled 1.ods", "Untitled 2.ods", false),
        ("Invoice 41", "Invoice 42", false),
        ("Invoice (1).odt", "Invoice (2).odt", false),
    ] {
        for call in [typing(None), keys("ctrl+s"), click(1)] {
            assert_eq!(fits(call, "notes", was, is), is_same, "{was} → {is}");
        }
    }
    assert!(fits(keys("ctrl+n"), "notes", "list.txt", "thesis.txt"));
    assert!(
        fits(typing(None), "chromium", "News", "Bank") && fits(keys("Return"), "chromium", "News", "Bank")
    );
    assert!(!fits(keys("ctrl+w"), "chromium", "News", "Bank"));
}
