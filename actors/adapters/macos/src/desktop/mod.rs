//! The low ports, made of the accessibility API's trees, Quartz's windows and events, and the installed apps.

mod accessibility;
mod apps;
mod documents;
mod input;
mod panel;
mod person;
mod ports;
mod reading;
mod running;
mod scrolling;
mod sheets;
mod state;
#[cfg(test)]
mod tests;
mod windows;

pub use self::panel::PanelHost;
pub use self::state::MacDesktop;
