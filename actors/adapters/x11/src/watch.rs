//! Threads that report changes among the windows, and presses of a physical Esc key.

use std::collections::BTreeSet;
use std::time::Duration;

use ploy_display::keysyms::ESCAPE;
use ploy_ports::Stop;
use ploy_runtime::text::Fault;
use x11rb::protocol::Event;
use x11rb::protocol::xinput::{self, ConnectionExt as _, Device, KeyEventFlags, XIEventMask};
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _, EventMask};

use super::link::{Link, failed, reply};

/// How soon an idle watcher notices that it is no longer wanted.
const IDLE_CHECK: Duration = Duration::from_millis(250);

impl Link {
    /// Calls back when a window or a popup comes or goes, a title changes or another window comes
    /// forward, until `until` trips. It returns once it is listening.
    pub fn watch_windows(&self, on_change: Box<dyn Fn() + Send>, until: Stop) -> Result<(), Fault> {
        let link = self.listening(EventMask::PROPERTY_CHANGE | EventMask::SUBSTRUCTURE_NOTIFY)?;
        let atoms = link.atoms;
        let telling = [
            atoms._NET_ACTIVE_WINDOW,
            atoms._NET_CLIENT_LIST_STACKING,
            atoms._NET_CURRENT_DESKTOP,
            atoms._NET_WM_NAME,
            atoms._NET_WM_STATE,
            AtomEnum::WM_NAME.into(),
        ];
        listen_to_clients(&link)?;
        watch("windows", link, until, move |link, event| {
            match event {
                Event::PropertyNotify(change) if telling.contains(&change.atom) => {
                    if change.atom == atoms._NET_CLIENT_LIST_STACKING {
                        listen_to_clients(link)?;
                    }
                    on_change();
                }
                Event::MapNotify(_) | Event::UnmapNotify(_) => on_change(),
                _ => {}
            }
            Ok(())
        })
    }

    /// Calls back for each press of a physical Esc key, without repeats, until `until` trips.
    /// It returns once it is listening.
    pub fn watch_escape(&self, on_press: Box<dyn Fn() + Send>, until: Stop) -> Result<(), Fault> {
        let link = self.listening(EventMask::NO_EVENT)?;
        let simulated: Vec<_> = link.simulated_keyboards()?.iter().map(|device| device.deviceid).collect();
        let keys = xinput::EventMask {
            deviceid: Device::ALL_MASTER.into(),
            mask: vec![XIEventMask::RAW_KEY_PRESS | XIEventMask::RAW_KEY_RELEASE],
        };
        link.x.xinput_xi_select_events(link.root, &[keys]).map_err(failed)?.check().map_err(failed)?;
        let mut held = BTreeSet::new();
        watch("escape", link, until, move |link, event| {
            match event {
                Event::XinputRawKeyPress(key) if !simulated.contains(&key.sourceid) => {
                    // Asked each time, since Caps Lock may be made an Esc at any moment.
                    let code = key.detail.try_into().map_err(failed)?;
                    if reply(link.x.get_keyboard_mapping(code, 1))?.keysyms.first() == Some(&ESCAPE)
                        && !key.flags.contains(KeyEventFlags::KEY_REPEAT)
                        && held.insert((key.sourceid, key.detail))
                    {
                        on_press();
                    }
                }
                Event::XinputRawKeyRelease(key) => drop(held.remove(&(key.sourceid, key.detail))),
                _ => {}
            }
            Ok(())
        })
    }
}

fn listen_to_clients(link: &Link) -> Result<(), Fault> {
    let clients = link.property(link.root, link.atoms._NET_CLIENT_LIST_STACKING)?;
    clients.numbers().try_for_each(|window| link.listen(window, EventMask::PROPERTY_CHANGE))?;
    link.sync()
}

pub(super) fn watch(
    subject: &'static str,
    link: Link,
    until: Stop,
    mut handle: impl FnMut(&Link, Event) -> Result<(), Fault> + Send + 'static,
) -> Result<(), Fault> {
    let mut run = move || -> Result<(), Fault> {
        while !until.is_cancelled() {
            if let Some(event) = link.next_event(IDLE_CHECK)?.filter(|_| !until.is_cancelled()) {
                handle(&link, event)?;
            }
        }
        Ok(())
    };
    let thread = std::thread::Builder::new().name(format!("x11-{subject}")).spawn(move || {
        if let Err(fault) = run() {
            tracing::debug!(subject, %fault, "a watcher ended");
        }
    });
    thread.map(drop).map_err(failed)
}
