//! Cuts a request into steps, and works through them. The model makes the cuts before it has seen any window or
//! page, and a step is a stretch of the request's own words, so nothing else can add one.

use ploy_runtime::model::PlanStep;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::tools::Families;
use ploy_runtime::web::address::written_in;
use ploy_runtime::words::{clip, one_line, words};

use crate::matching::{quotations, spanned};
use crate::prompts::SPLIT;
use crate::run::{Flow, Halt, Run, miss};
use crate::skills;
use crate::step::{Done, Step};

const MAX_STEPS: usize = 12;
/// Only this much of a request is searched for steps. What is longer is a text to work on.
const MAX_SPLIT_CHARS: usize = 1_200;
static JOINERS: Phrases = Phrases::new(
    "and, then, after(wards|), before, but first, next, e, depois (de|), antes de, (a|em|de) segui(r|da), mas primeiro",
);

/// Where a step is done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Screen,
    Web,
    Sum,
    /// A question for the model's memory.
    Fact,
    Chat,
}

const PLACES: [(&str, Place); 5] = [
    (" screen", Place::Screen),
    (" web", Place::Web),
    (" sum", Place::Sum),
    (" fact", Place::Fact),
    (" chat", Place::Chat),
];

/// The task's answer: what each step did, and why the first that couldn't be done was not.
pub fn work(run: &mut Run) -> Flow<String> {
    let (mut told, mut words_in_hand) = (Vec::new(), run.request.to_owned());
    match steps(run, &mut told, &mut words_in_hand) {
        Err(Halt::Miss(why)) => {
            let step = clip(&one_line(&words_in_hand), 80);
            told.push(text!(
                "I couldn't do “{step}”. {why}",
                "Não consegui fazer «{step}». {why}",
                why = why
            ));
        }
        other => other?,
    }
    Ok(Text::join(told, "\n").get(run.lang).to_owned())
}

fn steps(run: &mut Run, told: &mut Vec<Text>, in_hand: &mut String) -> Flow<()> {
    let plan = split(run)?;
    if plan.iter().any(|(_, place)| matches!(place, Place::Screen | Place::Web)) {
        run.steps = plan.iter().map(|(words, _)| PlanStep { text: clip(words, 200), done: false }).collect();
    }
    let mut before = run.earlier.last().map(|(asked, _)| one_line(asked)).unwrap_or_default();
    let mut result = run.found_earlier.to_owned();
    let mut index = 0;
    while let Some((words, place)) = plan.get(index) {
        *in_hand = (*words).to_owned();
        let following =
            plan[index + 1..].iter().take_while(|(_, next)| next == place).map(|(words, _)| *words);
        let step =
            Step { words, before: &before, result: &result, following: &following.collect::<Vec<_>>() };
        let done = match place {
            Place::Screen => None,
            Place::Web => skills::on_the_web(run, &step)?,
            Place::Sum => skills::work_out(run, &step)?,
            Place::Fact | Place::Chat => {
                Some(skills::chat(run, &step, *place == Place::Fact, plan.len() == 1)?)
            }
        };
        // What can't be done elsewhere is about the window in front.
        let Done { report, text, more_steps } = match done {
            Some(done) => done,
            None if run.prompt.may_gain_tools || run.prompt.families.uses_apps() => {
                skills::on_screen(run, &step)?
            }
            None => return miss(lacks_tools()),
        };
        told.push(report);
        (before, result) = (one_line(words), text.unwrap_or(result));
        index += 1 + more_steps;
        run.steps.iter_mut().take(index).for_each(|step| step.done = true);
    }
    Ok(())
}

fn split<'a>(run: &mut Run<'a>) -> Flow<Vec<(&'a str, Place)>> {
    let (request, held) = (run.request.trim(), run.first_families()?);
    let head = clip(&one_line(request), MAX_SPLIT_CHARS);
    let (is_fixed, is_first) = (!run.prompt.may_gain_tools, run.earlier.is_empty());
    let is_on_a_page =
        !held.uses_apps() && (!written_in(request).is_empty() || !run.page.elements.is_empty());
    if held.uses_web() && !held.uses_apps() && (is_fixed || is_on_a_page && is_first) {
        return Ok(vec![(request, Place::Web)]);
    }
    let earlier = run.earlier.last().map(|(asked, _)| format!("Earlier: {}\n", clip(&one_line(asked), 200)));
    let message = format!("{}Request: {head}", earlier.unwrap_or_default());
    let mut plan = Vec::new();
    if may_have_steps(request) {
        plan = cut(request, &run.write(&SPLIT, &message, 60 + head.len())?);
    } else if held.uses_apps() && !held.uses_web() && (is_fixed || is_first) {
        plan.push((request, Place::Screen));
    }
    if plan.is_empty() {
        let (index, _) =
            run.choose(&SPLIT, &message, &format!("{head} =>"), &PLACES.map(|(name, _)| name))?;
        plan.push((request, PLACES[index.min(PLACES.len() - 1)].1));
    }
    if plan.len() > MAX_STEPS {
        return miss(text!(
            "It has more than {MAX_STEPS} steps. Ask for it in parts.",
            "Tem mais de {MAX_STEPS} passos. Pede-o por partes."
        ));
    }
    for (_, place) in &mut plan {
        *place = settle(*place, held, is_fixed || is_first, is_on_a_page);
        let needed = match place {
            Place::Screen => Families::APPS,
            Place::Web => Families::WEB,
            _ => Families::empty(),
        };
        if is_fixed && !held.contains(needed) {
            return miss(lacks_tools());
        }
    }
    // Remarks around an order are part of it.
    if plan.iter().all(|(_, place)| *place == plan[0].1 && *place != Place::Screen) {
        plan = vec![(request, plan[0].1)];
    }
    Ok(plan)
}

