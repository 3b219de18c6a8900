//! What a gesture does to text, by whichever route: typing, a shortcut, a menu or a button.

use super::controls::{Controls, takes_text};
use super::desktop::receiver;
use crate::action::{Gesture, MouseButton};
use crate::apps::AppKind;
use crate::ids::Platform;
use crate::keys::{Key, Modifiers, Shortcut};
use crate::labels;
use crate::lexicon::editing;
use crate::screen::replacement::Replacement;
use crate::screen::tree::visible;
use crate::screen::{Element, Flags, Observation, Role};
use crate::words::words;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    /// Puts text in place of the selection.
    Insert(String),
    /// Puts text in place of the whole value.
    Replace(String),
    /// Removes the selection.
    Erase,
    Cut,
    Copy,
    Paste,
    SelectAll,
    Undo,
    Save,
    /// Moves the caret, the focus or the view.
    Move,
}

/// A gesture on the window as it is just before.
pub struct Input<'a> {
    pub gesture: &'a Gesture,
    pub screen: &'a Observation,
    pub kind: AppKind,

    /// The labels of the controls and commands that it may press.
    pub commands: Vec<&'a str>,
    /// All that it may do. Where the tree doesn't say which control a key presses, there are several.
    pub edits: Vec<Edit>,
}

impl<'a> Input<'a> {
    pub fn new(gesture: &'a Gesture, screen: &'a Observation, platform: Platform) -> Self {
        let kind = AppKind::of(&screen.app.app);
        let commands = commands(gesture, screen, kind, platform);
        let mut edits: Vec<_> = commands.iter().filter_map(|label| named(label)).collect();
        edits.extend(direct(gesture, receiver(gesture, screen), platform));
        edits.dedup();
        Self { gesture, screen, kind, commands, edits }
    }

    pub fn may(&self, edit: &Edit) -> bool {
        self.edits.contains(edit)
    }

    pub fn text(&self) -> Option<&str> {
        self.edits.iter().find_map(|edit| match edit {
            Edit::Insert(text) | Edit::Replace(text) => Some(text.as_str()),
            _ => None,
        })
    }

    /// The part of its text that is the task's own work: the words that a replacement keeps are still the person's.
    pub fn written(&self) -> Option<String> {
        match self.gesture {
            Gesture::ReplaceText { target, replacements } if target.role != Role::Field => {
                replacements.first().map(Replacement::added_words)
            }
            _ => self.text().map(str::to_owned),
        }
    }

    /// The field or cell that its edits go to. A menu or a button acts on the one with the focus.
    pub fn field(&self) -> Option<&'a Element> {
        let focused = || self.screen.elements.iter().find(|it| it.is(Flags::FOCUSED) && takes_text(it));
        receiver(self.gesture, self.screen).filter(|it| takes_text(it)).or_else(focused)
    }

    pub fn presses_return(&self) -> bool {
        matches!(self.gesture, Gesture::Keys(Shortcut { key: Key::Return, .. }))
            || self.text().is_some_and(|text| text.contains(crate::words::is_line_break))
    }
}

fn commands<'a>(
    gesture: &'a Gesture,
    screen: &'a Observation,
    kind: AppKind,
    platform: Platform,
) -> Vec<&'a str> {
    let label = |it: &'a Element| if it.label.is_empty() { it.clues.as_str() } else { it.label.as_str() };
    match gesture {
        Gesture::Menu(path) => path.iter().map(String::as_str).collect(),
        Gesture::Click { button: MouseButton::Right, .. } => Vec::new(),
        Gesture::Click { .. } | Gesture::ClickAt { .. } => {
            receiver(gesture, screen).filter(|it| it.is_control()).map(label).into_iter().collect()
        }
        Gesture::Keys(keys) => {
            let focus = screen.focused();
            let in_text = focus.is_some_and(takes_text);
            let is_typed = in_text && typed_by(*keys).is_some();
            let bound = screen.menus.iter().filter(|command| !is_typed && command.shortcut == Some(*keys));
            let pressed = Controls::new(screen, kind, platform).pressed_by(*keys, focus, in_text);
            let bound = bound.filter_map(|command| command.path.last().map(String::as_str));
            bound.chain(pressed.into_iter().map(label)).collect()
        }
        _ => Vec::new(),
    }
}

/// Whether a command works on what has the focus or on the clipboard, going by its label. "Delete Rows" says what it is for.
pub fn needs_focus(label: &str) -> bool {
    named(label).is_some_and(|edit| edit != Edit::Save && (edit != Edit::Erase || words(label).len() == 1))
}

