//! The connection to the accessibility bus, and reading an app's tree over it.

use std::collections::HashMap;
use std::sync::Arc;

use ploy_ports::Stop;
use ploy_ports::platform::{Answer, Changes, Content, DesktopError, Tree, TreeQuery};
use ploy_runtime::screen::tree::{Kind, Node};
use ploy_runtime::screen::{Flags, Handle, Role, WindowId};

use crate::bus::{Bus, Pages, Peer};
use crate::calls::Object;
use crate::events::Events;
use crate::frames::frames;
use crate::handles::{Handles, Known};
use crate::roles::Toolkit;
use crate::walk::{Reading, Search, read_windows};
use crate::wire::Calls;

/// More windows than this don't have their focus remembered at once.
const MAX_WINDOWS: usize = 256;

pub struct Session {
    pub bus: Bus,
    pub events: Arc<Events>,
    pub handles: Handles,
    search: Search,
    /// What had the focus in each window when it was last in front. No toolkit says while it isn't.
    last_focus: HashMap<WindowId, Handle>,
    presumed: Option<Handle>,
    /// The name on the bus of the app that was last read, and its menu bar.
    app: Option<Arc<str>>,
    pub menu_bar: Option<Object>,
    /// What last announced taking the focus, and the app's top-level nodes, when each was last asked about.
    pub announced: Option<Object>,
    pub frames: Vec<Object>,
    /// Trips when the session is dropped, which ends its listening thread.
    alive: Stop,
}

impl Drop for Session {
    fn drop(&mut self) {
        self.alive.cancel();
    }
}

impl Session {
    pub fn connect(address: String, changes: Arc<Changes>, stop: &Stop) -> Answer<Self> {
        let (bus, events) = (Bus::connect(&address, stop)?, Arc::new(Events::new(changes)));
        let (handles, search, last_focus, presumed, app, menu_bar, announced, frames, alive) =
            Default::default();
        let session = Self {
            bus,
            events,
            handles,
            search,
            last_focus,
            presumed,
            app,
            menu_bar,
            announced,
            frames,
            alive,
        };
        session.events.listen(address, session.alive.clone())?;
        Ok(session)
    }

    pub fn presume_focus(&mut self, field: Option<Handle>) {
        if let Some(known) =
            std::mem::replace(&mut self.presumed, field).and_then(|old| self.handles.get_mut(old))
        {
            known.is_presumed = false;
        }
    }

    pub fn app(&self) -> Option<&Peer> {
        self.bus.peer(self.app.as_ref()?)
    }

    /// What is remembered of an element, and its app.
    pub fn known(&self, element: Handle) -> Answer<(&Known, &Peer)> {
        let known = self.handles.get(element).ok_or(DesktopError::Gone)?;
        Ok((known, self.bus.peer(&known.object.owner).ok_or(DesktopError::Gone)?))
    }

    /// The live object that a handle stands for.
    pub fn object(&self, element: Handle, stop: &Stop) -> Answer<Object> {
        let Known { object, cell, .. } = self.handles.get(element).ok_or(DesktopError::Gone)?;
        let Some((row, column)) = *cell else { return Ok(object.clone()) };
        self.bus
            .ask(object, stop, async |calls| calls.cell(object, row, column).await)?
            .ok_or(DesktopError::Gone)
    }

