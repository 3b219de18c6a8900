//! The desktop port, made of X11's windows and input, AT-SPI's trees and the installed apps.

mod act;
mod click;
mod guards;
mod insertion;
mod look;
mod menus;
mod subject;
mod survey;
mod typing;
mod values;
mod window_buttons;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use ploy_desktop::LOOK_AT_LEAST_EVERY;
use ploy_ports::faults::{self, gone};
use ploy_ports::{Desktop, Panel, PanelWords, Pixels, Stop};
use ploy_runtime::action::{DesktopAction, Performed};
use ploy_runtime::apps::Catalogue;
use ploy_runtime::screen::tree::visible;
use ploy_runtime::screen::{Element, Excerpt, Handle, Look, Observation, Rect, WindowId};
use ploy_runtime::text::{Fault, Lang};

use crate::apps::Installed;
use crate::atspi::{self, Bus, Changes, Handles, Search, Silence, Switch};
use crate::x11::Display;

pub struct LinuxDesktop {
    lang: Lang,
    installed: Arc<Installed>,
    display: Mutex<Option<Arc<Display>>>,
    switch: Mutex<Option<Switch>>,
    session: Mutex<Option<Session>>,
}

/// The connections to one desktop, and what Ploy remembers of it.
struct Session {
    lang: Lang,
    installed: Arc<Installed>,
    display: Arc<Display>,
    bus: Bus,
    changes: Arc<Changes>,
    handles: Handles,
    search: Search,
    /// What had the focus in each window when it was last in front. No toolkit says while it isn't.
    last_focus: HashMap<WindowId, Handle>,
    /// The focus as the latest look reported it, which is what the gate judged a key by.
    reported_focus: Option<Element>,
    /// The window that the latest look was at.
    looked_at: Option<WindowId>,
    launched: Option<Instant>,
    /// Trips when the session is dropped, which ends its listening threads.
    alive: Stop,
}

