//! News from apps: that something changed, and where the focus went.

use std::collections::HashMap;
use std::sync::mpsc;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use futures_util::StreamExt;
use ploy_ports::Stop;
use ploy_runtime::text::Fault;
use tokio::sync::Notify;
use zbus::connection::Builder;
use zbus::message::Type;
use zbus::{Connection, Message, MessageStream};

use super::bus::no_service;
use super::calls::Object;
use super::wire::{PATIENCE, Reactor};

/// GTK 3 and Qt only send the events that someone has registered for.
const EVENTS: [&str; 9] = [
    "object:state-changed",
    "object:text-changed",
    "object:children-changed",
    "object:property-change",
    "object:selection-changed",
    "object:active-descendant-changed",
    "object:visible-data-changed",
    "window:",
    "document:",
];
const INTERFACES: [&str; 3] = ["Object", "Window", "Document"];
/// One effect comes as a burst of events, which is over after a gap of this length.
const QUIET: Duration = Duration::from_millis(12);
/// An app that never falls quiet, as with a progress bar, is looked at anyway.
const LONGEST_BURST: Duration = Duration::from_millis(150);
/// More apps than this are not remembered at once.
const MAX_APPS: usize = 256;

#[derive(Default)]
struct State {
    watched: Option<Arc<str>>,
    latest: Option<Instant>,
    focus: HashMap<Arc<str>, Object>,
}

#[derive(Default)]
pub struct Changes {
    state: Mutex<State>,
    news: Notify,
}

impl Changes {
    /// Listens on a thread of its own until `until` trips. It returns once apps have been told to send events.
    pub fn listen(self: &Arc<Self>, address: String, until: Stop) -> Result<(), Fault> {
        let (changes, (ready, is_ready)) = (self.clone(), mpsc::channel());
        let listen = move || {
            let reactor = Reactor::new().ok()?;
            let mut events = reactor.within(PATIENCE * 5, &until, subscribe(&address)).ok()?.ok()?;
            ready.send(()).ok()?;
            let hear = async {
                while let Some(Ok(event)) = events.next().await {
                    changes.hear(&event);
                }
            };
            reactor.until(&until, hear).ok()
        };
        std::thread::Builder::new()
            .name("accessibility events".into())
            .spawn(listen)
            .map_err(|_| no_service())?;
        is_ready.recv().map_err(|_| no_service())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn hear(&self, event: &Message) {
        let header = event.header();
        let (Some(sender), Some(path), Some(member)) = (header.sender(), header.path(), header.member())
        else {
            return;
        };
        if event.message_type() != Type::Signal || member.as_str() == "BoundsChanged" {
            return;
        }
        let body = event.body();
        if member.as_str() == "StateChanged"
            && matches!(body.deserialize_ignore_signature(), Ok(("focused", 1_i32)))
        {
            let object = Object::new(sender, path);
            let mut state = self.state();
            if state.focus.len() > MAX_APPS {
                state.focus.clear();
            }
            state.focus.insert(object.owner.clone(), object);
        }
        if self.state().watched.as_deref() == Some(sender.as_str()) {
            self.note();
        }
    }

    /// Records that something changed.
    pub fn note(&self) {
        self.state().latest = Some(Instant::now());
        self.news.notify_one();
    }

    /// Forgets the changes so far.
    pub fn clear(&self) {
        self.state().latest = None;
    }

    /// From now on, only this app's events count as changes.
    pub fn watch(&self, app: &Arc<str>) {
        self.state().watched = Some(app.clone());
    }

    /// What last took the focus in an app.
    pub fn focus(&self, app: &str) -> Option<Object> {
        self.state().focus.get(app).cloned()
    }

    /// Waits for a change since the last [`Changes::clear`], and then for quiet.
    pub fn wait(&self, reactor: &Reactor, limit: Duration, stop: &Stop) -> bool {
        let first = async {
            while self.state().latest.is_none() {
                self.news.notified().await;
            }
        };
        let quiet = async {
            let until =
                || self.state().latest.map(|latest| latest + QUIET).filter(|&end| end > Instant::now());
            while let Some(end) = until() {
                tokio::time::sleep_until(end.into()).await;
            }
        };
        let changed = reactor.within(limit, stop, first).is_ok();
        if changed {
            let _ = reactor.within(LONGEST_BURST, stop, quiet);
        }
        changed
    }
}

async fn subscribe(address: &str) -> zbus::Result<MessageStream> {
    let connection: Connection = Builder::address(address).build().await?;
    let (registry, daemon) = (Some("org.a11y.atspi.Registry"), Some("org.freedesktop.DBus"));
    for event in EVENTS {
        connection
            .call_method(registry, "/org/a11y/atspi/registry", registry, "RegisterEvent", &event)
            .await?;
    }
    for interface in INTERFACES {
        let rule = format!("type='signal',interface='org.a11y.atspi.Event.{interface}'");
        connection.call_method(daemon, "/org/freedesktop/DBus", daemon, "AddMatch", &rule).await?;
    }
    Ok(MessageStream::from(connection))
}
