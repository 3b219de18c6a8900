//! Clicking, hovering, scrolling and dragging.

use std::time::{Duration, Instant};

use ploy_display::keysyms::ESCAPE;
use ploy_ports::faults::{button_held, outside_window, point_covered};
use ploy_ports::platform::{Halt, REACTION_LIMIT};
use ploy_runtime::fault;
use ploy_runtime::keys::Modifiers;
use ploy_runtime::screen::Point;
use ploy_runtime::text::Fault;
use x11rb::protocol::xinput::{ConnectionExt as _, DeviceType};
use x11rb::protocol::xkb::Group;
use x11rb::protocol::xproto::{
    BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT, ConnectionExt as _, KeyButMask, MOTION_NOTIFY_EVENT, Window,
};
use x11rb::protocol::xtest::ConnectionExt as _;

use super::keyboard::events;
use super::keymap::Keymap;
use super::link::{Link, failed, reply, reply_if_there};
use super::manage::STOP_CHECK;
use super::modifiers::mask;
use super::sender::Sender;

pub(super) const LEFT: u8 = 1;
const DRAG_STEPS: i32 = 12;
/// Toolkits work out what is under a drag between frames, and say nothing when they have.
const DRAG_STEP_PAUSE: Duration = Duration::from_millis(20);
const RAISE_LIMIT: Duration = Duration::from_secs(1);
/// How long a click's modifiers stay on for an app that asks the server for them as it reads the click.
const HOLD_LIMIT: Duration = Duration::from_millis(300);
const RELEASE_CHECK: Duration = Duration::from_millis(1);

impl Sender<'_> {
    pub fn drag(&mut self, from: Point, to: Point) -> Result<(), Halt> {
        let left = self.link.button_for(LEFT)?;
        self.uncover(to)?;
        self.go_to(from)?;
        let window = self.window;
        self.link.note_gesture(window, Some(from))?;
        self.send(|link, _| link.check_reach(window, from).map(|()| vec![(BUTTON_PRESS_EVENT, left)]))?;
        let dropped = self.carry(from, to, left);
        if dropped.is_err() {
            self.link.abandon_drag(window, from)?;
        }
        dropped
    }

    /// Modifiers are locked and not pressed: a modifier's key that comes up with no other key may open a menu, or latch.
    pub fn click(&mut self, point: Point, button: u8, count: u8, held: Modifiers) -> Result<(), Halt> {
        let (window, button, locks) = (self.window, self.link.button_for(button)?, mask(held));
        self.go_to(point)?;
        let mut press = || {
            self.send(|link, _| {
                link.check_reach(window, point)?;
                // The person may have nudged the mouse meanwhile.
                link.move_pointer(point)?;
                link.lock(locks, locks)?;
                Ok([(BUTTON_PRESS_EVENT, button), (BUTTON_RELEASE_EVENT, button)].repeat(count.into()))
            })?;
            self.await_release()?;
            if !held.is_empty() {
                self.await_app(HOLD_LIMIT, || false)?;
            }
            Ok(())
        };
        let result = press();
        self.link.unlock(locks)?;
        result
    }

    /// Toolkits start a tooltip's or a menu's timer at a move within an element, and not as the pointer enters it.
    pub fn hover(&mut self, point: Point) -> Result<(), Halt> {
        self.go_to(Point { x: point.x.saturating_sub(1), ..point })?;
        self.go_to(point)
    }

    /// A window manager that focuses on a click holds the press, and the release behind it, while keys go
    /// past. Until it lets them through, the button counts as down. False if one still is.
    fn await_release(&mut self) -> Result<bool, Fault> {
        let deadline = Instant::now() + RAISE_LIMIT;
        let buttons = KeyButMask::BUTTON1 | KeyButMask::BUTTON3;
        while reply(self.link.x.query_pointer(self.link.root))?.mask.intersects(buttons) {
            if Instant::now() > deadline || self.stop.is_cancelled() {
                return Ok(false);
            }
            self.pause(RELEASE_CHECK)?;
        }
        Ok(true)
    }

    fn go_to(&mut self, point: Point) -> Result<(), Halt> {
        // While a button is down, a click presses nothing, and a move drags what the person holds.
        if !self.await_release()? {
            return Err(button_held().into());
        }
        self.uncover(point)?;
        self.send(|link, _| link.move_pointer(point).map(|()| Vec::new()))?;
        self.catch_up()
    }

    /// A window can have the focus and still lie under another, or under a drag's picture until that has faded.
    fn uncover(&self, point: Point) -> Result<(), Halt> {
        self.link.check_inside(self.window, point)?;
        if self.link.check_reach(self.window, point).is_ok() {
            return Ok(());
        }
        self.link.ask_to_raise(self.window)?;
        let is_fading = self.link.is_drag_picture(self.link.top_at(point)?)?;
        let deadline = Instant::now() + if is_fading { REACTION_LIMIT } else { RAISE_LIMIT };
        while !self.stop.is_cancelled() {
            self.link.next_event(STOP_CHECK)?;
            let reach = self.link.check_reach(self.window, point);
            if reach.is_ok() || Instant::now() > deadline {
                return Ok(reach?);
            }
        }
        Err(Halt::Stopped)
    }

    fn carry(&mut self, from: Point, to: Point, button: u8) -> Result<(), Halt> {
        let between = |from: i32, to: i32, step: i32| from + (to - from) * step.min(DRAG_STEPS) / DRAG_STEPS;
        // The last steps stay on the target, so that it has accepted the drag before the drop.
        for step in 1..=DRAG_STEPS + 10 {
            let point = Point { x: between(from.x, to.x, step), y: between(from.y, to.y, step) };
            self.catch_up()?;
            self.send(|link, _| link.move_pointer(point).map(|()| Vec::new()))?;
            self.pause(DRAG_STEP_PAUSE)?;
        }
        self.catch_up()?;
        self.send(|link, _| link.move_pointer(to).map(|()| vec![(BUTTON_RELEASE_EVENT, button)]))
    }
}

