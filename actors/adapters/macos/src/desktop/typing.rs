//! Keys, sent only while the focus is where they were meant to go.

use std::time::Duration;

use ploy_desktop::typing::{
    Destination, check_shortcut, check_start, check_text, focused, has_focus, is_field, keys_after,
    keys_before,
};
use ploy_desktop::{Halt, REACTION_LIMIT, is_secret};
use ploy_ports::faults::{cell_left_open, on_secret, unfocused};
use ploy_runtime::action::{MouseButton, Performed};
use ploy_runtime::fault;
use ploy_runtime::ids::Platform;
use ploy_runtime::keys::{Key, Shortcut};
use ploy_runtime::screen::{Element, Flags, Role};
use ploy_runtime::text::Fault;

use super::Visit;
use super::act::Scene;
use super::insertion::Insertion;
use crate::ax::Value;
use crate::keys::{self, Layout};
use crate::system::{Event, System};

/// Events take a way of their own to the app, which gives no sign of having read them.
const AFTER_TEXT: Event = Event::Pause(Duration::from_millis(8));
const AFTER_KEY: Event = Event::Pause(Duration::from_millis(50));
/// How long a window with a secret field may take to show a key, and how many it may miss before it is no
/// longer waited for.
const ECHO_LIMIT: Duration = Duration::from_millis(500);
const MAX_MISSED_ECHOES: u32 = 3;
/// How long a terminal that has just gone behind may take to give up secure input.
const SECURE_INPUT_RELEASE: Duration = Duration::from_millis(500);

/// What changes with every key: the focus, or else the caret in it.
type Echo<E> = (E, Value<E>);

/// Where the keys of a text are going, and how many have gone.
struct Course<E> {
    focus: Option<E>,
    destination: Destination,
    in_grid: bool,
    echoes_to_miss: u32,
    insertion: Option<Insertion<E>>,
    sent_any: bool,
    typed: u32,
}

