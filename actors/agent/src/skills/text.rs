//! Putting text in a document, and changing what is there.

use std::ops::Range;

use ploy_ports::{Message, Sampling};
use ploy_runtime::model::Data;
use ploy_runtime::text;
use ploy_runtime::text::{Lang, Text};
use ploy_runtime::web::{Figure, figures, rank, values};
use ploy_runtime::words::clip;
use serde_json::json;

use super::{literal, sums};
use crate::matching::{copied, quotations, shares_a_word, unquoted};
use crate::prompts::{COMPOSE, DICTATION, EDIT, SCOPE};
use crate::run::{Flow, Run, miss};
use crate::step::{Done, Step, named};
use crate::window::document;

const MAX_DOCUMENT_CHARS: u32 = 90_000;
/// The model rewrites this much at a time, and this many such parts in a step.
const PART_BYTES: usize = 1_400;
const MAX_PARTS: usize = 8;
/// A figure up to this may be a count or a date, and no sum.
const MAX_COUNTED: f64 = 31.0;
/// Starts a sum in the model's text, as in `{= 2 + 3}`.
const SUM_MARK: &str = "{=";
const COMPOSING: Sampling = Sampling { max_tokens: 500, repeat_penalty: 0.3 };

/// The whole document, or a refusal: a part of it is never taken for the whole.
pub fn read(run: &mut Run) -> Flow<String> {
    let (mut whole, element) = (String::new(), document(&run.screen).map(|(number, _)| number));
    let mut from = 0;
    loop {
        let Data::Text(page) = &run.act("read_text", json!({ "element": element, "from": from }))?.data
        else {
            return miss(text!("I can't read this document.", "Não consigo ler este documento."));
        };
        if page.total > MAX_DOCUMENT_CHARS {
            return miss(too_long());
        }
        whole += &page.text;
        from = page.start + ploy_runtime::screen::READING_CHARS;
        if from >= page.total {
            return Ok(whole);
        }
    }
}

fn too_long() -> Text {
    text!(
        "The document is too long for this model to work on as a whole. Name the words to change, or use a larger model.",
        "O documento é longo demais para este modelo o tratar por inteiro. Indica as palavras a mudar, ou usa um modelo maior."
    )
}

pub fn dictate(run: &mut Run, step: &Step) -> Flow<Done> {
    let text = match literal::dictated(step.words) {
        Some(text) => text,
        None => {
            let reply = run.write(&DICTATION, step.words, 40 + step.words.len())?;
            let quoted = quotations(step.words).into_iter().map(|span| &step.words[span]);
            let text = quoted
                .into_iter()
                .find(|it| copied(&reply, it).is_some())
                .or(copied(step.words, unquoted(&reply)));
            match text.filter(|text| text.len() < step.words.len()) {
                Some(text) => text,
                None if reply == "none" => return compose(run, step),
                None => {
                    run.ask(&text!("What exactly should I write?", "O que devo escrever, ao certo?"), &[])?
                }
            }
        }
    };
    add(run, text)?;
    Ok(text!("I wrote {it}.", "Escrevi {it}.", it = named(text)).into())
}

pub fn compose(run: &mut Run, step: &Step) -> Flow<Done> {
    let language = if run.lang == Lang::Pt { "Português de Portugal" } else { "English" };
    let text =
        run.write_on(&COMPOSE, &[Message::User(&format!("{}\n({language})", step.words))], "", COMPOSING)?;
    let lines: Vec<_> = unquoted(&text).lines().map(str::trim_end).collect();
    add(run, &lines.join("\n"))?;
    Ok(text!("I wrote the text.", "Escrevi o texto.").into())
}

pub fn carry(run: &mut Run, step: &Step) -> Flow<Done> {
    add(run, step.result)?;
    Ok(text!("I wrote it in the document.", "Escrevi-o no documento.").into())
}

/// On a line of its own at the end, unless the step before has placed the caret.
fn add(run: &mut Run, text: &str) -> Flow<()> {
    let is_placed =
        run.last_call.is_some_and(|last| ["press_keys", "select_text"].contains(&last.raw.name.as_str()));
    let screen = run.screen.clone();
    let (element, held) = document(&screen).map_or((None, ""), |(number, it)| (Some(number), it.text()));
    if is_placed || held.trim().is_empty() {
        return run.act("type_text", json!({ "text": text, "element": element })).map(drop);
    }
    let whole = read(run)?;
    let end = whole.trim_end().len();
    replace(run, &whole, end..end, &format!("\n{text}"))
}

pub fn edit(run: &mut Run, step: &Step) -> Flow<Done> {
    let mut whole = read(run)?;
    if whole.trim().is_empty() {
        return dictate(run, step);
    }
    let mut changed = false;
    // From the last, so that the others stay where they are.
    for part in parts_meant(run, step, &whole)?.into_iter().rev() {
        let old = &whole[part.clone()];
        let new = rewritten(run, step, old)?;
        if new != old {
            replace(run, &whole, part.clone(), &new)?;
            whole.replace_range(part, &new);
            changed = true;
        }
    }
    if !changed {
        return miss(text!("I found nothing to change for that.", "Não encontrei nada a mudar para isso."));
    }
    Ok(text!("I changed the text.", "Alterei o texto.").into())
}

