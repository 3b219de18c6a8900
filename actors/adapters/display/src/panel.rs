//! The panel's pixels: a dark, rounded plate with Ploy's mark, two lines of text and its buttons.

use std::process::{Command, Stdio};

use ab_glyph::{Font, FontVec, PxScale, ScaleFont, point};
use ploy_ports::{PanelButton, PanelWords};
use ploy_runtime::screen::Point;
use ploy_runtime::text::Fault;
use ploy_runtime::text::Text;

type Colour = [u8; 3];
/// Left, top, width and height, in a usual screen's pixels.
type Area = [f32; 4];

const WIDTH: f32 = 490.0;
const HEIGHT: f32 = 52.0;
const CORNER: f32 = 13.0;
const MARK: Area = [12.0, 12.0, 28.0, 28.0];
const STOP: Area = [WIDTH - 78.0, 12.0, 66.0, 28.0];
const PAUSE: Area = [WIDTH - 162.0, 12.0, 78.0, 28.0];
const TEXT_LEFT: f32 = 50.0;
/// The pointer in the mark, as two triangles.
const POINTER: [[[f32; 2]; 3]; 2] =
    [[[20.5, 18.0], [34.5, 25.3], [28.0, 27.6]], [[20.5, 18.0], [28.2, 27.5], [25.3, 34.2]]];

const EDGE: Colour = [0x55, 0x55, 0x5b];
const PLATE: Colour = [0x24, 0x24, 0x27];
const BLUE: Colour = [0x2f, 0x6f, 0xe4];
const WHITE: Colour = [0xff, 0xff, 0xff];
const GREY: Colour = [0xb8, 0xb8, 0xc0];

/// What changes on the panel.
#[derive(Clone, Default, PartialEq)]
pub struct Face {
    pub action: String,
    pub is_paused: bool,
    /// The button that the pointer holds down.
    pub held: Option<PanelButton>,
}

pub struct Look {
    pub width: u16,
    pub height: u16,
    pub words: PanelWords,
    scale: f32,
    font: FontVec,
    /// The parts that never change.
    plate: Vec<u8>,
}

impl Look {
    pub fn new(words: PanelWords, scale: f32) -> Result<Self, Fault> {
        let mut look = Self {
            width: (WIDTH * scale) as u16,
            height: (HEIGHT * scale) as u16,
            words,
            scale,
            font: system_font()?,
            plate: Vec::new(),
        };
        let mut plate =
            [EDGE[2], EDGE[1], EDGE[0], 0xff].repeat(usize::from(look.width) * usize::from(look.height));
        look.round(&mut plate, [1.0, 1.0, WIDTH - 2.0, HEIGHT - 2.0], CORNER - 0.5, PLATE);
        look.round(&mut plate, MARK, 7.5, BLUE);
        look.fill(&mut plate, MARK, WHITE, |x, y| {
            POINTER.map(|it| outside_triangle(it, x, y)).into_iter().fold(1.0, f32::min) - 0.4
        });
        look.write(&mut plate, &look.words.heading, [TEXT_LEFT, 23.0], 13.0, WHITE);
        look.plate = plate;
        Ok(look)
    }

    /// Rows of blue, green, red and opacity.
    pub fn draw(&self, face: &Face) -> Vec<u8> {
        let mut pixels = self.plate.clone();
        self.write(&mut pixels, &face.action, [TEXT_LEFT, 39.0], 12.0, GREY);
        let pause = self.words.pause.as_ref().map(|labels| &labels[usize::from(face.is_paused)]);
        let pause = pause.map(|label| (PanelButton::Pause, PAUSE, label, EDGE, WHITE));
        for (button, area, label, fill, ink) in
            pause.into_iter().chain([(PanelButton::Stop, STOP, &self.words.stop, WHITE, PLATE)])
        {
            self.round(&mut pixels, area, 8.0, if face.held == Some(button) { GREY } else { fill });
            let left = area[0] + (area[2] - self.measure(label, 13.0)) / 2.0;
            self.glyphs(&mut pixels, label, [left, 31.0], 13.0, ink);
        }
        for (row, inset) in pixels.chunks_exact_mut(4 * usize::from(self.width)).zip(self.insets()) {
            let (inset, length) = (4 * usize::from(inset), row.len());
            row[..inset].fill(0);
            row[length - inset..].fill(0);
        }
        pixels
    }

    /// The button at a point of its pixels.
    pub fn button_at(&self, Point { x, y }: Point) -> Option<PanelButton> {
        let (x, y) = (x as f32 / self.scale, y as f32 / self.scale);
        let holds = |[left, top, width, height]: Area| {
            (left..left + width).contains(&x) && (top..top + height).contains(&y)
        };
        let pause = (self.words.pause.is_some() && holds(PAUSE)).then_some(PanelButton::Pause);
        pause.or(holds(STOP).then_some(PanelButton::Stop))
    }

