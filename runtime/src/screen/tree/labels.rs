//! Labels that come from an element's surroundings.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Entry, Flat, Kind, Node, cut, tidy};
use crate::screen::{Element, Flags, Rect, Role};

/// A longer text is a message that happens to be near, not a label.
const MAX_NEARBY_LABEL_CHARS: usize = 60;
const MAX_GROUP_CHARS: usize = 80;
const MAX_CLUES_CHARS: usize = 200;
/// How many places away in the app's order a neighbour is looked for.
const REACH: usize = 60;

/// Whether such an element holds a value, so that what is drawn on it doesn't name it.
pub(super) fn is_input(role: Role) -> bool {
    matches!(role, Role::Field | Role::Textarea | Role::Password | Role::Select | Role::Slider)
}

/// An input's label, without the colon that leads to it on the screen.
pub(super) fn input_label(text: &str) -> String {
    tidy(text).trim_end_matches([':', ' ']).to_owned()
}

/// What the app's code calls a control that has no words on it, and the icons on it, which tell the most.
pub(super) fn clues(control: &Node) -> String {
    let parts = control.descendants().skip(1).filter(|part| part.kind != Kind::Popup).take(8);
    let names = parts.flat_map(|part| [part.name.as_str(), &part.identifiers]);
    let all = tidy(
        &[&control.hint as &str]
            .into_iter()
            .chain(names)
            .chain([&control.identifiers as &str])
            .collect::<Vec<_>>()
            .join(" "),
    );
    // AppKit and Chromium number what nobody named.
    let tells = |word: &&str| {
        word.contains(char::is_alphabetic) && !word.starts_with("_NS:") && !word.starts_with("view_")
    };
    let mut words: Vec<&str> = Vec::new();
    for word in all.split(' ').filter(tells).take(MAX_CLUES_CHARS) {
        if !words.contains(&word) {
            words.push(word);
        }
    }
    cut(&words.join(" "), MAX_CLUES_CHARS)
}

/// The name of an icon's file, or nothing if its address holds the picture itself.
pub fn icon_name(address: &str) -> &str {
    let path = address.split(['?', '#']).next().filter(|path| !path.starts_with("data:"));
    path.and_then(|path| path.rsplit('/').next()).unwrap_or_default()
}

/// Gives each unnamed input the text beside or above it, or else its hint.
pub(super) fn name_fields(flat: &mut Flat) {
    for index in 0..flat.entries.len() {
        let Entry { element, hint, .. } = &flat.entries[index];
        if !element.label.is_empty() || !(is_input(element.role) || element.role == Role::Checkbox) {
            continue;
        }
        let label = nearby_label(&flat.entries, index).unwrap_or_else(|| tidy(hint));
        flat.entries[index].element.label = label;
    }
}

fn nearby_label(entries: &[Entry], index: usize) -> Option<String> {
    let field = &entries[index];
    let is_label = |entry: &&Entry| {
        let short = entry.element.label.chars().count() <= MAX_NEARBY_LABEL_CHARS;
        let has_words = entry.element.label.contains(char::is_alphanumeric);
        entry.element.role == Role::Text && entry.layer == field.layer && short && has_words
    };
    let label = match field.element.bounds {
        Some(bounds) => {
            let near = &entries[around(index, 0..entries.len())];
            let placed = near
                .iter()
                .filter(is_label)
                .filter_map(|entry| Some((gap(entry.element.bounds?, bounds)?, entry)));
            let (distance, label) = placed.min_by_key(|(gap, _)| *gap)?;
            // A label belongs to the input nearest to it. A select and the field inside it share theirs.
            let mut inputs =
                near.iter().filter(|entry| is_input(entry.element.role) && entry.layer == field.layer);
            let is_nearer = |other: Rect| {
                let other_distance = label.element.bounds.and_then(|label| gap(label, other));
                other_distance.is_some_and(|other_distance| other_distance < distance)
                    && !other.contains(bounds.centre())
            };
            if inputs.any(|input| input.element.bounds.is_some_and(is_nearer)) {
                return None;
            }
            label
        }
        None => entries[..index].last().filter(is_label)?,
    };
    Some(input_label(&label.element.label))
}

