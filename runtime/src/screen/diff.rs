//! What changed between two observations, the main change first.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};

use super::list::hindrance;
use super::naming::Named;
use super::replacement::common_ends;
use super::style::{Caret, Style};
use super::{Element, Flags, MAX_VALUE_CHARS, Observation, Role, Visibility, WindowKind};
use crate::screen::Gesture;
use crate::text;
use crate::text::Text;
use crate::words::{clip, quoted};

/// The most changes of one kind that are told.
const MAX_OF_A_KIND: usize = 6;
const MAX_CHARS: usize = 160;
/// How much of a long value is told before the part that changed.
const LEAD_CHARS: usize = 30;

/// Variants stand in order of importance.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Change {
    #[serde(rename = "Sight")]
    Visibility(Visibility),
    AppInFront(String),
    WindowClosed(String),
    Window {
        title: String,
        dialog: bool,
    },
    Value {
        element: Named,
        value: String,
    },
    Checked {
        element: Named,
        on: bool,
    },
    Selected(Named),
    TextAppeared(String),
    Came {
        count: u32,
        first: Vec<Named>,
    },
    Went {
        count: u32,
        first: Vec<Named>,
    },
    Title(String),
    Enabled {
        element: Named,
        on: bool,
    },
    Expanded {
        element: Named,
        on: bool,
    },
    Focus(Named),
    /// The same elements, in other places: the view scrolled or was resized.
    Moved,
    /// The selection, or the text at the caret, has another style. It ranks with a value.
    Style {
        was: Box<Style>,
        now: Box<Style>,
    },
    /// The caret or the selection is elsewhere in the same text.
    Caret {
        now: Box<Caret>,
        selected: u32,
    },
    /// This file was written. It comes first.
    Saved(String),
}

pub fn diff(before: &Observation, after: &Observation) -> Vec<Change> {
    let mut changes = Vec::new();
    let saved = after.saved.iter().filter(|_| after.saved != before.saved);
    changes.extend(saved.map(|file| Change::Saved(file.path.clone())));
    if after.visibility != before.visibility && after.visibility != Visibility::Described {
        changes.push(Change::Visibility(after.visibility));
    }
    if after.in_front != before.in_front {
        changes.extend(after.in_front.iter().map(|other| Change::AppInFront(other.app.name.clone())));
    }
    let is_gone = matches!(after.visibility, Visibility::NoWindow | Visibility::NotRunning);
    match (&before.window, &after.window) {
        (Some(old), Some(new)) if old.id == new.id => {
            changes.extend(of_elements(&before.elements, &after.elements));
            if old.title != new.title {
                let place = changes.iter().position(Change::is_minor).unwrap_or(changes.len());
                changes.insert(place, Change::Title(clip(&new.title, MAX_CHARS)));
            }
        }
        (old, new) => {
            let has_closed =
                |title: &&String| (is_gone || new.is_some()) && !after.other_windows.contains(title);
            let closed = old.iter().map(|old| &old.title).filter(has_closed);
            changes.extend(closed.map(|title| Change::WindowClosed(clip(title, MAX_CHARS))));
            changes.extend(new.iter().map(|new| Change::Window {
                title: clip(&new.title, MAX_CHARS),
                dialog: new.kind != WindowKind::Main,
            }));
            let is_message = |it: &&Element| it.role == Role::Text && it.is(Flags::IN_DIALOG);
            let messages = after.elements.iter().filter(is_message).take(MAX_OF_A_KIND);
            changes.extend(messages.map(|it| Change::TextAppeared(clip(&it.label, MAX_CHARS))));
        }
    }
    changes
}

/// The changes that count as a gesture's effect. A button takes the focus even from a press that does nothing.
pub fn effects(gesture: &Gesture, before: &Observation, after: &Observation) -> Vec<Change> {
    let mut changes = diff(before, after);
    if let Gesture::Click { target, .. } | Gesture::ClickAt { under: Some(target), .. } = gesture
        && target.is_control()
    {
        changes.retain(|change| *change != Change::Focus(Named::of(target)));
    }
    changes
}

