//! Faults planted in the rules or the disk, to show that the invariants can break.

use std::cell::Cell;

use ploy_runtime::card::{Answer, Card, option};
use ploy_runtime::event::{Event, Input, Need, Reply, Step};
use ploy_runtime::ids::{Ticket, Timestamp};
use ploy_runtime::machine::{State, decide};
use ploy_runtime::route::{Mode, Route};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mutant {
    TakesNobodyForYes,
    SkipsTheLookAfterACard,
    IgnoresRevocation,
    RetriesAfterACrash,
    DropsAStopWhileLooking,
    DropsFailures,
    DecidesByAnUnrecordedCoin,
    NeverSyncs,
    HidesAFailedWrite,
}

thread_local! {
    static COIN: Cell<bool> = const { Cell::new(false) };
}

/// The production `decide`, with this fault in it.
pub fn decide_with(
    mutant: Option<Mutant>,
    journal: &[Step],
    state: &State,
    at: Timestamp,
    input: Input,
) -> Option<Step> {
    let Some(mutant) = mutant else { return decide(state, at, input) };
    let (ticket, need) = state.need().unzip();
    match (mutant, &input, need) {
        (
            Mutant::TakesNobodyForYes,
            Input::Replied(ticket, Reply::Answered(Answer::Nobody)),
            Some(Need::Answer(Card::Approval(_))),
        ) => {
            decide(state, at, Input::Replied(*ticket, Reply::Answered(Answer::Option(option::ALLOW.into()))))
        }
        (Mutant::SkipsTheLookAfterACard, Input::Replied(_, Reply::Answered(_)), _) => {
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
        (Mutant::RetriesAfterACrash, Input::Resumed { .. }, Some(Need::Perform)) => {
            let again = Event::ActionContinued(journal.iter().rev().find_map(Step::intent)?.clone());
            let awaiting = Event::Awaiting(Ticket(ticket?.0 + 1), Need::Perform);
            Some(Step { at, events: vec![Event::Received(input), again, awaiting] })
        }
        (Mutant::IgnoresRevocation, Input::RulesChanged(_), _)
        | (Mutant::DropsAStopWhileLooking, Input::Stop(_), Some(Need::Look(_)))
        | (Mutant::DropsFailures, Input::Replied(_, Reply::Failed(_)), _) => None,
        (Mutant::DecidesByAnUnrecordedCoin, Input::Submitted(_), _) if COIN.replace(!COIN.get()) => {
            let mut step = decide(state, at, input)?;
            step.events[1] = Event::TaskStarted(Route::chosen(Mode::Chat));
            Some(step)
        }
        _ => decide(state, at, input),
    }
}
