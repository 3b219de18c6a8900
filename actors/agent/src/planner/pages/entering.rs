//! Steps that put text in a page's fields.

use ploy_ports::{Completion, CompletionError};
use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Element, Flags, Observation, Role};
use ploy_runtime::text;
use ploy_runtime::tools::{Call, PageType};

use super::choosing::goes_on;
use super::targets::{TEXT_FIELDS, kinds_in};
use super::{StepOnPage, absent, dates};
use crate::planner::desktop::Move;
use crate::planner::fields::Fields;
use crate::planner::sentence::{QUOTE, Sentence};
use crate::planner::terms::only;
use crate::planner::verbs::INSIDE;

const FIELDS: &[Role] = &[Role::Field, Role::Textarea, Role::Password, Role::Select, Role::Slider];

/// Between a value and its field, beside [`INSIDE`].
static GOES: Phrases = Phrases::new("as, for, to, with, como, para, ao, com, da, do, de");
static EVERY: Phrases = Phrases::new("each, every, all, both, cada, tod(o|a)s, amb(o|a)s");
static FOR: Phrases = Phrases::new("for, por");

impl StepOnPage<'_> {
    fn writable(&self) -> impl Iterator<Item = (u32, &Element)> + Clone {
        let numbered = (1..).zip(&self.page.elements);
        numbered.filter(|(_, it)| TEXT_FIELDS.contains(&it.role) && !it.is(Flags::DISABLED))
    }

    /// Where text goes when no field is named: the only one, the only empty one, or the focus.
    fn usual_field(&self) -> Option<u32> {
        let only_one = |fits: &dyn Fn(&Element) -> bool| {
            let mut found = self.writable().filter(|(_, it)| fits(it));
            found.next().filter(|_| found.next().is_none()).map(|(number, _)| number)
        };
        only_one(&|_| true)
            .or_else(|| only_one(&|it| it.text().is_empty()))
            .or_else(|| only_one(&|it| it.is(Flags::FOCUSED)))
    }

    fn field(&self, said: &Sentence) -> Option<u32> {
        let by_format = || {
            let pattern = [("date, day, dia", "DD"), ("time, hora", "HH")]
                .into_iter()
                .find(|(names, _)| only(&said.written(), names))?
                .1;
            let fits = |it: &Element| {
                self.page.constraint_of(it).is_some_and(|takes| takes.format.contains(pattern))
            };
            self.writable().find(|(_, it)| fits(it)).map(|(number, _)| number).or_else(|| self.usual_field())
        };
        // "The scrolling list" is the list, if there is only one.
        let by_kind_alone = || {
            let mut alike = (1..)
                .zip(&self.page.elements)
                .filter(|(_, it)| kinds_in(said) == [Role::Select] && it.role == Role::Select);
            alike.next().filter(|_| alike.next().is_none()).map(|(number, _)| number)
        };
        let is_unnamed = kinds_in(said).contains(&Role::Field)
            && only(&said.written(), "text, field, textbox, input, box, below, above");
        let found = self.find(said, FIELDS).or_else(by_format).or_else(by_kind_alone);
        found.or_else(|| self.usual_field().filter(|_| is_unnamed)).filter(|_| !said.is_empty())
    }

    /// "Ana in the first field", or just "Ana" after "in the first field".
    pub fn value_and_field(&self, object: &Sentence) -> Option<(Sentence, u32)> {
        let links = (1..object.len()).rev().filter_map(|link| {
            Some((link, object.end_of(&INSIDE, link).or_else(|| object.end_of(&GOES, link))?))
        });
        let mut pairs = links.filter_map(|(link, end)| {
            Some((object.part(..link).trimmed(), self.field(&object.part(end..))?))
        });
        pairs.next().or_else(|| Some((object.clone(), self.field(&self.step.place)?)))
    }

    /// "The name "Ana"", where the words before the quotation are the field's.
    fn field_and_quote(&self, said: &Sentence) -> Option<(Sentence, u32)> {
        let quote = said.position(QUOTE).filter(|at| *at > 0)?;
        let named = self
            .find(&said.part(..quote), FIELDS)
            .filter(|_| !only(&said.part(..quote).written(), "text"))?;
        Some((said.part(quote..=quote), named))
    }

    /// Each value that the step gives, with its field.
    fn entries(&self, object: &Sentence) -> Vec<(Sentence, u32)> {
        let pair = |said: &Sentence| self.field_and_quote(said).or_else(|| self.value_and_field(said));
        let each: Option<Vec<_>> = object.items().iter().map(pair).collect();
        if let Some(pairs) = each.filter(|pairs| pairs.len() > 1) {
            return pairs;
        }
        let mut screen = Observation { elements: self.page.elements.clone(), ..Observation::default() };
        // A banner is listed as a dialog, but leaves the page in reach.
        screen.elements.iter_mut().for_each(|element| element.flags.remove(Flags::IN_DIALOG));
        let labelled: Vec<_> = Fields::on(&screen)
            .entries(object)
            .into_iter()
            .map(|entry| (entry.value, entry.number))
            .collect();
        match self.value_and_field(object) {
            Some(pair) if labelled.len() < 2 => vec![pair],
            _ if !labelled.is_empty() => labelled,
            // A field that is named and isn't there is not to be stood in for.
            _ if !kinds_in(object).is_empty() => Vec::new(),
            _ => Vec::from_iter(
                self.field_and_quote(object).or_else(|| Some((object.clone(), self.usual_field()?))),
            ),
        }
    }

    pub fn enter(&self, model: &mut dyn Completion) -> Result<Move, CompletionError> {
        let object = self.step.object.trimmed();
        if EVERY.occurs_in(&object.words) && self.writable().nth(1).is_some() {
            // Each field gets the quoted text, or else what the page gives for its label.
            let Some((number, field)) = self.writable().nth(self.part) else { return Ok(Move::Done) };
            let quoted = object.position(QUOTE).map(|at| object.part(at..=at).text());
            let text = quoted.or_else(|| self.listed_value(&field.label));
            return Ok(goes_on(text.map_or_else(no_text, |text| self.put(number, text))));
        }
        let entries = self.entries(&object);
        let Some((value, number)) = entries.get(self.part) else {
            return Ok(if self.part == 0 { self.look_further() } else { Move::Done });
        };
        let moved = self.value(value, *number, model)?.map_or_else(no_text, |text| self.put(*number, text));
        Ok(if self.part + 1 < entries.len() { goes_on(moved) } else { moved })
    }

    pub fn put(&self, element: u32, text: String) -> Move {
        let field = self.element(element);
        let format = self.page.constraint_of(field).map_or("", |takes| &takes.format);
        match dates::date(&text, self.task.lang) {
            Some(date) if field.is(Flags::READ_ONLY) => self.pick_date(element, date),
            _ if field.role == Role::Password => Move::Miss(text!(
                "I never type passwords, so that step is yours.",
                "Nunca escrevo palavras-passe, por isso esse passo é contigo."
            )),
            _ => {
                let text = dates::in_format(&text, format, self.task.lang).unwrap_or(text);
                Move::Last(Call::PageType(PageType { element, text, submit: false }))
            }
        }
    }

    /// A search box takes the words whole. For a form, the model picks each field's value out of them.
    pub fn search(&self, model: &mut dyn Completion) -> Result<Move, CompletionError> {
        let wanted = self.step.object.after(&FOR).trimmed();
        let fields: Vec<_> = self.writable().filter(|(_, it)| it.role == Role::Field).collect();
        let marked = fields.iter().find(|(_, it)| it.is(Flags::SEARCH));
        if let Some((element, _)) = marked.or(fields.first().filter(|_| fields.len() == 1)) {
            let has_form = self.page.form_of(self.element(*element)).is_some();
            let button = self.search_button().filter(|_| !has_form);
            let typed =
                Call::PageType(PageType { element: *element, text: wanted.text(), submit: button.is_none() });
            return Ok(match (self.part, button) {
                (0, Some(_)) => Move::More(typed),
                (0, None) => Move::Last(typed),
                (_, button) => button.map_or(Move::Done, |number| self.click(number)),
            });
        }
        Ok(match fields.get(self.part) {
            Some((number, field)) => {
                let taken: Vec<_> = fields[..self.part].iter().map(|(_, it)| it.text()).collect();
                let value = self.share_of(&wanted, field, &taken, model)?;
                value.map_or(Move::Skip, |text| goes_on(self.put(*number, text)))
            }
            None if fields.is_empty() => Move::Done,
            None => self.search_button().map_or_else(absent, |number| self.click(number)),
        })
    }

    fn search_button(&self) -> Option<u32> {
        let named = |name| self.find(&Sentence::read(name), &[Role::Button]);
        named("search")
            .or_else(|| self.submit_button())
            .or_else(|| named("go"))
            .or_else(|| named("the button"))
    }
}

fn no_text() -> Move {
    Move::Miss(text!("I couldn't tell what text to enter.", "Não percebi que texto escrever."))
}
