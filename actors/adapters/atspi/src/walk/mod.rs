//! Reads windows' trees, skipping what is hidden, in bounded time.
//!
//! Everything that can change is read afresh each time. Only roles, and which nodes had few children,
//! are remembered, so a reading never depends on an app having sent its events.

mod controls;
mod drop_downs;
mod grid;
mod lists;
mod search;
mod state;
mod toolbars;

use std::cell::{Cell, RefCell};
use std::time::Instant;

use futures_util::future::{LocalBoxFuture, join_all};
use ploy_runtime::screen::tree::{Kind, Node, document_address};
use ploy_runtime::screen::{Flags, Rect, Role};

use self::state::{MAX_DEPTH, MAX_NODES, MAX_TIME, Seen, Spot, Walk, is_empty};
pub use self::state::{Reading, Search};
use super::bus::Peer;
use super::calls::Object;
use super::frames::{Frame, FrameKind, origin};
use super::handles::{Handles, see};
use super::roles::{self, AtspiRole, Part, States, Toolkit, Within};
use super::wire::Calls;

/// `popups` are the areas of the app's open menus, and `focus` is what last said that it took the focus.
pub async fn read_windows(
    calls: &Calls<'_>,
    peer: &Peer,
    frames: &[Frame],
    popups: &[Rect],
    focus: Option<Object>,
    handles: &mut Handles,
    search: &mut Search,
) -> Reading {
    handles.begin_reading();
    // Each call to GTK 4 is slow, while its cache is made on demand and so is never stale.
    let cache = if peer.toolkit == Toolkit::Gtk4 { calls.cache(&peer.name).await } else { None };
    let cache = cache.unwrap_or_default();
    let walk = Walk {
        calls,
        toolkit: peer.toolkit,
        top: frames.first().map(|frame| frame.window),
        is_behind: frames.iter().all(|frame| !frame.is_active),
        popups,
        families: lists::families(&cache),
        cache,
        handles: RefCell::new(handles),
        visited: RefCell::default(),
        deadline: Cell::new(Instant::now() + MAX_TIME),
        controls: Cell::new(0),
        remainders: RefCell::default(),
        reading: RefCell::default(),
    };
    let roots = join_all(frames.iter().map(|frame| walk.frame(frame))).await;
    let mut roots: Vec<Node> = roots.into_iter().map(Option::unwrap_or_default).collect();

    walk.add_found(&mut roots, search).await;
    walk.note_open_list(&roots);

    // The focus may lie in a part that was left out.
    if let (Some(focus), Some(frame), Some(root)) = (focus, frames.last(), roots.last_mut())
        && walk.reading.borrow().truncated
        && walk.visited.borrow_mut().insert(focus.clone())
    {
        let page = root.descendants().any(|node| node.kind == Kind::Control(Role::Page));
        let spot = Spot { scrolls: true, within: Within { page, ..Within::default() }, ..Spot::of(frame) };
        if let Some(mut node) =
            walk.read(focus.clone(), spot).await.filter(|node| node.flags.contains(Flags::FOCUSED))
        {
            node.flags.set(Flags::IN_PAGE, page);
            if page {
                node.document = walk.document_around(focus).await.unwrap_or_default();
            }
            root.children.push(node);
        }
    }
    Reading { roots, ..walk.reading.into_inner() }
}

