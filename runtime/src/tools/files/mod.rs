//! The tools that work on files, and the one that runs commands.

mod aim;
mod arranging;
mod command;
mod describe;
mod family;
mod reading;
mod report;
mod tables;
mod writing;

pub(super) use self::aim::locate;
pub use self::arranging::*;
pub use self::command::*;
pub use self::family::{COMMANDS, FILES};
pub use self::reading::*;
pub use self::tables::*;
pub use self::writing::*;
