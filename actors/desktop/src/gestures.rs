//! The desktop port, made of a platform's low ports.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use ploy_ports::platform::{DesktopPorts, TopLevel, lock};
use ploy_ports::{
    Desktop, Machine, OnPress, Panel, PanelWords, Pixels, SignedAccess, Stop, WholeText, faults,
};
use ploy_runtime::action::{DesktopAction, Performed};
use ploy_runtime::apps::{App, Catalogue};
use ploy_runtime::screen::sheet::{CellQuery, Cells};
use ploy_runtime::screen::style::StyledRun;
use ploy_runtime::screen::tree::visible;
use ploy_runtime::screen::{Excerpt, Handle, Look, Observation, Rect, Subject};
use ploy_runtime::text::{Fault, Lang};

use crate::act::{self, Findings};
use crate::desk::{Desk, is_in_the_middle};
use crate::document::Document;
use crate::key_rules::is_secret;
use crate::look::look_at;
use crate::saves::Saves;
use crate::sheets::read_cells;
use crate::subject;

/// Some apps send no event for some changes, so a wait with no news still ends in a look this often.
const LOOK_AT_LEAST_EVERY: Duration = Duration::from_millis(350);

pub struct Gestures {
    ports: DesktopPorts,
    lang: Lang,
    desk: Arc<Desk>,
    /// As the latest look showed.
    is_in_the_middle: AtomicBool,
    /// Held throughout a look or a gesture, so that no two overlap.
    memory: Mutex<Memory>,
}

#[derive(Default)]
struct Memory {
    findings: Findings,
    looked_at: Option<TopLevel>,
    /// Those that were listed without their value, which must not be read either.
    secrets: HashSet<Handle>,
    launched: Option<Instant>,
    saves: Saves,
}

impl Gestures {
    pub fn new(ports: DesktopPorts, lang: Lang) -> Self {
        Self {
            desk: Arc::new(Desk::new(&ports, lang)),
            is_in_the_middle: AtomicBool::new(false),
            ports,
            lang,
            memory: Mutex::default(),
        }
    }

    fn with_document<T>(
        &self,
        element: Handle,
        stop: &Stop,
        work: impl FnOnce(&Document) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let mut memory = lock(&self.memory);
        if memory.secrets.contains(&element) {
            return Err(faults::secret_unread());
        }
        let known = memory.findings.document.take().filter(|it| it.element == element);
        let document =
            known.map_or_else(|| Document::read(self.ports.accessibility.documents(), element, stop), Ok)?;
        work(memory.findings.document.insert(document))
    }
}

impl Desktop for Gestures {
    fn catalogue(&self) -> Catalogue {
        self.ports.apps.catalogue()
    }

    fn machine(&self) -> Machine {
        self.ports.apps.machine()
    }

    fn front_app(&self) -> Option<App> {
        self.ports.windows.connect().ok()?;
        let windows = subject::other_windows(&self.ports).ok()?;
        subject::find(&Subject::Front, &windows, &*self.ports.apps).map(|(running, _)| running.app)
    }

    fn has_access(&self) -> Result<bool, Fault> {
        self.ports.windows.connect()?;
        let has_access = self.ports.accessibility.has_access()? && !self.ports.input.awaits_consent()?;
        // The first check comes before the model is asked, so this spares the first look the wait.
        if has_access {
            self.ports.apps.warm_up();
        }
        Ok(has_access)
    }

    fn request_access(&self) -> Result<(), Fault> {
        Ok(self.ports.accessibility.request_access()?)
    }

    fn awaits_consent(&self) -> bool {
        self.ports.input.awaits_consent() == Ok(true)
    }

    fn can_capture(&self) -> bool {
        self.ports.capture.can_capture()
    }

    fn request_capture(&self) -> Result<(), Fault> {
        Ok(self.ports.capture.request_capture()?)
    }

    fn signed_access(&self) -> Option<&dyn SignedAccess> {
        self.ports.accessibility.signed_access()
    }

