//! The tools that a model, or an agent over MCP, may call.

use serde::{Deserialize, Serialize};

use crate::act::{Direction, MouseButton};
use crate::keys::Shortcut;

/// The most characters that one call may type.
pub const MAX_TYPED_CHARS: usize = 20_000;
/// The longest `wait`.
pub const MAX_WAIT_SECONDS: u32 = 60;

/// A call exactly as the model wrote it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RawCall {
    pub name: String,
    /// Meant to be a JSON object.
    pub arguments: String,
}

/// A well-formed call. Elements are numbers from the latest list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Call {
    OpenApp { name: String },
    Observe { app: Option<String>, window: Option<String>, from: Option<u32>, find: Option<String> },
    ReadText { element: u32, from: u32 },
    Click { element: u32, button: MouseButton, count: u8 },
    TypeText { text: String, element: Option<u32>, replace: bool },
    SetValue { element: u32, value: String },
    PressKeys { keys: Shortcut },
    ChooseMenu { path: Vec<String> },
    Scroll { direction: Direction, element: Option<u32> },
    Drag { element: u32, onto: u32 },
    Wait { millis: u32, for_text: Option<String> },
    ClickAt { x: i32, y: i32 },
    WebSearch { query: String },
    OpenPage { url: String },
    ReadPage { from: Option<u32>, elements_from: Option<u32>, find: Option<String> },
    PageClick { element: u32 },
    PageType { element: u32, text: String, submit: bool },
    PageScroll { direction: Direction },
    PageBack,
    AskPerson { question: String, options: Vec<String> },
}
