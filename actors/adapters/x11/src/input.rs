//! The input port.

use std::time::{Duration, Instant};

use ploy_ports::Stop;
use ploy_ports::platform::{Answer, Guard, Halt, Input, Offer, Pasting, Typist, lock};
use ploy_runtime::action::{Direction, MouseButton, Performed};
use ploy_runtime::keys::{Modifiers, Shortcut};
use ploy_runtime::screen::{Point, WindowId};
use x11rb::protocol::xproto::ModMask;

use super::display::X11;
use super::link::x_window;
use super::modifiers::NUM_LOCK;
use super::pointer::LEFT;
use super::sender::Sender;

const MIDDLE: u8 = 2;
const RIGHT: u8 = 3;
const MAX_CLICKS: u8 = 3;
const SCROLL_NOTCHES: u8 = 5;
/// Two presses this close in time and in pixels are a double click, which opens what one would select.
const DOUBLE_CLICK_TIME: Duration = Duration::from_millis(520);
const DOUBLE_CLICK_REACH: u32 = 16;

impl Input for X11 {
    fn type_text(&self, window: WindowId, text: &str, stop: &Stop, typist: &mut dyn Typist) -> Performed {
        self.send(window, stop, |input| input.with_keyboard(|keyboard| keyboard.type_text(text, typist)))
    }

    fn press(&self, window: WindowId, shortcut: Shortcut, guard: Guard, stop: &Stop) -> Performed {
        self.send(window, stop, |input| input.with_keyboard(|keyboard| keyboard.press(shortcut, guard)))
    }

    fn click_holding(
        &self,
        window: WindowId,
        point: Point,
        button: MouseButton,
        count: u8,
        held: Modifiers,
        stop: &Stop,
    ) -> Performed {
        let button = match button {
            MouseButton::Left => LEFT,
            MouseButton::Right => RIGHT,
        };
        self.panel.clear_the_way(&[point]);
        self.press_at(window, point, stop, |input| {
            input.click(point, button, count.clamp(1, MAX_CLICKS), held)
        })
    }

    fn hover(&self, window: WindowId, point: Point, stop: &Stop) -> Performed {
        self.panel.clear_the_way(&[point]);
        self.point(window, stop, |input| input.hover(point))
    }

    fn click_button(&self, window: WindowId, point: Point, stop: &Stop) -> Performed {
        let performed = self.point(window, stop, |input| input.click(point, LEFT, 1, Modifiers::empty()));
        *lock(&self.last_press) = Some((Instant::now(), point));
        performed
    }

    fn scroll(&self, window: WindowId, point: Point, direction: Direction, stop: &Stop) -> Performed {
        let wheel = match direction {
            Direction::Up => 4,
            Direction::Down => 5,
            Direction::Left => 6,
            Direction::Right => 7,
        };
        self.panel.clear_the_way(&[point]);
        self.point(window, stop, |input| input.click(point, wheel, SCROLL_NOTCHES, Modifiers::empty()))
    }

    fn drag(&self, window: WindowId, from: Point, to: Point, stop: &Stop) -> Performed {
        self.panel.clear_the_way(&[from, to]);
        self.press_at(window, from, stop, |input| input.drag(from, to))
    }

    fn pasting(&self) -> Option<&dyn Pasting> {
        Some(self)
    }

    fn tidy_up(&self, _: &Stop) -> Answer<()> {
        Ok(self.link()?.tidy_up()?)
    }

    fn watch_escape(&self, on_press: Box<dyn Fn() + Send>, until: Stop) -> Answer<()> {
        Ok(self.link()?.watch_escape(on_press, until)?)
    }
}

impl Pasting for X11 {
    fn paste(&self, window: WindowId, point: Point, offer: Offer, stop: &Stop) -> Performed {
        if let Err(fault) = self.link().and_then(|link| link.offer_selection(x_window(window), offer)) {
            return Performed::NotSent(fault);
        }
        self.point(window, stop, |input| input.click(point, MIDDLE, 1, Modifiers::empty()))
    }
}

impl X11 {
    /// Brings a window forward, and gives a gesture its way there.
    fn send(
        &self,
        window: WindowId,
        stop: &Stop,
        gesture: impl FnOnce(&mut Sender) -> Result<(), Halt>,
    ) -> Performed {
        let listener = match self.listener() {
            Ok(listener) => listener,
            Err(fault) => return Performed::NotSent(fault),
        };
        let mut input =
            match self.link().and_then(|link| Sender::open(&link, &listener, x_window(window), stop)) {
                Ok(input) => input,
                Err(_) if stop.is_cancelled() => return Performed::Stopped { typed: 0 },
                Err(fault) => return Performed::NotSent(fault),
            };
        let result = gesture(&mut input);
        let ended = input.link.end_gesture();
        match result.and(ended.map_err(Halt::from)) {
            Ok(()) => Performed::Sent,
            Err(Halt::Failed(_)) if stop.is_cancelled() => Performed::Stopped { typed: input.typed },
            Err(halt) => halt.outcome(input.sent_any, input.typed),
        }
    }

    /// The same for the pointer, to which Caps Lock means nothing.
    fn point(
        &self,
        window: WindowId,
        stop: &Stop,
        gesture: impl FnOnce(&mut Sender) -> Result<(), Halt>,
    ) -> Performed {
        self.send(window, stop, |input| {
            input.without_locks(NUM_LOCK | ModMask::LOCK, |input, _| gesture(input))
        })
    }

    /// Sends a gesture that presses a button, late enough not to make a double click with the last one.
    fn press_at(
        &self,
        window: WindowId,
        point: Point,
        stop: &Stop,
        gesture: impl FnOnce(&mut Sender) -> Result<(), Halt>,
    ) -> Performed {
        let mut last_press = lock(&self.last_press);
        let is_near =
            |last: Point| last.x.abs_diff(point.x).max(last.y.abs_diff(point.y)) <= DOUBLE_CLICK_REACH;
        let performed = self.point(window, stop, |input| {
            if let Some((when, _)) = last_press.filter(|&(_, last)| is_near(last)) {
                input.pause(DOUBLE_CLICK_TIME.saturating_sub(when.elapsed()))?;
            }
            gesture(input)
        });
        *last_press = Some((Instant::now(), point));
        performed
    }
}
