//! Finds the text, given or described, that a request wants in the document.

use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::Role;
use ploy_runtime::text;
use ploy_runtime::text::{Lang, Text};

use super::clause::Clause;
use super::cues::{BEING, WISHING};
use super::marks::{Mark, Run};
use super::{Reading, quoted};
use crate::planner::fields::{Fields, usual_target};
use crate::planner::sentence::{QUOTE, Sentence};
use crate::planner::typing::AT_THE_START;
use crate::planner::verbs::{ARTICLES, INSIDE, Verb, number};
use crate::planner::writing::{ON_LINES, names_a_kind};

/// The text is to go with, or in place of, some other text.
static EDITING: Phrases = Phrases::new(
    "replace, swap, change, instead, delete, remove, find, search, look for, save, rename, call, between, \
     substitu(i|ir), tro(ca|car), mud(a|ar), em vez, apag(a|ar), tir(a|ar), procur(a|ar), guard(a|ar), grav(a|ar), entre",
);
static DEFINITE: Phrases = Phrases::new("the, my, o, os, as, minha, meu, how, why, what, como");
static IN_LINES: Phrases = Phrases::new(
    "(on|in) (two|three|four|five|six|2|3|4|5|6) lines, line break after each, em (duas|tres|quatro|cinco|seis|2|3|4|5|6) linhas",
);
static ABOVE: Phrases = Phrases::new("above, (por|em) cima");
static BELOW: Phrases = Phrases::new("underneath, below, (por|em) baixo");

