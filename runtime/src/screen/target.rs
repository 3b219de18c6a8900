//! Finds again, in the window as it is now, the element that a number meant when it was listed.

use super::list::name;
use super::{Element, Flags, Observation, Point, Role};
use crate::fault;
use crate::text::Fault;

/// The element with this number in a list.
pub fn listed(number: u32, list: &[Element]) -> Result<&Element, Fault> {
    let count = list.len();
    list.get((number as usize).wrapping_sub(1)).ok_or_else(|| match count {
        0 => fault!(
            "There is no element {number}: the latest list is empty, or there is none yet.",
            "O elemento {number} não existe: a última lista está vazia, ou ainda não há nenhuma."
        ),
        _ => fault!(
            "There is no element {number}. The latest list goes from 1 to {count}.",
            "O elemento {number} não existe. A última lista vai de 1 a {count}."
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
    if repeated || candidates.len() > 1 || !(seen.group.is_empty() || candidates.iter().any(is_the_same)) {
        candidates.retain(|other| other.group == seen.group);
    }
    // With nothing to tell them apart, only the app's own identity for the element will do.
    let was_ambiguous = then.iter().filter(is_twin).filter(|other| other.group == seen.group).count() > 1;
    let alike = candidates.len();
    if was_ambiguous || alike > 1 {
        candidates.retain(|other| other.handle == seen.handle && other.cell == seen.cell);
    }
    let mut name = name(seen);
    if repeated && !seen.group.is_empty() {
        name += &format!(" ({})", crate::words::quote(&crate::words::clip(&seen.group, 80)));
    }
    match candidates[..] {
        [found] => Ok(found),
        _ if alike < 2 => Err(fault!(
            "The {name} is gone, so nothing was done.",
            "{name} já não existe, por isso nada foi feito."
        )),
        _ => Err(fault!(
            "There are now {alike} elements like {name}, and Ploy can't tell which was meant. Nothing was done.",
            "Há agora {alike} elementos como {name}, e o Ploy não sabe qual era. Nada foi feito."
        )),
    }
}

/// The smallest element under a point. A dialog's elements cover those behind it, and a control its label.
pub fn under(point: Point, screen: &Observation) -> Option<&Element> {
    let covering =
        screen.elements.iter().filter_map(|it| Some((it, it.bounds.filter(|area| area.contains(point))?)));
    let rank = |it: &Element| {
        (!it.is(Flags::IN_DIALOG), it.role == Role::Page, matches!(it.role, Role::Text | Role::Image))
    };
    covering
        .min_by_key(|(it, area)| (rank(it), i64::from(area.width) * i64::from(area.height)))
        .map(|(it, _)| it)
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

    #[test]
    fn a_number_outside_the_list_names_the_range() {
        for number in [0, 3] {
            assert!(listed(number, &rows(&["a", "b"])).unwrap_err().0.en.contains("from 1 to 2"));
        }
    }
}
