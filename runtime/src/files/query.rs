//! What a task asks of the disk without changing it, and the answers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::scope::{ending_of, name_of};
use super::table::{TableAnswer, TableQuery};
use crate::text::Text;

/// The most paths in one call, and entries in one listing.
pub const MAX_PATHS: usize = 2_000;
pub const READING_CHARS: usize = 9_000;

/// Only in `Locate` is a path as it was written. The others take what that has resolved.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FileQuery {
    /// Where some paths lead. Those before the last `fixed` may have a pattern for their last part.
    Locate {
        paths: Vec<String>,
        fixed: u32,
        draft: Option<String>,
    },
    /// Whether a command can be confined and undone.
    Survey,
    List {
        path: String,
        pattern: Option<String>,
        order: Order,
    },
    Search {
        path: String,
        text: String,
    },
    Read {
        path: String,
        from: u64,
    },
    Table {
        path: String,
        query: Box<TableQuery>,
    },
}

impl FileQuery {
    /// The person's texts that an answer shows the model, by the path that they come from.
    pub fn texts_shown<'a>(&'a self, answer: &'a FileAnswer) -> Vec<(&'a str, Vec<String>)> {
        let (Self::List { path, .. }
        | Self::Search { path, .. }
        | Self::Read { path, .. }
        | Self::Table { path, .. }) = self
        else {
            return Vec::new();
        };
        let texts = match answer {
            FileAnswer::Found(found) => {
                return found
                    .hits
                    .iter()
                    .map(|hit| (&*hit.path, vec![name_of(&hit.path).to_owned(), hit.text.clone()]))
                    .collect();
            }
            FileAnswer::Listed(listing) => listing.entries.iter().map(|it| it.path.clone()).collect(),
            FileAnswer::Read(contents) => vec![contents.text.clone()],
            FileAnswer::Table(table) => table
                .columns
                .iter()
                .map(|it| &it.values)
                .chain([&table.headings])
                .chain(&table.rows)
                .flatten()
                .cloned()
                .collect(),
            _ => Vec::new(),
        };
        vec![(path, texts)]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Order {
    #[default]
    Name,
    Largest,
    Newest,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FileAnswer {
    Located(Located),
    Surveyed(Survey),
    Listed(Listing),
    Found(Hits),
    Read(Contents),
    Table(TableAnswer),
    /// The picture itself goes to the model beside the record.
    Picture,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Located {
    pub places: Vec<Location>,
    /// What the draft would change in the file, if that may be read with no card of its own.
    pub diff: Option<String>,
    /// The commands that run the working folder's own tests.
    pub checks: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    /// The name itself, in its real folder. It may be a link.
    pub entry: String,
    /// Where that leads.
    pub real: String,
    /// Of what is there, if anything is.
    pub kind: Option<EntryKind>,
    pub stamp: Option<Stamp>,
    /// A pattern matched it, so nobody has named it.
    pub is_matched: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum EntryKind {
    #[default]
    File,
    Folder,
    Link,
    /// A socket, a pipe or a device.
    Special,
}

/// What tells one version of a file from the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    pub bytes: u64,
    /// In nanoseconds since 1970.
    pub modified: i64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Survey {
    /// Why there is no sandbox.
    pub unconfined: Option<Text>,
    /// The folders hold more than Ploy keeps a copy of.
    pub is_too_large: bool,
    pub checks: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    /// The first [`MAX_PATHS`], in the order that was asked for.
    pub entries: Vec<Entry>,
    pub files: u64,
    pub folders: u64,
    /// Folders that could not be read.
    pub unread: u32,
    pub checks: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// From the folder that was listed.
    pub path: String,
    pub kind: EntryKind,
    pub bytes: u64,
    /// In the person's time zone, such as `2026-01-31 09:30:00`.
    pub modified: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hits {
    pub hits: Vec<Hit>,
    /// The search ended at its limit of hits.
    pub has_more: bool,
    /// Files that could not be read, or were past the limit of documents.
    pub unread: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Hit {
    pub path: String,
    pub line: u64,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contents {
    /// Its lines end in `\n`, whatever the file has.
    pub text: String,
    /// Where the next part starts.
    pub next: Option<u64>,
    pub stamp: Stamp,
}

/// How a file is read, by its name's ending.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Plain,
    Pdf,
    Docx,
    Odt,
    Workbook,
    Picture,
}

impl Format {
    pub fn of(path: &str) -> Self {
        match ending_of(path).as_str() {
            "pdf" => Self::Pdf,
            "docx" => Self::Docx,
            "odt" => Self::Odt,
            "xlsx" | "xlsm" | "xls" | "ods" => Self::Workbook,
            "png" | "jpg" | "jpeg" | "webp" => Self::Picture,
            _ => Self::Plain,
        }
    }
}

/// A size as file managers show it.
pub fn size_in_words(bytes: u64) -> String {
    let units = [("GB", 1e9), ("MB", 1e6), ("kB", 1e3)];
    let unit = units.into_iter().find(|(_, size)| bytes as f64 >= *size);
    unit.map_or_else(|| format!("{bytes} bytes"), |(name, size)| format!("{:.1} {name}", bytes as f64 / size))
}
