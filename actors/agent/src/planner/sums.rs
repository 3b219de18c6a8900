//! Turns a sum in words into a calculator's keys. The calculator does the arithmetic.

use ploy_runtime::phrases::Phrases;

use ploy_runtime::text;
use ploy_runtime::text::Lang;
use ploy_runtime::tools::{Call, TypeText};

use super::controls::click;
use super::desktop::{Move, StepOnScreen};
use super::fields::usual_target;
use super::keypad::{button, has_keypad};
use super::sentence::Sentence;
use super::terms::only;
use super::verbs::{Verb, number};

static OPERATORS: [(&str, Phrases); 12] = [
    ("^3", Phrases::new("cubed, ao cubo")),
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
    ("-", Phrases::new("subtract, take (away|), subtra(i|ia|ir), tir(a|e|ar)")),
    ("*", Phrases::new("multiply, product, multipli(ca|que|car), produto")),
    ("/", Phrases::new("divid(e|a|ir), split, repart(e|a|ir)")),
];
/// Words that do one thing to the number after them.
static SCALINGS: [(&str, Phrases); 3] = [
    ("*2", Phrases::new("double, twice, dobro")),
    ("*3", Phrases::new("triple, triplo")),
    ("/2", Phrases::new("halve, half, metade")),
];
/// Words that change a sum in a way that has no key here, or that call it off.
static UNSUPPORTED: Phrases = Phrases::new(
    "not, don t, nao, if, se, root, raiz, sin(e|), cos(ine|), tan, log(arithm|aritmo|), seno, factorial, fatorial, average, mean, media, \
     percent, %, cento, off, remainder, resto, mod(ulo|), square, cube, round(ed|), arredond(a|ado), negative, negativo",
);
const MAX_LEADING_WORDS: usize = 12;
static BETWEEN: Phrases = Phrases::new("and, by, to, with, between, among, entre, e, por, com");
static FROM: Phrases = Phrases::new("(away|) from, de, a");
static SKIPPED: Phrases = Phrases::new(
    "the, of, it, that, what, out, how much, answer, euros, dollars, pounds, people, pessoas, €, $, £, by pressing, isso, ao, uma conta, quanto, da, result, is, s, me, button(s|), key(s|), then, on, a, o, os, as, de, em, no, na, nos, nas, \
     eh, resultado, conta, bot(ao|oes), tecla(s|), depois",
);

/// Number words above twenty. Those of a hundred and more add up, but for "hundred" and "thousand".
const ROUND_NUMBERS: [(usize, &str); 16] = [
    (30, "thirty trinta"),
    (40, "forty quarenta"),
    (50, "fifty cinquenta"),
    (60, "sixty sessenta"),
    (70, "seventy setenta"),
    (80, "eighty oitenta"),
    (90, "ninety noventa"),
    (100, "cem cento"),
    (200, "duzentos"),
    (300, "trezentos"),
    (400, "quatrocentos"),
    (500, "quinhentos"),
    (600, "seiscentos"),
    (700, "setecentos"),
    (800, "oitocentos"),
    (900, "novecentos"),
];

/// The keys for a step such as "multiply 12 by 7", if it is nothing but a sum.
pub fn arithmetic(words: &Sentence, verb: &Sentence, lang: Lang) -> Option<String> {
    // "12x7" is one word.
    let words = Sentence::read(&spaced(&words.trimmed().text()));
    let operation = |words: &Sentence, at| {
        OPERATIONS.iter().find_map(|(sign, names)| Some((*sign, words.end_of(names, at)?)))
    };
    let scaled = |words: &Sentence, at| {
        SCALINGS.iter().find_map(|(keys, names)| Some((*keys, words.end_of(names, at)?)))
    };
    let mut implied = operation(verb, 0).map(|(sign, _)| sign);
    let mut scaling = scaled(verb, 0).map_or("", |(keys, _)| keys);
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
        } else if let Some((keys, end)) = scaled(&words, index) {
            (scaling, next) = (keys, end);
        } else if word.bytes().all(|byte| byte.is_ascii_digit()) || matches!(word.as_str(), "(" | ")") {
            keys.push_str(word);
        } else if let Some((value, end)) = spelled_number(&words, index).filter(|_| !after_number) {
            keys.push_str(&value.to_string());
            next = end;
        } else if matches!(word.as_str(), ".." | ",,") {
            let groups = word == if lang == Lang::Pt { ".." } else { ",," };
            if !groups || words.words.get(next).is_none_or(|digits| digits.len() != 3) {
                keys.push('.');
            }
        } else if after_number && implied == Some("-") && FROM.starts(&words.words[index..]) {
            return Some(format!(
                "{}-{keys}",
                arithmetic(&words.part(index..).after(&FROM), &Sentence::default(), lang)?
            ));
        } else if between.is_some() || (word == "a" && after_number) {
            keys.push_str(implied.filter(|_| after_number).unwrap_or_default());
        } else {
            next = words.end_of(&SKIPPED, index)?;
        }
        index = next;
    }
    keys.push_str(scaling);
    // "Add 5" goes on from what the calculator shows.
    let lone = keys.chars().all(|key| key.is_ascii_digit() || key == '.');
    (!keys.is_empty()).then(|| format!("{}{keys}", implied.filter(|_| lone).unwrap_or_default()))
}

