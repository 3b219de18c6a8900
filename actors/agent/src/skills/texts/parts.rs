//! Finding the part of a document that a step means. The model names it among numbered lines, and code holds
//! that against the request.

use std::ops::Range;

use ploy_ports::{Message, Sampling};
use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::style::Caret;
use ploy_runtime::screen::{Element, UNCOUNTED};
use ploy_runtime::text;
use ploy_runtime::web::{best_passages, sentences};
use ploy_runtime::words::{clip, words};

use crate::document::Document;
use crate::kinds::words_outside_quotes;
use crate::matching::{copied, mentions, quotations, shares_a_word, span, stands_alone, unquoted};
use crate::prompts::{FIRST, FITS, PART};
use crate::run::{Flow, Run, SHORT, miss};
use crate::step::{Step, named};

const SHOWN_LINES: usize = 30;
const LINE_CHARS: usize = 70;
/// A document of up to this much may be shown whole.
const WHOLE_BYTES: usize = 1_200;
const WORDS: &str = "words \"";
const PROSE_WORDS: usize = 5;
/// A model leans to a title, so only this much belief in one counts.
const SURE_OF_A_TITLE: f32 = 0.9;
pub const MAX_PLACES: usize = 20;
/// A wish with these words tells a part by what it says.
static BY_CONTENT: Phrases = Phrases::new(
    "about, mention(s|ing), contain(s|ing), regarding, concerning, that says, saying, sobre, que (fala|diz|menciona|refere)",
);
/// A wish with these tells it by where it is.
static BY_PLACE: Phrases = Phrases::new(
    "first, second, third, fourth, fifth, last, final, top, bottom, title, heading, signature, greeting, \
     (line|paragraph)(s|) (1|2|3|4|5|6|7|8|9)",
);

static PLACES: Phrases =
    Phrases::new("linha(s|), paragrafo(s|), frase(s|), ultim(o|a)(s|), primeir(o|a)(s|)");

static THE_SELECTION: Phrases = Phrases::new("select(ed|ion), selecionad(o|a)(s|), selecao");
static SELECTING_ALL: Phrases = Phrases::new("(ctrl|cmd) a, select (all|everything), seleciona tudo");
/// These point at the selection, unless the request names the whole.
static POINTING: Phrases = Phrases::new("this, these, isto, disto, nisto, est(e|a)(s|), dest(e|a)(s|)");
static THE_WHOLE: Phrases = Phrases::new(
    "document(o|), file, note, letter, page, list(a|), sheet, all, whole, every(thing|where|), ficheiro, nota, carta, \
     pagina, folha, tudo, tod(o|a)(s|)",
);

static OF_ANY_TEXT: Phrases = Phrases::new(
    "text, document, list, letter, note(s|), file, page, paragraph, line, message, email, section",
);
static SENTENCE: Phrases = Phrases::new("sentence(s|), frase(s|)");

static OTHERS: Phrases = Phrases::new("except, rest, everything, all, after, before, from, and the");
static ONE_PART: Phrases = Phrases::new("line, paragraph, sentence, title, heading");
static SEVERAL: Phrases = Phrases::new("each, every, all, both, and the, rest, other");

static FEW_WORDS: Phrases =
    Phrases::new("the (date|word|words|phrase|price|amount|time|figure|value|phone number|deadline)");
static WHOLE_LINES: Phrases =
    Phrases::new("line(s|), paragraph(s|), sentence(s|), title, heading, cent(re|er), align");
/// A line of prose is none of these, though it may hold one.
static NAMES: Phrases = Phrases::new(
    "(name|title|date|price|amount|time|number|word|term|figure|value|place)(s|), address(es|), email",
);
static LONG_PARTS: Phrases =
    Phrases::new("(line|paragraph|sentence|section|part)(s|), cent(re|er), align, text");

pub fn unclear<T>() -> Flow<T> {
    miss(text!("I couldn't tell which part you mean.", "Não percebi a que parte te referes."))
}

