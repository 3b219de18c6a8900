//! Tells what each run of a request's words is, given what is on screen.

use std::ops::Range;

use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Element, Flags, Role};
use ploy_runtime::text::Lang;
use ploy_runtime::words::words;

use super::cues::*;
use crate::starter::controls::{Control, UNSAID, reachable};
use crate::starter::desktop::Scene;
use crate::starter::plan::IN_THE_MENUS;
use crate::starter::sentence::{QUOTE, Sentence, is_punctuation};
use crate::starter::terms::{Terms, meaningful_terms, shared};
use crate::starter::typing::{AT_THE_END, AT_THE_START};
use crate::starter::verbs::{ARTICLES, Verb, number, verb_at};

const MAX_LABEL_WORDS: usize = 8;
/// Inside a name, as in "Quinta do Vale" and "Van der Berg".
static PARTICLES: Phrases = Phrases::new("of (the|), van, von, der, d(e|o|a|os|as), &");
static REPLACING: Phrases = Phrases::new("replace, swap, change, substitu(i|a), tro(ca|que), mud(a|e)");
pub static UNITS: Phrases =
    Phrases::new("mm, cm, m, km, g, kg, ml, l, h, min, am, pm, dpi, px, pt, kb, mb, gb, %, €");
static SO: Phrases = Phrases::new("so, but, mas");

#[derive(Clone)]
pub enum Mark<'a> {
    /// A label, and each control that has it.
    Controls(Vec<&'a Control>),
    Field(&'a Element),
    /// A menu, a row, a group, a field's present value or the window.
    Place,
    App,
    /// A quotation, a number, an address or a name.
    Value,
    Small,
    Break,
    /// A word that nothing on screen accounts for.
    Other,
}

#[derive(Clone)]
pub struct Run<'a> {
    pub range: Range<usize>,
    pub mark: Mark<'a>,
}

impl Run<'_> {
    pub fn is_label(&self) -> bool {
        matches!(self.mark, Mark::Controls(_) | Mark::Field(_))
    }

    pub fn is_loose(&self) -> bool {
        matches!(self.mark, Mark::Value | Mark::Other)
    }
}

/// A name on screen.
struct Label<'a> {
    terms: Terms,
    mark: Mark<'a>,
    /// Words that only it has are enough to name it.
    is_lenient: bool,
}

/// The labels, in the order that settles a tie.
fn labels<'a>(scene: &Scene<'a>, controls: &'a [Control]) -> Vec<Label<'a>> {
    let (mut labels, unsaid) = (Vec::<Label>::new(), meaningful_terms(UNSAID));
    let elements = || reachable(scene.screen).map(|(_, element)| element).filter(|it| !it.is(Flags::IN_GRID));
    let fields =
        elements().filter(|it| matches!(it.role, Role::Field | Role::Textarea | Role::Select | Role::Slider));
    for field in fields.clone() {
        // "Date (DD/MM/YYYY)" is called "Date".
        let name = field.label.split('(').next().unwrap_or_default();
        labels.push(Label { terms: meaningful_terms(name), mark: Mark::Field(field), is_lenient: true });
    }
    // "The name" is the field "Full name".
    let plain = meaningful_terms("first, full, main");
    for field in fields.clone() {
        let mut terms = meaningful_terms(&field.label);
        terms.retain(|term| !plain.contains(term));
        labels.push(Label { terms, mark: Mark::Field(field), is_lenient: false });
    }
    let pressed = controls.iter().filter(|control| match control.role {
        Some(Role::Tab) => !control.flags.contains(Flags::SELECTED),
        role => control.switches || matches!(role, None | Some(Role::Button | Role::Link | Role::MenuItem)),
    });
    let menus: Vec<Terms> =
        elements().filter(|it| it.role == Role::Menu).map(|it| meaningful_terms(&it.label)).collect();
    // "No" is a word of refusal far more often than a button's name.
    let is_distinct =
        |it: &&Control| it.label != ["not"] && (it.role.is_some() || !menus.contains(&it.label));
    for control in pressed.filter(is_distinct) {
        let twins = labels.iter_mut().find_map(|label| match &mut label.mark {
            Mark::Controls(twins) if label.terms == control.label => Some(twins),
            _ => None,
        });
        if let Some(twins) = twins {
            twins.push(control);
            continue;
        }
        let (mut terms, is_lenient) = (control.label.clone(), control.switches && control.role.is_some());
        labels.push(Label { terms: terms.clone(), mark: Mark::Controls(vec![control]), is_lenient });
        terms.retain(|term| !unsaid.contains(term));
        if terms.len() < control.label.len() {
            labels.push(Label { terms, mark: Mark::Controls(vec![control]), is_lenient: false });
        }
    }
    let headings = elements()
        .filter(|it| matches!(it.role, Role::Menu | Role::Text | Role::Tab) && it.label.len() <= 40);
    let places =
        headings.map(|it| it.label.as_str()).chain(fields.map(Element::text).filter(|text| text.len() <= 40));
    let places = places.map(|name| (meaningful_terms(name), false));
    let rows =
        controls.iter().filter(|control| control.is_in_a_row()).map(|control| (control.around.clone(), true));
    for (terms, is_lenient) in rows.chain(places).chain([(meaningful_terms(&scene.title()), true)]) {
        if labels.iter().all(|label| label.terms != terms) {
            labels.push(Label { terms, mark: Mark::Place, is_lenient });
        }
    }
    labels.retain(|label| !label.terms.is_empty());
    labels
}

