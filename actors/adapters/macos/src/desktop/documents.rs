//! The documents port. A text is one block, which is changed by way of its selection.

use std::ops::Range;

use ploy_ports::Stop;
use ploy_ports::platform::{Answer, Block, Documents, MAX_DOCUMENT_CHARS, Span, TextEdit, too_long};
use ploy_runtime::screen::Handle;
use ploy_runtime::screen::style::Style;

use super::state::MacDesktop;
use crate::ax::styles::style;
use crate::system::{System, Value};

fn units(offsets: &Range<i32>) -> (usize, usize) {
    let [start, end] = [offsets.start, offsets.end].map(|at| usize::try_from(at).unwrap_or_default());
    (start, end.max(start))
}

impl<S: System> Documents for MacDesktop<S> {
    fn blocks(&self, element: Handle, stop: &Stop) -> Answer<Vec<Block>> {
        self.ask(element, stop, |reader, element| {
            let length = reader.one(element, "AXNumberOfCharacters")?.number().map(|units| units as usize);
            if length.is_some_and(|length| length > MAX_DOCUMENT_CHARS) {
                return Err(too_long());
            }
            Ok(match reader.one(element, "AXValue")? {
                // Some apps give only the start of a long value.
                Value::Text(text) if length.is_none_or(|length| length == text.encode_utf16().count()) => {
                    vec![Block { text, is_utf16: true, ..Block::default() }]
                }
                _ => Vec::new(),
            })
        })
    }

    fn text_in(&self, span: &Span, stop: &Stop) -> Answer<Option<String>> {
        let (start, end) = units(&span.offsets);
        self.ask(span.element, stop, |reader, area| {
            reader.ask(|system| system.text_between(area, start, end))
        })
    }

    fn styles(&self, spans: &[Span], stop: &Stop) -> Answer<Vec<Vec<(i32, Style)>>> {
        let styles = |span: &Span| {
            let (start, end) = units(&span.offsets);
            let runs = self.ask(span.element, stop, |reader, area| {
                reader.ask(|system| system.runs_between(area, start, end))
            })?;
            let ended = runs.into_iter().flatten().scan(start, |at, run| {
                *at = at.saturating_add(run.length).min(end);
                Some((*at as i32, style(&run)))
            });
            Ok(ended.collect())
        };
        spans.iter().map(styles).collect()
    }

    fn selection(&self, element: Handle, _: usize, stop: &Stop) -> Answer<Option<Range<i32>>> {
        let selection = self.ask(element, stop, |reader, area| reader.one(area, "AXSelectedTextRange"))?;
        Ok(selection.pair().map(|(start, length)| start as i32..(start + length) as i32))
    }

    fn edit(&self, span: &Span, edit: TextEdit, stop: &Stop) -> Answer<()> {
        let (start, end) = units(&span.offsets);
        let (start, text) = match edit {
            TextEdit::Insert(text) => (end, Some(text)),
            TextEdit::Delete => (start, Some("")),
            TextEdit::Select => (start, None),
        };
        self.ask(span.element, stop, |reader, area| {
            reader.ask(|system| system.set_range(area, "AXSelectedTextRange", start, end))?;
            // With another selection, the text would replace that.
            let is_set =
                reader.one(area, "AXSelectedTextRange")?.pair() == Some((start as f64, (end - start) as f64));
            if let Some(text) = text.filter(|_| is_set) {
                reader.ask(|system| system.set_text(area, "AXSelectedText", text))?;
            }
            Ok(())
        })
    }
}
