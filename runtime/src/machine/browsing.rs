//! What a conversation knows of the web, and how events move that on.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::State;
use crate::event::{Driver, Submission};
use crate::tools::Call;
use crate::web::{Page, Source, Trust, Visit, WebAct, address};

#[derive(Clone, Debug, Default)]
pub(super) struct Browsing {
    pub trust: Arc<Trust>,
    /// The latest page that the model got.
    pub shown: Option<Arc<Page>>,
    pub latest: Option<Arc<Page>>,
    /// The pages to go back to.
    pub trail: Vec<Arc<Page>>,
    /// Every version of every page that the model got.
    pub sources: Vec<Source>,
}

impl Browsing {
    pub fn begin(&mut self, submission: &Submission) {
        match &submission.driver {
            Driver::Agent { sites } => {
                sites.iter().for_each(|site| Arc::make_mut(&mut self.trust).name_site(site))
            }
            _ => self.hear(&submission.request),
        }
    }

    pub fn hear(&mut self, persons_words: &str) {
        Arc::make_mut(&mut self.trust).hear(persons_words);
    }

    pub fn recall(&mut self, url: &str) {
        self.latest = self.trail.iter().chain(&self.shown).rfind(|page| page.url == url).cloned();
    }

    /// Adds all that the model can see of the page to a mark.
    pub fn mark(&self, hasher: &mut impl Hasher) {
        if let Some(page) = &self.shown {
            (&page.url, &page.text, &page.rest, page.scroll.pixels).hash(hasher);
            page.elements.iter().for_each(|it| (&it.label, it.text(), it.flags.bits()).hash(hasher));
        }
    }
}

impl State {
    pub fn latest_page(&self) -> Option<&Arc<Page>> {
        self.web.latest.as_ref()
    }

    pub(super) fn set_off(&mut self, act: &WebAct) {
        let sent = match act {
            WebAct::Search { phrase: text, .. } | WebAct::Type { text, .. } => Some(text.clone()),
            WebAct::Open(url) => address::parse(url).ok().and_then(|url| self.web.trust.own_part(&url)),
            _ => None,
        };
        sent.iter().for_each(|text| Arc::make_mut(&mut self.web.trust).send(text));
        let is_look_up = matches!(act, WebAct::Search { .. } | WebAct::Open(_))
            || matches!(act, WebAct::Click(it) if it.url.is_some());
        self.task.look_ups += u32::from(is_look_up);
        if let Some(current) = &mut self.task.current {
            current.page_before.clone_from(&self.web.latest);
        }
    }

    pub(super) fn take_in(&mut self, visit: &Visit) {
        match (visit, &mut self.task.current) {
            (Visit::Shown(page), _) => self.web.latest = Some(page.clone()),
            (Visit::Blocked, _) => self.task.is_search_blocked = true,
            // It is a new thing to judge, which no earlier answer covers.
            (Visit::Held { navigation, from }, Some(current)) if current.started.is_some() => {
                current.held = Some((navigation.clone(), from.clone()));
                (current.asked, current.approved) = (None, false);
            }
            _ => {}
        }
    }

    pub(super) fn show_page(&mut self, back: bool) {
        let web = &mut self.web;
        let Some(page) = web.latest.clone() else { return };
        self.third_party = true;
        let left = web.shown.replace(page.clone());
        if back {
            web.trail.pop();
        } else {
            web.trail.extend(left.filter(|left| left.url != page.url && left.status < 400));
        }
        let asked = match self.task.current.as_ref().and_then(|current| current.call.as_ref()) {
            Some(Call::OpenPage { url }) => address::parse(url).ok().map(String::from),
            _ => None,
        };
        self.task.pages.retain(|earlier| earlier.url != page.url);
        self.task.pages.push(page.clone());
        let source = Source { asked, page };
        if !web.sources.iter().any(|known| Arc::ptr_eq(&known.page, &source.page) && source.asked.is_none()) {
            Arc::make_mut(&mut web.trust).see(&source.page);
            web.sources.push(source);
        }
    }
}
