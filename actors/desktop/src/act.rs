//! Opening an app, and sending a gesture to the window that it was meant for. An `Err` means that nothing was sent.

use std::time::{Duration, Instant};

use ploy_ports::platform::{DesktopPorts, ProcessState};
use ploy_ports::{Stop, faults};
use ploy_runtime::action::{Gesture, MouseButton, Performed, Place};
use ploy_runtime::apps::App;
use ploy_runtime::screen::{Element, Flags, Handle, WindowId};
use ploy_runtime::text::{Fault, Lang};

use crate::behind::{is_a_row, may_open_window};
use crate::desk::Desk;
use crate::document::Document;
use crate::session::Session;
use crate::subject;

/// A button that is still down from one press ignores the next. GTK 4 holds it for 250 ms, and some calculators for 100.
const BETWEEN_PRESSES: Duration = Duration::from_millis(300);

pub fn open(
    ports: &DesktopPorts,
    desk: &Desk,
    app: &App,
    launched: &mut Option<Instant>,
    stop: &Stop,
) -> Result<Performed, Fault> {
    let all = ports.windows.list()?;
    let front = ports.windows.front(&all, stop)?;
    let is_theirs = all.iter().any(|it| Some(it.id) == front && !ports.apps.is_app(app, it.pid, &it.class));
    // Nothing that was seen goes out of date meanwhile.
    if is_theirs || front.is_none() || desk.is_paused() {
        desk.make_way(is_theirs, stop)?;
    }
    let windows = subject::other_windows(ports)?;
    let running = subject::window_of(app, &windows, &*ports.apps);
    if is_theirs {
        desk.borrow(&[], false, stop)?;
    }
    match running {
        Some(window) if !ports.conventions.launch_raises => {
            let stack = subject::stack(&ports.windows.of_app(window, &windows, stop)?, window.id);
            let top = stack.first().unwrap_or(window).id;
            if front != Some(top) && ports.windows.raises_by_keys() && !ports.input.get_consent(stop)? {
                return Ok(Performed::Deferred);
            }
            ports.windows.raise(top, stop)?;
        }
        _ => {
            ports.apps.launch(app)?;
            *launched = running.is_none().then(Instant::now);
        }
    }
    ports.accessibility.changes().note();
    Ok(Performed::Sent)
}

/// What earlier looks and gestures leave for a gesture.
#[derive(Default)]
pub struct Findings {
    /// The focus as the latest look reported it, which is what the gate judged a key by.
    pub reported_focus: Option<Element>,
    /// The text that was read whole since the latest look or gesture.
    pub document: Option<Document>,
    /// The window that was last worked in, and the one that was then its app's topmost.
    pub worked_in: Option<[WindowId; 2]>,
    /// The field or the row that was last worked in from behind, until it has really been given the focus.
    presumed_focus: Option<Element>,
    /// The button that the latest gesture pressed, and when.
    pressed: Option<(Handle, Instant)>,
}

pub fn send(
    ports: &DesktopPorts,
    desk: &Desk,
    lang: Lang,
    Place { app, window }: &Place,
    gesture: &Gesture,
    findings: &mut Findings,
    stop: &Stop,
) -> Result<Performed, Fault> {
    let button = match gesture {
        Gesture::Click { target, .. } if target.is_control() => Some(target.handle),
        _ => None,
    };
    if let Some((_, when)) = findings.pressed.filter(|(last, _)| Some(*last) == button) {
        while when.elapsed() < BETWEEN_PRESSES && !stop.is_cancelled() {
            std::thread::sleep(Duration::from_millis(5));
        }
    }
    let windows = subject::other_windows(ports)?;
    let one = windows.iter().find(|it| it.id == window.id).or(windows.iter().find(|it| it.pid == app.pid));
    let own = one.map(|one| ports.windows.of_app(one, &windows, stop)).transpose()?.unwrap_or_default();
    let stack = subject::stack(&own, window.id);
    match stack.first() {
        None => Err(faults::window_closed(&window.title, &subject::titles(&own))),
        Some(top) if top.id != window.id => Err(faults::in_the_way(&top.title)),
        _ if ports.apps.process_state(app) == ProcessState::Suspended => Err(faults::not_responding()),
        _ => {
            let performed =
                Session::new(ports, lang, app, &stack, stop).send_in_turn(desk, gesture, findings);
            (findings.document, findings.worked_in) =
                (None, own.first().map(|topmost| [window.id, topmost.id]));
            findings.pressed = button.zip(Some(Instant::now()));
            // A gesture's own waits may have used up the news of its effect.
            if matches!(
                gesture,
                Gesture::Menu(_)
                    | Gesture::SetValue { .. }
                    | Gesture::Type { .. }
                    | Gesture::SelectText { .. }
                    | Gesture::ReplaceText { .. }
            ) {
                ports.accessibility.changes().note();
            }
            performed
        }
    }
}

/// The field or the row that a gesture leaves the focus in.
fn focus_after(gesture: &Gesture) -> Option<&Element> {
    match gesture {
        Gesture::Type { target, .. } => target.as_ref(),
        Gesture::SelectText { target, .. } | Gesture::ReplaceText { target, .. } => Some(target),
        Gesture::Click { target, count: 0 | 1, .. } if is_a_row(target) => Some(target),
        _ => None,
    }
}

