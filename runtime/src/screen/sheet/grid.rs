//! The spreadsheet of a window, and what is asked of it.

use serde::{Deserialize, Serialize};

use super::content::{Cells, holds};
use super::entry::Entry;
use super::range::{Address, CellRange};
use crate::screen::{Element, Flags, Observation, RunningApp, WindowId};

/// The cell that stands for a window's sheet: the one with the focus, or else any.
pub fn grid_of(screen: &Observation) -> Option<Element> {
    let cells = screen.elements.iter().filter(|it| it.is(Flags::IN_GRID) && it.cell.is_some());
    cells.min_by_key(|it| !it.is(Flags::FOCUSED)).cloned()
}

/// A reading of cells. It may move the selection, and then puts it back.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CellQuery {
    pub app: RunningApp,
    pub window: WindowId,
    pub grid: Element,
    pub range: CellRange,
    /// It comes before a writing, which needs no formats and must know what is protected.
    pub to_write: bool,
    /// The call goes on without it, so a failure gives a rough reading of nothing.
    #[serde(default)]
    pub may_fail: bool,
}

impl CellQuery {
    pub fn new(screen: &Observation, grid: Element, range: CellRange) -> Self {
        let window = screen.window.as_ref().map(|window| window.id).unwrap_or_default();
        Self { app: screen.app.clone(), window, grid, range, to_write: false, may_fail: false }
    }
}

/// Entries for cells, with all that it takes to reverse them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Writing {
    pub grid: Element,
    /// Row by row.
    pub entries: Vec<(Address, Entry)>,
    /// The sheet's name, and what the range around the entries held just before.
    pub before: Cells,
}

impl Writing {
    /// What a cell held.
    pub fn former(&self, at: Address) -> Entry {
        self.before.get(at).map_or(Entry::Empty, |cell| cell.entry())
    }

    /// The entries that their cells don't hold yet.
    pub fn changes(&self) -> impl Iterator<Item = &(Address, Entry)> {
        self.entries.iter().filter(|(at, entry)| match entry {
            Entry::Formula(formula) => self.former(*at).formula() != Some(formula),
            _ => !holds(self.before.get(*at), entry),
        })
    }

    /// As it would be typed, with tabs and line breaks between the cells and none inside one.
    pub fn typed(&self) -> String {
        let line = |row: &[(Address, Entry)]| {
            let entries =
                row.iter().map(|(_, entry)| entry.to_string().replace(crate::words::is_line_break, " "));
            entries.collect::<Vec<_>>().join("\t")
        };
        self.entries.chunk_by(|one, next| one.0.row == next.0.row).map(line).collect::<Vec<_>>().join("\n")
    }
}
