//! Typing text and pressing shortcuts, whatever the layout.

use std::time::Duration;

use ploy_display::keysyms::{character_symbol, key_symbol, modifier_symbols};
use ploy_ports::faults::no_such_key;
use ploy_ports::platform::{Guard, Halt, Typist};
use ploy_runtime::keys::{Key, Modifiers, Shortcut};
use ploy_runtime::text::Fault;
use x11rb::protocol::xkb::{BoolCtrl, Group};
use x11rb::protocol::xproto::{
    ConnectionExt as _, EventMask, KEY_PRESS_EVENT, KEY_RELEASE_EVENT, KeyPressEvent, Keycode, Keysym,
    ModMask, Window,
};

use super::keymap::{Keymap, Stroke};
use super::link::{Link, failed};
use super::modifiers::{NUM_LOCK, mask};
use super::sender::Sender;

const SCROLL_LOCK: Keysym = 0xff14;
/// How long a lent key stays lent when the app doesn't say that it has read it.
const LOAN_GRACE: Duration = Duration::from_millis(200);

/// Super, and a modifier that GTK ignores, which keeps the key from being one of the window manager's shortcuts.
pub(super) fn shield() -> ModMask {
    ModMask::M4 | ModMask::M3
}

/// Tells a window of a key going down, which for the server never does, and so doesn't repeat.
fn press_only(link: &Link, window: Window, key: Keycode) -> Result<(), Fault> {
    let press = KeyPressEvent {
        response_type: KEY_PRESS_EVENT,
        detail: key,
        root: link.root,
        event: window,
        same_screen: true,
        ..KeyPressEvent::default()
    };
    link.x.send_event(false, window, EventMask::NO_EVENT, press).map(drop).map_err(failed)
}

pub(super) fn events(stroke: &Stroke) -> Vec<(u8, u8)> {
    let keys = stroke.held.iter().chain([&stroke.key]);
    let presses = keys.clone().map(|&key| (KEY_PRESS_EVENT, key));
    presses.chain(keys.rev().map(|&key| (KEY_RELEASE_EVENT, key))).collect()
}

pub(super) struct Keyboard<'a, 'b> {
    input: &'a mut Sender<'b>,
    keymap: Keymap,
    group: Group,
    /// Sticky keys may turn themselves off when two keys are down at once.
    is_sticky: bool,
}

impl Sender<'_> {
    /// Runs `keys` with Caps Lock off, and leaves the locks and the layout as they were.
    pub fn with_keyboard(
        &mut self,
        keys: impl FnOnce(&mut Keyboard) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let (keymap, controls) = (Keymap::read(&self.link)?, self.link.controls()?);
        self.without_locks(NUM_LOCK, |input, group| {
            input.link.pause_filters(controls)?;
            let is_sticky = controls.contains(BoolCtrl::STICKY_KEYS);
            let mut keyboard = Keyboard { input, keymap, group, is_sticky };
            let result = keys(&mut keyboard);
            let restored = keyboard.end_loan();
            keyboard.input.link.resume_filters()?;
            result.and(restored.map_err(Halt::from))
        })
    }
}

impl Keyboard<'_, '_> {
    /// One key at a time, so that a stop or a dialog finds no keys on their way.
    pub fn type_text(&mut self, text: &str, typist: &mut dyn Typist) -> Result<(), Halt> {
        let mut rest = text;
        while let Some(next) = rest.chars().next() {
            if !rest.starts_with("\r\n") {
                self.prepare(rest.chars().map(character_symbol))?;
                self.input.catch_up()?;
                let key = if next == '\r' { '\n' } else { next };
                typist.admit(key)?;
                self.strike(character_symbol(key), Modifiers::empty(), typist.guard(key))?;
            }
            self.input.typed += 1;
            rest = &rest[next.len_utf8()..];
            let run = typist.run_in(rest);
            if !run.is_empty() {
                self.input.catch_up()?;
                self.input.check_front()?;
                if typist.insert(run)? {
                    self.input.typed += run.chars().count() as u32;
                    rest = &rest[run.len()..];
                }
            }
        }
        Ok(())
    }

    pub fn press(&mut self, shortcut: Shortcut, guard: Guard) -> Result<(), Halt> {
        let symbol = key_symbol(shortcut.key);
        // Ctrl+S must work under a Russian layout too, but a symbol that no keyboard has is a mistake.
        if let Key::Char(character) = shortcut.key
            && !character.is_ascii_graphic()
            && !character.is_alphabetic()
            && !self.keymap.has(symbol, self.group)
        {
            return Err(no_such_key().into());
        }
        self.prepare(std::iter::once(symbol))?;
        // A frozen app would act on the keys long after Ploy had moved on.
        self.input.catch_up()?;
        self.strike(symbol, shortcut.modifiers, guard)
    }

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

    fn strike(&mut self, symbol: Keysym, modifiers: Modifiers, guard: Guard) -> Result<(), Halt> {
        let (keymap, window, is_sticky) = (&self.keymap, self.input.window, self.is_sticky);
        // The person may switch between the layout's groups at any time.
        self.input.send_by(|link, state| {
            let mut stroke = keymap.stroke(symbol, state.group).ok_or_else(no_such_key)?;
            let wanted = mask(modifiers) | ModMask::from(keymap.bits(&stroke.held));
            let keys: Vec<_> = modifier_symbols(modifiers).filter_map(|it| keymap.modifier_key(it)).collect();
            stroke.held.retain(|key| !keys.contains(key));
            stroke.held.splice(..0, keys);
            // Real keys are best, as an app may wait for one to come up. Where none would do, a lock stands in.
            let has_keys = !is_sticky && keymap.combine(&stroke.held, state.group) == Some(wanted.into());
            let locked = |modifiers| {
                link.lock(modifiers, modifiers)?;
                link.simulate(KEY_PRESS_EVENT, stroke.key)?;
                link.simulate(KEY_RELEASE_EVENT, stroke.key)?;
                link.unlock(modifiers)
            };
            // Window managers look past Scroll Lock, which some layouts put on the shield's second modifier.
            let can_shield = || {
                keymap.modifier_key(SCROLL_LOCK).is_none()
                    && keymap.gives(stroke.key, symbol, state.group, shield().into())
            };
            let is_plain = u16::from(wanted) == 0;
            match guard {
                Guard::NoRelease if is_plain => press_only(link, window, stroke.key),
                Guard::Shield if is_plain && can_shield() => locked(shield()),
                _ if !is_plain && !has_keys => locked(wanted),
                _ => events(&stroke).into_iter().try_for_each(|(kind, key)| link.simulate(kind, key)),
            }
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
