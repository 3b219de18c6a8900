//! Reading one control, with each toolkit's ways of describing it.

use std::collections::HashMap;

use futures_util::future::join_all;
use ploy_runtime::screen::tree::{Kind, Node, icon_name};
use ploy_runtime::screen::{Excerpt, Flags, Rect, Role};

use super::state::{Seen, Spot, Walk, is_empty};
use crate::calls::{Object, Relation};
use crate::roles::{self, AtspiRole, States, Toolkit};
use crate::{paragraphs, styles, text};

/// The attributes in which a page's code names a field.
const IDENTIFIERS: [&str; 4] = ["html-input-name", "id", "autocomplete", "html-autocomplete"];
/// How many of a control's parts are asked what they are called.
const MAX_ICON_PARTS: usize = 4;

impl Walk<'_> {
    pub(super) async fn control(&self, seen: Seen, role: Role, spot: Spot) -> Option<Node> {
        let (name, area) = tokio::join!(self.name(&seen), self.extents(&seen));
        if area.is_some_and(is_empty) && (self.toolkit == Toolkit::Gtk4 || role == Role::Page) {
            return None;
        }
        let mut node = Node {
            handle: seen.handle,
            kind: Kind::Control(role),
            name,
            flags: seen.states.flags(role),
            bounds: area.and_then(|area| spot.visible(area)),
            ..Node::default()
        };
        self.handles.borrow_mut().get_mut(seen.handle)?.area = area;
        node.flags.set(Flags::IN_STATUS_BAR, seen.role == AtspiRole::STATUS_BAR && !spot.within.page);
        self.controls.set(self.controls.get() + 1);
        let spot = Spot { parent: area.map(|area| spot.placement.place(area)), ..spot };
        match role {
            Role::Field | Role::Textarea | Role::Password | Role::Terminal => {
                self.field(&seen, &mut node, spot).await
            }
            Role::Slider => self.slider(&seen, &mut node).await,
            Role::Select => self.select(&seen, &mut node, spot).await,
            Role::Menu | Role::MenuItem => self.menu_item(&seen, &mut node, spot).await,
            Role::Button | Role::Checkbox | Role::Radio | Role::Link => {
                self.button(&seen, &mut node, spot).await
            }
            Role::Cell | Role::Item => self.item(&seen, &mut node, spot).await,
            Role::Tab => return Some(self.tab(&seen, node, spot).await),
            Role::Page => {
                let within = roles::Within { page: true, ..spot.within };
                node.children = self
                    .children(
                        &seen,
                        Spot { within, scrolls: true, view: node.bounds.unwrap_or(spot.view), ..spot },
                    )
                    .await;
            }
            Role::Text => self.text(&seen, &mut node, spot).await,
            Role::Image => {}
        }
        if matches!(role, Role::Button | Role::Link | Role::Checkbox | Role::Radio | Role::MenuItem) {
            self.find_clues(&seen, &mut node, spot).await;
        }
        Some(node)
    }

    /// Notes what the app's code calls a control that has no words on it, and its icon.
    async fn find_clues(&self, seen: &Seen, node: &mut Node, spot: Spot) {
        // A page's icon may be a character of a font, while an app's keypad has dozens of plain signs.
        let label = node.label();
        if label.contains(char::is_alphanumeric) || !(label.is_empty() || spot.within.page) {
            return;
        }
        let object_of = |part: &Node| Some(self.handles.borrow().get(part.handle)?.object.clone());
        let parts = node.descendants().skip(1).take(MAX_ICON_PARTS).filter_map(object_of);
        let objects: Vec<Object> = parts.chain([seen.object.clone()]).collect();
        let names = async |object: &Object| {
            let (attributes, id, picture) = tokio::join!(
                self.calls.attributes(object),
                self.calls.identifier(object),
                self.calls.image_description(object)
            );
            let attribute = |key: &str| attributes.get(key).map_or("", String::as_str);
            [&picture, icon_name(attribute("src")), &id, attribute("id"), attribute("class")].join(" ")
        };
        node.identifiers = join_all(objects.iter().map(names)).await.join(" ");
    }

    async fn field(&self, seen: &Seen, node: &mut Node, spot: Spot) {
        // A word processor gives the focus to a paragraph, while its whole document is the field.
        if seen.role == AtspiRole::DOCUMENT_TEXT {
            let paragraphs = paragraphs::in_view(self.calls, &seen.object, true).await;
            let states = join_all(paragraphs.iter().map(|child| self.calls.states(child))).await;
            let any = |state| states.iter().flatten().any(|states| states.has(state));
            node.flags.set(Flags::FOCUSED, seen.states.has(States::FOCUSED) || any(States::FOCUSED));
            let (caret, selected, is_partial) = tokio::join!(
                styles::caret(self.calls, &paragraphs, true),
                text::selected_in_paragraphs(self.calls, &paragraphs),
                text::flows_out_of(self.calls, &paragraphs)
            );
            (node.selected, node.caret) = (selected, caret.map(Box::new));
            node.flags.set(Flags::PARTIAL, is_partial);
            if let Some(known) = self.handles.borrow_mut().get_mut(seen.handle) {
                known.has_keys = any(States::FOCUSED);
            }
            // After Select All, the paragraph with the focus is the last, which may not be described.
            if node.selected > 0 {
                node.flags |= Flags::FOCUSED;
            }
            node.flags.set(Flags::READ_ONLY, !any(States::EDITABLE));
        }
        let (is_presumed, had_focus) = self
            .handles
            .borrow()
            .get(seen.handle)
            .map(|it| (it.is_presumed, it.had_focus))
            .unwrap_or_default();
        if is_presumed {
            node.flags |= Flags::FOCUSED;
        }
        let is_secret = self.hides_text(seen, node).await;
        if is_secret {
            node.kind = Kind::Control(Role::Password);
        }
        // Behind another window nothing claims the focus.
        let around_caret = node.flags.contains(Flags::FOCUSED)
            || had_focus && self.is_behind
            || node.kind == Kind::Control(Role::Terminal);
        let value = async {
            if is_secret { None } else { text::value(self.calls, &seen.object, around_caret).await }
        };
        let wants_attributes = spot.within.page || self.toolkit != Toolkit::Qt;
        let attributes = async {
            if wants_attributes { self.calls.attributes(&seen.object).await } else { HashMap::new() }
        };
        // In a window that is behind another, no field claims the focus that it will get back.
        let has_selection =
            !is_secret && !matches!(seen.role, AtspiRole::TERMINAL | AtspiRole::DOCUMENT_TEXT);
        let selected = async {
            if has_selection { text::selected(self.calls, &seen.object, spot.within.page).await } else { 0 }
        };
        let has_caret = has_selection && node.kind == Kind::Control(Role::Textarea) && !spot.within.page;
        let caret = async {
            if has_caret {
                styles::caret(self.calls, std::slice::from_ref(&seen.object), false).await
            } else {
                None
            }
        };
        let (value, attributes, (name, hint), selected, caret) =
            tokio::join!(value, attributes, self.labels(seen, &node.name), selected, caret);
        node.caret = node.caret.take().or(caret.map(Box::new));
        node.selected = node.selected.max(selected);

        let attribute = |key: &str| attributes.get(key).map_or("", String::as_str);
        let is_gtk4_search =
            self.cache.get(&seen.object).is_some_and(|cached| cached.name == "GtkSearchEntry");
        let is_search = attribute("text-input-type") == "search" || attribute("xml-roles") == "searchbox";
        node.flags.set(Flags::SEARCH, is_search || is_gtk4_search || spot.within.search);
        let is_line = node.kind != Kind::Control(Role::Textarea);
        node.flags.set(Flags::HIDES_DEFAULT, self.toolkit == Toolkit::Gtk4 && is_line && !is_gtk4_search);
        node.identifiers = IDENTIFIERS.map(attribute).join(" ");
        let hints = [hint.as_str(), attribute("placeholder-text"), attribute("placeholder")];
        node.hint = hints.into_iter().find(|hint| !hint.is_empty()).unwrap_or_default().to_owned();
        (node.name, node.value) =
            (name, if seen.role == AtspiRole::TERMINAL { value.map(text::last_lines) } else { value });
    }

    async fn hides_text(&self, seen: &Seen, field: &Node) -> bool {
        let may_hide = self.toolkit == Toolkit::Gtk4 && field.kind == Kind::Control(Role::Field);
        let hides = field.kind == Kind::Control(Role::Password)
            || may_hide && text::is_hidden(self.calls, &seen.object).await;
        let mut handles = self.handles.borrow_mut();
        let Some(known) = handles.get_mut(seen.handle) else { return hides };
        known.hid_text |= hides;
        known.hid_text
    }

    /// The name and the hint of an input, which may have neither of its own.
    pub(super) async fn labels(&self, seen: &Seen, name: &str) -> (String, String) {
        if !name.is_empty() {
            return (name.to_owned(), String::new());
        }
        let label = async {
            Some(self.calls.name(&self.calls.related(&seen.object, Relation::LabelledBy).await?).await)
        };
        let (label, hint) = tokio::join!(label, self.description(seen));
        (label.unwrap_or_default(), hint)
    }

    async fn slider(&self, seen: &Seen, node: &mut Node) {
        // What is typed in a stepper becomes its number only once the focus leaves.
        let is_edited = seen.role == AtspiRole::SPIN_BUTTON && seen.states.has(States::FOCUSED);
        let typed = async { if is_edited { self.calls.text(&seen.object, 0, -1).await } else { None } };
        let (number, typed, labels) = tokio::join!(
            self.calls.number(&seen.object, "CurrentValue"),
            typed,
            self.labels(seen, &node.name)
        );
        // Pages keep numbers as 32-bit floats, whose last digits as 64-bit ones are noise.
        let number = number.map(|number| ((number * 1e6).round() / 1e6).to_string());
        node.value = typed.filter(|typed| !typed.is_empty()).or(number).map(Excerpt::whole);
        (node.name, node.hint) = labels;
    }

    async fn select(&self, seen: &Seen, node: &mut Node, spot: Spot) {
        let chosen = async {
            let list = match self.toolkit {
                Toolkit::Chromium => self.calls.child(&seen.object, 0).await?,
                _ => seen.object.clone(),
            };
            Some(self.calls.name(&self.calls.selected_child(&list).await?).await)
        };
        let (chosen, mut children) =
            tokio::join!(chosen, self.children(seen, Spot { scrolls: false, ..spot }));
        // GTK 3 and Qt give the chosen option as the name, and GTK 4 draws it on a button inside.
        let on_button = children.extract_if(.., |child| child.kind == Kind::Control(Role::Button)).next();
        let chosen = match self.toolkit {
            Toolkit::Gtk4 => on_button.as_ref().map(Node::label),
            Toolkit::Chromium => chosen,
            Toolkit::Atk if chosen.as_ref() != Some(&node.name) => chosen,
            Toolkit::Atk | Toolkit::Qt => Some(std::mem::take(&mut node.name)),
        };
        node.flags |= on_button.map_or(Flags::empty(), |button| button.flags & Flags::FOCUSED);
        node.value = Some(Excerpt::whole(chosen.unwrap_or_default()));
        (node.name, node.hint) = self.labels(seen, &node.name).await;
        node.children = children;
    }

    async fn menu_item(&self, seen: &Seen, node: &mut Node, mut spot: Spot) {
        let is_title = node.kind == Kind::Control(Role::Menu) || self.toolkit == Toolkit::Qt;
        // Qt's titles are items like the others, apart from the menu that hangs from them.
        if self.toolkit == Toolkit::Qt && self.calls.child_count(&seen.object).await > 0 {
            node.kind = Kind::Control(Role::Menu);
        }
        // Under Wayland nothing tells of a menu's own window, but its title is selected.
        if is_title && (!self.popups.is_empty() || seen.states.has(States::SELECTED)) {
            (spot.within.menus, spot.scrolls, spot.view) = (true, false, EVERYWHERE);
            let items = self.children(seen, spot).await;
            node.flags.set(Flags::EXPANDED, !items.is_empty());
            if !items.is_empty() || !self.popups.is_empty() {
                node.children = vec![Node { kind: Kind::Popup, children: items, ..Node::default() }];
            }
        } else if node.name.is_empty() {
            node.children = self.children(seen, spot).await;
        }
    }

    async fn button(&self, seen: &Seen, node: &mut Node, spot: Spot) {
        let mut opens_menu = seen.states.has(States::HAS_POPUP) || seen.role == AtspiRole::PUSH_BUTTON_MENU;
        if node.kind == Kind::Control(Role::Link) {
            node.url = self.calls.uri(&seen.object).await.filter(|url| !url.is_empty());
        }
        let may_wrap = self.toolkit == Toolkit::Gtk4 && !seen.states.has(States::FOCUSABLE);
        let is_expander = seen.states.has(States::EXPANDABLE) && !spot.within.page;
        let is_open = is_expander && seen.states.has(States::EXPANDED);
        if node.name.is_empty() || may_wrap || is_open {
            (node.children, node.hint) = tokio::join!(
                self.children(seen, Spot { scrolls: !seen.shows || is_open && spot.scrolls, ..spot }),
                self.description(seen)
            );
        } else if spot.within.toolbar {
            node.hint = self.tooltip(seen, &node.name).await;
        }
        if is_expander && self.toolkit == Toolkit::Atk {
            node.flags.set(Flags::COLLAPSED, !is_open);
            node.flags.remove(Flags::CHECKED);
            node.bounds = node.bounds.map(|bounds| title_of(bounds, node));
        }
        // GTK 4's menu button holds the real button, and the menu once that is open.
        if let Some(inner) = node.children.iter().position(|child| may_wrap && child.kind == node.kind) {
            let inner = node.children.remove(inner);
            node.name = if node.name.is_empty() { inner.label() } else { std::mem::take(&mut node.name) };
            node.flags |= inner.flags & (Flags::FOCUSED | Flags::DISABLED);
            (node.handle, opens_menu) = (inner.handle, true);
        }
        // GTK 3 describes a switch as a toggle button. So is a menu button, which it gives this name.
        if seen.role == AtspiRole::TOGGLE_BUTTON {
            opens_menu |= node.name == "Menu";
            if self.calls.action_name(&seen.object).await == "toggle" {
                node.kind = Kind::Control(Role::Checkbox);
            }
        }
        if let Some(known) = self.handles.borrow_mut().get_mut(node.handle) {
            known.opens_menu = opens_menu;
        }
    }

    async fn item(&self, seen: &Seen, node: &mut Node, spot: Spot) {
        let is_drawn_cell = matches!(self.toolkit, Toolkit::Atk | Toolkit::Qt) && !spot.within.page;
        // GTK 3's rows that aren't cells or icons hold real controls.
        let is_whole = !node.name.is_empty() && (self.toolkit == Toolkit::Qt || seen.role == AtspiRole::ICON);
        if seen.role == AtspiRole::ICON && node.name.is_empty() {
            node.name = self.calls.text(&seen.object, 0, -1).await.unwrap_or_default();
        } else if !(is_drawn_cell && (seen.role == AtspiRole::TABLE_CELL || is_whole)) {
            node.children = self.children(seen, spot).await;
        } else if node.name.is_empty()
            && !self.read_parts(seen, node, spot).await
            && self.calls.action_name(&seen.object).await == "toggle"
        {
            node.kind = Kind::Control(Role::Checkbox);
        }
        // A page's cell is named after all that it holds, which would list its controls twice.
        let is_control = |inner: &Node| matches!(inner.kind, Kind::Control(role) if !matches!(role, Role::Text | Role::Image));
        if spot.within.page
            && node.kind == Kind::Control(Role::Cell)
            && node.descendants().skip(1).any(is_control)
        {
            (node.kind, node.name) = (Kind::Paragraph, String::new());
        }
    }

    async fn tab(&self, seen: &Seen, mut node: Node, spot: Spot) -> Node {
        if self.toolkit != Toolkit::Atk {
            node.children = self.children(seen, spot).await;
            return node;
        }
        // ATK hangs a tab's whole page from it.
        let content = self
            .children(seen, Spot { scrolls: spot.scrolls && seen.states.has(States::SELECTED), ..spot })
            .await;
        Node { children: [node].into_iter().chain(content).collect(), ..Node::default() }
    }

    async fn text(&self, seen: &Seen, node: &mut Node, spot: Spot) {
        if matches!(seen.role, AtspiRole::PROGRESS_BAR | AtspiRole::LEVEL_BAR) {
            self.slider(seen, node).await;
            // Apps keep idle ones around, with nothing drawn.
            node.value.take_if(|value| value.text == "0" && node.name.is_empty());
            return;
        }
        if !node.name.is_empty() || seen.role == AtspiRole::STATIC {
            return;
        }
        match seen.role {
            AtspiRole::STATUS_BAR => node.children = self.children(seen, spot).await,
            _ => node.name = text::value(self.calls, &seen.object, false).await.unwrap_or_default().text,
        }
    }
}

/// An open expander's place takes in all that it holds, which lies under its title.
fn title_of(bounds: Rect, expander: &Node) -> Rect {
    let tops =
        expander.descendants().skip(1).filter_map(|inner| Some(inner.bounds?.y.saturating_sub(bounds.y)));
    Rect { height: tops.min().filter(|&height| height > 0).unwrap_or(bounds.height), ..bounds }
}

/// An open menu is a window of its own, which may reach past its app's.
const EVERYWHERE: Rect = Rect { x: -(1 << 20), y: -(1 << 20), width: 1 << 21, height: 1 << 21 };
