//! The picture that a model with vision gets: the window, with the list's numbers drawn on it.

mod canvas;
mod digits;
mod layout;
#[cfg(test)]
mod tests;

use ploy_ports::Pixels;
use ploy_runtime::fault;
use ploy_runtime::screen::{Element, Flags, PictureFrame, Rect, Role, numbers};
use ploy_runtime::secrets::holds_secret;
use ploy_runtime::text::Fault;

use self::canvas::{Canvas, Colour};
use self::layout::{Mark, hide_covered, place_tags};

/// The longest side of a picture. Models shrink a larger one themselves, and the numbers with it.
const MAX_SIDE: u32 = 1440;
const BLANK: Colour = [128, 128, 128];
/// Dark enough for white digits. Neighbours differ, so that a number is seen to belong to its outline.
const COLOURS: [Colour; 5] = [[200, 0, 40], [0, 80, 200], [0, 115, 50], [135, 30, 180], [165, 75, 0]];

/// Makes a PNG of `pixels`, which show `area` of the screen at any resolution. Each element that shows is
/// outlined and numbered, and passwords, payment fields and known secrets are painted over.
pub fn mark(pixels: Pixels, area: Rect, elements: &[Element]) -> Result<(Vec<u8>, PictureFrame), Fault> {
    let whole = u64::from(pixels.width) * u64::from(pixels.height) * 3 == pixels.rgb.len() as u64;
    if !whole || pixels.rgb.is_empty() || area.width <= 0 || area.height <= 0 {
        return Err(fault!(
            "The screen gave an empty or incomplete picture of the window.",
            "O ecrã deu uma imagem vazia ou incompleta da janela."
        ));
    }
    let mut canvas = Canvas::new(pixels, MAX_SIDE);
    let frame = PictureFrame { area, width: canvas.width(), height: canvas.height() };
    let mut marks = Vec::new();
    for (number, element) in numbers(elements) {
        let Some(bounds) = element.bounds.and_then(|bounds| project(bounds, frame)) else { continue };
        if element.role == Role::Password || element.is(Flags::PAYMENT) || shows_secret(element) {
            canvas.fill(bounds, BLANK);
        }
        // A number in every empty cell would read as the sheet's data.
        if !element.is(Flags::IN_GRID) || element.is(Flags::FOCUSED) || !element.text().is_empty() {
            marks.push(Mark { element, number, bounds });
        }
    }
    hide_covered(&mut marks, |element| element.role == Role::MenuItem);
    hide_covered(&mut marks, |element| element.is(Flags::IN_DIALOG));

    let tags = place_tags(&canvas, &marks);
    let colour = |number: u32| COLOURS[number as usize % COLOURS.len()];
    for mark in &marks {
        canvas.outline(mark.bounds, colour(mark.number));
    }
    for (number, tag) in tags {
        digits::draw_tag(&mut canvas, tag, number, colour(number));
    }
    Ok((canvas.png()?, frame))
}

/// The list loses its keys and tokens, which the picture must not give back.
fn shows_secret(element: &Element) -> bool {
    holds_secret(&element.label) || holds_secret(element.text())
}

/// The part of the picture that shows some of the screen, rounded outwards.
fn project(bounds: Rect, frame: PictureFrame) -> Option<Rect> {
    let (area, seen) = (frame.area, bounds.overlap(frame.area)?);
    let span = |offset: i32, length: i32, whole: i32, pixels: u32| {
        let scale = f64::from(pixels) / f64::from(whole);
        let start = (f64::from(offset) * scale) as i32;
        (start, ((f64::from(offset + length) * scale).ceil() as i32).min(pixels as i32) - start)
    };
    let (x, width) = span(seen.x - area.x, seen.width, area.width, frame.width);
    let (y, height) = span(seen.y - area.y, seen.height, area.height, frame.height);
    Some(Rect { x, y, width, height })
}