pub fn is_by_content(step: &Step) -> bool {
    BY_CONTENT.occurs_in(&words(&step.evidence()))
}

/// Whether the step is about what the person has selected.
pub fn is_of_the_selection(run: &Run, step: &Step) -> bool {
    let own = words(step.words);
    // The request's own "select all" has been done.
    let is_all = |field: &Element| field.selected as usize >= field.text().trim_end().chars().count();
    !run.has_selected
        && run.screen.focused().is_some_and(|it| it.selected > 0)
        && (THE_SELECTION.occurs_in(&words(&step.evidence()))
            || SELECTING_ALL.occurs_in(&own) && run.screen.focused().is_some_and(is_all)
            || POINTING.occurs_in(&own) && !THE_WHOLE.occurs_in(&own))
}

/// Where in a document's text that selection is, if the step is about it.
pub fn selection(run: &Run, step: &Step, whole: &str) -> Flow<Option<Range<usize>>> {
    let Some(field) = run
        .screen
        .focused()
        .filter(|_| matches!(run.document, Document::Window) && is_of_the_selection(run, step))
    else {
        return Ok(None);
    };
    field
        .caret
        .as_ref()
        .and_then(|caret| locate(caret, field.selected, whole))
        .map_or_else(unclear, |span| Ok(Some(span)))
}

/// A look tells only a selection's first characters, those before it in its line, and its length.
fn locate(caret: &Caret, count: u32, whole: &str) -> Option<Range<usize>> {
    let is_first = |at: usize| at == 0 || whole[..at].ends_with('\n');
    let lead = format!("{}{}", caret.before, caret.selected);
    // With fewer characters before it than a look would tell, those are all that there are.
    let is_cut = caret.before.chars().count() >= Caret::CHARS as usize / 2;
    let mut found = whole.match_indices(&lead).map(|(at, _)| at).filter(|&at| is_cut || is_first(at));
    let start = found.next().filter(|_| count != UNCOUNTED && found.next().is_none())? + caret.before.len();
    if count as usize <= caret.selected.encode_utf16().count() {
        return Some(start..start + caret.selected.len());
    }
    // A word processor doesn't count the breaks between its paragraphs.
    let mut counted = whole[start..].char_indices().filter(|(_, it)| caret.style.is_none() || *it != '\n');
    counted.nth(count as usize - 1).map(|(at, last)| start..start + at + last.len_utf8())
}

/// The model's lines, such as `line 1 -> Bold`. Left to itself, it takes a whole line for a few words in it.
pub fn named_with_formats(run: &mut Run, step: &Step, whole: &str) -> Flow<String> {
    let ask = |run: &mut Run, start: &str| {
        let lines = numbered_within(
            whole,
            step.words,
            start.starts_with(WORDS) || SENTENCE.occurs_in(&words(step.words)),
        );
        let (message, sampling) =
            (format!("{lines}\n{}", step.asked()), Sampling { max_tokens: SHORT, repeat_penalty: 0.0 });
        Ok(format!("{start}{}", run.write_on(&PART, &[Message::User(&message)], start, sampling)?))
    };
    if let Some(quoted) = only_quoted(step, whole) {
        let reply = ask(run, &format!("{WORDS}{quoted}\" ->"))?;
        return Ok(reply.lines().next().unwrap_or_default().replacen("\" ->", "\" -> ", 1));
    }
    let reply = ask(run, if is_of_words(step) { WORDS } else { "" })?;
    let is_prose = |part: &str| {
        let line = places(whole, part).ok().and_then(|it| it.first().cloned()).map_or("", |it| &whole[it]);
        part.starts_with("line") && line.ends_with('.') && words(line).len() >= PROSE_WORDS
    };
    let wish = words(step.wish);
    let is_of_a_name = NAMES.occurs_in(&wish) && !LONG_PARTS.occurs_in(&wish);
    if is_of_a_name
        && reply.lines().filter_map(|line| line.split_once(" -> ")).any(|(part, _)| is_prose(part))
    {
        ask(run, WORDS)
    } else {
        Ok(reply)
    }
}

