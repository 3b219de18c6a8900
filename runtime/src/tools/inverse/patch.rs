//! A change in a text, with enough of what is around it to find it again.

use super::reasons::{has_secret, not_kept};
use crate::screen::replacement::Replacement;
use crate::screen::{Element, Flags, MAX_FOCUSED_VALUE_CHARS, MAX_VALUE_CHARS};
use crate::secrets::{holds_secret, placeholders};
use crate::text;
use crate::text::Text;

/// A change of the person's this near to Ploy's counts as a change of the same passage.
const CONTEXT_BYTES: usize = 120;
const MAX_CONTEXT_BYTES: usize = 4_000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Patch {
    lead: String,
    pub removed: String,
    inserted: String,
    trail: String,
    /// The lead reaches the text's start, and the trail its end.
    at_start: bool,
    at_end: bool,
    /// The text's length as it was left, if the app told it.
    total: Option<u32>,
    /// It comes from a search of the whole text, which a look may show otherwise or in part.
    is_from_search: bool,
}

/// An element's text, if the look has all of it. Its secrets are placeholders, and it has no invisible marks.
pub fn whole(element: &Element) -> Option<&str> {
    let value = element.value.as_ref().filter(|it| it.start == 0 && !element.is(Flags::PARTIAL))?;
    let (read, total) = (value.text.chars().count(), value.total as usize);
    let was_read_as_the_focus = read > 2 * MAX_VALUE_CHARS && total <= MAX_FOCUSED_VALUE_CHARS;
    (read == total || total <= MAX_VALUE_CHARS || was_read_as_the_focus).then_some(&value.text)
}

/// The same, if that is the very text.
pub fn exact(element: &Element) -> Option<&str> {
    whole(element).filter(|text| length(element) == Some(count(text)) && !holds_secret(text))
}

fn length(element: &Element) -> Option<u32> {
    element.value.as_ref().filter(|_| !element.is(Flags::PARTIAL)).map(|value| value.total)
}

fn count(text: &str) -> u32 {
    text.chars().count().try_into().unwrap_or(u32::MAX)
}

fn only_place(part: &str, text: &str) -> Option<usize> {
    text.find(part).filter(|&first| text.rfind(part) == Some(first))
}

impl Patch {
    /// From two looks at an element, between which `typed` may have been added to it. None if it is the same.
    pub fn between(before: &Element, after: &Element, typed: Option<&str>) -> Result<Option<Self>, Text> {
        let growth = length(before).zip(length(after)).map(|(old, new)| i64::from(new) - i64::from(old));
        let (Some(old), Some(new)) = (whole(before), whole(after)) else {
            let is_all =
                |typed: &&str| before.selected == 0 && growth.is_none_or(|it| it == i64::from(count(typed)));
            let typed = typed.filter(is_all).ok_or_else(not_kept)?;
            let start = only_place(typed, after.text()).ok_or_else(not_kept)?;
            return Self::within(after, start, start + typed.len(), "").map(Some);
        };
        if old == new {
            return if growth == Some(0) { Ok(None) } else { Err(not_kept()) };
        }
        let shared = |pair: (char, char)| (pair.0 == pair.1).then(|| pair.0.len_utf8());
        let start: usize = old.chars().zip(new.chars()).map_while(shared).sum();
        let end: usize = old[start..].chars().rev().zip(new[start..].chars().rev()).map_while(shared).sum();
        if placeholders(old).any(|it| it.start < old.len() - end && it.end > start) {
            return Err(has_secret());
        }
        let patch = Self::within(after, start, new.len() - end, &old[start..old.len() - end])?;
        // The app's own count tells of invisible marks that went, which could not be put back.
        let seen = i64::from(count(&patch.inserted)) - i64::from(count(&patch.removed));
        let is_exact = growth == Some(seen)
            || (patch.removed.is_empty() && growth > Some(seen))
            || exact(before).is_some();
        if is_exact { Ok(Some(patch)) } else { Err(not_kept()) }
    }

    pub fn of(Replacement { old, new }: &Replacement) -> Result<Self, Text> {
        if holds_secret(&old.text) || holds_secret(new) {
            return Err(has_secret());
        }
        let [lead, removed, inserted, trail] = [&old.before, &old.text, new, &old.after].map(String::clone);
        Ok(Self { lead, removed, inserted, trail, is_from_search: true, ..Self::default() })
    }

    /// Of typing that nobody saw arrive, at a caret that may have been anywhere.
    pub fn unseen(before: &Element, typed: &str) -> Result<Self, Text> {
        if holds_secret(typed) {
            return Err(has_secret());
        }
        let total = length(before).map(|total| total.saturating_add(count(typed)));
        Ok(Self { inserted: typed.to_owned(), total, ..Self::default() })
    }

    /// `start..end` of an element's text took the place of `removed`.
    fn within(after: &Element, start: usize, end: usize, removed: &str) -> Result<Self, Text> {
        let text = after.text();
        // A placeholder means nothing to a later task, so the context ends at one.
        let (mut least, mut most) = (0, text.len());
        for secret in placeholders(text) {
            match (secret.end <= start, secret.start >= end) {
                (true, _) => least = secret.end,
                (_, true) => most = most.min(secret.start),
                _ => return Err(has_secret()),
            }
        }
        let around = |reach: usize| {
            let from = (start.saturating_sub(reach).max(least)..start).find(|&it| text.is_char_boundary(it));
            let to = (end..=(end + reach).min(most)).rfind(|&it| text.is_char_boundary(it));
            (from.unwrap_or(start), to.unwrap_or(end))
        };
        let reaches = std::iter::successors(Some(CONTEXT_BYTES), |it| {
            Some(it * 2).filter(|&it| it <= MAX_CONTEXT_BYTES)
        });
        let found = reaches.map(around).find(|&(from, to)| only_place(&text[from..to], text).is_some());
        let (from, to) = found.ok_or_else(|| {
            text!(
                "The text repeats itself too much to find the place.",
                "O texto repete-se demasiado para se achar o sítio."
            )
        })?;
        let is_whole = whole(after).is_some();
        Ok(Self {
            lead: text[from..start].to_owned(),
            removed: removed.to_owned(),
            inserted: text[start..end].to_owned(),
            trail: text[end..to].to_owned(),
            at_start: is_whole && from == 0,
            at_end: is_whole && to == text.len(),
            total: length(after),
            is_from_search: false,
        })
    }

