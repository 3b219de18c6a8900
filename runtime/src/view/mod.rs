//! A task's events as people and programs read them. None of this is stored.

mod json;
mod lines;

pub use self::json::{JsonView, card_json};
pub use self::lines::{card_lines, progress_lines, result_notes};
use crate::ids::Timestamp;

/// RFC 3339 in UTC, with microseconds.
pub fn rfc3339(at: Timestamp) -> String {
    format!("{:.6}", jiff::Timestamp::from_microsecond(at.0).unwrap_or_default())
}
