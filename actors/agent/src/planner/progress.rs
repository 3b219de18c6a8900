//! Works through a plan on the desktop, one call at a time.
//!
//! Beside each call is where in the plan to go on from, so a resumed task needs nothing but its record.

use ploy_ports::{Completion, CompletionError};
use ploy_runtime::event::Outcome;
use ploy_runtime::model::{Exchange, Utterance};
use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Observation, Role, Visibility};
use ploy_runtime::text;
use ploy_runtime::tools::{Call, Click, Observe, SetValue, TypeText, parse};
use ploy_runtime::words::{clip, one_line};
use serde_json::json;

use super::conclusion::conclusion;
use super::controls::{Control, controls};
use super::desktop::{
    Move, StepOnScreen, admission, failure, names_an_app, not_understood, only_looks, shows_a_tip,
};
use super::gist::{self, Gist, Read};
use super::plan::Planner;
use super::plan_step::PlanStep;
use super::research::Finding;
use super::sentence::{QUOTE, Sentence};
use super::task::{Task, plan_entry, planned};
use super::tidying::tidied;
use super::verbs::Verb;

/// The entry of the recorded plan that holds a call's place in the plan and the place to go on from.
const BOOKMARK: &str = "step";
/// The entry beside the first call of a plan that restates the request.
const RESTATED: &str = "restated";

/// A restated plan may leave its end to the verbs, and that may need restating in turn.
const MAX_RESTATINGS: usize = 3;

static THERE: Phrases = Phrases::new("there, here, la, ai, aqui");

/// A step's index, and a part of that step.
type Place = (usize, usize);

fn bookmark(exchange: &Exchange) -> Option<[Place; 2]> {
    plan_entry(exchange, BOOKMARK)
}

/// A wait that ran out, an option that a select lacks, and a call on an element that a tip has just covered
/// change nothing.
fn may_fail(exchange: &Exchange, screen: Option<&Observation>) -> bool {
    let is_aimed =
        matches!(exchange.call, Some(Call::Click(_) | Call::TypeText(TypeText { element: Some(_), .. })));
    exchange.outcome == Outcome::Failed
        && (only_looks(exchange)
            || matches!(exchange.call, Some(Call::SetValue(_)))
            || (is_aimed && screen.is_some_and(shows_a_tip)))
}

struct Progress<'a> {
    task: &'a Task<'a>,
    planner: &'a Planner<'a>,
    steps: Vec<PlanStep>,
    /// Each restating so far. The last one gives the steps.
    gists: Vec<Gist>,
    /// The calls that were made for these steps.
    calls: &'a [&'a Exchange],
    place: Place,
}

