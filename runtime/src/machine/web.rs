//! Turns a web call into a deed on the page as it is now, and reports what came of it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Decider;
use super::calls::Report;
use crate::act::Deed;
use crate::event::{Event, Need, Outcome, Reply, StopCause};
use crate::gate::{Permission, Verdict};
use crate::model::Turn;
use crate::screen::diff::{Change, of_elements};
use crate::screen::{Element, target};
use crate::text::{Fault, Text, Wording};
use crate::tools::Call;
use crate::web::policy::{Case, judge};
use crate::web::reading::{Part, render};
use crate::web::{Kind, Page, Visit, WebAct, search};
use crate::words::{clip, quote};
use crate::{fault, marking, text};

const MAX_TEXTS_TOLD: usize = 4;

impl Decider {
    pub(super) fn prepare_web_call(&mut self, call: Call) {
        if self.verdict(Permission::Web, None) == Verdict::Deny {
            return self.judge(Permission::Web, Deed::Recall, None);
        }
        if let Err(Fault(why)) = self.plan(call) {
            self.conclude(Report::new(Outcome::Failed, why));
        }
    }

    fn plan(&mut self, call: Call) -> Result<(), Fault> {
        let web = &self.state.web;
        let shown = web.shown.clone().ok_or_else(|| {
            fault!("No page is open. Use web_search or open_page first.", "Não há nenhuma página aberta.")
        });
        let held = self.state.task.current.as_ref().and_then(|current| current.held.clone());
        let act = match (held, call) {
            (Some((navigation, _)), _) => Some(WebAct::Follow(navigation)),
            (_, Call::WebSearch { .. }) if self.state.task.is_search_blocked => return Err(search::blocked()),
            (_, Call::WebSearch { query }) => {
                Some(WebAct::Search { engine: self.state.task.rules.search_url.clone(), phrase: query })
            }
            (_, Call::OpenPage { url }) => Some(WebAct::Open(url)),
            (_, Call::PageBack) => {
                let earlier = web
                    .trail
                    .last()
                    .ok_or_else(|| fault!("There is no earlier page.", "Não há nenhuma página anterior."))?;
                (earlier.kind == Kind::Html).then(|| WebAct::Open(earlier.url.clone()))
            }
            (_, Call::PageScroll { direction }) => {
                (shown?.kind == Kind::Html).then_some(WebAct::Scroll(direction))
            }
            (_, Call::PageClick { element } | Call::PageType { element, .. }) => {
                return self.aim_at_page(element, &*shown?);
            }
            _ => shown.map(|page| (page.kind == Kind::Html).then(|| WebAct::Read(page.url.clone())))?,
        };
        match act {
            Some(act) => self.judge_on_web(act),
            None => self.judge(Permission::Web, Deed::Recall, None),
        }
        Ok(())
    }

    /// An element of a live page is first found again. A search result is only an address.
    fn aim_at_page(&mut self, number: u32, shown: &Page) -> Result<(), Fault> {
        let basis = self.state.task.page_basis.clone().unwrap_or_default();
        let seen = target::listed(number, &basis.elements)?.clone();
        match (self.call(), seen.url.clone()) {
            _ if basis.kind == Kind::Html => self.look_at_page(&shown.url),
            (Some(Call::PageType { text, submit, .. }), _) => {
                self.judge_on_web(WebAct::Type { target: seen, text, submit })
            }
            (_, url) => self.judge_on_web(WebAct::Open(url.unwrap_or_default())),
        }
        Ok(())
    }

    pub(super) fn look_at_page(&mut self, url: &str) {
        let clearance = self.state.web.trust.clearance(&self.state.task.rules);
        self.wait_for(Need::Page { url: url.to_owned(), clearance });
    }

    fn judge_on_web(&mut self, act: WebAct) {
        let state = &self.state;
        let page = state.web.latest.clone().unwrap_or_default();
        let case = Case {
            page: &page,
            trust: &state.web.trust,
            rules: &state.task.rules,
            third_party: state.third_party,
        };
        match judge(act, &case) {
            Ok((errand, concern)) => self.judge(Permission::Web, Deed::Web(Box::new(errand)), concern),
            Err(Fault(why)) => self.conclude(Report::new(Outcome::Refused, why)),
        }
    }