fn rewritten(run: &mut Run, step: &Step, old: &str) -> Flow<String> {
    let message = format!("{old}\n---\n{}", step.asked());
    let (known, sampling) = (values(&message), Sampling { max_tokens: 200 + old.len(), repeat_penalty: 0.0 });
    let mut new = run.write_on(&EDIT, &[Message::User(&message)], "", sampling)?;
    // A large figure that stands nowhere is one that the model worked out, so it is made to write the sum instead.
    let is_worked_out =
        |it: &Figure| !known.contains(&it.value) && it.value.parse().is_ok_and(|it: f64| it > MAX_COUNTED);
    if let Some(figure) = figures(&new).into_iter().find(is_worked_out).filter(|_| !new.contains(SUM_MARK)) {
        let prefill = format!("{}{SUM_MARK}", &new[..figure.written.as_ptr().addr() - new.as_ptr().addr()]);
        new = format!("{prefill}{}", run.write_on(&EDIT, &[Message::User(&message)], &prefill, sampling)?);
    }
    while let Some((head, (sum, tail))) = new
        .split_once(SUM_MARK)
        .filter(|_| !old.contains(SUM_MARK))
        .and_then(|(head, rest)| Some((head, rest.split_once('}')?)))
    {
        new = format!("{head}{}{tail}", sums::result(run, sum.trim())?);
    }
    let new = if new == "(empty)" { String::new() } else { kept_spacing(old, &new) };
    let lost = lost_lines(old, &new);
    let lines: Vec<_> = old.lines().collect();
    if new.is_empty() || lost.iter().all(|&at| shares_a_word(step.words, lines[at])) {
        return Ok(new);
    }
    let named =
        lost.iter().map(|&at| format!("line {} of {}, \"{}\"", at + 1, lines.len(), clip(lines[at], 120)));
    if run.agrees(step.words, &format!("remove {}", named.collect::<Vec<_>>().join(" and ")))? {
        return Ok(new);
    }
    let mut kept: Vec<_> = new.lines().collect();
    lost.into_iter().for_each(|at| kept.insert(at.min(kept.len()), lines[at]));
    Ok(kept.join("\n"))
}

/// The lines of which nothing is left in a shorter text. A model drops a title unasked, and when it is asked to
/// remove what isn't there, removes something else.
fn lost_lines(old: &str, new: &str) -> Vec<usize> {
    let filled = |text: &str| text.lines().filter(|line| !line.trim().is_empty()).count();
    let changed: Vec<_> = new.lines().filter(|line| old.lines().all(|it| it != *line)).collect();
    let is_left =
        |line: &str| new.lines().any(|it| it == line) || changed.iter().any(|it| shares_a_word(it, line));
    let lost = old.lines().enumerate().filter(|(_, line)| !line.trim().is_empty() && !is_left(line));
    let is_a_rewrite = changed.len() == new.lines().count();
    lost.map(|(at, _)| at).filter(|_| !is_a_rewrite && filled(new) < filled(old)).collect()
}

/// A model drops or adds spaces at the ends of lines, which nobody asked for.
fn kept_spacing(old: &str, new: &str) -> String {
    let own = |line: &str| {
        old.lines().find(|it| it.trim_end() == line.trim_end()).unwrap_or(line.trim_end()).to_owned()
    };
    new.lines().map(own).collect::<Vec<_>>().join("\n")
}

/// Runs of whole lines, without the white space around them.
fn parts(whole: &str) -> Vec<Range<usize>> {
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
    let mut parts = parts(whole);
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

pub fn replace(run: &mut Run, whole: &str, span: Range<usize>, new: &str) -> Flow<()> {
    let (old, new) = replacement(whole, span, new);
    let element = document(&run.screen).map(|(number, _)| number);
    run.act("replace_text", json!({ "old": old, "new": new, "element": element })).map(drop)
}

/// The fewest whole words around a change that stand only once in the document, and what they become.
fn replacement<'a>(whole: &'a str, span: Range<usize>, new: &str) -> (&'a str, String) {
    let old = &whole[span.clone()];
    let shared = |pairs: &mut dyn Iterator<Item = (char, char)>| {
        pairs.take_while(|(a, b)| a == b).map(|(it, _)| it.len_utf8()).sum()
    };
    let head: usize = shared(&mut old.chars().zip(new.chars()));
    let tail: usize = shared(&mut old[head..].chars().rev().zip(new[head..].chars().rev()));
    let (changed, new) = (span.start + head..span.end - tail, &new[head..new.len() - tail]);
    let Range { mut start, mut end } = changed;
    loop {
        start = whole[..start].trim_end().trim_end_matches(|it: char| !it.is_whitespace()).len();
        end =
            whole.len() - whole[end..].trim_start().trim_start_matches(|it: char| !it.is_whitespace()).len();
        let old = &whole[start..end];
        if whole.find(old) == whole.rfind(old) || old.len() == whole.len() {
            return (old, [&whole[start..changed.start], new, &whole[changed.end..end]].concat());
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_line_is_lost_only_if_nothing_stands_for_it() {
        let old = "Repairs\nCome on 14 March\nAnn";
        assert_eq!(lost_lines(old, "Come on 21 March\nAnn"), [0]);
        assert_eq!(lost_lines(old, "Obras\nCome on 14 March\nAnn"), [0; 0]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_replacement_stands_once_and_makes_just_the_change(before in "[aé \n]{0,12}", old in "[aé \n]{1,6}", new in "[aéb \n]{0,6}", after in "[aé \n]{0,12}") {
            let whole = format!("{before}{old}{after}");
            let (found, becomes) = replacement(&whole, before.len()..before.len() + old.len(), &new);
            prop_assert_eq!(whole.find(found), whole.rfind(found));
            prop_assert_eq!(whole.replacen(found, &becomes, 1), format!("{before}{new}{after}"));
        }

        #[test]
        fn the_parts_hold_every_word(lines in prop::collection::vec("[aé ]{0,400}", 0..20)) {
            let whole = lines.join("\n");
            let held = parts(&whole).into_iter().flat_map(|part| whole[part].split_whitespace());
            prop_assert!(held.eq(whole.split_whitespace()));
        }
    }
}