pub fn reply(
    task: &Task,
    planner: &Planner,
    steps: Vec<PlanStep>,
    finding: Option<&Finding>,
    model: &mut dyn Completion,
) -> Result<Utterance, CompletionError> {
    let all: Vec<&Exchange> = task.calls.iter().copied().filter(|call| bookmark(call).is_some()).collect();
    let gists: Vec<Gist> = all.iter().filter_map(|call| plan_entry(call, RESTATED)).collect();
    let calls =
        &all[all.iter().rposition(|call| plan_entry::<Gist>(call, RESTATED).is_some()).unwrap_or(0)..];
    let steps = gists.last().map_or(steps, |gist| planner.plan(&gist.steps));
    let place = match calls.last().and_then(|last| Some((last, bookmark(last)?))) {
        None => (0, 0),
        Some((last, [_, then])) if last.outcome == Outcome::Done => then,
        Some((last, [at, _])) if may_fail(last, task.prompt.screen.as_deref()) => at,
        Some((last, [(index, _), _])) => return Ok(task.answer(&admission(steps.get(index), &failure(last)))),
    };
    let has_seen = all.iter().any(|call| call.outcome == Outcome::Done);
    let unseen = Observation { visibility: Visibility::NotRunning, ..Observation::default() };
    let screen = task.prompt.screen.as_deref().filter(|_| has_seen).unwrap_or(&unseen);
    let mut progress = Progress { task, planner, steps, gists, calls, place };
    if let Some(utterance) = progress.next(screen, finding, model)? {
        return Ok(utterance);
    }
    let acted = all.iter().any(|call| !only_looks(call));
    let told = finding
        .map_or_else(|| conclusion(&progress.steps, screen, acted, model), |found| Ok(found.told()))?;
    let passed_over = progress.gists.iter().flat_map(|gist| &gist.passed_over).map(|clause| {
        let clause = clip(&one_line(clause), 80);
        text!("I took “{clause}” for a remark.", "Tomei «{clause}» por um comentário.")
    });
    let is_chosen = |call: &Call| all.iter().any(|done| done.call.as_ref() == Some(call));
    let blind =
        controls(screen).into_iter().filter(|control| control.hides_its_state && is_chosen(&control.call));
    let blind = blind.map(|Control { name, .. }| {
        text!(
            "The app doesn't say whether “{name}” is on, so I only switched it over.",
            "A aplicação não diz se «{name}» está ligado, por isso apenas o comutei."
        )
    });
    Ok(task.answer(&passed_over.chain(blind).fold(told, |told, more| told.then(more))))
}

