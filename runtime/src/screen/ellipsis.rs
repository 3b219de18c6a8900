//! A command whose title ends in an ellipsis asks for more, as a rule in a dialog, which may take seconds to open.

use super::menu::same_title;
use super::{Element, Flags, Gesture, MenuCommand, Observation, Role, Visibility};

pub fn has_ellipsis(title: &str) -> bool {
    ["…", "..."].iter().any(|ending| title.trim_end().ends_with(ending))
}

/// Whether a gesture gives such a command: by its menu, its shortcut, or a toolbar's button of the same name.
pub fn announces_dialog(gesture: &Gesture, before: &Observation) -> bool {
    let in_menus = |is_it: &dyn Fn(&MenuCommand) -> bool| {
        let mut titles =
            before.menus.iter().filter(|it| is_it(it)).filter_map(|it| it.path.last()).peekable();
        titles.peek().is_some() && titles.all(|title| has_ellipsis(title))
    };
    match gesture {
        Gesture::Menu(path) => {
            let is_it = |it: &MenuCommand| {
                it.path.len() == path.len()
                    && it.path.iter().zip(path).all(|(one, other)| same_title(one, other))
            };
            path.last().is_some_and(|title| has_ellipsis(title)) || in_menus(&is_it)
        }
        Gesture::Keys(keys) => in_menus(&|it| it.shortcut == Some(*keys)),
        Gesture::Click { target, .. } if target.is(Flags::IN_TOOLBAR) && target.role == Role::Button => {
            has_ellipsis(&target.label)
                || in_menus(&|it| it.path.last().is_some_and(|title| same_title(title, &target.label)))
        }
        Gesture::Click { target, .. } => {
            target.role == Role::MenuItem && !target.is(Flags::IN_PAGE) && has_ellipsis(&target.label)
        }
        _ => false,
    }
}

/// Whether the app now asks: in another window, in a dialog inside this one, or in a bar whose field took the focus.
pub fn is_asking(before: &Observation, now: &Observation) -> bool {
    let window = |screen: &Observation| screen.window.as_ref().map(|window| window.id);
    let has_dialog = |screen: &Observation| screen.elements.iter().any(|it| it.is(Flags::IN_DIALOG));
    let is_new_field =
        |it: &Element| it.role == Role::Field && before.focused().is_none_or(|old| old.handle != it.handle);
    // An app that is building a dialog may not answer meanwhile.
    now.visibility != Visibility::NotResponding
        && (window(before) != window(now)
            || now.in_front.is_some() && now.in_front != before.in_front
            || has_dialog(now) && !has_dialog(before)
            || now.focused().is_some_and(is_new_field))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::screen::samples::{command, element, screen};
    use crate::screen::settle::{Evidence, Expectation};
    use crate::screen::{Window, WindowId};

    #[test]
    fn a_command_with_an_ellipsis_waits_past_other_changes_for_its_dialog() {
        let cell = element(Role::Cell, "A1");
        let menus = vec![command("Data > Sort...", ""), command("Data > Sort Ascending", "")];
        let before = Arc::new(Observation { menus, ..screen(vec![cell.clone()]) });
        let weigh = |title: &str, now: &Observation| {
            let gesture = Box::new(Gesture::Menu(vec!["data".into(), title.into()]));
            Expectation::Effect { gesture, before: before.clone() }.weigh(now)
        };
        let selected = screen(vec![cell.flagged(Flags::SELECTED)]);
        assert_eq!(weigh("sort ascending", &selected), Evidence::Enough);
        assert_eq!(weigh("sort", &selected), Evidence::None);
        let dialog =
            Observation { window: Some(Window { id: WindowId(2), ..Window::default() }), ..selected };
        assert_eq!(weigh("sort", &dialog), Evidence::Enough);
        let bar = screen(vec![element(Role::Field, "Find").flagged(Flags::FOCUSED)]);
        assert_eq!(weigh("Find…", &bar), Evidence::Enough);
    }
}
