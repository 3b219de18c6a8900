//! Changing the wording of a document.

use std::ops::Range;

use ploy_ports::{Message, Sampling};
use ploy_runtime::phrases::Phrases;
use ploy_runtime::text;
use ploy_runtime::web::{Figure, figures, rank, terms, values};
use ploy_runtime::words::{clip, fold, one_line, words};
use serde_json::json;

use super::text::{compose, dictate, read, replace, too_long};
use super::{parts, sums};
use crate::matching::{copied, offset, quotations, shares_a_word, unquoted};
use crate::prompts::{EDIT, REMOVAL, SCOPE, TRANSLATE};
use crate::revision::{Licence, Piece, Verdict, is_rearranged, pieces, revised};
use crate::run::{Flow, Run, SHORT, miss};
use crate::step::{Done, Step, named};
use crate::window::document;

/// The model rewrites this much at a time, and this many such parts in a step.
const PART_BYTES: usize = 1_400;
const MAX_PARTS: usize = 8;
/// A figure up to this may be a count or a date, and no sum.
const MAX_COUNTED: f64 = 31.0;
/// Starts a sum in the model's text, as in `{= 2 + 3}`.
const SUM_MARK: &str = "{=";
/// The model is asked about this many changes that the request doesn't name. Any more are left out.
const MAX_DOUBTS: usize = 8;
/// How many lines an answer lists of what changed.
const MAX_TOLD: usize = 4;

/// A wish that changes no letter.
static ONLY_MARKS: Phrases = Phrases::new(
    "(correct|fix|add) (the|) (missing|) (accents|punctuation|capitals|capitalisation) (and punctuation|and accents|)",
);

static MARKS: Phrases =
    Phrases::new("commas, spaces, dashes, hyphens, numbers, brackets, quotes, punctuation, line breaks");
static SHORTENING: Phrases = Phrases::new(
    "short(en|er|), summar(y|ise|ize), condense, concise, brief(er|), (one|single) (sentence|line)",
);

pub fn edit(run: &mut Run, step: &Step, licence: Licence) -> Flow<Done> {
    let before = read(run)?;
    if before.trim().is_empty() {
        return if licence.adds { dictate(run, step) } else { compose(run, step) };
    }
    if let Some((old, new)) =
        swap(step, &before).filter(|_| before.len() > PART_BYTES && quotations(step.wish).len() == 2)
    {
        let element = document(&run.screen).map(|(number, _)| number);
        run.act("replace_text", json!({ "old": old, "new": new, "all": true, "element": element }))?;
        return Ok(report(&before, &before.replace(old, new)));
    }
    if let Some(new) =
        moved(step, &before).filter(|_| licence == Licence { moves: true, ..Licence::default() })
    {
        replace(run, &before, 0..before.trim_end().len(), &new)?;
        return Ok(report(&before, &new));
    } else if licence == (Licence { deletes: true, ..Licence::default() })
        && !MARKS.occurs_in(&words(step.wish))
    {
        return delete(run, step, &before);
    }
    let mut whole = before.clone();
    // From the last, so that the others stay where they are.
    for part in parts_meant(run, step, &whole)?.into_iter().rev() {
        let old = &whole[part.clone()];
        let new = match language(step.wish)
            .filter(|_| licence == Licence { translates: true, ..Licence::default() })
        {
            Some(language) => translated(run, language, old)?,
            None => {
                let (new, results) = rewritten(run, step, old)?;
                vetted(run, &Step { wish: &format!("{}{results}", step.wish), ..*step }, licence, old, new)?
            }
        };
        if new != old {
            replace(run, &whole, part.clone(), &new)?;
            whole.replace_range(part, &new);
        }
    }
    if whole != before {
        return Ok(report(&before, &whole));
    }
    // The next try, for a phrase that stands once.
    let once = swap(step, &before).filter(|(old, _)| before.matches(old).count() == 1);
    let Some((at, (old, new))) = once.and_then(|it| before.find(it.0)).zip(once) else { return unchanged() };
    replace(run, &before, at..at + old.len(), new)?;
    Ok(report(old, new))
}

