use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::ids::Platform;
use crate::keys::Shortcut;
use crate::route::Mode;
use crate::text::Fault;

fn read(name: &str, arguments: &str) -> Result<Call, Fault> {
    parse(&RawCall { name: name.into(), arguments: arguments.into() }, Families::all(), Platform::Linux)
}

#[test]
fn every_argument_of_every_spec_reaches_the_call() {
    for spec in specs(Families::all(), true) {
        let sample = |(name, schema): (&String, &Value)| {
            let value = match schema["type"].as_str().unwrap() {
                _ if schema["enum"].is_array() => schema["enum"][1].clone(),
                "string" if name == "keys" => {
                    json!(Shortcut::parse("ctrl+s", Platform::Linux).unwrap().to_string())
                }
                "string" => json!(format!("some {name}")),
                "array" if name == "modifiers" => json!(["ctrl", "shift"]),
                "array" if name == "rows" => json!([["One", 2], [null, "=A1", 0.5]]),
                "array" => json!(["One", "Two"]),
                "boolean" => json!(true),
                _ => json!(2),
            };
            (name.clone(), value)
        };
        let full = Value::Object(spec.schema["properties"].as_object().unwrap().iter().map(sample).collect());
        let call = read(spec.name, &full.to_string()).unwrap();
        assert_eq!((call.name(), call.arguments()), (spec.name, full.clone()));

        for name in full.as_object().unwrap().keys() {
            let mut fewer = full.clone();
            fewer.as_object_mut().unwrap().remove(name);
            let required = spec.schema["required"].as_array().unwrap().contains(&json!(name));
            assert_eq!(
                read(spec.name, &fewer.to_string()).is_err(),
                required,
                "{} without {name}",
                spec.name
            );
        }
    }
}

