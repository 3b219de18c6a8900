//! A phrase of a page's field, and the least that must be typed to replace it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::fault;
use crate::screen::Element;
use crate::screen::replacement::{Splice, splices};
use crate::screen::tree::visible;
use crate::text::Fault;
use crate::words::one_line;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Phrase {
    pub text: String,
    /// Which occurrence, from 1. With none, it must stand once.
    pub nth: Option<u32>,
}

/// A part of a field's text, with all that stands before it. By that the page script finds it, and sees that it is
/// still there.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Stretch<'a> {
    pub before: &'a str,
    pub text: &'a str,
}

impl Phrase {
    /// Its bytes in the field's text.
    pub fn place(&self, field: &Element) -> Result<Range<usize>, Fault> {
        if field.is_cut() {
            return Err(fault!(
                "This text is too long to change in part. Do it in your own browser.",
                "Este texto é longo demais para mudar só uma parte. Fá-lo no teu navegador."
            ));
        }
        let all: Vec<_> = field.text().match_indices(&self.text).filter(|_| !self.text.is_empty()).collect();
        match (all.get(self.nth.map_or(0, |nth| (nth as usize).wrapping_sub(1))), all.len()) {
            (Some(_), count @ 2..) if self.nth.is_none() => Err(fault!(
                "That phrase stands {count} times in the field. Give more of the words around it.",
                "Essa expressão aparece {count} vezes no campo. Junta mais palavras em redor."
            )),
            (Some((at, text)), _) => Ok(*at..at + text.len()),
            (None, _) => Err(fault!(
                "The field has no such phrase. Give it exactly as it stands there.",
                "O campo não tem essa expressão. Indica-a tal como lá está."
            )),
        }
    }

    pub fn stretch<'a>(&self, field: &'a Element) -> Result<Stretch<'a>, Fault> {
        self.place(field)
            .map(|place| Stretch { before: &field.text()[..place.start], text: &field.text()[place] })
    }

    /// Each stretch that differs from `new`, with what takes its place. The last comes first, so that the others stay
    /// where they are.
    pub fn changes<'a>(&self, field: &'a Element, new: &str) -> Result<Vec<(Stretch<'a>, String)>, Fault> {
        let (whole, start) = (field.text(), self.place(field)?.start);
        let bytes: Vec<_> = self.text.char_indices().map(|(at, _)| at).chain([self.text.len()]).collect();
        let change = |Splice { range, text }| {
            let (from, to) = (start + bytes[range.start], start + bytes[range.end]);
            (Stretch { before: &whole[..from], text: &whole[from..to] }, text)
        };
        Ok(splices(&self.text, new).into_iter().rev().map(change).collect())
    }

    /// Whether the field, which now holds `shown`, has `new` in its place and is otherwise as it was.
    pub(super) fn is_replaced(&self, field: &Element, new: &str, shown: &str) -> bool {
        let whole = field.text();
        let wanted = |place: Range<usize>| [&whole[..place.start], new, &whole[place.end..]].concat();
        self.place(field).is_ok_and(|place| one_line(&visible(&wanted(place))) == one_line(&visible(shown)))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::screen::Excerpt;

    fn field(text: &str) -> Element {
        Element { value: Some(Excerpt::whole(text)), ..Element::default() }
    }

    #[test]
    fn a_phrase_must_be_told_from_its_twins_in_a_text_that_is_known_whole() {
        let place = |text: &str, nth| Phrase { text: text.into(), nth }.place(&field("chá, mel, chá")).ok();
        assert_eq!([place("mel", None), place("chá", Some(2))], [Some(6..9), Some(11..15)]);
        for (text, nth) in [("chá", None), ("chá", Some(3)), ("chá", Some(0)), ("sal", None), ("", Some(1))]
        {
            assert_eq!(place(text, nth), None, "{text} {nth:?}");
        }
        let cut =
            Element { value: Some(Excerpt { total: 9, ..Excerpt::whole("mel") }), ..Element::default() };
        assert!(Phrase { text: "mel".into(), nth: None }.place(&cut).is_err());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn the_changes_in_their_order_make_the_new_text(old in "[aé🙂 \n]{1,12}", new in "[aéb \n]{0,12}") {
            let (field, phrase) = (field(&format!("<{old}>")), Phrase { text: old, nth: None });
            let mut held = field.text().to_owned();
            for (Stretch { before, text }, typed) in phrase.changes(&field, &new).unwrap() {
                held = format!("{before}{typed}{}", held.strip_prefix(&format!("{before}{text}")).unwrap());
            }
            prop_assert_eq!(&held, &format!("<{new}>"));
            prop_assert!(phrase.is_replaced(&field, &new, &held) && !phrase.is_replaced(&field, &new, "<c>"));
        }
    }
}
