//! The pointer: a virtual one, as wlroots offers, or else the portal's. It can be aimed only where the compositor tells
//! where windows are.

use std::thread::sleep;
use std::time::{Duration, Instant};

use ploy_display::keysyms::modifier_bits;
use ploy_ports::faults::outside_window;
use ploy_ports::platform::{Person, lock};
use ploy_runtime::action::{Direction, MouseButton};
use ploy_runtime::keys::Modifiers;
use ploy_runtime::screen::{Point, Rect};
use ploy_runtime::text::Fault;
use wayland_client::protocol::wl_pointer::{Axis, AxisSource, ButtonState};
use wayland_protocols_wlr::virtual_pointer::v1::client::zwlr_virtual_pointer_v1::ZwlrVirtualPointerV1;

use crate::compositor::unheard;
use crate::display::{Link, Wayland};
use crate::pointer_place;
use crate::sender::{DEVICE_DELAY, Devices, PORTAL_DELAY};

/// What a wheel's notch scrolls.
const NOTCH: f64 = 15.0;
const ARRIVAL_LIMIT: Duration = Duration::from_millis(500);
const ARRIVAL_CHECK: Duration = Duration::from_millis(2);

#[derive(Clone, Copy)]
pub enum Motion {
    To(Point),
    Button(MouseButton, bool),
    Notch(Direction),
}

/// The way to a point, by the one beside it. A jump alone shows no tooltip, and when it enters an Xwayland window, the
/// next press or notch there lands as far again.
pub fn arrival(point: Point) -> [Motion; 2] {
    let x = if point.x > 0 { point.x - 1 } else { point.x + 1 };
    [Motion::To(Point { x, ..point }), Motion::To(point)]
}

pub struct Pointer {
    device: ZwlrVirtualPointerV1,
    made: Instant,
}

fn code(button: MouseButton) -> u32 {
    match button {
        MouseButton::Left => 0x110,
        MouseButton::Right => 0x111,
    }
}

fn wheel(direction: Direction) -> (Axis, i32) {
    match direction {
        Direction::Up => (Axis::VerticalScroll, -1),
        Direction::Down => (Axis::VerticalScroll, 1),
        Direction::Left => (Axis::HorizontalScroll, -1),
        Direction::Right => (Axis::HorizontalScroll, 1),
    }
}

impl Pointer {
    /// `layout` is the area of all the screens.
    fn make(&self, motion: Motion, layout: Rect) {
        let time = self.made.elapsed().as_millis() as u32;
        match motion {
            Motion::To(point) => {
                let (x, y) = (point.x.abs_diff(layout.x), point.y.abs_diff(layout.y));
                self.device.motion_absolute(
                    time,
                    x,
                    y,
                    layout.width.unsigned_abs(),
                    layout.height.unsigned_abs(),
                );
            }
            Motion::Button(button, true) => self.device.button(time, code(button), ButtonState::Pressed),
            Motion::Button(button, false) => self.device.button(time, code(button), ButtonState::Released),
            Motion::Notch(direction) => {
                let (axis, notches) = wheel(direction);
                self.device.axis_source(AxisSource::Wheel);
                self.device.axis_discrete(time, axis, NOTCH * f64::from(notches), notches);
            }
        }
        self.device.frame();
    }
}

impl Wayland {
    /// Works the pointer, whatever is under it.
    pub(crate) fn move_pointer(&self, motions: &[Motion], held: Modifiers) -> Result<(), Fault> {
        let link = self.link()?;
        let Some(manager) = &link.pointers else {
            let bus = self.bus()?;
            let each = || motions.iter().try_for_each(|&motion| self.through_portal(&link, motion));
            return link.activity.sending(PORTAL_DELAY, || self.portal.holding(&bus, held, each));
        };
        let (area, Devices { pointer, keyboard, .. }) = (link.layout()?.area, &mut *lock(&link.devices));
        let pointer = pointer.get_or_insert_with(|| {
            let device = manager.create_virtual_pointer(Some(&link.seat), &link.compositor.queue, unheard());
            link.compositor.flush().ok();
            sleep(DEVICE_DELAY);
            Pointer { device, made: Instant::now() }
        });
        let each = || motions.iter().for_each(|&motion| pointer.make(motion, area));
        link.send(|| match keyboard.as_ref().filter(|_| !held.is_empty()) {
            Some(keyboard) => keyboard.holding(modifier_bits(held), each),
            None => each(),
        })
    }

    /// Where the pointer was before Ploy moved it, unless the person has used it since.
    pub(crate) fn take_found_pointer(&self) -> Option<(Instant, Point)> {
        let found = lock(&self.link().ok()?.devices).found.take();
        found.filter(|(at, _)| self.last_input() < Some(*at))
    }

    /// Before a virtual pointer moves. The portal's desktops tell the pointer's place by themselves.
    pub(crate) fn find_pointer(&self) -> Result<(), Fault> {
        let link = self.link()?;
        let find = || -> Result<_, Fault> {
            // This makes the virtual one, so the seat has a pointer.
            self.move_pointer(&[], Modifiers::empty())?;
            Ok((Instant::now(), pointer_place::find(&self.socket, &link.layout()?)?))
        };
        if link.pointers.is_some() {
            let found = self.take_found_pointer().map_or_else(find, Ok)?;
            lock(&link.devices).found = Some(found);
        }
        Ok(())
    }

    fn through_portal(&self, link: &Link, motion: Motion) -> Result<(), Fault> {
        let bus = &*self.bus()?;
        match motion {
            Motion::Button(button, is_down) => {
                self.portal.notify(bus, "NotifyPointerButton", code(button).cast_signed(), u32::from(is_down))
            }
            Motion::Notch(direction) => {
                let (axis, notches) = wheel(direction);
                self.portal.notify(bus, "NotifyPointerAxisDiscrete", u32::from(axis), notches)
            }
            // The portal takes a place only along with a recording of the screen, so this goes by the distance.
            Motion::To(point) => {
                let from = link.layout()?.pointer.ok_or_else(outside_window)?;
                let [across, down] = [point.x - from.x, point.y - from.y].map(f64::from);
                self.portal.notify(bus, "NotifyPointerMotion", across, down)?;
                let deadline = Instant::now() + ARRIVAL_LIMIT;
                while link.layout()?.pointer != Some(point) {
                    (Instant::now() < deadline).then(|| sleep(ARRIVAL_CHECK)).ok_or_else(outside_window)?;
                }
                Ok(())
            }
        }
    }
}
