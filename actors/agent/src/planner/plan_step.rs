//! One step of a request.

use super::sentence::Sentence;
use super::shared_words::AT_ONCE;
use super::verbs::{ARTICLES, CLOSERS, Verb, verb_at};

#[derive(Clone, Debug)]
pub struct PlanStep {
    pub verb: Verb,
    /// The step in the person's words.
    pub whole: Sentence,
    /// The verb as it was written.
    pub action: Sentence,
    /// What follows the verb, less the app.
    pub object: Sentence,
    /// Where to do it, when that came first: "in the Name field".
    pub place: Sentence,
    /// What it calls its window.
    pub window: Sentence,
    /// The tab that it is on.
    pub tab: Sentence,
    /// It is only implied, and is passed over if there is nothing to do.
    pub implied: bool,
    /// Where its clause, with any remarks before it, starts in the tidied words.
    pub start: usize,
}

impl PlanStep {
    pub fn new(whole: Sentence) -> Self {
        let (verb, length) = verb_at(&whole.words).unwrap_or((Verb::Unknown, 0));
        let enclitic = whole.is_attached(length) && whole.words[length].starts_with(char::is_alphabetic);
        let object = whole.part(length + usize::from(length > 0 && enclitic)..);
        // "Escreva, por favor, uma quadra."
        let aside =
            object.end_of(&CLOSERS, 1).filter(|&end| object.words[0] == "," && end + 1 < object.len());
        let object = object.part(aside.filter(|&end| object.words[end] == ",").map_or(0, |end| end + 1)..);
        let object = if matches!(verb, Verb::Save | Verb::Command | Verb::Press)
            && ARTICLES.starts(&object.after(&AT_ONCE).words)
        {
            object.after(&AT_ONCE)
        } else {
            object
        };
        Self {
            verb,
            action: whole.part(..length),
            object,
            place: Sentence::default(),
            window: Sentence::default(),
            tab: Sentence::default(),
            implied: false,
            start: 0,
            whole,
        }
    }

    pub fn opening(app: Sentence) -> Self {
        Self { verb: Verb::Open, object: app.clone(), implied: true, ..Self::new(app) }
    }
}
