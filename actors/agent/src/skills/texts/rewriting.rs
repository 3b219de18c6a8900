//! Having the model write a part of a document anew, and keeping what was asked for of that.

use crate::amounts::numbers_in;
use crate::matching::{covers, offset, shares_a_word};
use crate::prompts::{EDIT, FewShot, TRANSLATE};
use crate::revision::{Licence, Piece, Verdict, is_rearranged, pieces, revised};
use crate::run::{Flow, Run, miss};
use crate::skills::sums;
use crate::step::Step;
use ploy_ports::{Message, Sampling};
use ploy_runtime::phrases::Phrases;
use ploy_runtime::text;
use ploy_runtime::text::{Lang, Text};
use ploy_runtime::web::{Figure, figures, terms, values};
use ploy_runtime::words::{clip, one_line, words};

/// A figure up to this may be a count or a date, and no sum.
const MAX_COUNTED: f64 = 31.0;
const MIN_SCALED: usize = 3;
/// Starts a sum in the model's text, as in `{= 2 + 3}`.
const SUM_MARK: &str = "{=";
/// Parts a text from its request.
const RULE: &str = "\n---";
/// The model is asked about this many changes that the request doesn't name. Any more are left out.
const MAX_DOUBTS: usize = 8;
/// A wish that changes no letter.
static ONLY_MARKS: Phrases = Phrases::new(
    "(correct|fix|add) (the|) (missing|) (accents|punctuation|capitals|capitalisation) (and punctuation|and accents|)",
);
static PROPORTIONS: [(Phrases, f64); 3] = [
    (Phrases::new("double(d|), twice, dobr(o|a|ar), duplic(a|ar)"), 2.0),
    (Phrases::new("triple(d|), treble, triplo, triplic(a|ar)"), 3.0),
    (Phrases::new("half, halve(d|), metade"), 0.5),
];
static REMOVING: Phrases = Phrases::new("delete(d|), remove(d|), drop(ped|)");
static COPYING: Phrases = Phrases::new("copy, duplicate, repeat, again, another, twice");
static SHORTENING: Phrases = Phrases::new(
    "short(en|er|), summar(y|ise|ize), condense, concise, brief(er|), (one|single) (sentence|line)",
);

/// The language of a wish to translate a whole text.
pub fn language(wish: &str) -> Option<&str> {
    let wish =
        wish.split_once(" for ").filter(|(head, _)| head.contains("to ")).map_or(wish, |(head, _)| head);
    let language = wish.split([' ', ',']).rfind(|word| word.starts_with(char::is_uppercase))?;
    let (what, _) = wish.rsplit_once(language)?;
    let is_a_part = words(what)
        .iter()
        .any(|word| ["line", "paragraph", "sentence", "title", "word"].contains(&word.as_str()));
    let is_the_goal = wish.ends_with(&format!("{language} translation"))
        || [" to ", " into ", "pean "].iter().any(|it| what.ends_with(it));
    Some(language).filter(|_| !is_a_part && is_the_goal)
}

