//! Whether the person's own words ask for a removal of this size. In doubt they don't.

use super::removal::Removal;
use crate::lexicon::{editing, requests, things};
use crate::request::{Clause, Request};
use crate::words::{fold, words};

/// A rewriting that is shorter than the old text by more than this factor has dropped part of it.
const MAX_SHRINKAGE: u32 = 2;

pub fn asks_for(removal: &Removal, title: &str, request: &str) -> bool {
    let request = Request::read(request);
    let title = fold(title);
    let is_about_it = |order: &Clause| {
        order.files.is_empty()
            || order.files.iter().any(|file| file.rsplit('/').next().is_some_and(|it| title.contains(it)))
    };
    let holds_back = request.clauses.iter().any(|clause| requests::RESERVATIONS.starts(&clause.words));
    let size = removal.amount.chars.max(removal.amount.cells);
    request.orders().filter(|(_, order)| is_about_it(order)).any(|(_, order)| {
        let removes = editing::REMOVING.places(&order.words).any(|verb| {
            !removal.is_bulk || (!holds_back && is_the_whole(&order.words[verb.end..], &words(&title)))
        });
        let is_comparable = removal.inserted.saturating_mul(MAX_SHRINKAGE) >= size;
        let rewrites = editing::REWRITING.occurs_in(&order.words) && is_comparable;
        let shortens = editing::SHORTENING.occurs_in(&order.words) && removal.inserted > 0;
        removes || (removal.was_seen && (rewrites || shortens))
    })
}

/// Whether a verb's object is the document itself: "everything in it", but not "all the commas".
fn is_the_whole(after_verb: &[String], title: &[String]) -> bool {
    let end = editing::INSTEAD.places(after_verb).next().map_or(after_verb.len(), |place| place.start);
    let object = &after_verb[..end];
    let rest = editing::AROUND_THE_WHOLE.blank(editing::THE_WHOLE.blank(object.to_vec()));
    editing::THE_WHOLE.occurs_in(object) && rest.iter().all(|word| word.is_empty() || title.contains(word))
}

pub fn is_about_all(label: &str) -> bool {
    things::EVERYTHING.occurs_in(&words(label))
}
