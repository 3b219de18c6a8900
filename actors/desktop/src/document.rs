//! An element's whole text as one sequence of characters, and where each of them is in its app.

use std::ops::Range;

use ploy_ports::Stop;
use ploy_ports::platform::{Answer, Documents, Joint, Span};
use ploy_runtime::fault;
use ploy_runtime::screen::search::Occurrence;
use ploy_runtime::screen::style::StyledRun;
use ploy_runtime::screen::tree::visible;
use ploy_runtime::screen::{Excerpt, Handle};
use ploy_runtime::text::Fault;

#[derive(Clone)]
pub struct Document {
    pub element: Handle,
    pub has_paragraphs: bool,
    /// With a line feed between paragraphs.
    pub chars: Vec<char>,
    pub blocks: Vec<Extent>,
}

/// Where a block is in the whole.
#[derive(Clone)]
pub struct Extent {
    pub range: Range<usize>,
    pub joint: Joint,
    is_utf16: bool,
}

impl Document {
    /// It has no blocks if the app doesn't give its text whole.
    pub fn read(port: &dyn Documents, element: Handle, stop: &Stop) -> Answer<Self> {
        let (mut chars, mut blocks) = (Vec::new(), Vec::new());
        for block in port.blocks(element, stop)? {
            chars.extend((block.joint != Joint::None).then_some('\n'));
            let start = chars.len();
            chars.extend(block.text.chars());
            blocks.push(Extent { range: start..chars.len(), joint: block.joint, is_utf16: block.is_utf16 });
        }
        Ok(Self { element, has_paragraphs: port.has_paragraphs(element), chars, blocks })
    }

    pub fn check_whole(&self) -> Result<(), Fault> {
        if self.blocks.is_empty() {
            return Err(fault!(
                "This app doesn't give that text in a way that Ploy can search or change, so nothing was done.",
                "Esta aplicação não dá esse texto de forma que o Ploy o possa pesquisar ou mudar, por isso nada foi feito."
            ));
        }
        Ok(())
    }

    pub fn text(&self, range: Range<usize>) -> String {
        String::from_iter(&self.chars[range])
    }

    fn page(&self, from: u32, limit: u32) -> Range<usize> {
        let within = |at: u32| self.chars.len().min(at as usize);
        within(from)..within(from.saturating_add(limit))
    }

    pub fn excerpt(&self, from: u32, limit: u32) -> Excerpt {
        let page = self.page(from, limit);
        Excerpt { start: page.start as u32, total: self.chars.len() as u32, text: self.text(page) }
    }

    /// The block that holds the character before a place, or else that starts there.
    pub fn block_before(&self, place: usize) -> usize {
        self.blocks.partition_point(|it| it.range.end < place).min(self.blocks.len().saturating_sub(1))
    }

    /// The part of a range that is in a block.
    pub fn within(&self, block: usize, range: &Range<usize>) -> Range<usize> {
        let Range { start, end } = self.blocks[block].range;
        range.start.clamp(start, end)..range.end.clamp(start, end)
    }

    /// The same, in its app's terms.
    pub fn span(&self, block: usize, range: &Range<usize>) -> Span {
        let (extent, range) = (&self.blocks[block], self.within(block, range));
        let offset = |place: usize| match &self.chars[extent.range.start..place] {
            lead if extent.is_utf16 => lead.iter().map(|it| it.len_utf16()).sum::<usize>() as i32,
            lead => lead.len() as i32,
        };
        Span { element: self.element, block, offsets: offset(range.start)..offset(range.end) }
    }

    /// The place in the whole of an offset in a block.
    pub fn place(&self, block: usize, offset: i32) -> usize {
        let (Extent { range, is_utf16, .. }, mut left) = (&self.blocks[block], offset);
        let is_before = |character: &&char| {
            left -= if *is_utf16 { character.len_utf16() as i32 } else { 1 };
            left >= 0
        };
        range.start + self.chars[range.clone()].iter().take_while(is_before).count()
    }

    pub fn crosses_cells(&self, range: &Range<usize>) -> bool {
        let later = self.blocks.get(self.block_before(range.start) + 1..=self.block_before(range.end));
        later.unwrap_or_default().iter().any(|it| it.joint == Joint::Cell)
    }

    /// Where an occurrence is now: where it was, or else at the one place with the same words around it.
    pub fn locate(&self, occurrence: &Occurrence) -> Result<Range<usize>, Fault> {
        let wanted: Vec<char> = occurrence.with(&occurrence.text).chars().collect();
        let lead = occurrence.before.chars().count();
        let is_at = |start: &usize| self.chars.get(*start..).is_some_and(|rest| rest.starts_with(&wanted));
        let elsewhere = || {
            let mut all = (0..=self.chars.len()).filter(is_at);
            all.next().filter(|_| all.next().is_none())
        };
        let start = (occurrence.at as usize).checked_sub(lead).filter(is_at).or_else(elsewhere);
        start.map(|start| start + lead..start + lead + occurrence.text.chars().count()).ok_or_else(changed)
    }

    pub fn styles(&self, port: &dyn Documents, from: u32, limit: u32, stop: &Stop) -> Answer<Vec<StyledRun>> {
        let page = self.page(from, limit);
        if self.blocks.is_empty() || page.is_empty() {
            return Ok(Vec::new());
        }
        let blocks = self.block_before(page.start)..=self.block_before(page.end);
        let spans: Vec<_> = blocks.map(|block| self.span(block, &page)).collect();
        let (mut runs, mut start) = (Vec::<StyledRun>::new(), page.start);
        for (span, styles) in spans.iter().zip(port.styles(&spans, stop)?) {
            for (end, style) in styles {
                let mut end = self.place(span.block, end);
                let next = self.blocks.get(span.block + 1).map(|it| it.range.start);
                if end == self.blocks[span.block].range.end {
                    end = next.unwrap_or(end);
                }
                let text = visible(&self.text(start..end.clamp(start, page.end)));
                start = end.clamp(start, page.end);
                match runs.last_mut() {
                    Some(last) if last.style == style => last.text += &text,
                    _ if text.is_empty() => {}
                    _ => runs.push(StyledRun { text, style }),
                }
            }
        }
        // Runs that stop short would pass for the whole page.
        Ok(if start == page.end { runs } else { Vec::new() })
    }
}

pub fn changed() -> Fault {
    fault!(
        "The text has changed since it was read. Read it again.",
        "O texto mudou desde que foi lido. Lê-o de novo."
    )
}
