//! Reads a call's JSON arguments, repairing only what has one reading.

use std::ops::RangeInclusive;

use serde_json::{Map, Value};

use super::specs::Tool;
use crate::text::{Fault, Text};
use crate::words::{clip, one_line, quote};
use crate::{fault, text};

/// Room for the longest text with every character escaped.
const MAX_BYTES: usize = 256 * 1024;
/// The longest name, title, phrase or option.
const MAX_SHORT_CHARS: usize = 1_000;
const MAX_LIST_ITEMS: usize = 12;

/// What reading one argument gives. `None` means that it was left out.
type Read<T> = Result<Option<T>, Fault>;

pub struct Arguments {
    tool: &'static Tool,
    values: Map<String, Value>,
}

impl Arguments {
    pub fn new(tool: &'static Tool, json: &str) -> Result<Self, Fault> {
        let signature = tool.signature();
        if json.len() > MAX_BYTES {
            return Err(fault!(
                "The arguments are over {MAX_BYTES} bytes. Send less in one call.",
                "Os argumentos passam de {MAX_BYTES} bytes. Envia menos de cada vez."
            ));
        }
        let mut values = object(json).map_err(|cause| {
            fault!(
                "The arguments {cause}. Write the call again with one JSON object: {signature}.",
                "Os argumentos {cause}. Escreve a chamada de novo com um só objeto JSON: {signature}.",
                cause = cause
            )
        })?;
        values.retain(|_, value| !value.is_null());
        // Models add keys of their own, which do no harm. But ignoring a misnamed `element` would
        // type into whatever has the focus.
        let absent =
            || tool.parameters.iter().map(|known| known.name).filter(|name| !values.contains_key(*name));
        let mut extra = values.keys().filter(|key| tool.parameters.iter().all(|known| known.name != *key));
        if let Some(misnamed) = extra.find(|key| absent().any(|name| stands_for(key, name))) {
            let misnamed = quote(&clip(misnamed, 40));
            return Err(fault!(
                "There is no argument {misnamed}. Use {signature}.",
                "Não existe o argumento {misnamed}. Usa {signature}."
            ));
        }
        Ok(Self { tool, values })
    }

    /// An argument that the tool can't do without.
    pub fn need<T>(&self, name: &str, read: impl Fn(&Self, &str) -> Read<T>) -> Result<T, Fault> {
        read(self, name)?.ok_or_else(|| {
            let signature = self.tool.signature();
            fault!(
                "The argument \"{name}\" is missing or empty. Use {signature}.",
                "O argumento \"{name}\" falta ou está vazio. Usa {signature}."
            )
        })
    }

    /// Reads an argument with `convert`, or says what was `wanted` in its place.
    fn read<T>(&self, name: &str, wanted: Text, convert: impl FnOnce(&Value) -> Option<T>) -> Read<T> {
        let Some(value) = self.values.get(name) else { return Ok(None) };
        convert(value).map(Some).ok_or_else(|| {
            let given = match value {
                Value::String(given) => quote(&clip(given, 60)),
                other => one_line(&clip(&other.to_string(), 60)),
            };
            fault!(
                "\"{name}\" must be {wanted}, not {given}.",
                "\"{name}\" tem de ser {wanted}, e não {given}.",
                wanted = wanted
            )
        })
    }

    /// Like `read`, where an empty string is how some models leave an argument out.
    fn read_unless_blank<T>(
        &self,
        name: &str,
        wanted: Text,
        convert: impl FnOnce(&Value) -> Option<T>,
    ) -> Read<T> {
        match self.values.get(name) {
            Some(Value::String(given)) if given.trim().is_empty() => Ok(None),
            _ => self.read(name, wanted, convert),
        }
    }

    /// Text that is used exactly, except that a Windows line break is one line break.
    pub fn text(&self, name: &str, limit: usize) -> Read<String> {
        let wanted = text!("a string of up to {limit} characters", "um texto com até {limit} caracteres");
        let unix_lines = |text: String| {
            let line =
                |line: &str| line.strip_suffix('\n').map(|line| format!("{}\n", line.trim_end_matches('\r')));
            text.split_inclusive('\n').map(|part| line(part).unwrap_or_else(|| part.to_owned())).collect()
        };
        self.read(name, wanted, |value| string(value, limit).map(unix_lines))
    }

