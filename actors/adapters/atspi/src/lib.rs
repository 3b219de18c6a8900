//! Apps' accessibility trees, over AT-SPI. It knows of windows only what its caller tells it, or their apps.
//!
//! `wire` carries calls in batches and `calls` gives them types. `roles` says what AT-SPI's terms mean,
//! and `walk` reads a window with the help of both.

#![cfg(target_os = "linux")]

mod bus;
mod calls;
mod cells;
mod closed_menus;
mod documents;
mod events;
mod frames;
mod handles;
mod keystrokes;
mod notification;
mod paragraphs;
mod port;
mod presses;
mod roles;
mod sandbox;
mod selecting;
mod session;
mod sheet_parts;
mod sheets;
mod strays;
mod styles;
mod text;
mod tooltip;
mod top_levels;
mod walk;
mod wire;

pub use notification::notify;
pub use port::Atspi;
pub use top_levels::TopLevels;
