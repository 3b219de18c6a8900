//! Simulated events, which reach whatever is in front or under the pointer, and so go only when that is the app.

use std::time::Duration;

use ploy_desktop::Halt;
use ploy_ports::faults;
use ploy_runtime::action::{Direction, MouseButton, Performed};
use ploy_runtime::fault;
use ploy_runtime::keys::Modifiers;
use ploy_runtime::screen::Point;
use ploy_runtime::text::Fault;

use super::Visit;
use crate::keys::ESCAPE;
use crate::system::{Event, System};

/// How long the person may go on holding a modifier, as they might after answering a card.
const RELEASE_LIMIT: Duration = Duration::from_secs(2);
/// Controls that light up under the pointer take a click only after they have seen it arrive.
const HOVER: Event = Event::Pause(Duration::from_millis(30));
/// AppKit starts a drag only after a press has lasted and moved, and drops only where the pointer has rested.
const DRAG_REST: Event = Event::Pause(Duration::from_millis(200));
const DRAG_STEP: Event = Event::Pause(Duration::from_millis(12));
const DRAG_STEPS: i32 = 12;
/// Apps may misread a single turn of more than 10 lines.
const SCROLL_LINES: i32 = 5;
const SCROLL_TURNS: usize = 3;

impl<S: System> Visit<'_, S> {
    /// Sends events together, so that a stop never leaves a key or a button down.
    pub(super) fn post(&mut self, events: &[Event]) -> Result<(), Halt> {
        let released =
            self.wait_for(RELEASE_LIMIT, |visit| Ok(visit.system.held_modifiers().is_empty().then_some(())));
        let in_front = self.is_in_front();
        if self.stop.is_cancelled() {
            return Err(Halt::Stopped);
        }
        released?.ok_or_else(faults::modifier_held)?;
        if !in_front {
            return Err(Halt::FrontChanged);
        }
        Ok(self.system.post(events)?)
    }

    /// Gives up the drag of a Ploy that was killed in it. Esc comes first, so that nothing is dropped.
    pub(super) fn end_stray_drag(&mut self) -> Result<(), Fault> {
        // Someone who controls this Mac from afar also holds the button so, but not for long.
        let released =
            self.wait_for(RELEASE_LIMIT, |visit| Ok(visit.system.stuck_button().is_none().then_some(())))?;
        let (None, Some(at)) = (released, self.system.stuck_button()) else { return Ok(()) };
        let escape = |down| Event::Key { code: ESCAPE, down, held: Modifiers::empty(), text: None };
        let release = Event::Button { button: MouseButton::Left, down: false, at, count: 1 };
        self.system.post(&[escape(true), escape(false), HOVER, release])
    }

    pub(super) fn click_at(&mut self, at: Point, button: MouseButton, count: u8) -> Result<Performed, Fault> {
        let clicks = (1..=count.max(1))
            .flat_map(|count| [true, false].map(|down| Event::Button { button, down, at, count }));
        self.point(&[at], clicks)
    }

    pub(super) fn scroll(&mut self, at: Point, direction: Direction) -> Result<Performed, Fault> {
        let (vertical, horizontal) = match direction {
            Direction::Up => (SCROLL_LINES, 0),
            Direction::Down => (-SCROLL_LINES, 0),
            Direction::Left => (0, SCROLL_LINES),
            Direction::Right => (0, -SCROLL_LINES),
        };
        self.point(&[at], vec![Event::Wheel { at, vertical, horizontal }; SCROLL_TURNS])
    }

    pub(super) fn drag(&mut self, from: Point, to: Point) -> Result<Performed, Fault> {
        let button = |down, at| Event::Button { button: MouseButton::Left, down, at, count: 1 };
        let between = |start: i32, end: i32, step: i32| start + (end - start) * step / DRAG_STEPS;
        let path = (1..=DRAG_STEPS)
            .map(|step| Point { x: between(from.x, to.x, step), y: between(from.y, to.y, step) });
        let moves = path.flat_map(|point| [Event::DragTo(point), DRAG_STEP]);
        self.point(
            &[from, to],
            [button(true, from), DRAG_REST].into_iter().chain(moves).chain([DRAG_REST, button(false, to)]),
        )
    }

    /// Goes to the first of the points where the events land, and sends those.
    fn point(&mut self, points: &[Point], then: impl IntoIterator<Item = Event>) -> Result<Performed, Fault> {
        // Making way for one end of a drag can put Ploy's panel over the other, so it moves before any check.
        if let Some(panel) = self.desktop.panel {
            points.iter().copied().for_each(panel.avoid);
        }
        points.iter().try_for_each(|&point| self.check_reach(point))?;
        let events: Vec<_> = [Event::Move(points[0]), HOVER].into_iter().chain(then).collect();
        Ok(self.post(&events).map_or_else(|halt| halt.outcome(false, 0), |()| Performed::Sent))
    }

    /// Whether the pointer there is on the app.
    fn check_reach(&self, point: Point) -> Result<(), Fault> {
        let mut surfaces = self.system.surfaces()?;
        surfaces.retain(|surface| surface.bounds.contains(point));
        let depth = surfaces.iter().position(|surface| self.apps.stands_for(surface.pid, self.pid));
        let is_on_a_display = self.system.displays()?.iter().any(|display| display.frame.contains(point));
        let is_covered = |depth: usize| {
            let over = &surfaces[..depth];
            if over.iter().any(|surface| self.apps.own.contains(&surface.pid) || surface.layer == 0) {
                return true;
            }
            // The Dock and others keep clear windows over the whole screen, so being on top proves nothing.
            let takes_click = |pid| over.iter().any(|surface| surface.pid == pid);
            !over.is_empty() && self.system.process_at(point).is_ok_and(takes_click)
        };
        if is_on_a_display && depth.is_some_and(|depth| !is_covered(depth)) {
            return Ok(());
        }
        Err(fault!(
            "That point is off the screen, or under another app's window or the Dock, so nothing was sent. Scroll, or \
             have the window moved by hand.",
            "Esse ponto está fora do ecrã, ou por baixo da janela de outra aplicação ou da Dock, por isso nada foi \
             enviado. Desloca o conteúdo, ou move a janela."
        ))
    }
}
