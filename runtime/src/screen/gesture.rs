//! Input for a window.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::replacement::Replacement;
use super::search::Occurrence;
use super::sheet::{CellRange, Writing};
use super::{Element, Point};
use crate::keys::{Modifiers, Shortcut};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum MouseButton {
    #[default]
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

/// Keys or pointer input for one window.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Gesture {
    Click {
        target: Element,
        button: MouseButton,
        count: u8,
        #[serde(default)]
        modifiers: Modifiers,
    },
    /// `under` is the element at that point, if the app describes one.
    ClickAt {
        point: Point,
        under: Option<Element>,
    },
    /// The target gets the focus first if it lacks it. There is none in an app that doesn't describe itself.
    Type {
        text: String,
        target: Option<Element>,
        replace: bool,
    },
    SetValue {
        target: Element,
        value: String,
    },
    Keys(Shortcut),
    Menu(Vec<String>),
    Scroll {
        direction: Direction,
        target: Option<Element>,
    },
    Drag {
        target: Element,
        onto: Element,
    },
    Hover(Element),
    SelectText {
        target: Element,
        place: Occurrence,
    },
    /// They stand in the order of the text. One that has moved is found by the words around it, and if any is missing
    /// none is made. It counts as sent only once the whole text has been read back.
    ReplaceText {
        target: Element,
        replacements: Vec<Replacement>,
    },
    SelectCells {
        grid: Element,
        range: CellRange,
    },
    WriteCells(Box<Writing>),
}

impl Gesture {
    /// A plain click.
    pub fn click(target: Element) -> Self {
        Self::Click { target, button: MouseButton::Left, count: 1, modifiers: Modifiers::empty() }
    }

    /// Whether it only brings something into view.
    pub fn only_shows(&self) -> bool {
        matches!(self, Self::Scroll { .. } | Self::Hover(_))
    }

    /// The elements that it names.
    pub fn targets(&self) -> Vec<&Element> {
        match self {
            Self::Click { target, .. } | Self::SetValue { target, .. } | Self::Hover(target) => vec![target],
            Self::ClickAt { under: target, .. } | Self::Type { target, .. } | Self::Scroll { target, .. } => {
                target.iter().collect()
            }
            Self::SelectText { target, .. } | Self::ReplaceText { target, .. } => vec![target],
            Self::Drag { target, onto } => vec![target, onto],
            Self::SelectCells { .. } | Self::WriteCells(_) => Vec::new(),
            Self::Keys(_) | Self::Menu(_) => Vec::new(),
        }
    }
}
