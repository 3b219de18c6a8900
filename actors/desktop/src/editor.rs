//! Changing and selecting parts of a text through the accessibility tree. The only keys are those that extend a
//! selection over a word processor's paragraphs, and that join two of them.

use std::ops::Range;
use std::time::Duration;

use ploy_ports::platform::{Answer, Documents, Guard, Joint, TextEdit};
use ploy_runtime::action::Performed;
use ploy_runtime::fault;
use ploy_runtime::keys::{Key, Modifiers, Shortcut};
use ploy_runtime::screen::replacement::{Replacement, Splice, apply, splices};
use ploy_runtime::screen::{Element, WindowId};
use ploy_runtime::text::Fault;

use crate::document::{Document, changed};
use crate::session::Session;

/// How long a change may take to show.
const ECHO_LIMIT: Duration = Duration::from_secs(1);
/// How much before a place is checked to be what it was, just before a change there.
const CHECKED_CHARS: usize = 24;
/// The most moves that extend a selection: one for each line, and a few to end on the very character.
const MAX_MOVES: usize = 2_000;
/// The longest number or bullet of a list's item.
const MAX_MARKER_CHARS: usize = 10;

fn not_taken() -> Fault {
    fault!(
        "The app did not let Ploy change that text, so it is as it was. It may be protected or made by the app, as a \
         list's numbers are, or take only keys, as a web page does.",
        "A aplicação não deixou o Ploy mudar esse texto, que ficou como estava. Pode estar protegido ou ser gerado por \
         ela, como os números de uma lista, ou só aceitar teclas, como uma página web."
    )
}

fn not_selected() -> Fault {
    fault!(
        "The app did not let Ploy select just that text. Look at what is selected before any command.",
        "A aplicação não deixou o Ploy selecionar só esse texto. Vê o que está selecionado antes de qualquer comando."
    )
}

/// The length of what may be a list item's number or bullet at the start of a line, with its space.
fn marker_length(line: &[char]) -> usize {
    let Some(space) = line.iter().take(MAX_MARKER_CHARS + 1).position(|&it| it == ' ') else { return 0 };
    let is_marker = line[..space].last().is_some_and(|last| !last.is_alphabetic());
    if is_marker { space + 1 } else { 0 }
}

/// A text's lines without their numbers, which a word processor adds and changes as a list grows.
fn unmarked(text: &[char]) -> impl Iterator<Item = &[char]> {
    text.split(|&it| it == '\n').map(|mut line| {
        // An item's own text may start like a number too.
        while let length @ 1.. = marker_length(line) {
            line = &line[length..];
        }
        line
    })
}

pub enum Made {
    As(Performed),
    /// The text changed, but not to what was meant.
    Otherwise,
}

pub struct Editor<'a> {
    session: Session<'a>,
    port: &'a dyn Documents,
    window: WindowId,
    /// After a change, it is true only of what comes before that.
    pub document: Document,
}

impl<'a> Editor<'a> {
    pub fn new(session: Session<'a>, target: &Element, known: Option<Document>) -> Result<Self, Fault> {
        let (port, window) = (session.accessibility.documents(), session.window_of(target.handle)?);
        let known = known.filter(|it| it.element == target.handle);
        let document = known.map_or_else(|| Document::read(port, target.handle, session.stop), Ok)?;
        document.check_whole()?;
        Ok(Self { session, port, window, document })
    }

    /// The changes that make these replacements, in the order of the text.
    pub fn plan(&self, replacements: &[Replacement]) -> Result<Vec<Splice>, Fault> {
        let (mut all, mut passed) = (Vec::new(), 0);
        for Replacement { old, new } in replacements {
            let place =
                Some(self.document.locate(old)?).filter(|it| it.start >= passed).ok_or_else(changed)?;
            let shift = |Splice { range, text }| Splice {
                range: place.start + range.start..place.start + range.end,
                text,
            };
            all.extend(splices(&old.text, new).into_iter().map(shift));
            passed = place.end;
        }
        all.iter().try_for_each(|it| self.check_cells(&it.range))?;
        Ok(all)
    }

    pub fn replace(&mut self, all: &[Splice]) -> Result<Performed, Fault> {
        Ok(match self.make(all)? {
            Made::As(performed) => performed,
            Made::Otherwise => Performed::Unknown(fault!(
                "The text changed, but not to what was meant. The app may be recording changes, or make part of it itself.",
                "O texto mudou, mas não para o que se queria. A aplicação pode estar a registar alterações, ou gerar ela parte dele."
            )),
        })
    }

