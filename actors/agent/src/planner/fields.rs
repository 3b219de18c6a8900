//! Pairs the fields that a step names with their values: "Ana in Name", "set City to Porto".

use std::ops::Range;

use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Element, Flags, Observation, Role};
use ploy_runtime::words::fold;

use super::controls::{after, reachable};
use super::sentence::{QUOTE, Sentence, is_punctuation};
use super::terms::{Terms, meaningful_terms, shared};
use super::verbs::{ARTICLES, DICTATION, INSIDE, number, ordinal};

const MAX_LABEL_WORDS: usize = 7;
/// Longer steps are dictation, not the filling of a form.
const MAX_STEP_WORDS: usize = 200;
const MAX_LEAD_WORDS: usize = 6;
const KINDS: &str = "field, checkbox, list, cell, slider, option, area, number";

/// Between a label and its value.
static TAKES: Phrases = Phrases::new(
    "(in|out|) with, (up|down|) (to|as), to (say|read|be|show|hold|contain), is, s, (should|must|ought to|has to|needs to) (be|say|read), fi(ca|que), seja, is called, chama se, dev(e|ia) (ser|dizer|ficar|estar), saying, a dizer, =, →, - >, put, type, write, enter, use, usa, mete, coloca, com, para, p /, como, por, eh, poe, escreve",
);
/// Between a value and its label, beside [`INSIDE`].
static GOES: Phrases =
    Phrases::new("as, for, to, (goes|belongs) (in|into|under), como, para, ao, (vai|fica) (no|na|em|para)");
static FORM: Phrases = Phrases::new("form, formulario");
static WITH: Phrases = Phrases::new("with, com");
static FIELD: Phrases = Phrases::new("field, box, campo");
static DEFINITE: Phrases = Phrases::new("o");
pub static NUMBER_SIGN: Phrases = Phrases::new("(no|nr|num) ., nr");
/// After a label, these tell what its value isn't, or was.
static NOT_NOW: Phrases = Phrases::new(
    "not, isn t, was, used to, currently, wrong, incorrect, missing, empty, out of date, nao, era, estava, (esta|) (errad(o|a)|vazi(o|a)|em falta)",
);
static OF: Phrases = Phrases::new("(of|for) the, do, da");
static FIRST_CELL: Phrases = Phrases::new("(first|top left) cell, primeira celula");
static THAT: Phrases = Phrases::new("that, que");
static FROM: Phrases = Phrases::new("from, de");
static TO: Phrases = Phrases::new("to, para");
static SHOULD_BE: Phrases = Phrases::new("it should be, dev(e|ia) ser");
static LINKS: Phrases = Phrases::new("to, with, para, com");
static IS: Phrases = Phrases::new("is, eh");
static VALUE: Phrases = Phrases::new("the value, o valor");