/// The text with the one line that a wish names at its top or its end, if that is the wish.
fn moved(step: &Step, whole: &str) -> Option<String> {
    let (what, to) = step.wish.rsplit_once(" to the ")?;
    let mut lines: Vec<_> = whole.trim_end().lines().collect();
    let mut named = (0..lines.len()).filter(|&at| shares_a_word(what, lines[at]));
    let line = named.next().filter(|_| named.next().is_none())?;
    let line = lines.remove(line);
    lines.insert(if to == "top" { 0 } else { ["end", "bottom"].contains(&to).then_some(lines.len())? }, line);
    Some(lines.join("\n")).filter(|new| new != whole.trim_end())
}

fn delete(run: &mut Run, step: &Step, before: &str) -> Flow<Done> {
    let reply = run.write(
        &REMOVAL,
        &format!("{}\n{}", parts::numbered(before, step.words), step.explained()),
        SHORT,
    )?;
    let mut spans = Vec::new();
    for part in reply.lines().filter(|line| *line != "none") {
        // Each line of a run must be meant.
        let lines = parts::places(before, part)?.into_iter().flat_map(|span| before[span].lines());
        spans.extend(
            lines
                .filter(|it| !it.trim().is_empty())
                .map(|it| offset(before, it)..offset(before, it) + it.len()),
        );
    }
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|later, earlier| later.start < earlier.end);
    let is_named = |span: &Range<usize>| shares_a_word(&step.evidence(), &before[span.clone()]);
    let (has_named, mut whole) = (spans.iter().any(is_named), before.to_owned());
    for span in spans.into_iter().rev() {
        if is_named(&span)
            || parts::is_by_place(step)
            || !has_named && parts::is_meant(run, step, &before[span.clone()])?
        {
            whole.replace_range(with_its_gap(&whole, span), "");
        }
    }
    if whole == before {
        return unchanged();
    }
    replace(run, before, 0..before.len(), &whole)?;
    Ok(report(before, &whole))
}

/// A span, with the line break or the space that its going would leave over.
fn with_its_gap(whole: &str, Range { start, end }: Range<usize>) -> Range<usize> {
    let (before, after) = (&whole[..start], &whole[end..]);
    let starts_a_line = before.is_empty() || before.ends_with('\n');
    match after.chars().next() {
        Some('\n') if starts_a_line => start..end + 1,
        None if starts_a_line => start.saturating_sub(1)..end,
        Some(' ') if starts_a_line => start..end + 1,
        _ if before.ends_with(", ") && after.starts_with([',', '.']) => start - 2..end,
        _ if before.ends_with(' ') => start - 1..end,
        _ => start..end,
    }
}

fn unchanged<T>() -> Flow<T> {
    miss(text!("I found nothing to change for that.", "Não encontrei nada a mudar para isso."))
}

/// Names the changes, if they are few, so that the person can see whether they are those wanted.
fn report(old: &str, new: &str) -> Done {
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
    let (old, new) = phrases.split_once(" with ").or(phrases.split_once(" to "))?;
    let own = |phrase: &str| {
        copied(
            step.words,
            unquoted(["the ", "a ", "an "].iter().find_map(|it| phrase.strip_prefix(it)).unwrap_or(phrase)),
        )
    };
    let (old, new) = (own(old)?, own(new)?);
    let stands_alone = |(at, _): (usize, &str)| {
        !whole[..at].ends_with(char::is_alphanumeric)
            && !whole[at + old.len()..].starts_with(char::is_alphanumeric)
    };
    (whole.contains(old) && whole.match_indices(old).all(stands_alone)).then_some((old, new))
}

/// Has code make a change to the lines of a span.
pub fn by_lines(
    run: &mut Run,
    whole: &str,
    span: Range<usize>,
    change: impl Fn(Vec<&str>) -> Vec<String>,
) -> Flow<Done> {
    let (old, new) = (&whole[span.clone()], change(whole[span.clone()].lines().collect()).join("\n"));
    if new == old {
        return unchanged();
    }
    replace(run, whole, span, &new)?;
    Ok(report(old, &new))
}

