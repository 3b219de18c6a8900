//! Settles where a request is done, and cuts it into steps if that is in several places. The model has seen no
//! window or page yet, and a step is a stretch of the request's own words, so nothing else can add one.

use ploy_runtime::apps::{App, AppKind};
use ploy_runtime::files::FolderSource;
use ploy_runtime::lexicon::files::ON_THE_DISK;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::text;
use ploy_runtime::text::Text;
use ploy_runtime::tools::Families;
use ploy_runtime::web::address::written_in;
use ploy_runtime::words::{clip, one_line, words};

use crate::clauses::{MAX_SPLIT_CHARS, bare, clauses, cut, numbered};
use crate::matching::{names_in, shares_a_word, span};
use crate::prompts::{PLACE, SPLIT};
use crate::run::{Flow, Run, miss};
use crate::skills::{apps, calculator, disk, literal};

pub const MAX_STEPS: usize = 12;
/// A model that is less sure than this that a fact is general knowledge tends to make it up.
const WELL_KNOWN: f32 = 0.85;
/// The same for a fact about something with a name, which it may never have heard of.
const FAMOUS: f32 = 0.98;
/// It hasn't seen the window, so it must be this sure that a request is not about that.
const NOT_THE_SCREEN: f32 = 0.75;
const A_GUESS: f32 = 0.6;

static SAVING_THIS: Phrases = Phrases::new(
    "(save|export) (a copy of|) (this|it|as), (guard|grav|export)(a|ar|e) (me|) (uma copia|) ((d|)(isto|est(e|a))|como|(o|a) como|(o|a|) com o nome)",
);
static A_COPY_OF_THIS: Phrases = Phrases::new(
    "(copy|pdf|version|one) of this, (copia|pdf|versao|um|uma) disto, (copy|copia) (called|named|as|chamada|como|com o nome)",
);
static THIS_DOCUMENT: Phrases = Phrases::new(
    "this (letter|document|sheet|spreadsheet|text), (d|n|)est(e|a) (carta|documento|folha|texto)",
);
/// To a model, this is a sum.
static SUMMING_UP: Phrases = Phrases::new("sum (it|this|that) up, summari(s|z)e, resum(e|a|o|ir)");
/// No search engine knows this.
static OF_THEIR_OWN: Phrases =
    Phrases::new("(did|have) i (save(d|)|put|download(ed|)|store(d|)), guardei, gravei, descarreguei");
static THEIR_PAPERS: Phrases = Phrases::new(
    "(my|our) (travel|home|car|health|phone|work|) (contract|lease|policy|insurance|invoice|receipt|booking|payslip|statement), \
     in the (contract|lease), (meu|minha|nosso|nossa) (contrato|apolice|seguro|fatura|recibo|reserva|extrato), no contrato",
);
static THE_WEB: Phrases = Phrases::new("web, (inter|)net, online, google, (web|)site, wikipedia");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Screen,
    /// Something to find in a window, for a later step.
    Read,
    Web,
    Files,
    Sum,
    /// A question for the model's memory.
    Fact,
    Chat,
}

/// `None` is more than one.
const OF_A_REQUEST: [(&str, Option<Place>); 6] = [
    ("screen", Some(Place::Screen)),
    ("web", Some(Place::Web)),
    ("web, then screen", None),
    ("sum", Some(Place::Sum)),
    ("fact", Some(Place::Fact)),
    ("chat", Some(Place::Chat)),
];
const OF_A_STEP: [(&str, Place); 4] =
    [("screen", Place::Screen), ("read", Place::Read), ("web", Place::Web), ("sum", Place::Sum)];

