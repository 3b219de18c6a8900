//! A note holds facts, and no wording.

use serde::{Deserialize, Serialize};

use crate::text::Text;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Note {
    AnswerCutOff,
    /// An action that didn't go through, then or later in the task.
    NotDone {
        action: Text,
        cause: Setback,
    },
    /// So many more of those than are named.
    MoreNotDone(u32),
    /// No action could have changed anything. It is `expected` of a task that only had to find something out.
    NothingChanged {
        expected: bool,
    },
    /// Actions were sent, and none showed any effect.
    NoVisibleEffect,
    CheckTheScreen,
    /// These lines or cells were typed, and the app holds just that.
    ReadBack(Sample<String>),
    Missing(Sample<String>),
    /// The app corrected, formatted or computed these.
    Adjusted(Sample<Held>),
    /// The app holds something else in their place.
    Changed(Sample<Held>),
    NotReadBack,
    LookUps(u32),
    PageRead {
        title: String,
        url: String,
    },
    NoPageRead,
    /// The search engine was blocked, and Wikipedia was asked in its place.
    NarrowerSearch,
    CitedUnread(String),
    QuotationNotFound(String),
    FigureNotFound(String),
    FigureFound {
        figure: String,
        url: String,
        sentence: String,
    },
    /// An undo put this back, and read it back.
    Undone(Text),
    /// It was as before already.
    AlreadyUndone(Text),
    /// It put back words in a text that has styles.
    CheckTheStyle,
    NotUndone {
        what: Text,
        why: Text,
    },
    FileChanged(Text),
    MoreFilesChanged(u32),
    /// This command, which is the folder's own check, passed after the last change.
    Checked(String),
    Unchecked {
        command: String,
        why: Unchecked,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Unchecked {
    NotRun,
    Failed,
    TestsChanged,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Setback {
    RefusedByPerson,
    RefusedBySettings,
    NobodyToAsk,
    /// Ploy does this in no mode, such as typing in a password field.
    RefusedByRule,
    /// An earlier call of the same reply didn't go through.
    NotRun,
    Failed,
    Unknown,
}

/// What was typed, and what the app shows for it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Held {
    pub typed: String,
    pub shown: String,
}

/// The first few of `total` things.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Sample<T> {
    pub first: Vec<T>,
    pub total: u32,
}

impl<T> Sample<T> {
    const SIZE: usize = 8;

    /// There is none of nothing.
    pub fn of(things: impl IntoIterator<Item = T>) -> Option<Self> {
        let mut things = things.into_iter();
        let first: Vec<T> = things.by_ref().take(Self::SIZE).collect();
        let total = u32::try_from(first.len() + things.count()).unwrap_or(u32::MAX);
        (total > 0).then_some(Self { first, total })
    }
}

/// How a note bears on the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoteKind {
    /// The answer may be wrong, so this goes before it.
    Doubt,
    Confirmed,
    Source,
    Plain,
}

impl NoteKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Doubt => "doubt",
            Self::Confirmed => "confirmed",
            Self::Source => "source",
            Self::Plain => "plain",
        }
    }
}

impl Note {
    pub fn kind(&self) -> NoteKind {
        match self {
            Self::AnswerCutOff
            | Self::NotDone { .. }
            | Self::MoreNotDone(_)
            | Self::NothingChanged { expected: false }
            | Self::NoVisibleEffect
            | Self::Missing(_)
            | Self::Changed(_)
            | Self::NotReadBack
            | Self::NotUndone { .. }
            | Self::NoPageRead
            | Self::NarrowerSearch
            | Self::CitedUnread(_)
            | Self::QuotationNotFound(_)
            | Self::Unchecked { why: Unchecked::Failed | Unchecked::TestsChanged, .. }
            | Self::FigureNotFound(_) => NoteKind::Doubt,
            Self::FileChanged(_) | Self::MoreFilesChanged(_) | Self::Checked(_) => NoteKind::Confirmed,
            Self::ReadBack(_) | Self::Undone(_) | Self::FigureFound { .. } => NoteKind::Confirmed,
            Self::PageRead { .. } => NoteKind::Source,
            Self::NothingChanged { expected: true }
            | Self::CheckTheScreen
            | Self::AlreadyUndone(_)
            | Self::CheckTheStyle
            | Self::Adjusted(_)
            | Self::Unchecked { why: Unchecked::NotRun, .. }
            | Self::LookUps(_) => NoteKind::Plain,
        }
    }
}
