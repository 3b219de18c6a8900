//! Pairs the fields that a step names with their values: "Ana in Name", "set City to Porto".

use std::ops::Range;

use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Element, Flags, Observation, Role};
use ploy_runtime::tools::Call;

use super::controls::reachable;
use super::sentence::{Sentence, is_punctuation};
use super::terms::{Terms, meaningful_terms, shared};
use super::verbs::{ARTICLES, DICTATION, INSIDE};

const MAX_LABEL_WORDS: usize = 7;
/// Longer steps are dictation, not the filling of a form.
const MAX_STEP_WORDS: usize = 200;
const KINDS: &str = "field, checkbox, list, cell, slider, option, area";

/// Between a label and its value.
static TAKES: Phrases =
    Phrases::new("with, to, as, is, =, put, type, write, enter, com, para, como, por, eh, poe, escreve");
/// Between a value and its label, beside [`INSIDE`].
static GOES: Phrases = Phrases::new("as, for, to, como, para, ao");
static WHOLE_FORM: Phrases = Phrases::new("(the|this|o|este) (form|formulario) (with|com|)");
static VALUE: Phrases = Phrases::new("the value, o valor");

pub struct Entry<'a> {
    pub number: u32,
    pub field: &'a Element,
    pub value: Sentence,
}

impl Entry<'_> {
    pub fn call(&self, text: String) -> Call {
        let element = Some(self.number);
        match self.field.role {
            Role::Select | Role::Slider => Call::SetValue { element: self.number, value: text },
            Role::Cell => Call::TypeText { text: text + "\n", element, replace: false },
            role => Call::TypeText {
                text,
                element,
                replace: role != Role::Textarea || self.field.text().is_empty(),
            },
        }
    }
}

pub struct Fields<'a>(Vec<(u32, &'a Element, Terms)>);

impl<'a> Fields<'a> {
    pub fn on(screen: &'a Observation) -> Self {
        let takes_value = |element: &Element| {
            matches!(
                element.role,
                Role::Field | Role::Textarea | Role::Password | Role::Select | Role::Slider
            ) || element.is(Flags::IN_GRID)
        };
        let fields = reachable(screen).filter(|(_, element)| takes_value(element));
        Self(fields.map(|(number, field)| (number, field, meaningful_terms(&field.label))).collect())
    }

    /// The one field that these words name: by its whole label, or by words that no other label has.
    pub fn named(&self, words: &Sentence) -> Option<(u32, &'a Element)> {
        let (kinds, said) = (meaningful_terms(KINDS), meaningful_terms(&words.written()));
        let fits = |label: &Terms| {
            let proper = said.iter().filter(|term| !kinds.contains(term));
            shared(&said, label) > 0 && proper.clone().all(|term| label.contains(term))
        };
        let mut found: Vec<_> = self.0.iter().filter(|(.., label)| fits(label)).collect();
        if found.len() > 1 {
            found.retain(|(.., label)| shared(label, &said) == label.len());
        }
        found.first().filter(|_| found.len() == 1).map(|(number, field, _)| (*number, *field))
    }

    /// The longest run from `start` that names a field, and doesn't end in a small word.
    fn label_at(&self, words: &Sentence, start: usize) -> Option<(usize, u32, &'a Element)> {
        let reach = (start..words.len().min(start + MAX_LABEL_WORDS))
            .take_while(|&index| !is_punctuation(&words.words[index]) && words.words[index] != "=");
        let mut known = Terms::new();
        let mut longest = None;
        for last in reach {
            let run = words.part(start..=last);
            let terms = meaningful_terms(&run.written());
            if terms != known {
                longest = self.named(&run).map(|(number, field)| (last + 1, number, field)).or(longest);
                known = terms;
            }
        }
        longest
    }

    /// Every pair in a step's object, in order, or none if it names no field.
    pub fn entries(&self, object: &Sentence) -> Vec<Entry<'a>> {
        let object = object.after(&WHOLE_FORM).trimmed_start();
        if self.0.is_empty() || object.len() > MAX_STEP_WORDS {
            return Vec::new();
        }
        Some(self.labels_first(&object))
            .filter(|found| !found.is_empty())
            .unwrap_or_else(|| self.values_first(&object))
    }

    fn labels_first(&self, object: &Sentence) -> Vec<Entry<'a>> {
        let mut labels: Vec<(Range<usize>, u32, &Element)> = Vec::new();
        for start in 0..object.len() {
            let may_start = match labels.last() {
                None => start == 0,
                Some((last, ..)) => start > last.end + 1 && is_separator(&object.words[start - 1]),
            };
            if let Some((end, number, field)) = self.label_at(object, start).filter(|_| may_start) {
                labels.push((start..end, number, field));
            }
        }
        let ends = labels.iter().skip(1).map(|(label, ..)| label.start).chain([object.len()]);
        let entries = labels.iter().zip(ends).map(|(&(ref label, number, field), end)| {
            let rest = object.part(label.end..end).trimmed_start();
            let value = value(&rest.part(rest.end_of(&TAKES, 0).unwrap_or(0)..));
            (!value.is_empty()).then_some(Entry { number, field, value })
        });
        entries.collect::<Option<_>>().unwrap_or_default()
    }

    fn values_first(&self, object: &Sentence) -> Vec<Entry<'a>> {
        let (mut entries, mut start) = (Vec::new(), 0);
        for link in 1..object.len() {
            let Some(after) = object.end_of(&INSIDE, link).or_else(|| object.end_of(&GOES, link)) else {
                continue;
            };
            let Some((end, number, field)) = self.label_at(object, after).filter(|_| link > start) else {
                continue;
            };
            if object.words.get(end).is_none_or(|word| is_separator(word)) {
                entries.push(Entry { number, field, value: value(&object.part(start..link)) });
                start = end + object.words[end..].iter().take_while(|word| is_separator(word)).count();
            }
        }
        // A part that is left over names a field that isn't there.
        if start < object.len() { Vec::new() } else { entries }
    }
}

fn is_separator(word: &str) -> bool {
    matches!(word, "," | ";" | "." | "\n" | "and" | "e" | "then" | "depois")
}

fn value(words: &Sentence) -> Sentence {
    let mut words = words.after(&VALUE).trimmed_start();
    if words.words.last().is_some_and(|word| word == "\"") {
        words = words.after(&DICTATION).after(&ARTICLES).trimmed_start();
    }
    words.part(..words.len() - words.words.iter().rev().take_while(|word| is_separator(word)).count())
}

/// Where text goes when no field is named: the focus, or else the only place for it.
pub fn usual_target(screen: &Observation) -> Option<(u32, &Element)> {
    let writable = reachable(screen).filter(|(_, element)| {
        let takes_text =
            matches!(element.role, Role::Field | Role::Textarea | Role::Password | Role::Terminal);
        (takes_text || element.is(Flags::IN_GRID))
            && !element.flags.intersects(Flags::READ_ONLY | Flags::DISABLED)
    });
    let only = |role: Role| {
        let mut found = writable.clone().filter(|(_, element)| element.role == role);
        found.next().filter(|_| found.next().is_none())
    };
    let focused = writable.clone().find(|(_, element)| element.is(Flags::FOCUSED));
    focused.or_else(|| only(Role::Textarea)).or_else(|| only(Role::Field))
}
