//! Hides what a page's password and card fields held, wherever a page shows it again.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use crate::secrets::SecretStore;
use crate::words::pattern;

const MAX_VALUES: usize = 64;
const MAX_VALUE_BYTES: usize = 1_024;
/// A shorter value is hidden only as a whole word, since it is also a part of other words.
const LONG: usize = 8;
/// A shorter one is hidden only as the whole value of a parameter.
const SHORT: usize = 4;

/// What stays whatever a field held: placeholders, and an address's scheme and host, which a card must show.
static KEPT: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    [r"(\[secret:[a-z-]+:[0-9a-f]{16}\])", r"^(https?://)(?:[^/?#\s]*@)?([^/?#\s]*)"].map(pattern)
});

/// It has no `Debug`, so that no value can reach a log.
#[derive(Default)]
pub struct FieldSecrets {
    /// Each one's kind, and a spelling of it as `unescaped` gives.
    spellings: VecDeque<(&'static str, Vec<u8>)>,
}

/// The values of a document's fields, as the page script tells them.
#[derive(Clone, Default, PartialEq, Eq, Deserialize)]
pub struct FieldValues {
    pub passwords: Vec<String>,
    pub cards: Vec<String>,
}

impl std::fmt::Debug for FieldValues {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("FieldValues")
    }
}

impl FieldSecrets {
    pub fn learn(&mut self, values: &FieldValues) {
        let digits = values.cards.iter().map(|card| card.replace([' ', '-'], ""));
        let cards = values.cards.iter().cloned().chain(digits).map(|card| ("card", card));
        let passwords = values.passwords.iter().map(|password| ("password", password.clone()));
        for (kind, value) in cards.chain(passwords) {
            if value.trim().is_empty() || value.len() > MAX_VALUE_BYTES {
                continue;
            }
            for spelling in [value.as_bytes(), &in_western_encoding(&value)[..]] {
                let spelling = unescaped(spelling).0;
                self.spellings.retain(|(_, known)| *known != spelling);
                self.spellings.push_front((kind, spelling));
            }
            self.spellings.truncate(MAX_VALUES);
        }
    }

    /// Puts a placeholder in place of each value, as it is or escaped. The secret store can put back the very same text.
    pub fn conceal(&self, text: &mut String, secret_store: &mut SecretStore) {
        if self.spellings.is_empty() {
            return;
        }
        let (plain, starts) = unescaped(text.as_bytes());
        let mut places: Vec<(Range<usize>, &str)> = Vec::new();
        for (kind, value) in &self.spellings {
            let found =
                (0..plain.len()).filter(|&at| plain[at] == value[0] && plain[at..].starts_with(value));
            let found = found.map(|at| at..at + value.len());
            let whole = found.filter(|place| stands_alone(&plain, place));
            places.extend(whole.map(|place| (starts[place.start]..starts[place.end], *kind)));
        }
        if places.is_empty() {
            return;
        }
        places.sort_by_key(|(place, _)| (place.start, usize::MAX - place.end));
        let found = KEPT.iter().flat_map(|kept| kept.captures_iter(text));
        let groups = found.flat_map(|groups| [groups.get(1), groups.get(2)]);
        let kept: Vec<_> = groups.flatten().map(|group| group.range()).collect();
        let (mut concealed, mut copied) = (String::new(), 0);
        for (place, kind) in places {
            let place = place.start.max(copied)..place.end;
            let is_kept = kept.iter().any(|kept| kept.start < place.end && place.start < kept.end);
            if let Some(value) = text.get(place.clone()).filter(|value| !value.is_empty() && !is_kept) {
                concealed.extend([&text[copied..place.start], &secret_store.placeholder(kind, value)]);
                copied = place.end;
            }
        }
        *text = concealed + &text[copied..];
    }
}

fn stands_alone(text: &[u8], place: &Range<usize>) -> bool {
    let (before, after) = (text[..place.start].last(), text.get(place.end));
    match place.len() {
        LONG.. => true,
        SHORT.. => ![before, after].into_iter().flatten().any(u8::is_ascii_alphanumeric),
        _ => before == Some(&b'=') && after.is_none_or(|after| b"&#; \n\"".contains(after)),
    }
}