impl Reading<'_> {
    /// Whether text that is for no named field has one place to go.
    fn has_a_document(&self) -> bool {
        let is_roomy =
            usual_target(self.scene.screen).is_some_and(|(_, target)| target.role == Role::Textarea);
        self.names_an_app()
            || (is_roomy && Fields::on(self.scene.screen).single().is_some())
            || (is_roomy && self.scene.declares("TextEditor"))
    }

    fn names_an_app(&self) -> bool {
        self.clauses.iter().flat_map(|clause| &clause.runs).any(|run| matches!(run.mark, Mark::App))
    }

    /// The step for a clause that holds the request's one quotation, or all that follows a colon.
    pub(super) fn dictation(&mut self, index: usize) -> Option<Text> {
        let clause = &self.clauses[index];
        let is_given = |run: &&Run| {
            let words = &self.request.words;
            matches!(run.mark, Mark::Value)
                && (words[run.range.start] == QUOTE
                    || (words[..run.range.start].ends_with(&[":".to_owned()])
                        && clause.range().start < run.range.start))
        };
        let given = clause.runs.iter().find(is_given).filter(|run| !self.is_taken(run))?.range.clone();
        let count = self.clauses.iter().flat_map(|clause| &clause.runs).filter(is_given).count();
        // In "I want “cat” in bold" the other words are about something else.
        let is_alone = clause.runs.iter().filter(|run| run.is_loose()).count() == 1
            && !clause.has_verb(&[Verb::TurnOff]);
        let is_wanted = clause.writes()
            || (is_alone && (clause.says(&WISHING) || clause.says(&BELOW) || self.names_an_app()))
            || self
                .clauses
                .iter()
                .any(|other| other.runs.iter().all(|run| !run.is_label()) && other.writes());
        let is_topic = clause.words().words.iter().any(|word| word == "about" || word == "sobre");
        if count > 1
            || !is_wanted
            || is_topic
            || clause.tells_of_writing()
            || clause.is_negated()
            || clause.says(&EDITING)
            || !self.has_a_document()
        {
            return None;
        }
        let is_first = self.clauses.iter().any(|clause| clause.says(&AT_THE_START) || clause.says(&ABOVE));
        let text = quoted(&self.request.part(given.clone()).text())?;
        self.taken.push(given);
        self.gist.is_sure = false;
        Some(match is_first {
            true => text!("type {text} at the start", "escreve {text} no início"),
            false => text!("type {text}", "escreve {text}"),
        })
    }

    /// Where a clause starts to describe a text: "a short email…", "six farm animals, one per line".
    fn description(&self, clause: &Clause) -> Option<usize> {
        let is_listed = ON_LINES.occurs_in(&self.request.words) || IN_LINES.occurs_in(&self.request.words);
        let first = clause.runs.iter().position(Run::is_loose)?;
        let is_order = |verb| !matches!(verb, Verb::Write | Verb::Compose | Verb::Read | Verb::Fill);
        if clause.is_negated() || clause.verb().is_some_and(|(verb, _)| is_order(verb)) {
            return None;
        }
        let mut starts = clause.runs[..clause.runs.len().min(first + 3)].iter().map(|run| run.range.start);
        let kind = starts.find(|&start| {
            let words = self.request.part(start..clause.range().end);
            names_a_kind(&words)
                && !DEFINITE.starts(&words.words)
                && (start <= clause.runs[first].range.start || !clause.is_remark())
        });
        let start = clause.runs[first].range.start;
        let is_counted = clause.runs[first].range.len() == 1
            && number(&self.request.words[start]).is_some()
            && clause.runs.len() > first + 2;
        let is_wanted = (is_listed && (clause.asks() || !clause.says(&BEING)))
            || (is_counted && (clause.asks() || self.names_an_app()));
        let has_article = start > clause.range().start && ARTICLES.starts(&self.request.words[start - 1..]);
        kind.or(is_wanted.then_some(start - usize::from(has_article)))
    }

    /// The step for a request that describes a text, and the index of the first clause that is not about it.
    pub(super) fn composition(&self) -> Option<(Text, usize)> {
        let mut clauses = self.clauses.iter().enumerate();
        let described = clauses.clone().filter(|(_, clause)| !clause.is_remark()).chain(clauses.clone());
        let described =
            described.into_iter().find_map(|(index, clause)| Some((index, Some(self.description(clause)?))));
        // "How do I boil an egg? Write it here."
        let pointing = clauses.find(|(index, clause)| *index > 0 && clause.is_bare() && clause.writes());
        let (index, start) =
            described.or(pointing.map(|(index, _)| (index, None))).filter(|_| self.has_a_document())?;
        let is_next_step = |clause: &Clause| {
            matches!(
                clause.verb(),
                Some((Verb::Save | Verb::Command | Verb::Press | Verb::TurnOn | Verb::TurnOff, _))
            )
        };
        let end = (index + 1..self.clauses.len())
            .find(|&next| is_next_step(&self.clauses[next]))
            .unwrap_or(self.clauses.len());
        let write = if self.scene.task.lang == Lang::Pt { "Escreve" } else { "Write" };
        let mut parts = Vec::new();
        for (at, clause) in self.clauses[..end].iter().enumerate() {
            let from = start.filter(|_| at == index);
            if from.is_some() || !clause.is_bare() || clause.says(&ON_LINES) {
                let words = self.without_app(clause, from.unwrap_or(clause.range().start)).written();
                let joint = clause
                    .opener
                    .iter()
                    .filter(|word| word.starts_with(char::is_alphabetic) && from.is_none());
                let joint = joint.map(|word| format!("{word} ")).collect::<String>();
                parts.push(if from.is_some() { format!("{write} {words}") } else { joint + &words });
            }
        }
        let request = quoted(&parts.join(", ")).filter(|_| !parts.is_empty())?;
        Some((text!("compose {request}", "redige {request}"), end))
    }

    fn without_app(&self, clause: &Clause, start: usize) -> Sentence {
        let words = self.request.part(start..clause.range().end);
        let Some(app) =
            clause.runs.iter().find(|run| matches!(run.mark, Mark::App) && run.range.start >= start)
        else {
            return words;
        };
        let kept = words.part(..app.range.start - start).before(&ARTICLES).before(&INSIDE).len();
        words.without(kept..app.range.end - start)
    }
}
