//! The durable record of every task.
//!
//! A running task's steps go to a write-ahead file of its own, where a sync costs one `fdatasync` and a
//! full disk is an ordinary error. When its process is done they are packed into sled. Sled is open only
//! while a [`Shelf`] is, so any process can use the journal while another runs a task.

mod ahead;
mod codec;
mod disk;
mod export;
mod faults;
mod flaw;
mod format1;
mod frame;
mod pack;
mod pictures;
mod salvage;
mod shelf;
mod store;
mod tail;
mod task;
#[cfg(test)]
mod tests;
mod titles;
mod upkeep;
mod vault;
mod writer;

pub use export::{Export, Import};
pub use pictures::Picture;
pub use shelf::Shelf;
pub use task::{Standing, Summary, TaskRecord};
pub use upkeep::Verification;
pub use writer::{Durability, Journal};