    /// The page to read again after an interruption, if it is what the model was working on.
    pub(super) fn page_to_refresh(&self) -> Option<Arc<Page>> {
        let last = self.state.turns.iter().rev().find_map(|turn| match &**turn {
            Turn::Call(exchange) => Some(exchange),
            _ => None,
        });
        let was_on_web = last?.call.as_ref()?.is_web() && self.state.mode().uses_web();
        let may_read = was_on_web && self.verdict(Permission::Web, None) != Verdict::Deny;
        self.state.web.shown.clone().filter(|page| may_read && page.kind == Kind::Html)
    }

    /// Goes on from a look at the page: after a resume, after a navigation was refused, or before an act.
    pub(super) fn saw_page(&mut self, reply: Reply) {
        let seen = match reply {
            Reply::Visited(Visit::Shown(_) | Visit::Same) => {
                Ok(self.state.web.latest.clone().unwrap_or_default())
            }
            Reply::Visited(Visit::Failed(fault) | Visit::Unknown(fault)) | Reply::Failed(fault) => Err(fault),
            _ => Err(fault!(
                "The page is no longer there. Open it again.",
                "A página já não está lá. Volta a abri-la."
            )),
        };
        let Some(current) = self.state.task.current.clone() else {
            let view = seen.map_or_else(|fault| fault.0.en, |_| self.show_page(false, &Part::default()));
            self.emit(Event::Refreshed(Wording(format!(
                "Ploy was interrupted, and read the page again.\n{view}"
            ))));
            return self.go_on();
        };
        let aimed = match (seen, current.call) {
            (seen, _) if current.held.is_some() => {
                let view = seen.map(|_| self.show_page(false, &Part::default())).unwrap_or_default();
                return self.conclude(self.report_kept_from().showing(view));
            }
            (Err(Fault(why)), _) => return self.conclude(Report::new(Outcome::Failed, why)),
            (Ok(now), Some(Call::PageType { element, text, submit })) => {
                self.find_on_page(element, &now).map(|target| WebAct::Type { target, text, submit })
            }
            (Ok(now), Some(Call::PageClick { element })) => {
                self.find_on_page(element, &now).map(WebAct::Click)
            }
            _ => return self.go_on(),
        };
        match aimed {
            Ok(act) => self.judge_on_web(act),
            Err(Fault(why)) => self.decline_on_page(why),
        }
    }

    /// Ends a call whose target has changed, with the page as it is now.
    pub(super) fn decline_on_page(&mut self, why: Text) {
        let view = self.show_page(false, &Part::default());
        self.conclude(Report::new(Outcome::Failed, why).showing(view));
    }

    fn find_on_page(&self, number: u32, now: &Page) -> Result<Element, Fault> {
        let then = self.state.task.page_basis.clone().unwrap_or_default();
        let seen = target::listed(number, &then.elements)?;
        // A link is its address too, and no element of another site is the one that was seen.
        let is_same_site = then.site() == now.site();
        let leading_there = |page: &Page| {
            let alike = page
                .elements
                .iter()
                .filter(|it| is_same_site && it.url == seen.url && it.label == seen.label);
            alike.cloned().collect::<Vec<_>>()
        };
        target::find_again(seen, &leading_there(&then), &leading_there(now)).cloned()
    }

    /// The person, or nobody, has refused a held navigation. The page that tried it may still be read.
    pub(super) fn navigation_refused(&mut self, from: Option<String>) {
        match from {
            Some(url) => self.look_at_page(&url),
            None => self.conclude(self.report_kept_from()),
        }
    }

    fn report_kept_from(&self) -> Report {
        let concern = self.state.task.current.as_ref().and_then(|current| current.concern.clone());
        let kept = text!(
            "That led on to a request that was not allowed, and it was not sent.",
            "Isso levou a um pedido que não foi permitido, e que não foi enviado."
        );
        Report::new(Outcome::Refused, kept.then(concern.map(|concern| concern.why.0).unwrap_or_default()))
            .advising("Do not try to reach the same effect another way.")
    }

