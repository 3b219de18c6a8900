//! Choosing from menus by opening them as a person would, since many apps fill a menu only as it opens.

use std::collections::HashSet;
use std::time::Duration;

use ploy_actors::ports::Stop;
use ploy_runtime::act::Performed;
use ploy_runtime::fault;
use ploy_runtime::keys::Key;
use ploy_runtime::screen::menu::{MAX_MENU_DEPTH, Title, find_title, same_title};
use ploy_runtime::screen::tree;
use ploy_runtime::screen::{Element, Flags, Handle, Role};
use ploy_runtime::text::Fault;
use ploy_runtime::words::quote;

use super::Session;
use super::act::{REACTION_LIMIT, Scene};

/// How long a menu may take to go after Esc.
const CLOSE_LIMIT: Duration = Duration::from_millis(500);

pub(super) fn titles(elements: &[Element]) -> Vec<Title> {
    elements
        .iter()
        .map(|element| Title { text: element.label.clone(), enabled: !element.is(Flags::DISABLED) })
        .collect()
}

impl Session {
    pub(super) fn choose_menu(&mut self, path: &[String], scene: &Scene) -> Result<Performed, Fault> {
        if path.is_empty() || path.len() > MAX_MENU_DEPTH {
            return Err(fault!(
                "A menu path has 1 to {MAX_MENU_DEPTH} titles.",
                "Um caminho de menu tem de 1 a {MAX_MENU_DEPTH} títulos."
            ));
        }
        self.display.activate(scene.top().id, scene.stop)?;
        let chosen = self.follow(path, scene);
        if !matches!(chosen, Ok(Performed::Sent | Performed::Unknown(_) | Performed::FrontChanged { .. })) {
            self.close_menus(scene);
        }
        chosen
    }

    fn follow(&mut self, path: &[String], scene: &Scene) -> Result<Performed, Fault> {
        let mut shown = self.elements(&scene.stack, scene.stop)?;
        let mut choices = self.first_titles(&shown, scene);
        // A menu that is open already is chosen from only if the path starts in it.
        let starts_in_it =
            |element: &Element| element.role == Role::MenuItem && same_title(&element.label, &path[0]);
        if !self.display.popups(scene.top().pid)?.is_empty() && !choices.iter().any(starts_in_it) {
            self.close_menus(scene);
            shown = self.elements(&scene.stack, scene.stop)?;
            let closed = self.first_titles(&shown, scene);
            find_title(&titles(&closed), &path[0], &[])
                .or_else(|fault| Err(find_title(&titles(&choices), &path[0], &[]).err().unwrap_or(fault)))?;
            choices = closed;
        }
        for (depth, title) in path.iter().enumerate() {
            let choice = choices.swap_remove(find_title(&titles(&choices), title, &path[..depth])?);
            let is_last = depth + 1 == path.len();
            if !is_last && choice.role != Role::Menu && !self.opens_menu(choice.handle) {
                let (title, next) = (quote(title), quote(&path[depth + 1]));
                return Err(fault!(
                    "{title} is a command, and has no {next} under it.",
                    "{title} é um comando, e não tem {next} lá dentro."
                ));
            }
            let performed = self.click(&choice, scene)?;
            if is_last || performed != Performed::Sent {
                return Ok(performed);
            }
            (choices, shown) = self.await_choices(&shown, &path[depth + 1], scene)?;
        }
        Ok(Performed::Sent)
    }

    fn opens_menu(&self, handle: Handle) -> bool {
        self.handles.get(handle).is_some_and(|known| known.opens_menu)
    }

    /// The menu bar's titles, the buttons that open menus, and the items of a menu that is open.
    fn first_titles(&self, shown: &[Element], scene: &Scene) -> Vec<Element> {
        let is_title = |element: &&Element| {
            matches!(element.role, Role::Menu | Role::MenuItem)
                || self.opens_menu(element.handle) && !element.is(Flags::IN_PAGE)
        };
        let usable =
            |element: &&Element| !element.label.is_empty() && self.window_of(element.handle, scene).is_ok();
        shown.iter().filter(is_title).filter(usable).cloned().collect()
    }

    /// Waits for a menu or a list to open. It gives what can be chosen there, and all that shows now.
    pub(super) fn await_choices(
        &mut self,
        before: &[Element],
        wanted: &str,
        scene: &Scene,
    ) -> Result<(Vec<Element>, Vec<Element>), Fault> {
        let old: HashSet<Handle> = before.iter().map(|element| element.handle).collect();
        let mut latest = (Vec::new(), Vec::new());
        self.wait_for(REACTION_LIMIT, scene.stop, |session| {
            let survey = session.survey(&scene.stack, scene.stop)?;
            let popups = survey.nodes().filter(|node| node.kind == tree::Kind::Popup);
            let in_popups: HashSet<Handle> =
                popups.flat_map(tree::Node::descendants).map(|node| node.handle).collect();
            let shown = tree::describe(&survey.reading.roots, session.lang).elements;
            // GTK 3's popovers are drawn inside the window, and described as any other part of it.
            let is_choice = |element: &&Element| {
                let is_placed = in_popups.contains(&element.handle) || in_popups.is_empty();
                is_placed
                    && !old.contains(&element.handle)
                    && !element.label.is_empty()
                    && element.role != Role::Image
            };
            let mut choices: Vec<Element> = shown.iter().filter(is_choice).cloned().collect();
            if choices.iter().any(|choice| choice.role != Role::Text) {
                choices.retain(|choice| choice.role != Role::Text);
            }
            let is_there = choices.iter().any(|choice| same_title(&choice.label, wanted));
            // A menu may slide in or fill late, so it must be seen twice alike.
            let is_settled =
                choices == latest.0 && !choices.is_empty() && (is_there || !in_popups.is_empty());
            latest = (choices, shown);
            session.changes.note();
            Ok(is_settled.then_some(()))
        })?;
        Ok(latest)
    }

    /// Presses Esc until the app has no menu open, also after a stop.
    pub(super) fn close_menus(&mut self, scene: &Scene) {
        let (top, unstoppable) = (scene.top(), Stop::new());
        for _ in 0..MAX_MENU_DEPTH {
            let open = self.display.popups(top.pid).unwrap_or_default();
            let in_front = self.display.active().is_ok_and(|active| active == Some(top.id));
            if open.is_empty()
                || !in_front
                || self.display.press(top.id, Key::Escape.into(), &unstoppable) != Performed::Sent
            {
                return;
            }
            let closed = |session: &mut Self| Ok((session.display.popups(top.pid)? != open).then_some(()));
            let _ = self.wait_for(CLOSE_LIMIT, &unstoppable, closed);
        }
    }
}
