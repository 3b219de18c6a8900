//! Comparisons and conditions over a text. The model says which figure is which, and whether an entry has a feature.
//! Code compares and counts.

use std::cmp::Ordering;
use std::ops::ControlFlow;

use ploy_ports::{Message, Sampling};
use ploy_runtime::web::{best_passages, sentences};
use ploy_runtime::words::clip;

use crate::amounts::{Amount, amounts};
use crate::criteria::{Criteria, Wanted};
use crate::listings::{Entry, Figure, listings};
use crate::matching::{covers, same};
use crate::order::with_each_weekday;
use crate::prompts::{AMOUNTS, CRITERIA, HOLDS, MEASURE};
use crate::run::{Flow, Run, SHORT};

const MAX_LISTINGS: usize = 2;
/// The most entries that are asked about a feature, at about a second each.
const MAX_ASKED: usize = 40;
const MAX_TOLD: usize = 12;
const PROSE_CHARS: usize = 1_200;
const BRIEF: Sampling = Sampling { max_tokens: SHORT, repeat_penalty: 0.0 };

/// What a text gave.
pub enum Compared {
    Answer(String),
    /// It has the things, but none that fits, or too many to go through.
    NoneFits,
    /// It has nothing to compare, and may still state the answer.
    Nothing,
}

/// Nothing, if the question compares nothing.
pub fn criteria(run: &mut Run, question: &str) -> Flow<Option<Criteria>> {
    let asked = clip(question, 600);
    let reply = run.write(&CRITERIA, &asked, SHORT)?;
    let criteria = Criteria::read(&reply, question);
    if !criteria.as_ref().is_some_and(|it| it.names_what_was_not_named(question)) {
        return Ok(criteria);
    }
    let start = format!("{}\nwhere", reply.lines().next().unwrap_or_default());
    let rest = run.write_on(&CRITERIA, &[Message::User(&asked)], &start, BRIEF)?;
    Ok(Criteria::read(&format!("{start} {rest}"), question).map(|it| Criteria { between: Vec::new(), ..it }))
}

pub fn in_text(
    run: &mut Run,
    criteria: &Criteria,
    question: &str,
    title: &str,
    text: &str,
) -> Flow<Compared> {
    let features = criteria.features_under(title);
    let mut measures: Vec<_> = criteria.limits.iter().map(|it| it.measure.as_str()).collect();
    match &criteria.wanted {
        Wanted::End(_, measure) => measures.push(measure),
        // Nothing tells that a list is of the things that are asked about.
        _ if measures.is_empty() && features.is_empty() => return Ok(Compared::Nothing),
        _ => {}
    }
    let is_named = |entry: &Entry| {
        criteria.between.is_empty() || criteria.between.iter().any(|it| covers(&entry.text, it))
    };
    for mut entries in listings(text, question).into_iter().take(MAX_LISTINGS) {
        entries.retain(is_named);
        if entries.len() >= criteria.between.len().max(2)
            && let Some(labels) = labels(run, &entries, &measures)?
        {
            return choose(run, criteria, &features, entries, &labels);
        }
    }
    if measures.is_empty() || !criteria.between.is_empty() {
        return Ok(Compared::Nothing);
    }
    let entries = in_prose(run, &best_passages(question, text, PROSE_CHARS), &measures)?;
    let labels: Vec<_> = measures.into_iter().map(str::to_owned).collect();
    if entries.len() < 2 { Ok(Compared::Nothing) } else { choose(run, criteria, &features, entries, &labels) }
}

/// The label of each measure, unless the entries lack one.
fn labels(run: &mut Run, entries: &[Entry], measures: &[&str]) -> Flow<Option<Vec<String>>> {
    let is_usual = |it: &&Figure| {
        2 * entries.iter().filter(|entry| entry.amount(&it.label).is_some()).count() > entries.len()
    };
    let samples = entries.iter().map(|entry| entry.figures.iter().filter(is_usual).collect::<Vec<_>>());
    let sample = samples.rev().max_by_key(Vec::len).unwrap_or_default();
    let shown: Vec<_> = sample.iter().map(|it| it.shown.as_str()).chain(["none"]).collect();
    let mut labels = Vec::new();
    for measure in measures {
        let index = match sample.iter().position(|it| same(&it.label, measure)) {
            Some(index) => index,
            None if sample.is_empty() => return Ok(None),
            None => {
                let message = format!("{}\nMeasure: {measure}", shown[..sample.len()].join("\n"));
                nearest(&run.write(&MEASURE, &message, SHORT)?, &shown)
            }
        };
        let Some(figure) = sample.get(index) else { return Ok(None) };
        labels.push(figure.label.clone());
    }
    Ok(Some(labels))
}

/// The model gives a whole line, or only its figure. The last line stands for any other reply.
fn nearest(reply: &str, lines: &[&str]) -> usize {
    let mut holding = (0..lines.len()).filter(|&at| !reply.is_empty() && lines[at].contains(reply));
    let only = holding.next().filter(|_| holding.next().is_none());
    lines.iter().position(|line| same(line, reply)).or(only).unwrap_or(lines.len() - 1)
}

