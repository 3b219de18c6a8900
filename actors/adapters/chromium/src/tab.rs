//! Translates between the browser port and the DevTools protocol, for the one tab.

use std::collections::{HashMap, HashSet};
use std::sync::mpsc::Sender;

use base64::prelude::{BASE64_STANDARD, Engine};
use ploy_ports::{
    Hold, Load, LoadFailure, LoadFilter, MAX_PAGE_BYTES, News, Order, Response, Ruling, charset_in,
    file_name_in,
};
use serde_json::{Value, json};

use crate::outbox::Outbox;
use crate::proxy::Proxy;
use crate::session;
use crate::worlds::{Ended, Work, Worlds};

/// What is heard from a frame in another process. Its other events would pass for the tab's.
const FRAME_EVENTS: [&str; 10] = [
    "Page.frameRequestedNavigation",
    "Page.frameNavigated",
    "Page.frameDetached",
    "Page.windowOpen",
    "Runtime.bindingCalled",
    "Network.requestWillBeSent",
    "Network.loadingFinished",
    "Network.loadingFailed",
    "Network.webSocketCreated",
    "Network.webTransportCreated",
];

/// A response's body on its way: first as a stream, and then each piece of that.
struct Body {
    hold: Hold,
    stream: Value,
    bytes: Vec<u8>,
}

pub struct Tab {
    context: Value,
    /// Its target's id, which is also its main frame's.
    target: Value,
    session: Value,
    news: Sender<News>,
    filter: LoadFilter,
    proxy: Option<Proxy>,
    /// The user agent that this Chromium has by itself.
    agent: String,
    worlds: Worlds,
    /// By the command that asked for their next piece.
    bodies: HashMap<u64, Body>,
    /// The network's id for the navigation under way, or for the document that it brought.
    navigation: Value,
    /// The address that it last asked for.
    requested: String,
    has_committed: bool,
    /// Told only once Chromium has put up its error page, since a load that starts meanwhile may never end.
    failure: Option<LoadFailure>,
    /// The frames whose next request carries a form.
    submitting: HashSet<String>,
    /// The requests for scripts and data that are under way, each with its frame.
    fetching: HashMap<String, Value>,
    pop_ups: HashSet<String>,
    holds_loads: bool,
    /// The requests that wait for a ruling, and are no navigation.
    held_loads: HashSet<String>,
    /// Where the screencast goes, while there is one.
    pub frames: Option<Sender<Value>>,
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

impl Tab {
    pub fn new(
        context: Value,
        target: Value,
        session: Value,
        agent: String,
        news: Sender<News>,
        filter: LoadFilter,
        proxy: Option<Proxy>,
    ) -> Self {
        let (bodies, navigation, submitting, fetching, pop_ups) = Default::default();
        Self {
            worlds: Worlds::new(target.clone(), session.clone()),
            context,
            target,
            session,
            news,
            filter,
            proxy,
            agent,
            bodies,
            navigation,
            requested: String::new(),
            has_committed: false,
            failure: None,
            submitting,
            fetching,
            pop_ups,
            holds_loads: false,
            held_loads: HashSet::new(),
            frames: None,
        }
    }

    pub fn close(self, out: &mut Outbox) {
        out.tell("Target.disposeBrowserContext", json!({"browserContextId": self.context}));
    }

    pub fn tell(&self, out: &mut Outbox, method: &str, params: Value) -> u64 {
        out.send(&self.session, method, params)
    }

    fn report(&self, news: News) {
        // Nobody listens to a tab that is being closed.
        let _ = self.news.send(news);
    }

    fn report_ended(&self, ended: impl IntoIterator<Item = Ended>) {
        ended.into_iter().for_each(|(id, result)| self.report(News::Evaluated { id, result }));
    }

