//! Files and commands: where a task may work, what it asks of the disk, and what it has changed there.

pub mod checks;
mod diff;
pub mod guarded;
mod mentions;
mod operation;
mod query;
mod scope;
pub mod table;
mod work;

pub use self::diff::diff;
pub use self::mentions::{KnownFolder, Mention, file_names, mentions, nouns};
pub use self::operation::*;
pub use self::query::*;
pub use self::scope::*;
pub use self::work::Work;
