//! Working one app through the desktop port.

use std::time::{Duration, Instant};

use ploy_runtime::action::{DesktopAction, Gesture, Performed, Place};
use ploy_runtime::apps::App;
use ploy_runtime::fault;
use ploy_runtime::keys::{Key, Modifiers, Shortcut};
use ploy_runtime::screen::{Element, Look, MenuCommand, Observation, Subject, Visibility, WhichWindow};
use ploy_runtime::text::Fault;

use super::report::{PATIENCE, expect};
use crate::faults;
use crate::{Desktop, Stop};

const PACE: Duration = Duration::from_millis(200);
const CONSENT_PATIENCE: Duration = Duration::from_secs(120);

pub(super) struct Driver<'a> {
    pub desktop: &'a dyn Desktop,
    pub stop: &'a Stop,
    /// The latest look, which gestures are aimed by.
    pub seen: Observation,
}

impl Driver<'_> {
    pub fn open(&mut self, app: &App) -> Result<(), Fault> {
        expect(self.perform(&DesktopAction::Open(app.clone()), self.stop), Performed::Sent)?;
        self.until_seen(Subject::Opened(app.clone()), |seen| {
            seen.visibility == Visibility::Described && seen.in_front.is_none()
        })
    }

    fn look(&mut self, subject: Subject, menus: bool) -> Result<(), Fault> {
        let look =
            Look { subject, window: WhichWindow::Topmost, menus, picture: false, find: None, hovered: None };
        self.seen = self.desktop.look(&look, self.stop)?;
        Ok(())
    }

    pub fn menus(&mut self) -> Result<Vec<MenuCommand>, Fault> {
        self.look(self.same_app(), true).map(|()| self.seen.menus.clone())
    }

    fn same_app(&self) -> Subject {
        Subject::Running(self.seen.app.clone())
    }

    pub fn until(&mut self, shows: impl Fn(&Observation) -> bool) -> Result<(), Fault> {
        self.until_seen(self.same_app(), shows)
    }

    fn until_seen(&mut self, subject: Subject, shows: impl Fn(&Observation) -> bool) -> Result<(), Fault> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            self.look(subject.clone(), false)?;
            if shows(&self.seen) {
                return Ok(());
            } else if self.stop.is_cancelled() {
                return Err(faults::stopped());
            } else if Instant::now() > deadline {
                return Err(self.never_showed());
            }
            self.desktop.await_change(PACE, self.stop);
        }
    }

    /// It names no title or text, which may be the person's own, since the report is for pasting in public.
    fn never_showed(&self) -> Fault {
        let Observation { visibility, window, elements, in_front, .. } = &self.seen;
        let focus = self.seen.focused().map(|it| (it.role, it.value.as_ref().map(|value| value.total)));
        let (window, count, in_front) =
            (window.as_ref().map(|it| it.kind), elements.len(), in_front.is_none());
        let state = format!(
            "visibility={visibility:?} window={window:?} in_front={in_front} elements={count} focus={focus:?}"
        );
        fault!("The effect never showed: {state}", "O efeito nunca apareceu: {state}")
    }

    pub fn attempt(&self, gesture: Gesture, stop: &Stop) -> Result<Performed, Fault> {
        let window = self.seen.window.clone().ok_or_else(|| self.never_showed())?;
        Ok(self.perform(
            &DesktopAction::Send(Place { app: self.seen.app.clone(), window }, Box::new(gesture)),
            stop,
        ))
    }

    /// Waits out the person, and the system's question to them.
    fn perform(&self, act: &DesktopAction, stop: &Stop) -> Performed {
        let deadline = Instant::now() + CONSENT_PATIENCE;
        loop {
            match self.desktop.perform(act, stop) {
                Performed::Deferred if Instant::now() < deadline => self.desktop.await_change(PACE, stop),
                performed => return performed,
            };
        }
    }

    pub fn send(&self, gesture: Gesture) -> Result<(), Fault> {
        match self.attempt(gesture, self.stop)? {
            Performed::NotSent(fault) | Performed::Unknown(fault) => Err(fault),
            performed => expect(performed, Performed::Sent),
        }
    }

    pub fn press(&self, modifiers: Modifiers, key: Key) -> Result<(), Fault> {
        self.send(Gesture::Keys(Shortcut { modifiers, key }))
    }

    /// Clicks the first element that fits, once there is one.
    pub fn click(&mut self, fits: impl Fn(&Element) -> bool) -> Result<(), Fault> {
        self.until(|seen| seen.elements.iter().any(&fits))?;
        let target = self.seen.elements.iter().find(|it| fits(it)).cloned().ok_or_else(faults::gone)?;
        self.send(Gesture::click(target))
    }
}
