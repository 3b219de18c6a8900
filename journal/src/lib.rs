//! The durable record of every task.
//!
//! A running task's steps go to a write-ahead log of its own, where a sync costs one `fdatasync` and a
//! full disk is an ordinary error. When its process is done, a checkpoint packs them into the store, which
//! is a sled database. That is open only while a [`LockedJournal`] is, so any process can use the journal
//! while another runs a task.

mod codec;
mod compaction;
mod database;
mod disk;
mod export;
mod faults;
mod flaw;
mod forget;
mod format1;
mod frame;
mod kept;
mod locked;
mod maintenance;
mod pack;
mod pictures;
mod salvage;
mod store;
mod tail;
mod task;
#[cfg(test)]
mod tests;
mod titles;
mod wal;
mod writer;

pub use export::{Export, Import};
pub use locked::LockedJournal;
pub use maintenance::Verification;
pub use pictures::Picture;
pub use task::{RunState, Summary, TaskRecord};
pub use writer::{Durability, Journal};
