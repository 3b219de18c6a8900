//! The actions that change files or run a command, and what came of them.

use serde::{Deserialize, Serialize};

use super::query::Stamp;
use super::scope::Scope;
use super::table::TableQuery;
use crate::ids::{CallId, TaskId};
use crate::text;
use crate::text::Text;
use crate::words::{clip, quoted};

/// A command can be undone in folders of up to this many files and bytes.
pub const MAX_KEPT_FILES: usize = 100_000;
pub const MAX_KEPT_BYTES: u64 = 1_000_000_000;

/// Its paths have been resolved and judged, and are opened without following any link.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FileOperation {
    /// `stamp` is the version that may be replaced, or `None` if there must be no file yet.
    Write {
        path: String,
        text: String,
        stamp: Option<Stamp>,
        diff: Option<String>,
    },
    Edit {
        path: String,
        old: String,
        new: String,
        all: bool,
        stamp: Option<Stamp>,
    },
    SaveTable {
        from: String,
        query: Box<TableQuery>,
        path: String,
        stamp: Option<Stamp>,
    },
    MakeFolder(String),
    /// Each source, and its new path.
    Move(Vec<(String, String)>),
    Copy(Vec<(String, String)>),
    Trash(Vec<String>),
    Run(Command),
    /// Puts back what an earlier call changed.
    Restore(KeptId),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Command {
    pub line: String,
    pub seconds: u32,
    pub network: bool,
    /// As the gate was told. A command never runs with less than its card promised.
    pub is_confined: bool,
    pub is_undoable: bool,
}

/// Names the copies that were kept of one call's changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KeptId {
    pub task: TaskId,
    pub call: CallId,
}

impl FileOperation {
    /// The paths that it names and may write.
    pub fn written(&self) -> Vec<&str> {
        match self {
            Self::Write { path, .. }
            | Self::Edit { path, .. }
            | Self::SaveTable { path, .. }
            | Self::MakeFolder(path) => {
                vec![path]
            }
            Self::Move(pairs) => pairs.iter().flat_map(|(from, to)| [from.as_str(), to]).collect(),
            Self::Copy(pairs) => pairs.iter().map(|(_, to)| to.as_str()).collect(),
            Self::Trash(paths) => paths.iter().map(String::as_str).collect(),
            Self::Run(_) | Self::Restore(_) => Vec::new(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Changed {
    /// The first of them, without caches and build output.
    pub changes: Vec<FileChange>,
    /// How many there are of those, and how many with the caches.
    pub count: u32,
    pub total: u32,
    /// The folders were too large to tell what changed.
    pub is_unknown: bool,
    /// A test, or what runs the tests, was changed.
    pub touches_tests: bool,
    /// Why it was done only in part.
    pub problem: Option<Text>,
    pub ran: Option<Ran>,
    /// Files that run later, which a command wrote and Ploy took back.
    pub taken_back: Vec<String>,
    /// What an undo left as it is, and why.
    pub left: Vec<(String, Text)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileChange {
    pub path: String,
    pub kind: ChangeKind,
    /// Of a text that isn't private.
    pub diff: String,
    pub stamp: Option<Stamp>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ChangeKind {
    Created,
    Modified,
    Removed,
    Trashed,
    MovedFrom(String),
    Restored,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ran {
    pub exit: Exit,
    /// Both of its outputs, without the middle if they are long.
    pub output: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Status(i32),
    TimedOut,
    Stopped,
}

impl Changed {
    /// The person's texts that its report shows the model, by where they come from.
    pub fn texts_shown(&self) -> Vec<(&str, Vec<String>)> {
        let is_from_the_disk =
            |it: &&FileChange| !it.diff.is_empty() && (it.kind != ChangeKind::Created || self.ran.is_some());
        let diffs = self.changes.iter().filter(is_from_the_disk).map(|it| (&*it.path, vec![it.diff.clone()]));
        diffs.chain(self.ran.iter().map(|it| ("$", vec![it.output.clone()]))).collect()
    }
}

impl FileChange {
    pub fn describe(&self, scope: &Scope) -> Text {
        let name = |path: &str| quoted(&clip(&scope.short(path), 200));
        let it = name(&self.path);
        match &self.kind {
            ChangeKind::Created => text!("Created {it}", "Criado: {it}", it = it),
            ChangeKind::Modified => text!("Changed {it}", "Alterado: {it}", it = it),
            ChangeKind::Removed => text!("Removed {it}", "Removido: {it}", it = it),
            ChangeKind::Trashed => text!("Moved {it} to the Trash", "Movido para o Lixo: {it}", it = it),
            ChangeKind::MovedFrom(from) => {
                text!("Moved {from} to {it}", "Movido: {from} para {it}", from = name(from), it = it)
            }
            ChangeKind::Restored => text!("Put back {it}", "Reposto: {it}", it = it),
        }
    }
}
