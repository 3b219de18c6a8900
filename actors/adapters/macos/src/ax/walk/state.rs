//! What a reading carries with it, and leaves for the next.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use ploy_runtime::screen::{Rect, Role};
use ploy_runtime::words::fold;

use crate::ax::handles::Handles;
use crate::ax::reader::Reader;
use crate::system::Trees;

/// For all the lists of one reading. AppKit makes a row's views as it is asked about them, which is slow.
pub const MAX_NEARBY_NODES: usize = 1_200;
pub const SEARCH_LIMIT: Duration = Duration::from_secs(20);
pub const MAX_CHILDREN: usize = 1_000;
pub const TIME_LIMIT: Duration = Duration::from_millis(2_500);

/// What an element learns from those around it.
#[derive(Clone, Copy, Default)]
pub struct Around {
    pub(super) depth: usize,
    /// What shows of the scrolling area or the window that holds it.
    pub(super) view: Option<Rect>,
    pub(super) in_page: bool,
    /// On a document's canvas, where a table is a spreadsheet's.
    pub(super) on_canvas: bool,
    pub(super) in_grid: bool,
    pub(super) in_tab_group: bool,
    pub(super) in_selected_row: bool,
    /// What a field or a text stands for right inside a list's row or cell.
    pub(super) entry: Option<Role>,
    /// Right inside a menu's title that isn't open.
    pub(super) in_closed_menu: bool,
}

/// One reading of an app's windows and menus.
pub struct Walk<'a, S: Trees> {
    pub(super) reader: &'a Reader<'a, S>,
    pub(super) handles: &'a mut Handles<S::Element>,
    pub(super) search: &'a mut Search<S::Element>,
    /// Where the app says that its focus is. Without that, each element's own claim stands.
    pub(super) focus: Option<S::Element>,
    /// How many cells are selected in the table that has the focus, if there are several.
    pub(super) selected_cells: u32,
    /// Its text areas are terminals.
    pub(super) in_terminal: bool,
    pub(super) default_buttons: Vec<S::Element>,
    /// Some trees have loops, and some hold an element twice.
    pub(super) seen: HashSet<S::Element>,
    pub(super) deadline: Instant,
    pub(super) nearby_nodes_left: usize,
    pub truncated: bool,
}

/// The latest search. Its rows are in every reading until the next one, so that they can be acted on.
pub struct Search<E> {
    /// Its folded words and when it gives up, until a reading has carried it out.
    pub(super) pending: Option<(String, Instant)>,
    pub(super) rows_by_list: HashMap<E, Vec<E>>,
}

impl<E> Search<E> {
    pub fn none() -> Self {
        Self { pending: None, rows_by_list: HashMap::new() }
    }

    pub fn of(words: &str) -> Self {
        Self { pending: Some((fold(words), Instant::now() + SEARCH_LIMIT)), ..Self::none() }
    }

    pub fn finish(&mut self) {
        self.pending = None;
    }
}

/// A list that was read only in part.
pub struct LongList<E> {
    pub element: E,
    /// The attribute that has all its rows.
    pub attribute: &'static str,
    /// The last row in view. A list that names none was read from its start.
    pub last_shown: Option<E>,
    pub around: Around,
}
