//! Windows, keys, the pointer and pixels, over X11.

#![cfg(target_os = "linux")]

mod capture;
mod display;
mod input;
mod keyboard;
mod keymap;
mod leftovers;
mod link;
mod manage;
mod modifiers;
mod panel;
mod person;
mod pointer;
mod selection;
mod sender;
mod sent;
mod shortcut;
#[cfg(test)]
mod tests;
mod watch;
mod windows;

pub use display::{X11, xwayland_compositor};
pub use shortcut::watch_shortcut;