impl Walk<'_> {
    async fn frame(&self, frame: &Frame) -> Option<Node> {
        let node = self.node(frame.object.clone(), Spot::of(frame)).await?;
        let kind = match frame.kind {
            FrameKind::Main => Kind::Group,
            FrameKind::Dialog => Kind::Dialog,
            FrameKind::Popup => Kind::Popup,
        };
        Some(Node { kind, ..node })
    }

    fn node(&self, object: Object, spot: Spot) -> LocalBoxFuture<'_, Option<Node>> {
        Box::pin(async move {
            if spot.depth > MAX_DEPTH || self.is_spent() {
                self.reading.borrow_mut().truncated = true;
                return None;
            }
            let is_new = self.visited.borrow_mut().insert(object.clone());
            if is_new { self.read(object, spot).await } else { None }
        })
    }

    fn is_spent(&self) -> bool {
        self.visited.borrow().len() > MAX_NODES || Instant::now() > self.deadline.get()
    }

    async fn read(&self, object: Object, mut spot: Spot) -> Option<Node> {
        let seen = self.see(object, spot).await?;
        spot.depth += 1;
        if seen.role.may_be_document() {
            return Box::pin(self.document(seen, spot)).await;
        }
        self.part(seen, spot).await
    }

    async fn document(&self, seen: Seen, mut spot: Spot) -> Option<Node> {
        let (document, language) = tokio::join!(
            self.calls.document_address(&seen.object),
            self.calls.text_attribute(&seen.object, "language")
        );
        // A page that calls itself an application, or that can be edited as a whole, is a page still.
        let is_page =
            roles::part(seen.role, seen.states, self.toolkit, spot.within) == Part::Control(Role::Page);
        let is_disguised = !is_page && ["http:", "https:", "file:"].iter().any(|it| document.starts_with(it));
        spot.within.page |= is_disguised;
        let mut node = self.part(seen, spot).await?;
        node.flags |= if is_disguised { Flags::IN_PAGE } else { Flags::empty() };
        // The browser's own windows are documents too.
        let language = language.filter(|_| is_page || is_disguised).unwrap_or_default();
        Some(Node { document, language, ..node })
    }

    /// The address of the nearest document around an element that has one.
    async fn document_around(&self, mut object: Object) -> Option<String> {
        for _ in 0..MAX_DEPTH * 2 {
            let (address, parent) =
                tokio::join!(self.calls.document_address(&object), self.calls.parent(&object));
            if document_address(&address).is_some() {
                return Some(address);
            }
            object = parent?;
        }
        None
    }

    async fn part(&self, seen: Seen, spot: Spot) -> Option<Node> {
        match roles::part(seen.role, seen.states, self.toolkit, spot.within) {
            Part::Skipped => None,
            // Boxed, so that the many plain containers don't each carry room for a control.
            Part::Control(role) => Box::pin(self.control(seen, role, spot)).await,
            part => self.container(seen, part, spot).await,
        }
    }

    /// A node's states and role, unless it is hidden.
    async fn see(&self, object: Object, spot: Spot) -> Option<Seen> {
        let cached = self.cache.get(&object);
        let states = match cached {
            Some(cached) => cached.states,
            None => self.calls.states(&object).await?,
        };
        // GTK 4 says `SHOWING` of windows only.
        let shows =
            states.has(States::SHOWING) || self.toolkit == Toolkit::Gtk4 && states.has(States::VISIBLE);
        if states.has(States::DEFUNCT) || !(shows || spot.scrolls && states.has(States::VISIBLE)) {
            return None;
        }
        let (handle, remembered) = {
            let mut handles = self.handles.borrow_mut();
            let (handle, known) = see(&mut handles, &object, None, spot.window);
            (handle, known.role)
        };
        let role = match cached.map(|cached| cached.role).or(remembered) {
            Some(role) => role,
            None => self.calls.role(&object).await?,
        };
        self.handles.borrow_mut().get_mut(handle)?.role = Some(role).filter(|role| !role.can_change());
        let is_closed_menu =
            !shows && matches!(role, AtspiRole::MENU | AtspiRole::POPUP_MENU | AtspiRole::MENU_ITEM);
        (!is_closed_menu).then_some(Seen { object, handle, role, states, shows })
    }

    async fn container(&self, seen: Seen, part: Part, mut spot: Spot) -> Option<Node> {
        spot.drifts |= seen.role == AtspiRole::ROOT_PANE;
        // The parent's place is needed to find by how much a root pane is off.
        let may_drift =
            self.toolkit == Toolkit::Atk && matches!(seen.role, AtspiRole::PANEL | AtspiRole::ROOT_PANE);
        let is_placed = matches!(part, Part::ScrollArea | Part::Table | Part::Popup | Part::MenuBar);
        let measured =
            is_placed || may_drift && (spot.drifts || spot.depth <= 3) || self.toolkit == Toolkit::Gtk4;
        let area = if measured { self.extents(&seen).await } else { None };
        if area.is_some_and(is_empty)
            && (self.toolkit == Toolkit::Gtk4 || matches!(part, Part::MenuBar | Part::Table))
        {
            return None;
        }

        let mut node = Node { handle: seen.handle, ..Node::default() };
        match area.map(|area| (area, self.popup_like(spot.placement.place(area), spot))) {
            Some((area, Some(window))) => {
                (node.kind, spot) = (Kind::Popup, self.inside_popup(area, window, spot))
            }
            Some((area, None)) => spot = spot.inside(area, part, may_drift),
            None => spot.parent = None,
        }
        match part {
            Part::Paragraph => node.kind = Kind::Paragraph,
            Part::Dialog => node.kind = Kind::Dialog,
            // A page may mark up its permanent navigation as a menu.
            Part::Popup if !(spot.within.page && self.popups.is_empty()) => node.kind = Kind::Popup,
            Part::ScrollArea | Part::Table if area.is_some() && Some(spot.window) == self.top => {
                self.reading.borrow_mut().scroll_areas.push(spot.view)
            }
            Part::MenuBar => self.reading.borrow_mut().menu_bars.push(seen.object.clone()),
            _ => {}
        }
        spot.within.menus = matches!(part, Part::MenuBar | Part::Popup);
        let is_tool_item = spot.within.toolbar;
        spot.within.toolbar = seen.role == AtspiRole::TOOL_BAR && !spot.within.page;
        node.flags.set(Flags::IN_TOOLBAR, spot.within.toolbar);
        spot.scrolls |= matches!(part, Part::ScrollArea | Part::Table);
        if seen.role == AtspiRole::DOCUMENT_SPREADSHEET {
            (spot.within.spreadsheet, node.flags) = (true, Flags::IN_GRID);
        }
        if seen.role == AtspiRole::LANDMARK {
            spot.within.search |= self
                .calls
                .attributes(&seen.object)
                .await
                .get("xml-roles")
                .is_some_and(|role| role == "search");
        }
        let is_gtk4_chooser =
            self.cache.get(&seen.object).is_some_and(|cached| cached.name == "GtkFileChooserWidget");
        self.reading.borrow_mut().chooser |= seen.role == AtspiRole::FILE_CHOOSER || is_gtk4_chooser;

        node.children = match part {
            Part::Table if spot.within.spreadsheet => Box::pin(self.grid(&seen, spot)).await,
            Part::Table => Box::pin(self.table(&seen, spot)).await,
            _ => self.children(&seen, spot).await,
        };
        if seen.role == AtspiRole::PANEL
            && self.toolkit == Toolkit::Atk
            && lists::runs_backwards(&node.children)
        {
            node.children.reverse();
        }
        if spot.within.page && seen.role == AtspiRole::TABLE {
            lists::number_cells(&mut node);
        }
        if self.toolkit == Toolkit::Atk && !spot.within.page {
            Box::pin(self.find_drop_down(&seen, &mut node.children)).await;
        }
        // LibreOffice says that a button under the pointer has the focus. When one does, so has its toolbar.
        if spot.within.toolbar && spot.drifts && !seen.states.has(States::FOCUSED) {
            node.children.iter_mut().for_each(|item| item.flags.remove(Flags::FOCUSED));
        }
        if is_tool_item {
            Box::pin(self.tool_item(&seen, &mut node)).await;
        }
        if node.kind == Kind::Group && node.children.is_empty() && self.is_canvas(&seen, spot).await {
            node.kind = Kind::Undescribed;
        }
        // A toolbar keeps a button's tooltip on the item around it.
        if matches!(&node.children[..], [only] if only.kind == Kind::Control(Role::Button) && only.label().is_empty())
        {
            node.hint = self.description(&seen).await;
        }
        Some(node)
    }

    /// Whether something with no children takes input over a quarter of its window, or more.
    async fn is_canvas(&self, seen: &Seen, spot: Spot) -> bool {
        let size = |area: Rect| i64::from(area.width) * i64::from(area.height);
        matches!(seen.role, AtspiRole::PANEL | AtspiRole::DRAWING_AREA | AtspiRole::CANVAS)
            && seen.states.has(States::FOCUSABLE)
            && !spot.within.page
            && self
                .extents(seen)
                .await
                .is_some_and(|area| size(spot.placement.place(area)) >= size(spot.frame) / 4)
    }

    /// The popup window that a container fills. Drop-down lists have no role of their own to tell them by.
    fn popup_like(&self, area: Rect, spot: Spot) -> Option<Rect> {
        let fits = |window: &Rect| {
            window.width.abs_diff(area.width) <= 4 && window.height.abs_diff(area.height) <= 24
        };
        self.popups.iter().copied().find(fits).filter(|&window| window != spot.view)
    }

    fn inside_popup(&self, area: Rect, window: Rect, mut spot: Spot) -> Spot {
        // GTK 4 gives a popover's place as that of its button. A margin, if any, is above it.
        if self.toolkit == Toolkit::Gtk4 {
            let margin = window.height - spot.placement.place(area).height;
            spot.placement = spot.placement.pinned(area, Rect { y: window.y + margin, ..window });
        }
        Spot { view: window, parent: None, ..spot }
    }

    async fn extents(&self, seen: &Seen) -> Option<Rect> {
        if seen.shows { self.calls.extents(&seen.object, origin(self.toolkit)).await } else { None }
    }

    async fn name(&self, seen: &Seen) -> String {
        let name = match self.cache.get(&seen.object) {
            Some(cached) => cached.name.clone(),
            None => self.calls.name(&seen.object).await,
        };
        match self.toolkit {
            Toolkit::Gtk4 => roles::gtk4_name(&name, seen.role),
            Toolkit::Chromium if seen.role == AtspiRole::MENU_ITEM => {
                roles::without_shortcut(&name).to_owned()
            }
            _ => name,
        }
    }

    async fn description(&self, seen: &Seen) -> String {
        match self.cache.get(&seen.object) {
            Some(cached) => cached.description.clone(),
            None => roles::without_markup(&self.calls.description(&seen.object).await),
        }
    }
}
