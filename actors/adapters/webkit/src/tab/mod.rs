//! Translates between the browser port and a WebKit view, for the one tab.

mod body;
mod failure;
mod protocol;
#[cfg(test)]
mod tests;

use std::sync::mpsc::Sender;

use ploy_ports::{
    Hold, Load, LoadFailure, LoadFilter, News, Order, Response, Ruling, charset_in, file_name_in,
};
use ploy_runtime::web::FieldValues;
use serde::Deserialize;

use body::Body;
use failure::failure;
pub use protocol::*;

/// What Ploy's own world says about the document.
#[derive(Deserialize)]
enum Note {
    Parsed,
    Fetching(usize),
    Received(u64),
    Secrets(FieldValues),
}

/// How far the tab's navigation has come.
#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    /// There is none, or it has been given up.
    #[default]
    Idle,
    /// Its request waits for a ruling, or has just had one. The navigation that it replaces may yet fail.
    Asked {
        is_form: bool,
    },
    Sent {
        is_form: bool,
    },
    Answered {
        can_show: bool,
        is_empty: bool,
    },
    Committed,
}

/// A script for the page that runs this one in a frame. WebKit refuses that if the frame is another site's.
fn in_frame(frame: &[u32], script: String) -> String {
    if frame.is_empty() {
        return script;
    }
    let way: String = frame.iter().map(|handle| format!("ploy.frameOf({handle}).contentWindow.")).collect();
    format!("{way}eval({})", serde_json::Value::String(script))
}

pub struct Tab {
    news: Sender<News>,
    filter: LoadFilter,
    stage: Stage,
    /// The request or the response that waits for a ruling.
    held: Option<u64>,
    body: Option<Body>,
    commands: Vec<Command>,
}

impl Tab {
    pub fn new(news: Sender<News>, filter: LoadFilter) -> Self {
        Self { news, filter, stage: Stage::Idle, held: None, body: None, commands: Vec::new() }
    }

    #[must_use]
    pub fn obey(&mut self, order: Order) -> Vec<Command> {
        match order {
            Order::Load(url) => {
                self.give_up();
                self.commands.push(Command::Load(url));
            }
            Order::Halt => {
                self.give_up();
                self.commands.push(Command::StopLoading);
            }
            // WebKit can't end a script, so page_world.js ends a loop of dialogs without being told.
            Order::Silence | Order::HoldLoads(_) => {}
            Order::Evaluate { id, frame, script } => {
                self.commands.push(Command::Evaluate(id, in_frame(&frame, script)))
            }
            // Real events would need a window that the person sees.
            Order::Input { id, .. } => self.report(News::Evaluated { id, result: Err("no input".into()) }),
            Order::Rule(Hold(hold), ruling) => {
                // One that is no longer held was cancelled when another took its place.
                if let Some(id) = self.held.take_if(|id| id.to_string() == hold) {
                    self.rule(id, ruling);
                }
            }
        }
        std::mem::take(&mut self.commands)
    }

    #[must_use]
    pub fn hear(&mut self, signal: Signal) -> Vec<Command> {
        match signal {
            // With no request to report, the operation ends at its deadline.
            Signal::BadAddress => self.fail(LoadFailure::Other("NSURLErrorBadURL".into())),
            Signal::Request(id, request) => self.vet(id, request),
            Signal::Head(id, head) => self.admit(id, head),
            Signal::Started => {
                if let Stage::Asked { is_form } = self.stage {
                    self.stage = Stage::Sent { is_form };
                }
            }
            Signal::Committed(url) => {
                self.stage = Stage::Committed;
                self.report(News::Committed(url));
            }
            // Not every document runs scripts.
            Signal::Finished => self.report(News::Parsed),
            Signal::FailedBeforeCommit(error) => match (self.stage, failure(&error)) {
                (Stage::Idle | Stage::Committed, _) | (Stage::Asked { .. }, LoadFailure::Abandoned) => {}
                (_, failure) => self.fail(failure),
            },
            // A page that is left before it has loaded is cancelled, which is no failure of the next.
            Signal::FailedAfterCommit(error) => match (self.stage, failure(&error)) {
                (_, LoadFailure::Abandoned) => self.report(News::Parsed),
                (Stage::Committed, failure) => self.fail(failure),
                _ => {}
            },
            Signal::PopUp(url) => self.report(News::NewTab(url)),
            Signal::Dialog(words) => self.report(News::Dialog(words)),
            Signal::Message(note) => match serde_json::from_str(&note) {
                Ok(Note::Parsed) => self.report(News::Parsed),
                Ok(Note::Fetching(count)) => self.report(News::Fetching(count)),
                Ok(Note::Received(bytes)) => self.report(News::Received(bytes)),
                Ok(Note::Secrets(values)) => self.report(News::Secrets(values)),
                Err(error) => tracing::debug!("the page gave a count that is none: {error}"),
            },
            Signal::Evaluated(id, result) => self.report(News::Evaluated { id, result }),
            Signal::Saved(outcome) => match (self.body.take().map(Body::read), outcome) {
                (None, _) => {}
                (Some(_), Err(error)) => self.fail(failure(&error)),
                (Some(Err(error)), _) => self.fail(LoadFailure::Other(error.to_string())),
                (Some(Ok(body)), Ok(())) => self.report(News::Body(body)),
            },
            Signal::Tick => {
                if self.body.as_ref().is_some_and(Body::is_too_large) {
                    self.give_up();
                    self.report(News::Body(None));
                }
            }
            Signal::Crashed => self.report(News::Crashed),
        }
        std::mem::take(&mut self.commands)
    }

