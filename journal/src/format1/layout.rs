//! Parses `layout.txt`, which has a line for each struct and, in order, for each variant of an enum.

use std::collections::BTreeMap;

/// How a value lay in bincode's standard configuration, where only a byte is not a varint.
pub(super) enum Shape {
    Bool,
    Byte,
    Unsigned,
    Signed,
    Char,
    String,
    Option(Box<Shape>),
    List(Box<Shape>),
    Tuple(Vec<Shape>),
    Struct(Vec<(&'static str, Shape)>),
    Enum(Vec<(&'static str, Option<Shape>)>),
}

/// What follows a type's name, on each of its lines.
type Definitions = BTreeMap<&'static str, Vec<&'static str>>;

pub(super) fn shapes<const N: usize>(types: [&'static str; N]) -> [Shape; N] {
    let mut definitions = Definitions::new();
    for (name, rest) in include_str!("layout.txt").lines().map(split_name) {
        definitions.entry(name).or_default().push(rest);
    }
    types.map(|text| shape(text, &definitions))
}

fn shape(text: &'static str, definitions: &Definitions) -> Shape {
    let inner = |text| shape(text, definitions);
    match split_name(text) {
        ("bool", _) => Shape::Bool,
        ("u8", _) => Shape::Byte,
        ("u16" | "u32" | "u64", _) => Shape::Unsigned,
        ("i32" | "i64", _) => Shape::Signed,
        ("char", _) => Shape::Char,
        ("String", _) => Shape::String,
        ("Option", rest) => Shape::Option(Box::new(inner(parts(rest)[0]))),
        ("Vec", rest) => Shape::List(Box::new(inner(parts(rest)[0]))),
        ("", rest) if rest.starts_with('{') => {
            let fields = parts(rest).into_iter().filter_map(|field| field.split_once(':'));
            Shape::Struct(fields.map(|(name, text)| (name, inner(text))).collect())
        }
        ("", rest) => match parts(rest)[..] {
            [only] => inner(only),
            ref several => Shape::Tuple(several.iter().copied().map(inner).collect()),
        },
        (name, _) => match definitions[name][..] {
            [fields] if fields.starts_with('{') => inner(fields),
            ref lines => {
                let variants = lines.iter().filter_map(|line| Some(split_name(line.split_once(']')?.1)));
                let content = |text: &'static str| (!text.is_empty()).then(|| inner(text));
                Shape::Enum(variants.map(|(name, text)| (name, content(text))).collect())
            }
        },
    }
}

fn split_name(text: &str) -> (&str, &str) {
    let text = text.trim();
    let (name, rest) = text.split_at(text.find(|it: char| !it.is_alphanumeric()).unwrap_or(text.len()));
    (name, rest.trim())
}

/// What a pair of brackets holds, split at its own commas.
fn parts(text: &str) -> Vec<&str> {
    let mut depth = 0;
    let is_own_comma = |character| {
        depth += i32::from(matches!(character, '(' | '<')) - i32::from(matches!(character, ')' | '>'));
        character == ',' && depth == 0
    };
    text[1..text.len() - 1].split(is_own_comma).map(str::trim).collect()
}
