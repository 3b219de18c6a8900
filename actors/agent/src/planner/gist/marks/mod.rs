//! Tells what each run of a request's words is, given what is on screen.

mod labels;
mod mark;
mod matching;
mod values;

use std::ops::Range;

use ploy_runtime::phrases::Phrases;

use ploy_runtime::text::Lang;

use self::labels::{Label, labels};
pub use self::mark::Mark;
pub use self::values::UNITS;
use super::cues::*;
use crate::planner::controls::Control;
use crate::planner::desktop::StepOnScreen;
use crate::planner::plan::IN_THE_MENUS;
use crate::planner::sentence::{QUOTE, Sentence, is_punctuation};
use crate::planner::shared_words::AT_THE_END;
use crate::planner::typing::AT_THE_START;
use crate::planner::verbs::{ARTICLES, CLOSERS, OPENERS, Verb, verb_at};

const MAX_LABEL_WORDS: usize = 8;
static SO: Phrases = Phrases::new("so, but, mas");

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

pub struct Marker<'a> {
    scene: &'a StepOnScreen<'a>,
    request: &'a Sentence,
    labels: Vec<Label<'a>>,
    /// Capitals say nothing in a request that is all capitals.
    has_case: bool,
}

impl<'a> Marker<'a> {
    pub fn new(scene: &'a StepOnScreen<'a>, controls: &'a [Control], request: &'a Sentence) -> Self {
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
        // "Out-of-office" names no app.
        let is_free = word != QUOTE && (start == 0 || !request.is_attached(start));
        let is_app = |end: &usize| is_free && self.scene.planner.is_app(&request.part(start..*end));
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
            &OPENERS,
            &CLOSERS,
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
}
