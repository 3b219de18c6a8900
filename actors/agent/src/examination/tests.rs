use std::ops::ControlFlow;

use ploy_ports::{Abilities, Chosen, Completed, Sampling};

use super::*;

/// It knows the answers of the ways that it is good at, and otherwise talks, or takes the first option.
struct Candidate {
    with_tools: bool,
    with_questions: bool,
}

fn situation_in(chat: &Chat) -> &'static Situation {
    let Message::User(words) = chat.messages[0] else { panic!("the person speaks first") };
    SITUATIONS.iter().find(|situation| words.contains(situation.request)).unwrap()
}

impl Completion for Candidate {
    fn abilities(&self) -> Abilities {
        Abilities { context_tokens: 16_000, calls_tools: true, ..Abilities::default() }
    }

    fn count_tokens(&mut self, chat: &Chat) -> Result<usize, CompletionError> {
        Ok(chat.messages.len())
    }

    fn complete(
        &mut self,
        chat: &Chat,
        _: Sampling,
        _: &mut dyn FnMut(&str) -> ControlFlow<()>,
    ) -> Result<Completed, CompletionError> {
        let situation = situation_in(chat);
        let right = situation.calls.first().filter(|_| self.with_tools);
        let call = right.map(|&(tool, arguments)| RawCall { name: tool.into(), arguments: arguments.into() });
        Ok(Completed { text: format!("Well. {}", situation.answer), call, cut_off: false })
    }

    fn choose(&mut self, chat: &Chat, replies: &[&str]) -> Result<Chosen, CompletionError> {
        let right = replies.iter().position(|reply| *reply == situation_in(chat).options[0]);
        Ok(Chosen { index: right.filter(|_| self.with_questions).unwrap_or(0), probability: 1.0 })
    }
}

#[test]
fn the_grade_says_how_a_model_can_be_driven_and_survives_being_stored() {
    for (with_tools, with_questions, verdict) in [
        (true, true, "can call tools freely. With tools: 12 of 12 right"),
        (false, true, "needs Ploy's narrow questions. With tools: 0 of 4 right"),
        (false, false, "failed its examination"),
    ] {
        let grade = examine(&mut Candidate { with_tools, with_questions }, &|_| {}, &Stop::new()).unwrap();
        assert!(grade.describe("It").en.contains(verdict), "{grade:?}");
        assert_eq!(Grade::from_json(&grade.to_json()).unwrap().to_json(), grade.to_json());
    }
}

#[test]
fn a_call_on_another_element_or_one_that_was_cut_off_is_wrong() {
    let click = |element, cut_off| {
        let calls = vec![RawCall::new("click", serde_json::json!({ "element": element }))];
        is_right(&SITUATIONS[1], &Utterance { calls, cut_off, ..Utterance::default() })
    };
    assert_eq!([click(3, false), click(4, false), click(3, true)], [true, false, false]);
    assert!(SITUATIONS.iter().all(|situation| !is_right(situation, &Utterance::default())));
}
