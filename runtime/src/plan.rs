//! The plan of a model that calls tools: a checklist that it writes beside its calls. That costs no extra reply, and
//! stays in its context.

use crate::model::{PlanStep, Prompt, Turn, Utterance};
use crate::words::clip;

pub const INSTRUCTION: &str = "When a request takes several steps, write your plan beside your first call, as lines \
    like \"- [ ] step\". Whenever you finish a step, write the whole list again with \"- [x]\" for those that are done.";
const MAX_STEPS: usize = 30;
const MAX_STEP_CHARS: usize = 200;

fn step(line: &str) -> Option<PlanStep> {
    let (mark, text) =
        line.trim().strip_prefix(['-', '*'])?.trim_start().strip_prefix('[')?.split_once("] ")?;
    let done = mark.eq_ignore_ascii_case("x");
    (done || mark.trim().is_empty()).then(|| PlanStep { text: clip(text.trim(), MAX_STEP_CHARS), done })
}

fn steps(text: &str) -> Vec<PlanStep> {
    text.lines().filter_map(step).take(MAX_STEPS).collect()
}

/// What a reply says besides its checklist.
pub fn without_steps(text: &str) -> String {
    text.lines().filter(|line| step(line).is_none()).collect::<Vec<_>>().join("\n").trim().to_owned()
}

impl Utterance {
    /// Takes its checklist for the task's plan. In an answer only the plan's own steps count, since the person may have
    /// asked for a checklist.
    pub fn take_plan(&mut self, prompt: &Prompt) {
        let of_this_task = prompt.turns.iter().rev().take_while(|turn| !matches!(***turn, Turn::Answer(_)));
        let mut earlier = of_this_task.filter_map(|turn| match &**turn {
            Turn::Call(exchange) => Some(steps(&exchange.remark)),
            _ => None,
        });
        let (before, now) = (earlier.find(|it| !it.is_empty()).unwrap_or_default(), steps(&self.text));
        let is_the_plan = now.iter().map(|it| &it.text).eq(before.iter().map(|it| &it.text));
        if now.is_empty() || self.calls.is_empty() && !is_the_plan {
            return;
        }
        let rest = without_steps(&self.text);
        if self.calls.is_empty() && !rest.is_empty() {
            self.text = rest;
        }
        if now != before {
            self.steps = now;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_checklists_lines_are_steps() {
        let text = "First:\n- [ ] Open it\n  * [X] Save\n- [a link] here\n- plain\n- [ ] ";
        let found: Vec<_> = steps(text).into_iter().map(|it| (it.text, it.done)).collect();
        assert_eq!(found, [("Open it".into(), false), ("Save".into(), true)]);
        assert_eq!(without_steps(text), "First:\n- [a link] here\n- plain\n- [ ]");
    }

    #[test]
    fn a_checklist_that_is_the_answer_stays_there() {
        let mut said = Utterance { text: "Pack these:\n- [ ] Tent".into(), ..Utterance::default() };
        let before = said.clone();
        said.take_plan(&Prompt::default());
        assert_eq!(said, before);
    }
}
