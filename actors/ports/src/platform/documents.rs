//! The whole text of a document or a field, in the blocks that its app keeps it in.

use std::ops::Range;

use ploy_runtime::screen::Handle;
use ploy_runtime::screen::style::Style;

use super::error::{Answer, DesktopError};
use crate::Stop;

/// The longest text that is read whole.
pub const MAX_DOCUMENT_CHARS: usize = 10_000_000;

/// A block's number is its place in what [`Documents::blocks`] last gave. Any change may end a block's life.
pub trait Documents {
    /// Whether it has a block for each paragraph, as in a word processor. There U+2028 breaks a line, a line feed that
    /// is inserted starts a paragraph, and only a key joins two. Any other text is one block.
    fn has_paragraphs(&self, _element: Handle) -> bool {
        false
    }

    /// All of them, also those out of view, or an error. There are none if the app doesn't give its text this way.
    fn blocks(&self, element: Handle, stop: &Stop) -> Answer<Vec<Block>>;

    /// What a span holds now, unless its block has gone.
    fn text_in(&self, span: &Span, stop: &Stop) -> Answer<Option<String>>;

    /// For each span, where each of its runs ends, and its style. There are none if the app doesn't tell.
    fn styles(&self, _spans: &[Span], _stop: &Stop) -> Answer<Vec<Vec<(i32, Style)>>> {
        Ok(Vec::new())
    }

    /// What is selected in a block, which is empty at a caret, if the caret is in it.
    fn selection(&self, element: Handle, block: usize, stop: &Stop) -> Answer<Option<Range<i32>>>;

    /// Only reading it back tells whether it was done: apps say yes to what they ignore.
    fn edit(&self, span: &Span, edit: TextEdit, stop: &Stop) -> Answer<()>;
}

pub fn too_long() -> DesktopError {
    DesktopError::System(ploy_runtime::fault!(
        "The document is too long for Ploy to read whole. Use the app's own Find and Replace.",
        "O documento é demasiado longo para o Ploy o ler por inteiro. Usa o Localizar e substituir da aplicação."
    ))
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub text: String,
    /// Its offsets count UTF-16 units, and not characters.
    pub is_utf16: bool,
    pub joint: Joint,
}

/// How a block follows the one before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Joint {
    /// It is the first, or the rest of a paragraph that began on another page.
    #[default]
    None,
    Paragraph,
    /// The edge of a table's cell, which can't be removed as text is.
    Cell,
}

#[derive(Clone, Debug)]
pub struct Span {
    pub element: Handle,
    pub block: usize,
    pub offsets: Range<i32>,
}

#[derive(Clone, Copy, Debug)]
pub enum TextEdit<'a> {
    /// At the span's end.
    Insert(&'a str),
    Delete,
    /// An empty span places the caret.
    Select,
}