    /// Asks one question about an element.
    pub fn ask<T>(
        &self,
        element: Handle,
        stop: &Stop,
        question: impl AsyncFnOnce(&Calls<'_>, &Object) -> T,
    ) -> Answer<T> {
        let object = self.object(element, stop)?;
        self.bus.ask(&object, stop, async |calls| question(calls, &object).await)
    }

    pub fn read(&mut self, query: &TreeQuery, stop: &Stop) -> Answer<Tree> {
        let TreeQuery { stack, front, popups, find } = *query;
        if let Some(words) = find {
            self.search = Search::of(words);
        }
        let (top, mut reading) = (&stack[0], Reading::default());
        self.app = None;
        // One process may be on the bus twice, as when it loads a second toolkit for its file dialog.
        for (name, _) in self.bus.apps(stop)?.into_iter().filter(|&(_, pid)| pid == top.pid) {
            self.events.watch(&name);
            self.bus.meet(&name, top.pid, stop)?;
            let Some(peer) = self.bus.peer(&name) else { continue };
            let (calls, focus) = (self.bus.calls(Some(peer), stop), self.events.focus(&name));
            // In a window that is in front, the app says where the focus is.
            if let Some(known) = self.presumed.and_then(|field| self.handles.get_mut(field)) {
                known.is_presumed = front != Some(known.window);
            }
            reading = calls.run(async {
                let frames = frames(&calls, peer, stack, front, popups).await;
                read_windows(&calls, peer, &frames, popups, focus, &mut self.handles, &mut self.search).await
            })?;
            self.app = Some(name);
            if !reading.roots.is_empty() {
                break;
            }
        }
        let Reading { roots, truncated, chooser, menu_bars, scroll_areas } = reading;
        let mut tree = Tree { roots, truncated, chooser, scroll_areas, content: Content::Absent };
        self.menu_bar = menu_bars.into_iter().next();
        self.settle_focus(&mut tree, front.unwrap_or(top.id), front.is_some());
        if let Some(peer) = self.app() {
            tree.content = content(&tree, peer, top.is_dialog());
        }
        Ok(tree)
    }

    /// Of several claims to the focus, the latest event says which is true. With none, in a window
    /// that is behind another, the focus is where it will return to.
    fn settle_focus(&mut self, tree: &mut Tree, window: WindowId, in_front: bool) {
        // In GTK 4 the window under a dialog keeps its claim.
        let is_elsewhere =
            |root: &&mut Node| self.handles.get(root.handle).is_some_and(|known| known.window != window);
        tree.roots.iter_mut().filter(is_elsewhere).for_each(|root| give_focus(root, None));
        let announced = self.app.as_ref().and_then(|app| self.handles.of(&(self.events.focus(app)?, None)));
        // A page claims the focus whatever has it.
        let can_hold = |node: &&Node| matches!(node.kind, Kind::Control(role) if role != Role::Page);
        let holders = || tree.nodes().filter(can_hold);
        let claims: Vec<Handle> =
            holders().filter(|node| node.flags.contains(Flags::FOCUSED)).map(|node| node.handle).collect();
        let is_presumed = |it: &Node| self.handles.get(it.handle).is_some_and(|known| known.is_presumed);
        let focus = match claims[..] {
            _ if holders().any(is_presumed) => self.presumed,
            // Behind another window, a browser says that the focus is in its page even if it was in its address bar.
            [_] if !in_front
                && self.last_focus.get(&window).is_some_and(|&last| {
                    announced.is_none_or(|it| it == last) && holders().any(|node| node.handle == last)
                }) =>
            {
                self.last_focus.get(&window).copied()
            }
            [] if !in_front => {
                // With nothing remembered, a window that has one place to write in has its focus there.
                let is_input = |node: &&Node| {
                    matches!(
                        node.kind,
                        Kind::Control(
                            Role::Field | Role::Textarea | Role::Password | Role::Terminal | Role::Cell
                        )
                    ) && !node.flags.contains(Flags::READ_ONLY)
                };
                let own = tree.roots.iter().take(1).flat_map(without_toolbars);
                let document = match Vec::from_iter(own.filter(is_input))[..] {
                    [only] if only.kind == Kind::Control(Role::Textarea) => Some(only.handle),
                    _ => None,
                };
                let remembered = [announced, self.last_focus.get(&window).copied(), document];
                remembered.into_iter().flatten().find(|&handle| {
                    self.handles.get(handle).is_some_and(|known| known.window == window)
                        && holders().any(|node| node.handle == handle)
                })
            }
            [only] => Some(only),
            // In LibreOffice a toolbar's button claims it for as long as the pointer rests on it.
            _ => {
                let is_button = holders()
                    .any(|it| Some(it.handle) == announced && it.kind == Kind::Control(Role::Button));
                let has_keys =
                    |it: &Handle| is_button && self.handles.get(*it).is_some_and(|known| known.has_keys);
                claims.iter().copied().find(has_keys).or(announced.filter(|handle| claims.contains(handle)))
            }
        };
        let Some(focus) = focus else {
            self.last_focus.remove(&window);
            return;
        };
        if self.last_focus.len() > MAX_WINDOWS {
            self.last_focus.clear();
        }
        let former = self.last_focus.insert(window, focus);
        for (handle, had_focus) in former.map(|it| (it, false)).into_iter().chain([(focus, true)]) {
            self.handles.get_mut(handle).into_iter().for_each(|known| known.had_focus = had_focus);
        }
        tree.roots.iter_mut().for_each(|root| give_focus(root, Some(focus)));
    }
}

fn without_toolbars(node: &Node) -> Vec<&Node> {
    let parts = node.children.iter().filter(|part| !part.flags.contains(Flags::IN_TOOLBAR));
    parts.flat_map(without_toolbars).chain([node]).collect()
}

fn give_focus(node: &mut Node, focus: Option<Handle>) {
    node.flags.set(Flags::FOCUSED, Some(node.handle) == focus);
    node.children.iter_mut().for_each(|child| give_focus(child, focus));
}

fn content(tree: &Tree, peer: &Peer, is_dialog: bool) -> Content {
    let has = |wanted: fn(Role) -> bool| {
        tree.nodes().any(|node| matches!(node.kind, Kind::Control(role) if wanted(role)))
    };
    if has(|role| role == Role::Page) {
        peer.pages.set(Pages::Shown);
    }
    // One that has shown a page is only between two of them.
    if peer.toolkit == Toolkit::Chromium && peer.pages.get() != Pages::Shown && !is_dialog {
        return Content::PagesHidden;
    }
    if has(|role| role != Role::Image) { Content::Described } else { Content::Empty }
}
