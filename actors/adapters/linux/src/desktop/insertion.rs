//! Putting runs of plain text straight into a text area, where a key for each would cost the app a redraw.
//!
//! A run follows only a real key that has shown at the caret as one more character. That rules out a selection, an
//! overwrite mode, an editor's command mode, and an input method that still holds keys. Unlike a key, a run can reach
//! no other place than its own text area.

use ploy_runtime::screen::{Element, Flags, Role};
use ploy_runtime::text::Fault;

use super::Session;
use super::act::Scene;
use crate::atspi::{AtspiRole, Calls, Effect, Object, Silence, States, Toolkit};

/// The most characters between two real keys, which also keep the caret in view.
const LONGEST_RUN: usize = 48;

#[derive(Clone, Copy, PartialEq)]
struct Position {
    caret: i32,
    length: i32,
}

async fn position(calls: &Calls<'_>, area: &Object) -> Option<Position> {
    let (caret, length) = tokio::join!(calls.caret(area), calls.character_count(area));
    Some(Position { caret: caret?, length: length? })
}

pub(super) struct Insertion {
    area: Object,
    /// Qt counts a run's length in other units than GTK, and the two agree only on ASCII.
    ascii_only: bool,
    before_key: Option<Position>,
    /// The latest characters that were sent, by either way.
    tail: Vec<char>,
}

impl Insertion {
    /// Pages and word processors act on keys in ways of their own, and a one-line field may complete what is typed.
    pub fn for_focus(focus: &Element, session: &Session, scene: &Scene) -> Result<Option<Self>, Fault> {
        if focus.role != Role::Textarea || focus.is(Flags::IN_PAGE) || focus.is(Flags::IN_GRID) {
            return Ok(None);
        }
        let (area, toolkit) = (session.object(focus.handle, scene.stop)?, session.toolkit_of(focus));
        let role = session.bus.ask(&area, scene.stop, async |calls| calls.role(&area).await)?;
        let is_plain = role == Some(AtspiRole::TEXT) && toolkit != Some(Toolkit::Chromium);
        let ascii_only = toolkit == Some(Toolkit::Qt);
        Ok(is_plain.then_some(Self { area, ascii_only, before_key: None, tail: Vec::new() }))
    }

    /// Notes how things stand before a key goes.
    pub fn expect(&mut self, key: char, session: &Session, scene: &Scene) -> Result<(), Fault> {
        self.before_key = self.position(session, scene)?;
        self.tail.push(key);
        self.tail.drain(..self.tail.len().saturating_sub(LONGEST_RUN));
        Ok(())
    }

    /// The start of `rest` that needs no keys. The last character is left to one, as apps act when a key comes up.
    pub fn run_in<'t>(&self, rest: &'t str) -> &'t str {
        if self.tail.last().is_none_or(|key| key.is_control()) {
            return "";
        }
        let needs_key = |character: char| character.is_control() || self.ascii_only && !character.is_ascii();
        let start = || rest.char_indices().take(LONGEST_RUN + 1);
        let end = start().find(|&(_, character)| needs_key(character)).or(start().last());
        &rest[..end.map_or(0, |(end, _)| end)]
    }

    /// Whether the run went in. If not, nothing has changed, and it is left to keys.
    pub fn insert(&mut self, run: &str, session: &Session, scene: &Scene) -> Result<bool, Fault> {
        let Some(before) = self.after_plain_key(session, scene)? else { return Ok(false) };
        let is_in =
            match session.request(&self.area, Effect::InsertText { at: before.caret, text: run }, scene)? {
                // An app may say yes and filter the text out.
                Ok(_) => !matches!(self.position(session, scene), Ok(Some(now)) if now == before),
                // It has gone, as a key would have.
                Err(Silence::Stopped) => true,
                Err(silence) => return Err(silence.into()),
            };
        if is_in {
            self.tail.extend(run.chars());
        }
        Ok(is_in)
    }

    /// Where the caret is, if all that the last key did was to add its character there.
    fn after_plain_key(&self, session: &Session, scene: &Scene) -> Result<Option<Position>, Silence> {
        let area = &self.area;
        session.bus.ask(area, scene.stop, async |calls| {
            let before = self.before_key?;
            let expected =
                Position { caret: before.caret.checked_add(1)?, length: before.length.checked_add(1)? };
            let start = expected.caret.checked_sub(self.tail.len() as i32)?.max(0);
            let (now, shown, states) = tokio::join!(
                position(calls, area),
                calls.text(area, start, expected.caret),
                calls.states(area)
            );
            let is_plain = now? == expected && shown?.chars().eq(self.tail.iter().copied());
            (is_plain && states?.has(States::FOCUSED)).then_some(expected)
        })
    }

    fn position(&self, session: &Session, scene: &Scene) -> Result<Option<Position>, Silence> {
        session.bus.ask(&self.area, scene.stop, async |calls| position(calls, &self.area).await)
    }
}
