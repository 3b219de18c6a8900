//! Removing lines, sentences and words from a document.

use super::editing::{by_lines, report, unchanged};
use super::parts;
use crate::document::{read, replace};
use crate::matching::{shares_a_word, span, spanned};
use crate::prompts::REMOVAL;
use crate::run::{Flow, Run, SHORT};
use crate::step::{Done, Step};
use ploy_runtime::phrases::Phrases;
use ploy_runtime::web::terms;
use ploy_runtime::words::{fold, words};
use std::collections::BTreeSet;
use std::ops::Range;

static EVERYTHING: Phrases = Phrases::new(
    "(everything|all) (of|) (the|) (text|lines|items|content|), the (whole|entire|) (text|list|document|note|content(s|))",
);

static IN_BRACKETS: Phrases = Phrases::new(
    "(in|inside|between) (the|) (parentheses|brackets), (parentheses|brackets) and (their|the) content(s|)",
);

/// Nothing, if what is to go is a part of every line.
pub fn delete(run: &mut Run, step: &Step, before: &str) -> Flow<Option<Done>> {
    if let Some(whole) =
        IN_BRACKETS.ends(&words(step.wish)).then(|| without_asides(before)).filter(|it| it != before)
    {
        replace(run, before, 0..before.len(), &whole)?;
        return Ok(Some(report(before, &whole)));
    }
    let reply = run.write(
        &REMOVAL,
        &format!("{}\n{}", parts::numbered(before, step.words), step.explained()),
        SHORT,
    )?;
    let mut spans = Vec::new();
    for part in reply.lines().filter(|line| *line != "none") {
        // Each line of a run must be meant.
        let lines = parts::places(before, part)?.into_iter().flat_map(|span| before[span].lines());
        spans.extend(lines.filter(|it| !it.trim().is_empty()).map(|it| span(before, it)));
    }
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|later, earlier| later.start < earlier.end);
    let filled = before.lines().filter(|line| !line.trim().is_empty());
    if spans.len() > 1
        && filled.eq(spans.iter().map(|it| &before[it.clone()]))
        && !EVERYTHING.ends(&words(step.wish))
    {
        return Ok(None);
    }
    let is_named = |span: &Range<usize>| shares_a_word(&step.evidence(), &before[span.clone()]);
    if !spans.iter().any(is_named) && !parts::is_by_place(step) && !share_a_mark(before, &spans) {
        spans = parts::by_words(run, step, before)?.map_or(spans, |span| vec![span]);
    }
    let spans = spans.into_iter().map(|span| parts::narrowed(run, step, before, span));
    let spans = spans.collect::<Flow<Vec<_>>>()?.concat();
    let are_marked = share_a_mark(before, &spans);
    let (has_named, mut whole) = (spans.iter().any(is_named), before.to_owned());
    for span in spans.into_iter().rev() {
        // The gap of the span after it may have taken its end.
        if whole.get(span.clone()) != before.get(span.clone()) {
            continue;
        }
        if is_named(&span)
            || are_marked && !has_named
            || parts::is_by_place(step) && parts::has_the_place(step, before)
            || EVERYTHING.ends(&words(step.wish))
            || !has_named && !parts::is_by_place(step) && parts::is_meant(run, step, &before[span.clone()])?
        {
            whole.replace_range(with_its_gap(&whole, span), "");
        }
    }
    if whole == before {
        return unchanged();
    }
    replace(run, before, 0..before.len(), &whole)?;
    Ok(Some(report(before, &whole)))
}

/// A text without what stands in brackets within a line.
fn without_asides(whole: &str) -> String {
    let asides = whole.match_indices(['(', '[']).filter_map(|(start, open)| {
        let length = whole[start..].lines().next()?.find(if open == "(" { ')' } else { ']' })?;
        Some(start..start + length + 1)
    });
    let mut asides: Vec<_> = asides.collect();
    asides.dedup_by(|inner, outer| inner.start < outer.end);
    asides.into_iter().rev().fold(whole.to_owned(), |mut text, aside| {
        text.replace_range(with_its_gap(&text, aside), "");
        text
    })
}

/// Whether some lines, and no others, have one word, such as "done".
fn share_a_mark(whole: &str, spans: &[Range<usize>]) -> bool {
    let [first, _, ..] = spans else { return false };
    let marked = |term: &String| {
        whole
            .lines()
            .filter(|line| terms(line).contains(term))
            .map(|it| span(whole, it))
            .eq(spans.iter().cloned())
    };
    terms(&whole[first.clone()]).iter().any(marked)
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

fn keep_lines(run: &mut Run, mut is_kept: impl FnMut(&str) -> bool) -> Flow<Done> {
    let whole = read(run)?;
    by_lines(run, &whole, 0..whole.trim_end().len(), |lines| {
        lines.into_iter().filter(|line| is_kept(line)).map(str::to_owned).collect()
    })
}

pub fn drop_doubled_words(run: &mut Run) -> Flow<Done> {
    let whole = read(run)?;
    by_lines(run, &whole, 0..whole.trim_end().len(), |lines| lines.into_iter().map(undoubled).collect())
}

/// A line without the second of two like words that only a space parts. Figures may well repeat.
fn undoubled(line: &str) -> String {
    let mut kept = line.to_owned();
    for pair in spanned(line).windows(2).rev() {
        let [(_, one), (_, other)] = pair else { continue };
        let (word, again) = (&line[one.clone()], &line[other.clone()]);
        if word.to_lowercase() == again.to_lowercase()
            && &line[one.end..other.start] == " "
            && !word.contains(char::is_numeric)
        {
            kept.replace_range(one.end..other.end, "");
        }
    }
    kept
}

pub fn drop_empty_lines(run: &mut Run) -> Flow<Done> {
    keep_lines(run, |line| !line.trim().is_empty())
}

pub fn drop_repeated_lines(run: &mut Run) -> Flow<Done> {
    let mut seen = BTreeSet::new();
    keep_lines(run, |line| {
        let line = fold(line);
        line.is_empty() || seen.insert(line)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_marked_only_by_a_word_that_no_other_has() {
        let marked = |whole| share_a_mark(whole, &[0..6, 14..20]);
        assert!(
            marked("1 sold\n2 kept\n3 sold")
                && !marked("1 sold\n2 sold\n3 sold")
                && !marked("1 sold\n2 sold\n3 kept")
        );
    }

    #[test]
    fn a_word_that_is_said_twice_is_kept_once() {
        assert_eq!(undoubled("The the end end end, é e 2 2. No, no."), "The end, é e 2 2. No, no.");
    }

    #[test]
    fn what_stands_in_brackets_goes_with_them() {
        assert_eq!(without_asides("Go (soon) home [why?].\n1) stay (\n(a) (b)"), "Go home.\n1) stay (");
    }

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
}
