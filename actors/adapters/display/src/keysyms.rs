//! The symbols that XKB has for keys.

use ploy_runtime::keys::{Key, Modifiers};

pub type Keysym = u32;

pub const ESCAPE: Keysym = 0xff1b;
pub const SHIFT: Keysym = 0xffe1;
const RETURN: Keysym = 0xff0d;
const TAB: Keysym = 0xff09;
/// Each modifier, its key, and the bit by which apps know it.
const MODIFIERS: [(Modifiers, Keysym, u16); 4] = [
    (Modifiers::CTRL, 0xffe3, 1 << 2),
    (Modifiers::ALT, 0xffe9, 1 << 3),
    (Modifiers::SUPER, 0xffeb, 1 << 6),
    (Modifiers::SHIFT, SHIFT, 1),
];

pub fn modifier_symbols(held: Modifiers) -> impl DoubleEndedIterator<Item = Keysym> {
    MODIFIERS.into_iter().filter(move |it| held.contains(it.0)).map(|(_, symbol, _)| symbol)
}

pub fn modifier_bits(held: Modifiers) -> u16 {
    MODIFIERS.into_iter().filter(|it| held.contains(it.0)).fold(0, |all, it| all | it.2)
}

pub fn character_symbol(character: char) -> Keysym {
    match character {
        '\n' | '\r' => RETURN,
        '\t' => TAB,
        ..='\u{ff}' => character.into(),
        _ => 0x0100_0000 | u32::from(character),
    }
}

pub fn key_symbol(key: Key) -> Keysym {
    match key {
        Key::Char(character) => character_symbol(character),
        Key::Return => RETURN,
        Key::Tab => TAB,
        Key::Space => character_symbol(' '),
        Key::Escape => ESCAPE,
        Key::Backspace => 0xff08,
        Key::Delete => 0xffff,
        Key::Insert => 0xff63,
        Key::Home => 0xff50,
        Key::End => 0xff57,
        Key::PageUp => 0xff55,
        Key::PageDown => 0xff56,
        Key::Left => 0xff51,
        Key::Up => 0xff52,
        Key::Right => 0xff53,
        Key::Down => 0xff54,
        Key::Menu => 0xff67,
        Key::Function(number) => 0xffbd + u32::from(number),
    }
}