pub struct Entry<'a> {
    pub number: u32,
    pub field: &'a Element,
    pub value: Sentence,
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
        // The text before radio buttons names their group.
        let heads_radios = |number: u32, element: &Element| {
            element.role == Role::Text && after(screen, number).is_some_and(|next| next.role == Role::Radio)
        };
        let fields = reachable(screen)
            .filter(|&(number, element)| takes_value(element) || heads_radios(number, element));
        Self(fields.map(|(number, field)| (number, field, meaningful_terms(&field.label))).collect())
    }

    pub fn single(&self) -> Option<(u32, &'a Element)> {
        self.0.first().filter(|_| self.0.len() == 1).map(|(number, field, _)| (*number, *field))
    }

    /// The one field that these words name: by its whole label, or by words that no other label has.
    pub fn named(&self, words: &Sentence) -> Option<(u32, &'a Element)> {
        let (kinds, said) = (meaningful_terms(KINDS), meaningful_terms(&words.written()));
        let fits = |label: &Terms| {
            let proper = said.iter().filter(|term| !kinds.contains(term));
            shared(&said, label) > 0 && proper.clone().all(|term| label.contains(term))
        };
        let mut found: Vec<_> = self.0.iter().filter(|(.., label)| fits(label)).collect();
        // A label such as "To" is all small words.
        let bare = words.after(&INSIDE).after(&ARTICLES).before(&FIELD).after(&FIELD);
        if found.is_empty() && (bare.is_capitalised(0) || bare.len() < words.len()) {
            found.extend(self.0.iter().filter(|(_, field, label)| {
                label.is_empty() && !bare.is_empty() && fold(&field.label) == fold(&bare.text())
            }));
        }
        if found.len() > 1 {
            let whole = |unsaid: &Terms| {
                found
                    .iter()
                    .copied()
                    .filter(|(.., label)| shared(label, &said) + shared(label, unsaid) >= label.len())
                    .collect::<Vec<_>>()
            };
            found = Some(whole(&Terms::new()))
                .filter(|found| !found.is_empty())
                .unwrap_or_else(|| whole(&meaningful_terms("first, full, main")));
        }
        // "The second field."
        if let ([], [word], true) = (&found[..], &bare.words[..], FIELD.occurs_in(&words.words)) {
            let fields: Vec<_> = self.0.iter().filter(|(_, field, _)| field.role == Role::Field).collect();
            found.extend(ordinal(word, fields.len()).map(|index| fields[index]));
        }
        if FIRST_CELL.is_all_of(&bare.words) {
            found = self.0.iter().filter(|(_, field, _)| field.cell == Some((0, 0))).collect();
        }
        found.first().filter(|_| found.len() == 1).map(|(number, field, _)| (*number, *field))
    }

    /// The longest run from `start` that names a field, and ends in a small word only if the label does.
    fn label_at(&self, words: &Sentence, start: usize) -> Option<(usize, u32, &'a Element)> {
        let reach = (start..words.len().min(start + MAX_LABEL_WORDS))
            .take_while(|&index| !is_punctuation(&words.words[index]) && words.words[index] != "=");
        let mut longest = None;
        for last in reach {
            let run = words.part(start..=last);
            let is_small = |words: &Sentence| meaningful_terms(&words.written()).is_empty();
            let is_whole = || {
                self.0.iter().any(|(_, field, _)| Sentence::read(&field.label).trimmed().words == run.words)
            };
            if !is_small(&words.part(last..=last)) || is_small(&run) || is_whole() {
                longest = self.named(&run).map(|(number, field)| (last + 1, number, field)).or(longest);
            }
        }
        longest
    }

    /// Whether any of these words name a field. Unless `at_the_start`, the first ones are taken for text.
    pub fn are_named_in(&self, words: &Sentence, at_the_start: bool) -> bool {
        let names_one = |start: usize| {
            let said = meaningful_terms(&words.part(start..words.len().min(start + 2)).written());
            self.0.iter().any(|(.., label)| shared(label, &said) > 0)
        };
        let links = ARTICLES.places(&words.words).chain(INSIDE.places(&words.words));
        words.len() <= MAX_STEP_WORDS
            && links.filter(|link| link.start > 0 || at_the_start).any(|link| names_one(link.end))
    }

    /// Every pair in a step's object, in order, or none if it names no field.
    pub fn entries(&self, object: &Sentence) -> Vec<Entry<'a>> {
        let object = without_form(object);
        if self.0.is_empty() || object.len() > MAX_STEP_WORDS {
            return Vec::new();
        }
        // In "a note in Subject" the first words only look like a label.
        let (mut labelled, placed) = (self.labels_first(&object), self.values_first(&object));
        // "A contact with the name Ana…"
        if let Some(link) = WITH.places(&object.words).next().filter(|link| {
            labelled.is_empty()
                && link.start <= 3
                && ARTICLES.starts(&object.words)
                && !object.is_capitalised(1)
        }) {
            labelled = self.labels_first(&object.part(link.end..));
        }
        let starts_with_a_place = labelled.first().is_some_and(|first| INSIDE.starts(&first.value.words));
        if labelled.len() > placed.len() || (labelled.len() == placed.len() && !starts_with_a_place) {
            labelled
        } else {
            placed
        }
    }

    fn labels_first(&self, object: &Sentence) -> Vec<Entry<'a>> {
        let mut labels: Vec<(Range<usize>, u32, &Element)> = Vec::new();
        for start in 0..object.len() {
            let may_start = match labels.last() {
                None => start == 0,
                Some((last, ..)) => {
                    start > last.end + 1
                        && (is_separator(&object.words[start - 1]) || WITH.starts(&object.words[start..]))
                }
            };
            let label = may_start.then(|| self.label_at(object, start)).flatten();
            if let Some((end, number, field)) =
                label.filter(|(_, number, _)| labels.iter().all(|(_, other, _)| other != number))
            {
                labels.push((start..end, number, field));
            }
        }
        let ends = labels.iter().skip(1).map(|(label, ..)| label.start).chain([object.len()]);
        let entries = labels.iter().zip(ends).map(|(&(ref label, number, field), end)| {
            let rest = object.part(label.end..end).trimmed_start();
            // "The tenant's phone" is "o telefone do morador".
            let owned = rest
                .end_of(&OF, 0)
                .and_then(|owner| rest.end_of(&LINKS, owner + 1).or(rest.end_of(&IS, owner + 1)));
            let rest = rest.part(rest.end_of(&TAKES, 0).or(owned).unwrap_or(0)..);
            // "My name, Ana, in the name field."
            let again = INSIDE.places(&rest.words).find(|place| {
                self.named(&rest.part(place.start..).trimmed()).is_some_and(|(other, _)| other == number)
            });
            let value = value(&rest.part(..again.map_or(rest.len(), |place| place.start)));
            // In "Name to Ana and colour to red" the rest is for a field that isn't there.
            let link = object.words.get(label.end).filter(|word| LINKS.starts(std::slice::from_ref(word)));
            let mut runs_on = (0..value.len()).filter(|&at| is_separator(&value.words[at]));
            let is_cut_short = field.role != Role::Textarea
                && runs_on
                    .any(|at| value.words[at + 1..].iter().skip(1).take(3).any(|word| Some(word) == link));
            let is_denied = !value.is_capitalised(0)
                && NOT_NOW.starts(&value.words)
                && (link.is_none() && field.role != Role::Textarea);
            (!value.is_empty() && !is_cut_short && !is_denied).then_some(Entry { number, field, value })
        });
        entries.collect::<Option<_>>().unwrap_or_default()
    }

    fn values_first(&self, object: &Sentence) -> Vec<Entry<'a>> {
        let (mut entries, mut start) = (Vec::new(), 0);
        for link in 1..object.len() {
            // "3 copies" and "the Riverside branch" need no link.
            let counts = || {
                let is_short =
                    (start + 1..=start + 3).contains(&link) && !ARTICLES.starts(&object.words[link - 1..]);
                let (.., field) = is_short.then(|| self.label_at(object, link))??;
                let is_count = link == start + 1 && number(&object.words[start]).is_some();
                (field.role == Role::Select || (field.role == Role::Slider && is_count)).then_some(link)
            };
            let Some(after) =
                object.end_of(&INSIDE, link).or_else(|| object.end_of(&GOES, link)).or_else(counts)
            else {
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

/// The words after "the order form with".
fn without_form(object: &Sentence) -> Sentence {
    let form =
        FORM.places(&object.words).next().filter(|place| place.start <= 3 && ARTICLES.starts(&object.words));
    object.part(form.map_or(0, |place| place.end)..).after(&WITH).trimmed_start()
}

fn is_separator(word: &str) -> bool {
    matches!(word, "," | ";" | "." | "\n" | "and" | "e" | "then" | "depois")
}

pub fn value(words: &Sentence) -> Sentence {
    let mut words = words.after(&VALUE).trimmed_start();
    // "From 120 to 150", and "wrong, it should be 150".
    let changed = words
        .end_of(&FROM, 0)
        .filter(|_| !words.is_capitalised(0))
        .and_then(|_| TO.places(&words.words).find(|link| link.start > 1));
    if let Some(link) = changed
        .or_else(|| SHOULD_BE.places(&words.words).next())
        .filter(|link| link.end < words.len() && link.start <= 4)
    {
        words = words.part(link.end..);
    }
    // "The number 12", and "o 12".
    let bare = if words.is_capitalised(0) {
        words.clone()
    } else {
        words.after(&DICTATION).after(&DEFINITE).after(&NUMBER_SIGN)
    };
    if bare.words.first().is_some_and(|word| word.starts_with(char::is_numeric)) {
        words = bare;
    }
    if let [article, count] = &words.words[..]
        && article == "a"
        && !words.is_capitalised(0)
        && count.parse::<u32>().is_ok()
    {
        words = words.part(1..);
    }
    if words.len() > 3 && !words.is_capitalised(0) {
        words = words.after(&THAT);
    }
    // What leads up to a closing quotation, as in "is called “Mill Road”", is not part of it.
    let lead = words.position(QUOTE).filter(|&at| at + 1 == words.trimmed().len() && at <= MAX_LEAD_WORDS);
    if let Some(quote) = lead.filter(|&quote| (0..quote).all(|at| !words.is_capitalised(at))) {
        words = words.part(quote..=quote);
    } else if words.words.last().is_some_and(|word| word == QUOTE) {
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