/// Changes between two lists of one window or page.
pub fn of_elements(before: &[Element], after: &[Element]) -> Vec<Change> {
    let Pairing { kept, came, went } = Pairing::of(before, after);
    let mut changes = Vec::new();
    let of_kept = |change: fn(&Element, &Element) -> Option<Change>| {
        kept.iter().filter_map(move |(old, new)| change(old, new)).take(MAX_OF_A_KIND)
    };
    changes.extend(of_kept(new_value));
    changes.extend(of_kept(new_style));
    let mut checked: Vec<_> = of_kept(|old, new| {
        flipped(old, new, Flags::CHECKED).map(|on| Change::Checked { element: Named::of(new), on })
    })
    .collect();
    // The option that was chosen is the news, and not the one that it replaced.
    checked.sort_by_key(|change| matches!(change, Change::Checked { on: false, .. }));
    changes.extend(checked);
    changes.extend(of_kept(|old, new| {
        let is_telling = !new.label.is_empty() || new.role != Role::Checkbox;
        (flipped(old, new, Flags::SELECTED)? && is_telling).then(|| Change::Selected(Named::of(new)))
    }));

    let (texts, came): (Vec<_>, Vec<_>) = came.into_iter().partition(|it| it.role == Role::Text);
    let went: Vec<_> = went.into_iter().filter(|it| it.role != Role::Text || texts.is_empty()).collect();
    let words = |it: &Element| clip(format!("{} {}", it.label, it.text()).trim(), MAX_CHARS);
    changes.extend(texts.iter().take(MAX_OF_A_KIND).map(|it| Change::TextAppeared(words(it))));
    changes.extend(sample(&came).map(|(count, first)| Change::Came { count, first }));
    changes.extend(sample(&went).map(|(count, first)| Change::Went { count, first }));

    changes.extend(of_kept(|old, new| {
        flipped(old, new, Flags::DISABLED).map(|off| Change::Enabled { element: Named::of(new), on: !off })
    }));
    changes.extend(of_kept(|old, new| {
        flipped(old, new, Flags::EXPANDED).map(|on| Change::Expanded { element: Named::of(new), on })
    }));
    let had_focus =
        |new: &Element| kept.iter().any(|(old, it)| std::ptr::eq(*it, new) && old.is(Flags::FOCUSED));
    let focus = after.iter().find(|it| it.is(Flags::FOCUSED)).filter(|it| !had_focus(it));
    changes.extend(focus.map(|it| Change::Focus(Named::of(it))));
    changes.extend(of_kept(new_caret));

    if changes.is_empty() && kept.iter().any(|(old, new)| old.bounds != new.bounds) {
        changes.push(Change::Moved);
    }
    changes
}

fn new_value(old: &Element, new: &Element) -> Option<Change> {
    let length = |it: &Element| it.value.as_ref().map_or(0, |value| value.total);
    // More of a long value is read while it has the focus, which is no change in it.
    let is_comparable =
        old.is(Flags::FOCUSED) == new.is(Flags::FOCUSED) || length(new) as usize <= MAX_VALUE_CHARS;
    let differs = length(old) != length(new) || (is_comparable && old.text() != new.text());
    differs.then(|| Change::Value { element: Named::of(new), value: changed_part(old, new) })
}

/// A short value whole, and of a long one the part that changed, with a little on each side.
fn changed_part(old: &Element, new: &Element) -> String {
    let [(was_from, was), (from, now)] = [old, new].map(|it| {
        (it.value.as_ref().map_or(0, |value| value.start as usize), it.text().chars().collect::<Vec<_>>())
    });
    if now.len() <= MAX_CHARS {
        return new.text().to_owned();
    }
    // The two may be different parts of the text, as each is read around the caret.
    let skipped = was_from.saturating_sub(from).min(now.len());
    let (lead, tail) =
        common_ends(was.get(from.saturating_sub(was_from)..).unwrap_or_default(), &now[skipped..]);
    let start = (skipped + lead).saturating_sub(LEAD_CHARS);
    let length = (now.len() - tail + LEAD_CHARS - start).min(MAX_CHARS);
    format!("{}{}", if from + start > 0 { "…" } else { "" }, clip(&String::from_iter(&now[start..]), length))
}

fn is_same_place(old: &Element, new: &Element) -> bool {
    let words = |it: &Element| it.caret.as_ref().map(|caret| (caret.before.clone(), caret.selected.clone()));
    words(old) == words(new)
}

fn new_style(old: &Element, new: &Element) -> Option<Change> {
    let (was, now) = (old.caret.as_ref()?.style.clone()?, new.caret.as_ref()?.style.clone()?);
    (was != now && is_same_place(old, new)).then(|| Change::Style { was: was.into(), now: now.into() })
}

