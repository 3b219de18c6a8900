//! The desktop port, made of the accessibility API's trees, Quartz's windows and events, and the installed apps.

mod act;
mod input;
mod insertion;
mod look;
mod menus;
mod panel;
mod scrolling;
mod subject;
#[cfg(test)]
mod tests;
mod typing;
mod windows;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use ploy_desktop::LOOK_AT_LEAST_EVERY;
use ploy_ports::faults;
use ploy_ports::{Desktop, Machine, Panel, PanelWords, Pixels, SignedAccess, Stop};
use ploy_runtime::action::{DesktopAction, Performed};
use ploy_runtime::apps::Catalogue;
use ploy_runtime::screen::tree::visible;
use ploy_runtime::screen::{Element, Excerpt, Handle, Look, Observation, Rect};
use ploy_runtime::text::{Fault, Lang};

pub use self::panel::PanelHost;
use self::subject::Apps;
use crate::apps::{Installed, Places};
use crate::ax::{Handles, Reader, Search, no_permission, text};
use crate::system::{KeyPress, System};
use crate::{keys, lock, permission, picture};

/// How often something that sends no notification is asked for again.
const POLL: Duration = Duration::from_millis(25);

pub struct MacDesktop<S: System> {
    system: Arc<S>,
    lang: Lang,
    installed: Installed,
    panel: Option<PanelHost>,
    memory: Mutex<Memory<S::Element>>,
}

/// What Ploy remembers of the desktop between calls.
struct Memory<E> {
    handles: Handles<E>,
    search: Search<E>,
    /// The focus as the latest look reported it, which is what the gate judged a key by.
    reported_focus: Option<Element>,
    looked_at: Option<u32>,
    /// The app whose notifications are heard.
    watched: Option<u32>,
    pages: HashMap<u32, look::Pages>,
}

/// One look at one app, or one gesture for it.
struct Visit<'a, S: System> {
    desktop: &'a MacDesktop<S>,
    system: &'a S,
    memory: &'a mut Memory<S::Element>,
    reader: Reader<'a, S>,
    apps: &'a Apps,
    pid: u32,
    stop: &'a Stop,
}

impl<S: System> MacDesktop<S> {
    /// It touches nothing until it is used.
    pub fn on(system: S, lang: Lang) -> Self {
        let memory = Memory {
            handles: Handles::new(),
            search: Search::none(),
            reported_focus: None,
            looked_at: None,
            watched: None,
            pages: HashMap::new(),
        };
        let installed = Installed::new(lang, Places::of_this_mac());
        Self { system: Arc::new(system), lang, installed, panel: None, memory: Mutex::new(memory) }
    }

    #[cfg(test)]
    pub(crate) fn installed_in(mut self, places: Places) -> Self {
        self.installed = Installed::new(self.lang, places);
        self
    }

    pub fn with_panel(mut self, host: PanelHost) -> Self {
        self.panel = Some(host);
        self
    }

    fn visit<T>(
        &self,
        apps: &Apps,
        pid: u32,
        stop: &Stop,
        work: impl FnOnce(&mut Visit<S>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let system = &*self.system;
        let reader = Reader { system, app: system.application(pid)?, stop };
        work(&mut Visit { desktop: self, system, memory: &mut lock(&self.memory), reader, apps, pid, stop })
    }
}

impl<S: System> Drop for MacDesktop<S> {
    fn drop(&mut self) {
        for (&pid, pages) in &lock(&self.memory).pages {
            pages.restore(&*self.system, pid);
        }
    }
}

impl<S: System> Desktop for MacDesktop<S> {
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

    fn has_access(&self) -> Result<bool, Fault> {
        permission::check_version(&*self.system)?;
        self.system.surfaces()?;
        Ok(permission::has_access(&*self.system))
    }

    fn request_access(&self) -> Result<(), Fault> {
        permission::request_access(&*self.system)
    }

    fn can_capture(&self) -> bool {
        self.system.can_capture()
    }

    fn request_capture(&self) -> Result<(), Fault> {
        permission::request_capture(&*self.system)
    }

