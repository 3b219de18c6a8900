//! Messages in both of Ploy's languages.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Lang {
    #[default]
    En,
    /// European Portuguese.
    Pt,
}

impl Lang {
    /// The language of a locale tag such as `pt_PT.UTF-8` or `en-GB`, if Ploy speaks it.
    pub fn from_tag(tag: &str) -> Option<Self> {
        match tag.trim().split(['_', '-', '.', '@', ':']).next()?.to_ascii_lowercase().as_str() {
            "en" => Some(Self::En),
            "pt" => Some(Self::Pt),
            _ => None,
        }
    }
}

/// One message in both languages, made with [`text!`](crate::text!). The model is told the English.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Text {
    pub en: String,
    pub pt: String,
}

impl Text {
    /// Something that needs no translation, such as a name.
    pub fn verbatim(words: impl Into<String>) -> Self {
        let words = words.into();
        Self { en: words.clone(), pt: words }
    }

    pub fn get(&self, lang: Lang) -> &str {
        match lang {
            Lang::En => &self.en,
            Lang::Pt => &self.pt,
        }
    }

    pub fn join(parts: impl IntoIterator<Item = Text>, separator: &str) -> Self {
        let (en, pt): (Vec<_>, Vec<_>) = parts.into_iter().map(|part| (part.en, part.pt)).unzip();
        Self { en: en.join(separator), pt: pt.join(separator) }
    }

    /// The first few of `total` names, and how many more there are.
    pub fn some_of(first: &[String], total: usize) -> Self {
        let names = first.join(", ");
        match total.saturating_sub(first.len()) {
            0 => Self::verbatim(names),
            more => Self { en: format!("{names} and {more} more"), pt: format!("{names} e mais {more}") },
        }
    }

    /// This message and then another sentence.
    pub fn then(self, next: Text) -> Self {
        Self::join([self, next], " ")
    }
}

/// Builds a [`Text`] from an English and a Portuguese format string. Named arguments after them are
/// themselves `Text`, and each goes into the string of its own language.
#[macro_export]
macro_rules! text {
    ($en:literal, $pt:literal $(, $name:ident = $part:expr)* $(,)?) => {{
        $(let $name: &$crate::text::Text = &$part;)*
        $crate::text::Text { en: format!($en $(, $name = $name.en)*), pt: format!($pt $(, $name = $name.pt)*) }
    }};
}

/// Something that went wrong, in words that name the cause and the fix.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault(pub Text);

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.en)
    }
}

impl std::error::Error for Fault {}

/// Builds a [`Fault`], from the same arguments as [`text!`](crate::text!).
#[macro_export]
macro_rules! fault {
    ($($arguments:tt)*) => { $crate::text::Fault($crate::text!($($arguments)*)) };
}

/// Stored words that are not a decision. Any two compare equal, so that rewording a message or a
/// prompt doesn't make old tasks diverge on replay. Tests must compare the inner value.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Wording<T>(pub T);

impl Wording<String> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<T> PartialEq for Wording<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> Eq for Wording<T> {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nested_message_keeps_each_language_apart() {
        let count = 2;
        let thing = text!("{count} lines", "{count} linhas");
        let message = text!("Missing: {what}", "Em falta: {what}", what = thing);
        assert_eq!(message.get(Lang::En), "Missing: 2 lines");
        assert_eq!(message.get(Lang::Pt), "Em falta: 2 linhas");
    }

    #[test]
    fn locale_tags_name_a_language() {
        assert_eq!(Lang::from_tag("pt_BR.UTF-8"), Some(Lang::Pt));
        assert_eq!(Lang::from_tag(" EN "), Some(Lang::En));
        assert_eq!(Lang::from_tag("ptx"), None);
    }
}
