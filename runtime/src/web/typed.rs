//! Whether a page's field took the text that was typed in it.

use super::Phrase;
use crate::screen::readback::read_lines;
use crate::screen::tree::visible;
use crate::screen::{Element, Role};
use crate::words::one_line;

/// Whether `text` has replaced `old`, or else all that `field` held, now that it holds `shown`. The page may have
/// formatted a whole text.
pub fn has_arrived(field: &Element, old: Option<&Phrase>, text: &str, shown: &str) -> bool {
    if let Some(old) = old {
        return old.is_replaced(field, text, shown);
    }
    let (text, shown) = (visible(text), visible(shown));
    if text.trim().is_empty() {
        // A mask keeps its signs.
        return !shown.contains(char::is_alphanumeric);
    }
    let (old, letters) = (one_line(field.text()), |text: &str| text.matches(char::is_alphabetic).count());
    let has_old = |whole: &str| one_line(whole).contains(&old);
    // Digits alone are no surplus, since a code editor numbers its lines.
    let keeps_old =
        old.len() > 2 && has_old(&shown) && !has_old(&text) && shown.len() >= old.len() + text.len();
    // A one-line field may complete a word, or keep a fixed start such as a dialling code.
    let has_more = field.role == Role::Textarea && (keeps_old || letters(&shown) > letters(&text));
    !has_more && !read_lines(&text, "", &shown).iter().any(|(_, fate)| fate.is_wrong())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::Excerpt;

    #[test]
    fn formatting_is_no_loss_and_old_or_cut_text_is() {
        let editor =
            Element { role: Role::Textarea, value: Some(Excerpt::whole("old")), ..Element::default() };
        for (text, shown, arrived) in [
            ("new", "new", true),
            ("one\ntwo", "one\n\ntwo", true),
            ("old and new", "old and new", true),
            ("912345678", "(912) 345-678", true),
            ("", "(___) ___", true),
            ("new", "old", false),
            ("new", "oldnew", false),
            ("new", "newew", false),
            ("one\ntwo", "1\n2\none\ntwo", true),
            ("abcdef", "abcd", false),
            ("", "old", false),
        ] {
            assert_eq!(has_arrived(&editor, None, text, shown), arrived, "{text:?} as {shown:?}");
        }
    }
}
