//! Choosing from menus by opening them as a person would, since many apps fill a menu only as it opens.

use std::collections::HashSet;
use std::time::Duration;

use ploy_desktop::{REACTION_LIMIT, check_menu_path};
use ploy_ports::Stop;
use ploy_ports::faults;
use ploy_runtime::action::Performed;
use ploy_runtime::keys::Key;
use ploy_runtime::screen::menu::{MAX_MENU_DEPTH, Title, find_title, same_title};
use ploy_runtime::screen::tree::{self, Kind, Node};
use ploy_runtime::screen::{Element, Flags, Handle, Role};
use ploy_runtime::text::Fault;

use super::Session;
use super::act::Scene;

/// How long a menu may take to go after Esc.
const CLOSE_LIMIT: Duration = Duration::from_secs(1);

pub(super) fn titles(elements: &[Element]) -> Vec<Title> {
    elements
        .iter()
        .map(|element| Title { text: element.label.clone(), enabled: !element.is(Flags::DISABLED) })
        .collect()
}

fn can_be_chosen(element: &Element) -> bool {
    !element.label.is_empty() && !matches!(element.role, Role::Text | Role::Image)
}

/// A window's elements, and those of them that can be chosen in an open menu or list.
pub(super) struct Shown {
    all: Vec<Element>,
    in_popups: Vec<Element>,
}

impl Session {
    pub(super) fn choose_menu(&mut self, path: &[String], scene: &Scene) -> Result<Performed, Fault> {
        check_menu_path(path)?;
        self.display.activate(scene.top().id, scene.stop)?;
        let chosen = self.follow(path, scene);
        if !matches!(chosen, Ok(Performed::Sent | Performed::Unknown(_) | Performed::FrontChanged { .. })) {
            self.close_menus(scene);
        }
        chosen
    }

    fn follow(&mut self, path: &[String], scene: &Scene) -> Result<Performed, Fault> {
        let mut shown = self.shown(scene)?;
        let mut choices = shown.in_popups.clone();
        // A menu that is open already is chosen from only if the path starts in it.
        if !choices.iter().any(|choice| same_title(&choice.label, &path[0])) {
            if !choices.is_empty() {
                self.close_menus(scene);
                shown = self.shown(scene)?;
            }
            choices = self.first_titles(&shown.all, scene);
            if choices.is_empty() && scene.top().modal {
                return Err(faults::in_the_way(&scene.top().title));
            }
        }
        for (depth, title) in path.iter().enumerate() {
            let choice = choices.swap_remove(find_title(&titles(&choices), title, &path[..depth])?);
            let is_last = depth + 1 == path.len();
            if !is_last && choice.role != Role::Menu && !self.opens_menu(choice.handle) {
                return Err(faults::not_a_menu(title, &path[depth + 1]));
            }
            let performed = self.click(&choice, scene)?;
            if is_last || performed != Performed::Sent {
                return Ok(performed);
            }
            choices = self.await_choices(&mut shown, scene)?;
        }
        Ok(Performed::Sent)
    }

    fn opens_menu(&self, handle: Handle) -> bool {
        self.handles.get(handle).is_some_and(|known| known.opens_menu)
    }

    /// The menu bar's titles, and the buttons that open menus.
    fn first_titles(&self, shown: &[Element], scene: &Scene) -> Vec<Element> {
        let is_title = |element: &&Element| {
            matches!(element.role, Role::Menu | Role::MenuItem)
                || self.opens_menu(element.handle) && !element.is(Flags::IN_PAGE)
        };
        let usable =
            |element: &&Element| !element.label.is_empty() && self.window_of(element.handle, scene).is_ok();
        shown.iter().filter(is_title).filter(usable).cloned().collect()
    }

    pub(super) fn shown(&mut self, scene: &Scene) -> Result<Shown, Fault> {
        let survey = self.survey(&scene.stack, scene.stop)?;
        let popups = survey.nodes().filter(|node| node.kind == Kind::Popup);
        let handles: HashSet<Handle> = popups.flat_map(Node::descendants).map(|node| node.handle).collect();
        let all = tree::describe(&survey.reading.roots, self.lang).elements;
        let in_popups =
            all.iter().filter(|element| handles.contains(&element.handle) && can_be_chosen(element));
        Ok(Shown { in_popups: in_popups.cloned().collect(), all })
    }

    /// Waits for a menu or a list to open, and gives what can be chosen there. `shown` is brought up to date.
    pub(super) fn await_choices(&mut self, shown: &mut Shown, scene: &Scene) -> Result<Vec<Element>, Fault> {
        let old: HashSet<Handle> = shown.all.iter().map(|element| element.handle).collect();
        let mut choices = Vec::new();
        self.wait_for(REACTION_LIMIT, scene.stop, |session| {
            *shown = session.shown(scene)?;
            let new = shown.in_popups.iter().filter(|element| !old.contains(&element.handle));
            let before = std::mem::replace(&mut choices, new.cloned().collect());
            if choices.is_empty() {
                return Ok(None);
            }
            // A menu may slide in or fill late, so it must be seen twice alike.
            session.changes.note();
            Ok((choices == before).then_some(()))
        })?;
        Ok(choices)
    }

    /// Presses Esc for as long as that closes a menu, also after a stop.
    pub(super) fn close_menus(&mut self, scene: &Scene) {
        let scene = Scene { stack: scene.stack.clone(), stop: &Stop::new() };
        for _ in 0..MAX_MENU_DEPTH {
            if self.close_menu(&scene) != Ok(true) {
                return;
            }
        }
    }

    fn close_menu(&mut self, scene: &Scene) -> Result<bool, Fault> {
        let top = scene.top();
        // Qt leaves the focus on the menu bar, where it would take the next keys, until one more Esc.
        let holds_keys = |element: &Element| element.role == Role::Menu && element.is(Flags::FOCUSED);
        let count_open = |session: &mut Self| match session.display.popups(top.pid)?.len() {
            0 => session
                .shown(scene)
                .map(|shown| usize::from(!shown.in_popups.is_empty() || shown.all.iter().any(holds_keys))),
            windows => Ok(windows + 1),
        };
        let open = count_open(self)?;
        if open == 0 || self.display.active()? != Some(top.id) {
            return Ok(false);
        }
        self.display.press(top.id, Key::Escape.into(), scene.stop);
        let fewer = self
            .wait_for(CLOSE_LIMIT, scene.stop, |session| Ok((count_open(session)? < open).then_some(())))?;
        Ok(fewer.is_some())
    }
}
