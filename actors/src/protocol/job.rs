//! What the supervisor asks of the four actors that call a port.

use std::sync::Arc;

use ploy_runtime::files::{FileQuery, KeptId, Scope};
use ploy_runtime::model::Prompt;
use ploy_runtime::screen::search::TextQuery;
use ploy_runtime::screen::settle::Expectation;
use ploy_runtime::screen::sheet::CellQuery;
use ploy_runtime::screen::{Handle, Look};
use ploy_runtime::web::Clearance;

use super::gate::Permit;

pub enum Job {
    Model(ModelJob),
    Observer(ObserverJob),
    Executor(ExecutorJob),
    Browser(BrowserJob),
}

pub enum ModelJob {
    Prepare,
    Reply(Box<Prompt>),
}

pub enum ObserverJob {
    CheckDesktop,
    Cells(Box<CellQuery>),
    /// With an expectation, it first waits for an action's effect.
    Look(Look, Option<Box<Expectation>>),
    Read {
        element: Handle,
        from: u32,
    },
    Document(Handle, TextQuery),
    Files(Box<FileQuery>, Arc<Scope>),
}

pub enum ExecutorJob {
    FindApp(String),
    Perform(Permit),
    ChangeFiles(Permit, KeptId, Arc<Scope>),
}

pub enum BrowserJob {
    /// Read again a page that the gate has already let in.
    Look { url: String, clearance: Clearance },
    /// The scope is for a file that it uploads or saves.
    Perform(Permit, KeptId, Arc<Scope>),
}
