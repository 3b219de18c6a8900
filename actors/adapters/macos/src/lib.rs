//! The desktop's low ports on macOS, over the accessibility API and Quartz events.
//!
//! Only `native` calls the system, behind the traits of [`system`]. The rest builds anywhere, and its tests
//! run against a pretend Mac.

mod apps;
mod ax;
mod desktop;
mod keys;
#[cfg(target_os = "macos")]
mod native;
mod permission;
mod picture;
#[cfg(test)]
mod pretend;
mod program;
pub mod system;

pub use self::apps::enter_bundle;
pub use self::desktop::{MacDesktop, PanelHost};
#[cfg(target_os = "macos")]
pub use self::native::workspace::has_screen_session;
