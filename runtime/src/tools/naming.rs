//! How apps and pages alike name an element, and find a recorded one again.

use crate::screen::naming::Named;
use crate::screen::target::{find_again, row_of};
use crate::screen::{Element, Flags, Handle, Role, list, numbers};
use crate::text::Text;
use crate::words::{clip, quote, quoted};

const MAX_NAME_CHARS: usize = 200;

pub fn named(words: &str) -> Text {
    quoted(&clip(words, MAX_NAME_CHARS))
}

/// An element in one of its forms, and a button with its row.
pub fn element(it: &Element, form: fn(&Named) -> Text) -> Text {
    let row = if it.role == Role::Button { row_of(it) } else { Text::default() };
    Text::join([form(&Named::of(it)), row], "")
}

/// A name for programs, the same in both languages.
pub fn plain(words: &str) -> String {
    quote(&clip(words, MAX_NAME_CHARS))
}

pub fn plain_element(it: &Element) -> String {
    match it.group.is_empty() || it.role != Role::Button {
        true => list::name(it),
        false => format!("{} ({})", list::name(it), plain(&it.group)),
    }
}

pub fn identity(element: &Element) -> (&'static str, &str, &str) {
    (element.role.name(), &element.label, &element.group)
}

/// The number in `now` of an element of another run's list.
pub fn renumber(target: &Element, then: &[Element], now: &[Element]) -> Result<u32, Text> {
    // A handle from another run proves nothing. Twins that no row tells apart are known by their place,
    // and only in a list that is the same throughout.
    let index = match then.iter().map(identity).eq(now.iter().map(identity)) {
        true => then.iter().position(|it| it == target),
        false => None,
    };
    let index = match index {
        Some(index) => index,
        None => {
            let stranger = Element { handle: Handle(u32::MAX), ..target.clone() };
            // A calculator's past results are text areas like its entry, but can't be written in.
            let is_alike = |it: &&Element| it.is(Flags::READ_ONLY) == target.is(Flags::READ_ONLY);
            let [then, alike] = [then, now].map(|all| Vec::from_iter(all.iter().filter(is_alike).cloned()));
            let found = find_again(&stranger, &then, &alike).map_err(|fault| fault.0)?;
            now.iter().take_while(|it| *it != found).count()
        }
    };
    Ok(numbers(now).nth(index).map_or(0, |(number, _)| number))
}
