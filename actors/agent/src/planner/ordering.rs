//! Puts steps in the order that they are to be done: "press Save after ticking Paid" ticks first.

use ploy_runtime::phrases::Phrases;

use super::clauses::{clause_end, skip_joiners};
use super::sentence::{QUOTE, Sentence};
use super::verbs::{JOINERS, LATER, Verb, as_an_order, verb_at};

/// The step after these goes before the one that they follow, if its verb has one of the endings. With
/// another, as in "once approved", it is something that others do.
static AFTER: [(Phrases, &[&str]); 4] = [
    (Phrases::new("(but|) (only|) (after|once) (having|you|you have|you ve)"), &[""]),
    (Phrases::new("(but|) (only|) after"), &["ing"]),
    (Phrases::new("(mas|) (so|) (depois de|apos) (ter|teres)"), &["do"]),
    (Phrases::new("(mas|) (so|) (depois de|apos)"), &["r", "res"]),
];
/// The step after these goes before all others, but for the opening of an app.
static BUT_FIRST: Phrases = Phrases::new("but (first|before that), mas (primeiro|antes|antes disso)");
/// Steps whose words are not a text to type.
const WORDLESS: [Verb; 7] =
    [Verb::Press, Verb::Command, Verb::Save, Verb::TurnOn, Verb::TurnOff, Verb::Open, Verb::Clear];

pub fn in_order(request: Sentence) -> Sentence {
    (0..request.position(":").unwrap_or(request.len()))
        .find_map(|at| reordered(&request, at))
        .unwrap_or(request)
}

/// The request in order, if the words at `at` bring in a step that comes earlier.
fn reordered(request: &Sentence, at: usize) -> Option<Sentence> {
    let first = request.end_of(&BUT_FIRST, at);
    let after = AFTER.iter().find_map(|(link, endings)| {
        let verb = request.end_of(link, at)?;
        // "After printing", with no object, may be a time.
        let is_a_step = request.part(verb..).items().first()?.len() > 1;
        (is_a_step && endings.iter().any(|ending| request.words[verb].ends_with(ending))).then_some(verb)
    });
    let rest = request.part(first.or(after)?..).trimmed_start();
    // In "paste it after Opening hours" the capital marks a name.
    let is_a_name =
        first.is_none() && rest.is_capitalised(0) && request.written().contains(char::is_lowercase);
    let word = rest.words.first().filter(|_| !is_a_name)?;
    let rest = match as_an_order(word) {
        Some(order) => rest.reworded(0, &order),
        None => rest,
    };
    verb_at(&rest.words).filter(|(verb, _)| !matches!(verb, Verb::Read | Verb::Refrain))?;
    let head = request.part(..at).trimmed();
    let steps = step_starts(&head);
    let verb_of = |start: usize| verb_at(&head.words[start..]).map(|(verb, _)| verb);
    let place = match steps.last() {
        None => 0,
        Some(&last) if !WORDLESS.contains(&verb_of(last)?) && head.words.last()? != QUOTE => return None,
        Some(&last) if first.is_none() => last,
        Some(&last) => steps.into_iter().find(|&start| verb_of(start) != Some(Verb::Open)).unwrap_or(last),
    };
    let ends = |&index: &usize| rest.words[index] == "." || LATER.starts(&rest.words[index..]);
    let end = (1..rest.len()).find(ends).unwrap_or(rest.len());
    let parts = [head.part(..place), rest.part(..end), head.part(place..), rest.part(end..)];
    let parts = parts.iter().map(unjoined).filter(|part| !part.is_empty());
    Some(Sentence::read(&parts.map(|part| part.written()).collect::<Vec<_>>().join(", then ")))
}

fn step_starts(request: &Sentence) -> Vec<usize> {
    let next =
        |&start: &usize| (start < request.len()).then(|| skip_joiners(request, clause_end(request, start)));
    std::iter::successors(Some(skip_joiners(request, 0)), next).filter(|&at| at < request.len()).collect()
}

/// Without the "and then" at either end.
fn unjoined(step: &Sentence) -> Sentence {
    let bare = step.trimmed().after(&JOINERS).before(&JOINERS);
    if bare.len() < step.len() { unjoined(&bare) } else { bare }
}