    /// Text whose surrounding spaces mean nothing.
    pub fn trimmed(&self, name: &str, limit: usize) -> Read<String> {
        Ok(self.text(name, limit)?.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty()))
    }

    pub fn short(&self, name: &str) -> Read<String> {
        self.trimmed(name, MAX_SHORT_CHARS)
    }

    /// An option's text, or any number.
    pub fn short_or_number(&self, name: &str) -> Read<String> {
        match self.values.get(name) {
            Some(Value::Number(number)) => Ok(Some(number.to_string())),
            _ => self.short(name),
        }
    }

    /// A list of short texts, which may have come as one text or as a string of JSON.
    pub fn list(&self, name: &str) -> Read<Vec<String>> {
        let wanted = text!(
            "a list of up to {MAX_LIST_ITEMS} short strings",
            "uma lista com até {MAX_LIST_ITEMS} textos curtos"
        );
        let items = self.read_unless_blank(name, wanted, |value| {
            let items = match value {
                Value::Array(items) => items.clone(),
                Value::String(json) => serde_json::from_str(json).unwrap_or_else(|_| vec![value.clone()]),
                _ => return None,
            };
            let item =
                |item| Some(string(item, MAX_SHORT_CHARS)?.trim().to_owned()).filter(|item| !item.is_empty());
            items.iter().map(item).collect::<Option<Vec<_>>>().filter(|items| items.len() <= MAX_LIST_ITEMS)
        })?;
        Ok(items.filter(|items| !items.is_empty()))
    }

    pub fn element(&self, name: &str) -> Read<u32> {
        let wanted =
            text!("an element's number from the latest list", "o número de um elemento da última lista");
        self.read_unless_blank(name, wanted, |value| match value {
            Value::String(marked) => {
                whole(&marked.trim().trim_start_matches(['[', '#']).trim_end_matches(']').into())
            }
            _ => whole(value),
        })
    }

    pub fn offset(&self, name: &str) -> Read<u32> {
        self.read_unless_blank(name, text!("a whole number from 0", "um número inteiro a partir de 0"), whole)
    }

    pub fn count(&self, name: &str) -> Read<u8> {
        self.read_unless_blank(name, text!("1, 2 or 3", "1, 2 ou 3"), |value| {
            whole(value)?.try_into().ok().filter(|count| (1..=3).contains(count))
        })
    }

    pub fn number(&self, name: &str, range: RangeInclusive<f64>) -> Read<f64> {
        let (least, most) = (range.start(), range.end());
        let wanted = text!("a number from {least} to {most}", "um número de {least} a {most}");
        self.read_unless_blank(name, wanted, |value| number(value).filter(|number| range.contains(number)))
    }

    /// False when it is left out.
    pub fn flag(&self, name: &str) -> Result<bool, Fault> {
        let flag =
            self.read_unless_blank(name, text!("true or false", "true ou false"), |value| match value {
                Value::String(word) => word.trim().to_ascii_lowercase().parse().ok(),
                Value::Number(_) => whole(value).filter(|&bit| bit <= 1).map(|bit| bit == 1),
                _ => value.as_bool(),
            })?;
        Ok(flag.unwrap_or(false))
    }

    pub fn one_of<T: Copy>(&self, name: &str, choices: &[(&str, T)]) -> Read<T> {
        let words = choices.iter().map(|(word, _)| *word).collect::<Vec<_>>().join(", ");
        self.read_unless_blank(name, text!("one of {words}", "um de {words}"), |value| {
            let given = value.as_str()?.trim();
            choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(given)).map(|(_, choice)| *choice)
        })
    }
}

/// Whether a key that the tool doesn't have looks like an attempt at this argument.
fn stands_for(key: &str, argument: &str) -> bool {
    let key = clip(key, 40).to_lowercase();
    let others: &[&str] = match argument {
        "element" => &["field", "target", "id", "index", "ref", "number", "into", "label"],
        "replace" => &["clear", "overwrite"],
        "from" => &["offset", "start"],
        "find" => &["query", "search"],
        "app" => &["name"],
        _ => &[],
    };
    others.contains(&key.as_str())
        || key.split(['_', '-']).any(|part| part == argument)
        || strsim::damerau_levenshtein(&key, argument) <= argument.len() / 3
}

/// A string, or a whole number's digits. A fraction is refused, since JSON forgets how `1.50` was written.
fn string(value: &Value, limit: usize) -> Option<String> {
    match value {
        Value::String(text) if text.chars().count() <= limit => Some(text.clone()),
        Value::Number(number) if !number.is_f64() => Some(number.to_string()),
        _ => None,
    }
}

fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())
}

fn whole(value: &Value) -> Option<u32> {
    let fits = |number: &f64| number.fract() == 0.0 && (0.0..=f64::from(u32::MAX)).contains(number);
    number(value).filter(fits).map(|number| number as u32)
}

/// The JSON object, or the end of a sentence that says why there is none.
fn object(json: &str) -> Result<Map<String, Value>, Text> {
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
