//! Steps that press a control or choose among options.

use ploy_ports::{Completion, CompletionError};
use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Element, Flags, Role};
use ploy_runtime::tools::{Call, PageClick, PageType};
use ploy_runtime::words::fold;

use super::request::{PageVerb, page_verb};
use super::targets::{TEXT_FIELDS, Target, kinds_in};
use super::{StepOnPage, absent, examples};
use crate::few_shot::Question;
use crate::planner::desktop::Move;
use crate::planner::sentence::Sentence;
use crate::planner::terms::{Terms, meaningful_terms, only};
use crate::planner::verbs::{INSIDE, Verb, verb_at};

/// The most tabs and sections that are opened in search of one control.
const MAX_OPENED: usize = 10;
const MAX_COMPARED: usize = 30;
const PRESSED: &[Role] = &[Role::Item, Role::MenuItem, Role::Tab, Role::Button, Role::Link];
const OPTIONS: &[Role] = &[Role::Checkbox, Role::Radio];

static PURPOSE: Phrases = Phrases::new("to, para");
static BY_PRESSING: Phrases =
    Phrases::new("by (clicking|pressing|tapping) (on|), (clicando|carregando|premindo) (em|no|na|)");
static NOTHING: Phrases = Phrases::new("nothing, none (of them|), nada, nenhum(a|)");
static ALL: Phrases = Phrases::new(
    "all (the|) (boxes|checkboxes|options|of them|), everything, tudo, todas (as caixas|as opcoes|)",
);
static LIKE: Phrases = Phrases::new(
    "similar to, closest to, (that mean|that means|meaning), synonym(s|) (of|for), (parecid|proxim)(o|a|os|as) (com|de|a), \
     semelhante(s|) a, sinonimo(s|) de",
);

/// The move for one item of several.
pub fn goes_on(moved: Move) -> Move {
    match moved {
        Move::Last(call) => Move::More(call),
        Move::Done => Move::Skip,
        other => other,
    }
}