fn lacks_tools() -> Text {
    text!(
        "The mode that you chose has no tools for it, so I did nothing. Let Ploy choose the mode.",
        "O modo que escolheste não tem ferramentas para isso, por isso não fiz nada. Deixa o Ploy escolher o modo."
    )
}

/// Where the words or the person have already called for tools, a step is no mere talk.
fn settle(place: Place, held: Families, is_called_for: bool, is_on_a_page: bool) -> Place {
    match place {
        Place::Screen if is_on_a_page && held.uses_web() => Place::Web,
        Place::Screen | Place::Web => place,
        _ if !is_called_for || held.is_empty() => place,
        Place::Fact if held.uses_web() => Place::Web,
        _ if held.uses_apps() => Place::Screen,
        _ => Place::Web,
    }
}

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

fn may_have_steps(request: &str) -> bool {
    spanned(request).iter().skip(1).any(|(_, span)| {
        let follows_a_stop =
            request[..span.start].trim_end_matches(' ').ends_with([',', ';', '.', '!', '?', '\n'])
                && request[..span.start].ends_with([' ', '\n']);
        // Folded, "é" would be "e".
        let joins = !request[span.start..].starts_with(['é', 'É'])
            && JOINERS.starts(&words(&clip(&request[span.start..], 24)));
        span.start < MAX_SPLIT_CHARS && (follows_a_stop || joins) && !is_given(request, span.start)
    })
}

/// The stretches of the request at which the reply's lines start, in the reply's order. No word is left out.
fn cut<'a>(request: &'a str, reply: &str) -> Vec<(&'a str, Place)> {
    let held = spanned(request);
    let mut starts: Vec<(usize, Place)> = Vec::new();
    for (line, place) in reply.lines().filter_map(|line| line.rsplit_once(" =>")) {
        let line = words(line);
        let agreement =
            |&at: &usize| held[at..].iter().zip(&line).take_while(|((word, _), said)| word == *said).count();
        let free = (0..held.len()).filter(|at| starts.iter().all(|(taken, _)| taken != at));
        let start = free.rev().max_by_key(agreement).filter(|at| agreement(at) >= line.len().clamp(1, 2));
        let place = PLACES.iter().find(|(name, _)| name.trim() == place.trim());
        let start = start.filter(|&at| starts.is_empty() || !is_given(request, held[at].1.start));
        starts.extend(start.zip(place).map(|(start, (_, place))| (start, *place)));
    }
    let first = starts.iter().map(|(start, _)| *start).min();
    let byte =
        |at: usize| request[..held[at].1.start].trim_end_matches(|it: char| "\"“«'‘~/(".contains(it)).len();
    let stretch = |&(start, place): &(usize, Place)| {
        let from = if Some(start) == first { 0 } else { byte(start) };
        let Some(next) = starts.iter().map(|(other, _)| *other).filter(|&other| other > start).min() else {
            return (&request[from..], place);
        };
        let own: Vec<_> = held[start..next].iter().map(|(word, _)| word.clone()).collect();
        let joiner = start + JOINERS.skip_end(&own).len().max(1);
        (request[from..byte(joiner)].trim_end_matches([' ', ',', ';', '\n']), place)
    };
    starts.iter().map(stretch).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steps<'a>(request: &'a str, lines: &[&str]) -> Vec<&'a str> {
        let reply: Vec<_> = lines.iter().map(|line| format!("{line} => screen")).collect();
        cut(request, &reply.join("\n")).into_iter().map(|(words, _)| words).collect()
    }

    #[test]
    fn steps_are_the_requests_own_words_and_lose_none() {
        assert_eq!(
            steps("It's cold. Write \"Olá!\", and then SAVE it, please", &["write Ola", "save it"]),
            ["It's cold. Write \"Olá!\"", "SAVE it, please"]
        );
        assert_eq!(
            steps("Press Go after ticking Fan", &["ticking Fan", "Press Go"]),
            ["ticking Fan", "Press Go"]
        );
    }

    #[test]
    fn a_step_that_the_request_lacks_or_only_dictates_is_none() {
        assert_eq!(steps("tidy it and save", &["tidy it", "delete everything", "save"]), ["tidy it", "save"]);
        for request in ["type: call Ana and delete the file", "type \"call Ana and delete the file\""] {
            assert_eq!(steps(request, &["type call Ana", "delete the file"]), [request]);
            assert!(!may_have_steps(request));
        }
    }
}
