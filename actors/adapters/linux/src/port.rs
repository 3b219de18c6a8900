//! The apps port, and the ways of Linux's desktops.

use std::fs;
use std::path::PathBuf;

use ploy_ports::platform::{Answer, Apps, Conventions, ProcessState, WindowClass};
use ploy_ports::{Machine, Stop};
use ploy_runtime::apps::{App, Catalogue};
use ploy_runtime::ids::Platform;
use ploy_runtime::screen::RunningApp;
use ploy_runtime::text::Fault;

use crate::installed::Installed;
use crate::process::Process;

/// Under X11.
pub const CONVENTIONS: Conventions = Conventions {
    platform: Platform::Linux,
    menus_take_actions: false,
    input_is_paced: true,
    prefers_actions: false,
    launch_raises: false,
    manager_has_buttons: true,
};

impl Apps for Installed {
    fn catalogue(&self) -> Catalogue {
        self.catalogue()
    }

    fn warm_up(&self) {
        self.entries();
    }

    fn machine(&self) -> Machine {
        crate::machine::read("/".as_ref())
    }

    fn identify(&self, pid: u32, class: &WindowClass) -> App {
        self.identify(pid, class)
    }

    fn is_app(&self, app: &App, pid: u32, class: &WindowClass) -> bool {
        self.is_app(app, pid, class)
    }

    fn process_state(&self, &RunningApp { pid, .. }: &RunningApp) -> ProcessState {
        if fs::read_to_string(format!("/proc/{pid}/status"))
            .is_ok_and(|status| status.contains("\nState:\tT"))
        {
            return ProcessState::Suspended;
        }
        // One that has ended may stay listed until its parent notices.
        let runs = fs::read(format!("/proc/{pid}/cmdline")).is_ok_and(|command| !command.is_empty());
        if runs { ProcessState::Running } else { ProcessState::Ended }
    }

    fn is_chromium(&self, pid: u32) -> bool {
        self.is_chromium(pid)
    }

    fn language(&self, pid: u32, _: &Stop) -> Option<String> {
        Process::language_of(pid)
    }

    fn save_folders(&self, pid: u32) -> Vec<PathBuf> {
        crate::files::save_folders(pid, self.places.personal.as_deref())
    }

    fn launch(&self, app: &App) -> Answer<()> {
        Ok(self.launch(app)?)
    }

    fn launch_failure(&self, app: &App) -> Option<Fault> {
        self.launch_failure(app)
    }
}