/// The words of the text that are all that a step is about, since it quotes them and speaks of no other part.
fn only_quoted<'a>(step: &Step, whole: &'a str) -> Option<&'a str> {
    let [quoted] = &quotations(step.words)[..] else { return None };
    let (quoted, rest) = (&step.words[quoted.clone()], words_outside_quotes(step.wish));
    let is_all = !WHOLE_LINES.occurs_in(&rest) && !BY_PLACE.occurs_in(&rest) && !OTHERS.occurs_in(&rest);
    copied(whole, quoted).filter(|it| is_all && step.wish.contains(quoted) && !it.contains('"'))
}

/// Whether a wish is about one part alone, as "centre that line" is.
pub fn is_of_one(wish: &str) -> bool {
    let own = words(wish);
    ONE_PART.occurs_in(&own) && has_no_plural(wish)
}

/// Whether a step is about one thing, which it doesn't tell by its place.
pub fn is_singular(step: &Step) -> bool {
    has_no_plural(step.wish) && !step.wish.contains(" and ") && !is_by_place(step)
}

fn has_no_plural(wish: &str) -> bool {
    let own = words(wish);
    let is_a_plural =
        |word: &String| word.len() > 3 && word.ends_with('s') && !word.ends_with("ss") && word != "italics";
    !SEVERAL.occurs_in(&own) && !own.iter().any(is_a_plural) && !wish.contains(',')
}

fn is_of_words(step: &Step) -> bool {
    let wish = words(step.wish);
    FEW_WORDS.occurs_in(&wish)
        && !WHOLE_LINES.occurs_in(&wish)
        && !step.wish.contains(", ")
        && !SENTENCE.occurs_in(&words(step.words))
}

pub fn is_by_place(step: &Step) -> bool {
    BY_PLACE.occurs_in(&words(step.wish)) && !is_by_content(step)
}

/// Whether the text has what a place is counted in, as in "the last line of the recipe".
pub fn has_the_place(step: &Step, whole: &str) -> bool {
    step.wish.rsplit_once(" of the ").is_none_or(|(_, within)| {
        OF_ANY_TEXT.ends(&words(within))
            || shares_a_word(whole, within)
            || step.words != step.wish && shares_a_word(whole, &PLACES.blank(words(step.words)).join(" "))
    })
}

/// The one sentence that has a word of the step, if the model takes it for the one meant. It miscounts lines.
pub fn by_words(run: &mut Run, step: &Step, whole: &str) -> Flow<Option<Range<usize>>> {
    let found: Vec<_> =
        sentences(whole).into_iter().filter(|it| shares_a_word(&step.evidence(), it)).collect();
    let [only] = found[..] else { return Ok(None) };
    Ok(fits(run, step, only)?.then(|| span(whole, only)))
}

/// The [`places`] of a part, each [`narrowed`].
pub fn meant(run: &mut Run, step: &Step, whole: &str, part: &str) -> Flow<Vec<Range<usize>>> {
    let mut all = places(whole, part)?;
    // Where the request lists the lines, one between them that it has no word of is a miscount.
    if all.iter().filter(|&it| copied(step.words, &whole[it.clone()]).is_some()).count() > 1 {
        all.retain(|it| shares_a_word(&step.evidence(), &whole[it.clone()]));
    }
    let each = all.into_iter().map(|place| narrowed(run, step, whole, place));
    Ok(each.collect::<Flow<Vec<_>>>()?.concat())
}

