//! Reports what an action on the web did, from the page that follows it.

use std::collections::BTreeSet;

use super::aim::{judge, look_at};
use crate::action::{Action, Outcome, Performed};
use crate::screen::diff::{Change, of_elements};
use crate::text::Fault;
use crate::tools::{Context, DO_NOT_REPEAT, Found, Next, Report, View};
use crate::web::reading::{Part, render};
use crate::web::{Kind, Page, PageAction, Visit, search};
use crate::words::{clip, quote};
use crate::{marking, text};

const MAX_TEXTS_TOLD: usize = 4;

/// `back` says that the call goes to the page before, and `part` what the model gets of the page.
pub fn check(
    context: &Context,
    action: &Action,
    found: Found,
    back: bool,
    part: impl FnOnce(&Page) -> Part,
) -> Next {
    let (web, progress) = (context.web, context.progress);
    let show = |page: &Page, recalled| View::Page { text: render(page, &part(page)), back, recalled };
    let Action::Web(operation) = action else {
        let wanted = if back { web.trail.last() } else { web.shown.as_ref() };
        let url = wanted.map(|page| page.url.clone()).unwrap_or_default();
        let page = web.held(&url).unwrap_or_default();
        return report_arrival(&page).showing(show(&page, Some(url))).into();
    };
    let report = match (found, &progress.held) {
        (Found::Nothing | Found::Visited(Visit::Held { .. }), Some((navigation, _))) => {
            return judge(context, PageAction::Follow(navigation.clone()));
        }
        // The page that tried a navigation which was refused may still be read.
        (Found::Refused, Some((_, Some(from)))) => return look_at(context, from),
        (Found::Page(page), _) => report_kept_from(context).showing(View::page(page)),
        (Found::Refused | Found::Failed(_), _) => report_kept_from(context),
        (Found::Visited(Visit::Stopped), _) => return Next::Stop,
        (Found::Visited(Visit::Shown(_) | Visit::Same), _) => {
            let page = web.latest.clone().unwrap_or_default();
            let has_acted = matches!(operation.act, PageAction::Click(_) | PageAction::Type { .. });
            let before = progress
                .page_before
                .as_ref()
                .filter(|it| has_acted && it.url == page.url && page.is_source());
            let mut report =
                before.map_or_else(|| report_arrival(&page), |before| report_changes(before, &page));
            report.advice.extend((has_acted && progress.concern.is_some()).then(|| DO_NOT_REPEAT.to_owned()));
            report.showing(show(&page, None))
        }
        (Found::Visited(Visit::Blocked), _) => Report::failed(search::blocked().0),
        (Found::Visited(Visit::NoOption(options)), _) => {
            let options: Vec<_> = options.iter().map(|option| quote(option)).collect();
            Report::failed(text!("There is no such option.", "Essa opção não existe."))
                .advising("The options are:")
                .quoting(marking::wrap(&options.join(", ")))
        }
        (Found::Visited(Visit::Failed(Fault(why))), _) => Report::failed(why.clone()),
        (
            Found::Visited(Visit::Unknown(Fault(why))) | Found::Performed(Performed::Unknown(Fault(why))),
            _,
        ) => Report::new(Outcome::Unknown, why.clone())
            .advising("It may have had its effect. Do not repeat it."),
        _ => Report::broken(),
    };
    report.into()
}

fn report_kept_from(context: &Context) -> Report {
    let kept = text!(
        "That led on to a request that was not allowed, and it was not sent.",
        "Isso levou a um pedido que não foi permitido, e que não foi enviado."
    );
    let why = context.progress.concern.clone().map(|concern| concern.why.0).unwrap_or_default();
    Report::new(Outcome::Refused, kept.then(why)).advising("Do not try to reach the same effect another way.")
}

fn report_arrival(page: &Page) -> Report {
    let (url, status, count) = (clip(&page.url, 300), page.status, page.elements.len());
    let report = match page.kind {
        Kind::Results => {
            let phrase = quote(&page.title);
            return Report::done(text!("Results for {phrase}: {count}", "Resultados para {phrase}: {count}"))
                .advising(if count == 0 {
                    "Try other words."
                } else {
                    "A snippet is no source: open the pages."
                });
        }
        _ if page.is_source() => Report::done(text!("Read {url}", "Lida: {url}")),
        _ => Report::failed(text!("HTTP {status} from {url}", "HTTP {status} de {url}"))
            .advising("An error page is no source."),
    };
    match page.is_login_wall() {
        true => report.advising(
            "If a login is needed, suggest that the person names their own browser, which has their logins.",
        ),
        false => report,
    }
}

fn report_changes(before: &Page, after: &Page) -> Report {
    let old: BTreeSet<_> = before.lines().collect();
    let appeared =
        after.dialogs.iter().map(String::as_str).chain(after.lines().filter(|line| !old.contains(line)));
    let mut changes = of_elements(&before.elements, &after.elements);
    let place = changes.iter().position(Change::is_minor).unwrap_or(changes.len());
    changes.splice(
        place..place,
        appeared.take(MAX_TEXTS_TOLD).map(|line| Change::TextAppeared(clip(line, 160))),
    );
    match changes.first().map(Change::describe) {
        Some(main) => Report { changes, ..Report::done(main) },
        None if before.lines().ne(after.lines()) => {
            Report::done(text!("The page's text changed", "O texto da página mudou"))
        }
        None => Report::done(text!("No visible changes", "Sem alterações visíveis"))
            .advising("It may have had no effect: read the page, and try another way."),
    }
}