/// `labels` are those of the limits, and then the order's.
fn choose(
    run: &mut Run,
    criteria: &Criteria,
    features: &[&str],
    mut entries: Vec<Entry>,
    labels: &[String],
) -> Flow<Compared> {
    entries.retain(|entry| {
        labels.iter().all(|label| entry.amount(label).is_some())
            && criteria
                .limits
                .iter()
                .zip(labels)
                .all(|(limit, label)| entry.amount(label).is_some_and(|it| limit.admits(it)))
    });
    let end = if let Wanted::End(end, _) = criteria.wanted { Some(end) } else { None };
    let value =
        |entry: &Entry| end.and(labels.last()).and_then(|it| entry.amount(it)).map_or(0.0, Amount::value);
    entries.sort_by(|one, other| {
        let rising = value(one).total_cmp(&value(other));
        if end == Some(Ordering::Greater) { rising.reverse() } else { rising }
    });
    let mut fitting: Vec<&Entry> = Vec::new();
    for (asked, entry) in entries.iter().enumerate() {
        if fitting.first().is_some_and(|best| value(best) != value(entry)) {
            break;
        } else if asked == MAX_ASKED && !features.is_empty() {
            return Ok(Compared::NoneFits);
        } else if has_all(run, entry, features)? {
            fitting.push(entry);
        }
    }
    let told = |part: fn(&Entry) -> &str, between: &str| {
        let more = (fitting.len() > MAX_TOLD).then_some("…");
        fitting.iter().take(MAX_TOLD).map(|it| part(it)).chain(more).collect::<Vec<_>>().join(between)
    };
    Ok(match criteria.wanted {
        // The list may be of something else.
        _ if fitting.is_empty() && labels.is_empty() => Compared::Nothing,
        _ if fitting.is_empty() => Compared::NoneFits,
        Wanted::Count => Compared::Answer(format!("{}: {}", fitting.len(), told(|it| &it.name, ", "))),
        _ => Compared::Answer(told(|it| &it.text, "\n")),
    })
}

fn has_all(run: &mut Run, entry: &Entry, features: &[&str]) -> Flow<bool> {
    for feature in features {
        let message = format!("{}\nCondition: {feature}", with_each_weekday(&entry.text));
        if run.choose(&HOLDS, &message, "", &["yes", "no"])?.0 != 0 {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The things that the model finds in running text, each with the sentence that bears its figure out.
fn in_prose(run: &mut Run, passage: &str, measures: &[&str]) -> Flow<Vec<Entry>> {
    let mut entries: Vec<Entry> = Vec::new();
    for measure in measures {
        let reply = run.write(&AMOUNTS, &format!("{passage}\n---\nMeasure: {measure}"), 2 * SHORT)?;
        for (name, shown) in reply.lines().filter_map(|line| line.rsplit_once(": ")) {
            let name = name.trim_start_matches("- ");
            let Some((amount, sentence)) = borne_out(shown, passage, name) else { continue };
            let figure = Figure { label: (*measure).to_owned(), shown: shown.to_owned(), amount };
            match entries.iter_mut().find(|it| it.name == name) {
                Some(entry) => entry.figures.push(figure),
                None => entries.push(Entry {
                    name: name.into(),
                    text: format!("{name}, {shown}: {sentence}"),
                    figures: vec![figure],
                    is_a_row: false,
                }),
            }
        }
    }
    Ok(entries)
}

/// A named thing's figure, as written and as an amount, and the sentence that has it. Under a title that names the
/// thing, that sentence needn't.
pub fn figure_of<'a>(
    run: &mut Run,
    thing: &str,
    measure: &str,
    title: &str,
    passage: &'a str,
) -> Flow<Option<(String, Amount, &'a str)>> {
    let message = format!("{title}\n{passage}\n---\nMeasure: {measure}");
    let mut one_line =
        |text: &str| if text.contains('\n') { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    let (reply, _) =
        run.draft(&AMOUNTS, &[Message::User(&message)], &format!("{thing}:"), BRIEF, &mut one_line)?;
    let shown = reply.lines().next().unwrap_or_default();
    let found = borne_out(shown, passage, if covers(title, thing) { "" } else { thing });
    Ok(found.map(|(amount, sentence)| (shown.to_owned(), amount, sentence)))
}

fn borne_out<'a>(shown: &str, passage: &'a str, name: &str) -> Option<(Amount, &'a str)> {
    let amount = amounts(shown).into_iter().next()?;
    let has_it = |sentence: &&str| {
        (name.is_empty() || covers(sentence, name))
            && amounts(sentence).iter().any(|it| it.number == amount.number)
    };
    sentences(passage).into_iter().find(has_it).map(|sentence| (amount, sentence))
}
