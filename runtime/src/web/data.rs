//! Data in a text format, such as CSV, JSON or XML, as a page.

use encoding_rs::{Encoding, WINDOWS_1252};

use super::{Kind, MAX_PAGE_CHARS, Page, address};
use crate::files::table::delimiter;
use crate::words::{clip, is_invisible, one_line};

/// How much of a table its delimiter is told from.
const SAMPLE_CHARS: usize = 64_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Table,
    /// It is read as it is written.
    Text,
}

fn file_name(url: &str) -> &str {
    url.split(['?', '#']).next().and_then(|path| path.rsplit('/').next()).unwrap_or_default()
}

/// The format of a response that is data, by its media type or, where that says little, by its address.
pub fn format_of(media_type: &str, url: &str) -> Option<Format> {
    let (family, kind) = media_type.split_once('/').unwrap_or(("application", "octet-stream"));
    let ending = file_name(url).rsplit_once('.').map(|(_, ending)| ending.to_ascii_lowercase());
    let is_vague = matches!(kind, "plain" | "octet-stream" | "vnd.ms-excel" | "force-download");
    let named = ending.as_deref().filter(|_| is_vague);
    let syntax = kind.rsplit(['+', '-']).next().unwrap_or_default();
    match (family, named.unwrap_or(syntax)) {
        _ if kind.contains("html") || !matches!(family, "text" | "application") => None,
        (_, "csv" | "tsv" | "values") => Some(Format::Table),
        ("text", _) | (_, "json" | "ndjson" | "jsonl" | "xml" | "yaml" | "toml" | "txt" | "md") => {
            Some(Format::Text)
        }
        _ => None,
    }
}

/// The page, unless the bytes are no text after all.
pub fn read(url: &str, status: u16, format: Format, charset: &str, bytes: &[u8]) -> Option<Page> {
    // A spreadsheet's export often names no encoding, and is not in UTF-8.
    let unnamed = if str::from_utf8(bytes).is_ok() { encoding_rs::UTF_8 } else { WINDOWS_1252 };
    let (decoded, ..) = Encoding::for_label(charset.as_bytes()).unwrap_or(unnamed).decode(bytes);
    if decoded.contains('\0') {
        return None;
    }
    let lines: Box<dyn Iterator<Item = String>> = match format {
        Format::Table => {
            let mark = delimiter(&decoded.chars().take(SAMPLE_CHARS).collect::<String>());
            Box::new(rows(&decoded, mark).map(|cells| cells.join(" | ")))
        }
        Format::Text => Box::new(decoded.lines().map(as_written)),
    };
    let mut characters = lines.flat_map(|line| line.chars().chain(['\n']).collect::<Vec<_>>());
    let text: String = characters.by_ref().take(MAX_PAGE_CHARS).collect();
    Some(Page {
        kind: Kind::Data,
        url: url.to_owned(),
        title: clip(&one_line(&address::decoded(file_name(url))), 200),
        status,
        text: text.trim_end().to_owned(),
        truncated: characters.next().is_some(),
        ..Page::default()
    })
}

fn as_written(line: &str) -> String {
    let is_kept = |it: &char| *it == '\t' || !(it.is_control() || is_invisible(*it));
    line.trim_end().chars().filter(is_kept).collect()
}

fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Vec<String>> {
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes());
    // A bar inside a cell would pass for the start of the next.
    let cell = |cell: &str| as_written(&one_line(cell)).replace('|', "\\|");
    reader.into_records().map_while(Result::ok).map(move |row| row.iter().map(cell).collect())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn table(bytes: &[u8]) -> String {
        read("https://a.pt/t.csv", 200, Format::Table, "", bytes).unwrap().text
    }

    #[test]
    fn data_is_known_by_its_type_or_else_its_name() {
        for (media_type, name, format) in [
            ("text/csv", "export", Some(Format::Table)),
            ("text/tab-separated-values", "a", Some(Format::Table)),
            ("application/octet-stream", "a.CSV?v=1.2", Some(Format::Table)),
            ("text/plain", "a.tsv", Some(Format::Table)),
            ("text/calendar", "a", Some(Format::Text)),
            ("application/rss+xml", "a", Some(Format::Text)),
            ("application/x-ndjson", "a", Some(Format::Text)),
            ("text/html", "a.csv", None),
            ("application/xhtml+xml", "a", None),
            ("image/svg+xml", "a", None),
            ("application/zip", "a.csv", None),
            ("application/vnd.ms-excel", "a.xls", None),
            ("", "page", None),
        ] {
            assert_eq!(format_of(media_type, &format!("https://a.pt/{name}")), format, "{media_type} {name}");
        }
    }

    #[test]
    fn delimiters_quotes_and_encodings_are_worked_out() {
        assert_eq!(table(b"\xef\xbb\xbfa,b\r\n\"x, \"\"y\"\"\nz\",1|2\r\n"), "a | b\nx, \"y\" z | 1\\|2");
        assert_eq!(table(b"P\xe3o;1,50\nSal;0,40"), "Pão | 1,50\nSal | 0,40");
        assert_eq!(table(b"\xff\xfea\0\t\0b\0"), "a | b");
        assert_eq!(read("https://a.pt/", 200, Format::Table, "", b"PK\x03\x04\0\0"), None);
        let long = read("https://a.pt/", 200, Format::Table, "", "1,2\n".repeat(100_000).as_bytes()).unwrap();
        assert!(long.truncated && long.text.len() <= MAX_PAGE_CHARS);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_written_table_reads_back(
            cells in proptest::collection::vec(["[a-zé\"]{1,3}(,[0-9])?", "[0-9]{1,3}"], 1..6),
            delimiter in proptest::sample::select(&b"|\t;,"[..]),
        ) {
            let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
            cells.iter().for_each(|row| writer.write_record(row).unwrap());
            let lines: Vec<_> = cells.iter().map(|row| row.join(" | ")).collect();
            prop_assert_eq!(table(&writer.into_inner().unwrap()), lines.join("\n"));
        }
    }
}
