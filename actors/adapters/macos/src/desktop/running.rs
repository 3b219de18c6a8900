//! The running apps, and which of them are Ploy.

use ploy_runtime::text::Fault;

use crate::system::{Process, Surface, Workspace};

/// It draws the Open and Save panels of other apps, which describe them as their own.
const PANEL_SERVICE: &str = "com.apple.appkit.xpc.openAndSavePanelService";

/// The running apps and their windows, at one moment.
#[derive(Default)]
pub(super) struct Running {
    processes: Vec<Process>,
    pub surfaces: Vec<Surface>,
    pub frontmost: Option<u32>,
    /// Every Ploy process, and the app that this one was started from.
    pub own: Vec<u32>,
}

impl Running {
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

    /// How far back an app is, if it shows. A panel, such as Spotlight's, counts only while it is in front.
    pub fn depth(&self, process: &Process) -> Option<usize> {
        let mut own = self.surfaces.iter().enumerate().filter(|(_, surface)| surface.pid == process.pid);
        match self.frontmost == Some(process.pid) {
            true => own.next().map(|_| 0),
            false => {
                own.find(|(_, surface)| surface.layer == 0 && process.regular).map(|(depth, _)| depth + 1)
            }
        }
    }

    /// All but Ploy's own, the topmost first.
    pub fn in_order(&self) -> Vec<&Process> {
        let mut processes: Vec<_> =
            self.others().filter(|it| it.bundle_id.as_deref() != Some(PANEL_SERVICE)).collect();
        processes.sort_by_cached_key(|process| self.depth(process).unwrap_or(usize::MAX));
        processes
    }

    /// Those of Ploy's own that the person can be working in.
    pub fn own_apps(&self) -> impl Iterator<Item = &Process> {
        self.processes.iter().filter(|process| process.regular && self.own.contains(&process.pid))
    }

    pub fn is_ploy_in_front(&self) -> bool {
        self.frontmost.is_some_and(|front| self.own.contains(&front))
    }
}