fn named(label: &str) -> Option<Edit> {
    let is_save = labels::saves(label);
    let label = words(&label.replace(['_', '&'], ""));
    let tables = [
        (&editing::PASTE, Edit::Paste),
        (&editing::CUT, Edit::Cut),
        (&editing::COPY, Edit::Copy),
        (&editing::SELECT_ALL, Edit::SelectAll),
        (&editing::UNDO, Edit::Undo),
        (&editing::ERASE, Edit::Erase),
    ];
    let saves = is_save && !editing::SAVE_ELSEWHERE.starts(&label);
    let others = || tables.into_iter().find(|(phrases, _)| phrases.starts(&label)).map(|(_, edit)| edit);
    saves.then_some(Edit::Save).or_else(others)
}

/// What the gesture does by itself, apart from any command that it presses.
fn direct(gesture: &Gesture, receiver: Option<&Element>, platform: Platform) -> Option<Edit> {
    Some(match gesture {
        Gesture::Type { text, replace: false, .. } => Edit::Insert(text.clone()),
        Gesture::Type { text, .. } => Edit::Replace(text.clone()),
        Gesture::SetValue { target, value } if takes_text(target) => Edit::Replace(value.clone()),
        Gesture::ReplaceText { target, replacements } => {
            let first = replacements.first()?;
            whole_line(target, replacements).map_or_else(|| Edit::Insert(first.new.clone()), Edit::Replace)
        }
        Gesture::SelectText { .. } => Edit::Move,
        Gesture::WriteCells(writing) => Edit::Replace(writing.typed()),
        Gesture::SelectCells { .. } => Edit::Move,
        // What is dropped in a field is text that Ploy can't see.
        Gesture::Drag { onto, .. } if takes_text(onto) => Edit::Paste,
        _ if gesture.only_shows() => Edit::Move,
        Gesture::Click { .. } | Gesture::ClickAt { .. } if receiver.is_some_and(|it| !it.is_control()) => {
            Edit::Move
        }
        Gesture::Keys(keys) => return by_keys(*keys, receiver, platform),
        _ => return None,
    })
}

/// What a one-line field will hold. It may be an address or a formula, which is judged whole.
fn whole_line(field: &Element, replacements: &[Replacement]) -> Option<String> {
    let Replacement { old, new } = replacements.first().filter(|_| field.role == Role::Field)?;
    let (old, new) = (visible(&old.text), visible(new));
    field.text().contains(&old).then(|| field.text().replace(&old, &new))
}

fn by_keys(keys: Shortcut, focus: Option<&Element>, platform: Platform) -> Option<Edit> {
    let is_command = keys.modifiers.contains(Modifiers::primary(platform));
    let is_shifted = keys.modifiers.contains(Modifiers::SHIFT);
    let in_grid = focus.is_some_and(|it| it.is(Flags::IN_GRID));
    Some(match keys.key {
        Key::Char('v') if is_command => Edit::Paste,
        Key::Insert if is_shifted => Edit::Paste,
        Key::Function(18) => Edit::Paste,
        Key::Char('x') if is_command => Edit::Cut,
        Key::Delete if is_shifted => Edit::Cut,
        Key::Char('c') | Key::Insert if is_command => Edit::Copy,
        Key::Char('a') if is_command && !is_shifted => Edit::SelectAll,
        Key::Char('z') if is_command && !is_shifted => Edit::Undo,
        Key::Char('s') if is_command && !is_shifted => Edit::Save,
        Key::Delete | Key::Backspace => Edit::Erase,
        Key::Return | Key::Tab if in_grid => Edit::Move,
        Key::Tab if is_command || focus.is_some_and(|it| it.role != Role::Textarea) => Edit::Move,
        Key::Return if focus.is_some_and(|it| it.role != Role::Textarea) => return None,
        Key::Home | Key::End | Key::PageUp | Key::PageDown | Key::Left | Key::Right | Key::Up | Key::Down => {
            Edit::Move
        }
        _ if focus.is_none_or(takes_text) => Edit::Insert(typed_by(keys)?.to_string()),
        _ => return None,
    })
}

fn typed_by(keys: Shortcut) -> Option<char> {
    match keys.key {
        _ if !keys.modifiers.difference(Modifiers::SHIFT).is_empty() => None,
        Key::Char(character) => Some(character),
        Key::Space => Some(' '),
        Key::Return => Some('\n'),
        Key::Tab => Some('\t'),
        _ => None,
    }
}