    pub(super) fn visited(&mut self, act: &WebAct, reply: Reply) {
        let visit = match reply {
            Reply::Visited(visit) => visit,
            // The actor itself broke, at an unknown point.
            Reply::Failed(fault) => Visit::Unknown(fault),
            _ => return,
        };
        let stopping = self.state.task.stopping;
        let report = match visit {
            Visit::Held { .. } if stopping.is_none() => return self.prepare_call(),
            Visit::Held { .. } | Visit::Stopped => return self.stop(stopping.unwrap_or(StopCause::Command)),
            Visit::Shown(_) | Visit::Same => {
                self.report_page(matches!(act, WebAct::Click(_) | WebAct::Type { .. }))
            }
            Visit::Blocked => Report::new(Outcome::Failed, search::blocked().0),
            Visit::NoOption(options) => {
                let options: Vec<_> = options.iter().map(|option| quote(option)).collect();
                Report::new(Outcome::Failed, text!("There is no such option.", "Essa opção não existe."))
                    .advising("The options are:")
                    .quoting(marking::wrap(&options.join(", ")))
            }
            Visit::Failed(Fault(why)) => Report::new(Outcome::Failed, why),
            Visit::Unknown(Fault(why)) => {
                Report::new(Outcome::Unknown, why).advising("It may have had its effect. Do not repeat it.")
            }
        };
        match stopping {
            Some(cause) => self.stop_after(cause, report),
            None => self.conclude(report),
        }
    }

    /// Shows results or a document that Ploy already holds.
    pub(super) fn recall(&mut self) {
        let web = &self.state.web;
        let page = if self.call() == Some(Call::PageBack) { web.trail.last() } else { web.shown.as_ref() };
        self.emit(Event::Recalled(page.map(|page| page.url.clone()).unwrap_or_default()));
        let report = self.report_page(false);
        self.conclude(report);
    }

    fn report_page(&mut self, has_acted: bool) -> Report {
        let page = self.state.web.latest.clone().unwrap_or_default();
        let current = self.state.task.current.clone().unwrap_or_default();
        let before =
            current.page_before.filter(|before| has_acted && before.url == page.url && page.is_source());
        let part = match current.call.clone() {
            Some(Call::ReadPage { from, elements_from, find }) => Part { from, elements_from, find },
            Some(Call::PageScroll { .. }) => Part::in_view(&page),
            _ => Part::default(),
        };
        let mut report =
            before.map_or_else(|| report_arrival(&page), |before| report_changes(&before, &page));
        if has_acted && current.concern.is_some() {
            report.advice.push("Do not repeat it.".to_owned());
        }
        report.showing(self.show_page(current.call == Some(Call::PageBack), &part))
    }

    /// Makes the latest page the model's list.
    fn show_page(&mut self, back: bool, part: &Part) -> String {
        self.emit(Event::PageShown { back });
        self.state.web.shown.as_ref().map(|page| render(page, part)).unwrap_or_default()
    }
}

fn report_arrival(page: &Page) -> Report {
    let (url, status, count) = (clip(&page.url, 300), page.status, page.elements.len());
    let report = match page.kind {
        Kind::Results => {
            let phrase = quote(&page.title);
            return Report::new(
                Outcome::Done,
                text!("Results for {phrase}: {count}", "Resultados para {phrase}: {count}"),
            )
            .advising(if count == 0 {
                "Try other words."
            } else {
                "A snippet is no source: open the pages."
            });
        }
        _ if page.is_source() => Report::new(Outcome::Done, text!("Read {url}", "Lida: {url}")),
        _ => Report::new(Outcome::Failed, text!("HTTP {status} from {url}", "HTTP {status} de {url}"))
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
        Some(main) => Report { changes, ..Report::new(Outcome::Done, main) },
        None if before.lines().ne(after.lines()) => {
            Report::new(Outcome::Done, text!("The page's text changed", "O texto da página mudou"))
        }
        None => Report::new(Outcome::Done, text!("No visible changes", "Sem alterações visíveis"))
            .advising("It may have had no effect: read the page, and try another way."),
    }
}
