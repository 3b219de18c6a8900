//! The accessibility switch, the accessibility bus, and the apps on it.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use ploy_ports::Stop;
use ploy_ports::platform::{Action, Answer, DesktopError, Reply};
use ploy_runtime::fault;
use ploy_runtime::text::Fault;
use rustix::net::sockopt::socket_peercred;
use zbus::connection::Builder;
use zbus::message::Type;
use zbus::{Message, Variant};

use super::calls::{ACTION, APPLICATION, COMPONENT, EDITABLE_TEXT, Object, PROPERTIES, SELECTION, VALUE};
use super::presses::keep_open;
use super::roles::Toolkit;
use super::sandbox::{processes_behind, seen_from_outside, socket_path};
use super::wire::{Calls, Link, Reactor};

const STATUS: &str = "org.a11y.Status";
/// Asking the session for the accessibility bus, or that bus for its apps, may start a service.
const START_UP: Duration = Duration::from_secs(15);
const MAX_USED_LINKS: usize = 32;

/// The session's accessibility service.
pub struct Switch {
    reactor: Reactor,
    session: Link,
    service: Object,
}

impl Switch {
    pub fn connect() -> Result<Self, Fault> {
        let reactor = Reactor::new().map_err(|_| no_service())?;
        let session = Link::open(&reactor, Builder::session(), &Stop::new()).map_err(|_| no_service())?;
        Ok(Self { reactor, session, service: Object::new("org.a11y.Bus", "/org/a11y/bus") })
    }

    fn ask<T>(&self, question: impl AsyncFnOnce(&Calls<'_>) -> Option<T>) -> Result<T, Fault> {
        let stop = Stop::new();
        let calls = Calls::new(&self.reactor, &self.session, None, &stop).with_patience(START_UP);
        calls.run(question(&calls)).ok().flatten().ok_or_else(no_service)
    }

    pub fn is_on(&self) -> Result<bool, Fault> {
        self.ask(async |calls| calls.property(&self.service, STATUS, "IsEnabled").await)
    }

    pub fn turn_on(&self) -> Result<(), Fault> {
        let arguments = (STATUS, "IsEnabled", Variant::Bool(true));
        self.ask(async |calls| calls.call(&self.service, PROPERTIES, "Set", &arguments).await)
    }

    pub fn bus_address(&self) -> Result<String, Fault> {
        match std::env::var("AT_SPI_BUS_ADDRESS").ok().filter(|address| !address.is_empty()) {
            Some(address) => Ok(address),
            None => {
                self.ask(async |calls| calls.call(&self.service, "org.a11y.Bus", "GetAddress", &()).await)
            }
        }
    }
}

pub(super) fn no_service() -> Fault {
    fault!(
        "Ploy can't reach the desktop's accessibility service. Run it inside a desktop session with D-Bus, and install at-spi2-core.",
        "O Ploy não consegue chegar ao serviço de acessibilidade. Executa-o numa sessão gráfica com D-Bus e instala o at-spi2-core."
    )
}

/// An app on the accessibility bus.
pub struct Peer {
    pub name: Arc<str>,
    pub toolkit: Toolkit,
    /// What it calls its toolkit, in lower case, which tells apart those that go through ATK.
    pub toolkit_name: String,
    /// The socket where it takes connections of its own, which are several times faster than the bus, and that file's
    /// number.
    socket: Option<(String, u64)>,
    direct: Option<Link>,
    pub pages: Cell<Pages>,
}

impl Peer {
    /// Whether a press can't freeze it. See [`super::presses`].
    pub fn is_safe_to_press(&self) -> bool {
        self.toolkit != Toolkit::Atk || self.socket().is_some()
    }

    /// The socket is named after the app's process, so an app in another sandbox may have taken its place.
    fn socket(&self) -> Option<&str> {
        self.socket
            .as_ref()
            .filter(|(path, number)| file_number(path) == Some(*number))
            .map(|(path, _)| &**path)
    }
}

fn file_number(path: &str) -> Option<u64> {
    std::fs::metadata(path).ok().map(|file| file.ino())
}

/// How far an app has got in describing its web pages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pages {
    NotAskedFor,
    AskedFor,
    Shown,
}

pub struct Bus {
    reactor: Reactor,
    link: Link,
    pids: HashMap<Arc<str>, Vec<u32>>,
    peers: HashMap<Arc<str>, Peer>,
    /// The connections that the latest actions went on.
    used: RefCell<Vec<Link>>,
}