    /// Makes changes, and reads the whole text back.
    pub fn make(&mut self, all: &[Splice]) -> Result<Made, Fault> {
        let before = self.document.chars.clone();
        let expected = apply(&before, all);
        // From the end, so that each leaves the places of the others as they are.
        let made = all.iter().rev().try_for_each(|it| self.splice(it));
        let is_right = |now: &Document| match now.has_paragraphs {
            true => {
                now.chars == expected || now.chars != before && unmarked(&now.chars).eq(unmarked(&expected))
            }
            false => now.chars == expected,
        };
        match (self.await_text(is_right), made) {
            (Ok(true), _) => {
                // The caret brings the first change into view.
                let place = all.first().map_or(0, |it| it.range.start + it.text.chars().count());
                let _ = self.edit(self.document.block_before(place), &(place..place), TextEdit::Select);
                Ok(Made::As(Performed::Sent))
            }
            (Ok(false), made) if self.document.chars == before => Err(made.err().unwrap_or_else(not_taken)),
            (Ok(false), Ok(())) => Ok(Made::Otherwise),
            (_, Err(fault)) => Ok(Made::As(Performed::Unknown(fault))),
            (Err(error), _) => Ok(Made::As(Performed::Unknown(error.into()))),
        }
    }

    pub fn is_in_one_block(&self, range: &Range<usize>) -> bool {
        self.document.within(self.document.block_before(range.end), range) == *range
    }

    /// The selection or the caret, in the first block that has some of it.
    pub fn selected(&self) -> Answer<Option<Range<usize>>> {
        (0..self.document.blocks.len()).find_map(|block| self.selection(block).transpose()).transpose()
    }

    pub fn check_cells(&self, range: &Range<usize>) -> Result<(), Fault> {
        if self.document.crosses_cells(range) {
            return Err(fault!(
                "That text runs over the edge of a table's cell, so nothing was done. Take one cell at a time.",
                "Esse texto passa o limite de uma célula de tabela, por isso nada foi feito. Trata uma célula de cada vez."
            ));
        }
        Ok(())
    }

    /// Reads the text again until it passes a test, and tells whether it has.
    fn await_text(&mut self, passes: impl Fn(&Document) -> bool) -> Answer<bool> {
        let session = self.session;
        let passed = session.wait_for(ECHO_LIMIT, || {
            let now = Document::read(self.port, self.document.element, session.stop)?;
            if !now.blocks.is_empty() {
                self.document = now;
            }
            Ok(passes(&self.document).then_some(()))
        });
        Ok(passed?.is_some())
    }

    /// The block that holds the end of a range, once it is known to hold there what it did.
    fn reach(&mut self, range: &Range<usize>) -> Result<usize, Fault> {
        let block = self.document.block_before(range.end);
        let checked = self.document.within(block, &(range.start.saturating_sub(CHECKED_CHARS)..range.end));
        let shown = self.port.text_in(&self.document.span(block, &checked), self.session.stop)?;
        if shown == Some(self.document.text(checked)) {
            return Ok(block);
        }
        self.refresh(range.end)?;
        Ok(self.document.block_before(range.end))
    }

    /// Reads the text again, which must be what it was up to a place.
    fn refresh(&mut self, place: usize) -> Result<(), Fault> {
        let lead = self.document.chars[..place].to_vec();
        if self.await_text(|now| now.chars.starts_with(&lead))? { Ok(()) } else { Err(changed()) }
    }

    pub fn edit(&self, block: usize, range: &Range<usize>, edit: TextEdit) -> Answer<()> {
        self.port.edit(&self.document.span(block, range), edit, self.session.stop)
    }

    fn selection(&self, block: usize) -> Answer<Option<Range<usize>>> {
        let offsets = self.port.selection(self.document.element, block, self.session.stop)?;
        Ok(offsets.map(|it| self.document.place(block, it.start)..self.document.place(block, it.end)))
    }

    /// Selects the part of a range that is in a block, and gives where the selection ends.
    fn select_in(&self, block: usize, range: &Range<usize>) -> Result<usize, Fault> {
        let Range { start, end } = self.document.within(block, range);
        // A list item's number can't be selected.
        let marker = self.document.blocks[block].range.start + self.may_be_marker(block);
        let is_at = |shown: usize, wanted: usize| shown == wanted || wanted < marker && shown == marker;
        self.edit(block, range, TextEdit::Select)?;
        let shown = || Ok(self.selection(block)?.filter(|it| is_at(it.start, start) && is_at(it.end, end)));
        Ok(self.session.wait_for(ECHO_LIMIT, shown)?.ok_or_else(not_selected)?.end)
    }

    pub fn select(&mut self, range: Range<usize>) -> Result<(), Fault> {
        // At the end of a page, a phrase starts in the next block.
        let is_in_line = self.document.chars.get(range.start).is_some_and(|&it| it != '\n');
        let mut block = self.reach(&(range.start..range.start + usize::from(is_in_line)))?;
        let (mut caret, last) = (self.select_in(block, &range)?, self.document.block_before(range.end));
        for _ in 0..MAX_MOVES {
            let (key, times) = match range.end.checked_sub(caret) {
                Some(0) => return Ok(()),
                Some(_) if block < last => (Key::Down, 1),
                // A key may pass several characters, as those of an emoji.
                Some(short) => (Key::Right, short.div_ceil(2)),
                None => (Key::Left, (caret - range.end).div_ceil(2)),
            };
            self.press(Shortcut { modifiers: Modifiers::SHIFT, key }, times)?;
            let near = block.saturating_sub(1)..self.document.blocks.len().min(block + 3);
            let moved = || {
                let mut ends = near.clone().map(|block| Ok(self.selection(block)?.map(|it| (block, it.end))));
                let found: Answer<_> = ends.find_map(Answer::transpose).transpose();
                // Each key moves it at least one character. Short of that, some are still on their way.
                Ok(found?.filter(|&(_, end)| end.abs_diff(caret) >= times))
            };
            (block, caret) = self.session.wait_for(ECHO_LIMIT, moved)?.ok_or_else(not_selected)?;
        }
        Err(not_selected())
    }