    pub fn obey(&mut self, order: &Order, out: &mut Outbox) {
        match order {
            Order::Load(url) => {
                self.submitting.clear();
                (self.navigation, self.failure) = (Value::Null, None);
                self.tell(out, "Page.navigate", json!({"url": url}));
            }
            Order::Halt => {
                (self.navigation, self.failure) = (Value::Null, None);
                self.tell(out, "Page.stopLoading", json!({}));
            }
            Order::Silence => {
                self.tell(out, "Runtime.terminateExecution", json!({}));
                // If no script was running, this is the one that gets ended.
                self.tell(out, "Runtime.evaluate", json!({"expression": "0"}));
            }
            Order::Evaluate { id, frame, script } => {
                let ended = self.worlds.start(*id, frame, Work::Script(script.clone()), out);
                self.report_ended(ended);
            }
            Order::Input { id, frame, input } => {
                let ended = self.worlds.start(*id, frame, Work::Input(input.clone()), out);
                self.report_ended(ended);
            }
            Order::HoldLoads(holds) => self.holds_loads = *holds,
            Order::Rule(Hold(request), Ruling::Proceed) => {
                self.held_loads.remove(request);
                proceed(request, out);
            }
            Order::Rule(Hold(request), Ruling::Cancel) => {
                if !self.held_loads.remove(request) {
                    self.navigation = Value::Null;
                }
                cancel(request, out);
            }
            Order::Rule(hold, Ruling::TakeBody) => {
                let command = out.tell("Fetch.takeResponseBodyAsStream", json!({"requestId": hold.0}));
                self.bodies
                    .insert(command, Body { hold: hold.clone(), stream: Value::Null, bytes: Vec::new() });
            }
        }
    }

    pub fn hear(&mut self, mut message: Value, out: &mut Outbox) {
        if let Some(id) = message["id"].as_u64() {
            // It is null if the command failed.
            let result = message["result"].take();
            match self.bodies.remove(&id) {
                Some(body) => self.take_piece(body, &result, out),
                None => {
                    let ended = self.worlds.answered(id, result, out);
                    self.report_ended(ended);
                }
            }
            return;
        }
        let (session, event) = (&message["sessionId"], &message["params"]);
        let (is_own, is_frame_s) = (*session == self.session, self.worlds.has_session(session));
        match message["method"].as_str().unwrap_or_default() {
            "Target.attachedToTarget" if is_own || is_frame_s => self.attached(session, event, out),
            "Target.detachedFromTarget" if is_own || is_frame_s => {
                let lost = self.worlds.detach(&event["sessionId"]);
                self.report_ended(lost);
                self.forget_fetches(&event["targetId"]);
            }
            method if is_own || session.is_null() || (is_frame_s && FRAME_EVENTS.contains(&method)) => {
                self.happened(method, event, out)
            }
            _ => {}
        }
    }

    /// A frame in another process is set up as the tab is. A worker is only let run.
    fn attached(&mut self, parent: &Value, event: &Value, out: &mut Outbox) {
        let (session, target) = (&event["sessionId"], &event["targetInfo"]);
        let is_frame = target["type"] == "iframe";
        if is_frame {
            self.worlds.attach(text(&target["targetId"]), session.clone());
            session::prepare(session, &self.agent, out);
        }
        out.send(session, "Runtime.runIfWaitingForDebugger", json!({}));
        if !is_frame {
            out.send(parent, "Target.detachFromTarget", json!({"sessionId": session}));
        }
    }

    /// Nothing tells of the end of the requests of a document that has gone.
    fn forget_fetches(&mut self, frame: &Value) {
        if self.fetching.extract_if(|_, owner| owner == frame).count() > 0 {
            self.report(News::Fetching(self.fetching.len()));
        }
    }

    fn take_piece(&mut self, Body { hold, stream, mut bytes }: Body, result: &Value, out: &mut Outbox) {
        let stream = if stream.is_null() { result["stream"].clone() } else { stream };
        let piece = text(&result["data"]);
        let is_encoded = result["base64Encoded"] == true;
        bytes.extend(if is_encoded {
            BASE64_STANDARD.decode(piece).unwrap_or_default()
        } else {
            piece.into()
        });
        let news = if result.is_null() {
            News::LoadFailed(LoadFailure::Other("ERR_CONNECTION_CLOSED".into()))
        } else if bytes.len() as u64 > MAX_PAGE_BYTES {
            News::Body(None)
        } else if result["eof"] == true {
            News::Body(Some(bytes))
        } else {
            let command = out.tell("IO.read", json!({"handle": stream, "size": 1 << 20}));
            self.bodies.insert(command, Body { hold, stream, bytes });
            return;
        };
        out.tell("IO.close", json!({"handle": stream}));
        self.obey(&Order::Rule(hold, Ruling::Cancel), out);
        self.report(news);
    }

