//! The text that a step means: its own words, or something that it points to on the page.

use std::ops::ControlFlow;

use ploy_ports::{Completion, CompletionError, Sampling};
use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Element, Role};
use ploy_runtime::web::best_passages;
use ploy_runtime::words::fold;

use super::request::{PageVerb, page_verb};
use super::targets::{Ordinal, TEXT_FIELDS, kinds_in};
use super::{StepOnPage, examples};
use crate::few_shot::Question;
use crate::planner::research::extract;
use crate::planner::sentence::{QUOTE, Sentence};
use crate::planner::terms::{meaningful_terms, only, shared};
use crate::planner::verbs::{DICTATION, INSIDE, Verb};

const PASSAGE_CHARS: usize = 600;
const SHORT: Sampling = Sampling { max_tokens: 16, repeat_penalty: 0.0 };

static POINTER: Phrases = Phrases::new(
    "it, that, this, (the|your) (answer|result), isso, isto, o, a, (a|a tua) resposta, o resultado",
);
static DEFINITE: Phrases = Phrases::new("the, o, a, os, as");
static VALUE_OF: Phrases = Phrases::new("(the|) value (of|for), (o|) valor (de|do|da)");
static WORD: Phrases = Phrases::new("word, palavra");

impl StepOnPage<'_> {
    /// `field` is where it will go, which is never where it comes from.
    pub fn value(
        &self,
        said: &Sentence,
        field: u32,
        model: &mut dyn Completion,
    ) -> Result<Option<String>, CompletionError> {
        let note = self.earlier.iter().rfind(|step| page_verb(step) == PageVerb::Note);
        let (said, is_pointed) = match note {
            Some(note) if said.is_empty() || POINTER.is_all_of(&said.words) => {
                if note.verb == Verb::Calculate {
                    return self.solved(&note.whole, model);
                }
                (note.object.trimmed(), true)
            }
            _ => (said.clone(), false),
        };
        let text = match said.position(QUOTE) {
            Some(at) if !VALUE_OF.starts(&said.words) => Some(said.part(at..=at).text()),
            _ if is_pointed || DEFINITE.starts(&said.words) || VALUE_OF.starts(&said.words) => {
                self.pointed_to(&said, field, model)?
            }
            _ => Some(said.text()).filter(|text| !text.is_empty()),
        };
        let unquoted: Vec<_> = self.step.object.words.iter().filter(|word| *word != QUOTE).cloned().collect();
        let says = |case| shared(&meaningful_terms(case), &meaningful_terms(&unquoted.join(" "))) > 0;
        Ok(text.map(|text| match () {
            () if says("uppercase") => text.to_uppercase(),
            () if says("lowercase") => text.to_lowercase(),
            () => text,
        }))
    }

    fn pointed_to(
        &self,
        said: &Sentence,
        field: u32,
        model: &mut dyn Completion,
    ) -> Result<Option<String>, CompletionError> {
        if let Some(value) = self.listed_value(&said.after(&VALUE_OF).text()) {
            return Ok(Some(value));
        }
        let place = INSIDE.places(&said.words).next().map_or(said.len(), |place| place.start);
        let (what, source) = (said.part(..place), self.source(&said.part(place..), field));
        let ordinal =
            what.words.iter().find_map(|word| Ordinal::read(word)).filter(|_| WORD.occurs_in(&what.words));
        match (ordinal, source) {
            (Some(ordinal), Some(source)) => {
                let words: Vec<_> = source
                    .split_whitespace()
                    .map(|word| word.trim_matches(|c: char| c.is_ascii_punctuation()))
                    .collect();
                return Ok(ordinal.of(&words).map(str::to_owned));
            }
            (None, source) if only(&what.written(), "text, below, above, abaixo, acima") => {
                return Ok(source);
            }
            _ if DICTATION.starts(&said.words) => {
                return Ok(Some(said.after(&DICTATION).trimmed_start().text()));
            }
            _ => {}
        }
        let passage = best_passages(&said.written(), &self.page.text, PASSAGE_CHARS);
        let answer = extract(&format!("Text: {passage}\nQuestion: {}", said.written()), model)?;
        let answer = answer.trim_end_matches('.');
        Ok((!answer.is_empty() && passage.contains(answer)).then(|| answer.to_owned()))
    }

    /// The text of the field that the words name, or else the page's longest paragraph.
    fn source(&self, said: &Sentence, field: u32) -> Option<String> {
        if kinds_in(said).iter().any(|role| TEXT_FIELDS.contains(role)) {
            let found = self.find(said, &[Role::Textarea, Role::Field]).filter(|number| *number != field)?;
            let value = self.element(found).value.as_ref()?;
            // Of a long value only the start was read.
            return (value.text.encode_utf16().count() == value.total as usize).then(|| value.text.clone());
        }
        let is_label =
            |line: &str| self.page.elements.iter().any(|it| it.role == Role::Button && it.label == line);
        self.page
            .text
            .lines()
            .filter(|line| !is_label(line) && !self.task.request.contains(line))
            .max_by_key(|line| line.len())
            .map(str::to_owned)
    }

    /// What the page gives for a name, in a table's row or after a colon.
    pub fn listed_value(&self, name: &str) -> Option<String> {
        let wanted = meaningful_terms(name);
        let pairs =
            self.page.lines().filter_map(|line| line.split_once(" | ").or_else(|| line.split_once(": ")));
        let mut found = pairs.filter(|(name, value)| {
            !wanted.is_empty() && meaningful_terms(name) == wanted && !value.contains(" | ")
        });
        found.next().map(|(_, value)| value.trim().to_owned())
    }

    /// The model's answer to a problem that the page sets.
    fn solved(
        &self,
        order: &Sentence,
        model: &mut dyn Completion,
    ) -> Result<Option<String>, CompletionError> {
        let problem =
            self.page.text.lines().find(|line| {
                line.contains(|c: char| c.is_ascii_digit()) && line.contains(['=', '+', '×', '*'])
            });
        let message = problem.map_or_else(|| order.written(), str::to_owned);
        let question = Question { prompt: &examples::SOLVE, history: &[], message: &message };
        let (working, _) = question.write(model, Sampling { max_tokens: 32, ..SHORT }, &mut first_line)?;
        let answer = working
            .lines()
            .next()
            .unwrap_or_default()
            .rsplit('=')
            .next()
            .unwrap_or_default()
            .trim()
            .trim_end_matches('.');
        Ok(answer.parse::<f64>().is_ok().then(|| answer.to_owned()))
    }

    /// The words of a search that belong in one field of its form, if the model finds any that are not `taken`.
    pub fn share_of(
        &self,
        wanted: &Sentence,
        field: &Element,
        taken: &[&str],
        model: &mut dyn Completion,
    ) -> Result<Option<String>, CompletionError> {
        let message = format!("Search: {}\nField: {}", wanted.written(), field.label.trim_end_matches(':'));
        let (value, _) = Question { prompt: &examples::FIELD, history: &[], message: &message }.write(
            model,
            SHORT,
            &mut first_line,
        )?;
        let value = Sentence::read(value.lines().next().unwrap_or_default()).trimmed();
        let start = (0..wanted.len())
            .find(|start| !value.is_empty() && wanted.words[*start..].starts_with(&value.words));
        let text = start.map(|start| wanted.part(start..start + value.len()).text());
        Ok(text.filter(|text| !taken.iter().any(|other| fold(other) == fold(text))))
    }
}

fn first_line(text: &str) -> ControlFlow<()> {
    if text.contains('\n') { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}
