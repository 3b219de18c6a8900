//! Putting text straight into a text area, where no sheet that comes down meanwhile can take it for a key.

use std::time::Duration;

use ploy_desktop::Halt;
use ploy_runtime::apps::AppKind;
use ploy_runtime::keys::Key;
use ploy_runtime::screen::{Element, Flags, Role};
use ploy_runtime::text::Fault;

use super::Visit;
use crate::keys::Stroke;
use crate::system::{Event, System};

/// How long a key may take to show. After one that doesn't, the rest are keys too.
const ECHO_LIMIT: Duration = Duration::from_millis(500);

/// A selection's start and length, in UTF-16 units.
type Selection = (f64, f64);

pub(super) struct Insertion<E> {
    area: E,
    /// Outside a document, Return may be what sends the text.
    takes_line_breaks: bool,
    /// The app has read every key so far, so that none can be overtaken.
    caught_up: bool,
}

fn text_of(stroke: &Stroke) -> Option<&str> {
    match &stroke.events[0] {
        _ if stroke.key == Some(Key::Return) => Some("\n"),
        Event::Key { text, .. } => text.as_deref(),
        _ => None,
    }
}

impl<S: System> Visit<'_, S> {
    /// Pages say yes and don't tell their scripts, and a one-line field may complete what is typed.
    pub(super) fn insertion(
        &self,
        focus: Option<&Element>,
        after_keys: bool,
    ) -> Result<Option<Insertion<S::Element>>, Fault> {
        let is_plain = |it: &&Element| {
            it.role == Role::Textarea && !it.flags.intersects(Flags::IN_PAGE | Flags::IN_GRID)
        };
        let Some(focus) = focus.filter(is_plain) else { return Ok(None) };
        let area = self.live(focus)?;
        let is_settable =
            self.reader.ask(|system| system.is_settable(&area, "AXSelectedText"))? == Some(true);
        let app = self.apps.other(self.pid).map(|process| self.desktop.installed.identify(process));
        let takes_line_breaks = app.is_some_and(|app| AppKind::of(&app) == AppKind::Document);
        Ok(is_settable.then_some(Insertion { area, takes_line_breaks, caught_up: !after_keys }))
    }

    /// Gives a stroke's text to the area, or else has `press` send its keys. It tells whether the next may be tried so.
    pub(super) fn insert_or(
        &mut self,
        insertion: &mut Insertion<S::Element>,
        stroke: &Stroke,
        is_last: bool,
        press: impl FnOnce(&mut Self) -> Result<(), Halt>,
    ) -> Result<bool, Halt> {
        let (area, text) = (insertion.area.clone(), text_of(stroke).unwrap_or("\t"));
        let before = self.selection(&area)?;
        let needs_key = match text {
            "\t" => true,
            "\n" => !insertion.takes_line_breaks,
            // Some apps notice a change only at a key. One that starts with a word presses nothing.
            _ => is_last && !text.starts_with(' '),
        };
        if needs_key || !insertion.caught_up {
            press(self)?;
            let has_shown = |visit: &mut Self| Ok(visit.shows(&area, text, before)?.then_some(()));
            insertion.caught_up = !is_last && matches!(self.wait_for(ECHO_LIMIT, has_shown), Ok(Some(())));
            return Ok(insertion.caught_up);
        }
        let length = self.length(&area)?;
        // An error doesn't prove that nothing went in, nor a yes that something did.
        self.reader.ask(|system| system.set_text(&area, "AXSelectedText", text))?;
        let is_in = (self.selection(&area)?, self.length(&area)?) != (before, length);
        if !is_in {
            press(self)?;
        }
        Ok(is_in && self.shows(&area, text, before)?)
    }

    fn selection(&self, area: &S::Element) -> Result<Option<Selection>, Fault> {
        Ok(self.reader.one(area, "AXSelectedTextRange")?.pair())
    }

    fn length(&self, area: &S::Element) -> Result<Option<f64>, Fault> {
        Ok(self.reader.one(area, "AXNumberOfCharacters")?.number())
    }

    /// Whether the caret has moved, and now follows this text.
    fn shows(&self, area: &S::Element, text: &str, before: Option<Selection>) -> Result<bool, Fault> {
        let now = self.selection(area)?.filter(|&now| now.1 == 0.0 && Some(now) != before);
        let Some(end) = now.map(|(caret, _)| caret as usize) else { return Ok(false) };
        let Some(start) = end.checked_sub(text.encode_utf16().count()) else { return Ok(false) };
        Ok(self.reader.ask(|system| system.text_between(area, start, end))?.as_deref() == Some(text))
    }
}
