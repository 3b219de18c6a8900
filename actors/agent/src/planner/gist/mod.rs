//! Restates a roundabout request as plain steps, by what it names on screen.
//!
//! [`plan`](super::plan) reads a request by its verbs, and people have more verbs than any table. This
//! reads it the other way: it finds the labels and values in it, and then checks that the words around
//! each are only the small ones of asking. A word that nothing accounts for keeps a button from being pressed.

mod clause;
mod cues;
mod filling;
mod marks;
mod pressing;
mod writing;

use std::ops::Range;

use ploy_runtime::screen::Role;
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::tools::Call;
use serde::{Deserialize, Serialize};

use self::clause::{Clause, clauses};
pub use self::cues::AFTER;
use self::cues::{ANOTHER_TIME, BEFORE, DOUBT, NEXT, NOT};
use self::marks::{Mark, Marker, Run};
use super::conditions::starts_with_a_delay;
use super::controls::controls;
use super::desktop::StepOnScreen;
use super::sentence::{Sentence, quoted};
use super::verbs::Verb;

/// A longer request is mostly dictation.
const MAX_WORDS: usize = 120;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Gist {
    /// A request in plain steps. Each label and value in it is one quotation, so none can add a step.
    pub steps: String,
    /// Clauses that were left out although they may have been orders.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub passed_over: Vec<String>,
    /// Every word is accounted for, so this is a better reading than any by verbs alone.
    #[serde(skip)]
    pub is_sure: bool,
}

pub enum Read {
    Gist(Gist),
    /// The request names a tab that isn't showing. This turns to it.
    OnAnotherTab(Call),
}

struct Reading<'a> {
    scene: &'a StepOnScreen<'a>,
    request: &'a Sentence,
    marker: &'a Marker<'a>,
    clauses: &'a [Clause<'a>],
    /// The words that are some step's value.
    taken: Vec<Range<usize>>,
    gist: Gist,
}

/// `None` if this reading makes nothing more of the request than its verbs do.
pub fn read(scene: &StepOnScreen, request: &Sentence) -> Option<Read> {
    if request.len() > MAX_WORDS {
        return None;
    }
    let controls = controls(scene.screen);
    let marker = Marker::new(scene, &controls, request);
    let clauses = clauses(request, scene.task.lang, marker.runs());
    let gist = Gist { is_sure: true, ..Gist::default() };
    let mut reading = Reading { scene, request, marker: &marker, clauses: &clauses, taken: Vec::new(), gist };
    if let Some(tab) = reading.hidden_tab() {
        return Some(Read::OnAnotherTab(tab));
    }
    let steps = reading.steps()?;
    let steps: Vec<&str> = steps.iter().map(|step| step.get(scene.task.lang)).collect();
    let steps = steps.join(text!(", then ", ", depois ").get(scene.task.lang));
    Some(Read::Gist(Gist { steps, ..reading.gist }))
}

