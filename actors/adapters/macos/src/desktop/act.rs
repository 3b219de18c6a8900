//! Sending a gesture to the window that it was meant for. An `Err` here means that nothing was sent.

use ploy_desktop::{REACTION_LIMIT, number_for};
use ploy_ports::Stop;
use ploy_ports::faults::{self, gone, out_of_view};
use ploy_runtime::action::{DesktopAction, Gesture, MouseButton, Performed, Place};
use ploy_runtime::apps::App;
use ploy_runtime::fault;
use ploy_runtime::screen::{Element, Flags, Role, WhichWindow};
use ploy_runtime::text::Fault;
use ploy_runtime::words::quote;

use super::subject::Apps;
use super::windows::{Frame, titles};
use super::{MacDesktop, Visit};
use crate::ax::AxError;
use crate::system::System;

/// The windows that a gesture may reach: the one that it was meant for, and those under it.
pub(super) type Scene<S> = [Frame<<S as crate::system::Trees>::Element>];

impl<S: System> MacDesktop<S> {
    pub(super) fn act(&self, act: &DesktopAction, stop: &Stop) -> Result<Performed, Fault> {
        if stop.is_cancelled() {
            return Err(faults::stopped());
        }
        let apps = Apps::read(&*self.system)?;
        match act {
            DesktopAction::Open(app) => self.open(app, &apps),
            DesktopAction::Send(place, gesture) => {
                apps.other(place.app.pid).ok_or_else(faults::app_closed)?;
                self.visit(&apps, place.app.pid, stop, |visit| {
                    let scene = visit.scene(place)?;
                    visit.send(gesture, &scene)
                })
            }
        }
    }

    fn open(&self, app: &App, apps: &Apps) -> Result<Performed, Fault> {
        let (system, running) = (&*self.system, apps.instance_of(app));
        match running {
            Some(process) if process.bundle_id.is_none() => system.activate(process.pid),
            _ => self.installed.open(system, app, running.and_then(|process| process.bundle.as_deref()))?,
        }
        system.news().note();
        Ok(Performed::Sent)
    }
}