fn new_caret(old: &Element, new: &Element) -> Option<Change> {
    let now = new.caret.clone().filter(|_| old.caret.is_some() && new_value(old, new).is_none())?;
    (!is_same_place(old, new) || old.selected != new.selected)
        .then_some(Change::Caret { now, selected: new.selected })
}

/// The flag's new state, if it changed.
fn flipped(old: &Element, new: &Element, flag: Flags) -> Option<bool> {
    (old.is(flag) != new.is(flag)).then(|| new.is(flag))
}

fn sample(elements: &[&Element]) -> Option<(u32, Vec<Named>)> {
    let first = elements.iter().take(MAX_OF_A_KIND).map(|it| Named::of(it)).collect();
    (!elements.is_empty()).then_some((elements.len() as u32, first))
}

struct Pairing<'a> {
    kept: Vec<(&'a Element, &'a Element)>,
    came: Vec<&'a Element>,
    went: Vec<&'a Element>,
}

impl<'a> Pairing<'a> {
    /// Pairs by role and label: the very same element if it is still there, else the next one like it.
    fn of(before: &'a [Element], after: &'a [Element]) -> Self {
        let mut unpaired: BTreeMap<_, VecDeque<usize>> = BTreeMap::new();
        for (index, old) in before.iter().enumerate() {
            unpaired.entry((old.role, &old.label)).or_default().push_back(index);
        }
        let mut partners = vec![None; after.len()];
        let passes: [fn(&Element, &Element) -> bool; 2] =
            [|old, new| old.handle == new.handle, |old, new| old.group == new.group];
        for matches in passes {
            for (new, partner) in after.iter().zip(&mut partners).filter(|(_, partner)| partner.is_none()) {
                let Some(alike) = unpaired.get_mut(&(new.role, &new.label)) else { continue };
                let place = alike.iter().position(|&index| matches(&before[index], new));
                *partner = place.and_then(|place| alike.remove(place));
            }
        }
        let mut left: Vec<usize> = unpaired.into_values().flatten().collect();
        left.sort_unstable();
        let pairs = || after.iter().zip(&partners);
        Self {
            kept: pairs().filter_map(|(new, partner)| Some((&before[(*partner)?], new))).collect(),
            came: pairs().filter(|(_, partner)| partner.is_none()).map(|(new, _)| new).collect(),
            went: left.into_iter().map(|index| &before[index]).collect(),
        }
    }
}

impl Change {
    /// Such a change often comes a moment ahead of an action's real effect.
    pub fn is_minor(&self) -> bool {
        matches!(
            self,
            Self::Enabled { .. } | Self::Expanded { .. } | Self::Focus(_) | Self::Moved | Self::Caret { .. }
        )
    }

    /// The window or the app is no longer there to take the same action.
    pub fn is_final(&self) -> bool {
        matches!(
            self,
            Self::WindowClosed(_)
                | Self::Visibility(Visibility::NotResponding | Visibility::NotRunning | Visibility::NoWindow)
        )
    }

    pub fn describe(&self) -> Text {
        match self {
            Self::Visibility(visibility) => hindrance(*visibility).unwrap_or_default(),
            Self::AppInFront(app) => {
                text!("{app} is now in front", "{app} está agora à frente", app = quoted(app))
            }
            Self::WindowClosed(title) if title.is_empty() => text!("A window closed", "Fechou-se uma janela"),
            Self::Window { title, dialog: true } if title.is_empty() => {
                text!("A dialog is open", "Está aberto um diálogo")
            }
            Self::WindowClosed(title) => {
                text!("The window {it} closed", "A janela {it} fechou-se", it = quoted(title))
            }
            Self::Window { title, dialog: true } => {
                text!("The dialog {it} is open", "O diálogo {it} está aberto", it = quoted(title))
            }
            Self::Window { title, .. } => {
                text!("The window is now {it}", "A janela é agora {it}", it = quoted(title))
            }
            Self::Value { element, value } => {
                text!(
                    "{it} is now {value}",
                    "{it} tem agora {value}",
                    it = element.subject(),
                    value = quoted(value)
                )
            }
            Self::Checked { element, on: true } => became(element, "checked", "marcad"),
            Self::Checked { element, .. } => became(element, "unchecked", "desmarcad"),
            Self::Selected(element) => became(element, "selected", "selecionad"),
            Self::TextAppeared(words) => {
                text!("Text appeared: {it}", "Apareceu o texto {it}", it = quoted(words))
            }
            Self::Came { count, first } => {
                text!("Appeared: {all}", "Apareceu: {all}", all = some_of(first, *count))
            }
            Self::Went { count, first } => {
                text!("Gone: {all}", "Desapareceu: {all}", all = some_of(first, *count))
            }
            Self::Title(title) => text!("The title is now {it}", "O título é agora {it}", it = quoted(title)),
            Self::Enabled { element, on: true } => became(element, "enabled", "ativ"),
            Self::Enabled { element, .. } => became(element, "disabled", "inativ"),
            Self::Expanded { element, on: true } => became(element, "expanded", "expandid"),
            Self::Expanded { element, .. } => became(element, "collapsed", "recolhid"),
            Self::Focus(element) => text!("The focus is on {it}", "O foco está {it}", it = element.in_the()),
            Self::Moved => text!("The content moved", "O conteúdo deslocou-se"),
            Self::Style { was, now } => {
                text!("The text is now: {it}", "O texto ficou: {it}", it = now.compared_to(was))
            }
            Self::Caret { now, selected } => now.describe(*selected),
            Self::Saved(path) => {
                text!("The file {it} was written", "O ficheiro {it} foi gravado", it = quoted(path))
            }
        }
    }
}

