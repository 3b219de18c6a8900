//! The six actors, the settings, and taking turns between processes.

mod access;
pub mod browser;
pub mod control;
mod executor;
mod gate;
pub mod home;
mod model;
mod observer;
pub mod picture;
pub mod rerun;
pub mod settings;
mod shared;
mod stopper;
mod supervisor;
pub mod task;
mod worker;

pub use self::stopper::Stopper;
pub use self::supervisor::now;
