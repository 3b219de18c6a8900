//! The six actors and the ports that they call.

mod access;
pub mod browser;
pub mod contract;
pub mod control;
pub mod desktop;
mod executor;
mod gate;
pub mod home;
mod model;
mod observer;
pub mod picture;
pub mod ports;
pub mod rerun;
pub mod settings;
mod shared;
mod stopper;
mod supervisor;
pub mod task;
mod worker;

pub use self::stopper::Stopper;
pub use self::supervisor::now;
