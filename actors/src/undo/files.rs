//! What an undo says of files.

use ploy_journal::TaskRecord;
use ploy_runtime::event::{Input, Reply};
use ploy_runtime::files::{Changed, Scope};
use ploy_runtime::notes::Note;
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::words::{clip, quoted};

/// A task that was killed in the middle of a change may have.
pub fn has_changed_any(record: &TaskRecord) -> bool {
    let has_changed = |input: &Input| matches!(input, Input::Replied(_, Reply::Changed(it)) if it.total > 0);
    let is_in_one = |step: &ploy_runtime::event::Step| {
        matches!(step.intent(), Some(ploy_runtime::action::Action::ChangeFiles(_)))
    };
    record.steps.iter().filter_map(|step| step.input()).any(has_changed)
        || record.steps.last().is_some_and(is_in_one)
}

/// Of one call's changes, which are known as `what`.
pub fn notes(what: Text, changed: &Changed, scope: &Scope) -> Vec<Note> {
    let left = |(path, why): &(String, Text)| Note::NotUndone {
        what: quoted(&clip(&scope.short(path), 200)),
        why: why.clone(),
    };
    let whole = match (changed.total, changed.left.len()) {
        (0, 0) => Some(Note::AlreadyUndone(what)),
        (_, 0) => Some(Note::Undone(what)),
        (0, _) => None,
        _ => Some(Note::Undone(text!("a part of {it}", "uma parte de {it}", it = what))),
    };
    whole.into_iter().chain(changed.left.iter().map(left)).collect()
}

pub fn no_copies() -> Text {
    text!("Ploy has no copies that would undo it.", "O Ploy não tem cópias que o anulem.")
}
