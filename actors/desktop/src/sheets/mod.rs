//! Reading, selecting and writing a spreadsheet's cells.

mod reading;
mod sheet;
mod writing;

pub use self::reading::read_cells;
