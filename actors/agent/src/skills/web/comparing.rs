//! Comparisons and conditions over a text. The model says which figure is which, and whether an entry has a feature.
//! Code compares and counts.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use ploy_ports::{Message, Sampling};
use ploy_runtime::phrases::Phrases;
use ploy_runtime::web::{best_passages, sentences, terms};
use ploy_runtime::words::{clip, words};

use crate::amounts::{Amount, amounts};
use crate::criteria::{Criteria, Limit, Wanted, asks_for_an_end, rivals};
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
static DENYING: Phrases = Phrases::new("no, not, non, without, except, or");
static NEGATING: Phrases = Phrases::new("no, not, non, t, without, except, nao, sem");
const BRIEF: Sampling = Sampling { max_tokens: SHORT, repeat_penalty: 0.0 };

/// What a text gave.
pub enum Compared {
    Answer(String),
    /// It has the things, but none that fits, or too many to go through.
    NoneFits,
    /// It has nothing to compare, and may still state the answer.
    Nothing,
}

struct Measure<'a> {
    name: &'a str,
    /// That of the question's own figure for it.
    unit: Option<&'a str>,
}

/// The criteria of a question that compares two named things, where the model has missed that.
pub fn as_a_contest(run: &mut Run, question: &str) -> Flow<Option<Criteria>> {
    let Some(rivals) = rivals(question) else { return Ok(None) };
    Ok(at_an_end(run, question)?.map(|it| Criteria { between: rivals.into(), ..it }))
}

/// Makes the model name a measure, and one end of it.
fn at_an_end(run: &mut Run, question: &str) -> Flow<Option<Criteria>> {
    let asked = clip(question, 600);
    let ends = ["lowest", "highest"];
    let end = ends[run.choose(&CRITERIA, &asked, "", &ends)?.0.min(1)];
    let rest = run.write_on(&CRITERIA, &[Message::User(&asked)], end, BRIEF)?;
    let first = format!("{end} {}", rest.lines().next().unwrap_or_default());
    Ok(Criteria::read(&first, question))
}

/// Nothing, if the question compares nothing.
pub fn criteria(run: &mut Run, question: &str) -> Flow<Option<Criteria>> {
    let asked = clip(question, 600);
    let reply = run.write(&CRITERIA, &asked, SHORT)?;
    let criteria = Criteria::read(&reply, question);
    if criteria.is_none() && asks_for_an_end(question) {
        return at_an_end(run, question);
    } else if !criteria.as_ref().is_some_and(|it| it.names_what_was_not_named(question)) {
        return Ok(criteria);
    }
    let start = format!("{}\nwhere", reply.lines().next().unwrap_or_default());
    let rest = run.write_on(&CRITERIA, &[Message::User(&asked)], &start, BRIEF)?;
    Ok(Criteria::read(&format!("{start} {rest}"), question).map(|it| Criteria { between: Vec::new(), ..it }))
}

pub fn in_text<'a>(
    run: &mut Run,
    criteria: &'a Criteria,
    question: &str,
    title: &str,
    text: &str,
) -> Flow<Compared> {
    let features = criteria.features_under(title);
    let of_a_limit =
        |it: &'a Limit| Measure { name: &it.measure, unit: it.asked.as_ref().map(|it| &*it.unit) };
    let mut measures: Vec<_> = criteria.limits.iter().map(of_a_limit).collect();
    match &criteria.wanted {
        Wanted::End(_, name) => measures.push(Measure { name, unit: None }),
        // Nothing tells that a list is of the things that are asked about.
        _ if measures.is_empty() && features.is_empty() => return Ok(Compared::Nothing),
        _ => {}
    }
    let is_named = |entry: &Entry| {
        criteria.between.is_empty() || criteria.between.iter().any(|it| covers(&entry.text, it))
    };
    for mut entries in listings(text, question).into_iter().take(MAX_LISTINGS) {
        entries.retain(is_named);
        entries.retain(|it| !is_denied(it, question));
        if entries.len() >= criteria.between.len().max(2)
            && let Some(labels) = labels(run, &entries, &measures)?
        {
            return choose(run, criteria, &features, entries, &labels);
        }
    }
    if measures.is_empty() || !criteria.between.is_empty() {
        return Ok(Compared::Nothing);
    }
    let labels: Vec<_> = measures.iter().map(|it| it.name.to_owned()).collect();
    let entries = in_prose(run, title, &best_passages(question, text, PROSE_CHARS), &labels)?;
    match criteria.wanted {
        _ if entries.len() > 1 => choose(run, criteria, &features, entries, &labels),
        // No page states the best within the person's own limit.
        Wanted::End(..) if !criteria.limits.is_empty() => Ok(Compared::NoneFits),
        _ => Ok(Compared::Nothing),
    }
}

