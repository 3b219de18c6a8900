//! What a finished task did, read from its steps.

use std::sync::Arc;

use ploy_runtime::action::{Action, Performed};
use ploy_runtime::event::{Event, Input, Outcome, Reply, Step};
use ploy_runtime::machine::{State, evolve};
use ploy_runtime::screen::Observation;
use ploy_runtime::text::Text;
use ploy_runtime::tools::{Call, Families, describe};
use ploy_runtime::web::{Page, Visit};

/// One action to do again, and what was there when it was first done.
pub struct Move {
    pub call: Call,
    pub action: Action,
    pub title: Text,
    /// The window that it acted on, or that it saw if it only looked.
    pub screen: Arc<Observation>,
    pub page: Arc<Page>,
    pub outcome: Outcome,
    /// Only part of its text was typed, so it can be neither made nor left out.
    pub was_cut_short: bool,
}

/// The calls that were done or that reached an app or a page. Questions are left out, since no model is
/// there to use an answer.
pub fn moves(mut state: State, steps: &[Step]) -> Vec<Move> {
    let (mut moves, mut in_hand, mut has_reached) = (Vec::new(), None, false);
    for (at, event) in steps.iter().flat_map(|step| step.events.iter().map(|event| (step.at, event))) {
        evolve(&mut state, at, event);
        match (event, &mut in_hand) {
            (Event::ActionStarted { call, action, .. }, _) if call.family().id() != Families::PERSON => {
                has_reached = false;
                in_hand = Some(Move {
                    call: call.clone(),
                    action: action.clone(),
                    title: describe(action),
                    screen: state.latest_observation().cloned().unwrap_or_default(),
                    page: state.latest_page().cloned().unwrap_or_default(),
                    outcome: Outcome::Done,
                    was_cut_short: false,
                });
            }
            (Event::Received(Input::Replied(_, reply)), Some(started)) => match reply {
                Reply::Performed(Performed::FrontChanged { typed: 1.. }) => {
                    (has_reached, started.was_cut_short) = (true, true);
                }
                Reply::Performed(Performed::Sent) => has_reached = started.action.gesture().is_some(),
                Reply::Visited(Visit::Shown(_) | Visit::Same) => has_reached = true,
                Reply::Saw(seen) if matches!(started.action, Action::Look(_) | Action::Wait { .. }) => {
                    started.screen = seen.clone();
                }
                _ => {}
            },
            (Event::ActionFinished(finish), _) => {
                let outcome = finish.outcome;
                let counts = matches!(outcome, Outcome::Done | Outcome::Unknown)
                    || (outcome == Outcome::Failed && has_reached);
                if let Some(made) = in_hand.take().filter(|_| counts) {
                    drop_first_try(&mut moves, &made);
                    moves.push(Move { outcome, ..made });
                }
            }
            _ => {}
        }
    }
    moves
}

/// A model that repeats an action of unknown outcome has seen that it didn't happen. Doing both could
/// send a message twice.
fn drop_first_try(moves: &mut Vec<Move>, again: &Move) {
    if let Some(last) = moves.iter().rposition(|it| it.action.has_effect())
        && (moves[last].outcome, &moves[last].title) == (Outcome::Unknown, &again.title)
        && moves[last].call.arguments()["text"] == again.call.arguments()["text"]
    {
        moves.remove(last);
    }
}
