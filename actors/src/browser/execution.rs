//! One operation's run: it follows the engine's news, vets each navigation and keeps the deadlines.
//!
//! Whatever ends a page operation early, well or badly, travels up as `Err(Visit)`.

use std::net::ToSocketAddrs;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use ploy_ports::{Hold, LoadFailure, MAX_PAGE_BYTES, News, Order, Response, Ruling, Stop};
use ploy_runtime::files::name_of;
use ploy_runtime::text::Fault;
use ploy_runtime::web::search::{SearchFault, parse_results};
use ploy_runtime::web::{Clearance, Navigation, Visit, address, data};
use ploy_runtime::words::{clip, one_line};
use url::Url;

use super::frames::Frames;
use super::tab::{Document, Tab};
use super::{faults, pdf};

/// The longest that a page operation waits for pages to load, and that one page may take once it has begun.
const LOAD_LIMIT: Duration = Duration::from_secs(20);
const PARSE_LIMIT: Duration = Duration::from_secs(10);
/// The longest that a page may take from meaning to leave to asking for the address.
const LEAVE_LIMIT: Duration = Duration::from_secs(5);
const LOOKUP_LIMIT: Duration = Duration::from_secs(3);
pub(super) const STOP_CHECK: Duration = Duration::from_millis(20);
pub(super) const MAX_DIALOGS: usize = 5;

/// Which of the page's own navigations go on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Following {
    /// Those that the clearance covers. Any other is held, and ends the operation.
    Vetted,
    /// Those that the clearance covers. Any other is cancelled, so that the page can be read.
    Cleared,
    None,
}

/// A navigation that has not yet brought a document.
struct Going {
    /// When to stop expecting its request, while that hasn't come.
    expected_by: Option<Instant>,
    response: Option<Response>,
}

#[derive(Clone)]
pub(super) struct Search {
    pub phrase: String,
    /// The address that its results go by, also when they answer a form.
    pub address: Url,
}

pub(super) struct Execution<'a> {
    pub tab: &'a mut Tab,
    pub clearance: Clearance,
    following: Following,
    stop: &'a Stop,
    deadline: Instant,
    going: Option<Going>,
    /// When this operation last brought a document.
    arrived: Option<Instant>,
    is_newly_arrived: bool,
    /// The address that the operation's own verdict was about.
    judged: Option<String>,
    pub evaluated: Option<Result<String, String>>,
    pub dialog_count: usize,
    /// Set for a search, whose answer is parsed and never shown.
    pub search: Option<Search>,
    /// It has clicked, typed or submitted, so a failure leaves the outcome unknown.
    pub has_acted: bool,
    pub was_halted: bool,
    pub kept_from: Option<String>,
}

/// A login page or an error in a file's place is shown, and not saved.
fn is_a_file(response: &Response) -> bool {
    response.status == 200 && (response.attachment || !response.media_type.contains("html"))
}

impl<'a> Execution<'a> {
    pub fn new(tab: &'a mut Tab, clearance: &Clearance, following: Following, stop: &'a Stop) -> Self {
        tab.allow_loads(clearance, None);
        Self {
            tab,
            clearance: clearance.clone(),
            following,
            stop,
            deadline: Instant::now() + LOAD_LIMIT,
            going: None,
            arrived: None,
            is_newly_arrived: false,
            judged: None,
            evaluated: None,
            dialog_count: 0,
            search: None,
            has_acted: false,
            was_halted: false,
            kept_from: None,
        }
    }

    pub fn is_late(&self) -> bool {
        self.was_halted || Instant::now() >= self.deadline
    }

    pub fn is_fetching(&self) -> bool {
        self.tab.document.as_ref().is_some_and(|document| document.fetching > 0)
    }

    /// Whether the document that was being worked on is going, or has gone.
    pub fn is_leaving(&self) -> bool {
        self.going.is_some() || self.is_newly_arrived
    }

    /// The page means to leave, and its request may follow.
    pub fn expect_navigation(&mut self) {
        self.going.get_or_insert(Going { expected_by: Some(Instant::now() + LEAVE_LIMIT), response: None });
    }

    fn order(&mut self, order: Order) {
        self.tab.engine.order(order);
    }

    /// Loads an address that has been judged already.
    pub fn load(&mut self, url: &str) {
        self.judged = Some(url.to_owned());
        self.going = Some(Going { expected_by: Some(self.deadline), response: None });
        self.order(Order::Load(url.to_owned()));
    }

