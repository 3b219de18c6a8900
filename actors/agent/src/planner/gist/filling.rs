//! Finds the value for a field that a clause names.

use std::ops::Range;

use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Element, Role};
use ploy_runtime::text;
use ploy_runtime::text::Text;

use super::clause::Clause;
use super::cues::{POINTERS, SMALL};
use super::marks::{Mark, Run, UNITS};
use super::{Reading, quoted};
use crate::planner::sentence::QUOTE;
use crate::planner::verbs::{CLOSERS, Verb, number, verb_at};

/// Between a field and a value in plain words, whichever comes first.
static LINKS: Phrases = Phrases::new(
    "to, is, s, be, as, for, with, in, into, say(s|), read(s|), put, type, write, enter, \
     para, por, se, eh, ser, seja, fi(ca|que|car), estar, com, como, em, no, na, nos, nas, poe, mete, escreve",
);

/// With these, the value is a change to the present one.
static RELATIVE: Phrases =
    Phrases::new("add, append, by, more, less, acrescent(a|e), adicion(a|e), junt(a|e), mais, menos");

impl Reading<'_> {
    /// The step for a run that names a field, in the clause at `index`.
    pub(super) fn fill(&mut self, index: usize, run: &Run, field: &Element) -> Option<Text> {
        let clause = &self.clauses[index];
        let does_otherwise = clause.verb().is_some_and(|(verb, start)| {
            (verb == Verb::Command && !SMALL.starts(&self.request.words[start..]))
                || matches!(verb, Verb::Clear | Verb::Save | Verb::Search | Verb::Calculate | Verb::TurnOff)
        });
        if clause.is_negated() || clause.is_question || does_otherwise || clause.says(&RELATIVE) {
            return None;
        }
        let marked = self.marked_value(index, run, field);
        let range = marked.clone().or_else(|| self.worded_value(index, run, field))?;
        self.gist.is_sure &= marked.is_some() && self.is_whole(index, &range);
        let value = self.request.part(range.clone());
        self.taken.push(range);
        let value =
            if field.role == Role::Slider { value.before(&UNITS).text() } else { quoted(&value.text())? };
        let name = quoted(&field.label)?;
        Some(text!("set {name} to {value}", "muda {name} para {value}"))
    }

    /// In "call me at 5" and "Até já", the small words beside a value are part of it.
    fn is_whole(&self, index: usize, value: &Range<usize>) -> bool {
        let mut runs = self.clauses.iter().flat_map(|clause| &clause.runs);
        let is_edge = |run: &Run| {
            let words = &self.request.words[run.range.clone()];
            let is_link = [&LINKS, &POINTERS, &CLOSERS].iter().any(|table| table.starts(words));
            !matches!(run.mark, Mark::Small) || is_link || verb_at(words).is_some()
        };
        let is_beside = |run: &&Run| run.range.end == value.start || run.range.start == value.end;
        let is_own = self.clauses[index].range().contains(&value.start);
        self.request.words[value.start] == QUOTE || !is_own || runs.by_ref().filter(is_beside).all(is_edge)
    }

    fn loose<'c>(&self, clause: &'c Clause) -> Vec<&'c Run<'c>> {
        clause
            .runs
            .iter()
            .filter(|run| run.is_loose() && !self.is_taken(run) && !clause.turns_down(run))
            .collect()
    }

    /// A quotation, a number or a name: in the field's own clause, or in one that names nothing else.
    fn marked_value(&self, index: usize, run: &Run, field: &Element) -> Option<Range<usize>> {
        let is_quoted = |value: &Run| self.request.words[value.range.start] == QUOTE;
        let fits = |value: &&Run| {
            let words = self.request.part(value.range.clone());
            let is_number = words.len() <= 3 && number(&words.words[0]).is_some();
            matches!(value.mark, Mark::Value) && (field.role != Role::Slider || is_number)
        };
        let only = |clause: &Clause, among_others: bool| {
            let loose = self.loose(clause);
            let values: Vec<_> = loose.iter().copied().filter(fits).collect();
            let quotes: Vec<_> = values.iter().filter(|value| is_quoted(value)).collect();
            match (&quotes[..], &values[..]) {
                ([quote], _) => Some(quote.range.clone()),
                (_, [value]) if loose.len() == 1 || among_others => Some(value.range.clone()),
                _ => None,
            }
        };
        let own = &self.clauses[index];
        let runs_on =
            |value: &Range<usize>| self.loose(own).iter().any(|other| other.range.start == value.end);
        let is_beside = |value: &Range<usize>| {
            (value.start == run.range.end || value.end == run.range.start) && !runs_on(value)
        };
        let found = only(own, false)
            .or_else(|| only(own, true).filter(|value| field.role == Role::Slider || is_beside(value)));
        if found.is_some() || self.loose(own).iter().any(|other| matches!(other.mark, Mark::Value)) {
            return found;
        }
        let is_free = |clause: &&Clause| !clause.runs.iter().any(Run::is_label) && !clause.is_negated();
        let others =
            || self.clauses[index + 1..].iter().chain(self.clauses[..index].iter().rev()).filter(is_free);
        let is_waiting = self.loose(own).is_empty();
        let mut mentioned = others().filter_map(|clause| only(clause, true)).filter(|_| is_waiting);
        others()
            .find_map(|clause| only(clause, false))
            .or_else(|| mentioned.next().filter(|_| mentioned.next().is_none()))
    }

    /// The plain words on one side of the field's name. A select picks its option out of them.
    fn worded_value(&self, index: usize, run: &Run, field: &Element) -> Option<Range<usize>> {
        let hull = |clause: &Clause| {
            let loose = self.loose(clause);
            Some(loose.first()?.range.start..loose.last()?.range.end)
        };
        let own = &self.clauses[index];
        if field.role == Role::Select {
            let mut others = self
                .clauses
                .iter()
                .filter(|other| !other.runs.iter().any(Run::is_label) && !other.is_negated());
            let mut named = own
                .runs
                .iter()
                .filter(|other| other.is_loose() || matches!(other.mark, Mark::Place))
                .filter(|other| !own.turns_down(other));
            let words = named
                .clone()
                .next()
                .zip(named.next_back())
                .map(|(first, last)| first.range.start..last.range.end);
            return words.or_else(|| others.find_map(hull));
        }
        let value = hull(own).filter(|_| field.role != Role::Slider)?;
        // "Name the project Winter scarf."
        if value.start == run.range.end && self.marker.stands_out(value.start) {
            return Some(value.start..own.range().end).filter(|_| own.range().end == value.end);
        }
        let between = if value.start >= run.range.end {
            run.range.end..value.start
        } else {
            value.end..run.range.start
        };
        // Small words at its edge might be part of the value.
        let edge = if value.start >= run.range.end { value.start - 1 } else { value.start.checked_sub(1)? };
        let is_linked = self.request.words.get(between).is_some_and(|words| LINKS.occurs_in(words));
        (own.asks() && is_linked && LINKS.starts(&self.request.words[edge..=edge])).then_some(value)
    }
}
