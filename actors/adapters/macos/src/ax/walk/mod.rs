//! Reading a window's tree, within limits of size and time.

mod long_lists;
mod state;

use std::collections::HashSet;
use std::time::Instant;

use ploy_ports::platform::Answer;
use ploy_runtime::screen::tree::{Kind, Node, document_address, icon_name};
use ploy_runtime::screen::{Excerpt, Flags, MAX_VALUE_CHARS, Role, UNCOUNTED};

use self::state::{Around, LongList, MAX_CHILDREN, MAX_NEARBY_NODES, TIME_LIMIT};
pub use self::state::{Search, Walk};
use super::facts::Facts;
use super::roles;
use super::text;
use crate::ax::handles::{Handles, see};
use crate::ax::reader::Reader;
use crate::ax::reader::frame;
use crate::system::Trees;
use crate::system::Value;

const MAX_NODES: usize = 8_000;
const MAX_DEPTH: usize = 80;
/// How many of a control's parts are asked what they are called.
const MAX_ICON_PARTS: usize = 4;
/// A longer list is read from where it shows.
const LONG_LIST: usize = 150;
impl<'a, S: Trees> Walk<'a, S> {
    pub fn new(
        reader: &'a Reader<'a, S>,
        handles: &'a mut Handles<S::Element>,
        search: &'a mut Search<S::Element>,
        in_terminal: bool,
    ) -> Answer<Self> {
        handles.begin_reading();
        let mut focus = reader.focus()?;
        // A table keeps the focus for its cells.
        let mut selected_cells = 0;
        if let Some(table) = &focus {
            let count = reader.count(table, "AXSelectedCells")?;
            selected_cells = if count > 1 { count.try_into().unwrap_or(UNCOUNTED) } else { 0 };
            focus = reader.part(table, "AXSelectedCells", 0..count.min(1))?.pop().or(focus);
        }
        let (default_buttons, seen, deadline) = (Vec::new(), HashSet::new(), Instant::now() + TIME_LIMIT);
        Ok(Self {
            reader,
            handles,
            search,
            focus,
            selected_cells,
            in_terminal,
            default_buttons,
            seen,
            deadline,
            nearby_nodes_left: MAX_NEARBY_NODES,
            truncated: false,
        })
    }

    /// A window, a sheet, a menu or the menu bar, without whatever was read before.
    pub fn root(&mut self, root: &S::Element) -> Answer<Option<Node>> {
        self.default_buttons.extend(self.reader.one(root, "AXDefaultButton")?.element());
        self.node(root, Around::default())
    }

    /// The focused element alone, if it is in one of these windows and the limits or the app's tree left it out.
    pub fn missed_focus(&mut self, windows: &[&S::Element]) -> Answer<Option<Node>> {
        let Some(focus) = self.focus.clone().filter(|focus| !self.seen.contains(focus)) else {
            return Ok(None);
        };
        let (mut around, mut document) = (Around::default(), String::new());
        let mut parent = self.reader.one(&focus, "AXParent")?.element();
        for _ in 0..MAX_DEPTH * 2 {
            let Some(holder) = parent else { break };
            if windows.contains(&&holder) {
                return Ok(self.describe(&focus, &mut around)?.map(|(node, _)| Node { document, ..node }));
            }
            let [role, next, url] = self.reader.get(&holder, ["AXRole", "AXParent", "AXURL"])?;
            if role.text() == "AXWebArea" {
                around.in_page = true;
                if document_address(&document).is_none() {
                    url.text().clone_into(&mut document);
                }
            }
            parent = next.element();
        }
        Ok(None)
    }

