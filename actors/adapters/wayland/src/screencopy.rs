//! Reading the screen's pixels with the screencopy protocol of wlroots.

use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::mpsc;

use ploy_ports::Pixels;
use ploy_ports::platform::REACTION_LIMIT;
use ploy_runtime::screen::Rect;
use ploy_runtime::text::Fault;
use wayland_client::WEnum;
use wayland_client::protocol::wl_output::WlOutput;
use wayland_client::protocol::wl_shm::{Format, WlShm};
use wayland_protocols_wlr::screencopy::v1::client::zwlr_screencopy_frame_v1::{Event, Flags};
use wayland_protocols_wlr::screencopy::v1::client::zwlr_screencopy_manager_v1::ZwlrScreencopyManagerV1 as Screencopy;

use crate::compositor::{Compositor, Events, failed, on, shared, unheard};
use crate::shell::Layout;

pub fn take(socket: &Path, layout: &Layout, area: Rect) -> Result<Pixels, Fault> {
    let (width, height) = (area.width.unsigned_abs(), area.height.unsigned_abs());
    let mut pixels = Pixels { width, height, rgb: vec![0; 3 * width as usize * height as usize] };
    // What is bound on a connection of its own goes with it.
    let compositor = Compositor::connect(socket, Events::default())?;
    for (output, screen) in compositor.screens(layout)? {
        if let Some(part) = area.overlap(screen) {
            let shot =
                copy(&compositor, &output, Rect { x: part.x - screen.x, y: part.y - screen.y, ..part })?;
            shot.paint(&mut pixels, Rect { x: part.x - area.x, y: part.y - area.y, ..part });
        }
    }
    Ok(pixels)
}

/// A part of one screen, in its own pixels, which may be smaller than the layout's units.
struct Shot {
    bytes: Vec<u8>,
    width: usize,
    height: usize,
    stride: usize,
    /// Where red, green and blue are in a pixel's four bytes.
    channels: [usize; 3],
    is_upside_down: bool,
}

fn copy(compositor: &Compositor, output: &WlOutput, part: Rect) -> Result<Shot, Fault> {
    let manager: Screencopy = compositor.bind(1, unheard()).ok_or_else(|| failed("no screencopy"))?;
    let memory: WlShm = compositor.bind(1, unheard()).ok_or_else(|| failed("no shared memory"))?;
    let ((heard, events), queue) = (mpsc::channel(), &compositor.queue);
    let hear = on(move |_, event| heard.send(event).unwrap_or_default());
    let frame =
        manager.capture_output_region(0, output, part.x, part.y, part.width, part.height, queue, hear);
    let next = || compositor.flush().and_then(|()| events.recv_timeout(REACTION_LIMIT).map_err(failed));
    let Event::Buffer { format: WEnum::Value(format), width, height, stride } = next()? else {
        return Err(failed("the screen was not copied"));
    };
    let channels = match format {
        Format::Xrgb8888 | Format::Argb8888 => [2, 1, 0],
        Format::Xbgr8888 | Format::Abgr8888 => [0, 1, 2],
        other => return Err(failed(format_args!("the screen's colours are {other:?}"))),
    };
    let mut bytes = vec![0; stride as usize * height as usize];
    let file = shared(&bytes)?;
    let pool = memory.create_pool(file.as_fd(), bytes.len().try_into().map_err(failed)?, queue, unheard());
    frame.copy(&pool.create_buffer(
        0,
        width.cast_signed(),
        height.cast_signed(),
        stride.cast_signed(),
        format,
        queue,
        unheard(),
    ));
    let mut is_upside_down = false;
    loop {
        match next()? {
            Event::Flags { flags } => is_upside_down = flags == WEnum::Value(Flags::YInvert),
            Event::Ready { .. } => break,
            Event::Failed => return Err(failed("the screen was not copied")),
            _ => {}
        }
    }
    file.read_exact_at(&mut bytes, 0).map_err(failed)?;
    Ok(Shot {
        bytes,
        width: width as usize,
        height: height as usize,
        stride: stride as usize,
        channels,
        is_upside_down,
    })
}

impl Shot {
    fn paint(&self, pixels: &mut Pixels, place: Rect) {
        let [left, top, width, height] =
            [place.x, place.y, place.width, place.height].map(|it| it.unsigned_abs() as usize);
        for y in 0..height {
            let row = if self.is_upside_down { height - 1 - y } else { y } * self.height / height;
            let line = &mut pixels.rgb[3 * ((top + y) * pixels.width as usize + left)..][..3 * width];
            for (x, rgb) in line.as_chunks_mut().0.iter_mut().enumerate() {
                let at = row * self.stride + 4 * (x * self.width / width);
                *rgb = self.channels.map(|channel| self.bytes.get(at + channel).copied().unwrap_or_default());
            }
        }
    }
}
