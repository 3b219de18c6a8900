//! A virtual pointer, as wlroots offers. It can be aimed only where the compositor tells where windows are.

use std::time::Instant;

use ploy_runtime::action::{Direction, MouseButton};
use ploy_runtime::screen::{Point, Rect};
use wayland_client::protocol::wl_pointer::{Axis, AxisSource, ButtonState};
use wayland_protocols_wlr::virtual_pointer::v1::client::zwlr_virtual_pointer_v1::ZwlrVirtualPointerV1;

/// What a wheel's notch scrolls.
const NOTCH: f64 = 15.0;

pub struct Pointer {
    device: ZwlrVirtualPointerV1,
    made: Instant,
}

impl Pointer {
    pub fn new(device: ZwlrVirtualPointerV1) -> Self {
        Self { device, made: Instant::now() }
    }

    fn time(&self) -> u32 {
        self.made.elapsed().as_millis() as u32
    }

    /// `layout` is the area of all the screens.
    pub fn move_to(&self, point: Point, layout: Rect) {
        let (x, y) = (point.x.abs_diff(layout.x), point.y.abs_diff(layout.y));
        self.device.motion_absolute(
            self.time(),
            x,
            y,
            layout.width.unsigned_abs(),
            layout.height.unsigned_abs(),
        );
        self.device.frame();
    }

    pub fn button(&self, button: MouseButton, is_down: bool) {
        let code = match button {
            MouseButton::Left => 0x110,
            MouseButton::Right => 0x111,
        };
        self.device.button(
            self.time(),
            code,
            if is_down { ButtonState::Pressed } else { ButtonState::Released },
        );
        self.device.frame();
    }

    pub fn turn_wheel(&self, direction: Direction) {
        let (axis, notches) = match direction {
            Direction::Up => (Axis::VerticalScroll, -1),
            Direction::Down => (Axis::VerticalScroll, 1),
            Direction::Left => (Axis::HorizontalScroll, -1),
            Direction::Right => (Axis::HorizontalScroll, 1),
        };
        self.device.axis_source(AxisSource::Wheel);
        self.device.axis_discrete(self.time(), axis, NOTCH * f64::from(notches), notches);
        self.device.frame();
    }
}
