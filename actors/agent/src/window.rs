//! A window or a page as the model is shown it: its kind, its content and its controls.

use ploy_runtime::apps::AppKind;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Element, Flags, Observation, Role, Visibility, WindowKind};
use ploy_runtime::words::{clip, one_line, words};

use crate::matching::same;

const SHOWN_OPTIONS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Text,
    Sheet,
    Files,
    Calculator,
    /// Any other window, and every dialog.
    Form,
}

pub fn kind(screen: &Observation) -> Kind {
    let has = |role| reachable(screen).any(|(_, it)| it.role == role);
    let has_key = |digit: char| {
        reachable(screen).any(|(_, it)| it.role == Role::Button && same(&it.label, &digit.to_string()))
    };
    match AppKind::of(&screen.app.app) {
        _ if has_dialog(screen) => Kind::Form,
        _ if screen.elements.iter().any(|it| it.is(Flags::IN_GRID)) => Kind::Sheet,
        AppKind::FileManager => Kind::Files,
        _ if ('0'..='9').all(has_key) => Kind::Calculator,
        AppKind::Document if has(Role::Textarea) || has(Role::Page) => Kind::Text,
        _ if screen.visibility == Visibility::Undescribed => Kind::Text,
        _ => Kind::Form,
    }
}

pub fn is_plain_text(screen: &Observation) -> bool {
    screen.app.app.categories.iter().any(|it| it == "TextEditor")
}

pub fn shows_a_tip(screen: &Observation) -> bool {
    static TIP: Phrases = Phrases::new("tip of the day, (dica|sugestao) do dia");
    has_dialog(screen) && TIP.occurs_in(&words(title(screen)))
}

pub fn has_dialog(screen: &Observation) -> bool {
    screen.elements.iter().any(|it| it.is(Flags::IN_DIALOG)) || window_kind(screen) != WindowKind::Main
}

pub fn window_kind(screen: &Observation) -> WindowKind {
    screen.window.as_ref().map(|window| window.kind).unwrap_or_default()
}

pub fn title(screen: &Observation) -> &str {
    screen.window.as_ref().map_or("", |window| &window.title)
}

/// The numbered elements that no dialog covers.
pub fn reachable(screen: &Observation) -> impl Iterator<Item = (u32, &Element)> + Clone {
    let is_covered = screen.elements.iter().any(|it| it.is(Flags::IN_DIALOG));
    screen.numbers().filter(move |(_, it)| {
        !it.is(Flags::WINDOW_BUTTON)
            && (!is_covered || it.flags.intersects(Flags::IN_DIALOG | Flags::IN_POPUP))
    })
}

pub fn document(screen: &Observation) -> Option<(u32, &Element)> {
    let areas = reachable(screen).filter(|(_, it)| it.role == Role::Textarea);
    areas.min_by_key(|(_, it)| !it.is(Flags::FOCUSED))
}

/// An element under a name that no other has.
#[derive(Clone)]
pub struct Control {
    pub number: u32,
    pub name: String,
    pub element: Element,
}

impl Control {
    pub fn takes_text(&self) -> bool {
        matches!(
            self.element.role,
            Role::Field | Role::Textarea | Role::Select | Role::Slider | Role::Password
        )
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.name == other.name && self.element.role == other.element.role
    }

    /// The text of its row, if that is a part of its name.
    pub fn row(&self) -> Option<&str> {
        let row = self.element.group.as_str();
        (!row.is_empty() && self.name.ends_with(&in_row("", row))).then_some(row)
    }

    pub fn is_switch(&self) -> bool {
        matches!(self.element.role, Role::Checkbox | Role::Radio)
    }

    pub fn line(&self) -> String {
        let (Element { role, flags, .. }, name) = (&self.element, &self.name);
        let role = role.name();
        match self {
            _ if self.is_switch() => {
                format!("{role} {name} = {}", if flags.contains(Flags::CHECKED) { "on" } else { "off" })
            }
            _ if (1..=SHOWN_OPTIONS).contains(&self.element.options.len()) => one_line(&format!(
                "{role} {name} = {} (of {})",
                self.element.text(),
                self.element.options.join(", ")
            )),
            _ if self.takes_text() => {
                format!("{role} {name} = {}", clip(&one_line(self.element.text()), 200))
            }
            _ => format!("{role} {name}"),
        }
        .trim_end()
        .to_owned()
    }
}

pub fn in_row(label: &str, row: &str) -> String {
    format!("{label} ({})", clip(&one_line(row), 60))
}

pub fn controls<'a>(elements: impl Iterator<Item = (u32, &'a Element)>) -> Vec<Control> {
    let label = |it: &Element| {
        let own = if it.role == Role::Text || it.role == Role::Cell { it.text() } else { "" };
        let names = [it.label.as_str(), own, &it.group, it.role.name()];
        clip(
            one_line(names.iter().find(|name| !name.trim().is_empty()).unwrap_or(&"")).trim_end_matches(':'),
            160,
        )
    };
    let listed: Vec<_> = elements
        .filter(|(_, it)| !matches!(it.role, Role::Image | Role::Page))
        .map(|(number, it)| (number, it, label(it)))
        .collect();
    let control = |(index, (number, it, label)): (usize, &(u32, &Element, String))| {
        let twins =
            || listed.iter().enumerate().filter(|(_, (_, other, its))| other.role == it.role && its == label);
        let name = match twins().count() {
            1 => label.clone(),
            _ if twins().filter(|(_, (_, other, _))| other.group == it.group).count() == 1 => {
                in_row(label, &it.group)
            }
            _ => format!("{label} {}", twins().filter(|(other, _)| *other <= index).count()),
        };
        Control { number: *number, name, element: (*it).clone() }
    };
    listed.iter().enumerate().map(control).collect()
}
