//! How a question chooses among things, as the model has put it.

use std::cmp::Ordering;

use ploy_runtime::phrases::Phrases;
use ploy_runtime::web::terms;
use ploy_runtime::words::words;

use crate::amounts::{Amount, CLOCK, amounts};
use crate::matching::covers;

/// A condition with one of these only says the order again.
static OF_THE_ORDER: Phrases = Phrases::new("high(est|), low(est|), best, closest, cheapest");
static COMPARING: Phrases = Phrases::new(
    "more, less, fewer, most, least, (tall|high|low|long|short|old|new|young|cheap|dear|light|heavi|bigg|larg|small|fast|slow|deep|wid|earli|lat)(er|est), \
     mais, menos, maior, menor",
);
static AT_AN_END: Phrases = Phrases::new(
    "the (tall|high|low|long|short|old|new|young|cheap|dear|light|heavi|bigg|larg|small|fast|slow|deep|wid|quiet)est",
);
const SIGNS: [&str; 5] = [" <= ", " >= ", " < ", " > ", " = "];

#[derive(Debug, PartialEq)]
pub enum Wanted {
    /// The things at one end of a measure: the lowest are `Less`.
    End(Ordering, String),
    Count,
    Which,
}

#[derive(Debug, PartialEq)]
pub struct Limit {
    pub measure: String,
    sign: &'static str,
    number: f64,
    /// The question's own figure for it, which has its unit.
    pub asked: Option<Amount>,
}

impl Limit {
    pub fn admits(&self, amount: &Amount) -> bool {
        let asked = self.asked.as_ref().filter(|it| it.unit == amount.unit);
        let (own, limit) = asked.map_or((amount.number, self.number), |it| (amount.value(), it.value()));
        self.sign.contains(match own.total_cmp(&limit) {
            Ordering::Less => '<',
            Ordering::Equal => '=',
            Ordering::Greater => '>',
        })
    }
}

#[derive(Debug, PartialEq)]
pub struct Criteria {
    pub wanted: Wanted,
    /// The things that the question names, if it does.
    pub between: Vec<String>,
    pub limits: Vec<Limit>,
    /// The conditions that are no figures.
    pub features: Vec<String>,
}

impl Criteria {
    /// Nothing, if the question compares nothing.
    pub fn read(reply: &str, question: &str) -> Option<Self> {
        let first = reply.lines().next()?;
        let wanted = match first.split_once(' ').unwrap_or((first, "")) {
            ("lowest", measure) => Wanted::End(Ordering::Less, measure.to_owned()),
            ("highest", measure) => Wanted::End(Ordering::Greater, measure.to_owned()),
            ("count", _) => Wanted::Count,
            ("which", _) => Wanted::Which,
            _ => return None,
        };
        let after = |word: &'static str| reply.lines().filter_map(move |line| line.strip_prefix(word));
        let between = after("between ").flat_map(|it| it.split(" | ")).map(str::to_owned).collect();
        let mut criteria = Self { wanted, between, limits: Vec::new(), features: Vec::new() };
        for condition in after("where ").filter(|it| !OF_THE_ORDER.occurs_in(&words(it))) {
            match limit(condition, question) {
                Some(limit) => criteria.limits.push(limit),
                None if condition.contains(['<', '>']) => {}
                None => criteria.features.push(condition.to_owned()),
            }
        }
        Some(criteria)
    }

    /// A model makes up names for "the two that sleep four".
    pub fn names_what_was_not_named(&self, question: &str) -> bool {
        self.between.len() == 1
            || self.between.iter().any(|it| {
                !covers(question, it) || it.chars().any(|it| it.is_numeric() && !question.contains(it))
            })
            || self.between.windows(2).any(|pair| pair[0] == pair[1])
    }

    /// The features that a text's title doesn't already give to all its entries.
    pub fn features_under(&self, title: &str) -> Vec<&str> {
        let is_given = |feature: &&str| {
            let names: Vec<_> = feature.split(' ').filter(|it| it.starts_with(char::is_uppercase)).collect();
            !names.is_empty() && covers(title, &names.join(" "))
        };
        self.features.iter().map(String::as_str).filter(|it| !is_given(it)).collect()
    }
}

