//! Windows, keys, the pointer and pixels, over X11.

#![cfg(target_os = "linux")]

mod capture;
mod display;
mod host;
mod input;
mod keyboard;
mod keymap;
mod leftovers;
mod link;
mod manage;
mod modifiers;
mod panel;
mod pointer;
mod selection;
mod sender;
mod shortcut;
#[cfg(test)]
mod tests;
mod watch;
mod windows;

pub use display::X11;
pub use shortcut::watch_shortcut;
