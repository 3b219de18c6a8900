//! A tool's arguments as its type declares them: the schema that a model gets, and the repair of what it writes.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use super::json::object;
use crate::text::{Fault, Text};
use crate::words::{clip, one_line, quote};
use crate::{fault, text};

/// The most characters that one call may type.
pub const MAX_TYPED_CHARS: usize = 20_000;
/// Room for the longest text with every character escaped.
const MAX_BYTES: usize = 256 * 1024;
/// The limits of an argument that states none.
const MAX_CHARS: u64 = 1_000;
const MAX_ITEMS: u64 = 12;

// Values of a field's `format`, which say how it is repaired.
/// An element's number, also as `[3]` or `#3`.
pub const ELEMENT: &str = "element";
/// A text that is neither trimmed, nor left out for being blank.
pub const VERBATIM: &str = "verbatim";
/// A text, or any number.
pub const TEXT_OR_NUMBER: &str = "text-or-number";
/// A text, or a list of its parts. The tool gets a list.
pub const PARTS: &str = "parts";
/// A whole number, or a fraction that is rounded.
pub const ROUNDED: &str = "rounded";

/// One tool, as chat completions and MCP both describe it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spec {
    pub name: &'static str,
    pub description: &'static str,
    /// The JSON schema of its arguments.
    pub schema: Value,
}

pub struct Signature {
    name: &'static str,
    schema: Value,
}

impl Signature {
    pub fn of<T: JsonSchema>(name: &'static str) -> Self {
        let settings = SchemaSettings::default().with(|it| it.inline_subschemas = true);
        Self { name, schema: settings.into_generator().into_root_schema_for::<T>().to_value() }
    }

    fn parameters(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.schema["properties"].as_object().into_iter().flatten()
    }

    pub fn spec(&'static self) -> Spec {
        let properties: Map<_, _> = self.parameters().map(|(name, it)| (name.clone(), brief(it))).collect();
        let required: Vec<_> = strings(&self.schema["required"]).collect();
        let schema = json!({ "type": "object", "properties": properties, "required": required });
        Spec { name: self.name, description: self.schema["description"].as_str().unwrap_or_default(), schema }
    }

    /// Such as `click(element, button?, count?)`.
    fn usage(&self) -> String {
        let mut names: Vec<_> = strings(&self.schema["required"]).map(str::to_owned).collect();
        let optional = self.parameters().filter(|(name, _)| !names.contains(name));
        names.extend(optional.map(|(name, _)| format!("{name}?")).collect::<Vec<_>>());
        format!("{}({})", self.name, names.join(", "))
    }

    /// What a model wrote, as an object that fits the schema.
    pub fn read(&self, json: &str) -> Result<Value, Fault> {
        let usage = self.usage();
        if json.len() > MAX_BYTES {
            return Err(fault!(
                "The arguments are over {MAX_BYTES} bytes. Send less in one call.",
                "Os argumentos passam de {MAX_BYTES} bytes. Envia menos de cada vez."
            ));
        }
        let written = object(json).map_err(|cause| {
            fault!(
                "The arguments {cause}. Write the call again with one JSON object: {usage}.",
                "Os argumentos {cause}. Escreve a chamada de novo com um só objeto JSON: {usage}.",
                cause = cause
            )
        })?;
        let mut arguments = Map::new();
        for (name, value) in written.into_iter().filter(|(_, value)| !value.is_null()) {
            let Some(schema) = self.schema["properties"].get(&name) else {
                let name = quote(&clip(&name, 40));
                return Err(fault!(
                    "There is no argument {name}. Use {usage}.",
                    "Não existe o argumento {name}. Usa {usage}."
                ));
            };
            // An empty string is how some models leave an argument out.
            if schema["format"] == VERBATIM || !value.as_str().is_some_and(|it| it.trim().is_empty()) {
                let repaired = repair(schema, &value).ok_or_else(|| misfit(&name, schema, &value))?;
                arguments.extend((repaired != json!([])).then_some((name, repaired)));
            }
        }
        match strings(&self.schema["required"]).find(|name| !arguments.contains_key(*name)) {
            Some(name) => Err(fault!(
                "The argument \"{name}\" is missing or empty. Use {usage}.",
                "O argumento \"{name}\" falta ou está vazio. Usa {usage}."
            )),
            None => Ok(arguments.into()),
        }
    }

    /// A tool's fields as a model would write them, without those that have their default value.
    pub fn write(&self, fields: &Value) -> Value {
        let given = self.parameters().map(|(name, schema)| (name, schema, &fields[name]));
        let given = given.filter(|(_, schema, value)| !value.is_null() && **value != schema["default"]);
        Value::from_iter(given.map(|(name, schema, value)| match value.as_str() {
            Some(variant) if schema["enum"].is_array() => (name, variant.to_lowercase().into()),
            _ => (name, value.clone()),
        }))
    }
}

