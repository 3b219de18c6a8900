//! Keys, sent only while the focus is where they were meant to go.

use std::time::Duration;

use futures_util::future::join_all;
use ploy_desktop::typing::{
    Destination, check_shortcut, check_start, focused, has_focus, keys_after, keys_before,
};
use ploy_desktop::{REACTION_LIMIT, is_secret};
use ploy_ports::faults::{cell_left_open, on_secret, unfocused};
use ploy_runtime::action::{MouseButton, Performed};
use ploy_runtime::fault;
use ploy_runtime::ids::Platform;
use ploy_runtime::keys::{Key, Shortcut};
use ploy_runtime::screen::{Element, Flags, Handle, Role, WindowId};
use ploy_runtime::text::Fault;

use super::Session;
use super::act::Scene;
use super::guards::Guards;
use super::insertion::Insertion;
use crate::atspi::{self, AtspiRole, Effect, Object, States, Toolkit};
use crate::x11::{Escort, Guard};

/// How long an app that has just come forward may take to say where its focus is.
const FOCUS_RETURN: Duration = Duration::from_millis(400);
/// How long a page may take to show a key, and how many it may miss before the typing ends.
const ECHO_LIMIT: Duration = Duration::from_secs(2);
const MAX_MISSED_ECHOES: u32 = 3;

/// Where the keys of a text are going.
struct Course {
    /// The object that had the focus at the last key, if it can be followed.
    focus: Option<Object>,
    /// The last object that announced taking the focus.
    announced: Option<Object>,
    app: Option<std::sync::Arc<str>>,
    /// The app's top-level nodes at the last key.
    frames: Option<Vec<Object>>,
    in_grid: bool,
    destination: Destination,
    /// A page with a secret field tells of a move late, so each key must show before the next goes.
    echoes_to_miss: u32,
    /// The field's length at the last key.
    echo: Option<i32>,
}

/// One text on its way.
struct Typist<'a> {
    session: &'a mut Session,
    scene: &'a Scene<'a>,
    course: Course,
    insertion: Option<Insertion>,
    guards: Guards,
    /// A GTK 4 entry that was empty, and so could not yet be told from one that hides its text.
    untried: Option<Handle>,
}

impl Escort for Typist<'_> {
    fn admit(&mut self, next: char) -> Result<(), Fault> {
        self.session.check_for_dialog(&mut self.course, self.scene)?;
        if let Some(entry) = self.untried {
            self.session.check_shown(entry, self.scene)?;
        }
        self.session.check_course(&mut self.course, self.scene)?;
        self.course.destination.after_tab = next == '\t';
        self.insertion.as_mut().map_or(Ok(()), |insertion| insertion.expect(next, self.session, self.scene))
    }

    fn guard(&self, key: char) -> Guard {
        match key {
            ' ' => self.guards.space,
            '\n' => self.guards.line_break,
            _ => Guard::None,
        }
    }

    fn run_in<'t>(&self, rest: &'t str) -> &'t str {
        self.insertion.as_ref().map_or("", |insertion| insertion.run_in(rest))
    }

    fn insert(&mut self, run: &str) -> Result<bool, Fault> {
        self.session.check_for_dialog(&mut self.course, self.scene)?;
        self.insertion.as_mut().map_or(Ok(false), |insertion| insertion.insert(run, self.session, self.scene))
    }
}

