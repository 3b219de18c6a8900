//! Turns a call into an action on the page as it is now.

use crate::action::Action;
use crate::action::Outcome;
use crate::gate::page::{self, PageContext};
use crate::gate::{Concern, Permission, Risk, Verdict};
use crate::screen::Element;
use crate::screen::target::{find_again, listed};
use crate::text::Fault;
use crate::tools::{Context, Found, Next, Report, View};
use crate::web::{Kind, Page, PageAction};
use crate::{fault, text};

pub fn judge(context: &Context, act: PageAction) -> Next {
    let (page, gate) = (context.web.latest.clone().unwrap_or_default(), &context.gate);
    let on_page =
        PageContext { page: &page, trust: gate.trust, rules: gate.rules, third_party: context.third_party };
    match page::judge(act, &on_page) {
        Ok((operation, concern)) => Next::Do(Box::new(Action::Web(Box::new(operation))), concern),
        Err(Fault(why)) => Report::new(Outcome::Refused, why).into(),
    }
}

/// Makes an operation save the file that it leads to. Leave to use the web is no leave to write files.
pub fn saving(context: &Context, next: Next) -> Next {
    let Next::Do(mut action, concern) = next else { return next };
    if let Action::Web(operation) = &mut *action {
        operation.saves = true;
    }
    let asks = context.progress.started.is_none()
        && matches!(context.verdict(Permission::Files, None), Verdict::Ask(_));
    let why = text!("It saves a file in the working folder.", "Guarda um ficheiro na pasta de trabalho.");
    Next::Do(
        action,
        Concern::of_all(concern.into_iter().chain(asks.then(|| Concern::new(Risk::Download, why)))),
    )
}

pub fn look_at(context: &Context, url: &str) -> Next {
    Next::LookAtPage(url.to_owned(), context.web.trust.clearance(context.gate.rules))
}

pub fn open_page<'a>(context: &Context<'a>) -> Result<&'a Page, Fault> {
    context.web.shown.as_deref().ok_or_else(|| {
        fault!("No page is open. Use web_search or open_page first.", "Não há nenhuma página aberta.")
    })
}

/// Only a live page needs the browser. Ploy already holds search results and documents.
pub fn unless_held(context: &Context, page: &Page, act: PageAction) -> Next {
    if page.kind == Kind::Html { judge(context, act) } else { Action::Recall.into() }
}

/// An element of a live page is first found again. `act` is told whether the page is one.
pub fn on_element(
    context: &Context,
    found: Found,
    number: u32,
    act: impl FnOnce(Element, bool) -> PageAction,
) -> Result<Next, Fault> {
    let (shown, then) = (open_page(context)?, context.web.basis.clone().unwrap_or_default());
    let seen = listed(number, &then.elements)?;
    let now = match found {
        Found::Page(now) => now,
        _ if then.kind == Kind::Html => return Ok(look_at(context, &shown.url)),
        _ => return Ok(judge(context, act(seen.clone(), false))),
    };
    // A link is its address too, and no element of another site is the one that was seen.
    let (is_same_site, site) = (then.site() == now.site(), then.site_at(seen.handle));
    let leading_there = |page: &Page| {
        let alike =
            page.elements.iter().filter(|it| is_same_site && it.url == seen.url && it.label == seen.label);
        alike.filter(|it| page.site_at(it.handle) == site).cloned().collect::<Vec<_>>()
    };
    Ok(match find_again(seen, &leading_there(&then), &leading_there(now)) {
        Ok(target) => judge(context, act(target.clone(), true)),
        Err(Fault(why)) => Report::failed(why).showing(View::page(now)).into(),
    })
}