fn keep_lines(run: &mut Run, is_kept: impl Fn(&[&str], &str) -> bool) -> Flow<Done> {
    let whole = read(run)?;
    by_lines(run, &whole, 0..whole.trim_end().len(), |lines| {
        (0..lines.len())
            .filter(|&at| is_kept(&lines[..at], lines[at]))
            .map(|at| lines[at].to_owned())
            .collect()
    })
}

pub fn drop_empty_lines(run: &mut Run) -> Flow<Done> {
    keep_lines(run, |_, line| !line.trim().is_empty())
}

pub fn drop_repeated_lines(run: &mut Run) -> Flow<Done> {
    keep_lines(run, |above, line| {
        let line = fold(line);
        line.is_empty() || above.iter().all(|it| fold(it) != line)
    })
}

/// The language of a wish to translate a whole text.
fn language(wish: &str) -> Option<&str> {
    let (what, language) = wish.rsplit_once(" to ").or(wish.rsplit_once(" into "))?;
    let is_a_part = words(what)
        .iter()
        .any(|word| ["line", "paragraph", "sentence", "title", "word"].contains(&word.as_str()));
    Some(language).filter(|it| !is_a_part && it.starts_with(char::is_uppercase))
}

/// Line by line, since a model that is given them all leaves some as they are, and joins others.
fn translated(run: &mut Run, language: &str, old: &str) -> Flow<String> {
    let mut lines = Vec::new();
    for line in old.lines() {
        let (indent, text) = line.split_at(line.len() - line.trim_start().len());
        lines.push(match text.contains(char::is_alphabetic) {
            true => format!(
                "{indent}{}",
                one_line(&run.write(&TRANSLATE, &format!("To {language}: {text}"), 40 + text.len())?)
            ),
            false => line.to_owned(),
        });
    }
    Ok(lines.join("\n"))
}

/// The new text, and the results that code worked out for it.
fn rewritten(run: &mut Run, step: &Step, old: &str) -> Flow<(String, String)> {
    let message = format!("{old}\n---\n{}", step.asked());
    let known = values(&format!("{message}\n{}", step.wish));
    let sampling = Sampling { max_tokens: 200 + old.len(), repeat_penalty: 0.0 };
    let mut new = run.write_on(&EDIT, &[Message::User(&message)], "", sampling)?;
    // A large figure that stands nowhere is one that the model worked out, so it is made to write the sum instead.
    let is_worked_out =
        |it: &Figure| !known.contains(&it.value) && it.value.parse().is_ok_and(|it: f64| it > MAX_COUNTED);
    if let Some(figure) = figures(&new).into_iter().find(is_worked_out).filter(|_| !new.contains(SUM_MARK)) {
        let prefill = format!("{}{SUM_MARK}", &new[..offset(&new, figure.written)]);
        new = format!("{prefill}{}", run.write_on(&EDIT, &[Message::User(&message)], &prefill, sampling)?);
    }
    let mut results = String::new();
    while let Some((head, (sum, tail))) = new
        .split_once(SUM_MARK)
        .filter(|_| !old.contains(SUM_MARK))
        .and_then(|(head, rest)| Some((head, rest.split_once('}')?)))
    {
        let result = sums::result(run, sum.trim())?;
        (new, results) = (format!("{head}{result}{tail}"), format!("{results} {result}"));
    }
    // Asked for bold as well, a model writes Markdown.
    let new = if old.contains("**") { new } else { new.replace("**", "") };
    Ok((if new == "(empty)" { String::new() } else { kept_spacing(old, &new) }, results))
}

