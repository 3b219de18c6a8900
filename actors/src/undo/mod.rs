//! A task's inverses in the place of a model, the last change first. Its calls meet the gate as any model's do.

mod changes;
mod files;
mod search;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use ploy_journal::{Journal, RunState, TaskRecord};
use ploy_ports::{Folder, Model, Progress, Stop, Surroundings};
use ploy_runtime::event::{Driver, Outcome};
use ploy_runtime::gate::Approvals;
use ploy_runtime::ids::TaskId;
use ploy_runtime::model::{Data, Exchange, ModelInfo, Prompt, Turn, Utterance};
use ploy_runtime::notes::Note;
use ploy_runtime::route::Mode;
use ploy_runtime::screen::Observation;
use ploy_runtime::screen::sheet::Cells;
use ploy_runtime::text::{Fault, Lang, Text};
use ploy_runtime::tools::{RawCall, Reversal};
use ploy_runtime::{fault, text};

use self::changes::{Change, changes};
use self::search::{Search, shows};
use crate::task::{Start, TaskSpec, folder_of};

pub struct Undo {
    task: TaskId,
    request: String,
    folder: Folder,
    /// Those still to deal with, the next one last.
    changes: Vec<Change>,
    search: Search,
    /// The latest list of this run. The conversation's may be days old.
    screen: Option<Arc<Observation>>,
    last_call: Option<Purpose>,
    /// How the call that puts back the change in hand ended.
    outcome: Option<Outcome>,
    /// What a later change could not be taken off, so that no earlier one is: its window, and its name.
    blocked: BTreeSet<(u64, String)>,
    notes: Vec<Note>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Finding,
    Reading,
    Reversing,
}

/// Whether a conversation's task is one that the app offers to undo.
pub fn can_undo(record: &TaskRecord) -> bool {
    let has_acted = record
        .steps
        .iter()
        .filter_map(|step| step.intent())
        .any(|it| it.gesture().is_some_and(|it| !it.only_shows()))
        || files::has_changed_any(record);
    has_acted && undone_by(record).is_none() && check(record).is_ok()
}

fn undone_by(record: &TaskRecord) -> Option<TaskId> {
    if let Driver::Undo(task) = record.submission()?.driver { Some(task) } else { None }
}

fn check(record: &TaskRecord) -> Result<(), Fault> {
    let task = record.id;
    match record.state {
        _ if record.imported => Err(fault!(
            "Task {task} was imported. It can be read and replayed, but never acts on this computer.",
            "A tarefa {task} foi importada. Pode ser lida e reproduzida, mas nunca atua neste computador."
        )),
        RunState::Running => Err(fault!(
            "Task {task} is still running. Wait for it or stop it, and then undo it. `ploy stop` stops every task.",
            "A tarefa {task} ainda está em curso. Espera por ela ou para-a, e depois anula-a. `ploy stop` para todas."
        )),
        _ => Ok(()),
    }
}

impl Undo {
    /// Of a task in this home's journal. Undoing an undo is undoing its task again, which finds what is left to do.
    pub fn load(home: &Path, task: TaskId) -> Result<Self, Fault> {
        let conversation = Journal::new(home).conversation(task)?;
        let record = |task: TaskId| {
            let found = conversation.iter().find(|record| record.id == task);
            found.ok_or_else(|| {
                fault!("Task {task} is no longer in the journal.", "A tarefa {task} já não está no diário.")
            })
        };
        let record = record(undone_by(record(task)?).unwrap_or(task))?;
        check(record)?;
        let request = record.submission().map(|it| it.request.clone()).unwrap_or_default();
        let folder = record.submission().map(|it| folder_of(&it.scope)).unwrap_or_default();
        let (task, changes) = (record.id, changes(record.id, &conversation));
        let (search, screen, last_call, outcome, blocked, notes) = Default::default();
        Ok(Self { task, request, folder, changes, search, screen, last_call, outcome, blocked, notes })
    }

    /// That of the task to undo.
    pub fn request(&self) -> &str {
        &self.request
    }

