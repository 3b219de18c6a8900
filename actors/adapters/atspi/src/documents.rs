//! The documents port, and each toolkit's way with offsets and selections.

use std::ops::Range;

use futures_util::future::{join, join_all};
use ploy_ports::Stop;
use ploy_ports::platform::{
    Answer, Block, DesktopError, Documents, MAX_DOCUMENT_CHARS, Span, TextEdit, too_long,
};
use ploy_runtime::screen::Handle;
use ploy_runtime::screen::style::Style;

use crate::calls::{EDITABLE_TEXT, Object, TEXT};
use crate::port::Atspi;
use crate::roles::{AtspiRole, States, Toolkit};
use crate::session::Session;
use crate::text::EMBEDDED;
use crate::{paragraphs, styles};

impl Session {
    fn has_paragraphs(&self, element: Handle) -> bool {
        self.handles.get(element).is_some_and(|known| known.role == Some(AtspiRole::DOCUMENT_TEXT))
    }

    fn block(&self, element: Handle, block: usize) -> Answer<&Object> {
        let known = self.handles.get(element).ok_or(DesktopError::Gone)?;
        if self.has_paragraphs(element) {
            known.paragraphs.get(block).ok_or(DesktopError::Gone)
        } else {
            Ok(&known.object)
        }
    }
}

impl Documents for Atspi {
    fn has_paragraphs(&self, element: Handle) -> bool {
        self.with(&Stop::new(), |it| Ok(it.has_paragraphs(element))) == Ok(true)
    }

    fn blocks(&self, element: Handle, stop: &Stop) -> Answer<Vec<Block>> {
        self.with(stop, |it| {
            if it.has_paragraphs(element) {
                let known = &it.known(element)?.0.paragraphs;
                let (all, blocks) = it.ask(element, stop, async |calls, document| {
                    paragraphs::read(calls, document, known).await
                })??;
                it.handles.get_mut(element).ok_or(DesktopError::Gone)?.paragraphs = all;
                return Ok(blocks);
            }
            it.ask(element, stop, async |calls, object| {
                let (role, count) = join(calls.role(object), calls.character_count(object)).await;
                let Some(count) = count.filter(|_| role.is_some_and(|role| role != AtspiRole::PASSWORD_TEXT))
                else {
                    return Ok(Vec::new());
                };
                let units = usize::try_from(count)
                    .ok()
                    .filter(|&it| it <= MAX_DOCUMENT_CHARS)
                    .ok_or_else(too_long)?;
                // A page's rich text holds a mark in place of each paragraph.
                let text = calls.text(object, 0, count).await.filter(|text| !text.contains(EMBEDDED));
                let block = |text: String| Block {
                    is_utf16: text.chars().count() != units,
                    text,
                    ..Block::default()
                };
                Ok(text.map(block).into_iter().collect())
            })?
        })
    }

    fn text_in(&self, span: &Span, stop: &Stop) -> Answer<Option<String>> {
        self.with(stop, |it| {
            let (block, Range { start, end }) = (it.block(span.element, span.block)?, span.offsets.clone());
            let (states, text) = it.bus.ask(block, stop, async |calls| {
                join(calls.states(block), calls.text(block, start, end)).await
            })?;
            let text = text.filter(|_| states.is_some_and(|states| !states.has(States::DEFUNCT)));
            Ok(if it.has_paragraphs(span.element) { text.as_deref().map(paragraphs::from_app) } else { text })
        })
    }

    fn styles(&self, spans: &[Span], stop: &Stop) -> Answer<Vec<Vec<(i32, Style)>>> {
        self.with(stop, |it| {
            let blocks =
                spans.iter().map(|span| it.block(span.element, span.block)).collect::<Answer<Vec<_>>>()?;
            let Some(first) = blocks.first() else { return Ok(Vec::new()) };
            it.bus.ask(first, stop, async |calls| {
                let all = blocks.iter().zip(spans);
                join_all(all.map(|(block, span)| styles::runs(calls, block, span.offsets.clone()))).await
            })
        })
    }

    fn selection(&self, element: Handle, block: usize, stop: &Stop) -> Answer<Option<Range<i32>>> {
        self.with(stop, |it| {
            let (block, toolkit) = (it.block(element, block)?, it.known(element)?.1.toolkit);
            it.bus.ask(block, stop, async |calls| {
                let (caret, selected) = join(calls.caret(block), calls.selection(block)).await;
                let caret = caret.filter(|&caret| caret >= 0)?;
                match selected {
                    // Chromium converts these from UTF-16 twice, so each emoji before them takes one off.
                    Some(Range { start, end }) if toolkit == Toolkit::Chromium => {
                        let lead = calls.text(block, 0, end).await?;
                        let units = |at: i32| {
                            lead.chars().take(at as usize).map(char::len_utf16).sum::<usize>() as i32
                        };
                        Some(units(start)..units(end))
                    }
                    selected => selected.or(Some(caret..caret)),
                }
            })
        })
    }

    fn edit(&self, span: &Span, edit: TextEdit, stop: &Stop) -> Answer<()> {
        self.changing(stop, |it| {
            let (block, toolkit) = (it.block(span.element, span.block)?, it.known(span.element)?.1.toolkit);
            let (Range { start, end }, has_paragraphs) =
                (span.offsets.clone(), it.has_paragraphs(span.element));
            let unanswered = it.bus.ask(block, stop, async |calls| {
                match edit {
                    TextEdit::Insert(text) => {
                        let text = if has_paragraphs { paragraphs::for_app(text) } else { text.to_owned() };
                        let length =
                            if toolkit == Toolkit::Qt { text.encode_utf16().count() } else { text.len() };
                        calls.insert_text(block, end, &text, length as i32).await
                    }
                    TextEdit::Delete => calls.call(block, EDITABLE_TEXT, "DeleteText", &(start, end)).await,
                    // In LibreOffice this replaces the selection, which placing the caret would only extend.
                    TextEdit::Select if has_paragraphs => calls.add_selection(block, start..end).await,
                    TextEdit::Select => {
                        // GTK adds no selection while it has one.
                        let placed = calls.place_caret(block, start).await;
                        match toolkit {
                            _ if start == end => placed,
                            Toolkit::Qt => calls.call(block, TEXT, "SetSelection", &(0, start, end)).await,
                            // GTK 4.8 makes the selection, and never replies.
                            Toolkit::Gtk4 => return block.message(TEXT, "AddSelection", &(start, end)),
                            Toolkit::Atk | Toolkit::Chromium => calls.add_selection(block, start..end).await,
                        }
                    }
                };
                None
            })?;
            unanswered.map_or(Ok(()), |call| it.bus.tell(&call, stop))
        })
    }
}
