//! The keyboard under the person's own fingers, which is not the one that simulated keys come from.

use x11rb::connection::RequestConnection;
use x11rb::protocol::xinput::{self, ConnectionExt as _};
use x11rb::protocol::xkb::{ConnectionExt as _, Control, SetControlsRequest};
use x11rb::protocol::xproto::{ConnectionExt as _, KeyButMask};
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::rust_connection::RustConnection;

use crate::Desktop;

const CORE_KEYBOARD: u16 = 0x100;

pub struct Keyboard {
    x: RustConnection,
    device: u8,
}

impl Keyboard {
    pub const ESCAPE: u8 = 9;
    pub const CONTROL: u8 = 37;
    pub const SHIFT: u8 = 50;
    pub const CAPS_LOCK: u8 = 66;
    pub const NUM_LOCK: u8 = 77;
    pub const SLOW_AND_BOUNCE_KEYS: u32 = 0b110;
    pub const STICKY_KEYS: u32 = 0b1000;

    pub fn of(desktop: &Desktop) -> Self {
        Self::named(desktop, b"Xvfb keyboard")
    }

    /// Holds or lets go of the left button of the person's own mouse.
    pub fn hold_mouse(desktop: &Desktop, down: bool) {
        let event =
            if down { xinput::DEVICE_BUTTON_PRESS_EVENT } else { xinput::DEVICE_BUTTON_RELEASE_EVENT };
        Self::named(desktop, b"Xvfb mouse").send(&[(event, 1)]);
    }

    fn named(desktop: &Desktop, name: &[u8]) -> Self {
        let (x, _) = RustConnection::connect(Some(&desktop.env()["DISPLAY"])).unwrap();
        let devices = x.xinput_xi_query_device(xinput::Device::ALL).unwrap().reply().unwrap().infos;
        let device = devices.iter().find(|device| device.name == name).unwrap().deviceid;
        Self { x, device: device.try_into().unwrap() }
    }

    /// Its number, as `setxkbmap -device` takes it.
    pub fn device(&self) -> String {
        self.device.to_string()
    }

    pub fn press(&self, key: u8) {
        self.send(&[(xinput::DEVICE_KEY_PRESS_EVENT, key)]);
    }

    pub fn release(&self, key: u8) {
        self.send(&[(xinput::DEVICE_KEY_RELEASE_EVENT, key)]);
    }

    /// Presses and releases each in turn, with no time between them.
    pub fn tap(&self, keys: &[u8]) {
        let both = |&key| [(xinput::DEVICE_KEY_PRESS_EVENT, key), (xinput::DEVICE_KEY_RELEASE_EVENT, key)];
        self.send(&keys.iter().flat_map(both).collect::<Vec<_>>());
    }

    fn send(&self, events: &[(u8, u8)]) {
        let first = self.x.extension_information(xinput::X11_EXTENSION_NAME).unwrap().unwrap().first_event;
        let send =
            |&(event, key)| self.x.xtest_fake_input(first + event, key, 0, 0, 0, 0, self.device).unwrap();
        events.iter().map(send).collect::<Vec<_>>().into_iter().for_each(|sent| sent.check().unwrap());
    }

    /// Whether any key or mouse button is down, whoever pressed it.
    pub fn anything_is_held(&self) -> bool {
        self.x.query_keymap().unwrap().reply().unwrap().keys != [0; 32]
            || self.state().contains(KeyButMask::BUTTON1)
    }

    pub fn caps_lock_is_on(&self) -> bool {
        self.state().contains(KeyButMask::LOCK)
    }

    /// Gives the mouse's first buttons these meanings, as `xmodmap` does.
    pub fn map_buttons(&self, first: &[u8]) {
        let mut map = self.x.get_pointer_mapping().unwrap().reply().unwrap().map;
        map[..first.len()].copy_from_slice(first);
        self.x.set_pointer_mapping(&map).unwrap().reply().unwrap();
    }

    /// Turns on XKB controls, such as sticky keys.
    pub fn enable(&self, controls: u32) {
        self.x.xkb_use_extension(1, 0).unwrap().reply().unwrap();
        let request = SetControlsRequest {
            device_spec: CORE_KEYBOARD,
            affect_enabled_controls: controls.into(),
            enabled_controls: controls.into(),
            change_controls: Control::CONTROLS_ENABLED,
            ..SetControlsRequest::default()
        };
        self.x.send_trait_request_without_reply(request).unwrap().check().unwrap();
    }

    /// The XKB controls that are on, and the locked modifiers and group.
    pub fn set_up(&self) -> (u32, u16, u8) {
        self.x.xkb_use_extension(1, 0).unwrap().reply().unwrap();
        let state = self.x.xkb_get_state(CORE_KEYBOARD).unwrap().reply().unwrap();
        let controls = self.x.xkb_get_controls(CORE_KEYBOARD).unwrap().reply().unwrap().enabled_controls;
        (controls.into(), state.locked_mods.into(), state.locked_group.into())
    }

    fn state(&self) -> KeyButMask {
        let root = x11rb::connection::Connection::setup(&self.x).roots[0].root;
        self.x.query_pointer(root).unwrap().reply().unwrap().mask
    }
}
