//! The Linux desktop, over AT-SPI and X11.

#![cfg(target_os = "linux")]

pub mod apps;
mod atspi;
mod desktop;
mod machine;
pub mod x11;

pub use desktop::LinuxDesktop;
