//! Keys, sent only while the focus is where they were meant to go.

use std::time::Duration;

use ploy_ports::faults::{cell_left_open, on_secret, unfocused};
use ploy_ports::platform::{Action, Answer, Guard, REACTION_LIMIT, TextInput, Typist};
use ploy_runtime::action::{MouseButton, Performed};
use ploy_runtime::fault;
use ploy_runtime::keys::{Key, Shortcut};
use ploy_runtime::screen::{Element, Flags, Handle, Role, WindowId};
use ploy_runtime::text::Fault;

use crate::insertion::Insertion;
use crate::key_rules::{
    Destination, check_shortcut, check_start, check_text, focused, has_focus, is_field, is_secret,
    keys_after, keys_before,
};
use crate::session::Session;

/// How long an app that has just come forward may take to say where its focus is.
const FOCUS_RETURN: Duration = Duration::from_millis(400);
/// How long a terminal that has just gone behind may take to give up secure input.
const SECURE_INPUT_RELEASE: Duration = Duration::from_millis(500);
/// How long a field may take to show a key, and how many it may miss before the typing ends.
const ECHO_LIMIT: Duration = Duration::from_secs(2);
const MAX_MISSED_ECHOES: u32 = 3;

impl Session<'_> {
    pub fn press_keys(&self, shortcut: Shortcut, judged: Option<&Element>) -> Result<Performed, Fault> {
        // A dialog that isn't modal leaves the keys to the window under it while that has the focus.
        let window = judged.and_then(|focus| self.window_of(focus.handle).ok()).unwrap_or(self.top().id);
        // The look could only guess at the focus of a window that was behind another, or that had keys still to read.
        if self.bring_forward(window)? || !self.conventions.input_is_paced {
            check_shortcut(shortcut, judged, focused(&self.elements()?))?;
        }
        if judged.is_none_or(|focus| focus.role != Role::Password) {
            self.await_open_keyboard()?;
        }
        let guard = match shortcut.key {
            _ if !shortcut.modifiers.is_empty() => Guard::None,
            Key::Space => self.text_input(judged)?.space,
            Key::Return => self.text_input(judged)?.line_break,
            _ => Guard::None,
        };
        Ok(self.input.press(window, shortcut, guard, &self.hands()))
    }

    /// If the person breaks in, the rest follows once they are idle, unless they have changed the field.
    pub fn type_text(&self, text: &str, target: Option<&Element>, replace: bool) -> Result<Performed, Fault> {
        check_text(text)?;
        let (mut field, mut done) = (None, 0);
        let mut performed = self.type_keys(text, target, replace, &mut field)?;
        while let Performed::Stopped { typed } | Performed::FrontChanged { typed } = performed {
            done += typed;
            if !self.has_let_go() || done == 0 {
                break;
            }
            let Some(field) = field.clone() else { return Ok(Performed::FrontChanged { typed: done }) };
            let (sent, rest) = text.split_at(text.chars().take(done as usize).map(char::len_utf8).sum());
            performed = match self.type_on(&field, sent, rest) {
                Ok(Some(Performed::NotSent(_)) | None) | Err(_) if self.stop.is_cancelled() => {
                    return Ok(Performed::Stopped { typed: done });
                }
                Ok(Some(Performed::NotSent(_)) | None) | Err(_) => {
                    return Ok(Performed::FrontChanged { typed: done });
                }
                Ok(Some(performed)) => performed,
            };
        }
        Ok(match performed {
            Performed::Stopped { .. } => Performed::Stopped { typed: done },
            Performed::FrontChanged { .. } => Performed::FrontChanged { typed: done },
            performed => performed,
        })
    }

    fn type_on(&self, field: &Element, sent: &str, rest: &str) -> Result<Option<Performed>, Fault> {
        let Self { accessibility, stop, .. } = *self;
        let caret = || accessibility.caret(field.handle, stop);
        let state = || Ok((accessibility.text(field.handle, 0, u32::MAX, stop)?, caret()?));
        // The last key may still be on its way, and would be taken for the person's.
        let first = state()?;
        let has_arrived = self.wait_for(ECHO_LIMIT, || {
            let is_there = caret()?.map(|at| accessibility.ends_with(field.handle, at, sent, stop));
            Ok(is_there.transpose()?.filter(|it| *it))
        })?;
        // In an app that corrects what is typed it never shows as it was sent.
        if !self.go_on(state)? || has_arrived.is_none() && state()? != first {
            return Ok(None);
        }
        match self.bring_forward(self.window_of(field.handle)?) {
            Err(_) if self.has_let_go() => Ok(Some(Performed::Stopped { typed: 0 })),
            Ok(_) if has_focus(&self.elements()?, field) => {
                self.type_keys(rest, Some(field), false, &mut None).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// `typed_in` becomes the field that gets the keys, if they could go on there after a break.
    fn type_keys(
        &self,
        text: &str,
        target: Option<&Element>,
        replace: bool,
        typed_in: &mut Option<Element>,
    ) -> Result<Performed, Fault> {
        let is_opaque = |field: &Element| self.accessibility.quirks(field).is_opaque_field;
        let window = target.map_or(Ok(self.top().id), |target| self.window_of(target.handle))?;
        self.bring_forward(window)?;
        let mut elements = self.elements()?;
        let to_focus = target.filter(|target| !has_focus(&elements, target));
        if let Some(target) = to_focus {
            match self.move_focus(target)? {
                Performed::Sent => {}
                ended => return Ok(ended),
            }
            let took_it =
                |all: &Vec<Element>| has_focus(all, target) || is_opaque(target) && focused(all).is_none();
            let arrived = self.wait_for(REACTION_LIMIT, || Ok(Some(self.elements()?).filter(took_it)))?;
            elements = arrived.ok_or_else(|| unfocused(target))?;
        }
        let focus = focused(&elements);
        check_start(focus, target)?;
        self.await_open_keyboard()?;

        let (field, has) = (focus.or(target), |flag| focus.is_some_and(|focus| focus.is(flag)));
        *typed_in = field.filter(|it| is_field(it) && !it.is(Flags::IN_GRID)).cloned();
        let text_input = self.text_input(field)?;
        let before = keys_before(text, focus, replace, to_focus.is_some(), self.conventions.platform);
        let press = |&key: &Shortcut| self.input.press(window, key, Guard::None, &self.hands());
        if let Some(ended) = before.iter().map(press).find(|pressed| *pressed != Performed::Sent) {
            return Ok(ended);
        }
        // Only what happens from here on is news.
        self.accessibility.focus_moved(self.stop)?;
        self.accessibility.modal_opened(self.stop)?;
        let lags = has(Flags::IN_PAGE) || !self.conventions.input_is_paced;
        let mut typing = Typing {
            session: *self,
            text_input,
            insertion: focus
                .zip(text_input.insertion)
                .map(|(area, mode)| Insertion::new(*self, area.handle, mode, !before.is_empty())),
            is_plain_field: focus.is_some_and(is_field) && !has(Flags::IN_PAGE),
            untried: field.filter(|it| is_opaque(it) && it.text().is_empty()).map(|it| it.handle),
            focus: focus.map(|focus| focus.handle).filter(|_| !has(Flags::IN_GRID)),
            in_grid: has(Flags::IN_GRID),
            destination: Destination::of(focus),
            echoes_to_miss: if lags && elements.iter().any(is_secret) { MAX_MISSED_ECHOES } else { 0 },
            echo: None,
        };
        let performed = self.input.type_text(window, text, &self.hands(), &mut typing);
        let after = keys_after(text, typing.in_grid);
        // The entry is whole, and would otherwise be left open.
        let press = |&key: &Shortcut| self.input.press(window, key, Guard::None, self.stop);
        if performed == Performed::Sent && after.iter().map(press).any(|pressed| pressed != Performed::Sent) {
            return Ok(Performed::Unknown(cell_left_open()));
        }
        Ok(performed)
    }

    /// Anywhere but in a field, keys are meant to press.
    fn text_input(&self, field: Option<&Element>) -> Answer<TextInput> {
        match field.filter(|it| is_field(it) || it.role == Role::Terminal || it.is(Flags::IN_GRID)) {
            Some(field) => {
                let found = self.accessibility.text_input(field, self.stop)?;
                // Pages and grids act on keys in ways of their own, and a one-line field may complete what is typed.
                let is_plain =
                    field.role == Role::Textarea && !field.flags.intersects(Flags::IN_PAGE | Flags::IN_GRID);
                Ok(TextInput { insertion: found.insertion.filter(|_| is_plain), ..found })
            }
            None => Ok(TextInput::default()),
        }
    }

    /// Whether the window was behind another. If so, its app has had time to take the focus back.
    pub fn bring_forward(&self, window: WindowId) -> Answer<bool> {
        if self.front()? == Some(window) {
            return Ok(false);
        }
        self.raise(window)?;
        self.wait_for(FOCUS_RETURN, || {
            let elements = self.elements()?;
            let is_settled = focused(&elements).is_some_and(|focus| focus.role != Role::Page);
            Ok((is_settled || elements.is_empty()).then_some(()))
        })?;
        Ok(true)
    }

    /// Asks the app to move the focus, or else clicks.
    pub fn move_focus(&self, target: &Element) -> Result<Performed, Fault> {
        if !target.is(Flags::IN_GRID) && self.cause(target.handle, Action::Focus)? == Performed::Sent {
            return Ok(Performed::Sent);
        }
        self.click_on(target, MouseButton::Left, 1)
    }

    fn await_open_keyboard(&self) -> Result<(), Fault> {
        self.wait_for(SECURE_INPUT_RELEASE, || Ok((!self.input.is_secured()).then_some(())))?.ok_or_else(|| {
            fault!(
                "An app holds secure keyboard input, so no key was sent. Its password prompt must be finished \
                 by hand, or Secure Keyboard Entry turned off in the terminal.",
                "Uma aplicação tem a introdução segura do teclado ativa, por isso não foi enviada nenhuma tecla. \
                 Conclui o pedido de palavra-passe, ou desativa essa opção no terminal."
            )
        })
    }
}

/// One text on its way.
struct Typing<'a> {
    session: Session<'a>,
    text_input: TextInput,
    insertion: Option<Insertion<'a>>,
    /// Anything else handles keys itself, as a calculator or a page does, and may read only one character of each.
    is_plain_field: bool,
    /// A field that was empty, and so could not yet be told from one that hides its text.
    untried: Option<Handle>,
    /// What had the focus at the last key, if it can be followed.
    focus: Option<Handle>,
    in_grid: bool,
    destination: Destination,
    /// Where a move to a secret field would be told late, each key must show before the next goes.
    echoes_to_miss: u32,
    /// The field's length at the last key.
    echo: Option<i32>,
}

impl Typist for Typing<'_> {
    fn admit(&mut self, next: char) -> Result<(), Fault> {
        self.check_keyboard()?;
        // An entry that turns out to hide its text is left empty, as it was.
        if let Some(entry) = self.untried
            && self.session.accessibility.hides_text(entry, self.session.stop)?
        {
            self.session.cause(entry, Action::ClearText)?;
            return Err(on_secret());
        }
        self.check_focus()?;
        self.destination.after_tab = next == '\t';
        Ok(self.insertion.as_mut().map_or(Ok(()), |insertion| insertion.expect(next))?)
    }

    fn guard(&self, key: char) -> Guard {
        match key {
            ' ' => self.text_input.space,
            '\n' => self.text_input.line_break,
            _ => Guard::None,
        }
    }

    fn takes_long_keys(&self) -> bool {
        self.is_plain_field && self.insertion.as_ref().is_none_or(|insertion| insertion.has_ended)
    }

    fn run_in<'t>(&self, rest: &'t str) -> &'t str {
        self.insertion.as_ref().map_or("", |insertion| insertion.run_in(rest))
    }

    fn insert(&mut self, run: &str) -> Result<bool, Fault> {
        self.check_keyboard()?;
        Ok(self.insertion.as_mut().map_or(Ok(false), |insertion| insertion.insert(run))?)
    }
}

