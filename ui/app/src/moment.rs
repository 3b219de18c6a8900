//! One action in full, for its expanded line and the timeline.

use ploy_runtime::event::{Event, Input, Reply, Step};
use ploy_runtime::ids::{CallId, Ticket};
use ploy_runtime::text::Lang;
use serde_json::{Value, json};

/// The action's detail with the list that Ploy had after it, and the tickets of the looks that it took.
pub fn detail(steps: &[Step], wanted: CallId, lang: Lang) -> (Value, Vec<Ticket>) {
    let mut detail = json!({ "changes": [], "view": "" });
    let (mut view, mut looks) = ("", Vec::new());
    for (step, event) in steps.iter().flat_map(|step| step.events.iter().map(move |event| (step, event))) {
        match event {
            Event::CallTaken { id, .. } if *id > wanted => break,
            Event::CallTaken { call, .. } => {
                looks.clear();
                detail["arguments"] = call.as_ref().map(|call| call.arguments()).into();
                detail["at"] = (step.at.0 / 1000).into();
            }
            Event::Received(Input::Replied(ticket, Reply::Saw(_) | Reply::SawSame)) => looks.push(*ticket),
            Event::ActionFinished(finish) => {
                view = if finish.view.0.is_empty() { view } else { &finish.view.0 };
                if finish.call == wanted {
                    detail["changes"] =
                        finish.changes.iter().map(|it| it.describe().get(lang).to_owned()).collect();
                    detail["told"] = finish.told.0.as_str().into();
                }
            }
            _ => {}
        }
    }
    detail["view"] = view.into();
    (detail, looks)
}