    /// It goes on the task's conversation, so that forgetting that also forgets the texts that this puts back.
    pub fn spec(&self, approvals: Option<Approvals>, lang: Lang) -> TaskSpec {
        let request = text!("Undo", "Anular").get(lang).to_owned();
        // Files need no desktop.
        let is_in_an_app =
            |it: &Change| it.reversal.as_ref().is_ok_and(|it| !matches!(it, Reversal::Files(_)));
        let mode = Some(if self.changes.iter().any(is_in_an_app) { Mode::Computer } else { Mode::Code });
        let start = Start::New {
            request,
            mode,
            after: Some(self.task),
            folder: self.folder.clone(),
            attachments: Vec::new(),
        };
        TaskSpec { start, driver: Driver::Undo(self.task), approvals, lang }
    }

    fn take_in(&mut self, last: &Exchange, prompt: &Prompt) {
        let Some(purpose) = self.last_call.take() else { return };
        let before = self.screen.clone();
        if !last.view.is_empty() {
            self.screen.clone_from(&prompt.screen);
        }
        match (purpose, &last.data) {
            (Purpose::Reversing, Data::Changed(changed)) => {
                let what = self.changes.pop().map(|it| it.what).unwrap_or_default();
                return self.notes.extend(files::notes(what, changed, &prompt.scope));
            }
            (Purpose::Reversing, _) => {}
            (Purpose::Reading, Data::Cells(read)) => return self.sort_out(read),
            (Purpose::Finding, _) if last.outcome != Outcome::Refused => return,
            _ => return self.conclude(Err(not_done(last.outcome))),
        }
        (self.outcome, self.search) = (Some(last.outcome), Search::default());
        // A title may follow the text that was put back.
        if let (Some(before), Some(now), Outcome::Done) = (before, &self.screen, last.outcome) {
            self.changes.iter_mut().for_each(|change| change.document.follow(&before, now));
        }
    }

    fn sort_out(&mut self, read: &Cells) {
        let (Some(change), Some(now)) = (self.changes.last(), &self.screen) else { return };
        match change.sort_out(read, now) {
            parts if parts.is_empty() => self.conclude(Ok(Step::AsBefore)),
            parts => drop(self.changes.splice(self.changes.len() - 1.., parts)),
        }
    }

    /// The next call for the change in hand, or how it ends: put back, found as it was before, or neither.
    fn advance(&mut self, prompt: &Prompt) -> Result<Step, Text> {
        let Some(Change { id, reversal, document, left, .. }) = self.changes.last() else {
            return Ok(Step::Already);
        };
        let reversal = reversal.as_ref().map_err(Clone::clone)?;
        let was_sent =
            |it: &Exchange| it.plan == *id && matches!(it.outcome, Outcome::Done | Outcome::Unknown);
        match self.outcome {
            None if exchanges(prompt).any(was_sent) => return Ok(Step::Already),
            None | Some(Outcome::Done) => {}
            Some(Outcome::Failed) if matches!(reversal, Reversal::Files(_)) => return Err(files::no_copies()),
            Some(outcome) => return Err(not_done(outcome)),
        }
        if let Reversal::Files(_) = reversal {
            return Ok(Step::Call(reversal.call(left, left)?, Purpose::Reversing));
        }
        if reversal.things().into_iter().any(|it| self.blocked.contains(&(document.window.id.0, it))) {
            return Err(text!("A later change to it stays.", "Uma alteração posterior mantém-se."));
        }
        let Some(now) = self.screen.as_deref().filter(|now| shows(document, now)) else {
            let is_in_its_app = prompt.screen.as_ref().is_some_and(|it| it.app.pid == document.app.pid);
            let call = self.search.next(document, self.screen.as_deref(), is_in_its_app)?;
            return Ok(Step::Call(call, Purpose::Finding));
        };
        if let Some(call) = self.search.raise(document, now).filter(|_| reversal.needs_front(left)) {
            return Ok(Step::Call(call, Purpose::Finding));
        }
        match (self.outcome, reversal.is_reversed(left, now)) {
            (Some(_), Some(false)) => Err(text!(
                "Ploy tried, but it doesn't read back as it was. Check the screen.",
                "O Ploy tentou, mas não ficou como estava. Confirma no ecrã."
            )),
            (Some(_), _) => Ok(Step::Reversed),
            (None, is_reversed) => match reversal.call(left, now) {
                Err(_) if is_reversed == Some(true) => Ok(Step::AsBefore),
                Ok(call) if matches!(reversal, Reversal::Cells(it) if !it.is_checked) => {
                    Ok(Step::Call(call, Purpose::Reading))
                }
                call => Ok(Step::Call(call?, Purpose::Reversing)),
            },
        }
    }

