//! What is worth remembering of each live element.

use ploy_runtime::screen::{Handle, Rect, WindowId};

use super::calls::Object;
use super::roles::AtspiRole;

/// A spreadsheet's row and column.
type Cell = Option<(i32, i32)>;

pub type Handles = ploy_ports::platform::Handles<(Object, Cell), Known>;

#[derive(Clone, Debug, Default)]
pub struct Known {
    /// For a spreadsheet's cell, the table: a cell's own object lasts only moments.
    pub object: Object,
    pub cell: Cell,
    pub window: WindowId,
    /// Its role, if that is one that doesn't change.
    pub role: Option<AtspiRole>,
    /// It had few children, so they can be asked for without counting them first.
    pub narrow: bool,
    pub opens_menu: bool,
    /// It was found in the menu bar, or under that with no menu opened.
    pub is_in_closed_menu: bool,
    /// For a drop-down that doesn't tell its option, the list that it opened.
    pub list: Option<Object>,
    /// For a toolbar's button, its name and the tooltip that it had with that name.
    pub tooltip: Option<(String, String)>,
    /// For a part of a cell, whether it is a box to tick.
    pub is_checkbox: Option<bool>,
    /// For a spreadsheet, the cell that last had the focus.
    pub current_cell: Cell,
    /// For a spreadsheet, the last row and the last column that have been seen with text or the focus.
    pub content_end: Cell,
    /// A control's place, as its app last gave it.
    pub area: Option<Rect>,
    /// It has hidden its text, and stays a password when its app is told to show that.
    pub hid_text: bool,
    /// A word processor's paragraphs, as they were last read whole.
    pub paragraphs: Vec<Object>,
    /// One of them says that it has the focus, which it does only while it gets the keys.
    pub has_keys: bool,
    /// It had its window's focus at the last reading.
    pub had_focus: bool,
    /// Ploy has worked in it from behind, and will give it the focus before any key.
    pub is_presumed: bool,
}

/// The handle of an element that is on show in a window.
pub fn see<'a>(
    handles: &'a mut Handles,
    object: &Object,
    cell: Cell,
    window: WindowId,
) -> (Handle, &'a mut Known) {
    let unseen = || Known { object: object.clone(), cell, ..Known::default() };
    let (handle, known) = handles.see((object.clone(), cell), unseen);
    known.window = window;
    (handle, known)
}
