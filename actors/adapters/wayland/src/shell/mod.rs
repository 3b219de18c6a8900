//! What a compositor tells of other programs' windows, and lets Ploy do with them. GNOME and KDE offer none of it.

mod sway;
mod toplevels;

use std::path::Path;

use ploy_runtime::screen::Rect;
use ploy_runtime::screen::tree::WindowButton;
use ploy_runtime::text::Fault;
use wayland_client::protocol::wl_seat::WlSeat;

pub use self::toplevels::Toplevels;
use crate::compositor::Compositor;

/// A window as the compositor knows it.
#[derive(Clone, Debug, Default)]
pub struct Surface {
    pub id: u64,
    pub title: String,
    pub app_id: String,
    pub pid: Option<u32>,
    /// Without any shadow or border.
    pub area: Option<Rect>,
    pub is_active: bool,
    pub is_hidden: bool,
    /// It lies over those that are tiled.
    pub is_floating: bool,
}

#[derive(Default)]
pub struct Layout {
    /// The last to have had the focus first, as far as that is known.
    pub surfaces: Vec<Surface>,
    /// Each screen's name and place, if the surfaces have theirs.
    pub screens: Vec<(String, Rect)>,
    pub area: Rect,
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
) -> Option<Box<dyn Shell>> {
    let general = toplevels.bind(compositor, seat).map(|it| Box::new(it) as Box<dyn Shell>);
    sway::Sway::find(compositor, socket).map(|it| Box::new(it) as Box<dyn Shell>).or(general)
}
