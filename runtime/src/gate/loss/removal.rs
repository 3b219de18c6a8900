//! How much of the person's text, or how many of their cells, an input would remove.

use std::collections::{BTreeMap, BTreeSet};

use super::super::edits::{Edit, Input};
use crate::action::Gesture;
use crate::screen::sheet::{Entry, Writing};
use crate::screen::{Element, Flags, Observation, Role, UNCOUNTED};
use crate::text;
use crate::text::Text;
use crate::words::words;

/// About a name or half a sentence. Up to this much of a document goes unasked, and so does one cell.
const SMALL_CHARS: u32 = 40;
/// A one-line field with no more than this holds a value, which typing is meant to replace.
const SHORT_FIELD_CHARS: u32 = 500;
/// More than this is most of a document to its owner, however long the rest is.
const BULK_CHARS: u32 = 2_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Amount {
    pub chars: u32,
    pub cells: u32,
}

impl Amount {
    pub fn add(&mut self, more: Self) {
        self.chars = self.chars.saturating_add(more.chars);
        self.cells = self.cells.saturating_add(more.cells);
    }

    /// Whether it is within so many small removals.
    pub fn is_small(self, times: u32) -> bool {
        self.chars <= SMALL_CHARS * times && self.cells <= times
    }

    pub fn describe(self) -> Text {
        let Self { chars, cells } = self;
        match cells {
            0 => text!("{chars} characters", "{chars} caracteres"),
            1 => text!("1 filled cell", "1 célula preenchida"),
            _ => text!("{cells} filled cells", "{cells} células preenchidas"),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Removal {
    pub amount: Amount,
    /// How much takes its place, in characters or cells.
    pub inserted: u32,
    /// It is all or most of the document.
    pub is_bulk: bool,
    /// The model was shown all that goes.
    pub was_seen: bool,
    /// The selection goes on where Ploy can't see, so more may go.
    pub reaches_out_of_view: bool,
}

impl Removal {
    /// `typed` and `own_cells` are the task's own work, which is no loss.
    pub fn of(
        input: &Input,
        typed: &[&str],
        own_cells: &BTreeSet<(u32, u32)>,
        has_selected_all: bool,
    ) -> Option<Self> {
        let field = input.field()?;
        let clears = [Edit::Erase, Edit::Cut, Edit::Paste].iter().any(|edit| input.may(edit));
        if field.is(Flags::READ_ONLY) || (input.text().is_none() && !clears) {
            return None;
        }
        let removal = match input.gesture {
            Gesture::WriteCells(writing) => Self::of_writing(writing, input.screen, own_cells),
            _ if field.is(Flags::IN_GRID) => Self::of_cells(input, field, own_cells, has_selected_all),
            _ => Self::of_text(input, field, typed, has_selected_all)?,
        };
        (removal.amount != Amount::default() || removal.reaches_out_of_view).then_some(removal)
    }

    pub fn seen_afterwards(chars: u32, of: u32) -> Self {
        Self { amount: Amount { chars, cells: 0 }, is_bulk: is_bulk(chars, of), ..Self::default() }
    }

    fn of_text(input: &Input, field: &Element, typed: &[&str], has_selected_all: bool) -> Option<Self> {
        let value = field.value.as_ref()?;
        let is_document =
            field.role == Role::Textarea || (field.role == Role::Field && value.total > SHORT_FIELD_CHARS);
        if let Gesture::ReplaceText { replacements, .. } = input.gesture {
            let new = || replacements.iter().map(|it| it.new.as_str());
            let old: Vec<_> = replacements.iter().map(|it| it.old.text.as_str()).collect();
            let chars = missing_chars(&old.join(" "), typed.iter().copied().chain(new()));
            let inserted = count(new().flat_map(str::chars));
            return is_document.then(|| Self {
                inserted,
                was_seen: true,
                ..Self::seen_afterwards(chars, value.total)
            });
        }
        // Giving a field the focus drops its selection.
        let selected = match field.is(Flags::FOCUSED) {
            _ if input.edits.iter().any(|edit| matches!(edit, Edit::Replace(_))) => UNCOUNTED,
            true if has_selected_all => UNCOUNTED,
            true => field.selected,
            false => 0,
        };
        if !is_document || selected == 0 {
            return None;
        }
        let new = input.text().unwrap_or_default();
        let unseen = value.total.saturating_sub(count(value.text.chars()));
        // A look leaves invisible marks out, so a few missing characters are no unseen text.
        let unseen = if unseen > SMALL_CHARS { unseen } else { 0 };
        let kept = if selected >= value.total { new } else { "" };
        let chars = missing_chars(&value.text, typed.iter().copied().chain([kept]))
            .saturating_add(unseen)
            .min(selected);
        let reaches_out_of_view =
            selected == UNCOUNTED && (field.is(Flags::PARTIAL) || field.selected == UNCOUNTED);
        Some(Self {
            amount: Amount { chars, cells: 0 },
            inserted: count(new.chars()),
            is_bulk: reaches_out_of_view || is_bulk(chars, value.total),
            was_seen: !reaches_out_of_view && (unseen == 0 || selected < value.total - unseen),
            reaches_out_of_view,
        })
    }

    fn of_cells(input: &Input, focus: &Element, own: &BTreeSet<(u32, u32)>, has_selected_all: bool) -> Self {
        let cells = || input.screen.elements.iter().filter(|it| it.is(Flags::IN_GRID));
        let filled = || {
            cells().filter(|it| !it.text().trim().is_empty() && !it.cell.is_some_and(|at| own.contains(&at)))
        };
        let entries = entries(input);
        let is_selected =
            |it: &&Element| has_selected_all || it.flags.intersects(Flags::SELECTED | Flags::FOCUSED);
        let is_changed = |it: &&Element| {
            it.cell.and_then(|at| entries.get(&at)).is_some_and(|new| *new != it.text().trim())
        };
        let (removed, reaches_out_of_view) = match entries.is_empty() {
            true => (
                count(filled().filter(is_selected)),
                has_selected_all || focus.selected > count(cells().filter(is_selected)),
            ),
            false => (count(filled().filter(is_changed)), false),
        };
        Self {
            amount: Amount { chars: 0, cells: removed },
            inserted: count(entries.keys()),
            is_bulk: has_selected_all || (removed > 1 && removed * 2 > count(filled())),
            was_seen: !reaches_out_of_view,
            reaches_out_of_view,
        }
    }

    /// Its cells were read just before, so those out of view are known too.
    fn of_writing(writing: &Writing, screen: &Observation, own: &BTreeSet<(u32, u32)>) -> Self {
        let changed = writing.changes().filter(|(at, _)| writing.before.get(*at).is_some());
        let removed: BTreeSet<_> =
            changed.map(|(at, _)| (at.row, at.column)).filter(|at| !own.contains(at)).collect();
        let filled = screen.elements.iter().filter(|it| it.is(Flags::IN_GRID) && !it.text().is_empty());
        let in_view: BTreeSet<_> = filled.filter_map(|it| it.cell).filter(|at| !own.contains(at)).collect();
        Self {
            amount: Amount { chars: 0, cells: count(removed.iter()) },
            inserted: count(writing.entries.iter().filter(|(_, entry)| *entry != Entry::Empty)),
            is_bulk: removed.len() > 1 && removed.len() * 2 > in_view.union(&removed).count(),
            was_seen: removed.is_subset(&in_view),
            reaches_out_of_view: false,
        }
    }

    pub fn describe(&self) -> Text {
        let amount = self.amount.describe();
        match (self.reaches_out_of_view, self.amount.cells.max(self.amount.chars)) {
            (false, _) => amount,
            (true, 0) => text!("anything out of view", "tudo o que esteja fora de vista e"),
            (true, _) => {
                text!("{it}, and any more out of view,", "{it}, e o que houver fora de vista,", it = amount)
            }
        }
    }
}

fn is_bulk(chars: u32, of: u32) -> bool {
    chars > BULK_CHARS || chars.saturating_mul(2) > of
}

fn count<T>(items: impl Iterator<Item = T>) -> u32 {
    items.count().try_into().unwrap_or(u32::MAX)
}

/// The length of a text, less its words that are among these others.
fn missing_chars<'a>(text: &str, others: impl Iterator<Item = &'a str>) -> u32 {
    let mut spare = BTreeMap::<String, u32>::new();
    others.flat_map(words).for_each(|word| *spare.entry(word).or_default() += 1);
    let mut is_kept = |word: &String| {
        spare.get_mut(word).is_some_and(|left| left.checked_sub(1).map(|less| *left = less).is_some())
    };
    let pieces = text.split_inclusive(char::is_whitespace);
    // Marks between words, such as a list's dashes, go or stay with the word before them.
    let mut was_kept = false;
    let missing = pieces.filter(|piece| {
        let words = words(piece);
        was_kept = if words.is_empty() { was_kept } else { words.iter().all(&mut is_kept) };
        !was_kept
    });
    count(missing.flat_map(str::chars))
}

/// What typing in a grid puts in each cell. A tab alone passes a cell by.
fn entries<'a>(input: &'a Input) -> BTreeMap<(u32, u32), &'a str> {
    let start = input.field().filter(|it| it.is(Flags::IN_GRID)).and_then(|it| it.cell);
    let Some(((top, left), text)) = start.zip(input.text()) else { return BTreeMap::new() };
    let rows = (top..).zip(text.lines());
    let cells = rows.flat_map(|(row, line)| {
        (left..).zip(line.split('\t')).map(move |(column, it)| ((row, column), it.trim()))
    });
    let mut entries: BTreeMap<_, _> = cells.filter(|(_, entry)| !entry.is_empty()).collect();
    if entries.is_empty() && matches!(input.gesture, Gesture::Type { replace: false, .. } | Gesture::Keys(_))
    {
        // It only moves, so its cell keeps what it has.
        entries.extend(input.field().map(|it| ((top, left), it.text().trim())));
    }
    entries
}

pub fn cells_written(input: &Input) -> Vec<(u32, u32)> {
    if let Gesture::WriteCells(writing) = input.gesture {
        return writing.changes().map(|(at, _)| (at.row, at.column)).collect();
    }
    let is_blank = input.text().is_none_or(|text| text.trim().is_empty());
    if is_blank { Vec::new() } else { entries(input).into_keys().collect() }
}

/// The length of the window's documents, if it has any.
pub fn editable_chars(screen: &Observation) -> Option<u32> {
    let is_document = |it: &&Element| {
        it.role == Role::Textarea
            && !it.flags.intersects(Flags::READ_ONLY | Flags::IN_DIALOG | Flags::IN_PAGE)
    };
    let has_grid = screen.elements.iter().any(|it| it.is(Flags::IN_GRID));
    let lengths = screen.elements.iter().filter(is_document).filter_map(|it| Some(it.value.as_ref()?.total));
    // A sheet's only text is its formula bar, which follows the focus.
    lengths.reduce(u32::saturating_add).filter(|_| !has_grid)
}
