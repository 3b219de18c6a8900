//! The calls into AppKit and WebKit. Their objects live on the main thread, in a [`Stage`].

#![allow(unsafe_code)]

mod action;
mod browser;
mod camera;
mod delegate;
mod event_loop;
mod menu_bar;
mod panel;
mod view;
mod window;

use std::sync::atomic::{AtomicU64, Ordering};

pub use browser::WebKit;
pub use event_loop::{Presence, require_recent_macos, with_event_loop};
pub use panel::{clear_panel_from, open_panel};
pub use window::AppWindows;

use event_loop::{Stage, ask_main, on_main};

/// Names something that lives on the main thread, for the threads that can't hold it.
fn new_id() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed)
}
