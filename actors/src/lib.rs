//! The six actors and the ports that they call.

pub mod browser;
pub mod control;
pub mod home;
pub mod picture;
pub mod ports;
pub mod settings;
mod executor;
mod gate;
mod model;
mod observer;
mod shared;
mod stopper;
mod supervisor;
pub mod task;
mod worker;

pub use self::stopper::Stopper;
pub use self::supervisor::now;
