//! The port to the person's files, and to commands run on them.

use std::path::{Path, PathBuf};

use ploy_runtime::files::{
    Changed, FileAnswer, FileOperation, FileQuery, Format, KeptId, Mention, Scope, Stamp,
};
use ploy_runtime::secrets::SecretStore;
use ploy_runtime::text::Fault;

use crate::Stop;
use crate::model::Progress;

/// Which folder a task is to work in.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Folder {
    /// Given with the request.
    Given(PathBuf),
    /// Chosen in the app, or that of the task which this one undoes or repeats.
    Chosen(PathBuf),
    /// This process's current folder, unless that is the whole home folder or above it.
    Current,
    /// `Ploy` in Documents.
    #[default]
    Usual,
}

/// What a query or an operation may use.
pub struct FileJob<'a> {
    pub scope: &'a Scope,
    /// Holds a folder for each task, with the copies that undo it.
    pub kept: &'a Path,
    /// A text is concealed before it is cut or compared, since half a secret is no longer known for one.
    pub secrets: &'a mut SecretStore,
    pub progress: &'a (dyn Fn(Progress) + Sync),
    pub stop: &'a Stop,
}

/// Parses a document where it can be ended, and gives what the parser printed, and whether that is all of it.
pub type Parser = fn(Format, Vec<u8>, &Stop) -> Option<(Vec<u8>, bool)>;

/// Every path that it is given has been resolved and judged. It follows no link that has appeared in one since.
pub trait Workspace: Send + Sync {
    /// `own` is Ploy's own folder.
    fn scope(
        &self,
        folder: &Folder,
        own: &Path,
        mentions: &[Mention],
        attached: &[PathBuf],
    ) -> Result<Scope, Fault>;

    /// The answer, and a picture's PNG.
    fn answer(&self, query: &FileQuery, job: &mut FileJob) -> Result<(FileAnswer, Option<Vec<u8>>), Fault>;

    /// After a fault, nothing has changed. The copies are kept under `id`.
    fn perform(&self, operation: &FileOperation, id: KeptId, job: &mut FileJob) -> Result<Changed, Fault>;

    /// The bytes of this version of a file, for a page.
    fn bytes(&self, path: &str, stamp: Stamp, scope: &Scope) -> Result<Vec<u8>, Fault>;

    /// Saves a download in the working folder, as a new file that can't be run.
    fn save(&self, name: &str, bytes: &[u8], id: KeptId, job: &mut FileJob) -> Result<Changed, Fault>;
}

/// A computer with no files.
impl Workspace for () {
    fn scope(&self, _: &Folder, _: &Path, _: &[Mention], _: &[PathBuf]) -> Result<Scope, Fault> {
        Ok(Scope::default())
    }

    fn answer(&self, _: &FileQuery, _: &mut FileJob) -> Result<(FileAnswer, Option<Vec<u8>>), Fault> {
        Err(crate::faults::stopped())
    }

    fn perform(&self, _: &FileOperation, _: KeptId, _: &mut FileJob) -> Result<Changed, Fault> {
        Err(crate::faults::stopped())
    }

    fn bytes(&self, _: &str, _: Stamp, _: &Scope) -> Result<Vec<u8>, Fault> {
        Err(crate::faults::stopped())
    }

    fn save(&self, _: &str, _: &[u8], _: KeptId, _: &mut FileJob) -> Result<Changed, Fault> {
        Err(crate::faults::stopped())
    }
}