    fn happened(&mut self, method: &str, event: &Value, out: &mut Outbox) {
        let is_main = event["frameId"] == self.target;
        let is_navigation = !self.navigation.is_null() && event["requestId"] == self.navigation;
        match method {
            "Fetch.requestPaused" => self.paused(event, out),
            "Page.screencastFrame" => {
                self.tell(out, "Page.screencastFrameAck", json!({"sessionId": event["sessionId"]}));
                self.frames.iter().for_each(|frames| drop(frames.send(event["data"].clone())));
            }
            "Fetch.authRequired" => {
                let refusal = json!({"requestId": event["requestId"], "authChallengeResponse": {"response": "CancelAuth"}});
                out.tell("Fetch.continueWithAuth", refusal);
            }
            "Page.frameRequestedNavigation" => {
                let frame = text(&event["frameId"]);
                match text(&event["reason"]).starts_with("formSubmission") {
                    true => self.submitting.insert(frame),
                    false => self.submitting.remove(&frame),
                };
                if is_main && event["disposition"] == "currentTab" {
                    self.report(News::Leaving(text(&event["url"])));
                }
            }
            "Page.frameNavigated" if event["frame"]["id"] == self.target => {
                self.worlds.forget_document();
                self.fetching.clear();
                self.has_committed = true;
                if let Some(failure) = self.failure.take() {
                    self.report(News::LoadFailed(failure));
                }
                self.report(News::Committed(text(&event["frame"]["url"])));
            }
            "Page.frameNavigated" => self.forget_fetches(&event["frame"]["id"]),
            "Page.frameDetached" => self.forget_fetches(&event["frameId"]),
            "Page.navigatedWithinDocument" if is_main && event["navigationType"] != "historyApi" => {
                self.report(News::Moved)
            }
            "Runtime.bindingCalled" => {
                if let Ok(values) = serde_json::from_str(&text(&event["payload"])) {
                    self.report(News::Secrets(values));
                }
            }
            "Page.domContentEventFired" => self.report(News::Parsed),
            "Page.windowOpen" => self.report(News::NewTab(text(&event["url"]))),
            "Page.javascriptDialogOpening" => {
                let is_leaving = event["type"] == "beforeunload";
                self.tell(out, "Page.handleJavaScriptDialog", json!({"accept": is_leaving}));
                if !is_leaving {
                    self.report(News::Dialog(text(&event["message"])));
                }
            }
            "Network.requestWillBeSent"
                if self.worlds.has_entered(&event["frameId"])
                    && matches!(event["type"].as_str(), Some("Script" | "XHR" | "Fetch")) =>
            {
                self.fetching.insert(text(&event["requestId"]), event["frameId"].clone());
                self.report(News::Fetching(self.fetching.len()));
            }
            "Network.dataReceived" if is_navigation => {
                self.report(News::Received(event["dataLength"].as_u64().unwrap_or_default()));
            }
            "Network.loadingFailed" if is_navigation => match self.failure_of(&text(&event["errorText"])) {
                // These leave a page in place.
                failure if failure == LoadFailure::Abandoned || self.has_committed => {
                    self.report(News::LoadFailed(failure));
                }
                failure => self.failure = Some(failure),
            },
            "Network.loadingFinished" | "Network.loadingFailed"
                if self.fetching.remove(&text(&event["requestId"])).is_some() =>
            {
                self.report(News::Fetching(self.fetching.len()));
            }
            "Network.webSocketCreated" | "Network.webTransportCreated" => self.report(News::Connected),
            "Browser.downloadWillBegin" => self.report(News::Download),
            "Target.targetCreated" => {
                let created = &event["targetInfo"];
                if created["type"] == "page" && created["targetId"] != self.target {
                    self.pop_ups.insert(text(&created["targetId"]));
                    out.tell("Target.closeTarget", json!({"targetId": created["targetId"]}));
                }
            }
            "Inspector.targetCrashed" | "Inspector.detached" => self.report(News::Crashed),
            _ => {}
        }
    }

