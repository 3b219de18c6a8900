//! Spreadsheets: where cells are, what they hold, and what is written in them.

mod content;
mod entry;
pub mod formula;
mod grid;
pub mod listing;
mod range;
pub mod sylk;

pub use self::content::*;
pub use self::entry::*;
pub use self::grid::*;
pub use self::range::*;