/// Whether a row says "no" under a heading that the question asks for, which a model may leave out of its criteria.
fn is_denied(entry: &Entry, question: &str) -> bool {
    let cells = entry.text.trim_end_matches(')').split(['(', ';']).filter_map(|it| it.split_once(": "));
    let mut lacked = cells.filter(|(_, value)| ["no", "nao"].iter().any(|it| same(value, it)));
    entry.is_a_row
        && !NEGATING.occurs_in(&words(question))
        && lacked.any(|(heading, _)| covers(question, heading))
}

/// The label of each measure, unless the entries lack one.
fn labels(run: &mut Run, entries: &[Entry], measures: &[Measure]) -> Flow<Option<Vec<String>>> {
    let mut holders = BTreeMap::<&str, usize>::new();
    for entry in entries {
        let own: BTreeSet<_> = entry.figures.iter().map(|it| it.label.as_str()).collect();
        own.into_iter().for_each(|label| *holders.entry(label).or_default() += 1);
    }
    let is_usual = |it: &&Figure| 2 * holders[it.label.as_str()] > entries.len();
    let samples = entries.iter().map(|entry| entry.figures.iter().filter(is_usual).collect::<Vec<_>>());
    let sample = samples.rev().max_by_key(Vec::len).unwrap_or_default();
    let mut labels = Vec::new();
    for Measure { name, unit } in measures {
        let mut sample = sample.clone();
        let has_the_unit = |it: &&Figure| Some(&*it.amount.unit) == *unit;
        let is_narrowed = sample.iter().any(has_the_unit);
        sample.retain(|it| !is_narrowed || has_the_unit(it));
        let figure = match sample.iter().find(|it| same(&it.label, name)) {
            None if sample.is_empty() || is_narrowed && sample.len() == 1 => sample.first().copied(),
            None => telling(run, &sample, name)?,
            named => named.copied(),
        };
        let Some(figure) = figure else { return Ok(None) };
        labels.push(figure.label.clone());
    }
    Ok(Some(labels))
}

/// The one of an entry's figures, besides those of its name, that a question asks for.
pub fn asked_of<'a>(run: &mut Run, entry: &'a Entry, question: &str) -> Flow<Option<&'a str>> {
    let own: Vec<_> = entry.figures.iter().filter(|it| !it.shown.contains(&entry.name)).collect();
    let named: Vec<_> = own.iter().filter(|it| entry.is_a_row && covers(question, &it.label)).collect();
    if let [only] = named[..] {
        return Ok(Some(&only.shown));
    }
    Ok(telling(run, &own, question)?.map(|it| it.shown.as_str()))
}

