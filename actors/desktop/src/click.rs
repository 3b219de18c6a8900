//! A plain click, by the way that is safest in each toolkit.

use ploy_ports::faults::disabled;
use ploy_ports::platform::{Action, Answer, Guard, REACTION_LIMIT};
use ploy_runtime::action::{MouseButton, Performed};
use ploy_runtime::fault;
use ploy_runtime::keys::Key;
use ploy_runtime::screen::naming::Named;
use ploy_runtime::screen::{Element, Flags, Handle, Role};
use ploy_runtime::text::Fault;

use crate::session::Session;
use crate::window_buttons;

impl Session<'_> {
    pub fn click(&self, target: &Element) -> Result<Performed, Fault> {
        if let Some(button) = window_buttons::managed(target.handle) {
            self.windows.raise(self.top().id, self.stop)?;
            self.windows.press_button(self.top().id, button)?;
            return Ok(Performed::Sent);
        }
        let is_pressed = match target.role {
            Role::Menu | Role::Select | Role::Tab => self.conventions.menus_take_actions,
            _ => target.is_control(),
        };
        if (is_pressed || target.bounds.is_none() && target.is(Flags::IN_PAGE))
            && let Some(performed) = self.press(target)?
        {
            return Ok(performed);
        }
        self.click_on(target, MouseButton::Left, 1)
    }

    /// Presses a control through its own action, which no overlap or wrong position can misdirect, where that is
    /// safe. It gives nothing if the control is left to the pointer.
    fn press(&self, target: &Element) -> Result<Option<Performed>, Fault> {
        let window = self.raise_for(target, matches!(target.role, Role::Checkbox | Role::Radio))?;
        let state = self.accessibility.control_state(target.handle, self.stop)?;
        if !state.enabled {
            return Err(disabled(target));
        }
        // Only the pointer closes the popups around an item as it is chosen. It can't reach the end of a long one.
        if let Some(bounds) = target.bounds.filter(|_| target.role == Role::MenuItem)
            && self.windows.popups(self.top().pid)?.iter().any(|popup| popup.contains(bounds.centre()))
        {
            return Ok(None);
        }
        if state.press_can_freeze && !target.is(Flags::IN_PAGE) {
            if let Some(bounds) = target.bounds {
                if state.has_moved {
                    return Err(fault!(
                        "{it} has just moved. Look again.",
                        "{it} acabou de mudar de sítio.",
                        it = Named::of(target).subject()
                    ));
                }
                match self.input.click_button(window, bounds.centre(), self.stop) {
                    Performed::NotSent(_) => {}
                    performed => return Ok(Some(performed)),
                }
            }
            if state.focusable && target.role != Role::MenuItem && self.takes_focus(target.handle)? {
                return Ok(Some(self.input.press(window, Key::Space.into(), Guard::None, self.stop)));
            }
        }
        Ok(state.takes_press.then(|| self.cause(target.handle, Action::Press)).transpose()?)
    }

    fn takes_focus(&self, element: Handle) -> Answer<bool> {
        let has_focus = || Ok(self.accessibility.is_focused(element, self.stop)?.then_some(()));
        Ok(self.cause(element, Action::Focus)? == Performed::Sent
            && self.wait_for(REACTION_LIMIT, has_focus)?.is_some())
    }
}
