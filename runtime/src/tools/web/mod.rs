//! The tools that use Ploy's own browser.

mod aim;
mod describe;
mod effects;
mod family;
mod pages;
mod rerun;
mod transfers;

pub use self::family::Web;
pub use self::pages::*;
pub use self::transfers::*;
