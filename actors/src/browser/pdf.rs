//! A PDF as a page.

use ploy_ports::Stop;
use ploy_runtime::files::Format;
use ploy_runtime::web::{Kind, MAX_PAGE_CHARS, Page, address};
use ploy_runtime::words::{clip, one_line};

use crate::parsing::parse;

/// The document as a page, unless it has no text that can be read.
pub(super) fn read(url: &str, status: u16, bytes: Vec<u8>, stop: &Stop) -> Option<Page> {
    let (printed, is_whole) = parse(Format::Pdf, bytes, stop)?;
    let whole = String::from_utf8_lossy(&printed);
    let text: String = whole.chars().take(MAX_PAGE_CHARS).collect();
    let name = url.split(['?', '#']).next()?.rsplit('/').next()?;
    text.contains(char::is_alphanumeric).then(|| Page {
        kind: Kind::Pdf,
        url: url.to_owned(),
        title: clip(&one_line(&address::decoded(name)), 200),
        status,
        truncated: !is_whole || text.len() < whole.len(),
        text,
        ..Page::default()
    })
}
