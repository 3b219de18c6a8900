//! Reads the JSON that a model wrote, repairing only what has one reading.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::text;
use crate::text::Text;

/// A call exactly as the model wrote it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RawCall {
    pub name: String,
    /// Meant to be a JSON object.
    pub arguments: String,
}

impl RawCall {
    /// Arguments that are null are left out.
    pub fn new(name: &str, mut arguments: Value) -> Self {
        arguments.as_object_mut().into_iter().for_each(|it| it.retain(|_, value| !value.is_null()));
        Self { name: name.to_owned(), arguments: arguments.to_string() }
    }
}

/// The JSON object, or the end of a sentence that says why there is none.
pub fn object(json: &str) -> Result<Map<String, Value>, Text> {
    let json = unfenced(json);
    if json.is_empty() {
        return Ok(Map::new());
    }
    let value = match serde_json::from_str(&tidied(json)) {
        // Some servers encode the object twice.
        Ok(Value::String(inner)) => serde_json::from_str(&tidied(&inner)),
        other => other,
    };
    match value {
        Ok(Value::Object(values)) => Ok(values),
        Ok(Value::Null) => Ok(Map::new()),
        Ok(_) => Err(text!("are not an object", "não são um objeto")),
        Err(error) if error.is_eof() => Err(text!("were cut off", "ficaram cortados")),
        Err(error) => Err(text!("are not valid JSON ({error})", "não são JSON válido ({error})")),
    }
}

fn unfenced(json: &str) -> &str {
    let json = json.trim();
    let inside = json.strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    inside.map_or(json, |inside| inside.trim_start_matches(char::is_alphabetic).trim())
}

/// Escapes raw line breaks and tabs inside strings, and drops trailing commas. Valid JSON is unchanged.
fn tidied(json: &str) -> String {
    let mut tidy = String::with_capacity(json.len());
    let (mut in_string, mut escaped) = (false, false);
    for (at, character) in json.char_indices() {
        match character {
            '\n' if in_string && !escaped => tidy.push_str("\\n"),
            '\r' if in_string && !escaped => tidy.push_str("\\r"),
            '\t' if in_string && !escaped => tidy.push_str("\\t"),
            ',' if !in_string && json[at + 1..].trim_start().starts_with(['}', ']']) => {}
            _ => tidy.push(character),
        }
        in_string ^= character == '"' && !escaped;
        escaped = in_string && character == '\\' && !escaped;
    }
    tidy
}
