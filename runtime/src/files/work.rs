//! What a conversation has read and changed on the disk, which is all that "Verified" rests on.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::checks;
use super::operation::{Changed, Command, Exit, FileOperation, KeptId};
use super::query::{FileAnswer, FileQuery, Format, Stamp};
use super::scope::{Access, Scope};
use crate::gate::Concern;
use crate::ids::CallId;
use crate::notes::{Note, Unchecked};
use crate::text::Text;

/// A task's notes name this many changes.
const MAX_NAMED: usize = 12;

#[derive(Clone, Debug, Default)]
pub struct Work {
    pub scope: Arc<Scope>,
    /// The version of each file that the model last read or wrote.
    seen: Arc<BTreeMap<String, Stamp>>,
    /// The calls that may have changed files, and why putting those back is sensitive.
    kept: Arc<BTreeMap<CallId, (KeptId, Option<Concern>)>>,
    /// The folder's own checks, from before anything in it was changed.
    checks: Arc<Vec<String>>,
    has_changed: bool,
    touched_tests: bool,
    /// Any file's text, a name or a command's output has reached the model.
    pub has_read: bool,
    /// Counts the operations that had an effect, so that a look after one is no repeat.
    pub revision: u32,
    /// The latest task's.
    named: Arc<Vec<Text>>,
    unnamed: u32,
    last_check: Option<LastCheck>,
}

#[derive(Clone, Debug)]
enum LastCheck {
    Passed(String),
    Failed(String),
}

impl Work {
    /// What was named or attached earlier in the conversation stays.
    pub fn begin_task(&mut self, scope: &Scope) {
        let joined = |earlier: &[String], new: &[String]| {
            earlier.iter().filter(|it| !new.contains(it)).chain(new).cloned().collect()
        };
        let (named, attached) =
            (joined(&self.scope.named, &scope.named), joined(&self.scope.attached, &scope.attached));
        if scope.working != self.scope.working {
            (self.checks, self.has_changed, self.touched_tests) = Default::default();
        }
        self.scope = Arc::new(Scope { named, attached, ..scope.clone() });
        (self.named, self.unnamed, self.last_check) = Default::default();
    }

    pub fn seen(&self, path: &str) -> Option<Stamp> {
        self.seen.get(path).copied()
    }

    pub fn kept(&self, call: CallId) -> Option<&(KeptId, Option<Concern>)> {
        self.kept.get(&call)
    }

    /// Whether a file is anything but one of the folder's own plain ones.
    pub fn is_foreign(&self, path: &str) -> bool {
        Format::of(path) != Format::Plain || self.scope.is_attached(path) || !self.scope.holds(path)
    }

    /// Takes in an answer, and says whether it showed more than the folder's own plain files.
    pub fn read(&mut self, query: &FileQuery, answer: &FileAnswer) -> bool {
        let checks = match answer {
            FileAnswer::Located(located) => Some(&located.checks),
            FileAnswer::Surveyed(survey) => Some(&survey.checks),
            _ => None,
        };
        if let Some(checks) = checks {
            self.checks = if self.has_changed { self.checks.clone() } else { Arc::new(checks.clone()) };
            return false;
        }
        self.has_read = true;
        match (query, answer) {
            (FileQuery::Read { path, .. }, FileAnswer::Read(contents)) => {
                Arc::make_mut(&mut self.seen).insert(path.clone(), contents.stamp);
                self.is_foreign(path)
            }
            (FileQuery::Read { path, .. } | FileQuery::Table { path, .. }, _) => self.is_foreign(path),
            (_, FileAnswer::Found(found)) => found.hits.iter().any(|hit| self.is_foreign(&hit.path)),
            _ => false,
        }
    }

    /// Until its result comes, an operation may have changed anything.
    pub fn start(&mut self, id: KeptId, operation: &FileOperation) {
        let concern =
            operation.written().into_iter().find_map(|path| self.scope.concern(path, Access::Write));
        Arc::make_mut(&mut self.kept).insert(id.call, (id, concern));
        self.has_changed |= !matches!(operation, FileOperation::Run(_));
    }

    pub fn start_download(&mut self, id: KeptId) {
        Arc::make_mut(&mut self.kept).insert(id.call, (id, None));
    }

    /// `changed` is `None` if nobody knows how it ended.
    pub fn finish(&mut self, command: Option<&Command>, changed: Option<&Changed>) {
        let Some(changed) = changed else {
            (self.has_changed, self.touched_tests, self.last_check) = (true, true, None);
            return;
        };
        self.has_read |= !changed.texts_shown().is_empty();
        let check = match (command, &changed.ran) {
            (Some(command), Some(ran)) => Some((&command.line, ran))
                .filter(|(line, _)| checks::is_one_of(line, &self.checks, &self.scope.working)),
            _ => None,
        };
        let has_effect = changed.total > 0 || changed.is_unknown;
        self.has_changed |= has_effect;
        self.revision += u32::from(has_effect);
        self.touched_tests |= check.is_none() && (changed.touches_tests || changed.is_unknown);
        match check {
            Some((line, ran)) if ran.exit == Exit::Status(0) && checks::ran_some(line, &ran.output) => {
                self.last_check = Some(LastCheck::Passed(line.clone()));
            }
            Some((line, _)) => self.last_check = Some(LastCheck::Failed(line.clone())),
            None if has_effect => self.last_check = None,
            None => {}
        }
        let named = Arc::make_mut(&mut self.named);
        self.unnamed += changed.count.saturating_sub(changed.changes.len() as u32);
        for change in &changed.changes {
            match change.describe(&self.scope) {
                told if named.contains(&told) => {}
                told if named.len() < MAX_NAMED => named.push(told),
                _ => self.unnamed += 1,
            }
            // What a command wrote, the model has yet to read.
            if let Some(stamp) = change.stamp.filter(|_| changed.ran.is_none()) {
                Arc::make_mut(&mut self.seen).insert(change.path.clone(), stamp);
            }
        }
    }

    pub fn is_verified(&self) -> bool {
        matches!(self.last_check, Some(LastCheck::Passed(_))) && !self.touched_tests
    }

    /// What the task changed, and how that stands with the folder's checks.
    pub fn notes(&self) -> Vec<Note> {
        let unchecked = |command: &String, why| Note::Unchecked { command: command.clone(), why };
        let standing = match &self.last_check {
            Some(LastCheck::Passed(command)) if self.touched_tests => {
                Some(unchecked(command, Unchecked::TestsChanged))
            }
            Some(LastCheck::Passed(command)) => Some(Note::Checked(command.clone())),
            Some(LastCheck::Failed(command)) => Some(unchecked(command, Unchecked::Failed)),
            None => self
                .checks
                .first()
                .filter(|_| !self.named.is_empty())
                .map(|it| unchecked(it, Unchecked::NotRun)),
        };
        let more = (self.unnamed > 0).then_some(Note::MoreFilesChanged(self.unnamed));
        self.named.iter().cloned().map(Note::FileChanged).chain(more).chain(standing).collect()
    }
}
