//! The permission policy: which actions run, which ask and which are refused.

mod asked;
mod browser;
pub mod confirmation;
mod controls;
pub mod desktop;
mod dialog;
pub mod edits;
mod formulas;
pub mod history;
mod icons;
mod loss;
pub mod origin;
pub mod page;
mod pressing;
mod provenance;
mod sequence;
mod shortcuts;
#[cfg(test)]
mod tests;
pub mod transfer;
pub mod typing;

pub use crate::rules::*;
