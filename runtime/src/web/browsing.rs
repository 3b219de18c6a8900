//! What a conversation knows of the web.

use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::time::Duration;

use super::{Kind, Page, PageAction, Source, Trust, address};
use crate::ids::Timestamp;
use crate::words::one_line;

/// How long a search's results stand in for the same search in a later task.
const RESULTS_LIFE: Duration = Duration::from_secs(30 * 60);

#[derive(Clone, Debug, Default)]
pub struct Browsing {
    pub trust: Arc<Trust>,
    /// The latest page that the model got.
    pub shown: Option<Arc<Page>>,
    pub latest: Option<Arc<Page>>,
    /// The pages to go back to.
    pub trail: Vec<Arc<Page>>,
    /// Every version of every page that the model got.
    pub sources: Vec<Source>,
    /// The page that the model had when it wrote its calls.
    pub basis: Option<Arc<Page>>,
    /// This task's results and pages, oldest first, each in its latest version.
    pub pages: Vec<Arc<Page>>,
    /// How many searches this task has made and addresses it has opened.
    pub look_ups: u32,
    /// When the task began.
    began: Timestamp,
    /// The results that needn't be asked for again, each with when its task began.
    results: Vec<(Timestamp, Arc<Page>)>,
}

impl Browsing {
    pub fn begin_task(&mut self, at: Timestamp) {
        (self.pages, self.look_ups, self.began) = (Vec::new(), 0, at);
        self.results.retain(|(then, _)| at.since(*then) < RESULTS_LIFE);
    }

    /// What the same search found a short while ago.
    pub fn results_for(&self, phrase: &str) -> Option<&Page> {
        let plain = |phrase: &str| one_line(phrase).to_lowercase();
        self.results.iter().map(|(_, page)| &**page).rfind(|page| plain(&page.title) == plain(phrase))
    }

    /// Whether one of this task's searches went round a block.
    pub fn was_narrower(&self) -> bool {
        self.pages.iter().any(|page| page.is_narrower)
    }

    pub fn trust_mut(&mut self) -> &mut Trust {
        Arc::make_mut(&mut self.trust)
    }

    /// The page with this address that needn't be loaded again.
    pub fn held(&self, url: &str) -> Option<Arc<Page>> {
        let results = self.results.iter().map(|(_, page)| page);
        results.chain(&self.trail).chain(&self.shown).rfind(|page| page.url == url).cloned()
    }

    /// Adds all that the model can see of the page to a mark.
    pub fn mark(&self, hasher: &mut impl Hasher) {
        if let Some(page) = &self.shown {
            (&page.url, &page.text, &page.rest, page.scroll.pixels).hash(hasher);
            page.elements.iter().for_each(|it| (&it.label, it.text(), it.flags.bits()).hash(hasher));
        }
    }

    pub fn start(&mut self, act: &PageAction) {
        let sent = match act {
            PageAction::Search { phrase: text, .. } | PageAction::Type { text, .. } => Some(text.clone()),
            PageAction::Open(url) => address::parse(url).ok().and_then(|url| self.trust.own_part(&url)),
            _ => None,
        };
        sent.iter().for_each(|text| self.trust_mut().send(text));
        let is_look_up = matches!(act, PageAction::Search { .. } | PageAction::Open(_))
            || matches!(act, PageAction::Click(it) if it.url.is_some());
        self.look_ups += u32::from(is_look_up);
    }

    /// Makes the latest page the model's. `asked` is the address that led to it, if the model wrote one.
    pub fn show(&mut self, back: bool, asked: Option<&str>) {
        let Some(page) = self.latest.clone() else { return };
        let left = self.shown.replace(page.clone());
        if back {
            self.trail.pop();
        } else {
            self.trail.extend(left.filter(|left| left.url != page.url && left.status < 400));
        }
        let asked = asked.and_then(|url| address::parse(url).ok()).map(String::from);
        self.pages.retain(|earlier| earlier.url != page.url);
        self.pages.push(page.clone());
        // A search that found nothing, or went round a block, may do better next time.
        let is_whole = page.kind == Kind::Results && !page.elements.is_empty() && !page.is_narrower;
        if is_whole && !self.results.iter().any(|(_, known)| Arc::ptr_eq(known, &page)) {
            self.results.push((self.began, page.clone()));
        }
        let source = Source { asked, page };
        if !self.sources.iter().any(|known| Arc::ptr_eq(&known.page, &source.page) && source.asked.is_none())
        {
            self.trust_mut().see(&source.page);
            self.sources.push(source);
        }
    }
}