impl<S: System> Visit<'_, S> {
    fn scene(&mut self, place: &Place) -> Result<Vec<Frame<S::Element>>, Fault> {
        let windows = self.windows()?;
        if self.holder_of(&windows, place.window.id)?.is_none() {
            return Err(faults::window_closed(&place.window.title, &titles(&windows)));
        }
        let stack = self.stack(&windows, &WhichWindow::Same(place.window.id))?;
        let top = stack.first().ok_or_else(gone)?;
        if top.window.id != place.window.id {
            return Err(faults::in_the_way(&top.window.title));
        }
        if top.out_of_reach {
            let title = quote(&top.window.title);
            return Err(fault!(
                "The window {title} is minimised, hidden or on another desktop. It must be brought back by hand.",
                "A janela {title} está minimizada, oculta ou noutra secretária. Trá-la para a frente."
            ));
        }
        Ok(stack)
    }

    fn send(&mut self, gesture: &Gesture, scene: &Scene<S>) -> Result<Performed, Fault> {
        self.bring_forward(scene, matches!(gesture, Gesture::Type { .. } | Gesture::Keys(_)))?;
        match gesture {
            Gesture::Click { target, button: MouseButton::Left, count: 0 | 1 } => self.click(target, scene),
            Gesture::Click { target, button, count } => {
                let point = self.point_on(target, scene)?;
                self.click_at(point, *button, *count)
            }
            Gesture::ClickAt { point, .. } => self.click_at(*point, MouseButton::Left, 1),
            Gesture::Type { text, target, replace } => self.type_text(text, target.as_ref(), *replace, scene),
            Gesture::SetValue { target, value } => match target.role {
                Role::Slider => self.set_number(target, value),
                Role::Select => self.set_option(target, value),
                _ => Err(faults::no_value_to_set()),
            },
            Gesture::Keys(shortcut) => self.press_keys(*shortcut, scene),
            Gesture::Menu(path) => self.choose_menu(path),
            Gesture::Scroll { direction, target } => {
                let point = match target {
                    Some(target) => self.point_on(target, scene)?,
                    None => scene[0].window.bounds.centre(),
                };
                self.scroll(point, *direction)
            }
            Gesture::Drag { target, onto } => {
                // Scrolling to one end could move the other, so both must show already.
                let centre = |element: &Element| {
                    element.bounds.map(|bounds| bounds.centre()).ok_or_else(|| out_of_view(element))
                };
                self.drag(centre(target)?, centre(onto)?)
            }
        }
    }

    /// Activation is only a request, so it is confirmed before anything is sent.
    fn bring_forward(&mut self, scene: &Scene<S>, for_keys: bool) -> Result<(), Fault> {
        let is_ready = |visit: &Self| {
            if scene[0].floating && !for_keys { Ok(visit.is_in_front()) } else { visit.has_keys(scene) }
        };
        if is_ready(self)? {
            return Ok(());
        }
        self.system.activate(self.pid);
        // An app that isn't active itself may be refused, and then this other way still works.
        self.reader.ask(|system| system.set_flag(&self.reader.app, "AXFrontmost", true))?;
        for frame in scene.iter().rev() {
            self.reader.ask(|system| system.set_flag(&frame.element, "AXMain", true))?;
            self.reader.ask(|system| system.perform(&frame.element, "AXRaise"))?;
        }
        let came = self.wait_for(REACTION_LIMIT, |visit| Ok(is_ready(visit)?.then_some(())))?;
        let title = quote(&scene[0].window.title);
        came.ok_or_else(|| {
            fault!(
                "macOS didn't bring the window {title} forward, so nothing was sent. It must be clicked by hand.",
                "O macOS não trouxe a janela {title} para a frente, por isso nada foi enviado. Clica nela."
            )
        })
    }

    /// Whether keys would go to one of these windows. An app that names none has only its place in front to go by.
    pub(super) fn has_keys(&self, scene: &Scene<S>) -> Result<bool, Fault> {
        if !self.is_in_front() {
            return Ok(false);
        }
        let Some(focused) = self.reader.one(&self.reader.app, "AXFocusedWindow")?.element() else {
            return Ok(true);
        };
        let is_ours = |window: &S::Element| scene.iter().any(|frame| frame.element == *window);
        // A popover takes the keys for the window that it hangs from.
        let [role, holder] = self.reader.get(&focused, ["AXRole", "AXWindow"])?;
        Ok(is_ours(&focused) || role.text() == "AXPopover" && holder.element().as_ref().is_none_or(is_ours))
    }

    pub(super) fn is_in_front(&self) -> bool {
        let is_app = |process: u32| self.apps.stands_for(process, self.pid);
        self.system.frontmost().is_some_and(is_app) && self.system.keyboard_owner().ok().is_none_or(is_app)
    }

    /// Presses a control through its own action if it has one, which no overlap or wrong position can misdirect.
    fn click(&mut self, target: &Element, scene: &Scene<S>) -> Result<Performed, Fault> {
        let element = self.live(target)?;
        let [role, enabled] = self.reader.get(&element, ["AXRole", "AXEnabled"])?;
        if role.text().is_empty() {
            return Err(gone());
        }
        use Role::*;
        let is_pressed =
            matches!(target.role, Button | Checkbox | Radio | Link | Menu | MenuItem | Tab | Select);
        if is_pressed && enabled.is_off() {
            return Err(faults::disabled(target));
        }
        let actions = self.reader.ask(|system| system.actions(&element))?.unwrap_or_default();
        let is_hidden_in_page = target.bounds.is_none() && target.is(Flags::IN_PAGE);
        if (is_pressed || is_hidden_in_page) && actions.iter().any(|action| action == "AXPress") {
            return self.press(&element);
        }
        let point = self.point_on(target, scene)?;
        self.click_at(point, MouseButton::Left, 1)
    }

    pub(super) fn press(&self, element: &S::Element) -> Result<Performed, Fault> {
        self.cause(|system| system.perform(element, "AXPress"))
    }

    /// Asks the app to do something, once. An error can follow an action that was done.
    fn cause(&self, call: impl FnOnce(&S) -> Result<(), AxError>) -> Result<Performed, Fault> {
        let before = self.system.surfaces()?;
        if self.stop.is_cancelled() {
            return Err(faults::stopped());
        }
        let opened_something = || {
            let now = self.system.surfaces().unwrap_or_default();
            now.iter().any(|new| new.pid == self.pid && before.iter().all(|old| old.number != new.number))
        };
        match call(self.system) {
            Ok(()) => Ok(Performed::Sent),
            Err(AxError::API_DISABLED) => Err(AxError::API_DISABLED.into()),
            // An app replies only once a menu or a modal dialog that the press opened has closed.
            Err(AxError::CANNOT_COMPLETE) if opened_something() => Ok(Performed::Sent),
            Err(error) => Ok(Performed::Unknown(error.into())),
        }
    }

    fn set_number(&self, target: &Element, value: &str) -> Result<Performed, Fault> {
        let element = self.live(target)?;
        let [least, most] = self.reader.get(&element, ["AXMinValue", "AXMaxValue"])?;
        let number = number_for(target, value, least.number().zip(most.number()))?;
        if self.reader.ask(|system| system.is_settable(&element, "AXValue"))? != Some(true) {
            let label = quote(&target.label);
            return Err(fault!(
                "{label} can't be set to a number. Type in the field beside it, or click its arrows.",
                "{label} não se deixa definir com um número. Escreve no campo ao lado, ou clica nas setas."
            ));
        }
        self.cause(|system| system.set_number(&element, "AXValue", number))
    }
}
