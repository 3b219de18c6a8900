//! Entering a sum in a calculator.

use ploy_runtime::calculate::{Value, evaluate};
use ploy_runtime::screen::{Flags, Observation, Role};
use ploy_runtime::text;
use ploy_runtime::words::fold;
use serde_json::json;

use super::sums::{expression, work_out};
use crate::run::{Flow, Run, miss};
use crate::skills::forms::other_windows;
use crate::step::{Done, Step};
use crate::window::reachable;

/// What each key may be labelled, folded. `C` clears.
const KEYS: [(char, &str); 8] = [
    ('+', "+|add|plus|somar|adicionar"),
    ('-', "-|−|–|subtract|minus|subtrair"),
    ('*', "*|×|x|multiply|multiplicar"),
    ('/', "/|÷|divide|dividir"),
    ('^', "^|xy|x^y|exponent"),
    ('.', ".|,|point|decimal"),
    ('=', "=|equals|igual|calculate result"),
    ('C', "ac|c|clear|all clear|limpar|clear display [escape]"),
];

pub fn work(run: &mut Run, step: &Step) -> Flow<Option<Done>> {
    let shown = display(&run.screen).unwrap_or_default().to_owned();
    let Some(expression) = expression(run, step, &shown)? else { return other_windows::work(run, step) };
    let Ok(Value::Number(wanted)) = evaluate(&expression, "") else { return work_out(run, step) };
    let mut keys = expression.replace(' ', "").replace('%', "/100");
    // Not every calculator has a key for a function, or reads "80 + 15%" as people do.
    if let Some(inside) = keys.strip_prefix("sqrt") {
        keys = format!("{inside}^0.5");
    }
    let field = entry_field(&run.screen);
    if field.is_none() && keys.chars().any(|it| key(&run.screen, it).is_none())
        || !evaluate(&keys, "").is_ok_and(|it| it.to_string() == Value::Number(wanted).to_string())
        || keys.contains(char::is_alphabetic)
    {
        keys = Value::Number(wanted).to_string();
    }
    let is_a_sum = keys.parse::<f64>().is_err();
    let screen = run.screen.clone();
    if let Some(element) = field {
        let has_comma =
            key(&screen, '.').and_then(|number| screen.numbered(number)).is_some_and(|it| it.label == ",");
        let text = if has_comma { keys.replace('.', ",") } else { keys };
        run.act("type_text", json!({ "element": element, "text": text, "replace": true }))?;
        keys = String::new();
    } else {
        keys.insert(0, 'C');
    }
    for symbol in keys.chars().chain(is_a_sum.then_some('=')) {
        match key(&run.screen, symbol) {
            Some(button) => run.click(button)?,
            None => {
                return miss(text!(
                    "This calculator has no {symbol} key.",
                    "Esta calculadora não tem a tecla {symbol}."
                ));
            }
        }
    }
    let shown = display(&run.screen).unwrap_or_default().to_owned();
    let digits = |text: &str| text.chars().filter(char::is_ascii_digit).take(6).collect::<String>();
    if digits(&shown) != digits(&Value::Number(wanted).to_string()) {
        return miss(text!(
            "The calculator shows {shown}, and not {wanted}.",
            "A calculadora mostra {shown}, e não {wanted}."
        ));
    }
    Ok(Some(Done {
        report: text!("The calculator shows {shown}.", "A calculadora mostra {shown}."),
        ..Done::answer(shown)
    }))
}

/// Whether an answer tells what a calculator shows, so that a sum which follows goes on from there.
pub fn is_its_report(answer: &str) -> bool {
    ["The calculator shows ", "A calculadora mostra "].iter().any(|it| answer.contains(it))
}

fn entry_field(screen: &Observation) -> Option<u32> {
    let mut fields = reachable(screen).filter(|(_, it)| matches!(it.role, Role::Field | Role::Textarea));
    fields.find(|(_, it)| !it.is(Flags::READ_ONLY)).map(|(number, _)| number)
}

fn key(screen: &Observation, symbol: char) -> Option<u32> {
    let own = symbol.to_string();
    let labels = KEYS.iter().find(|(other, _)| *other == symbol).map_or(own.as_str(), |(_, labels)| labels);
    let button =
        |label| reachable(screen).find(|(_, it)| it.role == Role::Button && fold(&it.label) == label);
    labels.split('|').find_map(button).map(|(number, _)| number)
}

fn display(screen: &Observation) -> Option<&str> {
    let shown = |role| {
        let texts = screen.elements.iter().filter(move |it| it.role == role);
        texts.map(|it| if it.text().is_empty() { &it.label } else { it.text() })
    };
    let has_digit = |text: &&str| text.contains(|it: char| it.is_ascii_digit());
    // Some calculators show the last sum above its result.
    let is_a_sum = |text: &&str| {
        text.trim_start_matches(|it: char| !it.is_ascii_digit())
            .contains(['+', '-', '−', '×', '*', '÷', '/', '^'])
    };
    let field = [Role::Textarea, Role::Field].into_iter().flat_map(shown).find(has_digit);
    field.or_else(|| shown(Role::Text).filter(has_digit).min_by_key(is_a_sum)).map(str::trim)
}

#[cfg(test)]
mod tests {
    use ploy_runtime::screen::Element;

    use super::*;

    #[test]
    fn of_two_displays_the_result_is_read_and_not_the_sum() {
        for (texts, result) in
            [(["12×34", "408"], "408"), (["3−8", "-5"], "-5"), (["7", "2"], "7"), (["", "1+"], "1+")]
        {
            let elements = texts.map(|label| Element { label: label.into(), ..Element::default() }).into();
            assert_eq!(display(&Observation { elements, ..Observation::default() }), Some(result));
        }
    }
}
