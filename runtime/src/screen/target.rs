//! Finds again, in the window as it is now, the element that a number meant when it was listed.

use super::naming::Named;
use super::{Element, Flags, Observation, Point, Rect, Role, numbers};
use crate::text::{Fault, Text};
use crate::words::{clip, quoted};
use crate::{fault, text};

/// The element with this number in a list.
pub fn listed(number: u32, list: &[Element]) -> Result<&Element, Fault> {
    if let Some((_, element)) = numbers(list).find(|(own, _)| *own == number) {
        return Ok(element);
    }
    let all = || numbers(list).map(|(number, _)| number);
    Err(match all().min().zip(all().max()) {
        None => fault!(
            "There is no element {number}: the latest list is empty, or there is none yet.",
            "O elemento {number} não existe: a última lista está vazia, ou ainda não há nenhuma."
        ),
        Some((first, last)) if (first..last).contains(&number) => fault!(
            "Element {number} is no longer in the window. Use a number from the latest list.",
            "O elemento {number} já não está na janela. Usa um número da última lista."
        ),
        Some((first, last)) => fault!(
            "There is no element {number}. The latest list goes from {first} to {last}.",
            "O elemento {number} não existe. A última lista vai de {first} a {last}."
        ),
    })
}

/// The element of `now` with the role and label that `seen` had in `then`, and its row where labels repeat.
pub fn find_again<'a>(seen: &Element, then: &[Element], now: &'a [Element]) -> Result<&'a Element, Fault> {
    // A button of a dialog that has opened since is not the one that was seen behind it.
    let is_twin = |other: &&Element| {
        (other.role, &other.label, other.is(Flags::IN_DIALOG))
            == (seen.role, &seen.label, seen.is(Flags::IN_DIALOG))
    };
    let mut candidates: Vec<&Element> = now.iter().filter(is_twin).collect();
    let repeated = then.iter().filter(is_twin).count() > 1;
    // The only "Delete" left may belong to another row, unless it is the very element that was seen.
    let is_the_same = |it: &&Element| it.handle == seen.handle && it.role != Role::Button;
    let twins_now = candidates.len();
    if repeated || twins_now > 1 || !(seen.group.is_empty() || candidates.iter().any(is_the_same)) {
        candidates.retain(|other| other.group == seen.group);
    }
    // With nothing to tell them apart, only the app's own identity for the element will do.
    let was_ambiguous = then.iter().filter(is_twin).filter(|other| other.group == seen.group).count() > 1;
    let alike = if seen.group.is_empty() { twins_now } else { candidates.len() };
    if was_ambiguous || candidates.len() > 1 {
        candidates.retain(|other| other.handle == seen.handle && other.cell == seen.cell);
    }
    let (named, row) = (Named::of(seen), if repeated { row_of(seen) } else { Text::default() });
    match candidates[..] {
        [found] => Ok(found),
        _ if alike < 2 => Err(fault!(
            "{it}{row} is gone, so nothing was done.",
            "{it}{row} já não existe, por isso nada foi feito.",
            it = named.subject(),
            row = row
        )),
        _ => Err(fault!(
            "There are now {alike} elements like {it}{row}, and Ploy can't tell which was meant. Nothing was done.",
            "Há agora {alike} elementos como {it}{row}, e o Ploy não sabe qual era. Nada foi feito.",
            it = named.the(),
            row = row
        )),
    }
}

/// Its row or group in brackets, to follow its name, or nothing.
pub fn row_of(element: &Element) -> Text {
    match element.group.is_empty() {
        true => Text::default(),
        false => text!(" ({it})", " ({it})", it = quoted(&clip(&element.group, 80))),
    }
}

/// The smallest element under a point, of those drawn on top there. A control covers its label.
pub fn under(point: Point, screen: &Observation) -> Option<&Element> {
    let covering =
        screen.elements.iter().filter_map(|it| Some((it, it.bounds.filter(|area| area.contains(point))?)));
    let rank =
        |it: &Element| (it.depth(), it.role == Role::Page, matches!(it.role, Role::Text | Role::Image));
    covering.min_by_key(|(it, area)| (rank(it), size(*area))).map(|(it, _)| it)
}

fn size(area: Rect) -> i64 {
    i64::from(area.width) * i64::from(area.height)
}

