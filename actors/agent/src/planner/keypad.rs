//! A calculator's keys and its display.

use ploy_runtime::screen::{Observation, Role};
use ploy_runtime::words::fold;

use super::controls::reachable;

/// What each key may be labelled, folded.
const KEYS: [(char, &str); 9] = [
    ('+', "+|add|plus|somar|adicionar"),
    ('-', "-|−|–|subtract|minus|subtrair"),
    ('*', "*|×|x|multiply|multiplicar"),
    ('/', "/|÷|divide|dividir"),
    ('^', "^|xy|x^y|exponent"),
    ('√', "√|sqrt|square root|raiz quadrada"),
    ('.', ".|,|point|decimal"),
    ('=', "=|equals|igual|calculate result"),
    ('C', "ac|c|clear|all clear|limpar|clear display [escape]"),
];

/// The number of the button for a key. `C` clears.
pub fn button(screen: &Observation, key: char) -> Option<u32> {
    let own = key.to_string();
    let names = KEYS.iter().find(|(other, _)| *other == key).map_or(own.as_str(), |(_, names)| names);
    let buttons = reachable(screen).filter(|(_, element)| element.role == Role::Button);
    names
        .split('|')
        .find_map(|name| buttons.clone().find(|(_, button)| fold(&button.label) == name))
        .map(|(number, _)| number)
}

pub fn has_keypad(screen: &Observation) -> bool {
    ('0'..='9').all(|digit| button(screen, digit).is_some())
}

/// What a calculator shows.
pub fn display(screen: &Observation) -> Option<&str> {
    let shown = |role| {
        let texts = screen.elements.iter().filter(move |element| element.role == role);
        texts.map(|element| if element.text().is_empty() { &element.label } else { element.text() })
    };
    let mut texts = [Role::Textarea, Role::Field, Role::Text].into_iter().flat_map(shown);
    texts.find(|text| text.contains(|c: char| c.is_ascii_digit())).map(str::trim)
}