/// `stem` is the Portuguese adjective without its ending.
fn became(element: &Named, state: &str, stem: &str) -> Text {
    let ending = element.ending();
    text!("{it} is now {state}", "{it} ficou {stem}{ending}", it = element.subject())
}

fn some_of(first: &[Named], count: u32) -> Text {
    let (en, pt): (Vec<_>, Vec<_>) = first.iter().map(Named::the).map(|it| (it.en, it.pt)).unzip();
    Text { en: Text::some_of(&en, count as usize).en, pt: Text::some_of(&pt, count as usize).pt }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::screen::samples::{element, screen};
    use crate::screen::{Window, WindowId};

    fn told(before: Vec<Element>, after: Vec<Element>) -> Vec<String> {
        diff(&screen(before), &screen(after)).iter().map(|change| change.describe().en).collect()
    }

    #[test]
    fn a_value_comes_ahead_of_a_text_and_the_focus() {
        let before = vec![element(Role::Text, "Ready"), element(Role::Field, "Name").valued("")];
        let field = element(Role::Field, "Name").valued("Lisboa").flagged(Flags::FOCUSED);
        assert_eq!(
            told(before, vec![element(Role::Text, "Saved"), field]),
            [
                r#"The field "Name" is now "Lisboa""#,
                r#"Text appeared: "Saved""#,
                r#"The focus is on the field "Name""#
            ]
        );
    }

    #[test]
    fn a_long_value_is_told_where_it_changed() {
        let area = |day: &str| {
            vec![element(Role::Textarea, "").valued(&format!(
                "{}on {day}{}",
                "x".repeat(500),
                "y".repeat(500)
            ))]
        };
        let part = format!("…{}on Fri{}…", "x".repeat(27), format_args!("day{}", "y".repeat(27)));
        assert_eq!(told(area("Monday"), area("Friday")), [format!("The text area is now \"{part}\"")]);
    }

    #[test]
    fn a_rebuilt_widget_is_no_change() {
        let button = || element(Role::Button, "OK");
        assert_eq!(told(vec![button()], vec![button().handled(99)]), [""; 0]);
        assert_eq!(told(vec![button(), button()], vec![button()]), [r#"Gone: the button "OK""#]);
    }

    #[test]
    fn a_window_behind_a_dialog_has_not_closed() {
        let (main, mut dialog) = (screen(vec![]), screen(vec![]));
        dialog.window = Some(Window {
            id: WindowId(2),
            title: "Save".into(),
            kind: WindowKind::Dialog,
            ..Window::default()
        });
        dialog.other_windows = vec!["Untitled".into()];
        assert_eq!(diff(&main, &dialog), [Change::Window { title: "Save".into(), dialog: true }]);
        assert_eq!(diff(&dialog, &main)[0], Change::WindowClosed("Save".into()));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn lists_differ_exactly_when_their_labels_do(
            before in prop::collection::vec("[ab]", 0..6), after in prop::collection::vec("[ab]", 0..6)
        ) {
            let buttons = |labels: &[String]| labels.iter().map(|it| element(Role::Button, it)).collect();
            let sorted = |labels: &[String]| { let mut all = labels.to_vec(); all.sort(); all };
            prop_assert_eq!(told(buttons(&before), buttons(&after)).is_empty(), sorted(&before) == sorted(&after));
        }
    }
}