    fn node(&mut self, element: &S::Element, mut around: Around) -> Answer<Option<Node>> {
        if around.depth > MAX_DEPTH || self.seen.len() >= MAX_NODES || Instant::now() > self.deadline {
            self.truncated = true;
            return Ok(None);
        }
        if !self.seen.insert(element.clone()) {
            return Ok(None);
        }
        let Some((mut node, role)) = self.describe(element, &mut around)? else { return Ok(None) };
        if matches!(
            node.kind,
            Kind::WindowButton(_) | Kind::Control(Role::Text | Role::Password | Role::Terminal)
        ) {
            return Ok(Some(node));
        }
        node.children = self.children(element, &role, around)?;
        match node.kind {
            // What a page's editor holds is in its value already.
            Kind::Control(Role::Textarea | Role::Field) if around.in_page => {
                node.children.retain(|child| child.kind == Kind::Popup);
            }
            Kind::Control(Role::MenuItem)
                if self.reader.count(element, "AXChildren")? > 0 && !around.in_page =>
            {
                node.kind = Kind::Control(Role::Menu);
            }
            Kind::Control(Role::Button | Role::Link | Role::Checkbox | Role::Radio | Role::MenuItem)
                if around.in_page && !node.label().contains(char::is_alphanumeric) =>
            {
                node.identifiers = self.clues(&node)?;
            }
            Kind::Control(Role::Cell) if around.in_grid => return Ok(Some(grid_cell(node))),
            // A page's paragraph is a group like any other, known by holding runs of text.
            Kind::Group if around.in_page && is_prose(&node) => node.kind = Kind::Paragraph,
            _ => {}
        }
        Ok(Some(node))
    }

    /// What a page's code calls a control that has no words on it, and its icon.
    fn clues(&self, control: &Node) -> Answer<String> {
        let mut clues = Vec::new();
        for part in control.descendants().skip(1).take(MAX_ICON_PARTS).chain([control]) {
            let Some(known) = self.handles.get(part.handle) else { continue };
            let [classes, url] = self.reader.get(&known.element, ["AXDOMClassList", "AXURL"])?;
            let file = if part.kind == Kind::Control(Role::Image) { icon_name(url.text()) } else { "" };
            clues.push([file, &part.identifiers, classes.text()].join(" "));
        }
        Ok(clues.join(" "))
    }

    fn children(&mut self, of: &S::Element, role: &str, around: Around) -> Answer<Vec<Node>> {
        let total = self.reader.count(of, "AXChildren")?;
        let (all, visible) = match role {
            "AXTable" | "AXOutline" => ("AXRows", "AXVisibleRows"),
            _ => ("AXChildren", "AXVisibleChildren"),
        };
        let is_long = total > LONG_LIST || all == "AXRows" && around.in_grid;
        let shown = if is_long { self.reader.list(of, visible, MAX_CHILDREN)? } else { Vec::new() };
        let last_shown = shown.last().cloned();
        let (children, attribute) = if shown.is_empty() {
            self.truncated |= total > MAX_CHILDREN;
            (self.reader.part(of, "AXChildren", 0..total.min(MAX_CHILDREN))?, "AXChildren")
        } else {
            (self.reader.one(of, "AXHeader")?.element().into_iter().chain(shown).collect(), all)
        };
        let mut nodes = Vec::new();
        for child in &children {
            nodes.extend(self.node(child, around)?);
        }
        if (last_shown.is_some() || total > MAX_CHILDREN) && !around.in_grid {
            nodes.push(self.rows_out_of_view(&LongList {
                element: of.clone(),
                attribute,
                last_shown,
                around,
            })?);
        }
        Ok(nodes)
    }

