//! News from apps: that something changed, where the focus went, and which window is active.

use std::collections::HashMap;
use std::sync::mpsc;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use futures_util::StreamExt;
use ploy_ports::Stop;
use ploy_ports::platform::{Changes, lock};
use ploy_runtime::text::Fault;
use zbus::connection::Builder;
use zbus::message::Type;
use zbus::{Connection, Message, MessageStream, Variant};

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
/// More apps than this are not remembered at once.
const MAX_APPS: usize = 256;

#[derive(Default)]
struct State {
    watched: Option<Arc<str>>,
    focus: HashMap<Arc<str>, Object>,
    /// The window that last said that it was active, unless it has since said otherwise.
    active: Option<Object>,
    text_changes: Option<mpsc::Sender<TextChange>>,
}

/// Text that came or went in the active window's app.
pub struct TextChange {
    pub object: Object,
    pub at: i32,
    pub is_insertion: bool,
    pub text: String,
    pub heard: Instant,
}

pub struct Events {
    state: Mutex<State>,
    changes: Arc<Changes>,
}

impl Events {
    pub fn new(changes: Arc<Changes>) -> Self {
        Self { state: Mutex::default(), changes }
    }

    /// Listens on a thread of its own until `until` trips. It returns once apps have been told to send events.
    pub fn listen(self: &Arc<Self>, address: String, until: Stop) -> Result<(), Fault> {
        let (listener, (ready, is_ready)) = (self.clone(), mpsc::channel());
        let listen = move || {
            let reactor = Reactor::new().ok()?;
            let mut events = reactor.within(PATIENCE * 5, &until, subscribe(&address)).ok()?.ok()?;
            ready.send(()).ok()?;
            let hear = async {
                while let Some(Ok(event)) = events.next().await {
                    listener.hear(&event);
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
            let mut state = lock(&self.state);
            if state.focus.len() > MAX_APPS {
                state.focus.clear();
            }
            state.focus.insert(object.owner.clone(), object);
        }
        if member.as_str() == "StateChanged"
            && let Ok(("active", is_active)) = body.deserialize_ignore_signature::<(&str, i32)>()
        {
            let (window, active) = (Object::new(sender, path), &mut lock(&self.state).active);
            *active = if is_active == 1 { Some(window) } else { active.take().filter(|it| *it != window) };
            self.changes.note();
        }
        if member.as_str() == "TextChanged"
            && let State { active: Some(active), text_changes: Some(listener), .. } = &*lock(&self.state)
            && *active.owner == *sender.as_str()
            && let Ok((kind, at, _, Variant::Str(text))) =
                body.deserialize_ignore_signature::<(&str, i32, i32, Variant)>()
        {
            let (object, is_insertion) = (Object::new(sender, path), kind.starts_with("insert"));
            listener
                .send(TextChange { object, at, is_insertion, text: text.to_string(), heard: Instant::now() })
                .ok();
        }
        if lock(&self.state).watched.as_deref() == Some(sender.as_str()) {
            self.changes.note();
        }
    }

    /// From now on, only this app's events count as changes.
    pub fn watch(&self, app: &Arc<str>) {
        lock(&self.state).watched = Some(app.clone());
    }

    /// Those from now on. An earlier listener gets no more.
    pub fn text_changes(&self) -> mpsc::Receiver<TextChange> {
        let (listener, changes) = mpsc::channel();
        lock(&self.state).text_changes = Some(listener);
        changes
    }

    pub fn active(&self) -> Option<Object> {
        lock(&self.state).active.clone()
    }

    /// What last took the focus in an app.
    pub fn focus(&self, app: &str) -> Option<Object> {
        lock(&self.state).focus.get(app).cloned()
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
