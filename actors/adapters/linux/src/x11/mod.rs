//! Windows, keys, the pointer and pixels, over X11.

mod capture;
mod host;
mod input;
mod keyboard;
mod keymap;
mod leftovers;
mod link;
mod manage;
mod panel;
mod pointer;
#[cfg(test)]
mod tests;
mod watch;
mod windows;

use std::sync::{Mutex, Weak};
use std::time::Instant;

use ploy_runtime::fault;
use ploy_runtime::screen::Point;
use ploy_runtime::text::Fault;
use x11rb::protocol::xproto::ConnectionExt as _;

use self::host::Host;
pub use self::keyboard::{Escort, Guard};
use self::link::{Link, reply};
pub use self::windows::{TopLevel, WindowClass};

/// An X server and its window manager.
///
/// Questions share one connection. Whatever waits for events opens its own, so that no thread takes
/// another's events and none pile up in between.
pub struct Display {
    link: Link,
    host: Host,
    /// When and where a mouse button last went down.
    last_press: Mutex<Option<(Instant, Point)>>,
    panel: Mutex<Weak<panel::Floating>>,
}

impl Display {
    /// Connects to this session's display.
    pub fn connect() -> Result<Self, Fault> {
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
        Self::connect_to(&variable("DISPLAY").ok_or_else(|| {
            fault!(
                "There is no display: DISPLAY is not set. Run Ploy from inside a desktop session.",
                "Não há ecrã: DISPLAY não está definida. Executa o Ploy dentro de uma sessão gráfica."
            )
        })?)
    }

    /// Connects to a display such as `:1`.
    pub fn connect_to(name: &str) -> Result<Self, Fault> {
        let (last_press, panel) = Default::default();
        Ok(Self { link: Link::open(name)?, host: Host::of_this_process(), last_press, panel })
    }

    /// Whether the server still answers. Once it doesn't, connect again.
    pub fn is_alive(&self) -> bool {
        reply(self.link.x.get_input_focus()).is_ok()
    }
}
