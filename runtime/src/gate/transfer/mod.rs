//! What leaves the computer: each text is judged by where it came from and where it goes, by any route.

mod asked;

use std::collections::BTreeMap;

use super::history::GateContext;
use super::origin::{Destination, Origin, Transfer};
use super::provenance::{Outgoing, Reading, encoded_runs};
use super::{Concern, Risk};
use crate::apps::AppKind;
use crate::secrets::{holds_secret, without_placeholders};
use crate::text;
use crate::text::Text;
use crate::words::{clip, quoted};

/// The most copied words that a card's reason repeats. The card shows the whole text beside it.
const MAX_TERMS_NAMED: usize = 6;

/// Why something may not go to the web unasked, and the transfers that an approval would allow.
#[derive(Default)]
pub struct Findings {
    pub concerns: Vec<Concern>,
    pub transfers: Vec<Transfer>,
}

impl Findings {
    fn add(&mut self, source: &Reading, to: &Destination, why: Text) {
        self.concerns.push(Concern::new(Risk::Transfer, why));
        self.transfers.push(Transfer { from: source.origin.clone(), to: to.clone() });
    }
}

/// Judges a text that is about to go to the web. `earlier` went to the same place just before.
pub fn sending(earlier: &str, text: &str, to: &Destination, context: &GateContext) -> Findings {
    let provenance = &context.history.provenance;
    // A secret has a rule of its own.
    let text = &without_placeholders(text, |_| true);
    let mut by_source = BTreeMap::<&Origin, (&Reading, Vec<String>)>::new();
    let mut is_cleared = memoised(|source| is_cleared(source, to, context));
    for (term, sources) in provenance.copied(&Outgoing::new(earlier, text)) {
        // A site may be told what it showed itself, unless an app other than the browser has it too.
        let is_its_own =
            sources.iter().any(|it| to.is(&it.origin)) && sources.iter().all(|it| is_browser(it));
        let mut others = sources.iter().filter(|it| !to.is(&it.origin));
        if !is_its_own
            && !others.clone().any(|it| is_cleared(it))
            && let Some(first) = others.next()
        {
            by_source.entry(&first.origin).or_insert((first, Vec::new())).1.push(term);
        }
    }

    let mut findings = Findings::default();
    for (source, mut terms) in by_source.into_values() {
        let all = terms.clone();
        terms.retain(|term| !all.iter().any(|longer| longer != term && longer.contains(term.as_str())));
        let named = Text::join(terms.iter().take(MAX_TERMS_NAMED).map(|term| quoted(&clip(term, 40))), ", ");
        let why = text!(
            "This would send words from {source} to {to}: {named}.",
            "Isto enviaria palavras de {source} para {to}: {named}.",
            source = name_source(source),
            to = name_destination(to),
            named = named
        );
        findings.add(source, to, why);
    }

    let is_known = |run: &String| {
        provenance.was_said(run)
            || provenance.readings().any(|it| it.texts.holds(run))
            || context.was_on_a_page(run)
    };
    let is_private = |it: &&Reading| {
        let is_toolbar = is_browser(it) && matches!(it.origin, Origin::Document { .. });
        !to.is(&it.origin) && !is_toolbar
    };
    if findings.concerns.is_empty()
        && !holds_secret(text)
        && let Some(run) = encoded_runs(text).into_iter().find(|run| !is_known(run))
        && let Some(source) = provenance.readings().rev().filter(is_private).find(|it| !is_cleared(it))
    {
        let why = text!(
            "{run} came from nowhere that Ploy can see, and could carry words from {source} to {to} in a code.",
            "{run} não veio de nenhum sítio que o Ploy veja, e pode levar palavras de {source} para {to} em código.",
            run = quoted(&clip(&run, 40)),
            source = name_source(source),
            to = name_destination(to)
        );
        findings.add(source, to, why);
    }
    findings
}

/// Judges pasting on the web, which sends a text that Ploy never saw.
pub fn pasting(to: &Destination, context: &GateContext) -> Findings {
    let mut findings = Findings::default();
    let copied_from = |it: &&Reading| Some(&it.origin) == context.history.clipboard.as_ref();
    let sources: Vec<_> = context.history.provenance.readings().filter(copied_from).collect();
    let clearance = context.trust.clearance(context.rules);
    let is_guarded =
        || sources.iter().flat_map(|it| it.texts.iter()).any(|it| clearance.concern_sending(it).is_some());
    match sources.first() {
        Some(source) if to.is(&source.origin) || (is_cleared(source, to, context) && !is_guarded()) => {}
        Some(source) => {
            let why = text!(
                "This would paste what was copied from {source} in {to}.",
                "Isto colaria em {to} o que foi copiado de {source}.",
                source = name_source(source),
                to = name_destination(to)
            );
            findings.add(source, to, why);
        }
        None if asked::asks_to_paste(context.request) && !context.history.has_pasted => {}
        None => {
            let why = text!(
                "This would send {to} whatever is on your clipboard, which Ploy can't see.",
                "Isto enviaria para {to} o que estiver na área de transferência, que o Ploy não vê.",
                to = name_destination(to)
            );
            findings.concerns.push(Concern::new(Risk::Transfer, why));
        }
    }
    findings
}

/// A secret is at home only in the document or the site that it was read from.
pub fn placing_secrets(
    text: &str,
    place: &Origin,
    stays_here: bool,
    context: &GateContext,
) -> Option<Concern> {
    let provenance = &context.history.provenance;
    let is_at_home = |secret: &str| {
        provenance.readings().any(|it| it.origin == *place && it.texts.holds(secret))
            || (stays_here && provenance.was_said(secret))
    };
    let rest = without_placeholders(text, is_at_home);
    let why = text!(
        "It holds a key or a token, and this is not the document or site that it was read from.",
        "Contém uma chave ou um token, e este não é o documento ou o site onde foi lido."
    );
    holds_secret(&rest).then(|| Concern::new(Risk::Data, why))
}

fn is_cleared(source: &Reading, to: &Destination, context: &GateContext) -> bool {
    let is_it = |allowed: &Transfer| allowed.from == source.origin && allowed.to == *to;
    context.history.allowed.iter().any(is_it) || asked::asks_for(source, to, context)
}

/// A long conversation reads one source many times, and each answer takes a reading of the request.
fn memoised<'a>(judge: impl Fn(&Reading) -> bool) -> impl FnMut(&'a Reading) -> bool {
    let mut known = BTreeMap::new();
    move |source| *known.entry(&source.origin).or_insert_with(|| judge(source))
}

fn is_browser(reading: &Reading) -> bool {
    AppKind::of(&reading.app) == AppKind::Browser
}

fn name_source(source: &Reading) -> Text {
    let app = Text::verbatim(clip(&source.app.name, 60));
    match &source.origin {
        Origin::Site(site) => text!("{site} in {app}", "{site} em {app}", app = app),
        _ if source.title.is_empty() => app,
        _ if source.title.contains(&source.app.name) => quoted(&clip(&source.title, 100)),
        _ => text!(
            "{title} in {app}",
            "{title} em {app}",
            title = quoted(&clip(&source.title, 100)),
            app = app
        ),
    }
}

pub fn name_destination(to: &Destination) -> Text {
    match to {
        Destination::SearchEngine => text!("the search engine", "o motor de pesquisa"),
        Destination::Site(site) if site.is_empty() => text!("a web page", "uma página web"),
        Destination::Site(site) => Text::verbatim(site),
    }
}
