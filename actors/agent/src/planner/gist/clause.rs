//! A stretch of a request between two breaks, and what its small words say.

use std::ops::Range;

use ploy_runtime::phrases::Phrases;
use ploy_runtime::text::Lang;

use super::cues::*;
use super::marks::{Mark, Run};
use crate::planner::plan_step::PlanStep;
use crate::planner::sentence::{QUOTE, Sentence};
use crate::planner::verbs::{ARTICLES, LATER, OPENERS, Verb, verb_at};

const TOLD_ENDINGS: [&str; 6] = ["ei", "ou", "mos", "ava", "aram", "eram"];
static IT_IS: Phrases = Phrases::new("it (s|is), eh (o|a|)");
static NO_WAY: Phrases = Phrases::new("not way, nem pensar");
static INFLECTED: Phrases = Phrases::new("(writ|typ)ing, (escrev|met)eres, pores");
static THIS: Phrases = Phrases::new("this, following, isto, seguinte");

pub struct Clause<'a> {
    request: &'a Sentence,
    pub runs: Vec<Run<'a>>,
    /// The break before it.
    pub opener: &'a [String],
    /// Its words, with every label, value and courtesy blanked.
    pub cues: Vec<String>,
    pub is_question: bool,
}

pub fn clauses<'a>(request: &'a Sentence, lang: Lang, mut runs: Vec<Run<'a>>) -> Vec<Clause<'a>> {
    dictate(request, &mut runs);
    let (mut clauses, mut last_end) = (Vec::<Clause>::new(), 0);
    for runs in runs.split(|run| matches!(run.mark, Mark::Break)).filter(|runs| !runs.is_empty()) {
        let mut clause = Clause::new(request, runs);
        clause.opener = &request.words[last_end..clause.range().start];
        last_end = clause.range().end;
        // In Portuguese it is "in the".
        if lang == Lang::En && clause.cues[0] == "no" {
            clause.cues[0] = "not".to_owned();
        }
        // In "don't press Send and Delete", the first words govern both.
        let is_listed = matches!(clause.opener, [word] | [_, word] if matches!(word.as_str(), "," | "and" | "e"))
            && clause.cues.iter().all(|word| word.is_empty() || ARTICLES.starts(std::slice::from_ref(word)));
        if let Some(last) = clauses.last().filter(|last| is_listed && last.is_plain() && !last.is_bare()) {
            clause.cues.splice(..0, last.cues.iter().cloned());
        }
        // So they do in "avoid File > Print".
        let goes_on = is_listed || matches!(clause.opener, [arrow] if arrow == ">" || arrow == "→");
        if goes_on && clauses.last().is_some_and(|last| last.forbids_what_it_names()) {
            clause.cues.insert(0, "not".to_owned());
        }
        clauses.push(clause);
    }
    clauses
}

/// Makes one value of all that follows "take this down:" or "Author:", unless another step is in it.
fn dictate<'a>(request: &'a Sentence, runs: &mut Vec<Run<'a>>) {
    let Some(colon) = runs.iter().position(|run| request.words[run.range.start] == ":") else { return };
    let (head, rest) = (&runs[..colon], &runs[colon + 1..]);
    let Some(last) =
        head.rsplit(|run| matches!(run.mark, Mark::Break)).next().filter(|last| !last.is_empty())
    else {
        return;
    };
    let (last, text) = (Clause::new(request, last), runs[colon].range.end..request.len());
    // "The customer is missing: it's Ana."
    let named = request.end_of(&IT_IS, text.start).filter(|&at| !last.writes() && request.is_capitalised(at));
    let text = named.unwrap_or(text.start)..text.end;
    let goes_on = |run: &Run| {
        let words = &request.words[run.range.clone()];
        matches!(run.mark, Mark::Controls(_)) || LATER.is_all_of(words) || words == [QUOTE] || words == [":"]
    };
    let is_for_text = last.writes() || last.runs.iter().any(|run| matches!(run.mark, Mark::Field(_)));
    let points = THIS.is_all_of(&last.cues[last.cues.len() - 1..])
        && last.verb().is_none_or(|(verb, _)| verb == Verb::Command);
    if (points || (is_for_text && last.is_plain())) && !text.is_empty() && !rest.iter().any(goes_on) {
        runs.truncate(colon);
        runs.push(Run { range: text, mark: Mark::Value });
    }
}