    fn look(&self, look: &Look, stop: &Stop) -> Result<Observation, Fault> {
        let mut memory = lock(&self.memory);
        memory.findings.document = None;
        self.desk.listen();
        let worked_in = memory.findings.worked_in;
        let (mut observation, window) =
            look_at(&self.ports, self.lang, look, worked_in, &mut memory.launched, stop)?;
        self.is_in_the_middle.store(is_in_the_middle(&observation), Ordering::SeqCst);
        observation.saved = memory.saves.find(&observation, &*self.ports.apps);
        for element in &observation.elements {
            match is_secret(element) {
                true => memory.secrets.insert(element.handle),
                false => memory.secrets.remove(&element.handle),
            };
        }
        (memory.looked_at, memory.findings.reported_focus) = (window, observation.focused().cloned());
        Ok(observation)
    }

    fn await_change(&self, limit: Duration, stop: &Stop) -> bool {
        let changed = self.ports.accessibility.changes().wait(limit.min(LOOK_AT_LEAST_EVERY), stop);
        changed || limit > LOOK_AT_LEAST_EVERY && !stop.is_cancelled()
    }

    fn read_text(&self, element: Handle, from: u32, limit: u32, stop: &Stop) -> Result<Excerpt, Fault> {
        let excerpt = if self.ports.accessibility.documents().has_paragraphs(element) {
            self.with_document(element, stop, |document| Ok(document.excerpt(from, limit)))?
        } else if lock(&self.memory).secrets.contains(&element) {
            return Err(faults::secret_unread());
        } else {
            self.ports.accessibility.text(element, from, limit, stop)?
        };
        Ok(Excerpt { text: visible(&excerpt.text), ..excerpt })
    }

    fn read_styles(
        &self,
        element: Handle,
        from: u32,
        limit: u32,
        stop: &Stop,
    ) -> Result<Vec<StyledRun>, Fault> {
        let port = self.ports.accessibility.documents();
        self.with_document(element, stop, |document| Ok(document.styles(port, from, limit, stop)?))
    }

    fn read_whole(&self, element: Handle, stop: &Stop) -> Result<WholeText, Fault> {
        self.with_document(element, stop, |document| {
            document.check_whole()?;
            Ok(WholeText { text: String::from_iter(&document.chars), is_body: document.has_paragraphs })
        })
    }

    fn read_cells(&self, query: &CellQuery, stop: &Stop) -> Result<Cells, Fault> {
        let _alone = lock(&self.memory);
        read_cells(&self.ports, &self.desk, self.lang, query, stop)
    }

    fn capture(&self, area: Rect) -> Result<Option<Pixels>, Fault> {
        Ok(self.ports.capture.capture(area, lock(&self.memory).looked_at.as_ref())?)
    }

    fn perform(&self, act: &DesktopAction, stop: &Stop) -> Performed {
        let (ports, memory) = (&self.ports, &mut *lock(&self.memory));
        let performed = match act {
            _ if stop.is_cancelled() => Err(faults::stopped()),
            DesktopAction::Open(app) => {
                memory.findings.worked_in = None;
                act::open(ports, &self.desk, app, &mut memory.launched, stop)
            }
            DesktopAction::Send(place, gesture) => {
                memory.saves.expect(place, gesture);
                act::send(ports, &self.desk, self.lang, place, gesture, &mut memory.findings, stop)
            }
        };
        match performed {
            Ok(performed) => performed,
            Err(_) if stop.is_cancelled() => Performed::Stopped { typed: 0 },
            Err(fault) => Performed::NotSent(fault),
        }
    }

    fn give_back(&self, is_leaving: bool) {
        match is_leaving {
            true => self.desk.give_back(true),
            false => self.desk.give_back_after_act(self.is_in_the_middle.load(Ordering::SeqCst)),
        }
    }

    fn set_paused(&self, is_paused: bool) {
        self.desk.set_paused(is_paused);
    }

    fn panel(&self, words: PanelWords, on_press: OnPress) -> Option<Box<dyn Panel>> {
        self.ports.windows.panel(words, on_press).map(|panel| self.desk.notice.share(panel))
    }

    fn can_point(&self) -> bool {
        self.ports.input.can_point()
    }

    fn hears_keys(&self) -> bool {
        self.ports.input.hears_keys()
    }

    fn watch_escape(&self, on_press: Box<dyn Fn() + Send>, until: Stop) -> Result<(), Fault> {
        Ok(self.ports.input.watch_escape(on_press, until)?)
    }
}
