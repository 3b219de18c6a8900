//! Which key events give a text or a shortcut. A key code is a position, whose meaning is the layout's.

#[cfg(test)]
mod tests;

use ploy_ports::faults::no_such_key;
use ploy_runtime::keys::{Key, Modifiers, Shortcut};
use ploy_runtime::text::Fault;

use crate::system::{Event, Layout};

pub const ESCAPE: u16 = 0x35;
/// An event's text is cut after this many UTF-16 units.
const MAX_EVENT_UNITS: usize = 20;
/// An event with text must name some key. Its text overrides the key, and with no modifier down it is no shortcut.
const CARRIER: u16 = 0;
const MODIFIER_KEYS: [(Modifiers, u16); 4] =
    [(Modifiers::CTRL, 0x3B), (Modifiers::ALT, 0x3A), (Modifiers::SHIFT, 0x38), (Modifiers::SUPER, 0x37)];
/// The keys that are in the same place on every layout.
const FIXED_KEYS: [(Key, u16); 14] = [
    (Key::Return, 0x24),
    (Key::Tab, 0x30),
    (Key::Space, 0x31),
    (Key::Backspace, 0x33),
    (Key::Escape, ESCAPE),
    (Key::Home, 0x73),
    (Key::PageUp, 0x74),
    (Key::Delete, 0x75),
    (Key::End, 0x77),
    (Key::PageDown, 0x79),
    (Key::Left, 0x7B),
    (Key::Right, 0x7C),
    (Key::Down, 0x7D),
    (Key::Up, 0x7E),
];
/// F1 to F20.
const FUNCTION_KEYS: [u16; 20] = [
    0x7A, 0x78, 0x63, 0x76, 0x60, 0x61, 0x62, 0x64, 0x65, 0x6D, 0x67, 0x6F, 0x69, 0x6B, 0x71, 0x6A, 0x40,
    0x4F, 0x50, 0x5A,
];

impl Layout {
    fn key(&self, character: char, held: Modifiers) -> Option<u16> {
        self.0.iter().find(|key| (key.1, key.2) == (held, character)).map(|key| key.0)
    }

    /// The key for a character while these modifiers are down, and those that must be down then.
    fn stroke(&self, character: char, modifiers: Modifiers) -> Option<(u16, Modifiers)> {
        let (shift, option) = (Modifiers::SHIFT, Modifiers::ALT);
        // Some layouts move their keys while Command is down.
        let command = modifiers & Modifiers::SUPER;
        if let Some(code) = self.key(character, command) {
            return Some((code, modifiers));
        }
        if modifiers.is_empty() {
            let found = |held| Some((self.key(character, held)?, held));
            return [shift, option, option | shift].into_iter().find_map(found);
        }
        // Shift is how a symbol is reached, but with a letter, or Option with anything, it is another shortcut.
        let shifted = self.key(character, command | shift).or_else(|| self.key(character, shift));
        shifted.filter(|_| !character.is_alphabetic()).map(|code| (code, modifiers | shift))
    }
}

/// The key that a code means on every layout.
pub fn fixed_key(code: u16) -> Option<Key> {
    let function = FUNCTION_KEYS.iter().zip(1..).map(|(&code, number)| (Key::Function(number), code));
    FIXED_KEYS.into_iter().chain(function).find(|key| key.1 == code).map(|key| key.0)
}

fn fixed_code(key: Key) -> Option<u16> {
    (0..0x80).find(|&code| fixed_key(code) == Some(key))
}

/// A whole press, which ends with every key up.
pub fn shortcut(Shortcut { modifiers, key }: Shortcut, layouts: &[Layout]) -> Result<Vec<Event>, Fault> {
    let stroke = match key {
        Key::Char(character) => {
            // Commands work by a key's Latin letter, as under a Russian layout. A bare key would type its own.
            let usable =
                if modifiers.intersects(Modifiers::SUPER | Modifiers::CTRL) { layouts.len() } else { 1 };
            let is_free = |layout: &Layout, code: u16| {
                let command = modifiers & Modifiers::SUPER;
                !layout.0.iter().any(|key| (key.0, key.1) == (code, command) && key.2.is_ascii_graphic())
            };
            layouts.iter().take(usable).enumerate().find_map(|(index, layout)| {
                layout
                    .stroke(character, modifiers)
                    .filter(|&(code, _)| index == 0 || is_free(&layouts[0], code))
            })
        }
        key => fixed_code(key).map(|code| (code, modifiers)),
    };
    let (code, modifiers) = stroke.ok_or_else(no_such_key)?;
    let mut held = Modifiers::empty();
    let wanted = MODIFIER_KEYS.into_iter().filter(|(modifier, _)| modifiers.contains(*modifier));
    let keys = wanted.chain([(Modifiers::empty(), code)]);
    let movements = keys.clone().map(|key| (key, true)).chain(keys.rev().map(|key| (key, false)));
    Ok(movements
        .map(|((modifier, code), down)| {
            held.set(modifier, down);
            Event::Key { code, down, held, text: None }
        })
        .collect())
}

/// A key's press and release, which types a part of a text.
#[derive(Debug, PartialEq, Eq)]
pub struct Stroke {
    pub events: [Event; 2],
    /// How many of the text's characters it stands for.
    pub characters: u32,
    /// Return or Tab, which may send the focus elsewhere.
    pub key: Option<Key>,
}

/// The strokes that type a text exactly, whatever the layout. A text field takes it `in_runs`; anything
/// that handles keys itself, as a calculator or a page does, may read only an event's first character.
pub fn strokes<'a>(
    mut text: &'a str,
    layout: &'a Layout,
    in_runs: bool,
) -> impl Iterator<Item = Stroke> + 'a {
    let is_key = |character: char| matches!(character, '\n' | '\r' | '\t');
    std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let length = if text.starts_with("\r\n") {
            2
        } else if is_key(first) || !in_runs {
            first.len_utf8()
        } else {
            let mut units = 0;
            let fits = |character: &char| {
                units += character.len_utf16();
                units <= MAX_EVENT_UNITS && !is_key(*character)
            };
            text.chars().take_while(fits).map(char::len_utf8).sum()
        };
        let piece;
        (piece, text) = text.split_at(length);
        // An event whose text starts with a line break is lost, so those go as keys.
        let (code, carried) = match first {
            '\n' | '\r' => (fixed_code(Key::Return), None),
            '\t' => (fixed_code(Key::Tab), None),
            _ if in_runs => (None, Some(piece)),
            _ => (layout.key(first, Modifiers::empty()), Some(piece)),
        };
        let (code, held) = (code.unwrap_or(CARRIER), Modifiers::empty());
        let events =
            [true, false].map(|down| Event::Key { code, down, held, text: carried.map(str::to_owned) });
        Some(Stroke {
            events,
            characters: piece.chars().count() as u32,
            key: fixed_key(code).filter(|_| is_key(first)),
        })
    })
}
