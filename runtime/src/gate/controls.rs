//! What pressing a control or a key would do on the screen as it is.

use super::dialog::{Dialog, REPLACE};
use super::kinds::AppKind;
use super::labels::{self, Effect};
use super::{Risk, shortcuts};
use crate::ids::Platform;
use crate::keys::{Key, Modifiers, Shortcut};
use crate::phrases::Phrases;
use crate::screen::{Element, Flags, Observation, Point, Role};
use crate::words::{fold, words};

/// A longer text that is not a control is prose, whatever words it has.
const MAX_WORDS_OF_A_CAPTION: usize = 3;

static DISKS: Phrases = Phrases::new(
    "disk, drive, volume, partition, device, card, usb, disco, unidade, particao, dispositivo, cartao, pen",
);

/// A sensitive effect that a gesture would have.
pub struct Finding<'a> {
    pub risk: Risk,
    pub effect: Effect,
    /// The label, menu path or keys that have it.
    pub label: String,
    /// What it is aimed at, if that is not just the selection.
    pub element: Option<&'a Element>,
}

pub struct Controls<'a> {
    screen: &'a Observation,
    dialog: Option<Dialog<'a>>,
    kind: AppKind,
    platform: Platform,
}

impl<'a> Controls<'a> {
    pub fn new(screen: &'a Observation, kind: AppKind, platform: Platform) -> Self {
        Self { screen, dialog: Dialog::of(screen), kind, platform }
    }

    /// A click on an element also presses the control that it is drawn on.
    pub fn click(&self, target: &'a Element) -> Vec<Finding<'a>> {
        let is_caption = matches!(target.role, Role::Text | Role::Image);
        let beneath = target.bounds.filter(|_| is_caption).map(|bounds| self.click_at(bounds.centre()));
        self.press(target).into_iter().chain(beneath.into_iter().flatten()).collect()
    }

    pub fn click_at(&self, point: Point) -> Vec<Finding<'a>> {
        let holds_point = |element: &&Element| element.bounds.is_some_and(|bounds| bounds.contains(point));
        self.reachable().filter(holds_point).filter_map(|control| self.press(control)).collect()
    }

