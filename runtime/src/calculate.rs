//! Arithmetic, percentages and dates, which no model is trusted with.

use std::fmt;

use jiff::Span;
use jiff::civil::Date;

use crate::fault;
use crate::text::Fault;
use crate::words::{clip, quote};

pub const MAX_EXPRESSION_CHARS: usize = 4_000;
const MAX_DEPTH: usize = 60;
/// Fewer than a float holds, so that 0.1 + 0.2 is 0.3.
const SHOWN_DIGITS: usize = 14;

#[derive(Clone, Copy, Debug)]
pub enum Value {
    Number(f64),
    /// `80 + 15%` adds that share of 80.
    Percent(f64),
    Date(Date),
    Period(Span),
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Number(number) => write!(out, "{}", rounded(number)),
            Self::Percent(number) => write!(out, "{}%", rounded(number)),
            Self::Date(date) => write!(out, "{}", date.strftime("%Y-%m-%d (%A)")),
            Self::Period(span) => write!(out, "{span:#}"),
        }
    }
}

/// Without the noise of binary fractions.
pub fn rounded(number: f64) -> f64 {
    format!("{number:.0$e}", SHOWN_DIGITS - 1).parse().map_or(number, |number: f64| number + 0.0)
}

/// `today` is written as `2026-01-31`. One date less another is a number of days.
pub fn evaluate(expression: &str, today: &str) -> Result<Value, Fault> {
    if expression.chars().count() > MAX_EXPRESSION_CHARS {
        return Err(fault!(
            "An expression may have {MAX_EXPRESSION_CHARS} characters. Work it out in parts.",
            "Uma expressão pode ter {MAX_EXPRESSION_CHARS} caracteres. Calcula-a por partes."
        ));
    }
    let plain = expression.to_lowercase().replace("**", "^").replace('÷', "/").replace('−', "-");
    let mut parser = Parser { rest: plain.trim().trim_matches('='), today, depth: 0 };
    let value = parser.sum()?;
    if parser.rest.trim().is_empty() { Ok(value) } else { Err(parser.unreadable()) }
}

struct Parser<'a> {
    rest: &'a str,
    today: &'a str,
    depth: usize,
}

impl Parser<'_> {
    fn take(&mut self, symbol: &str) -> bool {
        self.rest.trim_start().strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn unreadable(&self) -> Fault {
        let rest = quote(&clip(self.rest.trim(), 40));
        fault!(
            "The expression can't be read from {rest} on. Write it as in 23% * 1480.5, sqrt(2), sum(1, 2) or 2026-01-31 + 3 weeks.",
            "Não é possível ler a expressão a partir de {rest}. Escreve-a como em 23% * 1480.5, sqrt(2), sum(1, 2) ou 2026-01-31 + 3 weeks."
        )
    }

    fn sum(&mut self) -> Result<Value, Fault> {
        let mut total = self.product()?;
        while let Some((_, sign)) = [("+", 1), ("-", -1)].into_iter().find(|(symbol, _)| self.take(symbol)) {
            total = add(total, sign, self.product()?)?;
        }
        Ok(total)
    }

    fn product(&mut self) -> Result<Value, Fault> {
        let mut total = self.power()?;
        while let Some(symbol) = ["*", "×", "x", "of", "/"].into_iter().find(|symbol| self.take(symbol)) {
            let (left, right) = (number(total)?, number(self.power()?)?);
            total = finite(if symbol == "/" { left / right } else { left * right })?;
        }
        Ok(total)
    }

    fn power(&mut self) -> Result<Value, Fault> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(fault!(
                "An expression may nest {MAX_DEPTH} levels. Work it out in parts.",
                "Uma expressão pode ter {MAX_DEPTH} níveis. Calcula-a por partes."
            ));
        }
        let value = if self.take("-") {
            finite(-number(self.power()?)?)?
        } else {
            let base = self.operand()?;
            if self.take("^") { finite(number(base)?.powf(number(self.power()?)?))? } else { base }
        };
        self.depth -= 1;
        Ok(value)
    }

    fn operand(&mut self) -> Result<Value, Fault> {
        if self.take("today") {
            return self.today.parse().map(Value::Date).map_err(|_| self.unreadable());
        }
        let rest = self.rest.trim_start();
        let is_date = |it: &&str| {
            it.split('-').map(|part| part.parse::<u16>().map(|_| part.len()).ok()).eq([4, 2, 2].map(Some))
        };
        if let Some(date) =
            rest.get(..10).filter(|it| is_date(it) && !rest[10..].starts_with(char::is_numeric))
        {
            self.rest = &rest[10..];
            let unreal = |_| fault!("There is no date {date}.", "A data {date} não existe.");
            return date.parse().map(Value::Date).map_err(unreal);
        }
        let (name, after) =
            rest.split_at(rest.find(|it: char| !it.is_ascii_alphabetic()).unwrap_or(rest.len()));
        let value = match after.trim_start().strip_prefix('(') {
            Some(inside) => {
                self.rest = inside;
                let mut values = vec![self.sum()?];
                while self.take(", ") || self.take(";") {
                    values.push(self.sum()?);
                }
                let value = if self.take(")") { function(name, &values)? } else { None };
                value.ok_or_else(|| self.unreadable())?
            }
            None => {
                let (digits, after) = rest
                    .split_at(rest.find(|it: char| !it.is_ascii_digit() && it != '.').unwrap_or(rest.len()));
                let value = finite(digits.parse().map_err(|_| self.unreadable())?)?;
                self.rest = after;
                value
            }
        };
        if self.take("%") {
            return Ok(Value::Percent(number(value)?));
        }
        let Some(unit) = ["day", "week", "month", "year"].into_iter().find(|unit| self.take(unit)) else {
            return Ok(value);
        };
        self.take("s");
        format!("{} {unit}s", number(value)?).parse().map(Value::Period).map_err(|_| mismatch())
    }
}

