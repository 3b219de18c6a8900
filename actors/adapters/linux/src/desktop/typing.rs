//! Keys, sent only while the focus is where they were meant to go.

use std::time::Duration;

use ploy_runtime::act::{MouseButton, Performed};
use ploy_runtime::fault;
use ploy_runtime::keys::{Key, Modifiers, Shortcut};
use ploy_runtime::screen::naming::Named;
use ploy_runtime::screen::{Element, Flags, Role, WindowId};
use ploy_runtime::text::Fault;

use super::act::{REACTION_LIMIT, Scene};
use super::{Session, is_secret};
use crate::atspi::{AtspiRole, Effect, Object, States};

/// How long an app that has just come forward may take to say where its focus is.
const FOCUS_RETURN: Duration = Duration::from_millis(400);
/// How long a page may take to show a key, and how many it may miss before it is no longer waited for.
const ECHO_LIMIT: Duration = Duration::from_millis(500);
const MAX_MISSED_ECHOES: u32 = 3;

fn on_secret() -> Fault {
    fault!(
        "The focus is on a password or payment field, where Ploy types nothing. That step is the person's.",
        "O foco está num campo de palavra-passe ou de pagamento, onde o Ploy não escreve. Esse passo é da pessoa."
    )
}

fn moved_to(element: &Element) -> Fault {
    fault!(
        "The focus has moved to {it}. Look again.",
        "O foco passou para {it}.",
        it = Named::of(element).the()
    )
}

/// Whether keys would work it as a control. Suggestions under a field claim the focus too, but leave it the keys.
fn is_control(element: &Element) -> bool {
    matches!(
        element.role,
        Role::Button | Role::Link | Role::Checkbox | Role::Radio | Role::Select | Role::Terminal | Role::Page
    )
}

fn focused(elements: &[Element]) -> Option<&Element> {
    elements.iter().find(|element| element.is(Flags::FOCUSED))
}

/// Where the keys of a text are going.
struct Course {
    /// The object that had the focus at the last key, if it can be followed.
    focus: Option<Object>,
    /// The last object that announced taking the focus.
    announced: Option<Object>,
    app: Option<std::sync::Arc<str>>,
    in_grid: bool,
    /// The field that the text is for, and whether the last key was a tab.
    field: Option<Element>,
    after_tab: bool,
    /// A page with a secret field tells of a move late, so each key must show before the next goes.
    echoes_to_miss: u32,
    echo: Option<(Option<i32>, Option<i32>)>,
}

impl Course {
    /// Whether the rest would go to another field, where a line break might press a button that was never judged.
    fn has_strayed_to(&self, now: &Element) -> bool {
        let is_another = |field: &Element| {
            field.handle != now.handle
                && (self.after_tab || (field.role, &field.label) != (now.role, &now.label))
        };
        let takes_it = self.after_tab || matches!(now.role, Role::Field | Role::Textarea | Role::Slider);
        takes_it && self.field.as_ref().is_some_and(is_another)
    }
}

impl Session {
    pub(super) fn press_keys(&mut self, shortcut: Shortcut, scene: &Scene) -> Result<Performed, Fault> {
        let judged = self.reported_focus.clone();
        let window = self.window_for_keys(judged.as_ref(), scene);
        if self.bring_forward(window, scene)? {
            // The look could only guess at the focus of a window that was behind another.
            let elements = self.elements(&scene.stack, scene.stop)?;
            let moved =
                focused(&elements).filter(|now| judged.is_none_or(|judged| judged.handle != now.handle));
            let presses = matches!(shortcut.key, Key::Return | Key::Space);
            match moved {
                Some(now) if is_secret(now) => return Err(on_secret()),
                Some(now)
                    if now.role == Role::Terminal
                        || presses && !matches!(now.role, Role::Textarea | Role::Cell) =>
                {
                    return Err(moved_to(now));
                }
                _ => {}
            }
        }
        Ok(self.display.press(window, shortcut, scene.stop))
    }

