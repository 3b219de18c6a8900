//! The handles that stand for live elements, and what is worth remembering of each.

use std::collections::HashMap;

use ploy_runtime::screen::{Handle, Rect, WindowId};

use super::calls::Object;
use super::roles::AtspiRole;

/// Lower handles are left for the window's own buttons.
const FIRST: u32 = 16;
/// Past this many elements, those not seen in the last few readings are forgotten.
const MAX_REMEMBERED: usize = 30_000;
const READINGS_KEPT: u32 = 3;

#[derive(Clone, Debug)]
pub struct Known {
    /// For a spreadsheet's cell, the table: a cell's own object lasts only moments.
    pub object: Object,
    pub cell: Option<(i32, i32)>,
    pub window: WindowId,
    /// Its role, if that is one that doesn't change.
    pub role: Option<AtspiRole>,
    /// It had few children, so they can be asked for without counting them first.
    pub narrow: bool,
    pub opens_menu: bool,
    /// For a spreadsheet, the cell that last had the focus.
    pub current_cell: Option<(i32, i32)>,
    /// A control's place, as its app last gave it.
    pub area: Option<Rect>,
    /// It was listed without its value, which must not be read either.
    pub secret: bool,
    /// It has hidden its text, and stays a password when its app is told to show that.
    pub hid_text: bool,
    reading: u32,
}

#[derive(Default)]
pub struct Handles {
    by_address: HashMap<(Object, Option<(i32, i32)>), Handle>,
    known: HashMap<Handle, Known>,
    issued: u32,
    reading: u32,
}

impl Handles {
    pub fn begin_reading(&mut self) {
        self.reading += 1;
        if self.known.len() > MAX_REMEMBERED {
            self.known.retain(|_, known| self.reading - known.reading <= READINGS_KEPT);
            self.by_address.retain(|_, handle| self.known.contains_key(handle));
        }
    }

    /// The handle of an element that is on show in a window, which stays the same while it lives.
    pub fn see(
        &mut self,
        object: &Object,
        cell: Option<(i32, i32)>,
        window: WindowId,
    ) -> (Handle, &mut Known) {
        let handle = *self.by_address.entry((object.clone(), cell)).or_insert_with(|| {
            self.issued += 1;
            Handle(FIRST + self.issued)
        });
        let known = self.known.entry(handle).or_insert_with(|| Known {
            object: object.clone(),
            cell,
            window,
            role: None,
            narrow: false,
            opens_menu: false,
            current_cell: None,
            area: None,
            secret: false,
            hid_text: false,
            reading: 0,
        });
        (known.window, known.reading) = (window, self.reading);
        (handle, known)
    }

    pub fn of(&self, object: &Object) -> Option<Handle> {
        self.by_address.get(&(object.clone(), None)).copied()
    }

    pub fn get(&self, handle: Handle) -> Option<&Known> {
        self.known.get(&handle)
    }

    pub fn get_mut(&mut self, handle: Handle) -> Option<&mut Known> {
        self.known.get_mut(&handle)
    }
}
