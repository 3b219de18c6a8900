//! Where on the picture each outline and number goes.

use ploy_runtime::screen::{Element, Rect, Role};

use super::canvas::{Canvas, union};
use super::digits::tag_size;

/// The edges that a number may hide before it is better put outside its element: about half a letter's.
const TOLERATED_DETAIL: i32 = 10;
/// Anything thinner is the edge of something that is covered.
const MIN_SIDE: i32 = 4;

pub(super) struct Mark<'a> {
    pub element: &'a Element,
    pub number: u32,
    /// In the picture's pixels.
    pub bounds: Rect,
}

/// Cuts the marks down to what shows around a dialog or an open menu, whose elements are `on_top`.
pub(super) fn hide_covered(marks: &mut Vec<Mark>, on_top: fn(&Element) -> bool) {
    let above = marks.iter().filter(|mark| on_top(mark.element));
    let Some(cover) = above.map(|mark| mark.bounds).reduce(union) else { return };
    marks.retain_mut(|mark| {
        let in_menu = matches!(mark.element.role, Role::Menu | Role::MenuItem);
        if on_top(mark.element) || in_menu || mark.bounds.overlap(cover).is_none() {
            return true;
        }
        largest_part(mark.bounds, cover).map(|part| mark.bounds = part).is_some()
    });
}

fn largest_part(whole: Rect, cover: Rect) -> Option<Rect> {
    let (right, bottom) = (cover.x + cover.width, cover.y + cover.height);
    let parts = [
        Rect { width: cover.x - whole.x, ..whole },
        Rect { height: cover.y - whole.y, ..whole },
        Rect { x: right, width: whole.x + whole.width - right, ..whole },
        Rect { y: bottom, height: whole.y + whole.height - bottom, ..whole },
    ];
    let showing = parts.into_iter().filter(|part| part.width.min(part.height) >= MIN_SIDE);
    showing.max_by_key(|part| part.width * part.height)
}

/// Puts each number in the corner of its element where it hides the least, and never over another number.
pub(super) fn place_tags(canvas: &Canvas, marks: &[Mark]) -> Vec<(u32, Rect)> {
    let mut tags: Vec<(u32, Rect)> = Vec::new();
    for &Mark { number, bounds, .. } in marks {
        let (width, height) = tag_size(number);
        let (left, right) = (bounds.x, bounds.x + bounds.width - width);
        let (top, bottom) = (bounds.y, bounds.y + bounds.height - height);
        let best = |spots: [(i32, i32); 4], allowed: &dyn Fn(Rect) -> bool| {
            let spots = spots.map(|(x, y)| canvas.nudged_inside(Rect { x, y, width, height })).into_iter();
            let free = spots.filter(|&tag| tags.iter().all(|&(_, other)| tag.overlap(other).is_none()));
            free.filter(|&tag| allowed(tag))
                .map(|tag| (canvas.detail(tag), tag))
                .min_by_key(|&(detail, _)| detail)
        };
        let mut choice = best([(left, top), (right, top), (left, bottom), (right, bottom)], &|_| true);
        if choice.is_none_or(|(detail, _)| detail > TOLERATED_DETAIL) {
            // On a neighbour it would be taken for the neighbour's.
            let is_clear = |tag: Rect| {
                let is_neighbour = |other: &&Mark| other.bounds.overlap(bounds) != Some(bounds);
                marks.iter().filter(is_neighbour).all(|other| tag.overlap(other.bounds).is_none())
            };
            let around =
                [(left, top - height), (left - width, top), (right + width, top), (left, bottom + height)];
            choice = choice.into_iter().chain(best(around, &is_clear)).min_by_key(|&(detail, _)| detail);
        }
        tags.extend(choice.map(|(_, tag)| (number, tag)));
    }
    tags
}
