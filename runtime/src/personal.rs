//! E-mail addresses, card numbers and IBANs in text that is about to leave the computer.

use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use crate::words::has_known_suffix;
use crate::words::is_invisible;
use crate::words::pattern;

static MAIL: LazyLock<Regex> = LazyLock::new(|| pattern(r"[a-z0-9._-]+@((?:[a-z0-9-]+\.)+[a-z]{2,})"));
static DIGITS: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9](?:[ +_-]?[0-9]){12,}"));
static IBAN: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|[^a-z0-9])([a-z]{2}[0-9]{2})"));

const GAPS: [char; 4] = [' ', '+', '_', '-'];

/// Each such item, in one spelling whatever its case and spacing.
pub fn personal_data(text: &str) -> Vec<String> {
    let plain: String = text.nfkc().filter(|&character| !is_invisible(character)).collect();
    let plain = plain.to_lowercase();
    let mails = MAIL.captures_iter(&plain).filter(|mail| has_known_suffix(&mail[1]));
    let mut found: Vec<_> = mails.map(|mail| mail[0].to_owned()).collect();
    let starts = IBAN.captures_iter(&plain).filter_map(|start| start.get(1));
    let ibans: Vec<_> = starts.filter_map(|start| leading(&plain[start.start()..], is_iban)).collect();
    for run in DIGITS.find_iter(&plain).map(|run| run.as_str()) {
        let starts = [0].into_iter().chain(run.match_indices(GAPS).map(|(at, _)| at + 1));
        let cards = starts.filter_map(|start| leading(&run[start..], is_card));
        found.extend(cards.filter(|card| !ibans.iter().any(|iban| iban.contains(card))));
    }
    found.extend(ibans);
    found
}

/// The first groups of a text, joined, as soon as they pass a test.
fn leading(text: &str, passes: fn(&str) -> bool) -> Option<String> {
    let mut joined = String::new();
    for group in text.split(GAPS) {
        let end = group.find(|character: char| !character.is_ascii_alphanumeric()).unwrap_or(group.len());
        joined.push_str(&group[..end]);
        if passes(&joined) {
            return Some(joined);
        }
        if end == 0 || end < group.len() || joined.len() > 34 {
            break;
        }
    }
    None
}

/// The lengths and first digits of the big card schemes, which keeps most long ids out, and Luhn's check.
fn is_card(digits: &str) -> bool {
    let fits = matches!(
        (digits.as_bytes(), digits.len()),
        ([b'4', ..], 13 | 16 | 19)
            | ([b'3', ..], 14..=16)
            | ([b'5' | b'6', ..] | [b'2', b'2'..=b'7', ..], 16)
    );
    let values = digits.chars().rev().filter_map(|digit| digit.to_digit(10)).enumerate();
    fits && values
        .map(|(at, value)| if at % 2 == 1 { value * 2 % 10 + value / 5 } else { value })
        .sum::<u32>()
        % 10
        == 0
}

fn is_iban(joined: &str) -> bool {
    let is_shaped =
        (15..=34).contains(&joined.len()) && joined.bytes().filter(u8::is_ascii_digit).count() >= 12;
    is_shaped && {
        let values = joined[4..].chars().chain(joined[..4].chars()).filter_map(|digit| digit.to_digit(36));
        values.fold(0, |rest, value| (rest * if value < 10 { 10 } else { 100 } + value) % 97) == 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_is_found_however_it_is_spaced() {
        assert_eq!(personal_data("?to=Ana.Silva@Example.PT&x"), ["ana.silva@example.pt"]);
        assert_eq!(personal_data("cartão 12 4111-1111-1111-1111 12 28"), ["4111111111111111"]);
        assert_eq!(
            personal_data("iban PT50 0002 0123 1234 5678 9015 4 agora"),
            ["pt50000201231234567890154"]
        );
        assert_eq!(personal_data("q=GB82+WEST+1234+5698+7654+32"), ["gb82west12345698765432"]);
    }

    #[test]
    fn look_alikes_are_not() {
        let text = "logo@2x.png /@ana.silva 4111 1111 1111 1112 status/1234567890123456785 PT51000201231234567890154";
        assert_eq!(personal_data(text), [""; 0]);
    }
}
