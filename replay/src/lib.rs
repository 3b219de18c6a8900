//! Recomputes a recorded task and explains where it differs.
//!
//! Each recorded input goes through the same `decide` that ran live, and what comes out is compared with
//! what was stored. Nothing here has a model, a display or a network to reach.

mod difference;
mod moment;
mod timeline;
mod what_if;

use ploy_journal::TaskRecord;
use ploy_runtime::event::Step;
use ploy_runtime::ids::TaskId;
use ploy_runtime::machine::{State, decide};
use ploy_runtime::text::{Fault, Lang};
use ploy_runtime::view::JsonView;

pub use self::difference::{Difference, Field};
pub use self::moment::Moment;
pub use self::timeline::{Entry, Party, seconds, tell};

/// One task, ready to be replayed. Its steps are numbered from 1.
pub struct Replay {
    /// What the conversation's earlier tasks left.
    start: State,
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
        let mut state = self.start.clone();
        self.comparable_steps().find_map(|(number, step)| {
            let again = step.input().and_then(|input| decide(&state, step.at, input.clone()));
            state.apply(step);
            Difference::between(number, step, again.as_ref(), |recorded, again| recorded == again)
        })
    }

    /// The step that each event of `ploy journal show --json` belongs to, in the order of their `seq`.
    pub fn steps_of_events(&self) -> Vec<usize> {
        let mut view = JsonView::new(self.record.id, Lang::En);
        self.steps().flat_map(|(number, step)| std::iter::repeat_n(number, view.events(step).len())).collect()
    }

    fn steps(&self) -> impl Iterator<Item = (usize, &Step)> {
        (1..).zip(&self.record.steps)
    }

    fn comparable_steps(&self) -> impl Iterator<Item = (usize, &Step)> {
        self.steps().take_while(|_| self.earlier_damage.is_none())
    }
}
