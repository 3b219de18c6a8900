//! Putting text in a document or a file, and reading it.

use std::ops::Range;

use ploy_ports::{Message, Sampling};
use ploy_runtime::files::FileAnswer;
use ploy_runtime::model::Data;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::words::words;
use serde_json::json;

use super::{answer, literal};
use crate::kinds::words_outside_quotes;
use crate::matching::{copied, quotations, same, unquoted};
use crate::prompts::{COMPOSE, DICTATION};
use crate::run::{Flow, Run, miss};
use crate::step::{Done, Step, named};
use crate::window::document;

const MAX_DOCUMENT_CHARS: u32 = 90_000;
const COMPOSING: Sampling = Sampling { max_tokens: 500, repeat_penalty: 0.3 };
static AT_THE_TOP: Phrases =
    Phrases::new("(at|to|on|as) (the|a|) (very|) (top|start|beginning|first line|title|heading)");

/// A file that the skills work on in the place of a window's document.
#[derive(Clone)]
pub struct OpenFile {
    pub path: String,
    /// It has yet to be made.
    pub is_new: bool,
}

pub fn read_file(run: &mut Run, path: &str) -> Flow<String> {
    let (mut whole, mut from) = (String::new(), None);
    while whole.len() <= MAX_DOCUMENT_CHARS as usize {
        let Data::Files(answer) = &run.act("read_file", json!({ "path": path, "from": from }))?.data else {
            break;
        };
        let FileAnswer::Read(part) = &**answer else { break };
        (whole, from) = (whole + &part.text, part.next);
        if from.is_none() {
            return Ok(whole);
        }
    }
    miss(too_long())
}

/// The whole document, or a refusal: a part of it is never taken for the whole.
pub fn read(run: &mut Run) -> Flow<String> {
    if let Some(OpenFile { path, is_new }) = run.file.clone() {
        return if is_new { Ok(String::new()) } else { read_file(run, &path) };
    }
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

pub fn too_long() -> Text {
    text!(
        "The document is too long for this model to work on as a whole. Name the words to change, or use a larger model.",
        "O documento é longo demais para este modelo o tratar por inteiro. Indica as palavras a mudar, ou usa um modelo maior."
    )
}

pub fn dictate(run: &mut Run, step: &Step) -> Flow<Done> {
    let said = literal::dictated(step.wish).and_then(|text| copied(step.words, text));
    let text = match literal::dictated(step.words).or(said.filter(|text| text.len() < step.words.len())) {
        Some(text) => text,
        None => {
            let reply = run.write(&DICTATION, step.words, 40 + step.words.len())?;
            let lines: Option<Vec<_>> =
                reply.lines().map(|line| copied(step.words, unquoted(line))).collect();
            if let Some(lines) = lines.filter(|lines| lines.len() > 1) {
                add(run, &lines.join("\n"))?;
                return Ok(text!("I wrote {it}.", "Escrevi {it}.", it = named(&lines.join(", "))).into());
            }
            let quoted = quotations(step.words).into_iter().map(|span| &step.words[span]);
            let text = quoted
                .into_iter()
                .find(|it| copied(&reply, it).is_some())
                .or(copied(step.words, unquoted(&reply)))
                .or(reported(step.words, &reply));
            match text.filter(|text| text.len() < step.words.len()) {
                Some(text) => text,
                None if !step.result.is_empty() && !step.earlier().is_empty() => return carry(run, step),
                None if reply == "none" && quotations(step.wish).is_empty() => return compose(run, step),
                None => {
                    run.ask(&text!("What exactly should I write?", "O que devo escrever, ao certo?"), &[])?
                }
            }
        }
    };
    let mut quoted = quotations(step.words).into_iter().map(|span| &step.words[span]);
    let is_exact = literal::dictated(step.words).is_some();
    let bare = if is_exact { text } else { without_the_app(text, &run.screen.app.app.name) };
    let text = quoted.find(|it| same(it, text)).unwrap_or(bare);
    let whole = if AT_THE_TOP.occurs_in(&words_outside_quotes(&step.wish.replace(text, ""))) {
        read(run)?
    } else {
        String::new()
    };
    match whole.len() - whole.trim_start().len() {
        start if start < whole.len() => replace(run, &whole, start..start, &format!("{text}\n"))?,
        _ => add(run, text)?,
    }
    Ok(text!("I wrote {it}.", "Escrevi {it}.", it = named(text)).into())
}

/// A model takes "in Mousepad" for part of what is dictated.
fn without_the_app<'a>(text: &'a str, app: &str) -> &'a str {
    let mut cuts = [" in ", " into ", " no ", " na "].into_iter().filter_map(|word| text.rsplit_once(word));
    cuts.find(|(_, name)| same(name, app)).map_or(text, |(own, _)| own)
}

