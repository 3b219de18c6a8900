//! A search: at a person's pace, through the engine's own form, and by Wikipedia while the engine is blocked.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ploy_ports::Stop;
use ploy_runtime::text::Lang;
use ploy_runtime::web::search::{
    SearchFault, form_address, parse_results, plain_phrase, search_address, wikipedia_template,
};
use ploy_runtime::web::{Clearance, Page, Submit, Visit, address};
use serde_json::json;
use url::Url;

use super::execution::{Execution, Following, Search};
use super::faults;
use super::tab::Tab;

/// DuckDuckGo takes a few quick searches for a robot's.
const SEARCH_GAP: Duration = Duration::from_secs(2);
/// How long an engine is left alone after a block. A bot check lasts tens of minutes, and asking prolongs it.
/// A server that answers in JSON is the person's own choice, and looks after its engines itself.
const COOL_DOWN: Duration = Duration::from_secs(20 * 60);
const JSON_COOL_DOWN: Duration = Duration::from_secs(60);
pub(super) const WIKIPEDIA_VARIABLE: &str = "PLOY_WIKIPEDIA_URL";

/// The Wikipedia to go on with. Someone who chose an engine may want their phrases to go nowhere else.
pub(super) fn wikipedia(named: Option<String>, engine: &str, lang: Lang) -> Option<String> {
    let edition = if lang == Lang::En { "en" } else { "pt" };
    let default = engine.trim().is_empty().then(|| format!("https://{edition}.wikipedia.org"));
    named.or(default).filter(|site| !site.trim().is_empty())
}

impl Tab {
    pub(super) fn search(&mut self, engine: &str, phrase: &str, clearance: &Clearance, stop: &Stop) -> Visit {
        let search = match search_address(engine, phrase) {
            Ok(address) => Search { phrase: phrase.to_owned(), address },
            Err(fault) => return Visit::Failed(fault),
        };
        let (origin, form) = (search.address.origin().ascii_serialization(), form_address(engine));
        let is_paced =
            form.is_some() || address::belongs_to(address::host_of(&search.address), "duckduckgo.com");
        let cool_down = if engine.contains("format=json") { JSON_COOL_DOWN } else { COOL_DOWN };
        let visit = match self.pace.last(&origin) {
            Some((ago, true)) if ago < cool_down => Visit::Blocked,
            last => {
                let gap = last.filter(|_| is_paced).map(|(ago, _)| SEARCH_GAP.saturating_sub(ago));
                let until = Instant::now() + gap.unwrap_or_default();
                let mut execution = Execution::new(self, &Clearance::default(), Following::None, stop);
                while Instant::now() < until && execution.listen(until) == Ok(true) {}
                let visit = self.ask(search, form, clearance, stop);
                self.pace.note(origin, visit == Visit::Blocked);
                visit
            }
        };
        match visit {
            Visit::Blocked => self.ask_wikipedia(phrase, clearance, stop).unwrap_or(Visit::Blocked),
            // A search changes nothing, though it is a form.
            Visit::Unknown(fault) => Visit::Failed(fault),
            other => other,
        }
    }

    fn ask_wikipedia(&mut self, phrase: &str, clearance: &Clearance, stop: &Stop) -> Option<Visit> {
        let address = search_address(&wikipedia_template(self.wikipedia.as_ref()?), phrase).ok()?;
        let mut clearance = clearance.clone();
        clearance.cover_host(&address);
        match self.ask(Search { phrase: phrase.to_owned(), address }, None, &clearance, stop) {
            Visit::Shown(page) => {
                Some(Visit::Shown(Arc::new(Page { is_narrower: true, ..Page::clone(&page) })))
            }
            _ => None,
        }
    }

    fn ask(&mut self, search: Search, form: Option<Url>, clearance: &Clearance, stop: &Stop) -> Visit {
        let mut execution = Execution::new(self, clearance, Following::Vetted, stop);
        let sent = match &form {
            Some(form) => execution.submit_search(form, search),
            None => {
                execution.load(search.address.as_str());
                execution.search = Some(search);
                Ok(())
            }
        };
        // The answer ends the operation.
        let visit = sent.and_then(|()| execution.arrive()).err().unwrap_or(Visit::Failed(faults::changed()));
        if form.is_some() {
            // The form has taken the place of the page that was open, which is loaded again if it is read.
            self.document = None;
        }
        visit
    }
}

impl Execution<'_> {
    fn submit_search(&mut self, form: &Url, search: Search) -> Result<(), Visit> {
        self.load(form.as_str());
        self.arrive()?;
        let status = self.tab.document.as_ref().map_or(200, |document| document.status);
        self.clearance.submit = Submit::Query { host: address::host_of(form).to_owned(), post: true };
        self.search = Some(search.clone());
        match self.call::<Option<String>>(&[], "submitSearch", json!([plain_phrase(&search.phrase)]))? {
            Some(Some(html)) if parse_results("", form, status, &html) == Err(SearchFault::Blocked) => {
                return Err(Visit::Blocked);
            }
            // With no form to fill in, the phrase goes in the address.
            Some(Some(_)) => self.load(search.address.as_str()),
            Some(None) => self.expect_navigation(),
            None => {}
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chosen_engine_s_phrases_go_to_no_wikipedia_that_was_not_named() {
        let own = "http://127.0.0.1:9/?q={query}";
        assert_eq!(wikipedia(None, "", Lang::Pt).as_deref(), Some("https://pt.wikipedia.org"));
        assert_eq!(wikipedia(None, own, Lang::En), None);
        assert_eq!(wikipedia(Some(String::new()), "", Lang::En), None);
        assert_eq!(
            wikipedia(Some("http://wiki.lan".into()), own, Lang::En).as_deref(),
            Some("http://wiki.lan")
        );
    }
}
