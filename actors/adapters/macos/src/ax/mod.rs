//! Reading trees with the accessibility API.

mod facts;
mod handles;
pub mod menus;
mod notifications;
mod reader;
mod roles;
pub mod styles;
pub mod text;
mod walk;

pub use self::handles::{Handles, see};
pub use self::notifications::NOTIFICATIONS;
pub use self::reader::{Reader, frame};
pub use self::walk::{Search, Walk};