/// The bytes with their percent escapes undone, however many times they were applied, and with a space for
/// each plus. Beside them is where each began, and then where the text ends.
fn unescaped(text: &[u8]) -> (Vec<u8>, Vec<usize>) {
    let digit = |at: usize| char::from(*text.get(at)?).to_digit(16);
    let (mut bytes, mut starts, mut at) = (Vec::new(), Vec::new(), 0);
    while let Some(mut byte) = text.get(at).copied() {
        starts.push(at);
        at += 1;
        while let (b'%', Some(high), Some(low)) = (byte, digit(at), digit(at + 1)) {
            (byte, at) = ((high * 16 + low) as u8, at + 2);
        }
        bytes.push(if byte == b'+' { b' ' } else { byte });
    }
    starts.push(at);
    (bytes, starts)
}

/// As a form sends it from a page that is not in UTF-8.
fn in_western_encoding(value: &str) -> Vec<u8> {
    let encoded = |letter: char| match u8::try_from(letter) {
        Ok(byte) => vec![byte],
        Err(_) if letter == '€' => vec![0x80],
        Err(_) => format!("&#{};", u32::from(letter)).into_bytes(),
    };
    value.chars().flat_map(encoded).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use url::form_urlencoded::byte_serialize;

    use super::*;

    /// With a star for each placeholder.
    fn concealed(password: &str, card: &str, text: &str) -> String {
        let (mut secrets, mut secret_store) = (FieldSecrets::default(), SecretStore::new(1));
        secrets.learn(&FieldValues { passwords: vec![password.into()], cards: vec![card.into()] });
        let mut concealed = secret_store.conceal(text).into_owned();
        secrets.conceal(&mut concealed, &mut secret_store);
        assert_eq!(secret_store.reveal(&concealed).unwrap(), text);
        pattern(r"\[secret:[a-z]+:[0-9a-f]{16}\]").replace_all(&concealed, "*").into_owned()
    }

    #[test]
    fn a_value_is_hidden_in_any_spelling_and_other_words_stay() {
        for (password, text, expected) in [
            ("chá & mel 7", "https://a.pt/in?x=ch%C3%A1+%26+mel+7&n=1", "https://a.pt/in?x=*&n=1"),
            ("chá & mel 7", "https://a.pt/in?x=ch%E1+%26+mel+7", "https://a.pt/in?x=*"),
            (
                "chá & mel 7",
                "https://a.pt/?to=%3Fx%3Dch%25c3%25a1%2B%2526%2Bmel%2B7",
                "https://a.pt/?to=%3Fx%3D*",
            ),
            ("chá & mel 7", "Olá, chá & mel 7!", "Olá, *!"),
            ("1234", "https://a.pt/1234/12345?p=1234#1234", "https://a.pt/*/12345?p=*#*"),
            ("12", "https://a.pt/12?p=12&q=123", "https://a.pt/12?p=*&q=123"),
            ("", "https://a.pt/?p=", "https://a.pt/?p="),
            ("", "?n=5555-4444-3333-1111&m=5555444433331111", "?n=*&m=*"),
            (
                "",
                "See https://ana:s3%40cr@t@a.pt/x, or a.pt:80/@ana",
                "See https://ana:*@a.pt/x, or a.pt:80/@ana",
            ),
            (
                "",
                "https://a.pt/?to=http%3A%2F%2Fana%3As3cret%40b.pt",
                "https://a.pt/?to=http%3A%2F%2Fana%3A*%40b.pt",
            ),
            (
                "",
                "http://a.pt:81/?to=http%3A%2F%2Fb%3A80%2Fa%40b",
                "http://a.pt:81/?to=http%3A%2F%2Fb%3A80%2Fa%40b",
            ),
            ("password", "https://ana:other@a.pt/?p=password", "https://ana:*@a.pt/?p=*"),
        ] {
            assert_eq!(concealed(password, "5555-4444-3333-1111", text), expected);
        }
    }

    #[test]
    fn a_page_cannot_hide_where_an_address_leads() {
        assert_eq!(
            concealed("evil.example", "https", "https://evil.example/evil.example"),
            "https://evil.example/*"
        );
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_password_leaves_an_address(password in "Q[ -~à-ÿ€日]{0,12}Z", depth in 1..4) {
            let escape = |text: String, _| byte_serialize(text.as_bytes()).collect::<String>();
            let address = format!("https://a.pt/?p={}&n=1", (0..depth).fold(password.clone(), escape));
            prop_assert_eq!(concealed(&password, "", &address), "https://a.pt/?p=*&n=1");
        }
    }
}
