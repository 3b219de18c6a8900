//! The six actors, the settings, and taking turns between processes.

pub mod browser;
pub mod control;
mod environment;
mod executor;
mod files;
mod gate;
pub mod history;
pub mod home;
mod model;
mod observer;
pub mod parsing;
pub mod picture;
pub mod protocol;
mod reading;
pub mod relay;
pub mod rerun;
pub mod settings;
mod stopper;
mod supervisor;
pub mod task;
pub mod undo;
mod worker;

pub use self::stopper::Stopper;
pub use self::supervisor::now;
