//! One recorded task, and where today's code decides it otherwise.

use std::panic::resume_unwind;
use std::thread;

use ploy_journal::TaskRecord;
use ploy_runtime::event::Step;
use ploy_runtime::ids::TaskId;
use ploy_runtime::machine::{State, decide};
use ploy_runtime::text::{Fault, Lang};
use ploy_runtime::view::JsonView;

use crate::difference::Difference;

/// Fewer steps than this are not worth a thread.
const SHORTEST_RUN: usize = 8;

/// One task, ready to be replayed. Its steps are numbered from 1.
pub struct Replay {
    /// What the conversation's earlier tasks left.
    pub(crate) start: State,
    pub record: TaskRecord,
    /// Damage to an earlier task. Without all of that one, this one can be read but not recomputed.
    earlier_damage: Option<Fault>,
}

impl Replay {
    /// `None` if the task is not in this conversation.
    pub fn new(conversation: Vec<TaskRecord>, task: TaskId) -> Option<Self> {
        let (mut start, mut earlier_damage) = (State::default(), None);
        for record in conversation {
            if record.id == task {
                return Some(Self { start, record, earlier_damage });
            }
            record.steps.iter().for_each(|step| start.apply(step));
            earlier_damage = earlier_damage.or(record.damage);
        }
        None
    }

    pub fn damage(&self) -> Option<&Fault> {
        self.earlier_damage.as_ref().or(self.record.damage.as_ref())
    }

    /// The first place where today's code decides otherwise than was recorded.
    pub fn first_difference(&self) -> Option<Difference> {
        // A step is decided from the recorded ones before it, so each core can check a run of its own.
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let length = self.record.steps.len().div_ceil(cores).max(SHORTEST_RUN);
        thread::scope(|scope| {
            let starts = (0..self.record.steps.len()).step_by(length);
            let runs: Vec<_> =
                starts.map(|start| scope.spawn(move || self.difference_among(start, length))).collect();
            runs.into_iter().find_map(|run| run.join().unwrap_or_else(|panic| resume_unwind(panic)))
        })
    }

    fn difference_among(&self, skipped: usize, length: usize) -> Option<Difference> {
        let mut state = self.start.clone();
        self.record.steps[..skipped].iter().for_each(|step| state.apply(step));
        self.comparable_steps().skip(skipped).take(length).find_map(|(number, (step, rules))| {
            let again = step.input().and_then(|input| decide(&state, step.at, input.clone()));
            state.apply(step);
            Difference::between(number, (step, rules), again.as_ref(), |recorded, again| recorded == again)
        })
    }

    /// The step that each event of `ploy journal show --json` belongs to, in the order of their `seq`.
    pub fn steps_of_events(&self) -> Vec<usize> {
        let mut view = JsonView::new(self.record.id, Lang::En);
        self.steps().flat_map(|(number, step)| std::iter::repeat_n(number, view.events(step).len())).collect()
    }

    pub(crate) fn steps(&self) -> impl Iterator<Item = (usize, &Step)> {
        (1..).zip(&self.record.steps)
    }

    pub(crate) fn comparable_steps(&self) -> impl Iterator<Item = (usize, (&Step, u32))> {
        (1..).zip(self.record.steps_with_rules()).take_while(|_| self.earlier_damage.is_none())
    }
}
