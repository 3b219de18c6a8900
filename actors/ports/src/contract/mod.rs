//! What the desktop, browser and workspace ports promise, as checks that run against any adapter. The tests run them on
//! Linux, and `ploy doctor --self-test` runs them on a person's own computer.

mod browser;
mod desktop;
mod driver;
mod report;
mod site;
mod workspace;

pub use self::browser::browser;
pub use self::desktop::{Apps, desktop};
pub use self::report::{Clause, Outcome};
pub use self::workspace::workspace;
