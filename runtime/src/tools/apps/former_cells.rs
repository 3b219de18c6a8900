//! What cells held before they were written or typed in, and so what puts them back.

use std::collections::BTreeMap;

use crate::action::Gesture;
use crate::model::Data;
use crate::screen::sheet::{
    Address, Cell, CellQuery, CellRange, Cells, Entry, MAX_CELLS, Number, Writing, grid_of,
};
use crate::screen::{Flags, Observation, Role};
use crate::tools::inverse::{WrittenCell, WrittenCells, cell_in, former, not_kept};
use crate::tools::{Done, Inverse, Reversal};

/// What typing from one cell enters in each. None in a selection, which the keys don't leave.
fn entries(gesture: &Gesture) -> Option<BTreeMap<Address, &str>> {
    let Gesture::Type { text, target: Some(target), .. } = gesture else { return None };
    let (top, left) = target.cell.filter(|_| target.is(Flags::IN_GRID) && target.selected == 0)?;
    let rows = (top..).zip(text.split('\n'));
    let cells = rows.flat_map(|(row, line)| {
        (left..).zip(line.split('\t')).map(move |(column, it)| (Address { row, column }, it))
    });
    Some(cells.filter(|(_, entry)| !entry.is_empty() || text.is_empty()).collect())
}

/// The reading that comes before typing in cells, since a look has no formulas, nor the sheet's name.
pub fn to_read(gesture: &Gesture, screen: &Observation) -> Option<Box<CellQuery>> {
    let range = CellRange::around(entries(gesture)?.into_keys()).filter(|it| it.count() <= MAX_CELLS)?;
    Some(Box::new(CellQuery {
        to_write: true,
        may_fail: true,
        ..CellQuery::new(screen, grid_of(screen)?, range)
    }))
}

/// None for a gesture that doesn't write in a sheet's window.
pub fn inverse(gesture: &Gesture, before: &Observation, done: &Done) -> Option<Inverse> {
    grid_of(before)?;
    let receiver = gesture.targets().first().copied().or(before.focused());
    let is_in = |role| {
        receiver.is_some_and(|it| it.role == role && !it.flags.intersects(Flags::IN_DIALOG | Flags::IN_POPUP))
    };
    let written = match gesture {
        Gesture::WriteCells(writing) => written(writing, &done.progress.data),
        // The name box and the search bar only say where to go.
        Gesture::Type { .. } if is_in(Role::Field) => return Some(Ok(Vec::new())),
        // The formula bar shows whichever cell has the focus.
        Gesture::Type { .. } | Gesture::Keys(_) | Gesture::Menu(_) if is_in(Role::Textarea) => {
            return Some(Err(not_kept()));
        }
        _ => typed(entries(gesture)?, done.progress.former_cells.as_deref()?, done.after),
    };
    Some(Ok(Vec::from_iter((!written.cells.is_empty()).then_some(Reversal::Cells(written)))))
}

fn written(writing: &Writing, data: &Data) -> WrittenCells {
    let cell = |(at, entry): &(Address, Entry)| {
        let left = match data {
            Data::Cells(read) if read.sheet == writing.before.sheet => {
                read.get(*at).map_or(Entry::Empty, Cell::entry)
            }
            _ => entry.clone(),
        };
        (*at, WrittenCell { former: former(&writing.before, *at), left, seen: None })
    };
    WrittenCells {
        sheet: writing.before.sheet.clone(),
        cells: writing.changes().map(cell).collect(),
        is_checked: false,
    }
}

fn typed(entries: BTreeMap<Address, &str>, read: &Cells, after: Option<&Observation>) -> WrittenCells {
    let cell = |(at, typed): (Address, &str)| {
        let left = match typed.parse() {
            Ok(number) => Entry::Number(Number(number)),
            _ if typed.is_empty() => Entry::Empty,
            _ if typed.starts_with('=') => Entry::Formula(typed.to_owned()),
            _ => Entry::Text(typed.strip_prefix('\'').unwrap_or(typed).to_owned()),
        };
        let seen = after.and_then(|after| cell_in(after, at)).filter(|_| left.formula().is_none());
        (at, WrittenCell { former: former(read, at), seen: seen.map(|it| it.text().to_owned()), left })
    };
    WrittenCells {
        sheet: read.sheet.clone(),
        cells: entries.into_iter().map(cell).collect(),
        is_checked: false,
    }
}