pub fn plan<'a>(run: &mut Run<'a>) -> Flow<Vec<(&'a str, Place)>> {
    let (request, held) = (run.request.trim(), run.first_families()?);
    let (is_fixed, is_first) = (!run.prompt.may_gain_tools, run.earlier.is_empty());
    let is_on_a_page =
        !held.uses_apps() && (!written_in(request).is_empty() || !run.page.elements.is_empty());
    let (is_called_for, parts) = (is_fixed || is_first, clauses(request));
    let named = apps::mentions(run, request)?;
    let is_named_later =
        named.iter().any(|it| it.start >= parts[0].len() && !apps::is_a_calculator(&request[it.clone()]));
    let literal: Vec<_> = parts.iter().map(|part| bare(part)).filter(|part| !part.is_empty()).collect();
    let is_an_app = |name: &str| named.iter().any(|it| request[it.clone()] == *name);
    let is_literal = |part: &&str| literal::is_one(part) || literal::inside(part).is_some_and(is_an_app);
    let mut plan = if held.uses_files() && !held.uses_apps() && !held.uses_web() {
        vec![(
            request,
            if is_in_a_file_manager(run, request)? || is_an_open_document(run, request)? {
                Place::Screen
            } else {
                Place::Files
            },
        )]
    } else if held.uses_files() && held.uses_web() && !held.uses_apps() && disk::is_named_in(request) {
        let last = parts.iter().rposition(|part| disk::is_named_in(part)).filter(|&at| at > 0);
        let (asked, kept) = last.map_or((request, request), |at| {
            (request[..span(request, parts[at]).start].trim_end_matches([' ', ',']), parts[at])
        });
        vec![(asked, Place::Web), (bare(kept), Place::Files)]
    } else if held.uses_web() && !held.uses_apps() && (is_fixed || is_on_a_page && is_first) {
        vec![(request, Place::Web)]
    } else if let Some(steps) = numbered(request).filter(|_| held.uses_apps() && !held.uses_web()) {
        steps.into_iter().map(|step| (step, Place::Screen)).collect()
    } else if held.uses_apps() && literal.len() > 1 && literal.iter().all(is_literal) {
        literal.into_iter().map(|part| (part, Place::Screen)).collect()
    } else {
        let place = match held.uses_apps() && is_called_for {
            true if held.uses_web() || is_named_later => None,
            true => Some(Place::Screen),
            false if is_named_later => None,
            false => place_of(run, request)?,
        };
        match place {
            Some(place) => vec![(request, settle(place, held, is_called_for, is_on_a_page))],
            None => split(
                run,
                request,
                &named.iter().map(|it| it.start).collect::<Vec<_>>(),
                held.uses_web() || !is_named_later,
            )?,
        }
    };
    if plan.is_empty() {
        let place = place_of(run, request)?.unwrap_or(Place::Web);
        plan.push((request, settle(place, held, is_called_for, is_on_a_page)));
    }
    for (words, place) in &mut plan {
        if *place == Place::Read
            && run.prompt.may_gain_tools
            && disk::is_named_in(words)
            && !named.iter().any(|it| span(request, words).contains(&it.start))
        {
            *place = Place::Files;
        }
    }
    let is_held = |place: &Place| match place {
        Place::Screen | Place::Read => held.uses_apps(),
        Place::Web => held.uses_web(),
        Place::Files => held.uses_files(),
        _ => true,
    };
    if plan.len() > MAX_STEPS {
        return miss(too_many_steps());
    } else if is_fixed && !plan.iter().all(|(_, place)| is_held(place)) {
        return miss(lacks_tools());
    }
    Ok(plan)
}

pub fn too_many_steps() -> Text {
    text!(
        "It has more than {MAX_STEPS} steps. Ask for it in parts.",
        "Tem mais de {MAX_STEPS} passos. Pede-o por partes."
    )
}

pub fn lacks_tools() -> Text {
    text!(
        "The mode that you chose has no tools for it, so I did nothing. Let Ploy choose the mode.",
        "O modo que escolheste não tem ferramentas para isso, por isso não fiz nada. Deixa o Ploy escolher o modo."
    )
}

