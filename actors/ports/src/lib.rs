//! What adapters implement. Every call blocks, runs on a thread of its own, and returns soon after
//! its [`Stop`] trips. Adapters translate, and decide nothing.

mod browser;
mod completion;
pub mod contract;
mod desktop;
pub mod faults;
mod grade;
mod machine;
mod model;
pub mod platform;
pub mod pointing;
mod scripts;
mod window;
mod workspace;

pub use browser::*;
pub use completion::*;
pub use desktop::*;
pub use grade::*;
pub use machine::*;
pub use model::*;
pub use scripts::*;
pub use window::*;
pub use workspace::*;

/// Tripped the moment that a task is stopped, ahead of any message. Check it between keystrokes,
/// model tokens and prefill chunks, and wait on it beside anything slow.
pub type Stop = tokio_util::sync::CancellationToken;