impl Bus {
    pub fn connect(address: &str, stop: &Stop) -> Result<Self, Fault> {
        let reactor = Reactor::new().map_err(|_| no_service())?;
        let link = Link::open(&reactor, Builder::address(address), stop).map_err(|_| no_service())?;
        Ok(Self { reactor, link, pids: HashMap::new(), peers: HashMap::new(), used: RefCell::default() })
    }

    pub fn is_closed(&self) -> bool {
        self.link.is_closed()
    }

    /// The name of each app on the bus, with each process that it may be. No app is asked, so a suspended one holds nothing up.
    pub fn apps(&mut self, stop: &Stop) -> Answer<Vec<(Arc<str>, u32)>> {
        let calls = Calls::new(&self.reactor, &self.link, None, stop).with_patience(START_UP);
        let daemon = Object::new("org.freedesktop.DBus", "/org/freedesktop/DBus");
        let with_pid = async |app: Object| {
            let pids = match self.pids.get(&app.owner) {
                Some(pids) => pids.clone(),
                None => processes_behind(
                    calls.call(&daemon, &daemon.owner, "GetConnectionUnixProcessID", &&*app.owner).await?,
                ),
            };
            Some((app.owner, pids))
        };
        let registry = Object::root("org.a11y.atspi.Registry");
        let apps =
            calls.run(async { join_all(calls.children(&registry).await.into_iter().map(with_pid)).await })?;
        let apps: Vec<_> = apps.into_iter().flatten().collect();
        self.pids = apps.iter().cloned().collect();
        self.peers.retain(|name, _| self.pids.contains_key(name));
        Ok(apps.iter().flat_map(|(name, pids)| pids.iter().map(|&pid| (name.clone(), pid))).collect())
    }

    /// Connects to an app, unless that was done before.
    pub fn meet(&mut self, name: &Arc<str>, pid: u32, stop: &Stop) -> Answer<()> {
        if self.peers.get(name).is_some_and(|peer| !peer.direct.as_ref().is_some_and(Link::is_closed)) {
            return Ok(());
        }
        let (root, calls) = (Object::root(name), self.calls(None, stop));
        let (toolkit, version, address) = calls.run(async {
            tokio::join!(
                calls.property::<String>(&root, APPLICATION, "ToolkitName"),
                calls.property::<String>(&root, APPLICATION, "Version"),
                calls.call::<String>(&root, APPLICATION, "GetApplicationBusAddress", &()),
            )
        })?;
        // An address of another kind could name a program to run, or another machine.
        let path = address.as_deref().and_then(socket_path);
        // Ploy may not look into every process, and may not share a sandboxed one's files.
        let mut paths = path.into_iter().flat_map(|path| [seen_from_outside(pid, path), path.to_owned()]);
        let socket = paths.find_map(|path| file_number(&path).map(|number| (path, number)));
        let direct = match socket.as_ref().map(|(path, _)| self.dial(path, stop)) {
            None | Some(Err(DesktopError::AppClosed)) => None,
            Some(dialled) => {
                let (link, hold) = dialled?;
                let listener = socket_peercred(&hold).map(|peer| peer.pid.as_raw_pid().cast_unsigned());
                (listener.unwrap_or(pid) == pid).then_some(link)
            }
        };
        let toolkit_name = toolkit.unwrap_or_default().to_ascii_lowercase();
        let toolkit = Toolkit::named(&toolkit_name, &version.unwrap_or_default());
        let socket = socket.filter(|_| direct.is_some());
        let peer = Peer {
            name: name.clone(),
            toolkit,
            toolkit_name,
            socket,
            direct,
            pages: Cell::new(Pages::NotAskedFor),
        };
        self.peers.insert(name.clone(), peer);
        Ok(())
    }

    /// A connection, and another hold on its socket.
    fn dial(&self, socket: &str, stop: &Stop) -> Answer<(Link, UnixStream)> {
        let connect = || -> std::io::Result<_> {
            // Unlike the standard one, it doesn't wait on an app that has stopped accepting.
            let stream = self.reactor.until(stop, tokio::net::UnixStream::connect(socket));
            let stream = stream.map_err(|_| std::io::ErrorKind::Interrupted)??.into_std()?;
            Ok((stream.try_clone()?, stream))
        };
        let (stream, hold) = connect().map_err(|_| DesktopError::AppClosed)?;
        Ok((Link::open(&self.reactor, Builder::unix_stream(stream).p2p(), stop)?, hold))
    }

