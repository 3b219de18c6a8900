//! Turns a sum in words into a calculator's keys. The calculator does the arithmetic.

use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Observation, Role};
use ploy_runtime::words::fold;

use super::controls::reachable;
use super::sentence::Sentence;
use super::verbs::number;

static OPERATORS: [(&str, Phrases); 11] = [
    ("+", Phrases::new("+, plus, mais")),
    ("-", Phrases::new("-, −, minus, less, menos")),
    ("*", Phrases::new("*, ×, x, times, multiplied by, vezes, (multiplicado|a multiplicar) por")),
    ("/", Phrases::new("/, ÷, over, divided by, (dividido|a dividir) por")),
    ("^", Phrases::new("^, to the power of, elevado a")),
    ("^2", Phrases::new("squared, ao quadrado")),
    ("/100*", Phrases::new("(%|percent|per cent) of, (%|por cento) de")),
    ("√", Phrases::new("√, square root of, raiz (quadrada|) de")),
    (".", Phrases::new("point, virgula")),
    ("=", Phrases::new("=, equals, igual")),
    (
        "",
        Phrases::new(
            "what (is|s), how much is, quanto (eh|e|da|sao), the (result|value) of, o (resultado|valor) de",
        ),
    ),
];
/// Verbs and nouns that give their operator to the "and" or "by" between the numbers.
static OPERATIONS: [(&str, Phrases); 4] = [
    ("+", Phrases::new("add (up|), sum, som(a|e|ar|es), adicion(a|e|ar)")),
    ("-", Phrases::new("subtract, subtra(i|ia|ir), tir(a|e|ar)")),
    ("*", Phrases::new("multiply, product, multipli(ca|que|car), produto")),
    ("/", Phrases::new("divid(e|a|ir)")),
];
static BETWEEN: Phrases = Phrases::new("and, by, to, with, e, por, com");
static FROM: Phrases = Phrases::new("from, de, a");
static SKIPPED: Phrases = Phrases::new(
    "the, of, it, that, result, buttons, keys, then, on, a, o, os, as, de, em, no, nos, nas, resultado, conta, botoes, teclas, depois",
);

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
    ('C', "ac|c|clear|all clear|limpar"),
];

/// The keys for a step such as "multiply 12 by 7", if it is nothing but a sum. `start` is past its verb.
pub fn keys(words: &Sentence, verb: &Sentence) -> Option<String> {
    // "12x7" is one word.
    let words = Sentence::read(&spaced(&words.trimmed().text()));
    let operation = |words: &Sentence, at| {
        OPERATIONS.iter().find_map(|(sign, names)| Some((*sign, words.end_of(names, at)?)))
    };
    let mut implied = operation(verb, 0).map(|(sign, _)| sign);
    let (mut keys, mut index) = (String::new(), 0);
    while let Some(word) = words.words.get(index) {
        let after_number = keys.ends_with(|key: char| key.is_ascii_digit() || key == ')');
        let operator = OPERATORS.iter().find_map(|(sign, names)| Some((*sign, words.end_of(names, index)?)));
        let between = words.end_of(&BETWEEN, index).or((word == ",").then_some(index + 1));
        let mut next = index + 1;
        if let Some((sign, end)) = operator {
            keys.push_str(sign);
            next = end;
        } else if let Some((sign, end)) = operation(&words, index) {
            (implied, next) = (Some(sign), end);
        } else if word.bytes().all(|byte| byte.is_ascii_digit()) || matches!(word.as_str(), "(" | ")") {
            keys.push_str(word);
        } else if let Some(value) = number(word).filter(|_| !after_number) {
            keys.push_str(&value.to_string());
        } else if matches!(word.as_str(), ".." | ",,") {
            // "1,000" is a thousand to some people and one to others.
            words.words.get(index + 1).filter(|digits| digits.len() != 3 || word == "..")?;
            keys.push('.');
        } else if after_number && implied == Some("-") && FROM.starts(&words.words[index..]) {
            return Some(format!("{}-{keys}", self::keys(&words.part(index + 1..), &Sentence::default())?));
        } else if between.is_some() || (word == "a" && after_number) {
            keys.push_str(implied.filter(|_| after_number).unwrap_or_default());
        } else {
            next = words.end_of(&SKIPPED, index)?;
        }
        index = next;
    }
    // "Add 5" goes on from what the calculator shows.
    let lone = keys.chars().all(|key| key.is_ascii_digit() || key == '.');
    (!keys.is_empty()).then(|| format!("{}{keys}", implied.filter(|_| lone).unwrap_or_default()))
}

fn spaced(text: &str) -> String {
    let mut spaced = String::new();
    for character in text.chars() {
        let times = character == 'x' && spaced.ends_with(|last: char| last.is_ascii_digit());
        if times { spaced.push_str(" x ") } else { spaced.push(character) }
    }
    spaced
}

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
