//! Gestures that go through the accessibility tree alone, and so need neither the front nor the pointer. Each gives
//! nothing, having sent nothing, where only real input will do.

use ploy_ports::faults::disabled;
use ploy_ports::platform::{Action, Reply};
use ploy_runtime::action::{Gesture, MouseButton, Performed};
use ploy_runtime::apps::AppKind;
use ploy_runtime::gate::edits::needs_focus;
use ploy_runtime::keys::Modifiers;
use ploy_runtime::screen::ellipsis::has_ellipsis;
use ploy_runtime::screen::{Element, Flags, Role};
use ploy_runtime::text::Fault;

use crate::document::Document;
use crate::key_rules::{check_start, check_text, is_field};
use crate::session::Session;

/// Whether it is likely to open a window, which would take the focus from the person's.
pub fn may_open_window(gesture: &Gesture) -> bool {
    match gesture {
        Gesture::Click { target, count, .. } => has_ellipsis(&target.label) || *count > 1,
        Gesture::Menu(path) => path.last().is_some_and(|title| has_ellipsis(title)),
        _ => false,
    }
}

pub fn is_a_row(element: &Element) -> bool {
    matches!(element.role, Role::Cell | Role::Item)
}

impl Session<'_> {
    /// `is_in_front` is set where actions are preferred to input even then.
    pub fn send_behind(
        &self,
        gesture: &Gesture,
        is_in_front: bool,
        searched: &mut Option<Document>,
    ) -> Result<Option<Performed>, Fault> {
        if self.top().out_of_reach || !self.windows.popups(self.top().pid)?.is_empty() {
            return Ok(None);
        }
        let takes_text = |target: &Element| {
            is_field(target)
                && !target.flags.intersects(Flags::IN_GRID | Flags::IN_TOOLBAR | Flags::READ_ONLY)
                && self.accessibility.quirks(target).takes_text_behind
        };
        match gesture {
            // In front, a click has better ways: it can move the focus first.
            Gesture::Click { .. } | Gesture::SetValue { .. } if is_in_front => Ok(None),
            Gesture::Click { target, button: MouseButton::Left, count: count @ 0..=2, modifiers }
                if modifiers.is_empty()
                    && is_a_row(target)
                    && self.accessibility.quirks(target).takes_row_actions =>
            {
                self.click_row_behind(target, *count == 2)
            }
            Gesture::Click {
                target,
                button: MouseButton::Left,
                count: 0 | 1,
                modifiers: Modifiers::CTRL,
            } if is_a_row(target)
                && !target.is(Flags::SELECTED)
                && self.accessibility.quirks(target).takes_row_actions =>
            {
                self.window_of(target.handle)?;
                Ok(matches!(self.request(target.handle, Action::AddRow)?, Reply::Done)
                    .then_some(Performed::Sent))
            }
            Gesture::Click { target, button: MouseButton::Left, count: 0 | 1, modifiers }
                if modifiers.is_empty() =>
            {
                self.click_behind(target)
            }
            Gesture::SetValue { target, value } if self.accessibility.quirks(target).takes_actions_behind => {
                self.window_of(target.handle)?;
                self.set_value_by_action(target, value)
            }
            // There a command goes to the app's active window, which it has only in front.
            Gesture::Menu(_) if self.conventions.menus_take_actions => Ok(None),
            Gesture::Menu(path)
                if !self.top().modal && (is_in_front || !path.iter().any(|it| needs_focus(it))) =>
            {
                self.press_in_menus(path, is_in_front)
            }
            Gesture::Type { text, target: Some(target), replace } if takes_text(target) => {
                check_text(text)?;
                check_start(Some(target), Some(target))?;
                let text = text.replace("\r\n", "\n").replace('\r', "\n");
                match self.is_plain(&text, target) {
                    true => self.insert_behind(target, &text, *replace),
                    false => Ok(None),
                }
            }
            Gesture::SelectText { target, place } if takes_text(target) => {
                self.select_behind(target, place, searched)
            }
            Gesture::ReplaceText { target, replacements } if takes_text(target) => {
                self.replace_behind(target, replacements, searched)
            }
            Gesture::SelectCells { grid, range } => self.select_cells_behind(grid, *range),
            Gesture::WriteCells(writing) => self.write_cells_behind(writing),
            _ => Ok(None),
        }
    }

    /// Outside a document, Return or Tab may send a text or leave its field, and `=` may work out a sum.
    fn is_plain(&self, text: &str, target: &Element) -> bool {
        let is_document = target.role == Role::Textarea && AppKind::of(&self.app.app) == AppKind::Document;
        is_document || !(text.contains(['\n', '\t']) || text.ends_with('='))
    }

    /// A selection is safe to make again by the pointer, so it also shows whether the table takes such actions.
    fn click_row_behind(&self, row: &Element, opens: bool) -> Result<Option<Performed>, Fault> {
        self.window_of(row.handle)?;
        Ok(match self.request(row.handle, Action::SelectRow)? {
            Reply::Done if opens => Some(self.cause(row.handle, Action::OpenRow)?),
            Reply::Done => Some(Performed::Sent),
            Reply::Declined | Reply::Unknown(_) => None,
        })
    }

    /// Moves a list's cursor to a row that was selected from behind. That selects it alone, so the others are added again.
    pub fn make_good_cursor(&self, row: &Element) -> Result<(), Fault> {
        let mut others = self.elements()?;
        let column = |it: &Element| it.cell.map(|(_, column)| column);
        others.retain(|it| {
            is_a_row(it) && it.is(Flags::SELECTED) && column(it) == column(row) && it.handle != row.handle
        });
        self.make_good_focus(row)?;
        Ok(others.iter().try_for_each(|it| self.request(it.handle, Action::AddRow).map(drop))?)
    }

    fn click_behind(&self, target: &Element) -> Result<Option<Performed>, Fault> {
        let quirks = self.accessibility.quirks(target);
        let action = match target.role {
            _ if !quirks.takes_actions_behind || quirks.opens_menu || target.is(Flags::WINDOW_BUTTON) => {
                return Ok(None);
            }
            Role::Button if needs_focus(&target.label) && !target.is(Flags::IN_DIALOG) => return Ok(None),
            Role::Button | Role::Link | Role::Checkbox | Role::Radio => Action::Press,
            Role::MenuItem if target.is(Flags::IN_POPUP) && !self.input.can_point() => Action::Press,
            Role::Tab if !target.is(Flags::IN_PAGE) => Action::Select,
            _ => return Ok(None),
        };
        self.window_of(target.handle)?;
        let state = self.accessibility.control_state(target.handle, self.stop)?;
        if !state.enabled {
            return Err(disabled(target));
        }
        // What was typed in a stepper counts only once the focus leaves it, as it does at a real click.
        let is_edited = |it: &Element| it.role == Role::Slider && it.is(Flags::FOCUSED);
        if matches!(action, Action::Press)
            && (!state.takes_press || state.prefers_pointer && self.elements()?.iter().any(is_edited))
        {
            return Ok(None);
        }
        Ok(Some(self.cause(target.handle, action)?))
    }
}
