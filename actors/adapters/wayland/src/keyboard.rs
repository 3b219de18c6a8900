//! A virtual keyboard, as wlroots offers. It has a layout of its own, so it can type any character.

use std::os::fd::AsFd;
use std::time::Instant;

use ploy_display::keysyms::{Keysym, modifier_bits};
use ploy_runtime::keys::Modifiers;
use ploy_runtime::text::Fault;
use wayland_client::protocol::wl_keyboard::KeymapFormat;
use wayland_protocols_misc::zwp_virtual_keyboard_v1::client::zwp_virtual_keyboard_v1::ZwpVirtualKeyboardV1;

use crate::compositor::shared;

/// The rows of the US layout: the first key's code, and what the keys give without Shift and with it. Browsers go by the
/// codes too, so the keys stay where they are known to be.
const ROWS: [(u32, &str, &str); 5] = [
    (2, "1234567890-=", "!@#$%^&*()_+"),
    (16, "qwertyuiop[]", "QWERTYUIOP{}"),
    (30, "asdfghjkl;'`", "ASDFGHJKL:\"~"),
    (43, "\\zxcvbnm,./", "|ZXCVBNM<>?"),
    (57, " ", ""),
];
/// Runs of other keys: the first symbol, and the codes of it and of those that follow it.
const RUNS: [(Keysym, &[u32]); 8] = [
    (0xff08, &[14, 15]),
    (0xff0d, &[28]),
    (0xff1b, &[1]),
    (0xff50, &[102, 105, 103, 106, 108, 104, 109, 107]),
    (0xff63, &[110]),
    (0xff67, &[127]),
    (0xffbe, &[59, 60, 61, 62, 63, 64, 65, 66, 67, 68, 87, 88]),
    (0xffff, &[111]),
];
/// The rows whose third level is lent to other characters: XKB's name, the first code, and how many.
const LENT_ROWS: [(&str, u32, u32); 3] = [("AE", 2, 12), ("AD", 16, 12), ("AC", 30, 11)];
const THIRD_LEVEL: u16 = 1 << 7;
/// Each modifier's bit and its key. Xwayland goes by the keys, and other apps by the bits.
const MODIFIER_KEYS: [(u16, u32); 5] =
    [(1, 42), (1 << 2, 29), (1 << 3, 56), (1 << 6, 125), (THIRD_LEVEL, 84)];

pub struct Keyboard {
    device: ZwpVirtualKeyboardV1,
    lent: Vec<Keysym>,
    made: Instant,
}

fn lent_keys() -> impl Iterator<Item = (String, u32)> {
    LENT_ROWS
        .into_iter()
        .flat_map(|(row, first, count)| (0..count).map(move |at| (format!("{row}{:02}", at + 1), first + at)))
}

impl Keyboard {
    pub fn new(device: ZwpVirtualKeyboardV1) -> Result<Self, Fault> {
        let keyboard = Self { device, lent: Vec::new(), made: Instant::now() };
        keyboard.upload().map(|()| keyboard)
    }

    /// The key that gives a symbol, and the modifiers that it takes.
    fn find(&self, symbol: Keysym) -> Option<(u32, u16)> {
        let in_row = |(first, plain, shifted): (u32, &str, &str)| {
            let code = |row: &str| {
                (first..).zip(row.chars()).find(|key| u32::from(key.1) == symbol).map(|key| key.0)
            };
            code(plain).map(|code| (code, 0)).or(code(shifted).map(|code| (code, 1)))
        };
        let in_run =
            |(first, codes): (Keysym, &[u32])| Some((*codes.get(symbol.checked_sub(first)? as usize)?, 0));
        let lent = || {
            lent_keys().zip(&self.lent).find(|it| *it.1 == symbol).map(|((_, code), _)| (code, THIRD_LEVEL))
        };
        ROWS.into_iter().find_map(in_row).or_else(|| RUNS.into_iter().find_map(in_run)).or_else(lent)
    }

    /// Makes sure that some key gives the first of these symbols, and the next ones while at it. It tells whether the
    /// layout had to change.
    pub fn prepare(&mut self, coming: impl Iterator<Item = Keysym>) -> Result<bool, Fault> {
        let mut coming = coming.peekable();
        if coming.peek().is_none_or(|&next| self.find(next).is_some()) {
            return Ok(false);
        }
        let room = lent_keys().count();
        self.lent.clear();
        for symbol in coming {
            if self.lent.len() < room && self.find(symbol).is_none() {
                self.lent.push(symbol);
            }
        }
        self.upload().map(|()| true)
    }

    fn upload(&self) -> Result<(), Fault> {
        let key = |((name, _), symbol)| {
            format!(
                r#"key <{name}> {{ type = "FOUR_LEVEL", [ NoSymbol, NoSymbol, {symbol:#x}, {symbol:#x} ] }};"#
            )
        };
        let lent: String = lent_keys().zip(&self.lent).map(key).collect();
        let layout = format!(
            r#"xkb_keymap {{ xkb_keycodes {{ include "evdev" }}; xkb_types {{ include "complete" }};
            xkb_compat {{ include "complete" }}; xkb_symbols {{ include "pc+us" {lent} }}; }};{}"#,
            '\0'
        );
        self.device.keymap(
            KeymapFormat::XkbV1.into(),
            shared(layout.as_bytes())?.as_fd(),
            layout.len() as u32,
        );
        Ok(())
    }

    /// For a symbol that has been [prepared](Self::prepare).
    pub fn strike(&self, symbol: Keysym, modifiers: Modifiers) {
        if let Some((code, level)) = self.find(symbol) {
            self.holding(modifier_bits(modifiers) | level, || {
                [1, 0].into_iter().for_each(|state| self.key(code, state))
            });
        }
    }

    pub fn holding(&self, bits: u16, work: impl FnOnce()) {
        let keys = || MODIFIER_KEYS.into_iter().filter(|key| bits & key.0 != 0).map(|key| key.1);
        keys().for_each(|code| self.key(code, 1));
        self.device.modifiers(bits.into(), 0, 0, 0);
        work();
        keys().rev().for_each(|code| self.key(code, 0));
        self.device.modifiers(0, 0, 0, 0);
    }

    fn key(&self, code: u32, state: u32) {
        self.device.key(self.made.elapsed().as_millis() as u32, code, state);
    }
}