#[test]
fn what_has_one_reading_is_repaired() {
    for (name, written, meant) in [
        ("click", r#"{"element": "3"}"#, json!({ "element": 3 })),
        ("functions.Click", r#"{"element": "[3]", "count": 2.0}"#, json!({ "element": 3, "count": 2 })),
        (
            "click",
            r#"{"element": 3, "button": "RIGHT", "why": null,}"#,
            json!({ "element": 3, "button": "right" }),
        ),
        (
            "click",
            r#"{"element": 3, "modifiers": "Shift+cmd"}"#,
            json!({ "element": 3, "modifiers": ["ctrl", "shift"] }),
        ),
        ("click", "```json\n{\"element\": 3}\n```", json!({ "element": 3 })),
        ("click", r#""{\"element\": 3}""#, json!({ "element": 3 })),
        ("choose_menu", r#"{"path": "File > Save As…"}"#, json!({ "path": ["File", "Save As…"] })),
        ("choose_menu", r#"{"path": ["Ver → Zoom"]}"#, json!({ "path": ["Ver", "Zoom"] })),
        ("choose_menu", r#"{"path": "[\"Go\", \"a > b\"]"}"#, json!({ "path": ["Go", "a > b"] })),
        ("type_text", "{\"text\": \"a,}\r\n\tb \"}", json!({ "text": "a,}\n\tb " })),
        (
            "type_text",
            r#"{"text": 42, "element": "", "replace": "True"}"#,
            json!({ "text": "42", "replace": true }),
        ),
        ("set_value", r#"{"element": 1, "value": 0.5}"#, json!({ "element": 1, "value": "0.5" })),
        ("wait", r#"{"seconds": "1.5"}"#, json!({ "seconds": 1.5 })),
        ("click_at", r#"{"x": 1.6, "y": "20"}"#, json!({ "x": 2, "y": 20 })),
        (
            "page_type",
            r##"{"element": "#2", "text": "", "submit": 1}"##,
            json!({ "element": 2, "text": "", "submit": true }),
        ),
        (
            "ask_person",
            r#"{"question": " Which? ", "options": [1, " b"]}"#,
            json!({ "question": "Which?", "options": ["1", "b"] }),
        ),
        ("observe", "", json!({})),
        ("observe", r#"{"app": "", "find": null}"#, json!({})),
    ] {
        assert_eq!(read(name, written).map(|call| call.arguments()), Ok(meant), "{written}");
    }
    assert_eq!(
        read("press_keys", r#"{"keys": ["ctrl", "s"]}"#).unwrap(),
        read("press_keys", r#"{"keys": "ctrl+s"}"#).unwrap()
    );
}

#[test]
fn anything_else_is_an_error_that_says_what_to_write() {
    let too_long = json!({ "text": "é".repeat(MAX_TYPED_CHARS + 1) }).to_string();
    for (name, written, hint) in [
        ("run_shell", "{}", "open_app, observe"),
        ("type_text", r#"{"text": "Dear Ana, I"#, "cut off"),
        ("type_text", r#"{"text": "a", "field": 3}"#, "type_text(text, element?, replace?)"),
        ("type_text", r#"{"text": "a", "elementId": 3}"#, "no argument"),
        ("click", r#"{"element": 3, "keys": ["ctrl"]}"#, "Use click(element, button?, count?, modifiers?)"),
        ("click", r#"{"element": 3, "modifiers": ["hyper"]}"#, "not a modifier"),
        ("ask_person", r#"{"question": "?", "options": ["a", " "]}"#, "a list of up to 12"),
        ("click_at", r#"{"x": -1, "y": 1}"#, "from 0 to 100000"),
        ("type_text", r#"{"text": 1.50}"#, "must be a string"),
        ("type_text", r#"{"text": ""}"#, "replace"),
        ("type_text", &too_long, "20000"),
        ("click", r#"{"element": "Send"}"#, "number from the latest list"),
        ("click", r#"{"element": -1}"#, "number from the latest list"),
        ("click", r#"{"element": 2.5}"#, "number from the latest list"),
        ("click", r#"{"element": 1, "count": 400}"#, "from 1 to 3"),
        ("click", r#"{"element": 1}{"element": 2}"#, "not valid JSON"),
        ("click", "[3]", "not an object"),
        ("click", &"[".repeat(100_000), "not valid JSON"),
        ("scroll", r#"{"direction": "sideways"}"#, "up, down, left, right"),
        ("wait", r#"{"seconds": 3600}"#, "0 to 60"),
        ("wait", r#"{"seconds": "NaN"}"#, "0 to 60"),
        ("choose_menu", r#"{"path": []}"#, "missing or empty"),
    ] {
        let error = read(name, written).unwrap_err().to_string();
        assert!(error.contains(hint) && error.len() < 600, "{error}");
    }
}

#[test]
fn a_tool_outside_the_mode_is_unknown() {
    let raw = Call::OpenApp(OpenApp { name: "Terminal".into() }).to_raw();
    let error = |mode: Mode| parse(&raw, mode.families(), Platform::Linux).unwrap_err().to_string();
    assert!(error(Mode::Search).contains("The tools are: web_search"));
    assert!(error(Mode::Chat).contains("no tools"));
}

fn any_value() -> impl Strategy<Value = Value> {
    let word =
        prop::sample::select(vec!["", "3", "up", "true", "ctrl+s", "a > b", "[1]", "\r\r\n", "+", "-> >"]);
    prop_oneof![
        word.clone().prop_map(Value::from),
        prop::collection::vec(word, 0..3).prop_map(Value::from),
        "\\PC{0,8}".prop_map(Value::from),
        (-1..4).prop_map(Value::from),
        (0.0..70.0).prop_map(Value::from),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2_000, ..crate::seeded() })]

    #[test]
    fn a_parsed_call_survives_being_written_out_and_never_a_cut(
        spec in prop::sample::select(specs(Families::all(), true)),
        values in prop::collection::vec(prop::option::weighted(0.7, any_value()), 4),
        cut in any::<prop::sample::Index>(),
    ) {
        let names = spec.schema["properties"].as_object().unwrap().keys().cloned();
        let written = Value::Object(names.zip(values).map(|(name, value)| (name, value.into())).collect()).to_string();
        if let Ok(call) = read(spec.name, &written) {
            prop_assert_eq!(read(spec.name, &call.to_raw().arguments), Ok(call));
        }
        let start: String = written.chars().take(1 + cut.index(written.chars().count() - 1)).collect();
        prop_assert!(read(spec.name, &start).is_err());
    }

    #[test]
    fn valid_text_is_never_altered_by_a_repair(text in "[a,\\]}\"\\\\\n\t `é]{1,24}") {
        let call = read("type_text", &json!({ "text": text }).to_string());
        prop_assert_eq!(call, Ok(Call::TypeText(TypeText { text, element: None, replace: false })));
    }
}

fn names(mode: Mode, vision: bool) -> Vec<&'static str> {
    specs(mode.families(), vision).iter().map(|spec| spec.name).collect()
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
            "page_select",
            "page_hover",
            "page_upload",
            "page_download",
            "page_scroll",
            "page_back",
            "calculate",
            "ask_person"
        ]
    );
    assert!(names(Mode::Computer, false).contains(&"ask_person"));
    assert!(!names(Mode::Computer, true).contains(&"open_page"));
    assert_eq!(names(Mode::Both, true).len(), 32);
}

#[test]
fn clicking_by_coordinates_needs_vision() {
    assert!(names(Mode::Computer, true).contains(&"click_at"));
    assert!(!names(Mode::Computer, false).contains(&"click_at"));
}

#[test]
fn a_schema_holds_only_what_helps_to_write_a_call() {
    let specs = specs(Families::all(), true);
    let properties = json!({
        "element": { "type": "integer", "description": "Its number in the latest list" },
        "button": { "type": "string", "enum": ["left", "right"] },
        "count": { "type": "integer", "description": "2 for a double click" },
        "modifiers": {
            "type": "array",
            "description": r#"Keys to hold, such as ["ctrl"] or ["shift"]"#,
            "items": { "type": "string" },
        },
    });
    let schema = json!({ "type": "object", "properties": properties, "required": ["element"] });
    assert!(specs.contains(&Spec { name: "click", description: "Click an element.", schema }));
}