    /// How far in from each side the plate starts, row by row.
    pub fn insets(&self) -> impl Iterator<Item = u16> {
        let radius = CORNER * self.scale;
        (0..self.height).map(move |y| {
            let rise = (radius - f32::from(y.min(self.height - 1 - y)) - 0.5).max(0.0);
            (radius - (radius * radius - rise * rise).sqrt()).round() as u16
        })
    }

    fn round(&self, pixels: &mut [u8], area @ [left, top, width, height]: Area, radius: f32, colour: Colour) {
        let past = |at: f32, start: f32, length: f32| {
            ((at - start - length / 2.0).abs() - length / 2.0 + radius).max(0.0)
        };
        self.fill(pixels, area, colour, |x, y| past(x, left, width).hypot(past(y, top, height)) - radius);
    }

    /// Fills a shape within an area, given how far outside the shape each point is.
    fn fill(&self, pixels: &mut [u8], area: Area, colour: Colour, outside: impl Fn(f32, f32) -> f32) {
        let [left, top, width, height] = area.map(|side| (side * self.scale) as i32);
        for y in top..=top + height {
            for x in left..=left + width {
                let distance = outside((x as f32 + 0.5) / self.scale, (y as f32 + 0.5) / self.scale);
                self.blend(pixels, x, y, colour, 0.5 - distance * self.scale);
            }
        }
    }

    /// One line of text, cut short where it would reach a button.
    fn write(&self, pixels: &mut [u8], text: &str, at: [f32; 2], size: f32, colour: Colour) {
        let room = if self.words.pause.is_some() { PAUSE[0] } else { STOP[0] } - 10.0 - at[0];
        let mut shown: String = text.chars().take(120).collect();
        if self.measure(&shown, size) > room {
            let mut used = self.measure("…", size);
            shown.retain(|character| {
                used += self.measure(character.encode_utf8(&mut [0; 4]), size);
                used <= room
            });
            shown.push('…');
        }
        self.glyphs(pixels, &shown, at, size, colour);
    }

    fn sized(&self, size: f32) -> impl ScaleFont<&FontVec> {
        let em = self.font.units_per_em().unwrap_or(1000.0);
        self.font.as_scaled(PxScale::from(size * self.scale * self.font.height_unscaled() / em))
    }

    fn measure(&self, text: &str, size: f32) -> f32 {
        let font = self.sized(size);
        text.chars().map(|character| font.h_advance(font.glyph_id(character))).sum::<f32>() / self.scale
    }

    fn glyphs(&self, pixels: &mut [u8], text: &str, [left, baseline]: [f32; 2], size: f32, colour: Colour) {
        let (font, mut pen) = (self.sized(size), left * self.scale);
        for character in text.chars() {
            let mut glyph = font.scaled_glyph(character);
            glyph.position = point(pen, (baseline * self.scale).round());
            pen += font.h_advance(glyph.id);
            let Some(outline) = font.outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            // Unhinted strokes look thin unless their edges count for more.
            outline.draw(|x, y, cover| {
                self.blend(
                    pixels,
                    corner.x as i32 + x as i32,
                    corner.y as i32 + y as i32,
                    colour,
                    cover.powf(0.75),
                );
            });
        }
    }

    fn blend(&self, pixels: &mut [u8], x: i32, y: i32, [red, green, blue]: Colour, cover: f32) {
        if cover > 0.0 && (0..self.width.into()).contains(&x) && (0..self.height.into()).contains(&y) {
            let at = 4 * (y as usize * usize::from(self.width) + x as usize);
            let mix = |under: u8, over: u8| {
                (f32::from(under) + (f32::from(over) - f32::from(under)) * cover.min(1.0)) as u8
            };
            (pixels[at], pixels[at + 1], pixels[at + 2]) =
                (mix(pixels[at], blue), mix(pixels[at + 1], green), mix(pixels[at + 2], red));
        }
    }
}

/// The corners go clockwise.
fn outside_triangle([a, b, c]: [[f32; 2]; 3], x: f32, y: f32) -> f32 {
    let beyond = |([x1, y1], [x2, y2]): ([f32; 2], [f32; 2])| {
        ((y2 - y1) * (x - x1) - (x2 - x1) * (y - y1)) / (x2 - x1).hypot(y2 - y1)
    };
    [(a, b), (b, c), (c, a)].map(beyond).into_iter().fold(f32::MIN, f32::max)
}

/// The same family that the app's pages ask for.
fn system_font() -> Result<FontVec, Fault> {
    let mut matcher = Command::new("fc-match");
    matcher.args(["--format=%{file}", r"Adwaita Sans,Inter,sans\-serif"]).stdin(Stdio::null());
    let path = String::from_utf8(matcher.output().map_err(failed)?.stdout).map_err(failed)?;
    FontVec::try_from_vec(std::fs::read(path).map_err(failed)?).map_err(failed)
}

fn failed(error: impl std::fmt::Display) -> Fault {
    Fault(Text::verbatim(format!("no font: {error}")))
}
