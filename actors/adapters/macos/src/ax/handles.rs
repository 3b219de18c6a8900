//! The handles that stand for live elements.

use std::collections::HashMap;
use std::hash::Hash;

use ploy_runtime::screen::Handle;

/// Past this many elements, those not seen in the last few readings are forgotten.
const MAX_REMEMBERED: usize = 30_000;
const READINGS_KEPT: u32 = 3;

pub struct Known<E> {
    pub element: E,
    pub pid: u32,
    /// It was listed without its value, which must not be read either.
    pub secret: bool,
    /// It has been a password field.
    pub hid_text: bool,
    reading: u32,
}

pub struct Handles<E> {
    by_element: HashMap<E, Handle>,
    known: HashMap<Handle, Known<E>>,
    issued: u32,
    reading: u32,
}

impl<E: Clone + Eq + Hash> Handles<E> {
    pub fn new() -> Self {
        Self { by_element: HashMap::new(), known: HashMap::new(), issued: 0, reading: 0 }
    }

    pub fn begin_reading(&mut self) {
        self.reading += 1;
        if self.known.len() > MAX_REMEMBERED {
            self.known.retain(|_, known| self.reading - known.reading <= READINGS_KEPT);
            self.by_element.retain(|_, handle| self.known.contains_key(handle));
        }
    }

    /// An element's handle, which stays the same while it lives.
    pub fn see(&mut self, element: &E, pid: u32) -> Handle {
        let handle = *self.by_element.entry(element.clone()).or_insert_with(|| {
            self.issued += 1;
            Handle(self.issued)
        });
        let unseen = || Known { element: element.clone(), pid, secret: false, hid_text: false, reading: 0 };
        self.known.entry(handle).or_insert_with(unseen).reading = self.reading;
        handle
    }

    pub fn get(&self, handle: Handle) -> Option<&Known<E>> {
        self.known.get(&handle)
    }

    pub fn get_mut(&mut self, handle: Handle) -> Option<&mut Known<E>> {
        self.known.get_mut(&handle)
    }
}
