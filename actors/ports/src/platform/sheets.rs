//! Spreadsheets, beyond the cells in view. Each call takes the handle of any cell of its sheet.

use ploy_runtime::keys::Shortcut;
use ploy_runtime::screen::Handle;
use ploy_runtime::screen::sheet::{Address, CellRange};

use super::error::Answer;
use crate::Stop;

pub trait Sheets {
    fn sheet(&self, grid: Handle, stop: &Stop) -> Answer<SheetFacts>;

    /// One for each place.
    fn cells(&self, grid: Handle, places: &[Address], stop: &Stop) -> Answer<Vec<CellFacts>>;

    /// Selects cells and gives their sheet the keys, if it [takes that](SheetFacts::takes_selection). It tells whether
    /// both were done.
    fn select(&self, _grid: Handle, _range: CellRange, _stop: &Stop) -> Answer<bool> {
        Ok(false)
    }

    /// Set where the system can work a sheet by its formula bar.
    fn controls(&self) -> Option<&dyn SheetControls> {
        None
    }
}

pub trait SheetControls {
    /// One for each place.
    fn states(&self, grid: Handle, places: &[Address], stop: &Stop) -> Answer<Vec<CellState>>;

    /// Enters a range in the name box.
    fn go_to(&self, name_box: Handle, range: &str, stop: &Stop) -> Answer<()>;

    /// Makes these cells the selection, one by one, or with none given the whole sheet. The window stays where it is.
    fn mark(&self, grid: Handle, cells: Option<&[Address]>, stop: &Stop) -> Answer<()>;

    /// Gives a cell the focus, and leaves the selection and the view as they are.
    fn move_to(&self, grid: Handle, cell: Address, stop: &Stop) -> Answer<()>;

    fn set_numbers(&self, grid: Handle, numbers: &[(Address, f64)], stop: &Stop) -> Answer<()>;

    /// The cell whose entry has begun and not ended.
    fn edited_cell(&self, grid: Handle, stop: &Stop) -> Answer<Option<Address>>;

    /// Makes a text the whole of that entry, in such a way that ending it corrects no word.
    fn set_entry(&self, grid: Handle, formula_bar: Handle, text: &str, stop: &Stop) -> Answer<()>;
}

#[derive(Clone, Debug, Default)]
pub struct SheetFacts {
    pub name: String,
    /// Its last cell.
    pub end: Address,
    /// A cell that no content lies below or beyond.
    pub reach: Option<Address>,
    /// Its cells tell their numbers and formulas, and their text is as it would be edited, with no format or error.
    pub tells_content: bool,
    pub formula_bar: Option<Handle>,
    /// The field beside that bar, which names the selection and takes another.
    pub name_box: Option<Handle>,
    /// Its cells can be selected with no such field.
    pub takes_selection: bool,
    /// The media type under which it takes SYLK that is pasted on a cell, unless a chart or a button may lie over one.
    pub sylk_format: Option<&'static str>,
    pub is_read_only: bool,
    /// It ends an entry that starts with a sign as text. It fills every selected cell, and removes their notes.
    pub literal_key: Option<Shortcut>,
}

#[derive(Clone, Debug, Default)]
pub struct CellFacts {
    pub text: String,
    /// Zero also for a text, an error and an empty cell.
    pub number: f64,
    /// With its `=`.
    pub formula: Option<String>,
    /// Only the start of that is told.
    pub is_cut: bool,
    /// It has a formula and no text, and is aligned as an error would be.
    pub may_be_error: bool,
    pub has_note: bool,
}

impl CellFacts {
    pub fn is_filled(&self) -> bool {
        !self.text.is_empty() || self.formula.is_some()
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct CellState {
    pub locked: bool,
    pub hidden: bool,
    pub selected: bool,
    pub in_view: bool,
}