/// What follows "that", if the model has only reworded its start.
fn reported<'a>(request: &'a str, reply: &str) -> Option<&'a str> {
    let (_, rest) = request.split_once(" that ").or(request.split_once(" que "))?;
    let (own, said) = (words(rest), words(reply));
    (own.iter().rev().zip(said.iter().rev()).take_while(|(a, b)| a == b).count() >= 3).then_some(rest.trim())
}

pub fn compose(run: &mut Run, step: &Step) -> Flow<Done> {
    let language = answer::language(run);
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
    if let Some(OpenFile { path, .. }) = run.file.clone() {
        let whole = read(run)?;
        run.file = Some(OpenFile { path: path.clone(), is_new: false });
        return match whole.trim_end().len() {
            0 => run.act("write_file", json!({ "path": path, "text": format!("{text}\n") })).map(drop),
            end => replace(run, &whole, end..end, &format!("\n{text}")),
        };
    }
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

pub fn replace(run: &mut Run, whole: &str, span: Range<usize>, new: &str) -> Flow<()> {
    let (old, new) = replacement(whole, span, new);
    replace_phrase(run, old, &new, false)
}

pub fn replace_phrase(run: &mut Run, old: &str, new: &str, all: bool) -> Flow<()> {
    let (element, all) = (document(&run.screen).map(|(number, _)| number), all.then_some(true));
    match &run.file {
        Some(OpenFile { path, .. }) => {
            run.act("edit_file", json!({ "path": path, "old": old, "new": new, "all": all }))
        }
        None => run.act("replace_text", json!({ "old": old, "new": new, "all": all, "element": element })),
    }
    .map(drop)
}

pub fn replace_in_file(run: &mut Run, path: &str, whole: &str, span: Range<usize>, new: &str) -> Flow<()> {
    let (old, new) = replacement(whole, span, new);
    run.act("edit_file", json!({ "path": path, "old": old, "new": new })).map(drop)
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
    // An item takes its place in a word processor's list only from the end of the item before it.
    let above =
        whole[..changed.start].strip_suffix('\n').and_then(|it| it.lines().next_back()).unwrap_or_default();
    let is_an_item = |line: &str| {
        line.split_once(' ').is_some_and(|(mark, _)| !mark.is_empty() && !mark.contains(char::is_alphabetic))
    };
    if let Some(item) =
        new.strip_suffix('\n').filter(|it| changed.is_empty() && is_an_item(it) && is_an_item(above))
        && whole[..changed.start].ends_with(&format!("{above}\n"))
        && whole.find(above) == whole.rfind(above)
    {
        return (above, format!("{above}\n{item}"));
    }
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
    fn only_the_app_in_use_is_cut_from_a_dictation() {
        assert_eq!(
            ["tea in kate", "tea in Kent"].map(|it| without_the_app(it, "Kate")),
            ["tea", "tea in Kent"]
        );
    }

    #[test]
    fn a_new_item_is_put_after_the_one_above_it() {
        let whole = "• a\n• b\nEnd";
        assert_eq!(replacement(whole, 0..whole.len(), "• a\n• b\n• c\nEnd"), ("• b", "• b\n• c".into()));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_replacement_stands_once_and_makes_just_the_change(before in "[aé \n-]{0,12}", old in "[aé \n]{1,6}", new in "[aéb \n-]{0,6}", after in "[aé \n]{0,12}") {
            let whole = format!("{before}{old}{after}");
            let (found, becomes) = replacement(&whole, before.len()..before.len() + old.len(), &new);
            prop_assert_eq!(whole.find(found), whole.rfind(found));
            prop_assert_eq!(whole.replacen(found, &becomes, 1), format!("{before}{new}{after}"));
        }
    }
}
