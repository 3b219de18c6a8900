//! Asking the window manager to bring forward, close, minimise or enlarge a window.

use std::time::{Duration, Instant};

use ploy_ports::{Stop, faults};
use ploy_runtime::fault;
use ploy_runtime::screen::tree::WindowButton;
use ploy_runtime::text::Fault;
use x11rb::CURRENT_TIME;
use x11rb::protocol::xproto::{ConnectionExt as _, Window};

use super::link::{Link, Property, reply, reply_if_there};

/// `_NET_WM_DESKTOP` of a window that shows on every desktop.
pub(super) const ALL_DESKTOPS: u32 = u32::MAX;
const ACTIVATION_LIMIT: Duration = Duration::from_secs(4);
/// How often a wait looks at the stop token.
pub(super) const STOP_CHECK: Duration = Duration::from_millis(10);
/// Marks a request as the person's own wish, which focus-stealing prevention lets through.
const FROM_PAGER: u32 = 2;

pub(super) fn gone() -> Fault {
    fault!("The window is no longer there.", "A janela já não existe.")
}

impl Link {
    /// Asks for what one of the window manager's own buttons does.
    pub fn press_button(&self, window: Window, button: WindowButton) -> Result<(), Fault> {
        const ICONIC: u32 = 3;
        const TOGGLE: u32 = 2;
        let atoms = &self.atoms;
        let (request, data) = match button {
            WindowButton::Close => (atoms._NET_CLOSE_WINDOW, [CURRENT_TIME, FROM_PAGER, 0, 0, 0]),
            WindowButton::Minimise => (atoms.WM_CHANGE_STATE, [ICONIC, 0, 0, 0, 0]),
            WindowButton::Maximise | WindowButton::FullScreen => {
                (atoms._NET_WM_STATE, [TOGGLE, atoms._NET_WM_STATE_FULLSCREEN, 0, FROM_PAGER, 0])
            }
        };
        reply_if_there(self.x.get_window_attributes(window))?.ok_or_else(gone)?;
        self.tell_manager(window, request, data)
    }

    /// Whether keys sent now would go to this window. The window manager's word alone may be stale.
    pub fn is_in_front(&self, window: Window) -> Result<bool, Fault> {
        let active = self.ask(self.root, self.atoms._NET_ACTIVE_WINDOW);
        let focus = reply(self.x.get_input_focus())?.focus;
        Ok(Property::receive(active)?.number() == Some(window)
            && (focus == window || self.lineage(focus)?.contains(&window)))
    }

    pub fn ask_to_raise(&self, window: Window) -> Result<(), Fault> {
        self.tell_manager(window, self.atoms._NET_ACTIVE_WINDOW, [FROM_PAGER, CURRENT_TIME, 0, 0, 0])
    }

    /// This connection must be listening to the root window's properties.
    pub fn activate(&self, window: Window, stop: &Stop) -> Result<(), Fault> {
        if self.is_in_front(window)? {
            return Ok(());
        }
        // Some window managers only flash a window that is on another desktop.
        let current = self.property(self.root, self.atoms._NET_CURRENT_DESKTOP)?.number();
        if let Some(desktop) = self.property(window, self.atoms._NET_WM_DESKTOP)?.number()
            && ![Some(ALL_DESKTOPS), current].contains(&Some(desktop))
        {
            self.tell_manager(self.root, self.atoms._NET_CURRENT_DESKTOP, [desktop, CURRENT_TIME, 0, 0, 0])?;
        }
        self.ask_to_raise(window)?;
        let deadline = Instant::now() + ACTIVATION_LIMIT;
        while !stop.is_cancelled() && Instant::now() < deadline {
            reply_if_there(self.x.get_window_attributes(window))?.ok_or_else(gone)?;
            self.next_event(STOP_CHECK)?;
            if self.is_in_front(window)? {
                return Ok(());
            }
        }
        Err(faults::not_raised())
    }
}