    pub(super) fn type_text(
        &mut self,
        text: &str,
        target: Option<&Element>,
        replace: bool,
        scene: &Scene,
    ) -> Result<Performed, Fault> {
        let stop = scene.stop;
        let window = match target {
            Some(target) => self.window_of(target.handle, scene)?,
            None => scene.top().id,
        };
        self.bring_forward(window, scene)?;
        let mut elements = self.elements(&scene.stack, stop)?;
        let has_focus = |elements: &[Element], target: &Element| {
            focused(elements).is_some_and(|now| now.handle == target.handle)
        };
        let to_focus = target.filter(|target| !has_focus(&elements, target));
        if let Some(target) = to_focus {
            if let Some(ended) = self.move_focus(target, scene)? {
                return Ok(ended);
            }
            let arrived = self.wait_for(REACTION_LIMIT, stop, |session| {
                Ok(Some(session.elements(&scene.stack, stop)?).filter(|elements| has_focus(elements, target)))
            })?;
            elements = arrived.ok_or_else(|| {
                fault!(
                    "{it} didn't take the focus, so nothing was typed.",
                    "{it} não recebeu o foco, por isso nada foi escrito.",
                    it = Named::of(target).subject()
                )
            })?;
        }
        let focus = focused(&elements);
        match focus {
            Some(now) if is_secret(now) => return Err(on_secret()),
            Some(now) if target.is_none() && is_control(now) => return Err(moved_to(now)),
            _ => {}
        }

        for key in keys_before(text, focus, replace, to_focus.is_some()) {
            match self.display.press(window, key, stop) {
                Performed::Sent => {}
                ended => return Ok(ended),
            }
        }
        let known = |element: &Element| self.handles.get(element.handle).map(|known| known.object.clone());
        let app = elements.iter().find_map(known).map(|object| object.owner);
        let in_grid = focus.is_some_and(|focus| focus.is(Flags::IN_GRID));
        let lags = focus.is_some_and(|focus| focus.is(Flags::IN_PAGE)) && elements.iter().any(is_secret);
        let mut course = Course {
            focus: focus.and_then(known).filter(|_| !in_grid),
            announced: app.as_ref().and_then(|app| self.changes.focus(app)),
            app,
            in_grid,
            field: focus.filter(|focus| matches!(focus.role, Role::Field | Role::Textarea)).cloned(),
            after_tab: false,
            echoes_to_miss: if lags { MAX_MISSED_ECHOES } else { 0 },
            echo: None,
        };
        let display = self.display.clone();
        let performed = display.type_text(window, text, stop, &mut |next| {
            self.check_course(&mut course, scene)?;
            course.after_tab = next == '\t';
            Ok(())
        });
        self.changes.note();
        // A cell has its value only once the entry ends. Tab ends it, and Shift+Tab comes back to the cell.
        if performed == Performed::Sent && in_grid && !text.is_empty() && !text.ends_with(['\n', '\r', '\t'])
        {
            let keys =
                [Modifiers::empty(), Modifiers::SHIFT].map(|modifiers| Shortcut { modifiers, key: Key::Tab });
            if !keys.into_iter().all(|key| display.press(window, key, stop) == Performed::Sent) {
                return Ok(Performed::Unknown(fault!(
                    "The last cell may still be open for editing.",
                    "A última célula pode ainda estar em edição."
                )));
            }
        }
        Ok(performed)
    }

    /// A dialog that isn't modal leaves the keys to the window under it while that has the focus.
    fn window_for_keys(&self, focus: Option<&Element>, scene: &Scene) -> WindowId {
        focus.and_then(|focus| self.window_of(focus.handle, scene).ok()).unwrap_or(scene.top().id)
    }

    /// Whether the window was behind another. If so, its app has had time to take the focus back.
    fn bring_forward(&mut self, window: WindowId, scene: &Scene) -> Result<bool, Fault> {
        if self.display.active()? == Some(window) {
            return Ok(false);
        }
        self.display.activate(window, scene.stop)?;
        self.wait_for(FOCUS_RETURN, scene.stop, |session| {
            let elements = session.elements(&scene.stack, scene.stop)?;
            let is_settled = focused(&elements).is_some_and(|focus| focus.role != Role::Page);
            Ok((is_settled || elements.is_empty()).then_some(()))
        })?;
        Ok(true)
    }

