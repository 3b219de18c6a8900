//! Reports what an action on the web did, from the page that follows it.

use std::collections::BTreeSet;

use super::aim::{judge, look_at};
use crate::action::{Action, Outcome, Performed};
use crate::screen::Element;
use crate::screen::diff::{Change, of_elements};
use crate::text::Fault;
use crate::tools::{Context, DO_NOT_REPEAT, Found, Next, Report, View};
use crate::web::reading::{Part, render};
use crate::web::{Kind, Page, PageAction, PageOperation, Visit, has_arrived, search};
use crate::words::{clip, quote, quoted};
use crate::{marking, text};

const MAX_TEXTS_TOLD: usize = 4;
const MAX_SITES_TOLD: usize = 8;

/// `back` says that the call goes to the page before, and `part` what the model gets of the page.
pub fn check(
    context: &Context,
    action: &Action,
    found: Found,
    back: bool,
    part: impl FnOnce(&Page) -> Part,
) -> Next {
    let (web, progress) = (context.web, context.progress);
    let Action::Web(operation) = action else {
        let wanted = if back { web.trail.last() } else { web.shown.as_ref() };
        let url = wanted.map(|page| page.url.clone()).unwrap_or_default();
        let page = web.held(&url).unwrap_or_default();
        return recall(&page, back, &part(&page));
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
            let before = progress.page_before.as_deref().filter(|it| it.url == page.url && page.is_source());
            let view = View::Page { text: render(&page, &part(&page)), back, recalled: None };
            report_act(context, operation, before, &page).showing(view)
        }
        (Found::Visited(Visit::Blocked), _) => {
            Report::failed(search::blocked().0).advising(way_round(context))
        }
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

/// Shows a page that Ploy already holds.
pub fn recall(page: &Page, back: bool, part: &Part) -> Next {
    let view = View::Page { text: render(page, part), back, recalled: Some(page.url.clone()) };
    report_arrival(page).showing(view).into()
}

/// `before` is the page that was acted on, if that is still the one that is open.
fn report_act(context: &Context, operation: &PageOperation, before: Option<&Page>, page: &Page) -> Report {
    let act = &operation.act;
    if let (PageAction::Type { target, text, submit, old }, Some(shown)) = (act, &page.typed)
        && !has_arrived(target, old.as_ref(), text, shown)
    {
        return report_untaken(shown, *submit);
    }
    if let PageAction::Select { phrase, .. } = act {
        return Report::done(text!(
            "Selected {it}",
            "Selecionado {it}",
            it = quoted(&clip(&phrase.text, 160))
        ));
    }
    if page.is_unmoved {
        return Report::done(text!("Nothing moved", "Nada se moveu")).advising(
            "It is at its end, or doesn't scroll that way. For another part of the page, give an element in it.",
        );
    }
    if page.is_narrower {
        return report_arrival(page).advising(way_round(context));
    }
    let presses = matches!(act, PageAction::Click(_) | PageAction::Type { .. } | PageAction::Upload { .. });
    let mut report = match before.filter(|_| presses || matches!(act, PageAction::Hover(_))) {
        Some(before) => report_changes(before, page),
        None => report_arrival(page),
    };
    // A page may also check its fields in passing, while the press does something else.
    let is_held_up = match act {
        PageAction::Click(_) => operation.form.is_some() || report.changes.iter().all(Change::is_minor),
        PageAction::Type { submit, .. } => *submit,
        PageAction::Follow(navigation) => navigation.submits,
        _ => false,
    };
    if let Some(refusal) = report_invalid(page).filter(|_| is_held_up) {
        return refusal;
    }
    report.advice.extend((presses && context.progress.concern.is_some()).then(|| DO_NOT_REPEAT.to_owned()));
    report
}

fn report_untaken(shown: &str, was_to_submit: bool) -> Report {
    let shown = quote(&clip(shown, 160));
    let why = text!(
        "The field did not take the text as it was typed. It now holds {shown}.",
        "O campo não aceitou o texto tal como foi escrito. Agora tem {shown}."
    );
    let unsent = text!("Nothing was submitted.", "Nada foi submetido.");
    Report::failed(if was_to_submit { why.then(unsent) } else { why })
}

/// The page's own words on each field that held a form up.
fn report_invalid(page: &Page) -> Option<Report> {
    let complaint = |field: &Element| {
        let remarks = page.remarks_on(field).filter(|remarks| remarks.was_refused)?;
        Some(format!("{}: {}", quote(&clip(&field.label, 80)), quote(&remarks.problem)))
    };
    let complaints: Vec<_> = page.elements.iter().filter_map(complaint).take(MAX_TEXTS_TOLD).collect();
    let all = Some(complaints.join("; ")).filter(|all| !all.is_empty())?;
    let why = text!("The page did not accept the form. {all}", "A página não aceitou o formulário. {all}");
    Some(
        Report::failed(why).advising("Correct that with a value that the request allows, or ask the person."),
    )
}

/// What is left to a model when the search engine is blocked.
fn way_round(context: &Context) -> String {
    let sites: Vec<_> = context.web.trust.named_sites().take(MAX_SITES_TOLD).collect();
    let go_on = match sites[..] {
        [] => "Go on with the pages already shown.".to_owned(),
        _ => format!("Open the sites that the person named, and use their own search: {}.", sites.join(", ")),
    };
    format!("{go_on} Say in your answer that the search was narrower than usual.")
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
            let found = text!("Results for {phrase}: {count}", "Resultados para {phrase}: {count}");
            let narrower = text!(
                "The search engine is blocked for now, so this search was narrower: Wikipedia alone.",
                "O motor de pesquisa está bloqueado por agora, por isso a pesquisa foi mais limitada: só a Wikipédia."
            );
            return Report::done(if page.is_narrower { narrower.then(found) } else { found }).advising(
                if count == 0 { "Try other words." } else { "A snippet is no source: open the pages." },
            );
        }
        _ if page.is_source() => Report::done(text!("Read {url}", "Lida: {url}")),
        _ => Report::failed(text!(
            "The site gave an error: HTTP {status} from {url}",
            "O site deu um erro: HTTP {status} de {url}"
        ))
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
    let appeared = after
        .dialogs
        .iter()
        .chain(&after.notices)
        .map(String::as_str)
        .chain(after.lines().filter(|line| !old.contains(line)));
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
