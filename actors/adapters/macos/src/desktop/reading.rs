//! Reading an app's windows and menus, and having its web engine describe its pages.

use ploy_ports::platform::{Answer, Content, TopLevel, Tree, TreeQuery};
use ploy_runtime::apps::AppKind;
use ploy_runtime::screen::Role;
use ploy_runtime::screen::tree::{Kind, Node};

use super::state::{Pages, Visit};
use crate::apps::Engine;
use crate::ax::{Search, Walk, menus};
use crate::system::System;

impl<S: System> Visit<'_, S> {
    /// A stack of windows, with the menus that are open and the menu bar's titles.
    pub fn read(&mut self, query: &TreeQuery) -> Answer<Tree> {
        if let Some(words) = query.find {
            self.memory.search = Search::of(words);
        }
        let read = self.walk(query.stack);
        self.memory.search.finish();
        let mut tree = read?;
        tree.content = self.content(&tree, &query.stack[0]);
        Ok(tree)
    }

    fn walk(&mut self, stack: &[TopLevel]) -> Answer<Tree> {
        let windows = stack.iter().map(|window| Ok(self.frame(window.id)?.element.clone()));
        let windows: Vec<S::Element> = windows.collect::<Answer<_>>()?;
        let (reader, top) = (&self.reader, &stack[0]);
        let app = self.memory.running.other(self.pid).map(|process| self.desktop.installed.identify(process));
        let in_terminal = app.is_some_and(|app| AppKind::of(&app) == AppKind::Terminal);
        let mut walk = Walk::new(reader, &mut self.memory.handles, &mut self.memory.search, in_terminal)?;
        let mut roots = Vec::new();
        for menu in reader.children_as(&reader.app, "AXMenu")? {
            roots.extend(walk.root(&menu)?.map(|root| (top.id, root)));
        }
        // Read early, so that a window too large to finish can't crowd it out.
        let bar = menus::bar(reader)?.map(|bar| walk.root(&bar)).transpose()?.flatten();
        for (window, element) in stack.iter().zip(&windows) {
            let Some(mut root) = walk.root(element)? else { continue };
            root.kind = if window == top && top.is_dialog() { Kind::Dialog } else { Kind::Group };
            if window != top {
                // The window's own buttons would act on a window that is blocked.
                root.children.retain(|child| !matches!(child.kind, Kind::WindowButton(_)));
            }
            roots.push((window.id, root));
        }
        let focus = walk.missed_focus(&windows.iter().collect::<Vec<_>>())?;
        roots.extend(focus.into_iter().chain(bar).map(|root| (top.id, root)));
        let truncated = walk.truncated;
        for (window, root) in &roots {
            for node in root.descendants() {
                self.memory.handles.get_mut(node.handle).into_iter().for_each(|known| known.window = *window);
            }
        }
        Ok(Tree { roots: roots.into_iter().map(|(_, root)| root).collect(), truncated, ..Tree::default() })
    }

    fn content(&mut self, tree: &Tree, top: &TopLevel) -> Content {
        if tree.nodes().any(|node| node.kind == Kind::Control(Role::Page)) {
            self.memory.pages.entry(self.pid).or_default().shown = true;
        }
        // One that has shown a page is only between two of them.
        let has_shown = self.memory.pages.get(&self.pid).is_some_and(|pages| pages.shown);
        if !has_shown && !top.is_dialog() && self.engine().is_some() {
            return Content::PagesHidden;
        }
        // Every window has its title and its own buttons, and every app its menu bar.
        let is_content = |node: &Node| match node.kind {
            Kind::Control(Role::Text) => ![&top.title, ""].contains(&node.label().as_str()),
            Kind::Control(role) => !matches!(role, Role::Image | Role::Menu),
            _ => false,
        };
        if tree.nodes().any(is_content) { Content::Described } else { Content::Empty }
    }

    fn engine(&self) -> Option<Engine> {
        Engine::of(self.memory.running.other(self.pid)?.bundle.as_ref()?)
    }

    /// Once only, since each request restarts the engine's delay.
    pub fn ask_for_pages(&mut self) -> Answer<bool> {
        let attribute = match self.engine().filter(|_| !self.memory.pages.contains_key(&self.pid)) {
            Some(Engine::Electron) => "AXManualAccessibility",
            Some(Engine::Chromium) => "AXEnhancedUserInterface",
            None => return Ok(false),
        };
        let switched = (!self.reader.one(&self.reader.app, attribute)?.is_on()).then_some(attribute);
        self.memory.pages.insert(self.pid, Pages { switched, shown: false });
        if switched.is_some() {
            self.reader.ask(|system| system.set_flag(&self.reader.app, attribute, true))?;
        }
        Ok(true)
    }
}
