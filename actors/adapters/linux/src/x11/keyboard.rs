//! Typing text and pressing shortcuts, whatever the layout.

use std::time::Duration;

use ploy_actors::desktop::faults::no_such_key;
use ploy_actors::desktop::typing::check_text;
use ploy_actors::ports::Stop;
use ploy_runtime::act::Performed;
use ploy_runtime::keys::{Key, Modifiers, Shortcut};
use ploy_runtime::screen::WindowId;
use ploy_runtime::text::Fault;
use x11rb::protocol::xkb::{ConnectionExt as _, Group};
use x11rb::protocol::xproto::{KEY_PRESS_EVENT, KEY_RELEASE_EVENT, Keycode, Keysym, ModMask};

use super::Display;
use super::input::{CORE_KEYBOARD, Halt, Input};
use super::keymap::{Keymap, SHIFT, Stroke};
use super::link::{Link, failed, reply};

pub(super) const ESCAPE: Keysym = 0xff1b;
const RETURN: Keysym = 0xff0d;
const TAB: Keysym = 0xff09;
const MODIFIER_SYMBOLS: [(Modifiers, Keysym); 4] = [
    (Modifiers::CTRL, 0xffe3),
    (Modifiers::ALT, 0xffe9),
    (Modifiers::SUPER, 0xffeb),
    (Modifiers::SHIFT, SHIFT),
];
/// Num Lock changes only the keypad, which is never used.
const NUM_LOCK: ModMask = ModMask::M2;
/// How long a lent key stays lent when the app doesn't say that it has read it.
const LOAN_GRACE: Duration = Duration::from_millis(200);

/// Watches over a text on its way, and may spare some of it the keys. It is asked once the app has read the last key.
pub trait Escort {
    /// Whether a character's key may go.
    fn admit(&mut self, next: char) -> Result<(), Fault>;

    /// The start of `rest` that might go in without keys.
    fn run_in<'t>(&self, _rest: &'t str) -> &'t str {
        ""
    }

    /// Whether it put that run in.
    fn insert(&mut self, _run: &str) -> Result<bool, Fault> {
        Ok(false)
    }
}

impl<F: FnMut(char) -> Result<(), Fault>> Escort for F {
    fn admit(&mut self, next: char) -> Result<(), Fault> {
        self(next)
    }
}

fn character_symbol(character: char) -> Keysym {
    match character {
        '\n' | '\r' => RETURN,
        '\t' => TAB,
        ..='\u{ff}' => character.into(),
        _ => 0x0100_0000 | u32::from(character),
    }
}

