//! Whether the person's own words ask to take text from a document to the web. In doubt they don't.

use std::collections::BTreeSet;

use super::super::history::GateContext;
use super::super::origin::{Destination, Origin};
use super::super::provenance::{Reading, is_telling, stem};
use crate::apps::AppKind;
use crate::lexicon::{editing, routing, transfers};
use crate::request::{Break, Clause, Request, SITE};
use crate::web::address::{self, belongs_to, host_of, written_in};
use crate::words::{fold, words};

/// How many words before a document's name may say that text goes into it, as in "add to my shopping list".
const PREPOSITION_REACH: usize = 3;

/// One order must name the destination, and the source too or point back at it.
pub fn asks_for(source: &Reading, to: &Destination, context: &GateContext) -> bool {
    let request = Request::read(context.request);
    let names_source = |clause: &Clause| names_source(clause, source, &request, context);
    request.orders().any(|(place, order)| {
        let (earlier, order) =
            (&request.clauses[..place], &with_its_list(order, &request.clauses[place + 1..]));
        let points_back =
            transfers::POINTING_BACK.occurs_in(&order.words) || transfers::FILLING.occurs_in(&order.words);
        sends_to(order, to, context)
            && (names_source(order) || (points_back && earlier.iter().any(names_source)))
    })
}

/// An order with the rest of its objects, as in "look up the name and town in my note".
fn with_its_list(order: &Clause, following: &[Clause]) -> Clause {
    let is_an_order = |words| {
        [&routing::HANDLING, &routing::GESTURES, &routing::OPENING, &transfers::SEARCHING]
            .iter()
            .any(|it| it.starts(words))
    };
    let mut whole = order.clone();
    for next in following {
        if next.follows != Break::Item
            || is_an_order(&next.words)
            || transfers::POINTING_BACK.occurs_in(&next.words)
        {
            break;
        }
        whole.words.extend_from_slice(&next.words);
        whole.files.extend_from_slice(&next.files);
    }
    whole
}

pub fn asks_to_paste(request: &str) -> bool {
    Request::read(request).orders().any(|(_, order)| editing::PASTING.occurs_in(&order.words))
}

fn sends_to(order: &Clause, to: &Destination, context: &GateContext) -> bool {
    let searches = transfers::SEARCHING.occurs_in(&order.words);
    let names_a_site = order.words.iter().any(|word| word == SITE);
    let Destination::Site(site) = to else { return searches && !names_a_site };
    let Ok(url) = address::parse(&format!("http://{site}")) else { return false };
    let written = written_in(context.request);
    let is_written = written.iter().any(|(_, it)| {
        belongs_to(host_of(&url), host_of(it)) && it.port().is_none_or(|port| url.port() == Some(port))
    });
    // With no address in the request, "the form" is the one that was open.
    let sites = context.history.provenance.readings_of_task().map(|it| &it.origin);
    let was_open = written.is_empty()
        && sites.into_iter().find(|it| matches!(it, Origin::Site(_))).is_some_and(|it| to.is(it));
    let names_it = names_a_site || transfers::WEB_PLACES.occurs_in(&order.words);
    let moves =
        searches || transfers::MOVING.occurs_in(&order.words) || transfers::FILLING.occurs_in(&order.words);
    moves && names_it && (is_written || was_open)
}

fn names_source(clause: &Clause, source: &Reading, request: &Request, context: &GateContext) -> bool {
    let title = fold(&source.title);
    let is_file = |file: &String| file.rsplit('/').next().is_some_and(|name| title.contains(name));
    let kind = AppKind::of(&source.app);
    let is_alike = |it: &&Reading| {
        AppKind::of(&it.app) == kind
            && std::mem::discriminant(&it.origin) == std::mem::discriminant(&source.origin)
    };
    // "My note" is the first that the task read, and not any that the model goes on to open.
    let provenance = &context.history.provenance;
    let first =
        provenance.readings_of_task().find(is_alike).or_else(|| provenance.readings().rfind(is_alike));
    let is_first = first.is_some_and(|first| first.origin == source.origin);
    let names_other_files = kind == AppKind::Document
        && request.names_a_file()
        && !request.clauses.iter().flat_map(|it| &it.files).any(is_file);

    let app = words(&source.app.name);
    let own_name = words(title.rsplit('/').next().unwrap_or_default());
    let own_name = own_name.iter().filter(|word| is_telling(word) && !app.contains(word));
    // A page writes its own title, and could pass for anything that the request mentions.
    let own_name: BTreeSet<_> =
        own_name.filter(|_| kind != AppKind::Browser).map(|word| stem(word)).collect();
    let things = match kind {
        AppKind::Browser => &transfers::PAGES,
        AppKind::Messaging => &transfers::MESSAGES,
        AppKind::FileManager => &transfers::FOLDERS,
        _ => &transfers::DOCUMENTS,
    };
    (0..clause.words.len()).any(|place| {
        let word = &clause.words[place];
        let names_its_kind =
            things.starts(&clause.words[place..]) || (kind != AppKind::Browser && app.contains(word));
        let is_named = (word.is_empty() && clause.files.iter().any(is_file))
            || (names_its_kind && is_first && !names_other_files)
            || (own_name.contains(stem(word)) && follows(&transfers::OWNING, &clause.words[..place]));
        is_named && !follows(&transfers::INTO, &clause.words[..place])
    })
}

fn follows(phrases: &crate::phrases::Phrases, before: &[String]) -> bool {
    phrases.occurs_in(&before[before.len().saturating_sub(PREPOSITION_REACH)..])
}
