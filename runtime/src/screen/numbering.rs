//! The numbers by which a model knows elements. An element keeps its own while it lives, and no other gets it.

use std::collections::{BTreeMap, BTreeSet};

use super::{Handle, Observation};

/// With more apps than this, those that are not in view start again.
const MAX_APPS: usize = 32;
/// With more elements of one app than this, those that are not in view get new numbers if they come back.
const MAX_REMEMBERED: usize = 50_000;

/// The numbers that were given out, by each app's process.
#[derive(Default)]
pub struct Numbering(BTreeMap<u32, Issued>);

#[derive(Default)]
struct Issued {
    numbers: BTreeMap<Handle, u32>,
    last: u32,
}

impl Numbering {
    /// Numbers a look's elements. An app's first look counts from 1, in order.
    pub fn assign(&mut self, screen: &mut Observation) {
        if self.0.len() > MAX_APPS {
            self.0.retain(|pid, _| *pid == screen.app.pid);
        }
        let Issued { numbers, last } = self.0.entry(screen.app.pid).or_default();
        let mut next = || {
            *last = last.saturating_add(1);
            *last
        };
        let mut seen = BTreeSet::new();
        for element in &mut screen.elements {
            element.number = match seen.insert(element.handle) {
                true => *numbers.entry(element.handle).or_insert_with(&mut next),
                // A faulty tree holds one thing twice.
                false => next(),
            };
        }
        if numbers.len() > MAX_REMEMBERED {
            numbers.retain(|handle, _| seen.contains(handle));
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::screen::Role;
    use crate::screen::samples::{element, screen};

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_number_and_an_element_stay_together_whatever_comes_and_goes(
            looks in prop::collection::vec(prop::collection::vec(1..12_u32, 0..8), 1..8)
        ) {
            let (mut numbering, mut number_of, mut owner_of) = (Numbering::default(), BTreeMap::new(), BTreeMap::new());
            for handles in looks {
                let mut look = screen(handles.iter().map(|it| element(Role::Button, "").handled(*it)).collect());
                numbering.assign(&mut look);
                let mut seen = BTreeSet::new();
                for (number, it) in look.numbers() {
                    prop_assert!(std::ptr::eq(look.numbered(number).unwrap(), it));
                    prop_assert_eq!(*owner_of.entry(number).or_insert(it.handle), it.handle);
                    if seen.insert(it.handle) {
                        prop_assert_eq!(*number_of.entry(it.handle).or_insert(number), number);
                    }
                }
            }
        }
    }
}