    fn failure_of(&self, error: &str) -> LoadFailure {
        let proxy = self.proxy.as_ref().filter(|_| error.contains("ERR_SOCKS_"));
        proxy.and_then(|proxy| proxy.failure(&self.requested)).unwrap_or_else(|| failure(error))
    }

    fn paused(&mut self, event: &Value, out: &mut Outbox) {
        let (request, frame, url) =
            (text(&event["requestId"]), text(&event["frameId"]), text(&event["request"]["url"]));
        let is_document = event["resourceType"] == "Document";
        let is_main = is_document && event["frameId"] == self.target;
        if !event["responseStatusCode"].is_null() || !event["responseErrorReason"].is_null() {
            return match response(url, event).filter(|_| is_main) {
                Some(response) => self.report(News::Responding(Hold(request), response)),
                None => proceed(&request, out),
            };
        }
        let post = event["request"]["method"] != "GET";
        let submits = is_document && (self.submitting.remove(&frame) || post);
        if is_main {
            (self.navigation, self.has_committed, self.failure) = (event["networkId"].clone(), false, None);
            self.requested.clone_from(&url);
            self.report(News::Requesting { hold: Hold(request), url, submits, post });
        } else if !self.pop_ups.contains(&frame)
            && (self.filter)(&url, if submits { Load::Form } else { Load::Plain })
        {
            if self.holds_loads {
                self.held_loads.insert(request.clone());
                return self.report(News::Loading { hold: Hold(request), url, post });
            }
            proceed(&request, out);
        } else {
            cancel(&request, out);
        }
    }
}

fn proceed(request: &str, out: &mut Outbox) {
    out.tell("Fetch.continueRequest", json!({"requestId": request}));
}

/// For any other reason Chromium would put an error page in the page's place.
fn cancel(request: &str, out: &mut Outbox) {
    out.tell("Fetch.failRequest", json!({"requestId": request, "errorReason": "Aborted"}));
}

/// A final response. A network error or a redirect is none.
fn response(url: String, event: &Value) -> Option<Response> {
    let whole = |name: &str| {
        let found = event["responseHeaders"]
            .as_array()?
            .iter()
            .find(|header| text(&header["name"]).eq_ignore_ascii_case(name))?;
        Some(text(&found["value"]))
    };
    let header = |name: &str| Some(whole(name)?.split(';').next()?.trim().to_owned());
    let status = u16::try_from(event["responseStatusCode"].as_u64()?).ok()?;
    let is_redirect = matches!(status, 301..=303 | 307 | 308) && header("location").is_some();
    (!is_redirect).then(|| Response {
        url,
        status,
        media_type: header("content-type").unwrap_or_default().to_ascii_lowercase(),
        charset: charset_in(&whole("content-type").unwrap_or_default()),
        attachment: header("content-disposition").is_some_and(|it| it.eq_ignore_ascii_case("attachment")),
        file_name: file_name_in(&whole("content-disposition").unwrap_or_default()),
        length: header("content-length").and_then(|length| length.parse().ok()),
        language: header("content-language").unwrap_or_default(),
    })
}

fn failure(error: &str) -> LoadFailure {
    match error.trim_start_matches("net::") {
        "ERR_CONNECTION_REFUSED" => LoadFailure::Refused,
        "ERR_NAME_NOT_RESOLVED" => LoadFailure::NoSuchHost,
        "ERR_ABORTED" => LoadFailure::Abandoned,
        name if name.starts_with("ERR_CERT") => LoadFailure::Certificate,
        name => LoadFailure::Other(name.to_owned()),
    }
}
