//! Sending a gesture to the window that it was meant for. An `Err` here means that nothing was sent.

use std::time::{Duration, Instant};

use ploy_desktop::{REACTION_LIMIT, spot_after_scrolling};
use ploy_ports::Stop;
use ploy_ports::faults::{self, gone, in_the_way, out_of_view};
use ploy_runtime::action::{DesktopAction, Gesture, MouseButton, Performed, Place};
use ploy_runtime::apps::App;
use ploy_runtime::fault;
use ploy_runtime::screen::target::clear_spot;
use ploy_runtime::screen::tree::Kind;
use ploy_runtime::screen::{Element, Flags, Handle, Point, Rect, Role, WindowId};
use ploy_runtime::text::Fault;

use super::{Session, subject};
use crate::atspi::{Effect, Object, Silence};
use crate::x11::TopLevel;

/// How often a call with no reply is checked for having opened a dialog.
const DIALOG_CHECK: Duration = Duration::from_millis(30);

/// The windows that a gesture may reach: the one that it was meant for, and those under it.
pub(super) struct Scene<'a> {
    pub stack: Vec<TopLevel>,
    pub stop: &'a Stop,
}

impl Scene<'_> {
    pub fn top(&self) -> &TopLevel {
        &self.stack[0]
    }
}

impl Session {
    pub(super) fn perform(&mut self, act: &DesktopAction, stop: &Stop) -> Result<Performed, Fault> {
        if stop.is_cancelled() {
            return Err(Silence::Stopped.into());
        }
        match act {
            DesktopAction::Open(app) => self.open(app, stop),
            DesktopAction::Send(place, gesture) => {
                let scene = self.scene(place, stop)?;
                let performed = self.send(gesture, &scene);
                // A gesture's own waits may have used up the news of its effect.
                if matches!(**gesture, Gesture::Menu(_) | Gesture::SetValue { .. }) {
                    self.changes.note();
                }
                performed
            }
        }
    }

    fn open(&mut self, app: &App, stop: &Stop) -> Result<Performed, Fault> {
        let windows = self.other_windows()?;
        match subject::window_of(app, &windows, &self.installed) {
            Some(window) => {
                let stack = subject::stack(&subject::siblings(&windows, window.id), window.id);
                self.display.activate(stack.first().map_or(window.id, |top| top.id), stop)?;
            }
            None => {
                self.installed.launch(app)?;
                self.launched = Some(Instant::now());
            }
        }
        self.changes.note();
        Ok(Performed::Sent)
    }

