//! The one tab: what lasts from one page operation to the next.

use std::collections::{HashMap, HashSet};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};

use ploy_ports::{Browser, Hold, Load, News, Order, Stop};
use ploy_runtime::secrets::SecretStore;
use ploy_runtime::text::Fault;
use ploy_runtime::web::{Clearance, FieldSecrets, Navigation, Outgoing, PageOperation, Submit, address};

use super::frames::Frames;
use super::pace::Pace;

/// The web page that the engine holds.
pub(super) struct Document {
    pub url: String,
    pub status: u16,
    /// Its `Content-Language`.
    pub language: String,
    pub is_parsing: bool,
    pub bytes: u64,
    pub fetching: usize,
    /// It has opened a connection, such as a WebSocket, whose messages can't be held.
    pub is_connected: bool,
}

pub struct Tab {
    pub(super) engine: Box<dyn Browser>,
    /// `None` while no tab is open.
    pub(super) news: Option<Receiver<News>>,
    pub(super) document: Option<Document>,
    /// A navigation that waits for the person, and its address.
    pub(super) held: Option<(Hold, String)>,
    /// The same for a form that the page script holds back, which may be sent with no navigation.
    pub(super) held_form: Option<Navigation>,
    /// And for a request that a form's step set off.
    pub(super) held_load: Option<(Hold, Navigation)>,
    /// The form that last went to another step unasked. Its data stays in the page until the next act.
    pub(super) step: Option<Outgoing>,
    /// What the engine's filter goes by, also between page operations.
    loads: Arc<Mutex<Clearance>>,
    /// Whether each host's name stands for a private address.
    pub(super) resolved: HashMap<String, bool>,
    /// The hosts that the tab was let go to though they are private.
    pub(super) private_hosts: HashSet<String>,
    /// These outlast a crash, after which their page is loaded again.
    pub(super) secrets: FieldSecrets,
    pub(super) dialogs: Vec<String>,
    pub(super) evaluations: u64,
    pub(super) frames: Frames,
    pub(super) pace: Pace,
    /// The site that searches go to while the engine is blocked, if any.
    pub(super) wikipedia: Option<String>,
    /// The bytes for the upload in hand.
    pub(super) upload: Vec<u8>,
    /// Whether the operation in hand saves a file, and that file's name and bytes once they have come.
    pub(super) saves: bool,
    pub(super) download: Option<(String, Vec<u8>)>,
}

impl Tab {
    pub fn new(engine: Box<dyn Browser>) -> Self {
        let (news, document, held, held_form, loads, resolved, dialogs, evaluations) = Default::default();
        let (private_hosts, secrets, frames, pace) = Default::default();
        Self {
            engine,
            news,
            document,
            held,
            held_form,
            held_load: None,
            step: None,
            loads,
            resolved,
            private_hosts,
            secrets,
            dialogs,
            evaluations,
            frames,
            pace,
            wikipedia: None,
            upload: Vec::new(),
            saves: false,
            download: None,
        }
    }

    /// Ends the tab, with its cookies. The next operation opens another.
    pub fn close(&mut self) {
        self.engine.close();
        (self.news, self.document, self.held) = (None, None, None);
        (self.held_load, self.step) = (None, None);
        self.dialogs.clear();
        self.resolved.clear();
    }

    /// Hides keys and tokens in a page's text, and whatever its password and card fields have held.
    pub fn conceal(&self, text: &mut String, secret_store: &mut SecretStore) {
        secret_store.conceal_all([&mut *text]);
        self.secrets.conceal(text, secret_store);
    }

    /// A private page that was let in may load from its own host. A public one whose name turns private may not.
    pub(super) fn allow_loads(&self, clearance: &Clearance, arriving: Option<&str>) {
        let mut clearance = clearance.clone();
        let pages = self.document.iter().map(|document| document.url.as_str()).chain(arriving);
        let pages = pages.filter_map(|url| address::parse(url).ok());
        pages
            .filter(|url| self.private_hosts.contains(address::host_of(url)))
            .for_each(|url| clearance.cover_host(&url));
        *self.loads.lock().unwrap_or_else(PoisonError::into_inner) = clearance;
    }

    pub(super) fn watch_step(&mut self, form: Option<Outgoing>) {
        if self.step.is_some() != form.is_some() {
            self.engine.order(Order::HoldLoads(form.is_some()));
        }
        self.step = form;
    }

    /// Whether the page's own script may hear of a submission. A step's may only if all that it sends can be held.
    pub(super) fn lets_submit(&mut self, operation: &PageOperation) -> bool {
        let is_step = operation.clearance.submit == Submit::Step;
        let can_hold = self.engine.can_hold_loads()
            && self.document.as_ref().is_some_and(|document| !document.is_connected);
        self.watch_step(operation.form.clone().filter(|_| is_step && can_hold));
        // A frame's own navigations can't be held.
        let frame = operation.act.target().and_then(|target| self.frames.locate(target.handle));
        let is_framed = frame.is_some_and(|(frame, _)| !frame.is_empty());
        if is_step {
            self.step.is_some() && !is_framed
        } else {
            operation.clearance.submit != Submit::Nothing
        }
    }

    pub(super) fn open(&mut self, stop: &Stop) -> Result<(), Fault> {
        let (sender, news) = mpsc::channel();
        let loads = Arc::clone(&self.loads);
        let filter = move |url: &str, load: Load| {
            loads.lock().is_ok_and(|loads| match load {
                Load::Private => address::parse(url).is_ok_and(|url| loads.covers_host(&url)),
                Load::Plain | Load::Form => loads.may_load(url, load == Load::Form),
            })
        };
        self.engine.open(sender, Arc::new(filter), stop)?;
        self.news = Some(news);
        Ok(())
    }
}
