//! Removing lines, sentences and words from a document.

use super::editing::{by_lines, report, unchanged};
use super::parts;
use super::text::{read, replace};
use crate::matching::{shares_a_word, span};
use crate::prompts::REMOVAL;
use crate::run::{Flow, Run, SHORT};
use crate::step::{Done, Step};
use ploy_runtime::words::fold;
use std::collections::BTreeSet;
use std::ops::Range;

pub fn delete(run: &mut Run, step: &Step, before: &str) -> Flow<Done> {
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
    let is_named = |span: &Range<usize>| shares_a_word(&step.evidence(), &before[span.clone()]);
    let (has_named, mut whole) = (spans.iter().any(is_named), before.to_owned());
    for span in spans.into_iter().rev() {
        // The gap of the span after it may have taken its end.
        if whole.get(span.clone()) != before.get(span.clone()) {
            continue;
        }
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

fn keep_lines(run: &mut Run, mut is_kept: impl FnMut(&str) -> bool) -> Flow<Done> {
    let whole = read(run)?;
    by_lines(run, &whole, 0..whole.trim_end().len(), |lines| {
        lines.into_iter().filter(|line| is_kept(line)).map(str::to_owned).collect()
    })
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
