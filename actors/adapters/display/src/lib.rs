//! What X11 and Wayland share: the panel's pixels, key symbols, and which windows are Ploy's own.

#![cfg(target_os = "linux")]

mod host;
pub mod keysyms;
pub mod panel;

pub use host::Host;
