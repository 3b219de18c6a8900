//! Reading a page and its frames, once they have drawn themselves.

use std::time::{Duration, Instant};

use ploy_ports::FramePath;
use ploy_runtime::web::{FieldValues, Page, Visit};
use serde::Deserialize;
use serde_json::json;

use super::execution::Execution;
use super::frames::{self, Embedded, FRAMES_LIMIT, MAX_FRAME_DEPTH, MAX_FRAMES, Part};

/// How long to wait for scripts and data when the page has little text so far, and when it has much.
const FETCH_WAIT: [Duration; 2] = [Duration::from_secs(5), Duration::from_secs(1)];
const MUCH_TEXT: usize = 1_500;
/// How often to look at what the page's own wait doesn't cover: its requests and its frames.
const POLL: Duration = Duration::from_millis(50);
/// The most ms that a frame which was not acted in may take to draw itself.
const FRAME_PATIENCE: f64 = 1_000.0;
const MAX_LANGUAGE_CHARS: usize = 20;
const MAX_NOTICES: usize = 4;

/// What the page script tells of one document.
#[derive(Deserialize)]
struct Reading {
    page: Page,
    frames: Vec<Embedded>,
    origin: String,
    secrets: FieldValues,
    /// Its toasts and status lines.
    notices: Vec<String>,
    /// All its text is hidden, until a script shows it.
    is_veiled: bool,
    /// The milliseconds that are worth waiting for it to draw itself.
    patience: f64,
    /// The milliseconds until the timers that may draw it are due.
    owed: f64,
}

/// One reading's way through the frames.
struct Round {
    has_changed: bool,
    until: Instant,
    read: Vec<FramePath>,
}

/// The first language of a list, if it is written as one. Nothing else of a page's words gets through.
fn language_tag(declared: &str) -> Option<String> {
    let tag = declared.split(',').next()?.trim().replace('_', "-");
    let is_part =
        |part: &str| (1..=8).contains(&part.len()) && part.bytes().all(|it| it.is_ascii_alphanumeric());
    (tag.len() <= MAX_LANGUAGE_CHARS && tag.split('-').all(is_part)).then_some(tag)
}

impl Execution<'_> {
    /// Reads the page once it has arrived. If `waits`, a page that is still drawing itself gets time to.
    pub fn read(&mut self, waits: bool) -> Result<Page, Visit> {
        let mut since = Instant::now();
        let (mut has_changed, mut is_unveiled) = (self.has_acted, false);
        let mut notices: Vec<String> = Vec::new();
        loop {
            if self.arrive()? {
                (since, has_changed, is_unveiled) = (Instant::now(), false, false);
            }
            let was_fetching = self.is_fetching();
            let Some(mut reading) = self.call::<Reading>(&[], "read", json!([has_changed]))? else {
                continue;
            };
            self.tab.secrets.learn(&reading.secrets);
            let mut round = Round { has_changed, until: Instant::now() + FRAMES_LIMIT, read: Vec::new() };
            self.read_frames(&[], &mut reading, &mut round)?;
            let Reading { mut page, patience, owed, is_veiled, .. } = reading;
            for notice in reading.notices {
                notices.extend((notices.len() < MAX_NOTICES && !notices.contains(&notice)).then_some(notice));
            }

            let is_fetching = was_fetching || self.is_fetching();
            let for_data = if is_fetching {
                FETCH_WAIT[usize::from(page.text.len() > MUCH_TEXT)]
            } else {
                Duration::ZERO
            };
            let deadline = since + for_data.max(Duration::from_millis(patience as u64));
            let deadline = deadline.max(Instant::now() + Duration::from_millis(owed as u64));
            let mut is_stale = self.is_leaving();
            while waits && !is_stale && !self.is_late() && Instant::now() < deadline {
                // With requests under way, their end is as much news as a change is.
                let left = deadline.saturating_duration_since(Instant::now());
                let slice = if is_fetching || !round.read.is_empty() { left.min(POLL) } else { left };
                let changed = self.change(slice, &round.read)?;
                has_changed |= changed == Some(true);
                is_stale = changed != Some(false) || (is_fetching && !self.is_fetching());
            }
            if is_veiled && !is_stale && !std::mem::replace(&mut is_unveiled, true) {
                self.call::<bool>(&[], "unveil", json!([]))?;
                continue;
            }
            if !round.read.contains(&self.tab.frames.acted_in) {
                self.tab.frames.acted_in.clear();
            }
            if let Some(document) = self.tab.document.as_mut().filter(|_| !is_stale) {
                document.url.clone_from(&page.url);
                page.status = document.status;
                page.language = language_tag(&page.language)
                    .or_else(|| language_tag(&document.language))
                    .unwrap_or_default();
                page.dialogs = std::mem::take(&mut self.tab.dialogs);
                notices.retain(|notice| !page.lines().any(|line| line.contains(notice)));
                page.notices = notices;
                page.kept_from = self.kept_from.take();
                page.unfinished = self.was_halted;
                return Ok(page);
            }
        }
    }

    /// Whether the page changes within this time, or one of these frames has. It gives nothing if one has left.
    fn change(&mut self, limit: Duration, frames: &[FramePath]) -> Result<Option<bool>, Visit> {
        let mut changed = self.call(&[], "change", json!([limit.as_millis()]))?;
        let until = Instant::now() + FRAMES_LIMIT;
        for frame in frames {
            if changed == Some(false) {
                changed = self.peek(frame, "change", json!([0]), until)?;
            }
        }
        Ok(changed)
    }

    /// Adds to a document's reading those of its frames, and the addresses of any that can't be read.
    fn read_frames(&mut self, path: &[u32], outer: &mut Reading, round: &mut Round) -> Result<(), Visit> {
        let mut read = Vec::new();
        for embedded in std::mem::take(&mut outer.frames) {
            let path = [path, &[embedded.handle]].concat();
            let is_due = embedded.is_wanted && path.len() <= MAX_FRAME_DEPTH && round.read.len() < MAX_FRAMES;
            let arguments = json!([round.has_changed]);
            let inner =
                if is_due { self.peek::<Reading>(&path, "read", arguments, round.until)? } else { None };
            // One that is refused or fails keeps its first, empty document, or gets the engine's error page.
            let has_loaded = |inner: &Reading| match inner.page.url.split(':').next() {
                Some("http" | "https" | "blob" | "data") => true,
                _ => inner.page.url == "about:srcdoc" || inner.page.url.starts_with(&embedded.source),
            };
            let inner = inner
                .filter(has_loaded)
                .and_then(|mut inner| self.tab.frames.renumber(&path, &mut inner.page).map(|()| inner));
            let Some(mut inner) = inner else {
                let is_new = !outer.page.frames.contains(&embedded.source);
                outer.page.frames.extend(is_new.then_some(embedded.source));
                continue;
            };
            round.read.push(path.clone());
            self.tab.secrets.learn(&inner.secrets);
            inner.page.url = frames::address_of(&inner.page.url, &inner.origin, &outer.page.url);
            self.read_frames(&path, &mut inner, round)?;
            if self.has_acted && self.tab.frames.acted_in.starts_with(&path) {
                (outer.patience, outer.owed) =
                    (outer.patience.max(inner.patience), outer.owed.max(inner.owed));
            } else if embedded.part != Part::Rest && outer.page.text.len() <= MUCH_TEXT {
                outer.patience = outer.patience.max(inner.patience.min(FRAME_PATIENCE));
            }
            outer.notices.append(&mut inner.notices);
            read.push((embedded, inner.page));
        }
        frames::join(&mut outer.page, read);
        Ok(())
    }
}
