//! The six actors and the ports that they call.

pub mod browser;
pub mod control;
pub mod home;
pub mod picture;
pub mod ports;
pub mod settings;