fn key_symbol(key: Key) -> Keysym {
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

impl Display {
    /// Types a text exactly, one key at a time, so that a stop or a dialog finds no keys on their way.
    pub fn type_text(
        &self,
        window: WindowId,
        text: &str,
        stop: &Stop,
        escort: &mut impl Escort,
    ) -> Performed {
        if let Err(fault) = check_text(text) {
            return Performed::NotSent(fault);
        }
        self.with_keyboard(window, stop, |keyboard| {
            let mut rest = text;
            while let Some(next) = rest.chars().next() {
                if !rest.starts_with("\r\n") {
                    keyboard.prepare(rest.chars().map(character_symbol))?;
                    keyboard.input.catch_up()?;
                    escort.admit(if next == '\r' { '\n' } else { next })?;
                    keyboard.strike(character_symbol(next), &[])?;
                }
                keyboard.input.typed += 1;
                rest = &rest[next.len_utf8()..];
                let run = escort.run_in(rest);
                if !run.is_empty() {
                    keyboard.input.catch_up()?;
                    keyboard.input.check_front()?;
                    if escort.insert(run)? {
                        keyboard.input.typed += run.chars().count() as u32;
                        rest = &rest[run.len()..];
                    }
                }
            }
            Ok(())
        })
    }

    /// Presses a shortcut by the symbol on its key, and not by where that key is on some other layout.
    pub fn press(&self, window: WindowId, shortcut: Shortcut, stop: &Stop) -> Performed {
        self.with_keyboard(window, stop, |keyboard| {
            let symbol = key_symbol(shortcut.key);
            // Ctrl+S must work under a Russian layout too, but a symbol that no keyboard has is a mistake.
            if let Key::Char(character) = shortcut.key
                && !character.is_ascii_graphic()
                && !character.is_alphabetic()
                && !keyboard.keymap.has(symbol, keyboard.group)
            {
                return Err(no_such_key().into());
            }
            let wanted =
                MODIFIER_SYMBOLS.iter().filter(|(modifier, _)| shortcut.modifiers.contains(*modifier));
            let held: Option<Vec<_>> =
                wanted.map(|&(_, symbol)| keyboard.keymap.modifier_key(symbol)).collect();
            let held = held.ok_or_else(no_such_key)?;
            keyboard.prepare(std::iter::once(symbol))?;
            // A frozen app would act on the keys long after Ploy had moved on.
            keyboard.input.catch_up()?;
            keyboard.strike(symbol, &held)
        })
    }

    /// Runs `keys` with Caps Lock off, and leaves the locks and the layout as they were.
    fn with_keyboard(
        &self,
        window: WindowId,
        stop: &Stop,
        keys: impl FnOnce(&mut Keyboard) -> Result<(), Halt>,
    ) -> Performed {
        self.send(window, stop, |input| {
            let keymap = Keymap::read(&input.link)?;
            let state = reply(input.link.x.xkb_get_state(CORE_KEYBOARD))?;
            let locks = state.locked_mods.remove(NUM_LOCK);
            lock(&input.link, locks, ModMask::from(0u16))?;
            let mut keyboard = Keyboard { input, keymap, group: state.group };
            let result = keys(&mut keyboard);
            let restored = keyboard.end_loan();
            lock(&input.link, locks, locks)?;
            input.link.sync()?;
            result.and(restored.map_err(Halt::from))
        })
    }
}

/// Sets some of the locked modifiers.
fn lock(link: &Link, affected: ModMask, locked: ModMask) -> Result<(), Fault> {
    let none = ModMask::from(0u16);
    let request =
        link.x.xkb_latch_lock_state(CORE_KEYBOARD, affected, locked, false, Group::M1, none, false, 0);
    request.map(drop).map_err(failed)
}

pub(super) fn events(stroke: &Stroke) -> Vec<(u8, u8)> {
    let keys = stroke.held.iter().chain([&stroke.key]);
    let presses = keys.clone().map(|&key| (KEY_PRESS_EVENT, key));
    presses.chain(keys.rev().map(|&key| (KEY_RELEASE_EVENT, key))).collect()
}

struct Keyboard<'a, 'b> {
    input: &'a mut Input<'b>,
    keymap: Keymap,
    group: Group,
}

impl Keyboard<'_, '_> {
    /// Makes sure that some key gives the first of these symbols, and the next ones while at it.
    fn prepare(&mut self, mut coming: impl Iterator<Item = Keysym>) -> Result<(), Halt> {
        let Some(next) = coming.next().filter(|&next| self.keymap.stroke(next, self.group).is_none()) else {
            return Ok(());
        };
        if self.keymap.is_changed() {
            self.input.catch_up()?;
            self.outwait_silent_app()?;
        }
        let lacking: Vec<_> = coming.filter(|&symbol| !self.keymap.has(symbol, self.group)).collect();
        Ok(self.keymap.lend(&self.input.link, std::iter::once(next).chain(lacking))?)
    }

    fn strike(&mut self, symbol: Keysym, modifiers: &[Keycode]) -> Result<(), Halt> {
        let keymap = &self.keymap;
        // The person may switch between the layout's groups at any time.
        self.input.send(|_, state| {
            let mut stroke = keymap.stroke(symbol, state.group).ok_or_else(no_such_key)?;
            stroke.held.retain(|key| !modifiers.contains(key));
            stroke.held.splice(..0, modifiers.iter().copied());
            Ok(events(&stroke))
        })
    }

    /// An app looks a key up when it reads it, so a loan must last until then.
    fn end_loan(&mut self) -> Result<(), Fault> {
        if !self.keymap.is_changed() {
            return Ok(());
        }
        if self.input.catch_up().is_err() {
            self.input.await_app(LOAN_GRACE, || false)?;
        }
        self.outwait_silent_app()?;
        self.keymap.restore(&self.input.link)
    }

    fn outwait_silent_app(&mut self) -> Result<(), Fault> {
        if self.input.answers_pings { Ok(()) } else { self.input.pause(LOAN_GRACE) }
    }
}
