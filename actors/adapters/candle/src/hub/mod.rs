//! The Hugging Face hub.

mod download;
mod listing;
mod retry;
#[cfg(test)]
mod tests;

pub use self::download::{Checkpoint, Hub, HubFile};
pub use self::listing::is_plain;