/// Line by line, since a model that is given them all leaves some as they are, and joins others.
pub fn translated(run: &mut Run, language: &str, old: &str) -> Flow<String> {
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
pub fn rewritten(run: &mut Run, step: &Step, old: &str) -> Flow<(String, String)> {
    let (new, results) = with_sums(run, step, &EDIT, &format!("{old}{RULE}\n{}", step.asked()), old)?;
    // A model may go on past the text, as the message does.
    let new = new.split_once(RULE).filter(|_| !old.contains(RULE)).map_or(&*new, |(text, _)| text);
    Ok((if new == "(empty)" { String::new() } else { kept_spacing(old, new) }, results))
}

/// The model's reply about a text, with its sums worked out by code, and their results.
pub fn with_sums(
    run: &mut Run,
    step: &Step,
    prompt: &FewShot,
    message: &str,
    old: &str,
) -> Flow<(String, String)> {
    let known = values(&format!("{message}\n{}", step.wish));
    let sampling = Sampling { max_tokens: 200 + old.len(), repeat_penalty: 0.0 };
    let mut new = run.write_on(prompt, &[Message::User(message)], "", sampling)?;
    // As a number is with its dialling code.
    let is_joined = |figure: &str| {
        known
            .iter()
            .filter_map(|it| figure.strip_prefix(it))
            .any(|rest| rest.len() > 3 && known.iter().any(|it| it == rest))
    };
    // A large figure that stands nowhere is one that the model worked out, so it is made to write the sum instead.
    let is_worked_out = |it: &Figure| {
        !known.contains(&it.value)
            && !is_joined(&it.value)
            && it.value.parse().is_ok_and(|it: f64| it > MAX_COUNTED)
    };
    if is_scaled(&step.evidence(), old, &new) {
        let results = values(&new).join(" ");
        return Ok((new, format!(" {results}")));
    }
    let draft = ratio(old, &new);
    if let Some(figure) = figures(&new).into_iter().find(is_worked_out).filter(|_| !new.contains(SUM_MARK)) {
        let prefill = format!("{}{SUM_MARK}", &new[..offset(&new, figure.written)]);
        new = format!("{prefill}{}", run.write_on(prompt, &[Message::User(message)], &prefill, sampling)?);
    }
    let mut results = String::new();
    while let Some((head, (sum, tail))) = new
        .split_once(SUM_MARK)
        .filter(|_| !old.contains(SUM_MARK))
        .and_then(|(head, rest)| Some((head, rest.split_once('}')?)))
    {
        // Made to write a sum for a figure that it has made up, a model makes up that too.
        if figures(sum).iter().all(|it| !known.contains(&it.value)) {
            return miss(not_given());
        }
        let result = sums::result(run, sum.trim())?;
        (new, results) = (format!("{head}{result}{tail}"), format!("{results} {result}"));
    }
    // Its figures and its sums are in different proportions, and neither is the request's.
    if draft.is_some() && ratio(old, &new) != draft && !is_scaled(&step.evidence(), old, &new) {
        return miss(text!(
            "I couldn't tell by how much to change the figures.",
            "Não percebi em quanto mudar os valores."
        ));
    }
    // Asked for bold as well, a model writes Markdown.
    Ok((if old.contains("**") { new } else { new.replace("**", "") }, results))
}

/// The proportions that a request may ask for: by a word, a number, a percentage, or one number for another.
fn proportions(request: &str, old: &[f64]) -> Vec<f64> {
    let given: Vec<f64> = numbers_in(request).iter().filter_map(|it| it.parse().ok()).collect();
    let own = |it: &f64| [*it, 1.0 / it, 1.0 + it / 100.0, 1.0 - it / 100.0];
    let between = given.iter().flat_map(|it| given.iter().chain(old).map(move |other| it / other));
    let by_word = PROPORTIONS.iter().filter(|(said, _)| said.occurs_in(&words(request))).map(|it| it.1);
    given.iter().flat_map(own).chain(between).chain(by_word).collect()
}

/// The one proportion in which several figures have changed.
fn ratio(old: &str, new: &str) -> Option<f64> {
    let [old, new] = [old, new].map(amounts);
    let ratios: Vec<_> =
        old.iter().zip(&new).filter(|(was, is)| was != is).map(|(was, is)| is / was).collect();
    let is_one = old.len() == new.len()
        && ratios.len() >= MIN_SCALED
        && ratios.iter().all(|it| is_close(*it, ratios[0]));
    is_one.then(|| ratios[0])
}

fn amounts(text: &str) -> Vec<f64> {
    values(text).iter().filter_map(|it| it.parse().ok()).collect()
}

fn is_close(one: f64, other: f64) -> bool {
    (one - other).abs() < 1e-9
}

/// Whether that is a proportion of the request's, which is then no slip of the model's.
fn is_scaled(request: &str, old: &str, new: &str) -> bool {
    ratio(old, new)
        .is_some_and(|it| proportions(request, &amounts(old)).iter().any(|asked| is_close(it, *asked)))
}

pub fn not_given() -> Text {
    text!(
        "That takes something which is in neither the request nor the document.",
        "Isso precisa de algo que não está no pedido nem no documento."
    )
}

/// Whether the lines are the same in another order, where none was to go.
pub fn is_only_rearranged(step: &Step, old: &str, new: &str) -> bool {
    is_rearranged(old, new) && !REMOVING.occurs_in(&words(step.wish))
}

/// The rewritten text, without the changes that nobody asked for. The model has made those that are `seconded` twice.
pub fn vetted(
    run: &mut Run,
    step: &Step,
    licence: Licence,
    old: &str,
    new: String,
    seconded: &[Piece],
) -> Flow<String> {
    let is_whole = licence.translates || licence.rewrites;
    if is_only_rearranged(step, old, &new) && !licence.corrects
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
    let (mut pieces, asked, mut doubts) = (pieces(old, &new), step.evidence(), 0);
    pieces.iter_mut().filter(|_| licence.corrects).for_each(Piece::drop_a_stutter);
    if pieces.iter().any(|it| it.leaves_a_blank(&asked)) && !old.contains('[') {
        return miss(not_given());
    }
    // Beside the line that was asked for, a model adds one of the text's own words.
    let is_new = |it: &&Piece| it.old.is_empty() && it.new.ends_with('\n') && !it.new.trim().is_empty();
    let has_one_named = pieces.iter().filter(is_new).any(|it| shares_a_word(&asked, &it.new));
    let is_padding =
        |it: &Piece| has_one_named && is_new(&it) && !shares_a_word(&asked, &it.new) && covers(old, &it.new);
    // A model that doesn't know how to change a line says it again.
    let is_an_echo = |it: &Piece| {
        let times = |text: &str| text.lines().filter(|line| *line == it.new.trim_end()).count();
        it.old.is_empty()
            && !it.new.trim().is_empty()
            && times(old) > 0
            && (times(old) < times(&new) || !licence.moves)
            && !COPYING.occurs_in(&words(step.wish))
    };
    let verdicts: Vec<_> = pieces
        .iter()
        .map(|it| {
            if it.is_a_change() && !is_an_echo(it) && !is_padding(it) {
                it.verdict(licence, &asked)
            } else {
                Verdict::Unasked
            }
        })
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
            // Both ways of asking mend a misspelling that they come across.
            Verdict::Doubtful
                if !licence.corrects
                    && run.lang == Lang::En
                    && piece.mends_a_word()
                    && !asked_lines.is_empty() =>
            {
                false
            }
            Verdict::Doubtful
                if seconded.contains(piece)
                    && (asked_lines.is_empty()
                        || piece.new.is_empty()
                        || shares_a_word(&asked, old.lines().nth(piece.line).unwrap_or_default())) =>
            {
                true
            }
            // Once what was named is done, a further change is the model's own idea.
            Verdict::Doubtful if !asked_lines.is_empty() && !is_beside() => false,
            Verdict::Doubtful if doubts <= MAX_DOUBTS => run.agrees(step.words, &described(piece, old))?,
            verdict => *verdict == Verdict::Asked,
        });
    }
    Ok(revised(&pieces, &is_kept))
}

pub fn described(Piece { old, new, line }: &Piece, text: &str) -> String {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_scaled_only_if_all_that_change_agree() {
        let old = "200 g, 2 eggs, 50 ml, 180 C";
        let doubled = |request| is_scaled(request, old, "400 g, 4 eggs, 100 ml, 180 C");
        assert!(doubled("double it") && !doubled("triple it"));
        let scaled = |new| is_scaled("for six, not 4", old, new);
        assert!(
            scaled("300 g, 3 eggs, 75 ml, 180 C")
                && !scaled("300 g, 3 eggs, 70 ml, 180 C")
                && !scaled("400 g, 4 eggs, 100 ml")
        );
    }
}