impl Progress<'_> {
    /// The next call, or an admission. `None` once every step is done.
    fn next(
        &mut self,
        screen: &Observation,
        finding: Option<&Finding>,
        model: &mut dyn Completion,
    ) -> Result<Option<Utterance>, CompletionError> {
        let (task, planner) = (self.task, self.planner);
        let (mut is_fresh, mut may_restate) = (false, finding.is_none() && self.gists.len() < MAX_RESTATINGS);
        while let Some(step) = self.steps.get(self.place.0) {
            let (index, part) = self.place;
            let opens = names_an_app(planner, step);
            if self.calls.is_empty()
                && !is_fresh
                && (!opens || (step.implied && task.prompt.screen.is_some()))
            {
                let look = Call::Observe(Observe::default());
                return Ok(Some(self.send(&look, self.place, false)));
            }
            let tried = self.tried();
            let scene = StepOnScreen { task, planner, step, part, screen, tried: &tried, finding };
            if let Some(call) = self.steps.get(index + 1).and_then(|next| scene.with_next(next)) {
                return Ok(Some(self.send(&call, (index + 2, 0), is_fresh)));
            }
            let moved = scene.decide(model)?;
            let read = (may_restate && !opens).then(|| self.better_reading(&scene, &moved)).flatten();
            let (call, then) = match (read, moved) {
                (Some(Read::Gist(gist)), _) => {
                    (self.steps, self.calls, self.place) = (planner.plan(&gist.steps), &[], (0, 0));
                    (is_fresh, may_restate) = (true, false);
                    self.gists.push(gist);
                    continue;
                }
                (Some(Read::OnAnotherTab(call)), _) | (None, Move::First(call)) => (call, self.place),
                (None, Move::Last(call)) => (call, (index + 1, 0)),
                (None, Move::More(call)) => (call, (index, part + 1)),
                (None, Move::Miss(reason)) => return Ok(Some(task.answer(&admission(Some(step), &reason)))),
                (None, Move::Skip) => {
                    self.place = (index, part + 1);
                    continue;
                }
                (None, Move::Done) => {
                    self.place = (index + 1, 0);
                    continue;
                }
            };
            return Ok(Some(self.send(&call, then, is_fresh)));
        }
        Ok(None)
    }

    fn request(&self) -> &str {
        self.gists.last().map_or(self.task.request, |gist| &gist.steps)
    }

    /// The calls already made for this very part, the latest first.
    fn tried(&self) -> Vec<&Exchange> {
        let here =
            self.calls.iter().rev().take_while(|call| bookmark(call).is_some_and(|[at, _]| at == self.place));
        here.copied()
            .filter(|call| !matches!(call.call, Some(Call::Observe(Observe { app: None, window: None, .. }))))
            .collect()
    }

    /// Where the words start that no call has been made for. `None` in the middle of a step or a clause.
    fn unread(&self) -> Option<usize> {
        let acted = self.calls.iter().filter(|call| call.outcome == Outcome::Done && !only_looks(call));
        let (index, part) = acted
            .filter_map(|call| bookmark(call))
            .rfind(|[at, then]| at != then)
            .map_or((0, 0), |[_, then]| then);
        let start = self.steps.get(index)?.start;
        let is_shared = |done: &PlanStep| done.start == start && !names_an_app(self.planner, done);
        let is_restated = !self.gists.is_empty() && index == 0;
        (part == 0 && !is_restated && !self.steps[..index].iter().any(is_shared)).then_some(start)
    }

    /// What the rest of the request comes to by its labels, if its verbs gave a poor move.
    fn better_reading(&self, scene: &StepOnScreen, moved: &Move) -> Option<Read> {
        let is_a_miss = self.is_a_miss(moved);
        let start = self
            .unread()
            .filter(|_| scene.answer().is_none() && (is_a_miss || self.is_doubtful(moved, scene.screen)))?;
        gist::read(scene, &tidied(self.request()).part(start..)).filter(|read| match read {
            Read::Gist(gist) => is_a_miss || gist.is_sure,
            Read::OnAnotherTab(tab) => is_a_miss || matches!(moved, Move::More(call) if call == tab),
        })
    }

    /// Whether reading the step by its verb came to nothing, or only to a guess.
    fn is_a_miss(&self, moved: &Move) -> bool {
        let is_last = self.place.0 + 1 == self.steps.len();
        match moved {
            Move::Miss(_) | Move::First(Call::AskPerson(_) | Call::Wait(_)) => true,
            // No app has that name, and the task machine would offer others.
            Move::Last(Call::OpenApp(_)) => true,
            Move::Done => is_last && matches!(self.steps[self.place.0].verb, Verb::Read | Verb::Refrain),
            _ => false,
        }
    }

    /// Whether the move is one that a misread step tends to give.
    fn is_doubtful(&self, moved: &Move, screen: &Observation) -> bool {
        let step = &self.steps[self.place.0];
        let is_reordered = gist::AFTER.occurs_in(&tidied(self.request()).words);
        self.gists.is_empty()
            && match moved {
                _ if is_reordered || step.verb == Verb::Search => true,
                Move::Last(call) | Move::More(call) => match call {
                    Call::TypeText(TypeText { text, .. }) | Call::SetValue(SetValue { value: text, .. }) => {
                        let text = Sentence::read(text);
                        text.items().len() > 1
                            || text.trimmed().start_of(&THERE, text.trimmed().len()).is_some()
                            || text.position(QUOTE).or(text.position(":")).is_some()
                    }
                    Call::Click(Click { element, .. }) => screen.numbered(*element).is_some_and(|it| {
                        it.role == Role::Menu || step.verb == Verb::Unknown || matches!(moved, Move::More(_))
                    }),
                    Call::ChooseMenu(_) => matches!(moved, Move::More(_)) && step.verb == Verb::Unknown,
                    _ => false,
                },
                _ => false,
            }
    }

    fn send(&self, call: &Call, then: Place, is_fresh: bool) -> Utterance {
        let prompt = self.task.prompt;
        // A request's words may still make an argument that the tool refuses, such as an empty name.
        if parse(&call.to_raw(), prompt.families, prompt.platform).is_err() {
            return self.task.answer(&admission(self.steps.get(self.place.0), &not_understood()));
        }
        let mut plan = json!({ BOOKMARK: [self.place, then] });
        if is_fresh {
            plan[RESTATED] = json!(self.gists.last());
        }
        planned(call, &plan)
    }
}
