//! Turns what a model wrote into a call, or into an error that it can act on.

use super::arguments::Arguments;
use super::specs::{Tool, tools_of};
use super::{BUTTONS, Call, DIRECTIONS, MAX_TYPED_CHARS, MAX_WAIT_SECONDS, RawCall};
use crate::fault;
use crate::ids::Platform;
use crate::keys::Shortcut;
use crate::route::Mode;
use crate::text::Fault;
use crate::words::{clip, quote};

const MAX_URL_CHARS: usize = 8_000;
const MAX_QUESTION_CHARS: usize = 2_000;
const MAX_COORDINATE: f64 = 100_000.0;

/// A tool that the mode doesn't have is as unknown as one that doesn't exist.
pub fn parse(raw: &RawCall, mode: Mode, platform: Platform) -> Result<Call, Fault> {
    let tool = find_tool(&raw.name, mode).ok_or_else(|| unknown_tool(&raw.name, mode))?;
    let given = Arguments::new(tool, &raw.arguments)?;
    let element = |name| given.need(name, Arguments::element);
    let short = |name| given.need(name, Arguments::short);
    let typed = || given.need("text", |given, name| given.text(name, MAX_TYPED_CHARS));
    let direction = || given.need("direction", |given, name| given.one_of(name, &DIRECTIONS));
    let up_to = |name, most: f64| given.need(name, |given, name| given.number(name, 0.0..=most));

    Ok(match tool.name {
        "open_app" => Call::OpenApp { name: short("name")? },
        "observe" => Call::Observe {
            app: given.short("app")?,
            window: given.short("window")?,
            from: given.offset("from")?,
            find: given.short("find")?,
        },
        "read_text" => {
            Call::ReadText { element: element("element")?, from: given.offset("from")?.unwrap_or(0) }
        }
        "click" => Call::Click {
            element: element("element")?,
            button: given.one_of("button", &BUTTONS)?.unwrap_or_default(),
            count: given.count("count")?.unwrap_or(1),
        },
        "type_text" => {
            let (text, replace) = (typed()?, given.flag("replace")?);
            if text.is_empty() && !replace {
                return Err(fault!(
                    "There is no text to type. To empty a field, add \"replace\": true.",
                    "Não há texto para escrever. Para esvaziar um campo, junta \"replace\": true."
                ));
            }
            Call::TypeText { text, element: given.element("element")?, replace }
        }
        "set_value" => Call::SetValue {
            element: element("element")?,
            value: given.need("value", Arguments::short_or_number)?,
        },
        "press_keys" => Call::PressKeys {
            keys: Shortcut::parse(&given.need("keys", Arguments::list)?.join("+"), platform)?,
        },
        "choose_menu" => Call::ChooseMenu { path: menu_path(given.need("path", Arguments::list)?) },
        "scroll" => Call::Scroll { direction: direction()?, element: given.element("element")? },
        "drag" => Call::Drag { element: element("element")?, onto: element("onto")? },
        "wait" => Call::Wait {
            millis: (up_to("seconds", MAX_WAIT_SECONDS.into())? * 1000.0).round() as u32,
            for_text: given.short("for_text")?,
        },
        "click_at" => Call::ClickAt {
            x: up_to("x", MAX_COORDINATE)?.round() as i32,
            y: up_to("y", MAX_COORDINATE)?.round() as i32,
        },
        "web_search" => Call::WebSearch { query: short("query")? },
        "open_page" => {
            Call::OpenPage { url: given.need("url", |given, name| given.trimmed(name, MAX_URL_CHARS))? }
        }
        "read_page" => Call::ReadPage {
            from: given.offset("from")?,
            elements_from: given.offset("elements_from")?,
            find: given.short("find")?,
        },
        "page_click" => Call::PageClick { element: element("element")? },
        "page_type" => {
            Call::PageType { element: element("element")?, text: typed()?, submit: given.flag("submit")? }
        }
        "page_scroll" => Call::PageScroll { direction: direction()? },
        "page_back" => Call::PageBack,
        "ask_person" => Call::AskPerson {
            question: given.need("question", |given, name| given.trimmed(name, MAX_QUESTION_CHARS))?,
            options: given.list("options")?.unwrap_or_default(),
        },
        other => return Err(unknown_tool(other, mode)),
    })
}