impl Session {
    pub(super) fn press_keys(&mut self, shortcut: Shortcut, scene: &Scene) -> Result<Performed, Fault> {
        let judged = self.reported_focus.clone();
        let window = self.window_for_keys(judged.as_ref(), scene);
        if self.bring_forward(window, scene)? {
            // The look could only guess at the focus of a window that was behind another.
            let elements = self.elements(&scene.stack, scene.stop)?;
            check_shortcut(shortcut, judged.as_ref(), focused(&elements))?;
        }
        let guard = match shortcut.key {
            _ if !shortcut.modifiers.is_empty() => Guard::None,
            Key::Space => self.guards(judged.as_ref(), scene)?.space,
            Key::Return => self.guards(judged.as_ref(), scene)?.line_break,
            _ => Guard::None,
        };
        Ok(self.display.press_guarded(window, shortcut, guard, scene.stop))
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
        let to_focus = target.filter(|target| !has_focus(&elements, target));
        if let Some(target) = to_focus {
            if let Some(ended) = self.move_focus(target, scene)? {
                return Ok(ended);
            }
            // Some of GTK 4's fields give the focus to a part that is in no tree, and then nothing claims it.
            let is_discreet = self.toolkit_of(target) == Some(Toolkit::Gtk4) && target.role == Role::Field;
            let took_it =
                |all: &Vec<Element>| has_focus(all, target) || is_discreet && focused(all).is_none();
            let arrived = self.wait_for(REACTION_LIMIT, stop, |session| {
                Ok(Some(session.elements(&scene.stack, stop)?).filter(took_it))
            })?;
            elements = arrived.ok_or_else(|| unfocused(target))?;
        }
        let focus = focused(&elements);
        check_start(focus, target)?;
        let insertion = focus.map_or(Ok(None), |focus| Insertion::for_focus(focus, self, scene))?;

        let field = focus.or(target);
        let guards = self.guards(field, scene)?;
        let is_untried = |field: &&Element| {
            self.toolkit_of(field) == Some(Toolkit::Gtk4)
                && field.role == Role::Field
                && field.text().is_empty()
        };
        let untried = field.filter(is_untried).map(|field| field.handle);

        for key in keys_before(text, focus, replace, to_focus.is_some(), Platform::Linux) {
            match self.display.press(window, key, stop) {
                Performed::Sent => {}
                ended => return Ok(ended),
            }
        }
        let known = |element: &Element| self.handles.get(element.handle).map(|known| known.object.clone());
        let app = elements.iter().find_map(known).map(|object| object.owner);
        let in_grid = focus.is_some_and(|focus| focus.is(Flags::IN_GRID));
        let lags = focus.is_some_and(|focus| focus.is(Flags::IN_PAGE)) && elements.iter().any(is_secret);
        let course = Course {
            focus: focus.and_then(known).filter(|_| !in_grid),
            announced: app.as_ref().and_then(|app| self.changes.focus(app)),
            app,
            frames: None,
            in_grid,
            destination: Destination::of(focus),
            echoes_to_miss: if lags { MAX_MISSED_ECHOES } else { 0 },
            echo: None,
        };
        let display = self.display.clone();
        let performed = display.type_text(
            window,
            text,
            stop,
            &mut Typist { session: self, scene, course, insertion, guards, untried },
        );
        self.changes.note();
        let is_sent = |key| display.press(window, key, stop) == Performed::Sent;
        if performed == Performed::Sent && !keys_after(text, in_grid).into_iter().all(is_sent) {
            return Ok(Performed::Unknown(cell_left_open()));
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

    /// Ends the typing in an entry that turns out to hide its text, and leaves it empty as it was.
    fn check_shown(&mut self, entry: Handle, scene: &Scene) -> Result<(), Fault> {
        let object = self.object(entry, scene.stop)?;
        if !self.bus.ask(&object, scene.stop, async |calls| atspi::is_hidden(calls, &object).await)? {
            return Ok(());
        }
        if let Some(known) = self.handles.get_mut(entry) {
            known.hid_text = true;
        }
        self.cause(&object, Effect::ClearText, scene)?;
        Err(on_secret())
    }

    /// A modal dialog takes its app's keys some time before the window manager has brought it forward.
    fn check_for_dialog(&self, course: &mut Course, scene: &Scene) -> Result<(), Fault> {
        let Some(root) = course.app.as_deref().map(Object::root) else { return Ok(()) };
        let is_blocked = self.bus.ask(&root, scene.stop, async |calls| {
            let frames = calls.children(&root).await;
            let Some(old) = course.frames.replace(frames.clone()) else { return false };
            let new = frames.iter().filter(|frame| !old.contains(frame));
            let states = join_all(new.map(|frame| calls.states(frame))).await;
            states.iter().flatten().any(|states| states.has(States::MODAL))
        })?;
        match is_blocked {
            true => Err(fault!("A dialog has opened.", "Abriu-se um diálogo.")),
            false => Ok(()),
        }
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
        course.destination.check_move(focused(&elements))?;
        // A word processor's document has the focus only through its paragraphs.
        if known == course.focus {
            course.focus = None;
            return Ok(());
        }
        (course.focus, course.echo) = (known, None);
        self.check_course(course, scene)
    }

    fn keeps_focus(&mut self, focus: &Object, course: &mut Course, scene: &Scene) -> Result<bool, Fault> {
        let (stop, awaits_echo) = (scene.stop, course.echoes_to_miss > 0);
        let state = |session: &mut Self| {
            // The focus is asked for after the length, so that it is no older.
            let (length, states) = session.bus.ask(focus, stop, async |calls| {
                let length = if awaits_echo { calls.character_count(focus).await } else { None };
                (length, calls.states(focus).await)
            })?;
            let keeps = states.is_some_and(|states| states.has(States::FOCUSED));
            Ok((!keeps || length.is_none() || length != course.echo).then_some((keeps, length)))
        };
        match self.wait_for(ECHO_LIMIT, stop, state)? {
            Some((keeps, length)) => {
                course.echo = length;
                Ok(keeps)
            }
            None if course.echoes_to_miss > 1 => {
                course.echoes_to_miss -= 1;
                Ok(true)
            }
            None => {
                Err(fault!("The field doesn't show what is typed.", "O campo não mostra o que é escrito."))
            }
        }
    }
}