    pub fn menu(&self, path: &[String]) -> Option<Finding<'a>> {
        let has_commands = path.len() > 1;
        let effects = path
            .iter()
            .enumerate()
            .filter_map(|(depth, title)| self.named(title, depth == 0 && has_commands));
        Some(Finding { risk: Risk::Menu, effect: effects.min()?, label: path.join(" › "), element: None })
    }

    /// `focus` is the element that would get the keys.
    pub fn keys(&self, keys: Shortcut, focus: Option<&'a Element>) -> Vec<Finding<'a>> {
        let in_text = focus.map_or(self.kind == AppKind::Document && self.dialog.is_none(), takes_text);
        let is_plain = keys.modifiers.difference(Modifiers::SHIFT).is_empty();
        let edits = in_text && is_plain && !matches!(keys.key, Key::Function(_));
        let deletes_selection = is_plain
            && !in_text
            && (keys.key == Key::Delete || (keys.key == Key::Backspace && self.backspace_deletes()));
        let effect = shortcuts::effect(keys, self.platform).or(deletes_selection.then_some(Effect::Delete));
        let own = effect.map(|effect| Finding {
            risk: Risk::Shortcut,
            effect,
            label: keys.to_string(),
            element: None,
        });

        let bound = self.screen.menus.iter().filter(|command| !edits && command.shortcut == Some(keys));
        let pressed =
            self.pressed_by(keys, focus, in_text).into_iter().filter_map(|control| self.press(control));
        own.into_iter().chain(bound.filter_map(|command| self.menu(&command.path))).chain(pressed).collect()
    }

    /// The controls that these keys may press. Where the tree doesn't say which, all that they could.
    fn pressed_by(&self, keys: Shortcut, focus: Option<&'a Element>, in_text: bool) -> Vec<&'a Element> {
        let open_menu: Vec<_> =
            self.screen.elements.iter().filter(|item| item.role == Role::MenuItem).collect();
        let highlighted =
            open_menu.iter().copied().filter(|item| item.flags.intersects(Flags::FOCUSED | Flags::SELECTED));
        let highlighted: Vec<_> = highlighted.collect();
        let focused_control = focus.filter(|focus| is_control(focus));
        let is_plain = keys.modifiers.difference(Modifiers::SHIFT).is_empty();
        match keys.key {
            Key::Return | Key::Space if !highlighted.is_empty() => highlighted,
            Key::Return | Key::Space if !open_menu.is_empty() && !in_text => {
                open_menu.into_iter().chain(focused_control).collect()
            }
            Key::Space if focus.is_none() => self.dialog_buttons().collect(),
            Key::Space => focused_control.into_iter().collect(),
            Key::Return => focused_control.into_iter().chain(self.default_buttons(focus)).collect(),
            Key::Char('d') | Key::Backspace if keys.modifiers == Modifiers::primary(self.platform) => {
                let throws_away = |button: &&Element| {
                    let effect = self.press(button).map(|finding| finding.effect);
                    matches!(effect, Some(Effect::Discard | Effect::Delete | Effect::Erase))
                };
                self.dialog_buttons().filter(throws_away).collect()
            }
            Key::Char(letter) if self.platform == Platform::Linux || is_plain => {
                let with_alt = keys.modifiers.difference(Modifiers::SHIFT) == Modifiers::ALT;
                let candidates = if !open_menu.is_empty() && (is_plain || with_alt) {
                    open_menu
                } else if with_alt || (is_plain && !in_text && self.dialog.is_some()) {
                    self.mnemonic_holders(letter)
                } else {
                    Vec::new()
                };
                let letter = fold(&letter.to_string());
                candidates.into_iter().filter(|control| fold(&control.label).contains(&letter)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The tree doesn't tell a control's mnemonic, so it may be any letter of its label, unless a menu starts with it.
    fn mnemonic_holders(&self, letter: char) -> Vec<&'a Element> {
        let opens = |menu: &&Element| menu.role == Role::Menu && fold(&menu.label).starts_with(letter);
        let menus: Vec<_> = self.reachable().filter(opens).collect();
        if !menus.is_empty() {
            return menus;
        }
        self.reachable()
            .filter(|control| !control.is(Flags::WINDOW_BUTTON) && control.role != Role::Link)
            .collect()
    }

    fn default_buttons(&self, focus: Option<&Element>) -> Vec<&'a Element> {
        let keeps_return = focus.is_some_and(|focus| match focus.role {
            Role::Textarea => true,
            // On macOS Return goes to the default button even from another one.
            Role::Button | Role::Link => self.platform == Platform::Linux,
            _ => false,
        });
        if keeps_return {
            return Vec::new();
        }
        let marked: Vec<_> = self.reachable().filter(|control| control.is(Flags::DEFAULT)).collect();
        if !marked.is_empty() {
            return marked;
        }
        // Some toolkits mark no default. It is never a form's Close button.
        self.dialog_buttons().filter(|button| labels::effect(&button.label) != Some(Effect::Close)).collect()
    }

    fn press(&self, element: &'a Element) -> Option<Finding<'a>> {
        if matches!(element.role, Role::Menu | Role::MenuItem) {
            return self.menu_item(element);
        }
        let label = if element.label.is_empty() { element.text() } else { &element.label };
        // Pages and some toolkits make buttons of plain text and pictures. In a row, it is the row's own text.
        let may_be_button = matches!(element.role, Role::Text | Role::Image)
            && (element.is(Flags::IN_PAGE) || element.group.is_empty())
            && words(label).len() <= MAX_WORDS_OF_A_CAPTION;
        if !is_control(element) && !may_be_button {
            return None;
        }
        let named = self.named(label, false);
        let effect = match &self.dialog {
            Some(dialog) if !element.is(Flags::WINDOW_BUTTON) => dialog.effect_of(label, named),
            // Outside a dialog, only an editor's find bar makes it clear that no file is meant.
            None if self.kind != AppKind::Document && REPLACE.is_all_of(&words(label)) => {
                Some(Effect::Overwrite)
            }
            _ => named,
        };
        Some(Finding {
            risk: Risk::Control,
            effect: effect?,
            label: label.to_owned(),
            element: Some(element),
        })
    }

    /// An item of an open menu is judged by its whole path, where that is known.
    fn menu_item(&self, item: &Element) -> Option<Finding<'a>> {
        let title = words(&item.label);
        let paths = self.screen.menus.iter().map(|command| &command.path);
        let known = paths.filter(|path| path.last().is_some_and(|last| words(last) == title));
        let own = self.named(&item.label, item.role == Role::Menu);
        let own =
            own.map(|effect| Finding { risk: Risk::Menu, effect, label: item.label.clone(), element: None });
        known.filter_map(|path| self.menu(path)).chain(own).min_by_key(|finding| finding.effect)
    }

    /// The effect that a label names in this app, where "Format" may be about text.
    fn named(&self, label: &str, is_menu_title: bool) -> Option<Effect> {
        let formats_text = (self.kind == AppKind::Document
            || is_menu_title && self.kind != AppKind::FileManager)
            && !DISKS.occurs_in(&words(label));
        labels::effects(label).into_iter().filter(|&effect| !(effect == Effect::Format && formats_text)).min()
    }

    /// In a Linux file manager it goes back a folder.
    fn backspace_deletes(&self) -> bool {
        self.platform == Platform::MacOs || self.kind == AppKind::Messaging
    }

    fn dialog_buttons(&self) -> impl Iterator<Item = &'a Element> {
        let buttons = self.reachable().filter(|control| control.role == Role::Button);
        buttons.filter(|button| self.dialog.is_some() && !button.is(Flags::WINDOW_BUTTON))
    }

    /// The controls that input can reach: a dialog's own, while one is open.
    fn reachable(&self) -> impl Iterator<Item = &'a Element> {
        let elements = self
            .dialog
            .as_ref()
            .map_or_else(|| self.screen.elements.iter().collect(), |dialog| dialog.elements.clone());
        elements.into_iter().filter(|element: &&Element| is_control(element))
    }
}

fn is_control(element: &Element) -> bool {
    matches!(
        element.role,
        Role::Button | Role::Link | Role::Checkbox | Role::Radio | Role::Menu | Role::MenuItem
    )
}

/// Whether plain keys edit text there.
pub fn takes_text(element: &Element) -> bool {
    matches!(element.role, Role::Field | Role::Textarea | Role::Password | Role::Terminal)
        || element.is(Flags::IN_GRID)
}
