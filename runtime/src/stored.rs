//! How the stored types may grow.
//!
//! A record holds values by position, with no names, so a record from before a field was added has no
//! bytes for it. Such a field says which version brought it:
//!
//! ```ignore
//! #[serde(default, deserialize_with = "stored::since::<2, _, _>")]
//! pub tooltip: String,
//! ```

use std::cell::Cell;

use serde::{Deserialize, Deserializer};

/// The version of the records and exports that this Ploy writes. Any change to a stored type raises it.
pub const VERSION: u8 = 2;

thread_local! {
    /// Serde has no way to hand a value down to a field's reader.
    static READING: Cell<Option<u8>> = const { Cell::new(None) };
}

/// Runs a decoder on a positional record of this version.
pub fn reading<T>(version: u8, decode: impl FnOnce() -> T) -> T {
    READING.set(Some(version));
    let decoded = decode();
    READING.set(None);
    decoded
}

/// Reads a field, or gives its default and reads nothing if the record is older than `FIRST`.
pub fn since<'de, const FIRST: u8, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + Default,
{
    match READING.get() {
        Some(version) if version < FIRST => Ok(T::default()),
        _ => T::deserialize(deserializer),
    }
}