/// Of a paragraph, only the sentences that a step means, if it speaks of a sentence.
pub fn narrowed(run: &mut Run, step: &Step, whole: &str, place: Range<usize>) -> Flow<Vec<Range<usize>>> {
    let all = sentences(&whole[place.clone()]);
    if all.len() < 2 || !SENTENCE.occurs_in(&words(step.words)) || is_by_place(step) {
        return Ok(vec![place]);
    }
    let mut meant: Vec<_> = all.iter().filter(|it| mentions(&step.evidence(), it)).collect();
    if meant.is_empty() {
        let lines: Vec<_> = all.iter().map(|it| clip(it, 2 * LINE_CHARS)).collect();
        meant.extend(run.among(step, &lines, &lines)?.map(|(index, _)| &all[index]));
    }
    Ok(if meant.len() == all.len() {
        vec![place]
    } else {
        meant.into_iter().map(|it| span(whole, it)).collect()
    })
}

fn filled_lines(whole: &str) -> Vec<&str> {
    whole.lines().filter(|line| !line.trim().is_empty()).collect()
}

/// The start of each line. Of a long document, the first and the last, and those that bear on the request.
pub fn numbered(whole: &str, request: &str) -> String {
    numbered_within(whole, request, SENTENCE.occurs_in(&words(request)))
}

/// Words or a sentence may stand anywhere in a line, so for those a short document is shown whole.
fn numbered_within(whole: &str, request: &str, is_for_less: bool) -> String {
    let line_chars = if is_for_less && whole.len() <= WHOLE_BYTES { WHOLE_BYTES } else { LINE_CHARS };
    let (lines, telling) = (filled_lines(whole), best_passages(request, whole, 600));
    let is_shown = |&index: &usize| {
        index < SHOWN_LINES - 5
            || index + 5 >= lines.len()
            || sentences(lines[index]).iter().any(|it| telling.contains(it))
    };
    let glimpse = |line: &str| {
        let rest = line.char_indices().nth(line_chars).map_or("", |(at, _)| &line[at..]);
        clip(line, if shares_a_word(request, rest) { 6 * line_chars } else { line_chars })
    };
    let shown = (0..lines.len()).filter(is_shown).map(|it| format!("{}. {}", it + 1, glimpse(lines[it])));
    shown.collect::<Vec<_>>().join("\n")
}

/// The bytes that `all`, `line 2`, `lines 2-4`, `sentence "…"` or `words "…"` means.
pub fn places(whole: &str, part: &str) -> Flow<Vec<Range<usize>>> {
    let (kind, rest) = part.split_once(' ').unwrap_or((part, ""));
    let (lines, span) = (filled_lines(whole), |it: &str| span(whole, it));
    let of_lines = |numbers: &str| {
        let line = |number: &str| lines.get(number.trim().parse::<usize>().ok()?.checked_sub(1)?);
        let (first, last) = numbers.split_once('-').unwrap_or((numbers, numbers));
        Some(span(line(first)?).start..span(line(last)?).end).filter(|span| !span.is_empty())
    };
    let places: Vec<_> = match kind {
        "all" => Vec::from_iter(of_lines(&format!("1-{}", lines.len()))),
        "line" | "paragraph" if unquoted(rest) != rest => {
            Vec::from_iter(lines.iter().copied().find(|it| copied(it, unquoted(rest)).is_some()).map(span))
        }
        "line" | "lines" | "paragraph" => {
            rest.split(',').flat_map(|it| it.split(" and ")).filter_map(of_lines).collect()
        }
        "sentence" => {
            let found = sentences(whole).into_iter().find(|it| copied(it, unquoted(rest)).is_some());
            Vec::from_iter(found.map(span))
        }
        _ => {
            let phrase = unquoted(if kind.starts_with("word") { rest } else { part });
            let Some(phrase) = copied(whole, phrase) else {
                return miss(text!(
                    "The document has no {it}.",
                    "O documento não tem {it}.",
                    it = named(phrase)
                ));
            };
            whole.matches(phrase).map(span).filter(|it| stands_alone(whole, it)).collect()
        }
    };
    if (1..=MAX_PLACES).contains(&places.len()) { Ok(places) } else { unclear() }
}

