//! The connection to this session's display.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use ploy_ports::Stop;
use ploy_ports::platform::{Changes, lock};
use ploy_runtime::fault;
use ploy_runtime::screen::Point;
use ploy_runtime::text::Fault;

use super::host::Host;
use super::link::Link;
use super::panel::PanelSlot;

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
}

impl Drop for X11 {
    fn drop(&mut self) {
        lock(&self.link).iter().for_each(|(_, watching)| watching.cancel());
    }
}

impl X11 {
    /// A display by its name, or else the session's. Changes among its windows are noted in `changes`.
    pub fn new(name: Option<String>, changes: Arc<Changes>) -> Self {
        let (link, last_press, panel) = Default::default();
        Self { name, changes, link, host: Host::of_this_process(), last_press, panel }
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

pub(crate) fn session_display() -> Result<String, Fault> {
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let wayland = match variable("XDG_SESSION_TYPE").as_deref() {
        Some("wayland") => true,
        Some("x11") => variable("WAYLAND_DISPLAY").is_some() && variable("DISPLAY").is_none(),
        _ => variable("WAYLAND_DISPLAY").is_some(),
    };
    // Xwayland would accept simulated keys, and then drop them or give them to another window.
    if wayland {
        return Err(fault!(
            "This is a Wayland session, where Ploy can't see other apps' windows, type or click. \
                 Log out and choose an X11 (Xorg) session. Chat and search still work here.",
            "Esta é uma sessão Wayland, onde o Ploy não consegue ver as janelas de outras aplicações, \
                 escrever nem clicar. Termina a sessão e escolhe uma sessão X11 (Xorg). A conversa e a \
                 pesquisa continuam a funcionar aqui."
        ));
    }
    variable("DISPLAY").ok_or_else(|| {
        fault!(
            "There is no display: DISPLAY is not set. Run Ploy from inside a desktop session.",
            "Não há ecrã: DISPLAY não está definida. Executa o Ploy dentro de uma sessão gráfica."
        )
    })
}