/// The rewritten text, without the changes that nobody asked for.
fn vetted(run: &mut Run, step: &Step, licence: Licence, old: &str, new: String) -> Flow<String> {
    let is_whole = licence.translates || licence.rewrites;
    if is_rearranged(old, &new) && !licence.corrects
        || is_whole && SHORTENING.occurs_in(&words(step.wish)) && !new.is_empty()
    {
        return Ok(new);
    } else if is_whole {
        // A model gives back only the lines that it changed, or leaves out a title.
        let (pieces, held) = (pieces(old, &new), terms(&new));
        let is_lost = |it: &Piece| {
            let own = terms(&it.old);
            it.new.is_empty()
                && it.old.ends_with('\n')
                && 2 * own.iter().filter(|term| held.contains(term)).count() < own.len()
        };
        return Ok(revised(&pieces, &pieces.iter().map(|it| !is_lost(it)).collect::<Vec<_>>()));
    }
    let (pieces, asked, mut doubts) = (pieces(old, &new), step.evidence(), 0);
    let verdicts: Vec<_> = pieces
        .iter()
        .map(|it| if it.is_a_change() { it.verdict(licence, &asked) } else { Verdict::Unasked })
        .collect();
    let is_of_marks = licence.corrects && ONLY_MARKS.is_all_of(&words(step.wish));
    let asked_lines: Vec<_> = pieces
        .iter()
        .zip(&verdicts)
        .filter(|(_, it)| **it == Verdict::Asked)
        .map(|(it, _)| it.line)
        .collect();
    let mut is_kept = Vec::new();
    for (piece, verdict) in pieces.iter().zip(&verdicts) {
        doubts += usize::from(*verdict == Verdict::Doubtful);
        let is_beside = || asked_lines.contains(&piece.line) && !piece.is_respelt();
        is_kept.push(match verdict {
            Verdict::Asked if is_of_marks && words(&piece.old) != words(&piece.new) => false,
            // Once what was named is done, a further change is the model's own idea.
            Verdict::Doubtful if !asked_lines.is_empty() && !is_beside() => false,
            Verdict::Doubtful if doubts <= MAX_DOUBTS => run.agrees(step.words, &described(piece, old))?,
            verdict => *verdict == Verdict::Asked,
        });
    }
    Ok(revised(&pieces, &is_kept))
}

fn described(Piece { old, new, line }: &Piece, text: &str) -> String {
    let (whole, count) = (text.lines().nth(*line).unwrap_or_default().trim(), text.lines().count());
    let (was, is, line, context) = (clip(old.trim(), 120), clip(new.trim(), 120), line + 1, clip(whole, 120));
    match (old.trim(), new.trim()) {
        ("", "") if old.is_empty() => "add an empty line".to_owned(),
        ("", "") => "remove an empty line".to_owned(),
        (old, "") if old == whole => format!("remove line {line} of {count}, \"{was}\""),
        (_, "") => format!("in \"{context}\", remove \"{was}\""),
        _ => format!("in \"{context}\", change \"{was}\" to \"{is}\""),
    }
}

/// A model drops or adds spaces at the ends of lines, which nobody asked for.
fn kept_spacing(old: &str, new: &str) -> String {
    let own = |line: &str| {
        old.lines().find(|it| it.trim_end() == line.trim_end()).unwrap_or(line.trim_end()).to_owned()
    };
    new.lines().map(own).collect::<Vec<_>>().join("\n")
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
    fn a_deletion_leaves_no_gap() {
        let without = |whole: &str, part: &str| {
            let at = whole.find(part).unwrap();
            let mut whole = whole.to_owned();
            whole.replace_range(with_its_gap(&whole, at..at + part.len()), "");
            whole
        };
        assert_eq!(["a", "b", "c"].map(|it| without("a\nb\nc", it)), ["b\nc", "a\nc", "a\nb"]);
        assert_eq!(
            ["Go.", "very", "tea"].map(|it| without("Go. A very jam, tea.", it)),
            ["A very jam, tea.", "Go. A jam, tea.", "Go. A very jam."]
        );
    }

    #[test]
    fn a_phrase_is_swapped_everywhere_only_if_it_is_the_persons_and_stands_alone() {
        let step = |words| Step { words, wish: "replace \"cat\" with \"dog\"", before: "", result: "" };
        assert_eq!(swap(&step("dog for cat"), "A cat, a cat."), Some(("cat", "dog")));
        assert_eq!(swap(&step("dog for cat"), "A cat in a catalogue."), None);
        assert_eq!(swap(&step("no more cat"), "A cat."), None);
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
}