impl<S: System> Visit<'_, S> {
    pub(super) fn press_keys(&mut self, shortcut: Shortcut, scene: &Scene<S>) -> Result<Performed, Fault> {
        let events = keys::shortcut(shortcut, &self.system.layouts()?)?;
        let elements = self.survey(scene)?.elements;
        check_shortcut(shortcut, self.memory.reported_focus.as_ref(), focused(&elements))?;
        if focused(&elements).is_none_or(|focus| focus.role != Role::Password) {
            self.await_open_keyboard()?;
        }
        Ok(self.post(&events).map_or_else(|halt| halt.outcome(false, 0), |()| Performed::Sent))
    }

    pub(super) fn type_text(
        &mut self,
        text: &str,
        target: Option<&Element>,
        replace: bool,
        scene: &Scene<S>,
    ) -> Result<Performed, Fault> {
        check_text(text)?;
        let layouts = self.system.layouts()?;
        let mut elements = self.survey(scene)?.elements;
        let to_focus = target.filter(|target| !has_focus(&elements, target));
        if let Some(target) = to_focus {
            match self.move_focus(target, scene)? {
                Performed::Sent => {}
                ended => return Ok(ended),
            }
            let arrived = self.wait_for(REACTION_LIMIT, |visit| {
                Ok(Some(visit.survey(scene)?.elements).filter(|elements| has_focus(elements, target)))
            })?;
            elements = arrived.ok_or_else(|| unfocused(target))?;
        }
        let focus = focused(&elements);
        check_start(focus, target)?;
        self.await_open_keyboard()?;

        let in_grid = focus.is_some_and(|focus| focus.is(Flags::IN_GRID));
        let echoes_to_miss = if elements.iter().any(is_secret) { MAX_MISSED_ECHOES } else { 0 };
        let in_runs = focus.is_some_and(|focus| is_field(focus) && !focus.is(Flags::IN_PAGE));
        let before = keys_before(text, focus, replace, to_focus.is_some(), Platform::MacOs);
        let mut course = Course {
            insertion: self.insertion(focus, !before.is_empty())?,
            focus: self.reader.focus()?,
            destination: Destination::of(focus),
            in_grid,
            echoes_to_miss,
            sent_any: false,
            typed: 0,
        };
        let typed = self
            .press_each(before, &layouts, &mut course)
            .and_then(|()| self.strike(text, in_runs, &layouts, &mut course, scene));
        Ok(match typed {
            Err(_) if self.stop.is_cancelled() => Performed::Stopped { typed: course.typed },
            Err(halt) => halt.outcome(course.sent_any, course.typed),
            Ok(()) => match self.press_each(keys_after(text, in_grid), &layouts, &mut course) {
                Ok(()) => Performed::Sent,
                Err(_) => Performed::Unknown(cell_left_open()),
            },
        })
    }

    fn press_each(
        &mut self,
        shortcuts: Vec<Shortcut>,
        layouts: &[Layout],
        course: &mut Course<S::Element>,
    ) -> Result<(), Halt> {
        for shortcut in shortcuts {
            self.post(&[keys::shortcut(shortcut, layouts)?, vec![AFTER_KEY]].concat())?;
            course.sent_any = true;
        }
        Ok(())
    }

    fn strike(
        &mut self,
        text: &str,
        in_runs: bool,
        layouts: &[Layout],
        course: &mut Course<S::Element>,
        scene: &Scene<S>,
    ) -> Result<(), Halt> {
        let layout = layouts.first().cloned().unwrap_or_default();
        let mut strokes = keys::strokes(text, &layout, in_runs).peekable();
        while let Some(stroke) = strokes.next() {
            self.check_course(course, scene)?;
            let before = if course.echoes_to_miss > 0 { Some(self.echo()?) } else { None };
            let pause = if stroke.key.is_some() { AFTER_KEY } else { AFTER_TEXT };
            let press = |visit: &mut Self| visit.post(&[&stroke.events[..], &[pause]].concat());
            match &mut course.insertion {
                Some(insertion) => {
                    if !self.insert_or(insertion, &stroke, strokes.peek().is_none(), press)? {
                        course.insertion = None;
                    }
                }
                None => press(self)?,
            }
            (course.sent_any, course.typed) = (true, course.typed + stroke.characters);
            course.destination.after_tab = stroke.key == Some(Key::Tab);
            // The key may send the focus on to the secret field, so it must show before the next one goes.
            if let Some(before) = before
                && self.wait_for(ECHO_LIMIT, |visit| Ok((visit.echo()? != before).then_some(())))?.is_none()
            {
                course.echoes_to_miss -= 1;
            }
        }
        Ok(())
    }

    fn echo(&self) -> Result<Option<Echo<S::Element>>, Fault> {
        let Some(focus) = self.reader.focus()? else { return Ok(None) };
        let caret = self.reader.one(&focus, "AXSelectedTextRange")?;
        Ok(Some((focus, caret)))
    }

    fn check_course(&mut self, course: &mut Course<S::Element>, scene: &Scene<S>) -> Result<(), Halt> {
        // Another of the app's own windows counts too, such as a sheet that Return brought down.
        if !self.has_keys(scene)? {
            return Err(Halt::FrontChanged);
        }
        // The system turns it on as a password field takes the focus.
        if self.system.secure_input() {
            return Err(on_secret().into());
        }
        let focus = self.reader.focus()?;
        // A spreadsheet's focus moves at every cell, and reading it all each time would be slow.
        if std::mem::replace(&mut course.focus, focus) == course.focus || course.in_grid {
            return Ok(());
        }
        Ok(course.destination.check_move(focused(&self.survey(scene)?.elements))?)
    }

    /// Asks the app to move the focus, or else clicks.
    fn move_focus(&mut self, target: &Element, scene: &Scene<S>) -> Result<Performed, Fault> {
        let element = self.live(target)?;
        let is_settable = self.reader.ask(|system| system.is_settable(&element, "AXFocused"))? == Some(true);
        if is_settable
            && !target.is(Flags::IN_GRID)
            && self.reader.ask(|system| system.set_flag(&element, "AXFocused", true))?.is_some()
        {
            return Ok(Performed::Sent);
        }
        let point = self.point_on(target, scene)?;
        self.click_at(point, MouseButton::Left, 1)
    }

    fn await_open_keyboard(&mut self) -> Result<(), Fault> {
        self.wait_for(SECURE_INPUT_RELEASE, |visit| Ok((!visit.system.secure_input()).then_some(())))?.ok_or_else(|| {
            fault!(
                "An app holds secure keyboard input, so no key was sent. Its password prompt must be finished \
                 by hand, or Secure Keyboard Entry turned off in the terminal.",
                "Uma aplicação tem a introdução segura do teclado ativa, por isso não foi enviada nenhuma tecla. Conclui \
                 o pedido de palavra-passe, ou desativa essa opção no terminal."
            )
        })
    }
}
