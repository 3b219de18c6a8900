//! The tools that a model, or an agent over MCP, may call: one folder a family, behind one [`Tool`] contract.

mod apps;
mod call;
mod context;
mod contract;
mod families;
mod files;
mod inverse;
mod json;
mod naming;
mod person;
mod report;
mod signature;
mod sums;
#[cfg(test)]
mod tests;
mod web;

pub use self::apps::*;
pub use self::call::*;
pub use self::context::*;
pub use self::contract::*;
pub use self::families::Families;
pub use self::files::*;
pub use self::inverse::{Inverse, Reversal, changed_since};
pub use self::json::RawCall;
pub use self::naming::renumber;
pub use self::person::*;
pub use self::report::*;
pub use self::signature::{MAX_TYPED_CHARS, Spec};
pub use self::sums::*;
pub use self::web::*;
