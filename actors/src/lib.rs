//! The six actors and the ports that they call.

pub mod ports;
