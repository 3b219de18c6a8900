//! A plain click, by the way that is safest in each toolkit.

use ploy_desktop::REACTION_LIMIT;
use ploy_ports::faults::{disabled, gone};
use ploy_runtime::action::{MouseButton, Performed};
use ploy_runtime::fault;
use ploy_runtime::keys::Key;
use ploy_runtime::screen::naming::Named;
use ploy_runtime::screen::tree::WindowButton;
use ploy_runtime::screen::{Element, Flags, Role};
use ploy_runtime::text::Fault;

use super::act::Scene;
use super::{Session, window_buttons};
use crate::atspi::{self, Effect, Object, States, Toolkit};

impl Session {
    pub(super) fn click(&mut self, target: &Element, scene: &Scene) -> Result<Performed, Fault> {
        if let Some(button) = window_buttons::managed(target.handle) {
            let window = scene.top().id;
            self.display.activate(window, scene.stop)?;
            match button {
                WindowButton::Close => self.display.close(window),
                WindowButton::Minimise => self.display.minimise(window),
                WindowButton::Maximise | WindowButton::FullScreen => self.display.toggle_full_screen(window),
            }?;
            return Ok(Performed::Sent);
        }
        let is_pressed = target.is_control() && target.role != Role::Menu;
        if (is_pressed || target.bounds.is_none() && target.is(Flags::IN_PAGE))
            && let Some(performed) = self.press(target, scene)?
        {
            return Ok(performed);
        }
        let (window, point) = self.point_on(target, scene)?;
        Ok(self.display.click(window, point, MouseButton::Left, 1, scene.stop))
    }

    /// Presses a control through its own action, which no overlap or wrong position can misdirect, where that is
    /// safe. It gives nothing if the control is left to the pointer.
    fn press(&mut self, target: &Element, scene: &Scene) -> Result<Option<Performed>, Fault> {
        let (window, stop) = (self.window_of(target.handle, scene)?, scene.stop);
        self.display.activate(window, stop)?;
        let object = self.object(target.handle, stop)?;
        let toolkit = self.bus.peer(&object.owner).ok_or_else(gone)?.toolkit;
        let (states, action, area) = self.bus.ask(&object, stop, async |calls| {
            let area = calls.extents(&object, atspi::origin(toolkit));
            tokio::join!(calls.states(&object), calls.action_name(&object), area)
        })?;
        let states = states.filter(|states| !states.has(States::DEFUNCT)).ok_or_else(gone)?;
        if !states.is_enabled() {
            return Err(disabled(target));
        }
        // Only the pointer closes the menus around an item as it is chosen. It can't reach the end of a long one.
        if let Some(bounds) = target.bounds.filter(|_| target.role == Role::MenuItem)
            && self.display.popups(scene.top().pid)?.iter().any(|popup| popup.contains(bounds.centre()))
        {
            return Ok(None);
        }
        // GTK 3 runs the app's handler inside the call. If that opens a modal dialog, then once Ploy has gone the
        // person's next key freezes the app for good.
        // An expander opens no dialog, and only its title takes a click.
        if toolkit == Toolkit::Atk && !target.is(Flags::IN_PAGE) && action != "activate" {
            if let Some(bounds) = target.bounds {
                if self.handles.get(target.handle).is_some_and(|known| known.area != area) {
                    return Err(fault!(
                        "{it} has just moved. Look again.",
                        "{it} acabou de mudar de sítio.",
                        it = Named::of(target).subject()
                    ));
                }
                match self.display.click_button(window, bounds.centre(), stop) {
                    Performed::NotSent(_) => {}
                    performed => return Ok(Some(performed)),
                }
            }
            if states.has(States::FOCUSABLE) && target.role != Role::MenuItem && self.focus(&object, scene)? {
                return Ok(Some(self.display.press(window, Key::Space.into(), stop)));
            }
        }
        atspi::is_press(&action).then(|| self.cause(&object, Effect::Press, scene)).transpose()
    }

    /// Whether it took the focus.
    fn focus(&mut self, object: &Object, scene: &Scene) -> Result<bool, Fault> {
        let stop = scene.stop;
        let has_focus = |session: &mut Self| {
            let states = session.bus.ask(object, stop, async |calls| calls.states(object).await)?;
            Ok(states.filter(|states| states.has(States::FOCUSED)))
        };
        Ok(self.cause(object, Effect::Focus, scene)? == Performed::Sent
            && self.wait_for(REACTION_LIMIT, stop, has_focus)?.is_some())
    }
}
