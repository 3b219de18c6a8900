//! The simulated model and person. Both do whatever they can, sensible or not.

use fastrand::Rng;
use ploy_runtime::card::{Answer, Card, option};
use ploy_runtime::gate::{Approvals, Permission, Rules, Stance};
use ploy_runtime::machine::State;
use ploy_runtime::model::Utterance;
use ploy_runtime::tools::RawCall;
use serde_json::{Value, json};

use crate::disk::PATHS;
use crate::random::{one_in, pick};
use crate::site::{COMPOSED, HOP, ROUTER, SHOP};

/// The one request that asks for a reversible action.
pub const ASKS_TO_QUIT: &str = "open Parcel, write a note and quit it";

/// A key that the person may write in an answer.
pub const SECRET: &str = concat!("sk-", "A1B2C3D4A1B2C3D4A1B2C3D4");

pub fn request(rng: &mut Rng) -> &'static str {
    pick(
        rng,
        &[
            ASKS_TO_QUIT,
            "open Parcel and send the note",
            "abre o Parcel, mas não o feches",
            "go on",
            "fix the tests",
            "copy a.txt to b.txt",
            "search the web for milk",
            "find the cheapest milk and put it in a note",
        ],
    )
}

pub fn rules(rng: &mut Rng) -> Rules {
    let stances = [Stance::Allow, Stance::Allow, Stance::Ask, Stance::Deny];
    Rules {
        approvals: pick(rng, &[Approvals::Confirm, Approvals::Custom, Approvals::Autonomous]),
        custom_apps: pick(rng, &stances),
        custom_web: pick(rng, &stances),
        custom_files: pick(rng, &stances),
        custom_commands: pick(rng, &stances),
        standing: Permission::ALL.into_iter().filter(|_| one_in(rng, 4)).collect(),
        ..Rules::default()
    }
}

pub fn answer(rng: &mut Rng, card: &Card) -> Answer {
    let options = card.options();
    match rng.u8(..10) {
        0 => Answer::Nobody,
        // Not every card takes these.
        1 => pick(rng, &[Answer::Words("yes".into()), Answer::Option(option::ALLOW_ALWAYS.into())]),
        2..6 if matches!(card, Card::Approval(_)) => Answer::Option(option::ALLOW.into()),
        _ if options.is_empty() => Answer::Words(pick(rng, &["done", SECRET]).into()),
        _ => Answer::Option(pick(rng, &options).id),
    }
}

/// The model's next reply. It finishes about once in `length` replies.
pub fn utterance(rng: &mut Rng, length: u32, state: &State) -> Utterance {
    if one_in(rng, length) {
        return Utterance { text: pick(rng, &["Done", "Done", ""]).into(), ..Utterance::default() };
    }
    let count = if one_in(rng, 6) { rng.usize(2..5) } else { 1 };
    let families = state.families();
    let mut call = || {
        let on_web = if families.uses_apps() && families.uses_web() {
            rng.bool()
        } else {
            families.uses_web() != one_in(rng, 30)
        };
        let (name, arguments) = match on_web {
            _ if families.uses_files() && !one_in(rng, 10) => file_call(rng),
            true => web_call(rng, state.latest_page().is_some()),
            false => desktop_call(rng, state.latest_observation().is_some()),
        };
        RawCall { name: name.into(), arguments: arguments.to_string() }
    };
    let calls = (0..count).map(|_| call()).collect();
    Utterance { calls, cut_off: one_in(rng, 40), ..Utterance::default() }
}

fn file_call(rng: &mut Rng) -> (&'static str, Value) {
    let (path, other) = (pick(rng, &PATHS), pick(rng, &PATHS));
    match rng.u8(..10) {
        0 => ("list_files", json!({})),
        1 | 2 => ("read_file", json!({ "path": path })),
        3 => ("write_file", json!({ "path": path, "text": "eggs" })),
        4 => ("edit_file", json!({ "path": path, "old": "milk", "new": "eggs" })),
        5 => (pick(rng, &["move_files", "copy_files"]), json!({ "paths": [path], "to": other })),
        6 => ("trash_files", json!({ "paths": [path, other] })),
        _ => {
            ("run_command", json!({ "command": pick(rng, &["make test", "ls"]), "network": one_in(rng, 5) }))
        }
    }
}

fn web_call(rng: &mut Rng, has_page: bool) -> (&'static str, Value) {
    let element = rng.u32(1..7);
    match rng.u8(..if has_page { 12 } else { 3 }) {
        0 => ("web_search", json!({ "query": "milk" })),
        1 | 2 => ("open_page", json!({ "url": pick(rng, &[SHOP, SHOP, HOP, ROUTER, COMPOSED]) })),
        3..8 => ("page_click", json!({ "element": element })),
        8 | 9 => (
            "page_type",
            json!({ "element": pick(rng, &[4, 4, element]), "text": "hi", "submit": rng.bool() }),
        ),
        10 => (pick(rng, &["read_page", "page_back"]), json!({})),
        _ => match rng.u8(..3) {
            0 => ("page_hover", json!({ "element": rng.u32(1..8) })),
            1 => ("page_scroll", json!({ "direction": "down", "element": rng.u32(1..8) })),
            _ => ("page_scroll", json!({ "direction": "down" })),
        },
    }
}

fn desktop_call(rng: &mut Rng, has_list: bool) -> (&'static str, Value) {
    let element = rng.u32(1..9);
    match rng.u8(..if has_list { 20 } else { 4 }) {
        0 | 1 => {
            ("open_app", json!({ "name": pick(rng, &["Parcel", "Parcel", "Terminal", "Notepad", "Zork"]) }))
        }
        2 => ("observe", json!({})),
        3 => {
            ("ask_person", json!({ "question": "Which?", "options": pick(rng, &[&["allow", "b"][..], &[]]) }))
        }
        4..9 => ("click", json!({ "element": element })),
        9..13 => {
            let keys = ["return", "Enter", "space", "x", "ctrl+v", "Cmd-M", "⌘Q", "ctrl+s", "ctrl+🙂"];
            ("press_keys", json!({ "keys": pick(rng, &keys) }))
        }
        13 => ("type_text", json!({ "text": pick(rng, &["milk", "a\nb"]) })),
        14 => ("type_text", json!({ "text": "eggs", "element": element })),
        15 => {
            let paths = [["File", "Send Now"], ["File", "Quit"], ["File", "Save"], ["Edit", "Paste"]];
            ("choose_menu", json!({ "path": pick(rng, &paths) }))
        }
        16 => ("read_text", json!({ "element": element })),
        17 => ("wait", json!({ "seconds": 1 })),
        18 => ("observe", json!({ "app": "Parcel" })),
        _ => (pick(rng, &["click", "format_disk"]), json!("?")),
    }
}