/// Whether a question asks for the thing at one end of a measure, as "which is the biggest?" does.
pub fn asks_for_an_end(question: &str) -> bool {
    AT_AN_END.occurs_in(&words(question))
}

/// The two names of a question that compares them, as "is Tor or Ben Moor higher?" does.
pub fn rivals(question: &str) -> Option<[String; 2]> {
    let is_a_name = |word: &&str| word.starts_with(|it: char| it.is_uppercase() || it.is_numeric());
    let all: Vec<_> = question.split(' ').skip(1).collect();
    let pair = |at: usize| {
        let before = all[..at].iter().rev().take_while(|it| is_a_name(it) && !it.ends_with(',')).count();
        let after = all[at + 1..].iter().skip_while(|it| terms(it).is_empty()).copied().take_while(is_a_name);
        let names = [all[at - before..at].join(" "), after.collect::<Vec<_>>().join(" ")];
        Some(names.map(|it| it.trim_matches(|it: char| !it.is_alphanumeric()).to_owned()))
            .filter(|it| it.iter().all(|it| it.starts_with(char::is_uppercase)))
    };
    let joiners = (0..all.len()).filter(|&at| ["and", "or", "e", "ou"].contains(&all[at]));
    joiners.filter(|_| COMPARING.occurs_in(&words(question))).find_map(pair)
}

fn limit(condition: &str, question: &str) -> Option<Limit> {
    let (sign, (measure, value)) =
        SIGNS.into_iter().find_map(|sign| Some((sign, condition.split_once(sign)?)))?;
    let given = amounts(value).into_iter().next()?;
    let number = given.number;
    let asked = amounts(question).into_iter().find(|it| it.number == number);
    // "After 20h" is a time of day, though it reads as so many hours.
    let asked = if given.unit == CLOCK { Some(given) } else { asked };
    Some(Limit { measure: measure.to_owned(), sign, number, asked })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_has_the_questions_unit() {
        let criteria =
            Criteria::read("count\nwhere weight <= 2\nwhere arrival < 20:00", "up to 2 kg, before 8")
                .unwrap();
        let admits = |index: usize, text| criteria.limits[index].admits(&amounts(text)[0]);
        assert_eq!(["1900 g", "2 kg", "2,100 g"].map(|it| admits(0, it)), [true, true, false]);
        assert_eq!(["19:59", "8 pm"].map(|it| admits(1, it)), [true, false]);
    }

    #[test]
    fn conditions_that_tell_nothing_apart_are_left_out() {
        let reply = "lowest price\nwhere value is best\nwhere fare < the others\nwhere goes to York\nwhere open on Sunday";
        assert_eq!(Criteria::read(reply, "").unwrap().features_under("Buses to York"), ["open on Sunday"]);
        assert_eq!(Criteria::read("fact", ""), None);
    }

    #[test]
    fn two_names_are_rivals_only_in_a_comparison() {
        assert_eq!(rivals("Which is higher, Tor Hill or the Ben?").unwrap(), ["Tor Hill", "Ben"]);
        assert_eq!(rivals("Qual gasta menos entre a Ola 2 e a Lux?").unwrap(), ["Ola 2", "Lux"]);
        assert_eq!(
            [rivals("When were Tor and Ben climbed?"), rivals("Is Tor higher and steeper?")],
            [None, None]
        );
    }

    #[test]
    fn a_time_of_day_is_no_duration_and_a_numbered_name_is_made_up() {
        let late = Criteria::read("which\nwhere start > 20:00", "depois das 20h").unwrap();
        assert_eq!(late.limits[0].asked.as_ref().unwrap().unit, CLOCK);
        let named = |question| {
            Criteria::read("lowest price\nbetween tent1 | tent2", question)
                .unwrap()
                .names_what_was_not_named(question)
        };
        assert_eq!(["which tent is cheapest?", "tent1 or tent2?"].map(named), [true, false]);
    }
}
