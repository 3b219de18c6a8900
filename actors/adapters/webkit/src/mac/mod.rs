//! The calls into AppKit and WebKit. Their objects live on the main thread, in a `Stage`.

#![allow(unsafe_code)]

mod action;
mod bar;
mod browser;
mod camera;
mod delegate;
mod event_loop;
mod faults;
mod floating;
mod menu_bar;
mod open_window;
mod panel;
mod shortcut;
mod view;
mod window;

pub use browser::WebKit;
pub use event_loop::{Presence, with_event_loop};
pub use faults::require_recent_macos;
pub use panel::{clear_panel_from, open_panel};
pub use shortcut::watch_shortcut;
pub use window::AppWindows;
