//! What every actor of a task is started with. None of it changes.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use ploy_ports::{Desktop, Progress, Stop, Workspace};
use ploy_runtime::apps::Catalogue;
use ploy_runtime::event::{Reply, Status, Step};
use ploy_runtime::text::{Fault, Lang, Text};

use crate::protocol::Unrecorded;

/// What a task tells its front end.
pub enum Notification {
    /// A step that is now in the journal.
    Step(Step),
    Progress(Progress),
    /// Something that changed nothing, such as a bad answer.
    Warning(Text),
    /// The last one: how the task ended, `None` if it was set aside, or why it could not go on.
    Over(Result<Option<Status>, Fault>),
}

pub(crate) struct Environment {
    pub home: PathBuf,
    pub lang: Lang,
    pub desktop: Arc<dyn Desktop>,
    pub workspace: Box<dyn Workspace>,
    /// The journal's folder for copies of files.
    pub kept: PathBuf,
    /// Trips when the task is stopped, and when it is over.
    pub stop: Stop,
    pub tell: Box<dyn Fn(Notification) + Send + Sync>,
}

impl Environment {
    /// Why the desktop says that Ploy has no access.
    pub fn lack_of_access(&self) -> Reply {
        if self.desktop.awaits_consent() { Reply::NoConsent } else { Reply::NoAccess }
    }

    pub fn catalogue(&self, unrecorded: &mut Unrecorded) -> Arc<Catalogue> {
        unrecorded.catalogue(Instant::now(), || self.desktop.catalogue())
    }
}
