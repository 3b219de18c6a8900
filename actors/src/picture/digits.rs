//! Numbers in bold white digits on a coloured tag.

use ploy_runtime::screen::Rect;

use super::canvas::{Canvas, Colour};

const INK: Colour = [255, 255, 255];
/// A digit and the gap after it.
const ADVANCE: i32 = 9;
const MARGIN: i32 = 2;
const GLYPHS: [&str; 11] = [
    " #####      ##     #####    #####       ##   #######    ####   #######   #####    #####   ",
    "##   ##    ###    ##   ##  ##   ##     ###   ##        ##           ##  ##   ##  ##   ##  ",
    "##   ##   ####         ##       ##    ####   ##       ##            ##  ##   ##  ##   ##  ",
    "##   ##     ##         ##       ##   ## ##   ##       ##           ##   ##   ##  ##   ##  ",
    "##   ##     ##        ##        ##  ##  ##   ######   ######       ##   ##   ##  ##   ##  ",
    "##   ##     ##       ##      ####   ##  ##        ##  ##   ##     ##     #####   ##   ##  ",
    "##   ##     ##      ##          ##  ##  ##        ##  ##   ##     ##    ##   ##   ######  ",
    "##   ##     ##     ##           ##  #######       ##  ##   ##    ##     ##   ##       ##  ",
    "##   ##     ##    ##            ##      ##        ##  ##   ##    ##     ##   ##       ##  ",
    "##   ##     ##    ##       ##   ##      ##   ##   ##  ##   ##    ##     ##   ##      ##   ",
    " #####    ######  #######   #####       ##    #####    #####     ##      #####    ####    ",
];

/// The width and height of a number's tag.
pub(super) fn tag_size(number: u32) -> (i32, i32) {
    (number.to_string().len() as i32 * ADVANCE + MARGIN, GLYPHS.len() as i32 + 2 * MARGIN)
}

pub(super) fn draw_tag(canvas: &mut Canvas, tag: Rect, number: u32, colour: Colour) {
    canvas.fill(tag, colour);
    for (digit, place) in number.to_string().bytes().zip(0..) {
        for (line, y) in GLYPHS.iter().zip(tag.y + MARGIN..) {
            let dots = line.bytes().skip(usize::from(digit - b'0') * ADVANCE as usize).take(ADVANCE as usize);
            for (_, x) in dots.zip(tag.x + MARGIN + place * ADVANCE..).filter(|&(dot, _)| dot == b'#') {
                canvas.fill(Rect { x, y, width: 1, height: 1 }, INK);
            }
        }
    }
}
