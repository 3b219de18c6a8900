//! The numbers in a text, by value, whichever language's way they are written in.

use std::sync::LazyLock;

use regex::Regex;

use crate::numbers::number;
use crate::words::pattern;
use crate::words::words;

/// A time of day, a number grouped by spaces, or digits with points and commas.
static FIGURE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?<hour>[0-2]?[0-9])[:h](?<minute>[0-5][0-9])(?-u:\b)",
        r"|[0-9]{1,3}(?:[ \u{a0}\u{202f}\u{2009}'][0-9]{3}(?-u:\b))+(?:[.,][0-9]+)?",
        r"|[0-9]+(?:[.,][0-9]+)*"
    ))
});

#[derive(Debug, PartialEq)]
pub struct Figure<'a> {
    pub written: &'a str,
    /// Its value in one spelling, such as `1250.5` or `9:30`.
    pub value: String,
    /// The numbers that it could be instead: `2 300` may be two columns, and `1.2.3` is no one number.
    pub parts: Vec<String>,
}

pub fn figures(text: &str) -> Vec<Figure<'_>> {
    let figure = |found: regex::Captures| {
        let whole = found.get(0)?;
        let (before, after) = (&text[..whole.start()], &text[whole.end()..]);
        let runs = whole.as_str().split(|character: char| !character.is_ascii_digit());
        let mut written = &text[whole.range()];
        if let (Some(hour), Some(minute)) = (found.name("hour"), found.name("minute")) {
            let hour = decimal(hour.as_str(), "", 0);
            let value = if minute.as_str() == "00" { hour } else { format!("{hour}:{}", minute.as_str()) };
            return Some(Figure { written, value, parts: vec![] });
        }
        let Some((units, fraction)) = units_and_fraction(written) else {
            let parts = runs.map(|run| decimal(run, "", 0)).collect();
            return Some(Figure { written, value: written.to_owned(), parts });
        };
        let columns: Vec<_> = written.split(' ').filter_map(units_and_fraction).collect();
        let parts =
            columns.iter().filter(|_| columns.len() > 1).map(|(units, fraction)| decimal(units, fraction, 0));
        let (zeros, scale_length) = scale(after);
        let mut value = decimal(&units, fraction, zeros);
        let mut start = whole.start();
        if let Some(lead) = before.strip_suffix(['-', '−']).filter(|lead| lead.ends_with([' ', '('])) {
            value.insert(0, '-');
            start = lead.len();
        }
        written = &text[start..whole.end() + scale_length];
        Some(Figure { written, value, parts: parts.collect() })
    };
    FIGURE.captures_iter(text).filter_map(figure).collect()
}

/// Every value that a source's sentence can vouch for, with small numbers written as words.
pub fn values(sentence: &str) -> Vec<String> {
    let mut found: Vec<_> = figures(sentence)
        .into_iter()
        .flat_map(|figure| figure.parts.into_iter().chain([figure.value]))
        .collect();
    // "One" and "um" are mostly no number.
    let spelt = words(sentence).into_iter().filter(|word| word.starts_with(char::is_alphabetic));
    found.extend(
        spelt.filter_map(|word| number(&word)).filter(|&count| count > 1).map(|count| count.to_string()),
    );
    found
}

/// A lone mark before exactly three digits is taken to group thousands, in both languages alike.
fn units_and_fraction(written: &str) -> Option<(String, &str)> {
    let ungrouped = |units: &str| {
        let groups: Vec<_> = units.split(|character: char| !character.is_ascii_digit()).collect();
        let mixes_marks = units.contains('.') && units.contains(',')
            || units.contains(['.', ','])
                && !units.chars().all(|character| character.is_ascii_digit() || ".,".contains(character));
        let is_grouped = groups[0].len() <= 3
            && !groups[0].starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3);
        (groups.len() == 1 || is_grouped && !mixes_marks).then(|| groups.concat())
    };
    ungrouped(written).map(|units| (units, "")).or_else(|| {
        let at = written.rfind(['.', ','])?;
        let units = Some(&written[..at]).filter(|units| !units.contains(&written[at..=at]))?;
        Some((ungrouped(units)?, &written[at + 1..]))
    })
}

/// The zeros that the words after a number add to it, and how long those words are.
fn scale(after: &str) -> (usize, usize) {
    const SCALES: &[(&str, usize)] = &[
        (" mil milhões", 9),
        (" billion", 9),
        (" bilhões", 9),
        ("bn", 9),
        (" million", 6),
        (" milhões", 6),
        (" milhão", 6),
        (" thousand", 3),
        (" mil", 3),
        ("k", 3),
    ];
    let follows =
        |word: &str| after.strip_prefix(word).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric));
    SCALES.iter().find(|(word, _)| follows(word)).map_or((0, 0), |(word, zeros)| (*zeros, word.len()))
}

/// The number times ten to the power of `zeros`, with no needless zeros. Digits stay exact, unlike floats.
fn decimal(units: &str, fraction: &str, zeros: usize) -> String {
    let padded = format!("{fraction:0<zeros$}");
    let (moved, fraction) = padded.split_at(zeros);
    let number = format!(
        "{:0>1}.{}",
        format!("{units}{moved}").trim_start_matches('0'),
        fraction.trim_end_matches('0')
    );
    number.trim_end_matches('.').to_owned()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn read(text: &str) -> String {
        figures(text).into_iter().map(|figure| figure.value).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn numbers_are_compared_by_value() {
        assert_eq!(read("1.250,50 €, €1,250.5 or 1\u{a0}250,500"), "1250.5 1250.5 1250.5");
        assert_eq!(read("1,5 milhões, 1.5 million, 1.500.000, 12 miles"), "1500000 1500000 1500000 12");
        assert_eq!(read("0,125 and 007.10 at 09h30, 9:30 or 18:00"), "0.125 7.1 9:30 9:30 18");
        assert_eq!(read("from -5 to 10-12"), "-5 10 12");
        assert_eq!(figures("12.03.2026")[0].parts, ["12", "3", "2026"]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn both_languages_write_the_same_value(thousands in 1..999u32, units in 0..999u32, cents in 0..99u32) {
            let plain = read(&format!("{thousands}{units:03}.{cents:02}"));
            prop_assert_eq!(&read(&format!("{thousands}.{units:03},{cents:02}")), &plain);
            prop_assert_eq!(&read(&format!("{thousands},{units:03}.{cents:02}")), &plain);
            prop_assert_eq!(&read(&format!("{thousands} {units:03},{cents:02}")), &plain);
        }

        #[test]
        fn any_text_can_be_read(text in "[0-9.,:h '\u{a0}−k-]{0,30}") {
            prop_assert!(figures(&text).iter().all(|figure| text.contains(figure.written)));
        }
    }
}
