//! Which running app a look or a gesture is about.

use ploy_runtime::apps::{App, name_key};
use ploy_runtime::screen::{RunningApp, Subject};
use ploy_runtime::text::Fault;

use crate::apps::{Installed, id_of};
use crate::system::{Process, Surface, Workspace};

/// It draws the Open and Save panels of other apps, which describe them as their own.
const PANEL_SERVICE: &str = "com.apple.appkit.xpc.openAndSavePanelService";

/// The running apps and their windows, at one moment.
pub(super) struct Apps {
    processes: Vec<Process>,
    pub surfaces: Vec<Surface>,
    pub frontmost: Option<u32>,
    /// Every Ploy process, and the app that this one was started from.
    pub own: Vec<u32>,
}

impl Apps {
    pub fn read(system: &impl Workspace) -> Result<Self, Fault> {
        let (ploy, processes) = (system.identity(), system.processes());
        let is_app = |pid: &&u32| processes.iter().any(|process| process.pid == **pid && process.regular);
        let host = ploy.ancestors.iter().find(is_app).copied();
        let is_own = |process: &&Process| {
            let id = &process.bundle_id;
            id.is_some() && (*id == ploy.bundle_id || host.is_none() && *id == ploy.launched_in)
                || process.program.is_some() && process.program == ploy.program
        };
        let own = processes
            .iter()
            .filter(is_own)
            .map(|process| process.pid)
            .chain(host)
            .chain([ploy.pid])
            .collect();
        Ok(Self { processes, surfaces: system.surfaces()?, frontmost: system.frontmost(), own })
    }

    fn others(&self) -> impl Iterator<Item = &Process> {
        self.processes.iter().filter(|process| !self.own.contains(&process.pid))
    }

    /// A running app that isn't Ploy's own.
    pub fn other(&self, pid: u32) -> Option<&Process> {
        self.others().find(|process| process.pid == pid)
    }

    /// Whether what goes to a process goes to the app.
    pub fn stands_for(&self, process: u32, app: u32) -> bool {
        process == app
            || self.other(process).is_some_and(|other| other.bundle_id.as_deref() == Some(PANEL_SERVICE))
    }

    /// The processes that draw an app, or with none, all but Ploy's own.
    pub fn parts_of(&self, app: Option<u32>) -> Vec<u32> {
        self.others()
            .map(|process| process.pid)
            .filter(|&pid| app.is_none_or(|app| self.stands_for(pid, app)))
            .collect()
    }

    /// Of an app's instances, the one whose window is topmost.
    pub fn instance_of(&self, app: &App) -> Option<&Process> {
        self.topmost(|process| id_of(process).eq_ignore_ascii_case(&app.id))
    }

    fn topmost(&self, is_wanted: impl Fn(&Process) -> bool) -> Option<&Process> {
        let depth = |process: &&Process| self.surfaces.iter().position(|surface| surface.pid == process.pid);
        self.others()
            .filter(|process| is_wanted(process))
            .min_by_key(|process| depth(process).unwrap_or(usize::MAX))
    }

    pub fn find(&self, subject: &Subject, installed: &Installed) -> Option<RunningApp> {
        let identified =
            |process: &Process| RunningApp { app: installed.identify(process), pid: process.pid };
        let declared = |app: &App| {
            self.instance_of(app).map(|process| RunningApp { app: app.clone(), pid: process.pid })
        };
        match subject {
            Subject::Front => {
                let has_window =
                    |process: &&Process| self.surfaces.iter().any(|surface| surface.pid == process.pid);
                let front = self.frontmost.and_then(|pid| self.other(pid)).filter(has_window);
                let mut ordinary = self.surfaces.iter().filter(|surface| surface.layer == 0);
                let behind =
                    || ordinary.find_map(|surface| self.other(surface.pid).filter(|process| process.regular));
                front.or_else(behind).map(identified)
            }
            Subject::Opened(app) | Subject::Running(RunningApp { app, pid: 0 }) => declared(app),
            // After a restart, another program may have the number.
            Subject::Running(running) => {
                let process = self.other(running.pid)?;
                id_of(process).eq_ignore_ascii_case(&running.app.id).then(|| running.clone())
            }
            Subject::Named { name, installed: declaration } => {
                declaration.as_ref().and_then(declared).or_else(|| {
                    let wanted = name_key(name);
                    let answers = |process: &Process| {
                        [&process.name, &id_of(process)].iter().any(|name| name_key(name) == wanted)
                    };
                    self.topmost(answers).map(identified)
                })
            }
        }
    }

    /// The app in front, unless it is this one or Ploy.
    pub fn in_front_of(&self, pid: u32, installed: &Installed) -> Option<RunningApp> {
        let front = self.other(self.frontmost.filter(|&front| !self.stands_for(front, pid))?)?;
        Some(RunningApp { app: installed.identify(front), pid: front.pid })
    }
}
