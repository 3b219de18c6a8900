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

use crate::codec::{self, StoredStep};
use crate::flaw::Flaw;
use crate::locked::LockedJournal;
use crate::task::{Summary, TaskRecord, submission};
use crate::wal::WalWriter;
use crate::{disk, faults, kept, pictures};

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
    writers: Mutex<BTreeMap<TaskId, WalWriter>>,
}

impl Journal {
    /// Touches nothing until it is used.
    pub fn new(home: &Path) -> Self {
        let folder = home.join("journal");
        Self { folder: std::path::absolute(&folder).unwrap_or(folder), writers: Mutex::default() }
    }

    /// Opens every task for reading, once no other process is doing so. First finishes any forgetting that
    /// was cut short.
    pub fn lock(&self) -> Result<LockedJournal, Fault> {
        let mut locked = LockedJournal::open(&self.folder).map_err(|error| self.fault(&error))?;
        match locked.erase_forgotten() {
            Err(error) if disk::is_full(&error) => {
                tracing::warn!("forgotten tasks are not erased yet: {error}")
            }
            erased => erased.map_err(|error| self.fault(&error))?,
        }
        Ok(locked)
    }

    /// Stores the step whole, or not at all. The task counts as running until [`Self::checkpoint`].
    pub fn append(&self, task: TaskId, step: &Step, durability: Durability) -> Result<(), Fault> {
        let frame = codec::to_frame(&StoredStep::new(step, RULES_VERSION)).map_err(unstorable)?;
        let sync = durability == Durability::Synced;
        let written = match self.writers().entry(task) {
            Entry::Occupied(writer) => writer.into_mut().write(&frame, sync),
            Entry::Vacant(place) => {
                // The journal stays locked until the step is in, so that no reader finds a task with none.
                let locked = self.lock()?;
                let mut writer = start_writing(&locked, task, step)?;
                writer.write(&frame, sync).map(|()| _ = place.insert(writer))
            }
        };
        written.map_err(|error| self.fault(&error))
    }

    /// Ends this process's tasks' time as running, and moves their steps into the store. If that fails they
    /// stay readable where they are, and are moved the next time.
    pub fn checkpoint(&self) -> Result<(), Fault> {
        self.writers().clear();
        self.lock()?.checkpoint().map_err(|error| self.fault(&error))
    }

    /// Finds a task by its id, a unique prefix of it, or `last`.
    pub fn resolve(&self, name: &str) -> Result<TaskId, Fault> {
        self.lock()?.resolve(name)
    }

    /// See [`LockedJournal::whole_conversation`].
    pub fn conversation(&self, task: TaskId) -> Result<Vec<TaskRecord>, Fault> {
        self.lock()?.whole_conversation(task)
    }

    /// Gives a task's conversation and makes the task this process's to append to, if `check` agrees.
    /// No other process comes between the two.
    pub fn reopen(
        &self,
        task: TaskId,
        check: impl FnOnce(&[TaskRecord]) -> Result<(), Fault>,
    ) -> Result<Vec<TaskRecord>, Fault> {
        let (mut writers, locked) = (self.writers(), self.lock()?);
        let conversation = locked.whole_conversation(task)?;
        check(&conversation)?;
        writers.insert(task, open_writer(&locked, &locked.summary(task)?)?);
        Ok(conversation)
    }

    /// Keeps the screenshot that came with the reply to `ticket`.
    pub fn keep_picture(&self, task: TaskId, ticket: Ticket, png: &[u8]) -> Result<(), Fault> {
        pictures::keep(&self.folder, task, ticket, png).map_err(|error| self.fault(&error))
    }

    /// Where copies of files are kept, in a folder for each task. They go when it is forgotten.
    pub fn kept_folder(&self) -> PathBuf {
        self.folder.join(kept::FOLDER)
    }

    /// Keeps a file that came with a task's request, and gives its path.
    pub fn keep_attachment(
        &self,
        task: TaskId,
        index: usize,
        name: &str,
        bytes: &[u8],
    ) -> Result<PathBuf, Fault> {
        kept::attach(&self.folder, task, index, name, bytes).map_err(|error| self.fault(&error))
    }

    fn writers(&self) -> MutexGuard<'_, BTreeMap<TaskId, WalWriter>> {
        self.writers.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn fault(&self, error: &io::Error) -> Fault {
        faults::disk(&self.folder, error)
    }
}

/// Opens the write-ahead log of a task that this process has not written to yet.
fn start_writing(locked: &LockedJournal, task: TaskId, step: &Step) -> Result<WalWriter, Fault> {
    let base = match (locked.find(task)?, submission(step)) {
        (None, Some(submission)) if submission.task == task => {
            let conversation = submission.conversation;
            if conversation != task && locked.summary(conversation)?.imported {
                return Err(imported(conversation));
            }
            Summary::new(locked.next_number()?, step.at, submission)
        }
        (None, _) => return Err(faults::unknown(&task.to_string())),
        (Some(_), Some(_)) => {
            return Err(fault!(
                "The journal already has a task {task}. Try again.",
                "O diário já tem uma tarefa {task}. Tenta de novo."
            ));
        }
        (Some(summary), None) => locked.record(&summary)?.damage.map_or(Ok(summary), Err)?,
    };
    open_writer(locked, &base)
}

fn open_writer(locked: &LockedJournal, base: &Summary) -> Result<WalWriter, Fault> {
    let (task, path) = (base.id, locked.wal_path(base.id));
    let writer = match locked.wals.get(&task) {
        _ if base.imported => return Err(imported(task)),
        Some(wal) if wal.running => return Err(faults::running(task)),
        Some(wal) => WalWriter::reopen(&path, wal),
        None => WalWriter::create(&path, &codec::to_frame(base).map_err(unstorable)?),
    };
    writer.map_err(|error| locked.fault(&error))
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
