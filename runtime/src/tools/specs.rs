//! How the tools are described to a model or an MCP client.

use serde_json::{Map, Value, json};

use super::{BUTTONS, DIRECTIONS, MAX_WAIT_SECONDS};
use crate::route::Mode;

/// One tool, as chat completions and MCP both describe it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spec {
    pub name: &'static str,
    pub description: &'static str,
    /// The JSON schema of its arguments.
    pub schema: Value,
}

/// The tools of a mode. Clicking by coordinates is only offered to a model that sees the screenshot.
pub fn specs(mode: Mode, vision: bool) -> Vec<Spec> {
    tools_of(mode).filter(|tool| vision || tool.group != Group::Pointer).map(Tool::spec).collect()
}

pub(super) fn tools_of(mode: Mode) -> impl Iterator<Item = &'static Tool> {
    TOOLS.iter().filter(move |tool| match tool.group {
        Group::Apps | Group::Pointer => mode.uses_apps(),
        Group::Web => mode.uses_web(),
        Group::Person => mode != Mode::Chat,
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Group {
    Apps,
    Pointer,
    Web,
    Person,
}

#[derive(Clone, Copy)]
enum Kind {
    Text,
    Texts,
    Integer,
    Seconds,
    Flag,
    Direction,
    Button,
}

pub(super) struct Parameter {
    pub name: &'static str,
    kind: Kind,
    pub required: bool,
    about: &'static str,
}

pub(super) struct Tool {
    pub name: &'static str,
    group: Group,
    description: &'static str,
    pub parameters: &'static [Parameter],
}

impl Tool {
    fn spec(&self) -> Spec {
        let properties: Map<_, _> =
            self.parameters.iter().map(|parameter| (parameter.name.to_owned(), parameter.schema())).collect();
        let required: Vec<_> = self
            .parameters
            .iter()
            .filter(|parameter| parameter.required)
            .map(|parameter| parameter.name)
            .collect();
        let schema = json!({ "type": "object", "properties": properties, "required": required });
        Spec { name: self.name, description: self.description, schema }
    }

    /// Such as `click(element, button?, count?)`.
    pub fn signature(&self) -> String {
        let mark = |parameter: &Parameter| {
            format!("{}{}", parameter.name, if parameter.required { "" } else { "?" })
        };
        format!("{}({})", self.name, self.parameters.iter().map(mark).collect::<Vec<_>>().join(", "))
    }
}

impl Parameter {
    fn schema(&self) -> Value {
        let mut schema = match self.kind {
            Kind::Text => json!({ "type": "string" }),
            Kind::Texts => json!({ "type": "array", "items": { "type": "string" } }),
            Kind::Integer => json!({ "type": "integer" }),
            Kind::Seconds => json!({ "type": "number", "minimum": 0, "maximum": MAX_WAIT_SECONDS }),
            Kind::Flag => json!({ "type": "boolean" }),
            Kind::Direction => json!({ "type": "string", "enum": DIRECTIONS.map(|(word, _)| word) }),
            Kind::Button => json!({ "type": "string", "enum": BUTTONS.map(|(word, _)| word) }),
        };
        if !self.about.is_empty() {
            schema["description"] = self.about.into();
        }
        schema
    }
}

const fn required(name: &'static str, kind: Kind, about: &'static str) -> Parameter {
    Parameter { name, kind, required: true, about }
}

const fn optional(name: &'static str, kind: Kind, about: &'static str) -> Parameter {
    Parameter { name, kind, required: false, about }
}

const ELEMENT: Parameter = required("element", Kind::Integer, "Its number in the latest list");
const DIRECTION: Parameter = required("direction", Kind::Direction, "");

// Every word here is read before each task, by a model that may be slow, so descriptions stay short.
static TOOLS: [Tool; 20] = [
    Tool {
        name: "open_app",
        group: Group::Apps,
        description: "Open an app, or bring it to the front, and list its elements.",
        parameters: &[required("name", Kind::Text, "As the person named it, in any language")],
    },
    Tool {
        name: "observe",
        group: Group::Apps,
        description: "List a window's numbered elements. Every action already returns a fresh list.",
        parameters: &[
            optional("app", Kind::Text, "A running app, which becomes the task's app"),
            optional("window", Kind::Text, "A window's title"),
            optional("from", Kind::Integer, "List from this element number"),
            optional("find", Kind::Text, "List only elements with this text"),
        ],
    },
    Tool {
        name: "read_text",
        group: Group::Apps,
        description: "Read an element's value when the list cut it.",
        parameters: &[ELEMENT, optional("from", Kind::Integer, "A character offset")],
    },
    Tool {
        name: "click",
        group: Group::Apps,
        description: "Click an element.",
        parameters: &[
            ELEMENT,
            optional("button", Kind::Button, ""),
            optional("count", Kind::Integer, "2 for a double click"),
        ],
    },
    Tool {
        name: "type_text",
        group: Group::Apps,
        description: "Type text into a field, document or grid. In a grid, tabs and line breaks move between cells.",
        parameters: &[
            required("text", Kind::Text, ""),
            optional("element", Kind::Integer, "Default: the focused one"),
            optional("replace", Kind::Flag, "Replace what it holds"),
        ],
    },
    Tool {
        name: "set_value",
        group: Group::Apps,
        description: "Choose a select's option, or set a slider's or stepper's number.",
        parameters: &[ELEMENT, required("value", Kind::Text, "")],
    },
    Tool {
        name: "press_keys",
        group: Group::Apps,
        description: "Press one key or combination.",
        parameters: &[required("keys", Kind::Text, "Such as ctrl+s, return or escape")],
    },
    Tool {
        name: "choose_menu",
        group: Group::Apps,
        description: "Choose a command from the app's menus.",
        parameters: &[required(
            "path",
            Kind::Texts,
            r#"Titles in the app's language, such as ["File", "Save"]"#,
        )],
    },
    Tool {
        name: "scroll",
        group: Group::Apps,
        description: "Scroll the window, or the part of it that holds an element.",
        parameters: &[DIRECTION, optional("element", Kind::Integer, "")],
    },
    Tool {
        name: "drag",
        group: Group::Apps,
        description: "Drag one element onto another.",
        parameters: &[ELEMENT, required("onto", Kind::Integer, "")],
    },
    Tool {
        name: "wait",
        group: Group::Apps,
        description: "Wait for the app, then list its elements.",
        parameters: &[
            required("seconds", Kind::Seconds, ""),
            optional("for_text", Kind::Text, "Stop waiting once this text shows"),
        ],
    },
    Tool {
        name: "click_at",
        group: Group::Pointer,
        description: "Click a point, in the last screenshot's pixels. A last resort, for what has no number.",
        parameters: &[required("x", Kind::Integer, ""), required("y", Kind::Integer, "")],
    },
    Tool {
        name: "web_search",
        group: Group::Web,
        description: "Search the web.",
        parameters: &[required("query", Kind::Text, "")],
    },
    Tool {
        name: "open_page",
        group: Group::Web,
        description: "Open a web page and read its text and numbered elements.",
        parameters: &[required("url", Kind::Text, "An http or https address")],
    },
    Tool {
        name: "read_page",
        group: Group::Web,
        description: "Read more of the open page.",
        parameters: &[
            optional("from", Kind::Integer, "A character offset, as the last reading named"),
            optional("elements_from", Kind::Integer, "List from this element number"),
            optional("find", Kind::Text, "Text to look for"),
        ],
    },
    Tool {
        name: "page_click",
        group: Group::Web,
        description: "Click a link or button of the open page.",
        parameters: &[ELEMENT],
    },
    Tool {
        name: "page_type",
        group: Group::Web,
        description: "Fill a field of the open page. In a select, choose the option with that text.",
        parameters: &[
            ELEMENT,
            required("text", Kind::Text, ""),
            optional("submit", Kind::Flag, "Then submit its form"),
        ],
    },
    Tool {
        name: "page_scroll",
        group: Group::Web,
        description: "Scroll the open page.",
        parameters: &[DIRECTION],
    },
    Tool {
        name: "page_back",
        group: Group::Web,
        description: "Go back to the previous page.",
        parameters: &[],
    },
    Tool {
        name: "ask_person",
        group: Group::Person,
        description: "Ask the person a question, or hand them a step such as a login, and wait for the answer.",
        parameters: &[
            required("question", Kind::Text, "In the person's language"),
            optional("options", Kind::Texts, "Answers to choose from"),
        ],
    },
];

#[cfg(test)]
mod tests {
    use super::*;

    fn names(mode: Mode, vision: bool) -> Vec<&'static str> {
        specs(mode, vision).iter().map(|spec| spec.name).collect()
    }

    #[test]
    fn each_mode_offers_its_own_tools() {
        assert!(names(Mode::Chat, true).is_empty());
        assert_eq!(
            names(Mode::Search, true),
            [
                "web_search",
                "open_page",
                "read_page",
                "page_click",
                "page_type",
                "page_scroll",
                "page_back",
                "ask_person"
            ]
        );
        assert!(names(Mode::Computer, false).contains(&"ask_person"));
        assert!(!names(Mode::Computer, true).contains(&"open_page"));
        assert_eq!(names(Mode::Both, true).len(), TOOLS.len());
    }

    #[test]
    fn clicking_by_coordinates_needs_vision() {
        assert!(names(Mode::Computer, true).contains(&"click_at"));
        assert!(!names(Mode::Computer, false).contains(&"click_at"));
    }
}
