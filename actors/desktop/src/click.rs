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

/// The action that does what a click would, where there is no pointer.
fn stand_in(target: &Element) -> Option<Action<'static>> {
    match target.role {
        Role::Field | Role::Textarea | Role::Password | Role::Terminal => Some(Action::Focus),
        Role::Tab | Role::Item | Role::Cell => Some(Action::Select),
        _ => None,
    }
}

impl Session<'_> {
    pub fn click(&self, target: &Element) -> Result<Performed, Fault> {
        if let Some(button) = window_buttons::managed(target.handle) {
            self.raise(self.top().id)?;
            self.windows.press_button(self.top().id, button)?;
            return Ok(Performed::Sent);
        }
        let can_point = self.input.can_point();
        let is_pressed = match target.role {
            Role::Menu => self.conventions.menus_take_actions || self.conventions.prefers_actions,
            Role::Select => self.conventions.menus_take_actions || !can_point,
            Role::Tab => self.conventions.menus_take_actions,
            _ => target.is_control(),
        };
        if (is_pressed || target.bounds.is_none() && target.is(Flags::IN_PAGE))
            && let Some(performed) = self.press(target)?
        {
            return Ok(performed);
        }
        if !can_point && let Some(action) = stand_in(target) {
            self.raise_for(target)?;
            return Ok(self.cause(target.handle, action)?);
        }
        self.click_on(target, MouseButton::Left, 1)
    }

    /// Presses a control through its own action, which no overlap or wrong position can misdirect, where that is
    /// safe. It gives nothing if the control is left to the pointer.
    fn press(&self, target: &Element) -> Result<Option<Performed>, Fault> {
        let window = match target.is(Flags::IN_POPUP) && !self.input.can_point() {
            true => self.window_of(target.handle)?,
            false => self.raise_for(target)?,
        };
        let state = self.accessibility.control_state(target.handle, self.stop)?;
        if !state.enabled {
            return Err(disabled(target));
        }
        // Only the pointer closes the popups around an item as it is chosen. It can't reach the end of a long one.
        if let Some(bounds) =
            target.bounds.filter(|_| target.role == Role::MenuItem && self.input.can_point())
            && self.windows.popups(self.top().pid)?.iter().any(|popup| popup.contains(bounds.centre()))
        {
            return Ok(None);
        }
        // Where actions are preferred, the place of a menu that the desktop doesn't tell of is unsure.
        let is_in_menu = matches!(target.role, Role::MenuItem | Role::Menu);
        if state.prefers_pointer
            && !target.is(Flags::IN_PAGE)
            && !(is_in_menu && self.conventions.prefers_actions)
        {
            if let Some(bounds) = target.bounds {
                if state.has_moved {
                    return Err(fault!(
                        "{it} has just moved. Look again.",
                        "{it} acabou de mudar de sítio.",
                        it = Named::of(target).subject()
                    ));
                }
                match self.input.click_button(window, bounds.centre(), &self.hands()) {
                    Performed::NotSent(_) => {}
                    performed => return Ok(Some(performed)),
                }
            }
            // With no pointer at all, a key would need the person's consent, and the action does not.
            if state.focusable && !is_in_menu && self.takes_focus(target.handle)? && self.input.can_point() {
                return Ok(Some(self.input.press(window, Key::Space.into(), Guard::None, &self.hands())));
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