impl StepOnPage<'_> {
    /// The words of this step's place and of the steps that only said what to look for.
    fn context(&self) -> Terms {
        let notes = self
            .earlier
            .iter()
            .rev()
            .take_while(|step| page_verb(step) == PageVerb::Note)
            .map(|step| &step.whole);
        notes.chain([&self.step.place]).flat_map(|words| meaningful_terms(&words.written())).collect()
    }

    pub fn find(&self, said: &Sentence, roles: &[Role]) -> Option<u32> {
        Target { said, roles, context: &self.context() }.on(self.page)
    }

    pub fn element(&self, number: u32) -> &Element {
        &self.page.elements[number as usize - 1]
    }

    /// What follows the verb. For a verb that the plan doesn't know, that is all but the first word.
    fn object(&self) -> Sentence {
        let object =
            self.step.object.part(usize::from(self.step.verb == Verb::Unknown).min(self.step.object.len())..);
        object.trimmed()
    }

    pub fn press(&self) -> Move {
        let (step, object) = (self.step, self.object());
        if let Some(moved) = self.along_path(&object) {
            return moved;
        }
        let purpose =
            PURPOSE.places(&object.words).find(|place| verb_at(&object.words[place.end..]).is_some());
        let means = BY_PRESSING.places(&object.words).next();
        // In "submit the form" and "close the dialog" the verb is the label.
        let is_label = matches!(step.verb, Verb::Command | Verb::Save | Verb::Clear);
        let readings = [
            means.as_ref().map(|place| object.part(place.end..)),
            Some(if is_label { step.whole.trimmed() } else { object.clone() }),
            purpose.map(|place| object.part(..place.start)),
            (is_label && (means.is_some() || object.len() <= 2)).then(|| step.action.clone()),
        ];
        let found = readings.iter().flatten().find_map(|said| self.find(said, &[]));
        let found = found.or_else(|| self.unnamed_button(if is_label { &step.action } else { &object }));
        match found {
            Some(number) if self.part == 0 => self.click(number),
            _ if object.items().len() > 1 && !is_label => match object.items().get(self.part) {
                Some(item) => goes_on(self.find(item, &[]).map_or_else(absent, |number| self.click(number))),
                None => Move::Done,
            },
            _ => self.look_further(),
        }
    }

    /// "Submit" is any form's one button, and "x" is what closes something.
    fn unnamed_button(&self, said: &Sentence) -> Option<u32> {
        if ["x", "×"].iter().any(|cross| {
            fold(&said.written()).split(|c: char| !c.is_alphanumeric() && c != '×').any(|word| word == *cross)
        }) {
            return self.find(&Sentence::read("close"), &[Role::Button]);
        }
        only(&said.written(), "submit, form, button")
            .then(|| self.submit_button())
            .flatten()
            .filter(|_| !said.is_empty())
    }

    pub fn submit_button(&self) -> Option<u32> {
        let submitters =
            self.page.forms.iter().flat_map(|form| &form.submitters).filter_map(|way| way.button);
        let only_one = || match submitters.collect::<Vec<_>>()[..] {
            [handle] => {
                (1..).zip(&self.page.elements).find(|(_, it)| it.handle == handle).map(|(number, _)| number)
            }
            _ => None,
        };
        self.find(&Sentence::read("submit"), &[Role::Button]).or_else(only_one)
    }

    /// "Products > Kettles", a click for each title.
    fn along_path(&self, object: &Sentence) -> Option<Move> {
        let written = object.after(&INSIDE).text().replace("->", ">");
        let titles: Vec<_> = written.split(['>', '›', '→']).map(Sentence::read).collect();
        let is_path = titles.len() > 1
            && titles.iter().all(|title| !title.is_empty())
            && self.find(object, &[]).is_none();
        let click = |title| goes_on(self.find(title, &[]).map_or_else(absent, |number| self.click(number)));
        is_path.then(|| titles.get(self.part).map_or(Move::Done, click))
    }

    fn closed(&self) -> impl Iterator<Item = u32> {
        let is_closed = |element: &Element| {
            let is_shut_tab =
                element.role == Role::Tab && !element.flags.intersects(Flags::SELECTED | Flags::EXPANDED);
            (is_shut_tab || element.is(Flags::COLLAPSED))
                && !element.is(Flags::DISABLED)
                && element.url.is_none()
        };
        let numbered = (1..).zip(&self.page.elements);
        numbered
            .filter(move |(_, it)| is_closed(it) && !self.tried.contains(&it.handle))
            .map(|(number, _)| number)
    }

    /// What is not in sight may be in another tab or a closed section, and opening those changes nothing.
    pub fn look_further(&self) -> Move {
        match self.closed().next().filter(|_| self.tried.len() < MAX_OPENED) {
            Some(element) => Move::First(Call::PageClick(PageClick { element })),
            None => absent(),
        }
    }

    pub fn expand(&self) -> Move {
        let object = self.object();
        let is_unnamed =
            only(&object.written(), "section, details, panel, below, above, all, secção, detalhes, abaixo");
        match self.find(&object, &[]).or_else(|| self.closed().next().filter(|_| is_unnamed)) {
            Some(number) if self.element(number).is(Flags::EXPANDED) => Move::Done,
            Some(number) => self.click(number),
            None => absent(),
        }
    }

    fn switch(&self, number: u32, wanted: bool) -> Move {
        let element = self.element(number);
        match OPTIONS.contains(&element.role) {
            true if element.is(Flags::CHECKED) == wanted => Move::Done,
            false if !wanted => absent(),
            _ => self.click(number),
        }
    }

    /// The select that has this option.
    fn select_with(&self, option: &Sentence) -> Option<u32> {
        let wanted = fold(&option.text());
        let has_it = |element: &Element| {
            self.page
                .constraint_of(element)
                .is_some_and(|takes| takes.options.iter().any(|option| fold(option) == wanted))
        };
        (1..).zip(&self.page.elements).find(|(_, element)| has_it(element)).map(|(number, _)| number)
    }

    fn choose_one(&self, option: &Sentence, wanted: bool) -> Option<Move> {
        let in_select = || {
            let element = self.select_with(option).filter(|_| wanted)?;
            Some(Move::Last(Call::PageType(PageType { element, text: option.text(), submit: false })))
        };
        let among = |roles| self.find(option, roles).map(|number| self.switch(number, wanted));
        among(OPTIONS).or_else(in_select).or_else(|| among(PRESSED))
    }

    pub fn choose(&self, wanted: bool, model: &mut dyn Completion) -> Result<Move, CompletionError> {
        let object = self.object();
        if let Some(moved) = self.along_path(&object) {
            return Ok(moved);
        }
        if let Some(moved) = self.choose_one(&object, wanted).filter(|_| self.part == 0) {
            return Ok(moved);
        }
        if NOTHING.is_all_of(&object.words) {
            return Ok(Move::Done);
        }
        if ALL.is_all_of(&object.words) {
            let mut boxes = (1..).zip(&self.page.elements).filter(|(_, it)| it.role == Role::Checkbox);
            return Ok(boxes
                .nth(self.part)
                .map_or(Move::Done, |(number, _)| goes_on(self.switch(number, wanted))));
        }
        if let Some(place) = LIKE.places(&object.words).next() {
            let Some(word) = object.part(place.end..).items().into_iter().nth(self.part) else {
                return Ok(Move::Done);
            };
            return Ok(goes_on(
                self.nearest(&word, model)?.map_or_else(absent, |number| self.switch(number, wanted)),
            ));
        }
        let (options, field) = match self.value_and_field(&object).filter(|_| wanted) {
            Some((value, field)) if self.element(field).role != Role::Select => {
                return Ok(self.put(field, value.text()));
            }
            Some((value, field)) => (value, Some(field)),
            None => (without_place(&object), None),
        };
        // An option may have a comma or an "and" in it.
        let is_one = self.select_with(&options).is_some() || self.choose_one(&options, wanted).is_some();
        let items = if is_one { vec![options] } else { self.joined_where_listed(&options) };
        let Some(item) = items.get(self.part) else { return Ok(Move::Done) };
        Ok(match field {
            Some(element) => {
                Move::More(Call::PageType(PageType { element, text: item.text(), submit: false }))
            }
            None => self.choose_one(item, wanted).map_or_else(|| self.look_further(), goes_on),
        })
    }

    /// The items of "Chad, Trinidad and Tobago", going by the options that there are.
    fn joined_where_listed(&self, options: &Sentence) -> Vec<Sentence> {
        let (mut items, mut rest) = (Vec::new(), options.trimmed());
        while let Some(first) = rest.items().into_iter().next() {
            let mut lengths = (first.len() + 1..=rest.len().min(12)).rev();
            let length = lengths
                .find(|length| self.select_with(&rest.part(..*length)).is_some())
                .unwrap_or(first.len());
            items.push(rest.part(..length));
            rest = rest.part(length..).trimmed_start();
            rest = rest.part(
                usize::from(matches!(
                    rest.words.first().map(String::as_str),
                    Some("and" | "e" | "then" | "depois")
                ))..,
            );
        }
        items
    }

    /// The option that the model finds nearest in meaning.
    fn nearest(&self, word: &Sentence, model: &mut dyn Completion) -> Result<Option<u32>, CompletionError> {
        let options = (1..)
            .zip(&self.page.elements)
            .filter(|(_, it)| OPTIONS.contains(&it.role) && !it.is(Flags::CHECKED));
        let options: Vec<(u32, &Element)> =
            options.filter(|(_, it)| !it.label.is_empty()).take(MAX_COMPARED).collect();
        let replies: Vec<_> = options.iter().map(|(_, it)| (it.label.as_str(), 0.0)).collect();
        if replies.is_empty() {
            return Ok(None);
        }
        let listed: Vec<_> = replies.iter().map(|(label, _)| *label).collect();
        let message = format!("Options: {}\nWord: {}", listed.join(", "), word.text());
        let chosen = Question { prompt: &examples::NEAREST, history: &[], message: &message }
            .choose(model, &replies)?;
        Ok(options.get(chosen).map(|(number, _)| *number))
    }
}

/// "Large from the list" without the list, where the page has no such select.
fn without_place(object: &Sentence) -> Sentence {
    let is_place = |start: usize| {
        let roles = kinds_in(&object.part(start..));
        roles == [Role::Select] || roles.iter().any(|role| TEXT_FIELDS.contains(role))
    };
    let place = INSIDE.places(&object.words).filter(|place| place.start > 0 && is_place(place.end)).last();
    object.part(..place.map_or(object.len(), |place| place.start))
}
