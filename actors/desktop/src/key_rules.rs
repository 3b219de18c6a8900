//! Where keys may go, and which keys go around a text.

use ploy_ports::faults::{moved_to, on_secret};
use ploy_runtime::fault;
use ploy_runtime::ids::Platform;
use ploy_runtime::keys::{Key, Modifiers, Shortcut};
use ploy_runtime::screen::{Element, Flags, Role};
use ploy_runtime::text::Fault;

pub fn is_secret(element: &Element) -> bool {
    element.role == Role::Password || element.is(Flags::PAYMENT)
}

pub fn focused(elements: &[Element]) -> Option<&Element> {
    elements.iter().find(|element| element.is(Flags::FOCUSED))
}

pub fn has_focus(elements: &[Element], target: &Element) -> bool {
    focused(elements).is_some_and(|now| now.handle == target.handle)
}

pub fn is_field(element: &Element) -> bool {
    matches!(element.role, Role::Field | Role::Textarea)
}

/// Whether keys would work it as a control. Suggestions under a field claim the focus too, but leave it the keys.
fn is_control(element: &Element) -> bool {
    matches!(
        element.role,
        Role::Button | Role::Link | Role::Checkbox | Role::Radio | Role::Select | Role::Terminal | Role::Page
    )
}

/// Whether a text may start where the focus is. A `target` is what the gate judged it for.
pub fn check_start(focus: Option<&Element>, target: Option<&Element>) -> Result<(), Fault> {
    match focus {
        Some(now) if is_secret(now) => Err(on_secret()),
        Some(now) if target.is_none() && is_control(now) => Err(moved_to(now)),
        _ => Ok(()),
    }
}

/// The field that a text is for, and whether the last key was a tab.
pub struct Destination {
    field: Option<Element>,
    pub after_tab: bool,
}

impl Destination {
    pub fn of(focus: Option<&Element>) -> Self {
        Self { field: focus.filter(|focus| is_field(focus)).cloned(), after_tab: false }
    }

    /// Whether the rest of the text may go to where the focus has moved.
    pub fn check_move(&self, focus: Option<&Element>) -> Result<(), Fault> {
        match focus {
            Some(now) if is_secret(now) => Err(on_secret()),
            Some(now) if is_control(now) || self.has_strayed(now) => Err(moved_to(now)),
            _ => Ok(()),
        }
    }

    /// In another field, a line break might press a button that was never judged.
    fn has_strayed(&self, now: &Element) -> bool {
        let is_another = |field: &Element| {
            field.handle != now.handle
                && (self.after_tab || (field.role, &field.label) != (now.role, &now.label))
        };
        let takes_it = self.after_tab || is_field(now) || now.role == Role::Slider;
        takes_it && self.field.as_ref().is_some_and(is_another)
    }
}

pub fn check_text(text: &str) -> Result<(), Fault> {
    let Some(control) = text.chars().find(|c| c.is_control() && !matches!(c, '\n' | '\r' | '\t')) else {
        return Ok(());
    };
    let code = u32::from(control);
    Err(fault!(
        "The text holds the control character U+{code:04X}, which can't be typed. Leave it out.",
        "O texto contém o carácter de controlo U+{code:04X}, que não se pode escrever. Retira-o."
    ))
}

/// Whether a shortcut that the gate judged with the focus in one place may go to where it is now.
pub fn check_shortcut(
    shortcut: Shortcut,
    judged: Option<&Element>,
    now: Option<&Element>,
) -> Result<(), Fault> {
    let presses = matches!(shortcut.key, Key::Return | Key::Space);
    match now.filter(|now| judged.is_none_or(|judged| judged.handle != now.handle)) {
        Some(now) if is_secret(now) => Err(on_secret()),
        Some(now)
            if now.role == Role::Terminal || presses && !matches!(now.role, Role::Textarea | Role::Cell) =>
        {
            Err(moved_to(now))
        }
        _ => Ok(()),
    }
}

/// The keys that select what is to be replaced, or that go to the end of a field which was just given the focus.
pub fn keys_before(
    text: &str,
    focus: Option<&Element>,
    replace: bool,
    just_focused: bool,
    platform: Platform,
) -> Vec<Shortcut> {
    let primary = |key| Shortcut { modifiers: Modifiers::primary(platform), key };
    // On a Mac, End only scrolls.
    let (end_of_text, end_of_line, delete) = match platform {
        Platform::Linux => (primary(Key::End), Key::End.into(), Key::Delete),
        Platform::MacOs => (primary(Key::Down), primary(Key::Right), Key::Backspace),
    };
    let clear = (replace && text.is_empty()).then_some(Shortcut::from(delete));
    let first = match focus {
        Some(focus) if focus.role == Role::Terminal => return Vec::new(),
        // What is typed replaces a cell, and there Select All would take the whole sheet.
        Some(focus) if focus.role == Role::Cell => None,
        Some(focus) if focus.value.as_ref().is_some_and(|value| value.total == 0) => None,
        _ if replace => Some(primary(Key::Char('a'))),
        Some(focus) if just_focused && focus.role == Role::Textarea => Some(end_of_text),
        _ => just_focused.then_some(end_of_line),
    };
    first.into_iter().chain(clear).collect()
}

/// A cell has its value only once the entry ends. Tab ends it, and Shift+Tab comes back to the cell.
pub fn keys_after(text: &str, in_grid: bool) -> Vec<Shortcut> {
    if !in_grid || text.is_empty() || text.ends_with(['\n', '\r', '\t']) {
        return Vec::new();
    }
    [Modifiers::empty(), Modifiers::SHIFT].map(|modifiers| Shortcut { modifiers, key: Key::Tab }).into()
}
