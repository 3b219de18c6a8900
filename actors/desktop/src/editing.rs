//! The gestures that edit a text without typing it, with the focus or from behind.

use ploy_ports::faults::{on_secret, unfocused};
use ploy_ports::platform::{Action, REACTION_LIMIT, Span, TextEdit};
use ploy_runtime::action::Performed;
use ploy_runtime::screen::replacement::{Replacement, Splice};
use ploy_runtime::screen::search::Occurrence;
use ploy_runtime::screen::{Element, Flags, Role};
use ploy_runtime::text::Fault;

use crate::document::Document;
use crate::editor::{Editor, Made};
use crate::key_rules::has_focus;
use crate::session::Session;

impl Session<'_> {
    /// `known` is the text as it was just searched.
    pub fn select_text(
        &self,
        target: &Element,
        place: &Occurrence,
        known: Option<Document>,
    ) -> Result<Performed, Fault> {
        self.focus_on(target)?;
        let mut editor = Editor::new(*self, target, known)?;
        let range = editor.document.locate(place)?;
        editor.check_cells(&range)?;
        editor.select(range)?;
        Ok(Performed::Sent)
    }

    /// The same without the focus, unless it takes keys.
    pub fn select_behind(
        &self,
        target: &Element,
        place: &Occurrence,
        known: &mut Option<Document>,
    ) -> Result<Option<Performed>, Fault> {
        let mut editor = Editor::new(*self, target, known.take())?;
        let range = editor.document.locate(place)?;
        if !editor.is_in_one_block(&range) {
            return Ok(None);
        }
        editor.select(range)?;
        Ok(Some(Performed::Sent))
    }

    /// Types without keys or the focus: over all of a text, at the caret of the focused field, or at another's end.
    pub fn insert_behind(
        &self,
        target: &Element,
        text: &str,
        replace: bool,
    ) -> Result<Option<Performed>, Fault> {
        let port = self.accessibility.documents();
        let Some(document) =
            Document::read(port, target.handle, self.stop).ok().filter(|it| !it.blocks.is_empty())
        else {
            return Ok(None);
        };
        let mut editor = Editor::new(*self, target, Some(document))?;
        let end = editor.document.chars.len();
        let range = match () {
            () if replace => Some(0..end),
            () if target.is(Flags::FOCUSED) => {
                editor.selected()?.filter(|it| it.len() == target.selected as usize)
            }
            () => Some(end..end),
        };
        let Some(range) = range.filter(|range| editor.is_in_one_block(range)) else { return Ok(None) };
        // An empty entry can't be told from a password's until it holds something.
        if end == 0 && self.accessibility.quirks(target).is_opaque_field {
            editor.edit(0, &range, TextEdit::Insert("0"))?;
            let hides = self.accessibility.hides_text(target.handle, self.stop);
            self.cause(target.handle, Action::ClearText)?;
            if hides? {
                return Err(on_secret());
            }
        }
        // A field with a limit has no room for both texts at once.
        let splices = match editor.document.has_paragraphs {
            true => vec![Splice { range, text: text.to_owned() }],
            false => vec![
                Splice { range: range.start..range.start, text: text.to_owned() },
                Splice { range, text: String::new() },
            ],
        };
        Ok(Some(match editor.make(&splices)? {
            // The app has filtered or shortened it, as it would keys, and reading it back will say so.
            Made::Otherwise => Performed::Sent,
            Made::As(performed) => performed,
        }))
    }

    /// As [`Self::replace_text`] without the focus, unless it takes keys.
    pub fn replace_behind(
        &self,
        target: &Element,
        replacements: &[Replacement],
        known: &mut Option<Document>,
    ) -> Result<Option<Performed>, Fault> {
        let mut editor = Editor::new(*self, target, known.take())?;
        let all = editor.plan(replacements)?;
        let joins = |it: &Splice| {
            editor.document.has_paragraphs && editor.document.chars[it.range.clone()].contains(&'\n')
        };
        if all.iter().any(joins) { Ok(None) } else { editor.replace(&all).map(Some) }
    }

    /// Brings a field's window forward, and gives it the focus.
    fn focus_on(&self, target: &Element) -> Result<(), Fault> {
        let was_behind = self.bring_forward(self.window_of(target.handle)?)?;
        if (was_behind || !target.is(Flags::FOCUSED)) && !has_focus(&self.elements()?, target) {
            self.move_focus(target)?;
            let has_come = || Ok(has_focus(&self.elements()?, target).then_some(()));
            let has_come = self.wait_for(REACTION_LIMIT, has_come)?.is_some();
            if !has_come && !self.accessibility.quirks(target).is_opaque_field {
                return Err(unfocused(target));
            }
        }
        Ok(())
    }

    /// Gives a field that was worked in from behind the focus that it was presumed to have, with its caret.
    pub fn make_good_focus(&self, field: &Element) -> Result<(), Fault> {
        let port = self.accessibility.documents();
        // Taking the focus selects all of a one-line field.
        let selection = match field.role {
            Role::Field => port.selection(field.handle, 0, self.stop)?,
            _ => None,
        };
        self.focus_on(&Element { flags: field.flags - Flags::FOCUSED, ..field.clone() })?;
        let span = selection.map(|offsets| Span { element: field.handle, block: 0, offsets });
        Ok(span.map_or(Ok(()), |span| port.edit(&span, TextEdit::Select, self.stop))?)
    }

    pub fn replace_text(
        &self,
        target: &Element,
        replacements: &[Replacement],
        known: Option<Document>,
    ) -> Result<Performed, Fault> {
        self.focus_on(target)?;
        let mut editor = Editor::new(*self, target, known)?;
        let all = editor.plan(replacements)?;
        editor.replace(&all)
    }
}
