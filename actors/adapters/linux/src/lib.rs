//! The Linux desktop, over AT-SPI and X11.

#![cfg(target_os = "linux")]

pub mod apps;
pub mod x11;
