//! Keeps a rerun's gestures in the document that they were first made in.

use crate::action::Gesture;
use crate::apps::AppKind;
use crate::keys::{Key, Modifiers};
use crate::screen::{Flags, Observation, Role};
use crate::text;
use crate::text::Text;
use crate::words::{clip, quote, words};

/// What apps call a document that has no name yet, and then number.
const UNNAMED: [&str; 5] = ["untitled", "new document", "sem titulo", "sem nome", "novo documento"];

/// Fails if the gesture would act on a document, and the window now holds another.
pub fn check(gesture: &Gesture, then: &Observation, now: &Observation) -> Result<(), Text> {
    let [was, is] = [then, now].map(|screen| screen.window.as_ref().map_or("", |window| &window.title));
    if !acts_on_document(gesture, then) || name(was) == name(is) {
        return Ok(());
    }
    let [was, is] = [was, is].map(|title| quote(&clip(title, 100)));
    Err(text!(
        "The window is {is}, and the first time it was {was}. Open that one, or ask for the task anew.",
        "A janela é {is}, e da primeira vez era {was}. Abre essa, ou pede a tarefa de novo."
    ))
}

fn acts_on_document(gesture: &Gesture, screen: &Observation) -> bool {
    // These lead to another document, tab or address, from whichever is open.
    let leaves = matches!(gesture, Gesture::Keys(keys)
        if [Modifiers::CTRL, Modifiers::SUPER].contains(&keys.modifiers)
            && matches!(keys.key, Key::Char('n' | 'o' | 't' | 'l')));
    let in_browser_bar = AppKind::of(&screen.app.app) == AppKind::Browser
        && match gesture {
            Gesture::Keys(keys) if keys.key == Key::Return => screen.focused(),
            _ => gesture.targets().first().copied(),
        }
        .is_some_and(|element| element.role == Role::Field && !element.is(Flags::IN_PAGE));
    !(leaves || in_browser_bar || gesture.only_shows())
}

/// A title's words, without what changes while its document stays: marks such as that of unsaved changes,
/// a count as in "Inbox (3)", and the number of a document that has no name.
fn name(title: &str) -> Vec<String> {
    let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let is_count =
        |part: &&str| part.strip_prefix('(').and_then(|it| it.strip_suffix(')')).is_some_and(is_number);
    let mut name: Vec<_> = title.split_whitespace().filter(|part| !is_count(part)).flat_map(words).collect();
    let joined = name.join(" ");
    // With an extension it has been saved, and the number is part of its name.
    if UNNAMED.iter().any(|start| joined.starts_with(start)) && !title.contains('.') {
        name.retain(|word| !is_number(word));
    }
    name
}
