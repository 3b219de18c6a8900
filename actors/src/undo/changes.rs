//! What a task changed, read from its conversation's steps.

use std::collections::BTreeMap;
use std::sync::Arc;

use ploy_journal::TaskRecord;
use ploy_runtime::action::Action;
use ploy_runtime::event::{Event, Finish, Input, Reply};
use ploy_runtime::ids::TaskId;
use ploy_runtime::machine::{State, evolve};
use ploy_runtime::screen::document::Document;
use ploy_runtime::screen::sheet::Cells;
use ploy_runtime::screen::{Observation, WindowKind};
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::tools::{Kind, Reversal, describe};
use ploy_runtime::words::{clip, quoted};

pub struct Change {
    /// The same in every undo of its task.
    pub id: String,
    /// The thing that changed, or the action if that has no inverse.
    pub what: Text,
    pub reversal: Result<Reversal, Text>,
    pub document: Document,
    /// The window as the action left it.
    pub left: Arc<Observation>,
}

/// In the order in which they were made. Later tasks count too, as they may have given a document another name.
pub fn changes(task: TaskId, conversation: &[TaskRecord]) -> Vec<Change> {
    let (mut state, mut changes, mut renaming) = (State::default(), Vec::new(), Renaming::default());
    for record in conversation {
        for (at, event) in
            record.steps.iter().flat_map(|step| step.events.iter().map(|event| (step.at, event)))
        {
            match event {
                Event::ActionFinished(finish) if record.id == task => {
                    add(&mut changes, task, &state, Some(finish))
                }
                _ => {}
            }
            renaming.track(event, &state, &mut changes);
            evolve(&mut state, at, event);
        }
        // It was killed in the middle of a call.
        if record.id == task {
            add(&mut changes, task, &state, None);
        }
    }
    changes
}

fn add(changes: &mut Vec<Change>, task: TaskId, state: &State, finish: Option<&Finish>) {
    let Some((action, inverse)) = state.inverse(finish) else { return };
    let left = state.latest_observation().cloned().unwrap_or_default();
    let reversals = inverse.map_or_else(|why| vec![Err(why)], |all| all.into_iter().map(Ok).collect());
    for (part, reversal) in reversals.into_iter().enumerate() {
        let element = reversal.as_ref().ok().and_then(Reversal::element);
        let document = element.map_or_else(|| Document::of(&left), |it| Document::around(it, &left));
        let what = match &reversal {
            Ok(Reversal::Files(_)) | Err(_) => describe(action),
            Ok(reversal) => within(reversal, &document),
        };
        let id = format!("undo {task} {}.{part}", finish.map_or(0, |it| it.call.0));
        changes.push(Change { id, what, reversal, document, left: left.clone() });
    }
}

impl Change {
    /// What is left to do of its cells, by a reading of them.
    pub fn sort_out(&self, read: &Cells, now: &Observation) -> Vec<Self> {
        let Ok(Reversal::Cells(cells)) = &self.reversal else { return Vec::new() };
        let parts = cells.sort_out(read, now);
        let is_one = parts.len() == 1;
        let part = |(cells, why): (_, Option<Text>)| {
            let reversal = Reversal::Cells(cells);
            let what = within(&reversal, &self.document);
            let id = if is_one { self.id.clone() } else { format!("{} {}", self.id, reversal.describe().en) };
            Self {
                id,
                what,
                reversal: why.map_or(Ok(reversal), Err),
                document: self.document.clone(),
                left: self.left.clone(),
            }
        };
        parts.into_iter().rev().map(part).collect()
    }
}

fn within(reversal: &Reversal, document: &Document) -> Text {
    let title = quoted(&clip(&document.window.title, 100));
    text!("{it} in {title}", "{it} em {title}", it = reversal.describe(), title = title)
}

/// Follows a document through the steps that may rename it: writing in it, and a dialog that saves it.
#[derive(Default)]
struct Renaming {
    /// The latest look at each window, by its process and id.
    latest: BTreeMap<(u32, u64), Arc<Observation>>,
    is_writing: bool,
    is_saving: bool,
}

impl Renaming {
    fn track(&mut self, event: &Event, state: &State, changes: &mut [Change]) {
        let kind = |screen: &Observation| screen.window.as_ref().map(|window| window.kind);
        match event {
            Event::ActionStarted { call, action: Action::Desktop(_), .. } => {
                self.is_writing = call.about().kind == Kind::Write;
                self.is_saving = match state.latest_observation().and_then(|it| kind(it)) {
                    Some(WindowKind::SaveFile) => true,
                    // It may ask about replacing a file, or about its format.
                    Some(WindowKind::Dialog) => self.is_saving,
                    _ => false,
                };
            }
            Event::ActionFinished(_) => self.is_writing = false,
            Event::TaskEnded { .. } => self.is_saving = false,
            Event::Received(Input::Replied(_, Reply::Saw(now))) => {
                let Some(window) = &now.window else { return };
                let before = self.latest.insert((now.app.pid, window.id.0), now.clone());
                if let Some(before) = before.filter(|_| self.is_writing || self.is_saving) {
                    changes.iter_mut().for_each(|change| change.document.follow(&before, now));
                }
            }
            _ => {}
        }
    }
}
