//! Choosing from menus, by opening them as a person would wherever that is needed: many apps fill a menu, and
//! enable its items, only as it opens.

use std::collections::HashSet;
use std::time::Duration;

use ploy_ports::platform::{Action, Answer, Guard, REACTION_LIMIT};
use ploy_ports::{Stop, faults};
use ploy_runtime::action::Performed;
use ploy_runtime::fault;
use ploy_runtime::keys::Key;
use ploy_runtime::screen::menu::{MAX_MENU_DEPTH, Title, find_title, same_title};
use ploy_runtime::screen::tree::{self, Kind, Node};
use ploy_runtime::screen::{Element, Flags, Handle, Role};
use ploy_runtime::text::Fault;

use crate::session::Session;

/// How long a menu may take to go after Esc.
const CLOSE_LIMIT: Duration = Duration::from_secs(1);

pub fn titles(elements: &[Element]) -> Vec<Title> {
    elements.iter().map(|it| Title { text: it.label.clone(), enabled: !it.is(Flags::DISABLED) }).collect()
}

fn can_be_chosen(element: &Element) -> bool {
    !element.label.is_empty() && !matches!(element.role, Role::Text | Role::Image)
}

/// A window's elements, and those of them that can be chosen in an open menu or list.
pub struct Shown {
    all: Vec<Element>,
    in_popups: Vec<Element>,
}

