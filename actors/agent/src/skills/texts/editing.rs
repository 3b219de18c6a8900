//! Changing the wording of a document.

use std::collections::BTreeSet;
use std::ops::Range;

use ploy_runtime::phrases::Phrases;
use ploy_runtime::text;
use ploy_runtime::web::{rank, terms};
use ploy_runtime::words::words;

use super::deleting::delete;
use super::rewriting::{language, rewritten, translated, vetted};
use super::writing::{compose, dictate};
use super::{line_changes, parts, plain_edits};
use crate::accounts::old_and_new;
use crate::document::{read, replace, replace_phrase, too_long};
use crate::kinds::MARKS;
use crate::matching::{capitalised, copied, quotations, stands_only_alone, unquoted, whole_name};
use crate::prompts::SCOPE;
use crate::revision::{Licence, Piece, is_rearranged, pieces};
use crate::run::{Flow, Halt, Run, miss};
use crate::skills::command;
use crate::step::{Done, Step, named, no_way};
use crate::window::is_plain_text;

/// The model rewrites this much at a time, and this many such parts in a step.
const PART_BYTES: usize = 1_400;
const MAX_PARTS: usize = 8;
/// A text that has lost fewer bytes than this has lost no sentence.
const MIN_DELETED: usize = 8;
/// How many lines an answer lists of what changed.
pub const MAX_TOLD: usize = 4;
/// Shorter names that differ by a letter are other names.
const MIN_NAME_CHARS: usize = 6;

static EVERYWHERE: Phrases =
    Phrases::new("all, every(where|), throughout, each, always, tod(o|a)(s|), tudo, sempre, cada");
static CHANGING: Phrases =
    Phrases::new("change, convert, set, turn, switch, enable, disable, (re|)format, mark");

pub fn edit(run: &mut Run, step: &Step, licence: Licence) -> Flow<Done> {
    let before = read(run)?;
    if before.trim().is_empty() {
        return if licence.adds { dictate(run, step) } else { compose(run, step) };
    }
    let is_of_marks = MARKS.occurs_in(&words(step.wish)) || step.wish.contains("numbers");
    let deletes = licence == (Licence { deletes: true, ..Licence::default() }) && !is_of_marks;
    if let Some(span) = parts::selection(run, step, &before)? {
        if deletes {
            replace(run, &before, span.clone(), "")?;
            return Ok(report(&before[span], ""));
        }
        let within = |part: Range<usize>| span.start + part.start..span.start + part.end;
        let parts = fitting(chunks(&before[span.clone()]).into_iter().map(within).collect())?;
        let whole = rewrite(run, step, licence, &before, parts)?;
        return if whole == before { unchanged() } else { Ok(report(&before, &whole)) };
    }
    let only_replaces = licence == Licence { replaces: true, ..Licence::default() };
    if let Some((old, new)) = swap(step, &before).filter(|(old, new)| {
        let is_bare = terms(step.words).len() <= terms(old).len() + terms(new).len() + 1;
        let is_everywhere = is_bare || EVERYWHERE.occurs_in(&words(step.words)) || before.len() > PART_BYTES;
        only_replaces && is_everywhere && quotations(step.wish).len() == 2
    }) {
        return swap_everywhere(run, &before, old, new);
    }
    if let Some((old, new)) = misspelt(step, &before).filter(|_| only_replaces) {
        return swap_everywhere(run, &before, old, new);
    }
    if let Some(new) = plain_edits::made(step, licence, &before) {
        replace(run, &before, 0..before.trim_end().len(), &new)?;
        return Ok(report(&before, &new));
    } else if deletes && let Some(done) = delete(run, step, &before)? {
        return Ok(done);
    }
    let parts = parts_meant(run, step, &before)?;
    let whole = rewrite(run, step, licence, &before, parts)?;
    if whole != before {
        // A model that makes one change forgets the other, which is then tried by itself.
        if let Some((wish, licence)) = forgotten(step.wish, licence, &before, &whole) {
            run.tell(report(&before, &whole).report);
            return edit(run, &Step { words: wish, wish, ..*step }, licence);
        }
        return Ok(report(&before, &whole));
    }
    let is_dictated = quotations(step.words).len() == 1 && step.wish.ends_with("\" at the end");
    if is_dictated && licence == (Licence { adds: true, ..Licence::default() }) {
        return dictate(run, step);
    }
    // The next try, for a phrase that stands once.
    let once = swap(step, &before).filter(|(old, _)| before.matches(old).count() == 1);
    let Some((at, (old, new))) = once.and_then(|it| before.find(it.0)).zip(once) else { return unchanged() };
    let old = if new.contains(' ') && new.starts_with(char::is_uppercase) {
        whole_name(&before[at..], old)
    } else {
        old
    };
    replace(run, &before, at..at + old.len(), new)?;
    Ok(report(old, new))
}