    fn signed_access(&self) -> Option<&dyn SignedAccess> {
        permission::own_bundle(&self.system.identity()).map(|_| self as &dyn SignedAccess)
    }

    fn look(&self, look: &Look, stop: &Stop) -> Result<Observation, Fault> {
        permission::check_version(&*self.system)?;
        self.system.news().clear();
        self.observe(look, stop)
    }

    fn await_change(&self, limit: Duration, stop: &Stop) -> bool {
        let changed = self.system.news().wait(limit.min(LOOK_AT_LEAST_EVERY), stop);
        changed || limit > LOOK_AT_LEAST_EVERY && !stop.is_cancelled()
    }

    fn read_text(&self, element: Handle, from: u32, limit: u32, stop: &Stop) -> Result<Excerpt, Fault> {
        let memory = lock(&self.memory);
        let known = memory.handles.get(element).ok_or_else(faults::gone)?;
        if known.secret {
            return Err(faults::secret_unread());
        }
        let reader = Reader { system: &*self.system, app: self.system.application(known.pid)?, stop };
        let excerpt = text::from(&reader, &known.element, from as usize, limit as usize)?;
        excerpt.map(|excerpt| Excerpt { text: visible(&excerpt.text), ..excerpt }).ok_or_else(faults::gone)
    }

    fn capture(&self, area: Rect) -> Result<Option<Pixels>, Fault> {
        let system = &*self.system;
        permission::check_version(system)?;
        // Whatever lies over the app, such as Ploy's panel or a notification, is left out.
        let shown = Apps::read(system)?.parts_of(lock(&self.memory).looked_at);
        system.can_capture().then(|| picture::take(system, area, &shown)).transpose()
    }

    fn perform(&self, act: &DesktopAction, stop: &Stop) -> Performed {
        match permission::check_version(&*self.system).and_then(|()| self.act(act, stop)) {
            Ok(performed) => performed,
            Err(_) if stop.is_cancelled() => Performed::Stopped { typed: 0 },
            Err(fault) => Performed::NotSent(fault),
        }
    }

    fn panel(&self, words: PanelWords, on_stop: Box<dyn Fn() + Send>) -> Option<Box<dyn Panel>> {
        let shown = (self.panel?.show)(words, on_stop)?;
        Some(Box::new(panel::Noting { shown, system: Arc::clone(&self.system), lang: self.lang }))
    }

    fn watch_escape(&self, on_press: Box<dyn Fn() + Send>, until: Stop) -> Result<(), Fault> {
        self.has_access()?.then_some(()).ok_or_else(no_permission)?;
        let on_key = move |key: KeyPress| {
            if key.code == keys::ESCAPE && !key.repeated && !key.ours {
                on_press();
            }
        };
        self.system.watch_keys(Box::new(on_key), until)
    }
}

impl<S: System> SignedAccess for MacDesktop<S> {
    fn other_copy(&self) -> Option<String> {
        permission::other_copy(&*self.system)
    }

    fn reset(&self) -> Result<(), Fault> {
        permission::reset(&*self.system)
    }

    fn reopen(&self) -> Result<(), Fault> {
        permission::reopen(&*self.system)
    }
}

impl<S: System> Visit<'_, S> {
    /// The live element that a handle stands for.
    fn live(&self, element: &Element) -> Result<S::Element, Fault> {
        let known = self.memory.handles.get(element.handle).filter(|known| known.pid == self.pid);
        known.map(|known| known.element.clone()).ok_or_else(faults::gone)
    }

    /// Asks again and again, until there is an answer or `limit` has passed.
    fn wait_for<T>(
        &mut self,
        limit: Duration,
        mut answer: impl FnMut(&mut Self) -> Result<Option<T>, Fault>,
    ) -> Result<Option<T>, Fault> {
        let deadline = Instant::now() + limit;
        loop {
            let found = answer(self)?;
            if found.is_some() || Instant::now() >= deadline {
                return Ok(found);
            }
            std::thread::sleep(POLL);
            if self.stop.is_cancelled() {
                return Err(faults::stopped());
            }
        }
    }
}
