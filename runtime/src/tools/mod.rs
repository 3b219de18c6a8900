//! The tools that a model, or an agent over MCP, may call.

mod arguments;
mod parse;
mod specs;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use self::parse::parse;
pub use self::specs::{Spec, specs};
use crate::act::{Direction, MouseButton};
use crate::keys::Shortcut;

/// The most characters that one call may type.
pub const MAX_TYPED_CHARS: usize = 20_000;
/// The longest `wait`.
pub const MAX_WAIT_SECONDS: u32 = 60;

const DIRECTIONS: [(&str, Direction); 4] = [
    ("up", Direction::Up),
    ("down", Direction::Down),
    ("left", Direction::Left),
    ("right", Direction::Right),
];
const BUTTONS: [(&str, MouseButton); 2] = [("left", MouseButton::Left), ("right", MouseButton::Right)];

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

impl Call {
    pub fn is_web(&self) -> bool {
        matches!(
            self,
            Self::WebSearch { .. }
                | Self::OpenPage { .. }
                | Self::ReadPage { .. }
                | Self::PageClick { .. }
                | Self::PageType { .. }
                | Self::PageScroll { .. }
                | Self::PageBack
        )
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::OpenApp { .. } => "open_app",
            Self::Observe { .. } => "observe",
            Self::ReadText { .. } => "read_text",
            Self::Click { .. } => "click",
            Self::TypeText { .. } => "type_text",
            Self::SetValue { .. } => "set_value",
            Self::PressKeys { .. } => "press_keys",
            Self::ChooseMenu { .. } => "choose_menu",
            Self::Scroll { .. } => "scroll",
            Self::Drag { .. } => "drag",
            Self::Wait { .. } => "wait",
            Self::ClickAt { .. } => "click_at",
            Self::WebSearch { .. } => "web_search",
            Self::OpenPage { .. } => "open_page",
            Self::ReadPage { .. } => "read_page",
            Self::PageClick { .. } => "page_click",
            Self::PageType { .. } => "page_type",
            Self::PageScroll { .. } => "page_scroll",
            Self::PageBack => "page_back",
            Self::AskPerson { .. } => "ask_person",
        }
    }

    /// The arguments as a JSON object, without those that have their default value.
    pub fn arguments(&self) -> Value {
        let mut arguments = match self {
            Self::OpenApp { name } => json!({ "name": name }),
            Self::Observe { app, window, from, find } => {
                json!({ "app": app, "window": window, "from": from, "find": find })
            }
            Self::ReadText { element, from } => json!({ "element": element, "from": unless(*from, 0) }),
            Self::Click { element, button, count } => json!({
                "element": element,
                "button": unless(*button, MouseButton::Left).and_then(|button| word(&BUTTONS, button)),
                "count": unless(*count, 1),
            }),
            Self::TypeText { text, element, replace } => {
                json!({ "text": text, "element": element, "replace": unless(*replace, false) })
            }
            Self::SetValue { element, value } => json!({ "element": element, "value": value }),
            Self::PressKeys { keys } => json!({ "keys": keys.to_string() }),
            Self::ChooseMenu { path } => json!({ "path": path }),
            Self::Scroll { direction, element } => {
                json!({ "direction": word(&DIRECTIONS, *direction), "element": element })
            }
            Self::Drag { element, onto } => json!({ "element": element, "onto": onto }),
            Self::Wait { millis, for_text } if millis.is_multiple_of(1000) => {
                json!({ "seconds": millis / 1000, "for_text": for_text })
            }
            Self::Wait { millis, for_text } => {
                json!({ "seconds": f64::from(*millis) / 1000.0, "for_text": for_text })
            }
            Self::ClickAt { x, y } => json!({ "x": x, "y": y }),
            Self::WebSearch { query } => json!({ "query": query }),
            Self::OpenPage { url } => json!({ "url": url }),
            Self::ReadPage { from, elements_from, find } => {
                json!({ "from": from, "elements_from": elements_from, "find": find })
            }
            Self::PageClick { element } => json!({ "element": element }),
            Self::PageType { element, text, submit } => {
                json!({ "element": element, "text": text, "submit": unless(*submit, false) })
            }
            Self::PageScroll { direction } => json!({ "direction": word(&DIRECTIONS, *direction) }),
            Self::PageBack => json!({}),
            Self::AskPerson { question, options } => {
                json!({ "question": question, "options": unless(options.as_slice(), &[]) })
            }
        };
        if let Some(object) = arguments.as_object_mut() {
            object.retain(|_, value| !value.is_null());
        }
        arguments
    }

    /// The call as a model would write it. Parsing that gives the same call.
    pub fn to_raw(&self) -> RawCall {
        RawCall { name: self.name().to_owned(), arguments: self.arguments().to_string() }
    }
}

fn unless<T: PartialEq>(value: T, default: T) -> Option<T> {
    (value != default).then_some(value)
}

fn word<T: PartialEq>(words: &[(&'static str, T)], value: T) -> Option<&'static str> {
    words.iter().find(|(_, named)| *named == value).map(|(word, _)| *word)
}
