//! Removing text or cells that the task didn't write, and saving over such a loss.

mod asked;
mod removal;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use self::removal::Removal;
use self::removal::{Amount, cells_written, editable_chars};
use super::edits::{Edit, Input};
use super::origin::Origin;
use super::{Concern, Risk};
use crate::action::Gesture;
use crate::screen::{Flags, Observation, WindowKind};
use crate::text;
use crate::words::{clip, quoted};

/// How many small removals' worth may go from one document unasked. Some apps save by themselves.
const SMALL_REMOVALS: u32 = 10;

#[derive(Clone, Debug, Default)]
struct Document {
    app: String,
    title: String,
    /// Its length when it was last seen.
    chars: u32,
    /// What has gone from it since it was saved, without the request asking.
    lost: Amount,
    /// The part of that which no card has covered.
    unasked: Amount,
    /// What the task has put in it.
    written_chars: u32,
    written_cells: BTreeSet<(u32, u32)>,
}

/// What the next look at a document has to account for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Pending {
    #[default]
    Nothing,
    /// A command whose effect on the text shows only afterwards, such as Replace All.
    Command,
    /// Typing, which may have replaced a selection that the toolkit doesn't tell of.
    Typing,
    Undo,
}

/// What a conversation has done to each document.
#[derive(Clone, Debug, Default)]
pub struct Losses {
    documents: Arc<BTreeMap<Origin, Document>>,
    pending: Pending,
}

impl Losses {
    /// What an earlier task wrote is now the person's.
    pub fn begin_task(&mut self) {
        for document in Arc::make_mut(&mut self.documents).values_mut() {
            (document.written_chars, document.written_cells) = Default::default();
        }
        self.pending = Pending::Nothing;
    }

    pub fn see(&mut self, screen: &Observation, request: &str) {
        let Some(window) = screen.window.as_ref().filter(|window| window.kind == WindowKind::Main) else {
            return;
        };
        let Some(chars) = editable_chars(screen) else { return };

        let origin = Origin::window(screen);
        if self.documents.get(&origin).is_some_and(|it| it.chars == chars) {
            return;
        }
        let pending = std::mem::take(&mut self.pending);
        let document = self.document(screen);
        let before = std::mem::replace(&mut document.chars, chars);
        let shrunk = before.saturating_sub(chars);
        // Typing may also scroll some of a word processor's text out of view, but not most of it.
        if pending != Pending::Nothing && (pending != Pending::Typing || shrunk > before / 2) {
            let own = shrunk.min(document.written_chars);
            document.written_chars -= own;
            let removal = Removal::seen_afterwards(shrunk - own, before);
            if !asked::asks_for(&removal, &window.title, request) {
                document.lost.add(removal.amount);
                document.unasked.add(removal.amount);
            }
        }
        if pending == Pending::Undo {
            document.lost.chars = document.lost.chars.saturating_sub(chars.saturating_sub(before));
            document.unasked.chars = document.unasked.chars.min(document.lost.chars);
        }
    }

    fn document(&mut self, screen: &Observation) -> &mut Document {
        let title = || screen.window.as_ref().map(|window| window.title.clone()).unwrap_or_default();
        let new = || Document { app: screen.app.app.id.clone(), title: title(), ..Document::default() };
        Arc::make_mut(&mut self.documents).entry(Origin::window(screen)).or_insert_with(new)
    }

    /// What an input would remove. `typed` is what the task has typed in the app.
    pub fn removal(&self, input: &Input, typed: &[&str], has_selected_all: bool) -> Option<Removal> {
        let none = BTreeSet::new();
        let own_cells =
            self.documents.get(&Origin::window(input.screen)).map_or(&none, |it| &it.written_cells);
        Removal::of(input, typed, own_cells, has_selected_all)
    }

    /// Notes an input that is being sent.
    pub fn start(&mut self, input: &Input, removal: Option<Removal>, is_approved: bool, request: &str) {
        if input.may(&Edit::Undo) {
            self.pending = Pending::Undo;
        } else if removal.is_none() && input.text().is_none() && input.edits != [Edit::Move] {
            self.pending = Pending::Command;
        } else if editable_chars(input.screen).is_some()
            && !input.field().is_some_and(|it| it.is(Flags::IN_DIALOG))
        {
            // A word processor shows only the pages in view, so moving changes the length too.
            let is_typed = input.text().is_some() && !matches!(input.gesture, Gesture::ReplaceText { .. });
            self.pending = if removal.is_none() && is_typed { Pending::Typing } else { Pending::Nothing };
        }
        if input.may(&Edit::Save) && is_approved {
            let saved: Vec<_> = self.saved_by(input).map(|(origin, _)| origin.clone()).collect();
            for (_, document) in
                Arc::make_mut(&mut self.documents).iter_mut().filter(|(it, _)| saved.contains(it))
            {
                (document.lost, document.unasked) = Default::default();
            }
        }
        if removal.is_none() && input.text().is_none() {
            return;
        }
        let document = self.document(input.screen);
        let written = input.written().map_or(0, |text| text.chars().count());
        document.written_chars =
            document.written_chars.saturating_add(written.try_into().unwrap_or(u32::MAX));
        document.written_cells.extend(cells_written(input));
        if let Some(removal) = removal.filter(|it| !asked::asks_for(it, &document.title, request)) {
            document.lost.add(removal.amount);
            document.unasked.add(removal.amount);
            if is_approved {
                document.unasked = Amount::default();
            }
        }
    }

    /// The documents that a Save may write: the one in front, or from a dialog or Save All any of the app's.
    fn saved_by<'a>(&'a self, input: &'a Input) -> impl Iterator<Item = (&'a Origin, &'a Document)> {
        let (screen, front) = (input.screen, Origin::window(input.screen));
        let kind = screen.window.as_ref().map(|window| window.kind);
        let is_any =
            kind == Some(WindowKind::Dialog) || input.commands.iter().any(|it| asked::is_about_all(it));
        self.documents
            .iter()
            .filter(move |(origin, it)| **origin == front || (is_any && it.app == screen.app.app.id))
    }

    pub fn concern(&self, input: &Input, removal: Option<Removal>, request: &str) -> Option<Concern> {
        let title = input.screen.window.as_ref().map_or("", |window| &window.title);
        if let Some(removal) = removal {
            let requested = asked::asks_for(&removal, title, request);
            let mut in_all =
                self.documents.get(&Origin::window(input.screen)).map(|it| it.unasked).unwrap_or_default();
            in_all.add(removal.amount);
            let amount = match removal.amount.is_small(1) && !removal.reaches_out_of_view {
                true if requested || in_all.is_small(SMALL_REMOVALS) => return None,
                true => text!("{it} in all", "ao todo {it}", it = in_all.describe()),
                false => removal.describe(),
            };
            let why = text!(
                "This would remove {amount} that this task did not write, from {title}.",
                "Isto removeria de {title} {amount} que esta tarefa não escreveu.",
                amount = amount,
                title = quoted(&clip(title, 100))
            );
            return Some(Concern { requested, ..Concern::new(Risk::Loss, why) });
        }
        let (_, document) =
            self.saved_by(input).find(|(_, it)| input.may(&Edit::Save) && !it.lost.is_small(1))?;
        let why = text!(
            "Saving would make it final that {title} has lost {amount}, which you did not ask for.",
            "Guardar tornaria definitivo que {title} perdeu {amount}, o que não pediste.",
            amount = document.lost.describe(),
            title = quoted(&clip(&document.title, 100))
        );
        Some(Concern::new(Risk::Loss, why))
    }
}
