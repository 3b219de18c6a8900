//! The input port. Events reach whatever is in front or under the pointer, and so go only when that is the app.

use std::time::Duration;

use ploy_ports::platform::{Answer, DesktopError, Guard, Halt, Input, Typist, Windows};
use ploy_ports::{Stop, faults};
use ploy_runtime::action::{Direction, MouseButton, Performed};
use ploy_runtime::fault;
use ploy_runtime::keys::{Modifiers, Shortcut};
use ploy_runtime::screen::{Point, WindowId};
use ploy_runtime::text::Fault;

use super::running::Running;
use super::state::{MacDesktop, Visit};
use crate::keys::{self, ESCAPE};
use crate::permission;
use crate::system::{AxError, Event, KeyPress, System};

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
/// Events take a way of their own to the app, which gives no sign of having read them.
const AFTER_TEXT: Event = Event::Pause(Duration::from_millis(8));
const AFTER_KEY: Event = Event::Pause(Duration::from_millis(50));

impl<S: System> Input for MacDesktop<S> {
    fn type_text(&self, window: WindowId, text: &str, stop: &Stop, typist: &mut dyn Typist) -> Performed {
        let mut rest = text;
        let result = self.strike(window, &mut rest, stop, typist);
        outcome(result, text[..text.len() - rest.len()].chars().count() as u32, stop)
    }

    fn press(&self, window: WindowId, shortcut: Shortcut, _: Guard, stop: &Stop) -> Performed {
        let result = self.visit(stop, |visit| {
            let events = keys::shortcut(shortcut, &self.system.layouts()?)?;
            visit.raise(window, true)?;
            visit.post(&[events, vec![AFTER_KEY]].concat())
        });
        outcome(result, 0, stop)
    }

    fn click_holding(
        &self,
        window: WindowId,
        at: Point,
        button: MouseButton,
        count: u8,
        held: Modifiers,
        stop: &Stop,
    ) -> Performed {
        let clicks = (1..=count.max(1))
            .flat_map(|count| [true, false].map(|down| Event::Button { button, down, at, count, held }));
        // The modifiers are only the clicks' flags, and a move with none ends them.
        self.point(window, &[at], clicks.chain((!held.is_empty()).then_some(Event::Move(at))), stop)
    }

    fn hover(&self, window: WindowId, at: Point, stop: &Stop) -> Performed {
        self.point(window, &[at], [], stop)
    }

    fn scroll(&self, window: WindowId, at: Point, direction: Direction, stop: &Stop) -> Performed {
        let (vertical, horizontal) = match direction {
            Direction::Up => (SCROLL_LINES, 0),
            Direction::Down => (-SCROLL_LINES, 0),
            Direction::Left => (0, SCROLL_LINES),
            Direction::Right => (0, -SCROLL_LINES),
        };
        self.point(window, &[at], vec![Event::Wheel { at, vertical, horizontal }; SCROLL_TURNS], stop)
    }

    fn drag(&self, window: WindowId, from: Point, to: Point, stop: &Stop) -> Performed {
        let button = |down, at| Event::Button {
            button: MouseButton::Left,
            down,
            at,
            count: 1,
            held: Modifiers::empty(),
        };
        let between = |start: i32, end: i32, step: i32| start + (end - start) * step / DRAG_STEPS;
        let path = (1..=DRAG_STEPS)
            .map(|step| Point { x: between(from.x, to.x, step), y: between(from.y, to.y, step) });
        let moves = path.flat_map(|point| [Event::DragTo(point), DRAG_STEP]);
        let events =
            [button(true, from), DRAG_REST].into_iter().chain(moves).chain([DRAG_REST, button(false, to)]);
        self.point(window, &[from, to], events, stop)
    }

    /// Gives up a drag. Esc comes first, so that nothing is dropped.
    fn tidy_up(&self, stop: &Stop) -> Answer<()> {
        // Someone who controls this Mac from afar also holds the button so, but not for long.
        let is_released = || Answer::Ok(self.system.stuck_button().is_none().then_some(()));
        let released = self.system.changes().wait_for(RELEASE_LIMIT, stop, is_released)?;
        let (None, Some(at)) = (released, self.system.stuck_button()) else { return Ok(()) };
        let escape = |down| Event::Key { code: ESCAPE, down, held: Modifiers::empty(), text: None };
        let release =
            Event::Button { button: MouseButton::Left, down: false, at, count: 1, held: Modifiers::empty() };
        Ok(self.system.post(&[escape(true), escape(false), HOVER, release])?)
    }