impl Session<'_> {
    /// From behind where that can be done, and otherwise with the keyboard and the pointer, once the person is idle.
    fn send_in_turn(
        &self,
        desk: &Desk,
        gesture: &Gesture,
        findings: &mut Findings,
    ) -> Result<Performed, Fault> {
        let is_in_front = self.front()?.is_some();
        // In the window that they are using, even an action would get in their way.
        if (is_in_front || may_open_window(gesture) || desk.is_paused())
            && desk.make_way(!is_in_front, self.stop)?
        {
            return Ok(Performed::Deferred);
        }
        desk.borrow(self.stack, matches!(gesture, Gesture::Hover(_)), self.stop)?;
        if !is_in_front && let Some(performed) = self.send_behind(gesture, false, &mut findings.document)? {
            tracing::debug!("a gesture was sent from behind");
            if let Some(field) = focus_after(gesture) {
                findings.presumed_focus = Some(field.clone());
                self.accessibility.presume_focus(Some(field.handle));
            }
            return Ok(performed);
        }
        if !is_in_front && desk.make_way(true, self.stop)? {
            return Ok(Performed::Deferred);
        }
        let session = Session { desk: Some(desk), ..*self };
        match desk.with_hands(self.stop, || session.send_in_front(gesture, is_in_front, findings)) {
            Err(_) | Ok(Performed::Stopped { typed: 0 } | Performed::FrontChanged { typed: 0 })
                if session.has_let_go() =>
            {
                desk.make_way(false, self.stop).map(|_| Performed::Deferred)
            }
            performed => performed,
        }
    }

    fn send_in_front(
        &self,
        gesture: &Gesture,
        is_in_front: bool,
        findings: &mut Findings,
    ) -> Result<Performed, Fault> {
        if !is_in_front && self.windows.raises_by_keys() && !self.input.get_consent(self.stop)? {
            return Ok(Performed::Deferred);
        }
        if let Some(field) = &findings.presumed_focus
            && self.window_of(field.handle) == Ok(self.top().id)
        {
            // The person may have moved the focus since, in a window that they brought forward.
            let is_reported = findings.reported_focus.as_ref().is_some_and(|it| it.handle == field.handle);
            match is_reported {
                true if is_a_row(field) => self.make_good_cursor(field)?,
                true => self.make_good_focus(field)?,
                false => {}
            }
            findings.presumed_focus = None;
            self.accessibility.presume_focus(None);
        }
        if self.conventions.prefers_actions && matches!(gesture, Gesture::Menu(_) | Gesture::Type { .. }) {
            self.bring_forward(self.top().id)?;
            if let Some(performed) = self.send_behind(gesture, true, &mut findings.document)? {
                if let Some(field) = focus_after(gesture).filter(|field| !field.is(Flags::FOCUSED)) {
                    self.make_good_focus(field).ok();
                }
                return Ok(performed);
            }
        }
        // These may need no key, and if they do, it is the first thing that they send.
        let may_need_none =
            matches!(gesture, Gesture::Click { .. } | Gesture::SetValue { .. } | Gesture::Menu(_));
        if !may_need_none && !self.input.get_consent(self.stop)? {
            return Ok(Performed::Deferred);
        }
        tracing::debug!("a gesture is sent in front");
        self.send(gesture, findings.reported_focus.as_ref(), findings.document.take())
    }

    fn send(
        &self,
        gesture: &Gesture,
        judged: Option<&Element>,
        searched: Option<Document>,
    ) -> Result<Performed, Fault> {
        match gesture {
            Gesture::Click { target, button: MouseButton::Left, count: 0 | 1, modifiers }
                if modifiers.is_empty() =>
            {
                self.click(target)
            }
            Gesture::Click { target, button, count, modifiers } => {
                let (window, point) = self.point_on(target)?;
                Ok(self.input.click_holding(window, point, *button, *count, *modifiers, &self.hands()))
            }
            Gesture::Hover(target) => {
                let (window, point) = self.point_on(target)?;
                Ok(self.input.hover(window, point, &self.hands()))
            }
            Gesture::ClickAt { point, .. } => {
                Ok(self.input.click(self.top().id, *point, MouseButton::Left, 1, &self.hands()))
            }
            Gesture::Type { text, target, replace } => self.type_text(text, target.as_ref(), *replace),
            Gesture::SetValue { target, value } => self.set_value(target, value),
            Gesture::Keys(shortcut) => self.press_keys(*shortcut, judged),
            Gesture::Menu(path) => self.choose_menu(path),
            Gesture::Scroll { direction, target } => self.scroll(*direction, target.as_ref()),
            Gesture::Drag { target, onto } => self.drag(target, onto),
            Gesture::SelectText { target, place } => self.select_text(target, place, searched),
            Gesture::ReplaceText { target, replacements } => {
                self.replace_text(target, replacements, searched)
            }
            Gesture::SelectCells { grid, range } => self.select_cells(grid, *range),
            Gesture::WriteCells(writing) => self.write_cells(writing),
        }
    }
}