    fn report(&self, news: News) {
        // Nobody listens to a tab that is being closed.
        let _ = self.news.send(news);
    }

    fn fail(&mut self, failure: LoadFailure) {
        self.give_up();
        self.report(News::LoadFailed(failure));
    }

    /// Ends what is left of the navigation. WebKit requires an answer to everything that it asks.
    fn give_up(&mut self) {
        self.stage = Stage::Idle;
        self.commands.extend(self.held.take().map(|id| Command::Decide(id, Policy::Cancel)));
        self.commands.extend(self.body.take().map(|_| Command::StopSaving));
    }

    fn decide(&mut self, id: u64, is_allowed: bool) {
        self.commands.push(Command::Decide(id, if is_allowed { Policy::Allow } else { Policy::Cancel }));
    }

    fn refuse(&mut self, id: u64, news: News) {
        self.decide(id, false);
        self.report(news);
    }

    fn hold(&mut self, id: u64, stage: Stage) -> Hold {
        self.give_up();
        (self.held, self.stage) = (Some(id), stage);
        Hold(id.to_string())
    }

    fn vet(&mut self, id: u64, request: Request) {
        let (url, post) = (request.url, request.method != "GET");
        let scheme = url.split(':').next().unwrap_or_default();
        let is_web = matches!(scheme, "http" | "https");
        // A document is the same if only a fragment is new. WebKit asks about that too, and loads nothing.
        let is_same_document = !post
            && !request.is_reload
            && matches!(self.stage, Stage::Idle | Stage::Committed)
            && url.split_once('#').is_some_and(|(document, _)| {
                request.current.is_some_and(|current| current.split('#').next() == Some(document))
            });
        match request.destination {
            _ if request.is_download => self.refuse(id, News::Download),
            Destination::NewWindow => self.refuse(id, News::NewTab(url)),
            Destination::Frame if is_web => {
                let load = if request.is_form || post { Load::Form } else { Load::Plain };
                self.decide(id, (self.filter)(&url, load));
            }
            Destination::Frame => self.decide(id, matches!(scheme, "about" | "blob" | "data")),
            // A redirect to another program's scheme.
            Destination::Tab if !is_web && matches!(self.stage, Stage::Sent { .. }) => {
                self.refuse(id, News::Leaving(url));
                self.fail(LoadFailure::Abandoned);
            }
            Destination::Tab if !is_web => self.refuse(id, News::Leaving(url)),
            Destination::Tab if is_same_document => {
                self.decide(id, true);
                self.report(News::Moved);
            }
            Destination::Tab => {
                // A form's redirect carries the form's data only if it is still a POST.
                let submits = post || (request.is_form && self.stage != Stage::Sent { is_form: true });
                let hold = self.hold(id, Stage::Asked { is_form: request.is_form });
                self.report(News::Requesting { hold, url, submits, post });
            }
        }
    }

    fn admit(&mut self, id: u64, head: Head) {
        let essence = |header: Option<String>| {
            header.unwrap_or_default().split(';').next().unwrap_or_default().trim().to_ascii_lowercase()
        };
        let file_name = file_name_in(head.content_disposition.as_deref().unwrap_or_default());
        let attachment = essence(head.content_disposition) == "attachment";
        if !head.is_main {
            return self.decide(id, head.can_show && !attachment);
        }
        let stage = Stage::Answered { can_show: head.can_show, is_empty: matches!(head.status, 204 | 205) };
        let response = Response {
            url: head.url,
            status: head.status,
            charset: charset_in(head.content_type.as_deref().unwrap_or_default()),
            media_type: essence(head.content_type),
            attachment,
            file_name,
            length: head.content_length.and_then(|length| length.trim().parse().ok()),
            language: head.content_language.unwrap_or_default(),
        };
        let hold = self.hold(id, stage);
        self.report(News::Responding(hold, response));
    }

    fn rule(&mut self, id: u64, ruling: Ruling) {
        let failure = match (ruling, self.stage) {
            (Ruling::Cancel, _) => None,
            (Ruling::Proceed, Stage::Answered { can_show: false, .. })
            | (_, Stage::Answered { is_empty: true, .. }) => Some(LoadFailure::Abandoned),
            (Ruling::Proceed, _) => return self.decide(id, true),
            (Ruling::TakeBody, _) => match Body::new() {
                Ok(body) => {
                    self.commands.push(Command::Decide(id, Policy::Save(body.path())));
                    // WebKit reports a navigation that turns into a download as failed.
                    (self.body, self.stage) = (Some(body), Stage::Idle);
                    return;
                }
                Err(error) => Some(LoadFailure::Other(error.to_string())),
            },
        };
        self.stage = Stage::Idle;
        self.decide(id, false);
        failure.into_iter().for_each(|failure| self.report(News::LoadFailed(failure)));
    }
}
