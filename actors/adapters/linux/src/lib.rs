//! The installed apps on Linux: their desktop entries, starting them, and knowing them when they run.

#![cfg(target_os = "linux")]

mod defaults;
mod entry;
mod exec;
mod files;
mod identify;
mod installed;
mod keyfile;
mod launch;
mod machine;
mod places;
mod port;
mod process;
mod scan;
mod session;

pub use installed::Installed;
pub use port::CONVENTIONS;
pub use session::missing_session_variables;
