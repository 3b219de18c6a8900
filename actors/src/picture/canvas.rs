//! Pixels to draw rectangles on.

use std::ops::Range;

use ploy_ports::Pixels;
use ploy_runtime::fault;
use ploy_runtime::screen::Rect;
use ploy_runtime::text::Fault;

pub(super) type Colour = [u8; 3];

/// The step in brightness between two pixels that makes an edge.
const EDGE: u8 = 40;

pub(super) fn union(a: Rect, b: Rect) -> Rect {
    let (x, y) = (a.x.min(b.x), a.y.min(b.y));
    Rect {
        x,
        y,
        width: (a.x + a.width).max(b.x + b.width) - x,
        height: (a.y + a.height).max(b.y + b.height) - y,
    }
}

pub(super) struct Canvas(Pixels);

impl Canvas {
    /// The pixels, shrunk if a side is longer than `max_side`.
    pub fn new(pixels: Pixels, max_side: u32) -> Self {
        let longest = pixels.width.max(pixels.height);
        if longest <= max_side {
            return Self(pixels);
        }
        let shrunk = |side: u32| (u64::from(side) * u64::from(max_side) / u64::from(longest)).max(1) as u32;
        let (width, height) = (shrunk(pixels.width), shrunk(pixels.height));
        Self(Pixels { width, height, rgb: average(&pixels, width as usize, height as usize) })
    }

    pub fn width(&self) -> u32 {
        self.0.width
    }

    pub fn height(&self) -> u32 {
        self.0.height
    }

    fn whole(&self) -> Rect {
        Rect { x: 0, y: 0, width: self.0.width as i32, height: self.0.height as i32 }
    }

    pub fn nudged_inside(&self, rect: Rect) -> Rect {
        let whole = self.whole();
        Rect {
            x: rect.x.min(whole.width - rect.width).max(0),
            y: rect.y.min(whole.height - rect.height).max(0),
            ..rect
        }
    }

    /// The bytes of each row of a rectangle, as far as it is on the canvas.
    fn rows(&self, rect: Rect) -> impl Iterator<Item = Range<usize>> + use<> {
        let (rect, stride) = (rect.overlap(self.whole()).unwrap_or_default(), self.0.width as usize);
        (rect.y..rect.y + rect.height).map(move |y| {
            let start = 3 * (y as usize * stride + rect.x as usize);
            start..start + 3 * rect.width as usize
        })
    }

    pub fn fill(&mut self, rect: Rect, colour: Colour) {
        for row in self.rows(rect) {
            self.0.rgb[row].as_chunks_mut().0.fill(colour);
        }
    }

    pub fn outline(&mut self, rect: Rect, colour: Colour) {
        self.fill(Rect { height: 1, ..rect }, colour);
        self.fill(Rect { width: 1, ..rect }, colour);
        self.fill(Rect { y: rect.y + rect.height - 1, height: 1, ..rect }, colour);
        self.fill(Rect { x: rect.x + rect.width - 1, width: 1, ..rect }, colour);
    }

    /// How many edges a rectangle holds within its rim, as text and icons have and a background hasn't.
    pub fn detail(&self, rect: Rect) -> i32 {
        let within = Rect { x: rect.x + 1, width: rect.width - 2, ..rect };
        let edges = |row: Range<usize>| {
            let pixels: &[Colour] = self.0.rgb[row].as_chunks().0;
            pixels.windows(2).filter(|pair| pair[0][1].abs_diff(pair[1][1]) > EDGE).count() as i32
        };
        self.rows(within).map(edges).sum()
    }

    pub fn png(&self) -> Result<Vec<u8>, Fault> {
        let encode = || -> Result<Vec<u8>, png::EncodingError> {
            let mut bytes = Vec::new();
            let mut encoder = png::Encoder::new(&mut bytes, self.0.width, self.0.height);
            encoder.set_color(png::ColorType::Rgb);
            encoder.set_compression(png::Compression::Fastest);
            let mut writer = encoder.write_header()?;
            writer.write_image_data(&self.0.rgb)?;
            writer.finish()?;
            Ok(bytes)
        };
        encode().map_err(|error| {
            fault!(
                "The picture could not be encoded ({error}).",
                "Não foi possível codificar a imagem ({error})."
            )
        })
    }
}

/// Each new pixel as the mean of those that it touches, so that thin strokes of text survive.
fn average(source: &Pixels, width: usize, height: usize) -> Vec<u8> {
    let (source_width, source_height) = (source.width as usize, source.height as usize);
    let touched = |at: usize, new: usize, old: usize| at * old / new..((at + 1) * old).div_ceil(new);
    let pixels: &[Colour] = source.rgb.as_chunks().0;
    let mut rgb = Vec::with_capacity(3 * width * height);
    for y in 0..height {
        let rows = touched(y, height, source_height);
        for x in 0..width {
            let columns = touched(x, width, source_width);
            let mut sums = [0; 3];
            for row in rows.clone() {
                for pixel in &pixels[row * source_width..][columns.clone()] {
                    sums = [0, 1, 2].map(|channel| sums[channel] + usize::from(pixel[channel]));
                }
            }
            rgb.extend(sums.map(|sum| (sum / (rows.len() * columns.len())) as u8));
        }
    }
    rgb
}
