//! What is worth remembering of each live element.

use std::hash::Hash;

use ploy_runtime::screen::{Handle, WindowId};

pub type Handles<E> = ploy_ports::platform::Handles<E, Known<E>>;

pub struct Known<E> {
    pub element: E,
    /// The window that it was last read in, or for a menu the one that it was over.
    pub window: WindowId,
    /// It has been a password field.
    pub hid_text: bool,
}

pub fn see<E: Clone + Eq + Hash>(handles: &mut Handles<E>, element: &E) -> Handle {
    handles
        .see(element.clone(), || Known {
            element: element.clone(),
            window: WindowId::default(),
            hid_text: false,
        })
        .0
}
