//! The foreign-toplevel protocol of wlroots, which tells neither a window's process nor its place.

use std::sync::{Arc, Mutex};

use ploy_ports::faults::gone;
use ploy_ports::platform::{Changes, lock};
use ploy_runtime::screen::tree::WindowButton;
use ploy_runtime::text::Fault;
use wayland_client::protocol::wl_seat::WlSeat;
use wayland_client::{Connection, Dispatch, QueueHandle, event_created_child};
use wayland_protocols_wlr::foreign_toplevel::v1::client::zwlr_foreign_toplevel_handle_v1::{
    Event, State, ZwlrForeignToplevelHandleV1 as Handle,
};
use wayland_protocols_wlr::foreign_toplevel::v1::client::zwlr_foreign_toplevel_manager_v1::{
    self as manager, ZwlrForeignToplevelManagerV1 as Manager,
};

use super::{Layout, Shell, Surface};
use crate::compositor::{Compositor, Events};

#[derive(Clone, Default)]
pub struct Toplevels {
    known: Arc<Mutex<Known>>,
    changes: Option<Arc<Changes>>,
}

#[derive(Default)]
struct Known {
    /// Each with whether it fills the screen.
    windows: Vec<(Handle, Surface, bool)>,
    count: u64,
}

pub struct Bound(Toplevels, WlSeat);

impl Toplevels {
    pub fn noting(changes: Arc<Changes>) -> Self {
        Self { changes: Some(changes), ..Self::default() }
    }

    pub fn bind(self, compositor: &Compositor, seat: &WlSeat) -> Option<Bound> {
        compositor.bind::<Manager, _>(2, ()).map(|_| Bound(self, seat.clone()))
    }
}

impl Bound {
    fn with(&self, id: u64, compositor: &Compositor, ask: impl FnOnce(&Handle, bool)) -> Result<(), Fault> {
        let known = lock(&self.0.known);
        let (handle, _, fills_screen) = known.windows.iter().find(|it| it.1.id == id).ok_or_else(gone)?;
        ask(handle, *fills_screen);
        compositor.flush()
    }
}

impl Shell for Bound {
    fn layout(&self, compositor: &Compositor) -> Result<Layout, Fault> {
        compositor.sync()?;
        let surfaces = lock(&self.0.known).windows.iter().map(|it| it.1.clone()).collect();
        Ok(Layout { surfaces, ..Layout::default() })
    }

    fn activate(&self, surface: u64, compositor: &Compositor) -> Result<(), Fault> {
        self.with(surface, compositor, |handle, _| handle.activate(&self.1))
    }

    fn press_button(&self, surface: u64, button: WindowButton, compositor: &Compositor) -> Result<(), Fault> {
        self.with(surface, compositor, |handle, fills_screen| match button {
            WindowButton::Close => handle.close(),
            WindowButton::Minimise => handle.set_minimized(),
            _ if fills_screen => handle.unset_fullscreen(),
            _ => handle.set_fullscreen(None),
        })
    }
}

impl Dispatch<Manager, ()> for Events {
    fn event(
        events: &mut Self,
        _: &Manager,
        event: manager::Event,
        (): &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        if let manager::Event::Toplevel { toplevel } = event {
            let known = &mut *lock(&events.0.known);
            known.count += 1;
            known.windows.insert(0, (toplevel, Surface { id: known.count, ..Surface::default() }, false));
        }
    }

    event_created_child!(Events, Manager, [manager::EVT_TOPLEVEL_OPCODE => (Handle, ())]);
}

impl Dispatch<Handle, ()> for Events {
    fn event(
        events: &mut Self,
        handle: &Handle,
        event: Event,
        (): &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        let windows = &mut lock(&events.0.known).windows;
        let Some(index) = windows.iter().position(|it| it.0 == *handle) else { return };
        let (_, surface, fills_screen) = &mut windows[index];
        match event {
            Event::Title { title } => surface.title = title,
            Event::AppId { app_id } => surface.app_id = app_id,
            Event::State { state } => {
                let has = |wanted: State| state.as_chunks().0.contains(&u32::from(wanted).to_ne_bytes());
                (surface.is_active, surface.is_hidden) = (has(State::Activated), has(State::Minimized));
                *fills_screen = has(State::Fullscreen);
                if surface.is_active {
                    windows[..=index].rotate_right(1);
                }
            }
            Event::Closed => windows.remove(index).0.destroy(),
            _ => return,
        }
        events.0.changes.iter().for_each(|changes| changes.note());
    }
}
