//! Apps' accessibility trees, over AT-SPI.
//!
//! `wire` carries calls in batches and `calls` gives them types. `roles` says what AT-SPI's terms mean,
//! and `walk` reads a window with the help of both.

mod bus;
mod calls;
mod closed_menus;
mod events;
mod frames;
mod handles;
mod roles;
mod text;
mod walk;
mod wire;

pub use bus::{Bus, Effect, Pages, Peer, Switch};
pub use calls::Object;
pub use closed_menus::closed_menus;
pub use events::Changes;
pub use frames::{frames, origin};
pub use handles::Handles;
pub use roles::{AtspiRole, States, Toolkit, is_press};
pub use text::{is_hidden, read_text};
pub use walk::{Reading, Search, read_windows};
pub use wire::{Calls, Silence};
