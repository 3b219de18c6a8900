//! Which of a window's elements a list has, and in what order.

use std::collections::BTreeMap;

use super::{Element, Flags, Observation, Role};
use crate::words::fold;

/// The most lines in one list.
pub const PAGE: usize = 220;
/// Up to this many toolbar buttons cost less to list than to ask for.
const FEW_TOOLS: usize = 12;
/// A row with more text goes on in another line, so that none of it is cut.
const MAX_ROW_CHARS: usize = 200;
const BETWEEN_CELLS: &str = " | ";

/// Which elements to list: those from a number on, that hold some words. With either, nothing is folded.
#[derive(Clone, Copy, Default)]
pub struct Selection<'a> {
    pub from: Option<u32>,
    pub find: Option<&'a str>,
}

/// Why a plain look leaves an element out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fold {
    BehindDialog,
    Toolbar,
    EmptyCell,
}

/// The parts of a list, in their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Popup,
    Dialog,
    Document,
    Controls,
    Toolbar,
    MenuBar,
    StatusBar,
    WindowButtons,
}

/// One line: an element, and for a row's first cell the cells after it.
pub struct Entry<'a> {
    pub number: u32,
    pub element: &'a Element,
    cells: Vec<(u32, &'a Element)>,
}

pub struct Listing<'a> {
    pub entries: Vec<Entry<'a>>,
    /// The numbers of those that didn't fit.
    pub rest: Vec<u32>,
    pub folded: Vec<(u32, Fold)>,
    /// Something besides the focus was asked for and is there.
    pub has_match: bool,
}

/// Whether an element's label, value, row or clues hold these folded words.
pub fn holds(element: &Element, folded: &str) -> bool {
    [&element.label, element.text(), &element.group, &element.clues]
        .iter()
        .any(|text| fold(text).contains(folded))
}

pub fn choose<'a>(screen: &'a Observation, selection: Selection) -> Listing<'a> {
    let is_plain = selection.from.is_none() && selection.find.is_none();
    let wanted = selection.find.map(fold);
    let is_tool = |it: &&Element| it.is(Flags::IN_TOOLBAR) && it.is_control();
    let has_many_tools = screen.elements.iter().filter(is_tool).count() > FEW_TOOLS;

    let (mut chosen, mut folded, mut has_match) = (Vec::new(), Vec::new(), false);
    let mut sizes: BTreeMap<Section, u32> = BTreeMap::new();
    for (place, entry) in entries(screen, wanted.as_deref()).into_iter().enumerate() {
        let (is_focus, section) = (entry.element.is(Flags::FOCUSED), section(entry.element));
        if let Some(why) = why_folded(entry.element, screen, has_many_tools).filter(|_| is_plain && !is_focus)
        {
            folded.push((entry.number, why));
            continue;
        }
        let matches =
            entry.number >= selection.from.unwrap_or(1) && wanted.as_ref().is_none_or(|it| entry.has(it));
        has_match |= matches;
        // Pages go by number. In a plain look the sections take turns, so that a long one pushes no other out.
        let size = sizes.entry(section).or_default();
        *size += 1;
        let turn = if is_plain { *size } else { entry.number };
        if matches || is_focus {
            chosen.push(((!is_focus, turn), (section, place), entry));
        }
    }
    chosen.sort_by_key(|(priority, ..)| *priority);
    let rest = chosen.split_off(PAGE.min(chosen.len())).iter().map(|(.., entry)| entry.number).collect();
    chosen.sort_by_key(|(_, order, _)| *order);
    Listing { entries: chosen.into_iter().map(|(.., entry)| entry).collect(), rest, folded, has_match }
}

/// The elements, with each row as one. A later cell also stands alone if it has the focus or the `wanted` words.
fn entries<'a>(screen: &'a Observation, wanted: Option<&str>) -> Vec<Entry<'a>> {
    let (mut entries, mut row): (Vec<Entry>, Option<usize>) = (Vec::new(), None);
    for (number, element) in screen.numbers() {
        match row.filter(|&row| entries[row].goes_on_with(element)) {
            Some(row) => {
                entries[row].cells.push((number, element));
                let is_wanted = wanted.is_some_and(|words| fold(&element.label).contains(words));
                if !is_wanted && !element.is(Flags::FOCUSED) {
                    continue;
                }
            }
            None if place_in_list(element).is_some() => row = Some(entries.len()),
            None => {}
        }
        entries.push(Entry { number, element, cells: Vec::new() });
    }
    entries
}

/// The row and column of a list's cell. A sheet's cells and a page's are each a thing to act on.
fn place_in_list(element: &Element) -> Option<(u32, u32)> {
    let is_plain = element.value.is_none() && !element.flags.intersects(Flags::IN_GRID | Flags::IN_PAGE);
    element.cell.filter(|_| element.role == Role::Cell && is_plain)
}

impl Entry<'_> {
    /// The texts of the row's other cells, if it has any.
    pub fn rest_of_row(&self) -> Option<String> {
        let texts: Vec<_> = self.cells.iter().map(|(_, cell)| cell.label.as_str()).collect();
        (!texts.is_empty()).then(|| texts.join(BETWEEN_CELLS))
    }

    fn goes_on_with(&self, next: &Element) -> bool {
        let last = self.cells.last().map_or(self.element, |(_, cell)| cell);
        let Some(((row, column), (next_row, next_column))) = last.cell.zip(place_in_list(next)) else {
            return false;
        };
        // Two lists may each have a row of this number.
        let is_level = last.bounds.zip(next.bounds).is_none_or(|(one, other)| one.y == other.y);
        let length = self.rest_of_row().map_or(0, |texts| texts.chars().count() + BETWEEN_CELLS.len());
        row == next_row
            && column < next_column
            && is_level
            && length + next.label.chars().count() <= MAX_ROW_CHARS
    }

    fn has(&self, words: &str) -> bool {
        holds(self.element, words)
            || self.element.role.name() == words
            || self.cells.iter().any(|(_, cell)| fold(&cell.label).contains(words))
    }
}

fn section(element: &Element) -> Section {
    match element.role {
        _ if element.is(Flags::WINDOW_BUTTON) => Section::WindowButtons,
        _ if element.is(Flags::IN_POPUP) => Section::Popup,
        _ if element.is(Flags::IN_DIALOG) => Section::Dialog,
        _ if element.is(Flags::IN_TOOLBAR) => Section::Toolbar,
        _ if element.is(Flags::IN_STATUS_BAR) => Section::StatusBar,
        _ if element.flags.intersects(Flags::IN_GRID | Flags::IN_PAGE) => Section::Document,
        Role::Page | Role::Textarea | Role::Terminal => Section::Document,
        Role::Menu | Role::MenuItem => Section::MenuBar,
        _ => Section::Controls,
    }
}

fn why_folded(element: &Element, screen: &Observation, has_many_tools: bool) -> Option<Fold> {
    // A toolbar's fields and switches that are on tell something: an address, the font, that the text is bold.
    let tells =
        element.is(Flags::CHECKED) || matches!(element.role, Role::Field | Role::Textarea | Role::Text);
    let is_empty_cell = element.is(Flags::IN_GRID) && element.role == Role::Cell && element.text().is_empty();
    match section(element) {
        Section::Popup | Section::Dialog | Section::WindowButtons => None,
        _ if screen.modal => Some(Fold::BehindDialog),
        Section::Toolbar if has_many_tools && !tells => Some(Fold::Toolbar),
        _ => is_empty_cell.then_some(Fold::EmptyCell),
    }
}
