//! What Ploy's own code saw of the text that was typed, whatever the model says.

use std::sync::Arc;

use super::note::{Held, Note, Sample};
use crate::screen::readback::{Fate, ReadBack};
use crate::words::clip;

const MAX_LINE_CHARS: usize = 120;

/// The doubts come first. A line that was typed again and arrived is no longer one.
pub fn typing_notes(read_backs: &[Arc<ReadBack>]) -> Vec<Note> {
    let mut lines: Vec<&(String, Fate)> = Vec::new();
    for read_back in read_backs {
        lines.retain(|(line, fate)| !fate.is_wrong() || read_back.arrived().all(|retyped| retyped != line));
        lines.extend(read_back.lines());
    }
    let with = |wanted: Fate| {
        Sample::of(
            lines.iter().filter(|(_, fate)| *fate == wanted).map(|(line, _)| clip(line, MAX_LINE_CHARS)),
        )
    };
    let held = |shown: fn(&Fate) -> Option<&String>| {
        Sample::of(lines.iter().filter_map(|(line, fate)| {
            Some(Held { typed: clip(line, MAX_LINE_CHARS), shown: clip(shown(fate)?, MAX_LINE_CHARS) })
        }))
    };
    let is_unseen = read_backs.iter().any(|it| **it == ReadBack::Unseen) || with(Fate::OutOfView).is_some();
    let notes = [
        with(Fate::Missing).map(Note::Missing),
        held(|fate| if let Fate::Changed(shown) = fate { Some(shown) } else { None }).map(Note::Changed),
        is_unseen.then_some(Note::NotReadBack),
        with(Fate::Exact).map(Note::ReadBack),
        held(|fate| if let Fate::Adjusted(shown) = fate { Some(shown) } else { None }).map(Note::Adjusted),
    ];
    notes.into_iter().flatten().collect()
}
