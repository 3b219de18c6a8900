//! Tells the observer when an action's effect has shown, so that it waits no longer than it takes.

use std::sync::Arc;
use std::time::Duration;

use super::diff::{Change, effects};
use super::ellipsis::{announces_dialog, is_asking};
use super::list::holds;
use super::readback::{ReadBack, Typing, read_back};
use super::{Flags, Handle, Observation, Role, Visibility, WindowKind};
use crate::keys::Key;
use crate::lexicon::editing::DISMISS;
use crate::screen::Gesture;
use crate::words::{fold, words};

/// The longest wait for a gesture's effect.
const EFFECT: Duration = Duration::from_secs(2);
/// The longest wait for a dialog that a command announced.
const DIALOG: Duration = Duration::from_secs(8);
/// The longest wait for an app to show its window.
const LAUNCH: Duration = Duration::from_secs(30);
/// A dialog opens in steps, with gaps of up to 250 ms between them.
const AFTERMATH: Duration = Duration::from_millis(350);
/// A menu opens under the pointer after a delay of its own.
const HOVERING: Duration = Duration::from_millis(700);
/// A word processor brings its toolbars and its status bar up to date 350 ms after a change. Any sooner, they would
/// be listed as they were, and their change be taken for the next gesture's effect.
const CATCHING_UP: Duration = Duration::from_millis(450);
/// The longest wait for a control that was listed as disabled.
const ENABLING: Duration = Duration::from_secs(1);
/// An app can take this long to describe a window that it already shows.
const DESCRIPTION: Duration = Duration::from_secs(4);

#[derive(Clone, Debug)]
pub enum Expectation {
    /// An app's window, in front.
    Launch,
    Effect {
        gesture: Box<Gesture>,
        before: Arc<Observation>,
    },
    /// A control being enabled, which some apps do a moment after the input that allows it.
    Enabled(Handle),
    /// Time passing, or some words showing first.
    Wait {
        limit: Duration,
        words: Option<String>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    None,
    /// Something happened, and more may follow within this time.
    Partial(Duration),
    Enough,
}

impl Expectation {
    pub fn limit(&self) -> Duration {
        match self {
            Self::Launch => LAUNCH,
            Self::Effect { before, .. } if before.visibility == Visibility::Undescribed => AFTERMATH,
            Self::Effect { gesture, before } if announces_dialog(gesture, before) => DIALOG,
            Self::Effect { .. } => EFFECT,
            Self::Enabled(_) => ENABLING,
            Self::Wait { limit, .. } => *limit,
        }
    }