    pub fn let_go(&mut self, hold: Hold, navigation: &Navigation) {
        self.has_acted |= navigation.submits;
        let url = address::parse(&navigation.url).ok();
        let private = url.filter(|url| navigation.resolves_private || address::is_private(url));
        self.tab.private_hosts.extend(private.map(|url| address::host_of(&url).to_owned()));
        self.tab.allow_loads(&self.clearance, Some(&navigation.url));
        self.going = Some(Going { expected_by: None, response: None });
        self.order(Order::Rule(hold, Ruling::Proceed));
    }

    /// Takes in the news that came between page operations. What went wrong then is no fault of this one.
    pub fn catch_up(&mut self) {
        while self.tab.news.is_some() && !self.is_late() && !self.stop.is_cancelled() {
            if let Ok(false) = self.listen(Instant::now()) {
                break;
            }
        }
    }

    /// Waits until no document is on its way, and says whether a new one came.
    pub fn arrive(&mut self) -> Result<bool, Visit> {
        loop {
            let is_parsing = self.tab.document.as_ref().is_some_and(|document| document.is_parsing);
            let until = match (&self.going, self.arrived) {
                (Some(going), _) => going.expected_by.unwrap_or(self.deadline),
                (None, Some(arrived)) if is_parsing => arrived + PARSE_LIMIT,
                _ if self.tab.document.is_some() => return Ok(std::mem::take(&mut self.is_newly_arrived)),
                _ => return Err(self.failed(faults::changed())),
            };
            let until = until.min(self.deadline);
            if Instant::now() < until && self.listen(until)? {
                continue;
            }
            self.order(Order::Halt);
            self.tab.document.iter_mut().for_each(|document| document.is_parsing = false);
            match self.going.take() {
                // The old page is too busy to be left.
                Some(going) if going.expected_by == Some(self.deadline) => {
                    return Err(self.give_up(faults::unresponsive()));
                }
                Some(going) if going.expected_by.is_some() => {}
                Some(_) if self.arrived.is_none() => {
                    return Err(self.failed(faults::too_slow(LOAD_LIMIT.as_secs())));
                }
                _ => self.was_halted = true,
            }
        }
    }

    pub fn failed(&self, fault: Fault) -> Visit {
        if self.has_acted { Visit::Unknown(fault) } else { Visit::Failed(fault) }
    }

    pub fn give_up(&mut self, fault: Fault) -> Visit {
        self.tab.close();
        self.failed(fault)
    }

    /// Handles the next piece of news, or returns false if none came in time.
    pub fn listen(&mut self, until: Instant) -> Result<bool, Visit> {
        loop {
            if self.stop.is_cancelled() {
                return Err(Visit::Stopped);
            }
            let left = until.saturating_duration_since(Instant::now());
            match self.tab.news.as_ref().map(|news| news.recv_timeout(left.min(STOP_CHECK))) {
                Some(Ok(news)) => return self.hear(news).map(|()| true),
                Some(Err(RecvTimeoutError::Timeout)) if left <= STOP_CHECK => return Ok(false),
                Some(Err(RecvTimeoutError::Timeout)) => {}
                _ => return Err(self.give_up(faults::crashed())),
            }
        }
    }

