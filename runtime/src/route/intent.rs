//! What a clause's verb asks to be done with the things that it names.

use crate::lexicon::routing::{EDITING, ENTERING, FINDING, PREAMBLE};
use crate::request::Clause;

/// How far into "in the open sheet add…" the verb is looked for.
const MAX_PREAMBLE_WORDS: usize = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intent {
    /// Looks for them, or asks about them.
    Find,
    /// Writes or sends them somewhere.
    Enter,
    /// Changes them where they are.
    Edit,
    /// It has no such verb.
    Other,
}

impl Intent {
    pub fn of(Clause { words, .. }: &Clause) -> Self {
        let reach = if PREAMBLE.starts(words) { MAX_PREAMBLE_WORDS } else { 1 };
        // In this order, so that "add up" is not "add", nor "tell me" "tell".
        let verbs = [(&EDITING, Self::Edit), (&FINDING, Self::Find), (&ENTERING, Self::Enter)];
        let starts = 0..reach.min(words.len());
        let mut intents =
            starts.filter_map(|start| verbs.iter().find(|(verbs, _)| verbs.starts(&words[start..])));
        intents.next().map_or(Self::Other, |(_, intent)| *intent)
    }

    /// What comes with such a verb may be the person's own text.
    pub fn takes_text(self) -> bool {
        matches!(self, Self::Enter | Self::Edit)
    }
}