fn strings(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

/// An optional field's type is listed before `null`.
fn type_of(schema: &Value) -> &str {
    schema["type"].as_str().or(schema["type"][0].as_str()).unwrap_or_default()
}

fn choices(schema: &Value) -> Vec<String> {
    strings(&schema["enum"]).map(str::to_lowercase).collect()
}

/// Only what helps to write a call, since a model that may be slow reads every word before each task.
fn brief(schema: &Value) -> Value {
    let kind = type_of(schema);
    let keywords = [
        ("type", (!kind.is_empty()).then(|| kind.into())),
        ("description", schema.get("description").cloned()),
        ("enum", schema.get("enum").map(|_| choices(schema).into())),
        ("items", schema.get("items").map(brief)),
        ("minimum", schema.get("minimum").filter(|_| kind == "number").cloned()),
        ("maximum", schema.get("maximum").filter(|_| kind == "number").cloned()),
    ];
    keywords.into_iter().filter_map(|(keyword, value)| Some((keyword, value?))).collect()
}

fn limit(schema: &Value, keyword: &str, unstated: u64) -> usize {
    schema[keyword].as_u64().unwrap_or(unstated) as usize
}

fn bounds(schema: &Value) -> (f64, f64) {
    (schema["minimum"].as_f64().unwrap_or(0.0), schema["maximum"].as_f64().unwrap_or(u32::MAX.into()))
}

/// The value in the form that the schema asks for, if it can mean only one thing.
fn repair(schema: &Value, value: &Value) -> Option<Value> {
    let format = schema["format"].as_str().unwrap_or_default();
    let number = || {
        let (least, most) = bounds(schema);
        let digits = value.as_str().map(|it| match format {
            ELEMENT => it.trim().trim_start_matches(['[', '#']).trim_end_matches(']'),
            _ => it,
        });
        value.as_f64().or_else(|| digits?.trim().parse().ok()).filter(|it| (least..=most).contains(it))
    };
    Some(match (type_of(schema), value) {
        _ if format == PARTS => {
            return repair(&json!({ "type": "array", "items": { "type": "string" } }), value);
        }
        ("string", Value::String(given)) if schema["enum"].is_array() => {
            strings(&schema["enum"]).find(|choice| choice.eq_ignore_ascii_case(given.trim()))?.into()
        }
        ("string", Value::String(given))
            if given.chars().count() <= limit(schema, "maxLength", MAX_CHARS) =>
        {
            let mut lines: Vec<_> = given.split('\n').collect();
            // A Windows line break is one line break.
            lines.iter_mut().rev().skip(1).for_each(|line| *line = line.trim_end_matches('\r'));
            let text = lines.join("\n");
            if format == VERBATIM {
                text.into()
            } else {
                Some(text.trim()).filter(|it| !it.is_empty())?.into()
            }
        }
        // JSON forgets how `1.50` was written, so a fraction is no text.
        ("string", Value::Number(given)) if !given.is_f64() || format == TEXT_OR_NUMBER => {
            return repair(schema, &given.to_string().into());
        }
        ("array", Value::Array(items)) if items.len() <= limit(schema, "maxItems", MAX_ITEMS) => {
            items.iter().map(|item| repair(&schema["items"], item)).collect::<Option<_>>()?
        }
        ("array", Value::String(json)) => {
            return repair(
                schema,
                &serde_json::from_str(json).unwrap_or_else(|_| vec![value.clone()]).into(),
            );
        }
        ("integer", _) => {
            (number().filter(|it| it.fract() == 0.0 || format == ROUNDED)?.round() as i64).into()
        }
        ("number", _) => number()?.into(),
        ("boolean", Value::String(word)) => word.trim().to_ascii_lowercase().parse::<bool>().ok()?.into(),
        ("boolean", Value::Number(_)) => (number().filter(|bit| [0.0, 1.0].contains(bit))? == 1.0).into(),
        ("boolean", Value::Bool(_)) | ("" | "object", _) => value.clone(),
        _ => return None,
    })
}

fn wanted(schema: &Value) -> Text {
    let ((least, most), choices) = (bounds(schema), choices(schema).join(", "));
    let (chars, items) = (limit(schema, "maxLength", MAX_CHARS), limit(schema, "maxItems", MAX_ITEMS));
    match type_of(schema) {
        _ if schema["format"] == ELEMENT => {
            text!("an element's number from the latest list", "o número de um elemento da última lista")
        }
        _ if !choices.is_empty() => text!("one of {choices}", "um de {choices}"),
        "array" => text!(
            "a list of up to {items} items, each {it}",
            "uma lista com até {items} itens, cada um {it}",
            it = wanted(&schema["items"])
        ),
        "integer" => text!("a whole number from {least} to {most}", "um número inteiro de {least} a {most}"),
        "number" => text!("a number from {least} to {most}", "um número de {least} a {most}"),
        "boolean" => text!("true or false", "true ou false"),
        _ => text!("a string of up to {chars} characters", "um texto com até {chars} caracteres"),
    }
}

fn misfit(name: &str, schema: &Value, value: &Value) -> Fault {
    let given = match value {
        Value::String(given) => quote(&clip(given, 60)),
        other => one_line(&clip(&other.to_string(), 60)),
    };
    fault!(
        "\"{name}\" must be {it}, not {given}.",
        "\"{name}\" tem de ser {it}, e não {given}.",
        it = wanted(schema)
    )
}
