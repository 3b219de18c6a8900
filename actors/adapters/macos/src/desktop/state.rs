//! What the ports remember of the desktop between calls.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use ploy_ports::Stop;
use ploy_ports::platform::{Answer, DesktopError, TopLevel, lock};
use ploy_runtime::screen::{Handle, WindowId};
use ploy_runtime::text::Lang;

use super::panel::PanelHost;
use super::person::Listener;
use super::running::Running;
use crate::apps::{Installed, Places};
use crate::ax::{Handles, Reader, Search};
use crate::system::System;

pub struct MacDesktop<S: System> {
    pub(super) system: Arc<S>,
    pub(super) lang: Lang,
    pub(super) installed: Installed,
    pub(super) panel: Option<PanelHost>,
    pub(super) listener: OnceLock<Listener>,
    pub(super) memory: Mutex<Memory<S::Element>>,
}

pub(super) struct Memory<E> {
    pub handles: Handles<E>,
    pub search: Search<E>,
    /// The apps as they were last listed.
    pub running: Running,
    /// The app whose windows were last asked for, and those windows.
    pub pid: u32,
    pub frames: Vec<Frame<E>>,
    /// Its focus, when that was last asked about.
    pub focus: Option<E>,
    /// The app whose notifications are heard.
    pub watched: Option<u32>,
    pub pages: HashMap<u32, Pages>,
}

/// A window or a sheet.
pub(super) struct Frame<E> {
    pub element: E,
    pub window: TopLevel,
    /// A palette, such as the one for fonts. It takes clicks, and leaves the keys to a document.
    pub floating: bool,
}

/// How far an app with a web engine has come in describing its pages.
#[derive(Default)]
pub(super) struct Pages {
    /// The attribute that Ploy switched on. It slows the app, and upsets tools that move windows.
    pub switched: Option<&'static str>,
    pub shown: bool,
}

/// One call to the app whose windows were last asked for.
pub(super) struct Visit<'a, S: System> {
    pub desktop: &'a MacDesktop<S>,
    pub system: &'a S,
    pub memory: &'a mut Memory<S::Element>,
    pub reader: Reader<'a, S>,
    pub pid: u32,
}

impl<S: System> MacDesktop<S> {
    /// It touches nothing until it is used.
    pub fn on(system: S, lang: Lang) -> Self {
        let (handles, running, pid, frames, focus, watched, pages) = Default::default();
        let memory = Memory { handles, search: Search::none(), running, pid, frames, focus, watched, pages };
        let installed = Installed::new(lang, Places::of_this_mac());
        Self {
            system: Arc::new(system),
            lang,
            installed,
            panel: None,
            listener: OnceLock::new(),
            memory: Mutex::new(memory),
        }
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

    pub(super) fn visit<T, E: From<DesktopError>>(
        &self,
        stop: &Stop,
        work: impl FnOnce(&mut Visit<S>) -> Result<T, E>,
    ) -> Result<T, E> {
        let (system, memory) = (&*self.system, &mut *lock(&self.memory));
        let reader =
            Reader { system, app: system.application(memory.pid).map_err(DesktopError::from)?, stop };
        work(&mut Visit { desktop: self, system, pid: memory.pid, memory, reader })
    }

    /// Asks something about the live element that a handle stands for.
    pub(super) fn ask<T>(
        &self,
        element: Handle,
        stop: &Stop,
        question: impl FnOnce(&Reader<S>, &S::Element) -> Answer<T>,
    ) -> Answer<T> {
        self.visit(stop, |visit| question(&visit.reader, &visit.live(element)?))
    }
}

impl<S: System> Drop for MacDesktop<S> {
    fn drop(&mut self) {
        for (&pid, pages) in &lock(&self.memory).pages {
            if let Some(attribute) = pages.switched {
                // The app may have quit, and its answer is an error even when it complies.
                let _ =
                    self.system.application(pid).and_then(|app| self.system.set_flag(&app, attribute, false));
            }
        }
    }
}

impl<S: System> Visit<'_, S> {
    pub fn live(&self, element: Handle) -> Answer<S::Element> {
        self.memory.handles.get(element).map(|known| known.element.clone()).ok_or(DesktopError::Gone)
    }

    pub fn frame(&self, window: WindowId) -> Answer<&Frame<S::Element>> {
        self.memory.frames.iter().find(|frame| frame.window.id == window).ok_or(DesktopError::Gone)
    }

    pub fn wait_for<T>(
        &self,
        limit: Duration,
        answer: impl FnMut() -> Answer<Option<T>>,
    ) -> Answer<Option<T>> {
        self.system.changes().wait_for(limit, self.reader.stop, answer)
    }
}
