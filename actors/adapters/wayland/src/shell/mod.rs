//! What a compositor tells of other programs' windows, and lets Ploy do with them.

mod gnome;
mod kwin;
mod scripted;
mod sway;
mod toplevels;

use std::path::Path;
use std::sync::Arc;

use ploy_runtime::screen::tree::WindowButton;
use ploy_runtime::screen::{Point, Rect};
use ploy_runtime::text::Fault;
use serde::Deserialize;
use wayland_client::protocol::wl_seat::WlSeat;

pub use self::gnome::add_gnome_extension;
pub use self::toplevels::Toplevels;
use crate::bus::Bus;
use crate::compositor::Compositor;

/// A window as the compositor knows it.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Surface {
    pub id: u64,
    pub title: String,
    pub app_id: String,
    pub pid: Option<u32>,
    /// Without any shadow or border.
    pub area: Option<Rect>,
    /// With the title bar and the border that the compositor draws.
    pub border: Option<Rect>,
    pub is_active: bool,
    pub is_hidden: bool,
    /// It lies over those that are tiled.
    pub is_floating: bool,
}

#[derive(Default, Deserialize)]
pub struct Layout {
    /// The topmost first, or else the last to have had the focus.
    pub surfaces: Vec<Surface>,
    /// Panels, menus and notifications, each with its process.
    pub overlays: Vec<(u32, Rect)>,
    /// Each screen's name and place, if the surfaces have theirs.
    pub screens: Vec<(String, Rect)>,
    pub area: Rect,
    pub pointer: Option<Point>,
}

impl Layout {
    pub fn active(&self) -> Option<u64> {
        self.surfaces.iter().find(|it| it.is_active).map(|it| it.id)
    }
}

pub trait Shell: Send + Sync {
    fn layout(&self, compositor: &Compositor) -> Result<Layout, Fault>;

    fn activate(&self, surface: u64, compositor: &Compositor) -> Result<(), Fault>;

    fn press_button(&self, surface: u64, button: WindowButton, compositor: &Compositor) -> Result<(), Fault>;
}

/// Sway's own socket tells the most. The list of windows is bound all the same, for its news of changes.
pub fn find(
    compositor: &Compositor,
    socket: &Path,
    seat: &WlSeat,
    toplevels: Toplevels,
    bus: impl FnOnce() -> Option<Arc<Bus>>,
) -> Option<Box<dyn Shell>> {
    fn boxed(shell: Option<impl Shell + 'static>) -> Option<Box<dyn Shell>> {
        shell.map(|it| Box::new(it) as Box<dyn Shell>)
    }
    let general = boxed(toplevels.bind(compositor, seat));
    let scripted = || {
        bus().and_then(|bus| boxed(kwin::KWin::find(&bus)).or_else(|| boxed(gnome::Extension::find(&bus))))
    };
    boxed(sway::Sway::find(compositor, socket)).or(general).or_else(scripted)
}