fn function(name: &str, values: &[Value]) -> Result<Option<Value>, Fault> {
    if let ("", [value]) = (name, values) {
        return Ok(Some(*value));
    }
    let numbers = values.iter().copied().map(number).collect::<Result<Vec<_>, _>>()?;
    let result = match (name, &numbers[..]) {
        ("sqrt", [value]) => value.sqrt(),
        ("abs", [value]) => value.abs(),
        ("round", [value]) => value.round(),
        ("round", [value, places]) => rounded(value * 10f64.powf(*places)).round() / 10f64.powf(*places),
        ("sum", _) => numbers.iter().sum(),
        ("average", _) => numbers.iter().sum::<f64>() / numbers.len() as f64,
        ("min", _) => numbers.iter().copied().fold(f64::INFINITY, f64::min),
        ("max", _) => numbers.iter().copied().fold(f64::NEG_INFINITY, f64::max),
        _ => return Ok(None),
    };
    finite(result).map(Some)
}

fn add(left: Value, sign: i8, right: Value) -> Result<Value, Fault> {
    let factor = f64::from(sign);
    match (left, right) {
        (Value::Number(left), Value::Percent(share)) => finite(left + factor * left * share / 100.0),
        (Value::Percent(left), Value::Percent(right)) => Ok(Value::Percent(left + factor * right)),
        (Value::Date(date), Value::Period(span)) => {
            date.checked_add(if sign < 0 { -span } else { span }).map(Value::Date).map_err(|_| mismatch())
        }
        (Value::Date(later), Value::Date(earlier)) if sign < 0 => {
            Ok(Value::Number((later - earlier).get_days().into()))
        }
        _ => finite(number(left)? + factor * number(right)?),
    }
}

fn number(value: Value) -> Result<f64, Fault> {
    match value {
        Value::Number(number) => Ok(number),
        Value::Percent(share) => Ok(share / 100.0),
        Value::Date(_) | Value::Period(_) => Err(mismatch()),
    }
}

fn finite(number: f64) -> Result<Value, Fault> {
    number.is_finite().then_some(Value::Number(number)).ok_or_else(|| {
        fault!(
            "That has no result: it divides by zero, takes the root of a negative number, or is too large.",
            "Isso não tem resultado: divide por zero, tira a raiz de um número negativo ou é grande demais."
        )
    })
}

fn mismatch() -> Fault {
    fault!(
        "A date takes only a whole number of days, weeks, months or years, or an earlier date, and stays within the year 9999.",
        "A uma data só se soma ou subtrai um número inteiro de dias, semanas, meses ou anos, ou se subtrai outra data, até ao ano 9999."
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn result(expression: &str) -> String {
        evaluate(expression, "2028-02-27").map_or_else(|fault| fault.0.en, |value| value.to_string())
    }

    #[test]
    fn sums_percentages_and_dates_are_worked_out() {
        for (expression, expected) in [
            ("23% of 1480", "340.4"),
            ("= 0.1 + 0.2", "0.3"),
            ("80 + 15%", "92"),
            ("2 + 3 × 4 - -2^2", "18"),
            ("2^3^2", "512"),
            ("round(1.005, 2) + MAX(1; 7) x sqrt(4)", "15.01"),
            ("average(1, 2, 6)", "3"),
            ("0 * -1", "0"),
            ("today + 3 days", "2028-03-01 (Wednesday)"),
            ("2027-03-31 - 1 month", "2027-02-28 (Sunday)"),
            ("(2028-12-25 - today) / 2", "151"),
            ("1000-10-100", "890"),
            ("1,500 + 1", "The expression can't"),
            ("sum(1,5)", "The expression can't"),
            ("1 / 0", "That has no result"),
            ("2027-02-30 + 1 day", "There is no date"),
            ("today + 1.5 days", "A date takes"),
            (&"(".repeat(200), "An expression may nest"),
        ] {
            let result = result(expression);
            let fits = if expected.starts_with(char::is_alphabetic) {
                result.starts_with(expected)
            } else {
                result == expected
            };
            assert!(fits, "{expression}: {result}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn amounts_add_up_to_the_cent(cents in prop::collection::vec(0..10_000_000u64, 1..30)) {
            let written: Vec<_> = cents.iter().map(|it| format!("{}.{:02}", it / 100, it % 100)).collect();
            prop_assert_eq!(result(&written.join(" + ")), (cents.iter().sum::<u64>() as f64 / 100.0).to_string());
        }

        #[test]
        fn any_text_gets_a_result_or_a_reason(text in "([-+*/^%(), .é]|[0-9]{1,4}|today|days|sum|2028-01-31){0,16}") {
            prop_assert!(!result(&text).is_empty());
        }
    }
}
