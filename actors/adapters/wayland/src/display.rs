//! The connections to this session's compositor and bus, and what each turned out to offer.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, Weak};

use ploy_display::Host;
use ploy_ports::platform::{Changes, Frames, lock};
use ploy_runtime::text::Fault;
use wayland_client::protocol::wl_seat::WlSeat;
use wayland_protocols_misc::zwp_virtual_keyboard_v1::client::zwp_virtual_keyboard_manager_v1::ZwpVirtualKeyboardManagerV1;
use wayland_protocols_wlr::virtual_pointer::v1::client::zwlr_virtual_pointer_manager_v1::ZwlrVirtualPointerManagerV1;

use crate::bus::Bus;
use crate::compositor::{Compositor, Events, failed, unheard};
use crate::key_guard::KeyGuard;
use crate::panel::PanelSlot;
use crate::person::Activity;
use crate::remote_desktop::RemoteDesktop;
use crate::screenshot::Screenshots;
use crate::sender::Devices;
use crate::shell::{self, Layout, Shell, Toplevels};
use crate::survey::Memory;

pub struct Wayland {
    pub(crate) socket: PathBuf,
    pub(crate) frames: Box<dyn Frames>,
    pub(crate) changes: Arc<Changes>,
    link: Mutex<Option<Arc<Link>>>,
    bus: OnceLock<Result<Arc<Bus>, Fault>>,
    pub(crate) portal: RemoteDesktop,
    pub(crate) screenshots: Screenshots,
    pub(crate) host: Host,
    pub(crate) memory: Mutex<Memory>,
    pub(crate) panel: PanelSlot,
    pub(crate) guard: Arc<KeyGuard>,
    /// Held to move the focus, and from seeing where it is until a key has been sent there.
    pub(crate) turn: Mutex<()>,
    pub(crate) this: Weak<Self>,
}

pub(crate) struct Link {
    pub compositor: Compositor,
    pub seat: WlSeat,
    pub shell: Option<Box<dyn Shell>>,
    pub keyboards: Option<ZwpVirtualKeyboardManagerV1>,
    pub pointers: Option<ZwlrVirtualPointerManagerV1>,
    pub devices: Mutex<Devices>,
    pub activity: Activity,
    /// Whether the compositor tells where windows are.
    pub has_places: bool,
}

impl Link {
    pub fn layout(&self) -> Result<Layout, Fault> {
        self.shell.as_ref().map_or(Ok(Layout::default()), |shell| shell.layout(&self.compositor))
    }
}

impl Wayland {
    /// It touches nothing until it is used. The portal's consent is remembered in `token_file`.
    pub fn new(
        socket: PathBuf,
        frames: Box<dyn Frames>,
        changes: Arc<Changes>,
        token_file: Option<PathBuf>,
    ) -> Arc<Self> {
        let (link, bus, memory, panel, guard, turn, screenshots) = Default::default();
        let (portal, host) = (RemoteDesktop::new(token_file), Host::of_this_process());
        Arc::new_cyclic(|this| {
            let this = this.clone();
            Self {
                socket,
                frames,
                changes,
                link,
                bus,
                portal,
                screenshots,
                host,
                memory,
                panel,
                guard,
                turn,
                this,
            }
        })
    }

    pub(crate) fn link(&self) -> Result<Arc<Link>, Fault> {
        let mut slot = lock(&self.link);
        if let Some(link) = slot.as_ref().filter(|link| link.compositor.flush().is_ok()) {
            return Ok(link.clone());
        }
        let toplevels = Toplevels::noting(self.changes.clone());
        let compositor = Compositor::connect(&self.socket, Events(toplevels.clone()))?;
        let seat: WlSeat = compositor.bind(1, unheard()).ok_or_else(|| failed("no seat"))?;
        let shell = shell::find(&compositor, &self.socket, &seat, toplevels, || self.bus().ok());
        let link = Link {
            has_places: shell
                .as_ref()
                .is_some_and(|it| it.layout(&compositor).is_ok_and(|it| !it.screens.is_empty())),
            shell,
            keyboards: compositor.bind(1, unheard()),
            pointers: compositor.bind(1, unheard()),
            devices: Mutex::default(),
            activity: Activity::hear(&compositor, &seat),
            seat,
            compositor,
        };
        link.compositor.sync()?;
        Ok(slot.insert(Arc::new(link)).clone())
    }

    pub(crate) fn bus(&self) -> Result<Arc<Bus>, Fault> {
        self.bus.get_or_init(|| Bus::connect().map(Arc::new)).clone()
    }
}
