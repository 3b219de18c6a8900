//! The handles that stand for live elements.

use std::collections::HashMap;
use std::hash::Hash;

use ploy_runtime::screen::Handle;

/// Lower handles are left for the window's own buttons.
const FIRST: u32 = 16;
/// Past this many elements, those not seen in the last few readings are forgotten.
const MAX_REMEMBERED: usize = 30_000;
const READINGS_KEPT: u32 = 3;

/// `K` is how the system names an element, and `V` is what its adapter remembers of it.
pub struct Handles<K, V> {
    by_key: HashMap<K, Handle>,
    /// With the reading that last saw each.
    known: HashMap<Handle, (u32, V)>,
    issued: u32,
    reading: u32,
}

impl<K, V> Default for Handles<K, V> {
    fn default() -> Self {
        Self { by_key: HashMap::new(), known: HashMap::new(), issued: FIRST, reading: 0 }
    }
}

impl<K: Eq + Hash, V> Handles<K, V> {
    pub fn begin_reading(&mut self) {
        self.reading += 1;
        if self.known.len() > MAX_REMEMBERED {
            self.known.retain(|_, (seen, _)| self.reading - *seen <= READINGS_KEPT);
            self.by_key.retain(|_, handle| self.known.contains_key(handle));
        }
    }

    /// An element's handle, which stays the same while it lives.
    pub fn see(&mut self, key: K, unseen: impl FnOnce() -> V) -> (Handle, &mut V) {
        let handle = *self.by_key.entry(key).or_insert_with(|| {
            self.issued += 1;
            Handle(self.issued)
        });
        let (seen, known) = self.known.entry(handle).or_insert_with(|| (0, unseen()));
        *seen = self.reading;
        (handle, known)
    }

    pub fn of(&self, key: &K) -> Option<Handle> {
        self.by_key.get(key).copied()
    }

    pub fn get(&self, handle: Handle) -> Option<&V> {
        self.known.get(&handle).map(|(_, known)| known)
    }

    pub fn get_mut(&mut self, handle: Handle) -> Option<&mut V> {
        self.known.get_mut(&handle).map(|(_, known)| known)
    }
}