impl<'a> Clause<'a> {
    fn new(request: &'a Sentence, runs: &[Run<'a>]) -> Self {
        let cues = runs.iter().flat_map(|run| {
            let words = &request.words[run.range.clone()];
            let is_ending = words == ["se"] && matches!(run.mark, Mark::Small);
            let is_kept =
                matches!(run.mark, Mark::Small | Mark::Other) && !COURTESY.starts(words) && !is_ending;
            words.iter().map(move |word| if is_kept { word.clone() } else { String::new() })
        });
        let mut clause =
            Self { request, runs: runs.to_vec(), opener: &[], cues: cues.collect(), is_question: false };
        let is_asked = request.words.get(clause.range().end).is_some_and(|mark| mark == "?");
        clause.is_question = is_asked && ASKING.starts(&clause.words().words);
        clause
    }

    pub fn range(&self) -> Range<usize> {
        self.runs[0].range.start..self.runs[self.runs.len() - 1].range.end
    }

    pub fn words(&self) -> Sentence {
        self.request.part(self.range())
    }

    pub fn says(&self, phrases: &Phrases) -> bool {
        phrases.occurs_in(&self.cues)
    }

    pub fn has_verb(&self, verbs: &[Verb]) -> bool {
        let mut skipped = 0;
        (0..self.cues.len()).any(|at| {
            // "Turn off" holds "turn".
            let found = verb_at(&self.cues[at..]).filter(|_| at >= skipped);
            skipped = skipped.max(found.map_or(0, |(_, length)| at + length));
            found.is_some_and(|(verb, _)| verbs.contains(&verb))
        })
    }

    /// The screen and the small words account for all of it.
    pub fn is_plain(&self) -> bool {
        !self.runs.iter().any(Run::is_loose)
    }

    /// It can only be about something that another clause names: "push it".
    pub fn is_bare(&self) -> bool {
        // "Type hello" has only small words too.
        let object = self
            .verb()
            .filter(|(verb, _)| *verb == Verb::Write)
            .map(|(_, start)| PlanStep::new(self.request.part(start..self.range().end)).object);
        let has_text = object.is_some_and(|object| !object.is_empty() && !POINTERS.starts(&object.words));
        self.is_plain() && !has_text && !self.runs.iter().any(Run::is_label)
    }

    /// A menu's command counts as one.
    pub fn names_a_button(&self) -> bool {
        self.runs.iter().any(|run| matches!(&run.mark, Mark::Controls(controls) if !controls[0].switches))
    }

    pub fn is_negated(&self) -> bool {
        self.says(&NOT)
    }

    /// "But not yet", unlike "so I don't lose it".
    pub fn calls_off(&self) -> bool {
        (self.runs.iter().all(|run| matches!(run.mark, Mark::Small)) || NO_WAY.is_all_of(&self.cues))
            && self.is_negated()
            && !self.opener.iter().any(|word| word == "so")
            && !BECAUSE.occurs_in(self.opener)
    }

    pub fn refrains(&self) -> bool {
        matches!(self.verb(), Some((Verb::Refrain, _)))
    }

    fn forbids_what_it_names(&self) -> bool {
        let names = |run: &Run| run.is_label() || matches!(run.mark, Mark::Place);
        (self.refrains() || self.is_negated()) && self.runs.last().is_some_and(names)
    }

    pub fn is_terse(&self) -> bool {
        TERSE.blank(self.cues.clone()).iter().all(String::is_empty)
    }

    pub fn writes(&self) -> bool {
        self.has_verb(&[Verb::Write]) || self.says(&WRITING)
    }

    /// In "my grandson writes “hello”", words that nothing accounts for govern the writing.
    pub fn tells_of_writing(&self) -> bool {
        let writes = |run: &Run| {
            let words = &self.request.words[run.range.clone()];
            matches!(verb_at(words), Some((Verb::Write, _))) || INFLECTED.is_all_of(words)
        };
        let lead = self.runs.iter().position(writes).map_or(&[][..], |verb| &self.runs[..verb]);
        lead.iter().any(|run| matches!(run.mark, Mark::Other))
    }

    pub fn presses(&self) -> bool {
        self.has_verb(&[Verb::Press, Verb::Open]) || self.says(&PRESSING)
    }

    /// It asks for something, by any verb or as a wish.
    pub fn asks(&self) -> bool {
        let has_verb =
            self.has_verb(&[Verb::Fill, Verb::TurnOn, Verb::TurnOff]) || self.writes() || self.presses();
        !self.is_question && (has_verb || self.says(&WISHING))
    }

    /// The verb that it starts with, and where that is in the request.
    pub fn verb(&self) -> Option<(Verb, usize)> {
        let start = self.request.skip(&OPENERS, self.range().start).min(self.range().end);
        let (verb, _) = verb_at(&self.request.words[start..self.range().end])?;
        Some((verb, start)).filter(|_| !self.is_question)
    }

    /// It plainly tells or wonders something, and orders nothing.
    pub fn is_remark(&self) -> bool {
        let words = self.words().after(&OPENERS).words;
        let is_reason =
            BECAUSE.occurs_in(self.opener) || BEFORE.occurs_in(self.opener) || BECAUSE.starts(&words);
        let has_subject = SUBJECTS.starts(&words) && !(ARTICLES.starts(&words) && words.len() <= 2);
        // Portuguese leaves its subjects out, but no order ends so.
        let is_told =
            |verb: &String| verb.len() > 4 && TOLD_ENDINGS.iter().any(|ending| verb.ends_with(ending));
        self.is_question
            || words.first().is_some_and(is_told)
            || is_reason
            || has_subject
            || self.says(&BEING)
    }

    /// "The phone is 912" tells something, but for a field to hold.
    pub fn gives_a_value(&self) -> bool {
        let before_a_value = self
            .runs
            .last()
            .filter(|run| matches!(run.mark, Mark::Value))
            .map(|run| self.request.part(..run.range.start));
        before_a_value.is_some_and(|words| self.asks() || words.start_of(&BEING, words.len()).is_some())
    }

    /// Whether "instead of" comes just before this run.
    pub fn turns_down(&self, run: &Run) -> bool {
        let before = self.request.part(self.range().start..run.range.start).before(&ARTICLES);
        before.start_of(&RATHER_THAN, before.len()).is_some()
    }
}
