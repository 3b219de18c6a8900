//! What the journal needs to know of the stored types.
//!
//! A record holds the names of fields and variants, and not those of types. So a new field only needs
//! `#[serde(default)]`, and one that is renamed `#[serde(rename = "its_old_name")]`.

/// The version of the rules by which [`decide`](crate::machine::decide) turns inputs into events. Every step
/// is stored with it. A release in which a recorded input would be decided otherwise raises it.
pub const RULES_VERSION: u32 = 2;

/// For a field that a record leaves out while it is empty.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
