//! The API's roles and subroles, in Ploy's terms.

use ploy_runtime::screen::Role;
use ploy_runtime::screen::tree::{Kind, WindowButton};

/// What a node is, or `None` if neither it nor anything in it is worth reading.
pub fn kind(role: &str, subrole: &str) -> Option<Kind> {
    let control = match (role, subrole) {
        (_, "AXSecureTextField") | ("AXSecureTextField", _) => Role::Password,
        (_, "AXCloseButton") => return Some(Kind::WindowButton(WindowButton::Close)),
        (_, "AXMinimizeButton") => return Some(Kind::WindowButton(WindowButton::Minimise)),
        (_, "AXZoomButton") => return Some(Kind::WindowButton(WindowButton::Maximise)),
        (_, "AXFullScreenButton") => return Some(Kind::WindowButton(WindowButton::FullScreen)),
        // A table's columns hold its rows' cells a second time.
        ("" | "AXColumn" | "AXScrollBar" | "AXRuler" | "AXSplitter" | "AXGrowArea" | "AXHelpTag", _) => {
            return None;
        }
        ("AXSheet" | "AXPopover", _) | ("AXGroup", "AXApplicationDialog" | "AXApplicationAlertDialog") => {
            return Some(Kind::Dialog);
        }
        ("AXMenu", _) => return Some(Kind::Popup),
        ("AXHeading", _) => return Some(Kind::Paragraph),
        (_, "AXTabButton") | ("AXTab", _) => Role::Tab,
        ("AXButton" | "AXMenuButton" | "AXDisclosureTriangle" | "AXColorWell" | "AXDockItem", _) => {
            Role::Button
        }
        ("AXLink", _) => Role::Link,
        ("AXTextField" | "AXComboBox" | "AXDateField" | "AXTimeField", _) => Role::Field,
        ("AXTextArea", _) => Role::Textarea,
        ("AXCheckBox", _) => Role::Checkbox,
        ("AXRadioButton", _) => Role::Radio,
        ("AXPopUpButton", _) => Role::Select,
        ("AXMenuBarItem", _) => Role::Menu,
        ("AXMenuItem", _) => Role::MenuItem,
        ("AXCell", _) => Role::Cell,
        ("AXSlider" | "AXIncrementor", _) => Role::Slider,
        ("AXImage", _) => Role::Image,
        ("AXStaticText", _) => Role::Text,
        ("AXWebArea", _) => Role::Page,
        _ => return Some(Kind::Group),
    };
    Some(Kind::Control(control))
}

/// Whether a text area is a terminal inside another app: the one that editors embed, or Xcode's console.
pub fn is_terminal(classes_or_identifiers: &str) -> bool {
    let lower = classes_or_identifiers.to_lowercase();
    ["xterm", "terminal", "debug console"].iter().any(|mark| lower.contains(mark))
}