fn open(run: &mut Run) -> Flow<String> {
    run.remember(|run| {
        let may_use_apps = run.prompt.may_gain_tools || run.prompt.families.uses_apps();
        Ok(what_is_open(may_use_apps.then(|| run.around.person.front_app()).flatten()).to_owned())
    })
}

pub fn has_a_window(run: &mut Run) -> Flow<bool> {
    Ok(open(run)? != "nothing")
}

/// With no folder of the request's own, "these files" are those that the person is looking at.
fn is_in_a_file_manager(run: &mut Run, request: &str) -> Flow<bool> {
    let scope = &run.prompt.scope;
    let says_here = shares_a_word(request, "here aqui") && !request.contains('/');
    let has_no_folder = !scope.was_given() && (scope.named.is_empty() || says_here);
    Ok(has_no_folder && run.prompt.may_gain_tools && run.folder_earlier.is_none() && open(run)? == "a folder")
}

/// "My list" is the file of that name only if no document is in front, and "this" is then the document.
fn is_an_open_document(run: &mut Run, request: &str) -> Flow<bool> {
    let (scope, own) = (&run.prompt.scope, words(request));
    let is_a_guess = scope.is_spoken_of && !disk::is_named_in(request) && run.earlier.is_empty();
    let is_a_guess = !scope.was_given()
        && (is_a_guess && !ON_THE_DISK.occurs_in(&own)
            || SAVING_THIS.occurs_in(&own)
            || A_COPY_OF_THIS.occurs_in(&own)
            || THIS_DOCUMENT.occurs_in(&own));
    Ok(is_a_guess
        && run.prompt.may_gain_tools
        && ["a document", "a spreadsheet"].contains(&open(run)?.as_str()))
}

fn place_of(run: &mut Run, request: &str) -> Flow<Option<Place>> {
    let open = open(run)?;
    let earlier = run.earlier.last().map(|(asked, _)| format!("Earlier: {}\n", clip(&one_line(asked), 200)));
    let request = clip(&one_line(request), MAX_SPLIT_CHARS);
    let message = format!("Open: {open}\n{}Request: {request}", earlier.unwrap_or_default());
    let (index, belief) = run.choose(&PLACE, &message, "", &OF_A_REQUEST.map(|(name, _)| name))?;
    let place = OF_A_REQUEST.get(index).and_then(|(_, place)| *place);
    if !run.prompt.may_gain_tools {
        return Ok(place);
    }
    let said = words(&request);
    let is_their_own = (OF_THEIR_OWN.occurs_in(&said)
        || THEIR_PAPERS.occurs_in(&said) && belief < WELL_KNOWN)
        && !THE_WEB.occurs_in(&said);
    let place = if is_their_own && matches!(place, Some(Place::Web | Place::Fact)) {
        Some(Place::Screen)
    } else {
        place
    };
    let (is_unsure, has_a_name) = (belief < NOT_THE_SCREEN, !names_in(&request).is_empty());
    Ok(match place {
        Some(Place::Sum)
            if ["a calculator", "a form"].contains(&open.as_str())
                && run.earlier.last().is_some_and(|(_, answer)| calculator::is_its_report(answer)) =>
        {
            Some(Place::Screen)
        }
        // A name that the model doesn't know may be one of the person's own, which is not for a search engine.
        Some(Place::Fact) if belief < A_GUESS && ["a document", "a spreadsheet"].contains(&open.as_str()) => {
            Some(Place::Screen)
        }
        Some(Place::Fact) if belief < if has_a_name { FAMOUS } else { WELL_KNOWN } => Some(Place::Web),
        // A remark may be a reason to change what is open, and a search may be what a form is for.
        Some(Place::Chat) if is_unsure && open != "nothing" && !request.contains('?') => Some(Place::Screen),
        Some(Place::Web) | None if is_unsure && open == "a form" && !THE_WEB.occurs_in(&words(&request)) => {
            Some(Place::Screen)
        }
        // There is nothing to search for in "when does the last one leave?".
        Some(Place::Web)
            if is_unsure && open != "nothing" && !has_a_name && !THE_WEB.occurs_in(&words(&request)) =>
        {
            Some(Place::Screen)
        }
        Some(Place::Screen) if is_unsure && open == "nothing" && has_a_name && request.ends_with('?') => {
            Some(Place::Web)
        }
        // With nowhere to write it down, "and sum it up for me" is no second step.
        None if is_unsure && open == "nothing" => Some(Place::Web),
        // With no window, a person's own things are in the folder that they typed in.
        Some(Place::Screen)
            if open == "nothing"
                && run.prompt.scope.source == FolderSource::Current
                && !has_an_apps_name(run, &request)? =>
        {
            Some(Place::Files)
        }
        place => place,
    })
}