    /// A terminal holds secure input only while it is in front.
    fn is_secured(&self) -> bool {
        self.system.secure_input()
            && !Running::read(&*self.system).is_ok_and(|running| running.is_ploy_in_front())
    }

    fn watch_escape(&self, on_press: Box<dyn Fn() + Send>, until: Stop) -> Answer<()> {
        self.connect()?;
        permission::has_access(&*self.system)
            .then_some(())
            .ok_or(DesktopError::from(AxError::API_DISABLED))?;
        let on_key = move |key: KeyPress| {
            if key.code == ESCAPE && !key.repeated && !key.ours {
                on_press();
            }
        };
        Ok(self.system.watch_keys(Box::new(on_key), until)?)
    }
}

fn outcome(result: Result<(), Halt>, typed: u32, stop: &Stop) -> Performed {
    match result {
        Ok(()) => Performed::Sent,
        Err(_) if stop.is_cancelled() => Performed::Stopped { typed },
        Err(halt) => halt.outcome(typed > 0, typed),
    }
}

impl<S: System> MacDesktop<S> {
    /// Leaves in `rest` what hasn't gone. The typist uses the other ports, so it is never called inside a visit.
    fn strike(
        &self,
        window: WindowId,
        rest: &mut &str,
        stop: &Stop,
        typist: &mut dyn Typist,
    ) -> Result<(), Halt> {
        let layout = self.system.layouts()?.into_iter().next().unwrap_or_default();
        self.visit(stop, |visit| visit.raise(window, true))?;
        while let Some(next) = rest.chars().next() {
            // Another of the app's own windows counts too, such as a sheet that Return brought down.
            if !self.visit(stop, |visit| visit.has_keys(window))? {
                return Err(Halt::FrontChanged);
            }
            let skipped = usize::from(rest.starts_with("\r\n"));
            let run = typist.run_in(&rest[skipped..]);
            if !run.is_empty() && typist.insert(run)? {
                *rest = &rest[skipped + run.len()..];
                continue;
            }
            typist.admit(if next == '\r' { '\n' } else { next })?;
            let Some(stroke) = keys::strokes(rest, &layout, typist.takes_long_keys()).next() else { break };
            let pause = if stroke.key.is_some() { AFTER_KEY } else { AFTER_TEXT };
            self.visit(stop, |visit| match visit.has_keys(window)? {
                true => visit.post(&[&stroke.events[..], &[pause]].concat()),
                false => Err(Halt::FrontChanged),
            })?;
            *rest = &rest[rest.chars().take(stroke.characters as usize).map(char::len_utf8).sum()..];
        }
        Ok(())
    }

    /// Goes to the first of the points where the events land, and sends those.
    fn point(
        &self,
        window: WindowId,
        points: &[Point],
        then: impl IntoIterator<Item = Event>,
        stop: &Stop,
    ) -> Performed {
        let result = self.visit(stop, |visit| {
            visit.raise(window, false)?;
            // Making way for one end of a drag can put Ploy's panel over the other, so it moves before any check.
            if let Some(panel) = self.panel {
                points.iter().copied().for_each(panel.avoid);
            }
            points.iter().try_for_each(|&point| visit.check_reach(point))?;
            visit.post(&[Event::Move(points[0]), HOVER].into_iter().chain(then).collect::<Vec<_>>())
        });
        outcome(result, 0, stop)
    }
}

impl<S: System> Visit<'_, S> {
    /// Sends events together, so that a stop never leaves a key or a button down.
    fn post(&self, events: &[Event]) -> Result<(), Halt> {
        let released =
            self.wait_for(RELEASE_LIMIT, || Ok(self.system.held_modifiers().is_empty().then_some(())));
        let in_front = self.is_in_front();
        if self.reader.stop.is_cancelled() {
            return Err(Halt::Stopped);
        }
        released?.ok_or_else(faults::modifier_held)?;
        if !in_front {
            return Err(Halt::FrontChanged);
        }
        Ok(self.system.post(events)?)
    }

    /// Whether the pointer there is on the app.
    fn check_reach(&self, point: Point) -> Result<(), Fault> {
        let mut surfaces = self.system.surfaces()?;
        surfaces.retain(|surface| surface.bounds.contains(point));
        let depth = surfaces.iter().position(|surface| self.memory.running.stands_for(surface.pid, self.pid));
        let is_on_a_display = self.system.displays()?.iter().any(|display| display.frame.contains(point));
        let is_covered = |depth: usize| {
            let over = &surfaces[..depth];
            if over.iter().any(|surface| self.memory.running.own.contains(&surface.pid) || surface.layer == 0)
            {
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
