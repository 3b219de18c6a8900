//! The apps port.

use ploy_ports::platform::{Answer, Apps, ProcessState, WindowClass, lock};
use ploy_ports::{Machine, Stop};
use ploy_runtime::apps::{App, Catalogue};
use ploy_runtime::screen::RunningApp;
use ploy_runtime::screen::tree::language_tag;
use ploy_runtime::text::Fault;

use super::state::MacDesktop;
use crate::apps::id_of;
use crate::ax::Reader;
use crate::system::System;

impl<S: System> Apps for MacDesktop<S> {
    fn catalogue(&self) -> Catalogue {
        self.installed.catalogue(&*self.system)
    }

    fn machine(&self) -> Machine {
        let gauges = self.system.gauges();
        Machine {
            memory_bytes: gauges.memory_bytes,
            power_saving: gauges.low_power_mode,
            hot: gauges.thermal_state >= 2,
            memory_pressure: gauges.memory_pressure >= Some(2),
        }
    }

    fn identify(&self, pid: u32, _: &WindowClass) -> App {
        lock(&self.memory)
            .running
            .other(pid)
            .map(|process| self.installed.identify(process))
            .unwrap_or_default()
    }

    fn is_app(&self, app: &App, _: u32, class: &WindowClass) -> bool {
        class.class.eq_ignore_ascii_case(&app.id)
    }

    fn process_state(&self, app: &RunningApp) -> ProcessState {
        match self.system.processes().iter().find(|process| process.pid == app.pid) {
            Some(process) if id_of(process).eq_ignore_ascii_case(&app.app.id) => ProcessState::Running,
            Some(_) => ProcessState::Replaced,
            None => ProcessState::Ended,
        }
    }

    fn language(&self, pid: u32, stop: &Stop) -> Option<String> {
        let reader = Reader { system: &*self.system, app: self.system.application(pid).ok()?, stop };
        language_tag(reader.one(&reader.app, "AXPreferredLanguage").ok()?.text())
    }

    fn launch(&self, app: &App) -> Answer<()> {
        let memory = lock(&self.memory);
        match memory
            .running
            .in_order()
            .into_iter()
            .find(|process| id_of(process).eq_ignore_ascii_case(&app.id))
        {
            Some(process) if process.bundle_id.is_none() => self.system.activate(process.pid),
            running => {
                self.installed.open(&*self.system, app, running.and_then(|it| it.bundle.as_deref()))?
            }
        }
        Ok(())
    }

    fn launch_failure(&self, app: &App) -> Option<Fault> {
        self.installed.launch_failure(app)
    }
}
