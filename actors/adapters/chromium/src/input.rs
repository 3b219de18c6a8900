//! The pointer and the keyboard, as DevTools commands. A page can't tell their events from a person's.

use ploy_ports::{Input, Point};
use serde_json::{Value, json};

type Command = (&'static str, Value);

const CONTROL: u8 = 2;
const BACKSPACE: u32 = 8;

pub fn commands(input: &Input) -> Vec<Command> {
    match input {
        Input::Move(point) => vec![mouse("mouseMoved", *point)],
        Input::Click(point) => {
            ["mouseMoved", "mousePressed", "mouseReleased"].map(|kind| mouse(kind, *point)).into()
        }
        Input::Text(text) => vec![("Input.insertText", json!({"text": text}))],
        Input::Key(character) => {
            let upper = character.to_ascii_uppercase();
            // Only these keys have the same code on every layout.
            let (code, number) = match upper {
                'A'..='Z' => (format!("Key{upper}"), u32::from(upper)),
                '0'..='9' => (format!("Digit{upper}"), u32::from(upper)),
                ' ' => ("Space".to_owned(), u32::from(upper)),
                _ => (String::new(), 0),
            };
            stroke(
                json!({"key": character, "code": code, "windowsVirtualKeyCode": number, "text": character}),
            )
        }
        Input::Backspace => {
            stroke(json!({"key": "Backspace", "code": "Backspace", "windowsVirtualKeyCode": BACKSPACE}))
        }
        Input::SelectAll => stroke(
            json!({"key": "a", "code": "KeyA", "windowsVirtualKeyCode": u32::from('A'), "modifiers": CONTROL}),
        ),
    }
}

fn mouse(kind: &str, Point { x, y }: Point) -> Command {
    let (button, count) = if kind == "mouseMoved" { ("none", 0) } else { ("left", 1) };
    let buttons = u8::from(kind == "mousePressed");
    let event =
        json!({"type": kind, "x": x, "y": y, "button": button, "buttons": buttons, "clickCount": count});
    ("Input.dispatchMouseEvent", event)
}

fn stroke(key: Value) -> Vec<Command> {
    let event = |kind: &str| {
        let mut event = key.clone();
        event["type"] = kind.into();
        ("Input.dispatchKeyEvent", event)
    };
    vec![event("keyDown"), event("keyUp")]
}
