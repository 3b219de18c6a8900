//! Sending keys and the pointer's events, only while their window has just been seen to have the focus.

use std::thread::sleep;
use std::time::{Duration, Instant};

use ploy_display::keysyms::{ESCAPE, Keysym, character_symbol};
use ploy_ports::Stop;
use ploy_ports::faults::{outside_window, point_covered};
use ploy_ports::platform::{Halt, Typist, lock};
use ploy_runtime::action::MouseButton;
use ploy_runtime::fault;
use ploy_runtime::keys::Modifiers;
use ploy_runtime::screen::{Point, Rect, WindowId};
use ploy_runtime::text::Fault;

use crate::compositor::unheard;
use crate::display::{Link, Wayland};
use crate::keyboard::Keyboard;
use crate::pointer::{Motion, Pointer, arrival};
use crate::windows::View;

/// How long a key may take through the portal, and how long Ploy then listens for the person before the next.
pub const PORTAL_DELAY: Duration = Duration::from_millis(30);
const PORTAL_PACE: Duration = Duration::from_millis(40);
/// How long apps may take to notice a new device or layout. Nothing says when they have.
pub const DEVICE_DELAY: Duration = Duration::from_millis(40);
const MAX_CLICKS: u8 = 3;
const DRAG_STEPS: i32 = 12;
const DRAG_STEP_PAUSE: Duration = Duration::from_millis(20);

/// Each is made when it is first needed.
#[derive(Default)]
pub(crate) struct Devices {
    pub keyboard: Option<Keyboard>,
    pub pointer: Option<Pointer>,
    pub last_press: Option<(Instant, Point)>,
    /// When and where the pointer was found, before Ploy moved it.
    pub found: Option<(Instant, Point)>,
}

/// One gesture's way to one window.
pub(crate) struct Sender<'a> {
    pub wayland: &'a Wayland,
    pub link: &'a Link,
    pub window: WindowId,
    pub pid: u32,
    pub stop: &'a Stop,
    pub typed: u32,
    pub sent_any: bool,
}

impl Wayland {
    /// Presses a key, whatever has the focus.
    pub(crate) fn strike(&self, symbol: Keysym, modifiers: Modifiers) -> Result<(), Fault> {
        let link = self.link()?;
        self.expect_key(symbol, modifiers);
        match &lock(&link.devices).keyboard {
            Some(keyboard) => link.send(|| keyboard.strike(symbol, modifiers)),
            None => {
                link.activity.sending(PORTAL_DELAY, || self.portal.strike(&*self.bus()?, symbol, modifiers))
            }
        }
    }
}

impl Link {
    pub fn send(&self, events: impl FnOnce()) -> Result<(), Fault> {
        self.activity.sending(Duration::ZERO, || {
            events();
            self.compositor.sync()
        })
    }

    /// Where there is a virtual keyboard, gets it ready for these symbols.
    pub fn prepare(&self, coming: impl Iterator<Item = Keysym>) -> Result<(), Fault> {
        let Some(manager) = &self.keyboards else { return Ok(()) };
        let slot = &mut lock(&self.devices).keyboard;
        let is_new = slot.is_none();
        let make =
            || Keyboard::new(manager.create_virtual_keyboard(&self.seat, &self.compositor.queue, unheard()));
        let keyboard = slot.take().map_or_else(make, Ok)?;
        let keyboard = slot.insert(keyboard);
        if keyboard.prepare(coming)? || is_new {
            // Apps are given a keyboard's layout when it is next used.
            self.send(|| keyboard.holding(0, || {}))?;
            sleep(DEVICE_DELAY);
        }
        Ok(())
    }
}