    fn hear(&mut self, news: News) -> Result<(), Visit> {
        let document = self.tab.document.as_mut();
        match news {
            News::Leaving(url) | News::NewTab(url)
                if !url.starts_with("http:") && !url.starts_with("https:") =>
            {
                if self.has_acted && !url.starts_with("javascript:") && !url.starts_with("about:") {
                    return Err(Visit::Failed(faults::other_scheme(&url)));
                }
            }
            News::Leaving(_) => self.expect_navigation(),
            // A tab that no click asked for is a pop-up ad.
            News::NewTab(url) if self.has_acted && self.arrived.is_none() && self.going.is_none() => {
                self.load(&url);
                self.judged = None;
            }
            News::Moved => self.going = self.going.take().filter(|going| going.expected_by.is_none()),
            News::Requesting { hold, url, submits, post } => {
                let submits = submits || self.tab.step.as_ref().is_some_and(|form| form.is_in(&url));
                self.vet(hold, Navigation { url, submits, post, resolves_private: false })?;
            }
            News::Loading { hold, url, post } => self.vet_load(hold, url, post)?,
            News::Connected => document.into_iter().for_each(|document| document.is_connected = true),
            News::Responding(hold, response) => self.admit(hold, response)?,
            News::Body(body) => {
                if let Some(response) =
                    self.going.take_if(|going| going.response.is_some()).and_then(|going| going.response)
                {
                    if self.tab.saves && is_a_file(&response) {
                        return Err(self.keep(&response, body));
                    }
                    return Err(self.interpret(&response, body));
                }
            }
            News::Committed(url) => {
                let is_web = url.starts_with("http");
                let response = self.going.take_if(|_| is_web).and_then(|going| going.response);
                let (status, language) =
                    response.map_or((200, String::new()), |response| (response.status, response.language));
                self.tab.document = is_web.then_some(Document {
                    url,
                    status,
                    language,
                    is_parsing: true,
                    bytes: 0,
                    fetching: 0,
                    is_connected: false,
                });
                if is_web {
                    (self.arrived, self.is_newly_arrived) = (Some(Instant::now()), true);
                    self.tab.watch_step(None);
                    self.tab.frames = Frames::default();
                    // An approval is for one submission, and not for the page that answers it.
                    self.clearance = self.clearance.without_forms();
                    self.tab.allow_loads(&self.clearance, None);
                }
            }
            News::Received(bytes) => {
                if let Some(document) = document {
                    document.bytes += bytes;
                    if document.bytes > MAX_PAGE_BYTES {
                        return Err(self.give_up(faults::too_large()));
                    }
                }
            }
            News::Parsed => document.into_iter().for_each(|document| document.is_parsing = false),
            News::Fetching(count) => document.into_iter().for_each(|document| document.fetching = count),
            News::LoadFailed(failure) => self.fail(&failure)?,
            News::Download if self.has_acted || self.going.is_some() => {
                return Err(Visit::Failed(if self.tab.saves {
                    faults::made_by_the_page()
                } else {
                    faults::download()
                }));
            }
            News::Secrets(values) => self.tab.secrets.learn(&values),
            News::Dialog(words) => self.note_dialog(&words),
            News::Evaluated { id, result } if id == self.tab.evaluations => self.evaluated = Some(result),
            News::Crashed => return Err(self.give_up(faults::crashed())),
            News::NewTab(_) | News::Download | News::Evaluated { .. } => {}
        }
        Ok(())
    }

    fn vet(&mut self, hold: Hold, mut navigation: Navigation) -> Result<(), Visit> {
        let without_fragment = |url: &str| url.split('#').next().map(address::decoded);
        let is_judged =
            self.judged.take().is_some_and(|url| without_fragment(&url) == without_fragment(&navigation.url));
        let may_follow = self.following != Following::None && !self.is_late();
        // The name is looked up last, since a lookup already tells its owner something.
        if may_follow && (is_judged || self.clearance.concern(&navigation).is_none()) {
            navigation.resolves_private = self.resolves_private(&navigation.url);
            if !navigation.resolves_private {
                self.let_go(hold, &navigation);
                return Ok(());
            }
        }
        self.going = None;
        if may_follow && self.following == Following::Vetted {
            self.tab.held = Some((hold, navigation.url.clone()));
            let from = self.tab.document.as_ref().filter(|_| self.has_acted || self.arrived.is_some());
            return Err(Visit::Held { navigation, from: from.map(|document| document.url.clone()) });
        }
        self.order(Order::Rule(hold, Ruling::Cancel));
        self.tab.document.iter_mut().for_each(|document| document.is_parsing = false);
        self.kept_from = Some(navigation.url);
        Ok(())
    }

    /// After a form's step, a request that may carry its data is a submission.
    fn vet_load(&mut self, hold: Hold, url: String, post: bool) -> Result<(), Visit> {
        let sends = self.tab.step.as_ref().is_some_and(|form| post || url.contains('?') || form.is_in(&url));
        if sends && self.following == Following::Vetted && self.has_acted {
            let navigation = Navigation { url, submits: true, post, resolves_private: false };
            self.tab.held_load = Some((hold, navigation.clone()));
            let from = self.tab.document.as_ref().map(|document| document.url.clone());
            return Err(Visit::Held { navigation, from });
        }
        self.order(Order::Rule(hold, if sends { Ruling::Cancel } else { Ruling::Proceed }));
        if sends {
            self.kept_from = Some(url);
        }
        Ok(())
    }

    fn resolves_private(&mut self, url: &str) -> bool {
        let url = address::parse(url)
            .ok()
            .filter(|url| !self.clearance.covers_host(url) && !address::is_private(url));
        let Some(host) = url.as_ref().and_then(|url| url.domain()) else { return false };
        *self.tab.resolved.entry(host.to_owned()).or_insert_with(|| {
            let ((sender, answer), host) = (mpsc::channel(), host.to_owned());
            std::thread::spawn(move || {
                let mut addresses = (host, 0).to_socket_addrs().into_iter().flatten();
                sender.send(addresses.any(|found| address::is_private_ip(found.ip())))
            });
            let mut checks = 0..LOOKUP_LIMIT.div_duration_f32(STOP_CHECK) as u32;
            let ask =
                |_| if self.stop.is_cancelled() { Some(true) } else { answer.recv_timeout(STOP_CHECK).ok() };
            checks.find_map(ask).unwrap_or(false)
        })
    }

