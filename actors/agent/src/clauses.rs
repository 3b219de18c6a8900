//! Cuts a request into stretches of its own words. What is given as text is never cut.

use ploy_runtime::phrases::Phrases;
use ploy_runtime::words::{clip, words};

use crate::matching::{quotations, spanned};

/// Only this much of a request is searched for steps. What is longer is a text to work on.
pub const MAX_SPLIT_CHARS: usize = 1_200;
static JOINERS: Phrases = Phrases::new(
    "and, then, after(wards|), before, but first, next, e, depois (de|), antes de, (a|em|de) segui(r|da), mas primeiro",
);
/// The joiners that keep the order of what they join.
static IN_ORDER: Phrases = Phrases::new("and, then, e, depois, (a|em|de) segui(r|da)");

/// The bytes that are given as text: those in quotation marks, and those after a colon.
fn is_given(request: &str, at: usize) -> bool {
    let quoted = quotations(request);
    let colon = request
        .match_indices(": ")
        .map(|(colon, _)| colon)
        .find(|colon| !quoted.iter().any(|span| span.contains(colon)));
    quoted.iter().any(|span| span.contains(&at))
        || colon.is_some_and(|colon| at > colon && !request[colon..at].contains(['.', '"', '»', '”']))
}

/// The stretches between stops and joining words, each with its own.
pub fn clauses(request: &str) -> Vec<&str> {
    let is_a_start = |&start: &usize| {
        let follows_a_stop =
            request[..start].trim_end_matches(' ').ends_with([',', ';', '.', '!', '?', '\n'])
                && request[..start].ends_with([' ', '\n']);
        // Folded, "é" would be "e".
        let joins =
            !request[start..].starts_with(['é', 'É']) && JOINERS.starts(&words(&clip(&request[start..], 24)));
        (follows_a_stop || joins) && !is_given(request, start)
    };
    let words = spanned(request).into_iter().skip(1).map(|(_, span)| span.start);
    let starts = words.take_while(|&start| start < MAX_SPLIT_CHARS).filter(is_a_start);
    let edges: Vec<_> = [0].into_iter().chain(starts).chain([request.len()]).collect();
    edges.windows(2).map(|edges| &request[edges[0]..edges[1]]).collect()
}

/// The steps of a request such as "1. Open it 2. Save it".
pub fn numbered(request: &str) -> Option<Vec<&str>> {
    let mark = [". ", ") "].into_iter().find(|mark| request.starts_with(&format!("1{mark}")))?;
    let (mut steps, mut start) = (Vec::new(), 1 + mark.len());
    for number in 2.. {
        let next = format!("{number}{mark}");
        let is_a_mark = |at: &usize| request[..*at].ends_with(char::is_whitespace) && !is_given(request, *at);
        let end = request[start..].match_indices(&next).map(|(at, _)| start + at).find(is_a_mark);
        steps.push(request[start..end.unwrap_or(request.len())].trim_matches([' ', ',', ';', '\n']));
        let Some(end) = end else { break };
        start = end + next.len();
    }
    Some(steps).filter(|it| it.len() > 1)
}

/// A clause without the words and marks that only join it to the one before. Empty if that is all of it.
pub fn bare(clause: &str) -> &str {
    let (folded, spans): (Vec<_>, Vec<_>) = spanned(clause).into_iter().unzip();
    let joiners = folded.len() - IN_ORDER.skip(&folded).len();
    let start = joiners.checked_sub(1).map_or(0, |last| spans[last].end);
    clause[start..].trim_matches([' ', ',', ';', '\n'])
}

/// The stretches of the request at which some lines start, in its own order. No word is left out.
pub fn cut<'a, 'b, T: Copy>(
    request: &'a str,
    lines: impl Iterator<Item = (&'b str, T)>,
) -> Vec<(&'a str, T)> {
    let held = spanned(request);
    let mut starts: Vec<(usize, T)> = Vec::new();
    for (line, tag) in lines {
        let line = words(line);
        let agreement =
            |&at: &usize| held[at..].iter().zip(&line).take_while(|((word, _), said)| word == *said).count();
        let later = starts.last().map_or(0, |(taken, _)| taken + 1)..held.len();
        let start = later.rev().max_by_key(agreement).filter(|at| agreement(at) >= line.len().clamp(1, 2));
        let start = start.filter(|&at| starts.is_empty() || !is_given(request, held[at].1.start));
        starts.extend(start.map(|start| (start, tag)));
    }
    let byte =
        |at: usize| request[..held[at].1.start].trim_end_matches(|it: char| "\"“«'‘~/(".contains(it)).len();
    let stretch = |(index, &(start, tag)): (usize, &(usize, T))| {
        let from = if index == 0 { 0 } else { byte(start) };
        let Some(&(next, _)) = starts.get(index + 1) else { return (&request[from..], tag) };
        let own: Vec<_> = held[start..next].iter().map(|(word, _)| word.clone()).collect();
        let joiner = start + JOINERS.skip_end(&own).len().max(1);
        (request[from..byte(joiner)].trim_end_matches([' ', ',', ';', '\n']), tag)
    };
    starts.iter().enumerate().map(stretch).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steps<'a>(request: &'a str, lines: &[&str]) -> Vec<&'a str> {
        cut(request, lines.iter().map(|line| (*line, ()))).into_iter().map(|(words, ())| words).collect()
    }

    #[test]
    fn steps_are_the_requests_own_words_and_lose_none() {
        assert_eq!(
            steps("It's cold. Write \"Olá!\", and then SAVE it, please", &["write Ola", "save it"]),
            ["It's cold. Write \"Olá!\"", "SAVE it, please"]
        );
        let parts: Vec<_> = clauses("open Kate, e depois type \"a, and b\"").into_iter().map(bare).collect();
        assert_eq!(parts, ["open Kate", "", "type \"a, and b\""]);
    }

    #[test]
    fn a_step_that_the_request_lacks_or_only_dictates_is_none() {
        assert_eq!(steps("tidy it and save", &["tidy it", "delete everything", "save"]), ["tidy it", "save"]);
        for request in ["type: call Ana and delete the file", "type \"call Ana and delete the file\""] {
            assert_eq!(steps(request, &["type call Ana", "delete the file"]), [request]);
            assert_eq!(clauses(request), [request]);
        }
    }

    #[test]
    fn numbered_steps_are_cut_at_their_own_numbers_only() {
        assert_eq!(
            numbered("1) Open Kate 2) type \"a 3) b\", 12) c\n3) save").unwrap(),
            ["Open Kate", "type \"a 3) b\", 12) c", "save"]
        );
        assert_eq!(["1. only this", "see 1. a 2. b"].map(numbered), [None, None]);
    }
}
