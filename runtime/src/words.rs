//! Comparing and quoting text as people write it.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::text::Text;

/// Characters that draw nothing: soft hyphens, direction marks, zero-width spaces, tags and the like.
pub fn is_invisible(character: char) -> bool {
    matches!(character,
        '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{fff9}'..='\u{fffc}' | '\u{e0000}'..='\u{e007f}')
}

/// Lower case, with no accents or invisible marks, plain apostrophes and single spaces.
pub fn fold(text: &str) -> String {
    let plain: String = text
        .nfkd()
        .filter(|&character| !is_combining_mark(character) && !is_invisible(character))
        .flat_map(char::to_lowercase)
        .map(|character| if matches!(character, '’' | '‘' | 'ʼ') { '\'' } else { character })
        .collect();
    one_line(&plain)
}

/// The folded words of a text. Anything but a letter or a digit separates them.
pub fn words(text: &str) -> Vec<String> {
    let folded = fold(text);
    let parts = folded.split(|character: char| !character.is_alphanumeric());
    parts.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// The text with every run of white space as one space.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// At most `limit` characters, and an ellipsis if there were more.
pub fn clip(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The text as a JSON string on one line, which is how outside text enters lists and messages.
pub fn quote(text: &str) -> String {
    // JSON leaves these three line breaks raw, and with them a label could start a line of its own.
    serde_json::Value::from(text)
        .to_string()
        .replace('\u{85}', "\\u0085")
        .replace('\u{2028}', "\\u2028")
        .replace('\u{2029}', "\\u2029")
}

/// Outside text on one line, between each language's own quotation marks.
pub fn quoted(words: &str) -> Text {
    let en = quote(words);
    Text { pt: format!("«{}»", &en[1..en.len() - 1]), en }
}

pub fn is_line_break(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{2028}' | '\u{2029}')
}

pub(crate) fn has_known_suffix(host: &str) -> bool {
    psl::suffix(host.as_bytes()).is_some_and(|suffix| suffix.is_known())
}

pub(crate) fn pattern(source: &str) -> regex::Regex {
    regex::Regex::new(source).expect("a fixed pattern is valid")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn folding_ignores_case_accents_and_marks() {
        assert_eq!(fold("\u{feff} NÃO\u{a0} Guar\u{ad}dar\r\n"), "nao guardar");
        assert_eq!(words("Don’t Save…"), ["don", "t", "save"]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_quoted_text_is_one_line_and_reads_back(text in "[\\PC\n\r\"\u{85}\u{2028}\u{2029}]{0,40}") {
            let quoted = quote(&text);
            let breaks = ['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'];
            prop_assert!(!quoted.contains(breaks));
            prop_assert_eq!(serde_json::from_str::<String>(&quoted).unwrap(), text);
        }
    }
}
