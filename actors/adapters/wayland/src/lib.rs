//! Windows, keys, the pointer and pixels, under Wayland.
//!
//! A compositor tells other programs only what it chooses to. So the windows are those that apps describe, with whatever
//! a `shell` adds, and input and pictures go through wlroots' protocols where they are offered, or else through the portals.

#![cfg(target_os = "linux")]

mod bus;
mod capture;
mod compositor;
mod display;
mod input;
mod key_guard;
mod keyboard;
mod own_keys;
mod panel;
mod person;
mod pointer;
mod pointer_place;
mod remote_desktop;
mod screencopy;
mod screenshot;
mod sender;
mod shell;
mod socket;
mod survey;
mod switching;
mod windows;

pub use display::Wayland;
pub use shell::add_gnome_extension;
pub use socket::session_socket;