    /// One element without its children, and its role. `around` becomes what is around those.
    fn describe(&mut self, element: &S::Element, around: &mut Around) -> Answer<Option<(Node, String)>> {
        let facts = Facts::read(self.reader, element)?;
        let (role, subrole, outer) = (facts.role.text(), facts.subrole.text(), *around);
        let place = frame(&facts.position, &facts.size);
        let kind = match roles::kind(role, subrole) {
            None => return Ok(None),
            Some(Kind::Popup) if outer.in_closed_menu || place.is_none() => return Ok(None),
            Some(Kind::Control(Role::Radio)) if outer.in_tab_group => Kind::Control(Role::Tab),
            Some(Kind::Control(Role::Textarea | Role::Field))
                if self.is_terminal(element, &facts, outer)? =>
            {
                Kind::Control(Role::Terminal)
            }
            // SwiftUI puts a text in the description and the value of such a leaf.
            Some(Kind::Group)
                if role == "AXGenericElement" && self.reader.count(element, "AXChildren")? == 0 =>
            {
                Kind::Control(Role::Text)
            }
            Some(kind) => kind,
        };
        // Menus, sheets and popovers reach outside their window.
        let floats = matches!(role, "AXMenu" | "AXSheet" | "AXPopover");
        let bounds = place
            .and_then(|place| outer.view.filter(|_| !floats).map_or(Some(place), |view| view.overlap(place)));
        let scrolls = floats || matches!(role, "AXWindow" | "AXScrollArea" | "AXWebArea");
        let selected = facts.selected.is_on() || outer.in_selected_row;
        *around = Around {
            depth: outer.depth + 1,
            view: if scrolls && place.is_some() { Some(bounds.unwrap_or_default()) } else { outer.view },
            in_page: outer.in_page || role == "AXWebArea",
            on_canvas: outer.on_canvas || role == "AXLayoutArea",
            in_grid: outer.in_grid || outer.on_canvas && role == "AXTable",
            in_tab_group: role == "AXTabGroup" && outer.in_page,
            in_selected_row: role == "AXRow" && selected && !outer.in_grid,
            entry: match role {
                _ if outer.in_page || outer.in_grid => None,
                "AXRow" => Some(Role::Item),
                "AXCell" => Some(Role::Text),
                _ => None,
            },
            in_closed_menu: matches!(role, "AXMenuBarItem" | "AXMenuItem") && !selected,
        };

        let focused = self.focus.as_ref().map_or(facts.focused.is_on(), |focus| focus == element);
        let mut flags = Flags::empty();
        flags.set(Flags::FOCUSED, focused);
        flags.set(Flags::DISABLED, facts.enabled.is_off() && !is_content(kind));
        flags.set(Flags::SELECTED, selected);
        flags.set(Flags::EXPANDED, facts.expanded.is_on());
        flags.set(Flags::CHECKED, !facts.mark.text().is_empty());
        flags.set(Flags::DEFAULT, self.default_buttons.contains(element));
        flags.set(Flags::SEARCH, subrole == "AXSearchField");
        flags.set(Flags::IN_PAGE, outer.in_page);
        flags.set(Flags::IN_TOOLBAR, role == "AXToolbar" && !outer.in_page);
        flags.set(Flags::IN_GRID, around.in_grid);
        let first_of = |values: &[&Value<S::Element>]| {
            values
                .iter()
                .map(|value| value.text())
                .find(|text| !text.trim().is_empty())
                .unwrap_or("")
                .to_owned()
        };
        // The role's description is all that names a stepper's arrows or a field's clear button.
        let called =
            if kind == Kind::Control(Role::Button) { &facts.role_description } else { &Value::Missing };
        let cell = facts.rows.pair().zip(facts.columns.pair()).filter(|_| role == "AXCell");
        let mut node = Node {
            handle: see(self.handles, element),
            kind,
            name: first_of(&[&facts.title, &facts.description]),
            hint: first_of(&[
                &facts.placeholder,
                &facts.help,
                if subrole.is_empty() { &Value::Missing } else { called },
            ]),
            identifiers: [facts.identifier.text(), facts.dom_identifier.text()].join(" "),
            flags,
            bounds,
            cell: cell.map(|((row, _), (column, _))| (row as u32, column as u32)),
            url: (role == "AXLink").then(|| facts.url.text().to_owned()).filter(|url| !url.is_empty()),
            ..Node::default()
        };
        if let Some(label) = facts.label.clone().element().filter(|_| node.name.is_empty()) {
            let [value, title] = self.reader.get(&label, ["AXValue", "AXTitle"])?;
            node.name = first_of(&[&value, &title]);
        }
        if role == "AXWebArea" {
            node.document = facts.url.text().to_owned();
            node.language = self.reader.one(element, "AXLanguage")?.text().to_owned();
        }
        // A password stays one when its app is told to show it.
        if let Some(known) = self.handles.get_mut(node.handle) {
            known.hid_text |= kind == Kind::Control(Role::Password);
            if known.hid_text {
                node.kind = Kind::Control(Role::Password);
            }
        }
        self.fill(&mut node, element, role, outer)?;
        Ok(Some((node, role.to_owned())))
    }