    pub fn weigh(&self, now: &Observation) -> Evidence {
        match self {
            Self::Launch => match now.visibility {
                Visibility::Described if now.in_front.is_none() && has_content(now) => Evidence::Enough,
                Visibility::NotRunning | Visibility::NoWindow | Visibility::NotResponding => Evidence::None,
                _ => Evidence::Partial(DESCRIPTION),
            },
            Self::Effect { gesture, before }
                if announces_dialog(gesture, before) && !is_asking(before, now) =>
            {
                Evidence::None
            }
            Self::Effect { gesture, before } => match weigh_effect(gesture, before, now) {
                Evidence::Enough if is_word_processor(now) => Evidence::Partial(CATCHING_UP),
                Evidence::Partial(grace) if is_word_processor(now) => {
                    Evidence::Partial(grace.max(CATCHING_UP))
                }
                evidence => evidence,
            },
            Self::Enabled(handle) => match now.elements.iter().find(|it| it.handle == *handle) {
                Some(control) if control.is(Flags::DISABLED) => Evidence::None,
                _ => Evidence::Enough,
            },
            Self::Wait { words: Some(words), .. } if shows(now, words) => Evidence::Enough,
            Self::Wait { .. } => Evidence::None,
        }
    }
}

/// Whether the window's title or any of its elements holds these words.
pub fn shows(screen: &Observation, words: &str) -> bool {
    let words = fold(words);
    screen.window.iter().any(|window| fold(&window.title).contains(&words))
        || screen.elements.iter().any(|element| holds(element, &words))
}

fn is_word_processor(screen: &Observation) -> bool {
    screen.focused().and_then(|it| it.caret.as_ref()).is_some_and(|caret| caret.style.is_some())
}

fn has_content(screen: &Observation) -> bool {
    screen.elements.iter().any(|element| !element.is(Flags::WINDOW_BUTTON))
}

fn weigh_effect(gesture: &Gesture, before: &Observation, now: &Observation) -> Evidence {
    // The executor has read these back itself.
    if matches!(gesture, Gesture::SelectText { .. } | Gesture::ReplaceText { .. }) {
        return Evidence::Enough;
    }
    let changes = effects(gesture, before, now);
    let Some(main) = changes.first() else { return Evidence::None };
    let is_new_window = changes.iter().any(|change| matches!(change, Change::Window { .. }));
    match gesture {
        _ if matches!(main, Change::Visibility(Visibility::NotRunning | Visibility::NotResponding)) => {
            Evidence::Enough
        }
        _ if awaits_file(gesture, before, now) => Evidence::Partial(EFFECT),
        _ if is_new_window && (now.visibility != Visibility::Described || !has_content(now)) => {
            Evidence::Partial(EFFECT)
        }
        Gesture::Type { text, target, replace } if !is_new_window => {
            match read_back(&Typing { text, target: target.as_ref(), replace: *replace }, before, now) {
                ReadBack::Unseen => Evidence::Partial(AFTERMATH),
                read if !read.is_whole() => Evidence::None,
                _ if cannot_save_yet(now) => Evidence::Partial(ENABLING),
                _ => Evidence::Enough,
            }
        }
        Gesture::Scroll { .. } => Evidence::Enough,
        Gesture::Hover(_) if !changes.iter().any(|it| matches!(it, Change::Came { .. })) => {
            Evidence::Partial(HOVERING)
        }
        Gesture::Click { target, .. } if matches!(target.role, Role::Field | Role::Textarea) => {
            Evidence::Enough
        }
        // A menu's title is marked a moment before its commands show.
        Gesture::Click { target, .. }
            if target.role == Role::Menu && changes.iter().all(|it| matches!(it, Change::Selected(_))) =>
        {
            Evidence::Partial(EFFECT)
        }
        Gesture::Keys(keys)
            if moves_focus(keys.key) && matches!(main, Change::Focus(_) | Change::Caret { .. }) =>
        {
            Evidence::Enough
        }
        // The app may not have closed the menus that led to the command yet.
        Gesture::Menu(_) if now.elements.iter().any(|it| it.is(Flags::IN_POPUP)) => {
            Evidence::Partial(AFTERMATH)
        }
        // A menu that closes, or a window that goes, is often only the first half of the effect.
        _ if main.is_minor() || matches!(main, Change::Went { .. } | Change::Visibility(_)) => {
            Evidence::Partial(AFTERMATH)
        }
        _ => Evidence::Enough,
    }
}

/// GTK enables Save 150 ms after the name's last key, and until then ignores Return.
fn cannot_save_yet(screen: &Observation) -> bool {
    screen.window.as_ref().is_some_and(|window| window.kind == WindowKind::SaveFile)
        && screen.elements.iter().any(|it| it.is(Flags::DEFAULT) && it.is(Flags::DISABLED))
}

/// A Save dialog closes before its file is written, and the file is made before it is filled.
fn awaits_file(gesture: &Gesture, before: &Observation, now: &Observation) -> bool {
    let kinds = [before, now].map(|screen| screen.window.as_ref().map(|window| window.kind));
    let cancels = match gesture {
        Gesture::Keys(keys) => keys.key == Key::Escape,
        _ => gesture.targets().iter().any(|it| DISMISS.starts(&words(&it.label))),
    };
    kinds == [Some(WindowKind::SaveFile), Some(WindowKind::Main)]
        && !cancels
        && now.saved.as_ref().is_none_or(|file| file.bytes == 0)
}

fn moves_focus(key: Key) -> bool {
    matches!(key, Key::Tab | Key::Left | Key::Right | Key::Up | Key::Down)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::samples::{element, screen};

    #[test]
    fn a_click_waits_past_the_focus_for_its_real_effect() {
        let button = element(Role::Button, "Go");
        let before = Arc::new(screen(vec![button.clone()]));
        let gesture = Box::new(Gesture::click(button.clone()));
        let expected = Expectation::Effect { gesture, before: before.clone() };
        assert_eq!(expected.weigh(&before), Evidence::None);
        assert_eq!(expected.weigh(&screen(vec![button.clone().flagged(Flags::FOCUSED)])), Evidence::None);
        assert_eq!(expected.weigh(&screen(vec![button, element(Role::Text, "Gone")])), Evidence::Enough);
    }

    #[test]
    fn a_files_name_waits_for_its_save_button() {
        let dialog = |name, flags| {
            let save = element(Role::Button, "Save").flagged(Flags::DEFAULT | flags);
            let mut dialog = screen(vec![element(Role::Field, "Name").valued(name), save]);
            dialog.window.get_or_insert_default().kind = WindowKind::SaveFile;
            dialog
        };
        let before = Arc::new(dialog("", Flags::DISABLED));
        let target = before.elements.first().cloned();
        let gesture = Box::new(Gesture::Type { text: "list".into(), target, replace: false });
        let expected = Expectation::Effect { gesture, before };
        assert_eq!(expected.weigh(&dialog("list", Flags::DISABLED)), Evidence::Partial(ENABLING));
        assert_eq!(expected.weigh(&dialog("list", Flags::empty())), Evidence::Enough);
    }

    #[test]
    fn typing_waits_for_its_last_character() {
        let field = |value| screen(vec![element(Role::Field, "Name").valued(value)]);
        let target = field("").elements.pop();
        let gesture = Box::new(Gesture::Type { text: "Porto".into(), target, replace: false });
        let expected = Expectation::Effect { gesture, before: Arc::new(field("")) };
        assert_eq!(expected.weigh(&field("Port")), Evidence::None);
        assert_eq!(expected.weigh(&field("Porto")), Evidence::Enough);
    }
}