impl Drop for Session {
    fn drop(&mut self) {
        self.alive.cancel();
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl LinuxDesktop {
    /// Connects to nothing until it is used.
    pub fn new(lang: Lang) -> Self {
        let (display, switch, session) = Default::default();
        Self { lang, installed: Arc::new(Installed::new(lang)), display, switch, session }
    }

    fn display(&self) -> Result<Arc<Display>, Fault> {
        let mut slot = lock(&self.display);
        let display = match slot.take().filter(|display| display.is_alive()) {
            Some(display) => display,
            None => Arc::new(Display::connect()?),
        };
        Ok(slot.insert(display).clone())
    }

    fn with_switch<T>(&self, work: impl FnOnce(&Switch) -> Result<T, Fault>) -> Result<T, Fault> {
        let mut slot = lock(&self.switch);
        let switch = slot.take().map_or_else(Switch::connect, Ok)?;
        // After a failure the connection is dropped, and the next use makes a new one.
        let result = work(&switch)?;
        *slot = Some(switch);
        Ok(result)
    }

    fn with_session<T>(&self, stop: &Stop, work: impl FnOnce(&mut Session) -> T) -> Result<T, Fault> {
        let display = self.display()?;
        let mut slot = lock(&self.session);
        let session = match slot.take() {
            Some(session) if Arc::ptr_eq(&session.display, &display) && !session.bus.is_closed() => session,
            _ => self.connect(display, stop)?,
        };
        Ok(work(slot.insert(session)))
    }

    fn connect(&self, display: Arc<Display>, stop: &Stop) -> Result<Session, Fault> {
        let address = self.with_switch(Switch::bus_address)?;
        let session = Session {
            lang: self.lang,
            installed: self.installed.clone(),
            display,
            bus: Bus::connect(&address, stop)?,
            changes: Arc::default(),
            handles: Handles::default(),
            search: Search::default(),
            last_focus: HashMap::new(),
            reported_focus: None,
            looked_at: None,
            launched: None,
            alive: Stop::new(),
        };
        session.changes.listen(address, session.alive.clone())?;
        let changes = session.changes.clone();
        session.display.watch_windows(Box::new(move || changes.note()), session.alive.clone())?;
        Ok(session)
    }
}

impl Desktop for LinuxDesktop {
    fn machine(&self) -> ploy_ports::Machine {
        crate::machine::read("/".as_ref())
    }

    fn catalogue(&self) -> Catalogue {
        self.installed.catalogue()
    }

    fn has_access(&self) -> Result<bool, Fault> {
        self.display()?;
        let is_on = self.with_switch(Switch::is_on)?;
        // The first check comes before the model is asked, so connecting now spares the first look the wait.
        if is_on && self.session.try_lock().is_ok_and(|session| session.is_none()) {
            self.with_session(&Stop::new(), |session| session.installed.warm_up()).ok();
        }
        Ok(is_on)
    }

    fn request_access(&self) -> Result<(), Fault> {
        self.with_switch(Switch::turn_on)
    }

    fn look(&self, look: &Look, stop: &Stop) -> Result<Observation, Fault> {
        self.with_session(stop, |session| session.look(look, stop))?
    }

    fn await_change(&self, limit: Duration, stop: &Stop) -> bool {
        let wait = |session: &mut Session| {
            let changed = session.changes.wait(&session.bus.reactor, limit.min(LOOK_AT_LEAST_EVERY), stop);
            changed || limit > LOOK_AT_LEAST_EVERY && !stop.is_cancelled()
        };
        self.with_session(stop, wait).unwrap_or(false)
    }

    fn read_text(&self, element: Handle, from: u32, limit: u32, stop: &Stop) -> Result<Excerpt, Fault> {
        self.with_session(stop, |session| {
            if session.handles.get(element).is_some_and(|known| known.secret) {
                return Err(faults::secret_unread());
            }
            let object = session.object(element, stop)?;
            let excerpt = session
                .bus
                .ask(&object, stop, async |calls| atspi::read_text(calls, &object, from, limit).await)?;
            excerpt.map(|excerpt| Excerpt { text: visible(&excerpt.text), ..excerpt }).ok_or_else(gone)
        })?
    }

    fn capture(&self, area: Rect) -> Result<Option<Pixels>, Fault> {
        let display = self.display()?;
        let looked_at = lock(&self.session).as_ref().and_then(|session| session.looked_at);
        // The pixels of a window that lies over it, such as the terminal that Ploy runs in, are not the app's.
        let over = display.windows()?.into_iter().take_while(|window| Some(window.id) != looked_at);
        let over: Vec<Rect> = over.filter(|window| !window.out_of_reach).map(|window| window.frame).collect();
        let mut pixels = display.capture_without_panel(area)?;
        over.into_iter().for_each(|covered| pixels.blank(area, covered));
        Ok(Some(pixels))
    }

    fn perform(&self, act: &DesktopAction, stop: &Stop) -> Performed {
        match self.with_session(stop, |session| session.perform(act, stop)).flatten() {
            Ok(performed) => performed,
            Err(_) if stop.is_cancelled() => Performed::Stopped { typed: 0 },
            Err(fault) => Performed::NotSent(fault),
        }
    }

    fn panel(&self, words: PanelWords, on_stop: Box<dyn Fn() + Send>) -> Option<Box<dyn Panel>> {
        let panel = self.display().and_then(|display| display.panel(words, on_stop));
        panel.inspect_err(|fault| tracing::info!("no panel: {fault}")).ok()
    }

    fn watch_escape(&self, on_press: Box<dyn Fn() + Send>, until: Stop) -> Result<(), Fault> {
        self.display()?.watch_escape(on_press, until)
    }
}

impl Session {
    /// The live object that a handle stands for.
    fn object(&self, handle: Handle, stop: &Stop) -> Result<atspi::Object, Fault> {
        let known = self.handles.get(handle).ok_or_else(gone)?;
        let Some((row, column)) = known.cell else { return Ok(known.object.clone()) };
        self.bus
            .ask(&known.object, stop, async |calls| calls.cell(&known.object, row, column).await)?
            .ok_or_else(gone)
    }

    fn toolkit_of(&self, element: &Element) -> Option<atspi::Toolkit> {
        Some(self.bus.peer(&self.handles.get(element.handle)?.object.owner)?.toolkit)
    }

    /// Asks again at each piece of news from the app, until there is an answer or `limit` has passed.
    fn wait_for<T>(
        &mut self,
        limit: Duration,
        stop: &Stop,
        mut answer: impl FnMut(&mut Self) -> Result<Option<T>, Fault>,
    ) -> Result<Option<T>, Fault> {
        let deadline = Instant::now() + limit;
        loop {
            self.changes.clear();
            let found = answer(self)?;
            let left = deadline.saturating_duration_since(Instant::now());
            if found.is_some() || left.is_zero() {
                return Ok(found);
            }
            self.changes.wait(&self.bus.reactor, left.min(LOOK_AT_LEAST_EVERY / 4), stop);
            if stop.is_cancelled() {
                return Err(Silence::Stopped.into());
            }
        }
    }
}

impl From<Silence> for Fault {
    fn from(silence: Silence) -> Self {
        match silence {
            Silence::Stopped => faults::stopped(),
            Silence::TimedOut => faults::not_responding(),
            Silence::Closed => faults::app_closed(),
        }
    }
}
