//! What pressing a control or a key would do on the screen as it is.

use super::dialog::Dialog;
use super::{Risk, icons, shortcuts};
use crate::apps::AppKind;
use crate::ids::Platform;
use crate::keys::{Key, Modifiers, Shortcut};
use crate::labels::{self, Context, Effect, plain_words};
use crate::language::{Detected, detect};
use crate::lexicon::commands::{REPLACE, REVERT_PATH};
use crate::screen::menu::same_title;
use crate::screen::{Element, Flags, Observation, Point, Role, Visibility, WindowKind};
use crate::words::{fold, words};

/// A longer text that is not a control is prose, whatever words it has.
const MAX_WORDS_OF_A_CAPTION: usize = 3;
/// A link with more words is a headline.
const MAX_WORDS_OF_A_COMMAND: usize = 6;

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
    /// A browser may be in one language, and its page in another.
    app_language: Detected,
    page_language: Detected,
}

impl<'a> Controls<'a> {
    pub fn new(screen: &'a Observation, kind: AppKind, platform: Platform) -> Self {
        let [app_language, page_language] = [false, true].map(|in_page| language_of(screen, in_page));
        Self { screen, dialog: Dialog::of(screen), kind, platform, app_language, page_language }
    }

    /// The pointer also presses the control that an element is drawn on, or that fills it.
    pub fn click(&self, target: &'a Element) -> Vec<Finding<'a>> {
        match target.bounds.filter(|_| !target.is_control()) {
            Some(bounds) => self.click_at(bounds.centre(), Some(target)),
            None => self.press(target).into_iter().collect(),
        }
    }

    /// Modifiers extend a selection, or open a link elsewhere. On a command they may make it another than its
    /// label says, as Shift makes a deletion final. In a document they may follow a link that no list shows.
    pub fn click_holding(&self, target: &'a Element, held: Modifiers) -> Vec<Finding<'a>> {
        let mut findings = self.click(target);
        let changes_meaning = match target.role {
            _ if held.is_empty() => false,
            Role::Button | Role::Menu | Role::MenuItem => true,
            Role::Link => held.contains(Modifiers::ALT),
            Role::Textarea | Role::Page => held != Modifiers::SHIFT,
            _ => !findings.is_empty(),
        };
        if changes_meaning {
            for finding in findings.iter_mut().filter(|finding| finding.effect == Effect::Delete) {
                finding.effect = Effect::Erase;
            }
            findings.push(unnamed(Risk::Control, format!("{}+{}", held.names().join("+"), target.label)));
        }
        findings
    }

    /// `under` is the element that shows at that point.
    pub fn click_at(&self, point: Point, under: Option<&'a Element>) -> Vec<Finding<'a>> {
        let is_hit = |control: &&Element| {
            control.bounds.is_some_and(|bounds| bounds.contains(point))
                && under.is_none_or(|under| control.depth() <= under.depth() && *control != under)
        };
        let hit: Vec<_> = under.into_iter().chain(self.reachable().filter(is_hit)).collect();
        if self.is_undescribed() && hit.iter().all(|it| it.role == Role::Page) {
            return vec![unnamed(Risk::Control, String::new())];
        }
        hit.into_iter().filter_map(|it| self.press(it)).collect()
    }

    /// Choosing an option of a select may carry it out.
    pub fn choose(&self, select: &Element, option: &str) -> Option<Finding<'a>> {
        // Options are mostly data, such as the names of countries, so one that can't be read doesn't ask.
        let effect = self.context(Some(select), false).effects(option).into_iter().min()?;
        Some(Finding { risk: Risk::Control, effect, label: option.to_owned(), element: None })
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
            .filter_map(|(depth, title)| self.context(None, depth == 0 && has_commands).effect(title));
        let label = path.join(" › ");
        let reverts = self.kind == AppKind::Document && REVERT_PATH.is_all_of(&plain_words(&label));
        let effect = effects.chain(reverts.then_some(Effect::Discard)).min()?;
        Some(Finding { risk: Risk::Menu, effect, label, element: None })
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
        let closes_the_window = keys.key == Key::Function(4) && keys.modifiers == Modifiers::ALT;
        let effect = effect.filter(|_| !(closes_the_window && self.window_is_a_passing_dialog()));
        // There the gate couldn't tell the Trash, where deleting is for good.
        let is_foreign = self.app_language == Detected::Foreign;
        let effect =
            effect.map(|it| if is_foreign && it == Effect::Delete && !in_text { Effect::Erase } else { it });
        let own = effect.map(|effect| Finding {
            risk: Risk::Shortcut,
            effect,
            label: keys.to_string(),
            element: None,
        });

        let bound = self.screen.menus.iter().filter(|command| !edits && command.shortcut == Some(keys));
        let pressed =
            self.pressed_by(keys, focus, in_text).into_iter().filter_map(|control| self.press(control));
        // The usual shortcuts are the same in every language.
        let is_usual = shortcuts::is_usual(keys, self.platform);
        let bound = bound.filter_map(|command| self.command(&command.path));
        own.into_iter()
            .chain(bound.filter(|finding| !(is_usual && finding.effect == Effect::Foreign)))
            .chain(pressed)
            .chain(self.unexplained(keys, focus))
            .collect()
    }

    /// What keys may do where the app doesn't say what they are bound to.
    fn unexplained(&self, keys: Shortcut, focus: Option<&Element>) -> Vec<Finding<'a>> {
        let is_blind_answer = self.is_undescribed()
            && self.dialog.is_some()
            && (matches!(keys.key, Key::Return | Key::Space)
                || matches!(keys.key, Key::Char(_)) && keys.modifiers == Modifiers::ALT);
        // Editors and browsers have many shortcuts of their own, for formatting and for getting about.
        let is_unlisted = shortcuts::is_apps_own(keys, self.platform)
            && self.dialog.is_none()
            && !matches!(self.kind, AppKind::Document | AppKind::Browser)
            && !self.screen.menus.iter().any(|command| command.shortcut == Some(keys));
        // Outside their fields, pages and mail apps bind single keys to commands, such as # to Delete.
        let binds_keys = |focus: &Element| {
            (self.kind == AppKind::Messaging || focus.is(Flags::IN_PAGE) || focus.role == Role::Page)
                && !takes_text(focus)
                && !matches!(focus.role, Role::Select | Role::Slider)
        };
        let is_single_key = matches!(keys.key, Key::Char(_))
            && keys.modifiers.difference(Modifiers::SHIFT).is_empty()
            && self.kind != AppKind::Document
            && focus.is_some_and(binds_keys);
        if is_blind_answer || is_single_key || (is_unlisted && self.screen.menus.is_empty()) {
            return vec![unnamed(Risk::Shortcut, keys.to_string())];
        }
        let buttons = self.reachable().filter(|it| is_unlisted && it.role == Role::Button);
        let findings = buttons.filter_map(|button| self.press(button));
        findings.filter(|finding| !matches!(finding.effect, Effect::Close | Effect::Unnamed)).collect()
    }

    /// The controls that these keys may press. Where the tree doesn't say which, all that they could.
    pub fn pressed_by(&self, keys: Shortcut, focus: Option<&'a Element>, in_text: bool) -> Vec<&'a Element> {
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
        let effect = |button: &Element| self.context(Some(button), false).effect(&button.label);
        if self.dialog.is_none() && focus.is_some_and(|focus| focus.is(Flags::HIDES_DEFAULT)) {
            let buttons = self.reachable().filter(|control| control.role == Role::Button);
            return buttons.filter(|button| effect(button).is_some_and(|it| !it.is_reversible())).collect();
        }
        let may_be_default =
            |button: &&Element| effect(button) != Some(Effect::Close) && !icons::is_nameless(&button.label);
        self.dialog_buttons().filter(may_be_default).collect()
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
        let context = self.context(Some(element), false);
        let (named, name) = if element.is(Flags::WINDOW_BUTTON) {
            // Ploy names these itself.
            (labels::effect(label), label.to_owned())
        } else if icons::is_nameless(label) {
            (icons::effect(element, label, &self.screen.elements), icons::name(element, label))
        } else if element.is_control() && !is_headline(element) {
            (context.effect(label), label.to_owned())
        } else {
            // In a page any short text may be a button. An app's own are captions, unless a word says otherwise.
            let is_foreign = !element.is_control() && element.is(Flags::IN_PAGE) && context.is_foreign(label);
            let effects = context.effects(label).into_iter().chain(is_foreign.then_some(Effect::Foreign));
            (effects.min(), label.to_owned())
        };
        if named == Some(Effect::Close) && self.only_dismisses(element, context) {
            return None;
        }
        let in_window = if self.dialog.is_none() { Dialog::beside(element, self.screen) } else { None };
        let effect = match self.dialog.as_ref().or(in_window.as_ref()) {
            Some(dialog) if !element.is(Flags::WINDOW_BUTTON) => dialog.effect_of(label, named, context),
            None if REPLACE.is_all_of(&plain_words(label)) && !self.replaces_text() => {
                Some(Effect::Overwrite)
            }
            _ => named,
        };
        Some(Finding { risk: Risk::Control, effect: effect?, label: name, element: Some(element) })
    }

    /// Whether a button that closes something closes only a dialog, and loses nothing.
    fn only_dismisses(&self, button: &Element, context: Context) -> bool {
        match &self.dialog {
            Some(_) if button.is(Flags::WINDOW_BUTTON) => self.window_is_a_passing_dialog(),
            Some(dialog) => dialog.is_dismissed_by(button, context),
            None => false,
        }
    }

    /// Closing a dialog's own window cancels it. A sheet, or a dialog in a page, has the buttons of the document's.
    fn window_is_a_passing_dialog(&self) -> bool {
        let is_dialog = self.screen.window.as_ref().is_some_and(|window| window.kind != WindowKind::Main);
        let is_own = |button: &Element| self.platform == Platform::Linux || button.is(Flags::IN_DIALOG);
        is_dialog
            && self.screen.elements.iter().filter(|it| it.is(Flags::WINDOW_BUTTON)).all(is_own)
            && self.dialog.as_ref().is_some_and(|dialog| !dialog.holds_a_draft())
    }

    /// Outside a dialog, an editor or a field for the replacement makes it clear that "Replace" means no file.
    fn replaces_text(&self) -> bool {
        let is_replacement = |it: &Element| it.role == Role::Field && REPLACE.occurs_in(&words(&it.label));
        self.kind == AppKind::Document || self.screen.elements.iter().any(is_replacement)
    }

    /// An item of an open menu is judged by its whole path where that is known, and by the submenus that are open.
    fn menu_item(&self, item: &Element) -> Option<Finding<'a>> {
        let title = words(&item.label);
        let paths = self.screen.menus.iter().map(|command| &command.path);
        let known = paths.filter(|path| path.last().is_some_and(|last| words(last) == title));
        let context = self.context(Some(item), item.role == Role::Menu);
        let own = match item.role {
            // A menu that can't be read can still be opened.
            Role::Menu => context.effects(&item.label).into_iter().min(),
            _ if icons::is_nameless(&item.label) => icons::effect(item, &item.label, &self.screen.elements),
            _ => context.effect(&item.label),
        };
        let own =
            own.map(|effect| Finding { risk: Risk::Menu, effect, label: item.label.clone(), element: None });
        let submenus = self.in_popups().filter(|it| it.role == Role::Menu && it.is(Flags::EXPANDED));
        let above = submenus.filter_map(|submenu| {
            let label = format!("{} › {}", submenu.label, item.label);
            Some(Finding {
                risk: Risk::Menu,
                effect: self.context(Some(submenu), true).effects(&submenu.label).into_iter().min()?,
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

    /// How the words on an element, or in the app's menus, are to be read.
    fn context(&self, element: Option<&Element>, is_menu_title: bool) -> Context {
        let in_page = element.is_some_and(|it| it.is(Flags::IN_PAGE));
        Context {
            language: if in_page { self.page_language } else { self.app_language },
            formats_text: self.kind == AppKind::Document
                || is_menu_title && self.kind != AppKind::FileManager,
            has_documents: matches!(self.kind, AppKind::Document | AppKind::FileManager),
        }
    }

    fn is_undescribed(&self) -> bool {
        matches!(self.screen.visibility, Visibility::Undescribed | Visibility::PagesHidden)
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

/// The language of an app's own controls, or of those in its page. Rows and fields hold the person's data.
fn language_of(screen: &Observation, in_page: bool) -> Detected {
    let part = || {
        screen
            .elements
            .iter()
            .filter(move |it| it.is(Flags::IN_PAGE) == in_page && !it.is(Flags::WINDOW_BUTTON))
    };
    let labels = part().filter(|it| it.is_control() && it.role != Role::Link).map(|it| it.label.as_str());
    let menus = screen.menus.iter().filter(|_| !in_page).flat_map(|command| &command.path);
    let texts = part().filter(|it| matches!(it.role, Role::Text | Role::Link | Role::Field));
    // Where a page shows, the declaration is the page's.
    let has_page = screen.elements.iter().any(|it| it.is(Flags::IN_PAGE));
    let declared = if in_page == has_page { screen.language.as_str() } else { "" };
    detect(declared, labels.chain(menus.map(String::as_str)), texts.map(|it| it.label.as_str()))
}

/// A link with many words leads to an article, in any language.
pub fn is_headline(link: &Element) -> bool {
    // Chinese and Japanese put no spaces between their words, which have about two characters.
    let unspaced = link.label.chars().filter(|letter| ('\u{3040}'..='\u{9fff}').contains(letter)).count();
    link.role == Role::Link
        && link.url.is_some()
        && words(&link.label).len() + unspaced / 2 > MAX_WORDS_OF_A_COMMAND
}

fn unnamed<'a>(risk: Risk, label: String) -> Finding<'a> {
    Finding { risk, effect: Effect::Unnamed, label, element: None }
}

/// Whether plain keys edit text there.
pub fn takes_text(element: &Element) -> bool {
    matches!(element.role, Role::Field | Role::Textarea | Role::Password | Role::Terminal)
        || element.is(Flags::IN_GRID)
}