    /// Decides from a response's headers whether it is shown, read as data or refused.
    fn admit(&mut self, hold: Hold, response: Response) -> Result<(), Visit> {
        let is_text = data::format_of(&response.media_type, &response.url).is_some();
        let is_wanted = self.tab.saves && is_a_file(&response);
        let is_data = self.search.is_some()
            || is_wanted
            || is_text
            || ["/pdf", "/x-pdf", "/octet-stream"].iter().any(|kind| response.media_type.ends_with(kind));
        let refusal = match response.length {
            _ if response.attachment && !is_text && !is_wanted => Some(faults::download()),
            Some(length) if length > MAX_PAGE_BYTES => Some(faults::too_large()),
            _ => None,
        };
        // A response that nobody waits for belongs to a page operation that has ended.
        if refusal.is_some() || self.going.as_ref().is_none_or(|going| going.expected_by.is_some()) {
            self.order(Order::Rule(hold, Ruling::Cancel));
            let is_awaited = self.going.take_if(|going| going.expected_by.is_none()).is_some();
            return refusal.filter(|_| is_awaited).map_or(Ok(()), |fault| Err(Visit::Failed(fault)));
        }
        self.tab.allow_loads(&self.clearance, Some(&response.url));
        self.order(Order::Rule(hold, if is_data { Ruling::TakeBody } else { Ruling::Proceed }));
        self.going = Some(Going { expected_by: None, response: Some(response) });
        Ok(())
    }

    /// The actor saves it, and tells of that in place of this visit.
    fn keep(&mut self, response: &Response, body: Option<Vec<u8>>) -> Visit {
        let in_address = address::parse(&response.url).map(|url| address::decoded(name_of(url.path())));
        let name = Some(response.file_name.clone()).filter(|it| !it.is_empty()).or(in_address.ok());
        self.tab.download = body.map(|body| (name.unwrap_or_default(), body));
        Visit::Failed(faults::too_large())
    }

    fn interpret(&self, response: &Response, body: Option<Vec<u8>>) -> Visit {
        let Some(body) = body else { return Visit::Failed(faults::too_large()) };
        let page = match (&self.search, data::format_of(&response.media_type, &response.url)) {
            (Some(Search { phrase, address }), _) => {
                match parse_results(phrase, address, response.status, &String::from_utf8_lossy(&body)) {
                    Err(SearchFault::Blocked) => return Visit::Blocked,
                    Err(SearchFault::Broken(fault)) => Err(fault),
                    Ok(results) => Ok(results),
                }
            }
            (None, Some(format)) if !body.starts_with(b"%PDF") => {
                data::read(&response.url, response.status, format, &response.charset, &body)
                    .ok_or_else(faults::download)
            }
            _ if response.status >= 400 => {
                Err(faults::not_loaded(&LoadFailure::Abandoned, Some(response.status)))
            }
            _ if response.media_type.ends_with("pdf") || body.starts_with(b"%PDF") => {
                pdf::read(&response.url, response.status, body, self.stop).ok_or_else(faults::unreadable_pdf)
            }
            _ => Err(faults::download()),
        };
        page.map_or_else(Visit::Failed, |page| Visit::Shown(Arc::new(page)))
    }

    fn fail(&mut self, failure: &LoadFailure) -> Result<(), Visit> {
        let Some(going) = self.going.take_if(|going| going.expected_by.is_none()) else {
            // The document broke off, and what came of it can still be read.
            if let Some(document) = self.tab.document.as_mut().filter(|document| document.is_parsing) {
                document.is_parsing = false;
                self.was_halted |= self.going.is_none();
            }
            return Ok(());
        };
        let status = going.response.map(|response| response.status);
        if *failure != LoadFailure::Abandoned {
            self.tab.document = None;
        }
        let fault = faults::not_loaded(failure, status);
        Err(match (failure, status) {
            (LoadFailure::Abandoned, Some(200)) => Visit::Failed(faults::download()),
            // A form is often answered with "no content", and the page stays.
            (LoadFailure::Abandoned, _) if self.has_acted => return Ok(()),
            (LoadFailure::Other(_), _) => self.failed(fault),
            _ => Visit::Failed(fault),
        })
    }

    fn note_dialog(&mut self, words: &str) {
        let words = clip(&one_line(words), 300);
        if self.tab.dialogs.len() < MAX_DIALOGS && !self.tab.dialogs.contains(&words) {
            self.tab.dialogs.push(words);
        }
        self.dialog_count += 1;
        if self.dialog_count >= MAX_DIALOGS && self.dialog_count.is_power_of_two() {
            self.order(Order::Silence);
        }
    }
}
