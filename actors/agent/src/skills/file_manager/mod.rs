//! The files that a file manager shows.

pub mod listing;
pub mod operating;
pub mod orders;
