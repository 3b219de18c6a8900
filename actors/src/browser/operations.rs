//! The steps of each kind of page operation.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ploy_ports::{Order, Ruling, Stop};
use ploy_runtime::action::Direction;
use ploy_runtime::screen::Role;
use ploy_runtime::web::search::search_address;
use ploy_runtime::web::{
    Clearance, FieldValues, Navigation, Page, PageAction, PageOperation, Visit, address,
};
use serde::Deserialize;
use serde_json::json;

use super::execution::{Execution, Following};
use super::faults;
use super::tab::Tab;

/// How long a click may take to show an effect, beside the requests and timers that it sets off. Typing,
/// ticking and scrolling are their own effect, so they wait only for what follows at once.
const CLICK_EFFECT: Duration = Duration::from_millis(500);
const OTHER_EFFECT: Duration = Duration::from_millis(100);
/// How long to wait for scripts and data when the page has little text so far, and when it has much.
const FETCH_WAIT: [Duration; 2] = [Duration::from_secs(5), Duration::from_secs(1)];
const MUCH_TEXT: usize = 1_500;
const MAX_LANGUAGE_CHARS: usize = 20;
/// DuckDuckGo takes a few quick searches for a robot's.
const SEARCH_GAP: Duration = Duration::from_secs(2);

#[derive(Deserialize)]
struct Reading {
    page: Page,
    secrets: FieldValues,
    /// The milliseconds that are worth waiting for the page to draw itself.
    patience: f64,
    /// The milliseconds until the timers that may draw it are due.
    owed: f64,
}

#[derive(Deserialize)]
enum Acted {
    Done,
    Gone,
    NoOption(Vec<String>),
    BadFormat(String),
    OtherScheme(String),
    /// It set a form off, which was held back.
    Submits(Navigation),
}

impl Tab {
    pub fn run(&mut self, operation: &PageOperation, stop: &Stop) -> Visit {
        let ended = self.carry_out(operation, stop);
        self.allow_loads(&operation.clearance.without_forms(), None);
        match ended {
            _ if stop.is_cancelled() => {
                self.engine.order(Order::Halt);
                Visit::Stopped
            }
            Ok(page) => Visit::Shown(Arc::new(page)),
            Err(visit) => visit,
        }
    }

    fn carry_out(&mut self, operation: &PageOperation, stop: &Stop) -> Result<Page, Visit> {
        let (held, held_form) = (self.held.take(), self.held_form.take());
        if let (Some((hold, url)), PageAction::Follow(navigation)) = (&held, &operation.act)
            && *url == navigation.url
        {
            let mut execution = Execution::new(self, &operation.clearance, Following::Vetted, stop);
            execution.let_go(hold.clone(), navigation);
            return read(&mut execution, true);
        }
        if let Some((hold, navigation)) = self.held_load.take() {
            if operation.act == PageAction::Follow(navigation) {
                self.watch_step(None);
                self.engine.order(Order::Rule(hold, Ruling::Proceed));
                let mut execution = Execution::new(self, &operation.clearance, Following::Vetted, stop);
                execution.has_acted = true;
                execution.call::<bool>("change", json!([CLICK_EFFECT.as_millis()]))?;
                return read(&mut execution, true);
            }
            self.engine.order(Order::Rule(hold, Ruling::Cancel));
        }
        if let Some((hold, _)) = held {
            self.engine.order(Order::Rule(hold, Ruling::Cancel));
            self.document.iter_mut().for_each(|document| document.is_parsing = false);
        }

        // While nobody was looking the page may have tried to leave, which only a reading goes along with.
        let is_reading = matches!(operation.act, PageAction::Read(_));
        let mut execution = Execution::new(
            self,
            &operation.clearance,
            if is_reading { Following::Cleared } else { Following::None },
            stop,
        );
        execution.catch_up();
        if is_reading && execution.tab.document.is_some() {
            return read(&mut execution, false);
        }
        if self.news.is_none() {
            self.open(stop).map_err(Visit::Failed)?;
        }
        if let PageAction::Search { engine, .. } = &operation.act {
            self.pace(engine, stop);
        }

        let may_submit = self.lets_submit(operation);
        let mut execution = Execution::new(self, &operation.clearance, Following::Vetted, stop);
        match &operation.act {
            PageAction::Search { engine, phrase } => {
                execution.phrase = Some(phrase.clone());
                execution.load(search_address(engine, phrase).map_err(Visit::Failed)?.as_str());
            }
            PageAction::Open(url) | PageAction::Read(url) => {
                execution.load(address::parse(url).map_err(Visit::Failed)?.as_str())
            }
            PageAction::Follow(navigation) if held_form.as_ref() == Some(navigation) => {
                act(&mut execution, "release", json!([]), CLICK_EFFECT)?
            }
            PageAction::Follow(_) => return Err(Visit::Failed(faults::changed())),
            PageAction::Click(target) => {
                let is_tick = matches!(target.role, Role::Checkbox | Role::Radio);
                let limit = if is_tick { OTHER_EFFECT } else { CLICK_EFFECT };
                act(&mut execution, "click", json!([target.handle, target.url, may_submit]), limit)?
            }
            PageAction::Type { target, text, submit } => {
                let limit = if *submit { CLICK_EFFECT } else { OTHER_EFFECT };
                act(&mut execution, "type", json!([target.handle, text, submit, may_submit]), limit)?;
            }
            PageAction::Scroll(direction) => {
                let screenfuls = match direction {
                    Direction::Up => [0, -1],
                    Direction::Down => [0, 1],
                    Direction::Left => [-1, 0],
                    Direction::Right => [1, 0],
                };
                act(&mut execution, "scrollPage", json!(screenfuls), OTHER_EFFECT)?;
            }
        }
        read(&mut execution, true)
    }