    /// The passage as Ploy left it.
    pub fn left(&self) -> String {
        [&*self.lead, &self.inserted, &self.trail].concat()
    }

    pub fn former(&self) -> String {
        [&*self.lead, &self.removed, &self.trail].concat()
    }

    /// With no more context than finds it now. A look at a word processor may have more than the body that is searched.
    pub fn narrowed(&self, now: &Element) -> Self {
        let Some(text) = whole(now).filter(|_| !self.is_from_search) else { return self.clone() };
        let within = |reach: usize| Self {
            lead: self.lead.chars().skip(self.lead.chars().count().saturating_sub(reach)).collect(),
            trail: self.trail.chars().take(reach).collect(),
            ..self.clone()
        };
        [0, 8, 32]
            .into_iter()
            .map(within)
            .find(|it| only_place(&it.left(), text).is_some())
            .unwrap_or_else(|| self.clone())
    }

    /// Of a text that the look doesn't have whole, the tool that replaces the passage has the last word.
    pub fn is_as_left(&self, now: &Element) -> bool {
        let has_context = !(self.lead.is_empty() && self.trail.is_empty());
        let is_as_long = self.total.zip(length(now)).is_none_or(|(then, now)| then == now);
        match whole(now) {
            _ if self.is_from_search => !self.left().is_empty() || now.text().is_empty(),
            Some(text) => self.holds(text, &self.left()) && (has_context || is_as_long),
            None => is_as_long || (has_context && !self.at_start && !self.at_end),
        }
    }

    /// None if the look doesn't tell.
    pub fn is_reversed(&self, now: &Element) -> Option<bool> {
        let (text, former) = (whole(now).filter(|_| !self.is_from_search)?, self.former());
        (!former.is_empty() || self.at_start).then(|| self.holds(text, &former))
    }

    fn holds(&self, text: &str, passage: &str) -> bool {
        only_place(passage, text).is_some_and(|at| {
            (!self.at_start || at == 0) && (!self.at_end || at + passage.len() == text.len())
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::screen::samples::element;
    use crate::screen::{Excerpt, Role};

    const SECRET: &str = "[secret:aws-key:0123456789abcdef]";

    fn area(text: &str) -> Element {
        element(Role::Textarea, "").valued(text)
    }

    fn part(text: &str, start: u32, total: u32) -> Element {
        Element { value: Some(Excerpt { text: text.into(), start, total }), ..area("") }
    }

    #[test]
    fn what_the_record_lacks_is_never_written_back() {
        let between = |before: Element, after: Element| Patch::between(&before, &after, None);
        assert_eq!(between(area(&format!("key {SECRET}")), area("key")), Err(has_secret()));
        assert_eq!(between(area("key [s"), area(&format!("key {SECRET}"))), Err(has_secret()));
        assert_eq!(between(area(SECRET), area("[s")), Err(has_secret()));
        assert_eq!(between(part(&"a".repeat(1_000), 0, 1_500), area("b")), Err(not_kept()));
        assert_eq!(between(part("👩💻", 0, 3), area("b")), Err(not_kept()));
        assert_eq!(between(area("a").flagged(Flags::PARTIAL), area("b")), Err(not_kept()));
    }

    #[test]
    fn typing_beside_a_secret_or_far_into_a_text_is_found() {
        let (before, after) = (area(&format!("{SECRET} a")), area(&format!("{SECRET} ab")));
        let patch = Patch::between(&before, &after, None).unwrap().unwrap();
        assert_eq!([patch.left(), patch.former()], [" ab", " a"]);
        let (before, after) = (part("start", 0, 50_000), part("end milk", 49_997, 50_005));
        let patch = Patch::between(&before, &after, Some(" milk")).unwrap().unwrap();
        assert_eq!([patch.left(), patch.former()], ["end milk", "end"]);
        assert_eq!(Patch::between(&before, &after, Some("milk")), Err(not_kept()));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_patch_gives_back_the_very_text_and_only_from_where_it_was_left(
            [lead, old, new, trail] in prop::array::uniform4("[aé\n]{0,3}|[abé🙂 ]{0,200}")
        ) {
            let (before, after) = (format!("{lead}{old}{trail}"), format!("{lead}{new}{trail}"));
            let patch = Patch::between(&area(&before), &area(&after), None).unwrap();
            prop_assert_eq!(patch.is_none(), before == after);
            if let Some(patch) = patch {
                prop_assert!(patch.is_as_left(&area(&after)));
                let narrow = patch.narrowed(&area(&after));
                prop_assert_eq!(after.replacen(&narrow.left(), &narrow.former(), 1), before);
                let edited = after.replacen(&patch.left(), &format!("{}x{}{}", patch.lead, patch.inserted, patch.trail), 1);
                prop_assert!(!patch.is_as_left(&area(&edited)));
            }
        }
    }
}
