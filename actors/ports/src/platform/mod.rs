//! The low ports that a platform implements. The gestures are written once over them, in `ploy-desktop`.

mod accessibility;
mod apps;
mod capture;
mod changes;
mod documents;
mod error;
mod frames;
mod handles;
mod input;
mod person;
mod ports;
mod sheets;
mod windows;

pub use accessibility::*;
pub use apps::*;
pub use capture::*;
pub use changes::*;
pub use documents::*;
pub use error::*;
pub use frames::*;
pub use handles::*;
pub use input::*;
pub use person::*;
pub use ports::*;
pub use sheets::*;
pub use windows::*;