    /// Asks the app to move the focus, or else clicks. It gives an outcome if the gesture can't go on.
    fn move_focus(&mut self, target: &Element, scene: &Scene) -> Result<Option<Performed>, Fault> {
        if !target.is(Flags::IN_GRID)
            && self.cause(&self.object(target.handle, scene.stop)?, Effect::Focus, scene)? == Performed::Sent
        {
            return Ok(None);
        }
        let (window, point) = self.point_on(target, scene)?;
        let clicked = self.display.click(window, point, MouseButton::Left, 1, scene.stop);
        Ok(Some(clicked).filter(|clicked| *clicked != Performed::Sent))
    }

    /// Called before each key, once the app has read the last one.
    fn check_course(&mut self, course: &mut Course, scene: &Scene) -> Result<(), Fault> {
        let stop = scene.stop;
        let announced = course.app.as_ref().and_then(|app| self.changes.focus(app));
        let news = announced
            .clone()
            .filter(|_| std::mem::replace(&mut course.announced, announced.clone()) != announced);
        let has_moved = match (course.focus.clone(), news) {
            (Some(focus), _) => !self.keeps_focus(&focus, course, scene)?,
            // A spreadsheet's focus moves at every cell, and reading it all each time would be slow.
            (None, Some(news)) if course.in_grid => {
                self.bus.ask(&news, stop, async |calls| calls.role(&news).await)?
                    == Some(AtspiRole::PASSWORD_TEXT)
            }
            (None, news) => news.is_some(),
        };
        if !has_moved {
            return Ok(());
        }
        let elements = self.elements(&scene.stack, stop)?;
        let known =
            focused(&elements).and_then(|now| self.handles.get(now.handle)).map(|known| known.object.clone());
        match focused(&elements) {
            Some(now) if is_secret(now) => Err(on_secret()),
            Some(now) if is_control(now) || course.has_strayed_to(now) => Err(moved_to(now)),
            // A word processor's document has the focus only through its paragraphs.
            _ if known == course.focus => {
                course.focus = None;
                Ok(())
            }
            _ => {
                (course.focus, course.echo) = (known, None);
                self.check_course(course, scene)
            }
        }
    }

    fn keeps_focus(&mut self, focus: &Object, course: &mut Course, scene: &Scene) -> Result<bool, Fault> {
        let (stop, awaits_echo) = (scene.stop, course.echoes_to_miss > 0);
        let state = |session: &mut Self| {
            let (states, echo) = session.bus.ask(focus, stop, async |calls| {
                let echo = async {
                    if awaits_echo {
                        Some(tokio::join!(calls.character_count(focus), calls.caret(focus)))
                    } else {
                        None
                    }
                };
                tokio::join!(calls.states(focus), echo)
            })?;
            let keeps = states.is_some_and(|states| states.has(States::FOCUSED));
            Ok((!keeps || echo.is_none() || echo != course.echo).then_some((keeps, echo)))
        };
        let Some((keeps, echo)) = self.wait_for(ECHO_LIMIT, stop, state)? else {
            course.echoes_to_miss -= 1;
            return Ok(true);
        };
        course.echo = echo;
        Ok(keeps)
    }
}

/// The keys that select what is to be replaced, or that go to the end of a field which was just given the focus.
fn keys_before(text: &str, focus: Option<&Element>, replace: bool, just_focused: bool) -> Vec<Shortcut> {
    let control = |key| Shortcut { modifiers: Modifiers::CTRL, key };
    let clear = (replace && text.is_empty()).then_some(Shortcut::from(Key::Delete));
    let first = match focus {
        Some(focus) if focus.role == Role::Terminal => return Vec::new(),
        // What is typed replaces a cell, and there Ctrl+A would select the whole sheet.
        Some(focus) if focus.role == Role::Cell => None,
        Some(focus) if focus.value.as_ref().is_some_and(|value| value.total == 0) => None,
        _ if replace => Some(control(Key::Char('a'))),
        Some(focus) if just_focused && focus.role == Role::Textarea => Some(control(Key::End)),
        _ => just_focused.then_some(Key::End.into()),
    };
    first.into_iter().chain(clear).collect()
}