fn has_an_apps_name(run: &mut Run, request: &str) -> Flow<bool> {
    Ok(apps::mentions(run, request)?.into_iter().any(|it| request[it].starts_with(char::is_uppercase)))
}

/// All that the model is told of the app in front, before any permission.
fn what_is_open(front: Option<App>) -> &'static str {
    let Some(app) = front else { return "nothing" };
    let is = |category: &str| app.categories.iter().any(|it| it == category);
    match AppKind::of(&app) {
        AppKind::Terminal => "nothing",
        AppKind::FileManager => "a folder",
        AppKind::Browser => "a browser",
        _ if is("Spreadsheet") => "a spreadsheet",
        _ if is("Calculator") => "a calculator",
        AppKind::Document => "a document",
        _ => "a form",
    }
}

/// Where the words or the person have already called for tools, a request is no mere talk.
fn settle(place: Place, held: Families, is_called_for: bool, is_on_a_page: bool) -> Place {
    match place {
        Place::Screen if is_on_a_page && held.uses_web() => Place::Web,
        Place::Fact | Place::Chat if is_called_for && held.uses_web() => Place::Web,
        _ => place,
    }
}

fn is_a_summary(step: &str) -> bool {
    SUMMING_UP.occurs_in(&words(step))
}

/// Only with `may_search` is a step for the web: the model alone would send off any clause with a price in it.
/// `named` are the bytes at which the request names an app. What is done in one app is one step, since its
/// clauses explain each other.
fn split<'a>(
    run: &mut Run,
    request: &'a str,
    named: &[usize],
    may_search: bool,
) -> Flow<Vec<(&'a str, Place)>> {
    if clauses(request).len() == 1 {
        return Ok(Vec::new());
    }
    let head = clip(&one_line(request), MAX_SPLIT_CHARS);
    let reply = run.write(&SPLIT, &format!("Request: {head}"), 60 + head.len())?;
    let lines = reply.lines().filter_map(|line| line.rsplit_once(" => ")).filter_map(|(line, place)| {
        OF_A_STEP
            .iter()
            .find(|(name, _)| *name == place.trim())
            .map(|&(_, place)| (line, if place == Place::Web && !may_search { Place::Screen } else { place }))
    });
    let span = |words: &str| span(request, words);
    let names_an_app = |words: &str| named.iter().any(|at| span(words).contains(at));
    let mut plan: Vec<(&str, Place)> = Vec::new();
    for (words, place) in cut(request, lines) {
        let place =
            plan.last().filter(|_| place == Place::Sum && is_a_summary(words)).map_or(place, |it| it.1);
        match plan.last_mut() {
            Some((last, same)) if *same == place && !(names_an_app(last) && names_an_app(words)) => {
                *last = &request[span(last).start..span(words).end];
            }
            _ => plan.push((words, place)),
        }
    }
    plan.iter_mut()
        .filter(|(words, place)| *place == Place::Sum && names_an_app(words))
        .for_each(|it| it.1 = Place::Screen);
    Ok(plan)
}
