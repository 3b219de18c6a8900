//! What was read of a sheet.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use super::entry::{Entry, Number};
use super::formula;
use super::range::{Address, CellRange};
use crate::screen::tree::visible;
use crate::text;
use crate::text::Text;
use crate::words::pattern;

/// Stands for a formula's result where its app gives none, and draws it where it would draw an error.
pub const UNNAMED_ERROR: &str = "#ERROR?";

static ERROR: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:#[\p{Lu}/0¡¿.]{2,16}[!?]?|Err\w{0,4}: ?[0-9]{3})$"));

/// Whether a result is one of a sheet's errors, such as `#DIV/0!` or `Err:502`.
pub fn is_error(shown: &str) -> bool {
    ERROR.is_match(shown)
}

static ZERO: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:0(?:[.,]0+)?%?|00:00(?::00)?|(?:12/30/|30.12.)1899|1899-12-30|FALSE|FALSO|FAUX|FALSCH)$")
});

/// Whether a text is how the number zero may be edited: by itself, or as a time, a date or a truth value.
pub fn is_zero(text: &str) -> bool {
    ZERO.is_match(text)
}

/// A cell that is not empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cell {
    pub at: Address,
    /// Its text, its number in its format, or its error.
    pub shown: String,
    /// In the app's notation, with its `=`.
    pub formula: Option<String>,
    /// Also that of a date, a time or a truth value.
    pub number: Option<Number>,
    pub is_error: bool,
    /// They were left out of its text, which so can't be written back.
    #[serde(default)]
    pub has_invisible_marks: bool,
}

impl Cell {
    /// What would put this content back.
    pub fn entry(&self) -> Entry {
        match (&self.formula, self.number) {
            (Some(formula), _) => Entry::OwnFormula(formula.clone()),
            (None, Some(number)) => Entry::Number(number),
            (None, None) => Entry::Text(self.shown.clone()),
        }
    }
}

/// Whether a cell, or the lack of one, is what an entry asks for.
pub fn holds(cell: Option<&Cell>, entry: &Entry) -> bool {
    match (cell.map_or(Entry::Empty, Cell::entry), entry) {
        (Entry::OwnFormula(held), Entry::Formula(wanted)) => formula::are_alike(&held, wanted),
        // An app may keep the apostrophe that stops such a text from running.
        (Entry::Text(held), Entry::Text(wanted)) => held == visible(wanted) || held == entry.to_string(),
        (held, wanted) => held == *wanted,
    }
}

/// Why a sheet can't be written now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Obstacle {
    Dialog,
    /// An entry in a cell has not been ended.
    Editing,
    /// The app doesn't tell what its cells hold, or shows no formula bar.
    Undescribed,
    ReadOnly,
}

impl Obstacle {
    pub fn describe(self) -> Text {
        match self {
            Self::Dialog => text!(
                "The sheet is behind a dialog. Answer or close that first.",
                "A folha está por trás de um diálogo. Responde-lhe ou fecha-o primeiro."
            ),
            Self::Editing => text!(
                "A cell is being edited. End that first, with Return or Escape.",
                "Está uma célula em edição. Termina-a primeiro, com Enter ou Escape."
            ),
            Self::Undescribed => text!(
                "This app doesn't let Ploy work on its cells by name, or its formula bar is hidden. Show that bar, \
                 or use click and type_text.",
                "Esta aplicação não deixa o Ploy trabalhar nas células pelo nome, ou a barra de fórmulas está \
                 oculta. Mostra essa barra, ou usa click e type_text."
            ),
            Self::ReadOnly => text!(
                "The document is open read-only. Its cells can be read, and a copy can be saved and edited.",
                "O documento está aberto só para leitura. Podem ler-se as células, e guardar e editar uma cópia."
            ),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cells {
    pub sheet: String,
    pub range: CellRange,
    /// Row by row.
    pub cells: Vec<Cell>,
    /// What was asked for, and left to another page.
    pub rest: Option<CellRange>,
    /// Formats, errors or the ends of formulas may be missing.
    pub is_rough: bool,
    pub obstacle: Option<Obstacle>,
    /// The protected cells, in a reading that comes before a writing.
    pub locked: Vec<Address>,
}

impl Cells {
    pub fn get(&self, at: Address) -> Option<&Cell> {
        self.cells.get(self.cells.binary_search_by_key(&at, |cell| cell.at).ok()?)
    }

    /// Every text that the app supplied.
    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let cells = self.cells.iter_mut().flat_map(|it| [&mut it.shown].into_iter().chain(&mut it.formula));
        cells.chain([&mut self.sheet])
    }

    /// The same, and each number in full, with a line for each.
    pub fn text(&self) -> String {
        let cells = self.cells.iter().map(|it| format!("{}\n{}\n", it.shown, it.entry()));
        cells.chain([self.sheet.clone()]).collect()
    }
}
