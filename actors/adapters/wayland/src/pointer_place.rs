//! Finding the pointer on wlroots, which tells its place only to the surface under it. So a clear one is laid over each
//! screen for a moment.

use std::os::fd::AsFd;
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;

use ploy_ports::WINDOW_CLASS;
use ploy_runtime::screen::Point;
use ploy_runtime::text::Fault;
use wayland_client::protocol::wl_compositor::WlCompositor;
use wayland_client::protocol::wl_pointer;
use wayland_client::protocol::wl_seat::WlSeat;
use wayland_client::protocol::wl_shm::{Format, WlShm};
use wayland_protocols_wlr::layer_shell::v1::client::zwlr_layer_shell_v1::{Layer, ZwlrLayerShellV1};
use wayland_protocols_wlr::layer_shell::v1::client::zwlr_layer_surface_v1::{
    Anchor, Event, ZwlrLayerSurfaceV1,
};

use crate::compositor::{Compositor, Events, failed, on, shared, unheard};
use crate::shell::Layout;

/// The pointer enters no other surface while a menu is open.
const ENTRY_LIMIT: Duration = Duration::from_millis(100);

/// The seat must have a pointer.
pub fn find(socket: &Path, layout: &Layout) -> Result<Point, Fault> {
    // What is bound on a connection of its own goes with it.
    let compositor = Compositor::connect(socket, Events::default())?;
    let (queue, (entered, entries)) = (&compositor.queue, mpsc::channel());
    let layers: ZwlrLayerShellV1 = compositor.bind(1, unheard()).ok_or_else(|| failed("no layers"))?;
    let surfaces: WlCompositor = compositor.bind(1, unheard()).ok_or_else(|| failed("no surfaces"))?;
    let memory: WlShm = compositor.bind(1, unheard()).ok_or_else(|| failed("no shared memory"))?;
    let seat: WlSeat = compositor.bind(1, unheard()).ok_or_else(|| failed("no seat"))?;
    let hear = on(move |_, event| {
        if let wl_pointer::Event::Enter { surface, surface_x, surface_y, .. } = event {
            entered.send((surface, surface_x as i32, surface_y as i32)).ok();
        }
    });
    seat.get_pointer(queue, hear);

    let mut covers = Vec::new();
    for (output, screen) in compositor.screens(layout)? {
        let surface = surfaces.create_surface(queue, unheard());
        let configure = on(|role: &ZwlrLayerSurfaceV1, event| {
            if let Event::Configure { serial, .. } = event {
                role.ack_configure(serial);
            }
        });
        let role = layers.get_layer_surface(
            &surface,
            Some(&output),
            Layer::Overlay,
            WINDOW_CLASS.into(),
            queue,
            configure,
        );
        role.set_anchor(Anchor::all());
        role.set_exclusive_zone(-1);
        surface.commit();
        compositor.sync()?;
        let (file, size) = (shared(&[])?, 4 * screen.width * screen.height);
        file.set_len(size.unsigned_abs().into()).map_err(failed)?;
        let pool = memory.create_pool(file.as_fd(), size, queue, unheard());
        let clear = pool.create_buffer(
            0,
            screen.width,
            screen.height,
            4 * screen.width,
            Format::Argb8888,
            queue,
            unheard(),
        );
        surface.attach(Some(&clear), 0, 0);
        surface.commit();
        covers.push((surface, role, screen));
    }
    compositor.flush()?;
    let entry = entries.recv_timeout(ENTRY_LIMIT);
    // They must be gone before the click that follows.
    covers.iter().for_each(|(_, role, _)| role.destroy());
    compositor.sync()?;
    let (surface, x, y) = entry.map_err(failed)?;
    let (.., screen) = covers.iter().find(|it| it.0 == surface).ok_or_else(|| failed("no such surface"))?;
    Ok(Point { x: screen.x + x, y: screen.y + y })
}
