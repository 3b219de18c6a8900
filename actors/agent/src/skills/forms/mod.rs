//! The controls of a form, a dialog or a web page.

pub mod actions;
pub mod by_clause;
pub mod choices;
pub mod dialogs;
pub mod endings;
pub mod entries;
pub mod evidence;
pub mod filling;
pub mod lines;
pub mod other_windows;
pub mod patterns;
pub mod row_orders;
pub mod rows;
pub mod surface;
pub mod tabs;
pub mod values;
pub mod view;
