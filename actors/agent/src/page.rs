//! A page's elements as a window's controls, so that the same skills work on both.

use ploy_runtime::screen::{Element, Excerpt, Flags, Role};
use ploy_runtime::web::Page;

use crate::window::{self, Control};

/// How the page script marks a drop-down that is built from plain elements.
const DROP_DOWN: &str = "drop-down";
const HEADING: &str = "heading";
const MAX_ICON_WORDS: usize = 4;

pub fn controls(page: &Page) -> Vec<Control> {
    let named: Vec<_> = page.elements.iter().map(|it| with_options(page, with_a_label(it))).collect();
    let is_lit = |it: &Element| it.flags.intersects(Flags::SELECTED | Flags::CHECKED);
    let is_in_a_row = |it: &Element| it.role == Role::Button && !it.group.is_empty();
    let lit: Vec<_> = named.iter().filter(|it| is_in_a_row(it) && is_lit(it)).map(|it| &it.label).collect();
    // A row's button that is lit in any row, as a star is, is a switch in them all.
    let as_a_switch = |it: &Element| match is_in_a_row(it) && !it.clues.is_empty() && lit.contains(&&it.label)
    {
        true if is_lit(it) => {
            Element { role: Role::Checkbox, flags: it.flags | Flags::CHECKED, ..it.clone() }
        }
        true => Element { role: Role::Checkbox, ..it.clone() },
        false => it.clone(),
    };
    let elements: Vec<_> = named.iter().map(as_a_switch).collect();
    let mut controls = window::controls((1..).zip(&elements));
    // What shows only under the pointer has no twin, and still belongs to its row.
    for control in controls.iter_mut().filter(|it| is_in_a_row(&it.element) && it.name == it.element.label) {
        control.name = window::in_row(&control.name, &control.element.group);
    }
    controls
}

/// The controls that weren't there before.
pub fn brought_up(page: &Page, before: &Page) -> Vec<Control> {
    let mut all = controls(page);
    all.retain(|it| before.elements.iter().all(|old| old.handle != it.element.handle));
    all
}

/// It takes a click and then one on an option, where a real select takes the option's text.
pub fn is_drawn_select(element: &Element) -> bool {
    element.clues.starts_with(DROP_DOWN)
}

/// A press on one usually sorts by its column.
pub fn is_a_heading(element: &Element) -> bool {
    element.clues == HEADING
}

fn with_options(page: &Page, element: Element) -> Element {
    Element {
        options: page.constraint_of(&element).map(|it| it.options.clone()).unwrap_or_default(),
        ..element
    }
}

fn with_a_label(element: &Element) -> Element {
    let mut named = element.clone();
    if let Some(beside) = element.clues.strip_prefix(DROP_DOWN) {
        let text = std::mem::replace(&mut named.label, beside.trim_start_matches(", ").to_owned());
        (named.role, named.value) = (Role::Select, Some(Excerpt { text, ..Excerpt::default() }));
    } else if element.label.is_empty() && !element.group.is_empty() {
        // The later clues change with its state, and the first is what its twins share.
        element.clues.split(',').next().unwrap_or_default().clone_into(&mut named.label);
    } else if element.label.is_empty() {
        let mut words: Vec<&str> = Vec::new();
        for word in element.clues.split([' ', ',']) {
            if !word.is_empty() && !words.contains(&word) && words.len() < MAX_ICON_WORDS {
                words.push(word);
            }
        }
        named.label = words.join(" ");
    }
    named
}