/// The sum in "let's see what 96 over 8 comes to", if the words around it hold no number.
fn sum_within(words: &Sentence, lang: Lang) -> Option<String> {
    let is_number =
        |word: &String| word.contains(char::is_numeric) || number(word).is_some_and(|value| value > 1);
    let (first, last) = (words.words.iter().position(is_number)?, words.words.iter().rposition(is_number)?);
    let is_bare = |words: &[String]| !UNSUPPORTED.occurs_in(words);
    let mut runs = (0..=first)
        .take(MAX_LEADING_WORDS)
        .flat_map(|start| (last + 1..=words.len().min(last + 4)).rev().map(move |end| start..end));
    let keys = runs.find_map(|run| arithmetic(&words.part(run), &Sentence::default(), lang))?;
    (is_bare(&words.words) && keys.contains(['+', '-', '*', '/', '^', '√'])).then_some(keys)
}

/// A number in words, below a million, and where it ends.
fn spelled_number(words: &Sentence, start: usize) -> Option<(usize, usize)> {
    // `room` is what the next word must be smaller than, to be part of this number.
    let (mut thousands, mut rest, mut room, mut end) = (0, 0, 1_000, start);
    for (index, word) in words.words.iter().enumerate().skip(start) {
        let round = ROUND_NUMBERS.iter().find(|(_, names)| names.split(' ').any(|name| name == word));
        let value = round
            .map(|(value, _)| *value)
            .or_else(|| number(word).filter(|_| word.starts_with(char::is_alphabetic)));
        match (word.as_str(), value) {
            ("hundred", _) if rest < 10 => (rest, room) = (rest.max(1) * 100, 100),
            ("thousand" | "mil", _) if thousands == 0 => {
                (thousands, rest, room) = (rest.max(1) * 1_000, 0, 1_000)
            }
            ("e" | "and", _) if index == end && end > start && (word == "e" || room > 10) => continue,
            (_, Some(value)) if value < room => {
                rest += value;
                room = if value >= 100 {
                    100
                } else if value >= 20 {
                    10
                } else {
                    0
                };
            }
            _ => break,
        }
        end = index + 1;
    }
    (end > start).then_some((thousands + rest, end))
}

fn spaced(text: &str) -> String {
    let mut spaced = String::new();
    for character in text.chars() {
        let times = character == 'x' && spaced.ends_with(|last: char| last.is_ascii_digit());
        if times { spaced.push_str(" x ") } else { spaced.push(character) }
    }
    spaced
}

impl StepOnScreen<'_> {
    /// A sum, if the step is one and the window is a calculator.
    pub fn calculate(&self) -> Option<Move> {
        let (step, screen) = (self.step, self.screen);
        let lang = self.task.lang;
        let among_words = || has_keypad(screen).then(|| sum_within(&step.whole.trimmed(), lang))?;
        let Some(mut keys) = arithmetic(&step.object, &step.action, lang).or_else(among_words) else {
            let clears = step.verb == Verb::Clear
                && has_keypad(screen)
                && only(
                    &step.object.written(),
                    "calculator, calculadora, result, all, display, screen, visor, ecrã",
                );
            return button(screen, 'C').filter(|_| clears).map(|key| Move::Last(click(key)));
        };
        let only_keys =
            step.verb == Verb::Press || !keys.contains(|key: char| !key.is_ascii_digit() && key != '.');
        let target = usual_target(screen);
        if !has_keypad(screen) {
            return None;
        }
        // A second "=" brings the sum back on some calculators.
        if keys == "="
            && target.is_some_and(|(_, shown)| shown.text().replace(',', ".").parse::<f64>().is_ok())
        {
            return Some(Move::Done);
        }
        let goes_on = only_keys || keys.starts_with(['+', '-', '*', '/', '^']);
        if !only_keys && !keys.ends_with('=') {
            keys.push('=');
        }
        let typed = target.filter(|_| step.verb != Verb::Press);
        if let Some((element, _)) = typed {
            let point = button(screen, '.').and_then(|number| screen.numbered(number));
            let text =
                keys.replace('=', "").replace('.', point.filter(|key| key.label == ",").map_or(".", |_| ","));
            return Some(match self.part {
                0 => Move::More(Call::TypeText(TypeText { text, element: Some(element), replace: !goes_on })),
                _ if only_keys => Move::Done,
                _ => Move::Last(button(screen, '=').map(click).or_else(|| self.keys("return"))?),
            });
        }
        // With no display to type in, a root is taken of the number already entered.
        if let Some(number) = keys.strip_prefix('√') {
            keys = number.replace('=', "√");
        }
        if !goes_on && button(screen, 'C').is_some() {
            keys.insert(0, 'C');
        }
        let buttons: Option<Vec<u32>> = keys.chars().map(|key| button(screen, key)).collect();
        Some(match buttons {
            Some(buttons) => buttons.get(self.part).map_or(Move::Done, |&button| Move::More(click(button))),
            None => Move::Miss(text!(
                "This calculator lacks a key that the sum needs.",
                "Falta a esta calculadora uma tecla de que a conta precisa."
            )),
        })
    }
}