/// Also finds `Click`, `open-app` and `functions.click`.
fn find_tool(name: &str, mode: Mode) -> Option<&'static Tool> {
    let name = name.trim().trim_start_matches("functions.").replace(['-', ' '], "_");
    tools_of(mode).find(|tool| tool.name.eq_ignore_ascii_case(&name))
}

fn unknown_tool(name: &str, mode: Mode) -> Fault {
    let name = quote(&clip(name, 40));
    let known = tools_of(mode).map(|tool| tool.name).collect::<Vec<_>>().join(", ");
    if known.is_empty() {
        return fault!(
            "There is no tool {name}. This is a chat, with no tools: answer in words.",
            "Não existe a ferramenta {name}. Isto é uma conversa, sem ferramentas: responde por palavras."
        );
    }
    fault!(
        "There is no tool {name} in this task. The tools are: {known}.",
        "Não existe a ferramenta {name} nesta tarefa. As ferramentas são: {known}."
    )
}

/// Splits a path that was written as one title, such as `File > Save`.
fn menu_path(path: Vec<String>) -> Vec<String> {
    let [whole] = path.as_slice() else { return path };
    let plain = whole.replace("->", ">");
    let titles: Vec<_> =
        plain.split(['>', '›', '→', '▸', '»']).map(|title| title.trim().to_owned()).collect();
    if titles.iter().any(String::is_empty) { path } else { titles }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::{Value, json};

    use super::*;
    use crate::tools::specs;

    fn read(name: &str, arguments: &str) -> Result<Call, Fault> {
        parse(&RawCall { name: name.into(), arguments: arguments.into() }, Mode::Both, Platform::Linux)
    }

    #[test]
    fn every_argument_of_every_spec_reaches_the_call() {
        for spec in specs(Mode::Both, true) {
            let sample = |(name, schema): (&String, &Value)| {
                let value = match schema["type"].as_str().unwrap() {
                    _ if schema["enum"].is_array() => schema["enum"][1].clone(),
                    "string" if name == "keys" => {
                        json!(Shortcut::parse("ctrl+s", Platform::Linux).unwrap().to_string())
                    }
                    "string" => json!(format!("some {name}")),
                    "array" => json!(["One", "Two"]),
                    "boolean" => json!(true),
                    _ => json!(2),
                };
                (name.clone(), value)
            };
            let full =
                Value::Object(spec.schema["properties"].as_object().unwrap().iter().map(sample).collect());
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
            ("type_text", r#"{"text": "a", "step": "2", "reason": "asked"}"#, json!({ "text": "a" })),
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
            ("type_text", r#"{"text": 1.50}"#, "must be a string"),
            ("type_text", r#"{"text": ""}"#, "replace"),
            ("type_text", &too_long, "20000"),
            ("click", r#"{"element": "Send"}"#, "number from the latest list"),
            ("click", r#"{"element": -1}"#, "number from the latest list"),
            ("click", r#"{"element": 2.5}"#, "number from the latest list"),
            ("click", r#"{"element": 1, "count": 400}"#, "1, 2 or 3"),
            ("click", r#"{"element": 1}{"element": 2}"#, "not valid JSON"),
            ("click", "[3]", "not an object"),
            ("click", &"[".repeat(100_000), "not valid JSON"),
            ("scroll", r#"{"direction": "sideways"}"#, "up, down, left, right"),
            ("wait", r#"{"seconds": 3600}"#, "0 to 60"),
            ("wait", r#"{"seconds": "NaN"}"#, "0 to 60"),
            ("choose_menu", r#"{"path": []}"#, "missing or empty"),
        ] {
            let error = read(name, written).unwrap_err().to_string();
            assert!(error.contains(hint) && error.len() < 400, "{error}");
        }
    }

    #[test]
    fn a_tool_outside_the_mode_is_unknown() {
        let raw = Call::OpenApp { name: "Terminal".into() }.to_raw();
        let error = |mode| parse(&raw, mode, Platform::Linux).unwrap_err().to_string();
        assert!(error(Mode::Search).contains("The tools are: web_search"));
        assert!(error(Mode::Chat).contains("no tools"));
    }

    fn any_value() -> impl Strategy<Value = Value> {
        let word = prop::sample::select(vec![
            "", "3", "up", "true", "ctrl+s", "a > b", "[1]", "\r\r\n", "+", "-> >",
        ]);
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
            spec in prop::sample::select(specs(Mode::Both, true)),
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
            prop_assert_eq!(call, Ok(Call::TypeText { text, element: None, replace: false }));
        }
    }
}
