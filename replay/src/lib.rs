//! Recomputes a recorded task and explains where it differs.
//!
//! Each recorded input goes through the same `decide` that ran live, and what comes out is compared with
//! what was stored. Nothing here has a model, a display or a network to reach.

mod difference;
mod snapshot;
mod task;
mod timeline;
mod what_if;

pub use self::difference::{Difference, Field};
pub use self::snapshot::Snapshot;
pub use self::task::Replay;
pub use self::timeline::{Awaited, Entry, describe_event, seconds};