    fn pace(&mut self, engine: &str, stop: &Stop) {
        let is_duckduckgo = search_address(engine, "a")
            .is_ok_and(|url| address::belongs_to(address::host_of(&url), "duckduckgo.com"));
        if let Some(last) = self.last_search.filter(|_| is_duckduckgo) {
            let mut execution = Execution::new(self, &Clearance::default(), Following::None, stop);
            while let Ok(true) = execution.listen(last + SEARCH_GAP) {}
        }
        self.last_search = Some(Instant::now());
    }
}

fn act(
    execution: &mut Execution,
    name: &str,
    arguments: serde_json::Value,
    effect: Duration,
) -> Result<(), Visit> {
    if execution.tab.document.is_none() {
        return Err(Visit::Failed(faults::changed()));
    }
    execution.has_acted = true;
    match execution.call(name, arguments)? {
        Some(Acted::Gone) => Err(Visit::Failed(faults::changed())),
        Some(Acted::NoOption(options)) => Err(Visit::NoOption(options)),
        Some(Acted::BadFormat(format)) => Err(Visit::Failed(faults::bad_format(&format))),
        Some(Acted::OtherScheme(url)) => Err(Visit::Failed(faults::other_scheme(&url))),
        Some(Acted::Submits(navigation)) => {
            let from = execution.tab.document.as_ref().map(|document| document.url.clone());
            execution.tab.held_form = Some(navigation.clone());
            Err(Visit::Held { navigation, from })
        }
        Some(Acted::Done) => execution.call::<bool>("change", json!([effect.as_millis()])).map(drop),
        None => Ok(()),
    }
}

/// The first language of a list, if it is written as one. Nothing else of a page's words gets through.
fn language_tag(declared: &str) -> Option<String> {
    let tag = declared.split(',').next()?.trim().replace('_', "-");
    let is_part =
        |part: &str| (1..=8).contains(&part.len()) && part.bytes().all(|it| it.is_ascii_alphanumeric());
    (tag.len() <= MAX_LANGUAGE_CHARS && tag.split('-').all(is_part)).then_some(tag)
}

/// Reads the page once it has arrived. If `waits`, a page that is still drawing itself gets time to.
fn read(execution: &mut Execution, waits: bool) -> Result<Page, Visit> {
    let mut since = Instant::now();
    let mut has_changed = execution.has_acted;
    loop {
        if execution.arrive()? {
            (since, has_changed) = (Instant::now(), false);
        }
        let was_fetching = execution.is_fetching();
        let Some(Reading { mut page, secrets, patience, owed }) =
            execution.call("read", json!([has_changed]))?
        else {
            continue;
        };
        execution.tab.secrets.learn(&secrets);
        let is_fetching = was_fetching || execution.is_fetching();
        let for_data =
            if is_fetching { FETCH_WAIT[usize::from(page.text.len() > MUCH_TEXT)] } else { Duration::ZERO };
        let deadline = since + for_data.max(Duration::from_millis(patience as u64));
        let deadline = deadline.max(Instant::now() + Duration::from_millis(owed as u64));
        let mut is_stale = false;
        while waits && !is_stale && !execution.is_late() && Instant::now() < deadline {
            // With requests under way, their end is as much news as a change is.
            let left = deadline.saturating_duration_since(Instant::now());
            let slice = if is_fetching { left.min(Duration::from_millis(50)) } else { left };
            let changed = execution.call::<bool>("change", json!([slice.as_millis()]))?;
            has_changed |= changed == Some(true);
            is_stale = changed != Some(false) || (is_fetching && !execution.is_fetching());
        }
        if let Some(document) = execution.tab.document.as_mut().filter(|_| !is_stale) {
            document.url.clone_from(&page.url);
            page.status = document.status;
            page.language =
                language_tag(&page.language).or_else(|| language_tag(&document.language)).unwrap_or_default();
            page.dialogs = std::mem::take(&mut execution.tab.dialogs);
            page.kept_from = execution.kept_from.take();
            page.unfinished = execution.was_halted;
            return Ok(page);
        }
    }
}
