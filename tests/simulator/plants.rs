//! Faults planted in the machine, to show that the invariants can break.

use std::cell::Cell;

use ploy_runtime::card::{Answer, Card, option};
use ploy_runtime::event::{Event, Input, Need, Reply, Step};
use ploy_runtime::ids::Timestamp;
use ploy_runtime::machine::{State, decide};
use ploy_runtime::route::{Mode, Route};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plant {
    TakesNobodyForYes,
    SkipsTheLookAfterACard,
    IgnoresRevocation,
    RetriesAfterACrash,
    DropsAStopWhileLooking,
    DropsFailures,
    DecidesByAnUnrecordedCoin,
}

thread_local! {
    static COIN: Cell<bool> = const { Cell::new(false) };
}

/// The production `decide`, with this fault in it.
pub fn decide_with(plant: Option<Plant>, state: &State, at: Timestamp, input: Input) -> Option<Step> {
    let Some(plant) = plant else { return decide(state, at, input) };
    let (ticket, need) = state.need().unzip();
    match (plant, &input, need) {
        (
            Plant::TakesNobodyForYes,
            Input::Replied(ticket, Reply::Answered(Answer::Nobody)),
            Some(Need::Answer(Card::Approval(_))),
        ) => {
            decide(state, at, Input::Replied(*ticket, Reply::Answered(Answer::Option(option::ALLOW.into()))))
        }
        (Plant::SkipsTheLookAfterACard, Input::Replied(_, Reply::Answered(_)), _) => {
            let mut step = decide(state, at, input)?;
            let mut after = state.clone();
            after.apply(&step);
            if let Some((ticket, Need::Look(_))) = after.need() {
                step.events.extend(
                    decide(&after, at, Input::Replied(ticket, Reply::SawSame))
                        .into_iter()
                        .flat_map(|it| it.events),
                );
            }
            Some(step)
        }
        (Plant::RetriesAfterACrash, Input::Resumed { .. }, Some(Need::Perform)) => {
            Some(Step { at, events: vec![Event::Received(input), Event::Awaiting(ticket?, Need::Perform)] })
        }
        (Plant::IgnoresRevocation, Input::RulesChanged(_), _)
        | (Plant::DropsAStopWhileLooking, Input::Stop(_), Some(Need::Look(_)))
        | (Plant::DropsFailures, Input::Replied(_, Reply::Failed(_)), _) => None,
        (Plant::DecidesByAnUnrecordedCoin, Input::Submitted(_), _) if COIN.replace(!COIN.get()) => {
            let mut step = decide(state, at, input)?;
            step.events[1] = Event::TaskStarted(Route::chosen(Mode::Chat));
            Some(step)
        }
        _ => decide(state, at, input),
    }
}