/// The figure that the model takes for a measure. It gives a whole line, or only the number in it.
fn telling<'a>(run: &mut Run, figures: &[&'a Figure], measure: &str) -> Flow<Option<&'a Figure>> {
    let lines: Vec<_> = figures.iter().map(|it| it.shown.as_str()).chain(["none"]).collect();
    let message = format!("{}\nMeasure: {measure}", lines[..figures.len()].join("\n"));
    let reply = run.write(&MEASURE, &message, SHORT)?;
    let mut holding = (0..lines.len()).filter(|&at| !reply.is_empty() && lines[at].contains(&reply));
    let only = holding.next().filter(|_| holding.next().is_none());
    Ok(lines.iter().position(|line| same(line, &reply)).or(only).and_then(|at| figures.get(at).copied()))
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
    // A word that only some rows have is a value of theirs, and the model takes a like value for it.
    for word in features.iter().flat_map(|it| terms(it)) {
        let has_it = |entry: &Entry| entry.is_a_row && terms(&with_each_weekday(&entry.text)).contains(&word);
        if entries.iter().any(has_it) && !features.iter().any(|it| DENYING.occurs_in(&words(it))) {
            entries.retain(has_it);
        }
    }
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
fn in_prose(run: &mut Run, title: &str, passage: &str, measures: &[String]) -> Flow<Vec<Entry>> {
    let mut entries: Vec<Entry> = Vec::new();
    for measure in measures {
        let reply = run.write(&AMOUNTS, &format!("{passage}\n---\nMeasure: {measure}"), 2 * SHORT)?;
        for (name, shown) in reply.lines().filter_map(|line| line.rsplit_once(": ")) {
            // It may put the maker before each name, or not.
            let own: Vec<_> = name.split(' ').filter(|it| *it != "-" && !covers(title, it)).collect();
            let name = &if own.is_empty() { name.to_owned() } else { own.join(" ") };
            let Some((amount, sentence)) = borne_out(shown, passage, name) else { continue };
            let figure = Figure { label: measure.clone(), shown: shown.to_owned(), amount };
            match entries.iter_mut().find(|it| it.name == *name) {
                Some(entry) => {
                    entry.figures.push(figure);
                    if !entry.text.contains(sentence) {
                        entry.text = format!("{} {sentence}", entry.text);
                    }
                }
                None => entries.push(Entry {
                    name: name.into(),
                    text: format!("{name}: {sentence}"),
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

/// The sentence with a figure, if it or the one before it in its paragraph has the name.
fn borne_out<'a>(shown: &str, passage: &'a str, name: &str) -> Option<(Amount, &'a str)> {
    let amount = amounts(shown).into_iter().next()?;
    let in_paragraph = |paragraph: &'a str| {
        let all = sentences(paragraph);
        let is_named =
            |at: usize| name.is_empty() || all[at.saturating_sub(1)..=at].iter().any(|it| covers(it, name));
        let has_it =
            |&at: &usize| is_named(at) && amounts(all[at]).iter().any(|it| it.number == amount.number);
        (0..all.len()).find(has_it).map(|at| all[at])
    };
    passage.lines().find_map(in_paragraph).map(|sentence| (amount, sentence))
}

#[cfg(test)]
mod tests {
    use ploy_ports::{Stop, Surroundings};
    use ploy_runtime::model::Prompt;

    use super::*;
    use crate::tests::{Scripted, StandIn};

    const HUTS: &str = "Oak: £30, sleeps 2, no sauna\nFir: £45, sleeps 4, sauna\nAsh: £8, sleeps 1, sauna\nElm: £60, sleeps 6, sauna";

    /// The whole script must be used.
    fn compared(text: &str, script: &[Scripted]) -> String {
        let (mut model, prompt, stop, catalogue) =
            (StandIn::scripted(script), Prompt::default(), Stop::new(), Default::default());
        let around = Surroundings {
            catalogue: &catalogue,
            person: &(),
            picture: None,
            progress: &|_| {},
            stop: &stop,
        };
        let run = &mut Run::new(&mut model, &prompt, &around);
        let criteria = criteria(run, "which?").ok().flatten().unwrap();
        let found = in_text(run, &criteria, "which?", "", text).ok().unwrap();
        assert_eq!(*model.script.unwrap().lock().unwrap(), []);
        match found {
            Compared::Answer(answer) => answer,
            Compared::NoneFits => "none fits".into(),
            Compared::Nothing => "nothing".into(),
        }
    }

    #[test]
    fn the_best_entry_is_the_first_in_order_that_meets_every_condition() {
        let criteria = ("criteria", "lowest price\nwhere beds >= 2\nwhere has a sauna");
        let script =
            [criteria, ("measure", "sleeps 2"), ("measure", "£30"), ("holds", "no"), ("holds", "yes")];
        assert_eq!(compared(HUTS, &script), "Fir: £45, sleeps 4, sauna");
    }

    #[test]
    fn code_counts_and_takes_no_other_figure_for_one_that_is_missing() {
        assert_eq!(
            compared(HUTS, &[("criteria", "count\nwhere price < 45"), ("measure", "£30")]),
            "2: Oak, Ash"
        );
        assert_eq!(
            compared(HUTS, &[("criteria", "which\nwhere price > 90"), ("measure", "£30")]),
            "none fits"
        );
        assert_eq!(compared(HUTS, &[("criteria", "count")]), "nothing");
        let script = [("criteria", "highest area"), ("measure", "none"), ("amounts", "none")];
        assert_eq!(compared(HUTS, &script), "nothing");
    }

    #[test]
    fn a_row_without_the_wanted_value_is_not_asked_about() {
        let jams = "Jam | Fruit\nRed | Plum\nBlue | Damson\nGold | Plum";
        let script = [("criteria", "count\nwhere made of plums"), ("holds", "yes"), ("holds", "yes")];
        assert_eq!(compared(jams, &script), "2: Red, Gold");
    }

    #[test]
    fn a_figure_in_prose_counts_only_beside_its_things_name() {
        let hills = "Tor Hill is 1.2 km high. Ben Moor reaches 900 metres. \nThe path to them is 5 km.";
        let script = [
            ("criteria", "highest height"),
            ("amounts", "Tor Hill: 1.2 km\nBen Moor: 900 metres\nCairn: 5 km"),
        ];
        assert_eq!(compared(hills, &script), "Tor Hill: Tor Hill is 1.2 km high.");
    }

    #[test]
    fn a_row_that_lacks_what_the_question_names_is_passed_over() {
        let rows = listings("Bus | Fare | Direct\nRed | £3 | No\nBlue | £5 | Yes", "").remove(0);
        let denied = |question| rows.iter().map(|it| is_denied(it, question)).collect::<Vec<_>>();
        assert_eq!(denied("the cheapest direct bus?"), [true, false]);
        assert_eq!([denied("the cheapest bus?"), denied("which isn't direct?")], [[false; 2]; 2]);
    }
}