    fn conclude(&mut self, end: Result<Step, Text>) {
        let Some(Change { what, reversal, document, .. }) = self.changes.pop() else { return };
        (self.outcome, self.search) = (None, Search::default());
        // What the person has put back themselves is their choice too.
        if matches!(end, Err(_) | Ok(Step::AsBefore)) {
            self.blocked
                .extend(reversal.iter().flat_map(Reversal::things).map(|it| (document.window.id.0, it)));
        }
        let loses_style = matches!(end, Ok(Step::Reversed)) && reversal.is_ok_and(|it| it.may_lose_style());
        let note = match end {
            Ok(Step::Reversed) => Note::Undone(what),
            Ok(_) => Note::AlreadyUndone(what),
            Err(why) => Note::NotUndone { what, why },
        };
        for note in [note].into_iter().chain(loses_style.then_some(Note::CheckTheStyle)) {
            if !self.notes.contains(&note) {
                self.notes.push(note);
            }
        }
    }

    fn answer(&self) -> Text {
        let has = |wanted: fn(&Note) -> bool| self.notes.iter().any(wanted);
        match (has(|it| matches!(it, Note::Undone(_))), has(|it| matches!(it, Note::NotUndone { .. }))) {
            (true, false) => text!("Every change was undone.", "Todas as alterações foram anuladas."),
            (true, true) => text!(
                "Some changes were undone, but not all.",
                "Algumas alterações foram anuladas, mas não todas."
            ),
            (false, true) => text!("Nothing was undone.", "Nada foi anulado."),
            (false, false) => text!("There is nothing to undo.", "Não há nada para anular."),
        }
    }
}

enum Step {
    Call(RawCall, Purpose),
    Reversed,
    /// An earlier undo has put it back.
    Already,
    /// Something else has.
    AsBefore,
}

fn exchanges(prompt: &Prompt) -> impl DoubleEndedIterator<Item = &Exchange> {
    prompt
        .turns
        .iter()
        .filter_map(|turn| if let Turn::Call(exchange) = &**turn { Some(exchange) } else { None })
}

fn not_done(outcome: Outcome) -> Text {
    match outcome {
        Outcome::Refused => text!("The action was refused.", "A ação foi recusada."),
        Outcome::Unknown => text!(
            "It may or may not have been put back. Check the screen.",
            "Pode ter sido reposto ou não. Confirma no ecrã."
        ),
        _ => text!(
            "It has been changed since, or the app didn't take the action.",
            "Houve uma alteração entretanto, ou a aplicação não aceitou a ação."
        ),
    }
}

impl Model for Undo {
    fn prepare(&mut self, _: &(dyn Fn(Progress) + Sync), _: &Stop) -> Result<ModelInfo, Fault> {
        let menus = self.changes.iter().any(|it| matches!(it.reversal, Ok(Reversal::Command { .. })));
        Ok(ModelInfo { menus, ..ModelInfo::default() })
    }

    fn reply(&mut self, prompt: &Prompt, _: &Surroundings) -> Result<Utterance, Fault> {
        if let Some(last) = exchanges(prompt).next_back() {
            self.take_in(last, prompt);
        }
        while let Some(id) = self.changes.last().map(|change| change.id.clone()) {
            match self.advance(prompt) {
                Ok(Step::Call(call, purpose)) => {
                    self.last_call = Some(purpose);
                    // By this a later undo, or this one after a resume, knows what not to do again.
                    let plan = if purpose == Purpose::Reversing { id } else { String::new() };
                    return Ok(Utterance { calls: vec![call], plan, ..Utterance::default() });
                }
                end => self.conclude(end),
            }
        }
        let text = self.answer().get(prompt.lang).to_owned();
        Ok(Utterance { text, notes: self.notes.clone(), ..Utterance::default() })
    }
}