fn coordinates(point: Point) -> Result<(i16, i16), Fault> {
    point.x.try_into().ok().zip(point.y.try_into().ok()).ok_or_else(outside_window)
}

impl Link {
    /// The simulated button that apps get as this one. Its device's map and then the pointer's may swap buttons, for a
    /// left hand or for reversed scrolling.
    fn button_for(&self, meant: u8) -> Result<u8, Fault> {
        let devices = self.devices(DeviceType::SLAVE_POINTER, true)?;
        let device =
            devices.iter().min_by_key(|it| it.attachment).and_then(|it| u8::try_from(it.deviceid).ok());
        let Some(device) = device else { return Ok(meant) };
        let own = reply(self.x.xinput_get_device_button_mapping(device))?.map;
        let core = reply(self.x.get_pointer_mapping())?.map;
        let gives =
            |button: u8| button.checked_sub(1).and_then(|index| core.get(usize::from(index))).copied();
        let found = (1..=u8::MAX).zip(own).find(|&(_, mapped)| gives(mapped).unwrap_or(mapped) == meant);
        found.map(|(button, _)| button).ok_or_else(|| {
            fault!(
                "The mouse's settings have turned off button {meant}. Use the keyboard.",
                "As definições do rato desativaram o botão {meant}. Usa o teclado."
            )
        })
    }

    /// Lets go with nothing dropped.
    pub(super) fn abandon_drag(&self, window: Window, from: Point) -> Result<(), Fault> {
        self.move_pointer(from)?;
        if self.is_in_front(window)?
            && let Some(escape) = Keymap::read(self)?.stroke(ESCAPE, Group::M1)
        {
            events(&escape).into_iter().try_for_each(|(kind, key)| self.simulate(kind, key))?;
        }
        self.simulate(BUTTON_RELEASE_EVENT, self.button_for(LEFT)?)?;
        self.sync()
    }

    pub(super) fn move_pointer(&self, point: Point) -> Result<(), Fault> {
        let (x, y) = coordinates(point)?;
        self.sent.note(MOTION_NOTIFY_EVENT, 0);
        let request =
            self.x.xtest_fake_input(MOTION_NOTIFY_EVENT, 0, x11rb::CURRENT_TIME, self.root, x, y, 0);
        request.map(drop).map_err(failed)
    }

    /// The window manager's title bar counts as outside: its buttons are in no list, so none can be judged.
    fn check_inside(&self, window: Window, point: Point) -> Result<(), Fault> {
        let holds =
            |window| Ok::<_, Fault>(self.bounds(window)()?.is_some_and(|bounds| bounds.contains(point)));
        let inside =
            holds(self.root)? && (holds(window)? || self.is_own_popup(window, self.top_at(point)?)?);
        if inside { Ok(()) } else { Err(outside_window()) }
    }

    /// Fails unless a click there would reach the window, or a menu of its app.
    fn check_reach(&self, window: Window, point: Point) -> Result<(), Fault> {
        let top = self.top_at(point)?;
        if self.lineage(window)?.contains(&top) || self.is_own_popup(window, top)? {
            return Ok(());
        }
        Err(point_covered())
    }

    fn top_at(&self, point: Point) -> Result<Window, Fault> {
        let (x, y) = coordinates(point)?;
        Ok(reply(self.x.translate_coordinates(self.root, self.root, x, y))?.child)
    }

    fn is_own_popup(&self, window: Window, other: Window) -> Result<bool, Fault> {
        let attributes = reply_if_there(self.x.get_window_attributes(other))?;
        Ok(attributes.is_some_and(|attributes| attributes.override_redirect)
            && self.pid(other)? == self.pid(window)?
            && !self.is_drag_picture(other)?)
    }

    /// After a drag that dropped nothing, its picture slides back to the start, and swallows any press on it.
    fn is_drag_picture(&self, window: Window) -> Result<bool, Fault> {
        Ok(self.property(window, self.atoms._NET_WM_WINDOW_TYPE)?.has(self.atoms._NET_WM_WINDOW_TYPE_DND))
    }
}
