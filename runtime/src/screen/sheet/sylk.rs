//! Entries as SYLK, which a sheet takes as they are: it corrects and converts nothing, and keeps the cells' formats
//! and the cells between them.

use super::entry::Entry;
use super::formula;
use super::range::Address;

/// The field that gives a cell this entry, if there is one.
pub fn field(entry: &Entry) -> Option<String> {
    let field = match entry {
        Entry::Text(text) => format!("K\"{text}\""),
        Entry::Formula(text) => format!("E{}", formula::in_open_notation(text)?.strip_prefix('=')?),
        Entry::Empty | Entry::Number(_) | Entry::OwnFormula(_) => return None,
    };
    // Some apps end a text at a quotation mark before a semicolon, even a doubled one.
    let ends_early = matches!(entry, Entry::Text(_)) && field.contains("\";");
    let is_plain = !ends_early && !field.contains(|it: char| it.is_control() && it != '\n');
    is_plain.then(|| field.replace(';', ";;").replace('\n', "\u{1b} :"))
}

/// For pasting on `first`, which is above and to the left of every cell. The first line asks for references as A1.
pub fn document<'a>(first: Address, fields: impl Iterator<Item = (Address, &'a str)>) -> String {
    let record = |(at, field): (Address, &str)| {
        format!("C;X{};Y{};{field}\r\n", at.column - first.column + 1, at.row - first.row + 1)
    };
    format!("ID;PCALCOOO32\r\n{}E\r\n", fields.map(record).collect::<String>())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_text_starts_a_field_or_a_record(text in "[;\"EC=1\r\n\u{1b} ]{0,8}") {
            let Some(field) = field(&Entry::Text(text.clone())) else { return Ok(()) };
            prop_assert!(!field.replace(";;", "").contains([';', '\r', '\n']));
            prop_assert_eq!(field.replace(";;", ";").replace("\u{1b} :", "\n"), format!("K\"{text}\""));
        }
    }
}
