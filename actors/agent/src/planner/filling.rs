//! Gives a field, a select, a stepper or a group of radio buttons its value.

use std::collections::BTreeSet;

use ploy_ports::{Completion, CompletionError};
use ploy_runtime::model::Data;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Element, Role};
use ploy_runtime::text;
use ploy_runtime::tools::{Call, Click, SetValue, TypeText};
use ploy_runtime::words::{clip, fold, one_line};

use super::controls::{Naming, controls, reachable};
use super::desktop::{Move, StepOnScreen};
use super::fields::{Entry, Fields};
use super::plan_step::PlanStep;
use super::pressing::CHOOSING;
use super::sentence::Sentence;
use super::sheet::rows;
use super::terms::{shared, terms};
use super::typing::ADDING;
use super::verbs::{ARTICLES, Verb, number};
use super::writing::names_a_kind;

/// A longer phrase is no option's name.
const MAX_OPTION_WORDS: usize = 4;
const MAX_OFFERED_OPTIONS: usize = 8;

static USING: Phrases = Phrases::new("use, us(a|ar), utiliz(a|e|ar)");
static OPTION_OPENERS: Phrases = Phrases::new("the (option|), a opcao, o, a, em, in");
static RATHER_THAN: Phrases = Phrases::new("instead of, rather than, (and|) not, em vez d(e|o|a), (e|) nao");
static BY: Phrases = Phrases::new("by, em");
static RAISING: Phrases = Phrases::new("increase, raise, aument(a|e|ar)");
static LOWERING: Phrases = Phrases::new("decrease, lower, diminu(i|a|ir)");

