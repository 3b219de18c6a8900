//! What Ploy's own code found out about a task, to set beside the model's answer.

mod note;
mod typing;
mod wording;

pub use self::note::*;
pub use self::typing::typing_notes;
pub use self::wording::word_note;
