//! Removing lines, sentences and words from a document.

use super::editing::{by_lines, report, unchanged};
use super::parts;
use crate::document::{read, replace};
use crate::matching::{EXCEPTING, asks_to_remove, covers, shares_a_word, span, spanned};
use crate::prompts::REMOVAL;
use crate::revision::{Piece, pieces};
use crate::run::{Flow, Run, SHORT};
use crate::step::{Done, Step, named, to_delete};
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

static SPARING: Phrases =
    Phrases::new("except (for|), (all|everything|lines) but, (keep|show|leave) only, only keep, other than");
static LACKING: Phrases = Phrases::new("not, no, t, without");
static GENERAL: Phrases = Phrases::new(
    "delete, remove, all, everything, line(s|), one(s|), those, item(s|), entr(y|ies), contain(s|ing|), mention(s|ing|)",
);
static WHOLE_LINES: Phrases =
    Phrases::new("line(s|), row, entry, paragraph, sentence, linha(s|), paragrafo, frase");
const MAX_ITEM_WORDS: usize = 3;

/// Nothing, if what is to go is a part of every line.
pub fn delete(run: &mut Run, step: &Step, before: &str) -> Flow<Option<Done>> {
    if let Some(whole) =
        IN_BRACKETS.ends(&words(step.wish)).then(|| without_asides(before)).filter(|it| it != before)
    {
        return reduce(run, step, before, &whole).map(Some);
    }
    let kept = spared(step.wish);
    if let Some(whole) =
        only_lines_with(step.wish, step.words, before).or_else(|| without_lines_with(step, before))
    {
        return reduce(run, step, before, &(whole + &before[before.trim_end().len()..])).map(Some);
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
    // A model names the lines that the request speaks of, though they are those to stay.
    let is_to_stay = |kept: &str| match LACKING.occurs_in(&words(kept)) {
        true => !share_a_mark(before, &spans),
        false => spans.iter().any(|it| shares_a_word(kept, &before[it.clone()])),
    };
    if kept.is_some_and(is_to_stay) {
        return parts::unclear();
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
            let span = only_item(step.words, before, &span).unwrap_or_else(|| with_its_gap(&whole, span));
            whole.replace_range(span, "");
        }
    }
    if whole == before { unchanged() } else { reduce(run, step, before, &whole).map(Some) }
}

/// Makes the text what is left of it, once the person has asked for that, in the request or on a card.
fn reduce(run: &mut Run, step: &Step, before: &str, left: &str) -> Flow<Done> {
    if !asks_to_remove(step.words) {
        let gone = pieces(before, left).into_iter().filter(Piece::is_a_change);
        run.confirm(to_delete(named(
            &gone.map(|it| it.old.trim().to_owned()).collect::<Vec<_>>().join(", "),
        )))?;
    }
    replace(run, before, 0..before.len(), left)?;
    Ok(report(before, left))
}

/// What is to stay, in a wish such as "delete all but the errors".
fn spared(wish: &str) -> Option<&str> {
    let (said, spans): (Vec<_>, Vec<_>) = spanned(wish).into_iter().unzip();
    let end = SPARING.places(&said).next()?.end;
    Some(&wish[spans[end - 1].end..])
}

/// The lines with the word that says which are to stay, if the request has just one such word of the text's.
fn only_lines_with(wish: &str, request: &str, whole: &str) -> Option<String> {
    let (kept, held, said) = (spared(wish)?, terms(whole), terms(request));
    // Any other word, as in "the sold items except the lamp", limits what is to go.
    let mut own = terms(&GENERAL.blank(SPARING.blank(words(wish))).join(" "));
    own.dedup();
    let [word] = &own[..] else { return None };
    // The account is in English, and the text may not be.
    let mut shared = said.iter().filter(|it| held.contains(it));
    let word = if said.contains(word) || held.contains(word) {
        word
    } else {
        shared.next().filter(|_| shared.next().is_none())?
    };
    let lines: Vec<_> = whole.lines().filter(|line| terms(line).contains(word)).collect();
    Some(lines.join("\n")).filter(|new| {
        !new.is_empty()
            && new != whole.trim_end()
            && !terms(kept).is_empty()
            && !LACKING.occurs_in(&words(kept))
    })
}

