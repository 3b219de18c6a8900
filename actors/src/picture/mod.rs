//! The picture that a model with vision gets: the window, with the list's numbers drawn on it.

mod canvas;
mod digits;
#[cfg(test)]
mod tests;

use ploy_runtime::fault;
use ploy_runtime::screen::{Element, Flags, PictureFrame, Rect, Role};
use ploy_runtime::secrets::holds_secret;
use ploy_runtime::text::Fault;

use self::canvas::{Canvas, Colour, overlap, union};
use crate::ports::Pixels;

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
    let placed = elements.iter().zip(1u32..);
    let mut shown: Vec<_> = placed
        .filter_map(|(element, number)| Some((element, number, project(element.bounds?, frame)?)))
        .collect();

    for (element, _, bounds) in &shown {
        if element.role == Role::Password || element.is(Flags::PAYMENT) || shows_secret(element) {
            canvas.fill(*bounds, BLANK);
        }
    }
    // What lies under a dialog or an open menu would put its number on something else.
    for on_top in
        [|element: &Element| element.role == Role::MenuItem, |element: &Element| element.is(Flags::IN_DIALOG)]
    {
        let above = shown.iter().filter(|(element, ..)| on_top(element));
        if let Some(cover) = above.map(|&(.., bounds)| bounds).reduce(union) {
            shown.retain(|(element, _, bounds)| {
                on_top(element) || element.role == Role::MenuItem || overlap(cover, *bounds) != Some(*bounds)
            });
        }
    }

    let colour = |number: u32| COLOURS[number as usize % COLOURS.len()];
    for &(_, number, bounds) in &shown {
        canvas.outline(bounds, colour(number));
    }
    let mut tags = Vec::new();
    for &(_, number, bounds) in &shown {
        if let Some(tag) = place_tag(&canvas, digits::tag_size(number), bounds, &tags) {
            digits::draw_tag(&mut canvas, tag, number, colour(number));
            tags.push(tag);
        }
    }
    Ok((canvas.png()?, frame))
}

/// The list loses its keys and tokens, which the picture must not give back.
fn shows_secret(element: &Element) -> bool {
    holds_secret(&element.label) || holds_secret(element.text())
}

/// The part of the picture that shows some of the screen, rounded outwards.
fn project(bounds: Rect, frame: PictureFrame) -> Option<Rect> {
    let (area, seen) = (frame.area, overlap(bounds, frame.area)?);
    let span = |offset: i32, length: i32, whole: i32, pixels: u32| {
        let scale = f64::from(pixels) / f64::from(whole);
        let start = (f64::from(offset) * scale) as i32;
        (start, ((f64::from(offset + length) * scale).ceil() as i32).min(pixels as i32) - start)
    };
    let (x, width) = span(seen.x - area.x, seen.width, area.width, frame.width);
    let (y, height) = span(seen.y - area.y, seen.height, area.height, frame.height);
    Some(Rect { x, y, width, height })
}

/// The corner of an element where its number hides the least, and no other number.
fn place_tag(canvas: &Canvas, (width, height): (i32, i32), bounds: Rect, tags: &[Rect]) -> Option<Rect> {
    let (left, right) = (bounds.x, bounds.x + bounds.width - width);
    let (top, bottom) = (bounds.y, bounds.y + bounds.height - height);
    let inside = [(left, top), (right, top), (left, bottom), (right, bottom)];
    let outside = [(left - width, top), (left, top - height), (right + width, top), (left, bottom + height)];
    // A number outside its element could be taken for a neighbour's, so it goes there only to spare much.
    let spots = inside.map(|spot| (spot, 0)).into_iter().chain(outside.map(|spot| (spot, 3 * height)));
    let free = spots.filter_map(|((x, y), penalty)| {
        let tag = canvas.nudged_inside(Rect { x, y, width, height });
        tags.iter().all(|&other| overlap(tag, other).is_none()).then_some((tag, penalty))
    });
    free.min_by_key(|&(tag, penalty)| canvas.detail(tag) + penalty).map(|(tag, _)| tag)
}
