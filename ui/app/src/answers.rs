//! The answers that the sidebar's search looks through, with the messages that steered them. They are read at the
//! first search, off the app's thread.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::thread;

use ploy_journal::{Journal, RunState, Summary};
use ploy_runtime::event::Event;
use ploy_runtime::ids::TaskId;
use ploy_runtime::words::{clip, fold};

use crate::message::Message;

/// The latest so many tasks, and so much of each answer.
const MAX_TASKS: usize = 5_000;
const MAX_CHARS: usize = 20_000;
/// The journal is let go after each batch, so that no task waits long for it.
const BATCH: usize = 50;

pub struct Answers {
    read: BTreeMap<TaskId, String>,
    home: PathBuf,
    sender: Sender<Message>,
}

impl Answers {
    pub fn new(home: &Path, sender: Sender<Message>) -> Self {
        Self { read: BTreeMap::new(), home: home.to_owned(), sender }
    }

    /// In the form that [`fold`] gives.
    pub fn of(&self, task: TaskId) -> &str {
        self.read.get(&task).map_or("", String::as_str)
    }

    pub fn add(&mut self, answers: Vec<(TaskId, String)>) {
        self.read.extend(answers);
    }

    /// Reads those that it lacks, which then come as messages.
    pub fn fetch(&mut self, tasks: &[Summary]) {
        let is_wanted =
            |task: &&Summary| matches!(task.state, RunState::Ended(_)) && !self.read.contains_key(&task.id);
        let wanted: Vec<_> =
            tasks.iter().rev().take(MAX_TASKS).filter(is_wanted).map(|task| task.id).collect();
        if wanted.is_empty() {
            return;
        }
        self.read.extend(wanted.iter().map(|&task| (task, String::new())));
        let (journal, sender) = (Journal::new(&self.home), self.sender.clone());
        thread::spawn(move || {
            wanted
                .chunks(BATCH)
                .try_for_each(|batch| sender.send(Message::Answers(read(&journal, batch))).ok())
        });
    }
}

fn read(journal: &Journal, tasks: &[TaskId]) -> Vec<(TaskId, String)> {
    let Ok(locked) = journal.lock() else { return Vec::new() };
    let answer = |&task: &TaskId| {
        let record = locked.record(&locked.summary(task).ok()?).ok()?;
        let said = record.steps.iter().flat_map(|step| &step.events).filter_map(|event| match event {
            Event::Heeded(messages) => Some(messages.join("\n")),
            Event::TaskEnded { answer, .. } => Some(answer.0.clone()),
            _ => None,
        });
        Some((task, fold(&clip(&said.rev().collect::<Vec<_>>().join("\n"), MAX_CHARS))))
    };
    tasks.iter().filter_map(answer).collect()
}