/// How a label is placed for a field: whether it is above and not beside it, and how far away.
fn gap(label: Rect, field: Rect) -> Option<(bool, i64)> {
    let (label_right, label_bottom) = (end(label.x, label.width), end(label.y, label.height));
    let line = i64::from(label.height.max(1));
    let beside = i64::from(field.x) - label_right;
    let first_lines = Rect { height: field.height.min(label.height.saturating_mul(3)), ..field };
    if same_line(label, first_lines) && (-line / 2..=line * 16).contains(&beside) {
        return Some((false, beside));
    }
    let above = i64::from(field.y) - label_bottom;
    let aligned = i64::from(label.x.abs_diff(field.x)) <= line * 3 / 2;
    (aligned && (-line / 2..=line * 3 / 2).contains(&above)).then_some((true, above))
}

fn end(start: i32, length: i32) -> i64 {
    i64::from(start) + i64::from(length)
}

fn same_line(one: Rect, other: Rect) -> bool {
    (i64::from(other.y)..end(other.y, other.height)).contains(&i64::from(one.centre().y))
}

fn around(index: usize, within: Range<usize>) -> Range<usize> {
    index.saturating_sub(REACH).max(within.start)..(index + REACH).min(within.end)
}

/// Gives the text of its row or group to each element whose role and label another has too.
pub(super) fn tell_twins_apart(flat: &mut Flat) {
    let mut families: BTreeMap<(Role, &str), Vec<usize>> = BTreeMap::new();
    for (index, entry) in flat.entries.iter().enumerate() {
        families.entry((entry.element.role, &entry.element.label)).or_default().push(index);
    }
    let twins = families.values().filter(|family| family.len() > 1);
    let groups: Vec<(usize, String)> = twins.flat_map(|family| groups_of(flat, family)).collect();
    for (index, group) in groups {
        flat.entries[index].element.group = cut(&group, MAX_GROUP_CHARS);
    }
}

/// Twins whose nearest texts are alike too, as in a form's repeated sections, take the next that differ.
fn groups_of(flat: &Flat, family: &[usize]) -> Vec<(usize, String)> {
    let nearest: Vec<String> = family.iter().map(|&index| group_of(flat, index, family, None)).collect();
    let are_alike = nearest.iter().all(|group| !group.is_empty() && *group == nearest[0]);
    let group = |(&index, nearest): (&usize, String)| {
        let wider = are_alike.then(|| group_of(flat, index, family, Some(nearest.as_str())));
        (index, wider.filter(|wider| !wider.is_empty()).unwrap_or(nearest))
    };
    family.iter().zip(nearest).map(group).collect()
}

/// The texts of the smallest part of the tree that holds this twin and something to know it by, other than `shared`.
fn group_of(flat: &Flat, index: usize, family: &[usize], shared: Option<&str>) -> String {
    let twin = &flat.entries[index].element;
    let tells = |other: &&Element| {
        let is_text =
            matches!(other.role, Role::Text | Role::Cell | Role::Item | Role::Link | Role::Checkbox);
        is_text && !other.is(Flags::IN_GRID) && !other.label.is_empty() && other.label != twin.label
    };
    let layer = flat.entries[index].layer;
    let elements = |range: Range<usize>| {
        flat.entries[range].iter().filter(move |entry| entry.layer == layer).map(|entry| &entry.element)
    };

    let mut next = flat.entries[index].span;
    while let Some(span) = next.map(|span| &flat.spans[span]) {
        let near = around(index, span.entries.clone());
        let held = |edge: usize| family.partition_point(|&member| member < edge);
        if held(span.entries.end) - held(span.entries.start) > 1 {
            if shared.is_some() {
                break;
            }
            // The rows are not in the tree, so go by what is drawn on the same line, or else just before.
            let level =
                |other: &&Element| other.bounds.zip(twin.bounds).is_some_and(|(a, b)| same_line(a, b));
            let line = joined(elements(near.clone()).filter(tells).filter(level));
            let before = || joined(elements(near.start..index).rfind(tells).into_iter());
            return if line.is_empty() { before() } else { line };
        }
        let name = tidy(span.name);
        let text =
            if name.is_empty() || name == twin.label { joined(elements(near).filter(tells)) } else { name };
        if !text.is_empty() && shared != Some(text.as_str()) {
            return text;
        }
        next = span.parent;
    }
    String::new()
}

fn joined<'a>(elements: impl Iterator<Item = &'a Element>) -> String {
    elements.take(3).map(|element| element.label.as_str()).collect::<Vec<_>>().join(" ")
}