impl Typing<'_> {
    /// Fails if something has taken the keys without coming to the front.
    fn check_keyboard(&self) -> Result<(), Fault> {
        if self.session.accessibility.modal_opened(self.session.stop)? {
            return Err(fault!("A dialog has opened.", "Abriu-se um diálogo."));
        }
        // It is turned on as a password field takes the focus.
        if self.session.input.is_secured() { Err(on_secret()) } else { Ok(()) }
    }

    fn check_focus(&mut self) -> Result<(), Fault> {
        let Session { accessibility, stop, .. } = self.session;
        let has_moved = match (self.focus, accessibility.focus_moved(stop)?) {
            (Some(focus), _) => !self.keeps_focus(focus)?,
            // A spreadsheet's focus moves at every cell, and reading it all each time would be slow.
            (None, true) if self.in_grid => accessibility.moved_to_password(stop)?,
            (None, has_moved) => has_moved,
        };
        if !has_moved {
            return Ok(());
        }
        let elements = self.session.elements()?;
        self.destination.check_move(focused(&elements))?;
        let now = focused(&elements).map(|now| now.handle);
        // A word processor's document has the focus only through its paragraphs.
        if now == self.focus {
            self.focus = None;
            return Ok(());
        }
        (self.focus, self.echo) = (now, None);
        self.check_focus()
    }

    fn keeps_focus(&mut self, focus: Handle) -> Result<bool, Fault> {
        let Session { accessibility, stop, .. } = self.session;
        let state = || {
            // The focus is asked for after the length, so that it is no older.
            let length = if self.echoes_to_miss > 0 { accessibility.length(focus, stop)? } else { None };
            let keeps = accessibility.is_focused(focus, stop)?;
            Ok((!keeps || length.is_none() || length != self.echo).then_some((keeps, length)))
        };
        match self.session.wait_for(ECHO_LIMIT, state)? {
            Some((keeps, length)) => {
                self.echo = length;
                Ok(keeps)
            }
            None if self.echoes_to_miss > 1 => {
                self.echoes_to_miss -= 1;
                Ok(true)
            }
            None => {
                Err(fault!("The field doesn't show what is typed.", "O campo não mostra o que é escrito."))
            }
        }
    }
}
