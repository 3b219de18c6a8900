//! Putting text in a document: dictated, composed, or carried from an earlier step.

use ploy_ports::{Message, Sampling};
use ploy_runtime::phrases::Phrases;
use ploy_runtime::text;
use ploy_runtime::words::words;

use crate::document::{add, read, replace};
use crate::kinds::words_outside_quotes;
use crate::matching::{copied, quotations, same, unquoted};
use crate::prompts::{COMPOSE, DICTATION};
use crate::run::{Flow, Run};
use crate::skills::{answer, literal};
use crate::step::{Done, Step, named};

const COMPOSING: Sampling = Sampling { max_tokens: 500, repeat_penalty: 0.3 };
/// Gives nothing to write about.
static ONLY_SAVING: Phrases =
    Phrases::new("save (it|this|that|) (in|to|as), (guarda|grava) (isto|isso|o|) (em|no|como)");
static AT_THE_TOP: Phrases = Phrases::new(
    "(at|to|on|as) (the|a|) (very|) (top|start|beginning|first line|title|heading), no (inicio|topo|principio), na primeira linha",
);

pub fn dictate(run: &mut Run, step: &Step) -> Flow<Done> {
    let said = literal::dictated(step.wish).and_then(|text| copied(step.words, text));
    let text = match literal::dictated(step.words).or(said.filter(|text| text.len() < step.words.len())) {
        Some(text) => text,
        None => {
            let reply = run.write(&DICTATION, step.words, 40 + step.words.len())?;
            // A model takes the other wishes for further lines.
            let reply = if step.is_one_of_several && !step.words.contains(':') {
                reply.lines().next().unwrap_or_default().to_owned()
            } else {
                reply
            };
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
                None if reply == "none"
                    && quotations(step.wish).is_empty()
                    && !ONLY_SAVING.starts(&words(step.words)) =>
                {
                    return compose(run, step);
                }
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
    let whole = if AT_THE_TOP.occurs_in(&words_outside_quotes(&step.evidence().replace(text, ""))) {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_app_in_use_is_cut_from_a_dictation() {
        assert_eq!(
            ["tea in kate", "tea in Kent"].map(|it| without_the_app(it, "Kate")),
            ["tea", "tea in Kent"]
        );
    }
}
