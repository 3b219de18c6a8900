//! All that the adapter asks of macOS. Each method is one call or a few, and interprets nothing, so that
//! everything above it also runs against a pretend Mac.

mod calls;
mod layout;
mod values;

pub use calls::*;
pub use layout::*;
pub use values::*;