/// The text after "delete the Leeds rows", if that is the request's only word of the text's. A model finds only some.
fn without_lines_with(step: &Step, whole: &str) -> Option<String> {
    let named = step.wish.strip_prefix("delete the ")?;
    let [word] = &terms(named.strip_suffix(" lines").or(named.strip_suffix(" rows"))?)[..] else {
        return None;
    };
    let held = terms(whole);
    let is_alone = terms(step.words).iter().filter(|it| held.contains(it)).eq([word])
        && !step.words.contains(char::is_numeric)
        && !EXCEPTING.occurs_in(&words(step.words))
        && !parts::is_by_place(step);
    let lines: Vec<_> = whole.trim_end().lines().filter(|line| !terms(line).contains(word)).collect();
    (is_alone && !lines.is_empty()).then(|| lines.join("\n"))
}

/// Of a line such as "Car: Ann, Ivo, Eva", the one name that the request has, with its comma.
fn only_item(request: &str, whole: &str, line: &Range<usize>) -> Option<Range<usize>> {
    let text = &whole[line.clone()];
    let items: Vec<_> = text.split_once(": ").map_or(text, |it| it.1).split(", ").collect();
    let is_a_name = |it: &str| it.starts_with(char::is_uppercase);
    let is_of_names = |it: &&str| {
        !it.contains(char::is_numeric)
            && words(it).len() <= MAX_ITEM_WORDS
            && is_a_name(it) == is_a_name(items[0])
    };
    let mut named = (0..items.len()).filter(|&at| covers(request, items[at]));
    let at = named
        .next()
        .filter(|_| named.next().is_none() && items.len() > 1 && items.iter().all(is_of_names))?;
    // With no label, the first is what the line is about.
    if at == 0 && !text.contains(": ") || WHOLE_LINES.occurs_in(&words(request)) || text.ends_with('.') {
        return None;
    }
    let item = span(whole, items[at]);
    Some(if at == 0 { item.start..item.end + 2 } else { item.start - 2..item.end })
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

    #[test]
    fn what_is_spared_stays_and_the_rest_goes() {
        let log = "1 ok\n2 FAILED\n3 ok\n4 failed";
        let left = |wish| only_lines_with(wish, wish, log);
        assert_eq!(
            [left("delete the ok ones except 3"), left("delete everything except the title")],
            [None, None]
        );
        assert_eq!(left("keep only the lines with no ok"), None);
        assert_eq!(left("delete all the lines except the failed ones").unwrap(), "2 FAILED\n4 failed");
        assert_eq!(
            ["delete the failed ones", "keep only those not failed", "keep only the first two"].map(left),
            [None, None, None]
        );
    }

    #[test]
    fn a_name_among_others_goes_without_its_line() {
        let gone =
            |request, line: &'static str| only_item(request, line, &(0..line.len())).map(|it| &line[it]);
        assert_eq!(gone("Ivo is ill", "Van: Ann, Ivo, Eva"), Some(", Ivo"));
        assert_eq!(gone("Ivo gave it back", "Tent: Ivo, in July"), None);
        assert_eq!(gone("Ann is ill", "Van: Ann, Ivo"), Some("Ann, "));
        assert_eq!(
            [
                gone("drop Ivo's line", "Van: Ann, Ivo"),
                gone("drop Ann", "Ann, Faro"),
                gone("drop Ivo", "Ann, Ivo, 31")
            ],
            [None; 3]
        );
    }

    #[test]
    fn every_line_with_the_one_named_word_goes() {
        let new = |words| {
            without_lines_with(
                &Step { words, wish: "delete the Leeds rows", ..Step::default() },
                "Leeds,tea\nHull,jam\nLeeds,figs",
            )
        };
        assert_eq!(new("drop the Leeds rows").unwrap(), "Hull,jam");
        assert_eq!(["drop the Leeds rows with tea", "drop the Leeds rows over 5"].map(new), [None, None]);
    }
}