    fn scene<'a>(&self, place: &Place, stop: &'a Stop) -> Result<Scene<'a>, Fault> {
        let windows = self.other_windows()?;
        let stack = subject::stack(&subject::siblings(&windows, place.window.id), place.window.id);
        match stack.first() {
            None => {
                let left = windows.iter().filter(|window| window.pid == place.app.pid);
                Err(faults::window_closed(&place.window.title, &subject::titles(left)))
            }
            Some(top) if top.id != place.window.id => Err(in_the_way(&top.title)),
            Some(top) if subject::is_suspended(top.pid) => Err(Silence::TimedOut.into()),
            Some(_) => Ok(Scene { stack, stop }),
        }
    }

    fn send(&mut self, gesture: &Gesture, scene: &Scene) -> Result<Performed, Fault> {
        let (top, stop) = (scene.top().id, scene.stop);
        match gesture {
            Gesture::Click { target, button: MouseButton::Left, count: 0 | 1 } => self.click(target, scene),
            Gesture::Click { target, button, count } => {
                let (window, point) = self.point_on(target, scene)?;
                Ok(self.display.click(window, point, *button, *count, stop))
            }
            Gesture::ClickAt { point, .. } => Ok(self.display.click(top, *point, MouseButton::Left, 1, stop)),
            Gesture::Type { text, target, replace } => self.type_text(text, target.as_ref(), *replace, scene),
            Gesture::SetValue { target, value } => self.set_value(target, value, scene),
            Gesture::Keys(shortcut) => self.press_keys(*shortcut, scene),
            Gesture::Menu(path) => self.choose_menu(path, scene),
            Gesture::Scroll { direction, target } => {
                let (window, point) = self.point_to_scroll(target.as_ref(), scene)?;
                Ok(self.display.scroll(window, point, *direction, stop))
            }
            Gesture::Drag { target, onto } => {
                // Scrolling to one end could move the other, so both must show already.
                let centre = |element: &Element| {
                    element.bounds.map(|bounds| bounds.centre()).ok_or_else(|| out_of_view(element))
                };
                Ok(self.display.drag(
                    self.window_of(target.handle, scene)?,
                    centre(target)?,
                    centre(onto)?,
                    stop,
                ))
            }
        }
    }

    /// The window that an element is in, unless a modal dialog blocks it.
    pub(super) fn window_of(&self, handle: Handle, scene: &Scene) -> Result<WindowId, Fault> {
        let window = self.handles.get(handle).ok_or_else(gone)?.window;
        let depth = scene.stack.iter().position(|listed| listed.id == window).ok_or_else(gone)?;
        match scene.stack[..depth].iter().find(|over| over.modal) {
            Some(dialog) => Err(in_the_way(&dialog.title)),
            None => Ok(window),
        }
    }

    /// Asks the app to do something to an element, once.
    pub(super) fn cause(&self, object: &Object, effect: Effect, scene: &Scene) -> Result<Performed, Fault> {
        Ok(match self.request(object, effect, scene)? {
            Ok(true) => Performed::Sent,
            Ok(false) => Performed::Unknown(fault!(
                "The app answered with an error.",
                "A aplicação respondeu com um erro."
            )),
            Err(silence) => Performed::Unknown(silence.into()),
        })
    }

    /// Sends such a call, and gives whether the app says that it did it.
    pub(super) fn request(
        &self,
        object: &Object,
        effect: Effect,
        scene: &Scene,
    ) -> Result<Result<bool, Silence>, Fault> {
        let (stop, before) = (scene.stop, self.other_windows()?);
        let started = self.bus.start(object, effect, stop)?;
        let deadline = Instant::now() + REACTION_LIMIT;
        let opened_dialog = || {
            let is_new = |window: &TopLevel| {
                window.pid == scene.top().pid && before.iter().all(|old| old.id != window.id)
            };
            self.other_windows().is_ok_and(|windows| windows.iter().any(is_new))
        };
        Ok(loop {
            match started.outcome(DIALOG_CHECK, stop) {
                // Qt replies only once a dialog that the press opened has closed.
                Err(Silence::TimedOut) if opened_dialog() => break Ok(true),
                Err(Silence::TimedOut) if Instant::now() < deadline => {}
                answer => break answer,
            }
        })
    }

    /// Where to point at an element, after scrolling it into view if need be.
    pub(super) fn point_on(&mut self, target: &Element, scene: &Scene) -> Result<(WindowId, Point), Fault> {
        if target.is(Flags::WINDOW_BUTTON) && target.bounds.is_none() {
            return Err(fault!(
                "A window's own button takes only a plain click.",
                "Um botão da própria janela só aceita um clique simples."
            ));
        }
        let window = self.window_of(target.handle, scene)?;
        if let Some(bounds) = target.bounds {
            return Ok((window, bounds.centre()));
        }
        self.display.activate(window, scene.stop)?;
        let object = self.object(target.handle, scene.stop)?;
        // GTK 3 can't be asked to scroll, but its lists follow the focus.
        if self.cause(&object, Effect::ScrollIntoView, scene)? != Performed::Sent {
            self.cause(&object, Effect::Focus, scene)?;
        }
        // Scrolling may be animated, so the element must be seen twice in one place.
        let mut before = None;
        let settled = self.wait_for(REACTION_LIMIT, scene.stop, |session| {
            let survey = session.survey(&scene.stack, scene.stop)?;
            let now = survey.nodes().find(|node| node.handle == target.handle).and_then(|node| node.bounds);
            Ok(now.filter(|_| std::mem::replace(&mut before, now) == now))
        })?;
        // A long list on a busy machine may not be read twice in that time, by when any animation is over.
        let elements = self.elements(&scene.stack, scene.stop)?;
        let settled = settled.or_else(|| elements.iter().find(|it| it.handle == target.handle)?.bounds);
        Ok((window, spot_after_scrolling(target, settled, &elements)?))
    }

    /// Where the wheel would scroll an element, or else the window's largest list or text. On some controls it
    /// changes the value instead.
    fn point_to_scroll(
        &mut self,
        target: Option<&Element>,
        scene: &Scene,
    ) -> Result<(WindowId, Point), Fault> {
        let survey = self.survey(&scene.stack, scene.stop)?;
        let of_role = |wanted: fn(Role) -> bool| {
            let nodes =
                survey.nodes().filter(move |node| matches!(node.kind, Kind::Control(role) if wanted(role)));
            nodes.filter_map(|node| node.bounds)
        };
        let turned: Vec<Rect> =
            of_role(|role| matches!(role, Role::Slider | Role::Select | Role::Tab)).collect();
        let top = scene.top();
        let areas = survey.reading.scroll_areas.iter().copied().chain(of_role(|role| role == Role::Page));
        let areas = areas.filter(|area| top.client.contains(area.centre()));
        let size = |area: &Rect| i64::from(area.width) * i64::from(area.height);
        let (window, area) = match target {
            Some(target) => {
                let (window, point) = self.point_on(target, scene)?;
                if !turned.iter().any(|control| control.contains(point)) {
                    return Ok((window, point));
                }
                (window, areas.filter(|area| area.contains(point)).min_by_key(size))
            }
            None => (top.id, survey.popups.first().copied().or(areas.max_by_key(size))),
        };
        let point = clear_spot(area.unwrap_or(top.client), &turned).ok_or_else(|| {
            fault!(
                "The wheel would change a control's value there. Use the Page Up and Page Down keys.",
                "Aí a roda mudaria o valor de um controlo. Usa as teclas Page Up e Page Down."
            )
        })?;
        Ok((window, point))
    }
}
