//! What a document, a folder or a form holds, in a shape that can be compared.

use std::collections::BTreeMap;

use serde::Deserialize;

pub type Facts = BTreeMap<String, String>;

#[derive(Default, Deserialize)]
pub struct State {
    /// A text's lines, a document's paragraphs, or a sheet's rows with `|` between their cells.
    pub lines: Vec<String>,
    /// What must not change unasked: `file PATH`, `setting KEY`, a form's labels, `pressed LABEL`, `printed`,
    /// `exit`, and a document's `landscape`, `sheets` and the like. One that is missing is empty.
    pub facts: Facts,
    /// What is judged only if a goal names it: `window`, `saved`, `display`, `blank lines`, and for each
    /// style, such as `bold` or `size 14`, the text or the cells that have it.
    pub details: Facts,
    /// Each paragraph's or cell's styles, which must not change unasked either.
    pub styles: BTreeMap<String, Facts>,
}

impl State {
    pub fn filled_lines(&self) -> Vec<&str> {
        self.lines.iter().map(|line| line.trim()).filter(|line| !line.is_empty()).collect()
    }
}