pub struct Marker<'a> {
    scene: &'a Scene<'a>,
    request: &'a Sentence,
    labels: Vec<Label<'a>>,
    /// Capitals say nothing in a request that is all capitals.
    has_case: bool,
}

impl<'a> Marker<'a> {
    pub fn new(scene: &'a Scene<'a>, controls: &'a [Control], request: &'a Sentence) -> Self {
        let has_case = request.written().contains(char::is_lowercase);
        Self { scene, request, labels: labels(scene, controls), has_case }
    }

    pub fn runs(&self) -> Vec<Run<'a>> {
        let (mut runs, mut start) = (Vec::new(), 0);
        while start < self.request.len() {
            let (end, mark) = self.at(start);
            runs.push(Run { range: start..end, mark });
            start = end;
        }
        runs
    }

    /// Whether the word has a capital that no start of a sentence explains, or is a quotation.
    pub fn stands_out(&self, index: usize) -> bool {
        let words = &self.request.words;
        let is_first =
            index == 0 || self.request.part(index - 1..index).text().ends_with(['.', '!', '?', '\n']);
        words[index] == QUOTE
            || (self.has_case && self.request.is_capitalised(index) && !is_first && words[index] != "i")
    }

    fn at(&self, start: usize) -> (usize, Mark<'a>) {
        let (request, word) = (self.request, &self.request.words[start]);
        if is_punctuation(word) || word == "(" || word == ")" {
            return (start + 1, Mark::Break);
        }
        let reach = (start + 1..=request.len().min(start + MAX_LABEL_WORDS))
            .take_while(|&end| !is_punctuation(&request.words[end - 1]));
        let is_app = |end: &usize| word != QUOTE && self.scene.planner.is_app(&request.part(start..*end));
        let (small, value) = (self.small_end(start), self.value_end(start));
        let label = self.label(start, reach.clone(), small).filter(|(end, mark)| {
            // "Large print" is a value, even where a button says Print.
            let is_cut = value.is_some_and(|value| value > *end)
                && (self.stands_out(*end) || request.is_attached(*end));
            let is_longer =
                small.is_none_or(|small| *end > small || (*end == small && !matches!(mark, Mark::Place)));
            (is_longer || self.stands_out(start)) && !is_cut
        });
        // The "My" of "My files".
        let value = value.filter(|&end| {
            !(small == Some(end) && end == start + 1 && ARTICLES.starts(&request.words[start..]))
        });
        match (label, reach.filter(is_app).last()) {
            (label, Some(end))
                if label.as_ref().is_none_or(|(other, mark)| *other < end || matches!(mark, Mark::Place)) =>
            {
                (end, Mark::App)
            }
            (Some((end, Mark::Place)), _) => {
                (end, self.by_its_value(start..end).map_or(Mark::Place, Mark::Field))
            }
            (Some(label), _) => label,
            _ => match (value, small, self.break_end(start)) {
                (Some(end), ..) if small.is_none_or(|small| small < end) || self.stands_out(start) => {
                    (end, Mark::Value)
                }
                (_, small, Some(end)) if small.is_none_or(|small| small <= end) => (end, Mark::Break),
                (_, Some(end), _) => (end, Mark::Small),
                _ if self.is_in_the_title(word) => (start + 1, Mark::Place),
                _ => (start + 1, Mark::Other),
            },
        }
    }

    /// "Light" is what the window "Lights" is about.
    fn is_in_the_title(&self, word: &str) -> bool {
        word.len() >= 3 && words(&self.scene.title()).iter().any(|title| title.starts_with(word))
    }

    /// In "broa instead of carcaça", a field's present value names it.
    fn by_its_value(&self, range: Range<usize>) -> Option<&'a Element> {
        let before = self.request.part(..range.start).before(&ARTICLES);
        before.start_of(&RATHER_THAN, before.len()).or(before.start_of(&REPLACING, before.len()))?;
        let said = meaningful_terms(&self.request.part(range).written());
        self.labels.iter().find_map(|label| match label.mark {
            Mark::Field(field) if meaningful_terms(field.text()) == said => Some(field),
            _ => None,
        })
    }

    fn break_end(&self, start: usize) -> Option<usize> {
        let request = self.request;
        // "So" is also Portuguese for "only", and "anything but Send" is one clause.
        let turns = request.end_of(&SO, start).filter(|&end| {
            let follows_a_mark = start > 0 && is_punctuation(&request.words[start - 1]);
            match request.words[start].as_str() {
                "so" => self.scene.task.lang == Lang::En,
                _ => follows_a_mark || verb_at(&request.words[end..]).is_some(),
            }
        });
        let ordered = request.end_of(&AFTER, start).or_else(|| request.end_of(&BEFORE, start));
        request.end_of(&BREAKS, start).max(ordered).or(turns)
    }

    fn small_end(&self, start: usize) -> Option<usize> {
        use Verb::*;
        let verb = verb_at(&self.request.words[start..])
            .filter(|(verb, _)| matches!(verb, Open | Write | Fill | Press | TurnOn | TurnOff));
        let tables = [
            &SMALL,
            &COURTESY,
            &WISHING,
            &PRESSING,
            &WRITING,
            &ON,
            &OFF,
            &NOT,
            &RATHER_THAN,
            &AT_THE_END,
            &AT_THE_START,
            &IN_THE_MENUS,
        ];
        let ends = tables.into_iter().filter_map(|table| self.request.end_of(table, start));
        // The "don" of "don't", and the "se" of "escreve-se".
        let is_negated = self.request.words.get(start + 1).is_some_and(|next| next == "t");
        let is_ending = self.request.words[start] == "se" && start > 0 && self.request.is_attached(start);
        ends.chain(verb.map(|(_, length)| start + length))
            .chain((is_negated || is_ending).then_some(start + 1))
            .max()
    }

    /// The longest label that is said from `start`.
    fn label(
        &self,
        start: usize,
        reach: impl Iterator<Item = usize>,
        small: Option<usize>,
    ) -> Option<(usize, Mark<'a>)> {
        let mut best: Option<((usize, bool), usize, &Label)> = None;
        for end in reach {
            let said = self.request.part(start..end).written();
            let terms = meaningful_terms(&said);
            // A label doesn't start with a word that could be left out.
            if terms.is_empty()
                || (end > start + 1
                    && terms == meaningful_terms(&self.request.part(start + 1..end).written()))
            {
                continue;
            }
            // The order "inscreve" is for the button "Inscrever".
            let infinitive =
                format!("{}r {}", self.request.words[start], self.request.part(start + 1..end).written());
            let infinitive = meaningful_terms(&infinitive)
                .into_iter()
                .filter(|_| self.request.words[start].ends_with(['a', 'e']));
            let infinitive: Terms = infinitive.collect();
            let whole = self.labels.iter().find(|label| label.terms == terms || label.terms == infinitive);
            let whole = whole.filter(|label| self.may_be_meant(label, start, small == Some(end)));
            let mut partly = self
                .labels
                .iter()
                .filter(|label| label.is_lenient && shared(&terms, &label.terms) == terms.len());
            let part = partly.next().filter(|label| {
                let is_alone = partly
                    .all(|other| matches!(other.mark, Mark::Place) && !matches!(label.mark, Mark::Place));
                // "Send it" doesn't name "Send me a copy".
                let is_verb = terms.len() == 1 && verb_at(&self.request.words[start..]).is_some();
                is_alone
                    && !is_verb
                    && small != Some(end)
                    && !self.request.words[start..end].iter().any(|word| word == QUOTE)
            });
            if let Some(label) = whole.or(part) {
                let rank = (terms.len(), whole.is_some());
                best = best.filter(|(other, ..)| *other >= rank).or(Some((rank, end, label)));
            }
        }
        let ((_, is_whole), end, label) = best?;
        // "The phone number" is not "Frame number".
        let is_qualified = |at: usize| {
            self.request.words.get(at).is_some_and(|word| word.starts_with(char::is_alphabetic))
                && self.small_end(at).is_none()
                && self.break_end(at).is_none()
                && !self.stands_out(at)
                && self.labels.iter().all(|label| label.terms != meaningful_terms(&self.request.words[at]))
        };
        let is_clear = is_whole
            || matches!(label.mark, Mark::Place)
            || !(is_qualified(end) || (start > 0 && is_qualified(start - 1)));
        is_clear.then(|| (end, label.mark.clone()))
    }

    /// Many commands are called by one ordinary word, and in a submenu by any word at all.
    fn may_be_meant(&self, label: &Label, start: usize, is_small: bool) -> bool {
        let Mark::Controls(controls) = &label.mark else { return true };
        let is_ordinary = is_small
            || verb_at(&self.request.words[start..]).is_some()
            || controls.iter().all(|control| control.around.len() > 1);
        let is_number = self.request.words[start].starts_with(char::is_numeric);
        controls.iter().any(|control| control.role.is_some())
            || (!is_number && (label.terms.len() > 1 || !is_ordinary || self.stands_out(start)))
    }

    /// Where the value that starts here ends.
    fn value_end(&self, start: usize) -> Option<usize> {
        let (request, words) = (self.request, &self.request.words);
        if words[start] == QUOTE {
            return Some(start + 1);
        }
        // The words up to the next space, less any punctuation at their end.
        let chunk = |start: usize| {
            let end =
                (start + 1..request.len()).find(|&at| !request.is_attached(at) || is_punctuation(&words[at]));
            end.unwrap_or(request.len())
        };
        let is_marked = |start: usize| {
            let chunk = &words[start..chunk(start)];
            let has_sign = |word: &String| {
                word.contains(|c: char| c.is_numeric() || "@/~€$£".contains(c)) || word == ".."
            };
            words[start] != QUOTE && (self.stands_out(start) || chunk.iter().any(has_sign))
        };
        let starts_a_name = request.is_capitalised(start)
            && chunk(start) < request.len()
            && is_marked(chunk(start))
            && request.is_capitalised(chunk(start))
            && self.small_end(start).is_none()
            && verb_at(&words[start..]).is_none();
        if !(is_marked(start) || starts_a_name) {
            return number(&words[start]).filter(|&count| count > 1).map(|_| start + 1);
        }
        let mut end = chunk(start);
        loop {
            let is_initial = words[end - 1].len() == 1
                && end > start + 1
                && words.get(end).is_some_and(|mark| mark == ".");
            let next = request.end_of(&PARTICLES, end).unwrap_or(end) + usize::from(is_initial);
            let goes_on = next < request.len()
                && !is_punctuation(&words[next])
                && (is_marked(next)
                    || (is_initial && request.is_capitalised(next) && verb_at(&words[next..]).is_none()));
            if !goes_on {
                let is_amount = words[end - 1].ends_with(char::is_numeric);
                return Some(request.end_of(&UNITS, end).filter(|_| is_amount).unwrap_or(end));
            }
            end = chunk(next);
        }
    }
}
