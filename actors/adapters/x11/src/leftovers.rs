//! Putting right what a killed Ploy left on the display: buttons and keys that are down, locks, and keys that were lent.
//!
//! A gesture keeps a note on the root window while it lasts, and owns a selection of the same name. The server frees
//! the selection when a process dies, and keeps the note. So a note with no owner is a gesture that never ended.

use ploy_ports::faults::button_held;
use ploy_runtime::screen::Point;
use ploy_runtime::text::Fault;
use x11rb::protocol::xinput::{ConnectionExt as _, DeviceType, InputStateData, XIDeviceInfo};
use x11rb::protocol::xkb::ConnectionExt as _;
use x11rb::protocol::xproto::{
    AtomEnum, BUTTON_RELEASE_EVENT, ConnectionExt as _, KEY_RELEASE_EVENT, ModMask, PropMode, Window,
};
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

use super::keymap::Keymap;
use super::link::{Link, failed, reply};
use super::modifiers::NUM_LOCK;

impl Link {
    /// `drag` is where the button is about to go down, and stay down.
    pub fn note_gesture(&self, window: Window, drag: Option<Point>) -> Result<(), Fault> {
        let (x, note) = (&self.x, self.atoms._PLOY_GESTURE);
        let place = drag.into_iter().flat_map(|from| [from.x, from.y]).map(i32::cast_unsigned);
        let numbers: Vec<u32> = [window].into_iter().chain(place).collect();
        x.set_selection_owner(self.root, note, CURRENT_TIME).map_err(failed)?;
        x.change_property32(PropMode::REPLACE, self.root, note, AtomEnum::CARDINAL, &numbers)
            .map(drop)
            .map_err(failed)
    }

    pub fn end_gesture(&self) -> Result<(), Fault> {
        self.x.delete_property(self.root, self.atoms._PLOY_GESTURE).map_err(failed)?;
        self.sync()
    }

    /// It lets go only of what the simulated devices hold, and never of what is under the person's hand.
    pub fn tidy_up(&self) -> Result<(), Fault> {
        let name = self.atoms._PLOY_GESTURE;
        let note: Vec<u32> = self.property(self.root, name)?.numbers().collect();
        if note.is_empty() || reply(self.x.get_selection_owner(name))?.owner != NONE {
            return Ok(());
        }
        reply(self.x.xkb_use_extension(1, 0))?;
        for key in self.held_by(&self.simulated_keyboards()?)? {
            self.simulate(KEY_RELEASE_EVENT, key)?;
        }
        // A gesture may lock any modifier but Caps Lock and Num Lock.
        self.unlock(ModMask::from(0xffu16).remove(ModMask::LOCK | NUM_LOCK))?;
        self.resume_filters()?;
        Keymap::take_back(self)?;

        let buttons = self.held_by(&self.devices(DeviceType::SLAVE_POINTER, true)?)?;
        // Giving up a drag moves the pointer and presses Esc, which would spoil one of the person's own.
        if !buttons.is_empty() && !self.held_by(&self.devices(DeviceType::SLAVE_POINTER, false)?)?.is_empty()
        {
            return Err(button_held());
        }
        match note[..] {
            [window, x, y] if !buttons.is_empty() => {
                self.abandon_drag(window, Point { x: x.cast_signed(), y: y.cast_signed() })?
            }
            _ => buttons.into_iter().try_for_each(|button| self.simulate(BUTTON_RELEASE_EVENT, button))?,
        }
        self.end_gesture()
    }

    /// The keys and buttons that are down on these very devices.
    fn held_by(&self, devices: &[XIDeviceInfo]) -> Result<Vec<u8>, Fault> {
        let mut held = Vec::new();
        for id in devices.iter().filter_map(|device| u8::try_from(device.deviceid).ok()) {
            for class in reply(self.x.xinput_query_device_state(id))?.classes {
                let bits = match class.data {
                    InputStateData::Key(state) => state.keys,
                    InputStateData::Button(state) => state.buttons,
                    _ => continue,
                };
                held.extend(
                    (0..=u8::MAX).filter(|code| bits[usize::from(code / 8)] & (1 << (code % 8)) != 0),
                );
            }
        }
        Ok(held)
    }
}