    pub fn peer(&self, name: &str) -> Option<&Peer> {
        self.peers.get(name)
    }

    pub fn calls<'a>(&'a self, peer: Option<&'a Peer>, stop: &'a Stop) -> Calls<'a> {
        let direct = peer.and_then(|peer| Some((&*peer.name, peer.direct.as_ref()?)));
        Calls::new(&self.reactor, &self.link, direct, stop)
    }

    /// Asks one question of an object's app.
    pub fn ask<T>(
        &self,
        object: &Object,
        stop: &Stop,
        question: impl AsyncFnOnce(&Calls<'_>) -> T,
    ) -> Answer<T> {
        let calls = self.calls(self.peer(&object.owner), stop);
        calls.run(question(&calls))
    }

    /// Sends a call whose reply is not waited for.
    pub fn tell(&self, call: &Message, stop: &Stop) -> Answer<()> {
        self.link.send(&self.reactor, call, stop)
    }

    /// Sends a call that changes something. After an error here, nothing has reached the app.
    pub fn start(&self, object: &Object, action: Action, stop: &Stop) -> Answer<Started<'_>> {
        const ANYWHERE: u32 = 6;
        /// The third of a GTK 3 cell's actions.
        const ACTIVATE: i32 = 2;
        let call = match action {
            Action::Press => object.message(ACTION, "DoAction", &0),
            Action::Focus => object.message(COMPONENT, "GrabFocus", &()),
            Action::ScrollIntoView => object.message(COMPONENT, "ScrollTo", &ANYWHERE),
            Action::Choose { index, .. } => object.message(SELECTION, "SelectChild", &(index as i32)),
            Action::Select | Action::SelectRow | Action::AddRow => None,
            Action::OpenRow => object.message(ACTION, "DoAction", &ACTIVATE),
            Action::Dismiss => object.message(SELECTION, "ClearSelection", &()),
            Action::SetNumber(number) => {
                object.message(PROPERTIES, "Set", &(VALUE, "CurrentValue", Variant::F64(number)))
            }
            Action::ClearText => object.message(EDITABLE_TEXT, "SetTextContents", &""),
            Action::InsertText { caret, text } => {
                object.message(EDITABLE_TEXT, "InsertText", &(caret, text, text.len() as i32))
            }
        };
        let call = call.ok_or(DesktopError::AppClosed)?;
        // It may block its connection, which must not close meanwhile.
        let socket = self.peer(&object.owner).and_then(Peer::socket);
        let (own_link, hold) = socket.map(|socket| self.dial(socket, stop)).transpose()?.unzip();
        own_link.as_ref().unwrap_or(&self.link).send(&self.reactor, &call, stop)?;
        Ok(Started { bus: self, own_link, hold, call })
    }
}

/// A call that changes something, and has been sent.
pub struct Started<'a> {
    bus: &'a Bus,
    own_link: Option<Link>,
    hold: Option<UnixStream>,
    call: Message,
}

impl Drop for Started<'_> {
    fn drop(&mut self) {
        let mut used = self.bus.used.borrow_mut();
        used.splice(..0, self.own_link.take());
        used.truncate(MAX_USED_LINKS);
    }
}

impl Started<'_> {
    /// For a press that has opened a dialog in GTK 3.
    pub fn keep_connection(mut self) {
        // Dropping it would shut the socket down for all who hold it.
        std::mem::forget(self.own_link.take());
        if let Some(Err(error)) = self.hold.take().map(keep_open) {
            tracing::warn!("the app may freeze if Ploy ends before its dialog closes: {error}");
        }
    }

    /// Whether the app says that it did it.
    pub fn outcome(&self, limit: Duration, stop: &Stop) -> Answer<Reply> {
        let link = self.own_link.as_ref().unwrap_or(&self.bus.link);
        let reply = link.reply(&self.bus.reactor, &self.call, limit, stop)?;
        let is_done =
            reply.message_type() == Type::MethodReturn && reply.body().deserialize().unwrap_or(true);
        Ok(if is_done { Reply::Done } else { Reply::Declined })
    }
}
