//! The connection to this session's display.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use ploy_display::Host;
use ploy_ports::Stop;
use ploy_ports::platform::{Changes, lock};
use ploy_runtime::fault;
use ploy_runtime::screen::Point;
use ploy_runtime::text::Fault;
use rustix::net::sockopt::socket_peercred;
use x11rb::connection::RequestConnection;
use x11rb::protocol::xinput::DeviceType;

use super::link::{Link, failed};
use super::panel::PanelSlot;
use super::person::Listener;

/// An X server and its window manager.
///
/// Questions share one connection. Whatever waits for events opens its own, so that no thread takes
/// another's events and none pile up in between.
pub struct X11 {
    /// Such as `:1`, if it isn't the session's.
    name: Option<String>,
    changes: Arc<Changes>,
    /// With what ends the thread that watches the windows.
    link: Mutex<Option<(Arc<Link>, Stop)>>,
    pub(crate) host: Host,
    /// When and where a mouse button last went down.
    pub(crate) last_press: Mutex<Option<(Instant, Point)>>,
    pub(crate) panel: PanelSlot,
    pub(crate) listener: Mutex<Option<Arc<Listener>>>,
}

impl Drop for X11 {
    fn drop(&mut self) {
        lock(&self.link).iter().for_each(|(_, watching)| watching.cancel());
    }
}

impl X11 {
    /// A display by its name, or else the session's. Changes among its windows are noted in `changes`.
    pub fn new(name: Option<String>, changes: Arc<Changes>) -> Self {
        let (link, last_press, panel, listener) = Default::default();
        Self { name, changes, link, host: Host::of_this_process(), last_press, panel, listener }
    }

    /// What hears the person. It starts on first use, and again after its connection is lost.
    pub(crate) fn listener(&self) -> Result<Arc<Listener>, Fault> {
        let mut slot = lock(&self.listener);
        if let Some(listener) = slot.as_ref().filter(|it| it.is_alive()) {
            return Ok(listener.clone());
        }
        let link = self.link()?;
        let watching = lock(&self.link).as_ref().map(|(_, watching)| watching.clone()).unwrap_or_default();
        Ok(slot.insert(Listener::start(&link, watching)?).clone())
    }

    /// The shared connection, which is made again if the server no longer answers on it.
    pub(crate) fn link(&self) -> Result<Arc<Link>, Fault> {
        let mut slot = lock(&self.link);
        if let Some((link, _)) = slot.as_ref().filter(|(link, _)| link.sync().is_ok()) {
            return Ok(link.clone());
        }
        let link = Link::open(&self.name.clone().map_or_else(session_display, Ok)?)?;
        let (changes, watching) = (self.changes.clone(), Stop::new());
        link.watch_windows(Box::new(move || changes.note()), watching.clone())?;
        Ok(slot.insert((Arc::new(link), watching)).0.clone())
    }
}

/// If the session's display is Xwayland, the process that listens for it, which is the compositor. The variables that
/// would tell may have been left out by whoever started Ploy.
pub fn xwayland_compositor() -> Option<u32> {
    // Another machine's display may take long to refuse.
    let link = Link::open(&session_display().ok().filter(|name| name.starts_with(':'))?).ok()?;
    let listener =
        || socket_peercred(link.x.stream()).map_or(0, |peer| peer.pid.as_raw_pid().cast_unsigned());
    link.is_xwayland().ok()?.then(listener)
}

impl Link {
    /// Before version 23.1 only the names of its devices tell.
    pub(crate) fn is_xwayland(&self) -> Result<bool, Fault> {
        Ok(self.x.extension_information("XWAYLAND").map_err(failed)?.is_some()
            || self
                .devices(DeviceType::SLAVE_KEYBOARD, false)?
                .iter()
                .any(|it| it.name.starts_with(b"xwayland")))
    }
}

pub(crate) fn session_display() -> Result<String, Fault> {
    std::env::var("DISPLAY").ok().filter(|name| !name.is_empty()).ok_or_else(|| {
        fault!(
            "There is no display: DISPLAY is not set. Run Ploy from inside a desktop session.",
            "Não há ecrã: DISPLAY não está definida. Executa o Ploy dentro de uma sessão gráfica."
        )
    })
}
