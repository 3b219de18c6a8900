//! One connection to the X server, and the plumbing that every use of it shares.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ploy_runtime::fault;
use ploy_runtime::screen::WindowId;
use ploy_runtime::text::Fault;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use x11rb::connection::Connection;
use x11rb::cookie::Cookie;
use x11rb::errors::ConnectionError;
use x11rb::protocol::Event;
use x11rb::protocol::xinput::{ConnectionExt as _, Device, DeviceType, XIDeviceInfo};
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ChangeWindowAttributesAux, ClientMessageEvent, ConnectionExt as _, EventMask,
    GetPropertyReply, Screen, Window,
};
use x11rb::rust_connection::RustConnection;
use x11rb::x11_utils::TryParse;

use super::sent::Sent;

/// The most that is read of a property, in units of four bytes.
const MAX_PROPERTY_WORDS: u32 = 4096;

x11rb::atom_manager! {
    pub(super) Atoms: AtomsCookie {
        INCR,
        TARGETS,
        UTF8_STRING,
        WM_CHANGE_STATE,
        WM_PROTOCOLS,
        _GTK_FRAME_EXTENTS,
        _NET_ACTIVE_WINDOW,
        _NET_CLIENT_LIST_STACKING,
        _NET_CLOSE_WINDOW,
        _NET_CURRENT_DESKTOP,
        _NET_FRAME_EXTENTS,
        _NET_WM_DESKTOP,
        _NET_WM_NAME,
        _NET_WM_PID,
        _NET_WM_PING,
        _NET_WM_STATE,
        _NET_WM_STATE_FULLSCREEN,
        _NET_WM_STATE_HIDDEN,
        _NET_WM_STATE_MODAL,
        _NET_WM_WINDOW_TYPE,
        _NET_WM_WINDOW_TYPE_DESKTOP,
        _NET_WM_WINDOW_TYPE_DIALOG,
        _NET_WM_WINDOW_TYPE_DND,
        _NET_WM_WINDOW_TYPE_DOCK,
        _NET_WM_WINDOW_TYPE_NOTIFICATION,
        _NET_WM_WINDOW_TYPE_POPUP_MENU,
        _NET_WM_WINDOW_TYPE_SPLASH,
        _NET_WM_WINDOW_TYPE_TOOLTIP,
        _NET_WORKAREA,
        _PLOY_GESTURE,
        _PLOY_LENT_KEYS,
        _PLOY_PAUSED_FILTERS,
        XTEST_DEVICE: b"XTEST Device",
    }
}

pub(super) struct Link {
    pub x: RustConnection,
    pub root: Window,
    pub atoms: Atoms,
    /// Shared with the connections that were made from this one.
    pub sent: Arc<Sent>,
    name: String,
    screen: usize,
}

pub(super) type Request<'a, R> = Result<Cookie<'a, RustConnection, R>, ConnectionError>;

pub(super) fn failed(error: impl std::fmt::Display) -> Fault {
    fault!(
        "The display failed ({error}). Check that the desktop session is still running.",
        "O ecrã falhou ({error}). Verifica se a sessão gráfica continua ativa."
    )
}

pub(super) fn reply<R: TryParse>(request: Request<'_, R>) -> Result<R, Fault> {
    request.map_err(failed)?.reply().map_err(failed)
}

/// The reply about a window, or `None` if it has gone, as one may at any moment.
pub(super) fn reply_if_there<R: TryParse>(request: Request<'_, R>) -> Result<Option<R>, Fault> {
    request.map_err(failed)?.reply_unchecked().map_err(failed)
}

pub(super) fn x_window(id: WindowId) -> Window {
    id.0.try_into().unwrap_or(x11rb::NONE)
}

/// A window's property, which is empty when it isn't set.
pub(super) struct Property(Option<GetPropertyReply>);

impl Property {
    pub fn receive(request: Request<'_, GetPropertyReply>) -> Result<Self, Fault> {
        reply_if_there(request).map(Self)
    }

    pub fn numbers(&self) -> impl Iterator<Item = u32> {
        self.0.iter().filter_map(GetPropertyReply::value32).flatten()
    }

    pub fn number(&self) -> Option<u32> {
        self.numbers().next()
    }

    pub fn has(&self, atom: Atom) -> bool {
        self.numbers().any(|number| number == atom)
    }

    pub fn bytes(&self) -> &[u8] {
        self.0.as_ref().map_or(&[], |reply| &reply.value)
    }

    pub fn text(&self) -> String {
        match &self.0 {
            // The protocol's STRING is Latin-1.
            Some(reply) if reply.type_ == Atom::from(AtomEnum::STRING) => {
                reply.value.iter().copied().map(char::from).collect()
            }
            Some(reply) => String::from_utf8_lossy(&reply.value).into_owned(),
            None => String::new(),
        }
    }
}