    fn is_terminal(&self, element: &S::Element, facts: &Facts<S::Element>, around: Around) -> Answer<bool> {
        if around.in_page {
            return Ok(roles::is_terminal(self.reader.one(element, "AXDOMClassList")?.text()));
        }
        let is_marked =
            [&facts.identifier, &facts.description].iter().any(|mark| roles::is_terminal(mark.text()));
        Ok(facts.role.text() == "AXTextArea" && (self.in_terminal || is_marked))
    }

    /// Reads the value, which means something else for each role, and which a password is never asked for.
    fn fill(&self, node: &mut Node, element: &S::Element, role: &str, around: Around) -> Answer<()> {
        let Kind::Control(control) = node.kind else { return Ok(()) };
        let (reader, focused) = (self.reader, node.flags.contains(Flags::FOCUSED));
        let value = || reader.one(element, "AXValue");
        let text = || match focused || control == Role::Terminal {
            true => text::around_caret(reader, element),
            false => text::from(reader, element, 0, MAX_VALUE_CHARS),
        };
        // A file's name in a list is a field, though it takes no keys until it is being renamed.
        if let Some(entry) =
            around.entry.filter(|_| control == Role::Text || control == Role::Field && !focused)
        {
            node.kind = Kind::Control(entry);
            if let Value::Text(text) = value()? {
                node.name = text;
            }
            return Ok(());
        }
        match control {
            Role::Text => {
                let value = value()?;
                match (value.text(), node.name.as_str()) {
                    ("", _) => {}
                    (text, name) if name.is_empty() || name == text || around.in_page => {
                        node.name = text.to_owned()
                    }
                    // A display, such as a calculator's, has a name and shows something else.
                    _ => node.value = text()?,
                }
            }
            Role::Field | Role::Textarea | Role::Terminal => {
                node.value = text()?.or(Some(Excerpt::default()));
                if focused && control != Role::Terminal {
                    let range = reader.one(element, "AXSelectedTextRange")?.pair();
                    // It counts UTF-16 units, so an emoji as two.
                    node.selected = range.map_or(0, |(_, length)| length as u32);
                    if let Some(range) = range.filter(|_| control == Role::Textarea && !around.in_page) {
                        node.caret = Some(Box::new(text::caret(reader, element, range)?));
                    }
                }
            }
            Role::Cell if around.in_grid => (node.value, node.selected) = (text()?, self.selected_cells),
            Role::Select | Role::Slider => node.value = text()?,
            Role::Checkbox | Role::Radio => node.flags.set(Flags::CHECKED, value()?.is_on()),
            Role::Tab if value()?.is_on() => node.flags |= Flags::SELECTED,
            Role::Button if role == "AXDisclosureTriangle" => {
                node.flags |= if value()?.is_on() { Flags::EXPANDED } else { Flags::COLLAPSED }
            }
            _ => {}
        }
        Ok(())
    }
}

/// Many apps call whatever can't be pressed disabled, even a text that can be edited.
fn is_content(kind: Kind) -> bool {
    matches!(
        kind,
        Kind::Control(Role::Text | Role::Textarea | Role::Terminal | Role::Image | Role::Cell | Role::Page)
    )
}

fn is_prose(group: &Node) -> bool {
    group.children.iter().all(|child| matches!(child.kind, Kind::Control(Role::Text | Role::Link)))
}

/// A spreadsheet's cell shows its value, or holds it as a text. Empty ones go to the end of the list.
fn grid_cell(mut cell: Node) -> Node {
    let drawn = cell.children.iter().find(|child| child.kind == Kind::Control(Role::Text));
    let drawn = drawn.map(|text| Excerpt::whole(text.name.as_str()));
    cell.value = cell.value.or(drawn).or(Some(Excerpt::default()));
    cell.children.retain(|child| child.kind != Kind::Control(Role::Text));
    let is_empty = cell.value.as_ref().is_some_and(|value| value.total == 0);
    if is_empty && !cell.flags.contains(Flags::FOCUSED) {
        return Node { kind: Kind::Spare, children: vec![cell], ..Node::default() };
    }
    cell
}
