//! What is asked of every element, in one message. Its value is not: that may be huge, or a password.

use ploy_ports::platform::Answer;

use super::reader::Reader;
use crate::system::{Trees, Value};

macro_rules! facts {
    ($($field:ident: $attribute:literal,)*) => {
        pub struct Facts<E> {
            $(pub $field: Value<E>,)*
        }

        impl<E> Facts<E> {
            pub fn read<S: Trees<Element = E>>(reader: &Reader<S>, element: &E) -> Answer<Self> {
                let [$($field),*] = reader.get(element, [$($attribute),*])?;
                Ok(Self { $($field),* })
            }
        }
    };
}

facts! {
    role: "AXRole",
    subrole: "AXSubrole",
    role_description: "AXRoleDescription",
    title: "AXTitle",
    description: "AXDescription",
    help: "AXHelp",
    placeholder: "AXPlaceholderValue",
    label: "AXTitleUIElement",
    identifier: "AXIdentifier",
    dom_identifier: "AXDOMIdentifier",
    enabled: "AXEnabled",
    focused: "AXFocused",
    selected: "AXSelected",
    expanded: "AXExpanded",
    mark: "AXMenuItemMarkChar",
    position: "AXPosition",
    size: "AXSize",
    url: "AXURL",
    rows: "AXRowIndexRange",
    columns: "AXColumnIndexRange",
}