    fn press(&self, keys: Shortcut, times: usize) -> Result<(), Fault> {
        (0..times).try_for_each(|_| {
            // Half a change can't start over, so it waits here for the person.
            let text =
                || Answer::Ok(Document::read(self.port, self.document.element, self.session.stop)?.chars);
            let state = || Ok((text()?, self.selected()?));
            if self.session.has_let_go() && !self.session.go_on(state)? {
                return Err(changed());
            }
            match self.session.input.press(self.window, keys, Guard::None, self.session.stop) {
                Performed::Sent => Ok(()),
                Performed::NotSent(fault) | Performed::Unknown(fault) => Err(fault),
                _ => Err(fault!("The keys were interrupted.", "As teclas foram interrompidas.")),
            }
        })
    }

    fn may_be_marker(&self, block: usize) -> usize {
        let extent = &self.document.blocks[block];
        let starts_paragraph = self.document.has_paragraphs && (block == 0 || extent.joint != Joint::None);
        if starts_paragraph { marker_length(&self.document.chars[extent.range.clone()]) } else { 0 }
    }

    /// A block's number or bullet, which its app gives as text. Only the caret tells: it can't go before one.
    fn marker(&self, block: usize) -> Result<Range<usize>, Fault> {
        let start = self.document.blocks[block].range.start;
        Ok(start..if self.may_be_marker(block) > 0 { self.select_in(block, &(start..start))? } else { start })
    }

    fn splice(&mut self, Splice { range, text }: &Splice) -> Result<(), Fault> {
        let (Range { mut start, mut end }, mut text) = (range.clone(), text.clone());
        let block = self.reach(&(start..start))?;
        let is_near = start < self.document.blocks[block].range.start + self.may_be_marker(block);
        let marker = if is_near || text.contains('\n') { self.marker(block)? } else { 0..0 };
        if !marker.is_empty() {
            if start < marker.end && marker.start < end && end <= marker.end {
                return Ok(());
            }
            (start, end) = (start.max(marker.end), end.max(marker.end));
            // The app numbers the new items itself.
            let chars: Vec<char> = text.chars().collect();
            let lines = chars.split(|&it| it == '\n').enumerate();
            let lines =
                lines.map(|(at, it)| String::from_iter(&it[if at > 0 { marker_length(it) } else { 0 }..]));
            text = lines.collect::<Vec<_>>().join("\n");
        }
        let is_break = |at: &usize| self.document.has_paragraphs && self.document.chars[*at] == '\n';
        let (first, breaks) =
            (start..(start..end).find(is_break).unwrap_or(end), (start..end).filter(is_break).count());
        self.delete(first.end..end)?;
        if text.is_empty() {
            // A paragraph that is empty when it is joined leaves the next one its own style.
            self.delete(first)?;
            return self.join(start, breaks);
        }
        self.join(first.end, breaks)?;
        // What is inserted takes the style before it, so the old text goes last.
        let block = self.reach(&first)?;
        self.edit(block, &first, TextEdit::Insert(&text))?;
        self.delete(first)
    }

    /// Deletes a range but for the breaks between its paragraphs.
    fn delete(&mut self, mut range: Range<usize>) -> Result<(), Fault> {
        while !range.is_empty() {
            let block = self.reach(&range)?;
            let part = self.document.within(block, &range);
            let is_near = part.start < self.document.blocks[block].range.start + self.may_be_marker(block);
            let start = if is_near { part.start.max(self.marker(block)?.end) } else { part.start };
            if start < part.end {
                self.edit(block, &(start..part.end), TextEdit::Delete)?;
            }
            range.end = part.start.min(range.end - 1);
        }
        Ok(())
    }

    /// Removes the breaks that follow the end of a paragraph.
    fn join(&mut self, place: usize, breaks: usize) -> Result<(), Fault> {
        if breaks == 0 {
            return Ok(());
        }
        self.refresh(place)?;
        // Anything else there is text that the app wouldn't delete, and the key would.
        if !unmarked(&self.document.chars[place..]).take(breaks).all(<[char]>::is_empty) {
            return Err(not_taken());
        }
        let count = |document: &Document| document.chars.iter().filter(|&&it| it == '\n').count();
        let left = count(&self.document).saturating_sub(breaks);
        self.select_in(self.document.block_before(place), &(place..place))?;
        self.press(Key::Delete.into(), breaks)?;
        if self.await_text(|now| count(now) == left)? { Ok(()) } else { Err(changed()) }
    }
}
