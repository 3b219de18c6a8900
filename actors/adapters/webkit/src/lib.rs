//! Ploy's browser, window and floating panel on macOS.
//!
//! Only `mac` calls the system, and it decides nothing. The rest is built everywhere, and the
//! end-to-end tests run it on WebKitGTK.

pub mod bridge;
#[cfg(target_os = "macos")]
mod mac;
pub mod menus;
pub mod placement;
pub mod private_loads;
pub mod tab;

#[cfg(target_os = "macos")]
pub use mac::{
    AppWindows, Presence, WebKit, clear_panel_from, open_panel, require_recent_macos, watch_shortcut,
    with_event_loop,
};