/// One of several wishes, if the text shows no change of its kind, and the licence for it alone.
fn forgotten<'a>(wishes: &'a str, licence: Licence, old: &str, new: &str) -> Option<(&'a str, Licence)> {
    let has_lost = new.lines().count() < old.lines().count() || new.len() + MIN_DELETED <= old.len();
    let places =
        new.lines().filter(|it| !it.trim().is_empty()).map(|line| old.lines().position(|it| it == line));
    let is_in_order = places.clone().all(|it| it.is_some()) && places.is_sorted();
    let unmet = |wish: &'a str| match wish {
        _ if ["delete the line", "delete the sentence"].iter().any(|it| wish.starts_with(it)) => {
            (!has_lost && !licence.adds).then(|| (wish, Licence { deletes: true, ..Licence::default() }))
        }
        _ if ["move ", "swap "].iter().any(|it| wish.starts_with(it)) && licence.moves => {
            is_in_order.then(|| (wish, Licence { moves: true, ..Licence::default() }))
        }
        _ => None,
    };
    wishes.split(", ").find_map(unmet).filter(|(_, alone)| *alone != licence)
}

/// A plain editor has few commands, and what none of them does may be a change to words that the text has.
pub fn by_command_or_words(run: &mut Run, step: &Step) -> Flow<Done> {
    match command::find_and_run(run, step) {
        Err(Halt::Miss(why))
            if why == no_way() && is_plain_text(&run.screen) && CHANGING.starts(&words(step.wish)) =>
        {
            let before = read(run)?;
            let [part] = &chunks(&before)[..] else { return miss(why) };
            let (old, replaces) = (&before[part.clone()], Licence { replaces: true, ..Licence::default() });
            let new = line_changes::changed(run, step, replaces, old)?;
            if new == old || new.lines().count() != old.lines().count() {
                return miss(why);
            }
            replace(run, &before, part.clone(), &new).map(|()| report(old, &new))
        }
        done => done,
    }
}

/// Has the model write some parts anew, and gives the whole text as it then is.
fn rewrite(
    run: &mut Run,
    step: &Step,
    licence: Licence,
    before: &str,
    parts: Vec<Range<usize>>,
) -> Flow<String> {
    let mut whole = before.to_owned();
    // From the last, so that the others stay where they are.
    for part in parts.into_iter().rev() {
        let old = &whole[part.clone()];
        let new = match language(step.wish)
            .filter(|_| licence == Licence { translates: true, ..Licence::default() })
        {
            Some(language) => translated(run, language, old)?,
            None if !(licence.moves || licence.corrects || licence.translates || licence.rewrites) => {
                line_changes::changed(run, step, licence, old)?
            }
            None => {
                let (new, results) = rewritten(run, step, old)?;
                vetted(
                    run,
                    &Step { wish: &format!("{}{results}", step.wish), ..*step },
                    licence,
                    old,
                    new,
                    &[],
                )?
            }
        };
        if new != old {
            replace(run, &whole, part.clone(), &new)?;
            whole.replace_range(part, &new);
        }
    }
    Ok(whole)
}

pub fn unchanged<T>() -> Flow<T> {
    miss(text!("I found nothing to change for that.", "Não encontrei nada a mudar para isso."))
}

/// Names the changes, if they are few, so that the person can see whether they are those wanted.
pub fn report(old: &str, new: &str) -> Done {
    let changes: Vec<_> = pieces(old, new).into_iter().filter(Piece::is_a_change).collect();
    let told = |Piece { old, new, .. }: &Piece| match (old.trim(), new.trim()) {
        ("", "") => None,
        ("", new) => Some(text!("I added {new}.", "Acrescentei {new}.", new = named(new))),
        (old, "") => Some(text!("I removed {old}.", "Tirei {old}.", old = named(old))),
        (old, new) => Some(text!(
            "I changed {old} to {new}.",
            "Mudei {old} para {new}.",
            old = named(old),
            new = named(new)
        )),
    };
    let mut told: Vec<_> = changes.iter().filter_map(told).collect();
    told.dedup();
    match (1..=MAX_TOLD).contains(&told.len()) && !is_rearranged(old, new) {
        true => text::Text::join(told, " ").into(),
        false => text!("I changed the text.", "Alterei o texto.").into(),
    }
}

/// The two phrases of a wish such as `replace "a" with "b"`, if both are the request's and the first stands in the
/// text only as whole words.
fn swap<'a>(step: &Step<'a>, whole: &str) -> Option<(&'a str, &'a str)> {
    let phrases = ["replace ", "change "].iter().find_map(|verb| step.wish.strip_prefix(verb))?;
    let (old, new) = old_and_new(phrases)?;
    let own = |phrase: &str| {
        copied(
            step.words,
            unquoted(["the ", "a ", "an "].iter().find_map(|it| phrase.strip_prefix(it)).unwrap_or(phrase)),
        )
    };
    let (old, new) = (own(old)?, own(new)?);
    stands_only_alone(whole, old).then_some((old, new))
}

/// A name that the text spells in one way and nowhere in the request's, with that spelling.
fn misspelt<'a>(step: &Step<'a>, whole: &'a str) -> Option<(&'a str, &'a str)> {
    let new = copied(step.words, &step.wish[quotations(step.wish).pop()?])?;
    let is_near =
        |word: &&str| word.starts_with(char::is_uppercase) && strsim::damerau_levenshtein(word, new) == 1;
    let near: BTreeSet<_> = whole.split(|it: char| !it.is_alphabetic()).filter(is_near).collect();
    let old = near
        .first()
        .filter(|old| near.len() == 1 && !whole.contains(new) && stands_only_alone(whole, old))?;
    (new.chars().count() >= MIN_NAME_CHARS).then_some((old, new))
}

