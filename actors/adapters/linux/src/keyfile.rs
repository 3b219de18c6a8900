//! The `key=value` format of desktop entries and default-app lists.
//!
//! It is read line by line because a desktop skips a bad line, where a whole-file parser drops the app.

use std::fs;
use std::path::Path;

use freedesktop_desktop_entry::{Line, parse_line};

/// The largest real entries, with every translation, are a tenth of this.
const MAX_FILE_BYTES: u64 = 1 << 20;

/// A file's text, unless it is missing, too large or not a plain file, as a pipe that would block is not.
pub(super) fn read(path: &Path) -> Option<String> {
    fs::metadata(path).ok().filter(|file| file.is_file() && file.len() <= MAX_FILE_BYTES)?;
    Some(String::from_utf8_lossy(&fs::read(path).ok()?).into_owned())
}

/// The keys and still-escaped values of one group.
pub(super) fn group<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let mut inside = false;
    text.trim_start_matches('\u{feff}').lines().filter_map(move |line| {
        match parse_line(line.trim()).ok()? {
            Line::Group(group) => {
                inside = group == name;
                None
            }
            Line::Entry(key, value) => inside.then(|| (key.trim_end(), value.trim_start())),
            Line::Comment(_) => None,
        }
    })
}

pub(super) fn unescape(value: &str) -> String {
    if !value.contains('\\') {
        return value.to_owned();
    }
    let mut plain = String::new();
    let mut characters = value.chars();
    while let Some(character) = characters.next() {
        match (character == '\\').then(|| characters.next()).flatten() {
            None | Some('\\') => plain.push(character),
            Some('s') => plain.push(' '),
            Some('n') => plain.push('\n'),
            Some('t') => plain.push('\t'),
            Some('r') => plain.push('\r'),
            Some(other) => plain.extend(['\\', other]),
        }
    }
    plain
}

pub(super) fn list(value: &str) -> impl Iterator<Item = &str> {
    value.split(';').map(str::trim).filter(|item| !item.is_empty())
}
