//! The Linux desktop, over AT-SPI and X11.

#![cfg(target_os = "linux")]

pub mod apps;
mod atspi;
mod desktop;
pub mod x11;

pub use desktop::LinuxDesktop;
