//! A text's figures with their units, so that like ones can be compared.

use std::ops::Range;

use ploy_runtime::numbers::number;
use ploy_runtime::web::{figures, terms, values};
use ploy_runtime::words::{fold, words};

use crate::matching::span;
use crate::order::hours;

const TENS: [&str; 9] = [
    "twenty vinte",
    "thirty trinta",
    "forty quarenta",
    "fifty cinquenta",
    "sixty sessenta",
    "seventy setenta",
    "eighty oitenta",
    "ninety noventa",
    "hundred cem",
];
pub const MONEY: &str = "money";
pub const CLOCK: &str = "clock";
const DURATION: &str = "duration";
const CURRENCY_SIGNS: [char; 3] = ['€', '£', '$'];
/// The names of a unit, what it measures, and its size.
const UNITS: [(&str, &str, f64); 21] = [
    ("eur euro pound libra dollar dolar dolare gbp usd", MONEY, 1.0),
    ("p pence cent centimo", MONEY, 0.01),
    ("g gram grama", "weight", 1.0),
    ("kg kilo kilogram quilo", "weight", 1e3),
    ("mm", "length", 1e-3),
    ("cm", "length", 1e-2),
    ("m metre meter metro", "length", 1.0),
    ("km kilometre kilometer quilometro", "length", 1e3),
    ("mile milha", "length", 1609.344),
    ("ml", "volume", 1e-3),
    ("l litre liter litro", "volume", 1.0),
    ("min minute minuto", DURATION, 1.0 / 60.0),
    ("h hr hour hora", DURATION, 1.0),
    ("day dia", DURATION, 24.0),
    ("week semana", DURATION, 168.0),
    ("month mes mese", DURATION, 730.0),
    ("year ano", DURATION, 8760.0),
    ("mb mbps", "data", 1.0),
    ("gb gbps", "data", 1e3),
    ("tb", "data", 1e6),
    ("am pm", CLOCK, 1.0),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Amount {
    /// The bytes of its figure.
    pub span: Range<usize>,
    /// What it measures, or else the word after it.
    pub unit: String,
    pub number: f64,
    pub scale: f64,
}

impl Amount {
    pub fn value(&self) -> f64 {
        self.number * self.scale
    }
}

pub fn amounts(text: &str) -> Vec<Amount> {
    let mut found: Vec<Amount> = Vec::new();
    for amount in figures(text).into_iter().filter_map(|it| amount(text, span(text, it.written), &it.value)) {
        match found.last_mut() {
            // As in "2 hours 15 minutes".
            Some(last)
                if [&last.unit, &amount.unit] == [DURATION; 2]
                    && last.scale == 1.0
                    && amount.scale < 1.0
                    && terms(&text[last.span.end..amount.span.start]).len() == 1 =>
            {
                last.number += amount.value();
            }
            _ => found.push(amount),
        }
    }
    found
}

/// The values of a text's figures, and of the numbers that it spells out, as "forty-two" and "quarenta e dois".
pub fn numbers_in(text: &str) -> Vec<String> {
    let (own, mut found) = (words(text), values(text));
    for (at, word) in own.iter().enumerate() {
        let tens =
            (2..).zip(TENS).find(|(_, names)| names.split(' ').any(|it| it == word)).map(|it| 10 * it.0);
        let units =
            own[at + 1..].iter().find(|it| *it != "e").and_then(|it| number(it)).filter(|&it| it < 10);
        let whole = tens.zip(units).map(|(tens, units)| tens + units);
        found.extend([number(word), tens, whole].into_iter().flatten().map(|it| it.to_string()));
    }
    found
}

fn amount(text: &str, span: Range<usize>, value: &str) -> Option<Amount> {
    let (before, after) = (&text[..span.start], text[span.end..].trim_start());
    // The figure in a name such as "D12" measures nothing.
    if before.ends_with(char::is_alphabetic) {
        return None;
    }
    let number = hours(value).or_else(|| value.parse().ok())?;
    let word = fold(after.split(|it: char| !it.is_alphabetic() && it != '%').next().unwrap_or_default());
    let is_its_name = |name: &str| name == word || Some(name) == word.strip_suffix('s');
    let (unit, scale) = match UNITS.iter().find(|(names, ..)| names.split(' ').any(is_its_name)) {
        _ if before.trim_end().ends_with(CURRENCY_SIGNS) || after.starts_with(CURRENCY_SIGNS) => (MONEY, 1.0),
        _ if text[span.clone()].contains([':', 'h']) && !text[span.clone()].contains(' ') => (CLOCK, 1.0),
        Some(&(_, unit, scale)) => (unit, scale),
        None => (word.trim_end_matches('s'), 1.0),
    };
    let number = match word.as_str() {
        "am" => number % 12.0,
        "pm" => number % 12.0 + 12.0,
        _ => number,
    };
    Some(Amount { span, unit: unit.to_owned(), number, scale })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn like_amounts_are_equal_however_they_are_written() {
        for (one, other) in [
            ("1,4 kg", "1400 grams"),
            ("£1,200.50", "1200,5 euros"),
            ("50p", "0,50 €"),
            ("6:30 pm", "18h30"),
            ("12 am", "00:00"),
            ("1 hour and 30 minutes", "90 min"),
            ("2 weeks", "14 dias"),
            ("the D12 has 4 legs", "4 leg"),
        ] {
            let read = |text| amounts(text).into_iter().map(|it| (it.value(), it.unit)).collect::<Vec<_>>();
            assert_eq!((read(one), 1), (read(other), read(other).len()), "{one}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_text_can_be_read(text in "([0-9]{1,3}|[.,:hé€ -]| min| pm){0,12}") {
            prop_assert!(amounts(&text).iter().all(|it| text[it.span.clone()].contains(char::is_numeric)));
        }
    }

    #[test]
    fn a_number_that_is_spelt_out_has_its_value() {
        for (text, value) in
            [("for forty years", "40"), ("sixty-two", "62"), ("vinte e três", "23"), ("1,5 kg", "1.5")]
        {
            assert!(numbers_in(text).iter().any(|it| it == value), "{text}");
        }
    }
}
