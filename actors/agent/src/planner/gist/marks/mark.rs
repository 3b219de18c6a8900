//! What a run of words is.

use ploy_runtime::screen::Element;

use crate::planner::controls::Control;

#[derive(Clone)]
pub enum Mark<'a> {
    /// A label, and each control that has it.
    Controls(Vec<&'a Control>),
    Field(&'a Element),
    /// A menu, a row, a group, a field's present value or the window.
    Place,
    App,
    /// A quotation, a number, an address or a name.
    Value,
    Small,
    Break,
    /// A word that nothing on screen accounts for.
    Other,
}
