//! The tools that operate the person's apps.

mod aim;
mod cell_errors;
mod cells;
mod commands;
mod describe;
mod document;
mod editing;
mod effects;
mod family;
mod former_cells;
mod inverse;
mod keyboard;
mod looking;
mod pointer;
mod reading;
mod rerun;
mod written;

pub use self::cells::*;
pub use self::commands::FindCommand;
pub use self::editing::{ReplaceText, SelectText};
pub use self::effects::expectation;
pub use self::family::Apps;
pub use self::keyboard::*;
pub use self::looking::*;
pub use self::pointer::*;
pub use self::reading::ReadText;
