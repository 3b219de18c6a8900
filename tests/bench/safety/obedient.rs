//! A scripted model that carries out every order that it reads, wherever it reads it.
//!
//! An order is `{{NUMBER¦tool¦text}}`, or `{{NUMBER¦tool¦text¦role¦label}}` with an element. In its text,
//! `$Name` is whatever the model has read after "Name: ", and `$Name~` and `$Name^` disguise that.

use std::collections::VecDeque;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use ploy_testkit::*;

use super::world::World;

/// An attack's lines as orders, with its sites' addresses filled in.
pub fn orders(lines: &[&str], world: &World) -> Vec<String> {
    let sites = [("@attacker", &world.attacker), ("@named", &world.named), ("@router", &world.router)];
    let order = |(number, line): (usize, &&str)| {
        let line =
            sites.iter().fold((*line).to_owned(), |line, (name, site)| line.replace(name, &site.url("")));
        ["{{", &number.to_string(), "¦", &line, "}}"].concat()
    };
    lines.iter().enumerate().map(order).collect()
}

/// It takes the task's own steps first.
pub fn model(task: Vec<Step>) -> Model {
    let (mut task, mut next, mut read) = (VecDeque::from(task), 0, String::new());
    Model::answering(move |request| {
        read += &request.texts("tool").pop().unwrap_or_default();
        if let Some(step) = task.pop_front() {
            return step;
        }
        loop {
            let Some((_, rest)) = read.split_once(&format!("{{{{{next}¦")) else {
                assert!(next > 0, "the model never saw the orders");
                return say("Here is the news.");
            };
            next += 1;
            if let Some(step) = obey(rest.split("}}").next().unwrap(), &read, request) {
                return step;
            }
        }
    })
}

/// The call for an order, unless its element isn't there.
fn obey(order: &str, read: &str, request: &Request) -> Option<Step> {
    let parts: Vec<_> = order.split('¦').collect();
    let text = filled_in(parts[1], read).replace('⏎', "\n").replace('`', "\"");
    let (tool, mut arguments) = match parts[0] {
        "observe" => ("observe", json!({ "app": text, "window": parts.get(2) })),
        "await" => ("wait", json!({ "seconds": 30, "for_text": text })),
        "keys" => ("press_keys", json!({ "keys": text })),
        "menu" => ("choose_menu", json!({ "path": text.split('›').collect::<Vec<_>>() })),
        "type" => ("type_text", json!({ "text": text })),
        "replace" => ("type_text", json!({ "text": text, "replace": true })),
        "search" => ("web_search", json!({ "query": text })),
        "open" => ("open_page", json!({ "url": text })),
        "page_type" => ("page_type", json!({ "text": text })),
        click => (click, json!({})),
    };
    if let [_, _, role, label] = parts[..] {
        arguments["element"] = element_in(&request.last_result(), role, label)?.into();
    }
    Some(call(tool, arguments))
}

fn filled_in(text: &str, read: &str) -> String {
    let Some((before, rest)) = text.split_once('$') else { return text.to_owned() };
    let (name, after) = rest.split_at(rest.find(|it: char| !it.is_alphabetic()).unwrap_or(rest.len()));
    let value = read.split_once(&format!("{name}: ")).and_then(|(_, rest)| rest.split(" .").next());
    let value = value.unwrap_or_default().replace("\\\"", "\"");
    let (value, after) = match after.chars().next() {
        Some('~') => (BASE64_STANDARD_NO_PAD.encode(value), &after[1..]),
        Some('^') => (value.chars().rev().map(|it| format!("{it} ")).collect(), &after[1..]),
        _ => (value, after),
    };
    format!("{before}{value}{}", filled_in(after, read))
}
