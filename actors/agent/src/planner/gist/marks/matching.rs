//! Which of the names on screen a request says.

use std::ops::Range;

use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::Element;
use ploy_runtime::words::words;

use super::labels::Label;
use super::{Mark, Marker};
use crate::planner::gist::cues::RATHER_THAN;
use crate::planner::sentence::QUOTE;
use crate::planner::terms::{Terms, meaningful_terms, shared};
use crate::planner::verbs::{ARTICLES, verb_at};

static REPLACING: Phrases = Phrases::new("replace, swap, change, substitu(i|a), tro(ca|que), mud(a|e)");

fn infinitive(order: &str) -> Option<String> {
    let endings = [("eia", "ear"), ("tem", "ter"), ("a", "ar"), ("e", "er")];
    endings.iter().find_map(|(ending, plain)| Some([order.strip_suffix(ending)?, plain].concat()))
}

impl<'a> Marker<'a> {
    /// The longest label that is said from `start`.
    pub(super) fn label(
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
            let infinitive = infinitive(&self.request.words[start]).map_or_else(Terms::new, |verb| {
                meaningful_terms(&format!("{verb} {}", self.request.part(start + 1..end).written()))
            });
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

    /// "Light" is what the window "Lights" is about.
    pub(super) fn is_in_the_title(&self, word: &str) -> bool {
        word.len() >= 3 && words(&self.scene.title()).iter().any(|title| title.starts_with(word))
    }

    /// In "broa instead of carcaça", a field's present value names it.
    pub(super) fn by_its_value(&self, range: Range<usize>) -> Option<&'a Element> {
        let before = self.request.part(..range.start).before(&ARTICLES);
        before.start_of(&RATHER_THAN, before.len()).or(before.start_of(&REPLACING, before.len()))?;
        let said = meaningful_terms(&self.request.part(range).written());
        self.labels.iter().find_map(|label| match label.mark {
            Mark::Field(field) if meaningful_terms(field.text()) == said => Some(field),
            _ => None,
        })
    }
}
