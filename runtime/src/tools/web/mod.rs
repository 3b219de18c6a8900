//! The tools that use Ploy's own browser.

mod aim;
mod describe;
mod effects;
mod family;
mod pages;
mod rerun;
mod selecting;
mod transfers;

pub use self::family::Web;
pub use self::pages::*;
pub use self::selecting::PageSelect;
pub use self::transfers::*;
