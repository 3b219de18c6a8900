//! Recording tasks as they run.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use ploy_runtime::event::Step;
use ploy_runtime::fault;
use ploy_runtime::ids::{TaskId, Ticket};
use ploy_runtime::stored::RULES_VERSION;
use ploy_runtime::text::Fault;

use crate::ahead::Pen;
use crate::codec::{self, StoredStep};
use crate::flaw::Flaw;
use crate::shelf::Shelf;
use crate::task::{Summary, TaskRecord, submission};
use crate::{faults, pictures};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Durability {
    /// On the disk itself, with every step before it. It survives a power cut.
    Synced,
    /// With the operating system. It survives the end of this process.
    Buffered,
}

/// The journal of one `PLOY_HOME`. Any number of processes may have one.
pub struct Journal {
    folder: PathBuf,
    /// The tasks that this process is running.
    pens: Mutex<BTreeMap<TaskId, Pen>>,
}

impl Journal {
    /// Touches nothing until it is used.
    pub fn new(home: &Path) -> Self {
        let folder = home.join("journal");
        Self { folder: std::path::absolute(&folder).unwrap_or(folder), pens: Mutex::default() }
    }

    /// Opens every task for reading, once no other process is doing so.
    pub fn shelf(&self) -> Result<Shelf, Fault> {
        Shelf::open(&self.folder).map_err(|error| self.fault(&error))
    }

    /// Stores the step whole, or not at all. The task counts as running until [`Self::put_away`].
    pub fn append(&self, task: TaskId, step: &Step, durability: Durability) -> Result<(), Fault> {
        let frame = codec::to_frame(&StoredStep::new(step, RULES_VERSION)).map_err(unstorable)?;
        let sync = durability == Durability::Synced;
        let written = match self.pens().entry(task) {
            Entry::Occupied(pen) => pen.into_mut().write(&frame, sync),
            Entry::Vacant(place) => {
                // The shelf stays open until the step is in, so that no reader finds a task with none.
                let shelf = self.shelf()?;
                let mut pen = take_pen(&shelf, task, step)?;
                pen.write(&frame, sync).map(|()| _ = place.insert(pen))
            }
        };
        written.map_err(|error| self.fault(&error))
    }

    /// Ends this process's tasks' time as running, and moves their steps into sled. If that fails they
    /// stay readable where they are, and are moved the next time.
    pub fn put_away(&self) -> Result<(), Fault> {
        self.pens().clear();
        self.shelf()?.put_away().map_err(|error| self.fault(&error))
    }

    /// Finds a task by its id, a unique prefix of it, or `last`.
    pub fn resolve(&self, name: &str) -> Result<TaskId, Fault> {
        self.shelf()?.resolve(name)
    }

    /// See [`Shelf::whole_conversation`].
    pub fn conversation(&self, task: TaskId) -> Result<Vec<TaskRecord>, Fault> {
        self.shelf()?.whole_conversation(task)
    }

    /// Gives a task's conversation and makes the task this process's to append to, if `check` agrees.
    /// No other process comes between the two.
    pub fn reopen(
        &self,
        task: TaskId,
        check: impl FnOnce(&[TaskRecord]) -> Result<(), Fault>,
    ) -> Result<Vec<TaskRecord>, Fault> {
        let (mut pens, shelf) = (self.pens(), self.shelf()?);
        let conversation = shelf.whole_conversation(task)?;
        check(&conversation)?;
        pens.insert(task, open_pen(&shelf, &shelf.summary(task)?)?);
        Ok(conversation)
    }

    /// Keeps the screenshot that came with the reply to `ticket`.
    pub fn keep_picture(&self, task: TaskId, ticket: Ticket, png: &[u8]) -> Result<(), Fault> {
        pictures::keep(&self.folder, task, ticket, png).map_err(|error| self.fault(&error))
    }

    fn pens(&self) -> MutexGuard<'_, BTreeMap<TaskId, Pen>> {
        self.pens.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn fault(&self, error: &io::Error) -> Fault {
        faults::disk(&self.folder, error)
    }
}

/// Opens the write-ahead file of a task that this process has not written to yet.
fn take_pen(shelf: &Shelf, task: TaskId, step: &Step) -> Result<Pen, Fault> {
    let base = match (shelf.find(task)?, submission(step)) {
        (None, Some(submission)) if submission.task == task => {
            let conversation = submission.conversation;
            if conversation != task && shelf.summary(conversation)?.imported {
                return Err(imported(conversation));
            }
            Summary::new(shelf.next_number()?, step.at, submission)
        }
        (None, _) => return Err(faults::unknown(&task.to_string())),
        (Some(_), Some(_)) => {
            return Err(fault!(
                "The journal already has a task {task}. Try again.",
                "O diário já tem uma tarefa {task}. Tenta de novo."
            ));
        }
        (Some(summary), None) => shelf.record(&summary)?.damage.map_or(Ok(summary), Err)?,
    };
    open_pen(shelf, &base)
}

fn open_pen(shelf: &Shelf, base: &Summary) -> Result<Pen, Fault> {
    let (task, path) = (base.id, shelf.ahead_path(base.id));
    let pen = match shelf.ahead.get(&task) {
        _ if base.imported => return Err(imported(task)),
        Some(ahead) if ahead.running => return Err(faults::running(task)),
        Some(ahead) => Pen::reopen(&path, ahead),
        None => Pen::create(&path, &codec::to_frame(base).map_err(unstorable)?),
    };
    pen.map_err(|error| shelf.fault(&error))
}

fn imported(task: TaskId) -> Fault {
    fault!(
        "Task {task} was imported, so it can be read and replayed but not continued. Start a new task.",
        "A tarefa {task} foi importada, por isso pode ser lida e reproduzida, mas não continuada. Começa uma tarefa nova."
    )
}

fn unstorable(flaw: Flaw) -> Fault {
    fault!(
        "A step can't be recorded: {why}. Try a shorter request or a smaller window.",
        "Não é possível registar um passo: {why}. Experimenta um pedido mais curto ou uma janela mais pequena.",
        why = flaw.describe()
    )
}
