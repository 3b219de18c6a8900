//! Reading, selecting and writing a spreadsheet's cells.

mod keys;
mod pasting;
mod reading;
mod sheet;
mod typing;
mod writing;

pub use self::reading::read_cells;