/// A point of an area that is in none of these others: its centre, if that will do.
pub fn clear_spot(area: Rect, obstacles: &[Rect]) -> Option<Point> {
    // In 64ths of its width or height, from the middle outwards.
    const PLACES: [i64; 11] = [32, 16, 48, 8, 56, 4, 60, 2, 62, 1, 63];
    let along =
        |start: i32, length: i32, part: i64| start.saturating_add((i64::from(length) * part / 64) as i32);
    let row = |down| {
        PLACES
            .map(|across| Point { x: along(area.x, area.width, across), y: along(area.y, area.height, down) })
    };
    PLACES.into_iter().flat_map(row).find(|&point| !obstacles.iter().any(|it| it.contains(point)))
}

/// Where the pointer would reach this element, and neither a menu over it nor a control on it, as a row has.
/// An element that controls fill is given up to them, and the gate judges the one at its centre.
pub fn spot_on(target: &Element, among: &[Element]) -> Option<Point> {
    let area = target.bounds?;
    let areas = |is_in_the_way: &dyn Fn(&Element, Rect) -> bool| -> Vec<Rect> {
        among.iter().filter_map(|it| it.bounds.filter(|&bounds| is_in_the_way(it, bounds))).collect()
    };
    let over = areas(&|it, _| it.depth() < target.depth());
    let on =
        areas(&|it, bounds| it.is_control() && it.depth() == target.depth() && size(bounds) < size(area));
    clear_spot(area, &[&over[..], &on].concat()).or_else(|| clear_spot(area, &over))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::Handle;
    use crate::screen::samples::{element, screen};

    fn rows(names: &[&str]) -> Vec<Element> {
        screen(names.iter().map(|name| element(Role::Button, "Apagar").grouped(name)).collect()).elements
    }

    #[test]
    fn a_button_follows_its_row_when_one_is_inserted() {
        let (then, now) = (rows(&["a", "b", "c"]), rows(&["new", "a", "b", "c"]));
        assert_eq!(find_again(&then[1], &then, &now).unwrap().handle, Handle(3));
    }

    #[test]
    fn another_rows_button_never_stands_in() {
        for then in [rows(&["a", "b"]), rows(&["a"])] {
            let fault = find_again(&then[0], &then, &rows(&["b"])).unwrap_err();
            assert!(fault.0.en.contains(r#"button "Apagar""#) && fault.0.en.contains("gone"), "{fault}");
        }
    }

    #[test]
    fn twins_with_no_row_are_told_apart_by_identity_or_not_at_all() {
        let then = rows(&["", ""]);
        assert_eq!(find_again(&then[1], &then, &then).unwrap().handle, Handle(2));
        let rebuilt: Vec<_> = then.iter().map(|it| it.clone().handled(it.handle.0 + 10)).collect();
        assert!(find_again(&then[1], &then, &rebuilt).unwrap_err().0.en.contains("can't tell"));
        assert!(find_again(&then[1], &then, &then[..1]).is_err());
    }

    fn placed(role: Role, x: i32, width: i32) -> Element {
        Element { bounds: Some(Rect { x, y: 0, width, height: 20 }), ..element(role, "") }
    }

    #[test]
    fn a_row_is_clicked_beside_its_button_and_not_through_a_menu() {
        let (row, button) = (placed(Role::Item, 0, 160), placed(Role::Button, 60, 100));
        assert_eq!(spot_on(&row, &[]), Some(Point { x: 80, y: 10 }));
        assert_eq!(spot_on(&row, &[row.clone(), button]), Some(Point { x: 40, y: 10 }));
        assert_eq!(spot_on(&row, &[placed(Role::MenuItem, 0, 200).flagged(Flags::IN_POPUP)]), None);
    }

    #[test]
    fn an_open_menu_covers_a_smaller_button() {
        let item = placed(Role::MenuItem, 0, 200).flagged(Flags::IN_POPUP);
        let screen = screen(vec![item, placed(Role::Button, 0, 20).flagged(Flags::IN_DIALOG)]);
        assert_eq!(under(Point { x: 5, y: 5 }, &screen).unwrap().role, Role::MenuItem);
    }

    #[test]
    fn a_number_outside_the_list_names_the_range() {
        for number in [0, 3] {
            assert!(listed(number, &rows(&["a", "b"])).unwrap_err().0.en.contains("from 1 to 2"));
        }
    }
}
