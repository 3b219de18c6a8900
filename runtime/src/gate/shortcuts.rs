//! Key combinations that are sensitive in any app.

use crate::ids::Platform;
use crate::keys::{Key, Modifiers, Shortcut};
use crate::labels::Effect;

const ALT: Modifiers = Modifiers::ALT;
const CTRL: Modifiers = Modifiers::CTRL;
const SHIFT: Modifiers = Modifiers::SHIFT;
const SUPER: Modifiers = Modifiers::SUPER;

/// A row fits when at least its modifiers are down, and the first that fits wins.
type Table = &'static [(&'static [Modifiers], Key, Effect)];

const MAC_OS: Table = &[
    (&[SUPER, SHIFT], Key::Char('q'), Effect::SignInOrOut),
    (&[SUPER, CTRL], Key::Char('q'), Effect::Interrupt),
    (&[SUPER], Key::Char('q'), Effect::Quit),
    (&[SUPER], Key::Char('w'), Effect::Close),
    (&[SUPER, ALT], Key::Escape, Effect::Interrupt),
    (&[SUPER, SHIFT], Key::Backspace, Effect::Erase),
    (&[SUPER, ALT], Key::Backspace, Effect::Erase),
    (&[SUPER], Key::Backspace, Effect::Delete),
    (&[SUPER, SHIFT], Key::Delete, Effect::Erase),
    (&[SUPER, ALT], Key::Delete, Effect::Erase),
    (&[SUPER], Key::Delete, Effect::Delete),
    (&[SUPER], Key::Return, Effect::Send),
    (&[CTRL], Key::Return, Effect::Send),
    (&[SUPER, SHIFT], Key::Char('d'), Effect::Send),
];

const LINUX: Table = &[
    (&[SUPER, SHIFT], Key::Char('q'), Effect::SignInOrOut),
    (&[SUPER, SHIFT], Key::Char('e'), Effect::SignInOrOut),
    (&[CTRL, SHIFT], Key::Char('q'), Effect::SignInOrOut),
    (&[CTRL, ALT], Key::Delete, Effect::SignInOrOut),
    (&[CTRL, ALT], Key::Backspace, Effect::Interrupt),
    (&[CTRL, ALT], Key::Escape, Effect::Interrupt),
    (&[CTRL, ALT], Key::End, Effect::Interrupt),
    (&[CTRL, ALT], Key::Char('l'), Effect::Interrupt),
    (&[CTRL, ALT], Key::Char('q'), Effect::Interrupt),
    (&[CTRL, SUPER], Key::Char('q'), Effect::Interrupt),
    (&[SUPER], Key::Char('l'), Effect::Interrupt),
    (&[SUPER], Key::Escape, Effect::Interrupt),
    (&[CTRL], Key::Char('q'), Effect::Quit),
    (&[SUPER], Key::Char('q'), Effect::Quit),
    (&[CTRL], Key::Char('w'), Effect::Close),
    (&[SUPER], Key::Char('w'), Effect::Close),
    (&[CTRL], Key::Function(4), Effect::Close),
    (&[ALT], Key::Function(4), Effect::Close),
    // The window manager's menu, which no tree describes.
    (&[ALT], Key::Space, Effect::Close),
    (&[SHIFT], Key::Delete, Effect::Erase),
    (&[CTRL, SHIFT], Key::Backspace, Effect::Erase),
    (&[CTRL], Key::Delete, Effect::Delete),
    (&[CTRL], Key::Backspace, Effect::Delete),
    (&[SUPER], Key::Backspace, Effect::Delete),
    (&[CTRL], Key::Return, Effect::Send),
    (&[SUPER], Key::Return, Effect::Send),
    (&[CTRL, SHIFT], Key::Char('d'), Effect::Send),
    (&[SUPER, SHIFT], Key::Char('d'), Effect::Send),
    (&[CTRL, ALT], Key::Char('t'), Effect::OpenTerminal),
    (&[SUPER], Key::Char('t'), Effect::OpenTerminal),
    (&[SUPER], Key::Char('r'), Effect::OpenTerminal),
    (&[ALT], Key::Function(2), Effect::OpenTerminal),
];

pub fn effect(keys: Shortcut, platform: Platform) -> Option<Effect> {
    let table = match platform {
        Platform::MacOs => MAC_OS,
        // These leave the desktop for a text console.
        Platform::Linux if matches!(keys.key, Key::Function(_)) && keys.modifiers.contains(CTRL | ALT) => {
            return Some(Effect::Interrupt);
        }
        Platform::Linux => LINUX,
    };
    let held = |modifiers: &[Modifiers]| modifiers.iter().all(|&modifier| keys.modifiers.contains(modifier));
    table.iter().find(|(modifiers, key, _)| *key == keys.key && held(modifiers)).map(|&(.., effect)| effect)
}

/// With Command or Ctrl, these mean the same in nearly every app: select, copy, find, open, save, undo and so on.
const USUAL_LETTERS: &str = "abcfghilnopqrstuvwxyz";

/// Whether keys mean the same in nearly every app, so that their command needn't be read.
pub fn is_usual(keys: Shortcut, platform: Platform) -> bool {
    let is_letter = |letter: char| USUAL_LETTERS.contains(letter) || !letter.is_alphabetic();
    match keys.key {
        Key::Char(letter) => {
            keys.modifiers.difference(SHIFT) == Modifiers::primary(platform) && is_letter(letter)
        }
        Key::Function(_) => false,
        _ => true,
    }
}

/// Whether keys are a command that each app binds as it likes, such as Ctrl+D.
pub fn is_apps_own(keys: Shortcut, platform: Platform) -> bool {
    matches!(keys.key, Key::Char(_))
        && keys.modifiers.contains(Modifiers::primary(platform))
        && !is_usual(keys, platform)
        && effect(keys, platform).is_none()
}