impl StepOnScreen<'_> {
    /// "Choose Blue for Colour", "use Ana for the name" and "turn the volume up to 8" fill fields.
    pub fn chooses_values(&self) -> bool {
        let entries = Fields::on(self.screen).entries(&self.step.object);
        let is_choice = |entry: &Entry| matches!(entry.field.role, Role::Select | Role::Slider | Role::Text);
        !entries.is_empty()
            && match self.step.verb {
                Verb::Open => USING.starts(&self.step.action.words),
                Verb::TurnOn => entries.iter().all(|entry| entry.field.role == Role::Slider),
                _ => CHOOSING.starts(&self.step.action.words) && entries.iter().all(is_choice),
            }
    }

    /// The move for one of a step's entries.
    pub fn enter(&self, entry: &Entry, model: &mut dyn Completion) -> Result<Move, CompletionError> {
        let (Entry { number, field, value }, element) = (entry, Some(entry.number));
        let value = &without_the_old(value, field);
        let is_described = names_a_kind(value) || self.finding.is_some();
        let mut text = || if is_described { self.text(value, model) } else { Ok(value.text()) };
        Ok(match field.role {
            Role::Select => self.option(&[(*number, field)], value),
            Role::Text => self.radio(*number, value),
            Role::Slider if !is_a_number(value) => {
                Move::Miss(text!("Give me a number for it.", "Indica-me um número."))
            }
            Role::Slider => {
                Move::Last(Call::SetValue(SetValue { element: *number, value: self.amount(field, value) }))
            }
            Role::Cell => {
                let text = self.formula(value, field.cell).map_or_else(text, Ok)?;
                Move::Last(Call::TypeText(TypeText { text: rows(&text), element, replace: false }))
            }
            Role::Textarea => Move::Last(Call::TypeText(TypeText {
                text: text()?,
                element,
                replace: field.text().is_empty(),
            })),
            _ => {
                let (held, text) = (field.text(), one_line(&text()?));
                let text = match (held.parse::<i32>(), text.parse::<i32>()) {
                    _ if held.is_empty() || !ADDING.starts(&self.step.action.words) => text,
                    (Ok(held), Ok(more)) => (i64::from(held) + i64::from(more)).to_string(),
                    _ => format!("{held} {text}"),
                };
                Move::Last(Call::TypeText(TypeText { text, element, replace: true }))
            }
        })
    }

    fn radio(&self, caption: u32, value: &Sentence) -> Move {
        let group = reachable(self.screen).skip_while(|&(number, _)| number != caption).skip(1);
        let group: Vec<u32> =
            group.take_while(|(_, it)| it.role == Role::Radio).map(|(number, _)| number).collect();
        let mut radios = controls(self.screen);
        radios.retain(
            |radio| matches!(radio.call, Call::Click(Click { element, .. }) if group.contains(&element)),
        );
        let step = PlanStep { verb: Verb::TurnOn, ..self.step.clone() };
        let name = self.answer().map_or_else(|| value.text(), str::to_owned);
        StepOnScreen { step: &step, ..*self }.settle(Naming::new(&name, "").find(&radios, &[]), value)
    }

    /// A stepper's new number: "three", "a 3", or "by 2" more than it has.
    fn amount(&self, field: &Element, value: &Sentence) -> String {
        let Some(amount) = value.words.last().filter(|_| value.len() <= 2).and_then(|word| number(word))
        else {
            return value.text();
        };
        let (action, held) = (&self.step.action.words, field.text().parse::<f64>());
        match held.ok().filter(|_| BY.starts(&value.words)) {
            Some(held) if RAISING.starts(action) => (held + amount as f64).to_string(),
            Some(held) if LOWERING.starts(action) => (held - amount as f64).to_string(),
            _ if value.words[0] == "-" => value.text(),
            _ => amount.to_string(),
        }
    }

    /// "Choose Portugal", when nothing on screen has that name.
    pub fn in_a_select(&self, object: &Sentence) -> Option<Move> {
        let value = object.after(&ARTICLES);
        let is_select = |(_, field): &(u32, &Element)| field.role == Role::Select;
        let selects: Vec<_> = match Fields::on(self.screen).named(&self.step.place) {
            Some(named) => Vec::from_iter(Some(named).filter(is_select)),
            // The menu that it names is not here, and no other list will do.
            None if self.step.place.position("menu").is_some() => Vec::new(),
            None => reachable(self.screen).filter(is_select).collect(),
        };
        let may_be =
            CHOOSING.starts(&self.step.action.words) && (1..=MAX_OPTION_WORDS).contains(&value.len());
        (may_be && !selects.is_empty()).then(|| self.option(&selects, &value))
    }

    /// A closed select doesn't show its options, but names them when it lacks the one asked for. So this
    /// tries the words as they are, then the one option that has them all, and then the next select.
    fn option(&self, selects: &[(u32, &Element)], value: &Sentence) -> Move {
        let wanted = self.answer().map_or_else(
            || if value.is_capitalised(0) { value.text() } else { value.after(&OPTION_OPENERS).text() },
            str::to_owned,
        );
        let (said, mut offered) = (terms(&wanted), Vec::new());
        for &(element, _) in selects {
            let set = |value: &str| Call::SetValue(SetValue { element, value: value.to_owned() });
            let Some(refusal) = self.tried.iter().find(|tried| tried.call == Some(set(&wanted))) else {
                return Move::Last(set(&wanted));
            };
            offered = if let Data::Options(options) = &refusal.data { options.clone() } else { Vec::new() };
            let mut alike: Vec<_> =
                offered.iter().filter(|option| shared(&said, &terms(option)) == said.len()).collect();
            // "It runs on diesel" holds the option among other words.
            let mut said = said.clone();
            if alike.is_empty()
                && Sentence::read(&wanted).items().len() == 1
                && !said.contains(&"not".to_owned())
            {
                alike = offered
                    .iter()
                    .filter(|option| shared(&terms(option), &said) == terms(option).len())
                    .collect();
                said = alike
                    .iter()
                    .flat_map(|option| terms(option))
                    .collect::<BTreeSet<_>>()
                    .into_iter()
                    .collect();
            }
            if alike.len() > 1 {
                alike.retain(|option| terms(option) == said);
            }
            if let [option] = alike[..]
                && !self.has_tried(&set(option))
            {
                return Move::Last(set(option));
            }
        }
        let name = clip(&wanted, 60);
        let absent = text!("I found no option “{name}”.", "Não encontrei a opção «{name}».");
        if selects.len() > 1 || !(1..=MAX_OFFERED_OPTIONS).contains(&offered.len()) {
            return Move::Miss(absent);
        }
        self.ask(absent.clone().then(text!("Is it one of these?", "É alguma destas?")), offered, absent)
    }
}

/// "Marlow rather than Ashby", where the field holds Ashby.
fn without_the_old(value: &Sentence, field: &Element) -> Sentence {
    let is_held = |old: Sentence| !old.is_empty() && fold(&old.text()) == fold(field.text());
    let contrast = RATHER_THAN
        .places(&value.words)
        .find(|link| link.start > 0 && is_held(value.part(link.end..).trimmed()));
    contrast.map_or_else(|| value.clone(), |link| value.part(..link.start).trimmed())
}

fn is_a_number(value: &Sentence) -> bool {
    value.len() <= 3 && value.words.iter().any(|word| number(word).is_some())
}
