//! Reading the screen's pixels.

use ploy_ports::Pixels;
use ploy_ports::platform::{Answer, Capture, TopLevel, Windows};
use ploy_runtime::fault;
use ploy_runtime::screen::Rect;
use ploy_runtime::text::Fault;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt as _, ImageFormat, ImageOrder, VisualClass};

use super::display::X11;
use super::link::{Link, failed, reply};

/// Twice an 8K screen.
const MAX_PIXELS: u64 = 2 * 7680 * 4320;

impl Capture for X11 {
    fn capture(&self, area: Rect, window: Option<&TopLevel>) -> Answer<Option<Pixels>> {
        // The pixels of a window that lies over it, such as the terminal that Ploy runs in, are not the app's.
        let over = self.list()?.into_iter().take_while(|it| window.is_none_or(|window| window.id != it.id));
        let (link, over) = (self.link()?, over.filter(|it| !it.out_of_reach).map(|it| it.frame));
        let take = |panel: Option<Rect>| {
            let mut pixels = link.capture(area)?;
            over.chain(panel).for_each(|covered| pixels.blank(area, covered));
            Ok(Some(pixels))
        };
        Ok(self.panel.without_panel(area, |area| link.capture(area), take)?)
    }
}

impl Link {
    /// That part of the screen. Whatever lies beyond the screen's edge is black.
    pub fn capture(&self, area: Rect) -> Result<Pixels, Fault> {
        let (width, height) = (area.width.max(0).unsigned_abs(), area.height.max(0).unsigned_abs());
        if u64::from(width) * u64::from(height) > MAX_PIXELS {
            return Err(fault!(
                "A window of {width} × {height} pixels is too large to picture.",
                "Uma janela de {width} × {height} píxeis é demasiado grande para capturar."
            ));
        }
        let mut pixels = Pixels { width, height, rgb: vec![0; 3 * width as usize * height as usize] };
        let screen = reply(self.x.get_geometry(self.root))?;
        let screen = Rect { x: 0, y: 0, width: screen.width.into(), height: screen.height.into() };
        let Some(shown @ Rect { x: left, y: top, .. }) = area.overlap(screen) else { return Ok(pixels) };
        let (x, y) = (left.try_into().map_err(failed)?, top.try_into().map_err(failed)?);
        let (columns, rows) = (shown.width as u16, shown.height as u16);
        let image = reply(self.x.get_image(ImageFormat::Z_PIXMAP, self.root, x, y, columns, rows, !0))?;

        let setup = self.x.setup();
        let format = setup.pixmap_formats.iter().find(|format| format.depth == image.depth);
        let mut visuals = self.screen().allowed_depths.iter().flat_map(|depth| &depth.visuals);
        let visual = visuals.find(|visual| visual.visual_id == image.visual);
        let (format, visual) = format
            .zip(visual)
            .filter(|(_, visual)| visual.class == VisualClass::TRUE_COLOR)
            .filter(|_| setup.image_byte_order == ImageOrder::LSB_FIRST)
            .ok_or_else(|| {
                fault!(
                    "Ploy can't read this screen's colours. Set it to 24-bit colour.",
                    "O Ploy não consegue ler as cores deste ecrã. Define-o para cor de 24 bits."
                )
            })?;
        let masks = [visual.red_mask, visual.green_mask, visual.blue_mask];
        let pixel_bytes = usize::from(format.bits_per_pixel / 8);
        let lines = pixels.rgb.chunks_exact_mut(3 * width as usize).skip((top - area.y) as usize);
        for (line, row) in lines.zip(image.data.chunks_exact(image.data.len() / usize::from(rows))) {
            let line = &mut line[3 * (left - area.x) as usize..][..3 * usize::from(columns)];
            convert(row, pixel_bytes, masks, line);
        }
        Ok(pixels)
    }
}

fn convert(row: &[u8], pixel_bytes: usize, masks: [u32; 3], line: &mut [u8]) {
    let pairs = line.as_chunks_mut::<3>().0.iter_mut().zip(row.chunks_exact(pixel_bytes));
    if masks == [0xff_0000, 0xff00, 0xff] {
        pairs.for_each(|(rgb, pixel)| *rgb = [pixel[2], pixel[1], pixel[0]]);
        return;
    }
    for (rgb, pixel) in pairs {
        let value = pixel.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte));
        *rgb = masks.map(|mask| (u64::from(value & mask) * 255 / u64::from(mask.max(1))) as u8);
    }
}