impl Link {
    pub fn open(name: &str) -> Result<Self, Fault> {
        let (x, screen) = RustConnection::connect(Some(name)).map_err(|error| {
            fault!(
                "Ploy can't connect to the display {name} ({error}). Run it from inside a desktop session, \
                 or correct DISPLAY.",
                "O Ploy não consegue ligar-se ao ecrã {name} ({error}). Executa-o dentro de uma sessão \
                 gráfica, ou corrige DISPLAY."
            )
        })?;
        let atoms = Atoms::new(&x).map_err(failed)?.reply().map_err(failed)?;
        Ok(Self {
            root: x.setup().roots[screen].root,
            x,
            atoms,
            sent: Arc::default(),
            name: name.to_owned(),
            screen,
        })
    }

    /// Another connection to the same server, which gets these events of the root window.
    pub fn listening(&self, events: EventMask) -> Result<Self, Fault> {
        let link = Self { sent: self.sent.clone(), ..Self::open(&self.name)? };
        link.listen(link.root, events)?;
        Ok(link)
    }

    pub fn listen(&self, window: Window, events: EventMask) -> Result<(), Fault> {
        let attributes = ChangeWindowAttributesAux::new().event_mask(events);
        self.x.change_window_attributes(window, &attributes).map_err(failed)?.ignore_error();
        Ok(())
    }

    pub fn screen(&self) -> &Screen {
        &self.x.setup().roots[self.screen]
    }

    pub fn ask(&self, window: Window, property: impl Into<Atom>) -> Request<'_, GetPropertyReply> {
        self.x.get_property(false, window, property.into(), AtomEnum::ANY, 0, MAX_PROPERTY_WORDS)
    }

    pub fn property(&self, window: Window, property: impl Into<Atom>) -> Result<Property, Fault> {
        Property::receive(self.ask(window, property))
    }

    /// Returns once the server has carried out everything sent so far.
    pub fn sync(&self) -> Result<(), Fault> {
        reply(self.x.get_input_focus()).map(drop)
    }

    pub fn tell_manager(&self, window: Window, request: Atom, data: [u32; 5]) -> Result<(), Fault> {
        let audience = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        let message = ClientMessageEvent::new(32, window, request, data);
        self.x.send_event(false, self.root, audience, message).map_err(failed)?.check().map_err(failed)
    }

    /// A window and those that it is inside, up to but without the root.
    pub fn lineage(&self, mut window: Window) -> Result<Vec<Window>, Fault> {
        let mut lineage = Vec::new();
        while window != self.root
            && let Some(tree) = reply_if_there(self.x.query_tree(window))?
        {
            lineage.push(window);
            window = tree.parent;
        }
        Ok(lineage)
    }

    /// The next event, if one comes within `limit`.
    pub fn next_event(&self, limit: Duration) -> Result<Option<Event>, Fault> {
        self.x.flush().map_err(failed)?;
        let deadline = Instant::now() + limit;
        loop {
            let event = self.x.poll_for_event().map_err(failed)?;
            let left = deadline.saturating_duration_since(Instant::now());
            if event.is_some() || left.is_zero() {
                return Ok(event);
            }
            let timeout = Timespec::try_from(left).map_err(failed)?;
            match poll(&mut [PollFd::new(self.x.stream(), PollFlags::IN)], Some(&timeout)) {
                Ok(_) | Err(rustix::io::Errno::INTR) => {}
                Err(error) => return Err(failed(error)),
            }
        }
    }

    /// The keyboards that simulated keys come from, the core keyboard's first.
    pub fn simulated_keyboards(&self) -> Result<Vec<XIDeviceInfo>, Fault> {
        let mut keyboards = self.devices(DeviceType::SLAVE_KEYBOARD, true)?;
        keyboards.sort_by_key(|device| device.attachment);
        Ok(keyboards)
    }

    /// The devices of one kind that simulated events come from, or else the person's own.
    pub fn devices(&self, kind: DeviceType, simulated: bool) -> Result<Vec<XIDeviceInfo>, Fault> {
        // Raw events name their device, and arrive during grabs, only from 2.1 on.
        reply(self.x.xinput_xi_query_version(2, 2))?;
        let mut devices = Vec::new();
        for device in reply(self.x.xinput_xi_query_device(Device::ALL))?.infos {
            if device.type_ == kind {
                let properties = reply_if_there(self.x.xinput_xi_list_properties(device.deviceid))?;
                if properties.is_some_and(|list| list.properties.contains(&self.atoms.XTEST_DEVICE))
                    == simulated
                {
                    devices.push(device);
                }
            }
        }
        Ok(devices)
    }
}