/// Some lines without a sentence at either end, if those between are no sentences. A model takes in a list's neighbours.
pub fn only_items(whole: &str, place: Range<usize>) -> Range<usize> {
    let (lines, is_prose) =
        (filled_lines(&whole[place.clone()]), |line: &&str| line.trim_end().ends_with(['.', ':']));
    let [first, inner @ .., last] = &lines[..] else { return place };
    match inner {
        [second, .., second_last] if !inner.iter().any(is_prose) => {
            let [first, last] = [(first, second), (last, second_last)]
                .map(|(end, next)| if is_prose(end) { next } else { end });
            span(whole, first).start..span(whole, last).end
        }
        _ => place,
    }
}

/// Whether the step means a text: by its words, or else by the model's judgement of that text alone.
pub fn is_meant(run: &mut Run, step: &Step, text: &str) -> Flow<bool> {
    Ok(shares_a_word(&step.evidence(), text) || fits(run, step, text)?)
}

/// Whether the one line above a list is an item of it. A model takes any list's first line for a title.
pub fn lacks_its_first_item(run: &mut Run, step: &Step, above: &str, items: &str) -> Flow<bool> {
    let Some(line) =
        above.strip_suffix('\n').filter(|it| !it.is_empty() && !it.contains('\n') && !it.ends_with(':'))
    else {
        return Ok(false);
    };
    let some: Vec<_> =
        [line].into_iter().chain(items.lines().take(3)).map(|it| clip(it, LINE_CHARS)).collect();
    Ok(line.starts_with(char::is_lowercase)
        || !shares_a_word(&step.evidence(), line) && {
            let (index, belief) = run.choose(&FIRST, &some.join("\n"), "", &["item", "title"])?;
            index == 0 || belief < SURE_OF_A_TITLE
        })
}

fn fits(run: &mut Run, step: &Step, text: &str) -> Flow<bool> {
    let description = step.wish.split_once(' ').map_or(step.wish, |(_, rest)| rest);
    let message = format!("Description: {description}\nText: {}", clip(text, 300));
    run.pick(&FITS, &message, &[("yes", true), ("no", false)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_leaves_out_the_sentences_around_it() {
        let items = |whole: &'static str| &whole[only_items(whole, 0..whole.len())];
        assert_eq!(items("Bring:\ntea\njam\nfigs\nSee you."), "tea\njam\nfigs");
        assert_eq!(items("Mix.\nBake.\nCool.\nEat."), "Mix.\nBake.\nCool.\nEat.");
    }

    #[test]
    fn a_selection_is_found_by_what_stands_before_it_and_by_its_length() {
        let whole = format!("tea\njam, tea\n{}\nend", "é".repeat(60));
        let found = |before: &str, selected: &str, count| {
            locate(&Caret { before: before.into(), selected: selected.into(), style: None }, count, &whole)
        };
        assert_eq!([found("", "tea", 3), found("jam, ", "tea", 3)], [Some(0..3), Some(9..12)]);
        assert_eq!(found("", &"é".repeat(48), 62), Some(13..135));
        assert_eq!([found("", "rice", 4), found("", "tea", UNCOUNTED)], [None, None]);
    }

    #[test]
    fn a_quotation_is_the_part_unless_it_only_points_to_one() {
        let part =
            |words| only_quoted(&Step { words, wish: words, ..Step::default() }, "Come early. Bring tea.");
        assert_eq!(part("make \"bring tea\" bold"), Some("Bring tea"));
        assert_eq!(
            ["centre the line with \"tea\"", "make \"jam\" bold", "bold all but \"tea\""].map(part),
            [None; 3]
        );
    }

    #[test]
    fn a_wish_is_of_one_part_only_in_the_singular() {
        assert!(is_of_one("centre the line") && is_of_one("put the title in italics"));
        assert!(
            !["centre the lines", "centre the title and the date", "indent each paragraph"]
                .into_iter()
                .any(is_of_one)
        );
    }
}