impl Sender<'_> {
    /// The app is asked too, so the keys also go at its pace.
    fn check_front(&self) -> Result<View, Halt> {
        let view = self.wayland.view(Some(self.pid), self.stop)?;
        match () {
            () if self.stop.is_cancelled() => Err(Halt::Stopped),
            () if view.active() != Some(self.window) => Err(Halt::FrontChanged),
            () => Ok(view),
        }
    }

    /// The portal drops, with no word, any character that the person's layout has no key for.
    pub fn check_typable(&self, text: &str) -> Result<(), Fault> {
        match text.chars().find(|it| !it.is_ascii()).filter(|_| self.link.keyboards.is_none()) {
            None => Ok(()),
            Some(character) => Err(fault!(
                "This place takes only keys, and this desktop gives Ploy no key for “{character}”, so nothing was typed. \
                 In a sheet, write the cells by name. Elsewhere it must be typed by hand.",
                "Este sítio só aceita teclas, e este ambiente de trabalho não dá ao Ploy uma tecla para “{character}”, por \
                 isso nada foi escrito. Numa folha, escreve as células pelo nome. Noutros sítios, tem de ser escrito à mão."
            )),
        }
    }

    pub fn strike(&mut self, symbol: Keysym, modifiers: Modifiers) -> Result<(), Halt> {
        self.wayland.screen_keys();
        let _turn = lock(&self.wayland.turn);
        self.check_front()?;
        self.wayland.strike(symbol, modifiers)?;
        self.sent_any = true;
        Ok(())
    }

    pub fn type_text(&mut self, text: &str, typist: &mut dyn Typist) -> Result<(), Halt> {
        self.check_typable(text)?;
        let mut rest = text;
        while let Some(next) = rest.chars().next() {
            if !rest.starts_with("\r\n") {
                if self.sent_any && self.link.keyboards.is_none() {
                    sleep(PORTAL_PACE);
                }
                self.link.prepare(rest.chars().map(character_symbol))?;
                typist.admit(if next == '\r' { '\n' } else { next })?;
                self.strike(character_symbol(next), Modifiers::empty())?;
            }
            self.typed += 1;
            rest = &rest[next.len_utf8()..];
            let run = typist.run_in(rest);
            if !run.is_empty() {
                self.check_front()?;
                if typist.insert(run)? {
                    self.typed += run.chars().count() as u32;
                    rest = &rest[run.len()..];
                }
            }
        }
        Ok(())
    }

    pub fn use_pointer(&mut self, motions: &[Motion], held: Modifiers) -> Result<(), Halt> {
        self.check_front()?;
        Ok(self.wayland.move_pointer(motions, held)?)
    }

    /// Fails unless a click there would reach the window, or a menu of its app.
    fn check_reach(&self, point: Point) -> Result<(), Halt> {
        let view = self.check_front()?;
        let (seen, holds) = (view.get(self.window)?, |area: Rect| area.contains(point));
        match () {
            () if !view.layout.screens.iter().any(|screen| holds(screen.1)) => Err(outside_window().into()),
            () if view.popups(self.pid).into_iter().any(holds) => Ok(()),
            () if !seen.is_placed || !holds(seen.window.client) => Err(outside_window().into()),
            () if view.over(seen).any(holds) => Err(point_covered().into()),
            () => Ok(()),
        }
    }

    pub fn go_to(&mut self, point: Point) -> Result<(), Halt> {
        self.check_reach(point)?;
        self.use_pointer(&arrival(point), Modifiers::empty())
    }

    pub fn click(
        &mut self,
        point: Point,
        button: MouseButton,
        count: u8,
        held: Modifiers,
    ) -> Result<(), Halt> {
        if !held.is_empty() {
            self.link.prepare(std::iter::empty())?;
        }
        self.go_to(point)?;
        let clicks = [true, false]
            .map(|is_down| Motion::Button(button, is_down))
            .repeat(count.clamp(1, MAX_CLICKS).into());
        // The person may have nudged the mouse meanwhile.
        self.use_pointer(&[&[Motion::To(point)], &clicks[..]].concat(), held)?;
        lock(&self.link.devices).last_press = Some((Instant::now(), point));
        Ok(())
    }

    pub fn drag(&mut self, from: Point, to: Point) -> Result<(), Halt> {
        self.check_reach(to)?;
        self.link.prepare(std::iter::empty())?;
        self.go_to(from)?;
        let none = Modifiers::empty();
        self.use_pointer(&[Motion::Button(MouseButton::Left, true)], none)?;
        let between = |from: i32, to: i32, step: i32| from + (to - from) * step.min(DRAG_STEPS) / DRAG_STEPS;
        // The last steps stay on the target, so that it has accepted the drag before the drop.
        let carried = (1..=DRAG_STEPS + 10).try_for_each(|step| {
            let point = Point { x: between(from.x, to.x, step), y: between(from.y, to.y, step) };
            sleep(DRAG_STEP_PAUSE);
            self.use_pointer(&[Motion::To(point)], none)
        });
        // Back at its start, nothing is dropped.
        if carried.is_err() {
            self.wayland.move_pointer(&[Motion::To(from)], none).ok();
        }
        if matches!(carried, Err(Halt::Stopped)) {
            self.wayland.strike(ESCAPE, none).ok();
        }
        self.wayland.move_pointer(&[Motion::Button(MouseButton::Left, false)], none)?;
        carried
    }
}
