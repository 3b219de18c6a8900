//! Putting runs of plain text straight into a text area. A key for each character would cost the app a redraw, and
//! unlike a key, a run can reach no other place than its own text area.
//!
//! A run never overtakes a key: it follows one only once that has shown at the caret.

use std::time::Duration;

use ploy_ports::platform::{Action, Answer, DesktopError, InsertionMode, Reply};
use ploy_runtime::apps::AppKind;
use ploy_runtime::screen::Handle;

use crate::session::Session;

/// The most characters that go in at once. Where runs follow keys, those also keep the caret in view.
const LONGEST_RUN: usize = 48;
/// How long a key may take to show where input isn't paced. After one that doesn't, the rest are keys too.
const ECHO_LIMIT: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, PartialEq)]
struct Position {
    caret: Option<i32>,
    length: Option<i32>,
}

pub struct Insertion<'a> {
    session: Session<'a>,
    area: Handle,
    mode: InsertionMode,
    /// Shortcuts went before the text, and no key has shown since.
    after_shortcuts: bool,
    /// How things stood before a key that hasn't been seen to show.
    before_key: Option<Position>,
    /// The latest characters that were sent, by either way.
    tail: Vec<char>,
    /// The rest is left to keys.
    pub has_ended: bool,
}

impl<'a> Insertion<'a> {
    pub fn new(session: Session<'a>, area: Handle, mode: InsertionMode, after_shortcuts: bool) -> Self {
        Self { session, area, mode, after_shortcuts, before_key: None, tail: Vec::new(), has_ended: false }
    }

    /// Notes how things stand before a key goes.
    pub fn expect(&mut self, key: char) -> Answer<()> {
        self.before_key = match self.mode {
            _ if self.has_ended => return Ok(()),
            InsertionMode::AfterEachKey { .. } => Some(self.position()?),
            InsertionMode::InsteadOfKeys => self.caught_up()?,
        };
        (self.has_ended, self.after_shortcuts) = (self.before_key.is_none(), false);
        self.tail.push(key);
        self.tail.drain(..self.tail.len().saturating_sub(LONGEST_RUN));
        Ok(())
    }

    /// The start of `rest` that needs no keys. The last character is left to one, as apps act when a key comes up.
    pub fn run_in<'t>(&self, rest: &'t str) -> &'t str {
        let avoids_keys = self.mode == InsertionMode::InsteadOfKeys;
        let follows_plain_key = self.tail.last().is_some_and(|key| !key.is_control());
        if self.has_ended || self.after_shortcuts || !(avoids_keys || follows_plain_key) {
            return "";
        }
        let needs_key = |character: char| match self.mode {
            InsertionMode::AfterEachKey { ascii_only } => {
                character.is_control() || ascii_only && !character.is_ascii()
            }
            // Outside a document, Return may be what sends the text.
            InsertionMode::InsteadOfKeys if character == '\n' => {
                AppKind::of(&self.session.app.app) != AppKind::Document
            }
            InsertionMode::InsteadOfKeys => character.is_control(),
        };
        let start = || rest.char_indices().take(LONGEST_RUN + 1);
        &rest[..match start().find(|&(_, character)| needs_key(character)).or(start().last()) {
            // Its key could press a button.
            Some((at, last @ (' ' | '\n'))) if avoids_keys && !needs_key(last) => at + 1,
            end => end.map_or(0, |(at, _)| at),
        }]
    }

    /// Whether the run went in. If not, nothing has changed, and it is left to keys.
    pub fn insert(&mut self, run: &str) -> Answer<bool> {
        let before = match self.mode {
            InsertionMode::AfterEachKey { .. } => self.after_plain_key()?,
            InsertionMode::InsteadOfKeys => self.caught_up()?,
        };
        let is_in = before.map_or(Ok(false), |before| self.send(run, before))?;
        if is_in {
            self.tail.extend(run.chars());
        }
        self.has_ended = !is_in && self.mode == InsertionMode::InsteadOfKeys;
        Ok(is_in)
    }

    fn send(&self, text: &str, before: Position) -> Answer<bool> {
        let action = Action::InsertText { caret: before.caret.unwrap_or_default(), text };
        match self.session.request(self.area, action)? {
            // An app may say yes and filter the text out, or take it and give an error.
            Reply::Done | Reply::Declined => Ok(self.position() != Ok(before)),
            // It has gone, as a key would have.
            Reply::Unknown(DesktopError::Stopped) => Ok(true),
            Reply::Unknown(error) => Err(error),
        }
    }

    /// Where the caret is, if all that the last key did was to add its character there. That rules out a selection,
    /// an overwrite mode, an editor's command mode, and an input method that still holds keys.
    fn after_plain_key(&mut self) -> Answer<Option<Position>> {
        let Some(Position { caret: Some(caret), length: Some(length) }) = self.before_key.take() else {
            return Ok(None);
        };
        let expected = Position { caret: caret.checked_add(1), length: length.checked_add(1) };
        let is_plain = self.position()? == expected
            && self.follows(expected, &self.tail)?
            && self.session.accessibility.is_focused(self.area, self.session.stop)?;
        Ok(is_plain.then_some(expected))
    }

    /// Where the caret is, once any key on its way has shown.
    fn caught_up(&mut self) -> Answer<Option<Position>> {
        let Some(before) = self.before_key.take() else { return self.position().map(Some) };
        let key = &self.tail[self.tail.len().saturating_sub(1)..];
        self.session.wait_for(ECHO_LIMIT, || {
            let now = self.position()?;
            Ok((now.caret != before.caret && self.follows(now, key)?).then_some(now))
        })
    }

    fn follows(&self, position: Position, text: &[char]) -> Answer<bool> {
        let Session { accessibility, stop, .. } = self.session;
        position
            .caret
            .map_or(Ok(false), |at| accessibility.ends_with(self.area, at, &String::from_iter(text), stop))
    }

    fn position(&self) -> Answer<Position> {
        let Session { accessibility, stop, .. } = self.session;
        Ok(Position {
            caret: accessibility.caret(self.area, stop)?,
            length: accessibility.length(self.area, stop)?,
        })
    }
}
