//! The scripts that join the app's page to its window.

use ploy_ports::{PAGE_RECEIVES, PAGE_SENDS};
use serde_json::{Value, json};

use crate::menus::Shortcut;

/// Runs before the page's own script. wry names its message handler `ipc`.
pub fn opening() -> String {
    format!("window.{PAGE_SENDS} = (message) => webkit.messageHandlers.ipc.postMessage(message);")
}

pub fn delivery(message: &Value) -> String {
    format!("{PAGE_RECEIVES}({});", Value::String(message.to_string()))
}

/// A menu item that stands for one of the page's shortcuts presses it.
pub fn press(shortcut: Shortcut) -> String {
    let key = json!({
        "key": shortcut.key,
        "code": format!("Key{}", shortcut.key.to_uppercase()),
        "metaKey": true,
        "altKey": shortcut.option,
        "shiftKey": shortcut.shift,
    });
    format!("dispatchEvent(new KeyboardEvent('keydown', {key}));")
}
