//! What a cell is given to hold.

use std::fmt;
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::fault;
use crate::text::Fault;
use crate::words::{clip, one_line, pattern, words};

/// The most characters that a cell takes in Excel, which has the lowest limit.
pub const MAX_ENTRY_CHARS: usize = 32_767;
/// Up to here a sheet keeps every digit of a whole number.
const MAX_EXACT: f64 = 9_007_199_254_740_992.0;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Number(pub f64);

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 || self.0.to_bits() == other.0.to_bits()
    }
}

impl Eq for Number {}

impl Number {
    fn to_json(self) -> Value {
        if self.0.fract() == 0.0 && self.0.abs() <= MAX_EXACT { json!(self.0 as i64) } else { json!(self.0) }
    }
}

/// With the 15 digits that a sheet shows at most.
impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", Self(format!("{:.14e}", self.0).parse().unwrap_or(self.0)).to_json())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Entry {
    #[default]
    Empty,
    Number(Number),
    Text(String),
    /// In English notation or in the app's, with its `=`.
    Formula(String),
    /// A formula as the app itself wrote it, which goes back in unchanged. In a call it is `{"formula": "=…"}`.
    OwnFormula(String),
}

impl Entry {
    pub fn from_json(value: &Value) -> Result<Self, Fault> {
        let own = value["formula"].as_str().filter(|it| it.starts_with('='));
        let mut entry = match (value, own) {
            (Value::Null, _) => Self::Empty,
            (Value::String(text), _) if text.is_empty() => Self::Empty,
            (Value::String(text), _) if text.starts_with('=') && text != "=" => Self::Formula(text.clone()),
            (Value::String(text), _) => Self::Text(text.replace("\r\n", "\n")),
            (Value::Number(number), _) => {
                let kept = number.as_f64().filter(|it| number.is_f64() || it.abs() < MAX_EXACT);
                Self::Number(Number(kept.ok_or_else(|| {
                    fault!(
                        "A sheet would lose digits of {number}. Write it as a string.",
                        "Uma folha perderia dígitos de {number}. Escreve-o como texto."
                    )
                })?))
            }
            (_, Some(formula)) => Self::OwnFormula(formula.to_owned()),
            _ => {
                let value = one_line(&clip(&value.to_string(), 40));
                return Err(fault!(
                    "A cell takes a number, a string or null, not {value}.",
                    "Uma célula aceita um número, um texto ou null, e não {value}."
                ));
            }
        };
        let is_unfit = |text: &mut String| {
            text.chars().count() > MAX_ENTRY_CHARS || text.contains(|it: char| it.is_control() && it != '\n')
        };
        if entry.text_mut().is_some_and(is_unfit) {
            return Err(fault!(
                "A cell takes up to {MAX_ENTRY_CHARS} characters, and no tab or other control character.",
                "Uma célula aceita até {MAX_ENTRY_CHARS} caracteres, sem tabulações nem outros caracteres de controlo."
            ));
        }
        Ok(entry)
    }

    /// As `write_cells` takes it.
    pub fn to_json(&self) -> Value {
        match self {
            Self::Empty => Value::Null,
            Self::Number(number) => number.to_json(),
            Self::Text(text) | Self::Formula(text) => json!(text),
            Self::OwnFormula(formula) => json!({ "formula": formula }),
        }
    }

    pub fn formula(&self) -> Option<&str> {
        if let Self::Formula(formula) | Self::OwnFormula(formula) = self { Some(formula) } else { None }
    }

    pub fn text_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Text(text) | Self::Formula(text) | Self::OwnFormula(text) => Some(text),
            Self::Empty | Self::Number(_) => None,
        }
    }
}

/// As a person would type it.
impl fmt::Display for Entry {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Number(number) => write!(formatter, "{}", number.to_json()),
            Self::Text(text) if text.starts_with('=') && text != "=" => write!(formatter, "'{text}"),
            Self::Text(text) | Self::Formula(text) | Self::OwnFormula(text) => formatter.write_str(text),
        }
    }
}

/// The words that a number, a date or a time may have: units, and how months and weekdays start.
static IN_A_VALUE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "^(?:(?:[aehprtz]|[ap]m|de|eur|usd|gbp|brl|chf)$|jan|ene|gen|fe[bv]|ma[giry]|a[bpv]r|ju[iln]|giu|lug|a[gou][gou]\
         |se[ptgx]|o[cktu]t|nov|d[ei][cz]|mon|tue|wed|thu|fri|sa[bt]|sun|ter|qu[ai]|dom)",
    )
});
static TRUTH: LazyLock<Regex> =
    LazyLock::new(|| pattern("^(?:true|false|verdadeiro|verdadero|falso|vrai|faux|wahr|falsch|vero)$"));

/// What to enter, in turn, until a cell holds this very text. Some apps drop an apostrophe only before what they
/// would have converted, so it goes first where that is likely: a conversion also leaves its format on the cell.
pub fn forms_of(text: &str) -> Vec<String> {
    let (plain, quoted) = (text.to_owned(), format!("'{text}"));
    let words = words(text);
    let mut letters = words.iter().flat_map(|word| word.split(char::is_numeric)).filter(|it| !it.is_empty());
    let may_convert = TRUTH.is_match(&words.join(" "))
        || (text.contains(char::is_numeric) && letters.all(|word| IN_A_VALUE.is_match(word)));
    match text {
        "=" => vec![plain],
        _ if text.starts_with('=') => vec![quoted],
        _ if may_convert => vec![quoted, plain],
        _ => vec![plain, quoted],
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn what_a_sheet_may_convert_is_first_entered_with_an_apostrophe() {
        for text in
            ["007", "1/2", "'12", "5%", "1e6", "3 PM", "Jan 5", "25 de março", "TRUE", "falso", "R$ 4"]
        {
            assert_eq!(forms_of(text)[0], format!("'{text}"));
        }
        for text in ["teh", "Room 12", "Q1", "'x", "March", "- milk", "="] {
            assert_eq!(forms_of(text)[0], text);
        }
        assert_eq!(forms_of("=A1"), ["'=A1"]);
    }

    #[test]
    fn what_no_cell_can_hold_is_refused() {
        for value in [json!(true), json!([1]), json!({ "formula": "1" }), json!("a\tb"), json!(u64::MAX)] {
            assert!(Entry::from_json(&value).is_err(), "{value}");
        }
        assert_eq!(Number(0.1 + 0.2).to_string(), "0.3");
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn an_entry_survives_a_call(text in "[=a0 '\n]{0,4}", number in prop::num::f64::NORMAL) {
            for value in [json!(text), json!(number), json!({ "formula": format!("={text}") })] {
                let entry = Entry::from_json(&value).unwrap();
                prop_assert_eq!(Entry::from_json(&entry.to_json()), Ok(entry));
            }
        }
    }
}