impl Reading<'_> {
    fn is_taken(&self, run: &Run) -> bool {
        self.taken.iter().any(|taken| taken.contains(&run.range.start))
    }

    fn is_in_doubt(&self) -> bool {
        self.clauses.iter().any(|clause| {
            DOUBT.occurs_in(&[clause.opener, &clause.cues].concat())
                || (starts_with_a_delay(&clause.words()) && !clause.is_remark())
        })
    }

    fn hidden_tab(&self) -> Option<Call> {
        let clauses = self.clauses.iter().filter(|clause| !clause.is_negated() && !self.is_in_doubt());
        clauses.flat_map(|clause| &clause.runs).find_map(|run| {
            let Mark::Controls(controls) = &run.mark else { return None };
            let [tab] = controls[..] else { return None };
            let is_hidden = tab.role == Some(Role::Tab);
            (is_hidden && !self.scene.has_tried(&tab.call)).then(|| tab.call.clone())
        })
    }

    /// The steps for one clause's labels, in the order that they were said.
    fn steps_in(&mut self, index: usize) -> Vec<Text> {
        let (clause, mut steps) = (&self.clauses[index], Vec::new());
        for run in &clause.runs {
            if let Mark::Field(field) = run.mark {
                steps.extend(self.fill(index, run, field).map(|step| (run.range.start, step)));
            }
        }
        for run in &clause.runs {
            match &run.mark {
                Mark::Controls(controls)
                    if controls[0].role != Some(Role::Tab) && !self.is_a_verb(clause, run) =>
                {
                    steps.extend(self.press(index, run, controls).map(|step| (run.range.start, step)));
                }
                _ => {}
            }
        }
        steps.sort_by_key(|(start, _)| *start);
        let steps: Vec<Text> = steps.into_iter().map(|(_, step)| step).collect();
        if steps.is_empty() { Vec::from_iter(self.dictation(index)) } else { steps }
    }

    fn opening(&self, clause: &Clause) -> Option<Text> {
        let app = clause.runs.iter().find(|run| matches!(run.mark, Mark::App))?;
        let name = self.request.part(app.range.clone()).written();
        (!self.scene.is_in_use(&name) && !clause.is_negated()).then(|| text!("open {name}", "abre {name}"))
    }

    fn steps(&mut self) -> Option<Vec<Text>> {
        let clauses = self.clauses;
        let found: Vec<Vec<Text>> = (0..clauses.len()).map(|index| self.steps_in(index)).collect();
        let is_dictated = !self.taken.is_empty();
        let (mut steps, mut first) = (Vec::new(), 0);
        if found.iter().all(Vec::is_empty)
            && let Some((step, end)) = self.composition()
        {
            (steps, first, self.gist.is_sure) = (vec![step], end, false);
        } else if self.is_in_doubt() {
            return None;
        }
        let writes = first > 0 || is_dictated;
        let mut openings = clauses.iter().filter(|clause| writes || clause.is_bare());
        let opening = openings.find_map(|clause| self.opening(clause));
        self.gist.is_sure &= opening.is_none();
        // "Book a flight and click OK" has two orders, whatever the first one's verb.
        let is_joined = |next: usize| {
            clauses.get(next).is_some_and(|clause| {
                NEXT.occurs_in(clause.opener) && (!found[next].is_empty() || !clause.is_remark())
            })
        };
        for (index, (clause, found)) in clauses.iter().zip(found.clone()).enumerate().skip(first) {
            let comes_first = AFTER.places(clause.opener).any(|place| place.end == clause.opener.len());
            if BEFORE.occurs_in(clause.opener) && !found.is_empty() && steps.is_empty() {
                return None;
            }
            // "Once archived" only looks like a button's name.
            if comes_first && clause.names_a_button() && !clause.presses() {
                return None;
            }
            if !found.is_empty() {
                // "Save, once you have put Ana in the name."
                let at = if comes_first && index > 0 { steps.len().saturating_sub(1) } else { steps.len() };
                steps.splice(at..at, found);
                continue;
            }
            let is_used = clause.runs.iter().any(|run| self.is_taken(run));
            match clause.verb() {
                _ if is_used => {}
                // "But not yet."
                _ if clause.calls_off() && index > 0 && !clause.asks() => return None,
                // In "raise the one in the office", the row's button was not found.
                _ if clause.is_bare()
                    && !(self.names_a_row(clause)
                        && clause.verb().is_some_and(|(verb, _)| verb != Verb::Read)
                        && steps.is_empty()) => {}
                _ if comes_first => return None,
                _ if clause.refrains()
                    || NOT.starts(&clause.cues)
                    || clause.cues.get(1).is_some_and(|word| word == "t") => {}
                Some((verb, start)) if verb != Verb::Read => {
                    // The rest is left to its verbs, which know where a dictated text ends.
                    let is_new = index > 0 || opening.is_some();
                    steps.push(is_new.then(|| Text::verbatim(self.request.part(start..).written()))?);
                    self.gist.is_sure = false;
                    break;
                }
                // "Set the name to Ana and the colour to red."
                _ if NEXT.occurs_in(clause.opener) && !steps.is_empty() => return None,
                _ if clause.is_remark() && !clause.gives_a_value() => {}
                _ if !clause.is_remark()
                    && (clause.names_a_button()
                        || clause.says(&ANOTHER_TIME)
                        || is_joined(index + 1)
                        || self.may_qualify(index)) =>
                {
                    return None;
                }
                _ => {
                    self.gist.passed_over.push(clause.words().written());
                    self.gist.is_sure = false;
                }
            }
        }
        (!steps.is_empty()).then(|| opening.into_iter().chain(steps).collect())
    }

    /// Whether a clause runs on into a press, so that it may say when to press: "at five, click Send".
    fn may_qualify(&self, index: usize) -> bool {
        let is_apart = |next: &Clause| {
            next.opener.iter().any(|word| matches!(word.as_str(), "." | "!" | "?" | "so" | "isso"))
        };
        self.clauses.get(index + 1).filter(|next| !is_apart(next)).is_some_and(|next| {
            next.names_a_button()
                || matches!(next.verb(), Some((Verb::Press | Verb::Command | Verb::Clear, _)))
        })
    }
}
