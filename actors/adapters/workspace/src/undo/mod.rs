//! The copies that undo a call, and putting them back. docs/journal.md has their format.

mod keeper;
mod restore;
mod snapshot;
mod tree;

pub use self::keeper::{Keeper, Node, Step};
pub use self::restore::{put_back, restore};
pub use self::snapshot::{Snapshot, Started};
pub use self::tree::Tree;