impl Session<'_> {
    pub fn choose_menu(&self, path: &[String]) -> Result<Performed, Fault> {
        if path.is_empty() || path.len() > MAX_MENU_DEPTH {
            return Err(fault!(
                "A menu path has 1 to {MAX_MENU_DEPTH} titles.",
                "Um caminho de menu tem de 1 a {MAX_MENU_DEPTH} títulos."
            ));
        }
        self.raise(self.top().id)?;
        let chosen = self.follow(path);
        if !matches!(chosen, Ok(Performed::Sent | Performed::Unknown(_) | Performed::FrontChanged { .. })) {
            self.close_menus();
        }
        chosen
    }

    fn follow(&self, path: &[String]) -> Result<Performed, Fault> {
        let opens_menu = |element: &Element| self.accessibility.quirks(element).opens_menu;
        let mut shown = self.shown()?;
        let mut choices = shown.in_popups.clone();
        // A menu that is open already is chosen from only if the path starts in it.
        if !choices.iter().any(|choice| same_title(&choice.label, &path[0])) {
            if !choices.is_empty() {
                self.close_menus();
                shown = self.shown()?;
            }
            if let Some(item) =
                self.conventions.menus_take_actions.then(|| self.in_closed_menus(path)).flatten()
            {
                return Ok(self.cause(item, Action::Press)?);
            }
            // The menu bar's titles, and the buttons that open menus.
            let is_title = |it: &&Element| {
                matches!(it.role, Role::Menu | Role::MenuItem) || !it.is(Flags::IN_PAGE) && opens_menu(it)
            };
            let usable = |it: &&Element| !it.label.is_empty() && self.window_of(it.handle).is_ok();
            choices = shown.all.iter().filter(is_title).filter(usable).cloned().collect();
            if choices.is_empty() && self.top().modal {
                return Err(faults::in_the_way(&self.top().title));
            }
        }
        for (depth, title) in path.iter().enumerate() {
            let choice = choices.swap_remove(find_title(&titles(&choices), title, &path[..depth])?);
            let is_last = depth + 1 == path.len();
            if !is_last && choice.role != Role::Menu && !opens_menu(&choice) {
                return Err(faults::not_a_menu(title, &path[depth + 1]));
            }
            let performed = self.click(&choice)?;
            if is_last || performed != Performed::Sent {
                return Ok(performed);
            }
            choices = self.await_choices(&mut shown)?;
        }
        Ok(Performed::Sent)
    }

    /// Presses the command at the end of a path, without the pointer. It gives nothing if closed menus don't tell of it.
    pub fn press_in_menus(&self, path: &[String], is_in_front: bool) -> Result<Option<Performed>, Fault> {
        // It finds the menu bar.
        self.tree()?;
        // In front, GTK 3 loses track of its focus unless the menu has been opened.
        let title = path.get(..1).filter(|_| is_in_front).and_then(|first| self.find_closed(first));
        title.map(|title| self.request(title, Action::Select)).transpose()?;
        match (self.in_closed_menus(path), title) {
            (Some(item), _) => Ok(Some(self.cause(item, Action::Press)?)),
            (None, title) => {
                Ok(title.map(|title| self.request(title, Action::Dismiss)).transpose().map(|_| None)?)
            }
        }
    }

    /// The item at the end of a path, if it can be pressed with no menu opened.
    fn in_closed_menus(&self, path: &[String]) -> Option<Handle> {
        let item = self.find_closed(path)?;
        // A menu's title is no command.
        let is_command = || {
            path.len() > 1 && self.accessibility.items(Some(item), self.stop).is_ok_and(|it| it.is_empty())
        };
        (self.conventions.menus_take_actions || is_command()).then_some(item)
    }

    fn find_closed(&self, path: &[String]) -> Option<Handle> {
        let step = |menu: Option<Handle>, title: &String| {
            let (items, titles): (Vec<_>, Vec<_>) =
                self.accessibility.items(menu, self.stop).ok()?.into_iter().unzip();
            Some(Some(items[find_title(&titles, title, &[]).ok()?]))
        };
        path.iter().try_fold(None, step)?
    }

    pub fn shown(&self) -> Answer<Shown> {
        let tree = self.tree()?;
        let popups = tree.nodes().filter(|node| node.kind == Kind::Popup);
        let handles: HashSet<Handle> = popups.flat_map(Node::descendants).map(|node| node.handle).collect();
        let all = tree::describe(&tree.roots, self.lang).elements;
        let in_popups = all.iter().filter(|it| handles.contains(&it.handle) && can_be_chosen(it));
        Ok(Shown { in_popups: in_popups.cloned().collect(), all })
    }

    /// Waits for a menu or a list to open, and gives what can be chosen there. `shown` is brought up to date.
    pub fn await_choices(&self, shown: &mut Shown) -> Answer<Vec<Element>> {
        let old: HashSet<Handle> = shown.all.iter().map(|element| element.handle).collect();
        let mut choices = Vec::new();
        self.wait_for(REACTION_LIMIT, || {
            *shown = self.shown()?;
            let new = shown.in_popups.iter().filter(|element| !old.contains(&element.handle));
            let before = std::mem::replace(&mut choices, new.cloned().collect());
            if choices.is_empty() {
                return Ok(None);
            }
            // A menu may slide in or fill late, so it must be seen twice alike.
            self.accessibility.changes().note();
            Ok((choices == before).then_some(()))
        })?;
        Ok(choices)
    }

    /// Closes one menu after another for as long as that works, also after a stop.
    pub fn close_menus(&self) {
        let session = Session { stop: &Stop::new(), desk: None, ..*self };
        (0..MAX_MENU_DEPTH).find(|_| session.close_menu() != Ok(true));
    }

    fn close_menu(&self) -> Answer<bool> {
        let top = self.top();
        // On GNOME, a window whose menu is open no longer says that it has the keys.
        if self.conventions.menus_take_actions || !self.input.can_point() && self.front()?.is_none() {
            // The outermost takes the others with it.
            let menu = self.tree()?.nodes().find(|node| node.kind == Kind::Popup).map(|node| node.handle);
            return menu.map(|menu| self.request(menu, Action::Dismiss)).transpose().map(|_| false);
        }
        // Qt leaves the focus on the menu bar, where it would take the next keys, until one more Esc.
        let holds_keys = |element: &Element| element.role == Role::Menu && element.is(Flags::FOCUSED);
        let count_open = || match self.windows.popups(top.pid)?.len() {
            0 => {
                self.shown().map(|it| usize::from(!it.in_popups.is_empty() || it.all.iter().any(holds_keys)))
            }
            windows => Ok(windows + 1),
        };
        let open = count_open()?;
        if open == 0 || self.front()? != Some(top.id) {
            return Ok(false);
        }
        self.input.press(top.id, Key::Escape.into(), Guard::None, &self.hands());
        Ok(self.wait_for(CLOSE_LIMIT, || Ok((count_open()? < open).then_some(())))?.is_some())
    }
}
