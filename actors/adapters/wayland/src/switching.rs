//! Bringing a window forward on GNOME without Ploy's extension, where no program may but by the desktop's own shortcuts.

use std::process::{Command, Stdio};
use std::time::Duration;

use ploy_display::keysyms::ESCAPE;
use ploy_ports::Stop;
use ploy_ports::platform::{Answer, DesktopError, TopLevel};
use ploy_runtime::fault;
use ploy_runtime::keys::Modifiers;
use ploy_runtime::text::Fault;
use ploy_runtime::words::quote;

use crate::display::Wayland;
use crate::windows::View;

/// How long the focus may take to move.
const SWITCH_LIMIT: Duration = Duration::from_millis(700);
const MAX_SWITCHES: usize = 12;
const LOCKERS: [[&str; 3]; 2] = [
    ["org.gnome.ScreenSaver", "/org/gnome/ScreenSaver", "org.gnome.ScreenSaver"],
    ["org.freedesktop.ScreenSaver", "/org/freedesktop/ScreenSaver", "org.freedesktop.ScreenSaver"],
];

/// One of GNOME's settings, as it prints.
pub fn setting(schema: &str, key: &str) -> Option<String> {
    let output = Command::new("gsettings").args(["get", schema, key]).stdin(Stdio::null()).output().ok()?;
    String::from_utf8(output.stdout).ok()
}

/// Whether GNOME takes these keys for itself. Otherwise they would reach the app in front.
fn is_bound(action: &str, keys: &str) -> bool {
    setting("org.gnome.desktop.wm.keybindings", action).is_some_and(|it| it.contains(keys))
}

impl Wayland {
    pub(crate) fn check_unlocked(&self) -> Result<(), Fault> {
        let Ok(bus) = self.bus() else { return Ok(()) };
        if LOCKERS
            .into_iter()
            .any(|locker| bus.has(locker[0]) && bus.call(locker, "GetActive", ()) == Ok(true))
        {
            return Err(fault!(
                "The screen is locked, so no key was sent. Unlock it, and ask again.",
                "O ecrã está bloqueado, por isso não foi enviada nenhuma tecla. Desbloqueia-o, e pede outra vez."
            ));
        }
        Ok(())
    }

    /// Goes to the window before this one, and then from the last one up, until the wanted one says that it is active.
    pub(crate) fn switch_to(&self, wanted: &TopLevel, view: &View, stop: &Stop) -> Answer<()> {
        self.check_unlocked()?;
        let title = quote(&wanted.title);
        let by_hand = fault!(
            "This desktop didn't let Ploy bring {title} to the front, so no key was sent. Click on that window, and ask again.",
            "Este ambiente de trabalho não deixou o Ploy trazer {title} para a frente, por isso não foi enviada nenhuma \
             tecla. Clica nessa janela, e pede outra vez."
        );
        let can_switch = view.active().is_some()
            && self.bus()?.has("org.gnome.Mutter.IdleMonitor")
            && is_bound("cycle-windows", "'<Alt>Escape'")
            && is_bound("cycle-windows-backward", "'<Shift><Alt>Escape'");
        let (first, mut front) = (view.active(), view.active());
        let mut has_left = false;
        for step in (0..MAX_SWITCHES).take_while(|_| can_switch) {
            if stop.is_cancelled() {
                return Err(DesktopError::Stopped);
            }
            self.strike(ESCAPE, if step == 0 { Modifiers::ALT } else { Modifiers::ALT | Modifiers::SHIFT })?;
            let has_moved = || Answer::Ok(self.view(None, stop)?.active().filter(|now| Some(*now) != front));
            front = self.changes.wait_for(SWITCH_LIMIT, stop, has_moved)?;
            if front == Some(wanted.id) {
                return Ok(());
            }
            // It has been all the way round, so the window is on another workspace.
            if std::mem::replace(&mut has_left, true) && front == first {
                break;
            }
        }
        Err(by_hand.into())
    }
}
