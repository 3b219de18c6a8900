//! Cells that a call wrote, each of which is put back or left alone by itself.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::reasons::{changed_since, has_secret, not_kept};
use crate::screen::sheet::{Address, Cell, CellRange, Cells, Entry, holds};
use crate::screen::{Element, Flags, Observation};
use crate::secrets::holds_secret;
use crate::text;
use crate::text::Text;
use crate::tools::json::RawCall;

const MAX_NAMED: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrittenCell {
    pub former: Result<Entry, Text>,
    pub left: Entry,
    /// What a look showed of it afterwards, where the app made what it would of typed keys.
    pub seen: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct WrittenCells {
    pub sheet: String,
    pub cells: BTreeMap<Address, WrittenCell>,
    /// They were just found as they were left, and one call can write them.
    pub is_checked: bool,
}

/// The entry that makes a cell just what a reading found, if there is one.
pub fn former(read: &Cells, at: Address) -> Result<Entry, Text> {
    let cell = read.get(at);
    match cell.map_or(Entry::Empty, Cell::entry) {
        _ if read.is_rough || cell.is_some_and(|it| it.has_invisible_marks) => Err(not_kept()),
        entry if holds_secret(&entry.to_string()) => Err(has_secret()),
        // A text that starts as a formula does would run.
        entry if Entry::from_json(&entry.to_json()).as_ref() != Ok(&entry) => Err(not_kept()),
        entry => Ok(entry),
    }
}

pub fn cell_in(screen: &Observation, at: Address) -> Option<&Element> {
    screen.elements.iter().find(|it| it.is(Flags::IN_GRID) && it.cell.map(Address::from) == Some(at))
}

impl WrittenCells {
    fn range(&self) -> CellRange {
        CellRange::around(self.cells.keys().copied()).unwrap_or_default()
    }

    pub fn describe(&self) -> Text {
        let (range, count) = (self.range(), self.cells.len());
        let names: Vec<_> = self.cells.keys().take(MAX_NAMED).map(Address::to_string).collect();
        match count {
            1 => text!("the cell {range}", "a célula {range}"),
            _ if count == range.count() as usize => text!("the cells {range}", "as células {range}"),
            _ => text!("the cells {it}", "as células {it}", it = Text::some_of(&names, count)),
        }
    }

    /// The call that reads them, or once they are checked the one that writes them.
    pub fn call(&self) -> RawCall {
        if !self.is_checked {
            return RawCall::new("read_cells", json!({ "range": self.range().to_string() }));
        }
        let cells = Vec::from_iter(&self.cells);
        let row = |row: &[(&Address, &WrittenCell)]| {
            Value::from_iter(row.iter().flat_map(|it| &it.1.former).map(Entry::to_json))
        };
        let rows: Vec<_> = cells.chunk_by(|one, next| one.0.row == next.0.row).map(row).collect();
        RawCall::new("write_cells", json!({ "at": self.range().first.to_string(), "rows": rows }))
    }

    /// Parts them by a reading: blocks to write, and those to leave, with the reason. Any that are as before are dropped.
    pub fn sort_out(&self, read: &Cells, now: &Observation) -> Vec<(Self, Option<Text>)> {
        let part = |cells, is_checked| Self { sheet: self.sheet.clone(), cells, is_checked };
        if self.sheet != read.sheet {
            let why = text!(
                "Another sheet is in front. Go back to it, and undo again.",
                "Está outra folha à frente. Volta a ela, e anula de novo."
            );
            return vec![(self.clone(), Some(why))];
        }
        let mut groups = BTreeMap::<Option<Text>, BTreeMap<_, _>>::new();
        for (&at, written) in &self.cells {
            let cell = read.get(at);
            let looks_the_same = |seen: &String| {
                cell.is_some_and(|it| it.formula.is_none())
                    && cell_in(now, at).is_some_and(|it| it.text() == seen)
            };
            let why = match &written.former {
                Err(why) => Some(why.clone()),
                Ok(_) if !read.range.contains(at) => Some(not_kept()),
                Ok(former) if holds(cell, former) => continue,
                Ok(_) if holds(cell, &written.left) || written.seen.as_ref().is_some_and(looks_the_same) => {
                    None
                }
                Ok(_) => Some(changed_since()),
            };
            groups.entry(why).or_default().insert(at, written.clone());
        }
        let mut to_write = groups.remove(&None).unwrap_or_default();
        let blocks = std::iter::from_fn(|| take_block(&mut to_write)).map(|block| (part(block, true), None));
        blocks.chain(groups.into_iter().map(|(why, cells)| (part(cells, false), why))).collect()
    }
}

/// Rows that start in the first cell's column and have no gap, which is what one call writes without touching others.
fn take_block<T>(cells: &mut BTreeMap<Address, T>) -> Option<BTreeMap<Address, T>> {
    let (first, mut block) = (*cells.keys().next()?, BTreeMap::new());
    for row in first.row.. {
        let taken = block.len();
        block.extend((first.column..).map_while(|column| cells.remove_entry(&Address { row, column })));
        if block.len() == taken {
            break;
        }
    }
    Some(block)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::screen::sheet::Number;

    proptest! {
        #![proptest_config(crate::seeded())]

        /// Each cell holds 1 as Ploy left it, 0 as before, or 2 as the person made it.
        #[test]
        fn just_the_cells_that_are_as_they_were_left_are_written(held in prop::collection::btree_map((0..5_u32, 0..4_u32), 0..3_u8, 1..20)) {
            let number = |it: u8| Number(it.into());
            let written = WrittenCell { former: Ok(Entry::Number(number(0))), left: Entry::Number(number(1)), seen: None };
            let cells = held.keys().map(|&at| (at.into(), written.clone())).collect();
            let now = held.iter().map(|(&at, &it)| Cell { at: at.into(), number: Some(number(it)), ..Cell::default() });
            let read = Cells { cells: now.collect(), range: CellRange::ALL, ..Cells::default() };
            let mut reached = Vec::new();
            for (block, why) in (WrittenCells { cells, ..WrittenCells::default() }).sort_out(&read, &Observation::default()) {
                let call: Value = serde_json::from_str(&block.call().arguments).unwrap();
                let Some(first) = call["at"].as_str().and_then(Address::parse).filter(|_| why.is_none()) else { continue };
                for (row, entries) in (first.row..).zip(call["rows"].as_array().unwrap()) {
                    reached.extend((first.column..).zip(entries.as_array().unwrap()).map(|(column, _)| (row, column)));
                }
            }
            reached.sort_unstable();
            prop_assert_eq!(reached, Vec::from_iter(held.iter().filter(|it| *it.1 == 1).map(|it| *it.0)));
        }
    }
}
