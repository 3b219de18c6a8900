//! What pressing a control or a key would do on the screen as it is.

use super::dialog::{Dialog, REPLACE};
use super::kinds::AppKind;
use super::labels::{self, Effect};
use super::{Risk, shortcuts};
use crate::ids::Platform;
use crate::keys::{Key, Modifiers, Shortcut};
use crate::phrases::Phrases;
use crate::screen::menu::same_title;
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

    /// The pointer also presses the control that an element is drawn on, or that fills it.
    pub fn click(&self, target: &'a Element) -> Vec<Finding<'a>> {
        match target.bounds.filter(|_| !target.is_control()) {
            Some(bounds) => self.click_at(bounds.centre(), Some(target)),
            None => self.press(target).into_iter().collect(),
        }
    }

    /// `under` is the element that shows at that point.
    pub fn click_at(&self, point: Point, under: Option<&'a Element>) -> Vec<Finding<'a>> {
        let is_hit = |control: &&Element| {
            control.bounds.is_some_and(|bounds| bounds.contains(point))
                && under.is_none_or(|under| control.depth() <= under.depth() && *control != under)
        };
        under.into_iter().chain(self.reachable().filter(is_hit)).filter_map(|it| self.press(it)).collect()
    }

    /// A path may start in a menu that is open, and is then also judged by the titles above that.
    pub fn menu(&self, path: &[String]) -> Option<Finding<'a>> {
        let starts_at = |item: &&Element| path.first().is_some_and(|first| same_title(&item.label, first));
        let above = self.in_popups().filter(starts_at).filter_map(|item| self.press(item));
        self.command(path).into_iter().chain(above).min_by_key(|finding| finding.effect)
    }

    fn command(&self, path: &[String]) -> Option<Finding<'a>> {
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
        // A menu's shortcut comes before the field that has the focus, but in apps that are made for editing.
        let field_wins =
            matches!(self.kind, AppKind::Document | AppKind::FileManager) || self.dialog.is_some();
        let edits = in_text && is_plain && field_wins && !matches!(keys.key, Key::Function(_));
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
        own.into_iter()
            .chain(bound.filter_map(|command| self.command(&command.path)))
            .chain(pressed)
            .collect()
    }

    /// The controls that these keys may press. Where the tree doesn't say which, all that they could.
    fn pressed_by(&self, keys: Shortcut, focus: Option<&'a Element>, in_text: bool) -> Vec<&'a Element> {
        let open_menu: Vec<_> =
            self.in_popups().filter(|item| matches!(item.role, Role::Menu | Role::MenuItem)).collect();
        let is_highlighted = |item: &&Element| item.flags.intersects(Flags::FOCUSED | Flags::SELECTED);
        let highlighted: Vec<_> = open_menu.iter().copied().filter(is_highlighted).collect();
        let focused_control = focus.filter(|focus| focus.is_control());
        let is_plain = keys.modifiers.difference(Modifiers::SHIFT).is_empty();
        match keys.key {
            Key::Return | Key::Space if !highlighted.is_empty() => highlighted,
            Key::Return | Key::Space if !open_menu.is_empty() => {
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
        // Some toolkits mark no default. It is never a form's Close button, nor a window's Delete.
        let effect = |button: &Element| labels::effect(&button.label);
        if self.dialog.is_none() && focus.is_some_and(|focus| focus.is(Flags::HIDES_DEFAULT)) {
            let buttons = self.reachable().filter(|control| control.role == Role::Button);
            return buttons.filter(|button| effect(button).is_some_and(|it| !it.is_reversible())).collect();
        }
        self.dialog_buttons().filter(|button| effect(button) != Some(Effect::Close)).collect()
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
        if !element.is_control() && !may_be_button {
            return None;
        }
        let named = self.named(label, false);
        let in_window = if self.dialog.is_none() { Dialog::beside(element, self.screen) } else { None };
        let effect = match self.dialog.as_ref().or(in_window.as_ref()) {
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

    /// An item of an open menu is judged by its whole path where that is known, and by the submenus that are open.
    fn menu_item(&self, item: &Element) -> Option<Finding<'a>> {
        let title = words(&item.label);
        let paths = self.screen.menus.iter().map(|command| &command.path);
        let known = paths.filter(|path| path.last().is_some_and(|last| words(last) == title));
        let own = self.named(&item.label, item.role == Role::Menu);
        let own =
            own.map(|effect| Finding { risk: Risk::Menu, effect, label: item.label.clone(), element: None });
        let submenus = self.in_popups().filter(|it| it.role == Role::Menu && it.is(Flags::EXPANDED));
        let above = submenus.filter_map(|submenu| {
            let label = format!("{} › {}", submenu.label, item.label);
            Some(Finding {
                risk: Risk::Menu,
                effect: self.named(&submenu.label, true)?,
                label,
                element: None,
            })
        });
        known
            .filter_map(|path| self.command(path))
            .chain(own)
            .chain(above)
            .min_by_key(|finding| finding.effect)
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

    fn in_popups(&self) -> impl Iterator<Item = &'a Element> {
        self.screen.elements.iter().filter(|element| element.is(Flags::IN_POPUP))
    }

    /// The controls that input can reach: a dialog's own, unless it has left the focus to its window.
    fn reachable(&self) -> impl Iterator<Item = &'a Element> {
        let has_dialog = self.screen.elements.iter().any(|element| element.is(Flags::IN_DIALOG));
        let is_blocked = has_dialog && self.screen.focused().is_none_or(|focus| focus.depth() < 2);
        self.screen.elements.iter().filter(move |it| it.is_control() && !(is_blocked && it.depth() == 2))
    }
}

/// Whether plain keys edit text there.
pub fn takes_text(element: &Element) -> bool {
    matches!(element.role, Role::Field | Role::Textarea | Role::Password | Role::Terminal)
        || element.is(Flags::IN_GRID)
}