/// Also where it starts a sentence.
fn swap_everywhere(run: &mut Run, before: &str, old: &str, new: &str) -> Flow<Done> {
    let (mut whole, [upper_old, upper_new]): (_, [String; 2]) =
        (before.replace(old, new), [old, new].map(capitalised));
    replace_phrase(run, old, new, true)?;
    if upper_old != old && !new.contains(&upper_old) && stands_only_alone(&whole, &upper_old) {
        replace_phrase(run, &upper_old, &upper_new, true)?;
        whole = whole.replace(&upper_old, &upper_new);
    }
    Ok(report(before, &whole))
}

/// Has code make a change to the lines of a span.
pub fn by_lines(
    run: &mut Run,
    whole: &str,
    span: Range<usize>,
    change: impl FnOnce(Vec<&str>) -> Vec<String>,
) -> Flow<Done> {
    let (old, new) = (&whole[span.clone()], change(whole[span.clone()].lines().collect()).join("\n"));
    if new == old {
        return unchanged();
    }
    replace(run, whole, span, &new)?;
    Ok(report(old, &new))
}

/// Runs of whole lines, without the white space around them.
fn chunks(whole: &str) -> Vec<Range<usize>> {
    let (mut parts, mut at) = (Vec::<Range<usize>>::new(), 0);
    for line in whole.split_inclusive('\n') {
        let span = at + line.len() - line.trim_start().len()..at + line.trim_end().len();
        match parts.last_mut() {
            _ if span.is_empty() => {}
            Some(last) if span.end - last.start <= PART_BYTES => last.end = span.end,
            _ => parts.push(span),
        }
        at += line.len();
    }
    parts
}

fn parts_meant(run: &mut Run, step: &Step, whole: &str) -> Flow<Vec<Range<usize>>> {
    let mut parts = chunks(whole);
    if parts.len() > 1 {
        let scopes = ["start", "end", "words", "all"].map(|scope| (scope, scope));
        match run.pick(&SCOPE, step.words, &scopes)? {
            "start" => parts.truncate(1),
            "end" => parts = parts.split_off(parts.len() - 1),
            "words" => {
                let ranked =
                    rank(step.words, &parts.iter().map(|part| &whole[part.clone()]).collect::<Vec<_>>());
                let mut best: Vec<_> = ranked
                    .iter()
                    .filter(|(_, score)| 2.0 * score >= ranked[0].1)
                    .map(|(index, _)| *index)
                    .collect();
                best.sort();
                parts = best.into_iter().map(|index| parts[index].clone()).collect();
            }
            _ => {}
        }
    }
    fitting(parts)
}

fn fitting(parts: Vec<Range<usize>>) -> Flow<Vec<Range<usize>>> {
    if parts.len() > MAX_PARTS || parts.iter().any(|part| part.len() > 3 * PART_BYTES) {
        return miss(too_long());
    }
    Ok(parts)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_phrase_is_swapped_everywhere_only_if_it_is_the_persons_and_stands_alone() {
        let step = |words| Step { words, wish: "replace \"cat\" with \"dog\"", ..Step::default() };
        assert_eq!(swap(&step("dog for cat"), "A cat, a cat."), Some(("cat", "dog")));
        assert_eq!(swap(&step("dog for cat"), "A cat in a catalogue."), None);
        assert_eq!(swap(&step("no more cat"), "A cat."), None);
    }

    #[test]
    fn a_name_is_put_right_only_where_one_spelling_is_a_letter_off() {
        let step = Step { words: "it is Kathryn", wish: "replace it with \"Kathryn\"", ..Step::default() };
        assert_eq!(misspelt(&step, "Kathrin, ask Kathrin."), Some(("Kathrin", "Kathryn")));
        assert_eq!(
            ["Kathrin and Kathryn", "Kathrin, Cathryn", "Karen"].map(|it| misspelt(&step, it)),
            [None; 3]
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn the_parts_hold_every_word(lines in prop::collection::vec("[aé ]{0,400}", 0..20)) {
            let whole = lines.join("\n");
            let held = chunks(&whole).into_iter().flat_map(|part| whole[part].split_whitespace());
            prop_assert!(held.eq(whole.split_whitespace()));
        }
    }

    #[test]
    fn a_wish_with_no_change_of_its_kind_is_tried_again_alone() {
        let (wishes, both) = (
            "move tea to the end, delete the line about figs",
            Licence { moves: true, deletes: true, ..Licence::default() },
        );
        let unmet = |new| forgotten(wishes, both, "tea\njam\nfigs", new).map(|it| it.0);
        assert_eq!(
            ["tea\njam", "jam\nfigs\ntea", "jam\ntea"].map(unmet),
            [Some("move tea to the end"), Some("delete the line about figs"), None]
        );
    }
}
