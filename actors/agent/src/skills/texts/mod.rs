//! A document's words.

pub mod deleting;
pub mod editing;
pub mod line_changes;
pub mod line_orders;
pub mod margins;
pub mod parts;
pub mod plain_edits;
pub mod rewriting;
pub mod writing;
